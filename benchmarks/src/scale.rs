//! How our time and memory grow with the number of balls.

use crate::{
    engines::{ENGINES, Tuning},
    scenes::{Kind, Scene},
    speed::time_in_turns,
};
use std::process::Command;

const COUNTS: [u32; 2] = [10_000, 100_000];

pub fn compare() -> std::io::Result<()> {
    println!("| Scene | ms at 10,000 | ms at 100,000 | Ratio | Bytes a ball at 100,000 |");
    println!("|---|--:|--:|--:|--:|");
    for kind in [Kind::Gas, Kind::Pile] {
        let start = |count| ENGINES[0].start(&Scene::new(kind, count), Tuning::DEFAULT);
        let times = time_in_turns(&mut COUNTS.map(start));
        let arguments =
            ["memory".into(), format!("{kind:?}").to_lowercase(), COUNTS[1].to_string()];
        let bytes = Command::new(std::env::current_exe()?).args(arguments).output()?.stdout;
        println!(
            "| {kind:?} | {:.2} | {:.1} | {:.1} | {} |",
            times[0],
            times[1],
            times[1] / times[0],
            String::from_utf8_lossy(&bytes).trim(),
        );
    }
    Ok(())
}

/// How much more of this process is resident after a run than after one of a few balls, for each ball.
pub fn print_memory(kind: Kind, count: u32) {
    let scenes = [Scene::new(kind, 100), Scene::new(kind, count)];
    let resident = scenes.each_ref().map(|scene| {
        let mut run = ENGINES[0].start(scene, Tuning::DEFAULT);
        run.ticks(scene.warm_up_ticks);
        memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
    });
    println!("{}", resident[1].saturating_sub(resident[0]) / count as usize);
}
