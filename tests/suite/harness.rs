//! A headless app to run cases in.

pub use bevy::{math::DVec2, prelude::*};
pub use bevy_physics_toy::{checksum, prelude::*, scene::*};

use bevy::{
    ecs::system::RunSystemOnce,
    log::{tracing, tracing_subscriber},
    time::TimeUpdateStrategy,
};
use std::{
    io,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Duration,
};

pub struct Sim {
    pub app: App,
    pub hz: f64,
}

/// Every message of one kind so far.
#[derive(Resource)]
struct Heard<M>(Vec<M>);

fn listen<M: Message + Clone>(app: &mut App) {
    app.insert_resource(Heard::<M>(Vec::new())).add_systems(
        Last,
        |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(messages.read().cloned())
        },
    );
}

/// Fails the test if the step makes a ball non-finite. The plugin would only warn of it, a tick later.
fn watch_solver(app: &mut App) {
    #[derive(Resource, Default)]
    struct Sound(Vec<Entity>);

    let note = |balls: Query<(Entity, &Transform, &Velocity, &Spin), With<BodyState>>,
                mut sound: ResMut<Sound>| {
        let is_sound = |(_, place, velocity, spin): &(_, &Transform, &Velocity, &Spin)| {
            place.is_finite() && velocity.is_finite() && spin.is_finite()
        };
        sound.0 = balls.iter().filter(is_sound).map(|(ball, ..)| ball).collect();
    };
    let check = |balls: Query<&BodyState>, sound: Res<Sound>| {
        for state in balls.iter_many(&sound.0) {
            let sum = (state.position() + state.velocity()).element_sum() + state.spin();
            assert!(sum.is_finite(), "the solver has spoilt a ball: {state:?}");
        }
    };
    let note = note.after(PhysicsSystems::Contacts).before(PhysicsSystems::Step);
    let check = check.after(PhysicsSystems::Step).before(PhysicsSystems::Report);
    app.init_resource::<Sound>().add_systems(PhysicsTick, (note, check));
}

impl Sim {
    /// No gravity, and one tick in each update.
    pub fn new(hz: f64) -> Self {
        Self::with(hz, |_| {})
    }

    pub fn with(hz: f64, set_up: impl FnOnce(&mut App)) -> Self {
        Self::of_game(hz, |app| {
            set_up(
                app.add_plugins(PhysicsToyPlugin::default()).insert_resource(Gravity(Vec2::ZERO)),
            )
        })
    }

    /// `set_up` adds the plugin itself.
    pub fn of_game(hz: f64, set_up: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins(MinimalPlugins)
            .insert_resource(Time::<Fixed>::from_hz(hz))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        listen::<Hit>(&mut app);
        listen::<ContactStarted>(&mut app);
        listen::<ContactEnded>(&mut app);
        listen::<SensorEntered>(&mut app);
        listen::<SensorExited>(&mut app);
        listen::<Crushed>(&mut app);
        listen::<JointBroke>(&mut app);
        set_up(&mut app);
        watch_solver(&mut app);
        app.finish();
        app.cleanup();
        // The first update only starts the clock.
        app.update();
        Self { app, hz }
    }

    pub fn running(scene: &PhysicsScene) -> Self {
        let mut sim = Self::new(scene.tick_hz());
        scene.open(sim.world()).unwrap();
        sim
    }

    pub fn from_text(text: &str) -> Self {
        Self::running(&text.parse().unwrap())
    }

    /// One of the gallery's scenes.
    pub fn sketch(name: &str) -> Self {
        Self::running(
            &SceneReader::default().read(scenes_folder().join(name).with_extension("ron")).unwrap(),
        )
    }

    /// The world as it is now, saved to text and opened in a new app.
    pub fn reopened(&mut self) -> Self {
        Self::from_text(&PhysicsScene::capture(self.world()).to_ron().unwrap())
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::take(self.app.world()).unwrap()
    }

    pub fn spawned(&self) -> SpawnedScene {
        self.app.world().resource::<RunningScene>().spawned().clone()
    }

    pub fn checksum(&self) -> u64 {
        checksum(self.app.world())
    }

