//! Tries one input on what reads it. It must be refused in words, or work.

use angry_balls_online::{
    Invitation, Letter, Terms,
    protocol::{self, Request},
};
use angry_balls_pool::{Game, Level, Link, Move, Simulator};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_physics_toy::{
    PhysicsToyPlugin,
    scene::{PhysicsScene, SceneReader},
};
use std::{fmt::Display, fs, time::Duration};

/// Says whether it took the input.
pub type Reader = Box<dyn FnMut(&[u8]) -> bool>;

pub fn named(name: &str) -> Reader {
    match name {
        "scene" => scene(),
        "obj" | "svg" => shape(name),
        "saved-game" => saved_game(),
        "link" => link(),
        "friend" => friend(),
        _ => panic!("there is no reader named `{name}`"),
    }
}

fn accepted<T>(outcome: Result<T, impl Display>) -> Option<T> {
    let check = |error: &String| assert!((10..2000).contains(&error.len()), "{error}");
    outcome.map_err(|error| error.to_string()).inspect_err(check).ok()
}

/// Each update runs one tick, however long a scene makes that.
fn headless_app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, PhysicsToyPlugin::default()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Time::<Virtual>::from_max_delta(Duration::MAX));
    app
}

/// Runs a scene for a few ticks in place of the last one, and reads back what it saves.
fn run(scene: Option<PhysicsScene>, app: &mut App) -> bool {
    let is_open = scene.and_then(|scene| accepted(scene.open(app.world_mut()))).is_some();
    if is_open {
        (0..3).for_each(|_| app.update());
        if let Some(saved) = accepted(PhysicsScene::capture(app.world()).to_ron()) {
            saved.parse::<PhysicsScene>().unwrap();
        }
    }
    is_open
}

fn scene() -> Reader {
    let mut app = headless_app();
    Box::new(move |bytes| run(accepted(SceneReader::default().parse("scene", bytes)), &mut app))
}

fn shape(extension: &str) -> Reader {
    let mut app = headless_app();
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("scene.ron");
    let name = format!("shape.{extension}");
    let text = format!("(shapes: [(file: {name:?})], balls: [(position: (0, 0), radius: 0.2)])");
    fs::write(&scene, text).unwrap();
    Box::new(move |bytes| {
        fs::write(folder.path().join(&name), bytes).unwrap();
        run(accepted(SceneReader::default().read(&scene)), &mut app)
    })
}

fn saved_game() -> Reader {
    let sample = Game::from_ron(include_str!("../data/v1/saved-game.ron")).unwrap();
    let simulator = Simulator::standard(sample.table);
    Box::new(move |bytes| {
        let Some(mut game) = accepted(Game::from_ron(&String::from_utf8_lossy(bytes))) else {
            return false;
        };
        if game != sample && game.standing.winner.is_none() {
            simulator.play_turn(&mut game, Level::Easy);
        }
        assert_eq!(Game::from_ron(&game.to_ron().unwrap()), Ok(game));
        true
    })
}

/// The checksum stops nearly all damage to a link. So an input that looks like the contents of one
/// is packed afresh.
fn as_link(key: &str, bytes: &[u8]) -> String {
    if bytes.starts_with(b"(") {
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(bytes, 1);
        format!("#{key}={}", URL_SAFE_NO_PAD.encode(packed))
    } else {
        String::from_utf8_lossy(bytes).into_owned()
    }
}

/// A link to a friend's table, or a request to a server.
fn friend() -> Reader {
    Box::new(|bytes| {
        let text = as_link("turn", bytes);
        accepted(Invitation::parse(&text));
        let letter = accepted(Letter::parse(&text)).flatten();
        letter.as_ref().map(Letter::played);
        let request = protocol::decode(&text).ok();
        let mut game = Terms::default().first_game(1).unwrap();
        match request {
            Some(Request::Hello { terms: Some(terms), .. }) => {
                game = accepted(terms.first_game(1)).unwrap_or(game)
            }
            Some(Request::Play { decision, .. }) => {
                _ = accepted(game.play(Move::Play(game.by_hand(decision))))
            }
            _ => {}
        }
        assert_eq!(protocol::decode(&protocol::encode(&game).unwrap()), Ok(game));
        letter.is_some() || request.is_some()
    })
}

fn link() -> Reader {
    let simulator = Simulator::standard(default());
    let mut app = headless_app();
    Box::new(move |bytes| {
        let text = as_link("shot", bytes);
        run(
            accepted(SceneReader::default().read_link(&text.replace("shot=", "lab="))).flatten(),
            &mut app,
        );
        let link = accepted(Link::parse(&text));
        if let Some(Some(Link::Shot(shared))) = link.clone() {
            let angry_balls_pool::SharedShot { mut game, shot, .. } = *shared;
            game.conclude(&shot, &simulator.play(&game.layout, &shot));
            game.to_ron().unwrap();
        }
        link.is_some()
    })
}
