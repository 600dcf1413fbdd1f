//! Draws outlined walls and arenas.

use crate::{
    Outline,
    behaviours::{Arena, Wall},
};
use bevy::prelude::*;
use bevy_prototype_lyon::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (outline_walls, outline_arenas)).add_observer(erase);
}

fn outline_walls(
    mut commands: Commands,
    walls: Query<(Entity, &Wall, &Outline), Or<(Changed<Wall>, Changed<Outline>)>>,
) {
    for (entity, wall, outline) in &walls {
        commands.entity(entity).try_insert(lines([[wall.from, wall.to]], outline));
    }
}

fn outline_arenas(
    mut commands: Commands,
    arenas: Query<(Entity, &Arena, &Outline), Or<(Changed<Arena>, Changed<Outline>)>>,
) {
    for (entity, arena, outline) in &arenas {
        // Drawn just outside, so that balls are seen to touch the line's edge.
        let drawn = Arena { bounds: arena.bounds.inflate(0.5 * outline.width), ..*arena };
        let sides = drawn.sides().into_iter().filter_map(|(surface, corner, outward)| {
            let along = outward.yx() * drawn.bounds.size();
            surface.map(|_| [corner, corner - along])
        });
        commands.entity(entity).try_insert(lines(sides, outline));
    }
}

fn erase(removed: On<Remove, Outline>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(Shape, Mesh2d)>();
}

fn lines(lines: impl IntoIterator<Item = [Vec2; 2]>, outline: &Outline) -> Shape {
    // lyon panics on numbers that are not finite.
    let width = if outline.width.is_finite() { outline.width.max(1e-6) } else { 1e-6 };
    let path = lines
        .into_iter()
        .filter(|[from, to]| (*to - *from).is_finite())
        .fold(ShapePath::new(), |path, [from, to]| path.move_to(from).line_to(to));
    let options = StrokeOptions::default()
        .with_line_width(width)
        .with_line_cap(LineCap::Round)
        .with_tolerance(width / 50.0);
    ShapeBuilder::with(&path).stroke(Stroke { options, color: outline.color }).build()
}
