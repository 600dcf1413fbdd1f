//! Draws outlined walls, chains, arenas and liquids.

use crate::{
    behaviours::Liquid,
    components::{Arena, Chain, Polyline, Wall, WallPaint, frames::Places},
    particles::space::Space,
};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_prototype_lyon::{
    draw::{Fill, Stroke},
    entity::Shape,
    geometry::{ShapeBuilder, ShapeBuilderBase},
    path::ShapePath,
    prelude::{FillOptions, FillRule, LineCap, LineJoin, StrokeOptions},
};

/// lyon's arithmetic overflows on larger coordinates.
const LARGEST: f32 = 1e15;

/// A scale that differs by less than this share is the same one, rounded by a turning parent.
const SAME_SCALE: f32 = 1e-3;

/// The scale that the line's width was made up for.
#[derive(Component)]
struct DrawnAt(f32);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw_outlines).add_observer(erase).add_observer(refresh);
}

fn draw_outlines(
    mut commands: Commands,
    outlined: Query<(
        (Entity, Ref<WallPaint>, Option<&DrawnAt>),
        AnyOf<(Ref<Wall>, Ref<Chain>, Ref<Arena>, Ref<Liquid>)>,
    )>,
    places: Places,
) {
    for ((entity, outline, drawn), (wall, chain, arena, liquid)) in &outlined {
        let scale = Space::of(entity, &places).scale();
        let is_stale = outline.is_changed()
            || drawn.is_none_or(|drawn| {
                (drawn.0 - scale).abs() > SAME_SCALE * scale || drawn.0.is_nan()
            })
            || has_changed(&wall)
            || has_changed(&chain)
            || has_changed(&arena)
            || has_changed(&liquid);
        if !is_stale {
            continue;
        }
        let mut width = outline.width;
        let mut lines = chain.map(|chain| chain.lines.clone()).unwrap_or_default();
        let mut outline = *outline;
        if let Some(wall) = wall {
            width = width.max(2.0 * wall.radius);
            lines.push(wall.outline());
            outline.fill.get_or_insert(outline.color);
        }
        lines.extend(arena.into_iter().flat_map(|arena| sides(&arena, width)));
        lines.extend(liquid.map(|liquid| {
            let Rect { min, max } = liquid.bounds;
            Polyline { points: vec![min, max.with_y(min.y), max, min.with_y(max.y)], closed: true }
        }));

        let mut entity = commands.entity(entity);
        entity.try_insert(DrawnAt(scale));
        match shape(lines, &outline, width / scale, false) {
            Some(shape) => entity.try_insert(shape),
            None => entity.try_remove::<(Shape, Mesh2d)>(),
        };
    }
}

fn has_changed<C>(component: &Option<Ref<C>>) -> bool {
    component.as_ref().is_some_and(Ref::is_changed)
}

/// Just outside the arena, so that balls are seen to touch the line's edge.
fn sides(arena: &Arena, width: f32) -> impl Iterator<Item = Polyline> + use<> {
    let drawn = Arena { bounds: arena.bounds.inflate(0.5 * width), ..*arena };
    drawn.sides().into_iter().filter_map(move |(surface, corner, outward)| {
        let along = outward.yx() * drawn.bounds.size();
        surface.map(|_| Polyline { points: vec![corner, corner - along], closed: false })
    })
}

/// Whatever the entity still has to draw is drawn afresh.
fn erase(
    removed: On<Remove, (WallPaint, Wall, Chain, Arena, Liquid)>,
    mut commands: Commands,
    drawn: Query<(), (With<DrawnAt>, Allow<Disabled>)>,
) {
    if drawn.contains(removed.entity) {
        commands.entity(removed.entity).try_remove::<(DrawnAt, Shape, Mesh2d)>();
    }
}

/// No system has seen what changed while the entity was disabled.
fn refresh(
    enabled: On<Remove, Disabled>,
    mut drawn: Query<(&mut WallPaint, &mut Visibility, &mut Transform), Allow<Disabled>>,
) {
    if let Ok((mut paint, mut visibility, mut transform)) = drawn.get_mut(enabled.entity) {
        paint.set_changed();
        visibility.set_changed();
        transform.set_changed();
    }
}

/// Nothing, where lyon would panic or the renderer would complain of an empty shape.
pub(super) fn shape(
    mut lines: Vec<Polyline>,
    outline: &WallPaint,
    width: f32,
    loops_add_up: bool,
) -> Option<Shape> {
    let is_tame = |point: &Vec2| point.abs().cmplt(Vec2::splat(LARGEST)).all();
    lines.retain(|line| line.points.len() > 1 && line.points.iter().all(is_tame));
    if lines.is_empty() || !(0.0..LARGEST).contains(&width) {
        return None;
    }
    let path = lines.iter().fold(ShapePath::new(), |path, line| {
        let path = line.points[1..]
            .iter()
            .fold(path.move_to(line.points[0]), |path, &to| path.line_to(to));
        if line.closed { path.close() } else { path }
    });
    let tolerance = (width / 500.0).max(1e-6);
    let stroke = Stroke {
        options: StrokeOptions::default()
            .with_line_width(width.max(1e-9))
            .with_line_cap(LineCap::Round)
            .with_line_join(LineJoin::Round)
            .with_tolerance(tolerance),
        color: outline.color,
    };
    let rule = if loops_add_up { FillRule::NonZero } else { FillRule::EvenOdd };
    let stroked = ShapeBuilder::with(&path).stroke(stroke);
    Some(match outline.fill.filter(|_| lines.iter().any(|line| line.closed)) {
        Some(color) => stroked
            .fill(Fill { options: FillOptions::tolerance(tolerance).with_fill_rule(rule), color })
            .build(),
        None => stroked.build(),
    })
}
