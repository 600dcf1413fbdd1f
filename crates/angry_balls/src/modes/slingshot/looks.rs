//! What is drawn over the bodies: the sling, faces, grain and cracks, the path, and points as they are won.

use super::{
    hand::Hand,
    levels::Course,
    round::{self, Bomb, FUSE, Flying, Target, Waiting},
    wear::{Stuff, Wear},
};
use crate::shell::view::View;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};
use bevy_physics_toy::prelude::*;

/// How long points show where they were won, in seconds.
const POPUP_SECONDS: f64 = 1.1;
const INK: Color32 = Color32::from_rgb(34, 24, 28);
const BARK: Color32 = Color32::from_rgb(74, 44, 22);
const TIMBER: Color32 = Color32::from_rgb(142, 92, 48);

/// When and where points were won, and how many.
#[derive(Resource, Default)]
pub struct Popups(pub Vec<(f64, Vec2, u32)>);

/// Draws in a space of the world's, whose origin and unit vector along x these are.
#[derive(Clone, Copy)]
struct Pen<'a> {
    painter: &'a egui::Painter,
    view: View,
    origin: Vec2,
    unit: Vec2,
}

impl Pen<'_> {
    fn at(self, point: Vec2) -> egui::Pos2 {
        let pixel = self.view.to_pixel(self.origin + self.unit.rotate(point));
        egui::pos2(pixel.x, pixel.y) / self.painter.ctx().zoom_factor()
    }

    fn points(self, length: f32) -> f32 {
        length * self.unit.length() / self.view.lengths_per_pixel / self.painter.ctx().zoom_factor()
    }

    fn line(self, points: &[Vec2], width: f32, color: Color32) {
        let points = points.iter().map(|&point| self.at(point)).collect();
        self.painter.line(points, Stroke::new(self.points(width), color));
    }

    fn dot(self, centre: Vec2, radius: f32, color: Color32) {
        self.painter.circle_filled(self.at(centre), self.points(radius), color);
    }

    /// A line with round ends and bends.
    fn limb(self, points: &[Vec2], width: f32, color: Color32) {
        points.windows(2).for_each(|ends| self.line(ends, width, color));
        points.iter().for_each(|&point| self.dot(point, 0.5 * width, color));
    }
}

pub fn draw(painter: &egui::Painter, world: &mut World) {
    let pen = Pen { painter, view: *world.resource(), origin: Vec2::ZERO, unit: Vec2::X };
    let now = world.resource::<PhysicsClock>().seconds();
    world
        .resource_mut::<Popups>()
        .0
        .retain(|(time, ..)| (0.0..POPUP_SECONDS).contains(&(now - time)));
    for (block, wear, place) in world.query::<(&Block, &Wear, &Transform)>().iter(world) {
        let pen =
            Pen { origin: place.translation.truncate(), unit: place.right().truncate(), ..pen };
        block.parts.iter().for_each(|part| texture(pen, part, wear));
    }
    let hand = world.resource::<Hand>();
    hand.trace.iter().for_each(|&point| pen.dot(point, 0.07, Color32::from_white_alpha(210)));
    for (&point, count) in hand.path.iter().step_by(3).zip(0_u8..).skip(1) {
        let radius = (0.13 - 0.006 * f32::from(count)).max(0.05);
        pen.dot(point, radius + 0.03, Color32::from_black_alpha(90));
        pen.dot(point, radius, Color32::WHITE);
    }
    sling(pen, world);
    let mut balls = world.query_filtered::<(&Ball, &Transform, &Velocity, Option<&Wear>, Option<&Flying>, Has<Bomb>), Or<(With<Target>, With<Waiting>, With<Flying>)>>();
    for (ball, place, velocity, wear, flight, is_bomb) in balls.iter(world) {
        let lean = Vec2::from_angle((0.04 * velocity.y).clamp(-0.5, 0.5));
        let pen = Pen { origin: place.translation.truncate(), unit: lean * ball.radius, ..pen };
        match wear {
            Some(wear) => smug_face(pen, wear, now),
            None => angry_face(pen, is_bomb),
        }
        if is_bomb {
            let burnt =
                flight.and_then(|flight| flight.since_landing()).map(|seconds| seconds / FUSE);
            let tip = vec2(-0.2, 0.95).lerp(vec2(-0.55, 1.5), 1.0 - burnt.unwrap_or(0.0).min(1.0));
            pen.limb(&[vec2(-0.2, 0.95), tip], 0.16, TIMBER);
            pen.dot(
                tip,
                if burnt.is_some() { 0.35 } else { 0.14 },
                Color32::from_rgb(255, 200, 60),
            );
        }
    }
    for &(time, place, points) in &world.resource::<Popups>().0 {
        let age = ((now - time) / POPUP_SECONDS) as f32;
        let font = egui::FontId::proportional(if points >= 1000 { 26.0 } else { 15.0 });
        for (offset, color) in [(1.5, INK), (0.0, Color32::WHITE)] {
            let at = pen.at(place + Vec2::Y * (0.4 + age)) + egui::Vec2::splat(offset);
            painter.text(
                at,
                egui::Align2::CENTER_CENTER,
                points,
                font.clone(),
                color.gamma_multiply(1.0 - age * age),
            );
        }
    }
}

