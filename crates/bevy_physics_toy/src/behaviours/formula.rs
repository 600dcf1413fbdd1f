//! Position, size and colour worked out from the time alone.

use super::Ghost;
use crate::{
    common::{angles::unit_vector, ranges},
    components::{Ball, Paint, Parked, Steering},
    pipeline::placement,
    registry::{AddBehaviour, Behaviour, BehaviourId},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::{math::DVec2, prelude::*};
use std::f64::consts::TAU;

/// Puts each ball that has a [`Formula`] where that says, whatever else acts on it.
pub const FORMULA: BehaviourId = BehaviourId::new("formula");

/// Makes a ball a function of time, with no steps to gather error.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Ghost)]
#[non_exhaustive]
pub struct Formula {
    /// In world space.
    pub x: Wave,
    /// In world space.
    pub y: Wave,
    /// The ball's radius, wherever it is above zero.
    pub radius: Option<Wave>,
    /// The hue of its [`Paint`], in degrees.
    pub hue: Option<Wave>,
    /// The time at which it stops.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub until: Option<f64>,
    /// t, in seconds. Each tick adds to it.
    pub time: f64,
}

physics_toy_core::setters!(Formula {
    with_x(x: Wave),
    with_y(y: Wave),
    with_radius(radius: impl Into<Option<Wave>>),
    with_hue(hue: impl Into<Option<Wave>>),
    with_until(until: impl Into<Option<f64>>),
    with_time(time: f64),
});

/// `start` + `rate`·t + ½·`acceleration`·t² + `amplitude`·cos(2π·t/`period` + `phase`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Default)]
pub struct Wave {
    /// The constant term.
    pub start: f64,
    /// Per second.
    pub rate: f64,
    /// Per second squared.
    pub acceleration: f64,
    /// Of the wave.
    pub amplitude: f64,
    /// Of the wave, in seconds. With none, the wave stands still.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub period: f64,
    /// Of the wave, in degrees.
    pub phase: f64,
}

impl Wave {
    /// Its value and its rate of change.
    fn at(&self, t: f64) -> (f64, f64) {
        let frequency = if self.period > 0.0 { TAU / self.period } else { 0.0 };
        let wave = self.amplitude * unit_vector(frequency * t + self.phase.to_radians());
        (
            self.start + (self.rate + 0.5 * self.acceleration * t) * t + wave.x,
            self.rate + self.acceleration * t - frequency * wave.y,
        )
    }
}

impl Formula {
    /// The position at any time.
    pub fn position_at(&self, seconds: f64) -> DVec2 {
        let t = self.running_time(seconds);
        DVec2::new(self.x.at(t).0, self.y.at(t).0)
    }

    fn running_time(&self, seconds: f64) -> f64 {
        self.until.map_or(seconds, |until| seconds.min(until))
    }
}

pub(super) fn plugin(app: &mut App) {
    let summary = "Works out position, size and colour from the time alone.";
    let behaviour = Behaviour::new(FORMULA, PhysicsSystems::Report, summary).only_with::<Formula>();
    let show = placement::show_true_positions::<With<Formula>>;
    app.keep_component::<Formula>().add_behaviour(behaviour, follow_formulas.pipe(show));
}

fn follow_formulas(
    mut balls: Query<(&mut Formula, Steering, &mut Ball, Option<&mut Paint>), Without<Parked>>,
    time: Res<Time>,
) {
    for (mut formula, mut steering, mut ball, paint) in &mut balls {
        formula.time += time.delta_secs_f64();
        let t = formula.running_time(formula.time);
        let (x, x_rate) = formula.x.at(t);
        let (y, y_rate) = formula.y.at(t);
        let velocity = if t < formula.time { DVec2::ZERO } else { DVec2::new(x_rate, y_rate) };
        if (x + y).is_finite() && velocity.is_finite() {
            steering.glide_to(DVec2::new(x, y));
            steering.set_velocity(velocity);
        }
        if let Some(radius) =
            formula.radius.map(|curve| curve.at(t).0 as f32).filter(|&radius| radius > 0.0)
        {
            ball.radius = radius;
        }
        if let (Some(hue), Some(mut paint)) = (formula.hue, paint) {
            paint.color =
                Hsla::from(paint.color).with_hue(hue.at(t).0.rem_euclid(360.0) as f32).into();
        }
    }
}
