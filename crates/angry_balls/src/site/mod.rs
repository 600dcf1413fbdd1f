//! The program in a browser: its canvas, its address, and what the page tells it.

mod sim;

use crate::{
    common::{Failure, scenes},
    game::{
        self,
        address::{self, Change, Place},
        gallery::Gallery,
        graphics,
    },
    modes::{
        Mode,
        panels::tilt::MotionSensor,
        pool::{Library, Session, drills::DrillScores, first_lesson, friend::Book},
        slingshot,
    },
    platform::{
        page::{self, News},
        saves,
    },
    shell::{notice, pace, set_ups, stage::Stage, theme::Touchscreen},
};
use bevy::{diagnostic::FrameCount, prelude::*};
use bevy_egui::EguiContext;
use bevy_physics_toy::{inspector::Lab, prelude::*, scene::RunningScene};
use std::{panic, process::ExitCode};

/// The panels and the camera take this many frames to settle.
const FRAMES_TO_START: u32 = 3;

pub fn run() -> ExitCode {
    let window = Window {
        title: "Angry Balls".into(),
        canvas: Some("#game".into()),
        fit_canvas_to_parent: true,
        // bevy_egui opens a phone's keyboard only with this. The page lets the browser's keys by.
        prevent_default_event_handling: true,
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((game::bevy_plugins(window), game::plugin, pace::plugin))
        .insert_resource(Library::new(saves::stores()))
        .insert_resource(slingshot::Progress::kept_in(saves::progress()))
        .insert_resource(DrillScores::kept_in(saves::drill_scores()))
        .insert_resource(Book::kept_in(saves::friends()))
        .insert_resource(saves::shelf())
        .add_systems(First, (act_on_news, leave_zoom_to_the_browser))
        .add_systems(Last, (tend_address, tend_keyboard.run_if(resource_exists::<Touchscreen>)))
        .add_systems(Last, report.run_if(|frames: Res<FrameCount>| frames.0 >= FRAMES_TO_START));
    first_lesson::offer(app.world_mut());
    if page::is_touchscreen() {
        app.insert_resource(Touchscreen);
    }
    graphics::on_failure(&mut app, |cause| page::show_failure(&cause));
    let log = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        log(info);
        page::show_failure(info.payload_as_str().unwrap_or("unknown cause"));
    }));
    follow_address(app.world_mut());
    // It returns at once, and the browser calls for each frame.
    app.run();
    ExitCode::SUCCESS
}

/// Otherwise Ctrl and plus would zoom both the page and the panels.
fn leave_zoom_to_the_browser(mut contexts: Query<&mut EguiContext, Added<EguiContext>>) {
    for mut context in &mut contexts {
        context.get_mut().options_mut(|options| options.zoom_with_keyboard = false);
    }
}

/// bevy_egui decides at the end of a touch, which for a quick tap is before the field has the focus.
fn tend_keyboard(mut contexts: Query<&mut EguiContext>, mut was_typing: Local<bool>) {
    let is_typing = contexts.iter_mut().any(|mut context| context.get_mut().text_edit_focused());
    if std::mem::replace(&mut *was_typing, is_typing) != is_typing {
        page::show_keyboard(is_typing);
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
        News::Address => follow_address(world),
        News::File { name, bytes } => {
            let scene = scenes::reader().parse(&name, bytes)?;
            if !Lab::is_open(world) {
                set_ups::put_aside(world);
            }
            scene.open(world)?;
            let is_in_lab = Lab::is_open(world);
            world.resource_mut::<PhysicsClock>().set_paused(is_in_lab);
        }
        News::Slope(degrees) => world.get_resource_or_init::<MotionSensor>().degrees = degrees,
        News::Message(words) => notice::post(world, Ok(words?)),
    }
    Ok(())
}

fn follow_address(world: &mut World) {
    let place = Place { address: page::address(), seed: page::address_note().parse().ok() };
    address::visit(world, &place);
}

fn tend_address(world: &mut World) {
    let (place, is_new) = match address::change(world) {
        Some(Change::Add(place)) => (place, true),
        Some(Change::Correct(place)) => (place, false),
        None => return,
    };
    let note = place.seed.map(|seed| seed.to_string()).unwrap_or_default();
    page::set_address(&place.address, &note, is_new);
}

/// Gives the page the words that a canvas hides.
fn report(world: &mut World, mut last: Local<Option<[String; 3]>>) {
    let scene = world.resource::<Stage>().built_in.map(|index| scenes::BUILT_IN[index].0);
    let session = world.get_resource::<Session>();
    let words = match (notice::text(world), session) {
        ("", _) if world.resource::<Gallery>().open => "The gallery of sketches.".to_owned(),
        ("", _) if Lab::is_open(world) => Lab::status(world),
        ("", Some(session)) => session.commentary(),
        ("", None) if Mode::of(world) == Mode::Slingshot => slingshot::commentary(world),
        ("", None) => world.resource::<RunningScene>().scene().description().to_owned(),
        (notice, _) => notice.to_owned(),
    };
    let hash = session.and_then(Session::last_hash).unwrap_or_default();
    let now = [scene.unwrap_or_default().to_owned(), words, hash];
    if last.as_ref() != Some(&now) {
        page::show_status(&now[0], &now[1], &now[2]);
        *last = Some(now);
    }
}
