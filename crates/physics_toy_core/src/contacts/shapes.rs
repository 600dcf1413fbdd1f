//! Two things as shapes, at one instant: where they touch, and how fast.

use super::{ends::Ends, hook::Hook, proximity::Proximity};
use crate::{
    bodies::{Bodies, Body, Details, Frame, Support, Surface, Wall, WallSet},
    common::{Id, larger, smaller},
    geometry::{Convex, Manifold, Placement, Separation},
};
use glam::DVec2;

/// How near sharp corners may pass without touching, in the pair's size. It is far more than a
/// resting block sinks, and too little to see.
pub(super) const GRAZE: f64 = 0.02;

/// Between a shape at the origin and another at this place, if they are within `margin`.
pub(crate) fn manifold_at(
    parts: [&Convex; 2],
    place: Placement,
    size: f64,
    margin: f64,
) -> Option<Manifold> {
    let separation =
        Separation::between(parts, [Placement::default(), place], margin, GRAZE * size);
    separation.has_points().then_some(separation.manifold)
}

/// All that the terms of a contact depend on.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub bodies: &'a Bodies,
    pub walls: &'a WallSet,
    pub hook: Hook<'a>,
}

/// A body at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Solid<'a> {
    pub body: &'a Body,
    pub details: &'a Details,
    /// A ball has none.
    pub block: Option<&'a Frame>,
    pub place: Placement,
}

#[derive(Clone, Copy)]
pub(crate) enum Other<'a> {
    Body(Solid<'a>),
    Wall(&'a Wall),
}

pub(crate) struct Shapes<'a> {
    pub(super) stage: Stage<'a>,
    pub(super) ends: Ends,
    pub one: Solid<'a>,
    pub other: Other<'a>,
    /// Seconds into the tick.
    pub(super) time: f64,
}

impl<'a> Solid<'a> {
    #[inline(always)]
    fn at(bodies: &'a Bodies, slot: u32, time: f64) -> Self {
        let body = &bodies[slot];
        let block = bodies.block(slot);
        let heading = block.map_or(DVec2::X, |frame| frame.heading_at(time));
        let place = Placement { origin: body.position_at(time), heading };
        Self { body, details: bodies.details(slot), block, place }
    }

    /// It has none if it is a ball.
    #[inline(always)]
    pub(super) fn parts(&self) -> Option<&'a [Convex]> {
        Some(self.block?.shape.as_ref()?.parts())
    }

    #[inline(always)]
    fn reach(&self) -> f64 {
        self.block.map_or(self.body.radius, |frame| frame.reach)
    }

    /// From its centre to where a contact acts. `toward` is the normal out of it.
    #[inline(always)]
    pub fn arm(&self, point: DVec2, toward: DVec2) -> DVec2 {
        if self.block.is_some() { point - self.place.origin } else { toward * self.body.radius }
    }

    /// The angular acceleration that no contact takes up.
    #[inline(always)]
    fn free_spin_acceleration(&self) -> f64 {
        self.block.map_or(0.0, |frame| frame.torque.acceleration + frame.pull)
    }
}

impl<'a> Shapes<'a> {
    #[inline(always)]
    pub fn at(stage: Stage<'a>, ends: Ends, time: f64) -> Self {
        let other = if ends.with_wall {
            Other::Wall(&stage.walls[ends.other])
        } else {
            Other::Body(Solid::at(stage.bodies, ends.other, time))
        };
        Self { stage, ends, one: Solid::at(stage.bodies, ends.body, time), other, time }
    }

    pub fn ids(&self) -> [Id; 2] {
        match self.other {
            Other::Body(other) => [self.one.details.id, other.details.id],
            Other::Wall(wall) => [self.one.details.id, wall.id],
        }
    }

    /// The length that its tolerances go by.
    #[inline(always)]
    pub fn size(&self) -> f64 {
        match self.other {
            Other::Body(other) => smaller(self.one.body.radius, other.body.radius),
            Other::Wall(_) => self.one.body.radius,
        }
    }

    /// Calls `visit` with how each two parts lie, in a fixed order. Only those within `margin` have
    /// points. For parts that are far apart it may be called just once, with any indices.
    #[inline(always)]
    pub fn for_each_separation(&self, margin: f64, mut visit: impl FnMut([u16; 2], Separation)) {
        let disc = |solid: &Solid| Convex::around(&[DVec2::ZERO], solid.body.radius);
        let (own_disc, others_part);
        let own_parts = match self.one.parts() {
            Some(parts) => parts,
            None => {
                own_disc = disc(&self.one);
                std::slice::from_ref(&own_disc)
            }
        };
        let (others_parts, others_place) = match &self.other {
            Other::Body(other) => match other.parts() {
                Some(parts) => (parts, other.place),
                None => {
                    others_part = disc(other);
                    (std::slice::from_ref(&others_part), other.place)
                }
            },
            Other::Wall(wall) => {
                let shape = wall.shape_at(self.wall_time());
                let near = (self.one.place.origin, self.one.reach());
                others_part = Convex::of_wall(&shape, wall.radius, near);
                (std::slice::from_ref(&others_part), Placement::default())
            }
        };
        let places = [self.one.place, others_place];
        let graze = GRAZE * self.size();
        if let ([own], [others]) = (own_parts, others_parts) {
            return visit([0, 0], Separation::between([own, others], places, margin, graze));
        }
        self.for_each_of_many([own_parts, others_parts], places, margin, &mut visit);
    }

