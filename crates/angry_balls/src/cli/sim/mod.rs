//! `sim`: runs a scene in a headless app.

mod csv;
mod shortfall;

use super::{find_scene, options::SimOptions, output::Output, progress::Progress, terminal};
use crate::common::{Failure, headless};
use bevy::{platform::time::Instant, prelude::*};
use bevy_physics_toy::{prelude::*, scene::SpawnedScene};
use csv::Trajectories;
use serde::Serialize;
use shortfall::Shortfall;
use std::{fmt, io, time::Duration};

/// How many of the last ticks `ms_per_tick` is the mean of.
const TIMED_TICKS: u64 = 120;

/// The most things that a table lists.
const TABLE_ROWS: usize = 20;

#[derive(Serialize)]
struct Outcome {
    ticks: u64,
    impacts: u64,
    particles: usize,
    ms_per_tick: f64,
    hash: String,
    gave_up: Shortfall,
    /// A ball that has burst or died keeps its place, as nothing.
    balls: Vec<Option<BallOutcome>>,
    blocks: Vec<Option<BlockOutcome>>,
    joints: Vec<Option<JointOutcome>>,
}

#[derive(Serialize)]
struct BallOutcome {
    position: [f64; 2],
    velocity: [f64; 2],
    /// Radians a second about x, y and z.
    spin: [f64; 3],
    height: f64,
    climb: f64,
}

#[derive(Serialize)]
struct BlockOutcome {
    /// Of its centre of mass.
    position: [f64; 2],
    velocity: [f64; 2],
    /// Degrees anticlockwise, with whole turns counted.
    angle: f64,
    /// Radians a second.
    turn: f64,
}

#[derive(Serialize)]
struct JointOutcome {
    force: f32,
    broken: bool,
}

pub fn run(options: &SimOptions) -> Result<String, Failure> {
    // First, so that the reader's warnings are logged.
    let mut app = headless_app(options);
    let mut scene = find_scene(&options.scene)?;
    if let Some(seed) = options.seed {
        scene.set_seed(seed);
    }
    let spawned = scene.spawn(app.world_mut())?;
    for (names, on) in [(&options.on, true), (&options.off, false)] {
        for name in names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
            app.world_mut().resource_mut::<Behaviours>().set_enabled(name, on)?;
        }
    }
    let csv = options.csv.as_deref().map(|path| Output::new(path, scene.files())).transpose()?;
    let prints_csv = matches!(csv, Some(Output::Standard));
    if prints_csv && options.json {
        return Err("--csv and --json cannot share standard output: give --csv a file".into());
    }

    let ticks = (options.seconds * scene.tick_hz()).round() as u64;
    let finished = match csv {
        None => Some(simulate(&mut app, ticks, None)?),
        Some(csv) => csv.write(|output| {
            let rows = Trajectories::begin(output, &spawned, scene.tick_hz())?;
            simulate(&mut app, ticks, Some(rows))
        })?,
    };
    let Some(run) = finished else { return Ok(String::new()) };
    run.gave_up.sentences().for_each(|sentence| warn!("{sentence}"));
    if prints_csv {
        return Ok(String::new());
    }
    let outcome = outcome(app.world_mut(), &spawned, run);
    Ok(if options.json { serde_json::to_string(&outcome)? + "\n" } else { outcome.to_string() })
}

/// What is known of a run only while it goes on.
struct Run {
    ms_per_tick: f64,
    gave_up: Shortfall,
}

fn simulate(app: &mut App, ticks: u64, mut rows: Option<Trajectories>) -> io::Result<Run> {
    let mut progress = Progress::new(ticks, "ticks");
    let mut timed = Duration::ZERO;
    let mut gave_up = Shortfall::default();
    // The first update only starts the clock.
    for tick in 0..=ticks {
        let start = Instant::now();
        app.update();
        if tick > ticks.saturating_sub(TIMED_TICKS) {
            timed += start.elapsed();
        }
        if tick > 0 {
            gave_up.add_tick(tick, app.world_mut());
        }
        if let Some(rows) = &mut rows {
            rows.add_tick(tick, app.world_mut())?;
        }
        progress.show(tick);
    }
    let ms_per_tick = timed.as_secs_f64() * 1e3 / ticks.clamp(1, TIMED_TICKS) as f64;
    Ok(Run { ms_per_tick, gave_up })
}

