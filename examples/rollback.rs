//! Rollback with bevy_ggrs. Its sync test goes back seven frames in every frame, simulates them
//! again, and compares checksums.

pub(crate) mod screen;

use bevy::prelude::*;
use bevy_ggrs::{LoadWorld, LocalInputs, RollbackFrameCount, SaveWorld, prelude::*};
use bevy_physics_toy::{checksum, prelude::*};
use screen::{Controls, Screen};

/// An input is the way that the player steers: −1, 0 or 1.
type Config = GgrsConfig<i8>;

/// The physics of one frame, for bevy_ggrs to keep.
#[derive(Resource, Clone, Default)]
struct Saved {
    snapshot: Option<Snapshot>,
    checksum: u64,
}

/// The game's own state is kept with the rest.
#[derive(Resource, Clone, Default, Reflect)]
pub(crate) struct Caught(pub u32);

/// How often a frame has come out differently the second time.
#[derive(Resource, Default)]
pub(crate) struct Mismatches(pub u32);

fn main() {
    let help = "The arrows move the paddle. Bat balls into the ring.";
    App::new().add_plugins((screen::window("Rollback", help), plugin)).run();
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        GgrsPlugin::<Config>::default(),
        PhysicsToyPlugin::default().in_schedule(GgrsSchedule),
    ))
    .init_resource::<Saved>()
    .rollback_resource_with_clone::<Saved>()
    .checksum_resource::<Saved>(|saved| saved.checksum)
    .add_systems(SaveWorld, save.before(SaveWorldSystems::Checksum))
    .add_systems(LoadWorld, load.after(LoadWorldSystems::Mapping));

    app.insert_resource(Gravity(vec2(0.0, -600.0)))
        .init_resource::<Screen>()
        .init_resource::<Mismatches>()
        .init_resource::<Caught>()
        .keep_resource::<Caught>()
        .add_systems(Startup, (build_level, start_session))
        .add_systems(ReadInputs, read_input)
        .add_systems(GgrsSchedule, steer.before(RunPhysics))
        .add_systems(Update, report)
        .add_observer(|_: On<SyncTestMismatch>, mut mismatches: ResMut<Mismatches>| {
            mismatches.0 += 1
        });
}

fn save(world: &mut World) {
    world.insert_resource(Saved { snapshot: Snapshot::take(world), checksum: checksum(world) });
}

fn load(world: &mut World) {
    if let Some(snapshot) = world.resource::<Saved>().snapshot.clone() {
        snapshot.restore(world);
    }
}

fn start_session(mut commands: Commands) -> Result {
    let session = SessionBuilder::<Config>::new().with_num_players(1)?.with_check_distance(7);
    commands.insert_resource(Session::SyncTest(session.start_synctest_session()?));
    Ok(())
}

fn build_level(mut commands: Commands) {
    let looks = WallPaint::new(Srgba::gray(0.6), 4.0);
    commands.spawn((
        Arena::new(Rect::new(-340.0, -350.0, 340.0, 340.0), Surface::new(0.4, 0.3)),
        looks,
    ));
    commands.spawn((
        Wall::rectangle(vec2(150.0, 12.0)),
        Transform::from_xyz(-150.0, 100.0, 0.0),
        Spin(2.0),
        looks,
    ));
    commands.spawn((
        Wall::capsule(vec2(-60.0, 0.0), vec2(60.0, 0.0), 14.0),
        (
            Transform::from_xyz(0.0, -200.0, 0.0),
            SlideTo { position: vec2(0.0, -200.0), speed: 600.0 },
        ),
        WallPaint::new(Color::hsl(200.0, 0.9, 0.7), 0.0),
    ));
    commands.spawn(
        Emitter::new(vec2(-200.0, 300.0), vec2(120.0, 0.0), 6.0, 13.0)
            .with_fan(25.0)
            .with_lifespan(8.0)
            .with_ghosts(false)
            .with_paint(Some(Paint::solid(Color::hsl(30.0, 0.9, 0.6)))),
    );
    let ring = Chain::arc(vec2(190.0, -20.0), 60.0, 0.0, std::f32::consts::TAU);
    commands.spawn((ring, Sensor, WallPaint::new(Color::hsl(130.0, 0.8, 0.55), 3.0))).observe(
        |entered: On<SensorEntered>, mut commands: Commands, mut caught: ResMut<Caught>| {
            commands.entity(entered.body).despawn();
            caught.0 += 1;
        },
    );
}

fn read_input(mut commands: Commands, controls: Controls) {
    let [left, right] = controls.sides().map(i8::from);
    commands.insert_resource(LocalInputs::<Config>([(0, right - left)].into_iter().collect()));
}

fn steer(mut paddle: Single<&mut SlideTo>, inputs: Res<PlayerInputs<Config>>) {
    paddle.position.x = (paddle.position.x + 8.0 * f32::from(inputs[0].0)).clamp(-230.0, 230.0);
}

fn report(
    mut screen: ResMut<Screen>,
    frame: Res<RollbackFrameCount>,
    caught: Res<Caught>,
    mismatches: Res<Mismatches>,
) {
    screen.status =
        format!("Frame {}    Mismatches {}    Caught {}", frame.0, mismatches.0, caught.0);
}
