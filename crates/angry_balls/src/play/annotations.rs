//! What is written and marked on a sketch: labels, names, formulas' paths and seekers' targets.

use super::view::View;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Stroke};
use bevy_physics_toy::{prelude::*, scene::RunningScene};

/// The most of each kind of mark.
const MOST: usize = 40;

/// The points on a formula's path.
const PATH_POINTS: u16 = 160;

const TEXT: Color32 = Color32::from_gray(190);
const GUIDE: Stroke = Stroke { width: 1.0, color: Color32::from_gray(150) };

pub fn draw(painter: &egui::Painter, world: &mut World) {
    let view = *world.resource::<View>();
    let zoom = painter.ctx().zoom_factor();
    let on_screen = |point: Vec2| Pos2::from((view.to_pixel(point) / zoom).to_array());
    let in_sight = |point: &Pos2| painter.clip_rect().expand(200.0).contains(*point);

    for formula in world.query::<&Formula>().iter(world).take(MOST) {
        let seconds = formula.until.unwrap_or(formula.x.period.max(formula.y.period));
        let at = |step| {
            on_screen(
                formula.position_at(seconds * f64::from(step) / f64::from(PATH_POINTS)).as_vec2(),
            )
        };
        // Every other piece, which makes dashes.
        let dashes = (0..PATH_POINTS).step_by(2).map(|step| [at(step), at(step + 1)]);
        painter.extend(
            dashes
                .filter(|ends| ends.iter().all(in_sight))
                .map(|ends| egui::Shape::line_segment(ends, GUIDE)),
        );
    }
    for target in world
        .query::<&Seek>()
        .iter(world)
        .take(MOST)
        .map(|seek| on_screen(seek.target))
        .filter(in_sight)
    {
        painter.circle_stroke(target, 7.0, GUIDE);
    }
    for (name, ball, transform) in
        world.query::<(&Name, &Ball, &Transform)>().iter(world).take(MOST)
    {
        let above = on_screen(transform.translation.truncate() + Vec2::Y * ball.radius)
            - egui::vec2(0.0, 4.0);
        if in_sight(&above) {
            let text = painter.layout_no_wrap(name.to_string(), FontId::proportional(12.0), TEXT);
            let place = Align2::CENTER_BOTTOM.anchor_size(above, text.size());
            painter.rect_filled(place.expand(1.5), 3.0, Color32::from_black_alpha(150));
            painter.galley(place.min, text, TEXT);
        }
    }
    for label in world.resource::<RunningScene>().scene().show().labels.iter().take(10 * MOST) {
        painter.text(
            on_screen(label.position),
            Align2::CENTER_CENTER,
            &label.text,
            FontId::proportional(14.0),
            TEXT,
        );
    }
}
