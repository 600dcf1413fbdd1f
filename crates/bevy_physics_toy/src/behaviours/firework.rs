//! Rockets that burst into sparks.

use super::{
    AirDrag, Ghost, Gravity, GravityScale, Lifespan, LifespanConfig,
    ball_spawner::{BallSpawner, Inherited, ParticleBall},
};
use crate::{
    common::{faults::Faults, ranges, serial::Serial},
    components::{Ball, BodyState, Paint, Parked, Surface, Trail, Velocity, frames::Places},
    particles::{Burst, CloudParticles, Effect, SparksInto, launch::Launch, space::Space},
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::{KeepState, PhysicsRng},
};
use bevy::{ecs::query::QueryData, prelude::*};
use physics_toy_core as core;
use rand::{Rng, RngExt};

/// Bursts each [`Rocket`] at its apex, and fires each [`Launcher`].
pub const FIREWORK: BehaviourId = BehaviourId::new("firework");

/// A spark's radius, as a share of its rocket's.
const SPARK_SIZE: f32 = 0.6;

/// How far round the colour wheel the core of a double burst is, in degrees.
const CORE_HUE: f32 = 150.0;

/// The shortest life of a spark, as a share of the longest.
const SHORTEST_LIFE: f32 = 0.7;

/// Makes a [`Ball`] burst into sparks as soon as it is not rising against [`Gravity`]. With no
/// gravity, up is +y.
///
/// Sparks are [`Ghost`] balls with a [`Lifespan`], and take the rocket's [`Paint`], [`Surface`],
/// [`Layers`](crate::Layers) and `RenderLayers`; or, with [`SparksInto`], are particles in a cloud.
/// A rocket waits while it is [`Parked`], and while there is no room for its sparks.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[non_exhaustive]
pub struct Rocket {
    /// How many sparks it becomes.
    pub sparks: u32,
    /// The fastest that a spark leaves, in lengths a second.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub spark_speed: f32,
    /// The longest that a spark lives, in seconds.
    #[reflect(@ranges::POSITIVE)]
    pub spark_lifespan: f32,
    /// The sparks' linear drag, per second.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub spark_drag: f32,
    /// How long the sparks' [`Trail`]s are, in seconds.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub spark_trail: f32,
    /// The pattern that the sparks make.
    pub burst: Burst,
}

physics_toy_core::setters!(Rocket {
    with_sparks(sparks: u32),
    with_spark_speed(spark_speed: f32),
    with_spark_lifespan(spark_lifespan: f32),
    with_spark_drag(spark_drag: f32),
    with_spark_trail(spark_trail: f32),
    with_burst(burst: Burst),
});

impl Rocket {
    /// A rocket whose sparks make a sphere, live up to two seconds, and have no drag or trails.
    pub const fn new(sparks: u32, spark_speed: f32) -> Self {
        Self {
            sparks,
            spark_speed,
            spark_lifespan: 2.0,
            spark_drag: 0.0,
            spark_trail: 0.0,
            burst: Burst::Sphere,
        }
    }

    fn is_sound(&self) -> bool {
        self.spark_speed.is_finite() && (0.0..f32::INFINITY).contains(&self.spark_drag)
    }
}

/// Fires glowing rockets, at most one a tick. It waits while a rocket waits for room to burst.
/// They take its [`Layers`](crate::Layers) and `RenderLayers`.
///
/// The entity's `Transform` and parents place and turn it. It stops while it is [`Parked`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Transform, Serial)]
#[non_exhaustive]
pub struct Launcher {
    /// Where rockets start, relative to the entity's `Transform`.
    pub position: Vec2,
    /// Their mean velocity, in lengths a second. The `Transform` turns it, but does not scale it.
    pub velocity: Vec2,
    /// The most that each axis of a velocity differs from the mean.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub spread: Vec2,
    /// Their radius.
    #[reflect(@ranges::POSITIVE)]
    pub radius: f32,
    /// Their colour. With none, each has a random one.
    pub color: Option<Color>,
    /// How they burst.
    pub rocket: Rocket,
    /// Seconds between rockets.
    #[reflect(@ranges::POSITIVE)]
    pub interval: f32,
    /// Seconds until the next one.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub countdown: f32,
}

physics_toy_core::setters!(Launcher {
    with_position(position: Vec2),
    with_velocity(velocity: Vec2),
    with_spread(spread: Vec2),
    with_radius(radius: f32),
    with_color(color: impl Into<Option<Color>>),
    with_rocket(rocket: Rocket),
    with_interval(interval: f32),
    with_countdown(countdown: f32),
});

