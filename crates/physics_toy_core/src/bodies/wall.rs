//! One wall, and how it moves.

use super::{layers::Layers, surface::Surface};
use crate::{
    common::{Fault, Id},
    geometry::{Bounds, Nearest, Slab, WallShape},
};
use glam::DVec2;

/// The deepest that any load can press a ball into a wall, in radii.
pub(crate) const DEEPEST_IN_WALL: f64 = 0.25;

/// A ball has come through a one-way wall once its centre is this far beyond, in radii. Any
/// further, and a load could press it back through.
const THROUGH: f64 = 0.95 - DEEPEST_IN_WALL;

/// A face that is within this many radians of lying along a wall's one way stops nothing.
const SQUARE_ON: f64 = 1e-3;

/// A ball that is slower than this, in radii a second, has no heading: it rests on a one-way end.
const AT_REST: f64 = 0.02;

/// Something that balls bounce off, and cannot push.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Its name. [`World::add_wall`](crate::World::add_wall) gives it one.
    pub id: Id,
    /// Where it is at the start of the step.
    pub shape: WallShape,
    /// How far it reaches beyond its shape. It makes a segment a capsule, and a point a circle.
    pub radius: f64,
    /// How it bounces and grips.
    pub surface: Surface,
    /// How it moves during the step. A boundary stays where it is, and only has that surface speed.
    pub motion: Option<WallMotion>,
    /// How far above a [`Sphere`](crate::Sphere)'s centre it touches, in radii, from −1 to 1.
    pub nose: f64,
    /// Which balls it meets.
    pub layers: Layers,
    /// A boundary stops only the balls whose [`Ball::room`](crate::Ball::room) is the same.
    pub room: u16,
    /// A unit vector along which balls pass through it. It stops only those that come back.
    pub one_way: Option<DVec2>,
    /// Whether it is a segment of a closed loop. A sensor senses what is inside its loops.
    pub encloses: bool,
    /// How fast its surface runs round it, clockwise, in lengths a second.
    pub belt: f64,
    /// As a [ball's](crate::Ball::rolling_resistance), for whatever rolls on it.
    pub rolling_resistance: f32,
    /// Whether the hook of [`World::step_with`](crate::World::step_with) sees its contacts.
    pub is_hooked: bool,
}

crate::setters!(Wall {
    with_id(id: Id),
    with_shape(shape: WallShape),
    with_radius(radius: f64),
    with_surface(surface: Surface),
    with_motion(motion: Option<WallMotion>),
    with_nose(nose: f64),
    with_layers(layers: Layers),
    with_room(room: u16),
    with_one_way(one_way: Option<DVec2>),
    with_encloses(encloses: bool),
    with_belt(belt: f64),
    with_rolling_resistance(rolling_resistance: f32),
    with_hook(is_hooked: bool),
});

/// Steady travel and turning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallMotion {
    /// The point that it turns about, at the start of the step.
    pub pivot: DVec2,
    /// The pivot's, in lengths a second.
    pub velocity: DVec2,
    /// Radians a second, anticlockwise.
    pub spin: f64,
}

impl WallMotion {
    /// Where a point that moves with the wall is after `seconds`.
    pub(crate) fn carry(&self, point: DVec2, seconds: f64) -> DVec2 {
        self.pivot + self.velocity * seconds + self.turn(point - self.pivot, seconds)
    }

    /// The reverse of [`Self::carry`].
    pub(crate) fn carry_back(&self, point: DVec2, seconds: f64) -> DVec2 {
        self.pivot + self.turn(point - self.pivot - self.velocity * seconds, -seconds)
    }

    /// Of the wall at a point, after `seconds`.
    pub fn velocity_of(&self, point: DVec2, seconds: f64) -> DVec2 {
        self.velocity + (point - self.pivot - self.velocity * seconds).perp() * self.spin
    }

    fn turn(&self, offset: DVec2, seconds: f64) -> DVec2 {
        self.heading(seconds).rotate(offset)
    }

    /// Where a unit vector along x has been turned to.
    fn heading(&self, seconds: f64) -> DVec2 {
        if self.spin == 0.0 {
            return DVec2::X;
        }
        let (sin, cos) = libm::sincos(self.spin * seconds);
        DVec2::new(cos, sin)
    }
}

impl Wall {
    /// In radians a second. The cost of following a ball past a wall grows with its spin.
    pub const FASTEST_SPIN: f64 = 1000.0;

    /// A still, elastic wall with no thickness.
    pub fn new(shape: WallShape) -> Self {
        Self {
            id: Id::default(),
            shape,
            radius: 0.0,
            surface: Surface::default(),
            motion: None,
            nose: 0.0,
            layers: Layers::default(),
            room: 0,
            one_way: None,
            encloses: false,
            belt: 0.0,
            rolling_resistance: 0.0,
            is_hooked: false,
        }
    }

