//! What the inspector costs a tick while it is folded, and what an edit costs in the lab.
//!
//! It belongs to the root package, so that it shares the game's build of Bevy's renderer and of egui.

use bevy::{math::Affine2, platform::time::Instant, prelude::*, time::TimeUpdateStrategy};
use bevy_egui::egui::{self, Event, Key, Modifiers};
use bevy_physics_toy::{
    inspector::{Inspector, Lab, Shelf, inspector_ui, stage_ui},
    prelude::*,
    scene::PhysicsScene,
};

/// The scene is 200 lengths and 800 points square, about the origin.
const TO_PIXELS: Affine2 = Affine2::from_cols(vec2(4.0, 0.0), vec2(0.0, -4.0), vec2(400.0, 400.0));

fn gas(count: u32) -> PhysicsScene {
    let text = format!(
        "(tick_hz: 60, arena: (min: (-100, -100), max: (100, 100)), balls: [(position: (0, 0), radius: 0.4),
        (position: (0, 0), radius: 0.4, crowd: (count: {}, size: (190, 190), speeds: (5, 20)))])",
        count - 1
    );
    text.parse().expect("the scene is sound")
}

fn app(scene: &PhysicsScene, has_inspector: bool) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, PhysicsToyPlugin::default()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    if has_inspector {
        app.add_plugins(PhysicsInspectorPlugin).world_mut().resource_mut::<Inspector>().open =
            false;
    }
    app.finish();
    scene.open(app.world_mut()).expect("the scene is sound");
    app.update();
    app
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The three take turns, so that a machine whose speed drifts is fair to all.
fn folded(name: &str, scene: &PhysicsScene, ticks: u32) {
    let pass = |_| {
        let mut apps = [false, true, true].map(|has_inspector| app(scene, has_inspector));
        Lab::enter(apps[2].world_mut());
        apps[2].world_mut().resource_mut::<PhysicsClock>().set_paused(false);
        apps.iter_mut().for_each(|app| (0..10).for_each(|_| app.update()));
        let mut times = [0.0; 3];
        for _ in 0..ticks / 20 {
            for (app, time) in apps.iter_mut().zip(&mut times) {
                *time += milliseconds(|| (0..20).for_each(|_| app.update()));
            }
        }
        [times[0] / f64::from(ticks), times[1] / times[0], times[2] / times[0]]
    };
    let passes = Vec::from_iter((0..5).map(pass));
    let [without, inspector, lab] =
        [0, 1, 2].map(|column| median(passes.iter().map(|pass| pass[column]).collect()));
    println!("{name:<14} {without:>9.3} {inspector:>10.3} {lab:>10.3}");
}

struct Window {
    app: App,
    context: egui::Context,
}

impl Window {
    /// Bevy's update, the panel and the scene's overlays, in milliseconds.
    fn frame(&mut self, events: Vec<Event>) -> f64 {
        let screen_rect = Some(egui::Rect::from_min_size(default(), egui::vec2(1200.0, 800.0)));
        milliseconds(|| {
            self.app.update();
            let output =
                self.context.run_ui(egui::RawInput { events, screen_rect, ..default() }, |ui| {
                    let panel = egui::UiBuilder::new().max_rect(ui.max_rect().with_min_x(810.0));
                    inspector_ui(&mut ui.new_child(panel), self.app.world_mut());
                    stage_ui(ui.ctx(), self.app.world_mut(), TO_PIXELS);
                });
            output.drop_without_applying_deltas();
        })
    }

    /// The slowest of the frames that these take, with the one after them, in which an edit is committed.
    fn slowest(&mut self, events: &[Event]) -> f64 {
        let frames = events.iter().map(|event| vec![event.clone()]).chain([Vec::new()]);
        frames.map(|events| self.frame(events)).fold(0.0, f64::max)
    }
}

fn key(key: Key, modifiers: Modifiers) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers,
    })
}

fn edits() {
    let mut window = Window { app: app(&gas(10_000), true), context: default() };
    window.app.world_mut().resource_mut::<Inspector>().viewport =
        Some(Rect::new(0.0, 0.0, 800.0, 800.0));
    Lab::open(window.app.world_mut(), &gas(10_000)).expect("the scene is sound");
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: default(),
    };
    let [from, to] = [egui::pos2(400.0, 400.0), egui::pos2(440.0, 400.0)];
    let drag = [button(from, true), Event::PointerMoved(to), button(to, false)];
    let [undo, redo, all] = [Key::Z, Key::Y, Key::A].map(|letter| key(letter, Modifiers::COMMAND));
    let [duplicate, delete] = [Key::D, Key::Delete].map(|letter| key(letter, default()));
    let click = [button(from, true), button(from, false)];
    // Each round ends as it began.
    let steps: [(&str, &[Event]); 13] = [
        ("no edit", &[]),
        ("drag a ball", &drag),
        ("undo", &undo),
        ("redo", &redo),
        ("duplicate", &duplicate),
        ("delete", &delete),
        ("undo a deletion", &undo),
        ("", &undo),
        ("", &undo),
        ("select all", &all),
        ("drag all", &drag),
        ("undo that", &undo),
        ("", &click),
    ];
    let mut round = |_| {
        let before = bevy_physics_toy::checksum(window.app.world());
        let times = steps.map(|(name, events)| {
            let time = window.slowest(events);
            assert!(
                !name.starts_with("drag")
                    || bevy_physics_toy::checksum(window.app.world()) != before
            );
            time
        });
        assert_eq!(bevy_physics_toy::checksum(window.app.world()), before);
        times
    };
    let rounds = Vec::from_iter((0..9).map(&mut round));
    println!("\n10,000 balls: the slowest frame of each edit, in ms");
    for (index, (name, _)) in steps.iter().enumerate().filter(|(_, step)| !step.0.is_empty()) {
        println!("{name:<16} {:>7.1}", median(rounds.iter().map(|round| round[index]).collect()));
    }

    let folder = tempfile::tempdir().expect("there is room for a folder");
    window.app.insert_resource(Shelf::new(folder.path()));
    let saving = |_| {
        window.slowest(&duplicate);
        let slowest = (0..30).map(|_| window.frame(Vec::new())).fold(0.0, f64::max);
        // The file is written on another thread.
        std::thread::sleep(std::time::Duration::from_millis(500));
        slowest
    };
    println!("{:<16} {:>7.1}", "saving, later", median((0..9).map(saving).collect()));
}

fn main() {
    println!("folded          ms alone  inspector        lab");
    folded("gas of 16", &gas(16), 20_000);
    folded("gas of 1,000", &gas(1000), 3000);
    folded("gas of 10,000", &gas(10_000), 600);
    folded(
        "pile of 1,000",
        &include_str!("../assets/scenes/pile.ron").parse().expect("the scene is sound"),
        1200,
    );
    edits();
}
