//! Random walks and tethers, at any tick rate.

use crate::harness::*;

#[test]
fn a_random_walks_mean_squared_distance_is_4_d_t() {
    const WALKERS: u16 = 2000;
    for (hz, diffusion) in [(30.0, 0.5), (64.0, 5000.0), (240.0, 0.5)] {
        let mut sim = Sim::new(hz);
        let walker = (Ball::new(0.01), Ghost, RandomWalk { diffusion });
        let walkers: Vec<_> = (0..WALKERS).map(|_| sim.spawn(walker)).collect();
        for seconds in 1..=3_u8 {
            sim.seconds(1.0);
            let total: f64 = walkers.iter().map(|&it| sim.position(it).length_squared()).sum();
            // Each squared distance has a deviation as large as its mean. This allows four errors.
            let error = 4.0 / f64::from(WALKERS).sqrt();
            assert_within(total / f64::from(WALKERS), 4.0 * diffusion * f32::from(seconds), error);
        }
    }
}

#[test]
fn a_pendulum_keeps_its_length_its_energy_and_the_textbook_period() {
    at_every_rate_and_scale(|mut sim, metre| {
        sim.set_gravity(0.0, -9.81 * metre);
        let (length, angle) = (2.0 * metre, 0.1_f32);
        let start = vec2(angle.sin(), -angle.cos()) * length;
        let bob =
            sim.spawn((ball(0.1 * metre, start, Vec2::ZERO), Tether::new(Vec2::ZERO, length)));
        let period = std::f64::consts::TAU * (2.0_f64 / 9.81).sqrt() * (1.0 + 0.01 / 16.0);
        sim.seconds(10.0 * period);
        assert_within(sim.position(bob).length(), length, 1e-6);
        assert_within(sim.position(bob).x, start.x, 0.002);
    });
}

#[test]
fn a_slack_string_does_not_push() {
    let mut sim = Sim::pixels(100.0);
    let bob = sim.spawn((ball(1.0, vec2(0.0, 100.0), Vec2::ZERO), Tether::new(Vec2::ZERO, 100.0)));
    sim.seconds(1.0);
    assert_within(sim.position(bob).y, 50.0, 1e-6);
    sim.seconds(2.0);
    assert_near(sim.position(bob), vec2(0.0, -100.0), 1e-3);
}
