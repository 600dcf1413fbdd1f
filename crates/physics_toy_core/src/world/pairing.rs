//! Keeps the pairs equal to the boxes that overlap.
//!
//! When a ball or a wall changes too much for its pairs to be kept, they are forgotten and found
//! again. Meanwhile their contacts wait in the ledger as orphans. A restored memory and a waking
//! island take the same way in.

use super::{World, storage::CHANGES_TO_DISORDER};
use crate::{
    bodies::{Bodies, WallSet},
    broad_phase::{Census, Setting, most_uncrowded_pairs},
    common::{Id, LEVELS, Level, spare},
    contacts::{
        Contact, Ends, Ledger, Pair, PartContact, Peak, RestingManifold, ShapePair, Touched,
        WallPair,
    },
    geometry::Bounds,
    islands::Sleep,
    solver::{Constraint, ContactSolver, Filed},
};

/// A step is cut into at most this many ticks.
const MOST_SLICES: u32 = 64;

/// With fewer balls than this, or fewer pairs than balls, long boxes cost too little to matter.
const MANY: usize = 512;

#[derive(Clone, Debug, Default)]
pub(super) struct Pairing {
    /// Whether some pairs may be of balls whose boxes have been forgotten.
    any_forgotten: bool,
    adopted: Vec<([u64; 2], Filed)>,
    /// By thread: the indices of the pairs of shapes that the ledger must hear of.
    news: Vec<Vec<usize>>,
}

fn ids(balls: [u32; 2], bodies: &Bodies) -> [Id; 2] {
    bodies.in_order(balls).map(|ball| bodies.details(ball).id)
}

pub(super) fn of_pair(pair: &Pair, bodies: &Bodies) -> Contact {
    Contact { touches: pair.touched.before, ..Contact::new(ids(pair.balls, bodies), false) }
}

pub(super) fn of_constraint(
    &Filed { constraint, level, colour }: &Filed,
    bodies: &Bodies,
) -> Contact {
    let Constraint { balls, touched, normal_force, friction_force, peak } = constraint;
    Contact {
        normal_force,
        friction_force,
        peak,
        substeps: 1 << level,
        colour,
        ..of_pair(&Pair { touched, ..Pair::new(balls) }, bodies)
    }
}

/// Unless it bears a force, it does not matter whether it rests.
pub(super) fn of_wall_pair(pair: &WallPair, level: Level, bodies: &Bodies) -> Contact {
    Contact {
        touches: pair.touched.before,
        normal_force: pair.normal_force,
        friction_force: pair.friction_force,
        peak: if pair.normal_force > 0.0 { pair.peak } else { Peak::default() },
        substeps: u32::from(pair.normal_force > 0.0) << level,
        ..Contact::new([bodies.details(pair.ball).id, pair.wall_id], true)
    }
}

/// Its forces are in its manifolds.
pub(super) fn of_shape_pair(pair: &ShapePair) -> Contact {
    Contact { touches: pair.touched.before, ..Contact::new(pair.ids, pair.ends.with_wall) }
}

fn release_shapes(ledger: &mut Ledger, pair: &ShapePair, solver: &ContactSolver, is_orphan: bool) {
    release(ledger, pair.ends.slots(), pair.touched, is_orphan, || of_shape_pair(pair));
    if is_orphan {
        ledger.manifolds.extend(pair.resting(|contact| solver.manifolds.bearing(contact)));
    }
}

fn adopt_shapes(ledger: &mut Ledger, pair: &mut ShapePair) {
    pair.touched = ledger.adopt(pair.ids, pair.ends.with_wall).unwrap_or_default().1;
    for &RestingManifold { parts, bearing, substeps, mooring, .. } in
        ledger.manifolds_of(pair.key())
    {
        pair.contacts.push(PartContact { parts, bearing, ..PartContact::default() });
        pair.level = level_of(substeps);
        pair.mooring = mooring.filter(|_| pair.contacts.len() == 1 && parts == [0; 2]);
    }
}

fn level_of(substeps: u32) -> Level {
    substeps.max(1).ilog2().min(LEVELS as u32 - 1) as Level
}

/// Tells the ledger of a pair that is being taken away.
#[inline(always)]
fn release(
    ledger: &mut Ledger,
    balls: [u32; 2],
    touched: Touched,
    is_orphan: bool,
    contact: impl Fn() -> Contact,
) {
    if touched.now {
        balls.into_iter().for_each(|ball| ledger.name(ball));
    }
    if is_orphan {
        ledger.add_orphan(contact(), touched.now);
    } else if touched != Touched::default() {
        let Contact { ids, with_wall, .. } = contact();
        ledger.drop_pair(ids, with_wall, touched);
    }
}

