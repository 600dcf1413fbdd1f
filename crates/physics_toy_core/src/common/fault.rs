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
    /// An outline has no area.
    #[error("its outline is flat: it needs three corners that are not on one line")]
    Flat,
    /// Two sides of an outline meet, other than at the corner between them.
    #[error("its outline crosses or touches itself")]
    SelfCrossing,
    /// A shape has more than [`BlockShape::MOST_CORNERS`](crate::BlockShape::MOST_CORNERS).
    #[error("its outline has more than 1,024 corners")]
    TooManyCorners,
    /// Both ends of a joint are on one body.
    #[error("it joins a body to itself")]
    SameBody,
    /// A joint's lower limit is above its upper one.
    #[error("its lower limit must not be above its upper one")]
    CrossedLimits,
    /// No arrangement of the bodies satisfies a joint together with the others.
    #[error("it contradicts the other joints of its bodies")]
    Contradictory,
    /// The world has no such body or joint.
    #[error("it has been removed")]
    Gone,
}

impl Fault {
    pub(crate) fn unless(self, sound: bool) -> Result<(), Fault> {
        if sound { Ok(()) } else { Err(self) }
    }
}
