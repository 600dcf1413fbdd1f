//! Angry Balls between friends, with no drawing and no input.
//!
//! A shot gives the same bits everywhere, so only strokes cross the network. A [`Client`] plays in a room on a
//! server, by the [`protocol`]. With no server, a [`Correspondence`] carries each turn in a link.

mod client;
mod correspondence;
mod invitation;
pub mod protocol;
mod socket;
mod terms;

pub use client::{Client, Connection, Event, RoomView};
pub use correspondence::{Correspondence, Letter};
pub use invitation::{Invitation, RoomId, Secret, Site};
#[cfg(not(target_family = "wasm"))]
pub use socket::dial;
pub use socket::{Dial, Heard, Socket};
pub use terms::Terms;
