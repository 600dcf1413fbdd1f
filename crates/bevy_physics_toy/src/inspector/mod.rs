//! An egui panel that shows and changes everything, and tools that work on the scene itself.

mod behaviours_tab;
mod body_tab;
mod cameras;
mod editor;
mod field;
mod gestures;
mod grid;
mod hand;
mod history;
mod keyframes;
mod lab;
mod layout;
mod limits;
mod overlays;
mod panel;
mod picking;
mod plots_tab;
mod pull;
mod scene_tab;
mod stage;
mod units;

use crate::schedule::{PhysicsClock, stages::BeforeTick};
use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*, render::RenderApp};
use bevy_egui::{EguiGlobalSettings, EguiPlugin};
pub use field::NumberField;
pub use gestures::Gesture;
pub use hand::Tool;
pub use history::step_back;
pub use lab::{Lab, Shelf};
pub use overlays::Overlays;
pub use panel::{Tab, inspector_ui};
pub use stage::stage_ui;
pub use units::Units;

/// Shows the inspector down the right side of the window, or along the bottom of a narrow one. Add
/// it after `DefaultPlugins`.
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
    /// Whether that button is shown. Clear it if the game opens the panel from a menu of its own.
    pub has_button: bool,
    /// Whether it has buttons to enter and leave the [`Lab`]. Clear it if the game has its own.
    pub has_lab_button: bool,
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
    /// The names of the game's units, to show beside numbers.
    pub units: Units,
    /// The camera through which it aims and draws overlays. With none, it takes the active camera
    /// of the lowest order that sees the balls' render layers.
    pub camera: Option<Entity>,
    /// The part of the window that shows the scene, in logical pixels from its top left. Set it if
    /// the game has panels of its own.
    pub viewport: Option<Rect>,
    /// What the panel covered when last drawn, in the same terms.
    covered: Rect,
    is_lab: bool,
}

impl Default for Inspector {
    fn default() -> Self {
        Self {
            open: true,
            has_button: true,
            has_lab_button: true,
            tab: default(),
            selected: None,
            follows_clicks: true,
            tool: default(),
            overlays: default(),
            units: default(),
            camera: None,
            viewport: None,
            covered: Rect::EMPTY,
            is_lab: false,
        }
    }
}

/// A run condition: whether a click or a tap would be the inspector's, because the mouse or a finger
/// is on its panel, or a [`Tool`] is in hand, or the [`Lab`] is open.
pub fn pointer_is_on_inspector(
    inspector: Option<Res<Inspector>>,
    windows: Query<&Window>,
    touches: Option<Res<Touches>>,
) -> bool {
    let Some(inspector) = inspector else { return false };
    // By position, since egui's own answer is a frame old and would let a quick click through.
    let fingers = touches.iter().flat_map(|touches| {
        touches.iter().chain(touches.iter_just_released()).chain(touches.iter_just_canceled())
    });
    let mut points: Vec<_> = fingers.map(|finger| finger.start_position()).collect();
    if points.is_empty() {
        points.extend(windows.iter().filter_map(Window::cursor_position));
    }
    inspector.is_lab
        || inspector.tool != Tool::Play
        || points.iter().any(|&point| inspector.covered.contains(point))
}

impl Plugin for PhysicsInspectorPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Inspector>().add_message::<Gesture>().add_plugins((
            behaviours_tab::plugin,
            hand::plugin,
            history::plugin,
            limits::plugin,
            overlays::plugin,
            plots_tab::plugin,
            scene_tab::plugin,
            lab::plugin,
        ));
        // Its few systems each need the whole world, so threads would only add their overhead.
        app.edit_schedule(BeforeTick, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::new())
        });
        if app.get_sub_app(RenderApp).is_some() {
            app.insert_resource(AfterRenderer);
        }
    }

    // Only now is it known whether the game adds `EguiPlugin` itself.
    fn finish(&self, app: &mut App) {
        if !app.world().contains_resource::<PhysicsClock>() {
            error!("PhysicsInspectorPlugin has nothing to show: add PhysicsToyPlugin too.");
            return;
        }
        if !app.is_plugin_added::<EguiPlugin>() {
            if app.get_sub_app(RenderApp).is_none() {
                warn!("PhysicsInspectorPlugin shows nothing, because the app has no renderer.");
                return;
            }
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
        // Bevy knows a plugin by its name, which is the same in every version.
        if !app.world().contains_resource::<EguiGlobalSettings>() {
            error!(
                "PhysicsInspectorPlugin shows nothing: the game has added another version of \
                 bevy_egui, and an app can hold only one. Use bevy_egui 0.42."
            );
            return;
        }
        cameras::plugin(app);
        if app.get_sub_app(RenderApp).is_some() {
            app.init_resource::<Shelf>();
        }
    }
}

/// Says that the renderer was added first, and so is ready by the time that the inspector finishes.
#[derive(Resource)]
struct AfterRenderer;
