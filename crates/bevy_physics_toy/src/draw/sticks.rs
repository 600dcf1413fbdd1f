//! Draws painted cue sticks, to the scale of their balls.
//!
//! A stick's shapes are not its children, so nothing that a game does to the stick, such as cloning
//! or disabling it, has to be done to them.

use super::visibility::{Visibilities, VisibilityLink};
use crate::components::{Ball, CueStick, Paint};
use bevy::{
    camera::visibility::{RenderLayers, VisibilitySystems},
    ecs::entity::EntityHashMap,
    prelude::*,
    transform::TransformSystems,
};
use bevy_prototype_lyon::{
    draw::Fill,
    entity::Shape,
    geometry::{ShapeBuilder, ShapeBuilderBase},
    plugin::BuildShapes,
    prelude::FillOptions,
    shapes,
};

/// Half the width at the tip and at the butt, in ball radii.
const HALF_WIDTHS: [f32; 2] = [0.17, 0.40];

/// How far in front of the stick its first shape is, and each next one in front of that.
const IN_FRONT: f32 = 0.01;
const SHAPE_GAP: f32 = 1e-3;

const CHALK: Color = Color::srgb(0.25, 0.50, 0.80);
const IVORY: Color = Color::srgb(0.95, 0.93, 0.86);
const MAPLE: Color = Color::srgb(0.87, 0.72, 0.48);
const BRASS: Color = Color::srgb(0.85, 0.68, 0.25);
const EBONY: Color = Color::srgb(0.10, 0.08, 0.08);

/// One of the shapes that a stick is drawn with.
#[derive(Component)]
struct StickShape {
    stick: Entity,
    /// From back to front.
    index: u8,
    /// What the stick's colour was.
    color: Color,
}

/// How a stick is to be drawn in this frame.
struct Wanted {
    color: Color,
    layers: RenderLayers,
    place: GlobalTransform,
    ball_radius: f32,
    has_shapes: bool,
}

impl Wanted {
    fn place_of(&self, index: u8) -> GlobalTransform {
        let z = IN_FRONT + SHAPE_GAP * f32::from(index);
        let scale = Vec3::new(self.ball_radius, self.ball_radius, 1.0);
        self.place * Transform::from_xyz(0.0, 0.0, z).with_scale(scale)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        draw_sticks
            .after(TransformSystems::Propagate)
            .before(BuildShapes)
            .before(VisibilitySystems::VisibilityPropagate),
    );
}

fn draw_sticks(
    mut commands: Commands,
    sticks: Query<
        (Entity, &CueStick, &Paint, &GlobalTransform, Option<&RenderLayers>, VisibilityLink),
        Without<StickShape>,
    >,
    mut shapes: Query<(Entity, &StickShape, &RenderLayers, &mut GlobalTransform)>,
    balls: Query<&Ball>,
    visibilities: Visibilities,
) {
    let mut all_wanted = EntityHashMap::new();
    for (entity, stick, paint, &place, layers, link) in &sticks {
        if let Ok(ball) = balls.get(stick.ball)
            && visibilities.is_shown(link)
        {
            let wanted = Wanted {
                color: paint.color,
                layers: layers.cloned().unwrap_or_default(),
                place,
                ball_radius: ball.radius,
                has_shapes: false,
            };
            all_wanted.insert(entity, wanted);
        }
    }
    for (entity, shape, layers, mut place) in &mut shapes {
        match all_wanted.get_mut(&shape.stick) {
            Some(wanted) if wanted.color == shape.color && wanted.layers == *layers => {
                place.set_if_neq(wanted.place_of(shape.index));
                wanted.has_shapes = true;
            }
            _ => commands.entity(entity).try_despawn(),
        }
    }
    for (&stick, wanted) in all_wanted.iter().filter(|(_, wanted)| !wanted.has_shapes) {
        for (index, shape) in (0..).zip(shapes_of(wanted.color)) {
            commands.spawn((
                Name::new("Cue stick shape"),
                StickShape { stick, index, color: wanted.color },
                shape,
                wanted.layers.clone(),
                wanted.place_of(index),
            ));
        }
    }
}

/// From back to front, in radii of the ball: a shadow, the bands, a highlight and a shade.
fn shapes_of(color: Color) -> Vec<Shape> {
    // Where each band ends, as a share of the length.
    let bands = [
        (0.008, CHALK),
        (0.035, IVORY),
        (0.56, MAPLE),
        (0.572, BRASS),
        (0.74, color),
        (0.92, EBONY),
        (0.93, BRASS),
        (0.99, color),
        (1.0, EBONY),
    ];
    let mut shapes = vec![band([0.0, 1.0], [-1.45, 1.45], Color::BLACK.with_alpha(0.3))];
    let starts = std::iter::once(0.0).chain(bands.iter().map(|&(end, _)| end));
    shapes.extend(
        starts.zip(bands).map(|(start, (end, color))| band([start, end], [-1.0, 1.0], color)),
    );
    shapes.push(band([0.0, 1.0], [0.0, 0.45], Color::WHITE.with_alpha(0.07)));
    shapes.push(band([0.0, 1.0], [-1.0, -0.5], Color::BLACK.with_alpha(0.4)));
    shapes
}

/// A piece of the stick: `along` it from the tip (0 to 1), and `across` it (−1 to 1).
fn band(along: [f32; 2], across: [f32; 2], color: Color) -> Shape {
    let point = |along: f32, across: f32| {
        Vec2::new(
            -along * CueStick::DRAWN_LENGTH,
            across * HALF_WIDTHS[0].lerp(HALF_WIDTHS[1], along),
        )
    };
    let points = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(x, y)| point(along[x], across[y])).to_vec();
    let options = FillOptions::tolerance(1e-3);
    ShapeBuilder::with(&shapes::Polygon { points, closed: true })
        .fill(Fill { options, color })
        .build()
}
