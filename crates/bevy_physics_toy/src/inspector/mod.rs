//! An egui panel with the clock, the counts, and every behaviour's switch and parameters.

mod panel;

use crate::PhysicsClock;
use bevy::{prelude::*, render::RenderApp};
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext, egui};
pub use panel::inspector_ui;

/// Shows the inspector down the right side of the window. Add it after `DefaultPlugins`.
///
/// It adds `EguiPlugin` unless the game does, before or after. Bevy's input does not know about
/// egui, so run a game's own pointer systems only if not [`pointer_is_on_inspector`].
#[derive(Clone, Debug, Default)]
pub struct PhysicsInspectorPlugin;

/// The state of the inspector's panel.
#[derive(Resource, Clone, Debug)]
pub struct Inspector {
    /// Whether it is open, or folded away to one button.
    pub open: bool,
    /// What it covered when last drawn, in logical pixels from the window's top left.
    covered: Rect,
}

impl Default for Inspector {
    fn default() -> Self {
        Self { open: true, covered: Rect::EMPTY }
    }
}

impl Inspector {
    /// The open panel's width, in egui points.
    pub const WIDTH: f32 = 264.0;
}

/// A run condition: whether the mouse is over the inspector.
pub fn pointer_is_on_inspector(inspector: Option<Res<Inspector>>, windows: Query<&Window>) -> bool {
    // By position, since egui's own answer is a frame old and would let a quick click through.
    let mut cursors = windows.iter().filter_map(Window::cursor_position);
    inspector.is_some_and(|inspector| cursors.any(|cursor| inspector.covered.contains(cursor)))
}

impl Plugin for PhysicsInspectorPlugin {
    fn build(&self, app: &mut App) {
        if app.get_sub_app(RenderApp).is_some() {
            app.insert_resource(AfterRenderer);
        }
    }

    // Only now is it known whether the game adds `EguiPlugin` itself.
    fn finish(&self, app: &mut App) {
        if app.get_sub_app(RenderApp).is_none() {
            warn!("PhysicsInspectorPlugin shows nothing, because the app has no renderer.");
            return;
        }
        if !app.world().contains_resource::<PhysicsClock>() {
            error!("PhysicsInspectorPlugin has nothing to show: add PhysicsToyPlugin too.");
            return;
        }
        if !app.is_plugin_added::<EguiPlugin>() {
            if !app.world().contains_resource::<AfterRenderer>() {
                error!(
                    "PhysicsInspectorPlugin shows nothing: add it after DefaultPlugins, not before."
                );
                return;
            }
            // Bevy does not finish a plugin that is added this late.
            app.add_plugins(EguiPlugin::default());
            EguiPlugin::default().finish(app);
        }
        app.init_resource::<Inspector>().add_systems(EguiPrimaryContextPass, show_inspector);
    }
}

/// Says that the renderer was added first, and so is ready by the time that the inspector finishes.
#[derive(Resource)]
struct AfterRenderer;

fn show_inspector(
    world: &mut World,
    contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>,
) {
    let Ok(mut context) = contexts.single_mut(world) else { return };
    let context = context.get_mut().clone();
    let mut open = world.resource::<Inspector>().open;
    let height = context.viewport_rect().height();

    let area = egui::Area::new("physics inspector".into())
        .anchor(egui::Align2::RIGHT_TOP, [0.0, 0.0])
        .fade_in(false);
    let shown = area.show(&context, |ui| {
        let frame = egui::Frame::new().inner_margin(10.0);
        if !open {
            open = frame.show(ui, |ui| ui.button("Inspector")).inner.clicked();
            return;
        }
        let inside = egui::vec2(Inspector::WIDTH, height) - frame.inner_margin.sum();
        frame.fill(ui.visuals().panel_fill).show(ui, |ui| {
            ui.set_min_size(inside);
            ui.set_max_size(inside);
            ui.horizontal(|ui| {
                ui.heading("Inspector");
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    open = !ui.button("Hide").clicked();
                });
            });
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| inspector_ui(ui, world));
        });
    });

    let egui::Rect { min, max } = shown.response.rect * context.zoom_factor();
    *world.resource_mut::<Inspector>() =
        Inspector { open, covered: Rect::new(min.x, min.y, max.x, max.y) };
}
