//! How steady each level's hand is, and how much it looks at.

use crate::{rules::Level, table::Shot};
use bevy::{math::DVec2, prelude::*};

pub(super) struct Skill {
    /// The deviations of its aim in degrees, of its speed as a share, and of its tip in radii.
    pub errors: [f64; 3],
    /// Its trials have this many times those errors, so that a few of them find what can go wrong.
    pub caution: f64,
    pub break_speed: f32,
    /// How many shots it looks at in three-cushion.
    pub caroms: u32,
    /// If so, the rest does not matter.
    pub is_expert: bool,
    /// How many pots it looks at, and with which speeds and tips.
    pub pots: usize,
    pub speeds: &'static [f32],
    pub tips: &'static [Vec2],
    /// How many of the best shots it tries again, and how often each, with errors.
    pub retries: [usize; 2],
    /// How much the next shot counts, from 0 to 1.
    pub foresight: f64,
    /// It looks for a safety when no pot is worth this much.
    pub safe_below: f64,
}

const FOLLOW: Vec2 = vec2(0.0, 0.38);
const DRAW: Vec2 = vec2(0.0, -0.42);

const EASY: Skill = Skill {
    errors: [0.9, 0.14, 0.08],
    caution: 1.4,
    break_speed: 7.0,
    caroms: 80,
    is_expert: false,
    pots: 2,
    speeds: &[1.3, 2.4],
    tips: &[Vec2::ZERO],
    retries: [1, 0],
    foresight: 0.0,
    safe_below: -0.5,
};

const MEDIUM: Skill = Skill {
    errors: [0.35, 0.08, 0.05],
    break_speed: 8.5,
    caroms: 250,
    pots: 3,
    speeds: &[1.1, 2.0, 3.2],
    tips: &[Vec2::ZERO, FOLLOW, DRAW],
    retries: [3, 4],
    foresight: 0.4,
    ..EASY
};

const HARD: Skill = Skill {
    errors: [0.11, 0.035, 0.02],
    break_speed: 10.0,
    caroms: 600,
    pots: 4,
    speeds: &[0.8, 1.4, 2.2, 3.4],
    retries: [6, 6],
    foresight: 1.0,
    safe_below: 0.2,
    ..MEDIUM
};

const EXPERT: Skill = Skill { caution: 1.1, caroms: 1800, is_expert: true, ..HARD };

impl Level {
    pub(super) fn skill(self) -> Skill {
        match self {
            Self::Easy => EASY,
            Self::Medium => MEDIUM,
            Self::Hard => HARD,
            Self::Expert => EXPERT,
        }
    }
}

impl Skill {
    /// It knows all that the expert does, and allows for a person's hand.
    pub fn of_coach() -> Self {
        Self { errors: [0.15, 0.06, 0.03], ..EXPERT }
    }

    /// A shot as its hand really plays it. `draws` are in deviations.
    pub fn fumble(&self, shot: Shot, draws: [f64; 4]) -> Shot {
        let [aim, speed, tip] = self.errors;
        let slip = (DVec2::new(draws[2], draws[3]) * tip).as_vec2();
        Shot {
            speed: shot.speed * (1.0 + speed * draws[1]) as f32,
            tip: (shot.tip + slip).clamp_length_max(0.49),
            ..shot.turned(aim * draws[0])
        }
    }
}
