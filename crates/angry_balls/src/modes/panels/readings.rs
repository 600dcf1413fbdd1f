//! Energy, momentum and speeds.

use super::{fixed, grid, scene_balls};
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_physics_toy::prelude::*;

/// The most balls in a table.
const ROWS: usize = 12;

pub fn totals(ui: &mut egui::Ui, world: &mut World) {
    let totals = Totals::of_all(world);
    let mut rows = vec![("Kinetic, with spin", totals.kinetic_energy, "J")];
    if gravity(world) != 0.0 {
        rows.push(("Potential", totals.potential_energy, "J"));
        rows.push(("Their sum", totals.energy(), "J"));
    }
    rows.extend([
        ("Momentum, x", totals.momentum.x, "kg·m/s"),
        ("Momentum, y", totals.momentum.y, "kg·m/s"),
        ("Angular momentum", totals.angular_momentum, "kg·m²/s"),
    ]);
    ui.strong("All balls together");
    grid("totals").spacing([4.0, 3.0]).show(ui, |ui| {
        for (name, value, unit) in rows {
            ui.label(name);
            ui.monospace(format!("{:>9}", fixed(value, 3)));
            ui.weak(unit);
            ui.end_row();
        }
    });
    ui.weak("Angular momentum is about the point (0, 0).");
}

/// The strength of the gravity that is acting.
fn gravity(world: &World) -> f32 {
    let is_on = world.resource::<Behaviours>().is_enabled(GRAVITY);
    world.get_resource::<Gravity>().filter(|_| is_on).map_or(0.0, |gravity| gravity.length())
}

pub fn collision_rule(ui: &mut egui::Ui, world: &mut World) {
    let mut behaviours = world.resource_mut::<Behaviours>();
    let mut mirrors = behaviours.is_enabled(MIRROR_BOUNCE);
    ui.strong("When two balls meet");
    let choice = ui.radio_value(&mut mirrors, false, "True elastic collision")
        | ui.radio_value(&mut mirrors, true, "Keep speed, mirror heading");
    if choice.changed() {
        // It is built in, so it is known.
        let _ = behaviours.set_enabled(MIRROR_BOUNCE, mirrors);
    }
    ui.weak(if mirrors {
        "Energy is kept, but momentum is not: a small ball turns a large one right round."
    } else {
        "Energy and momentum are both kept. Only the walls change the momentum."
    });
}

pub fn speeds(ui: &mut egui::Ui, world: &mut World) {
    table(ui, world, ["Mass\nkg", "Speed\nm/s", "Kinetic\nJ"], |ball| {
        let totals = Totals::of(world, [ball.id()]);
        [
            ball.get::<Ball>().map_or(0.0, |sphere| sphere.mass(ball.get())),
            speed(ball),
            totals.kinetic_energy,
        ]
    });
    ui.weak("Kinetic energy includes spin.");
}

pub fn terminal_speeds(ui: &mut egui::Ui, world: &mut World) {
    let liquid = liquid_density(world);
    table(ui, world, ["Speed\nm/s", "Terminal\nm/s"], |ball| {
        [speed(ball), terminal_speed(world, ball, liquid).unwrap_or(f64::NAN)]
    });
    ui.weak("At its terminal speed, a ball's drag equals its weight.");
    let buoys = world.resource::<Behaviours>().is_enabled(BUOYANCY)
        && world.query::<&Liquid>().iter(world).any(|liquid| liquid.buoyant);
    if buoys {
        ui.weak("These terminal speeds leave out the liquid's buoyancy.");
    } else if liquid > 0.0 {
        ui.weak("Buoyancy is left out. It would make real balls sink more slowly than these.");
    }
    for ball in scene_balls(world).take(ROWS) {
        let Some(name) = ball.get::<Name>().map(|name| format!("{:.20}", name.as_str())) else {
            continue;
        };
        if !buoys && would_float(ball, liquid) {
            let words = format!("{name} is now less dense than the liquid. It would really float.");
            ui.colored_label(ui.visuals().warn_fg_color, words);
        }
        if ball.get::<AirDrag>().is_some_and(|drag| drag.linear + drag.quadratic > 0.0) {
            ui.weak(format!(
                "{name} has a drag that is set per kilogram, so its mass has no effect."
            ));
        }
    }
}

/// That of the first liquid, if liquids are switched on.
pub fn liquid_density(world: &mut World) -> f32 {
    let is_on = world.resource::<Behaviours>().is_enabled(LIQUID);
    let first = world.query::<&Liquid>().iter(world).next();
    first.filter(|_| is_on).map_or(0.0, |liquid| liquid.density)
}

pub fn would_float(entity: EntityRef, liquid_density: f32) -> bool {
    entity.get::<Ball>().is_some_and(|ball| {
        let displaced = liquid_density * Sphere::new(ball.radius).volume();
        ball.mass(entity.get()) < f64::from(displaced)
    })
}

fn speed(ball: EntityRef) -> f64 {
    ball.get::<BodyState>().map_or(0.0, |state| state.velocity().length())
}

/// The v at which k·v + c·v² = g, with the switches as they are, and deep in the liquid if any.
pub fn terminal_speed(world: &World, entity: EntityRef, liquid_density: f32) -> Option<f64> {
    /// What a liquid takes for the drag coefficient of a ball that has none.
    const SPHERE: f32 = 0.5;
    let ball = entity.get::<Ball>()?;
    let own = entity.get::<AirDrag>().copied().unwrap_or_default();
    let in_air = if world.resource::<Behaviours>().is_enabled(DRAG) { own } else { default() };
    let in_liquid = AirDrag::in_fluid(if own.coefficient > 0.0 { own.coefficient } else { SPHERE });
    let air_density = world.get_resource::<DragConfig>()?.fluid_density;

    let g =
        f64::from(gravity(world) * entity.get::<GravityScale>().map_or(1.0, |scale| scale.abs()));
    let k = f64::from(in_air.linear);
    let c = f64::from(
        in_air.total_quadratic(air_density, ball, entity.get())
            + in_liquid.total_quadratic(liquid_density, ball, entity.get()),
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
    grid("balls").show(ui, |ui| {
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
