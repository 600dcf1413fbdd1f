//! What a scene's fields become.

use crate::harness::*;

fn open(text: &str) -> (Sim, SpawnedScene) {
    let scene: PhysicsScene = text.parse().unwrap();
    let mut sim = Sim::new(scene.tick_hz());
    let spawned = scene.spawn(sim.world()).unwrap();
    (sim, spawned)
}

#[test]
fn a_bare_scene_has_the_documented_defaults() {
    let (mut sim, scene) = open("(balls: [(position: (0.1, 2), radius: 2)])");
    sim.seconds(1.0);
    assert_eq!((sim.clock().ticks(), sim.position(scene.balls[0])), (64, DVec2::new(0.1, 2.0)));
    assert_eq!(sim.mass(scene.balls[0]), 4.0 * std::f64::consts::PI);
    assert_eq!(sim.get::<Surface>(scene.balls[0]), Surface::ELASTIC);
}

#[test]
fn every_field_reaches_the_world_from_a_file_as_windows_saves_it() {
    let text = "\u{feff}// A comment.\r\n(version: 1, tick_hz: 50, gravity: (1, -2.5), fluid_density: 3,\r\n
        arena: (min: (-9, -9), max: (9, 9), restitution: 0.5, friction: 0.1, top: (open: true), left: (restitution: 1)),
        walls: [(from: (0, 2), to: (5, 1), restitution: 0.25, friction: 0.75),],
        balls: [(position: (1, 5), velocity: (2, 0), radius: 0.5, density: 2, restitution: 0.5, friction: 0.2,
                 linear_drag: 0.1, quadratic_drag: 0.02, drag_coefficient: 0.5, gravity_scale: 2, ghost: true,
                 lifespan: 3, name: \"Bob\", color: \"#ff0000\")])";
    let (mut sim, scene) = open(text);
    let (ball, arena, wall) =
        (scene.balls[0], sim.get::<Arena>(scene.arena.unwrap()), sim.all::<Wall>()[0]);
    assert_eq!(sim.world().resource::<Time<Fixed>>().timestep().as_millis(), 20);
    assert_eq!(sim.world().resource::<Gravity>().0, vec2(1.0, -2.5));
    assert_eq!(sim.world().resource::<DragConfig>().fluid_density, 3.0);
    assert_eq!(
        [arena.top, arena.left, arena.right],
        [None, Some(Surface::new(1.0, 0.1)), Some(Surface::new(0.5, 0.1))]
    );
    assert_eq!(
        (sim.get::<Wall>(wall).to, sim.get(wall)),
        (vec2(5.0, 1.0), Surface::new(0.25, 0.75))
    );
    assert_within(sim.mass(ball), std::f64::consts::FRAC_PI_2, 1e-6);
    assert_eq!((sim.get(ball), sim.get(ball)), (Velocity(vec2(2.0, 0.0)), Surface::new(0.5, 0.2)));
    assert_eq!(
        sim.get::<AirDrag>(ball),
        AirDrag::linear(0.1).with_quadratic(0.02).with_coefficient(0.5)
    );
    assert_eq!(
        (sim.get(ball), sim.get(ball), sim.get(ball)),
        (GravityScale(2.0), Ghost, Lifespan::new(3.0))
    );
    assert_eq!((sim.get(ball), sim.get(ball)), (Name::new("Bob"), Paint::solid(Srgba::RED)));
}

#[test]
fn balls_that_start_outside_the_arena_get_one_warning() {
    let text = "(arena: (min: (0, 0), max: (9, 9), top: (open: true)), balls: [
        (position: (5, 1), radius: 1), (position: (5, 99), radius: 1),
        (position: (20, 5), radius: 1), (position: (5, 50), radius: 9)])";
    let warnings = warnings(|| _ = open(text));
    assert!(
        warnings.len() == 1 && warnings[0].contains("balls[2]") && warnings[0].contains("1 more"),
        "{warnings:?}"
    );
}

#[test]
fn materials_come_from_the_scene_then_the_game_then_the_plugin_in_any_letter_case() {
    let text = r#"(materials: [(name: "Jelly", restitution: 0.25, density: 2), (name: "cork", friction: 3)], balls: [
        (position: (0, 0), radius: 1, material: "JELLY"), (position: (3, 0), radius: 1, material: "Cork"),
        (position: (6, 0), radius: 1, material: "lead"), (position: (9, 0), radius: 1, material: "Steel", friction: 0)])"#;
    let mut sim = Sim::new(64.0);
    sim.world()
        .resource_mut::<PhysicsMaterials>()
        .insert("Lead", PhysicsMaterial::new(0.1, 0.5, 11.3));
    text.parse::<PhysicsScene>().unwrap().open(sim.world()).unwrap();
    let expected = [(0.25, 0.0, 2.0), (1.0, 3.0, 1.0), (0.1, 0.5, 11.3), (0.9, 0.0, 7.8)];
    for (ball, (restitution, friction, density)) in sim.spawned().balls.into_iter().zip(expected) {
        assert_eq!(sim.get::<Surface>(ball), Surface::new(restitution, friction));
        assert_within(sim.mass(ball), density * std::f64::consts::PI, 1e-6);
    }
    "()".parse::<PhysicsScene>().unwrap().open(sim.world()).unwrap();
    assert_eq!(sim.world().resource::<PhysicsMaterials>().get("jelly"), None);
}

#[test]
fn a_crowd_starts_apart_and_inside_its_box_and_follows_the_seed() {
    let crowd = |seed| {
        Sim::from_text(&format!(
            "(seed: {seed}, balls: [(position: (5, 5), radius: 0.1, crowd: (count: 300, size: (10, 10), largest: 0.25))])"
        ))
    };
    let sim = crowd(1);
    let balls = sim.spawned().balls;
    assert_eq!((balls.len(), sim.worst_overlap(&balls)), (300, 0.0));
    sim.assert_inside(&balls, Rect::new(0.0, 0.0, 10.0, 10.0), 1e-4);
    assert!(sim.checksum() == crowd(1).checksum() && sim.checksum() != crowd(2).checksum());
}

#[test]
fn a_restart_repeats_the_run_and_keeps_the_switches_and_the_games_own_entities() {
    let mut sim = Sim::sketch("pile");
    let own = sim.spawn(Name::new("Camera"));
    sim.switch(DRAG, false);
    sim.seconds(1.0);
    let first = sim.checksum();
    sim.set_gravity(5.0, 0.0);
    RunningScene::restart(sim.world());
    sim.seconds(1.0);
    assert_eq!((sim.checksum(), sim.clock().ticks()), (first, 64));
    assert!(sim.exists(own) && !sim.world().resource::<Behaviours>().is_enabled(DRAG));
}
