//! A game's own forces: those that depend on position keep their energy, and steady ones stay exact.

use crate::harness::*;

/// A ball of mass 1 under a force that depends on the tick's number and on its state.
fn driven(
    hz: f64,
    start: (Vec2, Vec2),
    force: impl Fn(u64, &BodyState) -> DVec2 + Send + Sync + Clone + 'static,
) -> (Sim, Entity) {
    let push = move |mut balls: Query<(&mut Forces, &BodyState)>, clock: Res<PhysicsClock>| {
        for (mut forces, state) in &mut balls {
            forces.force += force(clock.ticks(), state).as_vec2();
        }
    };
    let behaviour = Behaviour::new(BehaviourId::new("own"), PhysicsSystems::Forces, "");
    let mut sim = Sim::with(hz, |app| _ = app.add_behaviour(behaviour, push));
    let ball = sim.spawn((ball(0.1, start.0, start.1), Mass(1.0)));
    (sim, ball)
}

/// The least and the greatest of a measure of the ball's position, over some seconds.
fn range(sim: &mut Sim, ball: Entity, seconds: f64, measure: fn(DVec2) -> f64) -> (f64, f64) {
    (0..(seconds * sim.hz) as u32).fold((f64::MAX, f64::MIN), |(least, most), _| {
        sim.ticks(1);
        let value = measure(sim.position(ball));
        (least.min(value), most.max(value))
    })
}

#[test]
fn a_spring_keeps_its_amplitude_from_any_start() {
    for (hz, stiffness) in [(64.0, 40.0_f32), (30.0, 40.0), (240.0, 40.0), (64.0, 400.0)] {
        for start in
            [(vec2(100.0, 0.0), Vec2::ZERO), (Vec2::ZERO, vec2(100.0 * stiffness.sqrt(), 0.0))]
        {
            let (mut sim, ball) =
                driven(hz, start, move |_, state| state.position() * -f64::from(stiffness));
            let first = range(&mut sim, ball, 10.0, |at| at.x).1;
            sim.seconds(20.0);
            // Verlet's own error, which does not grow.
            assert_within(first, 100.0, f64::from(stiffness) / (hz * hz) / 4.0);
            assert_within(range(&mut sim, ball, 10.0, |at| at.x).1, first, 1e-3);
        }
    }
}

#[test]
fn an_orbit_stays_round() {
    let pull = |_, state: &BodyState| -8e6 * state.position() / state.position().length().powi(3);
    let (mut sim, ball) = driven(64.0, (vec2(200.0, 0.0), vec2(0.0, 200.0)), pull);
    let (nearest, furthest) = range(&mut sim, ball, 60.0, DVec2::length);
    assert!(nearest > 199.9 && furthest < 200.1, "{nearest} to {furthest}");
}

#[test]
fn a_spring_that_acts_on_one_side_only_throws_a_ball_back_as_high() {
    let push = |_, state: &BodyState| DVec2::Y * (-100.0 * state.position().y).max(0.0);
    let (mut sim, ball) = driven(64.0, (vec2(0.0, 2.0), Vec2::ZERO), push);
    sim.set_gravity(0.0, -9.81);
    sim.seconds(60.0);
    assert_within(range(&mut sim, ball, 3.0, |at| at.y).1, 2.0, 0.03);
}

#[test]
fn forces_that_switch_on_and_off_are_exact_in_every_tick() {
    let forces: [fn(u64) -> f64; 6] = [
        |_| 3.0,
        |tick| f64::from(tick == 5),
        |tick| f64::from((5..20).contains(&tick)),
        |tick| (tick % 2) as f64,
        |tick| 50.0 + f64::from(tick == 9),
        |tick| (tick / 4) as f64,
    ];
    for force in forces {
        let (mut sim, ball) = driven(64.0, default(), move |tick, _| DVec2::X * force(tick));
        let (mut position, mut velocity) = (0.0, 0.0);
        for tick in 1..40 {
            sim.ticks(1);
            position += (velocity + 0.5 * force(tick) / 64.0) / 64.0;
            velocity += force(tick) / 64.0;
            assert_eq!((sim.position(ball).x, sim.velocity(ball).x), (position, velocity));
        }
    }
}

#[test]
fn a_force_that_brakes_hard_does_not_ring() {
    for rate in [10.0, 40.0, 64.0, 100.0] {
        let (mut sim, ball) =
            driven(64.0, (Vec2::ZERO, vec2(9.0, 0.0)), move |_, state| -rate * state.velocity());
        sim.seconds(3.0);
        assert!(sim.velocity(ball).length() < 1e-9, "at {rate}: {}", sim.velocity(ball));
    }
}

#[test]
fn a_snapshot_and_a_saved_scene_carry_on_a_changing_force_to_the_bit() {
    let mut sim = Sim::from_text(
        "(balls: [(position: (3, 0), velocity: (0, 2), radius: 0.1, seek: (acceleration: 5))])",
    );
    sim.ticks(30);
    let (snapshot, mut reopened) = (sim.snapshot(), sim.reopened());
    sim.ticks(30);
    reopened.ticks(30);
    let expected = sim.checksum();
    snapshot.restore(sim.world());
    sim.ticks(30);
    assert_eq!([sim.checksum(), reopened.checksum()], [expected; 2]);
}
