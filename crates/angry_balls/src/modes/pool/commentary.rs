//! What the screen says about the game.

use super::session::Session;
use crate::{
    common::choices::{GAMES, LEVELS, name_of},
    shell::view::View,
};
use angry_balls_pool::{
    CUE_BALL, Choice, Event, Game, Group, Hand, Kind, Miss, Offer, Outcome, Player, Record, Ruling,
    Shot, Table,
};

/// Where a pocket of [`Table::pockets`] is in the top view.
pub fn pocket_name(pocket: usize, view: View) -> &'static str {
    let names = if view.is_turned {
        ["bottom left", "middle left", "top left", "bottom right", "middle right", "top right"]
    } else {
        ["top left", "top middle", "top right", "bottom left", "bottom middle", "bottom right"]
    };
    names[pocket]
}

#[derive(Clone, PartialEq)]
pub enum Name {
    You,
    /// Words that take a capital only at the start of a sentence.
    Common(&'static str),
    Proper(String),
}

impl Name {
    fn of(game: &Game, player: usize) -> Self {
        match (game.players[player], game.players[1 - player]) {
            _ if game.kind == Kind::Practice => Self::You,
            _ if !game.race.names[player].is_empty() => {
                Self::Proper(game.race.names[player].clone())
            }
            (Player::Human, Player::Computer(_)) => Self::You,
            (Player::Computer(_), Player::Human) => Self::Common("the computer"),
            (Player::Computer(_), _) => Self::Proper(format!("Computer {}", player + 1)),
            _ => Self::Proper(format!("Player {}", player + 1)),
        }
    }

    pub fn within(&self) -> &str {
        match self {
            Self::You => "you",
            Self::Common(words) => words,
            Self::Proper(name) => name,
        }
    }

    /// As it starts a sentence.
    pub fn first(&self) -> String {
        if let Self::Proper(name) = self { name.clone() } else { capital(self.within()) }
    }

