//! Explosions.

use crate::{
    common::{faults::Faults, ranges, serial::Serial},
    components::{Bulk, Layers, Parked, Steering, frames::Places},
    particles::space::Space,
    registry::{AddBehaviour, Behaviour, BehaviourId},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::{math::DVec2, prelude::*};

/// Sets off each [`Blast`]. While it is off, they wait.
pub const BLAST: BehaviourId = BehaviourId::new("blast");

/// Spawn one, and in the next tick it throws balls and blocks straight away from its centre and despawns.
/// Walls give no shelter.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Serial, Transform)]
#[non_exhaustive]
pub struct Blast {
    /// Relative to the entity's `Transform` and parents, which do not scale its reach.
    pub centre: Vec2,
    /// Its strength falls evenly to nothing at this distance from a ball's centre.
    #[reflect(@ranges::POSITIVE)]
    pub reach: f32,
    /// The momentum that it gives at its centre. Less than zero sucks balls in.
    pub strength: f32,
    /// Whether `strength` is a speed instead, in lengths a second, whatever a ball's mass.
    pub ignores_mass: bool,
    /// The [`Layers`] that it acts on.
    pub mask: u32,
}

physics_toy_core::setters!(Blast {
    with_mask(mask: u32),
});

impl Blast {
    /// One that gives up to this momentum, and so throws light balls faster.
    pub const fn with_impulse(centre: Vec2, reach: f32, impulse: f32) -> Self {
        Self { centre, reach, strength: impulse, ignores_mass: false, mask: Layers::ALL }
    }

    /// One that gives every ball up to this speed.
    pub const fn with_speed(centre: Vec2, reach: f32, speed: f32) -> Self {
        Self { ignores_mass: true, ..Self::with_impulse(centre, reach, speed) }
    }

    pub(crate) fn placed(&self, space: Space) -> Self {
        Self { centre: space.point(self.centre), ..*self }
    }

    /// What it adds to a ball's velocity. One that is on its very centre goes up.
    fn kick(&self, position: DVec2, mass: f64) -> Option<DVec2> {
        let offset = position - self.centre.as_dvec2();
        let share = 1.0 - offset.length() / f64::from(self.reach);
        let speed = f64::from(self.strength) * share / if self.ignores_mass { 1.0 } else { mass };
        (share > 0.0 && speed.is_finite()).then(|| offset.normalize_or(DVec2::Y) * speed)
    }
}

pub(super) fn plugin(app: &mut App) {
    let behaviour =
        Behaviour::new(BLAST, PhysicsSystems::Launch, "Throws balls away from a point.");
    app.keep_component::<Blast>().add_behaviour(behaviour.only_with::<Blast>(), set_off);
}

fn set_off(
    mut commands: Commands,
    blasts: Query<(&Serial, Entity, &Blast), Without<Parked>>,
    mut balls: Query<(Steering, Bulk, Option<&Layers>), Without<Parked>>,
    places: Places,
    mut faults: Faults,
) {
    faults.begin_tick();
    for (_, entity, blast) in blasts.iter().sort::<&Serial>() {
        commands.entity(entity).try_despawn();
        let blast = blast.placed(Space::of(entity, &places));
        if !(blast.centre.is_finite() && blast.strength.is_finite() && blast.reach > 0.0) {
            faults.report("Blast", entity, "it must be finite, and its reach above zero");
            continue;
        }
        for (mut steering, bulk, layers) in &mut balls {
            if Layers::to_core(layers).member & blast.mask != 0
                && let Some(kick) = blast.kick(steering.position(), bulk.mass())
            {
                steering.set_velocity(steering.velocity() + kick);
            }
        }
    }
}
