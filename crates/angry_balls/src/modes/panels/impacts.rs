//! The count of impacts, against the mass of the second ball over that of the first.

use super::scene_balls;
use crate::shell::stage::Stage;
use bevy::prelude::*;
use bevy_egui::egui::{self, RichText};
use bevy_physics_toy::prelude::*;

const RATIOS: [(f64, &str); 4] = [(1.0, "1"), (1e2, "100"), (1e4, "10,000"), (1e6, "1,000,000")];

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let count = world.resource::<PhysicsStats>().total_impacts;
    ui.label(RichText::new(format!("Impacts: {count}")).size(30.0).strong());
    let Some([(_, light), (_, heavy)]) = masses(world) else { return };
    ui.label("How many times heavier?");
    ui.horizontal_wrapped(|ui| {
        for (ratio, name) in RATIOS {
            if ui
                .add(
                    egui::Button::new(name)
                        .min_size(ui.spacing().interact_size)
                        .selected(heavy == ratio * light),
                )
                .clicked()
            {
                world.resource_mut::<Stage>().reset_with(move |world| {
                    if let Some([(_, light), (heavy, _)]) = masses(world) {
                        world.entity_mut(heavy).insert(Mass((ratio * light) as f32));
                    }
                });
            }
        }
    });
}

fn masses(world: &World) -> Option<[(Entity, f64); 2]> {
    let mut balls = scene_balls(world)
        .filter_map(|ball| Some((ball.id(), ball.get::<Ball>()?.mass(ball.get()))));
    Some([balls.next()?, balls.next()?])
}
