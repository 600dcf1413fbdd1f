//! From a press to its release: selecting, moving, turning, resizing, panning and drawing.

use super::{
    Tool, can_build,
    handles::{self, Handle},
    pen::{self, Corners},
    view,
};
use crate::{
    components::Wall,
    inspector::{
        Gesture,
        lab::{
            Lab,
            document::{self, Document},
            select, selection,
            set_up::{
                arrange::{self, Arrangement, Change},
                properties, things,
            },
            tell,
        },
        overlays::ARROW_SECONDS,
        picking,
        stage::Stage,
    },
    scene::sheet::InstrumentKind,
};
use bevy::{ecs::entity::EntityHashSet, math::DVec2, prelude::*};
use bevy_egui::egui::{self, Color32, CursorIcon};

/// With the grid on, a turn goes in steps of so many degrees, and a resize in steps of this share.
const TURN_STEP: f64 = 5.0;
const SCALE_STEP: f64 = 0.05;

#[derive(Resource, Default)]
pub struct Hand {
    press: Option<Press>,
    pub(super) corners: Corners,
}

struct Press {
    from: Vec2,
    to: Vec2,
    is_click: bool,
    /// Whether it has moved since it last acted.
    has_moved: bool,
    /// What a click would select.
    target: Option<Entity>,
    adds: bool,
    grip: Grip,
    /// Taken when it turns out to be a drag.
    held: Option<Held>,
}

enum Grip {
    Pan,
    Band,
    Move,
    Handle(Handle),
    /// One of its points, or all of them, as they were.
    Instrument {
        index: usize,
        point: Option<usize>,
        points: Vec<DVec2>,
    },
    Draw(Tool),
}

struct Held {
    arrangement: Arrangement,
    centre: DVec2,
    degrees: f64,
}

impl Hand {
    pub fn is_arranging(&self) -> bool {
        self.press.as_ref().is_some_and(|press| matches!(press.grip, Grip::Move | Grip::Handle(_)))
    }
}

pub fn follow(world: &mut World, stage: &Stage, gestures: Vec<Gesture>) {
    let mut hand = std::mem::take(&mut *world.resource_mut::<Hand>());
    for gesture in gestures {
        match (gesture, &mut hand.press) {
            (Gesture::Press { at, secondary }, _) => {
                hand.press = Some(Press::new(world, stage, at, secondary))
            }
            (Gesture::Move { to }, Some(press)) => press.move_to(to, stage, &mut hand.corners),
            (Gesture::Release { at }, Some(press)) => {
                press.move_to(at, stage, &mut hand.corners);
                press.drag(world, stage);
                hand.press
                    .take()
                    .into_iter()
                    .for_each(|press| press.release(world, stage, &mut hand.corners));
            }
            (Gesture::Cancel, Some(_)) => {
                std::mem::take(&mut hand).press.into_iter().for_each(|press| press.cancel(world))
            }
            _ => {}
        }
    }
    hand.press.iter_mut().for_each(|press| press.drag(world, stage));
    world.insert_resource(hand);
}

/// The instrument there, with the point of it that is, if any.
fn instrument_at(world: &World, at: Vec2, reach: f32) -> Option<(usize, Option<usize>)> {
    let instruments = || world.resource::<Document>().sheet.instruments.iter().enumerate().rev();
    let by_point = instruments().find_map(|(index, instrument)| {
        let point = instrument
            .points
            .iter()
            .rposition(|point| point.as_vec2().distance(at) <= 1.4 * reach)?;
        Some((index, Some(point)))
    });
    let is_near =
        |[from, to]: &[DVec2; 2]| picking::distance_to([from.as_vec2(), to.as_vec2()], at) <= reach;
    by_point.or_else(|| {
        instruments()
            .find(|(_, instrument)| instrument.points.array_windows().any(is_near))
            .map(|(index, _)| (index, None))
    })
}

