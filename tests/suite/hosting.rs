//! The game's choice of schedule, diagnostics, and serialisation.

use crate::harness::*;
use bevy::{diagnostic::DiagnosticsStore, ecs::schedule::ScheduleLabel};
use serde::{Serialize, de::DeserializeOwned};

#[test]
fn any_schedule_gives_the_same_bits_and_true_transforms_after_its_set() {
    let run = |schedule: bevy::ecs::schedule::InternedScheduleLabel| {
        let check = |balls: Query<(&Transform, &BodyState)>| {
            assert!(
                balls
                    .iter()
                    .all(|(it, state)| it.translation.truncate() == state.position().as_vec2())
            );
        };
        let mut sim = Sim::of_game(64.0, |app| {
            app.add_plugins(PhysicsToyPlugin::default().in_schedule(schedule))
                .add_systems(schedule, check.after(RunPhysics));
        });
        sim.spawn(floor(Surface::new(0.7, 0.2)));
        sim.spawn((Wall::new(Vec2::ZERO, Vec2::X), Spin(3.0)));
        sim.spawn(ball(0.2, vec2(0.5, 2.0), Vec2::ZERO));
        sim.seconds(2.0);
        assert!(sim.clock().ticks() == 128 && !sim.hits().is_empty());
        sim.checksum()
    };
    let sums =
        [FixedPostUpdate.intern(), FixedFirst.intern(), FixedUpdate.intern(), Update.intern()]
            .map(run);
    assert_eq!(sums, [sums[0]; 4]);
}

#[test]
fn timings_and_counts_are_diagnostics() {
    let mut sim = Sim::pixels(1000.0);
    sim.spawn(floor(Surface::ELASTIC));
    for x in [0.0, 50.0] {
        sim.spawn(ball(10.0, vec2(x, 10.0), Vec2::ZERO));
    }
    sim.ticks(3);
    let store = sim.app.world().resource::<DiagnosticsStore>();
    let value = |path| store.get(&path).unwrap().value().unwrap();
    assert_eq!(
        [PhysicsStats::BALLS, PhysicsStats::WALLS, PhysicsStats::RESTING_CONTACTS].map(value),
        [2.0, 1.0, 2.0]
    );
    assert_eq!(value(PhysicsStats::TICK_TIME), sim.stats().tick_time.as_secs_f64() * 1e3);
}

#[test]
fn components_are_registered_and_survive_serde() {
    #[track_caller]
    fn check<C: Component + Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(
        sim: &Sim,
        value: C,
    ) {
        let registry = sim.app.world().resource::<AppTypeRegistry>().read();
        assert!(registry.get_type_data::<ReflectComponent>(std::any::TypeId::of::<C>()).is_some());
        assert_eq!(ron::from_str::<C>(&ron::to_string(&value).unwrap()).unwrap(), value);
    }
    macro_rules! check_all {
        ($($value:expr),*) => {{ let sim = Sim::pixels(0.0); $(check(&sim, $value);)* }};
    }
    let (point, bounds) = (vec2(1.0, 2.0), Rect::new(0.0, 1.0, 2.0, 3.0));
    check_all!(
        Ball::new(2.0),
        Velocity(point),
        Spin(1.0),
        Mass(3.0),
        Surface::new(0.5, 0.1),
        Forces::default()
    );
    check_all!(
        Layers::new(2, 5),
        Parked,
        Ghost,
        Sensor,
        AtRest,
        ShowSpin,
        Roll(DVec2::X),
        Cling::POOL
    );
    check_all!(
        Wall::rectangle(point),
        Chain::arc(point, 2.0, 0.0, 0.1),
        OneWay(Dir2::Y),
        Arena::new(bounds, default())
    );
    check_all!(
        SlideTo { position: point, speed: 1.0 },
        TurnTo { angle: 1.0, speed: 2.0 },
        Cushion { nose: 0.6 }
    );
    check_all!(
        Blast::with_speed(point, 1.0, 2.0),
        Deceleration(1.0),
        SpeedCap(1.0),
        AirDrag::linear(1.0),
        GravityScale(2.0)
    );
    check_all!(
        Lifespan::new(1.0),
        Rocket::new(3, 1.0),
        Emitter::new(point, point, 1.0, 1.0),
        Block::rectangle(point),
        RollingResistance(0.1),
        Belt(1.0),
        LockRotation
    );
    check_all!(
        Paint::glow(Color::WHITE),
        WallPaint::new(Color::WHITE, 1.0),
        Trail::new(1.0),
        Strike(point),
        Gravity(point)
    );
}

