//! The marks round the selection, by which it is turned, resized and given a velocity.

use super::can_build;
use crate::{
    behaviours::Liquid,
    components::{Ball, Joint, Wall},
    inspector::{
        lab::{
            Lab, selection,
            set_up::{properties, things},
        },
        overlays::{self, ARROW_SECONDS, VELOCITY},
        picking,
        stage::Stage,
    },
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Stroke};

/// Of a larger selection, only the bounds are drawn.
const MOST_OUTLINED: usize = 200;

/// How far a handle stands off from what it is for, in points.
const STAND_OFF: f32 = 22.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Turn,
    Resize,
    Velocity(Entity),
    WallEnd(Entity, usize),
}

/// Each with its place in the world.
pub fn all(world: &World, stage: &Stage) -> Vec<(Handle, Vec2)> {
    let chosen = selection(world);
    let bounds = things::bounds_of_all(world, &chosen);
    if !can_build(world)
        || world.resource::<Lab>().tool != super::Tool::Select
        || !bounds.size().is_finite()
    {
        return Vec::new();
    }
    let gap = STAND_OFF * stage.lengths_per_point(bounds.center());
    let turn = (
        Handle::Turn,
        vec2(bounds.center().x, bounds.max.y + gap) - Vec2::X * 0.5 * (bounds.width() + gap),
    );
    let resize = (Handle::Resize, vec2(bounds.max.x, bounds.min.y) + 0.6 * vec2(gap, -gap));
    let [only] = chosen[..] else { return vec![turn, resize] };
    let velocity = properties::velocity_of(world, only).map(|velocity| {
        let arrow = velocity.as_vec2() * ARROW_SECONDS;
        // Clear of the body, which is pressed to move it.
        let least = 0.5 * bounds.size().max_element() + gap;
        let tip = arrow.normalize_or(Vec2::X) * arrow.length().max(least);
        (Handle::Velocity(only), things::centre(world, only).as_vec2() + tip)
    });
    match world.get::<Wall>(only) {
        Some(wall) if wall.from != wall.to => {
            let to_world = picking::placement(world, only);
            let ends = [wall.from, wall.to].into_iter().enumerate();
            ends.map(|(index, end)| (Handle::WallEnd(only, index), to_world.transform_point2(end)))
                .collect()
        }
        _ if world.get::<Ball>(only).is_some() => velocity.into_iter().chain([resize]).collect(),
        _ if world.get::<Joint>(only).is_some() => Vec::new(),
        _ if bounds.size() == Vec2::ZERO => velocity.into_iter().collect(),
        _ => velocity.into_iter().chain([turn, resize]).collect(),
    }
}

pub fn draw(world: &World, stage: &Stage) {
    let chosen = selection(world);
    chosen
        .iter()
        .take(MOST_OUTLINED)
        .for_each(|&thing| overlays::draw_selection(world, stage, thing));
    let bounds = things::bounds_of_all(world, &chosen);
    let is_boxed =
        chosen.len() > 1 || chosen.iter().any(|&thing| world.get::<Liquid>(thing).is_some());
    if let (true, Some(min), Some(max)) =
        (is_boxed, stage.to_screen(bounds.min), stage.to_screen(bounds.max))
    {
        let frame = egui::Rect::from_two_pos(min, max).expand(3.0);
        stage.painter.rect_stroke(
            frame,
            0.0,
            Stroke::new(1.0, Color32::from_white_alpha(120)),
            egui::StrokeKind::Outside,
        );
    }
    if can_build(world) {
        let moving = chosen
            .iter()
            .take(MOST_OUTLINED)
            .filter_map(|&thing| Some((thing, properties::velocity_of(world, thing)?)));
        for (thing, velocity) in moving {
            let centre = things::centre(world, thing).as_vec2();
            overlays::arrow(stage, [centre, centre + velocity.as_vec2() * ARROW_SECONDS], VELOCITY);
        }
    }
    for (handle, at) in all(world, stage) {
        let Some(at) = stage.to_screen(at) else { continue };
        let (color, sign) = match handle {
            Handle::Turn => (Color32::WHITE, "⟲"),
            Handle::Resize => (Color32::WHITE, "↘"),
            Handle::Velocity(_) => (VELOCITY, "v"),
            Handle::WallEnd(..) => (Color32::WHITE, ""),
        };
        stage.painter.circle(
            at,
            if sign.is_empty() { 6.0 } else { 9.0 },
            color,
            Stroke::new(1.0, Color32::BLACK),
        );
        stage.painter.text(
            at,
            Align2::CENTER_CENTER,
            sign,
            FontId::proportional(13.0),
            Color32::BLACK,
        );
    }
}
