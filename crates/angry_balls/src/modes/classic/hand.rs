//! What the pointer picks up, and what dragging it does.

use super::{Balls, Disc, Table, discs, placing};
use crate::shell::view::View;
use bevy::prelude::*;
use bevy_physics_toy::{inspector::Gesture, prelude::*};
use std::ops::RangeInclusive;

/// How far beside a ball or the stick a press still grabs it, in pixels.
const BALL_REACH: f32 = 4.0;
const STICK_REACH: f32 = 18.0;

/// A press that stays within this many pixels is a click, and moves nothing.
const CLICK: f32 = 6.0;

/// How far the slingshot is pulled before it starts to count, in pixels, so that a slip is no shot.
const SLIP: f32 = 16.0;

/// The slingshot's ring: in radii, and its least width outside the ball, in pixels.
const RING_RADIUS: f32 = 2.2;
const RING_WIDTH: f32 = 18.0;

/// The pull that gives the fastest shot, in radii.
const FULL_PULL: f32 = 12.0;

/// How far the stick's tip can be from the ball, in radii.
const STICK_GAPS: RangeInclusive<f32> = 0.3..=6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hold {
    /// `goal` is where the ball should be, and `grip` runs from there to the pointer.
    Ball { entity: Entity, grip: Vec2, goal: Vec2, let_go: bool },
    /// `grip` is how far from the tip it was grabbed.
    Stick { grip: f32 },
    /// The stick aims at the pointer.
    Felt,
    /// `slack` is the distance from the cue ball at which the pull starts to count, and `slip` the
    /// distance from the press.
    Sling { slack: f32, slip: f32 },
}

/// A press, with what is needed to call it off.
#[derive(Clone, Copy)]
pub struct Press {
    at: Vec2,
    /// What it takes if it is dragged.
    pub hold: Hold,
    aim: CueStick,
}

impl Table {
    pub(super) fn ring_radius(&self, cue_ball: &Disc, view: &View) -> f32 {
        let width = ((RING_RADIUS - 1.0) * self.radius).max(RING_WIDTH * view.lengths_per_pixel);
        cue_ball.radius + width
    }

    /// The velocity that letting go of the slingshot would give a cue ball at `centre`.
    pub(super) fn sling(&self, centre: Vec2) -> Option<Vec2> {
        let Hold::Sling { slack, slip } = self.hold? else { return None };
        let pointer = self.pointer?;
        // A ball that rolls away from a still pointer is not being pulled.
        let travel = self.press?.at.distance(pointer) - slip;
        let power = (centre.distance(pointer) - slack).min(travel) / (FULL_PULL * self.radius);
        let speed = power.min(1.0) * self.speeds().end();
        (speed >= *self.speeds().start()).then(|| (centre - pointer).normalize_or_zero() * speed)
    }

    /// What a press at this point would pick up.
    pub(super) fn hold_at(
        &self,
        at: Vec2,
        secondary: bool,
        discs: &[Disc],
        has_stick: bool,
        view: &View,
    ) -> Option<Hold> {
        let cue_ball = discs.iter().find(|disc| disc.entity == self.cue_ball)?;
        let back = cue_ball.centre - at;
        let in_ring = back.length() <= self.ring_radius(cue_ball, view);
        let slip = SLIP * view.lengths_per_pixel;
        let sling = Hold::Sling { slack: back.length().max(cue_ball.radius) + slip, slip };
        if secondary && in_ring {
            return Some(sling);
        }

        let beyond_edge = |disc: &Disc| disc.centre.distance(at) - disc.radius;
        let nearest = discs.iter().min_by(|a, b| beyond_edge(a).total_cmp(&beyond_edge(b)))?;
        if beyond_edge(nearest) <= BALL_REACH * view.lengths_per_pixel {
            let Disc { entity, centre, .. } = *nearest;
            return Some(Hold::Ball { entity, grip: at - centre, goal: centre, let_go: false });
        }
        if in_ring {
            return Some(sling);
        }

        let reach = (STICK_REACH * view.lengths_per_pixel).max(self.radius);
        let grip = self.aim.direction.dot(back) - cue_ball.radius - self.aim.gap;
        let on_stick = has_stick
            && self.aim.direction.perp_dot(back).abs() <= reach
            && (-self.aim.gap..=CueStick::DRAWN_LENGTH * cue_ball.radius + reach).contains(&grip);
        Some(if on_stick { Hold::Stick { grip } } else { Hold::Felt })
    }

