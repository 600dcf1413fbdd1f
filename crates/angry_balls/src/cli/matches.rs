//! `match`: two computer players play pool with no window.

use super::{options::MatchOptions, progress::Progress};
use crate::common::{
    Failure,
    choices::{GAMES, LEVELS, name_of},
};
use angry_balls_pool::{Game, Player, Simulator};
use bevy_physics_toy::PhysicsRng;
use rand::RngExt;
use serde::Serialize;
use std::{
    num::NonZero,
    sync::{Mutex, mpsc},
    thread,
    time::Instant,
};

/// A game that takes more shots than this is given up.
const MOST_SHOTS: u32 = 1000;

#[derive(Default, Serialize)]
struct Tally {
    games: u32,
    wins: [u32; 2],
    unfinished: u32,
    shots: [u32; 2],
    fouls: [u32; 2],
    /// The wall time of the longest turn.
    slowest_turn_ms: f64,
}

pub fn run(options: &MatchOptions) -> Result<String, Failure> {
    let tables = options.game.tables();
    let table = options.table.unwrap_or(tables[0]);
    if !tables.contains(&table) {
        let game = name_of(options.game, &GAMES);
        return Err(
            format!("--table is for 8-ball and 9-ball: {game} has a table of its own").into()
        );
    }
    let simulator = Simulator::standard(table);
    let mut seeds = PhysicsRng::seeded(options.seed);
    let games = Mutex::new((0..options.games).map(|index| {
        let mut game =
            Game::new(options.game, table, options.players.map(Player::Computer), seeds.random());
        game.rack(index as usize % 2);
        game
    }));

    let mut total = Tally::default();
    let mut progress = Progress::new(options.games.into(), "games");
    let (sender, results) = mpsc::channel();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get) {
            let sender = sender.clone();
            let games = &games;
            let simulator = &simulator;
            let queue = std::iter::from_fn(move || games.lock().ok()?.next());
            scope.spawn(move || {
                queue
                    .map(|game| play(game, simulator, options))
                    .try_for_each(|outcome| sender.send(outcome))
            });
        }
        drop(sender);
        for one in results {
            total.add(&one);
            progress.show(total.games.into());
        }
    });
    Ok(if options.json { serde_json::to_string(&total)? + "\n" } else { total.table(options) })
}

fn play(mut game: Game, simulator: &Simulator, options: &MatchOptions) -> Tally {
    let mut tally = Tally { games: 1, ..Tally::default() };
    while game.standing.winner.is_none() && game.shots < MOST_SHOTS {
        let turn = game.standing.turn;
        let start = Instant::now();
        if let Some(ruling) = simulator.play_turn(&mut game, options.players[turn]) {
            tally.shots[turn] += 1;
            tally.fouls[turn] += u32::from(ruling.foul.is_some());
        }
        tally.slowest_turn_ms = tally.slowest_turn_ms.max(start.elapsed().as_secs_f64() * 1e3);
    }
    *game.standing.winner.map_or(&mut tally.unfinished, |winner| &mut tally.wins[winner]) += 1;
    tally
}

impl Tally {
    fn add(&mut self, other: &Self) {
        self.games += other.games;
        self.unfinished += other.unfinished;
        self.slowest_turn_ms = self.slowest_turn_ms.max(other.slowest_turn_ms);
        for side in 0..2 {
            self.wins[side] += other.wins[side];
            self.shots[side] += other.shots[side];
            self.fouls[side] += other.fouls[side];
        }
    }

    fn table(&self, options: &MatchOptions) -> String {
        let row = |side: usize| {
            let name = name_of(options.players[side], &LEVELS);
            format!(
                "{name:<7} {:>6} {:>6} {:>6}\n",
                self.wins[side], self.shots[side], self.fouls[side]
            )
        };
        let end = format!(
            "{} games, {} unfinished; the slowest turn took {:.0} ms\n",
            self.games, self.unfinished, self.slowest_turn_ms
        );
        format!("player    wins  shots  fouls\n{}{}{end}", row(0), row(1))
    }
}
