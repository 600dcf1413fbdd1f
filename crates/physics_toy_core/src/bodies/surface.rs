//! How things bounce and grip.

use crate::common::{Fault, larger, smaller};

/// The contact properties of a ball or a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// The share of closing speed that an impact gives back, from 0 to 1.
    pub restitution: f64,
    /// Coulomb's coefficient, from 0 up.
    pub friction: f64,
    /// How its restitution combines with another's. With none on either side, the lower counts.
    pub restitution_rule: Option<CombineRule>,
    /// How its friction combines with another's. With none on either side, the higher counts.
    pub friction_rule: Option<CombineRule>,
}

/// How a pair makes one value of two. Of two rules, the one that is listed later counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CombineRule {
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
    #[cold]
    fn apply(self, one: f64, another: f64) -> f64 {
        match self {
            Self::Average => one.midpoint(another),
            Self::Min => smaller(one, another),
            Self::Multiply => one * another,
            Self::Max => larger(one, another),
        }
    }
}

impl Default for Surface {
    /// Perfectly elastic and smooth.
    fn default() -> Self {
        Self::new(1.0, 0.0)
    }
}

impl Surface {
    /// A surface with no rules of its own.
    pub const fn new(restitution: f64, friction: f64) -> Self {
        Self { restitution, friction, restitution_rule: None, friction_rule: None }
    }

    /// What the two make as a pair. With no rules, that is the duller restitution and the rougher
    /// friction, so a default never overrides a choice.
    #[inline]
    pub fn against(self, other: Self) -> Self {
        let restitution = match self.restitution_rule.max(other.restitution_rule) {
            None => smaller(self.restitution, other.restitution),
            Some(rule) => rule.apply(self.restitution, other.restitution),
        };
        let friction = match self.friction_rule.max(other.friction_rule) {
            None => larger(self.friction, other.friction),
            Some(rule) => rule.apply(self.friction, other.friction),
        };
        Self::new(restitution, friction)
    }

    pub(crate) fn check(self) -> Result<(), Fault> {
        Fault::NotAFraction("restitution").unless((0.0..=1.0).contains(&self.restitution))?;
        Fault::Negative("friction").unless((0.0..f64::INFINITY).contains(&self.friction))
    }
}
