//! Effects, as clouds on the CPU and as entities. Lengths are in metres.

use crate::harness::*;

pub const ROOM: Rect = Rect { min: vec2(-5.0, 0.0), max: vec2(5.0, 10.0) };

/// One burst, from the middle of the room.
pub fn burst(count: u32) -> Effect {
    let (position, lifespan) = (vec2(0.0, 5.0), 100.0);
    Effect::default()
        .with_burst(count)
        .with_position(position)
        .with_pattern_speed(8.0)
        .with_radius(0.02)
        .with_lifespan(lifespan)
}

pub fn particles(sim: &mut Sim, cloud: Entity) -> Vec<Particle> {
    sim.world().get::<CloudParticles>(cloud).unwrap().iter().unwrap().collect()
}

fn on_earth() -> Sim {
    let mut sim = Sim::new(60.0);
    sim.set_gravity(0.0, -9.81);
    sim
}

#[test]
fn one_effect_gives_the_same_particles_as_a_cloud_and_as_entities() {
    let effect = burst(200)
        .with_rate(90.0)
        .with_area(vec2(2.0, 1.0))
        .with_velocity(vec2(1.0, 3.0))
        .with_fan(20.0)
        .with_speed_spread(0.3)
        .with_depth(0.5)
        .with_drag(0.4)
        .with_gravity_scale(0.7)
        .with_surface(Surface::new(0.8, 0.0));
    let [(mut clouded, cloud), (mut plain, _)] = [true, false].map(|as_cloud| {
        let mut sim = on_earth();
        sim.switch(CLOUDS, as_cloud);
        sim.spawn(Arena::new(ROOM, Surface::ELASTIC));
        sim.spawn(Wall::new(vec2(-5.0, 1.0), vec2(5.0, 3.0)));
        let cloud = sim.spawn((effect.clone(), Cloud::new(1000)));
        sim.seconds(1.5);
        (sim, cloud)
    });
    let (in_cloud, balls) = (particles(&mut clouded, cloud), plain.all::<Ball>());
    assert!(plain.stats().total_impacts > 100 && clouded.all::<Ball>().is_empty());
    assert_eq!((in_cloud.len(), clouded.stats().particles), (balls.len(), plain.stats().particles));
    for (particle, &ball) in in_cloud.iter().zip(&balls) {
        assert_near(particle.position, plain.position(ball), 0.01);
    }
}

#[test]
fn a_cloud_obeys_each_switch_and_the_clock() {
    let after_a_second = |off: Option<BehaviourId>| {
        let mut sim = on_earth();
        off.into_iter().for_each(|behaviour| sim.switch(behaviour, false));
        sim.spawn(Wall::new(vec2(1.0, -99.0), vec2(1.0, 99.0)));
        let one = burst(1).with_velocity(vec2(4.0, 0.0)).with_pattern_speed(0.0).with_drag(1.0);
        let cloud = sim.spawn((one, Cloud::new(1)));
        sim.ticks(59);
        sim.clock().set_paused(true);
        sim.ticks(9);
        sim.clock().step();
        sim.ticks(9);
        particles(&mut sim, cloud)[0]
    };
    let (kept, fall) = (1.0 / std::f32::consts::E, -9.81 * (1.0 - 1.0 / std::f32::consts::E));
    assert_near(after_a_second(None).velocity, vec2(-4.0 * kept, fall), 1e-3);
    assert_near(after_a_second(Some(GRAVITY)).velocity, vec2(-4.0 * kept, 0.0), 1e-3);
    assert_near(after_a_second(Some(DRAG)).velocity, vec2(-4.0, -9.81), 1e-3);
    assert_near(
        after_a_second(Some(WALLS)).position,
        vec2(4.0 * (1.0 - kept), 5.0 - 9.81 * kept),
        1e-4,
    );
    assert_within(after_a_second(None).age.into(), 1.0, 1e-4);
    assert_eq!(after_a_second(Some(LIFESPAN)).age, 0.0);
}

#[test]
fn no_particle_leaks_from_a_star_at_any_speed_or_when_resting_in_its_points() {
    let corner = |index: u8| {
        let reach = if index.is_multiple_of(2) { 4.0 } else { 1.5 };
        vec2(0.0, 5.0) + Vec2::from_angle(f32::from(index) * std::f32::consts::TAU / 14.0) * reach
    };
    let star = Vec::from_iter((0..14).map(corner));
    let is_inside = |point: Vec2| {
        let crosses = |(a, b): (&Vec2, &Vec2)| {
            (a.y > point.y) != (b.y > point.y)
                && a.lerp(*b, (point.y - a.y) / (b.y - a.y)).x > point.x
        };
        star.iter().zip(star.iter().cycle().skip(1)).filter(|&side| crosses(side)).count() % 2 == 1
    };
    for (speed, restitution) in [(8.0, 0.0), (300.0, 1.0), (1e5, 0.5)] {
        let mut sim = on_earth();
        sim.spawn(Chain::closed(star.clone()));
        let surface = Surface::new(restitution, 0.0);
        let cloud = sim
            .spawn((burst(2000).with_pattern_speed(speed).with_surface(surface), Cloud::new(2000)));
        sim.seconds(8.0);
        let escaped =
            particles(&mut sim, cloud).iter().filter(|it| !is_inside(it.position)).count();
        assert_eq!((escaped, sim.stats().particles), (0, 2000), "at {speed}");
    }
}

