//! Finds what is under the pointer.

use crate::{
    behaviours::{Emitter, Launcher, Liquid},
    common::{hierarchy::MAX_ANCESTORS, serial::Serial},
    components::{
        Arena, Ball, Block, BlockPart, Broken, Chain, Joint, JointKind, Paint, Parked, Polyline,
        Wall, fitting::Stance,
    },
};
use bevy::{
    math::{Affine2, Affine3A},
    prelude::*,
};
use std::cmp::Reverse;

/// From an entity's own space to the world. It is worked out afresh, since a `GlobalTransform` may
/// be a frame old.
pub(super) fn to_world(world: &World, entity: Entity) -> Affine3A {
    let parent = |&child: &Entity| world.get::<ChildOf>(child).map(ChildOf::parent);
    std::iter::successors(Some(entity), parent)
        .take(MAX_ANCESTORS)
        .filter_map(|entity| world.get::<Transform>(entity))
        .fold(Affine3A::IDENTITY, |below, transform| transform.compute_affine() * below)
}

/// As [`to_world`], in the plane.
pub(super) fn placement(world: &World, entity: Entity) -> Affine2 {
    let affine = to_world(world, entity);
    Affine2::from_cols(
        affine.x_axis.truncate(),
        affine.y_axis.truncate(),
        affine.translation.truncate(),
    )
}

pub(super) fn all<C: Component>(world: &World) -> Vec<(EntityRef<'_>, &C)> {
    let Some(mut query) = world.try_query::<(EntityRef, &C)>() else { return Vec::new() };
    // A game hides a parked ball that it draws itself, as pool does a potted one.
    let is_hidden = |entity: &EntityRef| {
        entity.contains::<Parked>() && !entity.contains::<Paint>() && entity.contains::<Ball>()
    };
    query.iter(world).filter(|(entity, _)| !is_hidden(entity)).collect()
}

/// The straight pieces of a wall, a chain, an arena, a block or a joint, in the world.
pub(super) fn segments(world: &World, entity: Entity) -> impl Iterator<Item = [Vec2; 2]> {
    let to_world = placement(world, entity);
    let lone = world.get::<Wall>(entity).map(|wall| Vec::from_iter(wall.outline().segments()));
    let links = world.get::<Chain>(entity).into_iter().flat_map(Chain::segments);
    let sides = world.get::<Arena>(entity).into_iter().flat_map(|arena| {
        let closed = [arena.left, arena.right, arena.bottom, arena.top];
        sides_of(arena.bounds)
            .into_iter()
            .zip(closed)
            .filter_map(|(ends, side)| side.and(Some(ends)))
    });
    let loops = world
        .get::<Block>(entity)
        .into_iter()
        .flat_map(|block| &block.parts)
        .flat_map(BlockPart::loops);
    let edges =
        loops.flat_map(|points| Vec::from_iter(Polyline { points, closed: true }.segments()));
    let own = lone.into_iter().flatten().chain(links).chain(sides).chain(edges);
    own.map(move |ends| ends.map(|end| to_world.transform_point2(end)))
        .chain(run_of(world, entity).into_iter().flatten())
}

/// Where a joint runs, unless it is broken.
fn run_of(world: &World, entity: Entity) -> Option<Vec<[Vec2; 2]>> {
    let joint = world.get::<Joint>(entity).filter(|_| world.get::<Broken>(entity).is_none())?;
    let [from, to] =
        [joint.a, joint.b].map(|end| Some(end.point(&Stance::of(world, end.body)?).as_vec2()));
    Some(match joint.kind {
        JointKind::Pulley { wheels, .. } => vec![[from?, wheels[0]], wheels, [wheels[1], to?]],
        _ => vec![[from?, to?]],
    })
}

/// Left, right, bottom and top.
fn sides_of(Rect { min, max }: Rect) -> [[Vec2; 2]; 4] {
    let top_left = vec2(min.x, max.y);
    let bottom_right = vec2(max.x, min.y);
    [[min, top_left], [bottom_right, max], [min, bottom_right], [top_left, max]]
}

/// Which of an arena's left, right, bottom and top is nearest to a point, and how far it is.
pub(super) fn nearest_side(world: &World, entity: Entity, point: Vec2) -> Option<(usize, f32)> {
    let to_world = placement(world, entity);
    let distances = sides_of(world.get::<Arena>(entity)?.bounds)
        .map(|ends| distance_to(ends.map(|end| to_world.transform_point2(end)), point));
    distances.into_iter().enumerate().min_by(|one, other| one.1.total_cmp(&other.1))
}

/// The body, joint or wall that is nearest to a point, within `reach`. A ball comes first.
pub(super) fn body_at(world: &World, point: Vec2, reach: f32) -> Option<Entity> {
    let to_ball = |entity, ball: &Ball| distance_to_ball(world, entity, ball, point);
    let to_wall = |entity, wall: &Wall| {
        let is_inside = wall.thickness != 0.0 && encloses(segments(world, entity), point);
        if is_inside { 0.0 } else { distance_to_lines(world, entity, point) - wall.radius }
    };
    let to_chain = |entity, chain: &Chain| {
        let is_inside =
            chain.lines.iter().all(|line| line.closed) && encloses(segments(world, entity), point);
        distance_to_lines(world, entity, point).min(if is_inside { reach } else { f32::INFINITY })
    };
    let to_block = |entity, block: &Block| distance_to_block(world, entity, block, point);
    let to_joint = |entity, _: &Joint| distance_to_lines(world, entity, point);
    nearest(world, reach, to_ball)
        .or_else(|| nearest(world, reach, to_block))
        .or_else(|| nearest(world, reach, to_joint))
        .or_else(|| nearest(world, reach, to_wall))
        .or_else(|| nearest(world, reach, to_chain))
}

