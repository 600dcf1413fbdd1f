//! Draws the plots.

use super::{button, note, plot_settings, sign_button};
use crate::{
    inspector::{
        editor::capitalised,
        field::figures,
        lab::{
            Lab,
            document::{self, Document},
            keeping::export,
            measuring::{
                chart::Chart,
                fit::{Point, range},
                precise,
            },
            run::{self, Run},
            sweep::{self, Sweep},
        },
        layout,
        plots_tab::round_steps,
    },
    scene::sheet::{Plot, Quantity},
    schedule::PhysicsClock,
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText};
use egui_plot::{AxisHints, Line, LineStyle, PlotUi, Points, VLine};

const HEIGHT: f32 = 190.0;

/// A line is drawn through at most about this many points, and a curve through this many.
const MOST_POINTS: usize = 1500;
const CURVE_POINTS: u16 = 240;

const MEASURED: [Color32; 4] = [
    Color32::from_rgb(255, 160, 70),
    Color32::from_rgb(100, 180, 255),
    Color32::from_rgb(130, 225, 140),
    Color32::from_rgb(235, 130, 220),
];
const TEXTBOOK: [Color32; 2] = [Color32::from_gray(235), Color32::from_rgb(250, 235, 150)];
const FITTED: Color32 = Color32::from_rgb(120, 240, 220);

pub fn show_all(ui: &mut egui::Ui, world: &mut World, can_change: bool) {
    for (index, plot) in world.resource::<Document>().sheet.plots.clone().into_iter().enumerate() {
        ui.separator();
        let chart = Chart::of(world, &plot);
        let is_removed = ui.push_id(("plot", index), |ui| {
            let buttons = |ui: &mut egui::Ui| {
                [
                    can_change && sign_button(ui, "🗙", "Remove the plot").clicked(),
                    button(ui, "Enlarge").clicked(),
                ]
            };
            let (_, [is_removed, is_enlarged]) = egui::Sides::new().shrink_left().truncate().show(
                ui,
                |ui| ui.strong(title(&plot, &chart)),
                buttons,
            );
            if is_enlarged {
                world.resource_mut::<Lab>().enlarged = Some(index);
            }
            draw(ui, world, &plot, &chart, HEIGHT, 1.0);
            key(ui, world, &plot, &chart, 12.0);
            sweep_buttons(ui, world, &plot);
            if can_change {
                egui::CollapsingHeader::new("Axes, fit and curves")
                    .show_unindented(ui, |ui| plot_settings::show(ui, world, index));
            }
            is_removed
        });
        if is_removed.inner {
            return document::edit_sheet(world, |sheet| _ = sheet.plots.remove(index));
        }
    }
}

/// In place of the scene, with words that the back of a room can read.
pub fn show_enlarged(context: &egui::Context, world: &mut World, index: usize, scene: egui::Rect) {
    let plot = world.resource::<Document>().sheet.plots[index].clone();
    let chart = Chart::of(world, &plot);
    let zoom = (scene.width().min(1.3 * scene.height()) / 520.0).clamp(1.0, 2.4);
    let area = egui::Area::new("enlarged plot".into())
        .fixed_pos(scene.min)
        .constrain(false)
        .fade_in(false);
    area.show(context, |ui| {
        ui.painter().rect_filled(scene, 0.0, ui.visuals().panel_fill);
        ui.expand_to_include_rect(scene);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(scene.shrink(8.0 * zoom)));
        ui.set_clip_rect(scene);
        layout::size_controls(ui);
        let heading = RichText::new(title(&plot, &chart)).strong().size(15.0 * zoom);
        let buttons =
            |ui: &mut egui::Ui| ["Close", "Export picture"].map(|name| button(ui, name).clicked());
        let (_, [is_closed, is_exported]) =
            egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(heading), buttons);
        if is_closed {
            world.resource_mut::<Lab>().enlarged = None;
        } else if is_exported {
            let egui::Rect { min, max } =
                ui.available_rect_before_wrap().expand(4.0) * context.zoom_factor();
            export::picture(world, Rect::new(min.x, min.y, max.x, max.y));
        }
        // The key was as high in the last frame.
        let id = ui.id().with("key");
        let below = ui.data(|data| data.get_temp(id)).unwrap_or(40.0);
        draw(ui, world, &plot, &chart, (ui.available_height() - below).max(60.0), zoom);
        let shown = ui.scope(|ui| key(ui, world, &plot, &chart, 12.0 * zoom));
        ui.data_mut(|data| data.insert_temp(id, shown.response.rect.height() + 8.0));
    });
}

fn title(plot: &Plot, chart: &Chart) -> String {
    let plain = || capitalised(&format!("{} against {}", chart.series[0].axis.name, chart.x.name));
    if plot.title.is_empty() { plain() } else { plot.title.clone() }
}

/// If there is one for each of several lines, it is a paler shade of that.
fn curve_colors(plot: &Plot) -> impl Iterator<Item = Color32> {
    let is_paired = plot.y.len() > 1 && plot.y.len() == plot.curves.len();
    let paler = MEASURED.map(|color| color.lerp_to_gamma(Color32::WHITE, 0.5));
    if is_paired { paler.to_vec() } else { TEXTBOOK.to_vec() }.into_iter().cycle()
}

