//! Turns clicks and drags into new things and instruments.

use super::Tool;
use crate::{
    components::Ball,
    inspector::{
        Inspector,
        field::figures,
        grid,
        lab::{
            Lab,
            document::{self, Document},
            select,
            set_up::{
                arrange::tidy,
                make::{self, Drawing, Kind},
                things,
            },
            tell,
        },
        picking,
        stage::Stage,
    },
    scene::sheet::{Instrument, InstrumentKind, Sheet},
};
use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Color32, Stroke};

/// The radius of a ball that is only clicked, as a share of the view's shorter side.
const USUAL_SIZE: f32 = 1.0 / 28.0;

/// A line that is drawn freely keeps a corner at least this often, in reaches of the pointer.
const FREEHAND: f32 = 2.5;
const MOST_CORNERS: usize = 500;

const INK: Stroke = Stroke { width: 1.5, color: Color32::WHITE };

/// The nearest point of the grid, if that is switched on.
pub fn snapped(world: &World, stage: &Stage, point: DVec2) -> DVec2 {
    let side = grid::squares(stage).filter(|_| world.resource::<Lab>().snaps);
    side.map_or(point, |[side, _]| ((point / side).round() * side).map(tidy))
}

/// The centre of the body there, if it is near enough to be meant; or else as [`snapped`].
pub fn aimed(world: &World, stage: &Stage, point: Vec2, takes_whole_ball: bool) -> DVec2 {
    let reach = stage.reach(point);
    let centre = picking::bodies_at(world, point, reach).first().and_then(|&body| {
        let centre = things::centre(world, body);
        let is_meant = (takes_whole_ball && world.get::<Ball>(body).is_some())
            || centre.as_vec2().distance(point) <= 1.5 * reach;
        is_meant.then_some(centre)
    });
    centre.unwrap_or_else(|| snapped(world, stage, point.into()))
}

/// Where a drag between these places puts a thing's two points.
fn ends(world: &World, stage: &Stage, tool: Tool, ends: [Vec2; 2]) -> [DVec2; 2] {
    match tool {
        Tool::Make(Kind::Hinge | Kind::Weld)
        | Tool::Place(InstrumentKind::Ruler | InstrumentKind::Protractor) => {
            ends.map(|end| aimed(world, stage, end, false))
        }
        Tool::Make(Kind::Slider) => {
            let from = aimed(world, stage, ends[0], true);
            [from, from + snapped(world, stage, (ends[1] - ends[0]).into())]
        }
        Tool::Make(kind) if kind.is_joint() => ends.map(|end| aimed(world, stage, end, true)),
        _ => ends.map(|end| snapped(world, stage, end.into())),
    }
}

/// Ends a click or a drag of a tool that takes two points.
pub fn finish(world: &mut World, stage: &Stage, tool: Tool, drag: [Vec2; 2]) {
    let points = ends(world, stage, tool, drag);
    match tool {
        Tool::Make(kind) => {
            let bodies = drag.map(|point| picking::bodies_at(world, point, stage.reach(point)));
            build(world, stage, kind, &points, [&bodies[0], &bodies[1]]);
        }
        Tool::Place(kind) => place(world, kind, points),
        _ => {}
    }
}

fn build(world: &mut World, stage: &Stage, kind: Kind, points: &[DVec2], bodies: [&[Entity]; 2]) {
    let view = world.resource::<Lab>().view.size();
    let usual = f64::from(USUAL_SIZE * stage.size_at(points[0].as_vec2()).min_element());
    let step = grid::round_step(0.2 * usual);
    let size = tidy((usual / step).round() * step);
    match make::plan(world, kind, &Drawing { points, bodies, size, view }) {
        Ok(maker) => {
            let things = document::edit(world, maker);
            select(world, things);
            world.resource_mut::<Lab>().notice = None;
        }
        Err(advice) => tell(world, Err(advice)),
    }
}

