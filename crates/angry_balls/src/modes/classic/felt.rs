//! The parts of a table's picture: wood, cushions, felt and markings. `bed` is half the size of the
//! cloth between the cushions, in units of a cushion's width.

use crate::modes::Mode;
use bevy::prelude::*;
use bevy_prototype_lyon::prelude::*;

/// From the bed to the outer edge of the wood, and to that of the cushion.
pub const RAIL_WIDTH: f32 = 3.1;
const CUSHION_WIDTH: f32 = 1.0;

const FELT_SHADOW: Color = Color::srgb(0.01, 0.19, 0.12);
const FELT_EDGE: Color = Color::srgb(0.035, 0.37, 0.235);
const FELT_LIT: Color = Color::srgb(0.09, 0.52, 0.335);
const WOOD_DARK: Color = Color::srgb(0.17, 0.085, 0.045);
const WOOD_LIT: Color = Color::srgb(0.42, 0.22, 0.105);
const BRASS: Color = Color::srgb(0.66, 0.50, 0.22);
const INLAY: Color = Color::srgb(0.93, 0.88, 0.74);

/// The root of a table's shapes.
#[derive(Component)]
pub struct Picture;

/// Spawns shapes that were made in units of `unit` about `centre`, from back to front.
pub fn spawn(
    commands: &mut Commands,
    mode: Mode,
    shapes: impl IntoIterator<Item = Shape>,
    centre: Vec2,
    unit: f32,
) {
    let layers: Vec<_> = (0_u16..)
        .zip(shapes)
        .map(|(layer, shape)| (shape, Transform::from_xyz(0.0, 0.0, 0.01 * f32::from(layer))))
        .collect();
    let place =
        Transform::from_translation(centre.extend(-10.0)).with_scale(Vec2::splat(unit).extend(1.0));
    commands.spawn((
        Picture,
        DespawnOnExit(mode),
        place,
        Visibility::default(),
        Children::spawn(SpawnIter(layers.into_iter())),
    ));
}

pub fn wood(bed: Vec2) -> Vec<Shape> {
    let bevel = (0..=8_u8).map(|step| {
        let inward = f32::from(step) / 8.0;
        let edge = rounded(bed + RAIL_WIDTH - 0.8 * inward, 2.4 - 0.8 * inward);
        (edge, WOOD_DARK.mix(&WOOD_LIT, inward.sqrt()))
    });
    let trim = [
        (rounded(bed + CUSHION_WIDTH + 0.2, 0.35), BRASS),
        (rounded(bed + CUSHION_WIDTH + 0.1, 0.25), WOOD_DARK),
    ];
    bands(bevel.chain(trim).collect(), rounded(bed, 0.0))
}

/// Each is shaded by how it faces the lamp.
pub fn cushions(bed: Vec2) -> Vec<Shape> {
    let corners = [Vec2::new(-1.0, 1.0), Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::NEG_ONE];
    let cushion = |(side, light): (usize, f32)| {
        let from = corners[side];
        let to = corners[(side + 1) % 4];
        let outer = bed + CUSHION_WIDTH;
        let color = Color::srgb(0.02, 0.27, 0.17).mix(&FELT_LIT, light);
        polygon(vec![from * bed, from * outer, to * outer, to * bed], color)
    };
    [0.2, 0.55, 0.7, 0.33].into_iter().enumerate().map(cushion).collect()
}

/// Brighter toward the middle: first the cushions' shadow, then the lamp's pool.
pub fn felt(bed: Vec2) -> Vec<Shape> {
    let shadow = (0..=6_u8).map(|step| {
        let inward = f32::from(step) / 6.0;
        (rounded(bed - 0.55 * inward, 0.4 * inward), FELT_SHADOW.mix(&FELT_EDGE, inward))
    });
    let pool = (1..=36_u8).map(|step| {
        let inward = f32::from(step) / 36.0;
        let half = (bed - 0.55) * (1.0 - 0.8 * inward);
        let edge = rounded(half, half.min_element() * (2.2 * inward).sqrt().min(1.0));
        (edge, FELT_EDGE.mix(&FELT_LIT, 1.0 - (1.0 - inward) * (1.0 - inward)))
    });
    bands(shadow.chain(pool).collect(), rounded(Vec2::ZERO, 0.0))
}

pub fn markings(bed: Vec2) -> Vec<Shape> {
    let sights = bed + 0.5 * (CUSHION_WIDTH + RAIL_WIDTH) - 0.1;
    let mut spots = Vec::new();
    for side in [-1.0, 1.0] {
        spots.extend((-3..=3_i8).map(|at| Vec2::new(f32::from(at) / 4.0 * bed.x, side * sights.y)));
        spots.extend((-1..=1_i8).map(|at| Vec2::new(side * sights.x, f32::from(at) / 2.0 * bed.y)));
    }
    let diamond = |at: Vec2, color| {
        polygon([Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|tip| at + 0.3 * tip).to_vec(), color)
    };
    let chalk = Color::WHITE.with_alpha(0.07);
    let head_string = [(-0.04, -1.0), (0.04, -1.0), (0.04, 1.0), (-0.04, 1.0)]
        .map(|(x, y)| Vec2::new(x - 0.5 * bed.x, y * bed.y));
    let on_felt = [polygon(head_string.to_vec(), chalk), diamond(Vec2::X * 0.5 * bed.x, chalk)];
    spots.into_iter().map(|at| diamond(at, INLAY)).chain(on_felt).collect()
}

/// Fills from each edge in to the next, and from the last to `hole`. Stacking whole shapes would
/// paint each pixel dozens of times, which a software renderer cannot afford.
fn bands(edges: Vec<(shapes::Rectangle, Color)>, hole: shapes::Rectangle) -> Vec<Shape> {
    let inner_edges = edges.iter().skip(1).map(|(edge, _)| edge).chain([&hole]);
    let band = |((outer, color), inner): (&(_, Color), _)| {
        ShapeBuilder::with(outer).add(inner).fill(fill(*color)).build()
    };
    edges.iter().zip(inner_edges).map(band).collect()
}

fn rounded(half_size: Vec2, corner_radius: f32) -> shapes::Rectangle {
    let radii = Some(BorderRadii::single(corner_radius.max(0.0)));
    shapes::Rectangle { extents: 2.0 * half_size.max(Vec2::ZERO), radii, ..default() }
}

pub fn polygon(points: Vec<Vec2>, color: Color) -> Shape {
    ShapeBuilder::with(&shapes::Polygon { points, closed: true }).fill(fill(color)).build()
}

fn fill(color: Color) -> Fill {
    Fill { options: FillOptions::even_odd().with_tolerance(0.005), color }
}
