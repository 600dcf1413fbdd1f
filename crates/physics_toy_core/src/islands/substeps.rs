//! How many substeps each island takes.
//!
//! An island in which nothing rests or overlaps takes one. A contact spring's stiffness goes with the
//! square of the substep rate, so deep piles, heavy balls on light ones, and small balls at a low
//! tick rate all need more than others that rest. A large pile that is calm needs fewer.

use super::{
    grouping::{Grouping, Island},
    loads::{Loads, STIFF_ENOUGH, Strain},
    shape_loads::{self, Scales, ShapeLoads},
    stale,
};
use crate::{
    bodies::{Bodies, WallSet},
    common::{Division, LEVELS, Level, Substep, Threads, spare},
    contacts::{
        CALM_LEVEL, Hook, Pairs, RESTING_LEVEL, STILL_LEVEL, ShapePairs, Spring, Stage, Weigher,
    },
    joints::Joints,
    solver::{ConstraintGraph, ContactSolver, Filed},
};

const TOP_LEVEL: Level = LEVELS as Level - 1;

/// The count doubles when a spring gives by more than the first of these, in radii. It halves when that would
/// leave every spring under the second. Each change stirs a pile, so the two are apart.
const TOO_SOFT: f64 = 0.05;
const MAY_SOFTEN: f64 = 0.035;

/// A light ball under a great load is solved as if up to this many times as massive, which lets
/// its springs be that much stiffer. Its weight stays true, so no force at rest changes. At the top
/// level there is no such limit. It never outweighs the heaviest ball of its island.
const MOST_RAISE: f64 = 6.0;

/// In a calm pile mass matters less, and one squeezed ball should not double the cost of them all.
const MOST_CALM_RAISE: f64 = 2.0 * MOST_RAISE;

/// A pile of fewer balls than this costs too little to be worth calming.
const LARGE_PILE: u32 = 256;

/// A pile becomes calm when it has this many balls for each restless one. It stays so down to half that.
const CALM_MAJORITY: u32 = 32;

/// And a typical ball must travel fewer radii than this in a tick, over the ratio of its heaviest
/// ball to its lightest. Unlike balls can ring in few substeps, and this ends that before it shows.
const CALM_TRAVEL: f64 = 0.007;

/// A calm pile of blocks is still once none travels this many sizes in a tick. It stays so up to this
/// many times that, since changing level stirs it a little.
const STILL_TRAVEL: f64 = 1e-5;
const STILL_LEEWAY: f64 = 10.0;

/// What a tick is planned for.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    pub walls: &'a WallSet,
    pub joints: &'a Joints,
    pub hook: Hook<'a>,
    pub threads: &'a Threads,
    pub division: Division,
    /// No ball's acceleration exceeds this.
    pub strongest: f64,
    pub tick: f64,
    /// If there is one, it is the level of all that need substeps.
    pub only_level: Option<Level>,
}

impl Island {
    fn is_large(&self) -> bool {
        self.balls >= LARGE_PILE
    }

    fn was_at(&self, level: Level) -> bool {
        self.borne_at >> level & 1 == 1
    }

    /// For one that is calm.
    fn is_still(&self) -> bool {
        let leeway = if self.was_at(STILL_LEVEL) { STILL_LEEWAY } else { 1.0 };
        let was_calm = self.borne_at & !(1 << CALM_LEVEL | 1 << STILL_LEVEL) == 0;
        was_calm
            && self.plain_blocks == self.balls
            && self.restless == 0
            && self.strain == 0.0
            && self.most_travel() < leeway * STILL_TRAVEL
    }

    fn calms(&self) -> bool {
        let leeway = if self.was_at(CALM_LEVEL) || self.was_at(STILL_LEVEL) { 2 } else { 1 };
        let evenness = self.least_inverse_mass / self.most_inverse_mass;
        self.is_large()
            && self.restless <= leeway * self.balls / CALM_MAJORITY
            && self.typical_travel() <= f64::from(leeway) * CALM_TRAVEL * evenness
    }

    fn most_raise(&self) -> f64 {
        if self.is_calm { MOST_CALM_RAISE } else { MOST_RAISE }
    }
}

