//! The table and its balls as entities.

use super::{Balls, Sighting};
use crate::table::{BALLS, Layout, Table};
use bevy::{math::DVec2, prelude::*};
use bevy_physics_toy::prelude::*;

/// The tick rate at which the cloth is true to half a percent.
pub const TICK_HZ: f64 = 512.0;

/// With it, a rolling ball leaves a rail at 0.95 of its speed at 1 m/s, and 0.8 at 3.5, as measured ones do.
const CUSHION_FADE: f32 = 0.26;

/// Lets snapshots keep a table's balls. Add it after `PhysicsToyPlugin`.
#[derive(Clone, Debug, Default)]
pub struct PoolPlugin;

impl Plugin for PoolPlugin {
    fn build(&self, app: &mut App) {
        app.keep_component::<Number>();
    }
}

/// The entities of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pieces {
    /// Its size.
    pub table: Table,
    /// By number. A ball that the table does not have is a placeholder.
    pub balls: [Entity; BALLS],
    /// As in [`Table::cushions`]: each one's line, and any round jaws. The rest are placeholders.
    pub cushions: [[Entity; 3]; 6],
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
        let cloth = match table {
            Table::Snooker => Cloth::default().with_sliding(0.212),
            // Its slate is heated.
            Table::Carom => Cloth::default().with_rolling(0.007),
            _ => Cloth::default(),
        };
        world.insert_resource(cloth.with_cushion_fade(CUSHION_FADE));
        let nose = (0.5 * table.rail_height() / table.radius()) as f32;
        let bed = Rect::from_center_half_size(Vec2::ZERO, table.half_size().as_vec2());
        let holes = table
            .pockets()
            .iter()
            .map(|pocket| Hole { centre: pocket.hole.as_vec2(), radius: pocket.radius as f32 });
        let rails = Rails { bed, width: Table::RAIL_WIDTH as f32, height: nose };
        world.insert_resource(TableTop { pockets: holes.collect(), rails: Some(rails) });

        let mut rubber = material_of(table).wall_surface();
        rubber.restitution = 1.0;
        rubber.restitution_rule = CombineRule::Max;
        let traits = (Name::new("Cushion"), rubber, Cushion { nose });
        let mut cushions = [[Entity::PLACEHOLDER; 3]; 6];
        for ([line, jaws @ ..], shape) in cushions.iter_mut().zip(table.cushions()) {
            let points = if shape.round_jaws.is_some() { &shape.nose[..] } else { &shape.outline };
            *line = world
                .spawn((
                    traits.clone(),
                    Chain::open(Vec::from_iter(points.iter().map(|point| point.as_vec2()))),
                ))
                .id();
            for (jaw, (centre, radius)) in
                jaws.iter_mut().zip(shape.round_jaws.into_iter().flatten())
            {
                *jaw = world
                    .spawn((traits.clone(), Wall::circle(centre.as_vec2(), radius as f32)))
                    .id();
            }
        }
        let mut balls = [Entity::PLACEHOLDER; BALLS];
        (0..table.ball_count())
            .for_each(|number| balls[usize::from(number)] = spawn_ball(world, table, number));
        Self { table, cushions, balls }
    }

    /// Puts every ball at rest where the layout has it, and parks the others. One that has been
    /// despawned is replaced.
    pub fn arrange(&mut self, world: &mut World, layout: &Layout) {
        for number in 0..self.table.ball_count() {
            self.put(world, number, layout[number]);
        }
    }

    /// As [`Self::arrange`], for one ball.
    pub fn put(&mut self, world: &mut World, number: u8, centre: Option<DVec2>) {
        let ball = &mut self.balls[usize::from(number)];
        if world.get::<Ball>(*ball).is_none() {
            *ball = spawn_ball(world, self.table, number);
        }
        let mut ball = world.entity_mut(*ball);
        let place = centre.or(ball.get::<BodyState>().map(BodyState::position)).unwrap_or_default();
        ball.insert((
            BodyState::exactly(place, DVec2::ZERO),
            Spin(0.0),
            Roll::default(),
            Hop::default(),
            Parked,
        ));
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
        (0..self.table.ball_count())
            .zip(self.balls)
            .find(|&(_, ball)| ball == entity)
            .map(|(number, _)| number)
    }

    /// Each ball as it is in the world, unless it has been despawned.
    pub fn sight(&self, world: &World) -> Balls {
        self.balls.map(|ball| {
            let ball = world.get_entity(ball).ok()?;
            let (state, roll) =
                (ball.get::<BodyState>()?, ball.get::<Roll>().copied().unwrap_or_default());
            Some(Sighting {
                centre: state.position(),
                velocity: state.velocity(),
                roll: roll.0,
                spin: state.spin(),
                hop: ball.get().copied().unwrap_or_default(),
                parked: ball.contains::<Parked>(),
            })
        })
    }
}

fn material_of(table: Table) -> PhysicsMaterial {
    if table == Table::Snooker { PhysicsMaterial::SNOOKER } else { PhysicsMaterial::POOL }
}

fn spawn_ball(world: &mut World, table: Table, number: u8) -> Entity {
    let mut name = table.ball_name(number).replace("the cue", "cue");
    name[..1].make_ascii_uppercase();
    let mut ball = world.spawn((
        Name::new(name),
        Number(number.into()),
        Ball::new(table.radius() as f32),
        Parked,
    ));
    material_of(table).apply_to(&mut ball);
    ball.insert(Mass(table.mass() as f32)).id()
}
