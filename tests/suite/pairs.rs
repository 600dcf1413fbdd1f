//! Every behaviour in the registry, with everything that Bevy lets a game do to an entity.
//!
//! A new behaviour is taken in by itself: these tests fail until some sample shows it at work.

use crate::harness::*;
use bevy::ecs::{entity_disabling::Disabled, query::Allow};
use std::{collections::BTreeMap, sync::LazyLock};

/// Small scenes, in which everything happens within [`TICKS`].
const SAMPLES: &[&str] = &[
    "gravity: (0, -9), balls: [(position: (0, 1), radius: 0.5, linear_drag: 1, show_spin: true, spin: (0, 0, 2))]",
    "arena: (min: (-2, -2), max: (2, 2), friction: 0.3), balls: [(position: (0, 0), velocity: (9, 2), radius: 0.5)]",
    "balls: [(position: (0, 0), velocity: (5, 0), radius: 0.5, mirrors: true), (position: (2, 0.3), radius: 0.5, mirrors: true)]",
    "balls: [(position: (0, 0), velocity: (1, 0), radius: 0.5, lifespan: 0.3)]",
    "gravity: (0, -9), balls: [(position: (0, 0), velocity: (0, 2), radius: 0.1, rocket: (sparks: 3, spark_speed: 1))]",
    "gravity: (0, -9), launchers: [(position: (0, 0), velocity: (0, 1), radius: 0.1, interval: 0.1, rocket: (sparks: 2, spark_speed: 1))]",
    "cue: (speed: 4, gap: 0.5, tip: (0.2, 0.1)), balls: [(position: (0, 0), radius: 0.5)]",
    "balls: [(position: (0, 0), radius: 0.5, stroke: (direction: (1, 0), speed: 2, tip: (0.2, 0))), (position: (0, 4), radius: 0.5, strike: (1, 2))]",
    "cloth: (), balls: [(position: (0, 0), velocity: (1, 0), radius: 0.03)]",
    "cloth: (), balls: [(position: (0, 0), velocity: (1, 0), radius: 0.03, height: 0.05), (position: (0.12, 0.01), radius: 0.03)]",
    "cloth: (pockets: [(centre: (0.1, 0), radius: 0.07)]), balls: [(position: (0, 0), velocity: (0.4, 0), radius: 0.03)]",
    "emitters: [(position: (1, 1), velocity: (9, 0), radius: 0.1, rate: 20, fan: 20)]",
    "walls: [(from: (0, -1), to: (0, 1), velocity: (4, 0))], shapes: [(points: [(-2, 0), (2, 0)], open: true, position: (0, 5), turn: 2)],
     balls: [(position: (1.3, 0), radius: 0.5), (position: (1.5, 6), radius: 0.4)]",
    "liquids: [(bounds: (min: (1, -2), max: (9, 2)), density: 2)], balls: [(position: (0, 0), velocity: (6, 0), radius: 0.5)]",
    "balls: [(position: (0, 0), radius: 0.5, seek: (target: (4, 3), acceleration: 20), speed_cap: 2)]",
    "balls: [(position: (1, 0), velocity: (5, 0), radius: 0.3, wrap: (bounds: (min: (-2, -2), max: (2, 2)))),
             (position: (-1.9, 0.1), radius: 0.3, wrap: (bounds: (min: (-2, -2), max: (2, 2))))]",
    "balls: [(position: (0, 0), radius: 0.5, diffusion: 1)]",
    "balls: [(position: (1, 0), radius: 0.5, field: (turn: 2))]",
    "balls: [(position: (0, 0), radius: 0.5, formula: (x: (rate: 2), y: (amplitude: 1, period: 1)))]",
    "tilt: (degrees: (10, 5)), balls: [(position: (0, 0), radius: 0.5)]",
    r#"gravity: (0, -9), balls: [(name: "bob", position: (1, 0), radius: 0.1)], blocks: [(name: "bar", position: (2, 1), size: (1, 0.2))],
       joints: [(kind: "rope", a: "bob", to: (0, 0.5)), (kind: "hinge", a: "bar", at: (1.5, 1)), (kind: "spring", a: "bar", b: "bob", stiffness: 1)]"#,
    "gravity: (0, -9), walls: [(from: (-5, 0), to: (5, 0), friction: 0.5, belt: 1, rolling_resistance: 0.1)],
     blocks: [(position: (0, 0.5), size: (1, 1), restitution: 0), (position: (0.3, 1.5), points: [(0, 0), (1, 0), (0, 1)], turn: 1)],
     balls: [(position: (-2, 0.3), velocity: (8, 0), radius: 0.3)]",
    "gravity: (0, -9), liquids: [(bounds: (min: (-9, -9), max: (9, 0)), density: 2)], blocks: [(position: (0, 0), size: (1, 0.5), angle: 20)]",
    "walls: [(from: (1.5, -1), to: (1.5, 1), sensor: true)], balls: [(position: (0, 0), velocity: (5, 0), radius: 0.5)]",
    "blasts: [(centre: (-1, 0), reach: 5, strength: 3)], balls: [(position: (0, 0), radius: 0.5, forces: (impulse: (0, 1)))]",
    "balls: [(position: (0, 0), velocity: (2, 0), spin: (0, 0, 3), radius: 0.5, deceleration: 4)]",
    "tick_hz: 16, gravity: (0, -1), arena: (min: (-2, 0), max: (2, 9), restitution: 0), balls: [(position: (0, 0.5), radius: 0.5)]",
    "effects: [(radius: 0.1, rate: 20, velocity: (1, 2))]",
    "effects: [(radius: 0.1, rate: 20, velocity: (1, 2), cloud: 64)]",
    "arena: (min: (-2, -2), max: (2, 2)), arenas: [(min: (-1, -1), max: (1, 1), position: (6, 0))],
     balls: [(position: (0, 0), velocity: (9, 2), radius: 0.5), (position: (6, 0), velocity: (-5, 1), radius: 0.5)]",
];

