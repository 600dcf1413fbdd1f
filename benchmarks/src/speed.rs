//! Times each scene on each engine.

use crate::{
    chart,
    engines::{ENGINES, Engine, FLOOR, Run, Tuning},
    quality::Quality,
    scenes::{Kind, Scene},
};
use clap::ValueEnum;
use std::{path::PathBuf, time::Duration};

/// Runs take turns of this many timed ticks, so that a machine whose speed drifts is fair to all.
pub const TURN: u32 = 20;

#[derive(clap::Args, Default)]
pub struct Options {
    /// Which scenes to run [default: all]
    scenes: Vec<Kind>,
    /// How many balls [default: the scene's own]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    balls: Option<u32>,
    /// Skip the peers, for profiling
    #[arg(long)]
    alone: bool,
    /// Draw the times in this SVG file too
    #[arg(long)]
    chart: Option<PathBuf>,
}

pub fn compare(options: &Options) -> std::io::Result<()> {
    let engines = if options.alone { &ENGINES[..1] } else { &ENGINES[..] };
    let kinds = if options.scenes.is_empty() { Kind::value_variants() } else { &options.scenes };
    println!(
        "| Scene | Engine | ms a tick | Time ÷ ours | Worst overlap | Mean overlap | Energy left | Top speed |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    let mut groups = Vec::new();
    for &kind in kinds {
        let count = options.balls.unwrap_or(kind.usual_count());
        let (scene, name) = (Scene::new(kind, count), format!("{kind:?} {count}"));
        let start = |engine: &'static Engine| engine.start(&scene, Tuning::DEFAULT);
        let mut runs: Vec<_> =
            engines.iter().chain((!options.alone).then_some(&FLOOR)).map(start).collect();
        let times = time_in_turns(&mut runs);
        for ((engine, run), milliseconds) in engines.iter().zip(&runs).zip(&times) {
            let quality = Quality::of(&scene, &run.balls());
            println!(
                "| {name} | {} | {milliseconds:.3} | {:.1} | {:.2}% | {:.2}% | {:.2}% | {:.3} |",
                engine.name,
                milliseconds / times[0],
                100.0 * quality.worst_overlap,
                100.0 * quality.mean_overlap,
                100.0 * quality.energy_left,
                quality.top_speed,
            );
        }
        if let Some(floor) = times.get(engines.len()) {
            println!("| {name} | {} | {floor:.3} | {:.1} | | | | |", FLOOR.name, floor / times[0]);
        }
        groups.push((name, times));
    }
    let names: Vec<_> = engines.iter().map(|engine| engine.name).collect();
    options.chart.iter().try_for_each(|path| std::fs::write(path, chart::bars(&names, &groups)))
}

/// Warms each run up, and returns the mean milliseconds of its timed ticks.
pub fn time_in_turns(runs: &mut [Run]) -> Vec<f64> {
    for run in &mut *runs {
        run.ticks(run.scene.warm_up_ticks);
    }
    let ticks = runs[0].scene.timed_ticks;
    let mut times = vec![Duration::ZERO; runs.len()];
    for done in (0..ticks).step_by(TURN as usize) {
        for (run, time) in runs.iter_mut().zip(&mut times) {
            *time += run.ticks(TURN.min(ticks - done));
        }
    }
    times.iter().map(|time| time.as_secs_f64() * 1e3 / f64::from(ticks)).collect()
}