/// The lowest and the highest of each stretch, so that no peak is lost.
fn thinned(points: &[Point]) -> Vec<Point> {
    let is_finite = |point: &&Point| (point[0] + point[1]).is_finite();
    let stretches = points.chunks((2 * points.len()).div_ceil(MOST_POINTS).max(1));
    let extremes = stretches.flat_map(|stretch| {
        let by_height =
            |one: &(usize, &Point), other: &(usize, &Point)| one.1[1].total_cmp(&other.1[1]);
        let all = || stretch.iter().filter(is_finite).enumerate();
        let mut both = [all().min_by(by_height), all().max_by(by_height)];
        both.sort_by_key(|point| point.map(|(index, _)| index));
        both.into_iter().flatten().map(|(_, &point)| point)
    });
    let mut thinned = Vec::from_iter(extremes);
    thinned.dedup();
    thinned
}

fn draw(ui: &mut egui::Ui, world: &mut World, plot: &Plot, chart: &Chart, height: f32, zoom: f32) {
    let now = world.resource::<PhysicsClock>().ticks() as usize;
    let measured =
        || chart.series.iter().flat_map(|series| series.points.iter().chain(&series.earlier));
    let mut xs = range(measured().map(|point| point[0]).chain(chart.domain.into_iter().flatten()));
    if xs[0] >= xs[1] {
        xs = if xs[0].is_finite() { [xs[0], xs[0] + 1.0] } else { [0.0, 1.0] };
    }
    let along = |[low, high]: [f64; 2]| {
        (0..=CURVE_POINTS)
            .map(move |step| low + (high - low) * f64::from(step) / f64::from(CURVE_POINTS))
    };
    let curves = Vec::from_iter(
        chart.curves().map(|(_, curve)| thinned(&Vec::from_iter(along(xs).map(|x| [x, curve(x)])))),
    );
    let [low, high] = range(measured().chain(curves.iter().flatten()).map(|point| point[1]));
    // Or a constant's last digits would fill the plot.
    let least = (1e-3 * low.abs().max(high.abs())).max(1e-6);
    let ys = if low <= high {
        [low.min(low.midpoint(high) - least), high.max(low.midpoint(high) + least)]
    } else {
        [0.0, 1.0]
    };
    if !(xs[1] - xs[0] + ys[1] - ys[0]).is_finite() || xs[1] - xs[0] < 1e-200 {
        return note(ui, "Its numbers are too large or too small to draw.");
    }

    let widened = |[low, high]: [f64; 2], share: f64| {
        [low - share * (high - low), high + share * (high - low)]
    };
    let [[left, right], [bottom, top]] = [widened(xs, 0.03), widened(ys, 0.08)];
    let font = egui::FontId::proportional(11.5 * zoom);
    let numbers = |hints: AxisHints<'static>, label: String, spacing: f32| {
        let hints =
            hints.label(RichText::new(label).font(font.clone())).tick_label_font(font.clone());
        hints
            .label_spacing(spacing * zoom..=1.2 * spacing * zoom)
            .formatter(|mark, _| figures(mark.value))
    };
    let widget = egui_plot::Plot::new("plot")
        .height(height)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .sense(if layout::is_for_fingers(ui.ctx()) {
            egui::Sense::click()
        } else {
            egui::Sense::click_and_drag()
        })
        .label_formatter(|hovered| {
            let (egui_plot::HoverPosition::NearDataPoint { position, .. }
            | egui_plot::HoverPosition::Elsewhere { position }) = hovered;
            Some(format!(
                "{} {}\n{} {}",
                figures(position.x),
                chart.x.unit,
                figures(position.y),
                chart.series[0].axis.unit
            ))
        })
        .x_grid_spacer(round_steps)
        .y_grid_spacer(round_steps)
        .custom_x_axes(vec![numbers(AxisHints::new_x(), chart.x.label(), 24.0)])
        .custom_y_axes(vec![
            numbers(AxisHints::new_y(), chart.y_label(plot), 12.0).min_thickness(34.0 * zoom),
        ]);
    let shown = widget.show(ui, |ui| {
        ui.set_plot_bounds(egui_plot::PlotBounds::from_min_max([left, bottom], [right, top]));
        draw_series(ui, plot, chart, now, zoom);
        for (points, color) in curves.into_iter().zip(curve_colors(plot)) {
            ui.line(
                Line::new("", points)
                    .color(color)
                    .width(1.2 * zoom)
                    .style(LineStyle::Dashed { length: 5.0 * zoom }),
            );
        }
        for fitted in chart.series.iter().filter_map(|series| series.fitted.as_ref()) {
            let points = Vec::from_iter(along(fitted.span).map(|x| [x, fitted.at(x)]));
            ui.line(Line::new("", points).color(FITTED).width(zoom));
        }
    });

    // The cursor is the run's own moment.
    if let Some(pointer) = shown.response.interact_pointer_pos().filter(|_| {
        plot.each_run.is_none() && (shown.response.clicked() || shown.response.dragged())
    }) {
        let distance = |&[x, y]: &Point| {
            let offset =
                shown.transform.position_from_point(&egui_plot::PlotPoint::new(x, y)) - pointer;
            if plot.x.quantity == Quantity::Time { offset.x.abs() } else { offset.length() }
        };
        let distances = chart.series[0]
            .points
            .iter()
            .map(distance)
            .zip(0..)
            .filter(|(distance, _)| distance.is_finite());
        if let Some((_, tick)) = distances.min_by(|one, other| one.0.total_cmp(&other.0)) {
            run::seek(world, tick);
        }
    }
}

