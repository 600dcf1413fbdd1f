//! The names of games and levels.

use angry_balls_pool::{Kind, Level};

/// Practice is last, since `match` has no use for it.
pub const GAMES: [(&str, Kind); 6] = [
    ("8-ball", Kind::EightBall),
    ("9-ball", Kind::NineBall),
    ("snooker", Kind::Snooker),
    ("6-reds", Kind::SixReds),
    ("three-cushion", Kind::ThreeCushion),
    ("practice", Kind::Practice),
];
pub const LEVELS: [(&str, Level); 4] = [
    ("easy", Level::Easy),
    ("medium", Level::Medium),
    ("hard", Level::Hard),
    ("expert", Level::Expert),
];

pub fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    found.map(|&(_, value)| value).ok_or_else(|| {
        format!(
            "`{text}` is not one of {}",
            choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ")
        )
    })
}

pub fn name_of<T: PartialEq>(value: T, choices: &[(&'static str, T)]) -> &'static str {
    choices.iter().find(|choice| choice.1 == value).map_or("", |choice| choice.0)
}