#[test]
fn elastic_particles_keep_their_energy_and_dull_ones_stop_on_the_floor() {
    for surface in [Surface::ELASTIC, Surface::new(0.3, 0.5)] {
        let mut sim = on_earth();
        sim.spawn(Arena::new(ROOM, Surface::ELASTIC));
        let cloud = sim.spawn((burst(500).with_surface(surface), Cloud::new(500)));
        let energy =
            |it: &Particle| f64::from(0.5 * it.velocity.length_squared() + 9.81 * it.position.y);
        sim.ticks(1);
        let before = particles(&mut sim, cloud);
        sim.seconds(20.0);
        for (before, after) in before.iter().zip(particles(&mut sim, cloud)) {
            assert!(ROOM.contains(after.position));
            if surface == Surface::ELASTIC {
                assert_within(energy(&after), energy(before), 0.005);
            } else {
                assert!(
                    after.velocity.length() < 1e-3 && (after.position.y - 0.02).abs() < 1e-3,
                    "{after:?}"
                );
            }
        }
    }
}

#[test]
fn particles_meet_only_the_walls_on_their_layers_and_notice_when_those_change() {
    let ends_at = |change: fn(&mut Sim, Entity)| {
        let mut sim = Sim::new(60.0);
        let wall = sim.spawn((Wall::rectangle(vec2(1.0, 20.0)), at(2.52, 0.0)));
        let cloud = sim
            .spawn((burst(1).with_velocity(vec2(3.0, 0.0)).with_pattern_speed(0.0), Cloud::new(1)));
        sim.ticks(10);
        change(&mut sim, wall);
        sim.ticks(50);
        (particles(&mut sim, cloud)[0].position.x * 100.0).round()
    };
    assert_eq!(ends_at(|_, _| {}), 100.0);
    assert_eq!(ends_at(|sim, wall| sim.insert(wall, at(3.02, 0.0))), 200.0);
    assert_eq!(ends_at(|sim, wall| sim.insert(wall, OneWay(Dir2::NEG_X))), 100.0);
    assert_eq!(ends_at(|sim, wall| sim.insert(wall, OneWay(Dir2::X))), 300.0);
    assert_eq!(ends_at(|sim, wall| sim.insert(wall, Layers::new(2, 2))), 300.0);
    assert_eq!(ends_at(|sim, wall| sim.insert(wall, Velocity(Vec2::Y))), 100.0);
    assert_eq!(ends_at(|sim, wall| _ = sim.world().despawn(wall)), 300.0);
}

#[test]
fn a_full_cloud_stops_spawning_and_its_particles_move_age_and_make_room() {
    let mut sim = on_earth();
    let cloud = sim.spawn((burst(0).with_rate(6000.0).with_lifespan(1.0), Cloud::new(950)));
    sim.ticks(20);
    let full = particles(&mut sim, cloud);
    sim.ticks(20);
    let later = particles(&mut sim, cloud);
    assert_eq!((full.len(), later.len()), (950, 950));
    assert!(full.iter().zip(&later).all(|(a, b)| b.age > a.age + 0.3 && a.position != b.position));
    sim.ticks(40);
    assert!(
        particles(&mut sim, cloud).iter().all(|it| it.age < 0.4) && sim.stats().particles == 950
    );
}

#[test]
fn the_count_is_that_of_the_living_and_lives_are_spread_evenly() {
    let mut sim = on_earth();
    let cloud = sim.spawn((
        burst(1000).with_rate(100.0).with_lifespan(2.0).with_lifespan_spread(0.5),
        Cloud::new(1300),
    ));
    for tick in 1..=900 {
        sim.ticks(1);
        let alive = sim.stats().particles;
        assert_eq!(alive, particles(&mut sim, cloud).len());
        assert!(tick != 90 || alive.abs_diff(500 + 137) < 10, "{alive}");
    }
    assert!(sim.stats().particles.abs_diff(150) < 10);
}

#[test]
fn the_seed_fixes_every_particle() {
    let run = |seed| {
        let mut sim = on_earth();
        sim.world().insert_resource(PhysicsRng::seeded(seed));
        let cloud = sim.spawn((burst(100_000), Cloud::new(100_000)));
        sim.ticks(5);
        particles(&mut sim, cloud)
    };
    assert!(run(1) == run(1) && run(1) != run(2));
}

#[test]
fn too_great_a_capacity_is_clamped_and_a_bad_effect_sits_out_each_with_one_warning() {
    let mut sim = on_earth();
    let huge = sim.spawn((burst(10), Cloud::new(u32::MAX)));
    let bad = [
        burst(1).with_radius(0.0),
        burst(1).with_rate(f32::NAN),
        burst(1).with_lifespan(-1.0),
        burst(1).with_velocity(Vec2::INFINITY),
        burst(1).with_lifespan_spread(2.0),
    ];
    bad.into_iter().for_each(|effect| _ = sim.spawn((effect, Cloud::new(9))));
    let mut warnings = warnings(|| {
        for _ in 0..5 {
            sim.world().run_schedule(PhysicsTick);
        }
    });
    warnings.retain(|line| line.contains("left out") || line.contains("gets 16000000"));
    assert_eq!((warnings.len(), sim.stats().particles), (6, 10));
    assert_eq!(sim.world().get::<CloudParticles>(huge).unwrap().capacity(), Cloud::MAX_CAPACITY);
}

#[test]
fn fireworks_burst_into_their_cloud_once_clouds_are_on() {
    let mut sim = Sim::sketch("fireworks");
    sim.switch(CLOUDS, true);
    sim.seconds(4.0);
    assert!(sim.stats().particles > 400 && sim.all::<Lifespan>().is_empty());
}
