//! The forces on one body, as vectors.

use super::World;
use crate::{bodies::BallHandle, common::Id, geometry::heading, joints::JointHandle};
use glam::DVec2;

/// What a body or a wall does to a body that rests on it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Support {
    /// The other body, or the wall.
    pub other: Id,
    /// The force across their surfaces.
    pub normal: DVec2,
    /// The force along them.
    pub friction: DVec2,
}

impl World {
    /// The resting forces on a waking body, as the last step left them. Impacts are in the report.
    pub fn supports(&self, handle: BallHandle) -> Vec<Support> {
        let Some(own) = self.ball(handle).map(|ball| ball.id) else { return Vec::new() };
        let mut supports = Vec::new();
        // The normal runs from the first to the second.
        let mut add = |ids: [Id; 2], normal: DVec2, normal_force: f64, friction_force: f64| {
            if let Some(end) = ids.iter().position(|&id| id == own).filter(|_| normal_force > 0.0) {
                let inward = if end == 0 { -normal } else { normal };
                supports.push(Support {
                    other: ids[1 - end],
                    normal: inward * normal_force,
                    friction: inward.perp() * friction_force,
                });
            }
        };
        let id_of = |slot| self.bodies.details(slot).id;
        for filed in self.solver.graph.iter() {
            let resting = filed.constraint;
            let [from, to] = resting.balls.map(|slot| self.bodies[slot].position);
            let normal = (to - from).normalize_or_zero();
            add(resting.balls.map(id_of), normal, resting.normal_force, resting.friction_force);
        }
        for (_, pair) in self.pairs.on_walls() {
            let ids = [id_of(pair.ball), pair.wall_id];
            add(ids, pair.normal, pair.normal_force, pair.friction_force);
        }
        for pair in &self.pairs.of_shapes.all {
            for contact in &pair.contacts {
                let bearing = self.solver.manifolds.bearing(contact);
                let normal = contact.manifold.normal;
                add(pair.ids, normal, bearing.normal_force(), bearing.friction_force);
            }
        }
        supports
    }

    /// A joint's mean force on each of its ends through the last step, which was this long.
    pub fn joint_forces(&self, handle: JointHandle, step: f64) -> Option<[DVec2; 2]> {
        let joint = self.joint(handle)?;
        // Its equations turn with the bodies, so they are taken at the middle of the step.
        let midway = |body: Option<BallHandle>| {
            let Some(body) = body else { return Some((DVec2::ZERO, DVec2::X)) };
            let state = self.state(body)?;
            let angle = self.angle(body).unwrap_or_default() - 0.5 * step * state.spin;
            Some((state.position - 0.5 * step * state.velocity, heading(angle)))
        };
        self.joints.forces(handle, [midway(Some(joint.body))?, midway(joint.other)?])
    }
}
