//! A progress bar for a long run. It shows only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::{Duration, Instant};

/// A run that ends sooner than this shows none.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Progress {
    start: Instant,
    total: u64,
    /// What is being counted.
    unit: &'static str,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(total: u64, unit: &'static str) -> Self {
        Self { start: Instant::now(), total, unit, bar: None }
    }

    pub fn show(&mut self, done: u64) {
        if self.start.elapsed() > PATIENCE {
            self.bar
                .get_or_insert_with(|| bar(done, self.total).with_message(self.unit))
                .set_position(done);
        }
    }
}

fn bar(done: u64, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} {msg}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total)
        .with_style(style)
        .with_position(done)
        .with_finish(ProgressFinish::AndClear);
    bar.reset_eta();
    bar
}
