//! Tells the solver what has changed about the balls since the last step.

use super::{images::Images, placement::LastShown, step::Simulation};
use crate::{
    common::{
        faults::Faults,
        serial::{Kind, Serial},
        threads,
    },
    components::{
        Ball, BodyState, Cling, Forces, Layers, Mass, Parked, Roll, Spin, Stiffness, Surface,
        Velocity,
        contact::{InSolver, Treatment},
        frames::{BadParent, Frame, Parents},
        sphere,
    },
};
use bevy::{
    ecs::{change_detection::Tick, query::QueryData, system::SystemChangeTick},
    prelude::*,
};
use physics_toy_core::{self as core, BallHandle, BallState};

/// Finds the solver's balls whose entities have gone out of play, in whatever way.
#[derive(Default)]
pub(super) struct Census {
    /// By handle: the last round in which its ball was seen.
    rounds: Vec<u32>,
    round: u32,
    seen: usize,
    absent: Vec<BallHandle>,
}

impl Census {
    #[inline(always)]
    pub fn count(&mut self, handle: BallHandle) {
        if self.rounds.len() <= handle.index() {
            self.rounds.resize(handle.index() + 1, self.round);
        }
        self.rounds[handle.index()] = self.round;
        self.seen += 1;
    }

    pub fn remove_absent(&mut self, world: &mut core::World) {
        if std::mem::take(&mut self.seen) < world.ball_count() {
            self.absent
                .extend(world.handles().filter(|handle| self.rounds[handle.index()] != self.round));
            self.absent.drain(..).for_each(|handle| _ = world.remove_ball(handle));
        }
        self.round = self.round.wrapping_add(1);
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Input {
    entity: Entity,
    serial: &'static Serial,
    ball: Ref<'static, Ball>,
    mass: Option<Ref<'static, Mass>>,
    surface: Ref<'static, Surface>,
    layers: Option<Ref<'static, Layers>>,
    stiffness: Option<Ref<'static, Stiffness>>,
    cling: Option<Ref<'static, Cling>>,
    roll: Option<Ref<'static, Roll>>,
    transform: Ref<'static, Transform>,
    child_of: Option<&'static ChildOf>,
    velocity: Ref<'static, Velocity>,
    spin: Ref<'static, Spin>,
    state: &'static mut BodyState,
    forces: &'static mut Forces,
    in_solver: &'static mut InSolver,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Unfit {
    #[error(transparent)]
    Value(#[from] core::Fault),
    #[error(transparent)]
    Parent(#[from] BadParent),
}

/// The moments from which a change counts.
#[derive(Clone, Copy)]
struct Since {
    handed_in: Tick,
    written: Tick,
    shown: Tick,
    now: Tick,
}

/// What has changed about a ball.
#[derive(Clone, Copy, Default, PartialEq)]
struct News {
    /// A bit for each optional component that it has.
    optional: u8,
    build: bool,
    motion: bool,
    forces: bool,
}

pub(super) fn balls(
    mut simulation: ResMut<Simulation>,
    mut query: Query<Input, Without<Parked>>,
    parents: Parents,
    mut images: ResMut<Images>,
    time: Res<Time>,
    mut faults: Faults,
    last_shown: Res<LastShown>,
    ticks: SystemChangeTick,
) {
    let Simulation { world, census, written, .. } = &mut *simulation;
    let since = Since {
        handed_in: ticks.last_run(),
        written: *written,
        shown: last_shown.0,
        now: ticks.this_run(),
    };
    faults.begin_tick();
    threads::each(
        &mut query,
        #[inline(always)]
        |mut input| {
            let news = input.news(since);
            let ball = &input.in_solver;
            let is_known = world.contains(ball.handle);
            let is_plain =
                (ball.asked == Treatment::default()) & (ball.given == Treatment::default());
            if is_known
                & is_plain
                & (news == News { optional: ball.optional, ..default() })
                & input.child_of.is_none()
            {
                return census.count(ball.handle);
            }
            let frame = parents.frame(input.child_of);
            match input.hand_in(world, news, frame, time.delta_secs_f64()) {
                Ok(()) => census.count(input.in_solver.handle),
                Err(fault) => return faults.report("Ball", input.entity, fault),
            }
            if input.in_solver.given.wraps & !input.in_solver.given.is_ghost {
                images.originals.push(input.in_solver.handle);
            }
        },
    );
}

impl InputItem<'_, '_> {
    #[inline(always)]
    fn news(&self, since: Since) -> News {
        let is_new = |tick: Tick, from: Tick| tick.is_newer_than(from, since.now);
        let optional = [
            self.mass.as_ref().map(Ref::last_changed),
            self.layers.as_ref().map(Ref::last_changed),
            self.stiffness.as_ref().map(Ref::last_changed),
            self.cling.as_ref().map(Ref::last_changed),
        ];
        let roll = self.roll.as_ref().map(Ref::last_changed);
        let is_rebuilt = |tick| is_new(tick, since.handed_in);
        let is_steered = |tick| is_new(tick, since.written);
        let has = optional
            .iter()
            .fold(u8::from(roll.is_some()), |bits, tick| bits << 1 | u8::from(tick.is_some()));
        News {
            optional: has,
            build: is_rebuilt(self.ball.last_changed())
                | is_rebuilt(self.surface.last_changed())
                | optional.iter().fold(false, |any, tick| any | tick.is_some_and(is_rebuilt)),
            motion: is_steered(self.state.last_changed())
                | is_steered(self.velocity.last_changed())
                | is_steered(self.spin.last_changed())
                | roll.is_some_and(is_steered)
                | is_new(self.transform.last_changed(), since.shown),
            forces: is_rebuilt(self.forces.last_changed()) | self.in_solver.is_pushed,
        }
    }

    /// If it fails, the ball has no handle, and so is removed from the solver.
    #[inline(never)]
    fn hand_in(
        &mut self,
        world: &mut core::World,
        news: News,
        frame: Result<Frame, BadParent>,
        seconds: f64,
    ) -> Result<(), Unfit> {
        let forces = std::mem::take(self.forces.bypass_change_detection());
        let ball = self.in_solver.bypass_change_detection();
        let handle = std::mem::take(&mut ball.handle);
        let asked = std::mem::take(&mut ball.asked);
        let given = std::mem::replace(&mut ball.given, asked);
        let had = std::mem::replace(&mut ball.optional, news.optional);
        ball.is_pushed = forces != Forces::default();

        // The entity may have been a block.
        let is_new = !world.contains(handle) || had >> 7 == 1;
        let is_rebuilt = is_new
            || news.build
            || had != news.optional
            || Treatment { gravity_scale: asked.gravity_scale, ..given } != asked;
        let mass = self.ball.mass(self.mass.as_deref());
        let kick = forces.kick(mass, self.ball.radius.into(), seconds);
        let frame = frame?;
        let state = (is_rebuilt || news.motion || kick.is_some()).then(|| {
            let state = self.state.bypass_change_detection();
            state.adopt_position(&self.transform, &frame);
            state.adopt_motion(&self.velocity, &self.spin);
            state.previous = state.position;
            let (velocity, spin) = kick.unwrap_or_default();
            BallState {
                position: state.position,
                velocity: state.velocity + velocity,
                spin: if asked.is_locked { 0.0 } else { state.spin + spin },
            }
        });
        let forces = forces.to_core(mass);
        let handle = match state {
            Some(state) if is_rebuilt => {
                let ball = self.to_core(state, asked).with_mass(mass).with_forces(forces);
                if is_new {
                    world.insert_ball(&ball)?
                } else {
                    world.set_ball(handle, &ball).map(|()| handle)?
                }
            }
            _ => {
                if let Some(state) = state {
                    world.set_state(handle, state)?;
                    self.roll.iter().try_for_each(|roll| world.set_roll(handle, roll.0))?;
                }
                if news.forces || asked.gravity_scale != given.gravity_scale {
                    world.set_forces(handle, forces, asked.gravity_scale.into())?;
                }
                handle
            }
        };
        let ball = self.in_solver.bypass_change_detection();
        ball.handle = handle;
        ball.is_rebuilt = is_rebuilt;
        Ok(())
    }

    fn to_core(&self, state: BallState, treatment: Treatment) -> core::Ball {
        let ball = core::Ball::new(state.position, self.ball.radius.into())
            .with_id(self.serial.id(self.entity, Kind::Ball, 0))
            .with_velocity(state.velocity)
            .with_spin(state.spin)
            .with_surface(self.surface.to_core())
            .with_stiffness(self.stiffness.as_ref().map(|stiffness| stiffness.0.into()))
            .with_sphere(
                self.roll.as_ref().map(|roll| sphere::to_core(roll.0, self.cling.as_deref())),
            )
            .with_layers(Layers::to_core(self.layers.as_deref()));
        treatment.apply(ball)
    }
}
