//! The classic table. Any scene with an arena and a cue is played as one.
//!
//! Sizes and speeds here are in radii of the cue ball, so a scene may use any unit.

mod controls;
mod cue;

mod guide;
mod hand;
mod log;
mod log_panel;
mod placing;
#[cfg(test)]
mod tests;

use crate::{felt, play::stage::Scenery};
use bevy::prelude::*;
use bevy_physics_toy::{prelude::*, scene::SpawnedScene};
pub use controls::{hint, options, shoot_button};
pub use log_panel::log_panel;
use std::ops::RangeInclusive;

/// The slowest and the fastest shot, in radii a second.
const SPEEDS: RangeInclusive<f32> = 5.0..=200.0;

#[derive(Resource)]
pub struct Table {
    cue_ball: Entity,
    radius: f32,
    /// Inside the cushions.
    bed: Rect,
    /// The stick as it waits for the next shot.
    aim: CueStick,
    stick_paint: Paint,
    hold: Option<hand::Hold>,
    /// Where the pointer was last seen.
    pointer: Option<Vec2>,
    targets_added: usize,
    log: log::Log,
}

/// What the buttons and keys ask for.
#[derive(Message, Clone, Copy)]
enum Request {
    Shoot,
    AddTarget,
    /// Radians anticlockwise.
    Turn(f32),
    SetSpeed(f32),
}

/// The table's rules and input, which need no renderer.
pub fn plugin(app: &mut App) {
    app.add_message::<Request>().add_systems(
        Update,
        (
            cue::read_stick,
            hand::follow_gestures,
            hand::carry_ball,
            placing::add_targets,
            cue::tend_stick,
            log::record_hits,
        )
            .chain()
            .in_set(TableSystems)
            .run_if(resource_exists::<Table>),
    );
}

pub fn looks_plugin(app: &mut App) {
    let is_undrawn = resource_exists::<Table>.and_then(not(any_with_component::<Scenery>));
    app.add_plugins((guide::plugin, controls::plugin))
        .add_systems(Update, draw_table.run_if(is_undrawn));
}

fn draw_table(mut commands: Commands, table: Res<Table>) {
    let bed = table.bed.half_size() / table.radius;
    let shapes = [felt::wood(bed), felt::cushions(bed), felt::felt(bed), felt::markings(bed)];
    felt::spawn(&mut commands, shapes.into_iter().flatten(), table.bed.center(), table.radius);
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct TableSystems;

impl Table {
    /// Takes over a scene's arena and cue, if it has both.
    pub fn set_up(world: &mut World, scene: &SpawnedScene) -> Option<Self> {
        let (arena, cue) = (scene.arena?, scene.cue?);
        let mut aim = *world.get::<CueStick>(cue)?;
        aim.swinging = false;
        let table = Self {
            cue_ball: aim.ball,
            radius: world.get::<Ball>(aim.ball)?.radius,
            bed: world.get::<Arena>(arena)?.bounds,
            aim,
            stick_paint: *world.get::<Paint>(cue)?,
            hold: None,
            pointer: None,
            targets_added: 0,
            log: default(),
        };
        world.despawn(cue);
        world.entity_mut(arena).remove::<WallPaint>();
        Some(table)
    }

    /// The table with its rails, and some floor.
    pub fn view(&self) -> Rect {
        self.bed.inflate((felt::RAIL_WIDTH + 0.8) * self.radius)
    }

    fn speeds(&self) -> RangeInclusive<f32> {
        SPEEDS.start() * self.radius..=SPEEDS.end() * self.radius
    }

    /// Where the centre of a ball can be.
    fn room_for(&self, radius: f32) -> Rect {
        self.bed.inflate(-radius)
    }
}

/// A ball as the player sees it.
#[derive(Clone, Copy)]
struct Disc {
    entity: Entity,
    centre: Vec2,
    radius: f32,
}

type Balls<'w, 's> = Query<'w, 's, (Entity, &'static Ball, &'static Transform)>;

fn discs(balls: &Balls) -> Vec<Disc> {
    let disc = |(entity, ball, transform): (Entity, &Ball, &Transform)| Disc {
        entity,
        centre: transform.translation.truncate(),
        radius: ball.radius,
    };
    balls.iter().map(disc).collect()
}
