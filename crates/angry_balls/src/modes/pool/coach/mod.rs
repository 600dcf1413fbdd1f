//! The coach: hints, the window of aim, drills, and a newcomer's first lesson.

pub mod drills;
pub mod first_lesson;
mod words;

use super::{session::Session, thought::Thought};
use crate::shell::view::View;
use angry_balls_pool::{Decision, Game, Shot, Simulator, Thinking};
use bevy::prelude::*;
pub use words::of_window;

const HINT: &str = "Hint: ";

#[derive(Resource, Default)]
pub struct Coach {
    /// Whether the player wants to see the window of aim.
    pub shows_window: bool,
    /// With the game that it is for.
    hint: Option<(Game, Hint)>,
}

enum Hint {
    Coming(Thought),
    Given(Shot),
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Coach>().add_plugins(drills::plugin);
}

impl Coach {
    pub fn is_thinking(&self) -> bool {
        matches!(self.hint, Some((_, Hint::Coming(_))))
    }

    /// Whether the stick is still as the hint set it.
    pub fn is_showing_hint(&self, session: &Session) -> bool {
        matches!(self.hint, Some((_, Hint::Given(shot))) if shot == session.shot)
    }

    pub fn forget_hint(&mut self) {
        self.hint = None;
    }
}

pub fn ask_for_hint(world: &mut World) {
    let session = world.resource::<Session>();
    let game = session.game.clone();
    let Some(simulator) = Simulator::of(world, session.pieces) else { return };
    // In practice, the player has put the cue ball where it is wanted.
    let mut fixed = game.clone();
    fixed.standing.hand.take_if(|_| game.kind == angry_balls_pool::Kind::Practice);
    let thought = Thought::new(Thinking::of_hint(simulator, fixed));
    world.resource_mut::<Coach>().hint = Some((game, Hint::Coming(thought)));
}

/// Sets the stick to the hint when that comes, unless the table has changed since. Its words go
/// when the player aims elsewhere.
pub fn give_hint(world: &mut World) {
    let Some((game, mut hint)) = world.resource_mut::<Coach>().hint.take() else { return };
    world.resource_scope(|world, mut session: Mut<Session>| {
        if !session.awaits_human() || session.game != game {
            return;
        }
        if matches!(hint, Hint::Given(shot) if shot.direction != session.shot.direction) {
            if session.news.0.starts_with(HINT) {
                session.news = default();
            }
            return;
        }
        let frame = world.resource::<Time>().delta();
        if let Hint::Coming(thought) = &mut hint
            && let Some(decision) = thought.go_on(frame)
        {
            session.follow_hint(decision, world);
            hint = Hint::Given(session.shot);
        }
        world.resource_mut::<Coach>().hint = Some((session.game.clone(), hint));
    });
}

impl Session {
    fn follow_hint(&mut self, decision: Decision, world: &mut World) {
        let advice = match decision {
            Decision::Choose(choice) => words::of_choice(choice),
            Decision::Shoot { cue_ball, shot } => {
                self.play_from(cue_ball, world);
                self.shot = shot;
                self.called = default();
                let record =
                    Simulator::of(world, self.pieces).map(|it| it.play(&self.game.layout, &shot));
                words::of_hint(
                    &self.game,
                    &shot,
                    &record.unwrap_or_default(),
                    *world.resource::<View>(),
                )
            }
        };
        self.news = (format!("{HINT}{advice}. "), false);
    }
}