fn place(world: &mut World, kind: InstrumentKind, [from, to]: [DVec2; 2]) {
    let count = world.resource::<Document>().sheet.instruments.len();
    if from == to {
        return tell(world, Err("Press at one end of it, and let go at the other.".to_owned()));
    } else if count == Sheet::MOST_INSTRUMENTS {
        return tell(world, Err(format!("An experiment can have at most {count} instruments.")));
    }
    let points = match kind {
        InstrumentKind::Protractor if to.y < from.y && to.x != from.x => {
            vec![from - DVec2::Y * from.distance(to), from, to]
        }
        InstrumentKind::Protractor => vec![from + DVec2::X * from.distance(to), from, to],
        _ => vec![from, to],
    };
    document::edit_sheet(world, |sheet| sheet.instruments.push(Instrument { kind, points }));
    let mut lab = world.resource_mut::<Lab>();
    lab.selected_instrument = Some(count);
    lab.tool = Tool::Select;
    lab.notice = None;
}

/// The corners of a polygon or an outline that is being drawn.
#[derive(Default)]
pub struct Corners(Vec<DVec2>);

impl Corners {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A click on the first corner closes it, and one on the last ends it.
    pub fn click(&mut self, world: &mut World, stage: &Stage, kind: Kind, at: Vec2) {
        let corner = snapped(world, stage, at.into());
        let is_at = |point: Option<&DVec2>| {
            point.is_some_and(|&point| {
                point == corner || point.as_vec2().distance(at) <= stage.reach(at)
            })
        };
        if self.0.len() > 2 && is_at(self.0.first()) {
            self.0.push(self.0[0]);
        } else if !is_at(self.0.last()) && self.0.len() < MOST_CORNERS {
            return self.0.push(corner);
        }
        self.finish(world, stage, kind);
    }

    pub fn drag(&mut self, stage: &Stage, to: Vec2) {
        let is_far = |last: &DVec2| last.as_vec2().distance(to) >= FREEHAND * stage.reach(to);
        if self.0.last().is_none_or(is_far) && self.0.len() < MOST_CORNERS {
            self.0.push(to.into());
        }
    }

    /// A line that comes back to near its start is closed.
    pub fn end_drag(&mut self, world: &mut World, stage: &Stage, kind: Kind, at: Vec2) {
        let first = self.0.first().copied().unwrap_or_default();
        let is_near =
            |point: &DVec2| point.distance(first) <= f64::from(2.0 * FREEHAND * stage.reach(at));
        if self.0.len() > 6 && is_near(&at.into()) {
            // Any overshoot would make it cross itself.
            while self.0.len() > 3 && self.0.pop_if(|last| is_near(last)).is_some() {}
            self.0.push(first);
        }
        self.finish(world, stage, kind);
    }

    pub fn finish(&mut self, world: &mut World, stage: &Stage, kind: Kind) {
        let points = std::mem::take(&mut self.0);
        if !points.is_empty() {
            build(world, stage, kind, &points, [&[], &[]]);
        }
    }

    pub fn draw(&self, stage: &Stage, pointer: Option<Vec2>) {
        let corners =
            Vec::from_iter(self.0.iter().filter_map(|corner| stage.to_screen(corner.as_vec2())));
        corners.first().inspect(|&&first| _ = stage.painter.circle_stroke(first, 6.0, INK));
        let next = pointer.and_then(|pointer| stage.to_screen(pointer));
        stage.painter.line(corners.into_iter().chain(next).collect(), INK);
    }
}

/// What letting go would make, and how large.
pub fn preview(world: &World, stage: &Stage, tool: Tool, drag: [Vec2; 2]) {
    let points = ends(world, stage, tool, drag);
    let [Some(from), Some(to)] = points.map(|point| stage.to_screen(point.as_vec2())) else {
        return;
    };
    let span = points[1] - points[0];
    let [width, height, length] = [span.x.abs(), span.y.abs(), span.length()].map(figures);
    let words = match tool {
        Tool::Make(Kind::Ball) => {
            stage.painter.circle_stroke(from, from.distance(to), INK);
            length
        }
        Tool::Make(Kind::Block | Kind::Box | Kind::Liquid | Kind::Gas) => {
            stage.painter.rect_stroke(
                egui::Rect::from_two_pos(from, to),
                0.0,
                INK,
                egui::StrokeKind::Middle,
            );
            format!("{width} × {height}")
        }
        _ => {
            stage.painter.line_segment([from, to], INK);
            length
        }
    };
    let unit = world.resource::<Inspector>().units.length;
    super::marks::tag(stage, to - egui::vec2(0.0, 30.0), format!("{words} {unit}"), Color32::WHITE);
}
