//! Turns a ball's `Transform` as it spins.

use super::{Parked, Spin};
use crate::{
    schedule::{PhysicsClock, PhysicsSystems, PhysicsTick},
    state::keep_looks,
};
use bevy::prelude::*;

/// Turns a ball's `Transform` about z by its [`Spin`], so that its sprite is seen to roll. A
/// [`Paint`](crate::Paint) gets a spot. It affects no motion.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Turning)]
#[type_path = "bevy_physics_toy::show_spin"]
pub struct ShowSpin;

/// In radians.
#[derive(Component, Clone, Default, Reflect)]
#[type_path = "bevy_physics_toy::show_spin"]
pub(crate) struct Turning {
    in_last_tick: f32,
    /// How far the `Transform` is behind the truth.
    lag: f32,
}

impl Turning {
    fn show(&mut self, lag: f32, transform: &mut Mut<Transform>) {
        let turn = std::mem::replace(&mut self.lag, lag) - lag;
        if turn != 0.0 {
            transform.rotation = (Quat::from_rotation_z(turn) * transform.rotation).normalize();
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    keep_looks::<ShowSpin>(app);
    keep_looks::<Turning>(app);
    app.add_systems(PhysicsTick, turn.after(PhysicsSystems::Step).before(PhysicsSystems::Report));
}

fn turn(
    mut balls: Query<(&mut Turning, &mut Transform, &Spin, Has<Parked>), With<ShowSpin>>,
    time: Res<Time>,
) {
    for (mut turning, mut transform, spin, is_parked) in &mut balls {
        let turn = if spin.is_finite() && !is_parked { spin.0 * time.delta_secs() } else { 0.0 };
        (turning.in_last_tick, turning.lag) = (turn, turning.lag + turn);
        turning.show(0.0, &mut transform);
    }
}

pub(crate) fn interpolate_turns(
    mut balls: Query<(&mut Turning, &mut Transform), With<ShowSpin>>,
    clock: If<Res<PhysicsClock>>,
    fixed: Res<Time<Fixed>>,
) {
    for (mut turning, mut transform) in &mut balls {
        let lag = turning.in_last_tick * (1.0 - clock.blend(&fixed));
        turning.show(lag, &mut transform);
    }
}