impl Plan<'_> {
    fn level_for(&self, island: &Island) -> Level {
        if island.borne_at == 0 && !island.is_seeded {
            return 0;
        }
        let give = |level| island.strain * Spring::compliance(level, self.tick);
        // Among many contacts one is often jolted, and that has passed before more substeps could help.
        let load = if island.is_large() { island.steady_strain } else { island.strain };
        let is_too_soft = |level| load * Spring::compliance(level, self.tick) > TOO_SOFT;
        self.only_level.unwrap_or(match island.level.max(RESTING_LEVEL) {
            level if level < TOP_LEVEL && is_too_soft(level) => level + 1,
            level if level > RESTING_LEVEL && give(level - 1) < MAY_SOFTEN => level - 1,
            RESTING_LEVEL if island.is_calm && island.is_still() => STILL_LEVEL,
            RESTING_LEVEL if island.is_calm => CALM_LEVEL,
            level => level,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Islands {
    /// By level: its slots in order, but none for the first.
    pub members: [Vec<u32>; LEVELS],
    /// By slot.
    levels: Vec<Level>,
    borne_at: Vec<u8>,
    grouping: Grouping,
    loads: Vec<Loads>,
    shape_loads: Vec<ShapeLoads>,
    /// Balls whose masses are raised for this tick.
    raised: Vec<u32>,
    moved: Vec<([u64; 2], Filed)>,
}

impl Islands {
    /// One for each thread. Between them they must see every pair of shapes before the tick is planned.
    pub fn weighers<'a>(
        &'a mut self,
        bodies: &'a Bodies,
        threads: &Threads,
        tick: f64,
    ) -> impl Iterator<Item = impl Weigher + use<'a>> + use<'a> {
        self.shape_loads.resize_with(threads.count(), ShapeLoads::default);
        self.shape_loads.iter_mut().for_each(ShapeLoads::clear);
        let most_load = STIFF_ENOUGH / Spring::compliance(RESTING_LEVEL, tick);
        self.shape_loads.iter_mut().map(move |loads| Scales { loads, bodies, tick, most_load })
    }

    /// Gives each ball its support and its level, and files each pair by that.
    pub fn plan(
        &mut self,
        bodies: &mut Bodies,
        (pairs, solver): (&mut Pairs, &mut ContactSolver),
        plan: Plan,
    ) {
        let ContactSolver { graph, manifolds, .. } = solver;
        let Plan { walls, threads, division, strongest, tick, .. } = plan;
        self.members.iter_mut().for_each(Vec::clear);
        for by_slot in [&mut self.levels, &mut self.borne_at] {
            by_slot.clear();
            by_slot.resize(bodies.all.len(), 0);
        }
        self.weigh(bodies, (pairs, graph), plan);
        threads.share(self.loads.iter_mut().zip(&mut pairs.parts), |(loads, pairs)| {
            loads.find_seeds(pairs, (bodies, &self.borne_at), walls, strongest, tick);
        });
        self.seed_shapes_and_joints(bodies, pairs, plan);
        if self.loads.iter().any(|loads| loads.any_resting || !loads.seeds.is_empty()) {
            self.grouping.group(
                (bodies, &self.borne_at),
                (pairs, graph, plan.joints),
                (threads, division),
                tick,
            );
            self.choose_levels(bodies, plan);
            self.raise_masses(bodies, tick);
            let strains = self.loads.iter().flat_map(|loads| &loads.strains);
            stale::drop_forces(strains, bodies, (pairs, graph), threads, tick);
        }
        threads.share(pairs.of_shapes.runs(threads), |(_, pairs, briefs)| {
            for (pair, brief) in pairs.iter_mut().zip(briefs) {
                let level = self.levels[brief.slots[0] as usize];
                if brief.quiet_at() != Some(level) {
                    if brief.quiet.is_some() {
                        pair.contacts[0].bearing = manifolds.bearing(&pair.contacts[0]);
                        brief.rouse(pair);
                    }
                    pair.level = level;
                    shape_loads::drop_stale_forces(pair, bodies, tick);
                }
            }
        });
        threads.share(&mut pairs.parts, |pairs| pairs.regroup(&self.levels));
        self.regroup(graph, bodies, threads);
    }

    /// That which the plan gave the body in this slot.
    #[inline(always)]
    pub fn level(&self, slot: u32) -> Level {
        self.levels[slot as usize]
    }

    #[inline(always)]
    pub fn is_in_large_pile(&self, slot: u32) -> bool {
        self.level(slot) > 0 && self.grouping.chosen(slot).is_large()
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
        let Self { borne_at, loads, shape_loads, .. } = self;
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
        let slices = division.split(&mut bodies.all).zip(division.split(borne_at));
        let parts = ranges.iter_mut().zip(&mut pairs.parts).zip(slices).zip(&mut *loads);
        threads.share(parts, |(((part, pairs), ((first, bodies), (_, borne_at))), loads)| {
            loads.weigh(part, bodies, borne_at, tick);
            shape_loads.iter().for_each(|found| found.mark(first, bodies, borne_at));
            for (level, on_walls) in (0..).zip(&mut pairs.on_walls) {
                for pair in on_walls {
                    let ball = (pair.ball - first) as usize;
                    loads.weigh_wall((pair, level), &mut bodies[ball], &mut borne_at[ball], tick);
                }
            }
        });
        others.iter_mut().for_each(|part| loads[0].weigh(part, &mut bodies.all, borne_at, tick));
        for found in shape_loads {
            loads[0].strains.append(&mut found.strains);
            loads[0].any_resting |= found.any_resting;
        }
    }

    fn seed_shapes_and_joints(&mut self, bodies: &Bodies, pairs: &Pairs, plan: Plan) {
        let Plan { walls, hook, strongest, tick, .. } = plan;
        let Self { borne_at, loads, shape_loads, .. } = self;
        let ShapePairs { all, briefs, .. } = &pairs.of_shapes;
        for index in shape_loads.iter().flat_map(|found| &found.idle).map(|&index| index as usize) {
            if briefs[index].slots.iter().all(|&slot| borne_at[slot as usize] == 0) {
                loads[0].seed_shapes(&all[index], Stage { bodies, walls, hook }, strongest, tick);
            }
        }
        loads[0].seeds.extend(
            plan.joints
                .linkages()
                .filter(|linkage| linkage.is_exact)
                .filter_map(|mut linkage| linkage.slots.next()),
        );
    }

    fn choose_levels(&mut self, bodies: &mut Bodies, plan: Plan) {
        let Self { members, levels, grouping, loads, .. } = self;
        for &seed in loads.iter().flat_map(|loads| &loads.seeds) {
            grouping.island(seed).is_seeded = true;
        }
        grouping.for_each_island(|island| island.is_calm = island.calms());
        for strain in loads.iter().flat_map(|loads| &loads.strains) {
            let Strain { balls: [one, another], level, stress, steady_stress } = *strain;
            let island = grouping.island(one);
            let inverse = |ball: u32| {
                (bodies[ball].motion.inverse_mass / island.most_raise())
                    .max(island.least_inverse_mass)
            };
            let inverse_mass = inverse(one) + if one == another { 0.0 } else { inverse(another) };
            island.strain = island.strain.max(stress * inverse_mass);
            island.steady_strain = island.steady_strain.max(steady_stress * inverse_mass);
            island.level = island.level.max(level);
        }
        grouping.choose_levels(|island| plan.level_for(island));

        let parts = plan.division.split(&mut bodies.all).zip(plan.division.split(levels));
        plan.threads.share(parts, |((first, bodies), (_, levels))| {
            for ((slot, body), level) in (first..).zip(bodies).zip(levels) {
                *level = grouping.chosen(slot).level;
                if *level > 0 {
                    body.level = *level;
                }
            }
        });
        for (slot, &level) in (0..).zip(&*levels).filter(|(_, level)| **level > 0) {
            members[usize::from(level)].push(slot);
        }
    }

    fn raise_masses(&mut self, bodies: &mut Bodies, tick: f64) {
        let Self { grouping, loads, raised, .. } = self;
        for strain in loads.iter().flat_map(|loads| &loads.strains) {
            let island = grouping.island(strain.balls[0]);
            let level = island.level;
            let heaviest = 1.0 / island.least_inverse_mass;
            let needed = 2.0 * strain.stress * Spring::compliance(level, tick) / STIFF_ENOUGH;
            for ball in strain.balls.into_iter().filter(|_| level > 0) {
                let own = bodies.details(ball).mass;
                let most = if level == TOP_LEVEL {
                    heaviest
                } else {
                    heaviest.min(island.most_raise() * own)
                };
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
        moved.sort_unstable_by_key(|&(serials, filed)| filed.colour.is_none().then_some(serials));
        for (_, mut filed) in moved.drain(..) {
            filed.colour = filed.colour.or(graph.first_free(filed.constraint.balls, filed.level));
            graph.add(&filed, bodies, None);
        }
        spare::release(moved);
        graph.release_spare();
    }
}
