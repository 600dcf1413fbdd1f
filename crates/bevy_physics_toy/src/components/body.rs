//! The components of a ball.

use super::{
    Angle, Layers, Surface, block::Form, contact::InSolver, frames::Frame, rest::Stillness,
};
use crate::{
    common::{ranges, serial::Serial},
    state::KeepState,
};
use bevy::{
    ecs::{lifecycle::HookContext, query::QueryData, world::DeferredWorld},
    math::DVec2,
    prelude::*,
};
use std::f64::consts::PI;

/// A solid sphere's moment of inertia, over m·r².
pub(crate) const INERTIA: f64 = 0.4;

pub(crate) fn plugin(app: &mut App) {
    app.keep_component::<Ball>()
        .keep_component::<BodyState>()
        .keep_component::<Velocity>()
        .keep_component::<Spin>()
        .keep_component::<Mass>()
        .keep_component::<Stiffness>()
        .keep_component::<Surface>()
        .keep_component::<Forces>()
        .keep_component::<Layers>()
        .keep_component::<Parked>();
}

/// A solid sphere that moves in the xy plane.
///
/// Its position is its `Transform`'s x and y, which the game may set at any time. The plugin leaves
/// z and scale alone, and rotation too without [`ShowSpin`](crate::ShowSpin). Scale does not change
/// the radius. Under a parent, the ball is still simulated in world space.
///
/// A ball with an impossible value, such as a zero radius or a NaN velocity, gets one warning and
/// sits out until it is mended.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[component(on_add = start_body_state)]
#[require(Transform, Velocity, Spin, Surface, Forces, BodyState, Serial, InSolver, Stillness)]
#[type_path = "bevy_physics_toy::body"]
pub struct Ball {
    /// In world units, above zero.
    #[reflect(@ranges::POSITIVE)]
    pub radius: f32,
}

impl Ball {
    /// A ball of this radius.
    pub const fn new(radius: f32) -> Self {
        Self { radius }
    }

    /// The given [`Mass`] if there is one, and otherwise the ball's area.
    pub fn mass(&self, given: Option<&Mass>) -> f64 {
        let radius = f64::from(self.radius);
        given.map_or(PI * radius * radius, |mass| mass.0.into())
    }
}

/// Holds any of the plugin's entities out of the simulation: no behaviour acts on it or for it, and
/// nothing meets it. It is still drawn, and the game can still set its `Transform`. A parked ball
/// rides along with its parent.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_physics_toy::body"]
pub struct Parked;

/// Of a ball, a block or a wall, in lengths a second. The game may set it at any time.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_physics_toy::body"]
pub struct Velocity(pub Vec2);

/// Of a ball, a block or a wall, in radians a second, anticlockwise.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_physics_toy::body"]
pub struct Spin(pub f32);

