//! Times each scene on each engine.

use crate::{
    chart,
    engines::{Box2d, ENGINES, FLOOR, Timed, Tuning},
    quality::Quality,
    scenes::{Kind, Scene},
    timing::medians,
};
use clap::ValueEnum;
use std::path::PathBuf;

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

pub fn compare(options: &Options, passes: usize) -> std::io::Result<()> {
    let engines = if options.alone { &ENGINES[..1] } else { &ENGINES[..] };
    let kinds = if options.scenes.is_empty() { Kind::value_variants() } else { &options.scenes };
    println!(
        "| Scene | Engine | ms a tick | Time ÷ ours | Worst overlap | Mean overlap | Energy left | Top speed |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    let names: Vec<_> = engines.iter().map(|engine| engine.name).chain([Box2d::NAME]).collect();
    let mut groups = Vec::new();
    for &kind in kinds {
        let count = options.balls.unwrap_or(kind.usual_count());
        let (scene, name) = (Scene::new(kind, count), format!("{kind:?} {count}"));
        // Replacing balls is a cost of the ECS, which Box2D has none of.
        let has_box2d = !options.alone && scene.replaced_each_tick == 0;
        let start = || {
            let mut runs: Vec<Box<dyn Timed>> = Vec::new();
            runs.extend(
                engines.iter().map(|engine| Box::new(engine.start(&scene, Tuning::DEFAULT)) as _),
            );
            runs.extend(has_box2d.then(|| Box::new(Box2d::start(&scene)) as _));
            runs.push(Box::new(FLOOR.start(&scene, Tuning::DEFAULT)));
            runs
        };
        let (mut times, runs) = medians(&scene, passes, start);
        let floor = times.pop().unwrap_or_default();
        for ((engine, run), milliseconds) in names.iter().zip(&runs).zip(&times) {
            let quality = Quality::of(&scene, &run.balls());
            println!(
                "| {name} | {engine} | {milliseconds:.3} | {:.1} | {:.2}% | {:.2}% | {:.2}% | {:.3} |",
                milliseconds / times[0],
                100.0 * quality.worst_overlap,
                100.0 * quality.mean_overlap,
                100.0 * quality.energy_left,
                quality.top_speed,
            );
        }
        println!("| {name} | {} | {floor:.3} | {:.1} | | | | |", FLOOR.name, floor / times[0]);
        groups.push((name, times));
    }
    options.chart.iter().try_for_each(|path| std::fs::write(path, chart::bars(&names, &groups)))
}
