//! The computer's play. It lists likely shots by geometry, tries them in a [`Simulator`], and plays
//! the best with a human's errors. Its search is limited by count, so a seed fixes a game.

mod search;
mod sight;

use crate::{
    rules::{Game, Kind, Level, Ruling},
    simulation::Simulator,
    table::{CUE_BALL, Shot, chance},
};
use bevy::{math::DVec2, prelude::*};
use bevy_physics_toy::PhysicsRng;
use search::Search;

/// What the computer does with its turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    /// Hands the shot back, after a push-out.
    Pass,
    /// Plays a shot, errors included.
    Shoot {
        /// Where it plays from, which is new only with ball in hand.
        cue_ball: DVec2,
        /// How it plays.
        shot: Shot,
    },
}

struct Skill {
    /// The deviations of its aim in degrees, of its speed as a share, and of its tip in radii.
    errors: [f64; 3],
    /// How many pots it looks at, and with which speeds and tips.
    pots: usize,
    speeds: &'static [f32],
    tips: &'static [Vec2],
    /// How many of the best shots it tries again, and how often each, with errors.
    retries: [usize; 2],
    /// How much the next shot counts, from 0 to 1.
    foresight: f64,
    /// It looks for a safety when no pot is worth this much.
    safe_below: f64,
    break_speed: f32,
}

const FOLLOW: Vec2 = vec2(0.0, 0.38);
const DRAW: Vec2 = vec2(0.0, -0.42);

impl Level {
    fn skill(self) -> Skill {
        match self {
            Self::Easy => Skill {
                errors: [0.9, 0.14, 0.08],
                pots: 2,
                speeds: &[1.3, 2.4],
                tips: &[Vec2::ZERO],
                retries: [0, 0],
                foresight: 0.0,
                safe_below: -0.5,
                break_speed: 7.0,
            },
            Self::Medium => Skill {
                errors: [0.35, 0.08, 0.05],
                pots: 3,
                speeds: &[1.1, 2.0, 3.2],
                tips: &[Vec2::ZERO, FOLLOW, DRAW],
                retries: [3, 4],
                foresight: 0.4,
                safe_below: -0.5,
                break_speed: 8.5,
            },
            Self::Hard => Skill {
                errors: [0.11, 0.035, 0.02],
                pots: 4,
                speeds: &[0.8, 1.4, 2.2, 3.4],
                tips: &[Vec2::ZERO, FOLLOW, DRAW],
                retries: [6, 6],
                foresight: 1.0,
                safe_below: 0.2,
                break_speed: 10.0,
            },
        }
    }
}

impl Skill {
    /// A shot as its hand really plays it. `draws` are in deviations.
    fn fumble(&self, shot: Shot, draws: [f64; 4]) -> Shot {
        let [aim, speed, tip] = self.errors;
        let direction = chance::turned(shot.direction.as_dvec2(), (aim * draws[0]).to_radians());
        let slip = (DVec2::new(draws[2], draws[3]) * tip).as_vec2();
        Shot {
            direction: Dir2::new(direction.as_vec2()).unwrap_or(shot.direction),
            speed: shot.speed * (1.0 + speed * draws[1]) as f32,
            tip: (shot.tip + slip).clamp_length_max(0.49),
            ..shot
        }
    }
}

fn draws(rng: &mut PhysicsRng) -> [f64; 4] {
    std::array::from_fn(|_| chance::wobble(rng))
}

/// What the computer does in this game, which must not be over.
pub fn decide(simulator: &Simulator, game: &Game, level: Level) -> Decision {
    let skill = level.skill();
    let mut rng = chance::for_shot(game.seed, game.shots);
    // Drawn first, so that the search never sees them.
    let errors = draws(&mut rng);
    let (cue_ball, shot) = if game.standing.is_break {
        break_shot(game, &skill, &mut rng)
    } else {
        let plan = Search::new(simulator, game, &skill, rng).best();
        if game.standing.may_pass && plan.worth < 0.1 {
            return Decision::Pass;
        }
        (plan.cue_ball, plan.shot)
    };
    Decision::Shoot { cue_ball, shot: skill.fumble(shot, errors) }
}

/// Full on the apex ball, from somewhere along the head string.
fn break_shot(game: &Game, skill: &Skill, rng: &mut PhysicsRng) -> (DVec2, Shot) {
    let side =
        f64::from(rng.between(-1.0, 1.0)) * if game.kind == Kind::NineBall { 0.8 } else { 0.4 };
    let mut game = game.clone();
    game.place(CUE_BALL, DVec2::new(game.table.head_string(), side * game.table.half_size().y));
    let targets = game.targets().into_iter().filter_map(|ball| game.layout[ball]);
    let apex = targets.min_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or_default();
    let direction = Dir2::new((apex - game.cue_ball()).as_vec2()).unwrap_or(Dir2::X);
    (
        game.cue_ball(),
        Shot { direction, speed: skill.break_speed, tip: vec2(0.0, -0.1), ..default() },
    )
}

impl Simulator {
    /// Has the computer take the next turn. It gives no ruling if it hands the shot back.
    pub fn play_turn(&self, game: &mut Game, level: Level) -> Option<Ruling> {
        let Decision::Shoot { cue_ball, shot } = decide(self, game, level) else {
            game.pass();
            return None;
        };
        game.layout[CUE_BALL] = Some(cue_ball);
        Some(game.conclude(&shot, &self.play(&game.layout, &shot)))
    }
}