fn distance_to_ball(world: &World, entity: Entity, ball: &Ball, point: Vec2) -> f32 {
    placement(world, entity).translation.distance(point) - ball.radius
}

fn distance_to_block(world: &World, entity: Entity, block: &Block, point: Vec2) -> f32 {
    let local = placement(world, entity).inverse().transform_point2(point);
    let covers = |part: &BlockPart| {
        let lines = Vec::from_iter(
            part.loops().into_iter().map(|points| Polyline { points, closed: true }),
        );
        encloses(lines.iter().flat_map(Polyline::segments), local)
    };
    if block.parts.iter().any(covers) { 0.0 } else { distance_to_lines(world, entity, point) }
}

/// The balls and then the blocks within `reach` of a point: those that cover it first, and the newest first.
pub(super) fn bodies_at(world: &World, point: Vec2, reach: f32) -> Vec<Entity> {
    let balls = all::<Ball>(world)
        .into_iter()
        .map(|(body, ball)| (false, distance_to_ball(world, body.id(), ball, point), body));
    let blocks = all::<Block>(world)
        .into_iter()
        .map(|(body, block)| (true, distance_to_block(world, body.id(), block, point), body));
    let mut found =
        Vec::from_iter(balls.chain(blocks).filter(|&(_, distance, _)| distance <= reach));
    found.sort_by_key(|&(is_block, distance, body)| {
        (distance > 0.0, is_block, Reverse(body.get::<Serial>().copied()))
    });
    found.into_iter().map(|(.., body)| body.id()).collect()
}

/// The next ball in a stack at a point, if `ball` is in it.
pub(super) fn ball_after(world: &World, ball: Entity, point: Vec2) -> Option<Entity> {
    let covers = |(entity, ball): &(EntityRef, &Ball)| {
        placement(world, entity.id()).translation.distance(point) <= ball.radius
    };
    let stack: Vec<_> =
        all::<Ball>(world).into_iter().filter(covers).map(|(entity, _)| entity.id()).collect();
    Some(stack[(stack.iter().position(|&other| other == ball)? + 1) % stack.len()])
}

/// Where each emitter and launcher is, in the world.
pub(super) fn sources(world: &World) -> impl Iterator<Item = (Entity, Vec2)> {
    let emitters =
        all::<Emitter>(world).into_iter().map(|(entity, emitter)| (entity.id(), emitter.position));
    let launchers = all::<Launcher>(world)
        .into_iter()
        .map(|(entity, launcher)| (entity.id(), launcher.position));
    emitters
        .chain(launchers)
        .map(|(entity, local)| (entity, placement(world, entity).transform_point2(local)))
}

/// A source of balls, or else as [`body_at`], or else an arena or a liquid.
pub(super) fn anything_at(world: &World, point: Vec2, reach: f32) -> Option<Entity> {
    let to_arena = |entity, _: &Arena| {
        nearest_side(world, entity, point).map_or(f32::INFINITY, |(_, distance)| distance)
    };
    let to_liquid = |entity, Liquid { bounds, .. }: &Liquid| {
        let local = placement(world, entity).inverse().transform_point2(point);
        (bounds.min - local).max(local - bounds.max).max_element()
    };
    let source = sources(world).find(|(_, at)| at.distance(point) <= 2.0 * reach);
    source
        .map(|(entity, _)| entity)
        .or_else(|| body_at(world, point, reach))
        .or_else(|| nearest(world, reach, to_arena))
        .or_else(|| nearest(world, 0.0, to_liquid))
}

fn nearest<C: Component>(
    world: &World,
    reach: f32,
    distance: impl Fn(Entity, &C) -> f32,
) -> Option<Entity> {
    let measured = all::<C>(world)
        .into_iter()
        .map(|(entity, body)| (distance(entity.id(), body), entity.id()));
    measured
        .filter(|&(distance, _)| distance <= reach)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, entity)| entity)
}

pub(super) fn distance_to([from, to]: [Vec2; 2], point: Vec2) -> f32 {
    Segment2d::new(from, to).closest_point(point).distance(point)
}

fn distance_to_lines(world: &World, entity: Entity, point: Vec2) -> f32 {
    segments(world, entity).map(|ends| distance_to(ends, point)).fold(f32::INFINITY, f32::min)
}

/// Whether a ray to the right crosses the sides an odd number of times.
fn encloses(sides: impl Iterator<Item = [Vec2; 2]>, point: Vec2) -> bool {
    let crosses = |[from, to]: &[Vec2; 2]| {
        (from.y > point.y) != (to.y > point.y)
            && from.x.lerp(to.x, (point.y - from.y) / (to.y - from.y)) > point.x
    };
    sides.filter(crosses).count() % 2 == 1
}
