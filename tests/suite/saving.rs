//! Saving the world as a scene.

use crate::harness::*;
use std::fs;

#[test]
fn every_built_in_scene_saved_mid_run_carries_on_to_the_same_bits() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved scene.ron");
    let files = fs::read_dir(scenes_folder()).unwrap().map(|it| it.unwrap().path());
    let names: Vec<_> = files
        .filter(|it| it.is_file())
        .map(|it| it.file_stem().unwrap().to_string_lossy().into_owned())
        .collect();
    assert!(names.len() > 20);
    for name in names {
        let mut sim = Sim::sketch(&name);
        sim.seconds(3.3);
        PhysicsScene::capture(sim.world()).save(&saved).unwrap();
        let mut again = Sim::running(&SceneReader::default().read(&saved).unwrap());
        // A table is saved with its stick, which is waiting and moves nothing.
        again.spawned().cue.map(|stick| again.world().despawn(stick));
        for seconds in [0.0, 1.0] {
            sim.seconds(seconds);
            again.seconds(seconds);
            assert_eq!(sim.checksum(), again.checksum(), "{name}, {seconds} s after saving");
        }
    }
}

#[test]
fn a_save_keeps_edits_switches_and_any_name() {
    let name = "\"), radius: 9) // é\n\\";
    let mut sim = Sim::sketch("gravity");
    let ball = sim.spawned().balls[0];
    sim.insert(ball, (Name::new(name), Mass(3.0), Transform::from_xyz(5.0, 4.0, 0.0), Spin(2.0)));
    sim.spawn((
        Wall::new(Vec2::ZERO, Vec2::X),
        Transform::from_xyz(4.0, 2.0, 0.0).with_rotation(Quat::from_rotation_z(0.3)),
    ));
    sim.switch(DRAG, false);
    let mut again = Sim::from_text(&PhysicsScene::capture(sim.world()).to_ron().unwrap());
    assert_eq!(again.get::<Name>(again.spawned().balls[0]).as_str(), name);
    assert!(!again.world().resource::<Behaviours>().is_enabled(DRAG));
    sim.seconds(2.0);
    again.seconds(2.0);
    assert_eq!(sim.checksum(), again.checksum());
}

#[test]
fn a_save_that_fails_says_why_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    fs::write(&path, "old").unwrap();
    let mut sim = Sim::sketch("gravity");
    let nowhere = PhysicsScene::capture(sim.world()).save(folder.path().join("no/a.ron"));
    assert!(nowhere.unwrap_err().problem.contains("no such folder"));
    sim.insert(sim.spawned().balls[0], Velocity(Vec2::NAN));
    assert_eq!(
        PhysicsScene::capture(sim.world()).save(&path).unwrap_err().field,
        "balls[0].velocity"
    );
    assert_eq!(
        (fs::read_to_string(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
        ("old".to_owned(), 1)
    );
}
