//! A drill, and how a try at one is marked.

use crate::{
    rules::{Game, Kind, Player, three_cushion::is_carom},
    simulation::{Event, Record},
    table::{CUE_BALL, Layout, Shot, Table},
};
use bevy::math::{DVec2, Vec2};

/// The score for meeting the goals. The rest of 100 is for how near the cue ball stops to the ring's middle.
const PASS: f64 = 60.0;

/// Where the ring is no goal, nearness counts from this many of its radii away.
const LOOSE_RING: f64 = 4.0;

/// Something that a try must do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Goal {
    /// Put this ball in this pocket.
    Pot(u8, usize),
    /// Hit this ball first.
    First(u8),
    /// Hit this ball, at any time.
    Touch(u8),
    /// Leave this ball where it is.
    Spare(u8),
    /// Have this ball touch at least so many cushions.
    Cushions(u8, usize),
    /// Touch a cushion before any ball, or if false, do not.
    CushionFirst(bool),
    /// Pass over a ball before hitting any, or if false, do not.
    Jump(bool),
    /// Leave no straight line to any part of this ball.
    Hide(u8),
    /// Score at three-cushion.
    Carom,
    /// Stop in the ring.
    Ring,
}

/// A shot to practise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drill {
    /// It also names the best score, so it must not change.
    pub name: &'static str,
    /// What to do, and how.
    pub lesson: &'static str,
    /// What it is played on.
    pub table: Table,
    pub(super) balls: &'static [(u8, [f64; 2])],
    /// All must be met.
    pub goals: &'static [Goal],
    /// The middle and the radius of the ring that the cue ball should stop in.
    pub ring: (DVec2, f64),
    /// The demonstration's aim in degrees, speed, tip to the right and up, and elevation.
    pub(super) stroke: [f32; 5],
}

impl Drill {
    /// The table, set up for a try.
    pub fn game(&self) -> Game {
        let mut game = Game::new(Kind::Practice, self.table, [Player::Human; 2], 0);
        game.clear_table();
        game.layout = Layout::default();
        self.balls.iter().for_each(|&(ball, at)| game.place(ball, at.into()));
        game
    }

    /// A shot that does it.
    pub fn demonstration(&self) -> Shot {
        let [aim, speed, side, top, elevation] = self.stroke;
        self.game().playable(
            Shot { speed, tip: Vec2::new(side, top), elevation, ..Shot::default() }
                .turned(aim.into()),
        )
    }

    /// The score of a try, from 60 to 100, or what it failed to do.
    pub fn mark(&self, record: &Record) -> Result<u8, String> {
        let stop = record.layout[CUE_BALL].ok_or("The cue ball must stay on the table")?;
        if let Some(fault) = self.goals.iter().find_map(|&goal| self.fault(goal, record, stop)) {
            return Err(fault);
        }
        let reach = self.ring.1 * if self.goals.contains(&Goal::Ring) { 1.0 } else { LOOSE_RING };
        let nearness = (1.0 - stop.distance(self.ring.0) / reach).max(0.0);
        Ok((PASS + (100.0 - PASS) * nearness).round() as u8)
    }

    fn fault(&self, goal: Goal, record: &Record, stop: DVec2) -> Option<String> {
        let name = |ball| self.table.ball_name(ball);
        let first = record.hits().next();
        let is_off_cushion = first.is_some_and(|(index, _)| record.rails(CUE_BALL, ..index) > 0);
        let (is_met, fault) = match goal {
            Goal::Pot(ball, pocket) => (
                record.events.contains(&Event::Pot(ball, pocket)),
                format!("You must pot {} in the marked pocket", name(ball)),
            ),
            Goal::First(ball) => (
                first.is_some_and(|(_, first)| first == ball),
                format!("You must hit {} first", name(ball)),
            ),
            Goal::Touch(ball) => (
                record.events.contains(&Event::Hit(ball)),
                format!("The cue ball must hit {}", name(ball)),
            ),
            Goal::Spare(ball) => (
                self.balls
                    .iter()
                    .any(|&(own, at)| own == ball && record.layout[ball] == Some(at.into())),
                format!("You must not move {}", name(ball)),
            ),
            Goal::Cushions(ball, count) => {
                let cushions =
                    if count == 1 { "a cushion".to_owned() } else { format!("{count} cushions") };
                (
                    record.rails(ball, ..) >= count,
                    format!("You must send {} off {cushions}", name(ball)),
                )
            }
            Goal::CushionFirst(true) => {
                (is_off_cushion, "The cue ball must touch a cushion first".into())
            }
            Goal::CushionFirst(false) => {
                (!is_off_cushion, "The cue ball must not touch a cushion first".into())
            }
            Goal::Jump(true) => (
                record.events.contains(&Event::Jumped),
                "The cue ball must jump the blocker".into(),
            ),
            Goal::Jump(false) => (
                !record.events.contains(&Event::Jumped),
                "The cue ball must go round the blocker, and not over it".into(),
            ),
            Goal::Hide(ball) => {
                let view = record.layout.view_of(stop, ball, self.table, |other| other != CUE_BALL);
                (
                    record.layout[ball].is_some() && view == [false; 3],
                    format!("You must leave all of {} hidden", name(ball)),
                )
            }
            Goal::Carom => (
                is_carom(record, CUE_BALL),
                "The cue ball must touch three cushions before the second ball".into(),
            ),
            Goal::Ring => {
                let outside = stop.distance(self.ring.0) - self.ring.1;
                (
                    outside <= 0.0,
                    format!(
                        "The cue ball stopped {:.0} cm outside the ring",
                        (100.0 * outside).max(1.0)
                    ),
                )
            }
        };
        (!is_met).then_some(fault)
    }
}
