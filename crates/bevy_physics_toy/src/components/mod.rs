//! What a game writes and reads: bodies, joints, colliders, layers, materials and messages.
//!
//! Each `type_path`, here and elsewhere, is the one under which games have saved that type.

mod arena;
pub(crate) mod block;
pub(crate) mod body;
mod bulk;
pub(crate) mod coating;
mod colliders;
pub(crate) mod contact;
mod cue_stick;
pub(crate) mod drive;
pub(crate) mod fitting;
pub(crate) mod frames;
mod hook;
pub(crate) mod immersion;
pub(crate) mod joint;
mod layers;
mod materials;
pub(crate) mod messages;
pub(crate) mod paint;
pub(crate) mod pose;
pub(crate) mod rest;
pub(crate) mod show_spin;
pub(crate) mod sphere;
mod stroke;
mod surface;
pub(crate) mod swipe;
pub(crate) mod trail;

pub use arena::Arena;
pub use block::{Angle, Block, BlockPart, LockRotation};
pub use body::{
    Ball, BodyState, Forces, Mass, Parked, Spin, Steering, SteeringItem, Stiffness, Velocity,
};
pub use bulk::{Bulk, BulkItem};
pub use colliders::{Chain, Cushion, OneWay, Polyline, Wall};
pub use contact::{Ghost, Sensor, Wrap};
pub use cue_stick::CueStick;
pub use drive::{SlideTo, TurnTo};
pub use hook::{ContactHook, PendingContact};
pub use joint::{Broken, Joint, JointAnchor, JointEnd, JointKind, JointLoad, Motor};
pub use layers::Layers;
pub use materials::{PhysicsMaterial, PhysicsMaterials};
pub use messages::{
    ContactEnded, ContactStarted, Crushed, Hit, JointBroke, SensorEntered, SensorExited,
};
pub use paint::{Paint, PaintStyle, WallPaint};
pub use rest::AtRest;
pub use show_spin::ShowSpin;
pub use sphere::{Cling, Hop, Roll};
pub use stroke::{Blow, CueStroke, Tip};
pub use surface::{CombineRule, Surface};
pub use trail::Trail;

use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<PhysicsMaterials>().add_plugins((
        body::plugin,
        block::plugin,
        joint::plugin,
        sphere::plugin,
        paint::plugin,
        rest::plugin,
        trail::plugin,
        show_spin::plugin,
    ));
}