    pub fn totals(&self) -> Totals {
        Totals::of_all(self.app.world())
    }

    /// Updates until background work has led to this.
    #[track_caller]
    pub fn wait_until(&mut self, is_done: impl Fn(&World) -> bool) {
        for _ in 0..6000 {
            self.app.update();
            if is_done(self.app.world()) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("it never happened");
    }

    /// The setting of a typical game in pixels: 64 Hz, with this much gravity downward.
    pub fn pixels(gravity: f32) -> Self {
        let mut sim = Self::new(64.0);
        sim.set_gravity(0.0, -gravity);
        sim
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn set_gravity(&mut self, x: f32, y: f32) {
        self.app.insert_resource(Gravity(vec2(x, y)));
    }

    pub fn set_frame_rate(&mut self, frames_a_second: f64) {
        let frame = Duration::from_secs_f64(1.0 / frames_a_second);
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    }

    pub fn switch(&mut self, behaviour: BehaviourId, on: bool) {
        self.world().resource_mut::<Behaviours>().set_enabled(behaviour, on).unwrap();
    }

    pub fn clock(&mut self) -> Mut<'_, PhysicsClock> {
        self.world().resource_mut()
    }

    pub fn stats(&self) -> &PhysicsStats {
        self.app.world().resource()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub fn get<C: Component + Clone>(&self, entity: Entity) -> C {
        self.app.world().get::<C>(entity).unwrap().clone()
    }

    pub fn ask<R: 'static>(
        &mut self,
        question: impl Fn(&PhysicsQuery) -> R + Send + Sync + 'static,
    ) -> R {
        self.world().run_system_once(move |physics: PhysicsQuery| question(&physics)).unwrap()
    }

    pub fn exists(&self, entity: Entity) -> bool {
        self.app.world().get_entity(entity).is_ok()
    }

    pub fn all<C: Component>(&mut self) -> Vec<Entity> {
        let world = self.world();
        world.query_filtered::<Entity, With<C>>().iter(world).collect()
    }

    pub fn ticks(&mut self, count: u32) {
        (0..count).for_each(|_| self.app.update());
    }

    pub fn seconds(&mut self, seconds: f64) {
        self.ticks((seconds * self.hz).round() as u32);
    }

    pub fn is_ball(&self, entity: Entity) -> bool {
        self.app.world().get::<Ball>(entity).is_some()
    }

    pub fn position(&self, ball: Entity) -> DVec2 {
        self.get::<BodyState>(ball).position()
    }

    pub fn velocity(&self, ball: Entity) -> DVec2 {
        self.get::<BodyState>(ball).velocity()
    }

    pub fn mass(&self, ball: Entity) -> f64 {
        self.app.world().entity(ball).get_components::<Bulk>().unwrap().mass()
    }

    pub fn angle(&self, body: Entity) -> f64 {
        self.get::<Angle>(body).radians()
    }

    pub fn spin(&self, body: Entity) -> f64 {
        self.get::<BodyState>(body).spin()
    }

    pub fn inertia(&self, body: Entity) -> f64 {
        self.app.world().entity(body).get_components::<Bulk>().unwrap().inertia()
    }

    pub fn heard<M: Message>(&self) -> &[M] {
        &self.app.world().resource::<Heard<M>>().0
    }

    pub fn hits(&self) -> &[Hit] {
        self.heard()
    }

    pub fn momentum(&self, balls: &[Entity]) -> DVec2 {
        balls.iter().map(|&ball| self.velocity(ball) * self.mass(ball)).sum()
    }

    /// Of travel, spin and height.
    pub fn energy(&self, balls: &[Entity]) -> f64 {
        let gravity = self.app.world().resource::<Gravity>().as_dvec2();
        let energy = |&ball: &Entity| {
            let state = self.get::<BodyState>(ball);
            let of_travel = 0.5 * state.velocity().length_squared() - gravity.dot(state.position());
            self.mass(ball) * of_travel + 0.5 * self.inertia(ball) * state.spin().powi(2)
        };
        balls.iter().map(energy).sum()
    }

    pub fn top_speed(&self, balls: &[Entity]) -> f64 {
        balls.iter().map(|&ball| self.velocity(ball).length()).fold(0.0, f64::max)
    }

    /// As a share of the smaller diameter.
    pub fn worst_overlap(&self, balls: &[Entity]) -> f64 {
        let disc = |&ball: &Entity| (self.position(ball), f64::from(self.get::<Ball>(ball).radius));
        let discs: Vec<_> = balls.iter().map(disc).collect();
        let overlaps = discs.iter().enumerate().flat_map(|(index, &(a, a_radius))| {
            discs[..index].iter().map(move |&(b, radius)| {
                (a_radius + radius - a.distance(b)) / (2.0 * radius.min(a_radius))
            })
        });
        overlaps.fold(0.0, f64::max)
    }

    /// Asserts that no ball reaches out of `bounds` by more than this share of its radius.
    #[track_caller]
    pub fn assert_inside(&self, balls: &[Entity], bounds: Rect, share: f32) {
        for &ball in balls {
            let room = bounds.inflate((share - 1.0) * self.get::<Ball>(ball).radius);
            let position = self.position(ball).as_vec2();
            assert!(room.contains(position), "{position} is outside {room:?}");
        }
    }
}

pub fn scenes_folder() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "assets", "scenes"].iter().collect()
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub fn ball(radius: f32, position: Vec2, velocity: Vec2) -> impl Bundle {
    (Ball::new(radius), Transform::from_translation(position.extend(0.0)), Velocity(velocity))
}