    fn whose(&self) -> String {
        self.first() + if *self == Self::You { "r" } else { "'s" }
    }
}

pub fn capital(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Session {
    pub(super) fn name_of(&self, player: usize) -> Name {
        if let Some(remote) = &self.remote {
            return match (remote.seat, remote.names[player].as_str()) {
                (Some(seat), _) if seat == player => Name::You,
                (Some(_), "") => Name::Common("your friend"),
                (None, "") => Name::Proper(format!("Player {}", player + 1)),
                (_, name) => Name::Proper(name.to_owned()),
            };
        }
        match Name::of(&self.game, player) {
            Name::You if self.shared.is_some() => Name::Common("your friend"),
            name => name,
        }
    }

    /// What is going on, or what is to be done next.
    pub(super) fn headline(&self) -> String {
        match (&self.shared, &self.drill) {
            (Some(shared), _) if shared.is_played => {
                "That was a friend's shot. Watch it again, or play on.".to_owned()
            }
            (Some(_), _) => "This is a friend's shot, from a link.".to_owned(),
            (_, Some(attempt)) => attempt.headline(),
            _ => self
                .remote
                .as_ref()
                .and_then(|remote| remote.headline.clone())
                .unwrap_or_else(|| self.task()),
        }
    }

    /// Whose turn it is, and what to hit.
    pub(super) fn task(&self) -> String {
        let Self { game, shot, .. } = self;
        let standing = &game.standing;
        if let Some(winner) = standing.winner {
            let name = self.name_of(winner).first();
            return match race(game) {
                None => format!("{name} won!"),
                Some(race) if game.race_winner().is_some() => {
                    format!("{name} won the match, {race}!")
                }
                Some(race) => format!("{name} won that game. It is {race}."),
            };
        }
        if game.kind == Kind::Practice {
            return "Practice: drag any ball, also to or from the tray.".to_owned();
        }
        let whose = self.name_of(standing.turn).whose();
        if shot.push_out {
            return format!("{whose} push-out: the cue ball may go anywhere but a pocket.");
        }
        let hand = match standing.hand {
            Some(Hand::Anywhere) => " Ball in hand.",
            Some(Hand::Kitchen) => " Ball in hand behind the line.",
            Some(Hand::D) => " Ball in hand in the D.",
            None => "",
        };
        let warning = if standing.fouls[standing.turn] == 2 { " A third foul loses!" } else { "" };
        let turn = match shot.safety {
            true => "safety",
            false if standing.is_break => "break",
            false => "turn",
        };
        format!("{whose} {turn}: {}.{hand}{warning}", target(game))
    }

    /// What a shot came to, and whether that is bad.
    pub(super) fn report(
        &self,
        before: &Game,
        shot: &Shot,
        outcome: &Outcome,
        miss: Option<Miss>,
        view: View,
    ) -> (String, bool) {
        let Outcome { record, ruling } = outcome;
        let names = [0, 1].map(|player| self.name_of(player));
        let words = Report { before, shot, record, ruling, miss }.words(&names, view);
        (words, ruling.foul.is_some() || ruling.loss.is_some())
    }
}

/// A line that tells a game from the others in a list.
pub fn summary(game: &Game) -> String {
    let kind = name_of(game.kind, &GAMES);
    let opponent = match (game.players[1], game.race.names[1].as_str()) {
        _ if game.kind == Kind::Practice => String::new(),
        (Player::Computer(level), _) => format!(" against {}", name_of(level, &LEVELS)),
        (_, "") => " with a friend".to_owned(),
        (_, name) => format!(" with {name}"),
    };
    let shots = if game.shots == 1 { "1 shot".to_owned() } else { format!("{} shots", game.shots) };
    let state = match (game.standing.winner, game.standing.scores) {
        (Some(_), _) => "over".to_owned(),
        (_, [first, second]) if game.kind.has_score() => format!("{first}–{second}"),
        _ => format!("{} down", game.tray.len()),
    };
    let race = race(game).map(|race| format!("; {race}")).unwrap_or_default();
    format!("{kind}{opponent}: {shots}, {state}{race}")
}

/// Nothing, for a single game.
pub fn race(game: &Game) -> Option<String> {
    let [first, second] = game.wins();
    (game.race.to > 1).then(|| format!("{first}–{second} in a race to {}", game.race.to))
}

/// What the player may do instead, to follow the task.
pub fn offer(game: &Game) -> &'static str {
    match game.choices().first() {
        Some(Choice::HandBack) => " Or hand the shot back.",
        Some(Choice::PutBack) => " Or hand the shot back, from here or as it was.",
        Some(Choice::Respot) => " Or have the touching balls spotted.",
        Some(_) => " Or have the balls racked again.",
        None => "",
    }
}

fn target(game: &Game) -> String {
    let standing = &game.standing;
    let name = |ball| game.table.ball_name(ball);
    match (game.kind, &game.targets()[..], standing.groups.map(|groups| groups[standing.turn])) {
        (Kind::ThreeCushion, ..) if standing.is_break => {
            format!("play {} at the red", name(game.cue()))
        }
        (Kind::ThreeCushion, ..) => {
            format!(
                "play {} to both balls, with three cushions before the second",
                name(game.cue())
            )
        }
        _ if standing.has_free_ball => "it is a free ball, so any will do".to_owned(),
        _ if standing.is_on_colour => "hit a colour".to_owned(),
        (kind, [ball, ..], _) if kind.is_snooker() => format!("hit {}", name(*ball)),
        (Kind::EightBall, ..) if standing.is_break => "hit the rack".to_owned(),
        (_, [ball], _) => format!("hit the {ball} first"),
        (_, _, Some(Group::Solids)) => "hit a solid first".to_owned(),
        (_, _, Some(Group::Stripes)) => "hit a stripe first".to_owned(),
        (_, balls, None) if balls.contains(&8) => "hit any ball, even the 8".to_owned(),
        (_, _, None) => "hit any ball but the 8".to_owned(),
    }
}

pub fn choice_label(choice: Choice) -> &'static str {
    match choice {
        Choice::Rerack => "Rack, I break",
        Choice::RerackForOther => "Rack, they break",
        Choice::PutBack => "Put them back",
        Choice::Respot => "Spot them",
        _ => "Hand back",
    }
}

pub fn chose(name: &Name, choice: Choice) -> String {
    let deed = match choice {
        Choice::Rerack | Choice::RerackForOther => "had the balls racked again",
        Choice::PutBack => "had the balls put back",
        Choice::Respot => "had the touching balls spotted",
        _ => "handed the shot back",
    };
    format!("{} {deed}. ", name.first())
}

/// A shot that has been played.
struct Report<'a> {
    before: &'a Game,
    shot: &'a Shot,
    record: &'a Record,
    ruling: &'a Ruling,
    miss: Option<Miss>,
}

