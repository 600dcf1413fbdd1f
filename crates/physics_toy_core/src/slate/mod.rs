//! Spheres that leave the table: they hop, fly over each other, and drop into holes.
//!
//! A sphere that is low, or near nothing, rises and falls by itself, and the step moves it as it does any
//! other. One that is high and near something is taken out of the step, with all that it could reach. That
//! group is followed in three dimensions.

mod group;
mod grouping;
mod obstacle;
mod orb;

use crate::{bodies::Body, common::Fault};
use glam::DVec2;
pub(crate) use grouping::Groups;

/// A sphere that is lower than this, in radii, meets others as if it were on the cloth.
const LOW: f64 = 0.1;

/// A bounce that would rise by less than this, in radii, is the last.
const LEAST_RISE: f64 = 0.002;

/// The most bounces that are followed in half a step.
const MOST_BOUNCES: u32 = 64;

/// A sphere whose lowest point is this many radii beneath the cloth cannot come back.
const GONE: f64 = 1.5;

/// How a sphere is off the cloth. The default is on it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hop {
    /// Of its lowest point.
    pub height: f64,
    /// Its upward speed.
    pub climb: f64,
}

impl Hop {
    /// Whether a sphere of this radius has fallen for good.
    pub fn is_gone(self, radius: f64) -> bool {
        self.height < -GONE * radius
    }

    pub(crate) fn check(self) -> Result<(), Fault> {
        Fault::NotFinite("height").unless(self.height.is_finite())?;
        Fault::NotFinite("climb").unless(self.climb.is_finite())
    }
}

/// A round hole in the slate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hole {
    /// Its middle.
    pub centre: DVec2,
    /// A sphere begins to drop when its centre is this near that.
    pub radius: f64,
}

/// The level border of a table. The slate ends where it does. It backs each hole that is in it with a
/// liner, which sends a sphere down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rails {
    /// The middle of the bed that they surround.
    pub centre: DVec2,
    /// From there to the cushions' noses.
    pub half_size: DVec2,
    /// From those to the table's edge.
    pub width: f64,
    /// Of their tops, in diameters of a sphere.
    pub height: f64,
}

impl Rails {
    /// How far a point is beyond the bed. It is negative within that.
    #[inline(always)]
    fn beyond(&self, point: DVec2) -> f64 {
        ((point - self.centre).abs() - self.half_size).max_element()
    }
}

/// What spheres land on.
#[derive(Clone, Debug, PartialEq)]
pub struct Slate {
    /// What pulls them onto it, in lengths a second squared.
    pub gravity: f64,
    /// Its restitution.
    pub bounce: f64,
    /// The cloth's coefficient of sliding friction.
    pub friction: f64,
    /// With none, it has no end.
    pub rails: Option<Rails>,
    /// Its pockets.
    pub holes: Vec<Hole>,
}

/// A sphere's motion, as the slate sees it.
pub(crate) struct Flight<'a> {
    pub hop: &'a mut Hop,
    pub velocity: &'a mut DVec2,
    pub roll: &'a mut DVec2,
    pub radius: f64,
    /// Its m·r² over its moment of inertia.
    pub rim_response: f64,
}

impl Slate {
    /// The index of the hole that a point is over.
    #[inline]
    pub fn hole_under(&self, point: DVec2) -> Option<usize> {
        self.holes
            .iter()
            .position(|hole| hole.centre.distance_squared(point) < hole.radius * hole.radius)
    }

    /// Whether there is slate everywhere within `reach` of a point.
    #[inline]
    pub(crate) fn bears(&self, point: DVec2, reach: f64) -> bool {
        let is_clear =
            |hole: &Hole| hole.centre.distance_squared(point) >= (hole.radius + reach).powi(2);
        self.rails.is_none_or(|rails| rails.beyond(point) + reach <= rails.width)
            && self.holes.iter().all(is_clear)
    }

    #[inline]
    pub(crate) fn has_drops(&self) -> bool {
        self.rails.is_some() || !self.holes.is_empty()
    }

    /// Whether a ball may run out of slate in a step of this length.
    #[inline]
    pub(crate) fn may_drop(&self, body: &Body, seconds: f64) -> bool {
        !self.bears(body.position, body.motion.velocity.abs().element_sum() * seconds)
    }

    /// For each hole and edge: how far a point is from it, and which way.
    pub(crate) fn drops(&self, point: DVec2) -> impl Iterator<Item = (f64, DVec2)> {
        let holes = self.holes.iter().map(move |hole| {
            let (way, distance) = (hole.centre - point).normalize_and_length();
            (distance - hole.radius, way)
        });
        let edges = self.rails.iter().flat_map(move |rails| {
            let edge = move |way: DVec2| {
                (way.abs().dot(rails.half_size) + rails.width - way.dot(point - rails.centre), way)
            };
            [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(edge)
        });
        holes.chain(edges)
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        let is_usable = |value: f64| (0.0..f64::INFINITY).contains(&value);
        Fault::Negative("gravity").unless(is_usable(self.gravity))?;
        Fault::NotAFraction("bounce").unless((0.0..=1.0).contains(&self.bounce))?;
        Fault::Negative("friction").unless(is_usable(self.friction))?;
        for hole in &self.holes {
            Fault::NotFinite("pocket's position").unless(hole.centre.is_finite())?;
            Fault::Negative("pocket's radius").unless(is_usable(hole.radius))?;
        }
        let Some(Rails { centre, half_size, width, height }) = self.rails else { return Ok(()) };
        Fault::NotFinite("bed").unless(centre.is_finite() && half_size.is_finite())?;
        Fault::Negative("rails' size").unless(is_usable(width) && is_usable(height))
    }

    /// A slower rebound than this is none.
    fn least_rebound(&self, radius: f64) -> f64 {
        (2.0 * self.gravity * LEAST_RISE * radius).sqrt()
    }

    /// Lets a sphere that is over the slate rise, fall and bounce. It leaves its position alone.
    pub(crate) fn fly(&self, mut seconds: f64, flight: Flight) {
        let Flight { hop, velocity, roll, radius, rim_response } = flight;
        for _ in 0..MOST_BOUNCES {
            let Hop { height, climb } = *hop;
            let end = height + (climb - 0.5 * self.gravity * seconds) * seconds;
            if end > 0.0 {
                *hop = Hop { height: end, climb: climb - self.gravity * seconds };
                return;
            }
            let falling = (climb * climb + 2.0 * self.gravity * height.max(0.0)).sqrt();
            // Each form is the one that loses no digits.
            seconds -= match climb {
                ..0.0 => 2.0 * height.max(0.0) / (falling - climb),
                _ if falling > 0.0 => (climb + falling) / self.gravity,
                _ => 0.0,
            };
            let rebound = self.bounce * falling;
            let rebound = if rebound > self.least_rebound(radius) { rebound } else { 0.0 };
            let slip = *velocity + roll.perp() * radius;
            let impulse =
                (slip / (1.0 + rim_response)).clamp_length_max(self.friction * (falling + rebound));
            *velocity -= impulse;
            *roll += impulse.perp() * (rim_response / radius);
            *hop = Hop { height: 0.0, climb: rebound };
            if rebound == 0.0 || seconds <= 0.0 {
                return;
            }
        }
    }
}
