//! Tries shots, and ranks what they lead to.

use super::{
    Skill, draws,
    sight::{self, Lane},
};
use crate::{
    rules::{Game, Hand},
    simulation::{Event, Record, Sighting, Simulator},
    table::{BALLS, CUE_BALL, Call, RADIUS, Shot, chance::turned},
};
use bevy::{math::DVec2, prelude::*};
use bevy_physics_toy::PhysicsRng;
use std::f64::consts::TAU;

/// What an outcome is worth to the shooter. A pot is worth from `POT` to 1, by what it leaves, and a
/// safe miss loses up to `LEAVE` for the pot that it leaves, and `EXPOSURE` for a ball left near.
const WIN: f64 = 1.6;
const LOSS: f64 = -2.5;
const FOUL: f64 = -1.0;
const POT: f64 = 0.45;
const LEAVE: f64 = 0.65;
const EXPOSURE: f64 = 0.2;

/// The most ticks in one search. It matters only if a setting keeps the balls from stopping.
const TICK_BUDGET: u32 = 700_000;

/// The same under gravity, when every tick takes the whole solver.
const TILTED_TICK_BUDGET: u32 = 40_000;

/// Trials have this many times the real errors, so that a few of them find what can go wrong.
const CAUTION: f64 = 1.4;

/// The directions that are swept for a way to a hidden ball.
const KICKS: u16 = 180;

/// Where a safety aims beside a ball, in radii, and how hard.
const SAFETY_OFFSETS: [f64; 5] = [0.0, -1.0, 1.0, -1.7, 1.7];
const SAFETY_SPEEDS: [f32; 4] = [0.75, 1.1, 1.6, 2.3];

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub cue_ball: DVec2,
    pub shot: Shot,
    pub worth: f64,
}

pub(super) struct Search<'a> {
    simulator: &'a Simulator,
    game: &'a Game,
    skill: &'a Skill,
    rng: PhysicsRng,
    ticks_left: u32,
}

impl<'a> Search<'a> {
    pub fn new(
        simulator: &'a Simulator,
        game: &'a Game,
        skill: &'a Skill,
        rng: PhysicsRng,
    ) -> Self {
        let ticks_left = if simulator.is_level { TICK_BUDGET } else { TILTED_TICK_BUDGET };
        Self { simulator, game, skill, rng, ticks_left }
    }

    pub fn best(mut self) -> Plan {
        let pots = self.pots();
        let mut best = self.surest(pots);
        for (more, wanted_below) in
            [(Self::safeties as fn(&mut Self) -> _, self.skill.safe_below), (Self::kicks, -0.7)]
        {
            if best.is_none_or(|plan| plan.worth < wanted_below) {
                let plans = more(&mut self);
                best = self
                    .surest(plans)
                    .into_iter()
                    .chain(best)
                    .max_by(|a, b| a.worth.total_cmp(&b.worth));
            }
        }
        let cue_ball = self.game.cue_ball();
        let target = self
            .game
            .targets()
            .first()
            .and_then(|&ball| self.game.layout[ball])
            .unwrap_or_default();
        best.unwrap_or(Plan { cue_ball, shot: toward(target - cue_ball, default()), worth: FOUL })
    }

    fn pots(&mut self) -> Vec<Plan> {
        let lanes = sight::lanes(self.game).into_iter();
        let options = lanes
            .flat_map(|lane| self.places_for(&lane).into_iter().map(move |place| (lane, place)));
        let mut options: Vec<_> = options
            .map(|(lane, place)| (lane.ease(&self.game.layout, place), lane, place))
            .collect();
        options.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut plans = Vec::new();
        for (ease, lane, cue_ball) in
            options.into_iter().take(self.skill.pots).filter(|option| option.0 > 0.0)
        {
            for &tip in self.skill.tips {
                for &speed in self.skill.speeds {
                    let shot = self.aimed(
                        &lane,
                        cue_ball,
                        Shot { speed, tip, call: Some(lane.call), ..default() },
                    );
                    // A harder pot must leave more to be worth it.
                    plans.extend(
                        self.plan(cue_ball, shot)
                            .map(|plan| Plan { worth: plan.worth - 0.5 * (1.0 - ease), ..plan }),
                    );
                }
            }
        }
        plans
    }

    /// Where to shoot from: with ball in hand, straight behind the ball or a little to either side.
    fn places_for(&self, lane: &Lane) -> Vec<DVec2> {
        let Some(hand) = self.game.standing.hand else { return vec![self.game.cue_ball()] };
        if hand == Hand::Kitchen && lane.from.x < self.game.table.head_string() {
            return Vec::new();
        }
        let place = |angle| {
            let mut game = self.game.clone();
            game.place(CUE_BALL, lane.ghost() - turned(lane.direction(), angle) * 0.25);
            game.cue_ball()
        };
        [0.0, 0.35, -0.35].map(place).into()
    }

    /// Aims at the ghost ball, and then allows for the throw that a trial shows.
    fn aimed(&mut self, lane: &Lane, cue_ball: DVec2, shot: Shot) -> Shot {
        let plain = toward(lane.ghost() - cue_ball, shot);
        let mut sent = DVec2::ZERO;
        self.run(cue_ball, &plain, |balls, events| {
            sent = balls[usize::from(lane.call.ball)].map_or(sent, |ball| ball.velocity);
            !events.iter().any(|event| matches!(event, Event::Hit(_)))
        });
        let Some(sent) = sent.try_normalize() else { return plain };
        let correction = DVec2::new(sent.dot(lane.direction()), sent.perp_dot(lane.direction()));
        toward(lane.from - correction.rotate(lane.direction()) * 2.0 * RADIUS - cue_ball, shot)
    }

