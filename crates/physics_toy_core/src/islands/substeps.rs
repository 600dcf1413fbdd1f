//! How many substeps each island takes.
//!
//! An island in which nothing rests or overlaps takes one. A contact spring's stiffness goes with the
//! square of the substep rate, so deep piles, heavy balls on light ones, and small balls at a low
//! tick rate all need more than others that rest.

use super::{
    loads::{Loads, STIFF_ENOUGH, Strain, compliance},
    union_find::UnionFind,
};
use crate::{
    bodies::{Bodies, WallSet},
    common::{Division, LEVELS, Level, Substep, Threads, spare},
    contacts::Pairs,
    solver::{ConstraintGraph, Filed},
};

/// Eight substeps are enough for a pile of like balls fifty deep, in a typical game.
pub(crate) const RESTING_LEVEL: Level = 3;

const TOP_LEVEL: Level = LEVELS as Level - 1;

/// The count doubles when a spring gives by more than the first of these, in radii. It halves when that would
/// leave every spring under the second. Each change stirs a pile, so the two are apart.
const TOO_SOFT: f64 = 0.05;
const MAY_SOFTEN: f64 = 0.035;

/// A light ball under a great load is solved as if up to this many times as massive, which lets
/// its springs be that much stiffer. Its weight stays true, so no force at rest changes. At the top
/// level there is no such limit. It never outweighs the heaviest ball of its island.
const MOST_RAISE: f64 = 6.0;

