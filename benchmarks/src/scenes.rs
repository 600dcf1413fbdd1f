//! The scenes, in terms that no engine owns.

use bevy::math::{Vec2, vec2};
use clap::ValueEnum;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use std::f32::consts::TAU;

pub const TICK_HZ: f64 = 60.0;
pub const EARTH: Vec2 = vec2(0.0, -9.81);

/// A larger pile than 10,000 balls is wider, and no deeper.
const DEEPEST_PILE: u32 = 50;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Kind {
    /// Elastic balls in flight
    Gas,
    /// Rough, inelastic balls that have settled under gravity
    Pile,
    /// The pile's first four seconds, as it falls
    Collapse,
    /// The pile, with sleeping on
    Asleep,
    /// A pile with radii from 1 to 10
    Mixed,
    /// The gas, with a twentieth of its balls replaced in each tick
    Churn,
    /// A gas of a few balls
    Few,
    /// One ball above many touching static tiles
    Tiles,
}

impl Kind {
    pub fn usual_count(self) -> u32 {
        match self {
            Self::Few => 16,
            Self::Mixed | Self::Tiles => 2000,
            _ => 10_000,
        }
    }
}

/// Its mass is its area.
#[derive(Clone, Copy)]
pub struct Disc {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
}

/// From one ball to another, or to a fixed point. It is as long as they are apart.
#[derive(Clone, Copy)]
pub struct Rod {
    pub ball: usize,
    pub end: End,
}

#[derive(Clone, Copy)]
pub enum End {
    Ball(usize),
    Fixed(Vec2),
}

impl Rod {
    pub fn span(&self, balls: &[Disc]) -> f32 {
        let end = match self.end {
            End::Ball(other) => balls[other].position,
            End::Fixed(point) => point,
        };
        balls[self.ball].position.distance(end)
    }
}

#[derive(Clone, Default)]
pub struct Scene {
    pub balls: Vec<Disc>,
    /// Whether each ball stands for the square round it.
    pub are_squares: bool,
    /// The density of the last ball, if it is not 1.
    pub load: Option<f32>,
    pub rods: Vec<Rod>,
    /// The centres of static unit squares.
    pub tiles: Vec<Vec2>,
    /// The box runs from the origin to here.
    pub size: Vec2,
    pub gravity: Vec2,
    pub restitution: f32,
    pub friction: f32,
    pub may_sleep: bool,
    pub replaced_each_tick: usize,
    pub warm_up_ticks: u32,
    pub timed_ticks: u32,
}

impl Scene {
    pub fn new(kind: Kind, count: u32) -> Self {
        match kind {
            Kind::Gas => Self::gas(count),
            Kind::Pile => Self::pile(count, 0.5, 0.5),
            Kind::Collapse => {
                Self { warm_up_ticks: 1, timed_ticks: 240, ..Self::pile(count, 0.5, 0.5) }
            }
            Kind::Asleep => {
                Self { may_sleep: true, warm_up_ticks: 1200, ..Self::pile(count, 0.5, 0.5) }
            }
            Kind::Mixed => Self { warm_up_ticks: 1200, ..Self::pile(count, 0.1, 1.0) },
            Kind::Churn => Self { replaced_each_tick: count as usize / 20, ..Self::gas(count) },
            Kind::Few => Self { timed_ticks: 6000, ..Self::gas(count) },
            Kind::Tiles => {
                let (sites, size) = lattice(count, count.isqrt(), 1.0);
                let ball = Disc {
                    position: size + vec2(-1.0, 2.0),
                    velocity: vec2(8.0, 6.0),
                    radius: 0.5,
                };
                let (balls, size) = (vec![ball], size + vec2(0.0, 10.0));
                Self { balls, tiles: sites.collect(), size, timed_ticks: 1200, ..Self::gas(1) }
            }
        }
    }

    fn gas(count: u32) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let (sites, size) = lattice(count, f64::from(count).sqrt().ceil() as u32, 2.0);
        let flying = |position| Disc {
            position,
            velocity: 10.0 * Vec2::from_angle(rng.random_range(0.0..TAU)),
            radius: 0.5,
        };
        let balls = sites.map(flying).collect();
        Self {
            balls,
            size,
            restitution: 1.0,
            warm_up_ticks: 60,
            timed_ticks: 240,
            ..Self::default()
        }
    }

    fn pile(count: u32, smallest: f32, largest: f32) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let columns = ((2.0 * f64::from(count).sqrt()).round() as u32).max(count / DEEPEST_PILE);
        let (sites, size) = lattice(count, columns, 2.2 * largest);
        let jittered = |site| Disc {
            position: site + Vec2::X * rng.random_range(-0.04..0.04),
            velocity: Vec2::ZERO,
            radius: if smallest < largest { rng.random_range(smallest..largest) } else { largest },
        };
        Self {
            balls: sites.map(jittered).collect(),
            size,
            gravity: EARTH,
            friction: 0.3,
            warm_up_ticks: 600,
            timed_ticks: 120,
            ..Self::default()
        }
    }

    /// The centre and size of each tile, and of four thick blocks that make the box.
    pub fn blocks(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        const THICKNESS: f32 = 10.0;
        let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|outward| {
            let centre = 0.5 * (self.size + outward * (self.size + THICKNESS));
            let along = outward.perp().abs();
            (centre, outward.abs() * THICKNESS + along * (self.size + 2.0 * THICKNESS))
        });
        sides.into_iter().chain(self.tiles.iter().map(|&centre| (centre, Vec2::ONE)))
    }
}

/// The sites, row by row, and the size of the box that just holds them.
fn lattice(count: u32, columns: u32, pitch: f32) -> (impl Iterator<Item = Vec2>, Vec2) {
    let site =
        move |index| (Vec2::new((index % columns) as f32, (index / columns) as f32) + 0.5) * pitch;
    ((0..count).map(site), Vec2::new(columns as f32, count.div_ceil(columns) as f32) * pitch)
}
