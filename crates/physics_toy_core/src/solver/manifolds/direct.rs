//! Solves each small structure of manifolds whole, together with its joints.
//!
//! One iteration passes a load on by only a block or two, so a tall tower sways, and a light block
//! gives way under a heavy one. A direct solve has neither fault, and lets springs be far stiffer.

use super::{
    batch::{Constraint, FRICTION, ROLLING},
    graph::Graph,
};
use crate::{
    bodies::Bodies,
    common::{Level, Substep, UnionFind},
    contacts::{Ends, ITERATED_SOFTNESS, Seat, Spring},
    equations::{Clamp, Jacobian, Mover, Row, System, WORLD},
    geometry::NO_POINT,
    joints::Joints,
};
use glam::DVec2;
use std::collections::BTreeMap;

/// A structure is solved whole if it has at most this many rows,
const MOST_ROWS: usize = 768;
/// and that takes no more multiplications than this, and so many for each.
const BASE_BUDGET: usize = 10_000;
const BUDGET_A_ROW: usize = 100;

/// The share of the usual softness that its springs have.
const SOFTNESS: f32 = 1.0 / 64.0;

/// A row that repeats others keeps what it bore, as if by a spring of this share of its response.
const CONDITIONING: f64 = 1e-8;

/// A speed that counts as none, in sizes a tick.
const TOLERANCE: f64 = 1e-9;

/// If points still start and stop bearing after this many solves, the iteration's result stands.
const MOST_SOLVES: usize = 10;

/// Friction's limits follow the normal forces, which follow the friction.
const FRICTION_PASSES: usize = 3;

#[derive(Clone, Debug, Default)]
struct Structure {
    /// Each with its ends among the movers.
    seats: Vec<(Seat, [u32; 2])>,
    assemblies: Vec<u32>,
    /// By mover, after the world.
    slots: Vec<u32>,
    system: System,
}

/// The structures of one level.
#[derive(Clone, Debug, Default)]
pub(super) struct Structures {
    /// The manifolds that may be in one, in the order that they were seated.
    seats: Vec<(Ends, Seat)>,
    /// How many of those the structures were found from.
    known: usize,
    all: Vec<Structure>,
    sets: UnionFind,
    /// By slot.
    movers: Vec<u32>,
    /// By seat of a structure, with the index of its first row.
    constraints: Vec<(usize, Constraint)>,
}

impl Structures {
    pub fn clear(&mut self) {
        self.seats.clear();
        self.all.clear();
        self.known = 0;
    }

    pub fn add(&mut self, ends: Ends, seat: Seat) {
        self.seats.push((ends, seat));
    }

    /// Call before a substep's first pass.
    pub fn update(&mut self, graph: &mut Graph, level: Level, bodies: &Bodies, joints: &Joints) {
        if std::mem::replace(&mut self.known, self.seats.len()) == self.seats.len() {
            return;
        }
        self.group(bodies, joints);
        let Self { seats, all, movers, constraints, .. } = self;
        seats.iter().for_each(|&(_, seat)| {
            graph.batch_mut(seat).soften(seat.lane.into(), ITERATED_SOFTNESS)
        });
        let any_substep = Substep::whole(1.0);
        all.retain_mut(|structure| {
            let is_worth_it = structure.seats.len() > 1 || !structure.assemblies.is_empty();
            if !is_worth_it || ROWS * structure.seats.len() > MOST_ROWS {
                return false;
            }
            structure.pose(graph, (level, &any_substep), (bodies, joints), (movers, constraints));
            let rows = structure.system.rows.len();
            rows <= MOST_ROWS && structure.system.plan(BASE_BUDGET + BUDGET_A_ROW * rows)
        });
        for &(seat, _) in all.iter().flat_map(|structure| &structure.seats) {
            graph.batch_mut(seat).soften(seat.lane.into(), SOFTNESS);
        }
    }