impl Launcher {
    /// Sends up a rocket of this radius once a second, in any colour, starting at once.
    pub const fn new(position: Vec2, velocity: Vec2, radius: f32, rocket: Rocket) -> Self {
        Self {
            position,
            velocity,
            spread: Vec2::ZERO,
            radius,
            color: None,
            rocket,
            interval: 1.0,
            countdown: 0.0,
        }
    }

    /// The same launcher, from an entity with this `space` to one with none.
    pub(crate) fn placed(&self, space: Space) -> Self {
        Self {
            position: space.point(self.position),
            velocity: space.velocity(self.velocity),
            spread: space.spread(self.spread),
            ..*self
        }
    }

    /// A rocket of this kind, at a position and velocity in world space. `hue`, in degrees, is for a
    /// launcher with no colour of its own.
    pub fn shell(&self, position: Vec2, velocity: Vec2, hue: f32) -> impl Bundle + use<> {
        (
            (
                Ball::new(self.radius),
                Ghost,
                Surface::new(0.35, 0.2),
                AirDrag::default(),
                self.rocket,
            ),
            BodyState::exactly(position.into(), velocity.into()),
            (
                Paint::glow(self.color.unwrap_or(Color::hsl(hue, 1.0, 0.6))),
                Trail { seconds: 0.6, width: 0.3 },
            ),
        )
    }
}

pub(super) fn plugin(app: &mut App) {
    let of_launchers = Parameter::of_components::<Launcher, (), f32>;
    let behaviour = Behaviour::new(
        FIREWORK,
        PhysicsSystems::Launch,
        "Launches rockets, and bursts each at its apex.",
    )
    .with_parameter(Parameter::of_components::<Launcher, (), u32>(
        "sparks",
        1..=100_000,
        |launcher| Some(&mut launcher.rocket.sparks),
    ))
    .with_parameter(of_launchers("spark speed", 0.0..=f32::INFINITY, |launcher| {
        Some(&mut launcher.rocket.spark_speed)
    }))
    .with_parameter(of_launchers("spark lifespan", 0.1..=10.0, |launcher| {
        Some(&mut launcher.rocket.spark_lifespan)
    }))
    .with_parameter(of_launchers("spark drag", 0.0..=5.0, |launcher| {
        Some(&mut launcher.rocket.spark_drag)
    }))
    .with_parameter(of_launchers("interval", 0.1..=10.0, |launcher| Some(&mut launcher.interval)));
    app.keep_component::<Rocket>()
        .keep_component::<Launcher>()
        .add_behaviour(behaviour, burst_rockets.pipe(fire_launchers));
}

#[derive(QueryData)]
struct Shell {
    entity: Entity,
    serial: &'static Serial,
    rocket: &'static Rocket,
    ball: &'static Ball,
    surface: &'static Surface,
    paint: Option<&'static Paint>,
    state: &'static BodyState,
    velocity: &'static Velocity,
    gravity_scale: Option<&'static GravityScale>,
    sparks_into: Option<&'static SparksInto>,
    inherited: Inherited,
}

impl ShellItem<'_, '_> {
    fn has_peaked(&self, gravity: Vec2) -> bool {
        let pull = gravity * self.gravity_scale.map_or(1.0, |scale| scale.0);
        self.velocity.dot(pull.normalize_or(Vec2::NEG_Y)) >= 0.0
    }

    fn is_sound_ball(&self) -> bool {
        core::Ball::new(self.state.position, self.ball.radius.into())
            .with_velocity(self.velocity.as_dvec2())
            .with_surface(self.surface.to_core())
            .check()
            .is_ok()
    }

    fn burst_into_cloud(&self, effect: &Effect, cloud: &mut CloudParticles, rng: &mut PhysicsRng) {
        let color = self.paint.map_or(Color::WHITE, |paint| paint.color);
        let launch = Launch {
            position: self.state.position.as_vec2(),
            // The effect's own area might reach through a wall beside the rocket.
            area: Vec2::ZERO,
            velocity: self.velocity.0,
            pattern: self.rocket.burst,
            pattern_speed: self.rocket.spark_speed,
            tints: [color, color.rotate_hue(CORE_HUE)],
            is_burst: true,
            seed: rng.next_u64(),
        };
        effect.fill(cloud, &launch, self.rocket.sparks);
    }