impl Press {
    fn new(world: &World, stage: &Stage, at: Vec2, secondary: bool) -> Self {
        let (adds, is_middle) =
            stage.painter.ctx().input(|input| (input.modifiers.shift, input.pointer.middle_down()));
        let reach = stage.reach(at);
        let target = picking::anything_at(world, at, reach);
        let is_on_body = target.is_some_and(|thing| things::is_body(world, thing));
        let instrument =
            instrument_at(world, at, reach).filter(|(_, point)| point.is_some() || !is_on_body);
        let handle = handles::all(world, stage)
            .into_iter()
            .find(|(_, place)| place.distance(at) <= 1.6 * reach);
        let grip = match (world.resource::<Lab>().tool, handle, instrument) {
            _ if (secondary && !adds) || is_middle => Grip::Pan,
            (Tool::Pan, ..) => Grip::Pan,
            (tool @ (Tool::Make(_) | Tool::Place(_)), ..) => Grip::Draw(tool),
            (_, Some((handle, _)), _) => Grip::Handle(handle),
            (.., Some((index, point))) => {
                let points = world.resource::<Document>().sheet.instruments[index].points.clone();
                Grip::Instrument { index, point, points }
            }
            _ if !can_build(world) => Grip::Pan,
            _ if target.is_some() => Grip::Move,
            _ => Grip::Band,
        };
        Self { from: at, to: at, is_click: true, has_moved: false, target, adds, grip, held: None }
    }

    fn move_to(&mut self, to: Vec2, stage: &Stage, corners: &mut Corners) {
        self.has_moved |= to != self.to;
        self.to = to;
        self.is_click &= self.from.distance(to) <= stage.reach(to);
        if !self.is_click && matches!(self.grip, Grip::Draw(Tool::Make(kind)) if kind.has_corners())
        {
            if corners.is_empty() {
                corners.drag(stage, self.from);
            }
            corners.drag(stage, to);
        }
    }

    /// Acts once in a frame, however often the pointer has moved.
    fn drag(&mut self, world: &mut World, stage: &Stage) {
        if self.is_click || !std::mem::take(&mut self.has_moved) {
            return;
        }
        let [from, to] = [self.from, self.to].map(DVec2::from);
        match self.grip {
            Grip::Pan => view::pan(world, self.from - self.to),
            Grip::Instrument { index, point, ref points } => {
                let is_gate = |world: &World| {
                    world
                        .resource::<Document>()
                        .sheet
                        .instruments
                        .get(index)
                        .is_some_and(|own| own.kind == InstrumentKind::Gate)
                };
                let mut moved = points.clone();
                match point {
                    Some(point) if is_gate(world) => moved[point] = pen::snapped(world, stage, to),
                    Some(point) => moved[point] = pen::aimed(world, stage, self.to, false),
                    None => {
                        let shift = pen::snapped(world, stage, points[0] + to - from) - points[0];
                        moved
                            .iter_mut()
                            .for_each(|point| *point = (*point + shift).map(arrange::tidy));
                    }
                }
                set_points(world, index, moved);
            }
            Grip::Handle(Handle::Velocity(thing)) => {
                let arrow = pen::snapped(world, stage, to - things::centre(world, thing));
                let velocity = (arrow / f64::from(ARROW_SECONDS)).map(arrange::tidy);
                document::edit(world, |world| properties::set_velocity(world, thing, velocity));
            }
            Grip::Handle(Handle::WallEnd(thing, end)) => {
                let point = pen::snapped(world, stage, to).as_vec2();
                let local = picking::placement(world, thing).inverse().transform_point2(point);
                document::edit(world, |world| {
                    if let Some(wall) = world.get_mut::<Wall>(thing).map(Mut::into_inner) {
                        *[&mut wall.from, &mut wall.to][end] = local;
                    }
                });
            }
            Grip::Move | Grip::Handle(_) => self.arrange(world, stage, [from, to]),
            Grip::Band | Grip::Draw(_) => {}
        }
    }

    fn arrange(&mut self, world: &mut World, stage: &Stage, [from, to]: [DVec2; 2]) {
        let moved = self.target.filter(|_| matches!(self.grip, Grip::Move));
        let Held { arrangement, centre, degrees } = &*self.held.get_or_insert_with(|| {
            if let Some(thing) = moved.filter(|thing| !selection(world).contains(thing)) {
                let others = if self.adds { selection(world) } else { Vec::new() };
                select(world, [others, vec![thing]].concat());
            }
            let chosen = selection(world);
            let only = moved.or(chosen.first().copied().filter(|_| chosen.len() == 1));
            Held {
                arrangement: Arrangement::of(world, &chosen),
                centre: only.map_or_else(
                    || things::bounds_of_all(world, &chosen).center().into(),
                    |thing| things::centre(world, thing),
                ),
                degrees: only.map_or(0.0, |thing| arrange::pose(world, thing).1),
            }
        });
        let snaps = world.resource::<Lab>().snaps;
        let stepped =
            |value: f64, step: f64| if snaps { (value / step).round() * step } else { value };
        let change = match self.grip {
            Grip::Handle(Handle::Turn) => {
                let turn = (from - *centre).angle_to(to - *centre).to_degrees();
                Change::turn(*centre, stepped(degrees + turn, TURN_STEP) - degrees)
            }
            Grip::Handle(_) => {
                let scale = stepped(to.distance(*centre) / from.distance(*centre), SCALE_STEP);
                Change { pivot: *centre, scale: scale.max(SCALE_STEP), ..Change::NONE }
            }
            _ => Change::shift(
                arrangement.swung(pen::snapped(world, stage, *centre + to - from) - *centre),
            ),
        };
        if (change.degrees + change.scale + change.shift.element_sum()).is_finite() {
            document::edit(world, |world| arrangement.apply(world, change));
        }
    }

