//! The line that tells the player what to do with the table, or why it does not answer.

use super::{
    camera::Rig,
    coach,
    guide::Guide,
    hand::Hold,
    replay::Replay,
    session::{Phase, Session},
};
use angry_balls_pool::{Recorder, TICK_HZ};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

/// Few shots last this many seconds, unless the inspector has changed the physics.
const LONG_SHOT: f64 = 9.0;

/// Whatever is out of the ordinary.
pub fn warning(world: &World) -> Option<String> {
    let session = world.resource::<Session>();
    let outlook = world.resource::<Guide>().outlook.as_ref();
    if world.resource::<Replay>().is_playing() {
        Some("This is a replay. Press on the table to stop it.".into())
    } else if world.resource::<PhysicsClock>().is_paused() {
        Some("Paused. Press Pause again to go on.".into())
    } else if !world.resource::<Behaviours>().is_enabled(CUE_SHOT) {
        Some("Cue shot is switched off in the inspector, so shots wait.".into())
    } else if let Phase::Rolling(_, ticks) = session.phase
        && ticks as f64 > LONG_SHOT * TICK_HZ
    {
        let left = Recorder::LONGEST - ticks as f64 / TICK_HZ;
        Some(format!("If the balls do not stop, the shot ends in {left:.0} s."))
    } else if session.awaits_human() && Tip::at(session.shot.tip).miscues() {
        Some("The tip is outside the ring, and will miscue.".into())
    } else {
        let behaviour = outlook?.left_out.first()?;
        Some(format!("The guide does not allow for {}.", behaviour.name()))
    }
}

/// The aims and the speeds that pot, if the player has asked for them.
pub fn window(world: &World) -> Option<String> {
    let session = world.resource::<Session>();
    let game = &session.game;
    let outlook = world.resource::<Guide>().outlook.as_ref().filter(|_| session.allows_help())?;
    let is_wanted =
        world.resource::<coach::Coach>().shows_window && !game.table.pockets().is_empty();
    match &outlook.window {
        _ if !is_wanted || game.standing.is_break => None,
        Some(window) => Some(coach::of_window(window, game.table)),
        None => Some("No aim near this one pots a ball.".into()),
    }
}

/// How to take a shot.
pub fn instruction(world: &World, is_for_fingers: bool) -> Option<&'static str> {
    let session = world.resource::<Session>();
    let instruction = match world.resource::<Hold>() {
        _ if !session.awaits_human() => return None,
        Hold::Stick(_) => "Let go to shoot, or push the stick forward again to cancel.",
        Hold::Aim | Hold::Butt { .. } | Hold::Turn { .. } if is_for_fingers => {
            "For fine aim, tap the curved arrows."
        }
        Hold::Aim | Hold::Butt { .. } | Hold::FineAim { .. } | Hold::Turn { .. } => {
            "For fine aim, drag with Shift or the right button, or use the arrow keys."
        }
        _ if !world.resource::<Rig>().is_above() => {
            "Drag on the table to aim, and beside it to walk round. Pull the stick back and let go to shoot."
        }
        _ if session.may_place(session.game.cue()) => {
            "Drag the cue ball to place it. Press on the cloth to aim. Pull the stick back and let go to shoot."
        }
        _ if session.game.needs_call() => {
            "Press on the cloth to aim. Pull the stick back and let go to shoot. Press a pocket to call it."
        }
        _ => "Press on the cloth to aim. Pull the stick back and let go to shoot.",
    };
    Some(instruction)
}
