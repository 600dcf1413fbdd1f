//! A game with no server, in which each player sends the other a link after their visit to the table.
//! Nobody referees it, so it is played on trust.

use crate::{protocol::Played, terms::Terms};
use angry_balls_pool::{Game, Illegal, Kind, Move, Player, Race};
use physics_toy_files::{
    link::{self, Part},
    version_index,
};
use serde::{Deserialize, Serialize};

/// A link shows at most this many of a visit's moves, and so fits in a message of 4,096 letters.
const SHOWN_MOVES: usize = 8;

/// The most bytes in a link, and in what it unpacks to.
const LONGEST_LINK: usize = 8192;
const LONGEST_TEXT: usize = 1 << 16;

/// What a link carries. This is version 1, so no name may change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Letter {
    /// It tells one match from another.
    pub id: u64,
    /// Whether the guide, hints and the pot window may be used.
    pub allows_help: bool,
    /// Each may be empty.
    pub names: [String; 2],
    /// How many moves the match has seen.
    pub moves: u32,
    /// The seat that moves next.
    pub to: usize,
    /// The seat that made the last moves.
    from: usize,
    /// The game before those.
    before: Game,
    steps: Vec<Move>,
    /// The game after them. It stands even if another release plays them otherwise.
    pub game: Game,
}

impl Letter {
    /// Reads a link as it comes out of a message. It gives nothing for a link of another kind.
    pub fn parse(address: &str) -> Result<Option<Self>, String> {
        let Some(part) = Part::with_any(address, &["turn"]) else { return Ok(None) };
        if address.len() > LONGEST_LINK {
            return Err(format!("it is longer than the limit of {LONGEST_LINK} bytes"));
        }
        version_index(part.version()?, 1).map_err(|problem| format!("it {problem}"))?;
        let text = link::unpack(part.value("turn").unwrap_or_default(), LONGEST_TEXT)?;
        let mut letter: Self = ron::from_str(&text)
            .map_err(|error| format!("it is damaged: {:.200}", error.code.to_string()))?;
        let Self { to, from, before, steps, game, .. } = &letter;
        let is_for_two =
            |game: &Game| game.kind != Kind::Practice && game.players == [Player::Human; 2];
        let is_sound = *to.max(from) < 2
            && steps.len() <= SHOWN_MOVES
            && before.table == game.table
            && is_for_two(before)
            && is_for_two(game)
            && (game.standing.winner.is_some() || *to == game.standing.turn);
        letter.names = letter.names.map(|name| Race::tidy(&name));
        is_sound
            .then_some(Some(letter))
            .ok_or("it is damaged: no two players could have made it".into())
    }

    /// The part of the link after the `#`.
    pub fn fragment(&self) -> Result<String, String> {
        let text = ron::to_string(self).map_err(|error| error.to_string())?;
        Ok(link::write(&[("v", "1"), ("turn", &link::pack(&text))]))
    }

    /// The last moves, to be watched, as far as this release can play them.
    pub fn played(&self) -> Vec<Played> {
        let mut game = self.before.clone();
        let play = |&step| {
            let before = game.clone();
            game.play(step).ok().map(|_| Played { before, step })
        };
        self.steps.iter().map_while(play).collect()
    }
}

/// One player's side of such a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Correspondence {
    /// The player's seat.
    pub seat: usize,
    /// How it stands.
    pub letter: Letter,
}

impl Correspondence {
    /// Starts a match, with the host's seat. The seed must be random. It has no shot clock.
    pub fn start(terms: &Terms, seed: u64) -> Result<Self, &'static str> {
        let game = terms.first_game(seed)?;
        let letter = Letter {
            id: seed,
            allows_help: terms.allows_help,
            names: Default::default(),
            moves: 0,
            to: game.standing.turn,
            from: 0,
            before: game.clone(),
            steps: Vec::new(),
            game,
        };
        Ok(Self { seat: 0, letter })
    }

    /// Opens a link. `own` is that match as this player has it, and an older link does not take it back.
    pub fn receive(letter: Letter, own: Option<Self>) -> Self {
        match own {
            Some(own) if own.letter.moves >= letter.moves => own,
            Some(own) => Self { seat: own.seat, letter },
            None => Self { seat: letter.to, letter },
        }
    }

    /// Whether this player moves next. Otherwise, the link is to be sent.
    pub fn may_play(&self) -> bool {
        self.letter.to == self.seat
    }

    /// Whether the last moves were the other player's.
    pub fn is_reply(&self) -> bool {
        self.letter.from != self.seat
    }

    /// Changes the name that the other sees.
    pub fn rename(&mut self, name: &str) {
        self.letter.names[self.seat] = Race::tidy(name);
    }

    /// Makes a move for whoever moves next. After a game, that is the one who did not end it.
    pub fn play(&mut self, step: Move) -> Result<Played, Illegal> {
        let letter = &mut self.letter;
        let before = letter.game.clone();
        let step = match step {
            Move::Play(decision) => Move::Play(before.by_hand(decision)),
            step => step,
        };
        letter.game.play(step)?;
        if letter.from != letter.to {
            letter.from = letter.to;
            letter.before = before.clone();
            letter.steps.clear();
        }
        letter.steps.push(step);
        if letter.steps.len() > SHOWN_MOVES {
            // If another release began the visit, its start is only shown less truly.
            let _ = letter.before.play(letter.steps.remove(0));
        }
        letter.moves = letter.moves.saturating_add(1);
        let standing = letter.game.standing;
        letter.to = if standing.winner.is_some() { 1 - letter.from } else { standing.turn };
        Ok(Played { before, step })
    }
}
