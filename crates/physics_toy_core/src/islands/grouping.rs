//! Sorts the balls into islands, and sums up each. Each thread does its own part, and the pieces of
//! an island that crosses parts are then joined.

use crate::common::UnionFind;
use crate::{
    bodies::{Bodies, Body},
    common::{Division, Level, Threads, larger, smaller},
    contacts::{Brief, Pairs, PartPairs},
    joints::Joints,
    solver::{ConstraintGraph, Part},
};

/// A ball is brisk if it travels more than this many radii in a tick. In a calm pile's substep, that
/// is as far as a resting pair may close.
const BRISK_TRAVEL: f64 = 0.08;

/// A ball that travels fewer radii than this in a tick counts as travelling this many.
const LEAST_TRAVEL: f64 = 1e-7;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Island {
    /// A bit for each level at which a contact of its bore a weight in the last tick.
    pub borne_at: u8,
    pub balls: u32,
    /// Those that are brisk, or that nothing bears.
    pub restless: u32,
    /// The sum of the binary exponents of their squared travels in a tick, in radii. Whole numbers
    /// add up alike in any order.
    exponents: i64,
    /// The greatest of those squares, with that of its rim's travel.
    most_squared_travel: f64,
    /// Those that are blocks, and have no joint.
    pub plain_blocks: u32,
    pub least_inverse_mass: f64,
    pub most_inverse_mass: f64,
    /// The rest is filled in by the plan. This says whether a pair that bears nothing needs substeps.
    pub is_seeded: bool,
    pub is_calm: bool,
    pub level: Level,
    /// The worst of its contacts' stress times inverse mass, with masses raised.
    pub strain: f64,
    /// The same, of the stress that they bear now and have borne before.
    pub steady_strain: f64,
}

impl Island {
    #[inline(always)]
    fn of_ball(body: &Body, is_plain_block: bool, borne_at: u8, tick: f64) -> Self {
        let squared_travel =
            body.motion.velocity.length_squared() * (tick * tick) / (body.radius * body.radius);
        let turn = body.spin * tick;
        let is_brisk = squared_travel > BRISK_TRAVEL * BRISK_TRAVEL;
        let bits = larger(squared_travel, LEAST_TRAVEL * LEAST_TRAVEL).to_bits();
        Self {
            borne_at,
            balls: 1,
            restless: u32::from(is_brisk | (borne_at == 0)),
            exponents: (bits >> 52) as i64 - 1023,
            most_squared_travel: squared_travel + turn * turn,
            plain_blocks: is_plain_block.into(),
            least_inverse_mass: body.motion.inverse_mass,
            most_inverse_mass: body.motion.inverse_mass,
            ..Self::default()
        }
    }

    #[inline(always)]
    fn absorb(&mut self, other: Self) {
        self.borne_at |= other.borne_at;
        self.balls += other.balls;
        self.restless += other.restless;
        self.exponents += other.exponents;
        self.most_squared_travel = larger(self.most_squared_travel, other.most_squared_travel);
        self.plain_blocks += other.plain_blocks;
        self.least_inverse_mass = smaller(self.least_inverse_mass, other.least_inverse_mass);
        self.most_inverse_mass = larger(self.most_inverse_mass, other.most_inverse_mass);
    }

    /// The furthest that any of its balls travels in a tick, in radii.
    pub fn most_travel(&self) -> f64 {
        self.most_squared_travel.sqrt()
    }

    /// The geometric mean of its balls' travels in a tick, in radii.
    pub fn typical_travel(&self) -> f64 {
        libm::exp2(0.5 * self.exponents as f64 / f64::from(self.balls))
    }
}

