//! Times the prediction of 8-ball breaks, from the stroke until every ball has stopped.

use angry_balls_pool::{Game, Kind, Player, Shot, Simulator, Table};
use std::time::Instant;

const RACKS: u64 = 200;

/// A professional's, in metres a second.
const SPEED: f32 = 10.8;

pub fn time_breaks() {
    let simulator = Simulator::standard(Table::SevenFoot);
    let shot = Shot { speed: SPEED, ..Shot::default() };
    let mut seconds = 0.0;
    let time = |seed| {
        let game = Game::new(Kind::EightBall, Table::SevenFoot, [Player::Human; 2], seed);
        let start = Instant::now();
        seconds += simulator.play(&game.layout, &shot).seconds / RACKS as f64;
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut milliseconds: Vec<_> = (0..RACKS).map(time).collect();
    milliseconds.sort_by(f64::total_cmp);
    let (median, slowest) =
        (milliseconds[milliseconds.len() / 2], milliseconds[milliseconds.len() - 1]);
    println!(
        "{RACKS} breaks of {seconds:.1} s each, predicted to rest: median {median:.1} ms, slowest {slowest:.1} ms"
    );
}
