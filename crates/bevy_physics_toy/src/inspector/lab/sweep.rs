//! Runs the set-up at values all along a slider, as fast as can be.

use super::{
    document::{self, Document},
    run,
    set_up::{properties, things},
};
use crate::{scene::sheet::Slider, schedule::PhysicsClock};
use bevy::prelude::*;

const RUNS: u8 = 13;

/// It is there while one is under way. The set-up itself never changes.
#[derive(Resource)]
pub(super) struct Sweep {
    slider: Slider,
    begun: u8,
}

pub(super) fn start(world: &mut World, symbol: &str) {
    stop(world);
    document::commit(world);
    let sliders = &world.resource::<Document>().sheet.sliders;
    let Some(slider) = sliders.iter().find(|slider| slider.symbol == symbol).cloned() else {
        return;
    };
    run::rewind(world);
    document::capture_set_up(world);
    world.insert_resource(Sweep { slider, begun: 0 });
}

pub(super) fn stop(world: &mut World) {
    if world.remove_resource::<Sweep>().is_some() {
        document::restore_set_up(world);
        run::restart(world);
    }
}

/// Begins the next run, once the last is over.
pub(super) fn go_on(world: &mut World) {
    let Some(sweep) = world.get_resource::<Sweep>().filter(|_| !run::is_catching_up(world)) else {
        return;
    };
    let last_tick = run::last_tick(world);
    if sweep.begun == RUNS {
        return stop(world);
    }
    let Slider { min, max, sets, ref of, .. } = sweep.slider;
    let names = of.clone();
    // A run that was cut short, as by a new plot, is made again.
    let is_over = sweep.begun == 0 || world.resource::<PhysicsClock>().ticks() >= last_tick;
    let index = sweep.begun - u8::from(!is_over);
    let value = min + (max - min) * f64::from(index) / f64::from(RUNS - 1);
    world.resource_mut::<Sweep>().begun = index + 1;
    document::restore_set_up(world);
    properties::set(world, sets, &things::all_named(world, &names), value);
    run::restart(world);
    run::hurry_to(world, last_tick, false);
}
