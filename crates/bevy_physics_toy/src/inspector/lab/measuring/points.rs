//! One reading from each finished run, to plot against a slider.

use super::{
    fit::{self, Point},
    records::Records,
};
use crate::{
    inspector::lab::document::Document,
    scene::sheet::{EachRun, Measure, Reading},
};
use std::collections::VecDeque;

const MOST_RUNS: usize = 1000;

/// Two values of a slider that differ by less than this share are the same.
const ROUNDING: f64 = 1e-5;

struct Outcome {
    /// The document's, and the length of its runs.
    build: (u64, Option<f64>),
    settings: Vec<(String, f64)>,
    readings: Vec<(Measure, Reading, f64)>,
}

#[derive(Default)]
pub struct Points(VecDeque<Outcome>);

impl Outcome {
    /// Whether nothing differs, unless it is the slider with the symbol `but`.
    fn is_like(&self, document: &Document, settings: &[(String, f64)], but: Option<&str>) -> bool {
        let is_same = |(symbol, value): &(String, f64)| {
            let own = self.settings.iter().find(|(own, _)| own == symbol);
            Some(symbol.as_str()) == but
                || own
                    .is_none_or(|(_, own)| (own - value).abs() <= ROUNDING * value.abs().max(1e-3))
        };
        self.build == (document.build, document.sheet.seconds) && settings.iter().all(is_same)
    }
}

impl Points {
    pub fn add(&mut self, document: &Document, records: &Records, settings: &[(String, f64)]) {
        let asked = document
            .sheet
            .plots
            .iter()
            .filter_map(|plot| Some((plot.each_run.as_ref()?.reading, &plot.y)));
        let mut readings = Vec::new();
        for (reading, measures) in asked {
            for measure in measures {
                let times = (0..).map(|tick| f64::from(tick) * records.tick);
                let values = records.values(measure);
                let points = times.zip(values.iter()).filter(|(_, value)| value.is_finite());
                let value =
                    fit::read(reading, &Vec::from_iter(points.map(|(time, &value)| [time, value])));
                readings.extend(value.map(|value| (measure.clone(), reading, value)));
            }
        }
        self.0.retain(|old| !old.is_like(document, settings, None));
        self.0.drain(..self.0.len().saturating_sub(MOST_RUNS));
        let build = (document.build, document.sheet.seconds);
        self.0.push_back(Outcome { build, settings: settings.to_vec(), readings });
    }

    /// Those of the set-up as it is, and those of others. Each list is in order of x.
    pub fn of(
        &self,
        measure: &Measure,
        each_run: &EachRun,
        document: &Document,
        settings: &[(String, f64)],
    ) -> [Vec<Point>; 2] {
        let mut lists = [Vec::new(), Vec::new()];
        for outcome in &self.0 {
            let x = outcome.settings.iter().find(|(symbol, _)| *symbol == each_run.against);
            let y = outcome
                .readings
                .iter()
                .find(|(own, reading, _)| own == measure && *reading == each_run.reading);
            let is_present = outcome.is_like(document, settings, Some(&each_run.against));
            lists[usize::from(!is_present)].extend(x.zip(y).map(|(x, y)| [x.1, y.2]));
        }
        lists.iter_mut().for_each(|list| list.sort_by(|one, other| one[0].total_cmp(&other[0])));
        lists
    }
}
