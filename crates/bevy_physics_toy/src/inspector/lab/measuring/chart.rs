//! A plot's numbers and words, for the screen and for a CSV file alike.

use super::{
    fit::{self, Fitted, Point},
    quantities,
    records::Records,
};
use crate::{
    inspector::{
        Inspector,
        lab::{
            document::Document,
            run::Run,
            set_up::{properties, things},
        },
    },
    scene::{
        expression::Expression,
        sheet::{Measure, Plot, Property, Quantity, Reading},
    },
};
use bevy::prelude::*;

#[derive(Clone, Default)]
pub struct Axis {
    pub name: String,
    pub unit: String,
}

impl Axis {
    pub fn label(&self) -> String {
        if self.unit.is_empty() {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, self.unit)
        }
    }
}

pub struct Series {
    pub axis: Axis,
    /// One for each tick, which may be NaN; or one for each run.
    pub points: Vec<Point>,
    pub earlier: Vec<Point>,
    pub fitted: Option<Fitted>,
}

pub struct Chart {
    pub x: Axis,
    /// What a curve may call x.
    pub variable: String,
    pub series: Vec<Series>,
    curves: Vec<(String, Expression)>,
    symbols: Vec<(String, f64)>,
    /// What x runs over, if that is known before any run.
    pub domain: Option<[f64; 2]>,
    /// Why something is missing from it.
    pub problems: Vec<String>,
}

impl Chart {
    pub fn of(world: &World, plot: &Plot) -> Self {
        let document = world.resource::<Document>();
        let run = world.resource::<Run>();
        let units = world.resource::<Inspector>().units;
        let axis = |measure: &Measure| Axis {
            name: quantities::name(measure),
            unit: quantities::unit(measure, units),
        };
        let is_of_time = plot.x.quantity == Quantity::Time;
        let gravity =
            properties::get(world, Property::Gravity, &[]).map(|gravity| ("g".to_owned(), gravity));
        let curves = plot.curves.iter().filter_map(|curve| {
            let label = if curve.label.is_empty() { "textbook" } else { &curve.label };
            Some((label.to_owned(), Expression::parse(&curve.formula).ok()?))
        });
        let mut chart = Self {
            x: axis(&plot.x),
            variable: if is_of_time { "t" } else { "x" }.to_owned(),
            series: Vec::new(),
            curves: curves.collect(),
            symbols: run.settings.iter().cloned().chain(gravity).collect(),
            domain: document.sheet.seconds.filter(|_| is_of_time).map(|seconds| [0.0, seconds]),
            problems: Vec::new(),
        };
        if let Some(each_run) = &plot.each_run {
            chart.variable.clone_from(&each_run.against);
            match document.sheet.sliders.iter().find(|slider| slider.symbol == each_run.against) {
                Some(slider) => {
                    let dimension = properties::dimension(
                        world,
                        slider.sets,
                        &things::all_named(world, &slider.of),
                    );
                    chart.x = Axis { name: slider.label.clone(), unit: units.name(dimension) };
                    chart.domain = Some([slider.min, slider.max]);
                }
                None => chart
                    .problems
                    .push(format!("No slider has the symbol “{:.40}”.", each_run.against)),
            }
        }

        for measure in &plot.y {
            let against = |records: &Records| {
                Vec::from_iter(
                    records
                        .values(&plot.x)
                        .iter()
                        .zip(records.values(measure).iter())
                        .map(|(&x, &y)| [x, y]),
                )
            };
            let ([points, earlier], axis) = match &plot.each_run {
                Some(each_run) => (
                    run.points.of(measure, each_run, document, &run.settings),
                    read(axis(measure), each_run.reading),
                ),
                None => ([against(&run.records), against(&run.earlier)], axis(measure)),
            };
            let is_fitted = |&&[x, y]: &&Point| {
                (x + y).is_finite()
                    && plot.fit_range.is_none_or(|range| (range.x..=range.y).contains(&x))
            };
            let fitted = (plot.fit != default()).then(|| {
                Fitted::new(plot.fit, &Vec::from_iter(points.iter().filter(is_fitted).copied()))
            });
            chart.series.push(Series { axis, points, earlier, fitted: fitted.flatten() });
        }

        let lost =
            plot.y.iter().chain([&plot.x]).find(|measure| {
                !measure.of.is_empty() && things::named(world, &measure.of).is_empty()
            });
        chart.problems.extend(
            lost.map(|measure| format!("Nothing is named “{:.40}” at this moment.", measure.of)),
        );
        let unknown = chart
            .curves
            .iter()
            .find_map(|(_, curve)| curve.value(&|name| chart.symbol(name, 1.0)).err());
        let unknown = unknown.map(|name| {
            format!(
                "A curve has “{name:.40}”, which is not {}, g, pi, deg or a slider's symbol.",
                chart.variable
            )
        });
        chart.problems.extend(unknown);
        chart
    }

    fn symbol(&self, name: &str, x: f64) -> Option<f64> {
        let own = self.symbols.iter().find(|(symbol, _)| symbol == name).map(|&(_, value)| value);
        if name == self.variable { Some(x) } else { own.or((name == "x").then_some(x)) }
    }

    /// Each curve's label, and its value at any x. That is NaN where it has none.
    pub fn curves(&self) -> impl Iterator<Item = (&str, impl Fn(f64) -> f64)> {
        self.curves.iter().map(move |(label, curve)| {
            (label.as_str(), move |x| curve.value(&|name| self.symbol(name, x)).unwrap_or(f64::NAN))
        })
    }

    /// The name that all its series share, or else only their units.
    pub fn y_label(&self, plot: &Plot) -> String {
        match &self.series[..] {
            [first, ..] if plot.each_run.is_some() && !plot.title.is_empty() => {
                Axis { name: plot.title.clone(), ..first.axis.clone() }.label()
            }
            [only] => only.axis.label(),
            [first, ..]
                if plot.each_run.is_none()
                    && plot.y.iter().all(|measure| measure.quantity == plot.y[0].quantity) =>
            {
                Axis {
                    name: quantities::about(plot.y[0].quantity).0.to_owned(),
                    ..first.axis.clone()
                }
                .label()
            }
            all => {
                let mut units = Vec::from_iter(all.iter().map(|series| series.axis.unit.as_str()));
                units.dedup();
                units.join(", ")
            }
        }
    }
}

fn read(Axis { name, unit }: Axis, reading: Reading) -> Axis {
    let word = fit::about(reading);
    match reading {
        Reading::Period => Axis { name: format!("{word} of {name}"), unit: "s".to_owned() },
        Reading::Slope if unit.ends_with("/s") => {
            Axis { name: format!("{word} of {name}"), unit: unit + "²" }
        }
        Reading::Slope => Axis { name: format!("{word} of {name}"), unit: unit + "/s" },
        Reading::Amplitude => Axis { name: format!("{word} of {name}"), unit },
        _ => Axis { name: format!("{word} {name}"), unit },
    }
}
