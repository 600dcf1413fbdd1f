//! What every folder needs, and that knows no component.

pub(crate) mod angles;
pub(crate) mod faults;
pub(crate) mod hierarchy;
pub(crate) mod ranges;
pub(crate) mod serial;
pub(crate) mod threads;
