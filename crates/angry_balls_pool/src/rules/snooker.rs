//! Snooker.

use super::{Facts, Foul, Game, Offer, Ruling, Standing};
use crate::{
    simulation::Event,
    table::{CUE_BALL, Hand, Layout, Table, chance},
};
use bevy::math::DVec2;
use rand::RngExt;

pub(crate) const YELLOW: u8 = 16;
const PINK: u8 = 20;
const BLACK: u8 = 21;

/// The least that a foul gives away.
const LEAST_PENALTY: u16 = 4;

pub(crate) fn value(ball: u8) -> u16 {
    if ball < YELLOW { 1 } else { u16::from(ball - YELLOW) + 2 }
}

fn objects(layout: &Layout) -> impl Iterator<Item = u8> + Clone + use<> {
    layout.iter().map(|(ball, _)| ball).filter(|&ball| ball != CUE_BALL)
}

/// The balls that are on, before any is nominated.
pub(super) fn balls_on(standing: &Standing, layout: &Layout) -> Vec<u8> {
    let (reds, colours): (Vec<_>, Vec<_>) = objects(layout).partition(|&ball| ball < YELLOW);
    match (standing.is_on_colour, reds.is_empty()) {
        (true, _) => colours,
        (false, false) => reds,
        (false, true) => colours.into_iter().take(1).collect(),
    }
}

impl Game {
    /// In snooker, the most that can still be scored without fouls.
    pub fn points_left(&self) -> u16 {
        let each = objects(&self.layout)
            .map(|ball| if ball < YELLOW { 1 + value(BLACK) } else { value(ball) });
        each.sum::<u16>() + if self.standing.is_on_colour { value(BLACK) } else { 0 }
    }

    /// Whether no ball on can be hit on both its edges, from wherever the cue ball may be played.
    pub(super) fn is_snookered(&self) -> bool {
        let on = balls_on(&self.standing, &self.layout);
        let blocks = |ball| ball != CUE_BALL && !on.contains(&ball);
        let is_hidden_from = |from| is_hidden(&self.layout, from, &on, blocks);
        if self.standing.hand.is_none() {
            return is_hidden_from(self.cue_ball());
        }
        let table = self.table;
        let grid =
            (-12..=12).flat_map(|y| (-12..=0).map(move |x| DVec2::new(x.into(), y.into()) / 12.0));
        let places =
            grid.map(|place| Hand::D.nearest(table.spot_of(18) + place * Table::D_RADIUS, table));
        places.filter(|&place| self.layout.is_free(CUE_BALL, place, table)).all(is_hidden_from)
    }
}

fn is_hidden(layout: &Layout, from: DVec2, on: &[u8], blocks: impl Fn(u8) -> bool + Copy) -> bool {
    on.iter().all(|&ball| layout.view_of(from, ball, Table::Snooker, blocks).contains(&false))
}

/// What the player had to do in a shot.
struct Task {
    on: Vec<u8>,
    /// What a ball on is worth, which is the most if no colour was nominated.
    value: u16,
    free_ball: Option<u8>,
    /// The first ball that the cue ball hit, apart from any that it touched and was played away from.
    first: Option<u8>,
    touching: Vec<u8>,
}

impl Task {
    fn of(&Facts { game, shot, record }: &Facts) -> Self {
        let touching = Vec::from_iter(game.layout.touching(CUE_BALL, game.table));
        let first = record.hits().map(|(_, ball)| ball).find(|ball| !touching.contains(ball));
        let nominated = shot
            .call
            .map(|call| call.ball)
            .filter(|&ball| game.targets().contains(&ball))
            .or(first);
        let mut on = balls_on(&game.standing, &game.layout);
        if game.standing.is_on_colour && nominated.is_some_and(|ball| on.contains(&ball)) {
            on = nominated.into_iter().collect();
        }
        let value = on.iter().map(|&ball| value(ball)).max().unwrap_or_default();
        let free_ball = nominated.filter(|ball| game.standing.has_free_ball && !on.contains(ball));
        Self { on, value, free_ball, first, touching }
    }

    fn is_on(&self, ball: u8) -> bool {
        self.on.contains(&ball) || self.free_ball == Some(ball)
    }

    /// A ball on that the cue ball touches counts as hit.
    fn bad_hit(&self) -> Option<Foul> {
        let is_due = |ball: u8| self.free_ball.map_or(self.on.contains(&ball), |free| free == ball);
        match self.first {
            _ if self.touching.iter().any(|&ball| is_due(ball)) => None,
            Some(first) => (!is_due(first)).then_some(Foul::WrongBall(first)),
            None => Some(Foul::NoHit),
        }
    }

