//! What is written and marked on a sketch: labels, names, pockets, formulas' paths, a velocity field and seekers'
//! targets.

use crate::shell::{theme, view::View};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Stroke};
use bevy_physics_toy::{prelude::*, scene::RunningScene};

/// The most of each kind of mark.
const MOST: usize = 40;

/// Where there are few balls, one that looks smaller than this gets a halo. In points.
const LEAST_RADIUS: f32 = 7.0;

/// The points on a formula's path.
const PATH_POINTS: u16 = 160;

/// The space between a velocity field's arrows, and the length of the longest, in points.
const ARROW_SPACING: f32 = 44.0;
const LONGEST_ARROW: f32 = 30.0;

/// The most lines by which a label is moved to find room.
const MOST_LINES_ASIDE: i8 = 6;

const FIELD: Stroke = Stroke { width: 1.0, color: Color32::from_rgb(70, 95, 140) };
const TEXT: Color32 = Color32::from_gray(190);
const GUIDE: Stroke = Stroke { width: 1.0, color: Color32::from_gray(150) };

pub fn draw(painter: &egui::Painter, world: &mut World) {
    let view = *world.resource::<View>();
    let zoom = painter.ctx().zoom_factor();
    let on_screen = |point: Vec2| Pos2::from((view.to_pixel(point) / zoom).to_array());
    let in_sight = |point: &Pos2| painter.clip_rect().expand(200.0).contains(*point);

    if let Ok(field) = world.query::<&VelocityField>().single(world) {
        draw_field(painter, field, view);
    }
    for pocket in world.get_resource::<TableTop>().iter().flat_map(|top| &top.pockets) {
        painter.circle_stroke(
            on_screen(pocket.centre),
            pocket.radius / (view.lengths_per_pixel * zoom),
            GUIDE,
        );
    }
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

    let mut balls = world.query_filtered::<(&Ball, &Paint, &Transform), Without<Lifespan>>();
    let few = Vec::from_iter(balls.iter(world).take(MOST + 1));
    for (ball, paint, transform) in few.iter().filter(|_| few.len() <= MOST) {
        if paint.style == PaintStyle::Solid
            && ball.radius / (view.lengths_per_pixel * zoom) < LEAST_RADIUS
        {
            let [red, green, blue] = paint.color.to_srgba().to_u8_array_no_alpha();
            let color = Color32::from_rgb(red, green, blue);
            let centre = on_screen(transform.translation.truncate());
            painter.circle(centre, LEAST_RADIUS + 3.0, color.gamma_multiply(0.2), (1.0, color));
        }
    }

    let mut taken = Vec::new();
    let size = if theme::is_phone_sized(painter.ctx()) { 12.0 } else { 14.0 };
    for label in world.resource::<RunningScene>().scene().show().labels.iter().take(10 * MOST) {
        let text = painter.layout_no_wrap(label.text.clone(), FontId::proportional(size), TEXT);
        let wanted = egui::Rect::from_center_size(on_screen(label.position), text.size());
        if let Some(place) = find_room(wanted, painter.clip_rect(), &mut taken) {
            painter.galley(place.min, text, TEXT);
        }
    }
    let mut named = world.query::<(&Name, &Ball, &Transform)>();
    let named = Vec::from_iter(named.iter(world).take(MOST));
    // A name that a crowd shares tells none of it apart.
    let is_own = |name: &Name| named.iter().filter(|(other, ..)| *other == name).count() == 1;
    for (name, ball, transform) in named.iter().filter(|(name, ..)| is_own(name)) {
        let top = on_screen(transform.translation.truncate() + Vec2::Y * ball.radius);
        let text = painter.layout_no_wrap(
            format!("{:.40}", name.as_str()),
            FontId::proportional(12.0),
            TEXT,
        );
        let wanted = Align2::CENTER_BOTTOM.anchor_size(top - egui::vec2(0.0, 4.0), text.size());
        let Some(place) = find_room(wanted, painter.clip_rect(), &mut taken) else { continue };
        if place.top() != wanted.top() {
            painter.line_segment([top, place.clamp(top)], GUIDE);
        }
        painter.rect_filled(place.expand(1.5), 3.0, Color32::from_black_alpha(150));
        painter.galley(place.min, text, TEXT);
    }
}

/// Takes the place nearest above or below `wanted` that is all in sight and clear of other labels.
/// A label that is out of sight, or finds no room, gets none.
fn find_room(
    wanted: egui::Rect,
    sight: egui::Rect,
    taken: &mut Vec<egui::Rect>,
) -> Option<egui::Rect> {
    if !wanted.is_finite() || !sight.expand(wanted.height()).intersects(wanted) {
        return None;
    }
    let inward =
        (sight.left() - wanted.left()).max(0.0) + (sight.right() - wanted.right()).min(0.0);
    let line = wanted.height() + 4.0;
    let lines = (0..=MOST_LINES_ASIDE).map(|up| -up).chain(1..=MOST_LINES_ASIDE);
    let mut places =
        lines.map(|lines| wanted.translate(egui::vec2(inward, f32::from(lines) * line)));
    let place = places.find(|place| {
        sight.y_range().contains(place.top())
            && sight.y_range().contains(place.bottom())
            && taken.iter().all(|other| !other.expand(3.0).intersects(*place))
    })?;
    taken.push(place);
    Some(place)
}

/// Arrows of the velocity that it gives at each place.
fn draw_field(painter: &egui::Painter, field: &VelocityField, view: View) {
    let zoom = painter.ctx().zoom_factor();
    let sight = painter.clip_rect();
    let cells = sight.size() / ARROW_SPACING;
    let mut arrows = Vec::new();
    for row in 0..cells.y as u16 {
        for column in 0..cells.x as u16 {
            let cell = egui::vec2(column.into(), row.into()) + egui::Vec2::splat(0.5);
            let point = sight.min + cell * ARROW_SPACING;
            let offset = view.to_world(vec2(point.x, point.y) * zoom) - field.centre;
            let velocity = field.flow + field.turn * offset.perp() + field.spread * offset;
            arrows.push((point, egui::vec2(velocity.x, -velocity.y)));
        }
    }
    let fastest = arrows.iter().map(|(_, velocity)| velocity.length()).fold(0.0, f32::max);
    for (point, velocity) in arrows {
        let span = velocity * LONGEST_ARROW / fastest;
        if span.is_finite() {
            painter.arrow(point - 0.5 * span, span, FIELD);
        }
    }
}
