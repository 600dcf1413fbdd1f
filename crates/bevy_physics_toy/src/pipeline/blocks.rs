//! Carries blocks to and from the solver, and keeps each one's `Transform` in step with its exact place.

use super::{hand_in::Unfit, step::Simulation};
use crate::{
    common::{
        faults::Faults,
        serial::{Kind, Serial},
        threads,
    },
    components::{
        Angle, Ball, Block, BodyState, Forces, Layers, Mass, Parked, Spin, Surface, Velocity,
        block::{Form, LastForm},
        contact::InSolver,
        frames::{BadParent, Frame, Parents},
    },
    schedule::{PhysicsClock, PhysicsSystems, PhysicsTick},
};
use bevy::{
    ecs::{change_detection::Tick, query::QueryData, system::SystemChangeTick},
    prelude::*,
};
use physics_toy_core::{self as core, BallState, Torque};

/// An entity that is a ball too is only that.
type IsBlock = (With<Block>, Without<Ball>);

/// Radians. A block that turns less than this in a tick is drawn the same throughout.
const UNSEEN_TURN: f64 = 1e-7;

/// When the step last wrote and showed the blocks that it moved.
#[derive(Resource, Default)]
pub(crate) struct LastWritten(Tick);

pub(crate) fn plugin(app: &mut App) {
    let take_in = (update_forms, show_true_places).chain();
    app.init_resource::<LastWritten>()
        .add_systems(PhysicsTick, take_in.in_set(PhysicsSystems::Prepare));
}

