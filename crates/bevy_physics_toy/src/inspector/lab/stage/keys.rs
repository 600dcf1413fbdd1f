//! The lab's keys, which give way to whatever is being typed.

use super::{Hand, Tool, take_up, view};
use crate::inspector::{
    grid,
    lab::{
        Lab,
        document::{self, Document},
        pages, run, select, selection,
        set_up::{
            arrange::{Arrangement, Change},
            copies, things,
        },
        tell,
    },
    stage::Stage,
};
use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{Event, Key, Modifiers};

/// Each press of an arrow pans by this share of the view, and each of + zooms by this much.
const PAN: f32 = 0.1;
const ZOOM: f32 = 1.25;

pub fn follow(world: &mut World, stage: &Stage) {
    let context = stage.painter.ctx();
    if context.text_edit_focused()
        || world.resource::<Lab>().is_typing
        || !stage.painter.clip_rect().is_positive()
    {
        return;
    }
    for event in context.input(|input| input.events.clone()) {
        match event {
            Event::Key { key, pressed: true, repeat, modifiers, .. } => {
                act(world, stage, key, modifiers, repeat)
            }
            Event::Paste(text) => open_pasted(world, &text),
            // On a desktop, bevy_egui sends what is pasted as if it were typed all at once.
            Event::Text(text) if text.chars().nth(4).is_some() => open_pasted(world, &text),
            _ => {}
        }
    }
}

fn act(world: &mut World, stage: &Stage, key: Key, modifiers: Modifiers, is_repeat: bool) {
    let lab = world.resource::<Lab>();
    let Lab { view: sight, tool, .. } = *lab;
    let arrows = [
        (Key::ArrowLeft, Vec2::NEG_X),
        (Key::ArrowRight, Vec2::X),
        (Key::ArrowUp, Vec2::Y),
        (Key::ArrowDown, Vec2::NEG_Y),
    ];
    let way = arrows.into_iter().find(|&(arrow, _)| arrow == key).map(|(_, way)| way);
    if stage.painter.ctx().egui_wants_keyboard_input()
        && (way.is_some() || matches!(key, Key::Space | Key::Enter))
    {
        return;
    }
    let is_held = stage.painter.ctx().input(|input| input.pointer.any_down());
    match (key, modifiers.command, way) {
        (Key::Escape, ..) => {
            if world.resource::<Hand>().is_arranging() {
                document::abandon_edit(world);
            }
            take_up(world, Tool::Select);
            world.resource_mut::<Lab>().enlarged = None;
        }
        _ if is_held => {}
        (Key::Z, true, _) if modifiers.shift => document::redo(world),
        (Key::Z, true, _) => document::undo(world),
        (Key::Y, true, _) => document::redo(world),
        (Key::A, true, _) => select(world, things::all(world)),
        (Key::D, true, _) if !is_repeat => duplicate(world),
        (_, true, _) => {}
        (.., Some(way)) if modifiers.shift && super::can_build(world) => {
            let side = grid::squares(stage).map_or(0.0, |[side, _]| side);
            let arrangement = Arrangement::of(world, &selection(world));
            document::edit(world, |world| {
                arrangement.apply(world, Change::shift(way.as_dvec2() * side))
            });
        }
        (.., Some(way)) => view::pan(world, way * PAN * sight.size().min_element()),
        (Key::Plus | Key::Equals, ..) => view::zoom(world, sight.center(), ZOOM),
        (Key::Minus, ..) => view::zoom(world, sight.center(), ZOOM.recip()),
        (Key::N, ..) => run::seek(world, run::position(world) + 1),
        (Key::B, ..) => run::seek(world, run::position(world).saturating_sub(1)),
        _ if is_repeat => {}
        (Key::F, ..) => view::show_all(world),
        (Key::Space | Key::P, ..) => pages::play_or_pause(world),
        (Key::R, ..) => run::seek(world, 0),
        (Key::D, ..) => duplicate(world),
        (Key::Delete | Key::Backspace, ..) => delete(world),
        (Key::Enter, ..) => {
            if let Tool::Make(kind) = tool {
                let mut hand = std::mem::take(&mut *world.resource_mut::<Hand>());
                hand.corners.finish(world, stage, kind);
            }
        }
        _ => {}
    }
}

fn editable(world: &World) -> Option<Vec<Entity>> {
    Some(selection(world))
        .filter(|chosen| !chosen.is_empty() && !world.resource::<Document>().sheet.locked)
}

/// The copies go beside the originals.
pub fn duplicate(world: &mut World) {
    if editable(world).is_none() {
        return;
    }
    let copies = document::edit(world, |world| {
        let chosen = selection(world);
        let view = world.resource::<Lab>().view.width();
        let width = things::bounds_of_all(world, &chosen).width().clamp(0.02 * view, 0.3 * view);
        let step = grid::round_step(0.02 * f64::from(view));
        copies::duplicate(world, &chosen, DVec2::X * (f64::from(width) / step + 0.5).ceil() * step)
    });
    if copies.is_empty() {
        return tell(world, Err("A joint is copied with its bodies. Select those too.".to_owned()));
    }
    select(world, copies);
}

pub fn delete(world: &mut World) {
    if let Some(index) = world.resource_mut::<Lab>().selected_instrument.take() {
        document::edit_sheet(world, |sheet| {
            _ = (index < sheet.instruments.len()).then(|| sheet.instruments.remove(index))
        });
    } else if editable(world).is_some() {
        document::edit(world, |world| copies::delete(world, &selection(world)));
        select(world, Vec::new());
    }
}

pub fn open_pasted(world: &mut World, text: &str) {
    match Lab::open_link(world, text) {
        Ok(true) => {}
        Ok(false) => tell(
            world,
            Err("That is not a link to an experiment. One has “lab=” in it.".to_owned()),
        ),
        Err(error) => tell(world, Err(error.to_string().replacen("cannot", "Cannot", 1))),
    }
}
