//! How right a run's last state is.

use crate::scenes::{Disc, Scene};

pub struct Quality {
    /// As a share of the smaller diameter.
    pub worst_overlap: f32,
    /// Over the pairs that overlap.
    pub mean_overlap: f32,
    /// Kinetic, and potential above the floor, as a share of the start's. Spin is left out.
    pub energy_left: f64,
    pub top_speed: f32,
}

impl Quality {
    pub fn of(scene: &Scene, balls: &[Disc]) -> Self {
        let energy = |balls: &[Disc]| -> f64 {
            let of_ball = |ball: &Disc| {
                let height = scene.gravity.dot(ball.position - ball.radius);
                ball.radius.powi(2) * (0.5 * ball.velocity.length_squared() - height)
            };
            balls.iter().map(of_ball).map(f64::from).sum()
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

fn overlaps(balls: &[Disc]) -> Vec<f32> {
    let widest = 2.0 * balls.iter().map(|ball| ball.radius).fold(0.0, f32::max);
    let mut balls = balls.to_vec();
    balls.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
    let pairs = balls.iter().enumerate().flat_map(|(index, a)| {
        let near =
            balls[index + 1..].iter().take_while(move |b| b.position.x - a.position.x < widest);
        near.map(move |b| {
            (a.radius + b.radius - a.position.distance(b.position)) / (2.0 * a.radius.min(b.radius))
        })
    });
    pairs.filter(|&overlap| overlap > 0.0).collect()
}
