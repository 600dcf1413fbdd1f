//! Draws the instruments, the strobe pictures and the free-body diagram.

use crate::{
    components::{Angle, Ball, Block, BlockPart},
    inspector::{
        Inspector,
        field::figures,
        grid,
        lab::{Lab, document::Document, measuring::free_body::Cause, run::Run, set_up::things},
        overlays,
        stage::Stage,
    },
    scene::sheet::{Instrument, InstrumentKind, Measure, Quantity, Strobe},
    schedule::PhysicsClock,
};
use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Shape, Stroke};

const RULER: Color32 = Color32::from_rgb(255, 214, 102);
const GATE: Color32 = Color32::from_rgb(255, 110, 140);
const FLASH: Color32 = Color32::from_rgba_premultiplied(150, 170, 200, 200);

/// A strobe shows its last so many.
const MOST_FLASHES: usize = 300;

/// The length of the largest force's arrow, in points.
const LONGEST_FORCE: f32 = 95.0;

pub fn color_of(cause: Cause) -> Color32 {
    match cause {
        Cause::Weight => Color32::from_rgb(255, 110, 100),
        Cause::Drag | Cause::Buoyancy => Color32::from_rgb(100, 190, 255),
        Cause::Normal | Cause::Impact => Color32::from_rgb(255, 225, 110),
        Cause::Friction => Color32::from_rgb(215, 150, 255),
        Cause::Joint => Color32::from_rgb(120, 230, 200),
        Cause::Other | Cause::Transient => Color32::from_gray(190),
    }
}

/// Words on a dark ground, kept in sight. Returns where.
pub fn tag(stage: &Stage, centre: Pos2, words: String, color: Color32) -> egui::Rect {
    let text = stage.painter.layout_no_wrap(words, FontId::proportional(14.0), color);
    let room = stage.painter.clip_rect().shrink2(0.5 * text.size() + egui::Vec2::splat(4.0));
    let is_near = stage.painter.clip_rect().expand(40.0).contains(centre) && room.is_positive();
    let place = Align2::CENTER_CENTER
        .anchor_size(if is_near { room.clamp(centre) } else { centre }, text.size());
    stage.painter.rect_filled(place.expand(3.0), 4.0, Color32::from_black_alpha(190));
    stage.painter.galley(place.min, text, color);
    place
}

/// What a ruler or a protractor says.
pub fn reading(world: &World, instrument: &Instrument) -> String {
    match instrument.points[..] {
        [one, corner, other] => {
            format!("{:.2}°", (one - corner).angle_to(other - corner).to_degrees().abs())
        }
        [from, to] => {
            format!("{} {}", figures(from.distance(to)), world.resource::<Inspector>().units.length)
        }
        _ => String::new(),
    }
}

pub fn draw(world: &World, stage: &Stage) {
    let sheet = &world.resource::<Document>().sheet;
    sheet.strobes.iter().for_each(|strobe| _ = draw_strobe(world, stage, strobe));
    let mut gates = 0;
    for (index, instrument) in sheet.instruments.iter().enumerate() {
        let points = Vec::from_iter(
            instrument.points.iter().filter_map(|point| stage.to_screen(point.as_vec2())),
        );
        let is_gate = instrument.kind == InstrumentKind::Gate;
        gates += usize::from(is_gate);
        let color = if is_gate { GATE } else { RULER };
        let is_selected = world.resource::<Lab>().selected_instrument == Some(index);
        let line = Stroke::new(if is_selected { 2.5 } else { 1.5 }, color);
        stage.painter.extend(points.array_windows().map(|&ends| Shape::line_segment(ends, line)));
        points.iter().for_each(|&point| _ = stage.painter.circle(point, 5.0, Color32::BLACK, line));
        match points[..] {
            [from, to] if is_gate => {
                let summary = world
                    .resource::<Run>()
                    .records
                    .gates
                    .get(gates - 1)
                    .and_then(|gate| gate.summary());
                let words = format!(
                    "Gate {gates}{}",
                    summary.map(|summary| format!(": {summary}")).unwrap_or_default()
                );
                tag(
                    stage,
                    (if from.y > to.y { from } else { to }) + egui::vec2(0.0, 22.0),
                    words,
                    color,
                );
            }
            [from, to] => {
                draw_graduations(
                    stage,
                    [from, to],
                    instrument.points[0].distance(instrument.points[1]),
                );
                tag(
                    stage,
                    from.lerp(to, 0.5) + 20.0 * (to - from).normalized().rot90(),
                    reading(world, instrument),
                    color,
                );
            }
            [one, corner, other] => {
                let start = (one - corner).angle();
                let turn = Vec2::new(one.x - corner.x, one.y - corner.y)
                    .angle_to(Vec2::new(other.x - corner.x, other.y - corner.y));
                let on_arc = |share: f32, radius: f32| {
                    corner + radius * egui::Vec2::angled(start + share * turn)
                };
                if turn.is_finite() {
                    stage.painter.line(
                        (0..=24_u8).map(|step| on_arc(f32::from(step) / 24.0, 44.0)).collect(),
                        line,
                    );
                    tag(stage, on_arc(0.5, 76.0), reading(world, instrument), color);
                }
            }
            _ => {}
        }
    }
    draw_free_body(world, stage);
}

