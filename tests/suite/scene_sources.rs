//! Scenes from watched files, and from the asset server.

use crate::harness::*;
use std::fs;

fn with_balls(count: usize) -> String {
    format!("(balls: [{}])", "(position: (0, 0), radius: 1, ghost: true),".repeat(count))
}

fn has_balls(count: usize) -> impl Fn(&World) -> bool {
    move |world| {
        world.get_resource::<RunningScene>().is_some_and(|it| it.spawned().balls.len() == count)
    }
}

#[test]
fn the_running_scene_follows_its_file_and_carries_on_while_that_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my scene.ron");
    fs::write(&path, with_balls(1)).unwrap();
    let mut sim = Sim::new(64.0);
    sim.world().resource_mut::<SceneFile>().open(&path);
    sim.wait_until(has_balls(1));
    fs::write(&path, with_balls(2)).unwrap();
    sim.wait_until(has_balls(2));

    let balls = sim.spawned().balls;
    for (wrong, cause) in [("(gravty: (0, 1))", "gravty"), ("(off: [\"levity\"])", "levity")] {
        fs::write(&path, wrong).unwrap();
        sim.wait_until(|world| matches!(&world.resource::<SceneFile>().notice, Some(Notice::Failed(it)) if it.problem.contains(cause)));
        assert!(balls.iter().all(|&ball| sim.exists(ball)));
    }
    fs::write(&path, with_balls(3)).unwrap();
    sim.wait_until(has_balls(3));
    assert_eq!(sim.all::<Ball>().len(), 3);
    assert_eq!(sim.world().resource::<SceneFile>().notice, Some(Notice::Opened(path)));
}

#[test]
fn a_game_loads_a_scene_and_its_shapes_as_an_asset() {
    let mut sim = Sim::with(64.0, |app| _ = app.add_plugins(AssetPlugin::default()));
    let handle = sim.world().resource::<AssetServer>().load("scenes/shapes.ron");
    sim.app.insert_resource(FollowScene(handle.clone()));
    sim.wait_until(|world| world.contains_resource::<RunningScene>());
    assert_eq!(sim.all::<Chain>().len(), 4);

    let changed = with_balls(2).parse().unwrap();
    sim.world().resource_mut::<Assets<PhysicsScene>>().insert(&handle, changed).unwrap();
    sim.wait_until(has_balls(2));
    assert!(sim.all::<Chain>().is_empty());
}

/// Long enough for a change to a watched file to be noticed and read.
fn run_past_a_poll(sim: &mut Sim) {
    for _ in 0..3 {
        std::thread::sleep(std::time::Duration::from_millis(150));
        sim.ticks(1);
        sim.wait_until(|world| !world.resource::<SceneFile>().is_reading());
    }
}

#[test]
fn a_file_is_followed_across_a_restart_but_not_once_another_scene_is_open() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let other: PhysicsScene = with_balls(9).parse().unwrap();
    fs::write(&file, with_balls(1)).unwrap();
    let mut sim = Sim::new(64.0);
    SceneFile::open_now(sim.world(), file.path()).unwrap();
    RunningScene::restart(sim.world());
    fs::write(&file, with_balls(2)).unwrap();
    sim.wait_until(has_balls(2));

    other.open(sim.world()).unwrap();
    fs::write(&file, "(wrong").unwrap();
    run_past_a_poll(&mut sim);
    assert_eq!(sim.world().resource::<SceneFile>().path(), None);

    // Nor does a file that was refused come in once it is mended.
    sim.world().resource_mut::<SceneFile>().open(file.path());
    run_past_a_poll(&mut sim);
    other.open(sim.world()).unwrap();
    fs::write(&file, with_balls(3)).unwrap();
    run_past_a_poll(&mut sim);
    assert_eq!(sim.all::<Ball>().len(), 9);
}
