//! Hands balls and walls to the solver, and writes its results back.

use crate::{
    Ball, BodyState, Forces, Mass, PhysicsSystems, PhysicsTick, Spin, Surface, Velocity,
    behaviours::circle_collision::Collides, faults::Faults, placement::Parents, serial::Serial,
};
use bevy::prelude::*;
use physics_toy_core::{self as core, Id, Solver};

#[derive(Resource, Default)]
pub(crate) struct Simulation {
    pub solver: Solver,
    /// In order of id.
    pub balls: Vec<core::Ball>,
    /// In order of id.
    pub walls: Vec<core::Wall>,
    /// What the walls behaviour has handed in for the coming step.
    pub new_walls: Vec<(Entity, core::Wall)>,
    /// The owner of each ball and each wall in order of id, in this tick and the one before.
    owners: [Owners; 2],
}

#[derive(Default)]
struct Owners {
    balls: Vec<(Id, Entity)>,
    walls: Vec<(Id, Entity)>,
}

impl Simulation {
    /// The entity that has this id, or had it in the last tick.
    pub fn owner(&self, id: Id) -> Option<Entity> {
        self.owners.iter().flat_map(|owners| [&owners.balls, &owners.walls]).find_map(|list| {
            list.binary_search_by_key(&id, |&(id, _)| id).ok().map(|found| list[found].1)
        })
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Simulation>()
        .add_systems(PhysicsTick, (gather, solve, scatter).chain().in_set(PhysicsSystems::Step));
}

fn gather(
    mut simulation: ResMut<Simulation>,
    mut query: Query<(
        (Entity, &Serial, &Ball, Option<&Mass>, &Surface),
        (&Transform, Option<&ChildOf>, &Velocity, &Spin),
        (&mut BodyState, &mut Forces, &mut Collides),
    )>,
    parents: Parents,
    mut faults: Faults,
) {
    let Simulation { balls, walls, new_walls, owners, .. } = &mut *simulation;
    owners.swap(0, 1);
    let owners = &mut owners[0];
    faults.begin_tick();

    balls.clear();
    owners.balls.clear();
    for (traits, (transform, child_of, velocity, spin), (mut state, mut forces, mut collides)) in
        &mut query
    {
        let (entity, serial, ball, mass, surface) = traits;
        let (forces, solid) = (std::mem::take(&mut *forces), std::mem::take(&mut collides.0));
        match parents.frame(child_of) {
            Ok(frame) => state.adopt_position(transform, &frame),
            Err(fault) => {
                faults.report("Ball", entity, fault);
                continue;
            }
        }
        state.adopt_motion(velocity, spin);
        state.previous = state.position;
        let mass = ball.mass(mass);
        let ball = core::Ball {
            id: serial.id(),
            position: state.position,
            velocity: state.velocity,
            spin: state.spin,
            radius: ball.radius.into(),
            mass,
            surface: surface.to_core(),
            forces: forces.to_core(mass),
            solid,
        };
        if let Err(fault) = ball.check() {
            faults.report("Ball", entity, fault);
            continue;
        }
        balls.push(ball);
        owners.balls.push((ball.id, entity));
    }
    if !owners.balls.is_sorted_by_key(|&(id, _)| id) {
        balls.sort_by_key(|ball| ball.id);
        owners.balls.sort_by_key(|&(id, _)| id);
    }

    new_walls.sort_by_key(|(_, wall)| wall.id);
    walls.clear();
    owners.walls.clear();
    for (entity, wall) in new_walls.drain(..) {
        walls.push(wall);
        owners.walls.push((wall.id, entity));
    }
}

fn solve(mut simulation: ResMut<Simulation>, time: Res<Time>) {
    let Simulation { solver, balls, walls, .. } = &mut *simulation;
    if !time.delta().is_zero() {
        solver.step(balls, walls, time.delta_secs_f64());
    }
}

fn scatter(
    simulation: Res<Simulation>,
    mut query: Query<
        (&mut BodyState, &mut Transform, &mut Velocity, &mut Spin, Option<&ChildOf>),
        With<Ball>,
    >,
    parents: Parents,
) {
    for (ball, &(_, entity)) in simulation.balls.iter().zip(&simulation.owners[0].balls) {
        let Ok((mut state, mut transform, mut velocity, mut spin, child_of)) =
            query.get_mut(entity)
        else {
            continue;
        };
        (state.position, state.velocity, state.spin) = (ball.position, ball.velocity, ball.spin);
        velocity.set_if_neq(Velocity(ball.velocity.as_vec2()));
        spin.set_if_neq(Spin(ball.spin as f32));
        if let Ok(frame) = parents.frame(child_of) {
            state.show(ball.position, &mut transform, &frame);
        }
    }
}