    fn group(&mut self, bodies: &Bodies, joints: &Joints) {
        let Self { seats, all, sets, movers, .. } = self;
        sets.reset(bodies.all.len());
        let mut assemblies = BTreeMap::new();
        for (ends, _) in &*seats {
            sets.unite(ends.slots());
            for slot in ends.bodies() {
                if let Some(assembly) = joints.exact_assembly(slot, bodies) {
                    sets.unite([slot, *assemblies.entry(assembly).or_insert(slot)]);
                }
            }
        }
        all.clear();
        movers.clear();
        movers.resize(bodies.all.len(), WORLD);
        let mut places = BTreeMap::new();
        let mut enter = |structure: &mut Structure, slot: u32| {
            if movers[slot as usize] == WORLD {
                structure.slots.push(slot);
                movers[slot as usize] = structure.slots.len() as u32;
            }
            movers[slot as usize]
        };
        for &(ends, seat) in &*seats {
            let place = *places.entry(sets.root(ends.body)).or_insert(all.len());
            all.resize_with(all.len().max(place + 1), Structure::default);
            let [one, another] = ends.slots().map(|slot| enter(&mut all[place], slot));
            all[place].seats.push((seat, [one, if ends.with_wall { WORLD } else { another }]));
        }
        for (assembly, slot) in assemblies {
            let structure = &mut all[places[&sets.root(slot)]];
            structure.assemblies.push(assembly);
            joints.slots_of(assembly).for_each(|slot| _ = enter(structure, slot));
        }
    }

    /// Call after the iteration that it completes.
    pub fn solve(
        &mut self,
        graph: &mut Graph,
        substep: &Substep,
        bodies: &mut Bodies,
        joints: &Joints,
    ) {
        let Self { all, movers, constraints, .. } = self;
        for structure in all {
            structure.pose(
                graph,
                (substep.level, substep),
                (bodies, joints),
                (movers, constraints),
            );
            if !structure.system.is_solved() && structure.settle(constraints) {
                structure.apply(graph, substep, bodies, constraints);
            }
        }
    }
}

/// Those of a manifold, without the one against rolling.
const ROWS: usize = 3;

impl Structure {
    /// Writes the rows: those of the manifolds as they stand, and then those of the joints.
    fn pose(
        &mut self,
        graph: &Graph,
        (level, substep): (Level, &Substep),
        (bodies, joints): (&Bodies, &Joints),
        (movers, constraints): (&[u32], &mut Vec<(usize, Constraint)>),
    ) {
        let Self { seats, slots, system, .. } = self;
        let Spring { recovery, yielded, .. } = Spring::of_manifolds(level);
        let seconds = substep.length;
        system.clear();
        system.forget_factor();
        system.movers.extend(
            slots.iter().map(|&slot| Mover::of(&bodies[slot], bodies.details(slot).rim_response)),
        );
        constraints.clear();
        for &(seat, ends) in &*seats {
            let constraint = graph.batch(seat).get(seat.lane.into());
            constraints.push((system.rows.len(), constraint));
            let radii = ends.map(|end| {
                slots.get((end as usize).wrapping_sub(1)).map_or(0.0, |&slot| bodies[slot].radius)
            });
            let normal = DVec2::from(constraint.normal);
            let inverse_mass: f64 =
                ends.iter().map(|&end| system.movers[end as usize].inverse_mass).sum();
            let softness = inverse_mass * f64::from(SOFTNESS) * yielded / (1.0 - yielded);
            let ways = [normal, normal, normal.perp(), DVec2::ZERO];
            for (index, way) in
                ways.into_iter().enumerate().take(ROWS + usize::from(constraint.may_resist_rolling))
            {
                let angular = [0, 1].map(|end| f64::from(constraint.arms[index][end]) * radii[end]);
                let mut row =
                    Row { jacobian: Jacobian { linear: [way, -way], angular }, ..Row::new(ends) };
                row.impulse = -constraint.forces[index] * seconds;
                row.tolerance = TOLERANCE * radii[0] / substep.tick;
                row.softness = CONDITIONING * row.response(&system.movers);
                row.target = f64::from(constraint.wall_speeds[index]) + row.softness * row.impulse;
                match constraint.gaps.get(index) {
                    None => {}
                    Some(&gap) if gap == NO_POINT || normal == DVec2::ZERO => {
                        row.set_bounds([0.0; 2])
                    }
                    Some(&gap) => {
                        row.bounds[1] = 0.0;
                        row.clamp = if row.impulse < 0.0 { Clamp::Free } else { Clamp::High };
                        if gap > 0.0 {
                            row.target += gap / seconds;
                        } else {
                            let limit =
                                f64::from(constraint.push_out_speed) - softness * row.impulse;
                            row.target += (recovery * gap / seconds).max(-limit);
                            row.softness += softness;
                        }
                    }
                }
                system.rows.push(row);
            }
        }
        self.limit_friction(constraints, true);
        for &assembly in &self.assemblies {
            joints.add_resting_rows(
                assembly,
                substep,
                |slot| movers[slot as usize],
                &mut self.system.rows,
            );
        }
    }