/// A multiple of the fastest clock speed.
const TICKS: u64 = 24;

static SCENES: LazyLock<Vec<PhysicsScene>> =
    LazyLock::new(|| SAMPLES.iter().map(|fields| format!("({fields})").parse().unwrap()).collect());

type Deed = fn(&mut World, Entity);

fn park(world: &mut World, entity: Entity) {
    world.entity_mut(entity).insert(Parked);
}

fn disable(world: &mut World, entity: Entity) {
    world.entity_mut(entity).insert(Disabled);
}

fn despawn(world: &mut World, entity: Entity) {
    world.despawn(entity);
}

fn hide(world: &mut World, entity: Entity) {
    world.entity_mut(entity).insert(Visibility::Hidden);
}

/// Gives it a parent that is somewhere else, and leaves it where it was.
fn reparent(world: &mut World, entity: Entity) {
    // As in a fixed update, where no `Transform` is interpolated.
    world.run_schedule(FixedFirst);
    let parent = world.spawn(at(8.0, 0.0)).id();
    let mut entity = world.entity_mut(entity);
    if let Some(mut transform) = entity.get_mut::<Transform>() {
        transform.translation.x -= 8.0;
    }
    entity.insert(ChildOf(parent));
}

/// Makes a copy that is far away, and meets nothing.
fn clone(world: &mut World, entity: Entity) {
    let copy = world.entity_mut(entity).clone_and_spawn();
    let mut copy = world.entity_mut(copy);
    copy.insert((at(0.0, 1000.0), Layers::new(0, 0)));
    if let Some(mut blast) = copy.get_mut::<Blast>() {
        blast.mask = 0;
    }
    if copy.contains::<Joint>() {
        copy.insert(Broken);
    }
}

const DEEDS: [(&str, Deed); 6] = [
    ("park", park),
    ("disable", disable),
    ("despawn", despawn),
    ("hide", hide),
    ("reparent", reparent),
    ("clone", clone),
];

/// One of a sample's entities, at a tick.
#[derive(Clone, Copy)]
struct Case {
    sample: usize,
    tick: u64,
    entity: Entity,
}

