//! A source of particles, and how they look.

use super::{Burst, space::Space};
use crate::{
    common::{ranges, serial::Serial},
    components::Surface,
};
use bevy::prelude::*;
use physics_toy_core::Fault;

/// Spawns cosmetic particles, at a steady rate or in a burst.
///
/// With a [`Cloud`](super::Cloud) they go in that. Otherwise each is a
/// [`Ghost`](crate::behaviours::Ghost) ball with a [`Lifespan`](crate::behaviours::Lifespan), up to
/// the [particle cap](crate::behaviours::LifespanConfig::max_particles). Either way, the same seed
/// gives the same particles, and they take this entity's [`Layers`](crate::Layers). They are drawn
/// at its z and on its `RenderLayers`, while it exists and is visible.
///
/// The entity's `Transform` and parents place and turn the source. Particles that have left it do
/// not follow. While the entity is [`Parked`](crate::Parked), it spawns none.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[reflect(Component, Default)]
#[require(Transform, Serial)]
#[non_exhaustive]
pub struct Effect {
    /// Particles a second.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub rate: f32,
    /// How many to spawn at once in the next tick, which sets it to zero.
    pub burst: u32,
    /// The middle of where they start, relative to the entity's `Transform`.
    pub position: Vec2,
    /// The size of the box that they start in, which may be a line or a point. In the world it is
    /// upright: under a slanted `Transform`, it is the box round the slanted one.
    pub area: Vec2,
    /// Their mean velocity, in lengths a second. The `Transform` turns it, but does not scale it.
    pub velocity: Vec2,
    /// The most that a heading differs from the mean, in degrees.
    #[reflect(@0.0..=180.0_f32)]
    pub fan: f32,
    /// The shape in which they fly apart, on top of that velocity.
    pub pattern: Burst,
    /// The fastest that they fly apart, in lengths a second.
    pub pattern_speed: f32,
    /// They fly apart along this many rays, each a comet with its head in front. With zero, each
    /// goes its own way.
    pub rays: u32,
    /// The most by which one is slower than those speeds, as a share of them.
    #[reflect(@ranges::FRACTION)]
    pub speed_spread: f32,
    /// The longest that one lives, in seconds, up to 30,000.
    #[reflect(@ranges::POSITIVE)]
    pub lifespan: f32,
    /// The most by which a life is shorter, as a share of that.
    #[reflect(@ranges::FRACTION)]
    pub lifespan_spread: f32,
    /// The most by which one is smaller, slower and fainter for being far away, as a share.
    #[reflect(@ranges::FRACTION)]
    pub depth: f32,
    /// The radius at which they bounce.
    #[reflect(@ranges::POSITIVE)]
    pub radius: f32,
    /// Their linear drag, per second.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub drag: f32,
    /// Their [`GravityScale`](crate::behaviours::GravityScale).
    pub gravity_scale: f32,
    /// How they bounce and grip.
    pub surface: Surface,
    /// How they are drawn.
    pub look: Look,
    /// The part of a particle that is due but not yet spawned.
    #[reflect(@ranges::FRACTION)]
    pub owed: f32,
}

physics_toy_core::setters!(Effect {
    with_rate(rate: f32),
    with_burst(burst: u32),
    with_position(position: Vec2),
    with_area(area: Vec2),
    with_velocity(velocity: Vec2),
    with_fan(fan: f32),
    with_pattern(pattern: Burst),
    with_pattern_speed(pattern_speed: f32),
    with_rays(rays: u32),
    with_speed_spread(speed_spread: f32),
    with_lifespan(lifespan: f32),
    with_lifespan_spread(lifespan_spread: f32),
    with_depth(depth: f32),
    with_radius(radius: f32),
    with_drag(drag: f32),
    with_gravity_scale(gravity_scale: f32),
    with_surface(surface: Surface),
    with_look(look: Look),
});

