//! The equations that each kind of joint stands for.

use super::joint::{Freedom, Joint, JointKind, JointLoad, Motor};
use crate::{equations::Jacobian, geometry::heading};
use glam::DVec2;

/// The most equations of one joint.
pub(super) const MOST_ROWS: usize = 4;

/// What an equation asks of its error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Law {
    /// That it be zero.
    Hard,
    /// That it be at most zero.
    Stop,
    Motor(Motor),
    Spring {
        stiffness: f64,
        damping: f64,
    },
}

/// Where a body is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    pub position: DVec2,
    pub angle: f64,
    pub heading: DVec2,
}

impl Pose {
    pub const WORLD: Self = Self { position: DVec2::ZERO, angle: 0.0, heading: DVec2::X };

    #[inline(always)]
    pub fn moved(&self, by: DVec2, turn: f64) -> Self {
        let heading = if turn == 0.0 { self.heading } else { self.heading.rotate(heading(turn)) };
        Self { position: self.position + by, angle: self.angle + turn, heading }
    }
}

/// An equation, at some poses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Equation {
    pub jacobian: Jacobian,
    pub error: f64,
}

impl Equation {
    /// Holds it at or below a limit, or at or above one.
    #[inline(always)]
    fn limited(self, [low, high]: [f64; 2], is_high: bool) -> Self {
        if is_high {
            Self { error: self.error - high, ..self }
        } else {
            Self { jacobian: self.jacobian.scaled(-1.0), error: low - self.error }
        }
    }
}

impl JointKind {
    /// The law of each of its equations, and whether that is of an angle.
    pub(super) fn laws(&self) -> impl Iterator<Item = (Law, bool)> {
        let fixed: &[(Law, bool)] = match self {
            Self::Rod(_) => &[(Law::Hard, false)],
            Self::Rope(_) | Self::Pulley { .. } => &[(Law::Stop, false)],
            Self::Spring { .. } => &[],
            Self::Hinge { .. } => &[(Law::Hard, false); 2],
            Self::Slider { .. } => &[(Law::Hard, false), (Law::Hard, true)],
            Self::Weld(_) => &[(Law::Hard, false), (Law::Hard, false), (Law::Hard, true)],
        };
        let spring = match *self {
            Self::Spring { stiffness, damping, .. } => {
                Some((Law::Spring { stiffness, damping }, false))
            }
            _ => None,
        };
        let Freedom { limits, motor } = self.freedom();
        let is_angle = matches!(self, Self::Hinge { .. });
        let limit = limits.map(|[low, high]| if low == high { Law::Hard } else { Law::Stop });
        let free = limit.into_iter().chain(motor.map(Law::Motor));
        fixed.iter().copied().chain(spring).chain(free.map(move |law| (law, is_angle)))
    }

    /// Whether each of its equations means what the other's does.
    pub(super) fn has_rows_of(&self, other: &Self) -> bool {
        let kinds =
            |kind: &Self| Vec::from_iter(kind.laws().map(|(law, _)| std::mem::discriminant(&law)));
        std::mem::discriminant(self) == std::mem::discriminant(other) && kinds(self) == kinds(other)
    }

    /// The length of a joint that swings, which says how fast a force in it turns.
    pub(super) fn length(&self) -> Option<f64> {
        match *self {
            Self::Rod(length)
            | Self::Rope(length)
            | Self::Spring { length, .. }
            | Self::Pulley { length, .. } => Some(length),
            _ => None,
        }
    }

    /// From what each of its equations bears. A limit's must be signed as its motor's is.
    pub(super) fn load(&self, forces: &[f64]) -> JointLoad {
        let (along, across, torque) = match self {
            Self::Hinge { .. } | Self::Weld(_) => (forces[0], forces[1], forces[2..].iter().sum()),
            Self::Slider { .. } => (forces[2..].iter().sum(), forces[0], forces[1]),
            _ => return JointLoad { force: forces[0].abs(), torque: 0.0 },
        };
        JointLoad { force: (along * along + across * across).sqrt(), torque: torque + 0.0 }
    }
}

impl Joint {
    /// Calls `visit` with each of its equations, in the order of its [laws](JointKind::laws).
    /// `is_high` says which of its limits counts, given how far it is above their middle.
    #[inline(always)]
    pub(super) fn equations(
        &self,
        [one, another]: [&Pose; 2],
        is_high: impl FnOnce(f64) -> bool,
        mut visit: impl FnMut(Equation),
    ) {
        let arms = [one.heading.rotate(self.anchors[0]), another.heading.rotate(self.anchors[1])];
        let points = [one.position + arms[0], another.position + arms[1]];
        let offset = points[0] - points[1];
        let along = |way: DVec2, arms| Equation {
            jacobian: Jacobian::along(way, arms),
            error: offset.dot(way),
        };
        let turned = |angle: f64| Equation {
            jacobian: Jacobian { linear: [DVec2::ZERO; 2], angular: [1.0, -1.0] },
            error: one.angle - another.angle - angle,
        };
        let free = match self.kind {
            JointKind::Rod(length) | JointKind::Rope(length) | JointKind::Spring { length, .. } => {
                let (way, distance) = direction_and_length(offset);
                return visit(Equation {
                    jacobian: Jacobian::along(way, arms),
                    error: distance - length,
                });
            }
            JointKind::Pulley { wheels, length, ratio } => {
                let (first, first_length) = direction_and_length(points[0] - wheels[0]);
                let (second, second_length) = direction_and_length(points[1] - wheels[1]);
                let linear = [first, second * ratio];
                let angular = [0, 1].map(|end| arms[end].perp_dot(linear[end]));
                let error = first_length + ratio * second_length - length;
                return visit(Equation { jacobian: Jacobian { linear, angular }, error });
            }
            JointKind::Weld(angle) => {
                visit(along(DVec2::X, arms));
                visit(along(DVec2::Y, arms));
                return visit(turned(angle));
            }
            JointKind::Hinge { angle, .. } => {
                visit(along(DVec2::X, arms));
                visit(along(DVec2::Y, arms));
                turned(angle)
            }
            JointKind::Slider { axis, angle, .. } => {
                let axis = another.heading.rotate(axis);
                let arms = [arms[0], points[0] - another.position];
                visit(along(axis.perp(), arms));
                visit(turned(angle));
                along(axis, arms)
            }
        };
        let Freedom { limits, motor } = self.kind.freedom();
        if let Some(limits @ [low, high]) = limits {
            visit(free.limited(limits, is_high(free.error - low.midpoint(high)) || low == high));
        }
        if motor.is_some() {
            visit(free);
        }
    }
}

#[inline(always)]
fn direction_and_length(offset: DVec2) -> (DVec2, f64) {
    let length = offset.length();
    (if length > 0.0 { offset * (1.0 / length) } else { DVec2::NEG_Y }, length)
}