impl Case {
    /// Runs `check` on each entity of each sample, before the first tick and a little after.
    fn each(check: impl Fn(Self)) {
        for sample in 0..SAMPLES.len() {
            let mut sim = Sim::running(&SCENES[sample]);
            let mut entities: Vec<_> = sim.snapshot().restore(sim.world()).into_keys().collect();
            entities.sort_by_key(|entity| entity.index());
            for tick in [0, 4] {
                run_to(&mut sim, tick);
                for (index, &entity) in
                    entities.iter().enumerate().filter(|(_, it)| sim.exists(**it))
                {
                    println!("entity {index} at tick {tick} of: {}", SAMPLES[sample]);
                    check(Self { sample, tick, entity });
                }
            }
        }
    }

    /// The same for each deed.
    fn each_with_deed(check: impl Fn(Self, Deed)) {
        Self::each(|case| {
            for (name, deed) in DEEDS {
                println!("{name}");
                check(case, deed);
            }
        });
    }

    fn start(self) -> Sim {
        let mut sim = Sim::running(&SCENES[self.sample]);
        run_to(&mut sim, self.tick);
        sim
    }

    fn after(self, deed: Deed) -> Sim {
        let mut sim = self.start();
        deed(sim.world(), self.entity);
        sim
    }

    fn finished_after(self, deed: Deed) -> Sim {
        let mut sim = self.after(deed);
        assert_eq!(warnings(|| run_to(&mut sim, TICKS)), [""; 0]);
        sim
    }
}

fn run_to(sim: &mut Sim, tick: u64) {
    while sim.clock().ticks() < tick {
        sim.app.update();
    }
}

/// The position, velocity and spin of each ball.
fn motions(sim: &mut Sim) -> BTreeMap<Entity, [f64; 5]> {
    let world = sim.world();
    let mut balls = world.query_filtered::<(Entity, &BodyState), Allow<Disabled>>();
    let motion = |state: &BodyState| {
        let (position, velocity) = (state.position(), state.velocity());
        [position.x, position.y, velocity.x, velocity.y, state.spin()]
    };
    balls.iter(world).map(|(ball, state)| (ball, motion(state))).collect()
}

/// Those, whatever the balls' ids.
fn sorted(motions: BTreeMap<Entity, [f64; 5]>) -> Vec<[f64; 5]> {
    let mut all: Vec<_> = motions.into_values().collect();
    all.sort_by(|one, another| one.partial_cmp(another).unwrap());
    all
}

fn counts(sim: &Sim) -> [usize; 5] {
    let stats = sim.stats();
    [stats.balls, stats.asleep, stats.walls, stats.particles, sim.heard::<SensorEntered>().len()]
}

#[track_caller]
fn assert_alike(one: Vec<[f64; 5]>, another: Vec<[f64; 5]>, distance: f64) {
    let mut pairs = one.as_flattened().iter().zip(another.as_flattened());
    let are_near = pairs.all(|(one, another)| (one - another).abs() <= distance);
    assert!(one.len() == another.len() && are_near, "{one:?} differs from {another:?}");
}

#[test]
fn some_sample_shows_each_behaviour_at_work() {
    let outcome = |scene, off: Option<BehaviourId>| {
        let mut sim = Sim::running(scene);
        off.inspect(|&behaviour| sim.switch(behaviour, false));
        run_to(&mut sim, TICKS);
        (sorted(motions(&mut sim)), counts(&sim))
    };
    let outcomes: Vec<_> = SCENES.iter().map(|scene| outcome(scene, None)).collect();
    let sim = Sim::new(64.0);
    let behaviours = sim.app.world().resource::<Behaviours>().iter().map(Behaviour::id);
    // A scene cannot hold a hook.
    for behaviour in behaviours.filter(|&behaviour| behaviour != CONTACT_HOOKS) {
        let mut samples = SCENES.iter().zip(&outcomes);
        let matters = samples.any(|(scene, usual)| outcome(scene, Some(behaviour)) != *usual);
        assert!(matters, "no sample needs {}", behaviour.name());
    }
}

