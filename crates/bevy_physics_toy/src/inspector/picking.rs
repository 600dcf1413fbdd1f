//! Finds what is under the pointer.

use crate::{
    Ball, Paint, Parked,
    behaviours::{Arena, Chain, Emitter, Launcher, Liquid, Wall},
};
use bevy::{math::Affine2, prelude::*};

/// From an entity's own space to the world, as it is drawn.
pub(super) fn placement(entity: EntityRef) -> Affine2 {
    // A `GlobalTransform` may be a frame old, so it is used only where it must be.
    let global = entity.get::<GlobalTransform>().filter(|_| entity.contains::<ChildOf>());
    let own = entity.get::<Transform>().map(Transform::compute_affine);
    let affine = global.map(GlobalTransform::affine).or(own).unwrap_or_default();
    Affine2::from_cols(
        affine.x_axis.truncate(),
        affine.y_axis.truncate(),
        affine.translation.truncate(),
    )
}

pub(super) fn all<C: Component>(world: &World) -> Vec<(EntityRef<'_>, &C)> {
    let Some(mut query) = world.try_query::<(EntityRef, &C)>() else { return Vec::new() };
    // A game hides a parked ball that it draws itself, as pool does a potted one.
    let is_hidden = |it: &EntityRef| {
        it.contains::<Parked>() && !it.contains::<Paint>() && it.contains::<Ball>()
    };
    query.iter(world).filter(|(entity, _)| !is_hidden(entity)).collect()
}

/// The straight pieces of a wall or a chain, in the world.
pub(super) fn segments(entity: EntityRef<'_>) -> impl Iterator<Item = [Vec2; 2]> {
    let to_world = placement(entity);
    let lone = entity.get::<Wall>().map(|wall| Vec::from_iter(wall.outline().segments()));
    let links = entity.get::<Chain>().into_iter().flat_map(Chain::segments);
    lone.into_iter()
        .flatten()
        .chain(links)
        .map(move |ends| ends.map(|end| to_world.transform_point2(end)))
}

/// The ball or wall that is nearest to a point, within `reach`. A ball comes first.
pub(super) fn body_at(world: &World, point: Vec2, reach: f32) -> Option<Entity> {
    let to_ball = |entity, ball: &Ball| placement(entity).translation.distance(point) - ball.radius;
    let to_wall = |entity, wall: &Wall| {
        let is_inside = wall.thickness != 0.0 && is_enclosed(entity, point);
        if is_inside { 0.0 } else { distance_to_lines(entity, point) - wall.radius }
    };
    let to_chain = |entity, chain: &Chain| {
        let is_inside = chain.lines.iter().all(|line| line.closed) && is_enclosed(entity, point);
        distance_to_lines(entity, point).min(if is_inside { reach } else { f32::INFINITY })
    };
    nearest(world, reach, to_ball)
        .or_else(|| nearest(world, reach, to_wall))
        .or_else(|| nearest(world, reach, to_chain))
}

/// The next ball in a stack at a point, if `ball` is in it.
pub(super) fn ball_after(world: &World, ball: Entity, point: Vec2) -> Option<Entity> {
    let covers = |(entity, ball): &(EntityRef, &Ball)| {
        placement(*entity).translation.distance(point) <= ball.radius
    };
    let stack: Vec<_> =
        all::<Ball>(world).into_iter().filter(covers).map(|(entity, _)| entity.id()).collect();
    Some(stack[(stack.iter().position(|&it| it == ball)? + 1) % stack.len()])
}

/// Where each emitter and launcher is.
pub(super) fn sources(world: &World) -> impl Iterator<Item = (Entity, Vec2)> {
    let emitters = all::<Emitter>(world).into_iter().map(|(entity, it)| (entity.id(), it.position));
    emitters
        .chain(all::<Launcher>(world).into_iter().map(|(entity, it)| (entity.id(), it.position)))
}

/// A source of balls, or else as [`body_at`], or else an arena or a liquid.
pub(super) fn anything_at(world: &World, point: Vec2, reach: f32) -> Option<Entity> {
    let beyond = |bounds: Rect| (bounds.min - point).max(point - bounds.max).max_element();
    let source = sources(world).find(|(_, at)| at.distance(point) <= 2.0 * reach);
    source
        .map(|(entity, _)| entity)
        .or_else(|| body_at(world, point, reach))
        .or_else(|| nearest(world, reach, |_, it: &Arena| beyond(it.bounds).abs()))
        .or_else(|| nearest(world, 0.0, |_, it: &Liquid| beyond(it.bounds)))
}

fn nearest<'w, C: Component>(
    world: &'w World,
    reach: f32,
    distance: impl Fn(EntityRef<'w>, &C) -> f32,
) -> Option<Entity> {
    let measured =
        all::<C>(world).into_iter().map(|(entity, it)| (distance(entity, it), entity.id()));
    measured
        .filter(|&(distance, _)| distance <= reach)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, entity)| entity)
}

fn distance_to_lines(entity: EntityRef, point: Vec2) -> f32 {
    let distance =
        |[from, to]: [Vec2; 2]| Segment2d::new(from, to).closest_point(point).distance(point);
    segments(entity).map(distance).fold(f32::INFINITY, f32::min)
}

/// Whether a ray to the right crosses its lines an odd number of times.
fn is_enclosed(entity: EntityRef, point: Vec2) -> bool {
    let crosses = |[from, to]: &[Vec2; 2]| {
        (from.y > point.y) != (to.y > point.y)
            && from.x.lerp(to.x, (point.y - from.y) / (to.y - from.y)) > point.x
    };
    segments(entity).filter(crosses).count() % 2 == 1
}