fn sling(pen: Pen, world: &World) {
    let course = world.resource::<Course>();
    let radius =
        round::loaded(world).and_then(|ball| world.get::<Ball>(ball)).map(|ball| ball.radius);
    let pen = Pen { origin: course.sling, ..pen };
    let hand = world.resource::<Hand>();
    // The leather lies round the back of the ball, or under it while the sling is slack.
    let leather = radius.map_or([-0.12, 0.0, 0.12].map(|x| vec2(x, -0.2)), |radius| {
        let centre = hand.pouch(course, radius) - course.sling;
        let back = if hand.is_drawn() { centre.normalize_or_zero() } else { Vec2::NEG_Y };
        [-0.8, 0.0, 0.8].map(|angle| centre + 1.05 * radius * Vec2::from_angle(angle).rotate(back))
    });
    let tips = [vec2(-0.66, 0.1), vec2(0.66, 0.1)];
    let fork = vec2(0.0, -1.05);
    for (width, color) in [(0.27, BARK), (0.17, TIMBER)] {
        pen.limb(&[vec2(0.0, course.ground - course.sling.y), fork], width + 0.05, color);
        tips.iter().for_each(|&tip| pen.limb(&[fork, vec2(0.85 * tip.x, -0.6), tip], width, color));
    }
    for (tip, end) in tips.into_iter().zip([leather[0], leather[2]]) {
        pen.limb(&[tip - 0.08 * Vec2::Y, end], 0.1 / (1.0 + 0.4 * end.length()), INK);
    }
    pen.limb(&leather, 0.15, BARK);
}

/// The pen's unit is the ball's radius, as it is for the next.
fn angry_face(pen: Pen, is_dark: bool) {
    let brow = if is_dark { Color32::from_rgb(235, 120, 50) } else { INK };
    for side in [-1.0, 1.0] {
        let eye = vec2(0.22 + 0.3 * side, 0.1);
        pen.dot(eye, 0.25, Color32::WHITE);
        pen.dot(eye + vec2(0.08, -0.02), 0.11, INK);
        pen.line(&[eye + vec2(-0.27 * side, 0.13), eye + vec2(0.3 * side, 0.38)], 0.2, brow);
    }
    pen.line(
        &[vec2(-0.05, -0.5), vec2(0.1, -0.39), vec2(0.35, -0.39), vec2(0.5, -0.5)],
        0.11,
        brow,
    );
}

