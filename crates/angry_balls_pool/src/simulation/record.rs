//! Watches a shot, and writes down what the rules need of it.

use super::{Balls, Pieces, TICK_HZ};
use crate::table::Layout;
use bevy::{math::DVec2, prelude::*};
use bevy_physics_toy::Hop;

/// A ball that is this near a cushion is frozen to it, and one that is this far has left it.
const FROZEN: f64 = 1e-4;
const LEFT: f64 = 5e-4;

/// A shot also ends when, for a second, no ball is faster than this, as in a heap that gravity presses.
pub(super) const CREEP: f64 = 0.004;

/// A ball that is slower than this on a rail counts as creeping, since nothing there would stop it.
const CREEP_ON_RAIL: f64 = 0.1;

/// A ball that ends higher than this, in radii, is not on the cloth.
const PERCHED: f64 = 0.05;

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
    /// The cue ball passed over a ball before it had hit any.
    Jumped,
    /// A ball ended up off the table, or on a rail or other balls.
    Lost(u8),
    /// The cue ball was first seen beyond the head string.
    LeftKitchen,
    /// The shot clock ran out, so nothing was struck.
    OutOfTime,
}

/// A finished shot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// In order of time.
    pub events: Vec<Event>,
    /// Where the balls came to rest.
    pub layout: Layout,
    /// A bit for each ball that was seen behind the head string.
    pub reached_kitchen: u32,
    /// How long it took.
    pub seconds: f64,
}

/// A ball at the end of a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    /// How it is off the cloth.
    pub hop: Hop,
    /// Whether it is in a pocket, or has fallen off the table.
    pub parked: bool,
}

impl Record {
    /// Each ball that was potted, with its pocket.
    pub fn pots(&self) -> impl Iterator<Item = (u8, usize)> + Clone {
        self.events.iter().filter_map(|event| {
            if let Event::Pot(ball, pocket) = *event { Some((ball, pocket)) } else { None }
        })
    }

    /// Each ball that the cue ball hit, with the index of that event.
    pub fn hits(&self) -> impl Iterator<Item = (usize, u8)> + Clone {
        self.events.iter().enumerate().filter_map(|(index, event)| {
            if let Event::Hit(ball) = *event { Some((index, ball)) } else { None }
        })
    }

    /// How often a ball touched a cushion, in a range of the events.
    pub fn rails(
        &self,
        ball: u8,
        events: impl std::slice::SliceIndex<[Event], Output = [Event]>,
    ) -> usize {
        self.events[events].iter().filter(|&&event| event == Event::Rail(ball)).count()
    }
}

/// Makes a [`Record`], tick by tick, from the real world or from a simulator.
#[derive(Clone, Debug)]
pub struct Recorder {
    pieces: Pieces,
    /// The ball that was struck.
    cue: u8,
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

    /// Starts from the balls as they lie before a shot at the ball `cue`.
    pub fn new(pieces: Pieces, layout: Layout, cue: u8) -> Self {
        let table = pieces.table;
        let is_near_edge = |&(_, centre): &(u8, DVec2)| {
            (table.half_size() - centre.abs()).min_element() < 2.0 * table.radius()
        };
        let mut frozen = Vec::new();
        for (number, centre) in layout.iter().filter(is_near_edge) {
            let cushions = table.cushions().iter().enumerate();
            let touched =
                cushions.filter(|(_, cushion)| cushion.distance(centre) - table.radius() < FROZEN);
            frozen.extend(touched.map(|(cushion, _)| (number, cushion)));
        }
        let record = Record { layout, ..default() };
        Self { pieces, cue, record, frozen, left_kitchen: false, ticks: 0, slow_ticks: 0 }
    }

    /// What has happened so far.
    pub fn events(&self) -> &[Event] {
        &self.record.events
    }

    /// The most ticks that can pass before it must look again.
    pub(super) fn ticks_left(&self) -> u32 {
        ((Self::LONGEST * TICK_HZ) as u32).saturating_sub(self.ticks)
    }

    /// Counts ticks in which nothing has happened. A call of [`Self::tick`] must follow.
    pub(super) fn skip(&mut self, ticks: u32) {
        self.ticks += ticks;
    }

