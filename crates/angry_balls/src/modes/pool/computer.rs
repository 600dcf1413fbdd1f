//! The computer's turn: it thinks on another thread, lines up where it can be seen to, and shoots.
//! A link's shot is lined up in the same way.

use super::{
    replay::Replay,
    session::{Request, Session},
};
use angry_balls_pool::{CUE_BALL, Decision, Player, Shot, Simulator, decide};
use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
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
    Thinking(Task<Decision>),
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
            Some(Step::Thinking(mut task)) => match check_ready(&mut task) {
                None => Some(Step::Thinking(task)),
                Some(decision) => act_on(decision, &mut session, world),
            },
            Some(Step::LiningUp { from, to, seconds }) => {
                line_up(from, to, seconds, &mut session, world)
            }
        };
        world.insert_resource(Turn { key, step });
    });
}

fn begin(session: &Session, world: &mut World) -> Option<Step> {
    if let Some(shared) = &session.shared {
        return Some(Step::LiningUp { from: session.shot, to: shared.link.shot, seconds: 0.0 });
    }
    let Player::Computer(level) = session.game.player() else { return None };
    let simulator = Simulator::of(world, session.pieces)?;
    let game = session.game.clone();
    let thought = async move { decide(&simulator, &game, level) };
    Some(Step::Thinking(AsyncComputeTaskPool::get().spawn(thought)))
}

fn act_on(decision: Decision, session: &mut Session, world: &mut World) -> Option<Step> {
    let Decision::Shoot { cue_ball, shot } = decision else {
        world.write_message(Request::Pass);
        return None;
    };
    if session.game.may_place(CUE_BALL) {
        session.game.layout[CUE_BALL] = Some(cue_ball);
        session.pieces.put(world, CUE_BALL, Some(cue_ball));
    }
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
    session.shot = Shot { direction, speed: to.speed * eased((seconds - AIMING) / DRAWING), ..to };
    Some(Step::LiningUp { from, to, seconds: seconds + world.resource::<Time>().delta_secs() })
}
