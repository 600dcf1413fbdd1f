//! Shows a newcomer how to aim and shoot, with a finger that moves over the table.

use crate::{
    modes::pool::{Library, actions, camera::Rig, hand::Hold, session::Session},
    shell::{theme, view::View},
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2};

/// How long each of its two steps is shown, in seconds.
const STEP: f64 = 2.6;

/// The finger's radius, and how far it moves, in points.
const FINGER: f32 = 13.0;
const STROKE: f32 = 60.0;

/// It is there until the player's first shot.
#[derive(Resource, Default)]
pub struct FirstLesson {
    /// When it was first drawn, in egui's seconds.
    since: Option<f64>,
    has_aimed: bool,
}

/// Call it once the player's games have been found.
pub fn offer(world: &mut World) {
    if !world.resource::<Library>().has_shots() {
        world.init_resource::<FirstLesson>();
    }
}

pub fn show(ui: &egui::Ui, world: &mut World) {
    let session = world.resource::<Session>();
    if session.last_shot.is_some() && session.shared.is_none() {
        world.remove_resource::<FirstLesson>();
    }
    let (hold, may_aim) = (*world.resource::<Hold>(), actions::may_aim(world));
    let Some(mut lesson) = world.get_resource_mut::<FirstLesson>().filter(|_| may_aim) else {
        return;
    };
    lesson.has_aimed |= matches!(hold, Hold::Aim | Hold::Turn { .. } | Hold::Touched { .. });
    let now = ui.input(|input| input.time);
    let steps = (now - *lesson.since.get_or_insert(now)) / STEP;
    let is_pulling = lesson.has_aimed || steps % 2.0 >= 1.0;
    if hold == Hold::Nothing {
        draw(ui, world, is_pulling, steps.fract() as f32);
    }
}

/// `share` is how much of the step has passed.
fn draw(ui: &egui::Ui, world: &World, is_pulling: bool, share: f32) -> Option<()> {
    let (session, rig) = (world.resource::<Session>(), world.resource::<Rig>());
    let eye = rig.eye(*world.resource());
    let on_screen = |point: Vec2| {
        let pixel = eye.to_pixel(point.extend(0.05))? / ui.ctx().zoom_factor();
        Some(Pos2::new(pixel.x, pixel.y))
    };
    let ahead = |metres: f32| {
        on_screen(session.game.cue_ball().as_vec2() + session.shot.direction * metres)
    };
    let room = world.resource::<View>().space;
    let room = egui::Rect::from_min_max(room.min.to_array().into(), room.max.to_array().into())
        / ui.ctx().zoom_factor();
    let back = (ahead(-0.1)? - ahead(0.0)?).normalized();
    let moved = EaseFunction::SmoothStep.sample_clamped((share - 0.2) / 0.5);
    let (from, way, words) = if is_pulling {
        let grip = ahead(-0.13 - 0.17 * eye.flatness)?;
        (grip, back, "2. Pull the stick back, and let go")
    } else {
        let words =
            if rig.is_above() { "1. Press on the cloth to aim" } else { "1. Drag sideways to aim" };
        (ahead(0.45)? - back.rot90() * 0.5 * STROKE, back.rot90(), words)
    };
    let finger = from + way * STROKE * moved;

    let painter = ui.painter().with_clip_rect(room);
    let is_down = (0.12..0.8).contains(&share);
    painter.arrow(from, way * (STROKE + 2.0 * FINGER), (2.0, theme::ACCENT));
    let (radius, strength) = if is_down { (FINGER, 190) } else { (1.4 * FINGER, 50) };
    painter.circle(finger, radius, Color32::from_white_alpha(strength), (2.0, Color32::WHITE));

    // It lies beside the stick, and on the screen.
    let text = painter.layout(
        words.to_owned(),
        FontId::proportional(17.0),
        Color32::WHITE,
        room.width() - 40.0,
    );
    let is_upright = back.y.abs() > back.x.abs();
    let above = if is_pulling && is_upright { ahead(0.0)? } else { from.min(from + way * STROKE) };
    let wanted = Align2::CENTER_BOTTOM.anchor_size(Pos2::new(from.x, above.y - 40.0), text.size());
    let balls = session.game.layout.iter().filter_map(|(_, centre)| on_screen(centre.as_vec2()));
    let in_view: Vec<_> = balls.chain([from, from + way * STROKE]).collect();
    let place = clear_place(wanted, room.shrink(16.0), &in_view);
    painter.rect_filled(place.expand2(egui::vec2(11.0, 7.0)), 8.0, Color32::from_black_alpha(205));
    painter.galley(place.min, text, Color32::WHITE);
    Some(())
}

/// The nearest place above or below `wanted`, inside `room`, that hides the fewest of `points`.
fn clear_place(wanted: egui::Rect, room: egui::Rect, points: &[Pos2]) -> egui::Rect {
    let shifted = |down: f32| {
        let corner = (wanted.min + egui::vec2(0.0, down)).min(room.max - wanted.size());
        egui::Rect::from_min_size(corner.max(room.min), wanted.size())
    };
    (0..12)
        .flat_map(|step| [-20.0, 20.0].map(|down| shifted(down * step as f32)))
        .min_by_key(|place| points.iter().filter(|&&at| place.expand(22.0).contains(at)).count())
        .unwrap_or(wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_move_off_a_ball_and_stay_on_the_screen() {
        let room = egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(390.0, 700.0));
        let wanted = egui::Rect::from_min_size(Pos2::new(50.0, 10.0), egui::vec2(230.0, 20.0));
        assert_eq!(clear_place(wanted, room, &[Pos2::new(100.0, 400.0)]), wanted);
        let moved = clear_place(wanted, room, &[wanted.center()]);
        assert!(room.contains_rect(moved) && moved.distance_to_pos(wanted.center()) > 20.0);
    }
}