impl World {
    pub(super) fn forget_pairs(&mut self) {
        self.broad_phase.forget_all();
        self.pairing.any_forgotten = true;
        self.coasting.forget();
    }

    pub(super) fn forget_pairs_of(&mut self, slot: u32) {
        self.broad_phase.forget(slot, self.bodies[slot].solid);
        self.pairing.any_forgotten = true;
        self.coasting.forget();
    }

    /// Treats the balls that have woken between ticks as new ones.
    pub(super) fn take_woken(&mut self) {
        self.storage.disorder += self.sleep.woken.len();
        for slot in self.sleep.woken.drain(..) {
            self.broad_phase.forget(slot, true);
        }
    }

    /// Takes away the pairs that have been forgotten, which frees the slots that balls have left.
    pub(super) fn orphan_forgotten(&mut self) {
        if std::mem::take(&mut self.pairing.any_forgotten) {
            self.release_parted(true);
            self.release_wall_pairs(true, |_, bounds, _| bounds.is_empty());
        }
        self.bodies.recycle();
    }

    /// Starts every ball's tick, and brings the pairs up to date. If `may_slice`, it may instead
    /// say how many shorter ticks the step should be cut into.
    pub(super) fn update_pairs(
        &mut self,
        tick: f64,
        walls_changed: bool,
        may_slice: bool,
    ) -> Result<Census, u32> {
        self.orphan_forgotten();
        self.keep_order();
        if walls_changed {
            self.release_wall_pairs(true, |_, _, _| true);
        }
        let mut census = self.make_boxes(tick, walls_changed);
        self.storage.disorder += census.changed / CHANGES_TO_DISORDER;
        if census.changed > 0 {
            self.release_parted(false);
        }
        self.release_wall_pairs(false, |wall, bounds, walls| !walls.is_near(wall, bounds));

        let kept = self.solver.graph.count()
            + self.pairs.count(0..LEVELS)
            + self.pairs.of_shapes.all.len();
        let is_fast = may_slice && census.solid > MANY && 2 * census.fast > census.solid;
        let slices = if is_fast { self.slices_needed(tick) } else { 1 };
        let most = if slices > 1 { census.solid } else { most_uncrowded_pairs(census.solid) };
        let threads = &self.processor.threads;
        if !most
            .checked_sub(kept)
            .is_some_and(|most| self.broad_phase.find_pairs(&self.bodies, threads, most))
        {
            self.forget_pairs();
            self.orphan_forgotten();
            if slices > 1 {
                return Err(slices);
            }
            self.order_by_serial();
            census = self.make_boxes(tick, false);
            let crowded = self.broad_phase.find_pairs_in_crowd(&self.bodies);
            self.report.crowded = self.report.crowded.max(crowded);
        }
        self.add_new_pairs();
        Ok(census)
    }

    /// Makes the boxes, and wakes all that they reach.
    fn make_boxes(&mut self, tick: f64, walls_changed: bool) -> Census {
        let Self { bodies, walls, broad_phase, sleep, ledger, storage, .. } = self;
        let setting = Setting { walls, walls_changed, tick };
        broad_phase.begin(bodies, setting, &self.processor.threads, self.division);
        let mut wake_reached =
            |slot: u32, sleep: &mut Sleep, bodies: &mut Bodies, mut area: Bounds| {
                // A ball that may rebound can end up anywhere within its travel.
                let reach = area.inflated(bodies[slot].motion.velocity.length() * tick);
                if sleep.may_reach(&reach) {
                    let swept = area;
                    walls.for_each_near(&swept, bodies.details(slot), |_| area = reach);
                    sleep.wake_reached(slot, &area, bodies, ledger);
                }
            };
        if sleep.count() > 0 {
            broad_phase.solid().for_each(|slot| {
                wake_reached(slot, sleep, bodies, broad_phase.boxes[slot as usize])
            });
        }
        while let Some(slot) = sleep.woken.pop() {
            storage.disorder += 1;
            broad_phase.begin_late(slot, bodies, setting);
            if bodies[slot].solid {
                wake_reached(slot, sleep, bodies, broad_phase.boxes[slot as usize]);
            }
        }
        broad_phase.census()
    }

