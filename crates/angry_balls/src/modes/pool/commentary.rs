//! What the screen says about the game.

use super::session::Session;
use crate::{
    common::choices::{GAMES, LEVELS, name_of},
    shell::view::View,
};
use angry_balls_pool::{CUE_BALL, Event, Game, Group, Hand, Kind, Player, Record, Ruling, Shot};

/// Where a pocket of [`Table::pockets`](angry_balls_pool::Table::pockets) is on the screen.
pub fn pocket_name(pocket: usize, view: View) -> &'static str {
    let names = if view.is_turned {
        ["bottom left", "middle left", "top left", "bottom right", "middle right", "top right"]
    } else {
        ["top left", "top middle", "top right", "bottom left", "bottom middle", "bottom right"]
    };
    names[pocket]
}

impl Session {
    pub(super) fn name_of(&self, player: usize) -> String {
        match name(&self.game, player) {
            name if name == "You" && self.shared.is_some() => "Your friend".to_owned(),
            name => name,
        }
    }

    /// What is going on, or what is to be done next.
    pub(super) fn headline(&self) -> String {
        match &self.shared {
            Some(shared) if shared.is_played => {
                "That was a friend's shot. Watch it again, or play on.".to_owned()
            }
            Some(_) => "This is a friend's shot, from a link.".to_owned(),
            None => task(&self.game, self.shot.push_out),
        }
    }
}

/// A line that tells a game from the others in a list.
pub fn summary(game: &Game) -> String {
    let kind = name_of(game.kind, &GAMES);
    let opponent = match game.players[1] {
        _ if game.kind == Kind::Practice => String::new(),
        Player::Computer(level) => format!(" against {}", name_of(level, &LEVELS)),
        _ => " with a friend".to_owned(),
    };
    let shots = if game.shots == 1 { "1 shot".to_owned() } else { format!("{} shots", game.shots) };
    let state = match game.standing.winner {
        Some(_) => "over".to_owned(),
        None => format!("{} down", game.tray.len()),
    };
    format!("{kind}{opponent}: {shots}, {state}")
}

fn name(game: &Game, player: usize) -> String {
    match (game.players[player], game.players[1 - player]) {
        _ if game.kind == Kind::Practice => "You".to_owned(),
        (Player::Human, Player::Computer(_)) => "You".to_owned(),
        (Player::Computer(_), Player::Human) => "The computer".to_owned(),
        (Player::Computer(_), _) => format!("Computer {}", player + 1),
        _ => format!("Player {}", player + 1),
    }
}

/// Whose turn it is, and what to hit.
pub fn task(game: &Game, is_push_out: bool) -> String {
    let standing = &game.standing;
    if let Some(winner) = standing.winner {
        return format!("{} won!", name(game, winner));
    }
    if game.kind == Kind::Practice {
        return "Practice: drag any ball, also to or from the tray.".to_owned();
    }
    let whose = match name(game, standing.turn) {
        name if name == "You" => "Your".to_owned(),
        name => name + "'s",
    };
    if is_push_out {
        return format!("{whose} push-out: the cue ball may go anywhere but a pocket.");
    }
    let target = match (&game.targets()[..], standing.groups.map(|groups| groups[standing.turn])) {
        _ if standing.is_break && game.kind == Kind::EightBall => "the rack".to_owned(),
        ([ball], _) => format!("the {ball} first"),
        (_, Some(Group::Solids)) => "a solid first".to_owned(),
        (_, Some(Group::Stripes)) => "a stripe first".to_owned(),
        (balls, None) if balls.contains(&8) => "any ball, even the 8".to_owned(),
        (_, None) => "any ball but the 8".to_owned(),
    };
    let hand = match standing.hand {
        Some(Hand::Anywhere) => " Ball in hand.",
        Some(Hand::Kitchen) => " Ball in hand behind the line.",
        None if standing.may_pass => " Or hand the shot back.",
        None => "",
    };
    let warning = if standing.fouls[standing.turn] == 2 { " A third foul loses!" } else { "" };
    format!(
        "{whose} {}: hit {target}.{hand}{warning}",
        if standing.is_break { "break" } else { "turn" }
    )
}

/// A shot that has been played.
pub struct Report<'a> {
    pub before: &'a Game,
    pub shot: &'a Shot,
    pub record: &'a Record,
    pub ruling: &'a Ruling,
}

impl Report<'_> {
    /// What it came to. `name` is the shooter's.
    pub fn words(&self, name: &str, view: View) -> String {
        let Self { before, shot, record, ruling } = *self;
        let turn = before.standing.turn;
        let is_practice = before.kind == Kind::Practice;
        let pots = record.events.iter().filter_map(|event| match *event {
            Event::Pot(ball, _) => Some(ball),
            _ => None,
        });
        let potted: Vec<_> = pots.filter(|&ball| ball != CUE_BALL).collect();

        let mut sentences = Vec::new();
        if shot.stroke().tip.miscues() {
            sentences.push("Miscue: the tip was too far out".to_owned());
        }
        if ruling.next.may_pass {
            sentences.push(format!("{name} pushed out"));
        }
        if !potted.is_empty() {
            sentences.push(format!("{name} potted {}", list(&potted)));
        } else if !is_practice && ruling.foul.is_none() && !ruling.next.may_pass {
            sentences.push(format!("{name} potted nothing"));
        }
        if is_practice && record.layout[CUE_BALL].is_none() {
            let is_lost = record.events.contains(&Event::Lost(CUE_BALL));
            let fate = if is_lost { "left the table" } else { "was potted" };
            sentences.push(format!("The cue ball {fate}, and is back behind the line"));
        }
        if let Some(foul) = ruling.foul {
            let name = name.replace("You", "you").replace("The", "the");
            sentences.push(format!("Foul by {name}: {foul}"));
        }
        sentences.extend(ruling.loss.map(|loss| format!("That loses the game: {loss}")));
        let has_lost_turn = ruling.foul.is_none() && ruling.next.turn != turn;
        if before.needs_call() && !ruling.potted.is_empty() && has_lost_turn {
            sentences.push(shot.call.map_or("Nothing was called".to_owned(), |call| {
                format!("The call was the {}, {}", call.ball, pocket_name(call.pocket, view))
            }));
        }
        if let (None, Some(groups)) = (before.standing.groups, ruling.next.groups) {
            let group = if groups[turn] == Group::Solids { "solids" } else { "stripes" };
            sentences.push(format!("{name} took the {group}"));
        }
        if before.kind == Kind::EightBall && before.standing.is_break && potted.contains(&8) {
            sentences.push("On the break, the 8 neither wins nor loses".to_owned());
        }
        if !ruling.spotted.is_empty() {
            sentences.push(format!("Back on the spot: {}", list(&ruling.spotted)));
        }
        sentences.into_iter().map(|sentence| sentence + ". ").collect()
    }
}

fn list(balls: &[u8]) -> String {
    let mut names: Vec<_> = balls.iter().map(u8::to_string).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() {
        format!("the {last}")
    } else {
        format!("the {} and {last}", names.join(", "))
    }
}
