//! A progress bar for a long run. It shows only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::{Duration, Instant};

/// A run that ends sooner than this shows none.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Progress {
    start: Instant,
    ticks: u64,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(ticks: u64) -> Self {
        Self { start: Instant::now(), ticks, bar: None }
    }

    pub fn show(&mut self, tick: u64) {
        if self.start.elapsed() > PATIENCE {
            self.bar.get_or_insert_with(|| bar(tick, self.ticks)).set_position(tick);
        }
    }
}

fn bar(tick: u64, ticks: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} tick {pos} of {len}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(ticks)
        .with_style(style)
        .with_position(tick)
        .with_finish(ProgressFinish::AndClear);
    bar.reset_eta();
    bar
}
