//! What a player can do at the table, beside aiming.

use super::{
    camera::input::{view_action, zoom_action},
    coach::{
        self, Coach,
        drills::{self, Attempt, DrillList},
    },
    commentary, friend,
    guide::{Detail, Guide},
    keeping,
    menu::Menu,
    replay::Replay,
    requests::{Request, Undos},
    session::{Phase, Session},
};
use crate::{
    platform::fresh_seed,
    shell::{action::Action, sound, stage::Stage},
};
use angry_balls_pool::{Choice, DRILLS};
use bevy::prelude::*;
use bevy_egui::egui::Key;
use bevy_physics_toy::prelude::*;

const SLOW_MOTION: f32 = 0.25;

/// Whether the player may handle the stick.
pub fn may_aim(world: &World) -> bool {
    world.resource::<Session>().awaits_human() && !world.resource::<Replay>().is_playing()
}

/// Whether there is no shot to set up: the game or the drill is over, or the shot is a friend's.
pub fn is_watching(world: &World) -> bool {
    let session = world.resource::<Session>();
    session.shared.is_some()
        || friend::actions::of_turn(world).is_some()
        || session.game.standing.winner.is_some()
        || session.drill.as_ref().is_some_and(|attempt| attempt.outcome.is_some())
}

fn ask(world: &mut World, request: Request) {
    world.write_message(request);
}

/// What can be done next. The first is the main thing.
pub fn of_turn(world: &World) -> Vec<Action> {
    if let Some(actions) = friend::actions::of_turn(world) {
        return actions;
    }
    let session = world.resource::<Session>();
    let game = &session.game;
    if let Some(shared) = &session.shared {
        return vec![
            Action::new("Watch again", Key::Space, watch_again).main(),
            Action::new("Play on", Key::Enter, keeping::play_on)
                .only_if(shared.is_played, "The shot has not ended yet"),
            own_game(Key::Y),
        ];
    }
    if game.standing.winner.is_some() {
        let label = if game.race_winner().is_some() { "Play again" } else { "Next game" };
        return vec![Action::new(label, Key::Enter, play_again).main()];
    }
    if let Some(attempt) = session.drill.as_ref().filter(|attempt| attempt.outcome.is_some()) {
        return after_drill(attempt);
    }
    let may_aim = may_aim(world);
    let shoot = Action::new("Shoot", Key::Space, |world| ask(world, Request::Shoot));
    let mut actions = vec![shoot.main().only_if(may_aim, "It is not your shot yet")];
    if !may_aim {
        return actions;
    }
    if game.standing.may_push_out {
        let toggle = |world: &mut World| world.resource_mut::<Session>().shot.push_out ^= true;
        actions.push(Action::new("Push out", Key::X, toggle).selected(session.shot.push_out));
    }
    actions.extend(game.choices().iter().copied().map(choose));
    actions.extend(session.drill.as_ref().map(|_| show_me()));
    actions
}

/// A choice has the same key whatever is offered beside it.
fn choose(choice: Choice) -> Action {
    let (key, run): (Key, fn(&mut World)) = match choice {
        Choice::HandBack => (Key::H, |world| ask(world, Request::Choose(Choice::HandBack))),
        Choice::Rerack => (Key::H, |world| ask(world, Request::Choose(Choice::Rerack))),
        Choice::Respot => (Key::H, |world| ask(world, Request::Choose(Choice::Respot))),
        Choice::PutBack => (Key::Y, |world| ask(world, Request::Choose(Choice::PutBack))),
        Choice::RerackForOther => {
            (Key::Y, |world| ask(world, Request::Choose(Choice::RerackForOther)))
        }
    };
    Action::new(commentary::choice_label(choice), key, run)
}

pub fn own_game(key: Key) -> Action {
    Action::new("My own game", key, |world| {
        world.resource_mut::<Stage>().request(|world| keeping::resume(world, default()));
    })
}

fn show_me() -> Action {
    Action::new("Show me", Key::F, |world| ask(world, Request::Drill { is_demonstration: true }))
}

fn after_drill(attempt: &Attempt) -> Vec<Action> {
    let label = if attempt.is_demonstration { "Your try" } else { "Try again" };
    let again = Action::new(label, Key::Space, |world| {
        ask(world, Request::Drill { is_demonstration: false })
    });
    let next = Action::new("Next drill", Key::Enter, |world| {
        let drill = world.resource::<Session>().drill.as_ref();
        let next = drill.map_or(0, |attempt| (attempt.index + 1) % DRILLS.len());
        world.resource_mut::<Stage>().request(move |world| drills::open(world, next));
    });
    vec![again.main(), show_me(), next]
}

/// The help that can be had with a shot, and what can be done to the table.
pub fn of_shot(world: &World) -> Vec<Action> {
    let (session, coach) = (world.resource::<Session>(), world.resource::<Coach>());
    let game = &session.game;
    let if_aiming = |action: Action| action.only_if(may_aim(world), "It is not your shot yet");
    let mut actions = Vec::new();
    if session.drill.is_some() {
        actions.push(own_game(Key::Y));
    } else if is_watching(world) {
        return actions;
    } else if session.allows_help() {
        actions.push(if_aiming(
            Action::new("Hint", Key::F, coach::ask_for_hint).selected(coach.is_thinking()),
        ));
    }
    if !game.table.pockets().is_empty() && session.allows_help() {
        let toggle = |world: &mut World| world.resource_mut::<Coach>().shows_window ^= true;
        actions.push(Action::new("Pot window", Key::K, toggle).selected(coach.shows_window));
    }
    if game.needs_call() {
        let toggle = |world: &mut World| world.resource_mut::<Session>().shot.safety ^= true;
        actions
            .push(if_aiming(Action::new("Safety", Key::X, toggle).selected(session.shot.safety)));
    }
    if session.is_practice() {
        let undo = Action::new("Undo", Key::U, |world| ask(world, Request::Undo));
        actions.extend([
            undo.only_if(!world.resource::<Undos>().0.is_empty(), "There is nothing to undo"),
            Action::new("Rack", Key::N, |world| ask(world, Request::Rack)),
            Action::new("Clear", Key::X, |world| ask(world, Request::Clear)),
        ]);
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
    let game = world.resource::<Session>().game.next(fresh_seed());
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
    let is_own_table = session.remote.is_none();
    let mut actions = friend::actions::of_table(world);
    if is_own_table {
        actions.push(Action::new("New game, saves…", Key::O, Menu::toggle));
    }
    actions.push(friend::actions::play_a_friend());
    if is_own_table {
        actions.push(Action::new("Drills", Key::J, |world| {
            world.resource_mut::<DrillList>().is_open ^= true
        }));
    }
    actions.extend([
        view_action(world),
        zoom_action(world, "Zoom"),
        replay_at(Action::new("Replay", Key::R, |world| toggle_replay(world, 1.0)), 1.0),
        replay_at(
            Action::new("Slowly", Key::T, |world| toggle_replay(world, SLOW_MOTION)),
            SLOW_MOTION,
        ),
    ]);
    if is_own_table {
        let is_paused = world.resource::<PhysicsClock>().is_paused();
        actions.push(Action::new("Pause", Key::P, toggle_pause).selected(is_paused));
        #[cfg(target_family = "wasm")]
        actions.push(Action::new("Link to my shot", Key::L, super::sharing::share_last_shot));
    }
    actions.push(sound::mute_action(world));
    // Last, since its width changes.
    actions.extend(session.allows_help().then(|| Action::new(guide, Key::V, next_guide)));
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
