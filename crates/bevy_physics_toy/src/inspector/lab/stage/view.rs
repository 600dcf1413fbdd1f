//! Pans and zooms, and aims the game's camera while the lab is open.

use crate::components::Joint;
use crate::inspector::{
    Inspector, cameras, grid,
    lab::{Lab, document::Document, set_up::things},
    stage::Stage,
};
use bevy::{camera::CameraProjection, prelude::*};
use bevy_egui::egui;
use std::ops::RangeInclusive;

/// The longer side of the view, as a share of its centre's distance from the origin, and outright. An `f32`
/// can place no more than this.
const FINEST: f32 = 1e-4;
const SIZES: RangeInclusive<f32> = 1e-4..=1e8;

/// Points of scrolling that zoom by a factor of e.
const SCROLL: f32 = 350.0;

/// The part of the window that shows the scene, in logical pixels, and what is in sight there.
#[derive(Resource, Clone, Copy)]
pub struct Sight {
    pub pixels: Rect,
    world: Rect,
}

/// The camera, as the game had it.
#[derive(Resource)]
struct Borrowed(Entity, Transform, Projection);

pub fn pan(world: &mut World, by: Vec2) {
    let view = &mut world.resource_mut::<Lab>().into_inner().view;
    *view = Some(view.translate(by))
        .filter(|moved| moved.size().is_finite() && !moved.is_empty())
        .unwrap_or(*view);
}

/// Makes things look this many times as large, and keeps `about` in its place.
pub fn zoom(world: &mut World, about: Vec2, factor: f32) {
    let view = &mut world.resource_mut::<Lab>().into_inner().view;
    let size = view.size().max_element() / factor;
    if factor < 1.0 && size <= *SIZES.end()
        || factor > 1.0 && size >= SIZES.start().max(FINEST * about.length())
    {
        *view = Rect::from_corners(
            about + (view.min - about) / factor,
            about + (view.max - about) / factor,
        );
    }
}

/// Shows every body and joint, or with none, everything.
pub fn show_all(world: &mut World) {
    let all = things::all(world);
    let is_lively =
        |&thing: &Entity| things::is_body(world, thing) || world.get::<Joint>(thing).is_some();
    let lively = Vec::from_iter(all.iter().copied().filter(is_lively));
    let bounds = things::bounds_of_all(world, if lively.is_empty() { &all } else { &lively });
    let bounds = bounds.inflate(0.4 * bounds.size().max_element());
    if !bounds.is_empty() && bounds.size().is_finite() {
        world.resource_mut::<Lab>().view = bounds;
    }
}

/// The view, widened to all that the author can see whole, since another screen has another shape.
pub fn to_share(world: &World) -> Rect {
    let view = world.resource::<Lab>().view;
    let Some(sight) = world.get_resource::<Sight>() else {
        return view;
    };
    let holds = |outer: Rect, inner: &Rect| outer.contains(inner.min) && outer.contains(inner.max);
    let instruments = world
        .resource::<Document>()
        .sheet
        .instruments
        .iter()
        .flat_map(|instrument| &instrument.points);
    let all = things::all(world).into_iter().map(|thing| things::bounds(world, thing));
    let all =
        all.chain(instruments.map(|point| Rect::from_center_size(point.as_vec2(), Vec2::ZERO)));
    let outside = all.filter(|bounds| holds(sight.world, bounds) && !holds(view, bounds));
    outside
        .fold(view, |whole, bounds| whole.union(bounds.inflate(0.05 * view.size().max_element())))
}

/// Follows the wheel and two fingers. Returns whether two are down.
pub fn follow(world: &mut World, stage: &Stage) -> bool {
    let context = stage.painter.ctx();
    let egui::Rect { min, max } = stage.painter.clip_rect() * context.zoom_factor();
    if let Some(sight) = grid::in_sight(stage) {
        world
            .insert_resource(Sight { pixels: Rect::new(min.x, min.y, max.x, max.y), world: sight });
    }
    let fingers = context.multi_touch().filter(|fingers| stage.is_in_the_open(fingers.start_pos));
    let pointer = context.pointer_hover_pos().filter(|&point| stage.is_in_the_open(point));
    let Some(point) = fingers.map(|fingers| fingers.center_pos).or(pointer) else { return false };
    let factor =
        context.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL).exp());
    let before = fingers.map_or(point, |fingers| point - fingers.translation_delta);
    if let (Some(from), Some(to)) = (stage.to_world(before), stage.to_world(point)) {
        pan(world, from - to);
        zoom(world, from, factor);
    }
    fingers.is_some()
}

/// A camera with perspective is left as it is.
pub fn aim_camera(world: &mut World) {
    let (Some(camera), Some(&Sight { pixels, .. })) =
        (cameras::of_scene(world), world.get_resource())
    else {
        return;
    };
    let pixels = world
        .resource::<Inspector>()
        .viewport
        .filter(|own| !own.is_empty())
        .map_or(pixels, |own| own.intersect(pixels));
    let view = world.resource::<Lab>().view();
    let lengths_per_pixel = (view.size() / pixels.size()).max_element();
    let Ok((own, &transform, whole @ Projection::Orthographic(projection))) =
        world.entity(camera).get_components::<(&Camera, &Transform, &Projection)>()
    else {
        return;
    };
    let Some(screen) = own.logical_viewport_rect().filter(|_| lengths_per_pixel.is_normal()) else {
        return;
    };
    let borrowed = Borrowed(camera, transform, whole.clone());
    let mut projection = OrthographicProjection { scale: 1.0, ..projection.clone() };
    projection.update(screen.width(), screen.height());
    projection.scale = lengths_per_pixel * screen.width() / projection.area.width();
    projection.update(screen.width(), screen.height());
    let offset = (screen.center() - pixels.center()) * vec2(1.0, -1.0) * lengths_per_pixel;
    let centre = view.center() + offset - projection.area.center();
    if world.get_resource::<Borrowed>().is_none_or(|old| old.0 != camera) {
        release_camera(world);
        world.insert_resource(borrowed);
    }
    let place = Transform::from_translation(centre.extend(transform.translation.z));
    world.entity_mut(camera).insert((place, Projection::Orthographic(projection)));
}

pub fn release_camera(world: &mut World) {
    if let Some(Borrowed(camera, transform, projection)) = world.remove_resource()
        && let Ok(mut camera) = world.get_entity_mut(camera)
    {
        camera.insert((transform, projection));
    }
}
