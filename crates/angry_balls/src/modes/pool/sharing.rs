//! What a page shows of a game, and the link to its last shot.

use super::{coach::drills, session::Session};
use crate::common::{
    Failure,
    choices::{GAMES, name_of},
};
use angry_balls_pool::{Link, SharedShot, Simulator, Stops};

impl Session {
    /// The link is tried first, on a table as it comes.
    pub fn link(&self) -> Result<Link, Failure> {
        let played = self.last_shot.as_ref().ok_or("Play a shot first: the link replays it.")?;
        let stops = Some(Stops::of(&played.after));
        let link = Link::Shot(Box::new(SharedShot {
            game: played.before.clone(),
            shot: played.shot,
            stops,
        }));
        let mut game = played.before.clone();
        let record = Simulator::standard(game.table).play(&game.layout, &played.shot);
        game.conclude(&played.shot, &record);
        if game.layout != played.after || Link::parse(&link.to_string()).is_err() {
            return Err("The inspector changed that shot, so a link could not replay it.".into());
        }
        Ok(link)
    }

    /// The link that opens what is on the table, as nearly as a link can.
    pub fn address(&self) -> Link {
        match (&self.shared, &self.drill) {
            (Some(shared), _) => Link::Shot(Box::new(shared.link.clone())),
            (_, Some(attempt)) => Link::Scene(drills::link_name(attempt.index)),
            _ => Link::Scene(name_of(self.game.kind, &GAMES).into()),
        }
    }

    /// Which of the player's own games it is, unless it is a friend's or a drill.
    pub fn seed(&self) -> Option<u64> {
        self.is_own().then_some(self.game.seed)
    }

    /// The checksum of where that shot left the balls, as `angry-balls replay` prints it.
    pub fn last_hash(&self) -> Option<String> {
        self.last_shot.as_ref().map(|played| format!("{:016x}", played.after.checksum()))
    }

    /// The scoreboard's words.
    pub fn commentary(&self) -> String {
        self.news.0.clone() + &self.headline() + super::commentary::offer(&self.game)
    }
}

#[cfg(target_family = "wasm")]
pub fn share_last_shot(world: &mut bevy::prelude::World) {
    use crate::{platform::page, shell::notice};

    match world.resource::<Session>().link() {
        Ok(link) => page::share(&link.to_string()),
        Err(failure) => notice::post(world, Err(failure)),
    }
}
