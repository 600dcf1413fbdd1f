//! Keeps each wall's `Transform` and its exact place in step, as `placement` does for balls.

use crate::{
    components::pose::Pose,
    schedule::{PhysicsClock, PhysicsSystems, PhysicsTick},
    state::KeepState,
};
use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow},
    prelude::*,
};

/// A disabled wall must come to a true stop too, since it still places its children.
type PosedWalls<'w, 's> =
    Query<'w, 's, (&'static mut Pose, &'static mut Transform), Allow<Disabled>>;

pub(crate) fn plugin(app: &mut App) {
    let after_step = show_true_poses.after(PhysicsSystems::Step).before(PhysicsSystems::Report);
    app.keep_component::<Pose>()
        .add_systems(PhysicsTick, (begin_tick.in_set(PhysicsSystems::Prepare), after_step));
}

fn begin_tick(mut walls: Query<(&mut Pose, &Transform), Allow<Disabled>>) {
    walls.iter_mut().for_each(|(mut pose, transform)| {
        // A still wall must not be marked as changed.
        if pose.motion.is_some() || pose.is_behind(transform) {
            pose.adopt(transform);
            pose.begin_tick();
        }
    });
}

pub(crate) fn show_true_poses(mut walls: PosedWalls) {
    show_moving(&mut walls, 0.0);
}

pub(crate) fn interpolate_poses(
    mut walls: PosedWalls,
    clock: If<Res<PhysicsClock>>,
    fixed: Res<Time<Fixed>>,
) {
    show_moving(&mut walls, 1.0 - f64::from(clock.blend(&fixed)));
}

fn show_moving(walls: &mut PosedWalls, behind: f64) {
    for (mut pose, mut transform) in walls.iter_mut().filter(|(pose, _)| pose.motion.is_some()) {
        let mut shown = *transform;
        pose.show(&mut shown, behind);
        transform.set_if_neq(shown);
    }
}
