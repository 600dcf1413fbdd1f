//! The aims and the speeds that pot a ball.

use crate::{
    opponent::sight::{self, Lane},
    rules::Game,
    simulation::{Pace, Record, Simulator},
    table::{Call, Shot},
};
use bevy::math::DVec2;

/// The first step out from an aim that pots, in degrees, and from a speed, in its logarithm. Each next one is
/// twice as long, and the last is then halved so many times.
const FIRST_TURN: f64 = 0.03;
const FIRST_SPEEDING: f64 = 0.1;
const HALVINGS: u8 = 4;

/// The widest half of a window that is looked for, in degrees.
const WIDEST: f64 = 12.0;

/// The cue ball's stops are for speeds that are off by these factors.
const SPEED_ERRORS: [f32; 5] = [0.9, 0.95, 1.0, 1.05, 1.1];

/// How a shot can be varied, and still pot the ball that it is aimed at.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PotWindow {
    /// The pot.
    pub call: Call,
    /// The shot that it is of.
    pub shot: Shot,
    /// The least and the most that this may be turned, in degrees anticlockwise.
    pub turns: [f64; 2],
    /// The least and the most speed, with the aim in the middle of that.
    pub speeds: [f32; 2],
    /// Where the cue ball stops after pots from across the window, at about the shot's speed.
    pub stops: Vec<DVec2>,
    /// The share of those pots in which the cue ball is lost.
    pub scratch_share: f64,
}

/// How far from 0 toward `limit` a test stays true.
fn edge(first_step: f64, limit: f64, holds: impl Fn(f64) -> bool) -> f64 {
    let mut good = 0.0_f64;
    let mut bad = first_step.min(limit.abs()).copysign(limit);
    while holds(bad) {
        if bad == limit {
            return limit;
        }
        good = bad;
        bad = (2.0 * bad.abs()).min(limit.abs()).copysign(limit);
    }
    for _ in 0..HALVINGS {
        let middle = good.midpoint(bad);
        *if holds(middle) { &mut good } else { &mut bad } = middle;
    }
    good
}

impl Simulator {
    fn estimate(&self, game: &Game, shot: Shot) -> Record {
        self.run(&game.layout, &game.playable(shot), Pace::Leaping, |_, _, _| true)
    }

    /// The window for the pot that a shot makes, or that it most nearly does. It gives nothing if no aim near
    /// this one pots with its spin.
    pub fn pot_window(&self, game: &Game, shot: &Shot) -> Option<PotWindow> {
        let contact = self.first_contact(&game.layout, &game.playable(*shot), 3)?;
        let targets = game.targets();
        let made = self
            .estimate(game, *shot)
            .pots()
            .find(|(ball, _)| targets.contains(ball))
            .map(|(ball, pocket)| Call { ball, pocket });
        let call = made
            .or(self.direct_call(&game.layout, &contact))
            .filter(|_| targets.contains(&contact.ball))?;
        let is_pot = |record: &Record| record.pots().any(|pot| pot == (call.ball, call.pocket));
        let pots = |shot: Shot| is_pot(&self.estimate(game, shot));
        let sure = if made.is_some() {
            *shot
        } else {
            let at_speed = |factor: f32| Shot {
                speed: (shot.speed * factor).clamp(*Shot::SPEEDS.start(), *Shot::SPEEDS.end()),
                ..*shot
            };
            [1.0, 1.5, 0.6, 2.5, 5.0]
                .into_iter()
                .filter_map(|factor| self.aim_at_pocket(game, at_speed(factor), call))
                .find(|&shot| pots(shot))?
        };

        let [right, left] =
            [-WIDEST, WIDEST].map(|limit| edge(FIRST_TURN, limit, |turn| pots(sure.turned(turn))));
        let middle = sure.turned(right.midpoint(left));
        let scaled =
            |logarithm: f64| Shot { speed: sure.speed * libm::exp(logarithm) as f32, ..middle };
        let limits = [*Shot::SPEEDS.start(), *Shot::SPEEDS.end()]
            .map(|speed| libm::log((speed / sure.speed).into()));
        let speeds = limits.map(|limit| {
            scaled(edge(FIRST_SPEEDING, limit, |logarithm| pots(scaled(logarithm)))).speed
        });
        let aims =
            [0.1, 0.3, 0.5, 0.7, 0.9].map(|share| sure.turned(right + (left - right) * share));
        let shots = aims
            .into_iter()
            .flat_map(|aim| SPEED_ERRORS.map(|factor| Shot { speed: aim.speed * factor, ..aim }));
        let ends = Vec::from_iter(
            shots
                .map(|shot| self.estimate(game, shot))
                .filter(is_pot)
                .map(|record| record.layout[game.cue()]),
        );
        let stops = Vec::from_iter(ends.iter().copied().flatten());
        let offset = shot.direction.as_dvec2().angle_to(sure.direction.as_dvec2()).to_degrees();
        let scratch_share = (ends.len() - stops.len()) as f64 / ends.len().max(1) as f64;
        Some(PotWindow {
            call,
            shot: *shot,
            turns: [right + offset, left + offset],
            speeds,
            stops,
            scratch_share,
        })
    }

    /// Turns a shot until it sends its ball at a pocket.
    fn aim_at_pocket(&self, game: &Game, mut shot: Shot, call: Call) -> Option<Shot> {
        let (lane, _) = Lane::into_pocket(call, game.layout[call.ball]?, game.table);
        for _ in 0..4 {
            let contact = self
                .first_contact(&game.layout, &game.playable(shot), 1)
                .filter(|contact| contact.ball == call.ball)?;
            let error = lane.direction.perp_dot(contact.sent.try_normalize()?);
            shot = shot.turned(0.9 * sight::aim_for_error(error, &contact, &lane, game.cue_ball()));
        }
        Some(shot)
    }
}
