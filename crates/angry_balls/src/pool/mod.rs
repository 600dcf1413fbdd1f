//! Pool in the window: practice, 8-ball and 9-ball.

mod celebration;
mod commentary;
mod computer;
mod controls;
mod faces;
mod furniture;
mod guide;
mod hand;
mod looks;
mod menu;
mod noises;
mod replay;
mod scoreboard;
mod session;
#[cfg(any(test, target_family = "wasm"))]
pub mod sharing;
#[cfg(test)]
mod tests;

use crate::{platform::fresh_seed, play::theme};
use angry_balls_pool::{Game, Kind, Level, Pieces, Player, PoolPlugin, Shot, Table};
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_physics_toy::{
    inspector::{Inspector, Tool},
    prelude::*,
    scene::{PhysicsScene, SceneFile, SceneOpened},
};
pub use session::Session;

/// The panel beside the table on a phone that is held sideways, in points.
const SIDE_WIDTH: f32 = 316.0;

/// The game that was left for another scene, and is taken up again on coming back.
#[derive(Resource)]
struct Shelved(Game);

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PoolSystems;

/// The game and its input, which need no renderer.
pub fn plugin(app: &mut App) {
    let playing = resource_exists::<Session>;
    app.add_plugins((
        PoolPlugin,
        session::plugin,
        hand::plugin,
        replay::plugin,
        noises::plugin,
        guide::plugin,
        computer::plugin,
    ))
    .add_systems(
        Update,
        (
            session::tend_balls,
            hand::follow_gestures,
            computer::take_turn,
            session::carry_out,
            session::tend_stick,
            guide::foresee,
            replay::advance,
            looks::follow_edits,
            celebration::launch,
        )
            .chain()
            .in_set(PoolSystems)
            .run_if(playing),
    )
    .add_systems(
        PhysicsTick,
        (
            session::begin_rolling,
            noises::listen,
            looks::follow_tick,
            replay::record,
            session::watch_shot,
        )
            .chain()
            .after(PhysicsSystems::Report)
            .run_if(playing),
    )
    .add_observer(|opened: On<SceneOpened>, mut commands: Commands| {
        let restarted = opened.restarted;
        commands.queue(move |world: &mut World| leave_or_restart(world, restarted));
    });
}

pub fn looks_plugin(app: &mut App) {
    app.add_plugins((furniture::plugin, faces::plugin, menu::plugin))
        .add_systems(Update, guide::draw.after(PoolSystems).run_if(resource_exists::<Session>));
}

pub fn new_game(kind: Kind) -> Game {
    Game::new(
        kind,
        Table::SevenFoot,
        [Player::Human, Player::Computer(Level::Medium)],
        fresh_seed(),
    )
}

/// Comes back to the game that was left, or starts one.
pub fn take_up(world: &mut World) {
    if !world.contains_resource::<Session>() {
        let game =
            world.remove_resource::<Shelved>().map_or_else(|| new_game(Kind::EightBall), |it| it.0);
        open(world, game);
    }
}

pub fn open(world: &mut World, game: Game) {
    let Rect { min, max } = furniture::view(game.table);
    let stage =
        format!("(title: \"Pool\", view: (min: {:?}, max: {:?}))", (min.x, min.y), (max.x, max.y));
    world.resource_mut::<SceneFile>().close();
    if let Err(error) = stage.parse().and_then(|scene: PhysicsScene| scene.open(world)) {
        return error!("{error}");
    }
    Session::set_up(world, game);
    world.resource_mut::<PhysicsClock>().set_paused(false);
    if let Some(mut inspector) = world.get_resource_mut::<Inspector>() {
        // A click on a ball is for aiming at it.
        (inspector.tool, inspector.follows_clicks) = (Tool::Play, false);
    }
}

/// Opens a game, and plays this shot in it for whoever is up.
pub fn open_with_shot(world: &mut World, game: Game, shot: Shot) {
    open(world, game);
    if let Some(mut session) = world.get_resource_mut::<Session>() {
        session.given = Some(shot);
    }
}

/// A restart puts the physics back as it was, and keeps the game.
fn leave_or_restart(world: &mut World, restarted: bool) {
    let Some(Session { game, .. }) = world.remove_resource() else { return };
    Pieces::remove_pockets(world);
    if restarted {
        Session::set_up(world, game);
    } else {
        world.insert_resource(Shelved(game));
    }
}

/// Returns whether the table is in reach, and not behind the menu.
pub fn panels(ui: &mut egui::Ui, world: &mut World, frame: egui::Frame) -> bool {
    if theme::is_phone_sized(ui.ctx()) && ui.available_width() > ui.available_height() {
        let beside = egui::Panel::left("pool").exact_size(SIDE_WIDTH).resizable(false);
        beside.frame(frame).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                scoreboard::show(ui, world);
                controls::show(ui, world);
            });
        });
    } else {
        egui::Panel::top("scoreboard").frame(frame).show(ui, |ui| scoreboard::show(ui, world));
        egui::Panel::bottom("cue").frame(frame).show(ui, |ui| controls::show(ui, world));
    }
    let is_in_reach = !world.resource::<menu::Menu>().open;
    menu::show(ui.ctx(), ui.available_rect_before_wrap(), world);
    is_in_reach
}
