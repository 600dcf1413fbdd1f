//! The scenes, in terms that no engine owns.

use bevy::math::Vec2;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use std::f32::consts::TAU;

pub const RADIUS: f32 = 0.5;
pub const TICK_HZ: f64 = 60.0;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Kind {
    /// Elastic balls in flight
    Gas,
    /// Rough, inelastic balls that settle under gravity
    Pile,
}

#[derive(Clone, Copy)]
pub struct State {
    pub position: Vec2,
    pub velocity: Vec2,
}

pub struct Scene {
    pub balls: Vec<State>,
    /// The box runs from the origin to here.
    pub size: Vec2,
    pub gravity: Vec2,
    pub restitution: f32,
    pub friction: f32,
    pub warm_up_ticks: u32,
    pub timed_ticks: u32,
}

impl Scene {
    pub fn new(kind: Kind, count: u32) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let side = f64::from(count).sqrt();
        match kind {
            Kind::Gas => {
                let (sites, size) = lattice(count, side.ceil() as u32, 2.0);
                let flying = |position| State {
                    position,
                    velocity: 10.0 * Vec2::from_angle(rng.random_range(0.0..TAU)),
                };
                Self {
                    balls: sites.map(flying).collect(),
                    size,
                    gravity: Vec2::ZERO,
                    restitution: 1.0,
                    friction: 0.0,
                    warm_up_ticks: 60,
                    timed_ticks: 240,
                }
            }
            Kind::Pile => {
                let (sites, size) = lattice(count, (2.0 * side).round() as u32, 1.1);
                let jittered = |site| State {
                    position: site + Vec2::X * rng.random_range(-0.04..0.04),
                    velocity: Vec2::ZERO,
                };
                Self {
                    balls: sites.map(jittered).collect(),
                    size,
                    gravity: Vec2::new(0.0, -9.81),
                    restitution: 0.0,
                    friction: 0.3,
                    warm_up_ticks: 600,
                    timed_ticks: 120,
                }
            }
        }
    }

    /// The centre and size of four thick blocks that make the box, for engines that have no arena.
    pub fn blocks(&self) -> [(Vec2, Vec2); 4] {
        const THICKNESS: f32 = 10.0;
        [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|outward| {
            let centre = 0.5 * (self.size + outward * (self.size + THICKNESS));
            let along = outward.perp().abs();
            (centre, outward.abs() * THICKNESS + along * (self.size + 2.0 * THICKNESS))
        })
    }
}

/// The sites, row by row, and the size of the box that just holds them.
fn lattice(count: u32, columns: u32, pitch: f32) -> (impl Iterator<Item = Vec2>, Vec2) {
    let site =
        move |index| (Vec2::new((index % columns) as f32, (index / columns) as f32) + 0.5) * pitch;
    ((0..count).map(site), Vec2::new(columns as f32, count.div_ceil(columns) as f32) * pitch)
}
