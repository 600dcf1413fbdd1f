//! The plugin's lab, as one of the game's screens.

use super::{Mode, sketch::annotations};
use crate::shell::{
    keys::keyed_button,
    notice,
    set_ups::{self, SetUps},
    stage::{Keeping, Stage, StageSet},
};
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_physics_toy::{
    inspector::{Inspector, Lab, Shelf},
    scene::{RunningScene, SceneFile},
};

/// Which experiment to open.
pub enum Wanted {
    /// This one from the shelf; or else the one in the lab, or the one that was last worked on.
    Own(Option<u64>),
    New,
    Link(String),
}

pub fn plugin(app: &mut App) {
    app.world_mut().get_resource_or_init::<Inspector>().has_lab_button = false;
    app.add_systems(OnEnter(Mode::Lab), |mut stage: ResMut<Stage>| stage.keeping = Keeping::ByMode)
        .add_systems(PostUpdate, follow_lab.run_if(in_state(Mode::Lab)));
}

/// Opens the lab on a scene that has been opened, if that is an experiment. Returns whether it did.
pub(super) fn take_over(world: &mut World) -> bool {
    let scene = world.resource::<RunningScene>().scene().clone();
    scene.is_experiment() && !Lab::is_open(world) && Lab::open(world, &scene).is_ok()
}

pub fn open(world: &mut World, wanted: Wanted) {
    let shelf = world.get_resource::<Shelf>();
    let held = |id: Option<u64>| id.filter(|&id| shelf.is_some_and(|shelf| shelf.holds(id)));
    let is_at_work = Lab::is_open(world) && world.resource::<Stage>().built_in.is_none();
    let wanted = match wanted {
        Wanted::Own(id) if is_at_work && (held(id).is_none() || id == Shelf::id_in_lab(world)) => {
            return;
        }
        Wanted::Own(id) => {
            held(id).or_else(|| shelf?.latest()).map_or(Wanted::New, |id| Wanted::Own(Some(id)))
        }
        wanted => wanted,
    };
    if !Lab::is_open(world) {
        set_ups::put_aside(world);
    }
    world.resource_mut::<SceneFile>().close();
    let opened = match wanted {
        Wanted::Own(Some(id)) => Shelf::open(world, id),
        Wanted::Link(address) => Lab::open_link(world, &address).map(drop),
        _ => Lab::open_empty(world),
    };
    // One that is damaged must not bar the way to the others.
    if let Err(error) = opened {
        if !Lab::is_open(world) {
            let _ = Lab::open_empty(world);
        }
        notice::post(world, Err(error.into()));
    }
}

pub(super) fn edit_button(ui: &mut egui::Ui, world: &mut World) {
    if keyed_button(ui, egui::Button::new("Edit in the lab"), egui::Key::E) {
        world.resource_mut::<Stage>().request(edit_sketch);
    }
}

/// From its beginning, unless the player has changed it.
pub fn edit_sketch(world: &mut World) {
    if world.resource::<SetUps>().is_touched {
        set_ups::put_aside(world);
        Lab::enter(world);
        world.resource_mut::<Stage>().built_in = None;
        world.trigger(StageSet);
        world.flush();
    } else {
        let scene = world.resource::<RunningScene>().scene().clone();
        set_ups::put_aside(world);
        if let Err(error) = Lab::open(world, &scene) {
            notice::post(world, Err(error.into()));
        }
    }
}

fn follow_lab(world: &mut World) {
    if !Lab::is_open(world) {
        // It was closed for a scene that then did not open.
        Lab::enter(world);
    } else if Shelf::id_in_lab(world).is_some() {
        // A lesson that has been worked on is the player's own.
        world.resource_mut::<Stage>().built_in = None;
    }
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    annotations::draw(&ui.painter_at(ui.available_rect_before_wrap()), world);
}
