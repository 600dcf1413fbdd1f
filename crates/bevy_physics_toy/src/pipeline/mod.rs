//! A tick from end to end: from components to the solver, and back to `Transform`s and messages.

pub(crate) mod blocks;
mod coatings;
pub(crate) mod delivery;
pub(crate) mod fixture;
mod hand_in;
pub(crate) mod images;
mod joints;
pub(crate) mod placement;
pub(crate) mod pushes;
pub(crate) mod run;
mod spheres;
pub(crate) mod stats;
pub(crate) mod step;
pub(crate) mod verlet;
pub(crate) mod wall_placement;

pub(crate) use run::run_from;
pub use stats::PhysicsStats;

use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        placement::plugin,
        wall_placement::plugin,
        blocks::plugin,
        coatings::plugin,
        step::plugin,
        delivery::plugin,
        stats::plugin,
        fixture::plugin,
        images::plugin,
        verlet::plugin,
    ));
}
