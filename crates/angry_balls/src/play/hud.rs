//! The bars above and below the scene, and their keys.

use super::{
    annotations,
    gallery::{self, Gallery},
    keys::{keyed_button, presses, was_pressed},
    notice, panels, sketch,
    stage::Stage,
    theme,
    view::View,
};
use crate::{
    pool::{self, Session},
    scenes::BUILT_IN,
    table::{self, Table},
};
use bevy::{prelude::*, transform::TransformSystems};
use bevy_egui::{
    EguiContext, EguiPostUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext,
    egui::{self, Key, RichText},
};
use bevy_physics_toy::{
    inspector::{Inspector, step_back},
    prelude::*,
    scene::{Notice, RunningScene},
};

/// In a window narrower than this, in points, the inspector folds away until it is asked for,
/// and then covers the scene instead of squeezing it.
const NARROW: f32 = 860.0;

/// Room in the top bar for the folded inspector's button, in points.
const FOLDED_INSPECTOR: i8 = 96;

/// The width, in points, at which every hint fits on one line.
const ONE_LINE_HINT: f32 = 640.0;

/// The first built-in scenes, which are always one click away.
const TABS: [(&str, Key); 3] =
    [("Classic", Key::Num2), ("Fireworks", Key::Num3), ("Gravity", Key::Num4)];

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show_hud)
        // So that what a panel moves is drawn there in the same frame.
        .configure_sets(PostUpdate, EguiPostUpdateSet::EndPass.before(TransformSystems::Propagate));
}

fn show_hud(
    world: &mut World,
    contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>,
    mut was_narrow: Local<Option<bool>>,
    mut last_notice: Local<Option<Notice>>,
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
    let margin = egui::Margin {
        right: if docked { frame.inner_margin.right } else { FOLDED_INSPECTOR },
        ..frame.inner_margin
    };
    egui::Panel::top("scenes").frame(frame.inner_margin(margin)).show(&mut ui, |ui| {
        ui.horizontal_wrapped(|ui| scene_tabs(ui, world));
    });
    if world.resource::<Gallery>().open {
        world.resource_mut::<Inspector>().viewport = Some(Rect::default());
        egui::CentralPanel::default().frame(frame).show(&mut ui, |ui| gallery::show(ui, world));
    } else {
        show_scene(&mut ui, world, frame);
    }
    notice::show(&context, world, &mut last_notice);
}

fn show_scene(ui: &mut egui::Ui, world: &mut World, frame: egui::Frame) {
    let is_in_reach = if world.contains_resource::<Session>() {
        pool::panels(ui, world, frame)
    } else {
        scene_panels(ui, world, frame);
        true
    };

    let egui::Rect { min, max } = ui.available_rect_before_wrap() * ui.ctx().zoom_factor();
    let space = Rect::new(min.x, min.y, max.x.max(min.x), max.y.max(min.y));

    world.resource_mut::<View>().space = space;
    world.resource_mut::<Inspector>().viewport = Some(if is_in_reach { space } else { default() });
}

fn scene_panels(ui: &mut egui::Ui, world: &mut World, frame: egui::Frame) {
    let has_panels = !world.resource::<RunningScene>().scene().show().panels.is_empty();
    if world.contains_resource::<Table>() && !has_panels {
        table::log_panel(ui, world, frame);
    }
    egui::Panel::bottom("controls").frame(frame).show(ui, |ui| controls(ui, world));
    if has_panels {
        panels::show(ui, world, frame);
    }
    if !world.contains_resource::<Table>() {
        annotations::draw(&ui.painter_at(ui.available_rect_before_wrap()), world);
    }
}

fn scene_tabs(ui: &mut egui::Ui, world: &mut World) {
    if ui.available_width() > 760.0 {
        ui.label(RichText::new("Angry Balls").size(20.0).strong().color(theme::ACCENT));
        ui.add_space(10.0);
    }
    let current = world.resource::<Stage>().built_in;
    let mut in_gallery = world.resource::<Gallery>().open && !was_pressed(ui.ctx(), Key::Escape);
    let mut chosen = None;
    let in_pool = world.contains_resource::<Session>();
    if keyed_button(ui, egui::Button::selectable(in_pool && !in_gallery, "Pool"), Key::Num1) {
        in_gallery = false;
        world.resource_mut::<Stage>().request(pool::take_up);
    }
    for (index, (name, key)) in TABS.into_iter().enumerate() {
        if keyed_button(
            ui,
            egui::Button::selectable(Some(index) == current && !in_gallery, name),
            key,
        ) {
            chosen = Some(index);
        }
    }
    in_gallery ^= keyed_button(ui, egui::Button::selectable(in_gallery, "Gallery"), Key::G);
    let steps = [
        ("⏴", Key::OpenBracket, BUILT_IN.len() - 1, "The scene before: ["),
        ("⏵", Key::CloseBracket, 1, "The next scene: ]"),
    ];
    for (arrow, key, step, explanation) in steps {
        if ui.button(arrow).on_hover_text(explanation).clicked() || was_pressed(ui.ctx(), key) {
            chosen = Some(current.map_or(0, |index| (index + step) % BUILT_IN.len()));
        }
    }
    if !in_pool && current.is_none_or(|index| index >= TABS.len()) {
        let title = RichText::new(world.resource::<RunningScene>().scene().title()).strong();
        ui.add(egui::Label::new(title).truncate());
    }
    world.resource_mut::<Gallery>().open = in_gallery && chosen.is_none();
    if let Some(index) = chosen {
        world.resource_mut::<Stage>().open(index);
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
        for _ in presses(ui.ctx(), Key::B) {
            step_back(world, 1);
        }
        if is_table {
            table::options(ui, world);
        }
    });

    let hint = if world.resource::<Stage>().has_ended {
        format!("{} R starts again.", sketch::hint(world))
    } else if world.resource::<PhysicsClock>().is_paused() && !is_table {
        format!("Paused. {}", sketch::hint(world))
    } else if world.resource::<PhysicsClock>().is_paused() {
        "Paused. P resumes, N runs one tick, and B goes back one.".to_owned()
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
