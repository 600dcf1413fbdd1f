//! The components of a joint.

use crate::{
    common::{ranges, serial::Serial},
    state::{KeepState, keep_looks},
};
use bevy::{
    ecs::{entity::MapEntities, lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use physics_toy_core::{BallHandle, JointHandle};

pub(crate) fn plugin(app: &mut App) {
    app.keep_component::<Joint>().keep_component::<Broken>();
    keep_looks::<JointLoad>(app);
}

/// Ties a ball or a block to another, or to the world. Spawn it as an entity of its own.
///
/// In its first tick, the plugin fills in whatever was left to how the bodies stand: a length, a rest
/// angle, and the points that it holds. Any field may be changed later. If the bodies are not where it
/// wants them, they are put there, and nothing is thrown.
///
/// It is despawned with either of its bodies, and waits while either is parked. One that is impossible,
/// or that contradicts the older joints of its bodies, gets one warning and does nothing.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[component(on_insert = look_for_bodies)]
#[require(Serial, JointLoad, JointInSolver)]
#[non_exhaustive]
pub struct Joint {
    /// What it holds its two points to.
    pub kind: JointKind,
    /// Its first end, which is on a body.
    #[entities]
    pub a: JointEnd,
    /// Its second end.
    #[entities]
    pub b: JointEnd,
    /// It [breaks](Broken) under a greater force than this, averaged over a tick.
    #[reflect(@ranges::POSITIVE)]
    pub breaks_at: Option<f32>,
    /// Whether its bodies collide with each other. At first only those of a rope, a spring or a pulley do.
    pub collides: bool,
    /// The first body's angle less the second's, in radians, which a weld or a slider keeps, and from which
    /// a hinge's limits count.
    pub rest_angle: Option<f64>,
    /// Whether both its bodies have been seen, so that one that is missing has been despawned.
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    pub(crate) has_had_bodies: Seen,
}

/// It decides only whether there is a warning, so all are equal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seen(pub bool);

impl PartialEq for Seen {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

fn look_for_bodies(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let exists = |body| world.get_entity(body).is_ok();
    if world.get::<Joint>(entity).is_some_and(|joint| joint.bodies().all(exists))
        && let Some(mut joint) = world.get_mut::<Joint>(entity)
    {
        joint.has_had_bodies = Seen(true);
    }
}

/// One end of a [`Joint`]. An `Entity` converts to that body's centre, and a `Vec2` to a point of the world.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct JointEnd {
    /// With none, it is fixed in the world.
    #[entities]
    pub body: Option<Entity>,
    /// The point that it holds.
    pub anchor: JointAnchor,
}

/// The point that a [`JointEnd`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub enum JointAnchor {
    /// The body's centre of mass. For a hinge, a slider or a weld, it is wherever the other end is, and
    /// the first body's centre only if neither says.
    Centre,
    /// A point in the body's own space.
    Local(Vec2),
    /// A point in world space. On a body, it becomes the local point that is there in the next tick.
    World(Vec2),
}

/// What a [`Joint`] allows. A length that is `None` becomes the one that the joint has in its first tick.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum JointKind {
    /// The points keep their distance.
    Rod {
        /// Above zero.
        #[reflect(@ranges::POSITIVE)]
        length: Option<f32>,
    },
    /// They go no further apart. When it snaps taut, only the speed along it is lost.
    Rope {
        /// Above zero.
        #[reflect(@ranges::POSITIVE)]
        length: Option<f32>,
    },
    /// It pulls or pushes by Hooke's law, however stiff it is.
    Spring {
        /// At rest.
        #[reflect(@ranges::NOT_NEGATIVE)]
        length: Option<f32>,
        /// Force for each length that it is stretched.
        #[reflect(@ranges::NOT_NEGATIVE)]
        stiffness: f32,
        /// Force for each length a second at which it stretches.
        #[reflect(@ranges::NOT_NEGATIVE)]
        damping: f32,
    },
    /// The first body turns about the point.
    Hinge {
        /// The least and the greatest angle from its rest angle, in radians anticlockwise.
        limits: Option<Vec2>,
        /// In radians a second, with a torque.
        motor: Option<Motor>,
    },
    /// The first body slides along a line, and does not turn.
    Slider {
        /// In the second body's own space, or with none, in the world's.
        axis: Dir2,
        /// The least and the greatest distance along that, from the second point to the first.
        limits: Option<Vec2>,
        /// In lengths a second, with a force.
        motor: Option<Motor>,
    },
    /// The bodies move as one.
    Weld,
    /// A rope runs from each point to a wheel, and between the wheels.
    Pulley {
        /// In world space.
        wheels: [Vec2; 2],
        /// The first point's distance from its wheel, plus `ratio` times the second's.
        #[reflect(@ranges::POSITIVE)]
        length: Option<f32>,
        /// How many falls of rope the second body hangs by.
        #[reflect(@ranges::POSITIVE)]
        ratio: f32,
    },
}

/// Drives a hinge or a slider at a speed, as far as its strength allows. With no speed, it is a brake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Default)]
pub struct Motor {
    /// Of the first body, as the second sees it.
    pub speed: f32,
    /// Its greatest torque or force.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub strength: f32,
}

/// What a [`Joint`] bore in the last tick, on average. The plugin sets it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[non_exhaustive]
pub struct JointLoad {
    /// The size of the force on its first body.
    pub force: f32,
    /// The torque on that body about its point, anticlockwise.
    pub torque: f32,
}

/// The plugin puts this on a [`Joint`] that has broken, and sends a [`JointBroke`](crate::JointBroke).
/// The joint does nothing, and is not drawn, until this is removed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
pub struct Broken;

