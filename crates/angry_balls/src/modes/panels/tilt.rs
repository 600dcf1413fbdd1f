//! Tilts the board, and sets how the balls bounce and slow.

use crate::shell::{
    keys::{keyed_button, presses},
    theme,
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Key};
use bevy_physics_toy::{inspector::NumberField, prelude::*};

/// The most tilt, and that of one press of an arrow key, in degrees.
const STEEPEST: f32 = 20.0;
const KEY_STEP: f32 = 1.0;

/// In points.
const PAD_RADIUS: f32 = 62.0;

/// The fastest that Randomize sends a ball, in widths of the board a second.
const FASTEST: f32 = 0.8;

const ARROWS: [(Key, Vec2); 4] = [
    (Key::ArrowLeft, Vec2::NEG_X),
    (Key::ArrowRight, Vec2::X),
    (Key::ArrowUp, Vec2::Y),
    (Key::ArrowDown, Vec2::NEG_Y),
];

/// A sensor's tilt is taken as none below this many degrees, or no hand could hold the board level.
const STEADY: f32 = 1.5;

/// The slope of a phone's screen, which the board follows. Both are as [`Tilt::degrees`].
#[derive(Resource, Default)]
pub struct MotionSensor {
    pub degrees: Vec2,
    /// What counts as level.
    pub level: Vec2,
}

/// How the board follows the sensor.
#[derive(Resource, Default)]
struct Following {
    /// The tilt that was set by hand, which the sensor adds to.
    offset: Vec2,
    /// The sensor's last reading, and the tilt that it made.
    last: Option<(Vec2, Vec2)>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Following>()
        .add_systems(Update, follow_sensor.run_if(resource_exists_and_changed::<MotionSensor>));
}

fn follow_sensor(
    mut sensor: ResMut<MotionSensor>,
    mut following: ResMut<Following>,
    tilt: Option<ResMut<Tilt>>,
) {
    let Some(mut tilt) = tilt else {
        *following = default();
        return;
    };
    // The pad, a key or the inspector has set the tilt since, so the sensor carries on from there.
    if let Some((reading, _)) = following.last.filter(|&(_, made)| made != tilt.degrees) {
        following.offset = tilt.degrees;
        sensor.level = reading;
    }
    let slope = sensor.degrees - sensor.level;
    let leaning = slope.normalize_or_zero() * (slope.length() - STEADY).max(0.0);
    tilt.degrees = (following.offset + leaning).clamp_length_max(STEEPEST);
    following.last = Some((sensor.degrees, tilt.degrees));
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let mut degrees = world.get_resource::<Tilt>().map_or(Vec2::ZERO, |tilt| tilt.degrees);
    let before = degrees;
    ui.horizontal(|ui| {
        pad(ui, &mut degrees);
        ui.vertical(|ui| {
            ui.strong(format!("Tilt {:.1}°", degrees.length()));
            if keyed_button(ui, egui::Button::new("Level"), Key::L) {
                degrees = Vec2::ZERO;
                world.resource_mut::<Following>().offset = Vec2::ZERO;
                if let Some(mut sensor) = world.get_resource_mut::<MotionSensor>() {
                    sensor.level = sensor.degrees;
                }
            }
            if ui
                .button("Randomize")
                .on_hover_text("Scatters the balls, at random speeds")
                .clicked()
            {
                randomize(world);
            }
        });
    });
    for (key, downhill) in ARROWS {
        degrees += downhill * KEY_STEP * presses(ui.ctx(), key).count() as f32;
    }
    if degrees != before {
        world.get_resource_or_init::<Tilt>().degrees = degrees.clamp_length_max(STEEPEST);
    }
    sliders(ui, world);
}

fn pad(ui: &mut egui::Ui, degrees: &mut Vec2) {
    let (rect, response) =
        ui.allocate_exact_size(egui::Vec2::splat(2.0 * PAD_RADIUS), egui::Sense::DRAG);
    let points_per_degree = vec2(1.0, -1.0) * (PAD_RADIUS - 9.0) / STEEPEST;
    if let Some(offset) = response.interact_pointer_pos().map(|pointer| pointer - rect.center()) {
        *degrees = (vec2(offset.x, offset.y) / points_per_degree).clamp_length_max(STEEPEST);
    }
    let painter = ui.painter();
    let line = (1.0, Color32::from_gray(90));
    painter.circle(rect.center(), PAD_RADIUS, ui.visuals().extreme_bg_color, line);
    painter.hline(rect.x_range(), rect.center().y, line);
    painter.vline(rect.center().x, rect.y_range(), line);
    let knob = degrees.clamp_length_max(STEEPEST) * points_per_degree;
    painter.circle_filled(rect.center() + egui::vec2(knob.x, knob.y), 9.0, theme::ACCENT);
}

fn sliders(ui: &mut egui::Ui, world: &mut World) {
    let mut balls = world.query_filtered::<(&mut Surface, &mut AirDrag), With<Ball>>();
    let Some((&surface, &drag)) = balls.iter(world).next() else { return };
    if let Some(new) =
        NumberField::new("restitution", surface.restitution).range(0.0..=1.0).show(ui)
    {
        balls.iter_mut(world).for_each(|(mut surface, _)| surface.restitution = new as f32);
    }
    if let Some(new) = NumberField::new("drag", drag.linear).range(0.0..=3.0).unit("/s").show(ui) {
        balls.iter_mut(world).for_each(|(_, mut drag)| drag.linear = new as f32);
    }
    ui.weak(
        "Restitution is the share of speed that a bounce gives back. These balls slide: rolling \
         ones would gain speed only 5/7 as fast.",
    );
}

/// Gives each ball a random place, clear of the others if one is found, and a random velocity.
pub fn randomize(world: &mut World) {
    const TRIES: usize = 30;
    const MOST_AVOIDED: usize = 500;
    let Some(board) = world.query::<&Arena>().iter(world).next().map(|arena| arena.bounds) else {
        return;
    };
    let mut placed: Vec<(Vec2, f32)> = Vec::new();
    world.resource_scope(|world, mut rng: Mut<PhysicsRng>| {
        for (ball, mut transform, mut velocity) in
            world.query::<(&Ball, &mut Transform, &mut Velocity)>().iter_mut(world)
        {
            let room = board.inflate(-ball.radius);
            let mut spots = (0..TRIES).map(|_| {
                vec2(rng.between(room.min.x, room.max.x), rng.between(room.min.y, room.max.y))
            });
            let is_clear = |spot: &Vec2| {
                placed
                    .iter()
                    .take(MOST_AVOIDED)
                    .all(|(other, radius)| other.distance(*spot) > radius + ball.radius)
            };
            let spot = spots.find(is_clear).unwrap_or(transform.translation.truncate());
            placed.push((spot, ball.radius));
            transform.translation = spot.extend(transform.translation.z);
            velocity.0 =
                rng.direction().as_vec2() * rng.between(0.2, 1.0) * FASTEST * board.width();
        }
    });
}
