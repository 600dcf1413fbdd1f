//! Rods, ropes, springs, hinges, sliders, welds and pulleys.

use crate::{
    common::ranges,
    components::{Joint, JointKind},
    pipeline::step::Simulation,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
};
use bevy::prelude::*;

/// Has each [`Joint`] hold its bodies. The step solves joints together with collisions, so a joint takes
/// part in an impact at that instant.
pub const JOINTS: BehaviourId = BehaviourId::new("joints");

pub(super) fn plugin(app: &mut App) {
    let of_joints = Parameter::of_components::<Joint, (), f32>;
    let summary = "Holds bodies together with rods, ropes, springs and hinges.";
    let behaviour =
        Behaviour::new(JOINTS, PhysicsSystems::Contacts, summary)
            .only_with::<Joint>()
            .with_parameter(of_joints("spring stiffness", ranges::NOT_NEGATIVE, |joint| {
                match &mut joint.kind {
                    JointKind::Spring { stiffness, .. } => Some(stiffness),
                    _ => None,
                }
            }))
            .with_parameter(of_joints("spring damping", ranges::NOT_NEGATIVE, |joint| {
                match &mut joint.kind {
                    JointKind::Spring { damping, .. } => Some(damping),
                    _ => None,
                }
            }))
            .with_parameter(of_joints("motor speed", ranges::ANY, |joint| {
                Some(&mut joint.motor_mut()?.speed)
            }));
    app.add_behaviour(behaviour, let_joints_hold);
}

fn let_joints_hold(mut simulation: ResMut<Simulation>) {
    simulation.asked.joints_hold = true;
}
