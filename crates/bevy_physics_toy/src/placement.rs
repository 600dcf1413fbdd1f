//! Keeps each ball's `Transform` and its exact position in step.
//!
//! During fixed updates the `Transform` holds the true position, so that game logic does not depend
//! on the frame rate. For the rest of the frame it holds an interpolated one.

use crate::{
    Ball, BodyState, PhysicsClock, PhysicsSystems, PhysicsTick, behaviours::CueStick, threads,
};
use bevy::{
    ecs::{query::QueryFilter, system::SystemParam},
    math::{Affine3A, DAffine2, DVec2},
    prelude::*,
};

/// Deeper hierarchies are taken to be loops.
const MAX_ANCESTORS: usize = 256;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        PhysicsTick,
        show_true_positions::<Added<BodyState>>.in_set(PhysicsSystems::Prepare),
    );
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("its parents must not flatten it, nor be balls or cue sticks")]
pub(crate) struct BadParent;

/// Works out parents' placements afresh, since `GlobalTransform` lags a frame behind.
#[derive(SystemParam)]
pub(crate) struct Parents<'w, 's> {
    ancestors: Query<
        'w,
        's,
        (Option<&'static Transform>, Option<&'static ChildOf>),
        (Without<Ball>, Without<CueStick>),
    >,
}

impl Parents<'_, '_> {
    #[inline(always)]
    pub fn frame(&self, child_of: Option<&ChildOf>) -> Result<Frame, BadParent> {
        child_of.map_or(Ok(Frame(None)), |child_of| self.frame_under(child_of.parent()))
    }

    #[cold]
    fn frame_under(&self, mut parent: Entity) -> Result<Frame, BadParent> {
        let mut to_world = Affine3A::IDENTITY;
        for _ in 0..MAX_ANCESTORS {
            let (transform, child_of) = self.ancestors.get(parent).map_err(|_| BadParent)?;
            to_world =
                transform.map_or(to_world, |transform| transform.compute_affine() * to_world);
            let Some(child_of) = child_of else {
                let [x, y, origin] = [to_world.x_axis, to_world.y_axis, to_world.translation]
                    .map(|column| column.truncate().as_dvec2());
                let flat = DAffine2::from_cols(x, y, origin);
                let usable = flat.is_finite() && flat.matrix2.determinant() != 0.0;
                return if usable { Ok(Frame(Some(flat))) } else { Err(BadParent) };
            };
            parent = child_of.parent();
        }
        Err(BadParent)
    }
}

/// The space in which an entity's `Transform` is given.
#[derive(Clone, Copy, Default)]
pub(crate) struct Frame(Option<DAffine2>);

impl Frame {
    #[inline(always)]
    pub fn to_world(self, local: DVec2) -> DVec2 {
        self.0.map_or(local, |to_world| to_world.transform_point2(local))
    }

    pub fn affine(self) -> DAffine2 {
        self.0.unwrap_or_default()
    }

    #[inline(always)]
    pub fn to_local(self, world: DVec2) -> DVec2 {
        self.0.map_or(world, |to_world| to_world.inverse().transform_point2(world))
    }
}

impl BodyState {
    /// Takes in each axis that the game has moved, as a jump with no path.
    #[inline(always)]
    pub(crate) fn adopt_position(&mut self, transform: &Transform, frame: &Frame) {
        let local = transform.translation.truncate();
        let moved = local.cmpne(self.shown);
        if moved.any() {
            let kept = frame.to_local(self.position);
            self.position = frame.to_world(DVec2::select(moved, local.as_dvec2(), kept));
            self.previous = self.position;
            self.shown = local;
        }
    }

    /// Places the `Transform` at `world`, and marks it as changed only if it moves.
    #[inline(always)]
    pub(crate) fn show(&mut self, world: DVec2, transform: &mut Mut<Transform>, frame: &Frame) {
        let local = frame.to_local(world).as_vec2();
        // Under a parent, a NaN on one axis would spread to the other.
        if local != self.shown && (frame.0.is_none() || world.is_finite()) {
            self.shown = local;
            transform.translation = local.extend(transform.translation.z);
        }
    }
}

pub(crate) type PlacedBalls<'w, 's, F = ()> = Query<
    'w,
    's,
    (&'static mut BodyState, &'static mut Transform, Option<&'static ChildOf>),
    (With<Ball>, F),
>;

pub(crate) fn show_true_positions<F: QueryFilter>(mut balls: PlacedBalls<F>, parents: Parents) {
    place(&mut balls, &parents, |state| state.position);
}

pub(crate) fn interpolate_positions(
    mut balls: PlacedBalls,
    parents: Parents,
    clock: Res<PhysicsClock>,
    fixed: Res<Time<Fixed>>,
) {
    let behind = 1.0 - f64::from(clock.blend(&fixed));
    place(&mut balls, &parents, |state| {
        if clock.is_paused() {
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
            let state = state.bypass_change_detection();
            if let Ok(frame) = parents.frame(child_of) {
                state.adopt_position(&transform, &frame);
                let world = at(state);
                state.show(world, &mut transform, &frame);
            }
        },
    );
}
