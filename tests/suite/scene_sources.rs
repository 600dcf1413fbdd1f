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
