//! Breaks off a search among balls that share a place. n of them on one point would make n² pairs.

use crate::bodies::{Bodies, Body};
use std::ops::ControlFlow;

/// A ball stops looking for partners once their [`crowding`] adds up to this, which balls that do
/// not overlap never reach.
const CROWD: u32 = 64;

/// Partners that a ball takes before it starts to weigh the crowd.
const FEW: u32 = 8;

/// Passes the balls that a search finds and this one meets on to `visit`, until they are a crowd.
pub(super) fn unless_crowded(
    slot: u32,
    bodies: &Bodies,
    mut visit: impl FnMut(u32),
) -> impl FnMut(u32) -> ControlFlow<()> {
    let mut found = 0;
    let mut crowd = 0;
    move |other| {
        if other == slot || bodies.meet(slot, other) {
            visit(other);
            found += 1;
            if found > FEW && other != slot {
                crowd += crowding(&bodies[slot], &bodies[other]);
            }
        }
        if crowd < CROWD { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

/// How much `other` crowds `body`: a lot if they share a place, and a little if it is a near
/// neighbour of some size.
fn crowding(body: &Body, other: &Body) -> u32 {
    let distance_squared = body.position.distance_squared(other.position);
    let within = |distance: f64| distance_squared < distance * distance;
    let shares_place = within(body.radius.min(other.radius));
    let is_neighbour =
        within(2.0 * (body.radius + other.radius)) && other.radius > 0.5 * body.radius;
    16 * u32::from(shares_place) + u32::from(is_neighbour)
}
