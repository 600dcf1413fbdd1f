//! Sources of cosmetic particles.

use super::{
    GravityScale, Lifespan, LifespanConfig,
    ball_spawner::{BallSpawner, Inherited, ParticleBall},
};
use crate::{
    common::{faults::Faults, ranges, serial::Serial},
    components::{Parked, frames::Places},
    particles::{
        CloudParticles, Effect, SparksInto,
        launch::{Launch, ParticleOf, head_start},
        space::Space,
        store::BEATS_A_SECOND,
    },
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::{KeepState, PhysicsRng, keep_looks},
};
use bevy::prelude::*;
use rand::Rng;

/// Has each [`Effect`] spawn its particles.
pub const EFFECTS: BehaviourId = BehaviourId::new("effects");

pub(super) fn plugin(app: &mut App) {
    let of_effects = Parameter::of_components::<Effect, (), f32>;
    let behaviour = Behaviour::new(EFFECTS, PhysicsSystems::Launch, "Spawns cosmetic particles.")
        .only_with::<Effect>()
        .with_parameter(of_effects("particles a second", ranges::NOT_NEGATIVE, |effect| {
            Some(&mut effect.rate)
        }))
        .with_parameter(of_effects("fan, degrees", 0.0..=180.0, |effect| Some(&mut effect.fan)))
        .with_parameter(of_effects("lifespan", 0.1..=10.0, |effect| Some(&mut effect.lifespan)))
        .with_parameter(of_effects("drag", 0.0..=5.0, |effect| Some(&mut effect.drag)))
        .with_parameter(of_effects("trail, seconds", 0.0..=0.5, |effect| {
            Some(&mut effect.look.trail)
        }));
    keep_looks::<ParticleOf>(app);
    app.keep_component::<Effect>()
        .keep_component::<SparksInto>()
        .add_behaviour(behaviour, spawn_particles);
}

fn spawn_particles(
    mut spawner: BallSpawner,
    mut effects: Query<
        (&Serial, Entity, &mut Effect, Option<&mut CloudParticles>, Inherited),
        Without<Parked>,
    >,
    places: Places,
    particles: Query<(), With<Lifespan>>,
    config: Option<Res<LifespanConfig>>,
    time: Res<Time>,
    mut rng: ResMut<PhysicsRng>,
    mut faults: Faults,
) {
    faults.begin_tick();
    let cap = LifespanConfig::or_default(config).max_particles;
    let mut room = cap.saturating_sub(particles.count() as u32);
    for (_, entity, mut local, cloud, inherited) in effects.iter_mut().sort::<&Serial>() {
        let effect = local.placed(Space::of(entity, &places));
        if let Err(fault) = effect.check() {
            faults.report("Effect", entity, fault);
            continue;
        }
        let due = (effect.owed + effect.rate * time.delta_secs()).max(0.0).min(u32::MAX as f32);
        local.burst = 0;
        local.owed = due.fract();
        let mut cloud = cloud.filter(|cloud| cloud.is_open);
        for (count, is_burst) in [(effect.burst, true), (due as u32, false)] {
            let launch = Launch {
                position: effect.position,
                area: effect.area,
                velocity: effect.velocity,
                pattern: effect.pattern,
                pattern_speed: effect.pattern_speed,
                tints: [Color::WHITE; 2],
                is_burst,
                seed: rng.next_u64(),
            };
            if let Some(cloud) = &mut cloud {
                effect.fill(cloud, &launch, count);
            } else if count.min(room) > 0 {
                for ball in effect.balls(entity, &launch, count.min(room), time.delta_secs()) {
                    spawner.spawn(ball, &inherited);
                    room -= 1;
                }
            }
        }
    }
}

impl Effect {
    /// The same particles as [`Self::fill`] would add, as balls that the entity `effect` draws.
    fn balls(
        &self,
        effect: Entity,
        launch: &Launch,
        count: u32,
        tick: f32,
    ) -> impl Iterator<Item = ParticleBall> {
        let (lives, mut spark) = self.brood(launch, count);
        let leaving_time = if launch.is_burst { 0.0 } else { tick };
        (0..count).map(move |index| {
            let ([x, y, vx, vy], tint) = spark(index);
            ParticleBall {
                position: vec2(x, y).into(),
                velocity: vec2(vx, vy).into(),
                head_start: head_start(index, count, leaving_time).into(),
                radius: self.radius,
                surface: self.surface,
                drag: self.drag,
                is_ghost: true,
                gravity_scale: Some(GravityScale(self.gravity_scale)),
                lifespan: Some(Lifespan::new((f64::from(lives.of(index)) / BEATS_A_SECOND) as f32)),
                drawn_by: Some(ParticleOf { effect, tint }),
                ..default()
            }
        })
    }
}