/// How an [`Effect`]'s particles are drawn: as a soft dot, unless its entity has a `ParticleSprite`.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Look {
    /// Colours at even steps from birth to death. Only the first [`Self::MAX_STEPS`] count.
    pub colors: Vec<Color>,
    /// Likewise, the sprite's size as a share of the particle's diameter.
    pub sizes: Vec<f32>,
    /// How they mix with what is behind.
    pub blend: Blend,
    /// Each is stretched back along its velocity for this many seconds.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub trail: f32,
}

physics_toy_core::setters!(Look {
    with_colors(colors: impl Into<Vec<Color>>),
    with_sizes(sizes: impl Into<Vec<f32>>),
    with_blend(blend: Blend),
    with_trail(trail: f32),
});

/// How a particle mixes with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Blend {
    /// It adds light, so many together glow.
    #[default]
    Add,
    /// It covers, as smoke does.
    Alpha,
}

/// Has a [`Rocket`](crate::behaviours::Rocket), or those of a [`Launcher`](crate::behaviours::Launcher),
/// burst into this entity's [`Cloud`](super::Cloud), while clouds are on.
///
/// The rocket gives its sparks their place, number, speed, pattern and tint. The cloud's [`Effect`]
/// gives them the rest. If the cloud is full, they take the place of its oldest particles.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
pub struct SparksInto(#[entities] pub Entity);

impl Look {
    /// The most colours, and the most sizes.
    pub const MAX_STEPS: usize = 16;
}

impl Default for Look {
    /// A white glow that fades.
    fn default() -> Self {
        let colors = vec![Color::WHITE, Color::WHITE.with_alpha(0.0)];
        Self { colors, sizes: vec![2.0], blend: Blend::Add, trail: 0.0 }
    }
}

impl Default for Effect {
    /// It spawns nothing. Its particles would be elastic, of radius 1, and live for two seconds.
    fn default() -> Self {
        Self {
            rate: 0.0,
            burst: 0,
            position: Vec2::ZERO,
            area: Vec2::ZERO,
            velocity: Vec2::ZERO,
            fan: 0.0,
            pattern: Burst::Sphere,
            pattern_speed: 0.0,
            rays: 0,
            speed_spread: 0.0,
            lifespan: 2.0,
            lifespan_spread: 0.0,
            depth: 0.0,
            radius: 1.0,
            drag: 0.0,
            gravity_scale: 1.0,
            surface: Surface::ELASTIC,
            look: default(),
            owed: 0.0,
        }
    }
}

impl Effect {
    /// The same effect, from an entity with this `space` to one with none.
    pub(crate) fn placed(&self, space: Space) -> Self {
        Self {
            position: space.point(self.position),
            area: space.size(self.area),
            velocity: space.velocity(self.velocity),
            ..self.clone()
        }
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        let is_finite = |vector: Vec2| vector.is_finite();
        let is_share = |share: f32| (0.0..=1.0).contains(&share);
        let not_negative = |value: f32| (0.0..f32::INFINITY).contains(&value);
        let checks = [
            (
                is_finite(self.position.abs() + self.area.abs()),
                Fault::NotFinite("position and area"),
            ),
            (
                is_finite(self.velocity.abs() + self.pattern_speed.abs()),
                Fault::NotFinite("velocity and pattern speed"),
            ),
            (
                is_finite(vec2(self.fan, self.gravity_scale)),
                Fault::NotFinite("fan and gravity scale"),
            ),
            (not_negative(self.rate), Fault::Negative("rate")),
            (not_negative(self.drag), Fault::Negative("drag")),
            (not_negative(self.surface.friction), Fault::Negative("friction")),
            (not_negative(self.radius) && self.radius > 0.0, Fault::NotPositive("radius")),
            (self.lifespan > 0.0, Fault::NotPositive("lifespan")),
            (is_share(self.surface.restitution), Fault::NotAFraction("restitution")),
            (is_share(self.speed_spread), Fault::NotAFraction("speed spread")),
            (is_share(self.lifespan_spread), Fault::NotAFraction("lifespan spread")),
            (is_share(self.depth), Fault::NotAFraction("depth")),
        ];
        checks.into_iter().find(|(is_sound, _)| !is_sound).map_or(Ok(()), |(_, fault)| Err(fault))
    }
}
