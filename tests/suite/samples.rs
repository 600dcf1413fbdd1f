//! What a release has stored must open whole in every later one. The samples never change: a new
//! version gets a folder of its own.

use crate::harness::*;
use angry_balls_pool::{Call, Game, Kind, Level, Link, Player, Table};

pub const SCENE: &str = include_str!("../data/v1/scene.ron");
pub const SAVED_SCENE: &str = include_str!("../data/v1/saved-scene.ron");
pub const SAVED_GAME: &str = include_str!("../data/v1/saved-game.ron");
pub const SCENE_LINK: &str = include_str!("../data/v1/scene-link.txt");
pub const SHOT_LINK: &str = include_str!("../data/v1/shot-link.txt");

#[test]
fn a_scene_of_version_1_opens() {
    let mut sim = Sim::from_text(SCENE);
    let spawned = sim.spawned();
    assert_eq!((spawned.balls.len(), spawned.shapes.len()), (16, 3));
    assert!(spawned.arena.is_some() && spawned.cue.is_some());
    assert_eq!(sim.get::<Name>(spawned.balls[0]).as_str(), "First");
    assert_eq!(sim.get::<Tether>(spawned.balls[5]).length, 2.5);
    assert!(!sim.world().resource::<Behaviours>().is_enabled(MIRROR_BOUNCE));
    assert_eq!(warnings(|| sim.seconds(1.0)), [""; 0]);
}

#[test]
fn a_saved_scene_of_version_1_opens_with_every_value() {
    let scene: PhysicsScene = SAVED_SCENE.parse().unwrap();
    assert!(scene.to_ron().unwrap().lines().eq(SAVED_SCENE.lines()));
    assert_eq!(warnings(|| Sim::running(&scene).seconds(1.0)), [""; 0]);
}

#[test]
fn a_saved_game_of_version_1_opens_with_every_value() {
    let game = Game::from_ron(SAVED_GAME).unwrap();
    assert_eq!((game.kind, game.table), (Kind::EightBall, Table::SevenFoot));
    assert_eq!(game.players, [Player::Human, Player::Computer(Level::Hard)]);
    assert!(game.to_ron().unwrap().lines().eq(SAVED_GAME.lines()));
}

#[test]
fn links_of_version_1_open() {
    assert_eq!(Link::parse(SCENE_LINK), Ok(Some(Link::Scene("galton".into()))));
    let Ok(Some(Link::Shot(game, shot))) = Link::parse(SHOT_LINK) else { panic!("it has no shot") };
    assert_eq!(*game, Game::from_ron(SAVED_GAME).unwrap());
    assert_eq!((*shot.direction, shot.speed, shot.tip), (vec2(0.6, 0.8), 3.5, vec2(0.1, -0.25)));
    assert_eq!((shot.call, shot.push_out), (Some(Call { ball: 3, pocket: 4 }), false));
}
