//! Scene files.

use crate::harness::*;
use bevy_physics_toy::scene::{PhysicsScene, SpawnedScene};

fn open(text: &str) -> (Sim, SpawnedScene) {
    let scene: PhysicsScene = text.parse().unwrap();
    let mut sim = Sim::new(scene.tick_hz());
    let spawned = scene.spawn(sim.world());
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
    assert_eq!(sim.get::<Drag>(ball), Drag { linear: 0.1, quadratic: 0.02, coefficient: 0.5 });
    assert_eq!(
        (sim.get(ball), sim.get(ball), sim.get(ball)),
        (GravityScale(2.0), Ghost, Lifespan::new(3.0))
    );
    assert_eq!((sim.get(ball), sim.get(ball)), (Name::new("Bob"), Paint::solid(Srgba::RED)));
}

#[test]
fn a_wrong_scene_gets_an_error_that_names_the_cause() {
    let cases = [
        ("", "line 1"),
        ("(\nballs: [(position: (0, 0))])", "line 2"),
        ("(balls: [(position: (0, 0))])", "radius"),
        ("(gravty: (0, 1))", "`gravty`"),
        ("(version: 2, novelty: [1])", "version 2"),
        ("(version: 0)", "version 0"),
        ("(gravity: -9.81)", "written (x, y)"),
        ("(tick_hz: 0)", "tick_hz must be from"),
        ("(gravity: (NaN, 0))", "gravity must be finite"),
        ("(arena: (min: (1, 1), max: (0, 5)))", "arena.max must be above and right of min"),
        (
            "(arena: (min: (0, 0), max: (1, 1), top: (restitution: 2)))",
            "arena.top.restitution must be from 0 to 1, not 2",
        ),
        ("(walls: [(from: (0, 0), to: (inf, 0))])", "walls[0].to must be finite"),
        (
            "(balls: [(position: (0, 0), radius: 1), (position: (0, 0), radius: -1)])",
            "balls[1].radius",
        ),
        ("(balls: [(position: (1e300, 0), radius: 1)])", "balls[0].position"),
        ("(balls: [(position: (0, 0), radius: 1, mass: 1, density: 1)])", "together with mass"),
        ("(balls: [(position: (0, 0), radius: 1, color: \"rëd\")])", "not a colour"),
        ("(cue: (ball: 3, speed: 1))", "cue.ball is 3"),
    ];
    for (text, cause) in cases {
        let error = text.parse::<PhysicsScene>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text} gave: {error}");
    }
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
fn the_gravity_scene_loses_speed_only_at_the_floor() {
    let (mut sim, _) = open(include_str!("../../assets/scenes/gravity.ron"));
    sim.seconds(10.0);
    assert!(
        sim.hits().iter().any(|hit| hit.normal.x != 0.0)
            && sim.hits().iter().any(|hit| hit.normal.y != 0.0)
    );
    for hit in sim.hits() {
        let kept = if hit.normal == Vec2::NEG_Y { 0.9 } else { 1.0 };
        assert_within((-hit.after[0].dot(hit.normal)).into(), kept * hit.speed, 1e-6);
    }
}
