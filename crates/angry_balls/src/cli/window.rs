//! `play`: opens the window.

use super::{find_scene, options::PlayOptions, output::Output, screenshot, startup, terminal};
use crate::{
    common::Failure,
    game::{self, graphics, links::Destination},
    modes::{
        pool::{
            Library,
            drills::DrillScores,
            first_lesson,
            friend::{Book, FriendLink},
        },
        slingshot::Progress,
    },
    platform::saves,
    shell::pace,
};
use bevy::{prelude::*, render::RenderPlugin};
use bevy_physics_toy::{PhysicsClock, inspector::Lab, scene::SceneFile};
use std::sync::mpsc;

pub fn run(options: PlayOptions) -> Result<(), Failure> {
    // A wrong scene is reported before any trouble with the display.
    let text = options.scene.to_string_lossy();
    let destination = match Destination::named(&text) {
        None if !options.scene.exists() => Destination::at(&text)?,
        named => named,
    };
    if options.screenshot.is_some()
        && matches!(destination, Some(Destination::Friend(FriendLink::Room(_))))
    {
        return Err(
            "--screenshot cannot open an invitation: it would take a seat, and not keep it".into(),
        );
    }
    let scene = destination.is_none().then(|| find_scene(&options.scene)).transpose()?;
    let inputs = scene.map(|scene| scene.files().to_vec()).unwrap_or_default();
    let picture = options.screenshot.as_ref().map(|path| Output::new(path, &inputs)).transpose()?;

    let mut app = App::new();
    startup::explain_failure(&mut app);
    let window =
        Window { title: "Angry Balls".into(), resolution: (1280, 800).into(), ..default() };
    // Otherwise an early screenshot lacks whatever is still compiling.
    let renderer = RenderPlugin {
        synchronous_pipeline_compilation: options.screenshot.is_some(),
        ..default()
    };
    app.add_plugins((
        game::bevy_plugins(window).set(renderer).set(terminal::log_plugin()),
        game::plugin,
    ));
    // A picture is of a fresh game at an exact time, and leaves the player's games alone.
    if options.screenshot.is_none() {
        app.insert_resource(Library::new(saves::stores()))
            .insert_resource(Progress::kept_in(saves::progress()))
            .insert_resource(DrillScores::kept_in(saves::drill_scores()))
            .insert_resource(Book::kept_in(saves::friends()))
            .insert_resource(saves::shelf())
            .add_plugins(pace::plugin);
        first_lesson::offer(app.world_mut());
    }
    let (tell, failures) = mpsc::channel();
    graphics::on_failure(&mut app, move |cause| _ = tell.send(cause));
    match destination {
        Some(destination) => destination.open(app.world_mut()),
        None => SceneFile::open_now(app.world_mut(), &options.scene)?,
    }

    // The lab would wait for Play.
    if picture.is_some() && options.after > 0.0 && Lab::is_open(app.world()) {
        app.world_mut().resource_mut::<PhysicsClock>().set_paused(false);
    }
    let screenshot = picture.map(|output| screenshot::schedule(&mut app, output, options.after));
    if app.run().is_error() {
        return Err(failures.try_recv().unwrap_or_else(|_| "the window stopped".into()).into());
    }
    screenshot.map_or(Ok(()), screenshot::Outcome::check)
}
