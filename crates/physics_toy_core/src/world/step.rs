//! A step, as a list of stages.

use super::{World, awake};
use crate::{
    bodies::Surroundings,
    broad_phase::{Census, PairBudget},
    common::{LEVELS, Level, Substep},
    contacts::{Hook, Stage},
    islands::{Plan, Stillness},
};

/// With more crowded balls than this, a step takes the fewest substeps that can clear overlap, so
/// that its host keeps drawing.
const GREAT_CROWD: usize = 1000;

impl World {
    /// Advances every ball by `seconds`. Unless that is finite and above zero, nothing moves.
    pub fn step(&mut self, seconds: f64) {
        self.step_with(seconds, &|_| {});
    }

    /// The same, with a hook that may drop or change each contact of a hooked body or wall.
    pub fn step_with(&mut self, seconds: f64, hook: Hook) {
        self.report.clear();
        if !(seconds > 0.0 && seconds.is_finite()) {
            return;
        }
        self.steps += 1;
        self.take_off(seconds);
        if self.coast(seconds) {
            return self.land(seconds);
        }
        self.hide_lifted();
        let walls_changed = self.take_in_changes(seconds);
        match self.update_pairs(seconds, walls_changed, true) {
            Ok(census) => self.tick(&census, seconds, 1.0, hook),
            // Fast balls in a dense gas would have boxes that all overlap.
            Err(slices) => {
                let tick = seconds / f64::from(slices);
                for slice in 0..slices {
                    self.walls.now = f64::from(slice) * tick;
                    if let Ok(census) = self.update_pairs(tick, false, false) {
                        self.tick(&census, tick, 1.0 / f64::from(slices), hook);
                    }
                }
            }
        }
        self.walls.now = seconds;
        self.land(seconds);
        self.report_contacts();
        self.report_the_rest(seconds);
        self.report_breakages();
        self.put_to_sleep(seconds);
        self.prepare_to_coast();
    }

    /// Says whether any wall has changed.
    fn take_in_changes(&mut self, seconds: f64) -> bool {
        let walls_changed = self.walls.has_changed_for(seconds);
        self.walls.begin_step(seconds);
        self.sensors.begin_step(seconds);
        self.impacts.begin_step();
        self.joints.begin_step(seconds);
        self.take_in_joints();
        self.take_in_blocks();
        self.orphan_forgotten();
        self.recall_rests();
        if self.may_sleep {
            self.sleep.wake_changed(
                (&mut self.bodies, &mut self.ledger),
                &self.walls,
                walls_changed,
            );
        } else {
            self.sleep.wake_all(&mut self.bodies, &mut self.ledger);
        }
        self.wake_joined();
        self.take_woken();
        self.joints.close_open_joints(&mut self.bodies, seconds);
        if self.sensors.are_any() || self.stillness.is_timing {
            self.for_each_ball(|body, ball, _| ball.start = body.position);
        }
        self.broad_phase.budget = PairBudget::for_balls(self.bodies.awake_count());
        walls_changed
    }

    fn take_in_blocks(&mut self) {
        let blocks_collide = self.counts.blocks > 0 && !self.blocks_pass;
        if blocks_collide != self.surroundings.blocks_collide {
            self.forget_pairs();
            self.surround(Surroundings { blocks_collide, ..self.surroundings });
        }
        self.bodies.is_mixed = self.counts.blocks + self.counts.coated + self.joints.count() > 0;
        self.bodies.balls_pass = !self.surroundings.balls_collide;
    }

    /// Runs the substeps of every level, on one timeline. `share` is the part of the step that it is.
    fn tick(&mut self, census: &Census, tick: f64, share: f64, hook: Hook) {
        let is_first = self.walls.now == 0.0;
        self.joints.begin_tick(&mut self.bodies, &self.processor.threads, tick, is_first);
        self.solver.manifolds.begin_tick(
            &mut self.pairs.of_shapes,
            Stage { bodies: &self.bodies, walls: &self.walls, hook },
            (&self.processor.threads, self.division),
            (census.strongest, tick),
            self.islands.weighers(&self.bodies, &self.processor.threads, tick),
        );
        let plan = Plan {
            walls: &self.walls,
            joints: &self.joints,
            hook,
            threads: &self.processor.threads,
            division: self.division,
            strongest: census.strongest,
            tick,
            only_level: (self.report.crowded > GREAT_CROWD).then_some(1),
        };
        self.islands.plan(&mut self.bodies, (&mut self.pairs, &mut self.solver), plan);
        self.solver.graph.prepare(&self.bodies, tick, &self.processor);
        if self.bodies.is_mixed {
            self.file_framed(is_first);
        }

        let is_used: [_; LEVELS] =
            std::array::from_fn(|level| level == 0 || !self.islands.members[level].is_empty());
        let levels = || (0..LEVELS as Level).filter(|&level| is_used[usize::from(level)]);
        let finest = levels().max().unwrap_or(0);
        let begins = |level: Level, index: u32| index.is_multiple_of(1 << (finest - level));
        for index in 0..1 << finest {
            for level in levels().filter(|&level| begins(level, index)) {
                let substep = Substep::nth(index >> (finest - level), level, tick);
                self.substepping.timeline.0[usize::from(level)] = substep;
                self.begin_substep(&substep, census.strongest, hook);
            }
            let end = self.substepping.timeline[finest].end;
            self.drift(hook).run(end, share);
            if std::mem::take(&mut self.impacts.has_struck_blocks) {
                levels().for_each(|level| self.solver.manifolds.stir(level));
            }
            levels()
                .filter(|&level| begins(level, index + 1))
                .for_each(|level| self.end_substep(level));
        }
        self.report.substeps = self.report.substeps.max(1 << finest);
        self.solver.graph.clear_flags();
        self.islands.restore_masses(&mut self.bodies);
        if !self.is_all_free() {
            self.for_each_ball(|body, ball, _| body.end_tick(ball, tick));
        }
        self.solver.manifolds.end_tick(
            &mut self.pairs.of_shapes,
            share == 1.0,
            &self.processor.threads,
        );
        if self.bodies.is_mixed {
            self.joints.end_tick(&mut self.bodies, &self.surroundings);
            self.end_framed(tick);
        }
        self.forget_incomplete_pairs();
    }

