//! Finds the inspector an egui context to draw in, and the camera that shows the scene, whatever
//! the game does with its cameras.

use super::{Inspector, layout, picking, stage};
use crate::components::Ball;
use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    math::{DMat3, dvec2},
    prelude::*,
    window::{PrimaryWindow, WindowRef},
};
use bevy_egui::{
    EguiContext, EguiPreUpdateSet, EguiPrimaryContextPass, EguiSchedule, PrimaryEguiContext,
};

/// The pass of the context that the inspector makes for itself when the game shows none.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct OwnPass;

/// Where the inspector is drawn.
#[derive(Resource, Default)]
struct Home {
    /// The camera that has the egui context.
    camera: Option<Entity>,
    /// The passes that have been given a system to draw it.
    passes: Vec<InternedScheduleLabel>,
}

pub(super) fn plugin(app: &mut App) {
    // After bevy_egui, which gives the first camera the game's own context.
    app.init_resource::<Home>()
        .add_systems(PreUpdate, find_home.after(EguiPreUpdateSet::InitContexts));
}

/// The active cameras that draw to a window, from the back to the front, each with its window.
fn cameras_on_screen(world: &mut World) -> Vec<(Entity, Entity)> {
    let primary = world.query_filtered::<Entity, With<PrimaryWindow>>().iter(world).next();
    let mut cameras = world.query::<(Entity, &Camera, &RenderTarget)>();
    let mut found = Vec::new();
    for (entity, camera, target) in cameras.iter(world) {
        let window = match target {
            RenderTarget::Window(WindowRef::Primary) => primary,
            RenderTarget::Window(WindowRef::Entity(window)) => Some(*window),
            _ => None,
        };
        if let Some(window) = window.filter(|_| camera.is_active) {
            found.push((camera.order, entity, window));
        }
    }
    found.sort_by_key(|&(order, _, window)| (Some(window) == primary, order));
    found.into_iter().map(|(_, camera, window)| (camera, window)).collect()
}

fn pass_of(world: &World, camera: Entity) -> Option<InternedScheduleLabel> {
    world.get::<EguiSchedule>(camera).map(|schedule| schedule.0)
}

/// It shares the game's primary context if that is on the screen, or else another in the main
/// window, and makes its own only if there is none.
fn find_home(world: &mut World) {
    let own_pass = OwnPass.intern();
    let old = world.resource::<Home>().camera.filter(|&old| pass_of(world, old) == Some(own_pass));
    if let Some(old) = old.filter(|&old| world.get::<PrimaryEguiContext>(old).is_some()) {
        // The game has made the inspector's context its primary one.
        world.entity_mut(old).insert(EguiSchedule::new(EguiPrimaryContextPass));
    }

    let cameras = cameras_on_screen(world);
    let main_window = cameras.last().map(|&(_, window)| window);
    let fitness = |&(camera, window): &(Entity, Entity)| {
        let is_primary = world.get::<PrimaryEguiContext>(camera).is_some();
        let is_shared = pass_of(world, camera).is_some_and(|pass| pass != own_pass);
        (is_primary, Some(window) == main_window, is_shared)
    };
    let has_room = |&(camera, _): &(Entity, Entity)| {
        pass_of(world, camera).is_some() || world.get::<EguiContext>(camera).is_none()
    };
    let home = cameras.into_iter().filter(has_room).max_by_key(fitness).map(|(camera, _)| camera);

    if let Some(old) = old.filter(|&old| Some(old) != home && pass_of(world, old) == Some(own_pass))
    {
        world.entity_mut(old).remove_with_requires::<EguiSchedule>();
    }
    world.resource_mut::<Home>().camera = home;
    let Some(home) = home else {
        world.resource_mut::<Inspector>().covered = Rect::EMPTY;
        return;
    };
    let pass = world.entity_mut(home).entry().or_insert(EguiSchedule(own_pass)).get().0;
    if !world.resource::<Home>().passes.contains(&pass) {
        world.resource_mut::<Home>().passes.push(pass);
        let system = move |world: &mut World| show(world, pass);
        world.resource_mut::<Schedules>().add_systems(pass, system);
    }
}

fn show(world: &mut World, pass: InternedScheduleLabel) {
    let home = world.resource::<Home>().camera.filter(|&home| pass_of(world, home) == Some(pass));
    let Some(home) = home else { return };
    let Some(mut context) = world.get_mut::<EguiContext>(home) else { return };
    let context = context.get_mut().clone();
    // First, so that what is being typed reaches its own body before a click selects another.
    layout::show(&context, world);
    if let Some(to_pixels) = scene_camera(world, home).and_then(|camera| to_pixels(world, camera)) {
        stage::show(&context, world, to_pixels);
    }
}

/// The camera that shows the scene, if the inspector has a window.
pub(super) fn of_scene(world: &mut World) -> Option<Entity> {
    let home = world.get_resource::<Home>()?.camera?;
    scene_camera(world, home)
}

/// Overlays, maps and menus are drawn over the scene, so its camera is the hindmost that sees it.
fn scene_camera(world: &mut World, home: Entity) -> Option<Entity> {
    let cameras = cameras_on_screen(world);
    let chosen = world.resource::<Inspector>().camera;
    if cameras.iter().any(|&(camera, _)| Some(camera) == chosen) {
        return chosen;
    }
    let &(_, home_window) = cameras.iter().find(|&&(camera, _)| camera == home)?;
    let ball = first_ball(world);
    let layers_of = |entity: Option<Entity>| {
        entity.and_then(|entity| world.get::<RenderLayers>(entity)).cloned().unwrap_or_default()
    };
    let sees_scene = |&(camera, window): &(Entity, Entity)| {
        window == home_window && layers_of(Some(camera)).intersects(&layers_of(ball))
    };
    Some(cameras.into_iter().find(sees_scene).map_or(home, |(camera, _)| camera))
}

fn first_ball(world: &mut World) -> Option<Entity> {
    world.query_filtered::<Entity, With<Ball>>().iter(world).next()
}

/// From the plane that the balls are in to logical pixels from the window's top left.
fn to_pixels(world: &mut World, camera: Entity) -> Option<DMat3> {
    let depth = first_ball(world).map_or(0.0, |ball| picking::to_world(world, ball).translation.z);
    let view_from_world = Mat4::from(picking::to_world(world, camera)).as_dmat4().inverse();
    // The lab may have zoomed since the camera last took in its projection.
    let zoomed = world.get::<Projection>(camera).filter(|_| world.resource::<Inspector>().is_lab);
    let zoomed = zoomed.map(|projection| projection.get_clip_from_view());
    let camera = world.get::<Camera>(camera)?;
    let clip = zoomed.unwrap_or(camera.clip_from_view()).as_dmat4() * view_from_world;
    let origin = clip.w_axis + clip.z_axis * f64::from(depth);
    let clip_from_plane = DMat3::from_cols(clip.x_axis.xyw(), clip.y_axis.xyw(), origin.xyw());

    let viewport = camera.logical_viewport_rect()?;
    let pixels_from_clip = DMat3::from_translation(viewport.center().as_dvec2())
        * DMat3::from_scale(viewport.half_size().as_dvec2() * dvec2(1.0, -1.0));
    Some(pixels_from_clip * clip_from_plane).filter(DMat3::is_finite)
}
