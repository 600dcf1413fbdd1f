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
        draw(commands.entity(entity), [[wall.from, wall.to]], outline);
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
        draw(commands.entity(entity), sides, outline);
    }
}

fn erase(removed: On<Remove, Outline>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(Shape, Mesh2d)>();
}

fn draw(mut entity: EntityCommands, lines: impl IntoIterator<Item = [Vec2; 2]>, outline: &Outline) {
    // lyon panics on numbers that are not finite, and the renderer complains of an empty shape.
    let mut lines =
        lines.into_iter().filter(|[from, to]| from.distance_squared(*to).is_finite()).peekable();
    if lines.peek().is_none() || !(outline.width.is_normal() && outline.width > 0.0) {
        entity.try_remove::<(Shape, Mesh2d)>();
        return;
    }
    let path = lines.fold(ShapePath::new(), |path, [from, to]| path.move_to(from).line_to(to));
    let options = StrokeOptions::default()
        .with_line_width(outline.width)
        .with_line_cap(LineCap::Round)
        .with_tolerance(outline.width / 50.0);
    entity.try_insert(
        ShapeBuilder::with(&path).stroke(Stroke { options, color: outline.color }).build(),
    );
}
