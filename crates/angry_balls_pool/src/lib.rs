//! Pool, snooker and three-cushion on `bevy_physics_toy`: the tables, the rules, the opponents and the coach,
//! with no drawing and no input.
//!
//! A [`Game`] is plain data. A [`Shot`] is played in the world or in a [`Simulator`], a [`Recorder`]
//! watches it, and [`Game::apply`] makes the [`Move`] from that [`Record`]. Lengths are metres.
//!
//! ```
//! use angry_balls_pool::{Game, Kind, Level, Player, Simulator, Table};
//!
//! let players = [Player::Computer(Level::Easy); 2];
//! let mut game = Game::new(Kind::NineBall, Table::SevenFoot, players, 1);
//! Simulator::standard(game.table).play_turn(&mut game, Level::Easy);
//! assert_eq!(game.shots, 1);
//! ```

mod coach;
mod opponent;
mod rules;
mod simulation;
mod stored;
mod table;

pub use coach::{DRILLS, Drill, Goal, Miss, PotWindow};
pub use opponent::{Thinking, decide};
pub use rules::{
    Choice, Decision, Foul, Game, Group, Illegal, Kind, Level, Loss, Move, Offer, Options, Outcome,
    Player, Race, Ruling, Standing,
};
pub use simulation::{
    Balls, Contact, Event, Pieces, PoolPlugin, Record, Recorder, Sighting, Simulator, TICK_HZ,
};
pub use stored::{FormatError, Link, SaveError, SharedShot, Stops};
pub use table::{BALLS, CUE_BALL, Call, CushionShape, Hand, Layout, Pocket, Shot, Stick, Table};
