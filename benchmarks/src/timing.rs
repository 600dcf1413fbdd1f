//! Times several runs in turns, so that a machine whose speed drifts is fair to all.

use crate::{engines::Timed, scenes::Scene};
use std::time::Duration;

/// How many ticks a run gets before the next has its turn.
pub const TURN: u32 = 20;

/// A scene that takes longer than this many ticks to warm up has settled, and each further pass
/// carries on with it. Any other starts afresh.
const QUICK_WARM_UP: u32 = 100;

/// Each run's median over some passes of its mean milliseconds a tick, and the runs as they end.
/// `scene` says how many ticks to warm up and to time.
pub fn medians(
    scene: &Scene,
    passes: usize,
    start: impl Fn() -> Vec<Box<dyn Timed>>,
) -> (Vec<f64>, Vec<Box<dyn Timed>>) {
    let mut runs = Vec::new();
    let mut times = Vec::new();
    for pass in 0..passes {
        if pass == 0 || scene.warm_up_ticks <= QUICK_WARM_UP {
            runs = start();
            runs.iter_mut().for_each(|run| _ = run.ticks(scene.warm_up_ticks));
        }
        times.push(time_in_turns(&mut runs, scene.timed_ticks));
    }
    let of_run = |run: usize| median(times.iter().map(|pass| pass[run]).collect());
    ((0..runs.len()).map(of_run).collect(), runs)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn time_in_turns(runs: &mut [Box<dyn Timed>], ticks: u32) -> Vec<f64> {
    let mut times = vec![Duration::ZERO; runs.len()];
    for done in (0..ticks).step_by(TURN as usize) {
        for (run, time) in runs.iter_mut().zip(&mut times) {
            *time += run.ticks(TURN.min(ticks - done));
        }
    }
    times.iter().map(|time| time.as_secs_f64() * 1e3 / f64::from(ticks)).collect()
}
