//! Watches a shot, and writes down what the rules need of it.

use super::{Pieces, TICK_HZ};
use crate::table::{BALLS, CUE_BALL, Layout, RADIUS, distance_to_segment};
use bevy::{math::DVec2, prelude::*};
use bevy_physics_toy::BallState;

/// A ball that is this near a cushion is frozen to it, and one that is this far has left it.
const FROZEN: f64 = 1e-4;
const LEFT: f64 = 5e-4;

/// A shot also ends when, for a second, no ball is faster than this, as in a heap that gravity presses.
const CREEP: f64 = 0.004;

/// A ball that is this far beyond the cushions is not waited for.
const FAR: f64 = 0.5;

/// Something that happened in a shot. Balls go by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The cue ball touched this ball.
    Hit(u8),
    /// A ball touched a cushion that it was not frozen to.
    Rail(u8),
    /// A ball dropped into a pocket.
    Pot(u8, usize),
    /// A ball ended up off the table.
    Lost(u8),
    /// The cue ball was first seen beyond the head string.
    LeftKitchen,
}

/// A finished shot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// In order of time.
    pub events: Vec<Event>,
    /// Where the balls came to rest.
    pub layout: Layout,
}

/// A ball at the end of a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// Where it is.
    pub centre: DVec2,
    /// Metres a second.
    pub velocity: DVec2,
    /// Radians a second about x and y.
    pub roll: DVec2,
    /// Radians a second about the vertical.
    pub spin: f64,
    /// Whether it is in a pocket.
    pub parked: bool,
}

impl Sighting {
    pub(crate) fn of(state: BallState, roll: DVec2, parked: bool) -> Self {
        Self { centre: state.position, velocity: state.velocity, roll, spin: state.spin, parked }
    }
}

/// Makes a [`Record`], tick by tick, from the real world or from a simulator.
#[derive(Clone, Debug)]
pub struct Recorder {
    pieces: Pieces,
    record: Record,
    /// Each ball that has yet to leave a cushion, and that cushion.
    frozen: Vec<(u8, usize)>,
    left_kitchen: bool,
    ticks: u32,
    slow_ticks: u32,
}

impl Recorder {
    /// A shot ends after this many seconds, so that no setting can keep it going for ever.
    pub const LONGEST: f64 = 30.0;

    /// Starts from the balls as they lie before the shot.
    pub fn new(pieces: Pieces, layout: Layout) -> Self {
        let cushions = pieces.table.cushions();
        let pairs = layout
            .iter()
            .flat_map(|(number, centre)| (0..6).map(move |cushion| (number, centre, cushion)));
        let frozen = pairs.filter(|&(_, centre, cushion)| gap(centre, &cushions[cushion]) < FROZEN);
        let frozen = frozen.map(|(number, _, cushion)| (number, cushion)).collect();
        Self {
            pieces,
            record: Record { events: Vec::new(), layout },
            frozen,
            left_kitchen: false,
            ticks: 0,
            slow_ticks: 0,
        }
    }

    /// What has happened so far.
    pub fn events(&self) -> &[Event] {
        &self.record.events
    }

    /// Takes in a tick, and returns whether the shot is over. `touches` are its hits in order, and
    /// then its new contacts, which include touches too gentle to be hits.
    pub fn tick(
        &mut self,
        touches: impl Iterator<Item = [Entity; 2]>,
        balls: &[Option<Sighting>; BALLS],
    ) -> bool {
        let table = self.pieces.table;
        if !self.left_kitchen && balls[0].is_some_and(|ball| ball.centre.x > table.head_string()) {
            self.left_kitchen = true;
            self.record.events.push(Event::LeftKitchen);
        }
        let earlier = self.record.events.len();
        for touch in touches {
            let event =
                self.event_of(touch).filter(|event| !self.record.events[earlier..].contains(event));
            self.record.events.extend(event);
        }
        self.frozen.retain(|&(number, cushion)| {
            let stays = |ball: Sighting| {
                ball.velocity == DVec2::ZERO || gap(ball.centre, &table.cushions()[cushion]) < LEFT
            };
            balls[usize::from(number)].is_some_and(stays)
        });

        let mut fastest = 0.0_f64;
        let waited_for = table.half_size() + FAR;
        for ((number, centre), ball) in (0..).zip(&mut self.record.layout.0).zip(balls) {
            let (Some(_), Some(ball)) = (&centre, ball) else { continue };
            *centre = (!ball.parked).then_some(ball.centre);
            if ball.parked {
                self.record.events.push(Event::Pot(number, table.pocket_nearest(ball.centre)));
            } else if ball.centre.abs().cmplt(waited_for).all() {
                fastest = fastest
                    .max(ball.velocity.length_squared() + (ball.roll * RADIUS).length_squared());
            }
        }
        self.ticks += 1;
        self.slow_ticks = if fastest < CREEP * CREEP { self.slow_ticks + 1 } else { 0 };
        // Spin about the vertical can move nothing, so it is not waited for.
        fastest == 0.0
            || f64::from(self.slow_ticks) > TICK_HZ
            || f64::from(self.ticks) > Self::LONGEST * TICK_HZ
    }

    /// Ends the shot, with the balls as they are.
    pub fn finish(mut self, balls: &[Option<Sighting>; BALLS]) -> Record {
        for (number, centre) in self.record.layout.iter() {
            if balls[usize::from(number)].is_none() || !self.pieces.table.holds(centre) {
                self.record.layout[number] = None;
                self.record.events.push(Event::Lost(number));
            }
        }
        self.record
    }

    fn event_of(&self, [ball, other]: [Entity; 2]) -> Option<Event> {
        let number = self.pieces.number_of(ball)?;
        match self.pieces.number_of(other) {
            Some(other) if number == CUE_BALL => Some(Event::Hit(other)),
            Some(CUE_BALL) => Some(Event::Hit(number)),
            Some(_) => None,
            None => {
                let cushion = self.pieces.cushions.iter().position(|&cushion| cushion == other)?;
                (!self.frozen.contains(&(number, cushion))).then_some(Event::Rail(number))
            }
        }
    }
}

fn gap(centre: DVec2, cushion: &[DVec2; 4]) -> f64 {
    cushion
        .windows(2)
        .map(|ends| distance_to_segment(centre, ends[0], ends[1]))
        .fold(f64::INFINITY, f64::min)
        - RADIUS
}