/// What a tick is planned for.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    pub walls: &'a WallSet,
    pub threads: &'a Threads,
    pub division: Division,
    /// No ball's acceleration exceeds this.
    pub strongest: f64,
    pub tick: f64,
    /// If there is one, it is the level of all that need substeps.
    pub only_level: Option<Level>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Island {
    level: Level,
    heaviest: f64,
    /// The worst of its contacts' stress times inverse mass, with masses raised.
    strain: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Islands {
    /// By level: its slots in order, but none for the first.
    pub members: [Vec<u32>; LEVELS],
    /// By slot.
    levels: Vec<Level>,
    sets: UnionFind,
    /// At each one's first slot.
    islands: Vec<Island>,
    loads: Vec<Loads>,
    /// Balls whose masses are raised for this tick.
    raised: Vec<u32>,
    moved: Vec<([u64; 2], Filed)>,
}

impl Islands {
    /// Gives each ball its support and its level, and files each pair by that.
    pub fn plan(
        &mut self,
        bodies: &mut Bodies,
        (pairs, graph): (&mut Pairs, &mut ConstraintGraph),
        plan: Plan,
    ) {
        let Plan { walls, threads, strongest, tick, only_level, .. } = plan;
        self.members.iter_mut().for_each(Vec::clear);
        self.levels.clear();
        self.levels.resize(bodies.all.len(), 0);
        self.weigh(bodies, (pairs, graph), plan);
        threads.share(self.loads.iter_mut().zip(&mut pairs.parts), |(loads, pairs)| {
            loads.find_seeds(pairs, (bodies, &self.levels), walls, strongest, tick);
        });
        if self.loads.iter().any(|loads| loads.any_resting || !loads.seeds.is_empty()) {
            self.sets.reset(bodies.all.len());
            if only_level.is_some() || self.any_load_matters(bodies, tick) {
                self.plan_by_load(bodies, (pairs, graph), tick, only_level);
            } else {
                self.spread_resting_level(bodies);
            }
            for (slot, &level) in (0..).zip(&self.levels).filter(|(_, level)| **level > 0) {
                self.members[usize::from(level)].push(slot);
            }
        }
        threads.share(&mut pairs.parts, |pairs| pairs.regroup(&self.levels));
        self.regroup(graph, bodies, threads);
    }

    /// Call when the tick is over.
    pub fn restore_masses(&mut self, bodies: &mut Bodies) {
        for slot in self.raised.drain(..) {
            bodies.all[slot as usize].restore_mass(&bodies.details[slot as usize]);
        }
    }

    fn weigh(
        &mut self,
        bodies: &mut Bodies,
        (pairs, graph): (&mut Pairs, &mut ConstraintGraph),
        plan: Plan,
    ) {
        let Plan { walls, threads, division, tick, .. } = plan;
        let Self { levels, loads, .. } = self;
        loads.resize_with(division.parts, Loads::default);
        loads.iter_mut().for_each(Loads::clear);
        let whole = Substep::whole(tick);
        threads.share(&mut pairs.parts, |pairs| {
            for pair in pairs.on_walls.iter_mut().flatten().filter(|pair| pair.normal_force > 0.0) {
                if pair.measure(bodies, walls, &whole).is_none() {
                    pair.stop_resting();
                }
            }
        });
        let (ranges, others) = graph.parts_mut();
        let slices = division.split(&mut bodies.all).zip(division.split(levels));
        let parts = ranges.iter_mut().zip(&mut pairs.parts).zip(slices).zip(&mut *loads);
        threads.share(parts, |(((part, pairs), ((first, bodies), (_, levels))), loads)| {
            loads.weigh(part, bodies, levels, tick);
            for (level, on_walls) in (0..).zip(&mut pairs.on_walls) {
                for pair in on_walls {
                    let ball = (pair.ball - first) as usize;
                    loads.weigh_wall((pair, level), &mut bodies[ball], &mut levels[ball], tick);
                }
            }
        });
        others.iter_mut().for_each(|part| loads[0].weigh(part, &mut bodies.all, levels, tick));
    }

    /// Whether a load may call for more substeps or for a raised mass.
    fn any_load_matters(&self, bodies: &Bodies, tick: f64) -> bool {
        let mut strains = self.loads.iter().flat_map(|loads| &loads.strains).peekable();
        if strains.peek().is_none() {
            return false;
        }
        let inverses = bodies.all.iter().map(|body| body.motion.inverse_mass);
        let least_inverse = inverses.fold(f64::INFINITY, f64::min);
        let give = 2.0 * least_inverse * compliance(RESTING_LEVEL, tick);
        strains.any(|&Strain { balls, level, stress }| {
            level > RESTING_LEVEL
                || stress * give > TOO_SOFT
                || balls.iter().any(|&ball| bodies[ball].motion.inverse_mass > least_inverse)
        })
    }

    /// While no load calls for more, all islands that need substeps take the same number. Then it
    /// does not matter which balls of a pile are linked, and only free balls are looked at.
    fn spread_resting_level(&mut self, bodies: &mut Bodies) {
        let Self { levels, sets, loads, .. } = self;
        let links = loads.iter().flat_map(|loads| &loads.links);
        let seeds = loads.iter().flat_map(|loads| &loads.seeds);
        links.clone().for_each(|&link| sets.unite(link));
        let linked = || links.clone().flatten().copied();
        let mut promote = |slot: usize, levels: &mut [Level]| {
            if std::mem::replace(&mut levels[slot], RESTING_LEVEL) == 0 {
                bodies.all[slot].level = RESTING_LEVEL;
            }
        };
        seeds.for_each(|&seed| promote(seed as usize, levels));
        for slot in linked() {
            if levels[slot as usize] > 0 {
                promote(sets.root(slot), levels);
            }
        }
        for slot in linked() {
            if levels[sets.root(slot)] > 0 {
                promote(slot as usize, levels);
            }
        }
    }

    fn plan_by_load(
        &mut self,
        bodies: &mut Bodies,
        (pairs, graph): (&Pairs, &ConstraintGraph),
        tick: f64,
        only_level: Option<Level>,
    ) {
        let Self { levels, sets, islands, loads, .. } = self;
        graph.iter().for_each(|filed| sets.unite(filed.constraint.balls));
        pairs.of_balls().for_each(|pair| sets.unite(pair.balls));
        let seeds = loads.iter().flat_map(|loads| &loads.seeds);
        seeds.for_each(|&seed| levels[seed as usize] = RESTING_LEVEL);
        islands.clear();
        islands.resize(levels.len(), Island::default());
        for ((slot, &level), body) in (0..).zip(&*levels).zip(&bodies.all) {
            let island = &mut islands[sets.root(slot)];
            island.level = island.level.max(level);
            island.heaviest = island.heaviest.max(1.0 / body.motion.inverse_mass);
        }
        let strains = || loads.iter().flat_map(|loads| &loads.strains);
        for &Strain { balls: [one, another], level, stress } in strains() {
            let island = &mut islands[sets.root(one)];
            let inverse = |ball: u32| {
                (bodies[ball].motion.inverse_mass / MOST_RAISE).max(1.0 / island.heaviest)
            };
            let inverse_mass = inverse(one) + if one == another { 0.0 } else { inverse(another) };
            island.strain = island.strain.max(stress * inverse_mass);
            if island.level > 0 {
                island.level = island.level.max(level);
            }
        }
        for island in islands.iter_mut().filter(|island| island.level > 0) {
            let give = |level| island.strain * compliance(level, tick);
            island.level = only_level.unwrap_or(match island.level {
                level if level < TOP_LEVEL && give(level) > TOO_SOFT => level + 1,
                level if level > RESTING_LEVEL && give(level - 1) < MAY_SOFTEN => level - 1,
                level => level,
            });
        }
        for (slot, level) in (0..).zip(&mut *levels) {
            let wanted = islands[sets.root(slot)].level;
            if wanted > 0 {
                *level = wanted;
                bodies[slot].level = wanted;
            }
        }
        self.raise_masses(bodies, tick);
    }

    fn raise_masses(&mut self, bodies: &mut Bodies, tick: f64) {
        let Self { sets, islands, loads, raised, .. } = self;
        for strain in loads.iter().flat_map(|loads| &loads.strains) {
            let Island { level, heaviest, .. } = islands[sets.root(strain.balls[0])];
            let needed = 2.0 * strain.stress * compliance(level, tick) / STIFF_ENOUGH;
            for ball in strain.balls.into_iter().filter(|_| level > 0) {
                let own = bodies.details(ball).mass;
                let most =
                    if level == TOP_LEVEL { heaviest } else { heaviest.min(MOST_RAISE * own) };
                // Rounded first, so that its weight stays true to the last bit.
                let share = ((own / needed.min(most)) as f32).max(f32::MIN_POSITIVE);
                let body = &mut bodies[ball];
                if share < body.mass_share {
                    raised.extend((body.mass_share == 1.0).then_some(ball));
                    body.mass_share = share;
                    body.motion.inverse_mass = f64::from(share) / own;
                }
            }
        }
    }

    /// Moves each constraint to its balls' level, and colours those that may have a colour.
    fn regroup(&mut self, graph: &mut ConstraintGraph, bodies: &Bodies, threads: &Threads) {
        let Self { levels, moved, .. } = self;
        let level_of = |balls: [u32; 2]| levels[balls[0] as usize];
        let mut take = |filed: Filed| {
            let balls = filed.constraint.balls;
            let level = level_of(balls);
            let filed = Filed { level, colour: filed.colour.filter(|_| level > 0), ..filed };
            moved.push((balls.map(|ball| bodies.serial(ball)), filed));
        };
        graph.flag_if(threads, |level, balls| level != level_of(balls));
        graph.take_all_flagged(&mut take);
        graph.flag_uncoloured();
        graph.take_all_flagged(&mut take);
        moved.sort_unstable_by_key(|&(serials, filed)| (filed.colour.is_none(), serials));
        for (_, mut filed) in moved.drain(..) {
            filed.colour = filed.colour.or(graph.first_free(filed.constraint.balls, filed.level));
            graph.add(&filed, bodies, None);
        }
        spare::release(moved);
    }
}
