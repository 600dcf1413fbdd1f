//! What a player can do at the table, beside aiming.

use super::{
    guide::{Detail, Guide},
    keeping,
    menu::Menu,
    replay::Replay,
    session::{Phase, Request, Session, Undos},
};
use crate::shell::{action::Action, sound, stage::Stage};
use angry_balls_pool::Kind;
use bevy::prelude::*;
use bevy_egui::egui::Key;
use bevy_physics_toy::prelude::*;

const SLOW_MOTION: f32 = 0.25;

/// Whether the player may handle the stick.
pub fn may_aim(world: &World) -> bool {
    world.resource::<Session>().awaits_human() && !world.resource::<Replay>().is_playing()
}

/// Whether there is no shot to set up: the game is over, or is a friend's.
pub fn is_watching(world: &World) -> bool {
    let session = world.resource::<Session>();
    session.shared.is_some() || session.game.standing.winner.is_some()
}

/// What can be done next. The first is the main thing.
pub fn of_turn(world: &World) -> Vec<Action> {
    let session = world.resource::<Session>();
    let standing = session.game.standing;
    if let Some(shared) = &session.shared {
        return vec![
            Action::new("Watch again", Key::Space, watch_again).main(),
            Action::new("Play on", Key::Enter, keeping::play_on)
                .only_if(shared.is_played, "The shot has not ended yet"),
            Action::new("My own game", Key::Y, |world| {
                world.resource_mut::<Stage>().request(|world| keeping::resume(world, default()));
            }),
        ];
    }
    if standing.winner.is_some() {
        return vec![Action::new("Play again", Key::Enter, play_again).main()];
    }
    let may_aim = may_aim(world);
    let shoot = Action::new("Shoot", Key::Space, |world| _ = world.write_message(Request::Shoot));
    let mut actions = vec![shoot.main().only_if(may_aim, "It is not your shot yet")];
    if may_aim && standing.may_push_out {
        let toggle = |world: &mut World| world.resource_mut::<Session>().shot.push_out ^= true;
        actions.push(Action::new("Push out", Key::X, toggle).selected(session.shot.push_out));
    }
    if may_aim && standing.may_pass {
        actions
            .push(Action::new("Hand back", Key::H, |world| _ = world.write_message(Request::Pass)));
    }
    actions
}

fn watch_again(world: &mut World) {
    if let Some(shared) = world.resource::<Session>().shared.clone() {
        let open = move |world: &mut World| keeping::open_shared(world, shared.link);
        world.resource_mut::<Stage>().request(open);
    }
}

fn play_again(world: &mut World) {
    let game = keeping::rematch(&world.resource::<Session>().game);
    world.resource_mut::<Stage>().request(move |world| keeping::open(world, game));
}

/// What can be done at any time.
pub fn of_game(world: &World) -> Vec<Action> {
    let session = world.resource::<Session>();
    let replay = world.resource::<Replay>();
    let can_replay = matches!(session.phase, Phase::Aiming) && replay.is_ready();
    let replay_at = |action: Action, speed| {
        action.selected(replay.speed() == Some(speed)).only_if(can_replay, "No shot has ended yet")
    };
    let guide = match world.resource::<Guide>().detail {
        Detail::GhostBall => "Guide: ghost ball",
        Detail::FullPaths => "Guide: full paths",
        Detail::Off => "Guide: off",
    };
    let mut actions = vec![
        Action::new("New game, saves…", Key::O, Menu::toggle),
        replay_at(Action::new("Replay", Key::R, |world| toggle_replay(world, 1.0)), 1.0),
        replay_at(
            Action::new("Slowly", Key::T, |world| toggle_replay(world, SLOW_MOTION)),
            SLOW_MOTION,
        ),
        Action::new("Pause", Key::P, toggle_pause)
            .selected(world.resource::<PhysicsClock>().is_paused()),
    ];
    if session.game.kind == Kind::Practice {
        let undo = Action::new("Undo", Key::U, |world| _ = world.write_message(Request::Undo));
        actions.push(undo.only_if(!world.resource::<Undos>().0.is_empty(), "No shot to undo"));
    }
    #[cfg(target_family = "wasm")]
    actions.push(Action::new("Link to my shot", Key::L, super::sharing::share_last_shot));
    actions.push(sound::mute_action(world));
    // Last, since its width changes.
    actions.push(Action::new(guide, Key::V, next_guide));
    actions
}

fn toggle_replay(world: &mut World, speed: f32) {
    world.resource_mut::<Replay>().toggle(speed);
}

fn toggle_pause(world: &mut World) {
    let mut clock = world.resource_mut::<PhysicsClock>();
    let is_paused = clock.is_paused();
    clock.set_paused(!is_paused);
}

fn next_guide(world: &mut World) {
    let mut guide = world.resource_mut::<Guide>();
    guide.detail = match guide.detail {
        Detail::GhostBall => Detail::FullPaths,
        Detail::FullPaths => Detail::Off,
        Detail::Off => Detail::GhostBall,
    };
}