/// Above zero. Without one, a ball's or a block's mass is its area.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_physics_toy::body"]
pub struct Mass(#[reflect(@ranges::POSITIVE)] pub f32);

impl Default for Mass {
    fn default() -> Self {
        Self(1.0)
    }
}

/// K in Hertz's law, F = K·δ^1.5, by which a real ball gives as it is struck. Above zero.
///
/// Balls that have one, and lie close together, share an impact as real ones do: a break spreads the
/// whole rack. A lone pair bounces the same with it as without. Without one, a ball is rigid.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Stiffness(#[reflect(@ranges::POSITIVE)] pub f32);

impl Stiffness {
    /// A pool ball's, in N/m^1.5. This is the default.
    pub const POOL: Self = Self(8e8);
}

impl Default for Stiffness {
    fn default() -> Self {
        Self::POOL
    }
}

/// What acts on a ball or a block in the coming tick beside gravity, after which it is cleared.
///
/// Add to it from a behaviour in [`PhysicsSystems::Forces`](crate::PhysicsSystems::Forces), or from
/// `FixedUpdate`. A force from there acts in every tick of that update, at any clock speed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[reflect(Component, Default)]
#[non_exhaustive]
#[type_path = "bevy_physics_toy::body"]
pub struct Forces {
    /// Lengths a second squared, whatever the mass.
    pub acceleration: Vec2,
    /// Divided by the mass to give an acceleration.
    pub force: Vec2,
    /// k in a = −k·v, per second.
    pub linear_drag: f32,
    /// c in a = −c·|v|·v, per length.
    pub quadratic_drag: f32,
    /// Anticlockwise. Divided by the moment of inertia, which is 0.4·m·r² for a ball, to give radians a
    /// second squared.
    pub torque: f32,
    /// Momentum to add at the start of the tick. Unlike the rest, it waits out a pause.
    pub impulse: Vec2,
    /// Angular momentum to add in the same way, anticlockwise.
    #[reflect(default)]
    pub angular_impulse: f32,
}

impl Forces {
    /// Adds a force at a point. `arm` runs to that from the body's [centre](BodyState::position).
    pub fn push_at(&mut self, force: Vec2, arm: Vec2) {
        self.force += force;
        self.torque += arm.perp_dot(force);
    }

    /// The same for an impulse.
    pub fn strike_at(&mut self, impulse: Vec2, arm: Vec2) {
        self.impulse += impulse;
        self.angular_impulse += arm.perp_dot(impulse);
    }

    /// What the impulse and the torque add to a ball's velocity and spin, if there is either.
    #[inline]
    pub(crate) fn kick(&self, mass: f64, radius: f64, seconds: f64) -> Option<(DVec2, f64)> {
        let spin = || {
            (f64::from(self.torque) * seconds + f64::from(self.angular_impulse))
                / (INERTIA * mass * radius * radius)
        };
        (self.impulse != Vec2::ZERO || self.torque != 0.0 || self.angular_impulse != 0.0)
            .then(|| (self.impulse.as_dvec2() / mass, spin()))
    }

    #[inline]
    pub(crate) fn to_core(self, mass: f64) -> physics_toy_core::Forces {
        physics_toy_core::Forces {
            acceleration: self.acceleration.as_dvec2() + self.force.as_dvec2() / mass,
            linear_drag: self.linear_drag,
            quadratic_drag: self.quadratic_drag,
        }
    }
}

/// A ball's or a block's world position and motion in full precision, from the moment that it is spawned.
///
/// `Transform`, [`Velocity`] and [`Spin`] are rounded copies of it. Whatever the game changes in
/// them is taken in before the next tick.
#[derive(Component, Clone, Debug, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[reflect(Component, Default)]
#[type_path = "bevy_physics_toy::body"]
pub struct BodyState {
    pub(crate) position: DVec2,
    pub(crate) velocity: DVec2,
    pub(crate) spin: f64,
    /// Where drawing interpolates from.
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    pub(crate) previous: DVec2,
    /// The translation as the plugin last left it. Any other value is the game's doing.
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    pub(crate) shown: Vec2,
}

impl Default for BodyState {
    fn default() -> Self {
        Self {
            position: DVec2::ZERO,
            velocity: DVec2::ZERO,
            spin: 0.0,
            previous: DVec2::ZERO,
            shown: Vec2::NAN,
        }
    }
}

impl BodyState {
    /// Components that start a parentless ball from values too fine for `f32`.
    pub fn exactly(position: DVec2, velocity: DVec2) -> (Self, Transform, Velocity) {
        let shown = position.as_vec2();
        (
            Self { position, velocity, spin: 0.0, previous: position, shown },
            Transform::from_translation(shown.extend(0.0)),
            Velocity(velocity.as_vec2()),
        )
    }

    /// The centre of mass, in world space.
    pub fn position(&self) -> DVec2 {
        self.position
    }

    /// Lengths a second.
    pub fn velocity(&self) -> DVec2 {
        self.velocity
    }

    /// Radians a second, anticlockwise.
    pub fn spin(&self) -> f64 {
        self.spin
    }

    /// Takes in each axis that the game has moved, as a jump with no path. Says whether there was any.
    #[inline(always)]
    pub(crate) fn adopt_position(&mut self, transform: &Transform, frame: &Frame) -> bool {
        let local = transform.translation.truncate();
        let moved = local.cmpne(self.shown);
        if moved.any() {
            let kept = frame.to_local(self.position);
            self.position = frame.to_world(DVec2::select(moved, local.as_dvec2(), kept));
            self.previous = self.position;
            self.shown = local;
        }
        moved.any()
    }

    /// Takes in each value that is no longer the rounded copy of its own.
    #[inline]
    pub(crate) fn adopt_motion(&mut self, velocity: &Velocity, spin: &Spin) {
        let pairs = [
            (&mut self.velocity.x, velocity.x),
            (&mut self.velocity.y, velocity.y),
            (&mut self.spin, spin.0),
        ];
        for (exact, rounded) in pairs {
            if *exact as f32 != rounded {
                *exact = rounded.into();
            }
        }
    }
}

/// Query data with which a behaviour reads and steers a ball in full precision. Pair it with the
/// filter `Without<Parked>`.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct Steering {
    state: &'static mut BodyState,
    velocity: &'static mut Velocity,
    spin: &'static mut Spin,
}

