//! The top bar, which leads from scene to scene. On a phone its tabs fold into a menu.

use super::{gallery::Gallery, links::Destination};
use crate::{
    common::scenes::BUILT_IN,
    modes::{Mode, lab, pool, slingshot::Course},
    shell::{
        action::{self, Action},
        keys::was_pressed,
        stage::Stage,
        theme,
    },
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, RichText};
use bevy_physics_toy::{inspector::Inspector, scene::RunningScene};

/// How many of the built-in scenes have a tab.
const SCENE_TABS: usize = 3;

/// The arrows that step through the built-in scenes, each with its key and its step.
const ARROWS: [(&str, Key, usize, &str); 2] = [
    ("⏴", Key::OpenBracket, BUILT_IN.len() - 1, "The scene before: ["),
    ("⏵", Key::CloseBracket, 1, "The next scene: ]"),
];

#[derive(Resource, Default)]
pub struct PhoneMenu {
    pub is_open: bool,
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let context = ui.ctx().clone();
    if theme::is_phone_sized(&context) {
        ui.horizontal(|ui| slim_bar(ui, world));
    } else {
        world.resource_mut::<PhoneMenu>().is_open = false;
        ui.horizontal_wrapped(|ui| full_bar(ui, world));
    }
    action::follow_keys(&context, &tabs(world), world);
    for (_, key, step, _) in ARROWS {
        if was_pressed(&context, key) {
            step_scene(world, step);
        }
    }
    if was_pressed(&context, Key::Escape) {
        world.resource_mut::<Gallery>().open = false;
    }
}

/// Whether pool is on the screen.
pub fn is_in_pool(world: &World) -> bool {
    Mode::of(world) == Mode::Pool && !world.resource::<Gallery>().open
}

fn tabs(world: &World) -> [Action; SCENE_TABS + 4] {
    let in_gallery = world.resource::<Gallery>().open;
    let scene = world.resource::<Stage>().built_in.filter(|_| !in_gallery);
    [
        Action::new("Pool", Key::Num1, open_pool).selected(is_in_pool(world)),
        Action::new("Classic", Key::Num2, |world| open(world, 0)).selected(scene == Some(0)),
        Action::new("Fireworks", Key::Num3, |world| open(world, 1)).selected(scene == Some(1)),
        Action::new("Gravity", Key::Num4, |world| open(world, 2)).selected(scene == Some(2)),
        Action::new("Slingshot", Key::Num5, |world| {
            world.resource_mut::<Stage>().request(|world| Destination::Slingshot(None).open(world));
        })
        .selected(Course::level_of(world).is_some() && !in_gallery),
        Action::new("Gallery", Key::G, |world| world.resource_mut::<Gallery>().open ^= true)
            .selected(in_gallery),
        Action::new("Lab", Key::Num6, |world| {
            let own = Destination::Lab(lab::Wanted::Own(None));
            world.resource_mut::<Stage>().request(|world| own.open(world));
        })
        .selected(Mode::of(world) == Mode::Lab && !in_gallery),
    ]
    .map(Action::tab)
}

/// The gallery closes in the same frame as the scene changes, or the history would get both steps.
fn open_pool(world: &mut World) {
    world.resource_mut::<Stage>().request(|world| {
        world.resource_mut::<Gallery>().open = false;
        pool::take_up(world);
    });
}

fn open(world: &mut World, index: usize) {
    world.resource_mut::<Stage>().request(move |world| Destination::Scene(index).open(world));
}

fn step_scene(world: &mut World, step: usize) {
    let current = world.resource::<Stage>().built_in;
    open(world, current.map_or(0, |index| (index + step) % BUILT_IN.len()));
}

fn full_bar(ui: &mut egui::Ui, world: &mut World) {
    if ui.available_width() > 860.0 {
        ui.label(RichText::new("Angry Balls").size(20.0).strong().color(theme::ACCENT));
        ui.add_space(10.0);
    }
    action::buttons(ui, &tabs(world), world);
    arrows(ui, world);
    if world.resource::<Stage>().built_in.is_none_or(|index| index >= SCENE_TABS) {
        title(ui, world);
    }
}

fn slim_bar(ui: &mut egui::Ui, world: &mut World) {
    let button = egui::Button::new(RichText::new("☰").size(18.0));
    if ui.add_sized(egui::Vec2::splat(theme::FINGER), button).clicked() {
        world.resource_mut::<PhoneMenu>().is_open = true;
    }
    if is_in_pool(world) {
        pool::phone::top_bar(ui, world);
    } else if world.resource::<Gallery>().open {
        ui.strong("Gallery");
    } else if Mode::of(world) == Mode::Slingshot {
        ui.strong("Slingshot");
    } else if Mode::of(world) == Mode::Lab {
        ui.strong("Lab");
    } else {
        arrows(ui, world);
        title(ui, world);
    }
}

fn arrows(ui: &mut egui::Ui, world: &mut World) {
    // There they would be taken for the way to the next level, or through the run.
    if matches!(Mode::of(world), Mode::Slingshot | Mode::Lab) {
        return;
    }
    for (arrow, _, step, explanation) in ARROWS {
        let square = egui::Vec2::splat(ui.spacing().interact_size.y);
        if ui.add(egui::Button::new(arrow).min_size(square)).on_hover_text(explanation).clicked() {
            step_scene(world, step);
        }
    }
}

fn title(ui: &mut egui::Ui, world: &World) {
    if !matches!(Mode::of(world), Mode::Pool | Mode::Slingshot | Mode::Lab) {
        let title = RichText::new(world.resource::<RunningScene>().scene().title()).strong();
        ui.add(egui::Label::new(title).truncate());
    }
}

pub fn show_phone_menu(context: &egui::Context, world: &mut World) {
    if !world.resource::<PhoneMenu>().is_open {
        return;
    }
    let mut is_done = false;
    let stays_open = theme::sheet(context, "Angry Balls", |ui| {
        if is_in_pool(world) {
            pool::phone::menu_notes(ui, world);
            let mut actions = pool::phone::menu_actions(world);
            if !world.contains_resource::<pool::friend::Visit>() {
                actions.push(Action::new("Inspector", Key::I, |world| {
                    world.resource_mut::<Inspector>().open = true;
                }));
            }
            is_done |= grid(ui, &actions, 2, world);
            ui.separator();
        }
        is_done |= grid(ui, &tabs(world), 3, world);
    });
    world.resource_mut::<PhoneMenu>().is_open = stays_open && !is_done;
}

/// Returns whether any was clicked.
fn grid(ui: &mut egui::Ui, actions: &[Action], columns: usize, world: &mut World) -> bool {
    let mut is_clicked = false;
    for row in actions.chunks(columns) {
        ui.columns(columns, |cells| {
            for (cell, action) in cells.iter_mut().zip(row) {
                cell.vertical_centered_justified(|ui| {
                    is_clicked |= action.show(ui, egui::Vec2::ZERO, world);
                });
            }
        });
    }
    is_clicked
}
