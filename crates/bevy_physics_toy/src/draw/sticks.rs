//! Draws painted cue sticks, to the scale of their balls.

use crate::{Ball, Paint, behaviours::CueStick};
use bevy::prelude::*;
use bevy_prototype_lyon::prelude::*;

/// Half the width at the tip and at the butt, in ball radii.
const HALF_WIDTHS: [f32; 2] = [0.17, 0.40];

const CHALK: Color = Color::srgb(0.25, 0.50, 0.80);
const IVORY: Color = Color::srgb(0.95, 0.93, 0.86);
const MAPLE: Color = Color::srgb(0.87, 0.72, 0.48);
const BRASS: Color = Color::srgb(0.85, 0.68, 0.25);
const EBONY: Color = Color::srgb(0.10, 0.08, 0.08);

/// On a stick, the child that holds its shapes.
#[derive(Component)]
struct Drawn(Entity);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (draw_sticks, scale_sticks).chain()).add_observer(erase);
}

fn draw_sticks(
    mut commands: Commands,
    sticks: Query<(Entity, &Paint), (With<CueStick>, Changed<Paint>)>,
) {
    for (entity, paint) in &sticks {
        // Where each band ends, as a share of the length.
        let bands = [
            (0.008, CHALK),
            (0.035, IVORY),
            (0.56, MAPLE),
            (0.572, BRASS),
            (0.74, paint.color),
            (0.92, EBONY),
            (0.93, BRASS),
            (0.99, paint.color),
            (1.0, EBONY),
        ];
        let mut shapes = vec![band([0.0, 1.0], [-1.45, 1.45], Color::BLACK.with_alpha(0.3))];
        let starts = std::iter::once(0.0).chain(bands.iter().map(|&(end, _)| end));
        shapes.extend(
            starts.zip(bands).map(|(start, (end, color))| band([start, end], [-1.0, 1.0], color)),
        );
        shapes.push(band([0.0, 1.0], [0.0, 0.45], Color::WHITE.with_alpha(0.07)));
        shapes.push(band([0.0, 1.0], [-1.0, -0.5], Color::BLACK.with_alpha(0.4)));

        let layers = (0_u8..)
            .zip(shapes)
            .map(|(layer, shape)| (shape, Transform::from_xyz(0.0, 0.0, 1e-3 * f32::from(layer))));
        let layers = Children::spawn(SpawnIter(layers));
        commands.entity(entity).try_remove::<Drawn>().try_insert_if_new(Visibility::default());
        let drawn = commands
            .spawn((ChildOf(entity), Transform::default(), Visibility::default(), layers))
            .id();
        commands.entity(entity).try_insert(Drawn(drawn));
    }
}

fn scale_sticks(
    sticks: Query<(&CueStick, &Drawn)>,
    balls: Query<&Ball>,
    mut transforms: Query<&mut Transform>,
) {
    for (stick, drawn) in &sticks {
        if let (Ok(ball), Ok(mut transform)) = (balls.get(stick.ball), transforms.get_mut(drawn.0))
        {
            let scale = Vec3::new(ball.radius, ball.radius, 1.0);
            transform.set_if_neq(Transform::from_xyz(0.0, 0.0, 0.01).with_scale(scale));
        }
    }
}

/// Takes the shapes away with the paint, and when they are replaced.
fn erase(removed: On<Remove, (Paint, Drawn)>, mut commands: Commands, sticks: Query<&Drawn>) {
    if let Ok(Ok(mut shapes)) = sticks.get(removed.entity).map(|drawn| commands.get_entity(drawn.0))
    {
        shapes.try_despawn();
    }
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
