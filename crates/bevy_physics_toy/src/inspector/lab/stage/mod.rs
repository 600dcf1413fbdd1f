//! What the pointer and the keys do to the scene in the lab, and what the lab draws over it.

mod hand;
mod handles;
mod keys;
mod marks;
mod pen;
mod tools;
pub mod view;

use super::{Lab, document::Document, pages};
use crate::{
    inspector::{Gesture, Inspector, grid, overlays, stage::Stage},
    schedule::PhysicsClock,
};
use bevy::prelude::*;
pub(super) use hand::Hand;
pub(super) use keys::{delete, duplicate, open_pasted};
pub(super) use marks::{color_of, reading};
pub(super) use tools::{BUILDING, MEASURING, Tool, take_up};

pub fn show(world: &mut World, stage: &Stage, gestures: Vec<Gesture>) {
    if !world.contains_resource::<Document>() {
        return;
    }
    let context = stage.painter.ctx();
    let is_pinching = view::follow(world, stage);
    hand::follow(world, stage, if is_pinching { vec![Gesture::Cancel] } else { gestures });
    keys::follow(world, stage);

    let lab = world.resource::<Lab>();
    grid::draw(stage, world.resource::<Inspector>().units, lab.snaps && can_build(world));
    overlays::draw(world, stage);
    marks::draw(world, stage);
    handles::draw(world, stage);
    hand::draw(world, stage);
    pages::show_over_scene(context, world, stage.painter.clip_rect());
    pages::note_input(context, world);
}

/// Whether the world is at a set-up that may be changed.
pub(super) fn can_build(world: &World) -> bool {
    world.resource::<PhysicsClock>().ticks() == 0
        && !super::run::is_playing(world)
        && !world.resource::<Document>().sheet.locked
}
