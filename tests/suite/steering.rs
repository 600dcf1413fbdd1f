//! Random walks, at any tick rate.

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
