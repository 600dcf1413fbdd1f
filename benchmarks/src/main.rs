//! Runs the same scenes on bevy_physics_toy, Avian and Rapier, and prints them side by side.

mod engines;
mod pool;
mod quality;
mod scenes;

use clap::Parser;
use engines::{ENGINES, Engine};
use quality::Quality;
use scenes::{Kind, Scene};
use std::time::{Duration, Instant};

/// Engines take turns of this many timed ticks, so that a machine whose speed drifts is fair to all.
const TURN: u32 = 20;

/// Times whole headless Bevy updates at 60 Hz.
#[derive(Parser)]
struct Options {
    /// Which scenes to run
    #[arg(default_values = ["gas", "pile"])]
    scenes: Vec<Kind>,
    /// How many balls
    #[arg(long, value_delimiter = ',', default_values = ["1000", "10000"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    balls: Vec<u32>,
    /// Skip the peers, for profiling
    #[arg(long)]
    alone: bool,
}

fn main() {
    let options = Options::parse();
    pool::time_breaks();
    let engines = if options.alone { &ENGINES[..1] } else { &ENGINES[..] };
    println!(
        "| Scene | Engine | ms a tick | Time ÷ ours | Worst overlap | Mean overlap | Energy left | Top speed |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for &kind in &options.scenes {
        for &count in &options.balls {
            let results = measure(engines, &Scene::new(kind, count));
            let ours = results[0].0;
            for (engine, (milliseconds, quality)) in engines.iter().zip(results) {
                println!(
                    "| {kind:?} {count} | {} | {milliseconds:.2} | {:.1} | {:.2}% | {:.2}% | {:.3}% | {:.3} |",
                    engine.name,
                    milliseconds / ours,
                    100.0 * quality.worst_overlap,
                    100.0 * quality.mean_overlap,
                    100.0 * quality.energy_left,
                    quality.top_speed,
                );
            }
        }
    }
}

/// For each engine, the mean milliseconds of an update, and the state that its run ends in.
fn measure(engines: &[Engine], scene: &Scene) -> Vec<(f64, Quality)> {
    let mut runs: Vec<_> =
        engines.iter().map(|engine| (engine.start(scene), Duration::ZERO)).collect();
    for ((app, _), _) in &mut runs {
        (0..scene.warm_up_ticks).for_each(|_| app.update());
    }
    for done in (0..scene.timed_ticks).step_by(TURN as usize) {
        for ((app, _), time) in &mut runs {
            let start = Instant::now();
            (0..TURN.min(scene.timed_ticks - done)).for_each(|_| app.update());
            *time += start.elapsed();
        }
    }
    let results = engines.iter().zip(runs).map(|(engine, ((app, balls), time))| {
        let milliseconds = time.as_secs_f64() * 1e3 / f64::from(scene.timed_ticks);
        (milliseconds, Quality::of(scene, &engine.read(app.world(), &balls)))
    });
    results.collect()
}
