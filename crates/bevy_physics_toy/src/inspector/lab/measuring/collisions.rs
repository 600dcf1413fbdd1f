//! The log of collisions.

use crate::{
    common::serial::owner, components::Bulk, inspector::lab::set_up::things,
    pipeline::step::Simulation, schedule::PhysicsClock,
};
use bevy::{math::DVec2, prelude::*};

/// It keeps a run's first so many.
const MOST: usize = 60;

#[derive(Default)]
pub struct Log {
    pub entries: Vec<Collision>,
    pub left_out: usize,
}

pub struct Collision {
    /// The end of its tick.
    pub seconds: f64,
    pub parties: [Party; 2],
}

pub struct Party {
    pub name: String,
    /// A wall has none.
    pub mass: Option<f64>,
    /// Before and after.
    pub velocities: [DVec2; 2],
}

impl Log {
    pub fn add_tick(&mut self, world: &World) {
        let impacts = &world.resource::<Simulation>().report().impacts;
        let seconds = world.resource::<PhysicsClock>().seconds();
        let room = (MOST - self.entries.len()).min(impacts.len());
        self.left_out += impacts.len() - room;
        self.entries.extend(impacts[..room].iter().map(|impact| {
            let party = |index: usize| {
                let thing = owner(impact.ids[index]);
                let bulk = world
                    .get_entity(thing)
                    .ok()
                    .and_then(|thing| thing.get_components::<Bulk>().ok());
                Party {
                    name: things::label(world, thing),
                    mass: bulk.map(|bulk| bulk.mass()),
                    velocities: [impact.before[index], impact.after[index]],
                }
            };
            Collision { seconds, parties: [party(0), party(1)] }
        }));
    }
}
