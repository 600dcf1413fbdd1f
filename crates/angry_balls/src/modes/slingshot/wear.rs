//! Blocks crack and break, and targets burst, by the impulse that they take.

use super::{
    debris,
    looks::Popups,
    round::{Flying, Outcome, Round},
};
use crate::shell::sound::{Sound, Voice};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

/// An impulse does no harm up to this much for each kilogram, in metres a second.
const HARMLESS: f32 = 1.5;
/// No more of it counts than this times the speed of the impact, or for a target, this much more.
const BLOW: f32 = 1.4;
const CRUSHING: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub enum Stuff {
    Wood,
    Glass,
    Stone,
    Target,
}

#[derive(Component, Clone, Copy, Debug, Reflect)]
pub struct Wear {
    pub stuff: Stuff,
    /// It breaks at 1.
    pub share: f32,
    /// For where its cracks run, and how its pieces fly.
    pub seed: u64,
}

pub fn plugin(app: &mut App) {
    app.keep_component::<Wear>().keep_component::<debris::Debris>();
}

impl Stuff {
    /// By the scene's materials. A block of any other never breaks.
    pub fn of(world: &World, block: Entity) -> Option<Self> {
        let surface = *world.get::<Surface>(block)?;
        let materials = world.resource::<PhysicsMaterials>();
        let all = [("wood", Self::Wood), ("glass", Self::Glass), ("stone", Self::Stone)];
        let is_it = |name| materials.get(name).is_some_and(|material| material.surface == surface);
        all.into_iter().find(|&(name, _)| is_it(name)).map(|(_, stuff)| stuff)
    }

    /// The harmful impulse that breaks it, for each kilogram, in metres a second.
    fn strength(self) -> f32 {
        match self {
            Self::Wood => 9.0,
            Self::Glass => 3.5,
            Self::Stone => 16.0,
            Self::Target => 3.0,
        }
    }

    fn points(self) -> u32 {
        match self {
            Self::Wood => 100,
            Self::Glass => 50,
            Self::Stone => 250,
            Self::Target => 1000,
        }
    }

    fn voice(self) -> Voice {
        match self {
            Self::Wood => Voice::Wood,
            Self::Glass => Voice::Glass,
            Self::Stone => Voice::Stone,
            Self::Target => Voice::Pop,
        }
    }

    pub fn color(self) -> Color {
        match self {
            Self::Wood => Color::srgb(0.83, 0.58, 0.29),
            Self::Glass => Color::srgba(0.6, 0.9, 1.0, 0.8),
            Self::Stone => Color::srgb(0.56, 0.58, 0.62),
            Self::Target => Color::srgb(0.72, 0.42, 0.95),
        }
    }
}

impl Wear {
    pub fn new(stuff: Stuff, index: usize) -> Self {
        Self { stuff, share: 0.0, seed: index as u64 }
    }

    /// Takes an impulse for each kilogram. Returns the share of it that it stood before it broke.
    pub fn take(&mut self, jolt: f32) -> f32 {
        let bearable = HARMLESS + (1.0 - self.share).max(0.0) * self.stuff.strength();
        self.share += (jolt - HARMLESS).max(0.0) / self.stuff.strength();
        (bearable / jolt).min(1.0)
    }
}

pub fn take_hits(
    mut hits: MessageReader<Hit>,
    mut brittle: Query<(&mut Wear, Bulk)>,
    mut shots: Query<&mut Velocity, With<Flying>>,
    mut sounds: MessageWriter<Sound>,
) {
    for hit in hits.read() {
        let mut voice = Voice::Rail;
        for (side, [one, other]) in
            [[hit.body, hit.other], [hit.other, hit.body]].into_iter().enumerate()
        {
            let Ok((mut wear, bulk)) = brittle.get_mut(one) else { continue };
            // A blow passes through a stack at once. Only where it lands does it break a block.
            let most = if wear.stuff == Stuff::Target {
                CRUSHING + BLOW * hit.speed
            } else {
                BLOW * hit.speed
            };
            let stood = wear.take((hit.impulse / bulk.mass() as f32).min(most));
            // What breaks stops pushing back, so a shot goes on through it.
            if let Ok(mut velocity) = shots.get_mut(other)
                && stood < 1.0
            {
                velocity.0 += (hit.before[1 - side] - hit.after[1 - side]) * (1.0 - stood);
            }
            if wear.stuff != Stuff::Target {
                voice = wear.stuff.voice();
            }
        }
        if hit.speed > 0.5 {
            sounds.write(Sound { voice, speed: 0.3 * hit.speed });
        }
    }
}

pub fn break_up(
    mut commands: Commands,
    brittle: Query<(Entity, &Wear, Bulk, &BodyState), Changed<Wear>>,
    mut round: ResMut<Round>,
    mut popups: ResMut<Popups>,
    mut sounds: MessageWriter<Sound>,
    clock: Res<PhysicsClock>,
) {
    for (entity, wear, bulk, state) in brittle.iter().filter(|(_, wear, ..)| wear.share >= 1.0) {
        let centre = state.position().as_vec2();
        commands.entity(entity).despawn();
        debris::scatter(&mut commands, wear, state, [bulk.size() as f32, bulk.reach() as f32]);
        sounds.write(Sound { voice: wear.stuff.voice(), speed: 7.0 });
        if !matches!(round.outcome, Some(Outcome::Won { .. })) {
            round.score += wear.stuff.points();
            popups.0.push((clock.seconds(), centre, wear.stuff.points()));
        }
    }
}
