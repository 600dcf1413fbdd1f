//! Times a million particles in a cloud on the CPU, and a hundred thousand as entities.

use crate::{
    engines::{ENGINES, Run, Timed, Tuning},
    scenes::{EARTH, Kind, Scene},
    timing::TURN,
};
use bevy::{
    diagnostic::{Diagnostic, DiagnosticsStore},
    prelude::*,
};
use bevy_physics_toy::prelude::*;
use std::{hint::black_box, time::Instant};

const MILLION: u32 = 1_000_000;
const LIFESPAN: f32 = 4.0;
const TURNS: u32 = 12;

/// A particle's position and velocity, which are all that a tick reads and writes.
type Motion = [f32; 4];

pub fn compare() {
    let resident = || memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
    drop(fountain(1000, true));
    let before = resident();
    let cloud = fountain(MILLION, true);
    let bytes = (resident() - before) as f64 / f64::from(MILLION);

    let mut rapier = ENGINES[2].start(&Scene::new(Kind::Gas, 10_000), Tuning::DEFAULT);
    rapier.ticks(rapier.scene.warm_up_ticks);
    let mut runs = [cloud, fountain(100_000, false), rapier];
    let (from, mut to): (Vec<Motion>, _) =
        (vec![[1.0; 4]; MILLION as usize], vec![[2.0; 4]; MILLION as usize]);
    let mut seconds = [0.0; 4];
    for _ in 0..TURNS {
        for (run, seconds) in runs.iter_mut().zip(&mut seconds) {
            *seconds += run.ticks(TURN).as_secs_f64();
        }
        let start = Instant::now();
        (0..TURN).for_each(|_| black_box(&mut to).copy_from_slice(&from));
        seconds[3] += start.elapsed().as_secs_f64();
    }

    let [cloud, entities, rapier, copy] =
        seconds.map(|total| total * 1e3 / f64::from(TURNS * TURN));
    let diagnostics = runs[1].app.world().resource::<DiagnosticsStore>();
    let tick_time =
        diagnostics.get(&PhysicsStats::TICK_TIME).and_then(Diagnostic::average).unwrap_or(f64::NAN);
    let alive = |run: &Run| run.app.world().resource::<PhysicsStats>().particles;
    println!("| | ms an update | Time ÷ the cloud's |\n|---|--:|--:|");
    for (name, time) in [
        (format!("A cloud of {}, at {bytes:.0} bytes each", alive(&runs[0])), cloud),
        ("A copy of their positions and velocities".into(), copy),
        ("Rapier's Gas 10000".into(), rapier),
        (format!("{} sparks as entities", alive(&runs[1])), entities),
        ("Of that, the physics tick".into(), tick_time),
    ] {
        println!("| {name} | {time:.2} | {:.2} |", time / cloud);
    }
}

/// A steady jet with drag, in a box, that comes down on the floor and a row of tiles.
fn fountain(count: u32, as_cloud: bool) -> Run {
    let tiles = (0..20_u8).map(|index| vec2(2.5 + 5.0 * f32::from(index), 0.5)).collect();
    let scene =
        Scene { size: Vec2::splat(100.0), gravity: EARTH, restitution: 0.5, tiles, ..default() };
    let mut run = ENGINES[0].start(&scene, Tuning::DEFAULT);
    let world = run.app.world_mut();
    world.resource_mut::<LifespanConfig>().max_particles = 2 * count;
    let mut effect = world.spawn(
        Effect::default()
            .with_rate(count as f32 / LIFESPAN)
            .with_position(vec2(50.0, 2.0))
            .with_velocity(vec2(0.0, 22.0))
            .with_fan(30.0)
            .with_speed_spread(0.2)
            .with_lifespan(LIFESPAN)
            .with_radius(0.05)
            .with_drag(0.2),
    );
    if as_cloud {
        effect.insert(Cloud::new(count + count / 100));
    }
    run.ticks(300);
    run
}
