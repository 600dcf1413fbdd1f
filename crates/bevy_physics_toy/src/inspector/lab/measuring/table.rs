//! The plots' and the gates' data as one CSV table, with their columns side by side.

use super::chart::{Axis, Chart};
use crate::inspector::{
    Inspector,
    lab::{document::Document, run::Run},
};
use bevy::prelude::*;
use physics_toy_files::csv_text;

#[derive(PartialEq)]
struct Column {
    heading: String,
    cells: Vec<String>,
}

fn numbers(heading: String, values: impl Iterator<Item = f64>) -> Column {
    let cell =
        |value: f64| if value.is_finite() { format!("{:?}", value + 0.0) } else { String::new() };
    Column { heading, cells: values.map(cell).collect() }
}

/// It is empty if nothing has been measured.
pub fn csv(world: &World) -> String {
    let mut columns = Vec::new();
    let mut last_x = None;
    for plot in &world.resource::<Document>().sheet.plots {
        let chart = Chart::of(world, plot);
        for (index, series) in chart.series.iter().enumerate() {
            let xs = || series.points.iter().map(|point| point[0]);
            let x = numbers(chart.x.label(), xs());
            if last_x.is_none_or(|last: usize| columns[last] != x) {
                last_x = Some(columns.len());
                columns.push(x);
            }
            columns.push(numbers(series.axis.label(), series.points.iter().map(|point| point[1])));
            if index + 1 == chart.series.len() {
                let heading = |label: &str| {
                    Axis { name: format!("curve {label}"), ..series.axis.clone() }.label()
                };
                columns.extend(
                    chart.curves().map(|(label, curve)| numbers(heading(label), xs().map(curve))),
                );
            }
        }
    }
    let speed = world.resource::<Inspector>().units.name("L/s");
    for (gate, number) in world.resource::<Run>().records.gates.iter().zip(1..) {
        let passes = || gate.passes.iter();
        let names = passes().map(|pass| csv_text(&pass.name)).collect();
        columns.push(numbers(format!("gate {number} time (s)"), passes().map(|pass| pass.seconds)));
        columns.push(Column { heading: format!("gate {number} body"), cells: names });
        columns.push(numbers(
            format!("gate {number} speed ({speed})"),
            passes().map(|pass| pass.speed),
        ));
    }

    let rows = columns.iter().map(|column| column.cells.len()).max().unwrap_or(0);
    let headings = Vec::from_iter(columns.iter().map(|column| csv_text(&column.heading))).join(",");
    let row = |index: usize| {
        Vec::from_iter(
            columns.iter().map(|column| column.cells.get(index).map_or("", String::as_str)),
        )
        .join(",")
    };
    let lines = [headings].into_iter().filter(|_| rows > 0).chain((0..rows).map(row));
    lines.map(|line| line + "\n").collect()
}
