//! Input that cannot be simulated.

/// Why a ball or a wall cannot be simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The named quantity is NaN or infinite.
    #[error("its {0} must be finite")]
    NotFinite(&'static str),
    /// The named quantity is zero, negative, NaN or infinite.
    #[error("its {0} must be finite and above zero")]
    NotPositive(&'static str),
    /// The named quantity is negative, NaN or infinite.
    #[error("its {0} must be finite and not negative")]
    Negative(&'static str),
    /// The named quantity is outside `0..=1`.
    #[error("its {0} must be from 0 to 1")]
    NotAFraction(&'static str),
    /// A wall turns faster than [`Wall::FASTEST_SPIN`](crate::Wall::FASTEST_SPIN).
    #[error("its spin must be at most 1,000 radians a second")]
    SpinsTooFast,
    /// The world has no such ball.
    #[error("it has been removed")]
    Gone,
}

impl Fault {
    pub(crate) fn unless(self, sound: bool) -> Result<(), Fault> {
        if sound { Ok(()) } else { Err(self) }
    }
}
