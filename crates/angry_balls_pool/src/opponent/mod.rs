//! The computer's play. It lists likely shots by geometry, tries them in a [`Simulator`], and plays
//! the best with a human's errors. Its search is limited by count, so a seed fixes a game.

mod breaks;
mod carom;
mod expert;
mod odds;
mod search;
pub(crate) mod sight;
mod skill;
mod trials;

use crate::{
    rules::{Decision, Game, Level, Move, Offer, Ruling},
    simulation::Simulator,
    table::{Shot, Table, chance},
};
use bevy::math::DVec2;
use skill::Skill;
use std::{
    pin::Pin,
    task::{Context, Poll, Waker},
};
use trials::{Haste, Plan, Trials};

/// A search that goes on only while it is [stepped](Self::step), so that it needs no thread of its own.
pub struct Thinking {
    search: Pin<Box<dyn Future<Output = Decision> + Send + Sync>>,
    haste: Haste,
}

impl Thinking {
    fn new(simulator: Simulator, game: Game, skill: Skill, fumbles: bool) -> Self {
        let haste = Haste::default();
        let search = Box::pin(think(simulator, game, skill, fumbles, haste.clone()));
        Self { search, haste }
    }

    /// For the computer's turn, in a game that is not over. Its shot has the errors of its hand.
    pub fn of_turn(simulator: Simulator, game: Game, level: Level) -> Self {
        Self::new(simulator, game, level.skill(), true)
    }

    /// For a good shot that a person could make.
    pub fn of_hint(simulator: Simulator, game: Game) -> Self {
        Self::new(simulator, game, Skill::of_coach(), false)
    }

    /// Says what share of its time has gone. If it is behind, it looks at fewer shots of each kind. At 1, it
    /// decides in its next step.
    pub fn hurry(&mut self, share: f32) {
        self.haste.set(share);
    }

    /// Tries one more shot, which takes a fraction of a millisecond. Do not call it again once it has decided.
    pub fn step(&mut self) -> Option<Decision> {
        match self.search.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(decision) => Some(decision),
            Poll::Pending => None,
        }
    }

    /// Thinks to the end.
    pub fn finish(mut self) -> Decision {
        loop {
            if let Some(decision) = self.step() {
                return decision;
            }
        }
    }
}

/// What the computer does in this game, which must not be over.
pub fn decide(simulator: &Simulator, game: &Game, level: Level) -> Decision {
    Thinking::of_turn(simulator.clone(), game.clone(), level).finish()
}

async fn think(
    simulator: Simulator,
    game: Game,
    skill: Skill,
    fumbles: bool,
    haste: Haste,
) -> Decision {
    let mut rng = chance::for_shot(game.seed, game.shots);
    // Drawn first, so that the search never sees them.
    let errors = std::array::from_fn(|_| chance::wobble(&mut rng));
    let mut trials = Trials::new(&simulator, &game, &skill, rng, haste);
    let (plan, even) = if game.table == Table::Carom {
        (carom::best(&mut trials).await, carom::EVEN)
    } else if game.standing.is_break {
        (Some(breaks::best(&mut trials).await), f64::NEG_INFINITY)
    } else if skill.is_expert {
        (expert::best(&mut trials).await, odds::EVEN)
    } else {
        (search::best(&mut trials).await, search::even_after(game.standing.offer))
    };
    let is_poor = plan.is_none_or(|plan| plan.worth < even);
    if let Some(&choice) =
        game.choices().first().filter(|_| is_poor || game.standing.offer == Some(Offer::WeakBreak))
    {
        return Decision::Choose(choice);
    }
    let Plan { cue_ball, shot, .. } = plan.unwrap_or_else(|| at_nearest(&game));
    let mut placed = game.clone();
    placed.layout[game.cue()] = Some(cue_ball);
    Decision::Shoot {
        cue_ball,
        shot: placed.playable(if fumbles { skill.fumble(shot, errors) } else { shot }),
    }
}

/// For when the search has found nothing.
fn at_nearest(game: &Game) -> Plan {
    let cue_ball = game.cue_ball();
    let lines = game.targets().into_iter().filter_map(|ball| Some(game.layout[ball]? - cue_ball));
    let nearest = lines.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(DVec2::X);
    Plan { cue_ball, shot: Shot::default().toward(nearest), worth: 0.0 }
}

impl Simulator {
    /// Has the computer take the next turn, in a game that is not over. A choice in place of a shot gets no ruling.
    pub fn play_turn(&self, game: &mut Game, level: Level) -> Option<Ruling> {
        let step = Move::Play(decide(self, game, level));
        let outcome = game.apply(step, |layout, shot| self.play(layout, shot));
        outcome.expect("the computer keeps the rules").map(|outcome| outcome.ruling)
    }
}
