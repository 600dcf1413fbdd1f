//! How things bounce and grip.

use crate::common::ranges;
use bevy::prelude::*;
use physics_toy_core as core;

/// How a ball or a wall bounces and grips.
///
/// A pair uses the lower restitution and the higher friction, unless either has a [`CombineRule`].
/// So the default surface never overrides a choice made on the other side.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_physics_toy::body"]
#[non_exhaustive]
pub struct Surface {
    /// The share of closing speed that an impact gives back, from 0 to 1.
    #[reflect(@ranges::FRACTION)]
    pub restitution: f32,
    /// Coulomb's coefficient, from 0 up.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub friction: f32,
    /// How its restitution combines with another's. A trampoline has [`CombineRule::Max`].
    #[reflect(default)]
    #[cfg_attr(feature = "serialize", serde(default))]
    pub restitution_rule: CombineRule,
    /// How its friction combines with another's. Ice has [`CombineRule::Min`].
    #[reflect(default)]
    #[cfg_attr(feature = "serialize", serde(default))]
    pub friction_rule: CombineRule,
}

/// How two [`Surface`]s make one value. If their rules differ, the one that is listed later counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[reflect(Default)]
#[non_exhaustive]
#[type_path = "bevy_physics_toy::surface"]
pub enum CombineRule {
    /// The lower restitution, or the higher friction.
    #[default]
    Usual,
    /// Their mean.
    Average,
    /// The lower.
    Min,
    /// Their product.
    Multiply,
    /// The higher.
    Max,
}

impl CombineRule {
    #[inline]
    fn to_core(self) -> Option<core::CombineRule> {
        match self {
            Self::Usual => None,
            Self::Average => Some(core::CombineRule::Average),
            Self::Min => Some(core::CombineRule::Min),
            Self::Multiply => Some(core::CombineRule::Multiply),
            Self::Max => Some(core::CombineRule::Max),
        }
    }
}

impl Surface {
    /// Loses no energy. This is the default.
    pub const ELASTIC: Self = Self::new(1.0, 0.0);

    /// A surface with this restitution and friction.
    pub const fn new(restitution: f32, friction: f32) -> Self {
        let usual = CombineRule::Usual;
        Self { restitution, friction, restitution_rule: usual, friction_rule: usual }
    }

    /// Sets [`restitution_rule`](field@Self::restitution_rule).
    #[must_use]
    pub const fn with_restitution_rule(self, restitution_rule: CombineRule) -> Self {
        Self { restitution_rule, ..self }
    }

    /// Sets [`friction_rule`](field@Self::friction_rule).
    #[must_use]
    pub const fn with_friction_rule(self, friction_rule: CombineRule) -> Self {
        Self { friction_rule, ..self }
    }

    #[inline]
    pub(crate) fn to_core(self) -> core::Surface {
        core::Surface {
            restitution: self.restitution.into(),
            friction: self.friction.into(),
            restitution_rule: self.restitution_rule.to_core(),
            friction_rule: self.friction_rule.to_core(),
        }
    }
}

impl Default for Surface {
    fn default() -> Self {
        Self::ELASTIC
    }
}