fn outcome(world: &mut World, spawned: &SpawnedScene, run: Run) -> Outcome {
    let ball = |&entity| {
        let state = world.get::<BodyState>(entity)?;
        let Hop { height, climb } = world.get(entity).copied().unwrap_or_default();
        Some(BallOutcome {
            height,
            climb,
            position: state.position().into(),
            velocity: state.velocity().into(),
            spin: world
                .get::<Roll>(entity)
                .copied()
                .unwrap_or_default()
                .extend(state.spin())
                .into(),
        })
    };
    let block = |&entity| {
        let state = world.get::<BodyState>(entity)?;
        Some(BlockOutcome {
            position: state.position().into(),
            velocity: state.velocity().into(),
            angle: world.get::<Angle>(entity)?.radians().to_degrees(),
            turn: state.spin(),
        })
    };
    let joint = |&entity| {
        let broken = world.get::<Broken>(entity).is_some();
        Some(JointOutcome { force: world.get::<JointLoad>(entity)?.force, broken })
    };
    Outcome {
        balls: spawned.balls.iter().map(ball).collect(),
        blocks: spawned.blocks.iter().map(block).collect(),
        joints: spawned.joints.iter().map(joint).collect(),
        ticks: world.resource::<PhysicsClock>().ticks(),
        impacts: world.resource::<PhysicsStats>().total_impacts,
        particles: world.query::<&Lifespan>().iter(world).count()
            + world
                .query::<&CloudParticles>()
                .iter(world)
                .map(CloudParticles::count)
                .sum::<usize>(),
        ms_per_tick: run.ms_per_tick,
        gave_up: run.gave_up,
        hash: headless::hash(world),
    }
}

fn headless_app(options: &SimOptions) -> App {
    // The log outlives this app.
    App::new().add_plugins(terminal::log_plugin());
    let mut task_pools = TaskPoolOptions::default();
    if let Some(threads) = options.threads {
        task_pools.compute.min_threads = threads.into();
        task_pools.compute.max_threads = threads.into();
    }
    headless::app(task_pools, PhysicsToyPlugin::default().with_lane_width(options.lanes))
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "ticks        {}", self.ticks)?;
        writeln!(out, "impacts      {}", self.impacts)?;
        writeln!(out, "particles    {}", self.particles)?;
        writeln!(out, "ms per tick  {:.3}", self.ms_per_tick)?;
        writeln!(out, "hash         {}", self.hash)?;
        let numbers =
            |numbers: &[f64]| numbers.iter().map(|number| format!("{number:.4}")).collect();
        table(out, "ball", &["x", "y", "vx", "vy", "spin"], &self.balls, |ball| {
            numbers(&[&ball.position[..], &ball.velocity, &ball.spin[2..]].concat())
        })?;
        table(out, "block", &["x", "y", "vx", "vy", "angle", "turn"], &self.blocks, |block| {
            numbers([block.position, block.velocity, [block.angle, block.turn]].as_flattened())
        })?;
        table(out, "joint", &["force"], &self.joints, |joint| {
            if joint.broken { vec!["broken".to_owned()] } else { numbers(&[joint.force.into()]) }
        })
    }
}

fn table<T>(
    out: &mut fmt::Formatter,
    thing: &str,
    headings: &[&str],
    rows: &[Option<T>],
    cells: impl Fn(&T) -> Vec<String>,
) -> fmt::Result {
    let width = thing.len();
    let aligned =
        |cells: &[String]| String::from_iter(cells.iter().map(|cell| format!(" {cell:>12}")));
    if !rows.is_empty() {
        writeln!(
            out,
            "\n{thing}{}",
            aligned(&Vec::from_iter(headings.iter().map(ToString::to_string)))
        )?;
    }
    for (index, row) in rows.iter().enumerate().take(TABLE_ROWS) {
        writeln!(
            out,
            "{index:>width$}{}",
            aligned(&row.as_ref().map_or(vec!["gone".to_owned()], &cells))
        )?;
    }
    if rows.len() > TABLE_ROWS {
        writeln!(out, "and {} more: --json prints them all", rows.len() - TABLE_ROWS)?;
    }
    Ok(())
}