#[test]
fn a_scene_keeps_what_games_are_made_of_and_is_foretold() {
    let mut sim = Sim::from_text(
        "(gravity: (0, -9.81), arena: (min: (-5, -5), max: (5, 5), restitution: 0.6, layers: (member: 3, mask: 3)),
          walls: [
            (from: (-4, -2), to: (0, -2), thickness: 0.5, one_way: (0.1, 1), slide_to: (position: (2, 1), speed: 0.7)),
            (from: (0, 0), to: (2, 0), radius: 0.1, turn_to: (angle: 100, speed: 0.4)),
            (from: (-1, -3), to: (1, -3), position: (0, -1), turn: 0.3, sensor: true),
            (from: (-5, 1), to: (5, 1), parked: true),
          ],
          shapes: [(points: [(-3, 0), (3, 0), (0, 2)], sensor: true, layers: (member: 2, mask: 2))],
          balls: [
            (position: (0, 3), radius: 0.2, friction: 0.3, show_spin: true, crowd: (count: 30, size: (8, 3), speeds: (0, 3))),
            (position: (1, 4), radius: 0.3, layers: (member: 2, mask: 2), deceleration: 2),
            (position: (-1, 4), radius: 0.5, sensor: true),
          ])",
    );
    sim.seconds(0.7);
    let mut reopened = Sim::from_text(&PhysicsScene::capture(sim.world()).to_ron().unwrap());
    assert_eq!(sim.checksum(), reopened.checksum());
    let ball = sim.spawned().balls[3];
    for sim in [&mut sim, &mut reopened] {
        let ball = sim.spawned().balls[3];
        sim.world().get_mut::<Forces>(ball).unwrap().impulse = Vec2::ONE;
    }
    let path: Vec<_> = Forecast::of(sim.world()).unwrap().path_of(ball).take(300).collect();
    crate::forecast::assert_foretold(&mut sim, 300);
    reopened.ticks(300);
    assert_eq!((sim.checksum(), path[299]), (reopened.checksum(), sim.position(ball).as_vec2()));
    assert!(sim.heard::<SensorEntered>().len() > 10);
}

#[test]
fn a_scene_can_add_only_its_bodies_to_a_game() {
    let mut sim = Sim::with(120.0, |app| {
        _ = app.insert_resource(Gravity(Vec2::NEG_Y)).init_resource::<Cloth>()
    });
    let before = sim.snapshot();
    let scene: PhysicsScene =
        r#"(off: ["drag"], seed: 7, walls: [(from: (0, 0), to: (1, 0))])"#.parse().unwrap();
    scene.spawn_bodies(sim.world()).unwrap();
    let [wall] = sim.all::<Wall>()[..] else { panic!() };
    sim.world().despawn(wall);
    let after = sim.checksum();
    before.restore(sim.world());
    assert_eq!(after, sim.checksum());
    assert_eq!(
        sim.world().resource::<Time<Fixed>>().timestep(),
        Time::<Fixed>::from_hz(120.0).timestep()
    );
}

#[test]
fn a_resource_can_ask_for_a_scene_as_it_is_made() {
    #[derive(Resource)]
    struct Level(Handle<PhysicsScene>);

    impl FromWorld for Level {
        fn from_world(world: &mut World) -> Self {
            Self(world.resource::<AssetServer>().load("cradle.ron"))
        }
    }

    let mut sim = Sim::of_game(64.0, |app| {
        let assets = AssetPlugin { file_path: scenes_folder().display().to_string(), ..default() };
        app.add_plugins((assets, PhysicsToyPlugin::default())).init_resource::<Level>();
    });
    sim.wait_until(|world| {
        world.resource::<Assets<PhysicsScene>>().contains(&world.resource::<Level>().0)
    });
}
