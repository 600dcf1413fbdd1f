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
}

impl Fault {
    pub(crate) fn unless(self, sound: bool) -> Result<(), Fault> {
        if sound { Ok(()) } else { Err(self) }
    }
}
