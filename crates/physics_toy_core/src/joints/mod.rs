//! Joints. The bodies that they link make assemblies, each of which is solved whole.

mod assembly;
mod drift;
mod joint;
mod laws;
mod lines;
mod net;
mod projection;
mod rattle;
mod soft;
mod store;
mod ties;

pub use joint::{Freedom, Joint, JointKind, JointLoad, Motor};
pub(crate) use store::Joints;
pub use store::{JointHandle, JointMemory};
pub(crate) use ties::Tie;
