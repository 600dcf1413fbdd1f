//! Keeps the balls in an order of slots that suits the cache and the threads.

use super::World;
use crate::{
    bodies::BODIES_A_THREAD,
    common::{Division, spare},
    solver::Filed,
};
use glam::DVec2;

/// Fewer balls than this fit in the cache in any order.
const FEW: usize = 512;

/// A box changes about this often while its ball travels far enough to be out of order.
pub(super) const CHANGES_TO_DISORDER: usize = 64;

/// A sort costs about as much as this many ticks lose when every constraint is out of order.
const TICKS_TO_REPAY: usize = 32;

/// The width of a strip, in mean radii.
const STRIP: f64 = 8.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Storage {
    /// About how many balls are out of order.
    pub disorder: usize,
    /// The sum, over the ticks since the last sort, of the constraints that were out of order.
    stray_ticks: usize,
    keys: Vec<(u64, u32)>,
    order: Vec<u32>,
    new_slots: Vec<u32>,
    constraints: Vec<Filed>,
}

impl World {
    /// Sorts the balls into strips across a long side of the scene, when that is due. Each thread's
    /// part then has a short border. No pair may name a vacant slot.
    pub(super) fn keep_order(&mut self) {
        let count = self.bodies.awake_count();
        let slots = self.bodies.all.len();
        let Division { parts, size } = self.division;
        let wanted = (count / BODIES_A_THREAD).clamp(1, self.processor.threads.count());
        let is_uneven = parts > 1 && slots.abs_diff(parts * size as usize) > size as usize / 4;
        let is_ill_divided = is_uneven || parts < wanted || parts > self.processor.threads.count();
        let is_scattered = slots > FEW && (self.storage.disorder > count || 2 * count < slots);
        let graph = &self.solver.graph;
        self.storage.stray_ticks += graph.strays.min(graph.count());
        let is_tangled =
            slots > FEW && self.storage.stray_ticks > TICKS_TO_REPAY * graph.count().max(count);
        if !(is_ill_divided || is_scattered || is_tangled) {
            return;
        }
        let bodies = || self.bodies.slots().map(|slot| &self.bodies[slot]);
        let low = bodies().fold(DVec2::MAX, |low, body| low.min(body.position));
        let high = bodies().fold(DVec2::MIN, |high, body| high.max(body.position));
        let along = if 2 * self.counts.blocks > count {
            self.advance().abs().max_position()
        } else {
            (high - low).max_position()
        };
        let strip = STRIP * bodies().map(|body| body.radius).sum::<f64>() / count as f64;
        self.storage.keys.clear();
        self.storage.keys.extend(self.bodies.slots().map(|slot| {
            let body = &self.bodies[slot];
            let cell = ((body.position - low) / strip).as_vec2();
            // Others stay in the order that they came in, which is how their owner will read them.
            let key = u64::from(cell[along] as u32) << 32 | u64::from(cell[1 - along].to_bits());
            (if body.solid { key } else { u64::MAX }, slot)
        }));
        self.rearrange();
    }

    /// Which way the bodies lie, on the whole, from those that came before them. Frames and pairs of
    /// shapes are shared out in order of coming, so parts that are cut this way stay with one thread.
    fn advance(&self) -> DVec2 {
        let slots = self.bodies.handles().filter_map(|handle| self.bodies.slot_of(handle));
        let middle = 0.5 * (self.bodies.awake_count() as f64 - 1.0);
        (0..)
            .zip(slots)
            .map(|(rank, slot)| self.bodies[slot].position * (f64::from(rank) - middle))
            .sum()
    }

    /// For a search that is broken off in crowds, and so depends on the order.
    pub(super) fn order_by_serial(&mut self) {
        self.storage.keys.clear();
        self.storage.keys.extend(self.bodies.slots().map(|slot| (self.bodies.serial(slot), slot)));
        self.rearrange();
    }

    fn rearrange(&mut self) {
        let Storage { disorder, stray_ticks, keys, order, new_slots, constraints } =
            &mut self.storage;
        *disorder = 0;
        *stray_ticks = 0;
        keys.sort_unstable();
        order.clear();
        order.extend(keys.iter().map(|&(_, slot)| slot));
        let count = order.len();
        self.bodies.rearrange(order, new_slots);
        spare::release(&mut self.bodies.all);
        spare::release(&mut self.bodies.details);
        self.broad_phase.rearrange(new_slots, count);
        self.ledger.name_all(count);

        self.division = match (count / BODIES_A_THREAD).min(self.processor.threads.count()) {
            0 | 1 => Division::default(),
            parts => Division { parts, size: count.div_ceil(parts) as u32 },
        };
        self.pairs.rearrange(new_slots, self.division);
        let graph = &mut self.solver.graph;
        constraints.extend(graph.iter());
        let balls = constraints.iter_mut().flat_map(|filed| &mut filed.constraint.balls);
        balls.for_each(|ball| *ball = new_slots[*ball as usize]);
        constraints.sort_unstable_by_key(|filed| filed.constraint.balls[0]);
        graph.divide(self.division);
        constraints.drain(..).for_each(|filed| graph.add(&filed, &self.bodies, None));
        spare::release(constraints);
        graph.strays = 0;
    }
}
