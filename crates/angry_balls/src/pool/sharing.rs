//! What a page shows of a game, and the link to its last shot.

use super::Session;
use crate::Failure;
use angry_balls_pool::{Link, Simulator};

impl Session {
    /// The link is tried first, on a table as it comes.
    pub fn link(&self) -> Result<Link, Failure> {
        let played = self.last_shot.as_ref().ok_or("Play a shot first: the link replays it.")?;
        let link = Link::Shot(Box::new(played.before.clone()), played.shot);
        let mut game = played.before.clone();
        let record = Simulator::standard(game.table).play(&game.layout, &played.shot);
        game.conclude(&played.shot, &record);
        if game.layout != played.after || Link::parse(&link.to_string()).is_err() {
            return Err("The inspector changed that shot, so a link could not replay it.".into());
        }
        Ok(link)
    }

    pub fn is_playing_link(&self) -> bool {
        self.given.is_some()
    }

    /// The checksum of where that shot left the balls, as `angry-balls replay` prints it.
    pub fn last_hash(&self) -> Option<String> {
        self.last_shot.as_ref().map(|played| format!("{:016x}", played.after.checksum()))
    }

    /// The scoreboard's words.
    pub fn commentary(&self) -> String {
        self.news.0.clone() + &super::commentary::task(&self.game, self.shot.push_out)
    }
}