    fn drag_to(&mut self, to: Vec2, cue_ball: &Disc, view: &View) {
        self.pointer = Some(to);
        if let Some(press) = self.press.filter(|_| self.hold.is_none())
            && (press.hold == Hold::Felt || press.at.distance(to) > CLICK * view.lengths_per_pixel)
        {
            self.hold = Some(press.hold);
        }
        let toward_ball = Dir2::new(cue_ball.centre - to).unwrap_or(self.aim.direction);
        match &mut self.hold {
            Some(Hold::Ball { grip, goal, let_go: false, .. }) => *goal = to - *grip,
            Some(Hold::Stick { grip }) => {
                let gap = (cue_ball.centre.distance(to) - *grip - cue_ball.radius) / self.radius;
                self.aim.gap = gap.clamp(*STICK_GAPS.start(), *STICK_GAPS.end()) * self.radius;
                self.aim.direction = toward_ball;
            }
            Some(Hold::Felt) => self.aim.direction = -toward_ball,
            _ => {}
        }
    }

    /// A click beside the stick, and not on it, aims there as it would anywhere else on the felt.
    fn click(&mut self, press: Press, cue_ball: &Disc) {
        let offset = press.at - cue_ball.centre;
        if matches!(press.hold, Hold::Stick { .. })
            && self.aim.direction.perp_dot(offset).abs() > 0.5 * cue_ball.radius
        {
            self.aim.direction = Dir2::new(offset).unwrap_or(self.aim.direction);
        }
    }

    fn let_go(&mut self) {
        self.press = None;
        match &mut self.hold {
            Some(Hold::Ball { let_go, .. }) => *let_go = true,
            hold => *hold = None,
        }
    }

    /// Puts the stick or the ball back where the press found it.
    fn call_off(&mut self) {
        if let Some(press) = self.press {
            self.aim = press.aim;
            self.hold = self.hold.and(Some(press.hold));
        }
        self.let_go();
    }
}

pub fn follow_gestures(
    mut commands: Commands,
    mut gestures: MessageReader<Gesture>,
    mut table: ResMut<Table>,
    balls: Balls,
    sticks: Query<(), With<CueStick>>,
    view: Res<View>,
) {
    let discs = discs(&balls);
    let Some(cue_ball) = discs.iter().find(|disc| disc.entity == table.cue_ball) else {
        gestures.clear();
        return table.let_go();
    };
    for gesture in gestures.read() {
        match *gesture {
            Gesture::Press { at, secondary } => {
                let hold = table.hold_at(at, secondary, &discs, !sticks.is_empty(), &view);
                table.press = hold.map(|hold| Press { at, hold, aim: table.aim });
                table.hold = None;
                table.drag_to(at, cue_ball, &view);
            }
            Gesture::Move { to } => table.drag_to(to, cue_ball, &view),
            Gesture::Release { at } => {
                table.drag_to(at, cue_ball, &view);
                if let Some(velocity) = table.sling(cue_ball.centre) {
                    commands.entity(table.cue_ball).insert(Strike(velocity));
                    table.log.begin_shot();
                }
                if let Some(press) = table.press.filter(|_| table.hold.is_none()) {
                    table.click(press, cue_ball);
                }
                table.let_go();
            }
            Gesture::Cancel => table.call_off(),
            _ => {}
        }
    }
}

/// Keeps a held ball still, on the free spot nearest to where it is wanted.
pub fn carry_ball(mut commands: Commands, mut table: ResMut<Table>, balls: Balls) {
    let Some(Hold::Ball { entity, goal, let_go, .. }) = table.hold else { return };
    let (held, others): (Vec<_>, Vec<_>) =
        discs(&balls).into_iter().partition(|disc| disc.entity == entity);
    if let Some(held) = held.first() {
        let spot =
            placing::free_spot_near(goal, held.radius, &others, &table).unwrap_or(held.centre);
        commands.entity(entity).insert((
            Transform::from_translation(spot.extend(0.0)),
            Velocity::default(),
            Spin::default(),
        ));
    }
    if let_go {
        table.hold = None;
    }
}
