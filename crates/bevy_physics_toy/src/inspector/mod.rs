//! An egui panel that shows and changes everything, and tools that work on the scene itself.

mod behaviours_tab;
mod body_tab;
mod editor;
mod hand;
mod history;
mod overlays;
mod panel;
mod picking;
mod plots_tab;
#[cfg(feature = "scene")]
mod scene_tab;
mod stage;

use crate::PhysicsClock;
use bevy::{math::Affine2, prelude::*, render::RenderApp};
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext, egui};
pub use hand::Tool;
pub use history::step_back;
pub use overlays::Overlays;
pub use panel::{Tab, inspector_ui};
pub use stage::{Gesture, stage_ui};

/// Shows the inspector down the right side of the window. Add it after `DefaultPlugins`.
///
/// It adds `EguiPlugin` unless the game does, before or after. Bevy's input does not know about
/// egui, so read [`Gesture`]s, or run a game's own pointer systems only if not
/// [`pointer_is_on_inspector`].
#[derive(Clone, Debug, Default)]
pub struct PhysicsInspectorPlugin;

/// What the inspector shows, and what the pointer does.
#[derive(Resource, Clone, Debug)]
pub struct Inspector {
    /// Whether it is open, or folded away to one button.
    pub open: bool,
    /// The page that it shows.
    pub tab: Tab,
    /// The entity whose components [`Tab::Body`] shows.
    pub selected: Option<Entity>,
    /// Whether clicking a body also turns to [`Tab::Body`]. The default is true.
    pub follows_clicks: bool,
    /// What a press on the scene does.
    pub tool: Tool,
    /// What is drawn over the scene.
    pub overlays: Overlays,
    /// The part of the window that shows the scene, in logical pixels from its top left. Set it if
    /// the game has panels of its own.
    pub viewport: Option<Rect>,
    /// What the panel covered when last drawn, in the same terms.
    covered: Rect,
}

impl Default for Inspector {
    fn default() -> Self {
        Self {
            open: true,
            tab: default(),
            selected: None,
            follows_clicks: true,
            tool: default(),
            overlays: default(),
            viewport: None,
            covered: Rect::EMPTY,
        }
    }
}

impl Inspector {
    /// The open panel's width, in egui points.
    pub const WIDTH: f32 = 296.0;
}

/// A run condition: whether a click would be the inspector's, because the mouse is over its panel
/// or a [`Tool`] is in hand.
pub fn pointer_is_on_inspector(inspector: Option<Res<Inspector>>, windows: Query<&Window>) -> bool {
    // By position, since egui's own answer is a frame old and would let a quick click through.
    let mut cursors = windows.iter().filter_map(Window::cursor_position);
    inspector.is_some_and(|it| {
        it.tool != Tool::Play || cursors.any(|cursor| it.covered.contains(cursor))
    })
}

impl Plugin for PhysicsInspectorPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Inspector>().add_message::<Gesture>().add_plugins((
            hand::plugin,
            history::plugin,
            overlays::plugin,
            plots_tab::plugin,
        ));
        #[cfg(feature = "scene")]
        app.add_plugins(scene_tab::plugin);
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
        app.add_systems(EguiPrimaryContextPass, show_inspector);
    }
}

/// Says that the renderer was added first, and so is ready by the time that the inspector finishes.
#[derive(Resource)]
struct AfterRenderer;

fn show_inspector(
    world: &mut World,
    cameras: &mut QueryState<
        (&mut EguiContext, &Camera, &GlobalTransform),
        With<PrimaryEguiContext>,
    >,
) {
    let Ok((mut context, camera, placement)) = cameras.single_mut(world) else { return };
    let context = context.get_mut().clone();
    if let Some(to_pixels) = to_pixels(camera, placement) {
        stage_ui(&context, world, to_pixels);
    }
    show_panel(&context, world);
}

/// From the world to logical pixels, for a camera that looks straight at the xy plane.
fn to_pixels(camera: &Camera, placement: &GlobalTransform) -> Option<Affine2> {
    const SPAN: f32 = 1000.0;
    let under = |pixel| camera.viewport_to_world_2d(placement, pixel).ok();
    let origin = under(Vec2::ZERO)?;
    let axis = |along: Vec2| Some((under(along * SPAN)? - origin) / SPAN);
    Some(Affine2::from_cols(axis(Vec2::X)?, axis(Vec2::Y)?, origin).inverse())
        .filter(Affine2::is_finite)
}

fn show_panel(context: &egui::Context, world: &mut World) {
    let mut open = world.resource::<Inspector>().open;
    let height = context.viewport_rect().height();

    let area = egui::Area::new("physics inspector".into())
        .anchor(egui::Align2::RIGHT_TOP, [0.0, 0.0])
        .fade_in(false);
    let shown = area.show(context, |ui| {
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
            inspector_ui(ui, world);
        });
    });

    let egui::Rect { min, max } = shown.response.rect * context.zoom_factor();
    let mut inspector = world.resource_mut::<Inspector>();
    (inspector.open, inspector.covered) = (open, Rect::new(min.x, min.y, max.x, max.y));
}
