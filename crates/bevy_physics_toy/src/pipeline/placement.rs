//! Keeps each ball's `Transform` and its exact position in step.
//!
//! During fixed updates the `Transform` holds the true position, so that game logic does not depend
//! on the frame rate. For the rest of the frame it holds an interpolated one.

use super::wall_placement;
use crate::{
    common::threads,
    components::{
        Ball, BodyState, Parked, Spin, Velocity,
        frames::{Frame, Parents},
    },
    schedule::{PhysicsClock, PhysicsSystems, PhysicsTick},
    state::keep_looks,
};
use bevy::{
    ecs::{change_detection::Tick, query::QueryFilter, system::SystemChangeTick},
    math::DVec2,
    prelude::*,
};

/// When every ball's `Transform` was last looked at.
#[derive(Resource, Default)]
pub(crate) struct LastShown(pub Tick);

/// The parent that a parked ball rides along with. Its `Transform` is then left as it is.
#[derive(Component, Clone, Reflect)]
#[type_path = "bevy_physics_toy::placement"]
pub(crate) struct CarriedBy(#[entities] Entity);

pub(crate) fn plugin(app: &mut App) {
    let after_step = (carry_parked, show_true_positions::<With<ChildOf>>)
        .chain()
        .after(wall_placement::show_true_poses)
        .after(PhysicsSystems::Step)
        .before(PhysicsSystems::Report);
    keep_looks::<CarriedBy>(app);
    app.init_resource::<LastShown>().add_systems(
        PhysicsTick,
        ((carry_parked, adopt_moves).chain().in_set(PhysicsSystems::Prepare), after_step),
    );
}

impl BodyState {
    /// Places the `Transform` at `world`, and marks it as changed only if it moves.
    #[inline(always)]
    pub(crate) fn show(&mut self, world: DVec2, transform: &mut Mut<Transform>, frame: &Frame) {
        let local = frame.to_local(world).as_vec2();
        // Under a parent, a NaN on one axis would spread to the other.
        if local != self.shown && (frame.is_world() || world.is_finite()) {
            self.shown = local;
            transform.translation = local.extend(transform.translation.z);
        }
    }
}

pub(crate) type PlacedBalls<'w, 's, F = ()> = Query<
    'w,
    's,
    (&'static mut BodyState, &'static mut Transform, Option<&'static ChildOf>),
    (With<Ball>, Without<CarriedBy>, F),
>;

pub(crate) fn show_true_positions<F: QueryFilter>(mut balls: PlacedBalls<F>, parents: Parents) {
    place(&mut balls, &parents, |state| state.position);
}

pub(crate) fn show_all_true_positions(
    balls: PlacedBalls,
    parents: Parents,
    mut last_shown: ResMut<LastShown>,
    ticks: SystemChangeTick,
) {
    last_shown.0 = ticks.this_run();
    show_true_positions(balls, parents);
}

/// Takes in what the game has spawned or moved since, so that behaviours see it.
fn adopt_moves(
    mut balls: PlacedBalls,
    parents: Parents,
    last_shown: Res<LastShown>,
    ticks: SystemChangeTick,
) {
    threads::each(&mut balls, |(mut state, transform, child_of)| {
        if transform.last_changed().is_newer_than(last_shown.0, ticks.this_run())
            && let Ok(frame) = parents.frame(child_of)
        {
            state.adopt_position(&transform, &frame);
        }
    });
}

/// Has each parked ball ride along with its parent, from where it was when it came to have both.
pub(crate) fn carry_parked(
    mut commands: Commands,
    mut balls: Query<
        (Entity, &mut BodyState, &mut Transform, Option<&ChildOf>, Option<&CarriedBy>, Has<Parked>),
        (With<Ball>, Or<(With<CarriedBy>, (With<Parked>, With<ChildOf>))>),
    >,
    parents: Parents,
) {
    for (ball, mut state, mut transform, child_of, carried_by, is_parked) in &mut balls {
        let Ok(frame) = parents.frame(child_of) else { continue };
        let carrier = carried_by.map(|carried_by| carried_by.0);
        let parent = child_of.map(ChildOf::parent);
        let local = transform.translation.truncate();
        if carrier != parent {
            state.adopt_position(&transform, &frame);
            let position = state.position;
            state.show(position, &mut transform, &frame);
        } else if frame.to_local(state.position).as_vec2() != local {
            state.position = frame.to_world(local.into());
            state.shown = local;
        }
        state.previous = state.position;
        match parent.filter(|_| is_parked) {
            Some(parent) if carrier == Some(parent) => {}
            Some(parent) => _ = commands.entity(ball).try_insert(CarriedBy(parent)),
            None => _ = commands.entity(ball).try_remove::<CarriedBy>(),
        }
    }
}

/// While no tick runs, takes in the velocities and spins that the game sets.
pub(crate) fn adopt_motions(mut balls: Query<(&mut BodyState, &Velocity, &Spin)>) {
    for (mut state, velocity, spin) in &mut balls {
        state.bypass_change_detection().adopt_motion(velocity, spin);
    }
}

pub(crate) fn interpolate_positions(
    mut balls: PlacedBalls,
    parents: Parents,
    clock: If<Res<PhysicsClock>>,
    fixed: Res<Time<Fixed>>,
) {
    let behind = 1.0 - f64::from(clock.blend(&fixed));
    place(&mut balls, &parents, |state| {
        if clock.is_halted() {
            // Or resuming would show a step back.
            state.previous = state.position;
        }
        state.position + (state.previous - state.position) * behind
    });
}

fn place<F: QueryFilter>(
    balls: &mut PlacedBalls<F>,
    parents: &Parents,
    at: impl Fn(&mut BodyState) -> DVec2 + Sync,
) {
    threads::share(
        balls,
        #[inline(always)]
        |(mut state, mut transform, child_of)| {
            let Ok(frame) = parents.frame(child_of) else { return };
            if state.bypass_change_detection().adopt_position(&transform, &frame) {
                state.set_changed();
            }
            let state = state.bypass_change_detection();
            let world = at(state);
            state.show(world, &mut transform, &frame);
        },
    );
}
