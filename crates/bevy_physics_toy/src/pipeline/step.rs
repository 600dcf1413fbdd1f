//! Steps the solver, and writes back the balls that it moved.

use super::{
    blocks, coatings,
    hand_in::{self, Census},
    images, joints, spheres,
};
use crate::{
    common::threads,
    components::{
        Ball, Block, BodyState, Forces, Parked, Spin, Velocity, contact::InSolver, frames::Parents,
    },
    schedule::{PhysicsSystems, PhysicsTick},
};
use bevy::{
    ecs::{change_detection::Tick, system::SystemChangeTick},
    math::DVec2,
    prelude::*,
};
use physics_toy_core as core;

/// The solver's world, which keeps the balls and walls from tick to tick.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Simulation {
    #[deref]
    pub world: core::World,
    pub asked: Settings,
    pub(super) census: Census,
    /// When the results of the last step were written. Any later change is another's doing.
    pub(super) written: Tick,
    /// How many of its bodies are blocks.
    pub block_count: usize,
    /// Whether the step that is due must ask hooks.
    waits_for_hooks: bool,
}

/// What behaviours have asked of the coming step, for all balls at once. The step clears it, so a
/// behaviour that is off asks nothing.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub gravity: DVec2,
    pub balls_collide: bool,
    pub blocks_collide: bool,
    pub joints_hold: bool,
    pub has_hooks: bool,
    pub may_sleep: bool,
    pub slate: Option<core::Slate>,
    pub cushioning: core::Cushioning,
}

impl Simulation {
    /// The whole acceleration that a ball is to have, as far as behaviours have said.
    pub fn acceleration(&self, forces: &Forces, mass: f64, ball: &InSolver) -> DVec2 {
        self.asked.gravity * f64::from(ball.asked.gravity_scale) + forces.to_core(mass).acceleration
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Simulation>().add_systems(
        PhysicsTick,
        (
            (hand_in::balls, blocks::hand_in, images::hand_in, remove_absent).chain(),
            (joints::hand_in_angles, joints::hand_in, spheres::hand_in, solve).chain(),
            coatings::step_with_hooks
                .run_if(|simulation: Res<Simulation>| simulation.waits_for_hooks),
            (joints::write, blocks::write).chain_ignore_deferred(),
            (spheres::write, write_balls, images::fold, hold_parked).chain(),
        )
            .chain()
            .in_set(PhysicsSystems::Step),
    );
}

fn remove_absent(mut simulation: ResMut<Simulation>) {
    let Simulation { world, census, .. } = &mut *simulation;
    census.remove_absent(world);
}

fn solve(mut simulation: ResMut<Simulation>, time: Res<Time>) {
    let Simulation { world, asked, waits_for_hooks, .. } = &mut *simulation;
    let Settings { gravity, balls_collide, blocks_collide, has_hooks, may_sleep, .. } =
        std::mem::take(asked);
    // The behaviour has checked it.
    let _ = world.set_gravity(gravity);
    world.allow_collisions(balls_collide);
    world.allow_sleep(may_sleep);
    world.set_threads(threads::compute_pool().clone());
    world.allow_block_collisions(blocks_collide);
    *waits_for_hooks = has_hooks;
    if !has_hooks {
        world.step(time.delta_secs_f64());
    }
}

fn write_balls(
    mut simulation: ResMut<Simulation>,
    mut query: Query<
        (&mut InSolver, &mut BodyState, &mut Transform, &mut Velocity, &mut Spin, Option<&ChildOf>),
        (With<Ball>, Without<Parked>),
    >,
    parents: Parents,
    ticks: SystemChangeTick,
) {
    simulation.written = ticks.this_run();
    let world = &simulation.world;
    threads::share(
        &mut query,
        #[inline(always)]
        |(mut ball, mut state, mut transform, mut velocity, mut spin, child_of)| {
            let moved = world.moved(ball.handle);
            let was_moving = ball.is_moving;
            if was_moving != moved.is_some() {
                ball.is_moving = moved.is_some();
            }
            let Some(moved) = moved else {
                if was_moving {
                    let state = state.bypass_change_detection();
                    state.previous = state.position;
                }
                return;
            };
            state.previous = state.position;
            state.position = moved.position;
            state.velocity = moved.velocity;
            state.spin = moved.spin;
            velocity.set_if_neq(Velocity(moved.velocity.as_vec2()));
            spin.set_if_neq(Spin(moved.spin as f32));
            if let Ok(frame) = parents.frame(child_of) {
                state.show(moved.position, &mut transform, &frame);
            }
        },
    );
}

/// Clears what the step passes over, or what acted on it would build up into one great shove.
fn hold_parked(
    mut balls: Query<
        (&mut Forces, &mut InSolver, &mut BodyState),
        Or<(With<Parked>, (Without<Ball>, Without<Block>))>,
    >,
) {
    for (mut forces, mut ball, mut state) in &mut balls {
        *forces = default();
        *ball = default();
        state.bypass_change_detection().previous = state.position;
    }
}
