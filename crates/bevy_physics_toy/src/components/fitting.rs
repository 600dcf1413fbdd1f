//! Fits a joint to its bodies as they stand, and turns it into the solver's.

use super::{Angle, Joint, JointAnchor, JointEnd, JointKind, Motor};
use bevy::{math::DVec2, prelude::*};
use physics_toy_core::{self as core, BallHandle};

/// Where a body is, or with the default, the world.
#[derive(Clone, Default)]
pub(crate) struct Stance {
    pub position: DVec2,
    pub angle: Angle,
}

impl JointEnd {
    /// Where its point is in the world.
    pub(crate) fn point(&self, stance: &Stance) -> DVec2 {
        match self.anchor {
            JointAnchor::Centre => stance.position,
            JointAnchor::Local(point) => stance.angle.to_world(stance.position, point.into()),
            JointAnchor::World(point) => point.into(),
        }
    }

    /// Has it hold whatever is now at this point of the world.
    fn hold(&mut self, point: DVec2, stance: &Stance) {
        self.anchor = match self.body {
            None => JointAnchor::World(point.as_vec2()),
            Some(_) if point == stance.position => JointAnchor::Centre,
            Some(_) => JointAnchor::Local(stance.angle.to_local(stance.position, point).as_vec2()),
        };
    }

    /// From the centre of mass, in the body's own space.
    fn arm(&self, stance: &Stance) -> DVec2 {
        match self.anchor {
            JointAnchor::Centre => DVec2::ZERO,
            JointAnchor::Local(point) | JointAnchor::World(point) => {
                point.as_dvec2() - stance.angle.centre
            }
        }
    }
}

impl Joint {
    /// The same, with nothing left to how its bodies stand.
    pub(crate) fn fitted(mut self, [one, another]: [&Stance; 2]) -> Self {
        let mut points = [self.a.point(one), self.b.point(another)];
        if self.kind.is_pinned() && self.rest_angle.is_none() {
            self.rest_angle = Some(one.angle.radians - another.angle.radians);
            if self.b.anchor == JointAnchor::Centre {
                points[1] = points[0];
                self.b.hold(points[1], another);
            } else if self.a.anchor == JointAnchor::Centre {
                points[0] = points[1];
                self.a.hold(points[0], one);
            }
        }
        for ((end, point), stance) in
            [&mut self.a, &mut self.b].into_iter().zip(points).zip([one, another])
        {
            if matches!(end.anchor, JointAnchor::World(_)) {
                end.hold(point, stance);
            }
        }
        let length = self.kind.span(points) as f32;
        self.kind.length_mut().into_iter().for_each(|own| _ = own.get_or_insert(length));
        self
    }

    /// It must have been fitted.
    pub(crate) fn to_core(
        self,
        stances: [&Stance; 2],
        (body, other): (BallHandle, Option<BallHandle>),
    ) -> core::Joint {
        let length = self.kind.length().map_or(0.0, f64::from);
        let angle = self.rest_angle.unwrap_or_default();
        let freedom = |limits: Option<Vec2>, motor: Option<Motor>| core::Freedom {
            limits: limits.map(|limits| limits.as_dvec2().to_array()),
            motor: motor.map(|motor| core::Motor {
                speed: motor.speed.into(),
                strength: motor.strength.into(),
            }),
        };
        let kind = match self.kind {
            JointKind::Rod { .. } => core::JointKind::Rod(length),
            JointKind::Rope { .. } => core::JointKind::Rope(length),
            JointKind::Spring { stiffness, damping, .. } => core::JointKind::Spring {
                length,
                stiffness: stiffness.into(),
                damping: damping.into(),
            },
            JointKind::Hinge { limits, motor } => {
                core::JointKind::Hinge { angle, freedom: freedom(limits, motor) }
            }
            JointKind::Slider { axis, limits, motor } => core::JointKind::Slider {
                axis: axis.as_dvec2().normalize(),
                angle,
                freedom: freedom(limits, motor),
            },
            JointKind::Weld => core::JointKind::Weld(angle),
            JointKind::Pulley { wheels, ratio, .. } => core::JointKind::Pulley {
                wheels: wheels.map(DVec2::from),
                length,
                ratio: ratio.into(),
            },
        };
        core::Joint::new(kind, body, other)
            .with_anchors([self.a.arm(stances[0]), self.b.arm(stances[1])])
            .with_breaking_force(self.breaks_at.map_or(f64::INFINITY, f64::from))
            .with_collisions(self.collides)
    }
}

impl JointKind {
    /// The length that it would need between these points.
    pub(crate) fn span(&self, [from, to]: [DVec2; 2]) -> f64 {
        match *self {
            Self::Pulley { wheels, ratio, .. } => {
                from.distance(wheels[0].into()) + f64::from(ratio) * to.distance(wheels[1].into())
            }
            _ => from.distance(to),
        }
    }
}

impl Stance {
    /// As the last tick left a body, with whatever the game has changed since.
    pub fn of(world: &World, body: Option<Entity>) -> Option<Self> {
        let Some(body) = body else { return Some(Self::default()) };
        let (state, angle) = super::body::true_state(world, body)?;
        Some(Self { position: state.position, angle })
    }
}
