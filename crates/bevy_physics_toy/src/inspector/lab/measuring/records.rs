//! All that the sheet asks to know of a run, tick by tick.

use super::{
    collisions::Log,
    free_body::FreeBody,
    gates::Gate,
    quantities::{self, Probe},
};
use crate::{
    inspector::lab::{run, set_up::things},
    scene::sheet::{InstrumentKind, Measure, Quantity, Sheet},
    schedule::PhysicsClock,
};
use bevy::{math::DVec2, prelude::*};
use std::borrow::Cow;

#[derive(Clone, Default, PartialEq)]
struct Wanted {
    measures: Vec<Measure>,
    gates: Vec<[DVec2; 2]>,
    free_body: Option<String>,
    collisions: bool,
}

impl Wanted {
    fn by(sheet: &Sheet) -> Self {
        let plotted = sheet.plots.iter().flat_map(|plot| plot.y.iter().chain([&plot.x])).cloned();
        let flashed = sheet.strobes.iter().flat_map(|strobe| {
            [Quantity::X, Quantity::Y, Quantity::Angle]
                .map(|quantity| Measure { of: strobe.of.clone(), quantity })
        });
        let mut measures = Vec::new();
        for measure in plotted.chain(flashed) {
            measures.extend((!measures.contains(&measure)).then_some(measure));
        }
        let gates =
            sheet.instruments.iter().filter(|instrument| instrument.kind == InstrumentKind::Gate);
        Self {
            measures,
            gates: gates.map(|gate| [gate.points[0], gate.points[1]]).collect(),
            free_body: sheet.free_body.clone(),
            collisions: sheet.collisions,
        }
    }
}

struct Track {
    measure: Measure,
    /// Those with its name, once they have been looked for.
    things: Option<Vec<Entity>>,
    probe: Probe,
    /// From tick 0. It is NaN where there was nothing to measure.
    samples: Vec<f64>,
}

#[derive(Default)]
pub struct Records {
    wanted: Wanted,
    /// How many ticks it has, once it has the set-up too.
    ticks: Option<u64>,
    /// In seconds.
    pub tick: f64,
    tracks: Vec<Track>,
    pub gates: Vec<Gate>,
    pub free_body: Option<FreeBody>,
    pub collisions: Log,
}

impl Records {
    pub fn new(sheet: &Sheet) -> Self {
        let wanted = Wanted::by(sheet);
        let track = |measure: &Measure| Track {
            measure: measure.clone(),
            things: None,
            probe: default(),
            samples: Vec::new(),
        };
        Self {
            tracks: wanted.measures.iter().map(track).collect(),
            gates: wanted.gates.iter().copied().map(Gate::new).collect(),
            free_body: wanted.free_body.clone().map(FreeBody::new),
            wanted,
            ..default()
        }
    }

    pub fn are_for(&self, sheet: &Sheet) -> bool {
        self.wanted == Wanted::by(sheet)
    }

    pub fn ticks(&self) -> u64 {
        self.ticks.unwrap_or(0)
    }

    /// A restored snapshot may have given things new ids.
    pub fn forget_entities(&mut self) {
        self.tracks.iter_mut().for_each(|track| track.things = None);
    }

    /// Call it before the first tick.
    pub fn begin(&mut self, world: &World) {
        if self.ticks.is_none() {
            self.ticks = Some(0);
            self.tick = run::tick_seconds(world);
            self.sample(world);
        }
    }

    /// Whether the tick that is running is the next that it lacks.
    pub fn lacks_this_tick(&self, world: &World) -> bool {
        self.ticks.is_some_and(|ticks| ticks + 1 == world.resource::<PhysicsClock>().ticks())
    }

    pub fn add_tick(&mut self, world: &World) {
        if !self.lacks_this_tick(world) {
            return;
        }
        self.ticks = Some(self.ticks() + 1);
        self.sample(world);
        self.gates.iter_mut().for_each(|gate| gate.watch(world));
        self.free_body.iter_mut().for_each(|free_body| free_body.end_tick(world));
        if self.wanted.collisions {
            self.collisions.add_tick(world);
        }
    }

    fn sample(&mut self, world: &World) {
        let seconds = run::seconds(world);
        for Track { measure, things, probe, samples } in &mut self.tracks {
            let things = (!measure.of.is_empty())
                .then(|| &**things.get_or_insert_with(|| things::named(world, &measure.of)));
            samples
                .push(probe.sample(world, measure.quantity, things, seconds).unwrap_or(f64::NAN));
        }
    }

    /// One value for each tick, from tick 0. It is empty for what has not been recorded.
    pub fn values(&self, measure: &Measure) -> Cow<'_, [f64]> {
        let track = self.tracks.iter().find(|track| track.measure == *measure);
        let samples = track.map_or(&[][..], |track| &track.samples);
        if !quantities::is_rate(measure.quantity) {
            return samples.into();
        }
        // From the ticks on either side, which keeps it in step with the time.
        let rate = |index: usize| {
            let [before, after] = [index.saturating_sub(1), (index + 1).min(samples.len() - 1)];
            (samples[after] - samples[before]) / ((after - before) as f64 * self.tick)
        };
        (0..samples.len()).map(rate).collect()
    }
}
