//! Opens and leaves games, and sees that none is lost on the way.

use super::{
    coach::drills::DrillList,
    friend, furniture,
    hand::Hold,
    library::Library,
    menu::Menu,
    requests::Undos,
    session::{Session, Shared},
};
use crate::{
    modes::Mode,
    platform::fresh_seed,
    shell::{
        notice, set_ups,
        stage::{Keeping, Stage},
    },
};
use angry_balls_pool::{Game, Kind, Level, Player, SharedShot, Table};
use bevy::prelude::*;
use bevy_physics_toy::{
    inspector::{Inspector, Tool},
    prelude::*,
    scene::{PhysicsScene, SceneFile},
};

/// The game that was last left, with what a saved game lacks.
#[derive(Resource)]
struct Left {
    session: Session,
    undos: Undos,
}

/// The game that the scene which is opening is for.
#[derive(Resource)]
struct Opening(Game);

/// Which of the player's games to go back to. The default is the newest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wanted {
    pub kind: Option<Kind>,
    /// It tells one game from another.
    pub seed: Option<u64>,
}

impl Wanted {
    fn is_kind_of(self, game: &Game) -> bool {
        self.kind.is_none_or(|kind| kind == game.kind)
    }

    fn is_met_by(self, session: &Session) -> bool {
        session.is_own()
            && self.is_kind_of(&session.game)
            && self.seed.is_none_or(|seed| seed == session.game.seed)
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Library>()
        .add_systems(OnEnter(Mode::Pool), enter)
        .add_systems(OnExit(Mode::Pool), leave);
}

/// Whether the scene that has just opened is pool's own.
pub fn wants_scene(world: &World) -> bool {
    let is_restart = world.resource::<Stage>().has_restarted && Mode::of(world) == Mode::Pool;
    is_restart || world.contains_resource::<Opening>()
}

/// Comes back to the table as it was left, or else to the newest game.
pub fn take_up(world: &mut World) {
    if Mode::of(world) == Mode::Pool {
        return;
    }
    match world.remove_resource::<Left>() {
        Some(Left { session: Session { remote: Some(remote), .. }, .. }) => {
            friend::open_again(world, &remote.link)
        }
        Some(left) => open_session(world, left),
        None => resume(world, default()),
    }
}

/// Goes on with one of the player's games, or starts one if there is none of that kind.
pub fn resume(world: &mut World, wanted: Wanted) {
    if world.get_resource::<Session>().is_some_and(|session| wanted.is_met_by(session)) {
        return;
    }
    if world.get_resource::<Left>().is_some_and(|left| wanted.is_met_by(&left.session))
        && let Some(left) = world.remove_resource::<Left>()
    {
        return open_session(world, left);
    }
    let recent = world.resource::<Library>().recent().into_iter();
    let games: Vec<_> =
        recent.filter_map(|entry| entry.game.ok()).filter(|game| wanted.is_kind_of(game)).collect();
    let the_very_one = games.iter().find(|game| Some(game.seed) == wanted.seed);
    let game = match (the_very_one, games.first()) {
        (None, Some(newest)) if newest.standing.winner.is_some() => newest.next(fresh_seed()),
        (Some(game), _) | (None, Some(game)) => game.clone(),
        (None, None) => {
            let players = [Player::Human, Player::Computer(Level::Medium)];
            Game::new(wanted.kind.unwrap_or_default(), Table::SevenFoot, players, fresh_seed())
        }
    };
    open(world, game);
}

pub fn open(world: &mut World, game: Game) {
    let Rect { min, max } = furniture::view(game.table);
    let stage =
        format!("(title: \"Pool\", view: (min: {:?}, max: {:?}))", (min.x, min.y), (max.x, max.y));
    set_ups::put_aside(world);
    world.resource_mut::<SceneFile>().close();
    world.insert_resource(Opening(game));
    if let Err(error) = stage.parse().and_then(|scene: PhysicsScene| scene.open(world)) {
        world.remove_resource::<Opening>();
        error!("{error}");
    }
}

/// A restart puts the physics back as it was, and keeps the game.
fn enter(world: &mut World) {
    let mut stage = world.resource_mut::<Stage>();
    stage.keeping = Keeping::ByMode;
    stage.may_turn = true;
    if let Some(Opening(game)) = world.remove_resource() {
        begin(world, game);
    } else if let Some(left) = world.remove_resource::<Left>() {
        Session::set_up(world, left.session.game.clone());
        carry_on(world, left);
    }
}

fn begin(world: &mut World, game: Game) {
    world.resource_mut::<Library>().begin(&game);
    Session::set_up(world, game);
    world.resource_mut::<PhysicsClock>().set_paused(false);
    if let Some(mut inspector) = world.get_resource_mut::<Inspector>() {
        // A click on a ball is for aiming at it.
        inspector.tool = Tool::Play;
        inspector.follows_clicks = false;
    }
}

/// Shows a shot from a link. Nobody plays after it until the player chooses to.
pub fn open_shared(world: &mut World, link: SharedShot) {
    open(world, link.game.clone());
    if let Some(mut session) = world.get_resource_mut::<Session>() {
        session.news.0.extend(link.caution(None).map(|caution| format!("{caution} ")));
        session.shared = Some(Shared { link, is_played: false });
    }
}

/// Makes the game of a shared shot the player's own.
pub fn play_on(world: &mut World) {
    let Some(mut session) = world.get_resource_mut::<Session>() else { return };
    session.shared = None;
    let game = session.game.clone();
    world.resource_mut::<Library>().begin(&game);
}

fn open_session(world: &mut World, left: Left) {
    open(world, left.session.game.clone());
    carry_on(world, left);
}

/// Gives a freshly set table all that the session had but its entities.
fn carry_on(world: &mut World, left: Left) {
    if let Some(mut session) = world.get_resource_mut::<Session>() {
        *session = Session { pieces: session.pieces, ..left.session };
        world.insert_resource(left.undos);
    }
}

fn leave(world: &mut World) {
    keep(world);
    let Some(mut session) = world.remove_resource::<Session>() else { return };
    session.finish_shot(*world.resource());
    let left = Left { session, undos: world.remove_resource().unwrap_or_default() };
    world.resource_mut::<Menu>().close();
    world.resource_mut::<DrillList>().is_open = false;
    world.insert_resource(left);
}

/// Keeps the game whenever it has changed, but not in each frame of a drag.
pub fn keep_when_still(world: &mut World, mut last_seen: Local<Option<Game>>) {
    let game = world.resource::<Session>().game_after_shot();
    let is_carrying = matches!(world.resource::<Hold>(), Hold::Ball { .. });
    if last_seen.as_ref() == Some(&game) && !is_carrying {
        keep(world);
    }
    *last_seen = Some(game);
}

/// The player has been told that games cannot be kept, and need not hear it after every shot.
#[derive(Resource)]
struct Warned;

/// Keeps the game on the table, if there is one of the player's own.
pub fn keep(world: &mut World) {
    let own = world.get_resource::<Session>().filter(|session| session.is_own());
    let Some(game) = own.map(Session::game_after_shot) else { return };
    let mut library = world.resource_mut::<Library>();
    match library.keep(&game) {
        Ok(()) if library.is_safe() => _ = world.remove_resource::<Warned>(),
        Err(failure) if !world.contains_resource::<Warned>() => {
            world.insert_resource(Warned);
            let cause = notice::sentence(&failure);
            notice::post(world, Err(format!("{cause}. This game will go when you quit.").into()));
        }
        _ => {}
    }
}