/// A joint's tie to its copy in the solver.
#[derive(Component, Default)]
pub(crate) struct JointInSolver {
    pub handle: JointHandle,
    /// Those of its bodies, as the solver was last told.
    pub bodies: [BallHandle; 2],
    /// The last hand-in at which it was in play.
    pub round: Option<u64>,
}

impl From<Entity> for JointEnd {
    fn from(body: Entity) -> Self {
        Self { body: Some(body), anchor: JointAnchor::Centre }
    }
}

impl From<Vec2> for JointEnd {
    fn from(point: Vec2) -> Self {
        Self { body: None, anchor: JointAnchor::World(point) }
    }
}

impl JointEnd {
    /// The point of a body that is now at this place in the world.
    pub const fn at(body: Entity, point: Vec2) -> Self {
        Self { body: Some(body), anchor: JointAnchor::World(point) }
    }

    /// A point in a body's own space.
    pub const fn local(body: Entity, point: Vec2) -> Self {
        Self { body: Some(body), anchor: JointAnchor::Local(point) }
    }
}

impl Joint {
    /// A joint of any kind, which never breaks.
    pub fn new(kind: JointKind, a: impl Into<JointEnd>, b: impl Into<JointEnd>) -> Self {
        let collides = matches!(
            kind,
            JointKind::Rope { .. } | JointKind::Spring { .. } | JointKind::Pulley { .. }
        );
        Self {
            kind,
            a: a.into(),
            b: b.into(),
            breaks_at: None,
            collides,
            rest_angle: None,
            has_had_bodies: Seen(false),
        }
    }

    /// A [rod](JointKind::Rod) that is as long as its ends are apart.
    pub fn rod(a: impl Into<JointEnd>, b: impl Into<JointEnd>) -> Self {
        Self::new(JointKind::Rod { length: None }, a, b)
    }

    /// A [rope](JointKind::Rope) that is just taut.
    pub fn rope(a: impl Into<JointEnd>, b: impl Into<JointEnd>) -> Self {
        Self::new(JointKind::Rope { length: None }, a, b)
    }

    /// A [spring](JointKind::Spring) that is at rest.
    pub fn spring(
        a: impl Into<JointEnd>,
        b: impl Into<JointEnd>,
        stiffness: f32,
        damping: f32,
    ) -> Self {
        Self::new(JointKind::Spring { length: None, stiffness, damping }, a, b)
    }

    /// A free [hinge](JointKind::Hinge).
    pub fn hinge(a: impl Into<JointEnd>, b: impl Into<JointEnd>) -> Self {
        Self::new(JointKind::Hinge { limits: None, motor: None }, a, b)
    }

    /// A free [slider](JointKind::Slider).
    pub fn slider(a: impl Into<JointEnd>, b: impl Into<JointEnd>, axis: Dir2) -> Self {
        Self::new(JointKind::Slider { axis, limits: None, motor: None }, a, b)
    }

    /// A [weld](JointKind::Weld).
    pub fn weld(a: impl Into<JointEnd>, b: impl Into<JointEnd>) -> Self {
        Self::new(JointKind::Weld, a, b)
    }

    /// A [pulley](JointKind::Pulley) that is just taut, with one fall on each side.
    pub fn pulley(a: impl Into<JointEnd>, b: impl Into<JointEnd>, wheels: [Vec2; 2]) -> Self {
        Self::new(JointKind::Pulley { wheels, length: None, ratio: 1.0 }, a, b)
    }

    /// Sets the length of a rod, a rope, a spring or a pulley.
    #[must_use]
    pub fn with_length(mut self, length: f32) -> Self {
        self.kind.length_mut().into_iter().for_each(|own| *own = Some(length));
        self
    }

    /// Sets the limits of a hinge or a slider.
    #[must_use]
    pub fn with_limits(mut self, low: f32, high: f32) -> Self {
        if let JointKind::Hinge { limits, .. } | JointKind::Slider { limits, .. } = &mut self.kind {
            *limits = Some(vec2(low, high));
        }
        self
    }

    /// Gives a hinge or a slider a [`Motor`].
    #[must_use]
    pub fn with_motor(mut self, speed: f32, strength: f32) -> Self {
        if let JointKind::Hinge { motor, .. } | JointKind::Slider { motor, .. } = &mut self.kind {
            *motor = Some(Motor { speed, strength });
        }
        self
    }

    /// Its motor, to change.
    pub fn motor_mut(&mut self) -> Option<&mut Motor> {
        match &mut self.kind {
            JointKind::Hinge { motor, .. } | JointKind::Slider { motor, .. } => motor.as_mut(),
            _ => None,
        }
    }

    /// Its one or two bodies.
    pub fn bodies(&self) -> impl Iterator<Item = Entity> + use<> {
        [self.a.body, self.b.body].into_iter().flatten()
    }
}

physics_toy_core::setters!(Joint {
    with_breaking_force(breaks_at: impl Into<Option<f32>>),
    with_collisions(collides: bool),
});

impl JointKind {
    /// That of a rod, a rope, a spring or a pulley, to change.
    pub fn length_mut(&mut self) -> Option<&mut Option<f32>> {
        match self {
            Self::Rod { length }
            | Self::Rope { length }
            | Self::Spring { length, .. }
            | Self::Pulley { length, .. } => Some(length),
            _ => None,
        }
    }

    /// The same, to read.
    pub fn length(mut self) -> Option<f32> {
        *self.length_mut()?
    }

    /// Whether it holds its two points together, or on a line.
    pub(crate) fn is_pinned(mut self) -> bool {
        self.length_mut().is_none()
    }
}