    /// Into how many ticks a step must be cut for most balls to travel less than a radius in each.
    /// It is one if even the most would not do.
    fn slices_needed(&self, tick: f64) -> u32 {
        let mut counts = [0; MOST_SLICES.ilog2() as usize + 2];
        for body in self.broad_phase.solid().map(|slot| &self.bodies[slot]) {
            let radii = (body.motion.velocity.length() * tick / body.radius).ceil() as u32;
            counts[radii.clamp(1, MOST_SLICES + 1).next_power_of_two().ilog2() as usize] += 1;
        }
        let mut left = counts.iter().sum::<usize>() / 2;
        let median = counts
            .iter()
            .position(|&count| left.checked_sub(count).map(|rest| left = rest).is_none());
        median.map(|exponent| 1 << exponent).filter(|&slices| slices <= MOST_SLICES).unwrap_or(1)
    }

    /// Takes away the pairs of balls whose boxes do not overlap.
    fn release_parted(&mut self, are_orphans: bool) {
        let Self { bodies, broad_phase, pairs, solver, ledger, .. } = self;
        for pairs in pairs.parts.iter_mut().flat_map(|part| &mut part.of_balls) {
            let mut kept = 0;
            for index in 0..pairs.len() {
                let pair = pairs[index];
                let overlaps = broad_phase.overlap(pair.balls);
                if !overlaps & (pair.touched != Touched::default()) {
                    release(ledger, pair.balls, pair.touched, are_orphans, || {
                        of_pair(&pair, bodies)
                    });
                }
                pairs[kept] = pair;
                kept += usize::from(overlaps);
            }
            pairs.truncate(kept);
        }
        pairs.of_shapes.retain(
            |slots| broad_phase.overlap(slots),
            |pair| {
                let stays = pair.ends.with_wall || broad_phase.overlap(pair.ends.slots());
                if !stays {
                    release_shapes(ledger, pair, solver, are_orphans);
                }
                stays
            },
        );
        solver.graph.flag_if(&self.processor.threads, |_, balls| !broad_phase.overlap(balls));
        solver.graph.take_all_flagged(|filed| {
            let Constraint { balls, touched, .. } = filed.constraint;
            release(ledger, balls, touched, are_orphans, || of_constraint(&filed, bodies));
        });
    }

    fn release_wall_pairs(
        &mut self,
        are_orphans: bool,
        goes: impl Fn(u32, &Bounds, &WallSet) -> bool,
    ) {
        let Self { bodies, walls, broad_phase, pairs, solver, ledger, .. } = self;
        for (level, pairs) in pairs.parts.iter_mut().flat_map(|part| (0..).zip(&mut part.on_walls))
        {
            pairs.retain(|pair| {
                let goes = goes(pair.wall, &broad_phase.boxes[pair.ball as usize], walls);
                if goes {
                    release(ledger, [pair.ball; 2], pair.touched, are_orphans, || {
                        of_wall_pair(pair, level, bodies)
                    });
                }
                !goes
            });
        }
        pairs.of_shapes.retain_on_walls(|pair| {
            let goes = goes(pair.ends.other, &broad_phase.boxes[pair.ends.body as usize], walls);
            if goes {
                release_shapes(ledger, pair, solver, are_orphans);
            }
            !goes
        });
    }

