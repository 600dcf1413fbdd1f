//! Where a name or a link leads.

use super::stage;
use crate::{
    Failure,
    choices::{GAMES, choice},
    pool,
    scenes::{self, BUILT_IN},
};
use angry_balls_pool::{Game, Kind, Link, Shot};
use bevy::prelude::*;
use bevy_physics_toy::unknown_name;

pub enum Destination {
    Scene(usize),
    NewGame(Kind),
    Shot(Box<Game>, Shot),
}

pub fn read(address: &str) -> Result<Option<Link>, Failure> {
    Link::parse(address).map_err(refusal)
}

fn refusal(problem: impl std::fmt::Display) -> Failure {
    format!("cannot open the link: {problem}").into()
}

impl Destination {
    pub fn named(name: &str) -> Option<Self> {
        let scene = scenes::built_in_index(name.as_ref()).map(Self::Scene);
        scene.or(choice(name, &GAMES).ok().map(Self::NewGame))
    }

    /// A link never leads to a file.
    pub fn of(link: Link) -> Result<Self, Failure> {
        match link {
            Link::Shot(game, shot) => Ok(Self::Shot(game, shot)),
            Link::Scene(name) => Self::named(&name).ok_or_else(|| {
                let known = BUILT_IN.map(|it| it.0).into_iter().chain(GAMES.map(|it| it.0));
                refusal(unknown_name("scene", &name, known))
            }),
            _ => Err(refusal("this program cannot show what it carries")),
        }
    }

    pub fn open(self, world: &mut World) {
        match self {
            Self::Scene(index) => stage::open_built_in(world, index),
            Self::NewGame(kind) => pool::open(world, pool::new_game(kind)),
            Self::Shot(game, shot) => pool::open_with_shot(world, *game, shot),
        }
    }
}
