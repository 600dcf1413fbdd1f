//! Draws the table: wood, cushions, felt and markings.

use super::Table;
use crate::play::stage::Scenery;
use bevy::prelude::*;
use bevy_prototype_lyon::prelude::*;

/// From the bed to the outer edge of the wood, and to that of the cushion, in radii.
pub const RAIL_WIDTH: f32 = 3.1;
const CUSHION_WIDTH: f32 = 1.0;

const FELT_EDGE: Color = Color::srgb(0.035, 0.37, 0.235);
const FELT_LIT: Color = Color::srgb(0.09, 0.52, 0.335);
const WOOD_DARK: Color = Color::srgb(0.17, 0.085, 0.045);
const WOOD_LIT: Color = Color::srgb(0.42, 0.22, 0.105);
const INLAY: Color = Color::srgb(0.93, 0.88, 0.74);

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        draw_table.run_if(resource_exists::<Table>.and_then(not(any_with_component::<Scenery>))),
    );
}

/// The shapes are made in radii about the table's centre, from back to front.
fn draw_table(mut commands: Commands, table: Res<Table>) {
    let bed = table.bed.half_size() / table.radius;
    let shapes = [wood(bed), cushions(bed), felt(bed), markings(bed)].into_iter().flatten();
    let layers = (0_u16..)
        .zip(shapes)
        .map(|(layer, shape)| (shape, Transform::from_xyz(0.0, 0.0, 0.01 * f32::from(layer))));
    commands.spawn((
        Scenery,
        Transform::from_translation(table.bed.center().extend(-10.0))
            .with_scale(Vec2::splat(table.radius).extend(1.0)),
        Visibility::default(),
        Children::spawn(SpawnIter(layers)),
    ));
}

fn wood(bed: Vec2) -> Vec<Shape> {
    let bevel = (0..=8_u8).map(|step| {
        let inward = f32::from(step) / 8.0;
        let color = WOOD_DARK.mix(&WOOD_LIT, inward.sqrt());
        rounded(bed + RAIL_WIDTH - 0.8 * inward, 2.4 - 0.8 * inward, color)
    });
    let trim = [
        rounded(bed + CUSHION_WIDTH + 0.2, 0.35, Color::srgb(0.66, 0.50, 0.22)),
        rounded(bed + CUSHION_WIDTH + 0.1, 0.25, WOOD_DARK),
    ];
    bevel.chain(trim).collect()
}

/// Each is shaded by how it faces the lamp.
fn cushions(bed: Vec2) -> Vec<Shape> {
    let corners = [Vec2::new(-1.0, 1.0), Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::NEG_ONE];
    let cushion = |(side, light): (usize, f32)| {
        let (from, to, outer) = (corners[side], corners[(side + 1) % 4], bed + CUSHION_WIDTH);
        let color = Color::srgb(0.02, 0.27, 0.17).mix(&FELT_LIT, light);
        polygon(vec![from * bed, from * outer, to * outer, to * bed], color)
    };
    [0.2, 0.55, 0.7, 0.33].into_iter().enumerate().map(cushion).collect()
}

/// Nested shapes, each a little brighter: first the cushions' shadow, then the lamp's pool.
fn felt(bed: Vec2) -> Vec<Shape> {
    let shadow = (0..=6_u8).map(|step| {
        let inward = f32::from(step) / 6.0;
        rounded(
            bed - 0.55 * inward,
            0.4 * inward,
            Color::srgb(0.01, 0.19, 0.12).mix(&FELT_EDGE, inward),
        )
    });
    let pool = (1..=36_u8).map(|step| {
        let inward = f32::from(step) / 36.0;
        let half = (bed - 0.55) * (1.0 - 0.8 * inward);
        let light = 1.0 - (1.0 - inward) * (1.0 - inward);
        rounded(
            half,
            half.min_element() * (2.2 * inward).sqrt().min(1.0),
            FELT_EDGE.mix(&FELT_LIT, light),
        )
    });
    shadow.chain(pool).collect()
}

fn markings(bed: Vec2) -> Vec<Shape> {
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

fn rounded(half_size: Vec2, corner_radius: f32, color: Color) -> Shape {
    let radii = Some(BorderRadii::single(corner_radius.max(0.0)));
    filled(
        &shapes::Rectangle { extents: 2.0 * half_size.max(Vec2::ZERO), radii, ..default() },
        color,
    )
}

fn polygon(points: Vec<Vec2>, color: Color) -> Shape {
    filled(&shapes::Polygon { points, closed: true }, color)
}

fn filled(geometry: &impl Geometry<tess::path::path::Builder>, color: Color) -> Shape {
    ShapeBuilder::with(geometry)
        .fill(Fill { options: FillOptions::tolerance(0.005), color })
        .build()
}
