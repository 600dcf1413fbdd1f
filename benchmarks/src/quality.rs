//! How right a run's last state is.

use crate::scenes::{RADIUS, Scene, State};

pub struct Quality {
    /// As a share of a diameter.
    pub worst_overlap: f32,
    /// Over the pairs that overlap.
    pub mean_overlap: f32,
    /// Kinetic and potential, as a share of the start's. Spin is left out.
    pub energy_left: f64,
    pub top_speed: f32,
}

impl Quality {
    pub fn of(scene: &Scene, balls: &[State]) -> Self {
        let energy = |balls: &[State]| -> f64 {
            let per_mass = |ball: &State| {
                0.5 * ball.velocity.length_squared() - scene.gravity.dot(ball.position)
            };
            balls.iter().map(per_mass).map(f64::from).sum()
        };
        let overlaps = overlaps(balls);
        Self {
            worst_overlap: overlaps.iter().copied().fold(0.0, f32::max),
            mean_overlap: overlaps.iter().fold(0.0, |sum, overlap| sum + overlap)
                / overlaps.len().max(1) as f32,
            energy_left: energy(balls) / energy(&scene.balls),
            top_speed: balls.iter().map(|ball| ball.velocity.length()).fold(0.0, f32::max),
        }
    }
}

fn overlaps(balls: &[State]) -> Vec<f32> {
    let diameter = 2.0 * RADIUS;
    let mut centres: Vec<_> = balls.iter().map(|ball| ball.position).collect();
    centres.sort_by(|a, b| a.x.total_cmp(&b.x));
    let pairs = centres.iter().enumerate().flat_map(|(index, a)| {
        let near = centres[index + 1..].iter().take_while(move |b| b.x - a.x < diameter);
        near.map(move |b| 1.0 - a.distance(*b) / diameter)
    });
    pairs.filter(|&overlap| overlap > 0.0).collect()
}
