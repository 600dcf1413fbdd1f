//! Before a substep, decides which points of a pair's manifolds rest, and makes their constraints.

use super::batch::{Constraint, FRICTION, ROLLING};
use crate::{
    bodies::Surface,
    common::{Substep, larger},
    contacts::{
        Bearing, ITERATED_SOFTNESS, LOADED_LEEWAY, Limits, Other, Overlap, PartContact,
        STIRRING_TRAVEL, ShapePair, Shapes, Solid, Stage, Terms,
    },
    geometry::{Manifold, NO_POINT},
};
use glam::DVec2;

/// Calls `rest` with the index and the constraint of each of a measured pair's manifolds that rests,
/// or that has a seat and no longer does.
#[inline(always)]
pub(super) fn review(
    pair: &mut ShapePair,
    (stage, shapes): (Stage, &Shapes),
    substep: &Substep,
    overlaps: &mut Vec<Overlap>,
    mut rest: impl FnMut(usize, &Constraint),
) {
    let [one, another] = pair.ends.slots().map(|slot| &stage.bodies[slot]);
    // Islands that meet in mid-tick are joined in the next.
    let may_rest = one.level == another.level;
    let inverse_mass = one.motion.inverse_mass
        + if pair.ends.with_wall { 0.0 } else { another.motion.inverse_mass };
    pair.is_flying = !may_rest;
    pair.is_watched = !may_rest;
    for (index, contact) in pair.contacts.iter_mut().enumerate() {
        let PartContact { parts, mut manifold, seat, .. } = *contact;
        let mut constraint = Constraint::default();
        if let Some(terms) = shapes.terms(parts, &mut manifold) {
            let proximity = shapes.proximity(&manifold, terms.surface);
            let limits = proximity.limits(substep);
            let force = contact.bearing.normal_force();
            pair.touched.note(&proximity);
            pair.touched.now |= force > 0.0 && substep.start > 0.0;
            let excess = limits.excess(
                proximity.gap,
                f64::from(ITERATED_SOFTNESS) * force * inverse_mass,
                substep,
            );
            if excess > 0.0 {
                pair.is_watched = true;
                overlaps.push(Overlap::of_shapes(pair.ends, pair.ids, manifold.normal, excess));
            }

            let near = if proximity.pressure > 0.0 { 2.0 * STIRRING_TRAVEL } else { 0.0 };
            let mut any_rests = false;
            for (&point, gap) in manifold.points.iter().zip(&mut manifold.gaps) {
                let speed = manifold.normal.dot(shapes.velocity(point, manifold.normal));
                let beyond = *gap - near * proximity.radius;
                let is_slow = limits.rests(-1.0, speed, force > 0.0, substep.length);
                let rests = may_rest && limits.rests(beyond, speed, force > 0.0, substep.length);
                any_rests |= rests;
                if !is_slow && *gap != NO_POINT {
                    pair.is_flying = true;
                    *gap = NO_POINT;
                }
            }
            if any_rests {
                constraint = Constraint::new(shapes, &manifold, &terms, &limits, &contact.bearing);
            }
            pair.is_flying |= !any_rests;
        }
        if constraint.normal != [0.0; 2] || seat.is_some() {
            rest(index, &constraint);
        } else {
            contact.bearing = Bearing::default();
        }
    }
    pair.is_watched |= pair.is_flying;
}

impl Constraint {
    /// All of one that does not depend on its bodies.
    #[inline(always)]
    pub fn resting(
        manifold: &Manifold,
        surface: Surface,
        limits: &Limits,
        bearing: &Bearing,
    ) -> Self {
        let kept = |point: usize| {
            if manifold.gaps[point] == NO_POINT { 0.0 } else { bearing.normal_forces[point] }
        };
        Self {
            normal: manifold.normal.to_array(),
            gaps: manifold.gaps,
            forces: [kept(0), kept(1), bearing.friction_force, 0.0],
            friction: surface.friction as f32,
            push_out_speed: limits.push_out_speed as f32,
            fastest: larger(LOADED_LEEWAY * limits.resting_speed, limits.impact_speed) as f32,
            ..Self::default()
        }
    }

    #[inline(always)]
    fn new(
        shapes: &Shapes,
        manifold: &Manifold,
        terms: &Terms,
        limits: &Limits,
        bearing: &Bearing,
    ) -> Self {
        let Manifold { normal, points, .. } = *manifold;
        let tangent = normal.perp();
        let deepest = points[manifold.deepest()];
        let resists_rolling = terms.rolling_arm > 0.0;
        let mut constraint =
            Self { resists_rolling, ..Self::resting(manifold, terms.surface, limits, bearing) };
        constraint.forces[ROLLING] = if resists_rolling { bearing.rolling_force } else { 0.0 };
        let mut set_end = |end: usize, solid: &Solid, sign: f64| {
            let per_radius = sign / solid.body.radius;
            let arm = |point: DVec2, way: DVec2| {
                (solid.arm(point, normal * sign).perp_dot(way) * per_radius) as f32
            };
            if solid.block.is_some() {
                constraint.arms[0][end] = arm(points[0], normal);
                constraint.arms[1][end] = arm(points[1], normal);
            }
            constraint.arms[FRICTION][end] = arm(deepest, tangent);
            constraint.arms[ROLLING][end] = (terms.rolling_arm * per_radius) as f32;
            constraint.rim_responses[end] = solid.details.rim_response as f32;
        };
        set_end(0, &shapes.one, 1.0);
        match &shapes.other {
            Other::Body(other) => set_end(1, other, -1.0),
            Other::Wall(_) => {
                constraint.wall_speeds = [
                    normal.dot(shapes.wall_velocity(points[0])),
                    normal.dot(shapes.wall_velocity(points[1])),
                    tangent.dot(shapes.wall_velocity(deepest)),
                    terms.rolling_arm * shapes.wall_spin(),
                ]
                .map(|speed| speed as f32);
            }
        }
        constraint.wall_speeds[FRICTION] += terms.surface_speed as f32;
        constraint
    }
}