    #[inline(never)]
    fn for_each_of_many(
        &self,
        [own_parts, others_parts]: [&[Convex]; 2],
        places: [Placement; 2],
        margin: f64,
        visit: &mut dyn FnMut([u16; 2], Separation),
    ) {
        let graze = GRAZE * self.size();
        // Circles that are well apart say nearly as much as the parts would, and far sooner.
        let circles_apart = |centres: [DVec2; 2], reaches: [f64; 2]| {
            let offset = centres[1] - centres[0];
            let least = reaches[0] + reaches[1] + larger(margin, smaller(reaches[0], reaches[1]));
            (offset.length_squared() > least * least).then(|| {
                let distance = offset.length();
                Separation::apart(offset / distance, distance - reaches[0] - reaches[1])
            })
        };
        for (index, own) in (0..).zip(own_parts) {
            let middle = places[0].to_world(own.middle);
            if let Other::Body(other) = &self.other
                && let Some(apart) =
                    circles_apart([middle, other.place.origin], [own.reach, other.reach()])
            {
                visit([index, 0], apart);
                continue;
            }
            for (others_index, others) in (0..).zip(others_parts) {
                let centres = [middle, places[1].to_world(others.middle)];
                let separation = circles_apart(centres, [own.reach, others.reach])
                    .unwrap_or_else(|| Separation::between([own, others], places, margin, graze));
                visit([index, others_index], separation);
            }
        }
    }

    pub(super) fn wall_time(&self) -> f64 {
        self.stage.walls.now + self.time
    }

    /// The first's velocity at a point, as the second sees it. `motion` gives a body's velocity and spin.
    #[inline(always)]
    fn velocity_by(
        &self,
        point: DVec2,
        normal: DVec2,
        motion: impl Fn(&Solid) -> (DVec2, f64),
    ) -> DVec2 {
        let of = |solid: &Solid, toward: DVec2| {
            let (velocity, spin) = motion(solid);
            velocity + solid.arm(point, toward).perp() * spin
        };
        of(&self.one, normal)
            - match &self.other {
                Other::Body(other) => of(other, -normal),
                Other::Wall(_) => self.wall_velocity(point),
            }
    }

    /// By their true velocities, as of each one's last event.
    #[inline(always)]
    pub fn velocity(&self, point: DVec2, normal: DVec2) -> DVec2 {
        self.velocity_by(point, normal, |solid| (solid.body.motion.velocity, solid.body.turning()))
    }

    /// How fast their drifts are closing a gap at a point.
    #[inline(always)]
    pub fn drift_speed(&self, point: DVec2, normal: DVec2) -> f64 {
        let drift = |solid: &Solid| (solid.body.chord, solid.block.map_or(0.0, |frame| frame.rate));
        normal.dot(self.velocity_by(point, normal, drift))
    }

    /// It is zero if the second is a body. It leaves out a belt.
    #[inline(always)]
    pub fn wall_velocity(&self, point: DVec2) -> DVec2 {
        match self.other {
            Other::Wall(Wall { motion: Some(motion), .. }) => {
                motion.velocity_of(point, self.wall_time())
            }
            _ => DVec2::ZERO,
        }
    }

    pub fn wall_spin(&self) -> f64 {
        match self.other {
            Other::Wall(Wall { motion: Some(motion), .. }) => motion.spin,
            _ => 0.0,
        }
    }

    /// The velocity of the first's drift as the second's sees it, and the most that their turning adds
    /// to that at any point of the two that can touch.
    #[inline(always)]
    pub fn drift(&self) -> (DVec2, f64) {
        let swing = |solid: &Solid| solid.block.map_or(0.0, |frame| frame.rate.abs() * frame.reach);
        let (velocity, others_swing) = match &self.other {
            Other::Body(other) => (other.body.chord, swing(other)),
            Other::Wall(Wall { motion: Some(motion), .. }) => {
                let pivot = motion.pivot + motion.velocity * self.wall_time();
                let furthest = pivot.distance(self.one.place.origin) + 2.0 * self.one.reach();
                (motion.velocity, motion.spin.abs() * furthest)
            }
            Other::Wall(_) => (DVec2::ZERO, 0.0),
        };
        (self.one.body.chord - velocity, swing(&self.one) + others_swing)
    }

    /// How they stand at a manifold's deepest point.
    #[inline(always)]
    pub fn proximity(&self, manifold: &Manifold, surface: Surface) -> Proximity {
        let normal = manifold.normal;
        let point = manifold.points[manifold.deepest()];
        let turning = |solid: &Solid| {
            (solid.free_spin_acceleration() * (point - solid.place.origin).perp_dot(normal)).abs()
        };
        // Within a small pile of blocks even a dull touch is an impact, since a game will want to hear it.
        let is_piled = |solid: &Solid| {
            solid.body.support == Support::Pile
                && solid.block.is_none_or(|frame| frame.is_in_large_pile)
        };
        let own = self.one.body;
        let (pressure, in_pile) = match &self.other {
            Other::Body(other) => {
                let relative = own.free_acceleration() - other.body.free_acceleration();
                let pressure = larger(normal.dot(relative).abs(), other.body.squeeze.into());
                (pressure + turning(other), is_piled(&self.one) && is_piled(other))
            }
            Other::Wall(_) => (normal.dot(own.forces.acceleration).abs(), false),
        };
        Proximity {
            normal,
            gap: manifold.gap(),
            radius: self.size(),
            pressure: larger(pressure + turning(&self.one), own.squeeze.into()),
            in_pile,
            surface,
        }
    }
}
