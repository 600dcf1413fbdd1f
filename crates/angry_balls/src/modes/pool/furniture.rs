//! Draws the pool table, its pockets and the tray.

use super::session::Session;
use crate::modes::{
    Mode,
    felt::{self, fill, polygon, rounded},
};
use angry_balls_pool::{HOLE_RADIUS, RADIUS, Table};
use bevy::prelude::*;
use bevy_physics_toy::behaviours::{Chain, Cushion};
use bevy_prototype_lyon::prelude::*;

/// A cushion's width, in metres, which the table's shapes are measured in.
const UNIT: f32 = 0.05;

/// From the wood to the middle of the tray, and between the balls in it, in metres.
const TRAY_DROP: f32 = 0.045;
const TRAY_PITCH: f32 = 2.1 * RADIUS as f32;

const HOLE: Color = Color::srgb(0.012, 0.012, 0.014);

/// The picture of a cushion, which the inspector can move or delete.
#[derive(Component)]
struct PictureOf(Entity);

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (draw.run_if(not(any_with_component::<felt::Picture>)), draw_cushions)
            .run_if(in_state(Mode::Pool)),
    );
}

fn half_with_wood(table: Table) -> Vec2 {
    table.half_size().as_vec2() + felt::RAIL_WIDTH * UNIT
}

pub fn view(table: Table) -> Rect {
    let half = half_with_wood(table);
    Rect { min: -half - vec2(0.0, 2.0 * TRAY_DROP), max: half }
}

pub fn is_off_the_table(table: Table, point: Vec2) -> bool {
    point.abs().cmpgt(half_with_wood(table)).any()
}

pub fn tray_slot(table: Table, slot: usize) -> Vec2 {
    vec2((slot as f32 - 7.0) * TRAY_PITCH, -half_with_wood(table).y - TRAY_DROP)
}

fn draw(mut commands: Commands, session: Res<Session>) {
    let table = session.game.table;
    let bed = table.half_size().as_vec2() / UNIT;
    let under_cushions = ShapeBuilder::with(&rounded(bed + 1.0, 0.0))
        .add(&rounded(bed, 0.0))
        .fill(fill(felt::FELT_SHADOW))
        .build();
    let shapes = [
        felt::wood(bed),
        vec![under_cushions],
        felt::felt(bed),
        felt::markings(bed),
        holes(table),
        tray(table),
    ];
    felt::spawn(&mut commands, Mode::Pool, shapes.into_iter().flatten(), Vec2::ZERO, UNIT);
}

fn holes(table: Table) -> Vec<Shape> {
    let radius = HOLE_RADIUS as f32 / UNIT;
    let layers = table.pockets().into_iter().flat_map(|pocket| {
        // The rim is set back, so that it shows on the wood and not on the cloth.
        let center = pocket.hole.as_vec2() / UNIT;
        let back = pocket.inward.as_vec2();
        [
            (center + 0.2 * back, radius + 0.14, felt::BRASS),
            (center + 0.12 * back, radius + 0.1, felt::WOOD_DARK),
            (center, radius, HOLE),
        ]
    });
    layers
        .map(|(center, radius, color)| {
            ShapeBuilder::with(&shapes::Circle { center, radius }).fill(fill(color)).build()
        })
        .collect()
}

fn draw_cushions(
    mut commands: Commands,
    session: Res<Session>,
    cushions: Query<(Entity, &Chain, &Transform), With<Cushion>>,
    mut pictures: Query<(Entity, &PictureOf, &mut Transform), Without<Chain>>,
) {
    let over_the_felt = |place: &Transform| {
        place.with_translation(place.translation.with_z(-8.0)).with_scale(place.scale * UNIT)
    };
    for (picture, cushion, mut place) in &mut pictures {
        match cushions.get(cushion.0) {
            Ok((.., wanted)) => _ = place.set_if_neq(over_the_felt(wanted)),
            Err(_) => commands.entity(picture).despawn(),
        }
    }
    for (cushion, chain, place) in &cushions {
        if pictures.iter().all(|(_, drawn, _)| drawn.0 != cushion)
            && let Some(line) = chain.lines.first()
        {
            // Each is shaded by how it faces the lamp.
            let middle = line.points.iter().sum::<Vec2>() / line.points.len() as f32;
            let outward = (middle / session.game.table.half_size().as_vec2()).trunc();
            let light = 0.65 + outward.dot(vec2(0.1, -0.2));
            let in_units = line.points.iter().map(|point| point / UNIT).collect();
            let shape = polygon(in_units, felt::FELT_SHADOW.mix(&felt::FELT_LIT, light));
            commands.spawn((
                PictureOf(cushion),
                DespawnOnExit(Mode::Pool),
                shape,
                over_the_felt(place),
            ));
        }
    }
}

fn tray(table: Table) -> Vec<Shape> {
    let half = vec2(7.6 * TRAY_PITCH, 0.6 * TRAY_PITCH) / UNIT;
    let layer = |(margin, color): (f32, Color)| {
        let origin = shapes::RectangleOrigin::CustomCenter(tray_slot(table, 7) / UNIT);
        ShapeBuilder::with(&shapes::Rectangle { origin, ..rounded(half + margin, half.y + margin) })
            .fill(fill(color))
            .build()
    };
    [(0.12, felt::WOOD_DARK), (0.0, HOLE)].map(layer).into()
}