/// Each of an entity's components that a game can see, as text.
fn components(sim: &Sim, entity: Entity) -> Vec<String> {
    let world = sim.app.world();
    let registry = world.resource::<AppTypeRegistry>().read();
    let values = registry.iter_with_data::<ReflectComponent>().filter_map(|(about, component)| {
        let is_ours = about.type_info().type_path().starts_with("bevy_physics_toy");
        component.reflect(world.entity(entity)).filter(|_| is_ours)
    });
    // What was to act in the coming tick is dropped, and a joint that is out of play bears nothing.
    values
        .filter(|value| !value.is::<Forces>() && !value.is::<JointLoad>())
        .map(|value| format!("{value:?}"))
        .collect()
}

#[test]
fn what_is_parked_or_disabled_stays_as_it_is_and_acts_on_nothing() {
    Case::each(|case| {
        let mut without = case.finished_after(despawn);
        for deed in [park, disable] {
            let mut sim = case.after(deed);
            let before = components(&sim, case.entity);
            run_to(&mut sim, TICKS);
            assert_eq!(components(&sim, case.entity), before);
            let mut others = motions(&mut sim);
            others.remove(&case.entity);
            assert_eq!(sorted(others), sorted(motions(&mut without)));
            assert_eq!(counts(&sim)[..3], counts(&without)[..3]);
        }
    });
}

#[test]
fn a_scene_that_is_parked_or_disabled_for_a_while_carries_on_as_if_it_had_been_paused() {
    let undoings: [(Deed, Deed); 2] = [
        (park, |world, entity| _ = world.entity_mut(entity).remove::<Parked>()),
        (disable, |world, entity| _ = world.entity_mut(entity).remove::<Disabled>()),
    ];
    for (scene, text) in SCENES.iter().zip(SAMPLES) {
        println!("{text}");
        for (deed, undo) in undoings {
            let [mut sim, mut plain] = [0, 1].map(|_| Sim::running(scene));
            run_to(&mut sim, 4);
            let entities = sim.snapshot().restore(sim.world());
            let chance = sim.world().resource::<PhysicsRng>().clone();
            entities.keys().for_each(|&entity| deed(sim.world(), entity));
            run_to(&mut sim, 12);
            entities.keys().for_each(|&entity| undo(sim.world(), entity));
            sim.world().insert_resource(chance);
            run_to(&mut sim, TICKS + 8);
            run_to(&mut plain, TICKS);
            // A resting contact has to find its force again.
            assert_alike(sorted(motions(&mut sim)), sorted(motions(&mut plain)), 1e-4);
        }
    }
}

#[test]
fn hiding_reparenting_or_cloning_changes_nothing_for_the_originals() {
    Case::each(|case| {
        let mut plain = case.finished_after(|_, _| {});
        assert_eq!(case.finished_after(hide).checksum(), plain.checksum());
        // The new `Transform` rounds its place to `f32`.
        let reparented = sorted(motions(&mut case.finished_after(reparent)));
        assert_alike(reparented, sorted(motions(&mut plain)), 1e-4);

        let originals = motions(&mut case.start());
        let [cloned, plain] = [motions(&mut case.finished_after(clone)), motions(&mut plain)];
        for ball in originals.keys() {
            assert_eq!(cloned.get(ball), plain.get(ball));
        }
    });
}

#[test]
fn every_deed_gives_the_same_bits_at_any_clock_speed() {
    Case::each_with_deed(|case, deed| {
        let expected = case.finished_after(deed).checksum();
        for speed in [0.5, 4.0] {
            let mut sim = case.after(deed);
            sim.clock().set_speed(speed);
            run_to(&mut sim, TICKS);
            assert_eq!(sim.checksum(), expected, "at speed {speed}");
        }
    });
}