    /// Gives the orphans among them their contacts back.
    fn add_new_pairs(&mut self) {
        let Self { bodies, walls, broad_phase, pairs, solver, ledger, pairing, .. } = self;
        if !ledger.has_orphans() {
            let add = |ends| pairs.add_new(ends, 0, bodies, walls);
            let on_walls = broad_phase.new_on_walls().map(Ends::on_wall);
            broad_phase.new_pairs().map(Ends::unordered).chain(on_walls).for_each(add);
            return;
        }
        ledger.sort_orphans();
        for slots in broad_phase.new_on_walls() {
            if Ends::on_wall(slots).needs_manifolds(bodies, walls) {
                adopt_shapes(ledger, pairs.add_shapes(Ends::on_wall(slots), bodies, walls));
                continue;
            }
            let mut pair = WallPair::new(slots, walls);
            let (contact, touched) = ledger
                .adopt([bodies.details(pair.ball).id, pair.wall_id], true)
                .unwrap_or_default();
            pair.touched = touched;
            pair.normal_force = contact.normal_force;
            pair.friction_force = contact.friction_force;
            pair.peak = contact.peak;
            pairs.add_on_wall(pair, level_of(contact.substeps));
        }
        let any_of_balls = ledger.orphans().next().is_some_and(|first| !first.with_wall);
        for balls in broad_phase.new_pairs() {
            if Ends::unordered(balls).needs_manifolds(bodies, walls) {
                adopt_shapes(ledger, pairs.add_shapes(Ends::unordered(balls), bodies, walls));
                continue;
            }
            let adopted = any_of_balls.then(|| ledger.adopt(ids(balls, bodies), false));
            let (contact, touched) = adopted.flatten().unwrap_or_default();
            if contact.substeps == 0 {
                pairs.add(Pair { touched, ..Pair::new(balls) }, 0);
                continue;
            }
            let Contact { normal_force, friction_force, peak, colour, .. } = contact;
            let constraint = Constraint {
                balls: bodies.in_order(balls),
                touched,
                normal_force,
                friction_force,
                peak,
            };
            let filed = Filed { constraint, level: level_of(contact.substeps), colour };
            pairing.adopted.push((contact.ids.map(|id| id.serial), filed));
        }
        ledger.end_adoption();
        // A file can give two contacts of a ball one colour, and then the order matters.
        pairing.adopted.sort_unstable_by_key(|&(serials, _)| serials);
        for (_, filed) in pairing.adopted.drain(..) {
            let colour = filed.colour.filter(|&colour| {
                filed.level > 0 && solver.graph.is_free(filed.constraint.balls, colour)
            });
            solver.graph.add(&Filed { colour, ..filed }, bodies, None);
        }
        spare::release(&mut pairing.adopted);
    }

    /// Reports the contacts that started and ended in the step.
    pub(super) fn report_contacts(&mut self) {
        let Self { bodies, pairs, solver, ledger, report, pairing, .. } = self;
        ledger.begin_settling(report, bodies.all.len());
        let is_news = |balls, touched: Touched, ledger: &Ledger| {
            ledger.are_named(balls) | (touched.before != touched.now)
        };
        solver.graph.visit(&self.processor.threads, |_, batch, first| {
            let is_news = |lane| {
                is_news(batch.ends(lane).map(|end| first + end), batch.touched(lane), ledger)
            };
            let news: u8 = batch.lanes().map(|lane| u8::from(is_news(lane)) << lane).sum();
            batch.forget_touches(!news);
            news
        });
        let mut settle = |balls: [u32; 2], touched: &mut Touched| {
            if is_news(balls, *touched, ledger) {
                ledger.settle(ids(balls, bodies), false, ledger.are_named(balls), touched);
            } else {
                touched.now = false;
            }
        };
        solver.graph.touch_flagged(&mut settle);
        let of_balls = pairs.parts.iter_mut().flat_map(|part| &mut part.of_balls).flatten();
        of_balls.for_each(|pair| settle(pair.balls, &mut pair.touched));
        for pair in pairs.parts.iter_mut().flat_map(|part| &mut part.on_walls).flatten() {
            let is_named = ledger.are_named([pair.ball; 2]);
            if is_named || pair.touched != Touched::default() {
                ledger.settle(
                    [bodies.details(pair.ball).id, pair.wall_id],
                    true,
                    is_named,
                    &mut pair.touched,
                );
            }
        }
        pairing.news.resize_with(self.processor.threads.count(), Vec::new);
        let runs = pairs.of_shapes.runs(&self.processor.threads).zip(&mut pairing.news);
        self.processor.threads.share(runs, |((first, pairs, briefs), news)| {
            for (place, pair) in pairs.iter_mut().enumerate() {
                if let Some(brief) = briefs.get_mut(place)
                    && let Some(quiet) = brief.quiet
                {
                    if !ledger.are_named(brief.slots) {
                        continue;
                    }
                    pair.touched.now = quiet.touched;
                    brief.quiet = None;
                }
                if pair.ends.with_wall || is_news(pair.ends.slots(), pair.touched, ledger) {
                    news.push(first + place);
                } else {
                    pair.touched.now = false;
                }
            }
        });
        for index in pairing.news.iter_mut().flat_map(|news| news.drain(..)) {
            let ShapePair { ids, ends, touched, .. } = &mut pairs.of_shapes.all[index];
            ledger.settle(*ids, ends.with_wall, ledger.are_named(ends.slots()), touched);
            touched.now = false;
        }
        ledger.end_settling(report);
    }
}
