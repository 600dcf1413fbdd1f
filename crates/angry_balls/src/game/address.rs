//! Keeps a browser's address true to the screen, and follows it when the player changes it.

use super::{
    gallery::Gallery,
    links::{self, Destination},
};
use crate::{
    common::{
        Failure,
        scenes::{BUILT_IN, level_name},
    },
    modes::{
        lab,
        pool::{Session, Wanted},
        slingshot::Course,
    },
    shell::{notice, stage::Stage},
};
use angry_balls_pool::Link;
use bevy::prelude::*;
use bevy_physics_toy::{
    inspector::{Lab, Shelf},
    scene::RunningScene,
};

/// One entry of the browser's history.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub address: String,
    /// Which of the player's games or experiments it showed. It is no part of the address, which others may be sent.
    pub seed: Option<u64>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Change {
    /// The player has moved on, and Back should return.
    Add(Place),
    /// The address is to say what it led to.
    Correct(Place),
}

/// What the browser was last told. It is absent after the browser has moved by itself.
#[derive(Resource)]
struct Shown {
    place: Place,
    /// Which stay in the lab or at a friend's table it was. There, the address changes with each edit or move.
    stay: Option<u64>,
}

/// Shows what an address names. If it names nothing, the screen stays and a notice says why.
pub fn visit(world: &mut World, place: &Place) {
    world.remove_resource::<Shown>();
    let outcome = destination(place, world).map(|destination| destination.open(world));
    if !world.contains_resource::<RunningScene>() {
        Destination::Pool(default()).open(world);
    }
    if let Err(failure) = outcome {
        notice::post(world, Err(failure));
    }
}

fn destination(place: &Place, world: &World) -> Result<Destination, Failure> {
    let is_on_shelf = |id| world.get_resource::<Shelf>().is_some_and(|shelf| shelf.holds(id));
    match Destination::at(&place.address)?.unwrap_or(Destination::Pool(default())) {
        Destination::Lab(_) if place.seed.is_some_and(is_on_shelf) => {
            Ok(Destination::Lab(lab::Wanted::Own(place.seed)))
        }
        Destination::Pool(wanted) => Ok(Destination::Pool(Wanted { seed: place.seed, ..wanted })),
        Destination::OwnScene if !links::has_own_scene(world) => {
            Err("That address showed a scene from a file. Drop the file here again.".into())
        }
        destination => Ok(destination),
    }
}

/// What must be done to the history, so that the address says what is on the screen.
pub fn change(world: &mut World) -> Option<Change> {
    let place = on_screen(world);
    let in_lab = Lab::is_open(world).then(|| world.resource::<Stage>().openings);
    let stay = in_lab.or_else(|| world.get_resource::<Session>()?.visit());
    let stay = stay.filter(|_| !world.resource::<Gallery>().open);
    let change = match world.get_resource::<Shown>() {
        Some(shown) if shown.place == place && shown.stay == stay => return None,
        // An edit or a move is no step for Back to undo.
        Some(shown) if stay.is_none() || shown.stay != stay => Change::Add(place.clone()),
        _ => Change::Correct(place.clone()),
    };
    world.insert_resource(Shown { place, stay });
    Some(change)
}

fn on_screen(world: &World) -> Place {
    let named = |name: &str| Place { address: Link::Scene(name.into()).to_string(), seed: None };
    if world.resource::<Gallery>().open {
        named(links::GALLERY)
    } else if Lab::is_open(world) {
        let lesson = world.resource::<Stage>().built_in.map(|index| BUILT_IN[index].0);
        let link = Lab::link(world).map(|link| link.trim_start_matches('#').to_owned());
        let address = link.unwrap_or_else(|| named(lesson.unwrap_or(links::LAB)).address);
        Place { address, seed: Shelf::id_in_lab(world) }
    } else if let Some(level) = Course::level_of(world) {
        named(&level_name(level))
    } else if let Some(session) = world.get_resource::<Session>() {
        Place { address: session.address(), seed: session.seed() }
    } else {
        named(
            world.resource::<Stage>().built_in.map_or(links::OWN_SCENE, |index| BUILT_IN[index].0),
        )
    }
}
