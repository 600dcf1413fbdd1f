//! How near the scene's first two balls come, step by step, against a third that follows a formula.

use super::{fixed, is_shown};
use crate::{
    common::scenes::Panel,
    shell::{stage::Stage, theme},
};
use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Color32, RichText};
use bevy_physics_toy::{
    prelude::*,
    scene::{RunningScene, SceneOpened},
};

/// The ticks on offer, in seconds.
const TICKS: [f64; 5] = [0.5, 0.2, 0.1, 0.05, 0.01];

/// The most steps that are kept.
const MOST_STEPS: usize = 1000;

/// The true path is searched at this many times.
const SAMPLES: u32 = 200_000;

/// How far ahead to look in a scene that never pauses, in seconds.
const HORIZON: f64 = 10.0;

const DANGER: Color32 = Color32::from_rgb(255, 110, 95);

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub time: f64,
    pub positions: [DVec2; 2],
}

/// The closest step, and the first that is a collision.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    pub closest: Step,
    pub collision: Option<Step>,
}

#[derive(Resource, Default)]
pub struct Approach {
    pub steps: Vec<Step>,
    /// That of the third ball's formula, with the second ball flying straight.
    pub truth: Option<Verdict>,
    /// The distance at which the two touch.
    reach: f64,
    horizon: f64,
}

impl Step {
    pub fn distance(&self) -> f64 {
        self.positions[0].distance(self.positions[1])
    }
}

impl Approach {
    pub fn verdict(&self) -> Option<Verdict> {
        self.judge(self.steps.iter().copied())
    }

    fn judge(&self, mut steps: impl Iterator<Item = Step> + Clone) -> Option<Verdict> {
        let closest = steps.clone().min_by(|a, b| a.distance().total_cmp(&b.distance()))?;
        Some(Verdict { closest, collision: steps.find(|step| step.distance() <= self.reach) })
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Approach>()
        .add_observer(begin)
        .add_systems(PhysicsTick, record.after(PhysicsSystems::Report));
}

fn begin(
    _: On<SceneOpened>,
    mut approach: ResMut<Approach>,
    running: Res<RunningScene>,
    balls: Query<(&Ball, &BodyState)>,
    formulas: Query<&Formula>,
) {
    *approach = default();
    let all = &running.spawned().balls;
    let pair = all.first_chunk::<2>().and_then(|&pair| balls.get_many(pair).ok());
    let Some([(first, satellite), (second, asteroid)]) =
        pair.filter(|_| is_shown(&running, Panel::Approach))
    else {
        return;
    };
    approach.reach = f64::from(first.radius + second.radius);
    approach.horizon = running.scene().show().pause_after.unwrap_or(HORIZON);
    approach.steps.push(Step { time: 0.0, positions: [satellite.position(), asteroid.position()] });
    if let Some(formula) = all.get(2).and_then(|&third| formulas.get(third).ok()) {
        let times =
            (0..=SAMPLES).map(|sample| approach.horizon * f64::from(sample) / f64::from(SAMPLES));
        let at = |time| Step {
            time,
            positions: [
                formula.position_at(formula.time + time),
                asteroid.position() + asteroid.velocity() * time,
            ],
        };
        approach.truth = approach.judge(times.map(at));
    }
}

fn record(
    mut approach: ResMut<Approach>,
    running: Res<RunningScene>,
    balls: Query<&BodyState>,
    clock: Res<PhysicsClock>,
) {
    let pair =
        running.spawned().balls.first_chunk::<2>().and_then(|&pair| balls.get_many(pair).ok());
    // Time may have stepped back.
    approach.steps.retain(|step| step.time < clock.seconds());
    if let Some(pair) = pair.filter(|_| (1..MOST_STEPS).contains(&approach.steps.len())) {
        approach
            .steps
            .push(Step { time: clock.seconds(), positions: pair.map(BodyState::position) });
    }
}

/// Starts again with this tick, in seconds, and this method.
pub fn run_again(stage: &mut Stage, tick: f64, method: Method) {
    stage.reset_with(move |world| {
        world.resource_mut::<Time<Fixed>>().set_timestep_seconds(tick);
        world
            .query::<&mut VelocityField>()
            .iter_mut(world)
            .for_each(|mut field| field.method = method);
    });
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    choices(ui, world);
    ui.separator();
    let now = world.resource::<PhysicsClock>().seconds();
    let has_ended = world.resource::<Stage>().has_ended;
    let mut approach = world.resource_mut::<Approach>();
    approach.steps.retain(|step| step.time <= now);
    let Some(verdict) = approach.verdict() else { return };
    let (words, color) = match verdict.collision {
        Some(step) => {
            (format!("They collide at t = {:.2}. Fire the thrusters!", step.time), DANGER)
        }
        None if now < approach.horizon && !has_ended => {
            ("No collision yet.".to_owned(), Color32::GRAY)
        }
        None => ("No step finds a collision, so the thrusters stay off.".to_owned(), theme::ACCENT),
    };
    ui.label(RichText::new(words).color(color));
    let closest = |verdict: Verdict| {
        format!("{:.3} at t = {:.2}", verdict.closest.distance(), verdict.closest.time)
    };
    ui.label(format!("Closest step: {}", closest(verdict)));
    if let Some(truth) = approach.truth {
        let collision = truth.collision.map_or("no collision".to_owned(), |step| {
            format!("a collision at t = {:.4}", step.time)
        });
        ui.weak(format!(
            "True circle: {collision}; closest {:.3} at t = {:.4}.",
            truth.closest.distance(),
            truth.closest.time
        ));
    }
    ui.separator();
    table(ui, &approach);
}

fn choices(ui: &mut egui::Ui, world: &mut World) {
    let method = world
        .query::<&VelocityField>()
        .iter(world)
        .next()
        .map(|field| field.method)
        .unwrap_or_default();
    let before = (world.resource::<Time<Fixed>>().timestep().as_secs_f64(), method);
    let (mut tick, mut method) = before;
    let mut again = false;
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.horizontal_wrapped(|ui| {
        ui.label("Δt");
        for offered in TICKS {
            let button = egui::Button::selectable(tick == offered, offered.to_string());
            if ui.add(button.min_size(egui::Vec2::splat(ui.spacing().interact_size.y))).clicked() {
                tick = offered;
            }
        }
    });
    ui.horizontal_wrapped(|ui| {
        ui.selectable_value(&mut method, Method::Euler, "Euler");
        ui.selectable_value(&mut method, Method::Rk4, "RK4");
        again = ui.button("Run again").clicked();
    });
    if again || (tick, method) != before {
        run_again(&mut world.resource_mut::<Stage>(), tick, method);
    }
}

fn table(ui: &mut egui::Ui, approach: &Approach) {
    let cell = |text: String| RichText::new(text).size(11.5);
    egui::Grid::new("steps")
        .striped(true)
        .spacing([7.0, 1.0])
        .min_row_height(14.0)
        .min_col_width(20.0)
        .show(ui, |ui| {
            ["t", "satellite", "asteroid", "distance"]
                .into_iter()
                .for_each(|title| _ = ui.label(cell(title.into()).strong()));
            ui.end_row();
            for step in &approach.steps {
                ui.label(cell(fixed(step.time, 2)));
                for position in step.positions {
                    ui.label(cell(format!("{}, {}", fixed(position.x, 2), fixed(position.y, 2))));
                }
                let distance = cell(fixed(step.distance(), 3));
                ui.label(if step.distance() <= approach.reach {
                    distance.color(DANGER)
                } else {
                    distance
                });
                ui.end_row();
            }
        });
}