    /// Has the next tick find afresh any pairs that this one left out.
    fn forget_incomplete_pairs(&mut self) {
        while let Some(slot) = self.impacts.latecomers.pop() {
            self.forget_pairs_of(slot);
        }
        if self.broad_phase.budget.is_spent() {
            self.report.crowded = awake(&self.bodies).filter(|(body, _)| body.solid).count();
        }
        if self.broad_phase.budget.is_spent() || self.broad_phase.is_crowded {
            self.forget_pairs();
        }
    }

    fn report_the_rest(&mut self, seconds: f64) {
        let Self { bodies, pairs, solver, sensors, sleep, report, .. } = self;
        let on_walls = pairs.on_walls().filter(|(_, pair)| pair.is_resting);
        report.resting = solver.graph.count() + solver.manifolds.resting + on_walls.count();
        report.stepped = bodies.awake_count();
        report.crushed.sort_unstable_by_key(|ids| ids.map(|id| id.serial));
        report.crushed.dedup();
        let near = &mut self.substepping.ready;
        near.clear();
        if sensors.are_any() {
            let islands =
                (0..).zip(&sleep.islands).filter(|(_, island)| sensors.may_reach(&island.bounds));
            near.extend(islands.map(|(place, _)| place));
        }
        let asleep = near.iter().map(|&place| &sleep.islands[place as usize]);
        let asleep = asleep.flat_map(|island| island.bodies.iter().zip(&island.details));
        sensors.end_step(awake(bodies).chain(asleep), &bodies.frames, seconds, report);
    }

    /// Runs the balls' timers, and sets aside the islands that have been still for long enough.
    fn put_to_sleep(&mut self, seconds: f64) {
        let may_sleep = self.may_sleep && self.hopping.is_idle();
        if self.stillness.is_timing
            || may_sleep && (self.report.substeps > 1 || self.joints.count() > 0)
        {
            self.substepping.notes.iter_mut().for_each(|notes| notes.nearest_to_sleep = 0.0);
            self.for_each_ball(|body, ball, notes| {
                notes.nearest_to_sleep =
                    notes.nearest_to_sleep.max(Stillness::watch(body, ball, may_sleep, seconds));
            });
            let nearest = self
                .substepping
                .notes
                .iter()
                .map(|notes| notes.nearest_to_sleep)
                .fold(0.0, f64::max);
            self.stillness.is_timing = nearest > 0.0;
            let ready = &mut self.substepping.ready;
            ready.clear();
            if nearest == 1.0 {
                self.stillness.find_ready(
                    &self.bodies,
                    (&self.pairs, &self.solver, &self.joints),
                    &self.walls,
                    ready,
                );
            }
            let mut sleepers = Vec::from_iter(ready.iter().map(|&slot| (slot, None)));
            self.set_aside(&mut sleepers, self.steps);
        }
        self.report.asleep = self.sleep.count();
    }

    /// Puts the balls in these slots to sleep, as of the end of that step.
    pub(super) fn set_aside(&mut self, sleepers: &mut [(u32, Option<u64>)], step: u64) {
        if !sleepers.is_empty() {
            sleepers.iter().for_each(|&(slot, _)| self.forget_pairs_of(slot));
            self.orphan_forgotten();
            self.sleep.put_to_sleep(
                sleepers,
                (&mut self.bodies, &mut self.ledger),
                &self.walls,
                step,
            );
            self.bodies.recycle();
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Ball, DVec2, Surface, Wall, WallShape, World};

    #[test]
    fn the_work_of_ploughing_into_inelastic_balls_is_bounded_in_each_step() {
        let dull = Surface::new(0.01, 0.0);
        let mut world = World::default();
        for index in 0..1000_u32 {
            let site = 2.0 * DVec2::new((index % 32).into(), (index / 32).into());
            let velocity = 10.0 * DVec2::from_angle((index * index).into());
            let ball = Ball::new(site, 0.5).with_velocity(velocity);
            world.add_ball(ball.with_surface(dull)).unwrap();
        }
        let plough = |corner, outward| {
            let shape = WallShape::Boundary { point: DVec2::splat(corner), outward };
            Wall::new(shape).with_surface(dull).with_encloses(true)
        };
        let sides = DVec2::AXES.map(|axis| (world.add_wall(plough(63.0, axis)).unwrap(), axis));
        let mut most = 0;
        for step in 0..42 {
            for (id, outward) in sides {
                let wall = plough(63.0 - 0.33 * f64::from(step), outward).with_id(id);
                world.walls_mut().set(id, &[wall]).unwrap();
            }
            world.step(1.0 / 60.0);
            most = most.max(world.impacts.updates());
        }
        assert!((4_000_000..8_000_000).contains(&most), "{most}");
    }
}
