//! Energy, momentum and speeds.

use super::{fixed, scene_balls};
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_physics_toy::prelude::*;

/// The most balls in a table.
const ROWS: usize = 12;

pub fn totals(ui: &mut egui::Ui, world: &mut World) {
    let totals = Totals::of_all(world);
    let rows = [
        ("Total energy", totals.energy()),
        ("Momentum, x", totals.momentum.x),
        ("Momentum, y", totals.momentum.y),
        ("Angular momentum", totals.angular_momentum),
    ];
    ui.strong("All balls together");
    egui::Grid::new("totals").striped(true).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(name);
            ui.monospace(format!("{:>11}", fixed(value, 3)));
            ui.end_row();
        }
    });
}

pub fn collision_rule(ui: &mut egui::Ui, world: &mut World) {
    let mut behaviours = world.resource_mut::<Behaviours>();
    let mut mirrors = behaviours.is_enabled(MIRROR_BOUNCE);
    ui.strong("When two balls meet");
    ui.radio_value(&mut mirrors, false, "True elastic collision");
    ui.radio_value(&mut mirrors, true, "Keep speed, mirror heading");
    // It is built in, so it is known.
    let _ = behaviours.set_enabled(MIRROR_BOUNCE, mirrors);
    ui.weak(if mirrors {
        "Energy is kept, but momentum is not: a small ball turns a large one right round."
    } else {
        "Energy and momentum are both kept. Only the walls change the momentum."
    });
}

pub fn speeds(ui: &mut egui::Ui, world: &mut World) {
    table(ui, world, ["Mass", "Speed", "Kinetic"], |ball| {
        let totals = Totals::of(world, [ball.id()]);
        [
            ball.get::<Ball>().map_or(0.0, |it| it.mass(ball.get())),
            speed(ball),
            totals.kinetic_energy,
        ]
    });
}

pub fn terminal_speeds(ui: &mut egui::Ui, world: &mut World) {
    let liquid = world.query::<&Liquid>().iter(world).next().map_or(0.0, |liquid| liquid.density);
    let density = world.resource::<DragConfig>().fluid_density + liquid;
    let gravity = world.resource::<Gravity>().length();
    table(ui, world, ["Speed", "Terminal"], |ball| {
        [speed(ball), terminal_speed(ball, gravity, density).unwrap_or(f64::NAN)]
    });
    ui.weak("At its terminal speed, a ball's drag equals its weight.");
}

fn speed(ball: EntityRef) -> f64 {
    ball.get::<BodyState>().map_or(0.0, |state| state.velocity().length())
}

/// The v at which k·v + c·v² = g.
fn terminal_speed(ball: EntityRef, gravity: f32, fluid_density: f32) -> Option<f64> {
    let drag = ball.get::<AirDrag>()?;
    let g = f64::from(gravity * ball.get::<GravityScale>().map_or(1.0, |scale| scale.abs()));
    let (k, c) = (
        f64::from(drag.linear),
        f64::from(drag.total_quadratic(fluid_density, ball.get()?, ball.get())),
    );
    Some(2.0 * g / (k + (k * k + 4.0 * c * g).sqrt()))
}

/// A row for each ball that has a name.
fn table<const N: usize>(
    ui: &mut egui::Ui,
    world: &World,
    columns: [&str; N],
    values: impl Fn(EntityRef) -> [f64; N],
) {
    egui::Grid::new("balls").striped(true).show(ui, |ui| {
        ui.label("");
        columns.into_iter().for_each(|title| _ = ui.strong(title));
        ui.end_row();
        for (ball, name) in
            scene_balls(world).filter_map(|ball| Some((ball, ball.get::<Name>()?))).take(ROWS)
        {
            ui.label(format!("{:.20}", name.as_str()));
            for value in values(ball) {
                ui.monospace(format!("{:>6}", in_six_places(value)));
            }
            ui.end_row();
        }
    });
}

fn in_six_places(value: f64) -> String {
    match value.abs() {
        ..1e3 => fixed(value, 2),
        ..1e6 => fixed(value, 0),
        ..f64::INFINITY => format!("{value:.2e}"),
        _ => "none".to_owned(),
    }
}
