//! Drops the forces that contacts keep from a load that has gone.
//!
//! Each tick starts from the last one's forces. When a game removes a great load, or makes a pile much
//! lighter, those would throw the balls that are left.

use super::loads::Strain;
use crate::{
    bodies::{Bodies, Body},
    common::Threads,
    contacts::{Pairs, Peak, Spring},
    solver::ConstraintGraph,
};

/// A force is stale if its spring would give by more than this many radii under it,
const GREAT_GIVE: f64 = 0.1;

/// and by more than this many times the overlap that there is. A real load makes the two alike.
const MISMATCH: f64 = 4.0;

/// Call once each ball has its level and its raised mass. Only strained contacts have a peak.
pub(super) fn drop_forces<'a>(
    mut strains: impl Iterator<Item = &'a Strain>,
    bodies: &Bodies,
    (pairs, graph): (&mut Pairs, &mut ConstraintGraph),
    threads: &Threads,
    tick: f64,
) {
    let give = |force: f64, ends: &[&Body]| {
        let inverse_mass: f64 = ends.iter().map(|body| body.motion.inverse_mass).sum();
        force * inverse_mass * Spring::compliance(ends[0].level, tick)
    };
    let may_be_stale = |strain: &Strain| {
        give(strain.stress, &strain.balls.map(|ball| &bodies[ball])) > 0.5 * GREAT_GIVE
    };
    if !strains.any(may_be_stale) {
        return;
    }
    let is_stale = |force: f64, peak: Peak, ends: &[&Body], gap: f64| {
        let radius = ends.iter().map(|body| body.radius).fold(f64::INFINITY, f64::min);
        peak.force > 0.0 && give(force, ends) > (GREAT_GIVE * radius).max(-MISMATCH * gap)
    };
    graph.visit(threads, |_, batch, first| {
        for lane in batch.lanes() {
            let [a, b] = batch.ends(lane).map(|end| &bodies[first + end]);
            let gap = a.position.distance(b.position) - (a.radius + b.radius);
            if is_stale(batch.normal_force(lane), batch.peaks[lane], &[a, b], gap) {
                batch.unload(lane);
            }
        }
        0
    });
    for pair in pairs.parts.iter_mut().flat_map(|part| &mut part.on_walls).flatten() {
        if is_stale(pair.normal_force, pair.peak, &[&bodies[pair.ball]], pair.gap) {
            pair.stop_resting();
        }
    }
}