    fn fouls(&self, facts: &Facts) -> Vec<Foul> {
        let Facts { game, shot, record } = *facts;
        if record.events.contains(&Event::OutOfTime) {
            return vec![Foul::OutOfTime];
        }
        let is_ahead = |&&ball: &&u8| {
            game.layout[ball]
                .is_some_and(|at| (at - game.cue_ball()).dot(shot.direction.as_dvec2()) > 0.0)
        };
        let mut fouls =
            Vec::from_iter(self.touching.iter().filter(is_ahead).map(|&ball| Foul::Push(ball)));
        fouls.extend(self.bad_hit());
        fouls.extend(record.events.iter().filter_map(|event| match *event {
            Event::Jumped => Some(Foul::Jump),
            Event::Pot(CUE_BALL, _) => Some(Foul::Scratch),
            Event::Pot(ball, _) if !self.is_on(ball) => Some(Foul::WrongPot(ball)),
            Event::Lost(ball) => Some(Foul::OffTable(ball)),
            _ => None,
        }));
        if let Some((free_ball, from)) = self.free_ball.zip(record.layout[CUE_BALL])
            && record.pots().next().is_none()
            && objects(&game.layout).any(|ball| ball < PINK)
            && is_hidden(&record.layout, from, &self.on, |ball| ball == free_ball)
        {
            fouls.push(Foul::BehindFreeBall);
        }
        fouls
    }

    fn penalty(&self, foul: Foul) -> u16 {
        let at_fault = match foul {
            Foul::WrongBall(ball)
            | Foul::WrongPot(ball)
            | Foul::OffTable(ball)
            | Foul::Push(ball)
                if !self.is_on(ball) =>
            {
                value(ball)
            }
            _ => 0,
        };
        at_fault.max(self.value).max(LEAST_PENALTY)
    }
}

pub(super) fn rule(facts: &Facts, ruling: &mut Ruling) {
    let game = facts.game;
    let task = Task::of(facts);
    let fouls = task.fouls(facts);
    let is_on_reds = task.value == 1;
    let pots = ruling.potted.len() as u16;
    ruling.potted.extend(facts.lost_objects());
    // The first of those that cost the most.
    ruling.foul = fouls.iter().rev().copied().max_by_key(|&foul| task.penalty(foul));
    let stays_down = |ball| {
        ball < YELLOW || fouls.is_empty() && !game.standing.is_on_colour && task.on.contains(&ball)
    };
    ruling.spot_if(|ball| !stays_down(ball));
    ruling.spotted.sort_unstable_by(|a, b| b.cmp(a));

    if let Some(foul) = ruling.foul {
        ruling.pass_turn();
        ruling.score(task.penalty(foul));
        let is_unplayed = foul == Foul::OutOfTime && game.standing.hand.is_some();
        ruling.next.hand =
            (is_unplayed || facts.record.layout[CUE_BALL].is_none()).then_some(Hand::D);
        ruling.next.offer = Some(Offer::AfterFoul);
        let needs_snookers = |[one, another]: [u16; 2]| one.abs_diff(another) > game.points_left();
        ruling.is_miss = task.bad_hit().is_some()
            && !needs_snookers(game.standing.scores)
            && !needs_snookers(ruling.next.scores);
    } else if pots > 0 {
        ruling.score(if is_on_reds { pots } else { task.value });
        ruling.next.run = ruling.next.run.saturating_add(ruling.points);
        ruling.next.is_on_colour = is_on_reds;
    } else {
        ruling.pass_turn();
    }
    if ruling.points > 0 && objects(&game.layout).eq([BLACK]) {
        end_frame(game, ruling);
    }
}

/// A tie is settled on a respotted black, and lot decides who plays first at that.
fn end_frame(game: &Game, ruling: &mut Ruling) {
    let [first, second] = ruling.next.scores;
    ruling.next.offer = None;
    ruling.is_miss = false;
    if first == second {
        ruling.potted.clear();
        ruling.spotted = vec![BLACK];
        ruling.next.hand = Some(Hand::D);
        ruling.next.turn = chance::for_shot(!game.seed, game.shots).random_range(0..2_u8).into();
        ruling.next.run = 0;
    } else {
        ruling.next.winner = Some(usize::from(second > first));
    }
}
