//! Why a shot missed.

use crate::{
    opponent::sight::Lane,
    rules::{Game, three_cushion::cushions_before_second},
    simulation::{Event, Record, Simulator},
    table::{Shot, Table, distance_to_segment},
};
use bevy::math::DVec2;

/// A ball that is sent further than this wide of a pocket, in degrees, was not meant for it.
const NOT_MEANT: f64 = 14.0;

/// A cut of fewer degrees than this has no thick or thin side to speak of.
const STRAIGHT: f64 = 3.0;

/// Why a shot missed. Angles are degrees of the object ball's path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Miss {
    /// The ball was cut too thin, or if this is negative, too thick. `throw` is the part that friction added.
    Cut {
        /// From the line to the pocket.
        error: f64,
        /// From the line of centres, in the same sense.
        throw: f64,
    },
    /// A straight shot went this far to the left, or if negative, to the right.
    Wide(f64),
    /// The line was good, and the ball stopped this many metres short.
    Short(f64),
    /// This ball was in the way.
    Blocked(u8),
    /// The line was good, but the jaws threw the ball out.
    Rattled,
    /// In three-cushion, both balls were hit, but after only so many cushions.
    FewCushions(usize),
    /// In three-cushion, the cue ball passed this many metres from the second ball.
    Passed(f64),
}

impl Miss {
    /// A sentence with no full stop.
    pub fn words(self, table: Table) -> String {
        match self {
            Self::Cut { error, throw } => {
                let fault = format!(
                    "{:.1}° too {}",
                    error.abs(),
                    if error > 0.0 { "thin" } else { "thick" }
                );
                match throw * error.signum() {
                    ..0.05 => fault,
                    throw if throw < error.abs() => {
                        format!("{fault}; throw took {throw:.1}° of that")
                    }
                    throw => format!("{fault}, all of it from {throw:.1}° of throw"),
                }
            }
            Self::Wide(error) => format!(
                "It went {:.1}° too far {}",
                error.abs(),
                if error > 0.0 { "left" } else { "right" }
            ),
            Self::Short(metres) => format!(
                "The line was good, but it stopped {:.0} cm short",
                (100.0 * metres).max(1.0)
            ),
            Self::Blocked(ball) => {
                format!("The line was good, but {} was in the way", table.ball_name(ball))
            }
            Self::Rattled => {
                "The line was close, but the jaws threw it out; a softer shot may drop".into()
            }
            Self::FewCushions(count) => {
                format!("Both balls were hit, but after {count} of the three cushions")
            }
            Self::Passed(metres) => format!(
                "After three cushions, it passed {:.0} cm from the second ball",
                (100.0 * metres).max(1.0)
            ),
        }
    }
}

impl Simulator {
    /// Why a shot that has been played from this game missed. It gives nothing if the shot scored, or seems
    /// not to have been meant to.
    pub fn miss(&self, game: &Game, shot: &Shot, record: &Record) -> Option<Miss> {
        if game.table == Table::Carom {
            return self.missed_carom(game, shot, record);
        }
        let contact = self
            .first_contact(&game.layout, shot, 3)
            .filter(|contact| game.targets().contains(&contact.ball))?;
        let call = self
            .direct_call(&game.layout, &contact)
            .filter(|_| record.pots().all(|(ball, _)| ball == shot.ball))?;
        let from = game.layout[call.ball]?;
        let (lane, aim) = Lane::into_pocket(call, from, game.table);
        let error = lane.direction.angle_to(contact.sent).to_degrees();
        // It is the cut that the pot needed, which a bad aim does not change.
        let is_direct = record.rails(shot.ball, ..record.hits().next()?.0) == 0;
        let coming = if is_direct { lane.ghost - game.cue_ball() } else { contact.coming };
        let cut = coming.angle_to(lane.direction).to_degrees();
        let is_wild = error.abs() > lane.leeway.to_degrees() + NOT_MEANT;
        if game.standing.is_break || shot.push_out || shot.safety || is_wild {
            return None;
        }
        if error.abs() > lane.leeway.to_degrees().max(0.05) {
            let throw = contact.normal.angle_to(contact.sent).to_degrees();
            return Some(if cut.abs() < STRAIGHT {
                Miss::Wide(error)
            } else {
                Miss::Cut { error: error * cut.signum(), throw: throw * cut.signum() }
            });
        }
        let path = [from, from + contact.sent.normalize_or_zero() * from.distance(aim)];
        let is_in_the_way = |&(ball, at): &(u8, DVec2)| {
            ball != call.ball
                && ball != shot.ball
                && record.layout[ball] != Some(at)
                && distance_to_segment(at, path[0], path[1]) < 2.0 * game.table.radius()
        };
        let pocket = &game.table.pockets()[call.pocket];
        Some(match (game.layout.iter().find(is_in_the_way), record.layout[call.ball]) {
            (Some((ball, _)), _) => Miss::Blocked(ball),
            (None, Some(end)) if record.rails(call.ball, ..) == 0 => {
                Miss::Short(end.distance(pocket.hole) - pocket.radius)
            }
            _ => Miss::Rattled,
        })
    }

    fn missed_carom(&self, game: &Game, shot: &Shot, record: &Record) -> Option<Miss> {
        if let Some(cushions) = cushions_before_second(record, shot.ball) {
            return (cushions < 3).then_some(Miss::FewCushions(cushions));
        }
        let (_, first) = record.hits().next()?;
        let (second, _) =
            game.layout.iter().find(|&(ball, _)| ball != first && ball != shot.ball)?;
        let mut nearest = f64::INFINITY;
        self.watch(&game.layout, shot, |_, balls, events| {
            let rails = events.iter().filter(|&&event| event == Event::Rail(shot.ball)).count();
            if let (3.., Some(cue), Some(other)) =
                (rails, balls[usize::from(shot.ball)], balls[usize::from(second)])
            {
                nearest =
                    nearest.min(cue.centre.distance(other.centre) - 2.0 * game.table.radius());
            }
            true
        });
        nearest.is_finite().then_some(Miss::Passed(nearest))
    }
}
