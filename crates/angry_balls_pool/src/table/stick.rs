//! Where the stick lies, and how far it must be raised to clear the balls and the rails.

use super::{Layout, Shot, Table};
use bevy::math::{DVec2, DVec3};

/// Degrees between the elevations that are tried.
const STEP: f32 = 0.25;

/// The stick as its tip touches the ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stick {
    /// Its z is the height above the cloth.
    pub tip: DVec3,
    /// A unit vector from the tip to the butt.
    pub back: DVec3,
}

impl Stick {
    /// From the tip to the butt.
    pub const LENGTH: f64 = 1.47;

    /// The most degrees by which it can be raised.
    pub const STEEPEST: f32 = 85.0;

    /// Its radius, this far from the tip.
    pub fn radius_at(distance: f64) -> f64 {
        0.006 + 0.0058 * distance
    }

    /// For a shot at a ball that has this centre.
    pub fn of(shot: &Shot, centre: DVec2, table: Table) -> Self {
        let (sin, cos) = libm::sincos(f64::from(shot.elevation).to_radians());
        let ahead = shot.direction.as_dvec2();
        let back = (-ahead * cos).extend(sin);
        let offset = shot.tip.as_dvec2().clamp_length_max(1.0);
        let depth = (1.0 - offset.length_squared()).max(0.0).sqrt();
        let way = back * depth - ahead.perp().extend(0.0) * offset.x
            + (ahead * sin).extend(cos) * offset.y;
        Self { tip: centre.extend(table.radius()) + way * table.radius(), back }
    }

    fn clears_ball(&self, centre: DVec2, table: Table) -> bool {
        let offset = centre.extend(table.radius()) - self.tip;
        let along = offset.dot(self.back).min(Self::LENGTH);
        along <= 0.0
            || offset.distance_squared(self.back * along)
                >= (table.radius() + Self::radius_at(along)).powi(2)
    }

    /// It only rises toward its butt, so it is nearest to a rail where it crosses the nose.
    fn clears_rails(&self, table: Table) -> bool {
        let way = self.back.truncate();
        let room = table.half_size() - self.tip.truncate() * way.signum();
        let along = (room.max(DVec2::ZERO) / way.abs().max(DVec2::splat(1e-9))).min_element();
        let rise = self.tip.z + self.back.z * along - table.rail_height();
        along > Self::LENGTH || rise * way.length() >= Self::radius_at(along)
    }
}

impl Shot {
    /// The same shot, with the stick raised as far as it must be to pass through no ball and no rail.
    pub fn cleared(mut self, layout: &Layout, table: Table) -> Self {
        let Some(centre) = layout.0.get(usize::from(self.ball)).copied().flatten() else {
            return self;
        };
        let is_clear = |shot: &Self| {
            let stick = Stick::of(shot, centre, table);
            let mut others = layout.iter().filter(|&(number, _)| number != shot.ball);
            stick.clears_rails(table) && others.all(|(_, other)| stick.clears_ball(other, table))
        };
        while self.elevation < Stick::STEEPEST && !is_clear(&self) {
            self.elevation = ((self.elevation / STEP).floor() * STEP + STEP).max(STEP);
        }
        self
    }
}