    fn release(self, world: &mut World, stage: &Stage, corners: &mut Corners) {
        let drag = [self.from, if self.is_click { self.from } else { self.to }];
        match self.grip {
            Grip::Draw(Tool::Make(kind)) if kind.has_corners() && self.is_click => {
                corners.click(world, stage, kind, self.from)
            }
            Grip::Draw(Tool::Make(kind)) if kind.has_corners() => {
                corners.end_drag(world, stage, kind, self.to)
            }
            Grip::Draw(tool) => pen::finish(world, stage, tool, drag),
            Grip::Instrument { index, .. } => {
                select(world, Vec::new());
                world.resource_mut::<Lab>().selected_instrument = Some(index);
            }
            Grip::Handle(_) => {}
            _ if self.is_click => self.choose(world, self.target.into_iter().collect()),
            Grip::Band => {
                let band = Rect::from_corners(self.from, self.to);
                let is_inside = |&thing: &Entity| {
                    let bounds = things::bounds(world, thing);
                    band.contains(bounds.min) && band.contains(bounds.max)
                };
                self.choose(world, things::all(world).into_iter().filter(is_inside).collect());
            }
            Grip::Pan
                if self.target.is_some_and(|thing| things::is_body(world, thing))
                    && world.resource::<Lab>().tool == Tool::Select
                    && !can_build(world) =>
            {
                let is_locked = world.resource::<Document>().sheet.locked;
                let advice = if is_locked {
                    "This set-up is locked. Use its sliders."
                } else {
                    "Press Reset to move things."
                };
                tell(world, Ok(advice.to_owned()));
            }
            _ => {}
        }
    }

    /// With Shift, a click adds a thing or takes it away.
    fn choose(&self, world: &mut World, mut things: Vec<Entity>) {
        if self.adds {
            let old = selection(world);
            let taken_away = self.target.filter(|thing| self.is_click && old.contains(thing));
            let mut seen = EntityHashSet::from_iter(taken_away);
            things = old.into_iter().chain(things).filter(|&thing| seen.insert(thing)).collect();
        }
        select(world, things);
    }

    fn cancel(self, world: &mut World) {
        match self.grip {
            Grip::Instrument { index, points, .. } => set_points(world, index, points),
            Grip::Move | Grip::Handle(_) => document::abandon_edit(world),
            _ => {}
        }
    }
}

fn set_points(world: &mut World, index: usize, points: Vec<DVec2>) {
    document::edit_sheet(world, |sheet| {
        if let Some(instrument) =
            sheet.instruments.get_mut(index).filter(|own| own.points.len() == points.len())
        {
            instrument.points = points;
        }
    });
}

pub fn draw(world: &World, stage: &Stage) {
    let hand = world.resource::<Hand>();
    let context = stage.painter.ctx();
    let pointer = context.pointer_hover_pos().filter(|&point| stage.is_in_the_open(point));
    match world.resource::<Lab>().tool {
        _ if pointer.is_none() => {}
        Tool::Select => {}
        Tool::Pan => context.set_cursor_icon(CursorIcon::Grab),
        _ => context.set_cursor_icon(CursorIcon::Crosshair),
    }
    hand.corners.draw(stage, pointer.and_then(|point| stage.to_world(point)));
    let Some(press) = hand.press.as_ref().filter(|press| !press.is_click) else { return };
    match (&press.grip, [press.from, press.to].map(|end| stage.to_screen(end))) {
        (Grip::Draw(Tool::Make(kind)), _) if kind.has_corners() => {}
        (&Grip::Draw(tool), _) => pen::preview(world, stage, tool, [press.from, press.to]),
        (Grip::Band, [Some(from), Some(to)]) => {
            let band = egui::Rect::from_two_pos(from, to);
            stage.painter.rect(
                band,
                0.0,
                Color32::from_white_alpha(8),
                (1.0, Color32::WHITE),
                egui::StrokeKind::Middle,
            );
        }
        _ => {}
    }
}
