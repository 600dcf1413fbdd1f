//! The classic table. Any scene with an arena and a cue is played as one.
//!
//! Sizes and speeds here are in radii of the cue ball as the scene began, so a scene may use any unit.

mod controls;
mod cue;
mod guide;
mod hand;
mod log;
mod log_panel;
mod looks;
mod placing;
mod preview;
#[cfg(test)]
mod tests;

use crate::felt;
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
    /// Whether it has a left, a right, a bottom and a top rail.
    rails: [bool; 4],
    /// The stick as it waits for the next shot.
    aim: CueStick,
    stick_paint: Paint,
    /// A press that is down. It takes hold only once it is dragged.
    press: Option<hand::Press>,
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
    /// Near this point, or else where a rack would be.
    AddTarget(Option<Vec2>),
    /// Radians anticlockwise.
    Turn(f32),
    SetSpeed(f32),
}

/// The table's rules and input, which need no renderer.
pub fn plugin(app: &mut App) {
    app.add_plugins(controls::plugin);
    app.add_message::<Request>().init_resource::<preview::Preview>().add_systems(
        Update,
        (
            read_rails,
            cue::read_stick,
            hand::follow_gestures,
            hand::carry_ball,
            placing::add_targets,
            cue::tend_stick,
            log::record_hits,
            preview::update,
        )
            .chain()
            .in_set(TableSystems)
            .run_if(resource_exists::<Table>),
    );
}

pub fn looks_plugin(app: &mut App) {
    app.add_plugins((guide::plugin, looks::plugin));
}

/// The inspector can move the rails, or take them away.
fn read_rails(
    mut table: ResMut<Table>,
    arenas: Query<(&Arena, Option<&Transform>), (Without<Parked>, Without<WallPaint>)>,
) {
    let Some((arena, place)) = arenas.iter().next() else {
        table.rails = [false; 4];
        return;
    };
    table.rails = [arena.left, arena.right, arena.bottom, arena.top].map(|side| side.is_some());
    let offset = place.map_or(Vec2::ZERO, |place| place.translation.truncate());
    let bed = Rect { min: arena.bounds.min + offset, max: arena.bounds.max + offset };
    // lyon cannot draw every size that can be typed.
    let radii = bed.size() / table.radius;
    if radii.min_element() > 0.0 && radii.max_element() < 1e5 {
        table.bed = bed;
    }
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
            rails: [true; 4],
            aim,
            stick_paint: *world.get::<Paint>(cue)?,
            press: None,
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