    fn safeties(&mut self) -> Vec<Plan> {
        let cue_ball = self.game.cue_ball();
        let mut targets: Vec<_> =
            self.game.targets().into_iter().filter_map(|ball| self.game.layout[ball]).collect();
        targets.sort_by(|a, b| a.distance(cue_ball).total_cmp(&b.distance(cue_ball)));
        let mut plans = Vec::new();
        for line in targets.into_iter().take(self.skill.pots - 1).map(|target| target - cue_ball) {
            for aim in SAFETY_OFFSETS
                .map(|offset| line + line.perp().normalize_or_zero() * offset * RADIUS)
            {
                for speed in SAFETY_SPEEDS {
                    plans.extend(self.plan(cue_ball, toward(aim, Shot { speed, ..default() })));
                }
            }
        }
        plans
    }

    /// Shots off the cushions that reach a legal ball first.
    fn kicks(&mut self) -> Vec<Plan> {
        const MOST_RAILS: usize = 2;
        let cue_ball = self.game.cue_ball();
        let targets = self.game.targets();
        let first = self.rng.direction();
        let mut plans = Vec::new();
        for step in 0..KICKS {
            let shot = toward(
                turned(first, TAU * f64::from(step) / f64::from(KICKS)),
                Shot { speed: 2.6, ..default() },
            );
            let trial = self.run(cue_ball, &shot, |_, events| {
                let rails = events.iter().filter(|event| matches!(event, Event::Rail(_))).count();
                rails <= MOST_RAILS && !events.iter().any(|event| matches!(event, Event::Hit(_)))
            });
            if trial.is_some_and(|record| {
                targets.iter().any(|&ball| record.events.contains(&Event::Hit(ball)))
            }) {
                plans.extend(self.plan(cue_ball, shot));
            }
        }
        plans
    }

    /// Plays a shot with no error. One with no call is given that of any target that it pots.
    fn plan(&mut self, cue_ball: DVec2, mut shot: Shot) -> Option<Plan> {
        let (record, targets) = (self.run(cue_ball, &shot, |_, _| true)?, self.game.targets());
        let fluke = |event: &Event| match *event {
            Event::Pot(ball, pocket) if targets.contains(&ball) => Some(Call { ball, pocket }),
            _ => None,
        };
        shot.call = shot.call.or(record.events.iter().find_map(fluke));
        Some(Plan { cue_ball, shot, worth: self.worth(cue_ball, &shot, &record) })
    }

    /// Tries the best few again with errors, and returns the one that does best on average.
    fn surest(&mut self, mut plans: Vec<Plan>) -> Option<Plan> {
        let [shots, tries] = self.skill.retries;
        plans.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        plans.truncate(shots.max(1));
        // Each gets the same errors, in opposite pairs, so that few tries compare them fairly.
        let errors: Vec<_> = (0..tries / 2)
            .map(|_| draws(&mut self.rng))
            .flat_map(|draws| [CAUTION, -CAUTION].map(|scale| draws.map(|draw| scale * draw)))
            .collect();
        for plan in &mut plans {
            let mut worths = vec![plan.worth];
            for shot in errors.iter().map(|&error| self.skill.fumble(plan.shot, error)) {
                worths.extend(
                    self.run(plan.cue_ball, &shot, |_, _| true)
                        .map(|record| self.worth(plan.cue_ball, &shot, &record)),
                );
            }
            plan.worth = worths.iter().sum::<f64>() / worths.len() as f64;
        }
        plans.into_iter().max_by(|a, b| a.worth.total_cmp(&b.worth))
    }

    fn worth(&self, cue_ball: DVec2, shot: &Shot, record: &Record) -> f64 {
        let mut after = self.game.clone();
        let shooter = self.game.standing.turn;
        after.layout[CUE_BALL] = Some(cue_ball);
        let ruling = after.conclude(shot, record);
        let prospects = || 0.5.lerp(sight::prospects(&after), self.skill.foresight);
        match ruling.next.winner {
            Some(winner) if winner == shooter => WIN,
            Some(_) => LOSS,
            None if ruling.foul.is_some() => FOUL,
            None if ruling.next.turn == shooter => POT.lerp(1.0, prospects()),
            None => {
                -LEAVE * prospects() - EXPOSURE * self.skill.foresight * sight::exposure(&after)
            }
        }
    }

    /// Gives nothing once the budget is spent.
    fn run(
        &mut self,
        cue_ball: DVec2,
        shot: &Shot,
        mut goes_on: impl FnMut(&[Option<Sighting>; BALLS], &[Event]) -> bool,
    ) -> Option<Record> {
        let mut layout = self.game.layout;
        layout[CUE_BALL] = Some(cue_ball);
        let record = self.simulator.watch(&layout, shot, |_, balls, events| {
            self.ticks_left = self.ticks_left.saturating_sub(1);
            self.ticks_left > 0 && goes_on(balls, events)
        });
        (self.ticks_left > 0).then_some(record)
    }
}

fn toward(line: DVec2, shot: Shot) -> Shot {
    Shot { direction: Dir2::new(line.as_vec2()).unwrap_or(Dir2::X), ..shot }
}
