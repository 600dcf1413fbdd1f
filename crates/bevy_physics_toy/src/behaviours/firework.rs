//! Rockets that burst into sparks.

use super::{AirDrag, Burst, Ghost, Gravity, GravityScale, Lifespan, LifespanConfig};
use crate::{
    AddBehaviour, Ball, Behaviour, BehaviourId, BodyState, Formulas, KeepState, Layers, Paint,
    Parameter, PhysicsRng, PhysicsSystems, Surface, Trail, Velocity,
    faults::Faults,
    particles::{CloudParticles, Effect, Launch, SparksInto},
    ranges,
    serial::Serial,
};
use bevy::prelude::*;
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
/// Sparks are [`Ghost`] balls with a [`Lifespan`], and take the rocket's [`Paint`], [`Surface`] and
/// [`Layers`]; or, with [`SparksInto`], are particles in a cloud.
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
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Serial)]
#[non_exhaustive]
pub struct Launcher {
    /// Where rockets start, in world space.
    pub position: Vec2,
    /// Their mean velocity, in lengths a second.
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

    /// A rocket of this kind. `hue`, in degrees, is for a launcher with no colour of its own.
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
    .with_parameter(Parameter::of_components::<Launcher, (), u32>("sparks", 1..=100_000, |it| {
        Some(&mut it.rocket.sparks)
    }))
    .with_parameter(of_launchers("spark speed", 0.0..=f32::INFINITY, |it| {
        Some(&mut it.rocket.spark_speed)
    }))
    .with_parameter(of_launchers("spark lifespan", 0.1..=10.0, |it| {
        Some(&mut it.rocket.spark_lifespan)
    }))
    .with_parameter(of_launchers("spark drag", 0.0..=5.0, |it| Some(&mut it.rocket.spark_drag)))
    .with_parameter(of_launchers("interval", 0.1..=10.0, |it| Some(&mut it.interval)));
    app.keep_component::<Rocket>()
        .keep_component::<Launcher>()
        .add_behaviour(behaviour.with_forecast(foretell), burst_rockets.pipe(fire_launchers));
}

fn foretell(world: &mut World, formulas: &mut Formulas) {
    super::unless_any::<Rocket>(world, formulas);
    super::unless_any::<Launcher>(world, formulas);
}

/// Returns whether a rocket is waiting for room.
fn burst_rockets(
    mut commands: Commands,
    rockets: Query<(
        (Entity, &Serial, &Rocket, &Ball, &Surface, Option<&Paint>),
        (&BodyState, &Velocity, Option<&GravityScale>, Option<&Layers>, Option<&SparksInto>),
    )>,
    mut clouds: Query<(&Effect, &mut CloudParticles)>,
    particles: Query<(), With<Lifespan>>,
    (gravity, config): (Res<Gravity>, Res<LifespanConfig>),
    mut rng: ResMut<PhysicsRng>,
    mut faults: Faults,
) -> bool {
    faults.begin_tick();
    let mut at_apex: Vec<_> = rockets
        .iter()
        .filter(|(_, (_, velocity, scale, ..))| {
            let pull = gravity.0 * scale.map_or(1.0, |scale| scale.0);
            velocity.dot(pull.normalize_or(Vec2::NEG_Y)) >= 0.0
        })
        .collect();
    at_apex.sort_by_key(|((_, serial, ..), _)| serial.order());

    let mut room = (config.max_particles as usize).saturating_sub(particles.count());
    for ((entity, _, rocket, ball, surface, paint), (state, velocity, _, layers, cloud)) in at_apex
    {
        // The step warns of a bad ball. Its sparks would each bring a warning of their own.
        let ball_in_flight = core::Ball::new(default(), state.position, ball.radius.into())
            .with_velocity(velocity.as_dvec2())
            .with_surface(surface.to_core());
        if ball_in_flight.check().is_err() {
            continue;
        }
        if !rocket.is_sound() {
            faults.report(
                "Rocket",
                entity,
                "its sparks' speed must be finite, and their drag not negative",
            );
            continue;
        }
        let cloud = cloud.and_then(|cloud| clouds.get_mut(cloud.0).ok());
        if let Some((effect, mut cloud)) =
            cloud.filter(|(it, cloud)| cloud.is_open && it.check().is_ok())
        {
            let color = paint.map_or(Color::WHITE, |paint| paint.color);
            let launch = Launch {
                position: state.position.as_vec2(),
                velocity: velocity.0,
                pattern: rocket.burst,
                pattern_speed: rocket.spark_speed,
                tints: [color, color.rotate_hue(CORE_HUE)],
                seconds: 0.0,
                seed: rng.next_u64(),
            };
            effect.fill(&mut cloud, &launch, rocket.sparks);
            commands.entity(entity).try_despawn();
            continue;
        }
        let sparks = rocket.sparks.min(config.max_particles) as usize;
        let Some(left) = room.checked_sub(sparks) else { return true };
        room = left;
        commands.entity(entity).try_despawn();
        let turn = rng.direction().as_vec2();
        for index in 0..sparks {
            let (flight, is_core) = rocket.burst.spark(index, sparks, &mut rng);
            let velocity = velocity.0 + turn.rotate(flight) * rocket.spark_speed;
            let mut spark = commands.spawn((
                (
                    Ball::new(ball.radius * SPARK_SIZE),
                    Ghost,
                    *surface,
                    AirDrag::linear(rocket.spark_drag),
                ),
                BodyState::exactly(state.position, velocity.into()),
                Lifespan::new(rocket.spark_lifespan * rng.random_range(SHORTEST_LIFE..=1.0)),
            ));
            if let Some(&paint) = paint {
                let color = if is_core { paint.color.rotate_hue(CORE_HUE) } else { paint.color };
                spark.insert(Paint { color, ..paint });
            }
            if let Some(&layers) = layers {
                spark.insert(layers);
            }
            if rocket.spark_trail > 0.0 {
                spark.insert(Trail { seconds: rocket.spark_trail, width: 0.55 });
            }
        }
    }
    false
}

fn fire_launchers(
    In(waiting): In<bool>,
    mut commands: Commands,
    mut launchers: Query<(&Serial, &mut Launcher, Option<&SparksInto>)>,
    mut rng: ResMut<PhysicsRng>,
    time: Res<Time>,
) {
    if waiting {
        return;
    }
    for (_, mut launcher, cloud) in
        launchers.iter_mut().sort_by_key::<&Serial, _>(|serial| serial.order())
    {
        launcher.countdown -= time.delta_secs();
        if launcher.countdown <= 0.0 {
            launcher.countdown = (launcher.countdown + launcher.interval).max(0.0);
            let stray = Vec2::new(rng.random_range(-1.0..=1.0), rng.random_range(-1.0..=1.0));
            let velocity = launcher.velocity + launcher.spread * stray;
            let mut shell = commands.spawn(launcher.shell(
                launcher.position,
                velocity,
                rng.random_range(0.0..360.0),
            ));
            if let Some(&cloud) = cloud {
                shell.insert(cloud);
            }
        }
    }
}
