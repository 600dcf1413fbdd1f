//! A steady source of balls.

use super::{
    Lifespan, LifespanConfig,
    ball_spawner::{BallSpawner, Inherited, ParticleBall},
};
use crate::{
    common::{angles::unit_vector, faults::Faults, ranges, serial::Serial},
    components::{Ball, Paint, Parked, Surface, frames::Places},
    particles::space::Space,
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::{KeepState, PhysicsRng},
};
use bevy::prelude::*;
use physics_toy_core as core;

/// Has each [`Emitter`] spawn its balls.
pub const EMITTER: BehaviourId = BehaviourId::new("emitter");

/// Spawns balls at a steady rate. It waits while [`LifespanConfig::max_particles`] particles are
/// alive, or that many balls if its own live for ever. They take its [`Layers`](crate::Layers) and
/// `RenderLayers`.
///
/// The entity's `Transform` and parents place and turn it. It stops while it is [`Parked`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Transform, Serial)]
#[non_exhaustive]
pub struct Emitter {
    /// Where they start, relative to the entity's `Transform`.
    pub position: Vec2,
    /// Their mean velocity, in lengths a second. The `Transform` turns it, but does not scale it.
    pub velocity: Vec2,
    /// The most that a heading differs from the mean, in degrees.
    #[reflect(@0.0..=180.0_f32)]
    pub fan: f32,
    /// The most that a speed differs from the mean, as a share of it.
    #[reflect(@ranges::FRACTION)]
    pub speed_spread: f32,
    /// Balls a second.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub rate: f32,
    /// How many more it will spawn, if it ever stops.
    pub remaining: Option<u32>,
    /// Their radius.
    #[reflect(@ranges::POSITIVE)]
    pub radius: f32,
    /// Their [`Lifespan`] in seconds, if they die.
    #[reflect(@ranges::POSITIVE)]
    pub lifespan: Option<f32>,
    /// Their linear drag, per second.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub drag: f32,
    /// Whether they are [`Ghost`](super::Ghost)s.
    pub ghosts: bool,
    /// How they bounce and grip.
    pub surface: Surface,
    /// How they are drawn, if they are.
    pub paint: Option<Paint>,
    /// The part of a ball that is due but not yet spawned.
    #[reflect(@ranges::FRACTION)]
    pub owed: f32,
}

physics_toy_core::setters!(Emitter {
    with_position(position: Vec2),
    with_velocity(velocity: Vec2),
    with_fan(fan: f32),
    with_speed_spread(speed_spread: f32),
    with_rate(rate: f32),
    with_remaining(remaining: impl Into<Option<u32>>),
    with_radius(radius: f32),
    with_lifespan(lifespan: impl Into<Option<f32>>),
    with_drag(drag: f32),
    with_ghosts(ghosts: bool),
    with_surface(surface: Surface),
    with_paint(paint: impl Into<Option<Paint>>),
});

impl Emitter {
    /// An endless jet of undrawn, elastic ghosts that live for two seconds.
    pub const fn new(position: Vec2, velocity: Vec2, rate: f32, radius: f32) -> Self {
        Self {
            position,
            velocity,
            fan: 0.0,
            speed_spread: 0.0,
            rate,
            remaining: None,
            radius,
            lifespan: Some(2.0),
            drag: 0.0,
            ghosts: true,
            surface: Surface::ELASTIC,
            paint: None,
            owed: 0.0,
        }
    }

    /// The same emitter, from an entity with this `space` to one with none.
    pub(crate) fn placed(&self, space: Space) -> Self {
        Self {
            position: space.point(self.position),
            velocity: space.velocity(self.velocity),
            ..*self
        }
    }

    /// Checks its balls once, since each would bring a warning of its own.
    fn check(&self) -> Result<(), core::Fault> {
        core::Ball::new(self.position.into(), self.radius.into())
            .with_velocity((self.velocity * (1.0 + self.speed_spread) + 0.0 * self.fan).into())
            .with_surface(self.surface.to_core())
            .with_forces(core::Forces { linear_drag: self.drag, ..default() })
            .check()
    }
}

pub(super) fn plugin(app: &mut App) {
    let of_emitters = Parameter::of_components::<Emitter, (), f32>;
    let behaviour =
        Behaviour::new(EMITTER, PhysicsSystems::Launch, "Spawns balls at a steady rate.")
            .only_with::<Emitter>()
            .with_parameter(of_emitters("balls a second", ranges::NOT_NEGATIVE, |emitter| {
                Some(&mut emitter.rate)
            }))
            .with_parameter(of_emitters("fan, degrees", 0.0..=180.0, |emitter| {
                Some(&mut emitter.fan)
            }))
            .with_parameter(of_emitters("speed spread", ranges::FRACTION, |emitter| {
                Some(&mut emitter.speed_spread)
            }))
            .with_parameter(of_emitters("lifespan", 0.1..=10.0, |emitter| {
                emitter.lifespan.as_mut()
            }));
    app.keep_component::<Emitter>().add_behaviour(behaviour, emit);
}

fn emit(
    mut spawner: BallSpawner,
    mut emitters: Query<(&Serial, Entity, &mut Emitter, Inherited), Without<Parked>>,
    places: Places,
    particles: Query<(), With<Lifespan>>,
    balls: Query<(), With<Ball>>,
    config: Option<Res<LifespanConfig>>,
    time: Res<Time>,
    mut rng: ResMut<PhysicsRng>,
    mut faults: Faults,
) {
    faults.begin_tick();
    let cap = LifespanConfig::or_default(config).max_particles;
    let mut spawned = 0;
    for (_, entity, mut local, inherited) in emitters.iter_mut().sort::<&Serial>() {
        let emitter = local.placed(Space::of(entity, &places));
        if let Err(fault) = emitter.check() {
            faults.report("Emitter", entity, fault);
            continue;
        }
        let alive = if emitter.lifespan.is_some() { particles.count() } else { balls.count() };
        let room = cap.saturating_sub(alive as u32 + spawned);
        let due = (emitter.owed + emitter.rate * time.delta_secs()).max(0.0).min(u32::MAX as f32);
        let count = (due as u32).min(room).min(emitter.remaining.unwrap_or(u32::MAX));
        local.owed = due.fract();
        local.remaining = emitter.remaining.map(|remaining| remaining - count);
        spawned += count;

        for index in 0..count {
            let turn = unit_vector(rng.between(-emitter.fan, emitter.fan).to_radians().into());
            let speed = 1.0 + rng.between(-emitter.speed_spread, emitter.speed_spread);
            let ball = ParticleBall {
                position: emitter.position.into(),
                velocity: turn.rotate((emitter.velocity * speed).into()),
                head_start: time.delta_secs_f64() * f64::from(index) / f64::from(count),
                radius: emitter.radius,
                surface: emitter.surface,
                drag: emitter.drag,
                is_ghost: emitter.ghosts,
                lifespan: emitter.lifespan.map(Lifespan::new),
                paint: emitter.paint,
                ..default()
            };
            spawner.spawn(ball, &inherited);
        }
    }
}