fn smug_face(pen: Pen, wear: &Wear, now: f64) {
    let is_hurt = wear.share > 0.1;
    let is_blinking = (now + 0.7 * wear.seed as f64) % 3.5 > 3.35;
    for side in [-1.0, 1.0] {
        let eye = vec2(-0.12 + 0.33 * side, 0.2);
        if is_blinking {
            pen.line(&[eye - 0.2 * Vec2::X, eye + 0.2 * Vec2::X], 0.09, INK);
        } else {
            pen.dot(eye, if is_hurt { 0.3 } else { 0.24 }, Color32::WHITE);
            pen.dot(eye - 0.08 * Vec2::X, 0.11, INK);
        }
    }
    if is_hurt {
        pen.dot(vec2(-0.12, -0.42), 0.18, INK);
    } else {
        pen.line(
            &[vec2(-0.5, -0.27), vec2(-0.3, -0.45), vec2(0.0, -0.48), vec2(0.35, -0.24)],
            0.1,
            INK,
        );
    }
}

fn texture(pen: Pen, part: &BlockPart, wear: &Wear) {
    let edge = match wear.stuff {
        Stuff::Glass => Color32::from_rgb(30, 110, 160),
        Stuff::Wood => BARK,
        _ => Color32::from_gray(58),
    };
    for corners in part.loops() {
        let points = corners.into_iter().map(|corner| pen.at(corner)).collect();
        pen.painter.add(egui::Shape::closed_line(points, Stroke::new(pen.points(0.035), edge)));
    }
    let mut rng = PhysicsRng::seeded(wear.seed);
    // A box that is inside the part, with its longer side along x.
    let (centre, heading, half) = match *part {
        BlockPart::Rectangle { centre, size, angle } => {
            (centre, Vec2::from_angle(angle), 0.5 * size)
        }
        _ => {
            let corners = part.loops().into_iter().next().unwrap_or_default();
            let centre = corners.iter().sum::<Vec2>() / corners.len().max(1) as f32;
            let bounds =
                corners.iter().fold(Rect::EMPTY, |bounds, &corner| bounds.union_point(corner));
            (centre, Vec2::X, 0.22 * bounds.size())
        }
    };
    let (heading, half) =
        if half.y > half.x { (heading.perp(), half.yx()) } else { (heading, half) };
    let pen =
        Pen { origin: pen.origin + pen.unit.rotate(centre), unit: pen.unit.rotate(heading), ..pen };
    let mut spot = |reach: f32| vec2(rng.between(-reach, reach), rng.between(-reach, reach)) * half;
    match wear.stuff {
        Stuff::Wood => {
            for across in [-0.5, 0.0, 0.5] {
                let [from, to] = [-0.6, 0.6]
                    .map(|along| vec2(along, across) * half + spot(0.3) * vec2(1.0, 0.4));
                pen.line(&[from, to], 0.025, Color32::from_rgba_unmultiplied(110, 62, 20, 110));
            }
        }
        Stuff::Glass => {
            for (along, width) in [(-0.45, 0.07), (-0.2, 0.03)] {
                let (middle, slant) = (vec2(along * half.x, 0.0), vec2(0.4, 0.7) * half.y);
                pen.line(&[middle - slant, middle + slant], width, Color32::from_white_alpha(210));
            }
        }
        _ => {
            for shade in [Color32::from_black_alpha(45), Color32::from_white_alpha(45)].repeat(4) {
                pen.dot(spot(0.75), (0.2 * half.y).min(0.07), shade);
            }
        }
    }
    for crack in 0..(4.0 * wear.share.min(1.0) + 0.7) as u8 {
        let (along, side) = (spot(0.7).x, if crack % 2 == 0 { 1.0 } else { -1.0 });
        let zigzag = [1.0, 0.5, 0.0, -0.6].map(|across| {
            vec2(along + spot(0.6).y.clamp(-0.25 * half.x, 0.25 * half.x), side * across * half.y)
        });
        pen.line(&zigzag, 0.035, INK.gamma_multiply(0.8));
    }
}
