//! Before each substep, near and slow pairs become resting contacts. The rest are left to the drift.

use super::{Constraint, ContactSolver, Filed};
use crate::{
    bodies::{Bodies, WallSet},
    common::{Substep, Threads},
    contacts::{Overlap, Pair, Pairs, Peak, WallPair, widest_near_gap},
};

/// What one thread has found among its pairs.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(super) struct Sorted {
    /// With their balls' serials.
    newcomers: Vec<([u64; 2], Constraint)>,
    overlaps: Vec<Overlap>,
}

/// What is the same for all the pairs of a level in a substep.
#[derive(Clone, Copy)]
pub(crate) struct Sorting<'a> {
    pub substep: &'a Substep,
    pub bodies: &'a Bodies,
    pub walls: &'a WallSet,
    /// No ball's acceleration exceeds this.
    pub strongest: f64,
}

impl ContactSolver {
    /// Says whether anything rests.
    pub fn sort_pairs(&mut self, sorting: Sorting, pairs: &mut Pairs, threads: &Threads) -> bool {
        let Self { graph, overlaps, sorted, .. } = self;
        let Sorting { substep, bodies, .. } = sorting;
        let level = substep.level;
        let index = usize::from(level);
        sorted.resize_with(pairs.parts.len(), Sorted::default);
        threads.share(pairs.parts.iter_mut().zip(&mut *sorted), |(part, sorted)| {
            sorted.sort_balls(&mut part.of_balls[index], sorting);
            part.rests_on_walls[index] = sorted.sort_walls(&mut part.on_walls[index], sorting);
        });

        graph.take_flagged(level, |Filed { constraint, .. }, (batch, lane, first)| {
            let Constraint { balls, touched, .. } = constraint;
            let review = batch.review(lane, &bodies.all[first as usize..], substep);
            overlaps.found.extend(Overlap::of_balls(bodies, balls, review.normal, review.excess));
            if !review.rests {
                pairs.add(Pair { touched, ..Pair::new(balls) }, level);
            }
            !review.rests
        });
        sorted.iter_mut().for_each(|sorted| overlaps.found.append(&mut sorted.overlaps));
        if let [all, others @ ..] = &mut sorted[..] {
            others.iter_mut().for_each(|other| all.newcomers.append(&mut other.newcomers));
            all.newcomers.sort_unstable_by_key(|&(serials, _)| serials);
            for (_, constraint) in all.newcomers.drain(..) {
                let colour = graph.first_free(constraint.balls, level);
                graph.add(&Filed { constraint, level, colour }, bodies, Some(substep));
            }
        }
        graph.count_at(level) > 0 || pairs.parts.iter().any(|part| part.rests_on_walls[index])
    }
}

impl Sorted {
    fn sort_balls(&mut self, pairs: &mut Vec<Pair>, sorting: Sorting) {
        let Sorting { substep, bodies, strongest, .. } = sorting;
        for index in (0..pairs.len()).rev() {
            let pair = &mut pairs[index];
            if !pair.is_near {
                continue;
            }
            let [a, b] = pair.balls.map(|ball| &bodies[ball]);
            let offset = b.position - a.position;
            let velocity = a.motion.velocity - b.motion.velocity;
            // Islands that meet in mid-tick are joined in the next.
            if !pair.may_rest_or_touch([a, b], offset, velocity, strongest, substep)
                || a.level != substep.level
                || b.level != substep.level
            {
                continue;
            }
            let (proximity, closing_speed) = pair.measure(bodies);
            let limits = proximity.limits(substep);
            pair.touched.note(&proximity);
            let excess = -proximity.gap - limits.overlap;
            self.overlaps.extend(Overlap::of_balls(bodies, pair.balls, proximity.normal, excess));
            if limits.rests(proximity.gap, closing_speed, false, substep.length)
                || proximity.is_driven([a, b], closing_speed, substep)
            {
                let Pair { balls, touched, .. } = pairs.swap_remove(index);
                let constraint = Constraint {
                    balls,
                    touched,
                    normal_force: 0.0,
                    friction_force: 0.0,
                    peak: Peak::default(),
                };
                self.newcomers.push((balls.map(|ball| bodies.serial(ball)), constraint));
            }
        }
    }

    /// Says whether any rests.
    fn sort_walls(&mut self, pairs: &mut [WallPair], sorting: Sorting) -> bool {
        let Sorting { substep, bodies, walls, strongest, .. } = sorting;
        pairs.sort_unstable_by_key(|pair| (pair.ball, pair.wall));
        let mut any_rests = false;
        for pair in pairs {
            let body = &bodies[pair.ball];
            let near = widest_near_gap(strongest, body.radius, substep);
            let is_clear = pair.is_clear(body.position, near, walls);
            let Some((proximity, closing_speed)) =
                (!is_clear).then(|| pair.measure(bodies, walls, substep)).flatten()
            else {
                pair.stop_resting();
                continue;
            };
            let limits = proximity.limits(substep);
            let strain = pair.normal_force * body.motion.inverse_mass;
            pair.touched.note(&proximity);
            let excess = limits.excess(pair.gap, strain, substep);
            self.overlaps.extend(Overlap::on_wall(bodies, pair, excess));
            if limits.rests(pair.gap, closing_speed, strain > 0.0, substep.length)
                || proximity.is_driven([body; 2], closing_speed, substep)
            {
                any_rests = true;
                pair.is_resting = true;
                pair.friction = proximity.surface.friction;
                pair.rim_response = bodies.details(pair.ball).rim_response;
                pair.push_out_speed = limits.push_out_speed;
            } else {
                pair.stop_resting();
            }
        }
        any_rests
    }
}
