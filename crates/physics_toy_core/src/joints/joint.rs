//! A joint, as a caller describes it.

use crate::{
    bodies::BallHandle,
    common::{Fault, Id},
};
use glam::DVec2;
use xxhash_rust::xxh3::xxh3_64;

/// Ties a point of one body to a point of another, or of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Its name. [`World::add_joint`](crate::World::add_joint) gives it one.
    pub id: Id,
    /// What it holds the two points to.
    pub kind: JointKind,
    /// The first body.
    pub body: BallHandle,
    /// The second, or with none, the world.
    pub other: Option<BallHandle>,
    /// The point on each, from its centre of mass and turning with it. The world's is in world space.
    pub anchors: [DVec2; 2],
    /// It breaks once it has passed more momentum in a step than this force would.
    pub breaks_at: f64,
    /// Whether its two bodies collide with each other.
    pub collides: bool,
}

crate::setters!(Joint {
    with_id(id: Id),
    with_anchors(anchors: [DVec2; 2]),
    with_breaking_force(breaks_at: f64),
    with_collisions(collides: bool),
});

/// What a [`Joint`] allows. An angle is the first body's less the second's, in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointKind {
    /// The points stay this far apart.
    Rod(f64),
    /// They stay at most this far apart.
    Rope(f64),
    /// They are pulled or pushed toward a distance, by Hooke's law.
    Spring {
        /// At rest.
        length: f64,
        /// Force for each length that it is stretched.
        stiffness: f64,
        /// Force for each length a second at which it stretches.
        damping: f64,
    },
    /// The points stay together, and the bodies turn.
    Hinge {
        /// The angle from which its limits count.
        angle: f64,
        /// How it may turn.
        freedom: Freedom,
    },
    /// The first point stays on a line through the second, and the bodies do not turn.
    Slider {
        /// A unit vector along the line, which turns with the second body.
        axis: DVec2,
        /// The angle that it keeps.
        angle: f64,
        /// How it may slide, from the second point along the axis.
        freedom: Freedom,
    },
    /// The points stay together, and the bodies keep this angle.
    Weld(f64),
    /// A rope runs from each point to a wheel, and between the wheels.
    Pulley {
        /// In world space.
        wheels: [DVec2; 2],
        /// The most that the first's distance from its wheel, plus `ratio` times the second's, may be.
        length: f64,
        /// How many falls the second side has for each of the first's.
        ratio: f64,
    },
}

/// The limits and the motor of a hinge or a slider, in radians or in lengths.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Freedom {
    /// The least and the greatest.
    pub limits: Option<[f64; 2]>,
    /// What drives it.
    pub motor: Option<Motor>,
}

/// Drives a hinge or a slider at a speed, as far as its strength allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motor {
    /// Radians or lengths a second.
    pub speed: f64,
    /// Its greatest torque or force.
    pub strength: f64,
}

/// What a joint bore in the last step, on average.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct JointLoad {
    /// The size of the force on its first body.
    pub force: f64,
    /// The torque on that about its point, anticlockwise.
    pub torque: f64,
}

impl Joint {
    /// One between the centres, which never breaks, and whose bodies do not collide.
    pub fn new(kind: JointKind, body: BallHandle, other: Option<BallHandle>) -> Self {
        Self {
            id: Id::default(),
            kind,
            body,
            other,
            anchors: [DVec2::ZERO; 2],
            breaks_at: f64::INFINITY,
            collides: false,
        }
    }

    /// Says what, if anything, keeps this joint from being simulated.
    pub fn check(&self) -> Result<(), Fault> {
        Fault::SameBody.unless(self.other != Some(self.body))?;
        Fault::NotFinite("anchor").unless(self.anchors.iter().all(|point| point.is_finite()))?;
        Fault::NotPositive("breaking force").unless(self.breaks_at > 0.0)?;
        self.kind.check()
    }

    pub(crate) fn handles(&self) -> impl Iterator<Item = BallHandle> + use<> {
        [self.body].into_iter().chain(self.other)
    }

    /// It has no ids in it, as a sleeping body's fingerprint has none.
    pub(crate) fn hash(&self) -> u64 {
        let [one, another] = self.anchors;
        let common = [one.x, one.y, another.x, another.y, self.breaks_at, self.collides.into()];
        let numbers = common.into_iter().chain(self.kind.numbers());
        xxh3_64(&Vec::from_iter(numbers.flat_map(|number| (number + 0.0).to_le_bytes())))
    }
}

impl JointKind {
    pub(crate) fn freedom(&self) -> Freedom {
        match *self {
            Self::Hinge { freedom, .. } | Self::Slider { freedom, .. } => freedom,
            _ => Freedom::default(),
        }
    }

    fn check(&self) -> Result<(), Fault> {
        let positive =
            |name, value: f64| Fault::NotPositive(name).unless(value > 0.0 && value.is_finite());
        let usable =
            |name, value| Fault::Negative(name).unless((0.0..f64::INFINITY).contains(&value));
        let finite = |name, value: f64| Fault::NotFinite(name).unless(value.is_finite());
        let Freedom { limits, motor } = self.freedom();
        if let Some([low, high]) = limits {
            finite("limits", low + high)?;
            Fault::CrossedLimits.unless(low <= high)?;
        }
        if let Some(Motor { speed, strength }) = motor {
            finite("motor's speed", speed)?;
            usable("motor's strength", strength)?;
        }
        match *self {
            Self::Rod(length) | Self::Rope(length) => positive("length", length),
            Self::Spring { length, stiffness, damping } => usable("length", length)
                .and(usable("stiffness", stiffness))
                .and(usable("damping", damping)),
            Self::Hinge { angle, .. } | Self::Weld(angle) => finite("angle", angle),
            Self::Slider { axis, angle, .. } => {
                positive("axis", axis.length()).and(finite("angle", angle))
            }
            Self::Pulley { wheels: [one, another], length, ratio } => {
                finite("wheels", (one + another).element_sum())?;
                positive("length", length).and(positive("ratio", ratio))
            }
        }
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        let Freedom { limits, motor } = self.freedom();
        let own = match *self {
            Self::Rod(length) => vec![0.0, length],
            Self::Rope(length) => vec![1.0, length],
            Self::Spring { length, stiffness, damping } => vec![2.0, length, stiffness, damping],
            Self::Hinge { angle, .. } => vec![3.0, angle],
            Self::Slider { axis, angle, .. } => vec![4.0, axis.x, axis.y, angle],
            Self::Weld(angle) => vec![5.0, angle],
            Self::Pulley { wheels: [a, b], length, ratio } => {
                vec![6.0, a.x, a.y, b.x, b.y, length, ratio]
            }
        };
        let motor = motor.into_iter().flat_map(|motor| [7.0, motor.speed, motor.strength]);
        own.into_iter().chain(limits.into_iter().flatten()).chain(motor)
    }
}