impl SteeringItem<'_, '_> {
    /// The centre, in world space.
    pub fn position(&self) -> DVec2 {
        self.state.position
    }

    /// Lengths a second, with whatever the game has set since the last step.
    pub fn velocity(&self) -> DVec2 {
        let set_by_game = self.state.velocity.as_vec2().cmpne(self.velocity.0);
        DVec2::select(set_by_game, self.velocity.as_dvec2(), self.state.velocity)
    }

    /// Sets the velocity, in lengths a second.
    pub fn set_velocity(&mut self, velocity: DVec2) {
        self.state.velocity = velocity;
        self.velocity.0 = velocity.as_vec2();
    }

    /// Radians a second, anticlockwise, with whatever the game has set since the last step.
    pub fn spin(&self) -> f64 {
        if self.state.spin as f32 == self.spin.0 { self.state.spin } else { self.spin.0.into() }
    }

    /// Sets the spin, in radians a second.
    pub fn set_spin(&mut self, spin: f64) {
        self.state.spin = spin;
        self.spin.0 = spin as f32;
    }

    /// Changes where this tick ends. The ball is drawn gliding there, and hits nothing on the way.
    pub fn glide_to(&mut self, position: DVec2) {
        self.state.position = position;
    }

    /// Puts the ball somewhere else at once.
    pub fn jump_to(&mut self, position: DVec2) {
        self.state.previous = position;
        self.state.position = position;
    }
}

/// A body's state and angle, with whatever the game has set since the last tick.
pub(crate) fn true_state(world: &World, body: Entity) -> Option<(BodyState, Angle)> {
    let entity = world.get_entity(body).ok()?;
    let mut state = entity.get::<BodyState>()?.clone();
    let mut angle = entity.get::<Angle>().cloned().unwrap_or_default();
    let frame = Frame::of(world, body).unwrap_or_default();
    match entity.get::<Form>().filter(|_| !entity.contains::<Ball>()) {
        Some(form) => angle.adopt(&mut state, entity.get()?, &frame, form),
        None => state.adopt_position(entity.get()?, &frame),
    };
    state.adopt_motion(entity.get()?, entity.get()?);
    Some((state, angle))
}

/// Makes a new ball's state true at once.
fn start_body_state(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let ball = world.entity(entity);
    let (Some(transform), Some(velocity), Some(spin)) =
        (ball.get::<Transform>(), ball.get::<Velocity>(), ball.get::<Spin>())
    else {
        return;
    };
    let local = transform.translation.truncate().as_dvec2();
    let position = Frame::of(&world, entity).unwrap_or_default().to_world(local);
    let motion = (*velocity, *spin);
    let Some(mut state) = world.get_mut::<BodyState>(entity) else { return };
    state.adopt_motion(&motion.0, &motion.1);
    // It stays marked as never shown, since the game may yet give it a parent.
    if state.shown.is_nan() {
        state.position = position;
        state.previous = position;
    }
}
