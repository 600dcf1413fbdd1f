//! Balls that meet across the join of a `Wrap`.

use crate::harness::*;

const WRAP_ROUND: Wrap =
    Wrap { bounds: Rect { min: Vec2::splat(-100.0), max: Vec2::splat(100.0) }, scatter: false };

#[test]
fn two_balls_collide_across_a_side_or_a_corner_as_they_would_anywhere() {
    for way in [Vec2::X, Vec2::NEG_Y, Vec2::ONE] {
        let mut sim = Sim::pixels(0.0);
        let mover = sim.spawn((ball(10.0, 70.0 * way, 60.0 * way), WRAP_ROUND));
        let target = sim.spawn((ball(10.0, -95.0 * way, Vec2::ZERO), WRAP_ROUND));
        sim.seconds(1.0);
        assert_near(sim.velocity(mover), Vec2::ZERO, 1e-9);
        assert_near(sim.velocity(target), 60.0 * way, 1e-9);
        assert_near(sim.position(mover), 105.0 * way - 20.0 * way.normalize(), 1e-4);
        assert_eq!(
            Vec::from_iter(sim.hits().iter().map(|hit| [hit.body, hit.other])),
            [[mover, target]]
        );
        let counts = [
            sim.heard::<ContactStarted>().len(),
            sim.heard::<ContactEnded>().len(),
            sim.stats().balls,
        ];
        assert_eq!(counts, [1, 1, 2]);
    }
}

#[test]
fn a_ball_that_does_not_wrap_trades_momentum_with_one_that_does() {
    let mut sim = Sim::pixels(0.0);
    let mover = sim.spawn((ball(10.0, vec2(70.0, 0.0), vec2(60.0, 0.0)), WRAP_ROUND));
    let target = sim.spawn(ball(10.0, vec2(-95.0, 0.0), Vec2::ZERO));
    sim.seconds(1.0);
    assert_near(sim.velocity(target), vec2(60.0, 0.0), 1e-9);
    assert_near(sim.velocity(mover), Vec2::ZERO, 1e-9);
}

#[test]
fn a_gas_with_no_walls_keeps_its_energy_and_momentum_and_never_overlaps() {
    let mut sim = Sim::from_text(
        "(balls: [(position: (0, 0), radius: 6, wrap: (bounds: (min: (-100, -100), max: (100, 100))),
                   crowd: (count: 80, size: (190, 190), speeds: (50, 200)))])",
    );
    let balls = sim.spawned().balls;
    let (energy, momentum) = (sim.energy(&balls), sim.momentum(&balls));
    for _ in 0..320 {
        sim.ticks(1);
        assert!(sim.worst_overlap(&balls) < 1e-6);
    }
    assert_within(sim.energy(&balls), energy, 1e-9);
    assert_near(sim.momentum(&balls), momentum, 1e-4);
    let mut reopened = sim.reopened();
    sim.seconds(1.0);
    reopened.seconds(1.0);
    assert_eq!(reopened.checksum(), sim.checksum());
}

#[test]
fn queries_and_the_transform_show_a_wrapped_ball_where_it_now_is() {
    let mut sim = Sim::with(64.0, |app| {
        let check = |physics: PhysicsQuery, ball: Single<(Entity, &BodyState, &Transform)>| {
            let (ball, state, transform) = *ball;
            let centre = state.position().as_vec2();
            assert_eq!(transform.translation.truncate(), centre);
            assert_eq!(physics.overlapping(centre, 0.0, Among::ALL), [ball]);
            assert_eq!(physics.overlapping(centre + vec2(200.0, 0.0), 0.0, Among::ALL), []);
        };
        app.add_systems(FixedPostUpdate, check.after(RunPhysics));
    });
    let ball = sim.spawn((ball(10.0, vec2(95.5, 0.0), vec2(64.0, 0.0)), WRAP_ROUND));
    sim.ticks(8);
    assert_near(sim.position(ball), vec2(-96.5, 0.0), 1e-9);
}
