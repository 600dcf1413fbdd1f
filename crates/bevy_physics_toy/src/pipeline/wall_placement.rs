//! Keeps each wall's `Transform` and its exact place in step, as `placement` does for balls.

use crate::{
    components::pose::Pose,
    schedule::{PhysicsClock, PhysicsSystems, PhysicsTick},
    state::KeepState,
};
use bevy::{
    ecs::{
        change_detection::Tick,
        entity_disabling::Disabled,
        query::Allow,
        system::{SystemChangeTick, SystemParam},
    },
    prelude::*,
};

/// A disabled wall must come to a true stop too, since it still places its children.
type PosedWalls<'w, 's> =
    Query<'w, 's, (&'static mut Pose, &'static mut Transform), Allow<Disabled>>;

/// When the last tick began. A wall that moves has had its pose changed since.
#[derive(Resource, Default)]
pub(crate) struct TickBegan(Tick);

/// The walls that may be moving. Telling that by a change spares reading the others.
#[derive(SystemParam)]
pub(crate) struct MovingWalls<'w, 's> {
    walls: PosedWalls<'w, 's>,
    began: Res<'w, TickBegan>,
    ticks: SystemChangeTick,
}

pub(crate) fn plugin(app: &mut App) {
    let after_step = show_true_poses.after(PhysicsSystems::Step).before(PhysicsSystems::Report);
    app.keep_component::<Pose>()
        .init_resource::<TickBegan>()
        .add_systems(PhysicsTick, (begin_tick.in_set(PhysicsSystems::Prepare), after_step));
}

fn begin_tick(
    mut walls: Query<
        (&mut Pose, &Transform),
        (Allow<Disabled>, Or<(Changed<Pose>, Changed<Transform>)>),
    >,
    mut began: ResMut<TickBegan>,
    ticks: SystemChangeTick,
) {
    began.0 = ticks.this_run();
    walls.iter_mut().for_each(|(mut pose, transform)| {
        // A still wall must not be marked as changed.
        if pose.motion.is_some() || pose.is_behind(transform) {
            pose.adopt(transform);
            pose.begin_tick();
        }
    });
}

pub(crate) fn show_true_poses(mut walls: MovingWalls) {
    walls.show(0.0);
}

pub(crate) fn interpolate_poses(
    mut walls: MovingWalls,
    clock: If<Res<PhysicsClock>>,
    fixed: Res<Time<Fixed>>,
) {
    walls.show(1.0 - f64::from(clock.blend(&fixed)));
}

impl MovingWalls<'_, '_> {
    fn show(&mut self, behind: f64) {
        self.walls.iter_mut().for_each(|(mut pose, mut transform)| {
            if pose.last_changed().is_newer_than(self.began.0, self.ticks.this_run())
                && pose.motion.is_some()
            {
                let mut shown = *transform;
                pose.show(&mut shown, behind);
                transform.set_if_neq(shown);
            }
        });
    }
}