    /// Where it is this far into the step.
    #[inline(always)]
    pub(crate) fn shape_at(&self, seconds: f64) -> WallShape {
        match &self.motion {
            Some(motion) => {
                let pivot = motion.pivot + motion.velocity * seconds;
                let heading = motion.heading(seconds);
                self.shape.map(|corner| pivot + heading.rotate(corner - motion.pivot))
            }
            None => self.shape,
        }
    }

    /// Its surface nearest to `centre`, this far into the step.
    #[inline(always)]
    pub(crate) fn nearest(&self, centre: DVec2, seconds: f64) -> Nearest {
        let Some(motion) = &self.motion else {
            let nearest = self.shape.nearest(centre);
            let velocity = nearest.normal.perp() * self.belt;
            return Nearest { distance: nearest.distance - self.radius, velocity, ..nearest };
        };
        let mut nearest = self.shape_at(seconds).nearest(centre);
        nearest.distance -= self.radius;
        nearest.velocity = motion.velocity_of(centre + nearest.normal * nearest.distance, seconds);
        nearest.velocity += nearest.normal.perp() * self.belt;
        nearest
    }

    /// Whether it or its surface moves.
    pub(crate) fn is_moving(&self) -> bool {
        self.motion.is_some() || self.belt != 0.0
    }

    /// The way that balls may pass, this far into the step.
    pub(crate) fn one_way_at(&self, seconds: f64) -> Option<DVec2> {
        self.one_way.map(|way| self.motion.map_or(way, |motion| motion.turn(way, seconds)))
    }

    /// Whether it is one-way, and a ball of this radius and velocity is before it, is still passing
    /// through, or brushes its end without coming back.
    #[inline(always)]
    pub(crate) fn lets_pass(
        &self,
        nearest: &Nearest,
        radius: f64,
        velocity: DVec2,
        seconds: f64,
    ) -> bool {
        self.one_way_at(seconds).is_some_and(|way| {
            let relative = velocity - nearest.velocity;
            nearest.normal.dot(way) > -SQUARE_ON
                || nearest.distance < THROUGH * radius
                || nearest.end.is_some()
                    && relative.length() > AT_REST * radius
                    && relative.dot(way) > -SQUARE_ON * relative.length()
        })
    }

    /// A slab that holds it. One that moves has none.
    pub(crate) fn slab(&self) -> Slab {
        let Some(([from, to], _)) = self.shape.spine().filter(|_| self.motion.is_none()) else {
            return Slab::default();
        };
        Slab::around(to - from, self.shape.corners().iter().map(|&corner| (corner, self.radius)))
    }

    /// A box round all that it sweeps in a step.
    pub(crate) fn bounds(&self, tick: f64) -> Bounds {
        if let WallShape::Boundary { point, outward } = self.shape {
            // It is endless, except on its open side if it faces along an axis.
            let point = point - outward * self.radius;
            return Bounds::between(
                DVec2::select(outward.cmpeq(DVec2::ONE), point, DVec2::NEG_INFINITY),
                DVec2::select(outward.cmpeq(DVec2::NEG_ONE), point, DVec2::INFINITY),
            );
        }
        let swept = |&corner: &DVec2| match self.motion {
            None => Bounds::around(corner, corner, self.radius),
            Some(motion) => {
                // An arc strays from its chord by at most this share of its radius.
                let bulge = ((motion.spin * tick).powi(2) / 8.0).min(2.0);
                let margin = self.radius + bulge * corner.distance(motion.pivot);
                Bounds::around(corner, motion.carry(corner, tick), margin)
            }
        };
        self.shape.corners().iter().map(swept).fold(Bounds::EMPTY, |all, bounds| all.union(&bounds))
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        let finite = match self.shape {
            WallShape::Boundary { point, outward } => point.is_finite() && outward.is_finite(),
            _ => self.shape.corners().iter().all(|corner| corner.is_finite()),
        };
        Fault::NotFinite("position").unless(finite)?;
        Fault::Negative("radius").unless((0.0..f64::INFINITY).contains(&self.radius))?;
        if let Some(WallMotion { pivot, velocity, spin }) = self.motion {
            Fault::NotFinite("velocity").unless(pivot.is_finite() && velocity.is_finite())?;
            Fault::NotFinite("spin").unless(spin.is_finite())?;
            Fault::SpinsTooFast.unless(spin.abs() <= Self::FASTEST_SPIN)?;
        }
        Fault::NotFinite("one-way direction").unless(self.one_way.is_none_or(DVec2::is_finite))?;
        Fault::NotAFraction("nose's height").unless(self.nose.abs() <= 1.0)?;
        Fault::NotFinite("belt's speed").unless(self.belt.is_finite())?;
        Fault::Negative("rolling resistance")
            .unless((0.0..f32::INFINITY).contains(&self.rolling_resistance))?;
        self.surface.check()
    }
}
