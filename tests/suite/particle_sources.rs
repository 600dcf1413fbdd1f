//! Effects, emitters, launchers and rockets, with all that a game may do to their entities.
//! Lengths are in pixels.

use crate::{clouds::particles, harness::*};
use bevy::{camera::visibility::RenderLayers, ecs::entity_disabling::Disabled};
use std::f32::consts::FRAC_PI_2;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Cloud,
    Effect,
    Emitter,
    Launcher,
}

const SOURCES: [Source; 4] = [Source::Cloud, Source::Effect, Source::Emitter, Source::Launcher];

impl Source {
    /// It sends off one particle in every tick at 64 Hz.
    fn spawn(self, sim: &mut Sim, position: Vec2, velocity: Vec2) -> Entity {
        let effect =
            Effect::default().with_position(position).with_velocity(velocity).with_rate(64.0);
        let launcher = Launcher::new(position, velocity, 1.0, Rocket::new(4, 10.0));
        match self {
            Self::Cloud => sim.spawn((effect, Cloud::new(1000))),
            Self::Effect => sim.spawn(effect),
            Self::Emitter => sim.spawn(Emitter::new(position, velocity, 64.0, 1.0)),
            Self::Launcher => sim.spawn(launcher.with_interval(1.0 / 64.0)),
        }
    }
}

/// The position and velocity of every ball, and of every particle in a cloud.
fn motions(sim: &mut Sim) -> Vec<(Vec2, Vec2)> {
    let mut motions = Vec::new();
    for cloud in sim.all::<CloudParticles>() {
        let particles = particles(sim, cloud);
        motions.extend(particles.iter().map(|particle| (particle.position, particle.velocity)));
    }
    for ball in sim.all::<Ball>() {
        motions.push((sim.position(ball).as_vec2(), sim.velocity(ball).as_vec2()));
    }
    motions
}

fn rocket_into(sim: &mut Sim, cloud: Entity, position: Vec2, sparks: u32) -> Entity {
    sim.spawn((ball(1.0, position, Vec2::ZERO), Rocket::new(sparks, 10.0), SparksInto(cloud)))
}

#[test]
fn nothing_is_born_beyond_a_wall_from_its_source_from_the_first_tick_on() {
    let room = Rect::new(-300.0, -200.0, 300.0, 200.0);
    let corners = [room.min, vec2(300.0, -200.0), room.max, vec2(-300.0, 200.0)];
    let floors: [fn(&mut Sim, [Vec2; 4]) -> Entity; 5] = [
        |sim, corners| sim.spawn(Chain::closed(corners)),
        |sim, [left, right, ..]| sim.spawn(Wall::new(left, right)),
        |sim, [left, right, ..]| sim.spawn((Wall::new(left, right), OneWay(Dir2::Y))),
        |sim, [left, right, ..]| sim.spawn((Wall::new(left, right), Velocity(vec2(50.0, 5.0)))),
        |sim, _| sim.spawn((Wall::rectangle(vec2(600.0, 2.0)), at(0.0, -201.0))),
    ];
    let position = vec2(0.0, -197.0);
    let effect =
        Effect::default().with_position(position).with_pattern_speed(900.0).with_rate(3200.0);
    let emitter = Emitter::new(position, vec2(0.0, 900.0), 3200.0, 1.0).with_fan(180.0);
    for (index, floor) in floors.into_iter().enumerate() {
        for source in [Source::Cloud, Source::Effect, Source::Emitter] {
            let mut sim = Sim::pixels(1000.0);
            floor(&mut sim, corners);
            match source {
                Source::Cloud => sim.spawn((effect.clone(), Cloud::new(1000))),
                Source::Effect => sim.spawn(effect.clone()),
                _ => sim.spawn(emitter),
            };
            sim.ticks(6);
            let motions = motions(&mut sim);
            let outside = motions.iter().filter(|(position, _)| !room.contains(*position)).count();
            assert_eq!((outside, motions.len()), (0, 300), "{source:?} over floor {index}");
        }
    }
}

