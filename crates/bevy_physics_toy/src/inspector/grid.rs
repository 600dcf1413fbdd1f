//! Squared paper and a scale, drawn over the scene.

use super::{Units, field::figures, stage::Stage};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Stroke};

/// The least space between two lines, and the least length of the scale, in points.
const LEAST_SQUARE: f64 = 14.0;
const LEAST_SCALE: f64 = 60.0;

const FINE: Color32 = Color32::from_rgba_premultiplied(9, 10, 13, 13);
const BOLD: Color32 = Color32::from_rgba_premultiplied(22, 25, 32, 32);
const INK: Color32 = Color32::from_gray(190);

/// The least of 1, 2 and 5 times a power of ten that is as large as this.
pub(super) fn round_step(least: f64) -> f64 {
    let power = 10_f64.powi(least.log10().floor() as i32);
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
    steps.find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// The part of the world that is in sight.
pub(super) fn in_sight(stage: &Stage) -> Option<Rect> {
    let screen = stage.painter.clip_rect();
    Some(Rect::from_corners(stage.to_world(screen.min)?, stage.to_world(screen.max)?))
        .filter(|_| screen.is_positive())
}

/// The side of a square, and of a bold one, which is as long as the scale.
pub(super) fn squares(stage: &Stage) -> Option<[f64; 2]> {
    let point = f64::from(stage.lengths_per_point(in_sight(stage)?.center()));
    let bold = round_step(LEAST_SCALE * point);
    // A bold square of 2 is cut into halves or fifths, as are those of 1 and 5.
    let fine = [10.0, 5.0, 4.0].map(|parts| bold / parts).into_iter().find(|&side| {
        side >= LEAST_SQUARE * point && (round_step(0.999 * side) / side - 1.0).abs() < 1e-6
    });
    Some([fine.unwrap_or(bold / 5.0), bold]).filter(|_| bold.is_normal())
}

pub(super) fn draw(stage: &Stage, units: Units, has_fine_lines: bool) {
    let (Some(sight), Some([fine, bold])) = (in_sight(stage), squares(stage)) else { return };
    let papers = [(bold, BOLD), (fine, FINE)];
    for (side, color) in papers.into_iter().take(1 + usize::from(has_fine_lines)) {
        for axis in 0..2 {
            let first = (f64::from(sight.min[axis]) / side).ceil();
            let places = (0..400).map(|index| ((first + f64::from(index)) * side) as f32);
            for place in places.take_while(|&place| place <= sight.max[axis]) {
                let mut ends = [sight.min, sight.max];
                ends.iter_mut().for_each(|end| end[axis] = place);
                stage.line(ends, Stroke::new(1.0, color));
            }
        }
    }

    let left = stage.painter.clip_rect().left_bottom() + egui::vec2(12.0, -12.0);
    let right = left + egui::vec2(bold as f32 / stage.lengths_per_point(sight.center()), 0.0);
    let up = egui::vec2(0.0, -5.0);
    stage.painter.line(vec![left + up, left, right, right + up], Stroke::new(1.5, INK));
    let words = format!("{} {}", figures(bold), units.length);
    let font = FontId::proportional(13.0);
    stage.painter.text(left.lerp(right, 0.5) + up, Align2::CENTER_BOTTOM, words, font, INK);
}
