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

mod chance;
mod game;
mod layout;
mod link;
mod opponent;
mod pocket;
mod record;
mod rules;
mod save;
mod setup;
mod shot;
mod simulator;
mod stored;
mod table;

pub use game::{Game, Player};
pub use layout::{BALLS, CUE_BALL, Layout};
pub use link::Link;
pub use opponent::{Decision, Level, decide};
pub use pocket::{POCKETS, PoolPlugin};
pub use record::{Event, Record, Recorder, Sighting};
pub use rules::{Foul, Group, Hand, Kind, Loss, Ruling, Standing, rule};
pub use save::SaveError;
pub use setup::{Pieces, TICK_HZ};
pub use shot::{Call, Shot};
pub use simulator::Simulator;
pub use stored::FormatError;
pub use table::{HOLE_RADIUS, Pocket, RADIUS, Table};