pub fn block(size: Vec2, position: Vec2) -> impl Bundle {
    (Block::rectangle(size), Transform::from_translation(position.extend(0.0)))
}

/// With no bounce.
pub fn rough(friction: f32) -> Surface {
    Surface::new(0.0, friction)
}

/// On Earth, in metres a second squared.
pub const G: f64 = 9.81;

/// Runs a case at 60 Hz under Earth's gravity, in two length units. It gets the length of a metre.
pub fn on_earth(case: impl Fn(Sim, f32)) {
    for metre in [1.0, 100.0] {
        println!("with a metre of {metre}");
        let mut sim = Sim::new(60.0);
        sim.set_gravity(0.0, -9.81 * metre);
        case(sim, metre);
    }
}

/// An endless floor at y = 0.
pub fn floor(surface: Surface) -> Arena {
    Arena::new(Rect::new(0.0, 0.0, 1.0, 1.0), surface)
        .with_left(None)
        .with_right(None)
        .with_top(None)
}

/// Runs a case at tick rates from 30 to 240 Hz, in two length units. It gets the length of a metre.
pub fn at_every_rate_and_scale(case: impl Fn(Sim, f32)) {
    for hz in [30.0, 64.0, 100.0, 240.0] {
        for metre in [1.0, 100.0] {
            println!("at {hz} Hz, with a metre of {metre}");
            case(Sim::new(hz), metre);
        }
    }
}

#[track_caller]
pub fn assert_within(actual: f64, expected: impl Into<f64>, share: f64) {
    let expected = expected.into();
    assert!(
        (actual - expected).abs() <= share * expected.abs(),
        "{actual} is not within {share} of {expected}"
    );
}

#[track_caller]
pub fn assert_near(actual: impl Into<DVec2>, expected: impl Into<DVec2>, distance: impl Into<f64>) {
    let (actual, expected, distance) = (actual.into(), expected.into(), distance.into());
    assert!(
        actual.distance(expected) <= distance,
        "{actual} is not within {distance} of {expected}"
    );
}

/// The warnings and errors that are logged on this thread while `run` runs.
pub fn warnings(run: impl FnOnce()) -> Vec<String> {
    #[derive(Clone, Default)]
    struct Sink(Arc<Mutex<Vec<u8>>>);

    impl io::Write for Sink {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.lock().unwrap().write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let sink = Sink::default();
    let writer = sink.clone();
    let subscriber = tracing_subscriber::fmt()
        .with_max_level(tracing::Level::WARN)
        .with_writer(move || writer.clone());
    tracing::subscriber::with_default(subscriber.finish(), run);
    let bytes = sink.0.lock().unwrap();
    String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect()
}