/// What one thread has found among its balls.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
struct Pieces {
    /// The first slot of each.
    roots: Vec<u32>,
    /// Pairs that lead into another part.
    bridges: Vec<[u32; 2]>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Grouping {
    sets: UnionFind,
    /// At each one's first slot.
    islands: Vec<Island>,
    /// By part.
    pieces: Vec<Pieces>,
}

impl Grouping {
    /// `borne_at` is as an [`Island`]'s, by slot.
    pub fn group(
        &mut self,
        (bodies, borne_at): (&Bodies, &[u8]),
        (pairs, graph, joints): (&Pairs, &ConstraintGraph, &Joints),
        (threads, division): (&Threads, Division),
        tick: f64,
    ) {
        let Self { sets, islands, pieces } = self;
        let (ranges, others) = graph.parts();
        let briefs = &pairs.of_shapes.briefs;
        sets.reset(bodies.all.len());
        islands.resize(bodies.all.len(), Island::default());
        pieces.resize_with(division.parts, Pieces::default);
        let slices = sets.split(division).zip(division.split(islands));
        let parts = slices.zip(ranges.iter().zip(&pairs.parts)).zip(&mut *pieces);
        threads.share(parts, |(((mut sets, (first, islands)), (part, pairs)), pieces)| {
            pieces.link(&mut sets, part, pairs, briefs);
            for slot in sets.items() {
                let is_plain_block =
                    bodies.block(slot).is_some() && !bodies.details(slot).is_jointed;
                let own =
                    Island::of_ball(&bodies[slot], is_plain_block, borne_at[slot as usize], tick);
                let root = sets.flatten(slot);
                let island = &mut islands[(root - first) as usize];
                if root == slot {
                    *island = own;
                    pieces.roots.push(slot);
                } else {
                    island.absorb(own);
                }
            }
        });

        others.iter().for_each(|part| part.for_each_pair(|balls| sets.unite(balls)));
        pieces.iter().flat_map(|pieces| &pieces.bridges).for_each(|&balls| sets.unite(balls));
        unite_joined(sets, joints);
        for &slot in pieces.iter().flat_map(|pieces| &pieces.roots) {
            let root = sets.root(slot);
            if root != slot as usize {
                let piece = islands[slot as usize];
                islands[root].absorb(piece);
            }
        }
    }

    /// That of the ball in this slot.
    #[inline(always)]
    pub fn island(&mut self, slot: u32) -> &mut Island {
        &mut self.islands[self.sets.root(slot)]
    }

    pub fn for_each_island(&mut self, work: impl Fn(&mut Island)) {
        for &slot in self.pieces.iter().flat_map(|pieces| &pieces.roots) {
            if self.sets.parent(slot) == slot {
                work(&mut self.islands[slot as usize]);
            }
        }
    }

    /// Has `choose` give each island its level.
    pub fn choose_levels(&mut self, choose: impl Fn(&Island) -> Level) {
        // An island's first piece comes before its others.
        for &slot in self.pieces.iter().flat_map(|pieces| &pieces.roots) {
            let root = self.sets.root(slot);
            if root == slot as usize {
                self.islands[root].level = choose(&self.islands[root]);
            } else {
                self.islands[slot as usize] = self.islands[root];
            }
        }
    }

    /// The island of the ball in this slot, once levels have been chosen.
    #[inline(always)]
    pub fn chosen(&self, slot: u32) -> &Island {
        &self.islands[self.sets.parent(slot) as usize]
    }
}

pub(super) fn unite_joined(sets: &mut UnionFind, joints: &Joints) {
    for linkage in joints.linkages() {
        linkage.slots.reduce(|first, slot| {
            sets.unite([first, slot]);
            first
        });
    }
}

impl Pieces {
    fn link(
        &mut self,
        sets: &mut UnionFind<&mut [u32]>,
        part: &Part,
        pairs: &PartPairs,
        briefs: &[Brief],
    ) {
        self.roots.clear();
        self.bridges.clear();
        part.for_each_pair(|balls| sets.unite(balls));
        let own = sets.items();
        let of_balls = pairs.of_balls.iter().flatten().map(|pair| pair.balls);
        let of_shapes = briefs.iter().map(|brief| brief.slots);
        let of_shapes = of_shapes.filter(|slots| own.contains(&slots[0].min(slots[1])));
        of_balls.chain(of_shapes).for_each(|slots| {
            if slots[0].max(slots[1]) < own.end {
                sets.unite(slots);
            } else {
                self.bridges.push(slots);
            }
        });
    }
}