    /// Says whether that has changed any limit that matters.
    fn limit_friction(&mut self, constraints: &[(usize, Constraint)], is_first: bool) -> bool {
        let mut any_changed = false;
        for (first, constraint) in constraints {
            let pressed = -(self.system.rows[*first].impulse + self.system.rows[first + 1].impulse);
            let limits = [
                (FRICTION, f64::from(constraint.friction)),
                (ROLLING, constraint.resists_rolling.into()),
            ];
            for (index, share) in
                limits.into_iter().take(1 + usize::from(constraint.may_resist_rolling))
            {
                let most = share * pressed.max(0.0);
                let row = &mut self.system.rows[first + index];
                if is_first && row.impulse.abs() >= 0.999 * most {
                    row.clamp = if row.impulse < 0.0 { Clamp::Low } else { Clamp::High };
                }
                let matters = row.clamp != Clamp::Free || row.impulse.abs() > most;
                any_changed |=
                    matters && (most - row.bounds[1]).abs() > 0.01 * most.max(row.bounds[1]);
                self.system.set_bounds(first + index, [-most, most]);
            }
        }
        any_changed
    }

    /// Says whether it could.
    fn settle(&mut self, constraints: &[(usize, Constraint)]) -> bool {
        for _ in 0..FRICTION_PASSES {
            if !self.system.solve_within(MOST_SOLVES) {
                return false;
            }
            if !self.limit_friction(constraints, false) {
                break;
            }
        }
        true
    }

    /// Gives the bodies what the manifolds' forces have changed by. The joints will find their own.
    fn apply(
        &mut self,
        graph: &mut Graph,
        substep: &Substep,
        bodies: &mut Bodies,
        constraints: &[(usize, Constraint)],
    ) {
        let System { movers, rows, .. } = &mut self.system;
        for mover in &mut *movers {
            mover.velocity = DVec2::ZERO;
            mover.spin = 0.0;
        }
        for (&(seat, _), (first, constraint)) in self.seats.iter().zip(constraints) {
            let mut forces = constraint.forces;
            let count = ROWS + usize::from(constraint.may_resist_rolling);
            for (force, row) in forces.iter_mut().zip(&rows[*first..first + count]) {
                row.push(row.impulse + *force * substep.length, movers);
                *force = 0.0 - row.impulse / substep.length;
            }
            graph.batch_mut(seat).set_forces(seat.lane.into(), forces);
        }
        for (&slot, change) in self.slots.iter().zip(&movers[1..]) {
            let body = &mut bodies[slot];
            body.motion.velocity += change.velocity;
            body.motion.rim_speed += change.spin * body.radius;
        }
    }
}
