//! What the buttons, the keys and the pointer ask of the game.

use super::session::Session;
use angry_balls_pool::{Choice, Decision, Game, Kind, Move, Shot, Simulator};
use bevy::prelude::*;

/// The most changes that can be undone.
const UNDOS: usize = 200;

#[derive(Message, Clone, Copy)]
pub enum Request {
    Shoot,
    Choose(Choice),
    /// These three are for practice.
    Undo,
    Rack,
    Clear,
    /// Sets the drill up again, for the player or for its demonstration.
    Drill {
        is_demonstration: bool,
    },
}

/// In practice, the game and the aim before each shot, rack and clearance.
#[derive(Resource, Default)]
pub struct Undos(pub Vec<(Game, Shot)>);

pub fn plugin(app: &mut App) {
    app.add_message::<Request>();
}

pub fn carry_out(world: &mut World) {
    let requests: Vec<_> = world.resource_mut::<Messages<Request>>().drain().collect();
    world.resource_scope(|world, mut session: Mut<Session>| {
        requests.into_iter().for_each(|request| session.carry_out(request, world));
    });
}

impl Session {
    pub(super) fn is_practice(&self) -> bool {
        self.game.kind == Kind::Practice && self.is_own()
    }

    fn carry_out(&mut self, request: Request, world: &mut World) {
        match request {
            Request::Shoot if self.awaits_human() => self.shoot_by_hand(world),
            Request::Choose(choice) if self.is_aiming() => match &mut self.remote {
                Some(remote) => remote.decided = Some(Decision::Choose(choice)),
                None => self.make_at_once(Move::Play(Decision::Choose(choice)), world),
            },
            Request::Undo => {
                if let Some((game, shot)) = world.resource_mut::<Undos>().0.pop() {
                    self.game = game;
                    self.lay_out(world);
                    self.shot = shot;
                }
            }
            Request::Rack if self.is_practice() => self.change_table(|game| game.rack(0), world),
            Request::Clear if self.is_practice() => self.change_table(Game::clear_table, world),
            Request::Drill { is_demonstration } => self.restart_drill(is_demonstration, world),
            _ => {}
        }
    }

    fn shoot_by_hand(&mut self, world: &mut World) {
        self.remember(world);
        if let Some(attempt) = &mut self.drill {
            attempt.last_try = Some(self.shot);
        }
        self.shot = self.stroke();
        let simulator = Simulator::of(world, self.pieces).filter(|_| self.names_ball());
        let likely = simulator.map_or_else(Vec::new, |simulator| {
            let record = simulator.play(&self.game.layout, &self.shot);
            simulator.likely_calls(&self.game, &self.shot, &record)
        });
        self.shot.call = self.call(&likely);
        let decision = Decision::Shoot { cue_ball: self.game.cue_ball(), shot: self.shot };
        match &mut self.remote {
            Some(remote) => remote.decided = Some(decision),
            None => self.shoot(world),
        }
    }

    fn change_table(&mut self, change: fn(&mut Game), world: &mut World) {
        self.game = self.game_after_shot();
        self.remember(world);
        change(&mut self.game);
        self.lay_out(world);
    }

    fn remember(&self, world: &mut World) {
        if self.is_practice() {
            let undos = &mut world.resource_mut::<Undos>().into_inner().0;
            undos.push((self.game.clone(), self.shot));
            undos.drain(..undos.len().saturating_sub(UNDOS));
        }
    }
}
