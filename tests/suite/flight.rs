//! Gravity, and bouncing under it.

use crate::harness::*;

const G: f32 = 9.81;

#[test]
fn free_flight_follows_the_parabola_in_any_direction_and_at_any_scale_of_gravity() {
    at_every_rate_and_scale(|mut sim, metre| {
        let gravity = vec2(3.0, -G) * metre;
        sim.set_gravity(gravity.x, gravity.y);
        let (start, launch) = (vec2(1.0, 2.0) * metre, vec2(4.0, 7.0) * metre);
        let balls = [1.0, 0.0, -0.5].map(|scale| {
            (scale, sim.spawn((ball(0.1 * metre, start, launch), Ghost, GravityScale(scale))))
        });
        sim.seconds(3.0);
        for (scale, ball) in balls {
            let expected = start + launch * 3.0 + gravity * scale * 4.5;
            assert_near(sim.position(ball), expected, 1e-6 * expected.length());
        }
    });
}

#[test]
fn each_apex_is_restitution_squared_of_the_last_and_then_it_lies_still() {
    at_every_rate_and_scale(|mut sim, metre| {
        let (gravity, radius) = (f64::from(G * metre), 0.1 * metre);
        sim.set_gravity(0.0, -G * metre);
        sim.spawn(floor(Surface::new(0.8, 0.0)));
        let ball = sim.spawn(ball(radius, vec2(0.0, 5.0 * metre + radius), Vec2::ZERO));

        let mut last_apex = 5.0 * f64::from(metre);
        for bounce in 1..=8 {
            for _ in 0..3 * sim.hz as u32 {
                if sim.hits().len() < bounce || sim.velocity(ball).y > 0.0 {
                    sim.ticks(1);
                }
            }
            assert_eq!(sim.hits().len(), bounce);
            let apex = sim.position(ball).y - f64::from(radius)
                + sim.velocity(ball).y.powi(2) / (2.0 * gravity);
            assert_within(apex, 0.64 * last_apex, 0.01);
            last_apex = apex;
        }

        sim.seconds(4.0);
        let hits = sim.hits().len();
        sim.seconds(1.0);
        assert_eq!(sim.hits().len(), hits);
        assert_near(sim.velocity(ball), Vec2::ZERO, 1e-6 * metre);
        assert_within(sim.position(ball).y, radius, 0.01);
    });
}

#[test]
fn an_elastic_ball_keeps_its_energy_for_a_minute() {
    at_every_rate_and_scale(|mut sim, metre| {
        sim.set_gravity(0.0, -G * metre);
        sim.spawn(floor(Surface::ELASTIC));
        let ball = [sim.spawn(ball(0.1 * metre, vec2(0.0, 5.0 * metre), Vec2::ZERO))];
        sim.ticks(1);
        let energy = sim.energy(&ball);
        sim.seconds(60.0);
        assert_eq!(sim.hits().len(), 30);
        assert_within(sim.energy(&ball), energy, 1e-9);
    });
}

#[test]
fn a_rough_ball_ends_up_rolling_at_five_sevenths_of_its_speed() {
    at_every_rate_and_scale(|mut sim, metre| {
        let radius = 0.1 * metre;
        sim.set_gravity(0.0, -G * metre);
        sim.spawn(floor(Surface::new(0.5, 0.3)));
        let ball = sim.spawn(ball(radius, vec2(0.0, radius), vec2(2.0 * metre, 0.0)));
        sim.seconds(1.0);
        assert_within(sim.velocity(ball).x, 2.0 * metre * 5.0 / 7.0, 1e-4);
        assert_within(
            -sim.get::<BodyState>(ball).spin() * f64::from(radius),
            sim.velocity(ball).x,
            1e-4,
        );
    });
}

#[test]
fn a_smooth_ball_slides_down_a_slope_at_g_sin_theta() {
    at_every_rate_and_scale(|mut sim, metre| {
        let (radius, downhill) = (0.1 * metre, Vec2::from_angle(-0.5));
        sim.set_gravity(0.0, -G * metre);
        sim.spawn(Wall::new(-downhill * metre, downhill * 50.0 * metre));
        let ball = sim.spawn(ball(radius, downhill.perp() * radius, Vec2::ZERO));
        sim.seconds(2.0);
        let expected = downhill * G * metre * 0.5_f32.sin() * 2.0;
        assert_near(sim.velocity(ball), expected, 1e-4 * expected.length());
    });
}