    /// Takes in a tick, and returns whether the shot is over. `touches` are its hits in order, and
    /// then its new contacts, which include touches too gentle to be hits.
    pub fn tick(&mut self, touches: impl Iterator<Item = [Entity; 2]>, balls: &Balls) -> bool {
        let table = self.pieces.table;
        self.follow_cue_ball(balls);
        let mut noted = Vec::new();
        for touch in touches {
            if let Some(event) = self.event_of(touch).filter(|event| !noted.contains(event)) {
                noted.push(event);
                self.record.events.push(event.0);
            }
        }
        self.frozen.retain(|&(number, cushion)| {
            let gap =
                |ball: Sighting| table.cushions()[cushion].distance(ball.centre) - table.radius();
            balls[usize::from(number)]
                .is_some_and(|ball| ball.velocity == DVec2::ZERO || gap(ball) < LEFT)
        });

        let mut fastest = 0.0_f64;
        let (half_size, head_string, radius) =
            (table.half_size(), table.head_string(), table.radius());
        for ((number, centre), ball) in (0..).zip(&mut self.record.layout.0).zip(balls) {
            let (Some(_), Some(ball)) = (&centre, ball) else { continue };
            *centre = (!ball.parked).then_some(ball.centre);
            self.record.reached_kitchen |= u32::from(ball.centre.x < head_string) << number;
            let beyond = (ball.centre.abs() - half_size).max_element();
            if ball.parked {
                let pocket = table.pocket_under(ball.centre);
                self.record
                    .events
                    .push(pocket.map_or(Event::Lost(number), |pocket| Event::Pot(number, pocket)));
            } else if beyond < FAR {
                let speed = ball.velocity.length_squared()
                    + (ball.roll * radius).length_squared()
                    + ball.hop.climb.powi(2);
                let creeps =
                    beyond > 0.0 && ball.hop.height > 0.0 && speed < CREEP_ON_RAIL * CREEP_ON_RAIL;
                fastest = fastest.max(if creeps { 0.5 * CREEP * CREEP } else { speed });
            }
        }
        self.ticks += 1;
        self.slow_ticks = if fastest < CREEP * CREEP { self.slow_ticks + 1 } else { 0 };
        // Spin about the vertical can move nothing, so it is not waited for.
        fastest == 0.0
            || f64::from(self.slow_ticks) > TICK_HZ
            || f64::from(self.ticks) > Self::LONGEST * TICK_HZ
    }

    fn follow_cue_ball(&mut self, balls: &Balls) {
        let table = self.pieces.table;
        let Some(cue) = balls.get(usize::from(self.cue)).copied().flatten() else { return };
        if !self.left_kitchen && cue.centre.x > table.head_string() {
            self.left_kitchen = true;
            self.record.events.push(Event::LeftKitchen);
        }
        let is_beneath = |(number, centre): (u8, DVec2)| {
            number != self.cue && centre.distance(cue.centre) < 1.9 * table.radius()
        };
        if cue.hop.height > 0.0
            && self.record.layout.iter().any(is_beneath)
            && self
                .record
                .events
                .iter()
                .all(|event| !matches!(event, Event::Hit(_) | Event::Jumped))
        {
            self.record.events.push(Event::Jumped);
        }
    }

    /// Ends the shot, with the balls as they are.
    pub fn finish(mut self, balls: &Balls) -> Record {
        let table = self.pieces.table;
        for (number, centre) in self.record.layout.iter() {
            let is_on_cloth = |ball: Sighting| ball.hop.height < PERCHED * table.radius();
            if !(balls[usize::from(number)].is_some_and(is_on_cloth) && table.holds(centre)) {
                self.record.layout[number] = None;
                self.record.events.push(Event::Lost(number));
            }
        }
        Record { seconds: f64::from(self.ticks) / TICK_HZ, ..self.record }
    }

    /// With the cushion, if it is of one.
    fn event_of(&self, [ball, other]: [Entity; 2]) -> Option<(Event, Option<usize>)> {
        let number = self.pieces.number_of(ball)?;
        match self.pieces.number_of(other) {
            Some(other) if number == self.cue => Some((Event::Hit(other), None)),
            Some(other) if other == self.cue => Some((Event::Hit(number), None)),
            Some(_) => None,
            None if other == Entity::PLACEHOLDER => None,
            None => {
                let cushion =
                    self.pieces.cushions.iter().position(|parts| parts.contains(&other))?;
                (!self.frozen.contains(&(number, cushion)))
                    .then_some((Event::Rail(number), Some(cushion)))
            }
        }
    }
}