#[test]
fn a_jet_is_spread_evenly_along_its_path_and_through_a_wall_that_lets_it_pass() {
    for as_cloud in [true, false] {
        let mut sim = Sim::pixels(0.0);
        sim.switch(CLOUDS, as_cloud);
        sim.spawn((Wall::new(vec2(3.0, -9.0), vec2(3.0, 9.0)), OneWay(Dir2::X)));
        sim.spawn((Wall::new(vec2(4.0, -9.0), vec2(4.0, 9.0)), Layers::new(2, 2)));
        let jet = Effect::default().with_velocity(vec2(640.0, 0.0)).with_rate(640.0);
        sim.spawn((jet, Cloud::new(99)));
        sim.ticks(2);
        let mut places =
            Vec::from_iter(motions(&mut sim).iter().map(|motion| motion.0.x.round() as i32));
        places.sort_unstable();
        assert_eq!(places, Vec::from_iter(10..30));
    }
}

#[test]
fn sparks_from_the_very_surface_of_a_box_stay_outside_it() {
    let mut sim = Sim::pixels(0.0);
    let place = at(311.7, -93.1).with_rotation(Quat::from_rotation_z(0.6));
    sim.spawn((Wall::rectangle(vec2(400.0, 40.0)), place));
    let on_top = Effect::default().with_position(vec2(0.0, 20.0));
    let cloud =
        sim.spawn((on_top.with_pattern_speed(300.0).with_burst(200), Cloud::new(200), place));
    sim.ticks(20);
    let height =
        |particle: &Particle| (particle.position - place.translation.xy()).dot(place.up().xy());
    assert!(particles(&mut sim, cloud).iter().all(|particle| height(particle) > 19.99));
}

#[test]
fn a_rocket_s_sparks_start_on_its_side_of_a_wall_whatever_its_cloud_s_area() {
    let mut sim = Sim::pixels(0.0);
    sim.spawn(Wall::new(vec2(3.0, -99.0), vec2(3.0, 99.0)));
    let cloud = sim.spawn((Effect::default().with_area(Vec2::splat(50.0)), Cloud::new(100)));
    rocket_into(&mut sim, cloud, Vec2::ZERO, 100);
    sim.ticks(30);
    let sparks = particles(&mut sim, cloud);
    assert!(sparks.len() == 100 && sparks.iter().all(|spark| spark.position.x < 3.0));
}

