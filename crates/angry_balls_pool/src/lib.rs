//! Pool on `bevy_physics_toy`: the table, the rules and the opponents, with no drawing and no input.
//!
//! A [`Game`] is plain data. A [`Shot`] is played in the world or in a [`Simulator`], a [`Recorder`]
//! watches it, and [`Game::conclude`] applies the rules to that [`Record`]. Lengths are metres.
//!
//! ```
//! use angry_balls_pool::{Game, Kind, Level, Player, Simulator, Table};
//!
//! let players = [Player::Computer(Level::Easy); 2];
//! let mut game = Game::new(Kind::NineBall, Table::SevenFoot, players, 1);
//! Simulator::standard(game.table).play_turn(&mut game, Level::Easy);
//! assert_eq!(game.shots, 1);
//! ```

mod opponent;
mod rules;
mod simulation;
mod stored;
mod table;

pub use opponent::{Decision, decide};
pub use rules::{Foul, Game, Group, Hand, Kind, Level, Loss, Player, Ruling, Standing, rule};
pub use simulation::{
    Event, POCKETS, Pieces, PoolPlugin, Record, Recorder, Sighting, Simulator, TICK_HZ,
};
pub use stored::{FormatError, Link, SaveError, SharedShot, Stops};
pub use table::{BALLS, CUE_BALL, Call, HOLE_RADIUS, Layout, Pocket, RADIUS, Shot, Table};
