//! The same input gives the same bits.

use crate::harness::*;
use bevy_physics_toy::scene::PhysicsScene;

#[derive(Component)]
struct Tag;

/// Runs a scene that uses every behaviour for 128 ticks.
fn run(seed: u64, disturb: impl FnOnce(&mut Sim, &[Entity])) -> u64 {
    let balls: String = (0..40)
        .map(|index| {
            let (x, y, vx) = (1.0 + f64::from(index % 8) * 1.1, 0.6 + f64::from(index / 8) * 1.1, index % 3);
            format!("(position: ({x}, {y}), velocity: ({vx}, 0), radius: 0.5, restitution: 0.6, friction: 0.2, quadratic_drag: 0.01),")
        })
        .collect();
    let text = format!(
        "(seed: {seed}, gravity: (0, -9.81), arena: (min: (0, 0), max: (10, 20)), balls: [{balls}],
          walls: [(from: (0, 9), to: (6, 7))], cue: (ball: 39, heading: 100, gap: 1, speed: 9),
          launchers: [(position: (5, 10), velocity: (0, 4), spread: (1, 1), radius: 0.1, interval: 0.3,
                       rocket: (sparks: 20, spark_speed: 6, spark_lifespan: 1))])"
    );
    let mut sim = Sim::with(64.0, |app| {
        let stop = |mut clock: ResMut<PhysicsClock>| {
            let done = clock.ticks() == 128;
            clock.set_paused(done);
        };
        app.add_systems(FixedLast, stop);
    });
    let spawned = text.parse::<PhysicsScene>().unwrap().spawn(sim.world()).unwrap();
    disturb(&mut sim, &spawned.balls);
    sim.ticks(600);
    assert!(
        sim.clock().ticks() == 128 && sim.stats().particles > 0 && sim.stats().resting_contacts > 0
    );
    checksum(sim.world())
}

#[test]
fn frame_rate_and_time_scale_change_no_bit() {
    let expected = run(1, |_, _| {});
    for frames_a_second in [30.0, 60.0, 144.0] {
        assert_eq!(run(1, |sim, _| sim.set_frame_rate(frames_a_second)), expected);
    }
    for speed in [0.3, 4.0] {
        assert_eq!(run(1, |sim, _| sim.clock().set_speed(speed)), expected);
    }
}

#[test]
fn query_order_and_entity_ids_change_no_bit() {
    let reshuffled = run(1, |sim, balls| {
        balls.iter().rev().step_by(3).for_each(|&ball| sim.insert(ball, Tag));
        let fillers: Vec<_> = (0..99).map(|_| sim.spawn(Tag)).collect();
        fillers.iter().step_by(2).for_each(|&filler| _ = sim.world().despawn(filler));
    });
    assert_eq!(reshuffled, run(1, |_, _| {}));
}

#[test]
fn the_checksum_notices_another_seed_or_the_least_nudge() {
    let plain = run(1, |_, _| {});
    assert_ne!(run(2, |_, _| {}), plain);
    assert_ne!(run(1, |sim, balls| sim.insert(balls[0], Spin(1e-9))), plain);
}
