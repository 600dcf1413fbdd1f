//! The computer's turn: it thinks, lines up where it can be seen to, and shoots. A link's shot and a
//! drill's demonstration are lined up in the same way.

use super::{replay::Replay, requests::Request, session::Session, thought::Thought};
use angry_balls_pool::{Decision, Player, Shot, Simulator, Thinking};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

/// How long it takes to line up, and then to draw the stick back, in seconds.
const AIMING: f32 = 0.9;
const DRAWING: f32 = 0.6;

#[derive(Resource, Default)]
pub struct Turn {
    /// The count of shots, and the player, that the step is for.
    key: (u32, usize),
    step: Option<Step>,
}

enum Step {
    Thinking(Thought),
    LiningUp { from: Shot, to: Shot, seconds: f32 },
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Turn>();
}

pub fn take_turn(world: &mut World) {
    let is_held =
        world.resource::<PhysicsClock>().is_paused() || world.resource::<Replay>().is_playing();
    if is_held {
        return;
    }
    let Turn { key: old_key, step } = std::mem::take(&mut *world.resource_mut::<Turn>());
    world.resource_scope(|world, mut session: Mut<Session>| {
        let key = (session.game.shots, session.game.standing.turn);
        if !session.is_aiming() || session.awaits_human() {
            return;
        }
        let step = match step.filter(|_| key == old_key) {
            None => begin(&session, world),
            Some(Step::Thinking(mut thought)) => {
                match thought.go_on(world.resource::<Time>().delta()) {
                    None => Some(Step::Thinking(thought)),
                    Some(decision) => act_on(decision, &mut session, world),
                }
            }
            Some(Step::LiningUp { from, to, seconds }) => {
                line_up(from, to, seconds, &mut session, world)
            }
        };
        world.insert_resource(Turn { key, step });
    });
}

fn begin(session: &Session, world: &mut World) -> Option<Step> {
    if let Some(to) = session.scripted_shot() {
        return Some(Step::LiningUp { from: session.shot, to, seconds: 0.0 });
    }
    let Player::Computer(level) = session.game.player() else { return None };
    let simulator = Simulator::of(world, session.pieces)?;
    Some(Step::Thinking(Thought::new(Thinking::of_turn(simulator, session.game.clone(), level))))
}

fn act_on(decision: Decision, session: &mut Session, world: &mut World) -> Option<Step> {
    let (cue_ball, shot) = match decision {
        Decision::Shoot { cue_ball, shot } => (cue_ball, shot),
        Decision::Choose(choice) => {
            world.write_message(Request::Choose(choice));
            return None;
        }
    };
    session.play_from(cue_ball, world);
    Some(Step::LiningUp { from: session.shot, to: shot, seconds: 0.0 })
}

fn line_up(
    from: Shot,
    to: Shot,
    seconds: f32,
    session: &mut Session,
    world: &mut World,
) -> Option<Step> {
    if seconds >= AIMING + DRAWING {
        session.shot = to;
        session.shoot(world);
        return None;
    }
    let eased = |share: f32| EaseFunction::SmoothStep.sample_clamped(share);
    let direction = from.direction.slerp(to.direction, eased(seconds / AIMING));
    let elevation = to.elevation * eased(seconds / AIMING);
    let speed = to.speed * eased((seconds - AIMING) / DRAWING);
    session.shot = Shot { direction, elevation, speed, ..to };
    Some(Step::LiningUp { from, to, seconds: seconds + world.resource::<Time>().delta_secs() })
}
