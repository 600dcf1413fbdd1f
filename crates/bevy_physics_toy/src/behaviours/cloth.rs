//! Sliding, rolling and spinning on a table.
//!
//! The cloth acts in closed form for half a tick on either side of the step, so a ball travels at its
//! mean velocity and comes to a true stop.

use super::{Lifespan, Rocket};
use crate::{
    common::ranges,
    components::{Ball, Parked, Roll, Steering},
    forecast::Formulas,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::{PhysicsSystems, PhysicsTick},
    state::KeepState,
};
use bevy::{math::DVec2, prelude::*};

/// While there is a [`Cloth`], has every ball slide, roll and stop on it. Rockets and particles fly
/// above it.
pub const CLOTH: BehaviourId = BehaviourId::new("cloth");

/// Makes the world a table that is seen from above. The default is a pool table's, in metres.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct Cloth {
    /// The coefficient of friction while a ball slides.
    pub sliding: f32,
    /// A rolling ball slows by this share of `gravity`.
    pub rolling: f32,
    /// How fast spin about the vertical dies, in radians a second squared.
    pub spin_decay: f32,
    /// What presses balls onto it, in lengths a second squared.
    pub gravity: f32,
}

physics_toy_core::setters!(Cloth {
    with_sliding(sliding: f32),
    with_rolling(rolling: f32),
    with_spin_decay(spin_decay: f32),
    with_gravity(gravity: f32),
});

impl Default for Cloth {
    fn default() -> Self {
        Self { sliding: 0.2, rolling: 0.01, spin_decay: 10.9, gravity: 9.81 }
    }
}

impl Cloth {
    /// A ball's velocity, roll and spin after this many seconds.
    #[inline]
    fn after(
        &self,
        seconds: f64,
        radius: f64,
        (mut velocity, mut roll, spin): (DVec2, DVec2, f64),
    ) -> (DVec2, DVec2, f64) {
        let per_second =
            |coefficient: f32| f64::from(coefficient.max(0.0)) * f64::from(self.gravity.max(0.0));
        let spin =
            (spin.abs() - f64::from(self.spin_decay.max(0.0)) * seconds).max(0.0).copysign(spin);

        // Friction takes 2/7 of the slip from the velocity, and 5/7 from the roll.
        let slip = velocity + roll.perp() * radius;
        let slip_speed = slip.length();
        let can_remove = 3.5 * per_second(self.sliding) * seconds;
        if slip_speed > can_remove {
            let removed = slip * (can_remove / slip_speed);
            velocity -= removed * (2.0 / 7.0);
            roll += removed.perp() * (5.0 / 7.0 / radius);
            return (velocity, roll, spin);
        }
        velocity -= slip * (2.0 / 7.0);
        let rolling_time =
            if slip_speed > 0.0 { seconds * (1.0 - slip_speed / can_remove) } else { seconds };
        let speed = velocity.length();
        let slowing = per_second(self.rolling) * rolling_time;
        velocity = if speed > slowing { velocity * (1.0 - slowing / speed) } else { DVec2::ZERO };
        (velocity, velocity.perp() / radius, spin)
    }
}

type OnCloth = (With<Ball>, Without<Lifespan>, Without<Rocket>);

pub(super) fn plugin(app: &mut App) {
    let summary = "Has balls slide, then roll, then stop, as on a pool table.";
    let in_stage = |stage| Behaviour::new(CLOTH, stage, summary).with_forecast(add_to_forecast);
    let of_cloth = Parameter::of_resource::<Cloth, f32>;
    let before = in_stage(PhysicsSystems::Contacts)
        .only_with::<Cloth>()
        .with_parameter(of_cloth("sliding", 0.0..=1.0, |cloth| &mut cloth.sliding))
        .with_parameter(of_cloth("rolling", 0.0..=0.1, |cloth| &mut cloth.rolling))
        .with_parameter(of_cloth("spin decay", ranges::NOT_NEGATIVE, |cloth| {
            &mut cloth.spin_decay
        }));
    app.keep_resource::<Cloth>()
        .add_systems(
            PhysicsTick,
            give_rolls
                .run_if(resource_exists::<Cloth>)
                .in_set(CLOTH)
                .in_set(PhysicsSystems::Forces),
        )
        .add_behaviour(before, rub_for_half_a_tick)
        .add_behaviour(in_stage(PhysicsSystems::Report), rub_for_half_a_tick);
}

fn give_rolls(
    mut commands: Commands,
    balls: Query<Entity, (OnCloth, Without<Roll>, Without<Parked>)>,
) {
    balls.iter().for_each(|ball| _ = commands.entity(ball).try_insert(Roll::default()));
}

/// A bad value is left for the step to name, and not spread to the others.
fn is_sound(radius: f64, (velocity, roll, spin): (DVec2, DVec2, f64)) -> bool {
    radius > 0.0 && ((velocity + roll).element_sum() + spin + radius).is_finite()
}

fn rub_for_half_a_tick(
    cloth: Option<Res<Cloth>>,
    mut balls: Query<(Steering, &mut Roll, &Ball), (OnCloth, Without<Parked>)>,
    time: Res<Time>,
) {
    let Some(cloth) = cloth else { return };
    for (mut steering, mut roll, ball) in &mut balls {
        let radius = ball.radius.into();
        let before = (steering.velocity(), roll.0, steering.spin());
        if before != default() && is_sound(radius, before) {
            let (velocity, new_roll, spin) =
                cloth.after(0.5 * time.delta_secs_f64(), radius, before);
            steering.set_velocity(velocity);
            steering.set_spin(spin);
            roll.0 = new_roll;
        }
    }
}

fn add_to_forecast(world: &mut World, formulas: &mut Formulas) {
    let Some(&cloth) = world.get_resource::<Cloth>() else { return };
    let mut query = world.query_filtered::<(), OnCloth>();
    let on_cloth: Vec<_> =
        formulas.balls().iter().map(|ball| query.get(world, ball.entity).is_ok()).collect();
    formulas.each_tick(move |balls, seconds| {
        for (ball, _) in
            balls.iter_mut().zip(&on_cloth).filter(|(ball, on_cloth)| **on_cloth && !ball.parked)
        {
            let before = (ball.velocity, *ball.roll.get_or_insert_default(), ball.spin);
            if before != default() && is_sound(ball.radius(), before) {
                let (velocity, roll, spin) = cloth.after(0.5 * seconds, ball.radius(), before);
                ball.velocity = velocity;
                ball.roll = Some(roll);
                ball.spin = spin;
            }
        }
    });
}
