//! Hands balls and walls to the solver, and writes its results back.

use super::{
    images::{self, Images},
    spheres,
};
use crate::{
    common::{
        faults::Faults,
        serial::{Kind, Serial},
        threads,
    },
    components::{
        Ball, BodyState, Forces, Layers, Mass, Parked, Spin, Surface, Velocity, contact::Collides,
        frames::Parents,
    },
    schedule::{PhysicsSystems, PhysicsTick},
};
use bevy::{ecs::query::QueryData, prelude::*};
use physics_toy_core::{self as core, Solver};

/// It holds the last tick's balls until the step gathers them afresh.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Simulation(Solver);

pub(crate) fn plugin(app: &mut App) {
    app.world_mut().get_resource_or_init::<Simulation>().set_threads(threads::fork);
    app.add_systems(
        PhysicsTick,
        (
            (gather, spheres::hand_in, images::hand_in, solve).chain(),
            (scatter, spheres::take_back, images::fold, hold_parked).chain(),
        )
            .chain()
            .in_set(PhysicsSystems::Step),
    );
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Input {
    entity: Entity,
    serial: &'static Serial,
    ball: &'static Ball,
    mass: Option<&'static Mass>,
    surface: &'static Surface,
    layers: Option<&'static Layers>,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    velocity: &'static Velocity,
    spin: &'static Spin,
    state: &'static mut BodyState,
    forces: &'static mut Forces,
    collides: &'static mut Collides,
}

fn gather(
    mut simulation: ResMut<Simulation>,
    mut query: Query<Input, Without<Parked>>,
    parents: Parents,
    mut images: ResMut<Images>,
    time: Res<Time>,
    mut faults: Faults,
) {
    let solver = &mut simulation.0;
    solver.clear_balls();
    faults.begin_tick();
    let mut added = 0;
    threads::each(
        &mut query,
        #[inline(always)]
        |mut input| {
            let forces = std::mem::take(input.forces.bypass_change_detection());
            let cleared = Collides { added_after: added, ..default() };
            let Collides { solid, mirrors, senses, wraps, room, .. } =
                std::mem::replace(input.collides.bypass_change_detection(), cleared);
            let state = input.state.bypass_change_detection();
            match parents.frame(input.child_of) {
                Ok(frame) => _ = state.adopt_position(input.transform, &frame),
                Err(fault) => return faults.report("Ball", input.entity, fault),
            }
            state.adopt_motion(input.velocity, input.spin);
            state.previous = state.position;
            let mass = input.ball.mass(input.mass);
            let kick = forces.kick(mass, input.ball.radius.into(), time.delta_secs_f64());
            let (velocity, spin) = kick.map_or((state.velocity, state.spin), |kick| {
                (state.velocity + kick.0, state.spin + kick.1)
            });
            let id = input.serial.id(input.entity, Kind::Ball, 0);
            let mut ball = core::Ball::new(id, state.position, input.ball.radius.into());
            ball.velocity = velocity;
            ball.spin = spin;
            ball.mass = mass;
            ball.surface = input.surface.to_core();
            ball.forces = forces.to_core(mass);
            ball.layers = Layers::to_core(input.layers);
            ball.solid = solid;
            ball.mirrors = mirrors;
            ball.senses = senses;
            ball.room = room;
            match solver.add_ball(ball) {
                Ok(()) => added += 1,
                Err(fault) => return faults.report("Ball", input.entity, fault),
            }
            if wraps & solid {
                images.originals.push(ball);
            }
        },
    );
}

/// Clears what [`gather`] passes over, or what acted on it would build up into one great shove.
fn hold_parked(
    mut balls: Query<
        (&mut Forces, &mut Collides, &mut BodyState),
        Or<(With<Parked>, Without<Ball>)>,
    >,
) {
    for (mut forces, mut collides, mut state) in &mut balls {
        *forces = default();
        *collides = default();
        state.bypass_change_detection().previous = state.position;
    }
}

fn solve(mut simulation: ResMut<Simulation>, time: Res<Time>) {
    simulation.step(time.delta_secs_f64());
    simulation.allow_sleep(false);
}

fn scatter(
    simulation: Res<Simulation>,
    mut query: Query<
        (
            &Serial,
            &Collides,
            &mut BodyState,
            &mut Transform,
            &mut Velocity,
            &mut Spin,
            Option<&ChildOf>,
        ),
        (With<Ball>, Without<Parked>),
    >,
    parents: Parents,
) {
    let solver = &simulation.0;
    if solver.report().stepped == 0 {
        return;
    }
    threads::share(
        &mut query,
        #[inline(always)]
        |(serial, collides, mut state, mut transform, mut velocity, mut spin, child_of)| {
            let Some(ball) = solver.find_ball(serial.order(), collides.added_after as usize) else {
                return;
            };
            state.position = ball.position;
            state.velocity = ball.velocity;
            state.spin = ball.spin;
            velocity.set_if_neq(Velocity(ball.velocity.as_vec2()));
            spin.set_if_neq(Spin(ball.spin as f32));
            if let Ok(frame) = parents.frame(child_of) {
                state.show(ball.position, &mut transform, &frame);
            }
        },
    );
}
