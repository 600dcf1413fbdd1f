//! Tries shots in a game, within a budget, and lets its caller pause after each.

use super::Skill;
use crate::{
    rules::{Game, Ruling},
    simulation::{Contact, Event, Pace, Record, Simulator},
    table::{Call, Layout, Shot, chance},
};
use bevy::math::DVec2;
use bevy_physics_toy::PhysicsRng;
use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    task::Poll,
};

/// The most work in one search, in steps of the solver for one moving ball. It is counted and not timed, so
/// that a seed fixes a game.
const BUDGET: u32 = 1_500_000;

/// What a step counts as under gravity, when it takes the whole solver, and what a trial does to set up.
const TILTED_STEP: u32 = 40;
const SET_UP: u32 = 60;

/// A shot, and what the search makes of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub cue_ball: DVec2,
    pub shot: Shot,
    pub worth: f64,
}

/// The part of the budget that a search counts as spent, at least. Its caller raises this as time runs out.
#[derive(Clone, Default)]
pub(super) struct Haste(Arc<AtomicU32>);

impl Haste {
    pub fn set(&self, share: f32) {
        self.0.store((share.min(1.0) * BUDGET as f32) as u32, Relaxed);
    }
}

pub(super) struct Trials<'a> {
    simulator: &'a Simulator,
    pub game: &'a Game,
    pub skill: &'a Skill,
    pub rng: PhysicsRng,
    left: u32,
    haste: Haste,
}

impl<'a> Trials<'a> {
    pub fn new(
        simulator: &'a Simulator,
        game: &'a Game,
        skill: &'a Skill,
        rng: PhysicsRng,
        haste: Haste,
    ) -> Self {
        Self { simulator, game, skill, rng, left: BUDGET, haste }
    }

    /// Pays for a trial, and lets whoever polls the search do something else. Nothing, if the budget is spent.
    async fn begin(&mut self, cost: u32) -> Option<()> {
        self.left = self.left.saturating_sub(cost).min(BUDGET - self.haste.0.load(Relaxed));
        if self.left == 0 {
            return None;
        }
        let mut has_paused = false;
        std::future::poll_fn(|_| {
            if std::mem::replace(&mut has_paused, true) {
                Poll::Ready(Some(()))
            } else {
                Poll::Pending
            }
        })
        .await
    }

    /// How much of the budget has not been spent, from 0 to 1.
    pub fn share_left(&self) -> f64 {
        f64::from(self.left) / f64::from(BUDGET)
    }

    /// The balls with the cue ball at this place, and the shot as it can be played from there.
    fn set_up(&self, cue_ball: DVec2, shot: &Shot) -> (Layout, Shot) {
        let mut layout = self.game.layout;
        layout[self.game.cue()] = Some(cue_ball);
        (layout, Shot { ball: self.game.cue(), ..*shot }.cleared(&layout, self.game.table))
    }

    /// Plays a shot for as long as `goes_on` says so. It gives nothing once the budget is spent.
    pub async fn run(
        &mut self,
        cue_ball: DVec2,
        shot: &Shot,
        goes_on: impl Fn(&[Event]) -> bool,
    ) -> Option<Record> {
        self.begin(SET_UP).await?;
        let (layout, shot) = self.set_up(cue_ball, shot);
        let base = if self.simulator.is_level { 1 } else { TILTED_STEP };
        let record = self.simulator.run(&layout, &shot, Pace::Leaping, |_, balls, events| {
            let moving = balls.iter().flatten().filter(|ball| ball.velocity != DVec2::ZERO).count();
            self.left = self.left.saturating_sub(base + moving as u32);
            self.left > 0 && goes_on(events)
        });
        (self.left > 0).then_some(record)
    }

    pub async fn first_contact(
        &mut self,
        cue_ball: DVec2,
        shot: &Shot,
        most_rails: usize,
    ) -> Option<Contact> {
        let steps = if self.simulator.is_level { 1 } else { 200 };
        self.begin(SET_UP * (2 + most_rails as u32) * steps).await?;
        let (layout, shot) = self.set_up(cue_ball, shot);
        self.simulator.first_contact(&layout, &shot, most_rails)
    }

    /// The game after a shot, and the ruling.
    pub fn conclude(&self, cue_ball: DVec2, shot: &Shot, record: &Record) -> (Game, Ruling) {
        let mut after = self.game.clone();
        after.layout[self.game.cue()] = Some(cue_ball);
        let ruling = after.conclude(shot, record);
        (after, ruling)
    }

    /// A shot with no call is given that of any target that it pots, or in snooker that it hits.
    pub fn called(&self, shot: Shot, record: &Record) -> Shot {
        let targets = self.game.targets();
        let hits = record
            .hits()
            .take(1)
            .map(|(_, ball)| (ball, 0))
            .filter(|_| self.game.needs_nomination());
        let meant = hits.chain(record.pots()).find(|(ball, _)| targets.contains(ball));
        Shot { call: shot.call.or(meant.map(|(ball, pocket)| Call { ball, pocket })), ..shot }
    }

    /// Errors of the hand, in deviations times `scale`. They come in opposite pairs, so that few compare
    /// shots fairly.
    pub fn errors(&mut self, count: usize, scale: f64) -> Vec<[f64; 4]> {
        let halves = (0..count / 2).map(|_| std::array::from_fn(|_| chance::wobble(&mut self.rng)));
        halves
            .flat_map(|draws: [f64; 4]| [scale, -scale].map(|scale| draws.map(|draw| scale * draw)))
            .collect()
    }

    /// Finds the plan that does best with the errors of its hand. Each round keeps so many plans, and tries
    /// each so many times more. `judge` says what a trial is worth.
    pub async fn winnow(
        &mut self,
        plans: Vec<Plan>,
        rounds: &[[usize; 2]],
        judge: impl Fn(&Self, DVec2, &Shot, &Record) -> f64,
    ) -> Option<Plan> {
        // What a plan was first thought to be worth counts as one trial.
        let mut plans = Vec::from_iter(plans.into_iter().map(|plan| (plan, 1.0)));
        for &[kept, tries] in rounds {
            plans.sort_by(|a, b| b.0.worth.total_cmp(&a.0.worth));
            plans.truncate(kept);
            let errors = self.errors(tries, self.skill.caution);
            // A round that the budget cuts short would favour the plans that it never tried.
            let mut tried = plans.clone();
            for (plan, count) in &mut tried {
                for &error in &errors {
                    let shot = self.skill.fumble(plan.shot, error);
                    if let Some(record) = self.run(plan.cue_ball, &shot, |_| true).await {
                        *count += 1.0;
                        plan.worth +=
                            (judge(self, plan.cue_ball, &shot, &record) - plan.worth) / *count;
                    }
                }
            }
            if self.left > 0 {
                plans = tried;
            }
        }
        plans.into_iter().map(|(plan, _)| plan).reduce(better)
    }
}

pub(super) fn better(one: Plan, another: Plan) -> Plan {
    if another.worth > one.worth { another } else { one }
}
