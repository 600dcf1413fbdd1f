//! The program in a browser: its canvas, address, storage and sensor.

mod page;
pub mod saves;
pub mod speaker;

use crate::{
    Failure,
    choices::GAMES,
    play::{
        self,
        keys::keyed_button,
        links::{self, Destination},
        notice,
        panels::tilt::MotionSensor,
        stage::Stage,
    },
    pool::Session,
    scenes,
};
use angry_balls_pool::Link;
use bevy::{diagnostic::FrameCount, prelude::*};
use bevy_egui::egui;
use bevy_physics_toy::{prelude::*, scene::RunningScene};
use page::News;
use std::{panic, process::ExitCode};

/// The panels and the camera take this many frames to settle.
const FRAMES_TO_START: u32 = 3;

pub fn run() -> ExitCode {
    let window = Window {
        title: "Angry Balls".into(),
        canvas: Some("#game".into()),
        fit_canvas_to_parent: true,
        // The page chooses which keys to keep from the browser.
        prevent_default_event_handling: false,
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((play::bevy_plugins(window), play::plugin))
        .add_systems(First, act_on_news)
        .add_systems(Last, report.run_if(|frames: Res<FrameCount>| frames.0 >= FRAMES_TO_START));
    let log = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        log(info);
        page::show_failure(info.payload_as_str().unwrap_or("unknown cause"));
    }));
    Destination::NewGame(GAMES[0].1).open(app.world_mut());
    // It returns at once, and the browser calls for each frame.
    app.run();
    ExitCode::SUCCESS
}

pub fn fresh_seed() -> u64 {
    (page::random() * u64::MAX as f64) as u64
}

pub fn link_button(ui: &mut egui::Ui, world: &mut World) {
    if keyed_button(ui, egui::Button::new("Link to my shot"), egui::Key::L) {
        match world.resource::<Session>().link() {
            Ok(link) => page::share(&link.to_string()),
            Err(failure) => notice::post(world, Err(failure)),
        }
    }
}

fn act_on_news(world: &mut World) {
    for news in page::take_news() {
        if let Err(failure) = act_on(news, world) {
            notice::post(world, Err(failure));
        }
    }
}

fn act_on(news: News, world: &mut World) -> Result<(), Failure> {
    match news {
        News::Address(address) => {
            if let Some(link) = links::read(&address)? {
                Destination::of(link)?.open(world);
            }
        }
        News::File { name, text } => {
            scenes::reader().parse(&name, &text)?.open(world)?;
            world.resource_mut::<PhysicsClock>().set_paused(false);
        }
        News::Slope(degrees) => world.get_resource_or_init::<MotionSensor>().degrees = degrees,
        News::Message(words) => notice::post(world, Ok(words?)),
    }
    Ok(())
}

/// Keeps the address true to the scene, and gives the page the words that a canvas hides.
fn report(world: &mut World, mut last: Local<Option<[String; 3]>>) {
    let scene = world.resource::<Stage>().built_in.map(|index| scenes::BUILT_IN[index].0);
    let session = world.get_resource::<Session>();
    let words = match (notice::text(world), session) {
        ("", Some(session)) => session.commentary(),
        ("", None) => world.resource::<RunningScene>().scene().description().to_owned(),
        (notice, _) => notice.to_owned(),
    };
    let hash = session.and_then(Session::last_hash).unwrap_or_default();
    let now = [scene.unwrap_or_default().to_owned(), words, hash];
    let has_moved = last.as_ref().is_some_and(|last| last[0] != now[0]);
    if has_moved && !session.is_some_and(Session::is_playing_link) {
        let link = scene.map(|name| Link::Scene(name.into()).to_string());
        page::set_address(&link.unwrap_or_default());
    }
    if last.as_ref() != Some(&now) {
        page::show_status(&now[0], &now[1], &now[2]);
        *last = Some(now);
    }
}