fn draw_graduations(stage: &Stage, [from, to]: [Pos2; 2], length: f64) {
    let Some([side, _]) = grid::squares(stage) else { return };
    let across = 6.0 * (to - from).normalized().rot90();
    let shares =
        (0..300_u16).map(|step| f64::from(step) * side / length).take_while(|&share| share <= 1.0);
    let places = shares.map(|share| from.lerp(to, share as f32));
    stage
        .painter
        .extend(places.map(|place| Shape::line_segment([place, place - across], (1.0, RULER))));
}

fn draw_strobe(world: &World, stage: &Stage, strobe: &Strobe) -> Option<()> {
    let body = world.entity(*things::named(world, &strobe.of).first()?);
    let records = &world.resource::<Run>().records;
    let tracks = [Quantity::X, Quantity::Y, Quantity::Angle]
        .map(|quantity| records.values(&Measure { of: strobe.of.clone(), quantity }));
    let last = (world.resource::<PhysicsClock>().seconds() / strobe.interval + 1e-6) as usize;
    let centre = body.get::<Angle>().map_or(Vec2::ZERO, |angle| angle.centre.as_vec2());
    let loops = Vec::from_iter(
        body.get::<Block>().into_iter().flat_map(|block| &block.parts).flat_map(BlockPart::loops),
    );
    for flash in last.saturating_sub(MOST_FLASHES)..=last {
        let tick = flash as f64 * strobe.interval / records.tick;
        let [x, y, degrees] = tracks.each_ref().map(|track| {
            let before = *track.get(tick as usize)?;
            Some(
                before
                    + (track.get((tick as usize).saturating_add(1)).unwrap_or(&before) - before)
                        * tick.fract(),
            )
        });
        let place = DVec2::new(x?, y?).as_vec2();
        let Some(middle) = stage.to_screen(place) else { continue };
        stage.painter.circle_filled(middle, 1.5, FLASH);
        if let Some(ball) = body.get::<Ball>() {
            stage.painter.circle_stroke(
                middle,
                ball.radius / stage.lengths_per_point(place),
                (1.0, FLASH),
            );
        }
        let heading = Vec2::from_angle(degrees?.to_radians() as f32);
        for corners in &loops {
            let corners = corners
                .iter()
                .filter_map(|&corner| stage.to_screen(place + heading.rotate(corner - centre)));
            stage.painter.add(Shape::closed_line(corners.collect(), (1.0, FLASH)));
        }
    }
    Some(())
}

fn draw_free_body(world: &World, stage: &Stage) -> Option<()> {
    let free_body = world.resource::<Run>().records.free_body.as_ref()?;
    let diagram = free_body.at(world.resource::<PhysicsClock>().ticks())?;
    let centre = overlays::centre_of(world, *things::named(world, &free_body.name).first()?)?;
    let scale = LONGEST_FORCE * stage.lengths_per_point(centre) / diagram.largest() as f32;
    let unit = world.resource::<Inspector>().units.name("M·L/s²");
    let mut taken = Vec::<egui::Rect>::new();
    for force in &diagram.forces {
        let arrow = force.vector.as_vec2() * scale;
        let color = color_of(force.cause);
        overlays::arrow(stage, [centre, centre + arrow], color);
        let label = force.label();
        let words =
            format!("{}: {} {unit}", label.split(',').next()?, figures(force.vector.length()));
        let way = egui::vec2(arrow.x, -arrow.y).normalized();
        let mut place = stage.to_screen(centre + arrow)?
            + way * egui::vec2(3.6 * words.len() as f32 + 8.0, 16.0);
        for other in &taken {
            place.y +=
                if other.expand2(egui::vec2(50.0, 11.0)).contains(place) { 24.0 } else { 0.0 };
        }
        taken.push(tag(stage, place, words, color));
    }
    Some(())
}
