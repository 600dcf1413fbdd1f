//! Sliding, rolling and spinning on a table.
//!
//! The cloth acts in closed form for half a tick on either side of the step, so a ball travels at its
//! mean velocity and comes to a true stop.

use super::{Lifespan, Rocket};
use crate::{
    common::ranges,
    components::{Ball, Hop, Parked, Roll, Steering},
    pipeline::step::Simulation,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::{PhysicsSystems, PhysicsTick},
    state::KeepState,
};
use bevy::prelude::*;
use physics_toy_core::{self as core, BallState};

/// While there is a [`Cloth`], has every ball slide, roll and stop on it. Rockets and particles fly
/// above it.
pub const CLOTH: BehaviourId = BehaviourId::new("cloth");

/// Makes the world a table that is seen from above. The default is a pool table's, in metres.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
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
    /// The restitution of the slate beneath it.
    pub bounce: f32,
    /// How much bounce each [`Cushion`](super::Cushion) loses at speed, in seconds per length. At a closing
    /// speed u, it keeps 0.65 + 0.35 ÷ (1 + (`cushion_fade`·u)³) of its restitution.
    pub cushion_fade: f32,
}

physics_toy_core::setters!(Cloth {
    with_sliding(sliding: f32),
    with_rolling(rolling: f32),
    with_spin_decay(spin_decay: f32),
    with_gravity(gravity: f32),
    with_bounce(bounce: f32),
    with_cushion_fade(cushion_fade: f32),
});

impl Default for Cloth {
    fn default() -> Self {
        Self {
            sliding: 0.2,
            rolling: 0.01,
            spin_decay: 10.9,
            gravity: 9.81,
            bounce: 0.6,
            cushion_fade: 0.0,
        }
    }
}

impl From<Cloth> for core::Cloth {
    fn from(cloth: Cloth) -> Self {
        let usable = |value: f32| f64::from(value.max(0.0));
        Self {
            sliding: usable(cloth.sliding) * usable(cloth.gravity),
            rolling: usable(cloth.rolling) * usable(cloth.gravity),
            spin_decay: usable(cloth.spin_decay),
        }
    }
}

type OnCloth = (With<Ball>, Without<Lifespan>, Without<Rocket>);

pub(super) fn plugin(app: &mut App) {
    let summary = "Has balls slide, then roll, then stop, as on a pool table.";
    let in_stage = |stage| Behaviour::new(CLOTH, stage, summary);
    let of_cloth = Parameter::of_resource::<Cloth, f32>;
    let before = in_stage(PhysicsSystems::Contacts)
        .only_with::<Cloth>()
        .with_parameter(of_cloth("sliding", 0.0..=1.0, |cloth| &mut cloth.sliding))
        .with_parameter(of_cloth("rolling", 0.0..=0.1, |cloth| &mut cloth.rolling))
        .with_parameter(of_cloth("spin decay", ranges::NOT_NEGATIVE, |cloth| &mut cloth.spin_decay))
        .with_parameter(of_cloth("cushion fade", ranges::NOT_NEGATIVE, |cloth| {
            &mut cloth.cushion_fade
        }));
    app.keep_resource::<Cloth>()
        .add_systems(
            PhysicsTick,
            (give_rolls, line_cushions)
                .chain()
                .run_if(resource_exists::<Cloth>)
                .in_set(CLOTH)
                .in_set(PhysicsSystems::Forces),
        )
        .add_behaviour(before, slow_for_half_a_tick)
        .add_behaviour(in_stage(PhysicsSystems::Report), slow_for_half_a_tick);
}

fn give_rolls(
    mut commands: Commands,
    balls: Query<Entity, (OnCloth, Without<Roll>, Without<Parked>)>,
) {
    balls.iter().for_each(|ball| _ = commands.entity(ball).try_insert(Roll::default()));
}

fn line_cushions(cloth: Res<Cloth>, mut simulation: ResMut<Simulation>) {
    simulation.asked.cushioning =
        core::Cushioning { cloth_friction: cloth.sliding.into(), fade: cloth.cushion_fade.into() };
}

fn slow_for_half_a_tick(
    cloth: Option<Res<Cloth>>,
    simulation: Res<Simulation>,
    mut balls: Query<(Steering, &mut Roll, &Ball, Option<&Hop>), (OnCloth, Without<Parked>)>,
    time: Res<Time>,
) {
    let Some(cloth) = cloth.map(|cloth| core::Cloth::from(*cloth)) else { return };
    let may_hop = simulation.asked.slate.is_some() || simulation.slate().is_some();
    for (mut steering, mut roll, ball, hop) in &mut balls {
        if may_hop && hop.is_some_and(|&hop| hop != Hop::default()) {
            continue;
        }
        let mut state = BallState {
            position: steering.position(),
            velocity: steering.velocity(),
            spin: steering.spin(),
        };
        let mut new_roll = roll.0;
        if cloth.slow(0.5 * time.delta_secs_f64(), ball.radius.into(), &mut state, &mut new_roll) {
            steering.set_velocity(state.velocity);
            steering.set_spin(state.spin);
            roll.0 = new_roll;
        }
    }
}
