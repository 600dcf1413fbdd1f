//! What the simulation gave up during a run, because it was past one of its limits.

use bevy::prelude::*;
use bevy_physics_toy::prelude::*;
use serde::Serialize;

/// In how many ticks each thing was given up.
#[derive(Default, Serialize)]
pub struct Shortfall {
    held: Ticks,
    crowded: Ticks,
    particle_cap: Ticks,
}

#[derive(Default, Serialize)]
#[serde(transparent)]
struct Ticks {
    count: u64,
    #[serde(skip)]
    first: Option<u64>,
}

impl Ticks {
    fn add(&mut self, tick: u64, happened: bool) {
        if happened {
            self.count += 1;
            self.first.get_or_insert(tick);
        }
    }
}

impl Shortfall {
    pub fn add_tick(&mut self, tick: u64, world: &mut World) {
        let stats = world.resource::<PhysicsStats>();
        self.held.add(tick, stats.held > 0);
        self.crowded.add(tick, stats.crowded > 0);

        let cap = world.resource::<LifespanConfig>().max_particles as usize;
        let alive = world.query_filtered::<(), With<Lifespan>>().query(world).count();
        self.particle_cap.add(tick, alive > 0 && alive >= cap);
    }

    /// One sentence for each thing that was given up.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let kinds = [
            (&self.held, "balls were held still, because they were wedged or had too many impacts"),
            (
                &self.crowded,
                "collisions were skipped, because too many balls shared a place or a path",
            ),
            (
                &self.particle_cap,
                "no more particles could be made, because `max_particles` were alive",
            ),
        ];
        kinds.into_iter().filter_map(|(ticks, what)| {
            Some(format!("in {} of the ticks, from tick {}, {what}", ticks.count, ticks.first?))
        })
    }
}
