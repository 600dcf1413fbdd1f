//! Drills: trying one, marking it, its best score, and the list of them.

use crate::{
    modes::pool::{computer::Turn, keeping, session::Session},
    platform::Note,
    shell::{
        bests::{Best, Bests},
        notice,
        stage::Stage,
        theme,
    },
};
use angry_balls_pool::{DRILLS, Miss, Record, Shot, Simulator};
use bevy::prelude::*;
use bevy_egui::egui;

const LINK_PREFIX: &str = "drill-";

/// The least scores for one, two and three stars.
const STARS: [u8; 3] = [60, 75, 90];

#[derive(Clone)]
pub struct Attempt {
    /// In [`DRILLS`].
    pub index: usize,
    pub is_demonstration: bool,
    /// The score, or what went wrong.
    pub outcome: Option<Result<u8, String>>,
    /// The next try starts from this.
    pub last_try: Option<Shot>,
    /// A score of the player's that has yet to be kept.
    new_score: Option<u8>,
}

/// By default, they last only as long as the program runs.
#[derive(Resource, Default)]
pub struct DrillScores(Bests);

#[derive(Resource, Default)]
pub struct DrillList {
    pub is_open: bool,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<DrillScores>().init_resource::<DrillList>();
}

impl DrillScores {
    pub fn kept_in(note: impl Note + 'static) -> Self {
        Self(Bests::kept_in(note))
    }

    pub fn best(&self, index: usize) -> Option<Best> {
        self.0.get(DRILLS[index].name)
    }
}

pub fn link_name(index: usize) -> String {
    format!("{LINK_PREFIX}{}", index + 1)
}

pub fn index_of(name: &str) -> Option<usize> {
    (0..DRILLS.len()).find(|&index| link_name(index).eq_ignore_ascii_case(name.trim()))
}

/// If it is the one that is showing, that carries on.
pub fn open(world: &mut World, index: usize) {
    let showing = world.get_resource::<Session>().and_then(|session| session.drill.as_ref());
    if showing.is_some_and(|attempt| attempt.index == index) {
        return;
    }
    keeping::open(world, DRILLS[index].game());
    if let Some(mut session) = world.get_resource_mut::<Session>() {
        let attempt = Attempt {
            index,
            is_demonstration: false,
            outcome: None,
            last_try: None,
            new_score: None,
        };
        session.drill = Some(attempt);
    }
}

impl Attempt {
    pub fn demonstration(&self) -> Option<Shot> {
        self.is_demonstration.then(|| DRILLS[self.index].demonstration())
    }

    /// Returns the news, and whether that is bad.
    pub fn mark(&mut self, shot: &Shot, record: &Record, miss: Option<Miss>) -> (String, bool) {
        let drill = &DRILLS[self.index];
        let is_fair = || {
            Simulator::standard(drill.table).play(&drill.game().layout, shot).layout
                == record.layout
        };
        let outcome = drill.mark(record).and_then(|score| {
            is_fair()
                .then_some(score)
                .ok_or("The inspector changed that shot, so it has no score".into())
        });
        self.new_score = outcome.clone().ok().filter(|_| !self.is_demonstration);
        let news = match &outcome {
            Ok(score) if self.is_demonstration => format!("That scores {score}. "),
            Ok(score) => format!("Done! You scored {score} of 100. "),
            Err(fault) => {
                let why = miss.map(|miss| miss.words(drill.table) + ". ").unwrap_or_default();
                format!("{fault}. {why}")
            }
        };
        (news, self.outcome.insert(outcome).is_err())
    }

    pub fn headline(&self) -> String {
        let drill = &DRILLS[self.index];
        format!("{}. {}: {}", self.index + 1, drill.name, drill.lesson)
    }
}

impl Session {
    pub(in crate::modes::pool) fn restart_drill(
        &mut self,
        is_demonstration: bool,
        world: &mut World,
    ) {
        let Some(attempt) = &mut self.drill else { return };
        *attempt = Attempt { is_demonstration, outcome: None, ..*attempt };
        let last_try = attempt.last_try;
        self.game = DRILLS[attempt.index].game();
        self.lay_out(world);
        self.shot = last_try.unwrap_or(self.shot);
        world.insert_resource(Turn::default());
    }
}

pub fn keep_score(world: &mut World) {
    let Some(attempt) = &mut world.resource_mut::<Session>().into_inner().drill else { return };
    let (Some(score), index) = (attempt.new_score.take(), attempt.index) else { return };
    let stars = STARS.iter().filter(|&&least| score >= least).count() as u8;
    let best = Best { score: score.into(), stars };
    if let Err(failure) = world.resource_mut::<DrillScores>().0.add(DRILLS[index].name.into(), best)
    {
        notice::post(world, Err(failure));
    }
}

pub fn show_list(context: &egui::Context, world: &mut World) {
    if !world.resource::<DrillList>().is_open {
        return;
    }
    let mut chosen = None;
    let scores = world.resource::<DrillScores>();
    let stays_open = theme::sheet(context, "Drills", |ui| {
        ui.label("Your game is kept. Meet a drill's goal for 60, and stop the cue ball in the middle of the ring for 100.");
        for (index, drill) in DRILLS.iter().enumerate() {
            let best = scores
                .best(index)
                .map(|best| format!("{} {}", "★".repeat(best.stars.into()), best.score));
            let best = egui::RichText::new(best.unwrap_or_default()).color(theme::ACCENT);
            let button =
                egui::Button::new(format!("{}. {}", index + 1, drill.name)).right_text(best);
            if ui.add(button.min_size(egui::vec2(ui.available_width(), 0.0))).clicked() {
                chosen = Some(index);
            }
        }
    });
    world.resource_mut::<DrillList>().is_open = stays_open && chosen.is_none();
    if let Some(index) = chosen {
        world.resource_mut::<Stage>().request(move |world| open(world, index));
    }
}