impl Report<'_> {
    /// What it came to.
    fn words(&self, names: &[Name; 2], view: View) -> String {
        let Self { before, shot, record, ruling, miss } = *self;
        let (table, turn) = (before.table, before.standing.turn);
        let name = names[turn].first();

        let mut sentences = Vec::new();
        if shot.stroke(table).tip.miscues() {
            sentences.push("Miscue: the tip was too far out".to_owned());
        }
        sentences.extend(self.deed().map(|deed| format!("{name} {deed}")));
        sentences.extend(miss.map(|miss| miss.words(table)));
        if before.kind == Kind::Practice && record.layout[CUE_BALL].is_none() {
            let is_lost = record.events.contains(&Event::Lost(CUE_BALL));
            let fate = if is_lost { "left the table" } else { "was potted" };
            sentences.push(format!("The cue ball {fate}, and is back behind the line"));
        }
        if let Some(foul) = ruling.foul {
            let fault = if ruling.is_miss { "Foul and a miss" } else { "Foul" };
            sentences.push(format!("{fault} by {}: {}", names[turn].within(), foul.words(table)));
            if ruling.points > 0 {
                sentences.push(format!(
                    "That is {} to {}",
                    ruling.points,
                    names[1 - turn].within()
                ));
            }
        }
        sentences.extend(ruling.loss.map(|loss| format!("That loses the game: {loss}")));
        let has_lost_turn = ruling.foul.is_none() && ruling.next.turn != turn;
        if before.needs_call() && !shot.safety && !ruling.potted.is_empty() && has_lost_turn {
            sentences.push(shot.call.map_or("Nothing was called".to_owned(), |call| {
                format!("The call was the {}, {}", call.ball, pocket_name(call.pocket, view))
            }));
        }
        if let (None, Some(groups)) = (before.standing.groups, ruling.next.groups) {
            let group = if groups[turn] == Group::Solids { "solids" } else { "stripes" };
            sentences.push(format!("{name} took the {group}"));
        }
        sentences.extend(self.aftermath());
        sentences.into_iter().map(|sentence| sentence + ". ").collect()
    }

    /// What the shooter did, unless a foul says it all.
    fn deed(&self) -> Option<String> {
        let Self { before, shot, record, ruling, .. } = *self;
        let potted =
            Vec::from_iter(record.pots().map(|(ball, _)| ball).filter(|&ball| ball != shot.ball));
        let is_clean = ruling.foul.is_none() && before.kind != Kind::Practice;
        let pots = || format!("potted {}", list(&potted, before.table));
        match ruling.next.offer {
            Some(Offer::PushOut) if potted.is_empty() => Some("pushed out".to_owned()),
            Some(Offer::PushOut) => Some(format!("pushed out, and {}", pots())),
            _ if is_clean && before.kind == Kind::ThreeCushion => {
                Some(if ruling.points > 0 { "scored" } else { "missed" }.to_owned())
            }
            _ if is_clean && ruling.points > 0 => {
                Some(format!("{}, for {}", pots(), ruling.points))
            }
            _ if !potted.is_empty() => Some(pots()),
            _ => is_clean
                .then(|| if shot.safety { "played safe" } else { "potted nothing" }.to_owned()),
        }
    }

    /// What the referee has done with the balls.
    fn aftermath(&self) -> impl Iterator<Item = String> {
        let Self { before, ruling, .. } = *self;
        let remark = match ruling.next.offer {
            _ if ruling.is_stalemate => Some("It is a stalemate, so the balls are racked again"),
            Some(Offer::EightOnBreak) => Some("On the break, the 8 neither wins nor loses"),
            Some(Offer::DryBreak) => {
                Some("Fewer than three balls were potted or came back to the head string")
            }
            _ => None,
        };
        // In snooker, that goes without saying.
        let is_news = !ruling.spotted.is_empty() && !before.kind.is_snooker();
        let spotted =
            is_news.then(|| format!("Back on the spot: {}", list(&ruling.spotted, before.table)));
        remark.map(str::to_owned).into_iter().chain(spotted)
    }
}

/// Such as "the 1, 2 and 9", or "2 reds and the pink".
fn list(balls: &[u8], table: Table) -> String {
    let red = Table::Snooker.ball_name(1);
    let (reds, mut names): (Vec<_>, Vec<_>) =
        balls.iter().map(|&ball| table.ball_name(ball)).partition(|name| *name == red);
    names.iter_mut().skip(1).for_each(|name| *name = name.replace("the ", ""));
    match reds.len() {
        0 => {}
        1 => names.insert(0, red),
        count => names.insert(0, format!("{count} reds")),
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}