fn update_forms(
    mut blocks: Query<(&Block, &mut Form), Changed<Block>>,
    mut last: ResMut<LastForm>,
) {
    for (block, mut form) in &mut blocks {
        if !form.is_of(block) {
            *form = Form::of(block, &mut last);
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Placed {
    state: &'static mut BodyState,
    angle: &'static mut Angle,
    transform: &'static mut Transform,
    form: Ref<'static, Form>,
    child_of: Option<&'static ChildOf>,
    is_parked: Has<Parked>,
}

impl PlacedItem<'_, '_> {
    /// Takes in what the game has changed. Says whether there was anything.
    #[inline(always)]
    fn adopt(&mut self, frame: &Frame) -> bool {
        let state = self.state.bypass_change_detection();
        let angle = self.angle.bypass_change_detection();
        if self.is_parked && self.child_of.is_some() {
            // It rides along with its parent.
            state.shown = Vec2::NAN;
            angle.shown = Quat::NAN;
        }
        let is_moved = angle.adopt(state, &self.transform, frame, &self.form);
        if is_moved {
            self.state.set_changed();
        }
        is_moved
    }

    /// Whether it has stayed just as it was shown, through the last step and since. It reads only change
    /// ticks, so a still pile costs little.
    #[inline(always)]
    fn is_undisturbed(&self, written: Tick, now: Tick) -> bool {
        let is_new = |tick: Tick| tick.is_newer_than(written, now);
        written.is_newer_than(self.transform.last_changed(), now)
            & !(is_new(self.state.last_changed()) | is_new(self.angle.last_changed()))
            & !(is_new(self.form.last_changed()) | self.is_parked | self.child_of.is_some())
    }

    /// Whether its `Transform` may not show its true place. `written` is when the step last did that.
    #[inline(always)]
    fn may_be_stale(&self, written: Tick, now: Tick) -> bool {
        self.angle.is_behind
            || self.child_of.is_some()
            || self.state.is_changed() && self.state.last_changed().is_newer_than(written, now)
    }

    /// Places the `Transform` this share of a tick behind, and marks it as changed only if it moves.
    #[inline(always)]
    fn show(&mut self, frame: &Frame, behind: f64) {
        let state = self.state.bypass_change_detection();
        let angle = self.angle.bypass_change_detection();
        let (translation, rotation) = angle.pose(state, frame, behind);
        let is_new = translation != state.shown || rotation != angle.shown;
        if is_new && translation.is_finite() && rotation.is_finite() {
            state.shown = translation;
            angle.shown = rotation;
            angle.is_behind = behind != 0.0;
            self.transform.translation = translation.extend(self.transform.translation.z);
            self.transform.rotation = rotation;
        }
    }
}

pub(crate) fn show_true_places(
    mut blocks: Query<Placed, IsBlock>,
    parents: Parents,
    written: Res<LastWritten>,
    ticks: SystemChangeTick,
) {
    threads::share(
        &mut blocks,
        #[inline(always)]
        |mut block| {
            if !block.is_undisturbed(written.0, ticks.this_run())
                && let Ok(frame) = parents.frame(block.child_of)
            {
                let is_moved = block.adopt(&frame);
                if block.angle.is_behind
                    || !is_moved && block.may_be_stale(written.0, ticks.this_run())
                {
                    block.angle.bypass_change_detection().is_behind = false;
                    block.show(&frame, 0.0);
                }
            }
        },
    );
}

pub(crate) fn interpolate_places(
    mut blocks: Query<Placed, IsBlock>,
    parents: Parents,
    clock: If<Res<PhysicsClock>>,
    fixed: Res<Time<Fixed>>,
    written: Res<LastWritten>,
    ticks: SystemChangeTick,
) {
    let behind = 1.0 - f64::from(clock.blend(&fixed));
    threads::share(
        &mut blocks,
        #[inline(always)]
        |mut block| {
            if block.is_undisturbed(written.0, ticks.this_run()) {
                return;
            }
            let Ok(frame) = parents.frame(block.child_of) else { return };
            if block.adopt(&frame) {
                return;
            }
            let state = block.state.bypass_change_detection();
            let angle = block.angle.bypass_change_detection();
            if clock.is_halted() {
                // Or resuming would show a step back.
                state.previous = state.position;
                angle.previous = angle.radians;
            }
            let is_still = state.previous.as_vec2() == state.position.as_vec2()
                && (angle.previous - angle.radians).abs() < UNSEEN_TURN;
            if !is_still || block.may_be_stale(written.0, ticks.this_run()) {
                block.show(&frame, behind);
            }
        },
    );
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Input {
    entity: Entity,
    serial: &'static Serial,
    placed: Placed,
    mass: Option<Ref<'static, Mass>>,
    surface: Ref<'static, Surface>,
    layers: Option<Ref<'static, Layers>>,
    velocity: Ref<'static, Velocity>,
    spin: Ref<'static, Spin>,
    forces: &'static mut Forces,
    in_solver: &'static mut InSolver,
}

pub(super) fn hand_in(
    mut simulation: ResMut<Simulation>,
    mut blocks: Query<Input, (IsBlock, Without<Parked>)>,
    both: Query<Entity, (With<Block>, With<Ball>)>,
    parents: Parents,
    mut faults: Faults,
    shown: Res<LastWritten>,
    ticks: SystemChangeTick,
) {
    let Simulation { world, census, written, block_count, .. } = &mut *simulation;
    faults.begin_tick();
    both.iter().for_each(|entity| faults.report("Block", entity, "its entity is a ball too"));
    *block_count = 0;
    threads::each(&mut blocks, |mut block| {
        let frame = parents.frame(block.placed.child_of);
        match block.hand_in(world, frame, [ticks.last_run(), *written, shown.0, ticks.this_run()]) {
            Ok(()) => {
                census.count(block.in_solver.handle);
                *block_count += 1;
            }
            Err(fault) => faults.report("Block", block.entity, fault),
        }
    });
}

impl InputItem<'_, '_> {
    /// If it fails, the block has no handle, and so is removed from the solver.
    #[inline(always)]
    fn hand_in(
        &mut self,
        world: &mut core::World,
        frame: Result<Frame, BadParent>,
        [handed_in, written, shown, now]: [Tick; 4],
    ) -> Result<(), Unfit> {
        let is_pushed = self.forces.last_changed().is_newer_than(handed_in, now);
        let forces = if is_pushed {
            std::mem::take(self.forces.bypass_change_detection())
        } else {
            default()
        };
        let block = self.in_solver.bypass_change_detection();
        let handle = std::mem::take(&mut block.handle);
        let asked = std::mem::take(&mut block.asked);
        let given = std::mem::replace(&mut block.given, asked);
        let was_pushed = std::mem::replace(&mut block.is_pushed, forces != Forces::default());
        // The top bit tells it from the ball that the entity may have been.
        let optional =
            1 << 7 | u8::from(self.mass.is_some()) << 1 | u8::from(self.layers.is_some());
        let had = std::mem::replace(&mut block.optional, optional);

        if !(self.placed.is_undisturbed(shown, now) && world.contains(handle)) {
            self.placed.adopt(&frame?);
        }
        let is_new = |tick: Tick, since: Tick| tick.is_newer_than(since, now);
        let builds = [
            Some(self.placed.form.last_changed()),
            Some(self.surface.last_changed()),
            self.mass.as_ref().map(Ref::last_changed),
            self.layers.as_ref().map(Ref::last_changed),
        ];
        let motions = [
            self.placed.state.last_changed(),
            self.placed.angle.last_changed(),
            self.velocity.last_changed(),
            self.spin.last_changed(),
        ];
        let has_news = !world.contains(handle)
            || had != optional
            || given != asked
            || is_pushed | was_pushed
            || builds.into_iter().flatten().any(|tick| is_new(tick, handed_in))
            || motions.into_iter().any(|tick| is_new(tick, written));
        self.in_solver.bypass_change_detection().handle =
            if has_news { self.tell(world, handle, forces)? } else { handle };
        Ok(())
    }

    #[inline(never)]
    fn tell(
        &mut self,
        world: &mut core::World,
        handle: core::BallHandle,
        forces: Forces,
    ) -> Result<core::BallHandle, Unfit> {
        let shape = self.placed.form.shape()?;
        let state = self.placed.state.bypass_change_detection();
        state.adopt_motion(&self.velocity, &self.spin);
        let treatment = self.in_solver.given;
        let plain = core::Ball::of_block(state.position, shape);
        let mass = self.mass.as_ref().map_or(plain.mass, |mass| mass.0.into());
        let per_torque =
            if treatment.is_locked { 0.0 } else { 1.0 / (mass * shape.gyration_squared()) };
        let body = plain
            .with_id(self.serial.id(self.entity, Kind::Block, 0))
            .with_mass(mass)
            .with_velocity(state.velocity + forces.impulse.as_dvec2() / mass)
            .with_angle(self.placed.angle.radians)
            .with_spin(state.spin + f64::from(forces.angular_impulse) * per_torque)
            .with_surface(self.surface.to_core())
            .with_forces(forces.to_core(mass))
            .with_layers(Layers::to_core(self.layers.as_deref()));
        let body = treatment.apply(body);
        // Drag acts on its outline as that turns, at about half its reach.
        let rim_speed = 0.5 * state.spin.abs() * shape.reach();
        let torque = Torque {
            acceleration: f64::from(forces.torque) * per_torque,
            drag: f64::from(forces.linear_drag) + f64::from(forces.quadratic_drag) * rim_speed,
        };
        let handle = match world.ball(handle).filter(|old| old.id == body.id) {
            Some(_) => world.set_ball(handle, &body).map(|()| handle)?,
            None => world.insert_ball(&body)?,
        };
        let told =
            world.set_shape(handle, Some(shape.clone())).and(world.set_torque(handle, torque));
        told.inspect_err(|_| _ = world.remove_ball(handle))?;
        Ok(handle)
    }
}

pub(super) fn write(
    simulation: Res<Simulation>,
    mut blocks: Query<
        (&mut InSolver, Placed, &mut Velocity, &mut Spin),
        (IsBlock, Without<Parked>),
    >,
    parents: Parents,
    mut written: ResMut<LastWritten>,
    ticks: SystemChangeTick,
) {
    written.0 = ticks.this_run();
    threads::share(&mut blocks, |(mut block, mut placed, mut velocity, mut spin)| {
        let moved = simulation.moved(block.handle).zip(simulation.angle(block.handle));
        let was_moving =
            std::mem::replace(&mut block.bypass_change_detection().is_moving, moved.is_some());
        if !was_moving && moved.is_none() {
            return;
        }
        let state = placed.state.bypass_change_detection();
        let angle = placed.angle.bypass_change_detection();
        state.previous = state.position;
        angle.previous = angle.radians;
        let Some((BallState { position, velocity: new_velocity, spin: new_spin }, radians)) = moved
        else {
            return;
        };
        placed.angle.radians = radians;
        placed.state.position = position;
        placed.state.velocity = new_velocity;
        placed.state.spin = new_spin;
        velocity.set_if_neq(Velocity(new_velocity.as_vec2()));
        spin.set_if_neq(Spin(new_spin as f32));
        if let Ok(frame) = parents.frame(placed.child_of) {
            placed.show(&frame, 0.0);
        }
    });
}
