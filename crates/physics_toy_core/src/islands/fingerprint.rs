//! One number for all that a sleeping ball's balance depends on. If it changes, the ball wakes.
//!
//! It has no ids in it, so it holds in a restored snapshot or a saved scene, and tells there too
//! whether anything was changed in the meantime.

use crate::{
    bodies::{Body, Details, Frame, Surface, WallSet},
    geometry::Bounds,
};
use xxhash_rust::xxh3::xxh3_64;

/// The gap, in radii, within which a still wall counts. All that touch are within it.
const CLOSE: f64 = 0.02;

/// `contacts` is how many it has with other balls. It also says whether a loose wall is near.
pub(super) fn of(
    (body, ball): (&Body, &Details),
    frames: &[Frame],
    area: &Bounds,
    contacts: u32,
    walls: &WallSet,
) -> (u64, bool) {
    let mut fingerprint = hash([
        body.position.to_array(),
        body.motion.velocity.to_array(),
        [body.spin, ball.mass],
        [body.radius, body.solid.into()],
        body.forces.acceleration.to_array(),
        [body.forces.linear_drag.into(), body.forces.quadratic_drag.into()],
        [ball.surface.restitution, ball.inertia],
        grip(ball.surface),
        [ball.layers.member.into(), ball.layers.mask.into()],
        [contacts.into(), 0.0],
    ]);
    let frame = ball.has_frame().then(|| &frames[ball.handle as usize]);
    if let Some(frame) = frame {
        let shape = frame.shape.as_ref().map_or(0, |shape| shape.hash);
        let turning = hash([[ball.angle, 0.0], [frame.torque.acceleration, frame.torque.drag]]);
        fingerprint ^= turning.wrapping_add(shape).wrapping_add(frame.joints_hash);
    }
    fingerprint ^= of_extras(ball.rolling_resistance, ball.is_hooked);
    let reach = frame.map_or(0.0, |frame| frame.reach).max(body.radius);
    let mut is_near_loose_wall = false;
    walls.for_each_near(area, ball, |index| {
        let wall = &walls[index];
        let nearest = walls.nearest(index, body.position, 0.0);
        is_near_loose_wall |= walls.is_loose(index as usize);
        if wall.motion.is_some() || nearest.distance <= reach * (1.0 + CLOSE) {
            fingerprint = fingerprint.wrapping_add(
                hash([
                    nearest.normal.to_array(),
                    [nearest.distance, wall.motion.is_some().into()],
                    grip(wall.surface),
                    nearest.velocity.to_array(),
                    wall.one_way.unwrap_or_default().to_array(),
                ]) ^ of_extras(wall.rolling_resistance, wall.is_hooked),
            );
            // A block may rest on any part of a wall, and not just on that nearest to its centre.
            for corner in wall.shape.corners().iter().filter(|_| ball.is_block) {
                fingerprint = fingerprint.wrapping_add(hash([corner.to_array()]));
            }
        }
    });
    (fingerprint, is_near_loose_wall)
}

/// It is zero for what has neither, whose stored fingerprint must stay the same.
fn of_extras(rolling_resistance: f32, is_hooked: bool) -> u64 {
    let extras = [rolling_resistance.into(), is_hooked.into()];
    if extras == [0.0; 2] { 0 } else { hash([extras]) }
}

fn grip(surface: Surface) -> [f64; 2] {
    [surface.friction, surface.friction_rule.map_or(-1.0, |rule| (rule as u8).into())]
}

fn hash<const N: usize>(numbers: [[f64; 2]; N]) -> u64 {
    // The sum turns −0 into 0.
    let bytes = numbers.map(|pair| pair.map(|number| (number + 0.0).to_le_bytes()));
    xxh3_64(bytes.as_flattened().as_flattened())
}
