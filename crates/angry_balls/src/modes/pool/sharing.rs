//! What a page shows of a game, and the link to its last shot.

use super::{coach::drills, session::Session};
use crate::common::{
    Failure,
    choices::{GAMES, name_of},
};
use angry_balls_pool::{Decision, Link, Move, SharedShot, Stops};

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
        game.play(Move::Play(Decision::Shoot { cue_ball: game.cue_ball(), shot: played.shot }))?;
        if game.layout != played.after || Link::parse(&link.to_string()).is_err() {
            return Err("The inspector changed that shot, so a link could not replay it.".into());
        }
        Ok(link)
    }

    /// The part after the `#` of the link that opens what is on the table, as nearly as a link can.
    pub fn address(&self) -> String {
        match (&self.shared, &self.drill, &self.remote) {
            (Some(shared), ..) => Link::Shot(Box::new(shared.link.clone())).to_string(),
            (_, Some(attempt), _) => Link::Scene(drills::link_name(attempt.index)).to_string(),
            (.., Some(remote)) => remote.link.rsplit('#').next().unwrap_or_default().to_owned(),
            _ => Link::Scene(name_of(self.game.kind, &GAMES).into()).to_string(),
        }
    }

    /// Which stay at a friend's table it is, if it is one.
    pub fn visit(&self) -> Option<u64> {
        self.remote.as_ref().map(|remote| remote.visit)
    }

    /// Which of the player's own games it is, unless it is a friend's or a drill.
    pub fn seed(&self) -> Option<u64> {
        self.is_own().then_some(self.game.seed)
    }

    /// The checksum of where that shot left the balls, as `angry-balls replay` prints it. At a friend's
    /// table, it is the one that is logged after each shot.
    pub fn last_hash(&self) -> Option<String> {
        match &self.remote {
            Some(remote) => remote.last_hash.clone(),
            None => {
                self.last_shot.as_ref().map(|played| format!("{:016x}", played.after.checksum()))
            }
        }
    }

    /// The scoreboard's words.
    pub fn commentary(&self) -> String {
        let company = self.remote.as_ref().map(|remote| format!(" {}", remote.company));
        let words = self.news.0.clone() + &self.headline() + super::commentary::offer(&self.game);
        words + &company.unwrap_or_default()
    }
}

#[cfg(target_family = "wasm")]
pub fn share_last_shot(world: &mut bevy::prelude::World) {
    use crate::{platform::page, shell::notice};

    match world.resource::<Session>().link() {
        Ok(link) => page::share(&format!("#{link}"), "link to your last shot"),
        Err(failure) => notice::post(world, Err(failure)),
    }
}
