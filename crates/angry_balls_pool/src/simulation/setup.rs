//! The table and its balls as entities.

use super::{Sighting, pocket::Holes};
use crate::table::{BALLS, Layout, RADIUS, Table};
use bevy::{math::DVec2, prelude::*};
use bevy_physics_toy::prelude::*;

/// The tick rate at which the cloth is true to half a percent.
pub const TICK_HZ: f64 = 512.0;

/// The entities of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pieces {
    /// Its size.
    pub table: Table,
    /// By number.
    pub balls: [Entity; BALLS],
    /// As in [`Table::cushions`].
    pub cushions: [Entity; 6],
}

/// Lets a ball be found again after a snapshot has given it a new id.
#[derive(Component, Clone, Copy, Reflect)]
#[type_path = "angry_balls_pool::setup"]
pub(crate) struct Number(usize);

impl Pieces {
    /// Spawns a table with all its balls parked, and sets the cloth, the tick rate and no gravity.
    pub fn spawn(world: &mut World, table: Table) -> Self {
        world.get_resource_or_init::<Time<Fixed>>().set_timestep_hz(TICK_HZ);
        world.insert_resource(Gravity(Vec2::ZERO));
        world.insert_resource(Cloth::default());
        world.insert_resource(Holes(table.pockets().map(|pocket| pocket.hole)));
        let cushions = table.cushions().map(|points| {
            let mut cushion = world
                .spawn((Name::new("Cushion"), Chain::open(points.map(|point| point.as_vec2()))));
            PhysicsMaterial::POOL.apply_to(&mut cushion);
            cushion.id()
        });
        Self { table, cushions, balls: std::array::from_fn(|number| spawn_ball(world, number)) }
    }

    /// Takes the pockets away. The balls and the cushions go when a scene is opened.
    pub fn remove_pockets(world: &mut World) {
        world.remove_resource::<Holes>();
    }

    /// Puts every ball at rest where the layout has it, and parks the others. One that has been
    /// despawned is replaced.
    pub fn arrange(&mut self, world: &mut World, layout: &Layout) {
        for (number, centre) in layout.0.into_iter().enumerate() {
            self.put(world, number as u8, centre);
        }
    }

    /// As [`Self::arrange`], for one ball.
    pub fn put(&mut self, world: &mut World, number: u8, centre: Option<DVec2>) {
        let ball = &mut self.balls[usize::from(number)];
        if world.get::<Ball>(*ball).is_none() {
            *ball = spawn_ball(world, number.into());
        }
        let mut ball = world.entity_mut(*ball);
        let place = centre.or(ball.get::<BodyState>().map(BodyState::position)).unwrap_or_default();
        ball.insert((BodyState::exactly(place, DVec2::ZERO), Spin(0.0), Roll::default(), Parked));
        if centre.is_some() {
            ball.remove::<Parked>();
        }
    }

    /// Finds the balls again, if a snapshot has been restored.
    pub fn refresh(&mut self, world: &mut World) {
        for (entity, &Number(number)) in world.query::<(Entity, &Number)>().iter(world) {
            self.balls[number] = entity;
        }
    }

    /// A ball's number.
    pub fn number_of(&self, entity: Entity) -> Option<u8> {
        (0..).zip(self.balls).find(|&(_, ball)| ball == entity).map(|(number, _)| number)
    }

    /// Each ball as it is in the world, unless it has been despawned.
    pub fn sight(&self, world: &World) -> [Option<Sighting>; BALLS] {
        self.balls.map(|ball| {
            let ball = world.get_entity(ball).ok()?;
            let (state, roll) =
                (ball.get::<BodyState>()?, ball.get::<Roll>().copied().unwrap_or_default());
            Some(Sighting {
                centre: state.position(),
                velocity: state.velocity(),
                roll: roll.0,
                spin: state.spin(),
                parked: ball.contains::<Parked>(),
            })
        })
    }
}

fn spawn_ball(world: &mut World, number: usize) -> Entity {
    let name = if number == 0 { "Cue ball".to_owned() } else { format!("The {number}") };
    let mut ball = world.spawn((Name::new(name), Number(number), Ball::new(RADIUS as f32), Parked));
    PhysicsMaterial::POOL.apply_to(&mut ball);
    ball.id()
}
