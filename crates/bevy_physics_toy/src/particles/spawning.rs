//! Turns an effect into particles, in a cloud or as entities.

use super::{
    BallSpawner, CloudParticles, Effect, Inherited, ParticleBall, Space, SparksInto,
    store::{BEATS_A_SECOND, Lives},
};
use crate::{
    AddBehaviour, Behaviour, BehaviourId, KeepState, Parameter, Parked, PhysicsRng, PhysicsSystems,
    behaviours::{Burst, GravityScale, Lifespan, LifespanConfig},
    faults::Faults,
    frames::Places,
    ranges,
    serial::Serial,
    state::keep_looks,
};
use bevy::prelude::*;
use rand::{Rng, RngExt};

/// Has each [`Effect`] spawn its particles.
pub const EFFECTS: BehaviourId = BehaviourId::new("effects");

/// How far the tail of a ray spreads, as a share of the pattern's speed.
const RAY_WIDTH: f32 = 0.06;

/// In seconds. It keeps a cloud's ages within half of its clock's range.
const LONGEST_LIFE: f32 = 30_000.0;

/// A ball that is drawn as one of an effect's particles.
#[derive(Component, Clone, Copy, Debug, Reflect)]
pub(crate) struct ParticleOf {
    #[entities]
    pub effect: Entity,
    pub tint: [u8; 4],
}

/// Particles that start together.
pub(crate) struct Launch {
    /// In world space, like the area and the velocity.
    pub position: Vec2,
    pub area: Vec2,
    pub velocity: Vec2,
    pub pattern: Burst,
    pub pattern_speed: f32,
    /// For most, and for a pattern's core.
    pub tints: [Color; 2],
    /// Whether they leave at once, and not one after another through a tick.
    pub is_burst: bool,
    pub seed: u64,
}

/// How many seconds ago one of a tick's steady flow left its source. With none, a jet would be beads.
pub(super) fn head_start(index: u32, count: u32, tick: f32) -> f32 {
    tick * index as f32 / count as f32
}

impl Effect {
    /// Adds as many of these particles as there is room for.
    pub(crate) fn fill(&self, cloud: &mut CloudParticles, launch: &Launch, count: u32) {
        let room = if launch.is_burst { cloud.store.room_for_burst() } else { cloud.store.room() };
        let count = count.min(room);
        if count > 0 {
            let (lives, spark) = self.brood(launch, count);
            cloud.store.add(lives, launch.is_burst, spark);
            cloud.newborn = cloud.newborn.saturating_add(count);
            cloud.flowing = if launch.is_burst { 0 } else { count };
        }
    }

    /// The particles' lifespans, and a function that gives each one's motion and tint, in order.
    fn brood(
        &self,
        launch: &Launch,
        count: u32,
    ) -> (Lives, impl FnMut(u32) -> ([f32; 4], [u8; 4])) {
        let mut rng = PhysicsRng::seeded(launch.seed);
        let longest = (f64::from(self.lifespan.min(LONGEST_LIFE)) * BEATS_A_SECOND).ceil() as u32;
        let spread = (f64::from(longest) * f64::from(self.lifespan_spread)) as u32;
        let lives = Lives { count, longest, spread, offset: rng.random_range(0..spread.max(1)) };
        let tints = launch.tints.map(|tint| tint.to_linear().to_u8_array_no_alpha());
        let turn = rng.direction().as_vec2();
        let per_ray = if self.rays == 0 { 1 } else { count.div_ceil(self.rays) };
        let (rays, mut ray, mut is_core) = (count.div_ceil(per_ray), Vec2::ZERO, false);
        let spark = move |index: u32| {
            let mut velocity = launch.velocity;
            if self.fan != 0.0 {
                let (sin, cos) = libm::sincosf(rng.between(-self.fan, self.fan).to_radians());
                velocity = vec2(cos, sin).rotate(velocity);
            }
            if launch.pattern_speed != 0.0 && index.is_multiple_of(per_ray) {
                (ray, is_core) =
                    launch.pattern.spark((index / per_ray) as usize, rays as usize, &mut rng);
                ray = turn.rotate(ray) * launch.pattern_speed;
            }
            velocity += ray;
            let mut lag = rng.between(0.0, 1.0);
            if per_ray > 1 {
                lag *= lag;
                let mut stray = || rng.between(0.0, 1.0) - rng.between(0.0, 1.0);
                velocity +=
                    vec2(stray(), stray()) * (RAY_WIDTH * launch.pattern_speed * (0.2 + lag));
            }
            let nearness = 1.0 - rng.between(0.0, self.depth);
            velocity *= nearness * (1.0 - self.speed_spread * lag);
            let place = launch.area * vec2(rng.between(-0.5, 0.5), rng.between(-0.5, 0.5));
            let position = launch.position + place;
            let [red, green, blue] = tints[usize::from(is_core)];
            (
                [position.x, position.y, velocity.x, velocity.y],
                [red, green, blue, (255.0 * nearness) as u8],
            )
        };
        (lives, spark)
    }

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

pub(super) fn plugin(app: &mut App) {
    let of_effects = Parameter::of_components::<Effect, (), f32>;
    let behaviour = Behaviour::new(EFFECTS, PhysicsSystems::Launch, "Spawns cosmetic particles.")
        .only_with::<Effect>()
        .with_parameter(of_effects("particles a second", ranges::NOT_NEGATIVE, |it| {
            Some(&mut it.rate)
        }))
        .with_parameter(of_effects("fan, degrees", 0.0..=180.0, |it| Some(&mut it.fan)))
        .with_parameter(of_effects("lifespan", 0.1..=10.0, |it| Some(&mut it.lifespan)))
        .with_parameter(of_effects("drag", 0.0..=5.0, |it| Some(&mut it.drag)))
        .with_parameter(of_effects("trail, seconds", 0.0..=0.5, |it| Some(&mut it.look.trail)));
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
