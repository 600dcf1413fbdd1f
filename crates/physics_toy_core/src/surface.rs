//! How things bounce and grip.

use crate::{
    Fault,
    lanes::{larger, smaller},
};

/// The contact properties of a ball or a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// The share of closing speed that an impact gives back, from 0 to 1.
    pub restitution: f64,
    /// Coulomb's coefficient, from 0 up.
    pub friction: f64,
}

impl Default for Surface {
    /// Perfectly elastic and smooth.
    fn default() -> Self {
        Self { restitution: 1.0, friction: 0.0 }
    }
}

impl Surface {
    /// The duller restitution and the rougher friction, so a default never overrides a choice.
    #[inline]
    pub fn against(self, other: Self) -> Self {
        Self {
            restitution: smaller(self.restitution, other.restitution),
            friction: larger(self.friction, other.friction),
        }
    }

    pub(crate) fn check(self) -> Result<(), Fault> {
        Fault::NotAFraction("restitution").unless((0.0..=1.0).contains(&self.restitution))?;
        Fault::Negative("friction").unless((0.0..f64::INFINITY).contains(&self.friction))
    }
}
