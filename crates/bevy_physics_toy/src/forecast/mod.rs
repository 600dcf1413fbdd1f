//! Runs a copy of the state ahead, outside the ECS, with the formulas that behaviours hand in.

mod walls;

use crate::{
    common::serial::{Kind, Serial},
    components::{
        Ball, BodyState, Cling, ContactStarted, CueStroke, Forces, Hit, Layers, Mass, Parked, Roll,
        SensorEntered, SensorExited, Spin, Surface, Velocity, frames::Parents, messages::Encounter,
        sphere,
    },
    pipeline::step::Simulation,
    registry::{Behaviour, BehaviourId, Behaviours},
    schedule::{PhysicsClock, PhysicsSystems},
};
use bevy::{math::DVec2, prelude::*};
use physics_toy_core::{self as core, Solver};
use std::sync::Arc;

/// A copy of every ball and wall, which can be run ahead, cloned, and sent to another thread.
///
/// It gives the same bits as the real run, unless a behaviour is [left out](Self::left_out). It
/// sends no messages, and changes nothing in the world.
#[derive(Clone)]
pub struct Forecast {
    balls: Vec<ForecastBall>,
    solver: Solver,
    movers: walls::Movers,
    before_step: Vec<Formula>,
    after_step: Vec<Formula>,
    left_out: Vec<BehaviourId>,
    seconds: f64,
}

type Formula = Arc<dyn Fn(&mut [ForecastBall], f64) + Send + Sync>;

/// A ball in a [`Forecast`]. Change it to try something out.
#[derive(Clone, Debug)]
pub struct ForecastBall {
    /// The real ball.
    pub entity: Entity,
    /// The centre, in world space.
    pub position: DVec2,
    /// Lengths a second.
    pub velocity: DVec2,
    /// Its [`Spin`].
    pub spin: f64,
    /// Its [`Roll`], if it has one.
    pub roll: Option<DVec2>,
    /// What acts on it in the coming tick.
    pub forces: Forces,
    /// A blow that it is about to be given.
    pub stroke: Option<CueStroke>,
    /// Whether it is [`Parked`].
    pub parked: bool,
    pub(crate) strike: Option<Vec2>,
    cling: Option<Cling>,
    /// What stays the same from tick to tick.
    pub(crate) fixed: core::Ball,
}

impl ForecastBall {
    /// In world units.
    pub fn radius(&self) -> f64 {
        self.fixed.radius
    }

    /// Its [`Mass`], or else its area.
    pub fn mass(&self) -> f64 {
        self.fixed.mass
    }

    /// Whether it neither travels nor turns.
    pub fn is_still(&self) -> bool {
        self.velocity == DVec2::ZERO
            && self.spin == 0.0
            && self.roll.is_none_or(|roll| roll == DVec2::ZERO)
    }

    #[inline(always)]
    fn to_core(&self) -> core::Ball {
        let forces = if self.forces == Forces::default() {
            default()
        } else {
            self.forces.to_core(self.fixed.mass)
        };
        self.fixed
            .with_position(self.position)
            .with_velocity(self.velocity)
            .with_spin(self.spin)
            .with_forces(forces)
    }

    fn move_to(&mut self, moved: core::Moved) {
        self.position = moved.position;
        self.velocity = moved.velocity;
        self.spin = moved.spin;
    }
}

type HandIn = fn(&mut World, &mut Formulas);

impl Behaviour {
    /// Lets a [`Forecast`] include it. `hand_in` copies what it needs from the world,
    /// and hands in the same function that the behaviour's system calls.
    ///
    /// So that both get the same bits, its system then runs after those in its stage that were
    /// registered with a forecast before it.
    pub fn with_forecast(mut self, hand_in: fn(&mut World, &mut Formulas)) -> Self {
        self.forecast = Some(Arc::new(hand_in));
        self
    }
}

