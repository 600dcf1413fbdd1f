//! Linear and quadratic drag.

use crate::harness::*;

#[test]
fn linear_drag_decays_speed_exponentially() {
    at_every_rate_and_scale(|mut sim, metre| {
        let balls = [0.1, 2.0, 15.0].map(|k| {
            (
                k,
                sim.spawn((
                    ball(metre, Vec2::ZERO, vec2(3.0 * metre, 0.0)),
                    AirDrag::linear(k),
                    Ghost,
                )),
            )
        });
        sim.seconds(1.0);
        for (k, ball) in balls {
            assert_within(sim.velocity(ball).x, 3.0 * metre * (-k).exp(), 1e-5);
            assert_within(sim.position(ball).x, 3.0 * metre * (1.0 - (-k).exp()) / k, 1e-5);
        }
    });
}

#[test]
fn a_falling_ball_nears_terminal_velocity_along_tanh() {
    at_every_rate_and_scale(|mut sim, metre| {
        sim.set_gravity(0.0, -9.81 * metre);
        sim.world().resource_mut::<DragConfig>().fluid_density = 1.225 / metre.powi(3);
        let ball = sim.spawn((
            ball(0.1 * metre, Vec2::ZERO, Vec2::ZERO),
            Mass(0.5),
            AirDrag::in_fluid(0.5),
        ));
        for second in 1..=10_u8 {
            sim.seconds(1.0);
            let expected = 22.58 * (9.81 * f32::from(second) / 22.58).tanh() * metre;
            assert_within(-sim.velocity(ball).y, expected, 5e-4);
        }
    });
}

#[test]
fn even_very_thick_fluids_have_the_right_terminal_velocity() {
    at_every_rate_and_scale(|mut sim, metre| {
        sim.set_gravity(0.0, -9.81 * metre);
        let linear = sim.spawn((Ball::new(metre), Ghost, AirDrag::linear(1000.0)));
        let quadratic =
            sim.spawn((Ball::new(metre), Ghost, AirDrag::default().with_quadratic(50.0 / metre)));
        sim.seconds(2.0);
        assert_within(-sim.velocity(linear).y, 9.81e-3 * metre, 1e-4);
        assert_within(-sim.velocity(quadratic).y, (9.81_f32 / 50.0).sqrt() * metre, 5e-3);
    });
}

#[test]
fn no_amount_of_drag_reverses_a_ball() {
    for strength in [1.0, 1e2, 1e4, 1e12, f32::MAX] {
        for drag in [AirDrag::linear(strength), AirDrag::default().with_quadratic(strength)] {
            let mut sim = Sim::new(30.0);
            let ball = sim.spawn((ball(1.0, Vec2::ZERO, vec2(50.0, 0.0)), drag));
            let (mut speed, mut distance) = (50.0, 0.0);
            for _ in 0..20 {
                sim.ticks(1);
                assert!((0.0..=speed).contains(&sim.velocity(ball).x), "{drag:?}");
                assert!(sim.position(ball).x >= distance, "{drag:?}");
                (speed, distance) = (sim.velocity(ball).x, sim.position(ball).x);
            }
            assert!(speed < 50.0);
        }
    }
}

#[test]
fn drag_turns_with_a_ball_that_bounces_in_mid_tick() {
    let mut sim = Sim::new(30.0);
    sim.spawn(Wall::new(vec2(1.1, -5.0), vec2(1.1, 5.0)));
    let ball = sim.spawn((ball(1.0, Vec2::ZERO, vec2(50.0, 0.0)), AirDrag::linear(20.0)));
    sim.ticks(1);
    assert_within(sim.velocity(ball).x, -50.0 * (-20.0_f64 / 30.0).exp(), 1e-6);
}

#[test]
fn a_ball_can_push_one_with_far_more_drag() {
    let mut sim = Sim::new(64.0);
    let dead = Surface::new(0.0, 0.0);
    let behind = sim.spawn((ball(1.0, Vec2::ZERO, vec2(20.0, 0.0)), dead));
    let ahead = sim.spawn((ball(1.0, vec2(2.5, 0.0), Vec2::ZERO), dead, AirDrag::linear(8.0)));
    for _ in 0..128 {
        sim.ticks(1);
        assert!(sim.worst_overlap(&[behind, ahead]) < 1e-3);
        assert!(sim.velocity(behind).x >= 0.0 && sim.stats().held == 0);
    }
}
