//! Moves, scales, turns and resets the scene's shapes.

use bevy::prelude::*;
use bevy_egui::egui;
use bevy_physics_toy::{
    inspector::{Inspector, NumberField},
    prelude::*,
    scene::{RunningScene, SceneOpened},
};
use std::ops::RangeInclusive;

/// The most shapes that the panel lists.
const MOST: usize = 24;

/// Each shape as the scene began.
#[derive(Resource, Default)]
struct Originals(Vec<(Entity, Transform, Spin)>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Originals>().add_observer(note_originals);
}

fn note_originals(
    _: On<SceneOpened>,
    running: Res<RunningScene>,
    shapes: Query<(Entity, &Transform, &Spin)>,
    mut originals: ResMut<Originals>,
) {
    let listed = shapes.iter_many(running.spawned().shapes.iter().take(MOST));
    originals.0 = listed.map(|(entity, transform, spin)| (entity, *transform, *spin)).collect();
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let mut shapes = world.resource::<Originals>().0.clone();
    shapes.retain(|&(shape, ..)| world.get::<Chain>(shape).is_some());
    let selected = world.resource::<Inspector>().selected;
    let Some(&(chosen, original, first_spin)) =
        shapes.iter().find(|shape| Some(shape.0) == selected).or(shapes.first())
    else {
        return;
    };
    let names: Vec<_> = (1..)
        .zip(&shapes)
        .map(|(number, &(shape, ..))| {
            (shape, world.get::<Name>(shape).map_or(format!("Shape {number}"), Name::to_string))
        })
        .collect();
    let title = names.iter().find(|(shape, _)| *shape == chosen).map_or("", |(_, name)| name);
    let menu = egui::ComboBox::from_id_salt("shape").width(ui.available_width()).truncate();
    menu.selected_text(title).show_ui(ui, |ui| {
        for (shape, name) in &names {
            if ui.selectable_label(*shape == chosen, name).clicked() {
                world.resource_mut::<Inspector>().selected = Some(*shape);
            }
        }
    });

    let view = world.resource::<RunningScene>().scene().view();
    let mut query = world.query::<(&mut Transform, &mut Spin)>();
    let Ok((mut transform, mut spin)) = query.get_mut(world, chosen) else { return };
    let mut slider = |value: f32, range: RangeInclusive<f32>, name, unit| {
        NumberField::new(name, value).range(range).unit(unit).show(ui).map(|new| new as f32)
    };
    if let Some(x) = slider(transform.translation.x, view.min.x..=view.max.x, "x", "m") {
        transform.translation.x = x;
    }
    if let Some(y) = slider(transform.translation.y, view.min.y..=view.max.y, "y", "m") {
        transform.translation.y = y;
    }
    if let Some(size) =
        slider(transform.scale.x, 0.2 * original.scale.x..=3.0 * original.scale.x, "scale", "×")
    {
        transform.scale = vec3(size, size, 1.0);
    }
    if let Some(degrees) =
        slider(transform.right().truncate().to_angle().to_degrees(), -180.0..=180.0, "angle", "°")
    {
        transform.rotation = Quat::from_rotation_z(degrees.to_radians());
    }
    if let Some(turn) = slider(spin.0, -4.0..=4.0, "spin", "rad/s") {
        spin.0 = turn;
    }
    if ui.button("Reset this shape").clicked() {
        *transform = original;
        *spin = first_spin;
    }
}
