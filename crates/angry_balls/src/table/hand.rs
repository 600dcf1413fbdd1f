//! What the pointer picks up, and what dragging it does.

use super::{Balls, Disc, Table, discs, placing};
use crate::play::view::View;
use bevy::prelude::*;
use bevy_physics_toy::{inspector::Gesture, prelude::*};
use std::ops::RangeInclusive;

/// How far beside a ball or the stick a press still grabs it, in pixels.
const BALL_REACH: f32 = 4.0;
const STICK_REACH: f32 = 18.0;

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
    /// `slack` is the distance from the cue ball at which the pull starts to count.
    Sling { slack: f32 },
}

impl Table {
    pub(super) fn ring_radius(&self, view: &View) -> f32 {
        (RING_RADIUS * self.radius).max(self.radius + RING_WIDTH * view.lengths_per_pixel)
    }

    /// The velocity that letting go of the slingshot would give a cue ball at `centre`.
    pub(super) fn sling(&self, centre: Vec2) -> Option<Vec2> {
        let (Some(Hold::Sling { slack }), Some(pointer)) = (self.hold, self.pointer) else {
            return None;
        };
        let power = (centre.distance(pointer) - slack) / (FULL_PULL * self.radius);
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
        let in_ring = back.length() <= self.ring_radius(view);
        let sling = Hold::Sling { slack: back.length().max(self.radius) };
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
        let grip = self.aim.direction.dot(back) - self.radius - self.aim.gap;
        let on_stick = has_stick
            && self.aim.direction.perp_dot(back).abs() <= reach
            && (-self.aim.gap..=CueStick::DRAWN_LENGTH * self.radius + reach).contains(&grip);
        Some(if on_stick { Hold::Stick { grip } } else { Hold::Felt })
    }

    fn drag_to(&mut self, to: Vec2, cue_ball: Vec2) {
        self.pointer = Some(to);
        let toward_ball = Dir2::new(cue_ball - to).unwrap_or(self.aim.direction);
        match &mut self.hold {
            Some(Hold::Ball { grip, goal, let_go: false, .. }) => *goal = to - *grip,
            Some(Hold::Stick { grip }) => {
                let gap = (cue_ball.distance(to) - *grip) / self.radius - 1.0;
                self.aim.gap = gap.clamp(*STICK_GAPS.start(), *STICK_GAPS.end()) * self.radius;
                self.aim.direction = toward_ball;
            }
            Some(Hold::Felt) => self.aim.direction = -toward_ball,
            _ => {}
        }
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
    let Ok((.., transform)) = balls.get(table.cue_ball) else { return };
    let cue_ball = transform.translation.truncate();
    for gesture in gestures.read() {
        match *gesture {
            Gesture::Press { at, secondary } => {
                table.hold =
                    table.hold_at(at, secondary, &discs(&balls), !sticks.is_empty(), &view);
                table.drag_to(at, cue_ball);
            }
            Gesture::Move { to } => table.drag_to(to, cue_ball),
            Gesture::Release { at } => {
                table.drag_to(at, cue_ball);
                if let Some(velocity) = table.sling(cue_ball) {
                    commands.entity(table.cue_ball).insert(Strike(velocity));
                    table.log.begin_shot();
                }
                match &mut table.hold {
                    Some(Hold::Ball { let_go, .. }) => *let_go = true,
                    hold => *hold = None,
                }
            }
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
