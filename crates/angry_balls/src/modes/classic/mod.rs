//! The classic table. Any scene with an arena and a cue is played as one.
//!
//! Sizes and speeds here are in radii of the cue ball as the scene began, so a scene may use any unit.

mod controls;
mod cue;
mod felt;
mod guide;
mod hand;
mod log;
mod log_panel;
mod looks;
mod placing;
mod preview;
#[cfg(test)]
mod tests;

use super::{
    Mode, panels,
    scene_bar::{self, SceneBar},
};
use crate::shell::{
    stage::{Keeping, Stage},
    theme,
};
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_physics_toy::{
    inspector::{Inspector, Tool},
    prelude::*,
    scene::{RunningScene, SpawnedScene},
};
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
    app.add_plugins(controls::plugin)
        .add_systems(OnEnter(Mode::Classic), set_up)
        .add_systems(OnExit(Mode::Classic), |world: &mut World| {
            _ = world.remove_resource::<Table>()
        });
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
            .run_if(in_state(Mode::Classic)),
    );
}

pub fn looks_plugin(app: &mut App) {
    app.add_plugins((guide::plugin, looks::plugin));
}

pub fn wants_scene(world: &World) -> bool {
    Table::of(world).is_some()
}

/// Takes over the scene's arena and cue.
fn set_up(world: &mut World) {
    let Some(table) = Table::of(world) else { return };
    let &SpawnedScene { arena: Some(arena), cue: Some(cue), .. } =
        world.resource::<RunningScene>().spawned()
    else {
        return;
    };
    world.despawn(cue);
    world.entity_mut(arena).remove::<WallPaint>();
    let mut stage = world.resource_mut::<Stage>();
    stage.view = table.view();
    stage.keeping = Keeping::Restored;
    if !stage.has_restarted
        && let Some(mut inspector) = world.get_resource_mut::<Inspector>()
    {
        inspector.tool = Tool::Play;
    }
    world.insert_resource(table);
}

pub fn show(ui: &mut egui::Ui, world: &mut World, frame: egui::Frame) {
    if !panels::are_any(world.resource()) {
        log_panel::log_panel(ui, world, frame);
    }
    let bar =
        SceneBar { after_reset: controls::shoot_button, after_pause: controls::options, hint };
    scene_bar::show(ui, world, frame, bar);
}

fn hint(context: &egui::Context, world: &mut World) -> String {
    if !world.resource::<PhysicsClock>().is_paused() {
        controls::hint(world)
    } else if theme::is_for_fingers(context) {
        "Paused. Step and Back, in the inspector, move by one tick.".to_owned()
    } else {
        "Paused. P resumes, N runs one tick, and B goes back one.".to_owned()
    }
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
    /// The running scene as a table, if it has an arena and a cue.
    fn of(world: &World) -> Option<Self> {
        let scene = world.resource::<RunningScene>().spawned();
        let arena = scene.arena?;
        let cue = scene.cue?;
        let mut aim = *world.get::<CueStick>(cue)?;
        aim.swinging = false;
        Some(Self {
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
        })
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