#[test]
fn a_source_is_placed_and_turned_by_its_transform_and_its_parents() {
    for source in SOURCES {
        let mut sim = Sim::pixels(0.0);
        let entity = source.spawn(&mut sim, vec2(10.0, 0.0), vec2(64.0, 0.0));
        let turned = at(1000.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
        let parent = sim.spawn(turned.with_scale(Vec3::splat(2.0)));
        sim.insert(entity, (at(5.0, 0.0), ChildOf(parent)));
        sim.ticks(1);
        let (position, velocity) = motions(&mut sim)[0];
        assert_near(position, vec2(1000.0, 31.0), 1e-3);
        assert_near(velocity, vec2(0.0, 64.0), 1e-3);

        // Its new parent is a ball, which mirrors it. What has left does not follow.
        let mirrored = at(-500.0, 0.0).with_scale(vec3(-1.0, 1.0, 1.0));
        let carrier = sim.spawn((Ball::new(1.0), mirrored));
        sim.insert(entity, ChildOf(carrier));
        sim.ticks(1);
        let motions = motions(&mut sim);
        for expected in [vec2(1000.0, 32.0), vec2(-516.0, 0.0)] {
            let is_there = |motion: &(Vec2, Vec2)| motion.0.distance(expected) < 1e-3;
            assert!(motions.iter().any(is_there), "{source:?}: {motions:?}");
        }
    }
}

#[test]
fn a_saved_scene_has_each_source_where_it_is_in_the_world_and_parked_if_it_was() {
    let mut sim = Sim::pixels(0.0);
    let parent = sim.spawn(at(1000.0, 7.0).with_rotation(Quat::from_rotation_z(0.7)));
    for (source, x) in SOURCES.into_iter().zip([10.0, 20.0, 30.0, 40.0]) {
        let entity = source.spawn(&mut sim, vec2(x, 0.0), vec2(64.0, 0.0));
        sim.insert(entity, ChildOf(parent));
        let parked = source.spawn(&mut sim, Vec2::ZERO, Vec2::Y);
        sim.insert(parked, Parked);
    }
    let mut reopened = Sim::from_text(&PhysicsScene::capture(sim.world()).to_ron().unwrap());
    let [original, saved] = [&mut sim, &mut reopened].map(|sim| {
        sim.ticks(5);
        let mut motions = motions(sim);
        motions.sort_by(|one, other| one.0.x.total_cmp(&other.0.x));
        motions
    });
    assert!(original.len() == 20 && original.iter().all(|(position, _)| position.x > 1000.0));
    assert_eq!(original, saved);
}

#[test]
fn a_parked_or_disabled_source_spawns_nothing_and_then_carries_on() {
    fn check<Stop: Component + Default>(source: Source) {
        let mut sim = Sim::pixels(0.0);
        let entity = source.spawn(&mut sim, Vec2::ZERO, vec2(0.0, 64.0));
        sim.ticks(3);
        sim.insert(entity, Stop::default());
        sim.ticks(10);
        sim.world().entity_mut(entity).remove::<Stop>();
        sim.ticks(2);
        let motions = motions(&mut sim);
        let highest = motions.iter().map(|(position, _)| position.y).fold(0.0, f32::max);
        // A cloud's particles are part of it, and balls are not.
        let expected = if source == Source::Cloud { 5.0 } else { 15.0 };
        assert_eq!((motions.len(), highest), (5, expected), "{source:?}");
    }
    SOURCES.into_iter().for_each(check::<Parked>);
    SOURCES.into_iter().for_each(check::<Disabled>);
}

#[test]
fn a_parked_rocket_neither_bursts_nor_ages() {
    let mut sim = Sim::pixels(1000.0);
    let rocket = sim.spawn((Ball::new(1.0), Rocket::new(5, 1.0), Lifespan::new(0.1), Parked));
    sim.seconds(1.0);
    assert_eq!((sim.all::<Ball>(), sim.get::<Lifespan>(rocket).opacity()), (vec![rocket], 1.0));
    sim.world().entity_mut(rocket).remove::<Parked>();
    sim.ticks(1);
    assert!(!sim.exists(rocket) && sim.all::<Ball>().len() == 5);
}

#[test]
fn a_cloned_source_runs_by_itself_and_outlives_the_first() {
    for source in SOURCES {
        let mut sim = Sim::pixels(0.0);
        let first = source.spawn(&mut sim, Vec2::ZERO, vec2(0.0, 64.0));
        sim.ticks(3);
        let copy = sim.world().entity_mut(first).clone_and_spawn();
        sim.insert(copy, at(100.0, 0.0));
        sim.ticks(2);
        let count_at = |sim: &mut Sim, x: f32| {
            motions(sim).iter().filter(|(position, _)| position.x == x).count()
        };
        assert_eq!([0.0, 100.0].map(|x| count_at(&mut sim, x)), [5, 2], "{source:?}");
        sim.world().despawn(first);
        sim.ticks(2);
        assert_eq!(count_at(&mut sim, 100.0), 4, "{source:?}");
    }
}

/// Every source, with everything that it can give a ball, and a rocket that is about to burst.
fn spawn_every_source(sim: &mut Sim) {
    let given = (Layers::new(2, 2), RenderLayers::layer(3));
    let cloud = sim.spawn(Cloud::new(9));
    for source in SOURCES {
        let entity = source.spawn(sim, Vec2::ZERO, vec2(0.0, 64.0));
        sim.insert(entity, (given.clone(), SparksInto(cloud)));
    }
    let emitter =
        Emitter::new(Vec2::ZERO, Vec2::Y, 640.0, 1.0).with_paint(Paint::glow(Color::WHITE));
    sim.spawn((emitter, given.clone()));
    let rocket = Rocket::new(5, 1.0).with_spark_trail(0.1);
    sim.spawn((Ball::new(1.0), rocket, Paint::glow(Color::WHITE), given));
}

#[test]
fn an_observer_may_despawn_a_new_particle_at_any_of_its_components() {
    fn check<C: Component>() {
        let mut sim = Sim::pixels(0.0);
        spawn_every_source(&mut sim);
        sim.world().add_observer(|added: On<Add, C>, mut commands: Commands| {
            commands.entity(added.entity).despawn();
        });
        sim.ticks(3);
        assert!(sim.all::<Ball>().into_iter().all(|ball| sim.world().get::<C>(ball).is_none()));
    }
    check::<Ball>();
    check::<Lifespan>();
    check::<Layers>();
    check::<Ghost>();
    check::<Paint>();
    check::<Trail>();
    check::<Rocket>();
}

#[test]
fn an_observer_of_new_balls_sees_the_layers_that_they_take_from_their_source() {
    #[derive(Resource, Default)]
    struct Seen(Vec<bool>);

    let mut sim = Sim::pixels(0.0);
    spawn_every_source(&mut sim);
    sim.world().init_resource::<Seen>();
    sim.world().add_observer(
        |added: On<Add, Ball>, balls: Query<(&Layers, &RenderLayers)>, mut seen: ResMut<Seen>| {
            seen.0
                .push(balls.get(added.entity) == Ok((&Layers::new(2, 2), &RenderLayers::layer(3))));
        },
    );
    sim.ticks(1);
    assert_eq!(sim.world().resource::<Seen>().0, [true; 3 + 10 + 5]);
}

#[test]
fn sources_carry_on_without_their_settings() {
    let mut sim = Sim::pixels(1000.0);
    spawn_every_source(&mut sim);
    sim.switch(GRAVITY, false);
    sim.switch(TILT, false);
    sim.world().remove_resource::<Gravity>();
    sim.world().remove_resource::<LifespanConfig>();
    sim.world().remove_resource::<CloudBackend>();
    sim.ticks(2);
    assert_eq!(motions(&mut sim).len(), 2 * (4 + 10) + 5);
}

#[test]
fn a_rocket_that_bursts_into_a_full_cloud_takes_the_place_of_its_oldest_particles() {
    let mut sim = Sim::pixels(0.0);
    let flow = Effect::default().with_rate(6400.0).with_lifespan(4.0).with_lifespan_spread(0.5);
    let cloud = sim.spawn((flow, Cloud::new(1000)));
    sim.ticks(20);
    rocket_into(&mut sim, cloud, vec2(500.0, 0.0), 250);
    sim.ticks(1);
    let all = particles(&mut sim, cloud);
    let sparks = all.iter().filter(|particle| particle.position.x > 400.0).count();
    assert_eq!((all.len(), sparks), (1000, 250));
    assert_eq!(all[0].age, 19.0 / 64.0);
    for _ in 0..300 {
        sim.ticks(1);
        assert_eq!(particles(&mut sim, cloud).len(), sim.stats().particles);
    }
}

#[test]
fn of_two_rockets_that_a_cloud_cannot_hold_at_once_the_second_waits_until_the_first_is_seen() {
    let mut sim = Sim::pixels(0.0);
    let cloud = sim.spawn((Effect::default().with_lifespan(99.0), Cloud::new(100)));
    let rockets = [-500.0, 500.0].map(|x| rocket_into(&mut sim, cloud, vec2(x, 0.0), 80));
    let on_the_right = |sim: &mut Sim| {
        let all = particles(sim, cloud);
        (all.iter().filter(|particle| particle.position.x > 0.0).count(), all.len())
    };
    sim.seconds(0.4);
    assert_eq!((on_the_right(&mut sim), sim.exists(rockets[1])), ((0, 80), true));
    sim.seconds(0.2);
    assert_eq!((on_the_right(&mut sim), sim.exists(rockets[1])), ((80, 100), false));
}

#[test]
fn a_rocket_whose_cloud_cannot_take_sparks_bursts_into_balls() {
    let spoilers: [fn(&mut Sim, Entity); 4] = [
        |sim, cloud| sim.insert(cloud, Parked),
        |sim, cloud| sim.insert(cloud, Disabled),
        |sim, cloud| sim.insert(cloud, Cloud::new(0)),
        |sim, cloud| _ = sim.world().despawn(cloud),
    ];
    for spoil in spoilers {
        let mut sim = Sim::pixels(0.0);
        let cloud = sim.spawn(Cloud::new(100));
        sim.ticks(1);
        spoil(&mut sim, cloud);
        rocket_into(&mut sim, cloud, Vec2::ZERO, 7);
        sim.ticks(1);
        assert_eq!(sim.all::<Lifespan>().len(), 7);
    }
}
