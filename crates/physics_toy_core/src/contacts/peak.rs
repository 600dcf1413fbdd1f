//! The greatest load that a contact has lately borne.
//!
//! Springs are made stiff enough for that, and not for the load of the moment. A stiffness that rose
//! and fell with a pile's own swaying would pump energy into it for ever.

/// A peak is forgotten once the force has been under half of it for this many seconds. It must
/// outlast a sway of the tallest pile.
const HOLD_SECONDS: f32 = 1.0;

/// The greatest recent force of a [`Contact`](crate::Contact), if that was enough to matter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Peak {
    /// Along the normal.
    pub force: f32,
    /// Seconds since the force was last half of that.
    pub age: f32,
}

impl Peak {
    /// After a tick that began with this force.
    #[inline(always)]
    pub(crate) fn after(self, force: f32, tick: f32) -> Self {
        let age = if 2.0 * force >= self.force { 0.0 } else { self.age + tick };
        if force > self.force || age > HOLD_SECONDS {
            Self { force, age: 0.0 }
        } else {
            Self { age, ..self }
        }
    }
}