#[test]
fn a_snapshot_takes_back_every_deed_and_brings_it_back() {
    Case::each_with_deed(|case, deed| {
        let mut sim = case.start();
        let mut runs = Vec::new();
        for deed in [|_: &mut World, _| {}, deed] {
            deed(sim.world(), case.entity);
            let (snapshot, start) = (sim.snapshot(), sim.checksum());
            run_to(&mut sim, TICKS);
            runs.push((snapshot, start, sim.checksum()));
            runs[0].0.restore(sim.world());
            if !sim.exists(case.entity) {
                break;
            }
        }
        for (snapshot, start, end) in runs.iter().rev().chain(&runs) {
            snapshot.restore(sim.world());
            assert_eq!(sim.checksum(), *start);
            run_to(&mut sim, TICKS);
            assert_eq!(sim.checksum(), *end);
        }
    });
}

#[test]
fn a_saved_scene_carries_on_alike_after_every_deed() {
    Case::each_with_deed(|case, deed| {
        let mut sim = case.after(deed);
        let mut reopened = sim.reopened();
        run_to(&mut sim, TICKS);
        run_to(&mut reopened, TICKS - case.tick);
        assert_eq!(sorted(motions(&mut reopened)), sorted(motions(&mut sim)));
        assert_eq!(counts(&reopened)[..3], counts(&sim)[..3]);
    });
}

#[test]
fn a_forecast_and_its_clone_are_exact_after_every_deed() {
    Case::each_with_deed(|case, deed| {
        let mut sim = case.after(deed);
        let mut forecast = Forecast::of(sim.world()).unwrap();
        assert_eq!(forecast.left_out(), []);
        forecast.step();
        forecast = forecast.clone();
        (case.tick + 1..TICKS).for_each(|_| forecast.step());
        run_to(&mut sim, TICKS);
        assert_eq!(checksum(forecast.world_mut()), sim.checksum());
    });
}

#[test]
fn observers_may_despawn_whatever_they_hear_of() {
    fn despawn_target<E: EntityEvent, B: Bundle>(event: On<E, B>, mut commands: Commands) {
        commands.entity(event.event().event_target()).try_despawn();
    }
    let observers: [fn() -> Observer; 6] = [
        || Observer::new(despawn_target::<Add, Transform>),
        || Observer::new(despawn_target::<Add, (Ball, Roll, AtRest)>),
        || Observer::new(despawn_target::<Remove, (Strike, CueStroke)>),
        || Observer::new(despawn_target::<Hit, ()>),
        || Observer::new(despawn_target::<ContactStarted, ()>),
        || Observer::new(despawn_target::<SensorEntered, ()>),
    ];
    for (scene, observer) in SCENES.iter().flat_map(|scene| observers.map(|it| (scene, it))) {
        let mut sim = Sim::running(scene);
        let snapshot = sim.snapshot();
        sim.spawn(observer());
        let complaints = warnings(|| {
            run_to(&mut sim, TICKS);
            snapshot.restore(sim.world());
            run_to(&mut sim, TICKS);
            scene.open(sim.world()).unwrap();
            run_to(&mut sim, TICKS);
        });
        assert_eq!(
            (complaints.len(), sim.stats().balls),
            (0, sim.all::<Ball>().len() - sim.all::<Parked>().len()),
            "{complaints:?}"
        );
    }
}

#[test]
fn any_setting_may_be_removed() {
    for scene in SCENES.iter() {
        let mut sim = Sim::running(scene);
        run_to(&mut sim, 4);
        let registry = sim.world().resource::<AppTypeRegistry>().clone();
        let registry = registry.read();
        let settings = registry.iter_with_data::<ReflectResource>().map(|(about, _)| about);
        let mut removed = 0;
        for about in
            settings.filter(|it| it.type_info().type_path().starts_with("bevy_physics_toy"))
        {
            let id = sim.world().components().get_id(about.type_id());
            removed += usize::from(id.is_some_and(|id| sim.world().remove_resource_by_id(id)));
        }
        sim.world().remove_resource::<PhysicsClock>();
        sim.world().remove_resource::<PhysicsStats>();
        sim.ticks(8);
        assert!(removed >= 4 && sim.clock().ticks() == 8);
    }
}