/// Takes a behaviour's formulas for a [`Forecast`]. See [`Behaviour::with_forecast`].
pub struct Formulas<'a> {
    forecast: &'a mut Forecast,
    id: BehaviourId,
    stage: PhysicsSystems,
}

impl Formulas<'_> {
    /// The balls, in the order that each formula will get them.
    pub fn balls(&self) -> &[ForecastBall] {
        &self.forecast.balls
    }

    /// Runs `formula` in each tick, with all the balls and the tick's seconds.
    pub fn each_tick(
        &mut self,
        formula: impl Fn(&mut [ForecastBall], f64) + Send + Sync + 'static,
    ) {
        let Forecast { before_step, after_step, .. } = self.forecast;
        if self.stage < PhysicsSystems::Step { before_step } else { after_step }
            .push(Arc::new(formula));
    }

    /// Says that the behaviour cannot be foretold as things stand.
    pub fn leave_out(&mut self) {
        if !self.forecast.left_out.contains(&self.id) {
            self.forecast.left_out.push(self.id);
        }
    }

    /// Each ball's `C`, in order.
    pub fn components<C: Component + Clone>(&self, world: &World) -> Vec<Option<C>> {
        self.balls().iter().map(|ball| world.get(ball.entity).cloned()).collect()
    }

    pub(crate) fn balls_mut(&mut self) -> &mut [ForecastBall] {
        &mut self.forecast.balls
    }

    pub(crate) fn solver(&mut self) -> &mut Solver {
        &mut self.forecast.solver
    }
}

impl Forecast {
    /// Copies the world as it is between ticks. With no [`PhysicsToyPlugin`](crate::PhysicsToyPlugin)
    /// there is none.
    pub fn of(world: &mut World) -> Option<Self> {
        let mut solver = Solver::default();
        solver.remember(world.get_resource::<Simulation>()?.memory());
        let seconds =
            world.get_resource::<PhysicsClock>()?.tick(world.get_resource()?).as_secs_f64();
        let balls = world.run_system_cached(copy_balls).ok()?;
        let mut forecast = Self {
            balls,
            solver,
            movers: default(),
            before_step: Vec::new(),
            after_step: Vec::new(),
            left_out: Vec::new(),
            seconds,
        };

        for (id, stage, hand_in) in world.get_resource::<Behaviours>()?.active_parts(world) {
            let mut formulas = Formulas { forecast: &mut forecast, id, stage };
            match hand_in.as_ref().and_then(|hand_in| hand_in.downcast_ref::<HandIn>()) {
                Some(hand_in) => hand_in(world, &mut formulas),
                None => formulas.leave_out(),
            }
        }
        Some(forecast)
    }

    /// The behaviours that are at work in the world, but have no formula here.
    pub fn left_out(&self) -> &[BehaviourId] {
        &self.left_out
    }

    /// The length of a tick.
    pub fn tick_seconds(&self) -> f64 {
        self.seconds
    }

    /// In the order that they were spawned.
    pub fn balls(&self) -> &[ForecastBall] {
        &self.balls
    }

    /// The copy of a ball.
    pub fn ball_mut(&mut self, entity: Entity) -> Option<&mut ForecastBall> {
        self.balls.iter_mut().find(|ball| ball.entity == entity)
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        self.before_step.iter().for_each(|formula| formula(&mut self.balls, self.seconds));
        self.movers.advance(&mut self.solver, self.seconds);
        for ball in self.balls.iter_mut().filter(|ball| !ball.parked) {
            if let Some((velocity, spin)) =
                ball.forces.kick(ball.mass(), ball.radius(), self.seconds)
            {
                (ball.velocity, ball.spin) = (ball.velocity + velocity, ball.spin + spin);
            }
        }
        let in_play = self.balls.iter().filter(|ball| !ball.parked).map(ForecastBall::to_core);
        if self.solver.coast(in_play, self.seconds) {
            for ball in self.balls.iter_mut().filter(|ball| !ball.parked && !ball.is_still()) {
                ball.move_to(ball.to_core().after_free_flight(self.seconds));
            }
        } else {
            self.solve();
        }
        self.balls.iter_mut().for_each(|ball| ball.forces = default());
        self.after_step.iter().for_each(|formula| formula(&mut self.balls, self.seconds));
    }

