//! Energy and momentum over time.

use super::{Inspector, Tab, field::figures, grid::round_step, units::ENERGY};
use crate::{
    pipeline::PhysicsStats,
    queries::Totals,
    schedule::{PhysicsClock, stages::BeforeTick},
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot};
use std::collections::VecDeque;

/// How far back the plots reach, and the least time between their points, in seconds.
const SPAN: f64 = 15.0;
const SPACING: f64 = 0.015;

/// Nothing is sampled while the inspector is folded, nor more bodies than this unless the plots show.
const MOST_BODIES_UNSEEN: usize = 5000;

const ORANGE: Color32 = Color32::from_rgb(255, 160, 70);
const BLUE: Color32 = Color32::from_rgb(100, 170, 255);
const WHITE: Color32 = Color32::from_gray(235);

type Series = (&'static str, Color32, fn(&Totals) -> f64);

struct Chart {
    title: &'static str,
    dimension: &'static str,
    /// What the figures take in.
    caption: &'static str,
    series: &'static [Series],
}

const CHARTS: [Chart; 3] = [
    Chart {
        title: "Energy",
        dimension: ENERGY,
        caption: "Kinetic includes spin. Potential is gravity's alone, from 0 at the origin. The \
                  total is their sum.",
        series: &[
            ("kinetic", ORANGE, |totals| totals.kinetic_energy),
            ("potential", BLUE, |totals| totals.potential_energy),
            ("total", WHITE, Totals::energy),
        ],
    },
    Chart {
        title: "Momentum",
        dimension: "M·L/s",
        caption: "Of all the bodies together.",
        series: &[
            ("x", ORANGE, |totals| totals.momentum.x),
            ("y", BLUE, |totals| totals.momentum.y),
        ],
    },
    Chart {
        title: "Angular momentum",
        dimension: "M·L²/s",
        caption: "Anticlockwise, with spin included.",
        series: &[("about the origin", WHITE, |totals| totals.angular_momentum)],
    },
];

/// By simulated seconds, oldest first.
#[derive(Resource, Default)]
pub(super) struct Samples(VecDeque<(f64, Totals)>);

pub(super) fn plugin(app: &mut App) {
    let is_wanted = |inspector: Res<Inspector>, stats: Res<PhysicsStats>| {
        let is_cheap = stats.balls + stats.blocks <= MOST_BODIES_UNSEEN;
        inspector.open && !inspector.is_lab && (is_cheap || inspector.tab == Tab::Plots)
    };
    app.init_resource::<Samples>().add_systems(BeforeTick, sample.run_if(is_wanted));
}

fn sample(world: &mut World) {
    let now = world.resource::<PhysicsClock>().seconds();
    world.resource_scope(|world, mut samples: Mut<Samples>| {
        // Time may have stepped back.
        while samples.0.pop_back_if(|(time, _)| *time > now).is_some() {}
        while samples.0.pop_front_if(|(time, _)| *time < now - SPAN).is_some() {}
        if samples.0.back().is_none_or(|(time, _)| now - time >= SPACING) {
            samples.0.push_back((now, Totals::of_all(world)));
        }
    });
}

pub(super) fn show(ui: &mut egui::Ui, world: &mut World) {
    let now = (world.resource::<PhysicsClock>().seconds(), Totals::of_all(world));
    let past = world.resource::<Samples>().0.iter().take_while(|(time, _)| *time < now.0);
    let units = world.resource::<Inspector>().units;
    // Nothing here is pressed, so its rows need not be a finger high.
    ui.spacing_mut().interact_size.y = 0.0;
    for Chart { title, dimension, caption, series } in CHARTS {
        ui.strong(format!("{title}, {}", units.name(dimension)));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 10.0;
            for (name, color, value) in series {
                let text = egui::RichText::new(format!("{name} {}", figures(value(&now.1))));
                ui.add(egui::Label::new(text.size(12.0).color(*color)).extend());
            }
        });
        let plot =
            Plot::new(title).height(118.0).allow_drag(false).allow_zoom(false).allow_scroll(false);
        // With no zero in sight, a constant's last digits would fill the plot.
        let plot = plot.allow_boxed_zoom(false).include_y(0.0).include_x(now.0.max(1.0));
        let seconds = AxisHints::new_x()
            .label_spacing(24.0..=30.0)
            .formatter(|mark, _| format!("{} s", figures(mark.value)));
        let values = AxisHints::new_y()
            .label_spacing(12.0..=14.0)
            .min_thickness(34.0)
            .formatter(|mark, _| figures(mark.value));
        let plot =
            plot.sense(egui::Sense::hover()).x_grid_spacer(round_steps).y_grid_spacer(round_steps);
        plot.custom_x_axes(vec![seconds]).custom_y_axes(vec![values]).show(ui, |plot| {
            for &(name, color, value) in series {
                let points =
                    past.clone().chain([&now]).map(|(time, totals)| [*time, value(totals)]);
                plot.line(Line::new(name, points.collect::<Vec<_>>()).color(color));
            }
        });
        ui.label(egui::RichText::new(caption).weak().size(11.5));
        ui.add_space(4.0);
    }
}

/// A few lines, at multiples of 1, 2 or 5 times a power of ten.
pub(super) fn round_steps(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let step_size = round_step((high - low) / 5.0);
    let values = (0..6_u8).map(|index| ((low / step_size).ceil() + f64::from(index)) * step_size);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
}
