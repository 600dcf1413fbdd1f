//! Version 3 of links to shots, and version 2 of saved games: every game and table, races and a raised stick.
//!
//! Once players have stored these records, no field, name or check here may change. The enums are today's:
//! they may gain variants, but must keep those that they have.

use super::{FormatError, SharedShot, Stops, parse, v1::require};
use crate::{
    rules::{Game, Group, Kind, Offer, Options, Player, Position, Race, Standing},
    table::{Call, Hand, Layout, Shot, Table},
};
use bevy::math::{Dir2, Vec2};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How far past the cushions' noses a ball could hang in a pocket's jaws, in metres.
const JAWS: f64 = 0.05;

/// The fastest shot, in metres a second.
const FASTEST: f32 = 16.0;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedGame {
    version: u32,
    game: StoredGame,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredShot {
    game: StoredGame,
    direction: (f32, f32),
    speed: f32,
    tip: (f32, f32),
    elevation: f32,
    /// A ball and a pocket.
    call: Option<(u8, usize)>,
    push_out: bool,
    safety: bool,
    /// By ball, in tenths of a millimetre.
    stops: Option<BTreeMap<u8, (i16, i16)>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Game", deny_unknown_fields)]
struct StoredGame {
    kind: Kind,
    table: Table,
    players: [Player; 2],
    names: [String; 2],
    race_to: u8,
    wins: [u8; 2],
    points: u16,
    tournament_break: bool,
    seed: u64,
    shots: u32,
    position: StoredPosition,
    standing: StoredStanding,
    before_miss: Option<StoredPosition>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Position", deny_unknown_fields)]
struct StoredPosition {
    layout: Layout,
    tray: Vec<u8>,
    hand: Option<Hand>,
    is_on_colour: bool,
    has_free_ball: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Standing", deny_unknown_fields)]
struct StoredStanding {
    turn: usize,
    is_break: bool,
    breaker: usize,
    groups: Option<[Group; 2]>,
    fouls: [u8; 2],
    may_push_out: bool,
    offer: Option<Offer>,
    scores: [u16; 2],
    run: u16,
    idle_shots: u8,
    winner: Option<usize>,
}

pub(super) fn read_saved_game(text: &str) -> Result<Game, FormatError> {
    let saved: SavedGame = parse(text, "a saved game")?;
    saved.game.check().map_err(FormatError::damaged)?;
    Ok(saved.game.into_game())
}

pub(super) fn read_shot(text: &str) -> Result<SharedShot, FormatError> {
    let stored: StoredShot = parse(text, "a shot")?;
    stored.check().map_err(FormatError::damaged)?;
    let StoredShot { game, direction, speed, tip, elevation, call, push_out, safety, stops } =
        stored;
    let game = game.into_game();
    let shot = Shot {
        ball: game.cue(),
        // To normalise it again could change its last bit, and so the whole shot.
        direction: Dir2::new_unchecked(direction.into()),
        speed,
        tip: tip.into(),
        elevation,
        call: call.map(|(ball, pocket)| Call { ball, pocket }),
        push_out,
        safety,
    };
    Ok(SharedShot { game, shot, stops: stops.map(Stops) })
}

/// Finds what no stick could do.
pub(super) fn check_stroke(
    direction: (f32, f32),
    speed: f32,
    tip: (f32, f32),
    elevation: f32,
) -> Result<(), String> {
    require(
        (Vec2::from(direction).length_squared() - 1.0).abs() < 1e-4,
        "its aim is not a direction",
    )?;
    require(speed > 0.0 && speed <= FASTEST, "no player has its speed")?;
    require(Vec2::from(tip).length() < 1.0, "its tip misses the ball")?;
    require((0.0..=90.0).contains(&elevation), "its stick is not between level and upright")
}

impl SavedGame {
    /// It fails if the game could not be read back.
    pub fn new(game: &Game) -> Result<Self, String> {
        let game = StoredGame::new(game);
        game.check()?;
        Ok(Self { version: 2, game })
    }
}

impl StoredShot {
    pub fn new(SharedShot { game, shot, stops }: &SharedShot) -> Self {
        let Shot { ball: _, direction, speed, tip, elevation, call, push_out, safety } = *shot;
        Self {
            game: StoredGame::new(game),
            direction: direction.as_vec2().into(),
            speed,
            tip: tip.into(),
            elevation,
            call: call.map(|call| (call.ball, call.pocket)),
            push_out,
            safety,
            stops: stops.clone().map(|stops| stops.0),
        }
    }

    /// Finds what no player could have played.
    fn check(&self) -> Result<(), String> {
        self.game.check()?;
        let table = self.game.table;
        require(self.game.standing.winner.is_none(), "its game is over")?;
        check_stroke(self.direction, self.speed, self.tip, self.elevation)?;
        require(
            self.call.is_none_or(|(ball, pocket)| {
                ball < table.ball_count() && pocket < table.pockets().len()
            }),
            "it calls a ball or a pocket that does not exist",
        )
    }
}

impl StoredGame {
    /// Every field is named, so that a new one cannot go unsaved by an oversight.
    fn new(game: &Game) -> Self {
        let Game {
            kind,
            table,
            players,
            seed,
            shots,
            layout,
            tray,
            standing,
            options,
            race,
            before_miss,
        } = game.clone();
        let Standing {
            turn,
            is_break,
            breaker,
            hand,
            groups,
            fouls,
            may_push_out,
            offer,
            scores,
            run,
            is_on_colour,
            has_free_ball,
            idle_shots,
            winner,
        } = standing;
        let Options { points, tournament_break } = options;
        let Race { to: race_to, wins, names } = race;
        Self {
            kind,
            table,
            players,
            names,
            race_to,
            wins,
            points,
            tournament_break,
            seed,
            shots,
            position: StoredPosition { layout, tray, hand, is_on_colour, has_free_ball },
            standing: StoredStanding {
                turn,
                is_break,
                breaker,
                groups,
                fouls,
                may_push_out,
                offer,
                scores,
                run,
                idle_shots,
                winner,
            },
            before_miss: before_miss.map(|before| {
                let Position { layout, tray, hand, is_on_colour, has_free_ball } = *before;
                StoredPosition { layout, tray, hand, is_on_colour, has_free_ball }
            }),
        }
    }

    /// Call once it has been checked.
    fn into_game(self) -> Game {
        let Self {
            kind,
            table,
            players,
            names,
            race_to,
            wins,
            points,
            tournament_break,
            seed,
            shots,
            ..
        } = self;
        let StoredPosition { layout, tray, hand, is_on_colour, has_free_ball } = self.position;
        let StoredStanding {
            turn,
            is_break,
            breaker,
            groups,
            fouls,
            may_push_out,
            offer,
            scores,
            run,
            idle_shots,
            winner,
        } = self.standing;
        Game {
            kind,
            table,
            players,
            seed,
            shots,
            layout,
            tray,
            standing: Standing {
                turn,
                is_break,
                breaker,
                hand,
                groups,
                fouls,
                may_push_out,
                offer,
                scores,
                run,
                is_on_colour,
                has_free_ball,
                idle_shots,
                winner,
            },
            options: Options { points, tournament_break },
            race: Race { to: race_to, wins, names: names.map(|name| Race::tidy(&name)) },
            before_miss: self.before_miss.map(
                |StoredPosition { layout, tray, hand, is_on_colour, has_free_ball }| {
                    Box::new(Position { layout, tray, hand, is_on_colour, has_free_ball })
                },
            ),
        }
    }

    /// Finds what no game could have come to.
    fn check(&self) -> Result<(), String> {
        let Self { kind, ref standing, .. } = *self;
        require(kind.tables().contains(&self.table), "its game is not played on its table")?;
        require(
            [standing.turn, standing.breaker]
                .into_iter()
                .chain(standing.winner)
                .all(|player| player < 2),
            "there are only two players",
        )?;
        require(
            standing.fouls.iter().all(|&fouls| fouls <= 3),
            "no player can have so many fouls",
        )?;
        require(
            standing.groups.is_none_or(|[first, second]| first != second),
            "both players have one group",
        )?;
        require(
            self.wins.iter().all(|&wins| wins < self.race_to),
            "its race was over before it began",
        )?;
        require(self.points > 0, "it is played to no points")?;
        let is_offered = match standing.offer {
            None => true,
            Some(Offer::PushOut | Offer::DryBreak) => kind == Kind::NineBall,
            Some(Offer::WeakBreak | Offer::EightOnBreak) => kind == Kind::EightBall,
            Some(Offer::AfterFoul) => kind.is_snooker(),
            Some(Offer::Frozen) => kind == Kind::ThreeCushion,
        };
        require(is_offered, "it offers a choice that its game does not have")?;
        [&self.position].into_iter().chain(&self.before_miss).try_for_each(|position| {
            self.check_numbers(position)?;
            self.check_places(&position.layout)
        })
    }

    fn check_numbers(&self, position: &StoredPosition) -> Result<(), String> {
        let Self { kind, table, .. } = *self;
        let is_in_game = |&number: &u8| match kind {
            Kind::NineBall => number < 10,
            Kind::SixReds => !(7..16).contains(&number),
            _ => true,
        };
        let all = Vec::from_iter((0..table.ball_count()).filter(is_in_game));
        let mut numbers = Vec::from_iter(
            position.layout.iter().map(|(number, _)| number).chain(position.tray.iter().copied()),
        );
        numbers.sort_unstable();
        if let Some(stranger) = numbers.iter().find(|number| !all.contains(number)) {
            return Err(format!("there is no ball {stranger}"));
        }
        require(position.layout[0].is_some(), "the cue ball is missing")?;
        let deciders: &[u8] = match kind {
            Kind::ThreeCushion => &[1, 2],
            _ if self.standing.winner.is_some() => &[],
            Kind::Practice => &[],
            Kind::EightBall => &[8],
            Kind::NineBall => &[9],
            Kind::Snooker | Kind::SixReds => &[21],
        };
        if let Some(&down) = deciders.iter().find(|&&ball| position.layout[ball].is_none()) {
            return Err(format!("{} is down, but no one has won", table.ball_name(down)));
        }
        require(
            kind.is_snooker() || !(position.is_on_colour || position.has_free_ball),
            "only snooker has colours and free balls",
        )?;
        require(numbers == all, "each ball must be on the table or in the tray, once")
    }

    fn check_places(&self, layout: &Layout) -> Result<(), String> {
        for (number, centre) in layout.iter() {
            require(
                centre.abs().cmplt(self.table.half_size() + JAWS).all(),
                format!("ball {number} is off the table"),
            )?;
        }
        for (number, centre) in layout.iter() {
            let mut others = layout.iter().filter(|&(other, _)| other != number);
            let is_clear =
                others.all(|(_, other)| other.distance(centre) > 1.5 * self.table.radius());
            require(is_clear, format!("ball {number} is inside another"))?;
        }
        Ok(())
    }
}