    fn burst_into_balls(&self, count: usize, spawner: &mut BallSpawner, rng: &mut PhysicsRng) {
        let rocket = self.rocket;
        let turn = rng.direction().as_vec2();
        let trail = Trail { seconds: rocket.spark_trail, width: 0.55 };
        for index in 0..count {
            let (flight, is_core) = rocket.burst.spark(index, count, rng);
            let tinted = |&paint: &Paint| {
                let color = if is_core { paint.color.rotate_hue(CORE_HUE) } else { paint.color };
                Paint { color, ..paint }
            };
            let life = rocket.spark_lifespan * rng.random_range(SHORTEST_LIFE..=1.0);
            let spark = ParticleBall {
                position: self.state.position,
                velocity: (self.velocity.0 + turn.rotate(flight) * rocket.spark_speed).into(),
                radius: self.ball.radius * SPARK_SIZE,
                surface: *self.surface,
                drag: rocket.spark_drag,
                is_ghost: true,
                lifespan: Some(Lifespan::new(life)),
                paint: self.paint.map(tinted),
                trail: (trail.seconds > 0.0).then_some(trail),
                ..default()
            };
            spawner.spawn(spark, &self.inherited);
        }
    }
}

/// Returns whether a rocket is waiting for room.
fn burst_rockets(
    mut spawner: BallSpawner,
    shells: Query<Shell, Without<Parked>>,
    mut clouds: Query<(&Effect, &mut CloudParticles)>,
    particles: Query<(), With<Lifespan>>,
    gravity: Option<Res<Gravity>>,
    config: Option<Res<LifespanConfig>>,
    mut rng: ResMut<PhysicsRng>,
    mut faults: Faults,
) -> bool {
    faults.begin_tick();
    let gravity = gravity.map_or(Vec2::ZERO, |gravity| gravity.0);
    // The step warns of a bad ball. Its sparks would each bring a warning of their own.
    let mut due: Vec<_> =
        shells.iter().filter(|shell| shell.has_peaked(gravity) && shell.is_sound_ball()).collect();
    due.sort_by_key(|shell| *shell.serial);

    let cap = LifespanConfig::or_default(config).max_particles;
    let mut room = (cap as usize).saturating_sub(particles.count());
    for shell in due {
        if !shell.rocket.is_sound() {
            let fault = "its sparks' speed must be finite, and their drag not negative";
            faults.report("Rocket", shell.entity, fault);
            continue;
        }
        let cloud = shell.sparks_into.and_then(|cloud| clouds.get_mut(cloud.0).ok());
        let cloud = cloud.filter(|(effect, cloud)| {
            cloud.is_open && cloud.capacity() > 0 && effect.check().is_ok()
        });
        if let Some((effect, mut cloud)) = cloud {
            if shell.rocket.sparks.min(cloud.capacity()) > cloud.store.room_for_burst() {
                return true;
            }
            shell.burst_into_cloud(effect, &mut cloud, &mut rng);
        } else {
            let count = shell.rocket.sparks.min(cap) as usize;
            let Some(left) = room.checked_sub(count) else { return true };
            room = left;
            shell.burst_into_balls(count, &mut spawner, &mut rng);
        }
        spawner.commands.entity(shell.entity).try_despawn();
    }
    false
}

fn fire_launchers(
    In(is_waiting): In<bool>,
    mut spawner: BallSpawner,
    mut launchers: Query<
        (&Serial, Entity, &mut Launcher, Option<&SparksInto>, Inherited),
        Without<Parked>,
    >,
    places: Places,
    mut rng: ResMut<PhysicsRng>,
    time: Res<Time>,
) {
    if is_waiting {
        return;
    }
    for (_, entity, mut local, cloud, inherited) in launchers.iter_mut().sort::<&Serial>() {
        local.countdown -= time.delta_secs();
        if local.countdown <= 0.0 {
            local.countdown = (local.countdown + local.interval).max(0.0);
            let launcher = local.placed(Space::of(entity, &places));
            let stray = Vec2::new(rng.random_range(-1.0..=1.0), rng.random_range(-1.0..=1.0));
            let velocity = launcher.velocity + launcher.spread * stray;
            let hue = rng.random_range(0.0..360.0);
            let mut shell = spawner.spawn_heir(&inherited);
            if let Some(&cloud) = cloud {
                shell.try_insert(cloud);
            }
            shell.try_insert(launcher.shell(launcher.position, velocity, hue));
        }
    }
}
