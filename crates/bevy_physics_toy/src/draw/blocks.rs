//! Draws painted blocks, as plates with a darker edge.

use super::walls::shape;
use crate::components::{Block, BlockPart, Paint, Polyline, WallPaint, block::Form};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_prototype_lyon::entity::Shape;

/// The edge's width, as a share of half the block's thickness.
const EDGE: f32 = 0.1;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw_blocks).add_observer(erase);
}

fn draw_blocks(
    mut commands: Commands,
    blocks: Query<
        (Entity, &Block, &Paint, &Form),
        Or<(Changed<Form>, Changed<Block>, Changed<Paint>)>,
    >,
) {
    for (entity, block, paint, form) in &blocks {
        let loops = block.parts.iter().flat_map(BlockPart::loops);
        let mut lines = Vec::from_iter(loops.map(|points| Polyline { points, closed: true }));
        let parts_overlap = block.parts.len() > 1
            && !block
                .parts
                .iter()
                .any(|part| matches!(part, BlockPart::Outline(loops) if loops.len() > 1));
        if parts_overlap {
            // They add up if all run the same way round.
            lines
                .iter_mut()
                .filter(|line| twice_the_area(line) < 0.0)
                .for_each(|line| line.points.reverse());
        }
        let width = form.shape().map_or(0.0, |shape| EDGE * shape.size() as f32);
        let edge = paint.color.mix(&Color::BLACK.with_alpha(paint.color.alpha()), 0.45);
        match shape(lines, &WallPaint::new(edge, width).filled(paint.color), width, parts_overlap) {
            Some(shape) => commands.entity(entity).try_insert(shape),
            None => commands.entity(entity).try_remove::<(Shape, Mesh2d)>(),
        };
    }
}

fn twice_the_area(line: &Polyline) -> f32 {
    line.segments().map(|[from, to]| from.perp_dot(to)).sum()
}

fn erase(
    removed: On<Remove, (Paint, Block)>,
    mut commands: Commands,
    drawn: Query<(), (With<Paint>, With<Block>, Allow<Disabled>)>,
) {
    if drawn.contains(removed.entity) {
        commands.entity(removed.entity).try_remove::<(Shape, Mesh2d)>();
    }
}
