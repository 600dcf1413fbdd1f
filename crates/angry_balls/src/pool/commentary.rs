//! What the screen says about the game.

use crate::play::view::View;
use angry_balls_pool::{Foul, Game, Group, Hand, Kind, Player, Ruling, Shot};

/// Where a pocket of [`Table::pockets`](angry_balls_pool::Table::pockets) is on the screen.
pub fn pocket_name(pocket: usize, view: View) -> &'static str {
    let names = if view.is_turned {
        ["bottom left", "middle left", "top left", "bottom right", "middle right", "top right"]
    } else {
        ["top left", "top middle", "top right", "bottom left", "bottom middle", "bottom right"]
    };
    names[pocket]
}

pub fn name(game: &Game, player: usize) -> String {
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

/// What a shot came to.
pub fn ruling(before: &Game, shot: &Shot, ruling: &Ruling, view: View) -> String {
    let (turn, name) = (before.standing.turn, name(before, before.standing.turn));
    let mut sentences = Vec::new();
    if shot.stroke().tip.miscues() {
        sentences.push("Miscue: the tip was too far out".to_owned());
    }
    if ruling.next.may_pass {
        sentences.push(format!("{name} pushed out"));
    }
    match (&ruling.potted[..], ruling.foul) {
        ([], None)
            if before.kind != Kind::Practice
                && !ruling.next.may_pass
                && ruling.spotted.is_empty() =>
        {
            sentences.push(format!("{name} potted nothing"))
        }
        ([], _) => {}
        (balls, _) => sentences.push(format!("{name} potted {}", list(balls))),
    }
    sentences.extend(ruling.foul.map(|foul: Foul| {
        format!("Foul by {}: {foul}", name.replace("You", "you").replace("The", "the"))
    }));
    sentences.extend(ruling.loss.map(|loss| format!("That loses the game: {loss}")));
    if before.needs_call()
        && !ruling.potted.is_empty()
        && ruling.foul.is_none()
        && ruling.next.turn != turn
    {
        sentences.push(shot.call.map_or("Nothing was called".to_owned(), |it| {
            format!("The call was the {}, {}", it.ball, pocket_name(it.pocket, view))
        }));
    }
    if let (None, Some(groups)) = (before.standing.groups, ruling.next.groups) {
        sentences.push(format!(
            "{name} took the {}",
            if groups[turn] == Group::Solids { "solids" } else { "stripes" }
        ));
    }
    if !ruling.spotted.is_empty() {
        sentences.push(format!("Back on the spot: {}", list(&ruling.spotted)));
    }
    sentences.into_iter().map(|sentence| sentence + ". ").collect()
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