    /// The [`Hit`]s of the last tick.
    pub fn hits(&self) -> impl Iterator<Item = Hit> {
        Hit::messages(self.solver.report())
    }

    /// The [`ContactStarted`]s of the last tick.
    pub fn contacts_started(&self) -> impl Iterator<Item = ContactStarted> {
        ContactStarted::messages(self.solver.report())
    }

    /// The [`SensorEntered`]s of the last tick.
    pub fn sensors_entered(&self) -> impl Iterator<Item = SensorEntered> {
        SensorEntered::messages(self.solver.report())
    }

    /// The [`SensorExited`]s of the last tick.
    pub fn sensors_exited(&self) -> impl Iterator<Item = SensorExited> {
        SensorExited::messages(self.solver.report())
    }

    /// Where a ball is after each of the coming ticks, which it runs. It is empty if there is no
    /// such ball.
    pub fn path_of(&mut self, ball: Entity) -> impl Iterator<Item = Vec2> {
        let index = self.balls.iter().position(|copy| copy.entity == ball);
        std::iter::from_fn(move || {
            let index = index?;
            self.step();
            Some(self.balls[index].position.as_vec2())
        })
    }

    fn solve(&mut self) {
        let solver = &mut self.solver;
        solver.clear_balls();
        for ball in self.balls.iter().filter(|ball| !ball.parked) {
            // What cannot be simulated sits out, and the real run warns of it.
            let _ = solver.add_ball(ball.to_core());
            let _ = ball.roll.map(|roll| {
                solver.add_sphere(ball.fixed.id, sphere::to_core(roll, ball.cling.as_ref()))
            });
        }
        solver.step(self.seconds);
        solver.prepare_to_coast();

        let mut stepped = solver.ball_ids().iter().enumerate().peekable();
        for ball in &mut self.balls {
            if let Some(moved) = stepped
                .next_if(|(_, id)| **id == ball.fixed.id)
                .and_then(|(index, _)| solver.ball(index))
            {
                ball.move_to(moved);
                ball.roll = solver.roll(ball.fixed.id).or(ball.roll);
            }
        }
    }
}

fn copy_balls(
    balls: Query<(
        (&Serial, Entity, &Ball, Option<&Mass>, &Surface, &Forces, Has<Parked>, Option<&Layers>),
        (&BodyState, &Transform, Option<&ChildOf>, &Velocity, &Spin, Option<&Roll>, Option<&Cling>),
    )>,
    parents: Parents,
) -> Vec<ForecastBall> {
    let mut copies = Vec::new();
    for (
        (serial, entity, ball, mass, surface, &forces, parked, layers),
        (state, transform, child_of, velocity, spin, roll, cling),
    ) in balls.iter().sort::<&Serial>()
    {
        let Ok(frame) = parents.frame(child_of) else { continue };
        let mut state = state.clone();
        state.adopt_position(transform, &frame);
        state.adopt_motion(velocity, spin);
        let plain =
            core::Ball::new(serial.id(entity, Kind::Ball, 0), state.position, ball.radius.into());
        copies.push(ForecastBall {
            entity,
            position: state.position,
            velocity: state.velocity,
            spin: state.spin,
            roll: roll.map(|roll| roll.0),
            forces,
            stroke: None,
            parked,
            strike: None,
            cling: cling.copied(),
            fixed: plain
                .with_mass(ball.mass(mass))
                .with_surface(surface.to_core())
                .with_layers(Layers::to_core(layers))
                .with_solid(false),
        });
    }
    copies
}
