//! The inspector as a lab: a set-up to edit, runs of it to measure, and ways to hand it on.
//!
//! The set-up is the world at tick 0, and each edit is made there. A run depends on the set-up alone, so
//! any moment of it can be reached again, and measured afterwards.

mod document;
pub(super) mod keeping;
mod measuring;
pub(super) mod pages;
mod run;
mod set_up;
pub(super) mod stage;
mod sweep;

use super::{Inspector, history::History};
use crate::{
    scene::{PhysicsScene, RunningScene, SceneClosing, SceneError, SceneOpened, SceneReader},
    schedule::PhysicsClock,
    state::PhysicsRng,
};
use bevy::prelude::*;
use document::Document;
pub(super) use document::{edit, note_edit};
pub use keeping::Shelf;
use keeping::draft;
use pages::Page;
use run::Run;
pub(super) use run::seek;
use stage::{Hand, Tool};

/// Clear space round the view, as a share of its shorter side.
const MARGIN: f32 = 0.02;

/// A floor, and nothing on it.
const EMPTY: &str = "(version: 2, title: \"My experiment\", tick_hz: 120, gravity: (0, -9.81),
    view: (min: (-2.2, -0.3), max: (2.2, 3.3)),
    walls: [(name: \"Floor\", from: (-20, 0), to: (20, 0), width: 0.015)])";

/// The lab, which is a resource only while it is open. `docs/lab.md` is its manual.
///
/// It takes the place of the inspector's panel, keeps the pointer and the scene's camera to itself, and
/// takes over any scene that is opened meanwhile.
#[derive(Resource)]
pub struct Lab {
    /// What is kept in sight.
    view: Rect,
    page: Page,
    tool: Tool,
    snaps: bool,
    selection: Vec<Entity>,
    /// One of the sheet's instruments, which Delete takes before any things.
    selected_instrument: Option<usize>,
    /// The plot that covers the scene.
    enlarged: Option<usize>,
    notice: Option<Notice>,
    /// Whether a drag is under way, all of which is one edit.
    is_dragging: bool,
    /// The same for typing.
    is_typing: bool,
}

struct Notice {
    words: String,
    is_error: bool,
    /// In real seconds.
    since: f64,
}

pub(super) fn plugin(app: &mut App) {
    let is_open = resource_exists::<Lab>;
    app.add_plugins((run::plugin, keeping::plugin))
        .add_systems(
            PreUpdate,
            (document::settle, sweep::go_on, run::catch_up, stage::view::aim_camera)
                .chain()
                .run_if(is_open),
        )
        .add_observer(|_: On<SceneClosing>, mut commands: Commands| commands.queue(draft::keep_now))
        .add_observer(|_: On<SceneOpened>, _: If<Res<Lab>>, mut commands: Commands| {
            commands.queue(|world: &mut World| {
                if let Some(running) =
                    world.get_resource::<RunningScene>().filter(|_| Lab::is_open(world))
                {
                    begin(world, Some(running.scene().clone()));
                }
            });
        });
}

impl Lab {
    /// Whether it is open.
    pub fn is_open(world: &World) -> bool {
        world.contains_resource::<Self>()
    }

    /// Opens it on this scene, in place of all bodies and walls. On an error, nothing changes.
    pub fn open(world: &mut World, scene: &PhysicsScene) -> Result<(), SceneError> {
        if !world.contains_resource::<History>() {
            return Err(SceneError::of_file(
                "",
                "the app needs PhysicsInspectorPlugin to open the lab",
            ));
        }
        scene.check_in(world)?;
        if !Self::is_open(world) {
            // It must be there for the game's own observers to see.
            world.insert_resource(Self::new(scene.view()));
        }
        scene.open(world)
    }

    /// Opens it on a floor with nothing on it, in metres.
    pub fn open_empty(world: &mut World) -> Result<(), SceneError> {
        Self::open(world, &EMPTY.parse()?)
    }

    /// Opens it on the scene in a link. It gives false, and changes nothing, for an address that has none.
    pub fn open_link(world: &mut World, address: &str) -> Result<bool, SceneError> {
        let Some(scene) = world.get_resource_or_init::<SceneReader>().read_link(address)? else {
            return Ok(false);
        };
        Self::open(world, &scene)?;
        world.resource_mut::<draft::Draft>().link = scene.to_link().ok();
        Ok(true)
    }

    /// Opens it on the world as it is now. A game's own entities and components stay.
    pub fn enter(world: &mut World) {
        if !Self::is_open(world)
            && world.contains_resource::<PhysicsClock>()
            && world.contains_resource::<History>()
        {
            begin(world, None);
        }
    }

    /// Closes it, and lets the set-up run. Any work goes on the [`Shelf`].
    pub fn close(world: &mut World) {
        if !world.contains_resource::<Document>() {
            return;
        }
        sweep::stop(world);
        draft::keep_now(world);
        run::rewind(world);
        stage::view::release_camera(world);
        world.remove_resource::<Self>();
        world.remove_resource::<Document>();
        world.remove_resource::<Run>();
        world.resource_mut::<Inspector>().is_lab = false;
        world.resource_mut::<PhysicsClock>().set_paused(false);
    }

    /// The set-up, with its title, sliders, plots and instruments, at whatever moment the run is.
    pub fn scene(world: &mut World) -> Option<PhysicsScene> {
        world.contains_resource::<Document>().then(|| document::scene(world))
    }

    /// The data of every plot, as the lab exports it.
    pub fn csv(world: &World) -> String {
        if world.contains_resource::<Run>() { measuring::table::csv(world) } else { String::new() }
    }

    /// What it last told the user, and what its gates read, for a screen reader.
    pub fn status(world: &World) -> String {
        let Some(lab) = world.get_resource::<Self>().filter(|_| world.contains_resource::<Run>())
        else {
            return String::new();
        };
        let title = format!("{}.", world.resource::<Document>().title);
        let notice = lab.notice.iter().map(|notice| notice.words.clone());
        Vec::from_iter([title].into_iter().chain(notice).chain(measuring::gates::summaries(world)))
            .join(" ")
    }

    /// The link that was last copied or opened, from its `#`, until more than a slider is changed.
    pub fn link(world: &World) -> Option<&str> {
        world.get_resource::<draft::Draft>().filter(|_| Self::is_open(world))?.link.as_deref()
    }

    /// The part of the world that it keeps in sight, which the user pans and zooms.
    pub fn view(&self) -> Rect {
        self.view.inflate(MARGIN * self.view.size().min_element())
    }

    fn new(view: Rect) -> Self {
        Self {
            view,
            page: Page::Build,
            tool: Tool::Select,
            snaps: true,
            selection: Vec::new(),
            selected_instrument: None,
            enlarged: None,
            notice: None,
            is_dragging: false,
            is_typing: false,
        }
    }
}

/// Makes the world as it is the set-up. It is `opened`, if it has just come from that scene.
fn begin(world: &mut World, opened: Option<PhysicsScene>) {
    world.remove_resource::<sweep::Sweep>();
    let mut clock = world.resource_mut::<PhysicsClock>();
    clock.set_paused(true);
    clock.reset_ticks();
    // As it would be in the same scene from a link.
    let seed = world.get_resource::<PhysicsRng>().map_or(0, PhysicsRng::seed);
    world.insert_resource(PhysicsRng::seeded(seed));

    let scene = opened.clone().unwrap_or_else(|| PhysicsScene::capture(world));
    let sheet = scene.sheet();
    let has_lesson = sheet.locked || !sheet.instructions.is_empty() || !sheet.sliders.is_empty();
    let page = match () {
        () if has_lesson => Page::Lesson,
        () if sheet.plots.is_empty() && sheet.instruments.is_empty() => Page::Build,
        () => Page::Measure,
    };
    world.insert_resource(Lab { page, ..Lab::new(scene.view()) });
    let mut inspector = world.get_resource_or_init::<Inspector>();
    inspector.selected = None;
    inspector.is_lab = true;
    inspector.overlays.show(&sheet.overlays);
    let document = Document::new(world, &scene, opened.is_some());
    world.insert_resource(document);
    world.insert_resource(Hand::default());
    world.insert_resource(draft::Draft::default());
    world.insert_resource(Run::default());
    run::restart(world);
}

/// Tells the user how something went.
fn tell(world: &mut World, outcome: Result<String, String>) {
    let since = world.resource::<Time<Real>>().elapsed_secs_f64();
    if let Some(mut lab) = world.get_resource_mut::<Lab>() {
        let is_error = outcome.is_err();
        lab.notice = Some(Notice { words: outcome.unwrap_or_else(|words| words), is_error, since });
    }
}

fn select(world: &mut World, things: Vec<Entity>) {
    world.resource_mut::<Inspector>().selected = things.last().copied();
    let mut lab = world.resource_mut::<Lab>();
    lab.selection = things;
    lab.selected_instrument = None;
}

/// Those of the selected things that exist at this moment of the run.
fn selection(world: &World) -> Vec<Entity> {
    let chosen = world.resource::<Lab>().selection.iter().copied();
    chosen.filter(|&thing| world.get_entity(thing).is_ok()).collect()
}
