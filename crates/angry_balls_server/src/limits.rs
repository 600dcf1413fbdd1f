//! How much one client may ask of the server. `docs/server.md` states each of these.

use angry_balls_online::protocol::{CLOSED_FOR_GOOD, CLOSED_FOR_NOW};
use std::time::{Duration, Instant};

/// The most who may watch in a room.
pub const WATCHERS: usize = 50;

/// The most connections that a seat may have. Another replaces the oldest, which has most likely died.
pub const SCREENS: usize = 4;

/// The most reports that may wait for a client to read them.
pub const BACKLOG: usize = 512;

/// The most connections that may be fetching files, or be yet to ask for anything.
pub const DOWNLOADS: usize = 1024;

/// The most bytes in the head of an HTTP request.
pub const LONGEST_HEAD: usize = 16 << 10;

/// How long a client has to send a request, to answer a ping, or to take any of what is written to it.
pub const PATIENCE: Duration = Duration::from_secs(10);

/// From a ping's answer to the next ping.
pub const PING_INTERVAL: Duration = Duration::from_secs(2);

/// A room that no friend has joined lasts no longer than this.
pub const UNJOINED_DAYS: u16 = 2;

/// A token bucket, which allows a burst and then a steady rate.
#[derive(Clone, Copy)]
pub struct Allowance {
    burst: f32,
    per_second: f32,
    left: f32,
    counted: Instant,
}

impl Allowance {
    /// For all that one connection sends. The burst is what a stalled network lets go at once.
    pub fn of_messages() -> Self {
        Self::new(200.0, 30.0)
    }

    /// For what one seat has simulated or stored, which costs far more.
    pub fn of_changes() -> Self {
        Self::new(30.0, 3.0)
    }

    fn new(burst: f32, per_second: f32) -> Self {
        Self { burst, per_second, left: burst, counted: Instant::now() }
    }

    pub fn spend(&mut self) -> Result<(), Dismissal> {
        let Self { burst, per_second, .. } = *self;
        let now = Instant::now();
        self.left = burst.min(self.left + (now - self.counted).as_secs_f32() * per_second);
        self.counted = now;
        if self.left < 1.0 {
            return Err(Dismissal::for_now(format!(
                "Too many messages: the limit is {per_second} a second, or {burst} at once."
            )));
        }
        self.left -= 1.0;
        Ok(())
    }
}

/// Why the server ends a connection.
#[derive(Clone, Debug)]
pub struct Dismissal {
    pub code: u16,
    /// A sentence for the player.
    pub reason: String,
}

impl Dismissal {
    pub fn for_good(reason: impl Into<String>) -> Self {
        Self { code: CLOSED_FOR_GOOD, reason: reason.into() }
    }

    pub fn for_now(reason: impl Into<String>) -> Self {
        Self { code: CLOSED_FOR_NOW, reason: reason.into() }
    }
}
