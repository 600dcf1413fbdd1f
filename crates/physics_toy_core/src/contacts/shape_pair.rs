//! Pairs that rest on manifolds: those with a block, a hook or rolling resistance.

use super::{
    ends::Ends,
    pair::Touched,
    peak::Peak,
    proximity::{PARTING_GAP, widest_near_gap},
    shapes::Shapes,
};
use crate::{
    bodies::{Bodies, WallSet},
    common::{Id, Level, Substep, smaller},
    geometry::Manifold,
};
use smallvec::SmallVec;

/// A block is stirred once any of it has gone this many sizes in a tick. Until then, its manifolds
/// follow from those that the tick began with.
pub(crate) const STIRRING_TRAVEL: f64 = 0.02;

/// Each point of a manifold has a spring this many times as soft as a ball's, unless its structure is
/// solved whole. A pile of stiffer ones gains speed from the lag of its iterations.
pub(crate) const ITERATED_SOFTNESS: f32 = 4.0;

/// What a manifold bears while it rests.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bearing {
    /// At each of its two points.
    pub normal_forces: [f64; 2],
    /// Along the normal's left.
    pub friction_force: f64,
    /// The torque against rolling, over the most that a unit of normal force allows.
    pub rolling_force: f64,
    /// What its springs are made stiff enough for.
    pub peak: Peak,
    /// Whether it is part of a structure that is solved whole, which no load makes give.
    pub is_direct: bool,
}

impl Bearing {
    /// At both points together.
    #[inline(always)]
    pub fn normal_force(&self) -> f64 {
        self.normal_forces[0] + self.normal_forces[1]
    }

    /// With no normal force, nothing else lasts into the next tick.
    #[inline(always)]
    pub(crate) fn lasting(self) -> Self {
        if self.normal_force() == 0.0 { Self::default() } else { self }
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.normal_forces.iter().all(|&force| force >= 0.0)
            && (self.normal_force() + self.friction_force + self.rolling_force).is_finite()
            && (self.peak.force + self.peak.age).is_finite()
    }
}

/// How two blocks of a calm pile lay when their manifold was last measured.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mooring {
    /// The second's x, y and angle, in the first one's space.
    pub pose: [f32; 3],
    /// Its place in the order of solving.
    pub colour: u8,
}

/// A manifold that bears a force or is moored, between steps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RestingManifold {
    /// Two bodies in rising order, or a body and then a wall.
    pub ids: [Id; 2],
    /// Whether the second is a wall.
    pub with_wall: bool,
    /// Which part of each one's shape.
    pub parts: [u16; 2],
    /// Its forces.
    pub bearing: Bearing,
    /// How many substeps its island takes.
    pub substeps: u32,
    /// With none, it is measured afresh.
    pub mooring: Option<Mooring>,
}

impl RestingManifold {
    pub(crate) fn key(&self) -> (bool, u64, u64) {
        (self.with_wall, self.ids[0].serial, self.ids[1].serial)
    }
}

/// Where a manifold's constraint is, during a tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seat {
    /// Whether it lasts from tick to tick.
    pub is_settled: bool,
    pub level: Level,
    pub part: u8,
    pub colour: u8,
    pub lane: u8,
    pub batch: u32,
}

/// Two convex parts that are near.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PartContact {
    pub parts: [u16; 2],
    pub manifold: Manifold,
    /// While it has a seat, its forces are there, between ticks too.
    pub bearing: Bearing,
    pub seat: Option<Seat>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ShapePair {
    pub ends: Ends,
    pub touched: Touched,
    /// That of its bodies; or until a tick is planned, of the last.
    pub level: Level,
    /// Whether it must be looked at in the next substep, even if nothing has stirred.
    pub is_watched: bool,
    /// Whether any of its points is near, and does not rest.
    pub is_flying: bool,
    /// As last measured, they were at least this far apart.
    pub gap: f64,
    /// With one, it has one manifold.
    pub mooring: Option<Mooring>,
    /// A wall's index holds only until the walls change.
    pub ids: [Id; 2],
    pub contacts: SmallVec<[PartContact; 1]>,
}

impl ShapePair {
    pub fn new(ends: Ends, bodies: &Bodies, walls: &WallSet) -> Self {
        let others_id =
            if ends.with_wall { walls[ends.other].id } else { bodies.details(ends.other).id };
        let [one, another] = ends.slots().map(|slot| bodies[slot].level);
        Self {
            ends,
            ids: [bodies.details(ends.body).id, others_id],
            level: one.max(another),
            is_watched: true,
            gap: f64::NEG_INFINITY,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn key(&self) -> (bool, u64, u64) {
        (self.ends.with_wall, self.ids[0].serial, self.ids[1].serial)
    }

    /// `bearing_of` says what a manifold bears.
    pub fn resting(
        &self,
        bearing_of: impl Fn(&PartContact) -> Bearing,
    ) -> impl Iterator<Item = RestingManifold> {
        let all = self.contacts.iter().map(move |contact| RestingManifold {
            ids: self.ids,
            with_wall: self.ends.with_wall,
            parts: contact.parts,
            bearing: bearing_of(contact),
            substeps: 1 << self.level,
            mooring: self.mooring,
        });
        all.filter(|manifold| manifold.bearing.normal_force() > 0.0 || self.mooring.is_some())
    }

    /// Finds its manifolds afresh. Each keeps its forces and its seat, and `leave` gets the seat of
    /// any that has gone. No body's acceleration exceeds `strongest`.
    #[inline(always)]
    pub fn measure(
        &mut self,
        shapes: &Shapes,
        strongest: f64,
        tick: f64,
        mut leave: impl FnMut(Seat),
    ) {
        let size = shapes.size();
        let margin =
            2.0 * STIRRING_TRAVEL * size + widest_near_gap(strongest, size, &Substep::whole(tick));
        let contacts = &mut self.contacts;
        let mut kept = 0;
        let mut gap = f64::INFINITY;
        shapes.for_each_separation(
            margin,
            #[inline(always)]
            |parts, separation| {
                gap = smaller(gap, separation.gap);
                if !separation.has_points() {
                    return;
                }
                let known = contacts[kept..].iter().position(|contact| contact.parts == parts);
                if known.is_none() {
                    contacts.push(PartContact { parts, ..PartContact::default() });
                }
                let index = known.map_or(contacts.len() - 1, |known| kept + known);
                if index != kept {
                    contacts.swap(kept, index);
                }
                contacts[kept].follow(separation.manifold, size);
                kept += 1;
            },
        );
        if kept < contacts.len() {
            contacts.drain(kept..).filter_map(|contact| contact.seat).for_each(&mut leave);
        }
        self.gap = gap;
    }
}

impl PartContact {
    /// As a block rolls over a corner, that corner changes its place among the two points.
    #[inline(always)]
    fn follow(&mut self, manifold: Manifold, size: f64) {
        self.manifold = manifold;
        let deepest = manifold.deepest();
        let forces = &mut self.bearing.normal_forces;
        let has_lifted = manifold.gaps[1 - deepest] - manifold.gaps[deepest] > PARTING_GAP * size;
        if has_lifted && forces[deepest] == 0.0 {
            forces.swap(0, 1);
        }
    }
}
