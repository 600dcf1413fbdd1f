//! Lays out the bars round the scene.

use super::{
    gallery::{self, Gallery},
    tabs::{self, PhoneMenu},
};
use crate::{
    modes::{self, Mode, pool::friend::Visit},
    shell::{
        keys::was_pressed,
        notice,
        set_ups::{self, SetUps},
        stage::Stage,
        theme::{self, Touchscreen},
        view::View,
    },
};
use bevy::{prelude::*, transform::TransformSystems};
use bevy_egui::{
    EguiContext, EguiPostUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext,
    egui::{self, Key},
};
use bevy_physics_toy::{
    inspector::{Inspector, Tab},
    scene::Notice,
};

/// In a window narrower than this, in points, the inspector folds away until it is asked for.
const NARROW: f32 = 860.0;

/// Room in the top bar for the folded inspector's button, in points.
const FOLDED_INSPECTOR: i8 = 100;

/// What the bars remember from frame to frame.
#[derive(Resource, Default)]
struct Hud {
    /// What the theme was last set for.
    is_for_fingers: Option<bool>,
    /// Whether the screen was last one that starts with the inspector folded.
    was_crowded: Option<bool>,
    /// Whether the player has folded it where there is room for it.
    prefers_folded: bool,
    /// Whether the lab was last on the screen.
    was_lab: bool,
    last_notice: Option<Notice>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Hud>()
        .init_resource::<PhoneMenu>()
        .add_systems(EguiPrimaryContextPass, show_in_window)
        // So that what a panel moves is drawn there in the same frame.
        .configure_sets(PostUpdate, EguiPostUpdateSet::EndPass.before(TransformSystems::Propagate));
}

fn show_in_window(
    world: &mut World,
    contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>,
) {
    if let Ok(mut context) = contexts.single_mut(world) {
        show(&context.get_mut().clone(), world);
    }
}

pub fn show(context: &egui::Context, world: &mut World) {
    let is_phone = theme::is_phone_sized(context);
    let is_for_fingers = is_phone || world.contains_resource::<Touchscreen>();
    if world.resource_mut::<Hud>().is_for_fingers.replace(is_for_fingers) != Some(is_for_fingers) {
        theme::apply(context, is_for_fingers);
    }
    let was_covered = is_covered(world);
    tend_inspector(context, world);
    let free = world.resource::<Inspector>().free_space(context.viewport_rect());

    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(free);
    let mut ui = egui::Ui::new(context.clone(), "hud".into(), builder);
    let margin = if is_phone { 4 } else { 10 };
    let frame = egui::Frame::new().fill(ui.visuals().panel_fill).inner_margin(margin);
    let &Inspector { open, has_button, .. } = world.resource();
    let right = if has_button && !open { FOLDED_INSPECTOR } else { margin };
    egui::Panel::top("scenes")
        .frame(frame.inner_margin(egui::Margin { right, ..frame.inner_margin }))
        .show(&mut ui, |ui| tabs::show(ui, world));
    let below_tabs = ui.available_rect_before_wrap().top();

    if world.resource::<Gallery>().open {
        world.resource_mut::<Inspector>().viewport = Some(Rect::default());
        egui::CentralPanel::default().frame(frame).show(&mut ui, |ui| gallery::show(ui, world));
    } else {
        show_scene(&mut ui, world, frame);
    }
    tabs::show_phone_menu(context, world);
    world.resource_scope(|world, mut hud: Mut<Hud>| {
        notice::show(context, world, &mut hud.last_notice);
    });
    let &Inspector { open, tab, .. } = world.resource();
    if open && tab == Tab::Scene && context.input(|input| input.pointer.any_pressed()) {
        set_ups::keep_spare(world);
    }
    if !was_covered && !is_covered(world) && !world.resource::<Stage>().is_changing() {
        world.resource_mut::<SetUps>().is_touched |= has_acted(context, below_tabs);
    }
}

/// Whether the gallery or the menu hides the scene.
fn is_covered(world: &World) -> bool {
    world.resource::<Gallery>().open || world.resource::<PhoneMenu>().is_open
}

/// Whether a key went down, or a click or a drag ended below `top`.
fn has_acted(context: &egui::Context, top: f32) -> bool {
    let acts = |event: &egui::Event| match *event {
        egui::Event::PointerButton { pos, pressed, .. } => !pressed && pos.y > top,
        egui::Event::Key { pressed, repeat, .. } => pressed && !repeat,
        _ => false,
    };
    context.input(|input| input.events.iter().any(acts))
}

/// The inspector starts folded in pool, in Slingshot and in a narrow window, and open in the lab. A friend's
/// table has none, since both must have the same physics.
fn tend_inspector(context: &egui::Context, world: &mut World) {
    let is_lab = Mode::of(world) == Mode::Lab;
    let shows_lab = is_lab && !world.resource::<Gallery>().open;
    let was_lab = std::mem::replace(&mut world.resource_mut::<Hud>().was_lab, shows_lab);
    if is_lab {
        world.resource_mut::<Hud>().was_crowded = None;
        let mut inspector = world.resource_mut::<Inspector>();
        inspector.has_button = shows_lab;
        inspector.open = shows_lab && (!was_lab || inspector.open != was_pressed(context, Key::I));
        return;
    }
    if world.contains_resource::<Visit>() {
        world.resource_mut::<Hud>().was_crowded = None;
        let mut inspector = world.get_resource_or_init::<Inspector>();
        inspector.has_button = false;
        inspector.open = false;
        return;
    }
    let is_narrow = context.viewport_rect().width() < NARROW;
    let is_crowded = is_narrow || matches!(Mode::of(world), Mode::Pool | Mode::Slingshot);
    let has_button = !(theme::is_phone_sized(context) && tabs::is_in_pool(world));
    world.resource_scope(|world, mut hud: Mut<Hud>| {
        let mut inspector = world.get_resource_or_init::<Inspector>();
        inspector.has_button = has_button;
        if hud.was_crowded.replace(is_crowded) == Some(is_crowded) {
            inspector.open ^= was_pressed(context, Key::I);
        } else {
            inspector.open = !is_crowded && !hud.prefers_folded;
        }
        if !is_crowded {
            hud.prefers_folded = !inspector.open;
        }
    });
}

fn show_scene(ui: &mut egui::Ui, world: &mut World, frame: egui::Frame) {
    let is_menu_open = world.resource::<PhoneMenu>().is_open;
    let is_in_reach = modes::show(ui, world, frame) && !is_menu_open;

    let egui::Rect { min, max } = ui.available_rect_before_wrap() * ui.ctx().zoom_factor();
    let space = Rect::new(min.x, min.y, max.x.max(min.x), max.y.max(min.y));

    world.resource_mut::<View>().space = space;
    world.resource_mut::<Inspector>().viewport = Some(if is_in_reach { space } else { default() });
}