fn draw_series(ui: &mut PlotUi, plot: &Plot, chart: &Chart, now: usize, zoom: f32) {
    for (series, color) in chart.series.iter().zip(MEASURED.into_iter().cycle()) {
        let faint = color.gamma_multiply(0.3);
        if plot.each_run.is_some() {
            ui.points(Points::new("", series.earlier.clone()).color(faint).radius(3.0 * zoom));
            ui.points(Points::new("", series.points.clone()).color(color).radius(3.5 * zoom));
            continue;
        }
        ui.line(Line::new("", thinned(&series.earlier)).color(faint).width(1.5 * zoom));
        ui.line(Line::new("", thinned(&series.points)).color(color).width(2.6 * zoom));
        if let Some(&point) =
            series.points.get(now).filter(|point| (point[0] + point[1]).is_finite())
        {
            if plot.x.quantity == Quantity::Time {
                ui.vline(VLine::new("", point[0]).color(Color32::from_white_alpha(70)));
            }
            ui.points(Points::new("", vec![point]).color(Color32::WHITE).radius(3.5 * zoom));
        }
    }
}

/// What each line is, its value at the cursor, and what was fitted.
fn key(ui: &mut egui::Ui, world: &World, plot: &Plot, chart: &Chart, size: f32) {
    let now = world.resource::<PhysicsClock>().ticks() as usize;
    let setting = world
        .resource::<Run>()
        .settings
        .iter()
        .find(|(symbol, _)| *symbol == chart.variable)
        .map(|&(_, value)| value);
    let at_cursor = |points: &[Point]| match setting.filter(|_| plot.each_run.is_some()) {
        Some(x) => {
            points.iter().find(|point| (point[0] - x).abs() <= 1e-5 * x.abs().max(1e-3)).copied()
        }
        None => points.get(now).filter(|_| plot.each_run.is_none()).copied(),
    };
    let [low, high] =
        range(chart.series.iter().flat_map(|series| &series.points).map(|point| point[1]));
    let value = |value: Option<f64>, unit: &str| {
        // A body at rest sinks into its floor by about so little.
        let shown =
            |value: f64| precise(if value.abs() < 1e-5 * (high - low) { 0.0 } else { value });
        let value = value.filter(|value| value.is_finite());
        value.map(|value| format!(": {} {unit}", shown(value))).unwrap_or_default()
    };
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.spacing_mut().item_spacing.y = 1.0;
        let mut line = |words: String, color: Color32| {
            _ = ui.add(egui::Label::new(RichText::new(words).color(color).size(size)).wrap())
        };
        let x = at_cursor(&chart.series[0].points)
            .map(|point| point[0])
            .or(setting.filter(|_| plot.each_run.is_some()));
        if plot.each_run.is_none() && plot.x.quantity != Quantity::Time {
            line(format!("{}{}", chart.x.name, value(x, &chart.x.unit)), Color32::GRAY);
        }
        for (series, color) in chart.series.iter().zip(MEASURED.into_iter().cycle()) {
            line(
                format!(
                    "{}{}",
                    series.axis.name,
                    value(at_cursor(&series.points).map(|point| point[1]), &series.axis.unit)
                ),
                color,
            );
            if let Some(fitted) = &series.fitted {
                line(
                    format!(
                        "fit: {}, within {:.0e}",
                        fitted.equation(&chart.variable),
                        fitted.scatter
                    ),
                    FITTED,
                );
            }
        }
        for ((label, curve), color) in chart.curves().zip(curve_colors(plot)) {
            line(format!("- - {label}{}", value(x.map(curve), &chart.series[0].axis.unit)), color);
        }
        chart
            .problems
            .iter()
            .for_each(|problem| line(problem.clone(), Color32::from_rgb(255, 143, 0)));
    });
}

fn sweep_buttons(ui: &mut egui::Ui, world: &mut World, plot: &Plot) {
    let Some(each_run) = &plot.each_run else { return };
    ui.horizontal(|ui| {
        if world.contains_resource::<Sweep>() {
            if button(ui, "Stop").clicked() {
                sweep::stop(world);
            }
        } else if button(ui, "Try them all")
            .on_hover_text("Runs it at values all along the slider")
            .clicked()
        {
            sweep::start(world, &each_run.against);
        }
        if button(ui, "Clear").clicked() {
            world.resource_mut::<Run>().points = default();
        }
        note(ui, "Each whole run adds a point.");
    });
}
