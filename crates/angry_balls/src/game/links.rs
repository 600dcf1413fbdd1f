//! Where a name or a link leads.

use super::gallery;
use crate::{
    common::{
        Failure,
        choices::{GAMES, choice},
        scenes::{self, BUILT_IN},
    },
    modes::{
        Mode, lab,
        pool::{
            self, Wanted, drills,
            friend::{self, FriendLink},
        },
        slingshot::{self, Course},
    },
    shell::{
        set_ups::{self, SetUps},
        stage::{self, Stage},
    },
};
use angry_balls_pool::{Link, SharedShot};
use bevy::prelude::*;
use bevy_physics_toy::scene::RunningScene;
use physics_toy_files::unknown_name;

/// The names of the screens that are neither built-in scenes nor kinds of game.
pub const POOL: &str = "pool";
const SLINGSHOT: &str = "slingshot";
pub const LAB: &str = "lab";
pub const GALLERY: &str = "gallery";
pub const OWN_SCENE: &str = "my-file";

pub enum Destination {
    Scene(usize),
    Gallery,
    /// The scene from a file that is showing, or was last left.
    OwnScene,
    Pool(Wanted),
    Drill(usize),
    /// A level, or the one that the player has come to.
    Slingshot(Option<usize>),
    Shot(Box<SharedShot>),
    Friend(FriendLink),
    Lab(lab::Wanted),
}

pub fn read(address: &str) -> Result<Option<Link>, Failure> {
    Link::parse(address).map_err(refusal)
}

fn refusal(problem: impl std::fmt::Display) -> Failure {
    format!("cannot open the link: {problem}").into()
}

fn is_showing_own_scene(world: &World) -> bool {
    world.contains_resource::<RunningScene>()
        && world.resource::<Stage>().built_in.is_none()
        && !matches!(Mode::of(world), Mode::Pool | Mode::Lab)
        && Course::level_of(world).is_none()
}

pub fn has_own_scene(world: &World) -> bool {
    is_showing_own_scene(world) || world.resource::<SetUps>().holds(None)
}

impl Destination {
    pub fn named(name: &str) -> Option<Self> {
        if let Ok(kind) = choice(name, &GAMES) {
            Some(Self::Pool(Wanted { kind: Some(kind), seed: None }))
        } else if name.eq_ignore_ascii_case(POOL) {
            Some(Self::Pool(default()))
        } else if let Some(index) = drills::index_of(name) {
            Some(Self::Drill(index))
        } else if name.eq_ignore_ascii_case(SLINGSHOT) {
            Some(Self::Slingshot(None))
        } else if let Some(level) = scenes::level_index(name.as_ref()) {
            Some(Self::Slingshot(Some(level)))
        } else if name.eq_ignore_ascii_case(LAB) {
            Some(Self::Lab(lab::Wanted::Own(None)))
        } else if name.eq_ignore_ascii_case(GALLERY) {
            Some(Self::Gallery)
        } else {
            scenes::built_in_index(name.as_ref()).map(Self::Scene)
        }
    }

    /// Nothing, for the plain address of a page.
    pub fn at(address: &str) -> Result<Option<Self>, Failure> {
        if let Some(link) = FriendLink::parse(address).map_err(refusal)? {
            return Ok(Some(Self::Friend(link)));
        }
        match scenes::reader().read_link(address)? {
            Some(_) => Ok(Some(Self::Lab(lab::Wanted::Link(address.to_owned())))),
            None => read(address)?.map(Self::of).transpose(),
        }
    }

    /// A link never leads to a file that the player has not opened.
    pub fn of(link: Link) -> Result<Self, Failure> {
        match link {
            Link::Shot(shared) => Ok(Self::Shot(shared)),
            Link::Scene(name) if name == OWN_SCENE => Ok(Self::OwnScene),
            Link::Scene(name) => Self::named(&name).ok_or_else(|| {
                let scenes = BUILT_IN.map(|(name, _)| name).into_iter();
                let known = scenes
                    .chain(GAMES.map(|(name, _)| name))
                    .chain([POOL, "drill-1", SLINGSHOT, LAB, GALLERY]);
                refusal(unknown_name("scene", &name, known))
            }),
            _ => Err(refusal("this program cannot show what it carries")),
        }
    }

    /// Whatever is showing already carries on.
    pub fn open(self, world: &mut World) {
        let is_gallery = matches!(self, Self::Gallery);
        match self {
            Self::Scene(index) => stage::open_built_in(world, index),
            Self::Pool(wanted) => pool::resume(world, wanted),
            Self::Drill(index) => drills::open(world, index),
            Self::Slingshot(level) => slingshot::open(world, level),
            Self::Lab(wanted) => lab::open(world, wanted),
            Self::Shot(shared) => pool::open_shared(world, *shared),
            Self::Friend(link) => friend::open(world, link),
            Self::OwnScene if has_own_scene(world) && !is_showing_own_scene(world) => {
                set_ups::put_back(world, None);
            }
            // The bars need a scene to stand on.
            _ if !world.contains_resource::<RunningScene>() => pool::take_up(world),
            Self::Gallery | Self::OwnScene => {}
        }
        gallery::set_open(world, is_gallery);
    }
}
