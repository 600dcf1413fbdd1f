//! The bars above and below the scene, and their keys.

use super::{
    keys::{keyed_button, presses, was_pressed},
    pointer, sketch,
    stage::Stage,
    theme,
    view::View,
};
use crate::table::{self, Table};
use bevy::prelude::*;
use bevy_egui::{
    EguiContext, EguiPrimaryContextPass, PrimaryEguiContext,
    egui::{self, Key, RichText},
};
use bevy_physics_toy::{inspector::Inspector, prelude::*};

/// In a window narrower than this, in points, the inspector folds away until it is asked for,
/// and then covers the scene instead of squeezing it.
const NARROW: f32 = 760.0;

/// Room in the top bar for the folded inspector's button, in points.
const FOLDED_INSPECTOR: f32 = 96.0;

/// The width, in points, at which the table's hints fit on one line.
const ONE_LINE_HINT: f32 = 480.0;

const SCENE_KEYS: [Key; 4] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4];

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show_hud);
}

fn show_hud(
    world: &mut World,
    contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>,
    mut was_narrow: Local<Option<bool>>,
) {
    let Ok(mut context) = contexts.single_mut(world) else { return };
    let context = context.get_mut().clone();
    let mut free = context.viewport_rect();

    let mut inspector = world.get_resource_or_init::<Inspector>();
    let narrow = free.width() < NARROW;
    match was_narrow.replace(narrow) {
        Some(before) if before == narrow => inspector.open ^= was_pressed(&context, Key::I),
        Some(_) => inspector.open = !narrow,
        None => {
            theme::apply(&context);
            inspector.open = !narrow;
        }
    }
    let docked = inspector.open && !narrow;
    if docked {
        free.max.x = (free.max.x - Inspector::WIDTH).max(1.0);
    }

    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(free);
    let mut ui = egui::Ui::new(context.clone(), "hud".into(), builder);
    let frame = egui::Frame::new().fill(ui.visuals().panel_fill).inner_margin(10.0);
    egui::Panel::top("scenes").frame(frame).show(&mut ui, |ui| {
        ui.set_max_width(
            (ui.available_width() - if docked { 0.0 } else { FOLDED_INSPECTOR }).max(1.0),
        );
        ui.horizontal_wrapped(|ui| scene_tabs(ui, &mut world.resource_mut::<Stage>()));
    });
    if world.contains_resource::<Table>() {
        table::log_panel(&mut ui, world, frame);
    }
    egui::Panel::bottom("controls").frame(frame).show(&mut ui, |ui| controls(ui, world));

    let egui::Rect { min, max } = ui.available_rect_before_wrap() * context.zoom_factor();
    let gestures = pointer::gestures(&context, world.resource::<View>());
    world.write_message_batch(gestures);
    world.resource_mut::<View>().space =
        Rect::new(min.x, min.y, max.x.max(min.x), max.y.max(min.y));
}

fn scene_tabs(ui: &mut egui::Ui, stage: &mut Stage) {
    if ui.available_width() > 420.0 {
        ui.label(RichText::new("Angry Balls").size(20.0).strong().color(theme::ACCENT));
        ui.add_space(10.0);
    }
    for (index, key) in (0..stage.scenes.len()).zip(SCENE_KEYS) {
        let tab =
            egui::Button::selectable(index == stage.current, stage.scenes[index].title.clone());
        if keyed_button(ui, tab, key) {
            stage.open(index);
        }
    }
}

fn controls(ui: &mut egui::Ui, world: &mut World) {
    let is_table = world.contains_resource::<Table>();
    ui.horizontal_wrapped(|ui| {
        if keyed_button(ui, egui::Button::new("Reset"), Key::R) {
            world.resource_mut::<Stage>().reset();
        }
        if is_table {
            table::shoot_button(ui, world);
        }
        let mut clock = world.resource_mut::<PhysicsClock>();
        let paused = clock.is_paused();
        let pause = egui::Button::new(if paused { "Resume" } else { "Pause" });
        if keyed_button(ui, pause.min_size([80.0, 0.0].into()), Key::P) {
            clock.set_paused(!paused);
        }
        for _ in presses(ui.ctx(), Key::N) {
            clock.step();
        }
        if is_table {
            table::options(ui, world);
        }
    });

    let hint = if world.resource::<PhysicsClock>().is_paused() {
        "Paused. P resumes, and N runs one tick.".to_owned()
    } else if is_table {
        table::hint(world)
    } else {
        sketch::hint(world)
    };
    // The room is fixed, so that the scene does not jump when the hint changes.
    let lines = if ui.available_width() < ONE_LINE_HINT { 2.0 } else { 1.0 };
    ui.vertical(|ui| {
        ui.set_min_height(lines * (ui.text_style_height(&egui::TextStyle::Body) + 1.0));
        ui.label(RichText::new(hint).color(theme::ACCENT));
    });
}
