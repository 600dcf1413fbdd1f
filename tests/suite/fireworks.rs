//! Rockets, sparks and lifespans.

use crate::harness::*;

#[test]
fn a_particle_fades_and_is_gone_at_the_end_of_its_lifespan() {
    at_every_rate_and_scale(|mut sim, metre| {
        let particle = sim.spawn((Ball::new(metre), Lifespan::new(2.0)));
        sim.seconds(1.5);
        assert_within(sim.get::<Lifespan>(particle).opacity().into(), 0.25, 1e-5);
        sim.seconds(0.5 - 1.0 / sim.hz);
        assert!(sim.exists(particle));
        sim.ticks(1);
        assert!(!sim.exists(particle) && sim.stats().particles == 0);
    });
}

#[test]
fn a_rocket_bursts_once_at_its_apex_and_its_sparks_scatter_fall_and_die() {
    at_every_rate_and_scale(|mut sim, metre| {
        let (gravity, speed) = (9.81 * metre, 20.0 * metre);
        sim.set_gravity(0.0, -gravity);
        let rocket = sim.spawn((
            ball(0.1 * metre, Vec2::ZERO, vec2(0.0, speed)),
            Rocket::new(400, 5.0 * metre),
        ));
        sim.ticks((f64::from(speed / gravity) * sim.hz).ceil() as u32);
        assert!(sim.all::<Lifespan>().is_empty());
        let (apex, sag) = (sim.position(rocket), gravity / (sim.hz * sim.hz) as f32);
        assert_near(apex, vec2(0.0, speed * speed / (2.0 * gravity)), sag);

        sim.ticks(1);
        let sparks = sim.all::<Lifespan>();
        assert!(!sim.exists(rocket) && sparks.len() == 400);
        for quadrant in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(DVec2::from) {
            let count =
                sparks.iter().filter(|&&spark| sim.velocity(spark).signum() == quadrant).count();
            assert!((60..140).contains(&count), "{count}");
        }
        for &spark in &sparks {
            assert_near(sim.position(spark), apex, 6.0 * metre / sim.hz as f32);
        }

        sim.seconds(1.0);
        assert!(sparks.iter().all(
            |&spark| sim.velocity(spark).y < 0.0 && sim.get::<Lifespan>(spark).opacity() < 0.5
        ));
        sim.seconds(1.0);
        assert!(sim.all::<Ball>().is_empty());
    });
}

#[test]
fn the_apex_is_wherever_gravity_says_it_is() {
    let mut sim = Sim::pixels(0.0);
    sim.set_gravity(100.0, 0.0);
    let rocket = sim.spawn((ball(1.0, Vec2::ZERO, vec2(-100.0, -50.0)), Rocket::new(5, 1.0)));
    sim.seconds(1.0);
    assert!(sim.exists(rocket));
    sim.ticks(1);
    assert!(!sim.exists(rocket));
}

#[test]
fn three_bursts_on_the_first_frame_each_start_at_their_own_place() {
    let mut sim = Sim::pixels(1000.0);
    let places = [vec2(-300.0, 0.0), vec2(0.0, 200.0), vec2(300.0, 0.0)];
    places
        .iter()
        .for_each(|&place| _ = sim.spawn((ball(2.0, place, Vec2::ZERO), Rocket::new(50, 64.0))));
    sim.ticks(1);
    let sparks = sim.all::<Lifespan>();
    assert_eq!(sparks.len(), 150);
    for place in places {
        assert_eq!(
            sparks
                .iter()
                .filter(|&&spark| sim.position(spark).distance(place.into()) < 1.2)
                .count(),
            50
        );
    }
}

#[test]
fn at_the_particle_cap_a_burst_waits_while_the_living_move_and_age() {
    let mut sim = Sim::pixels(1000.0);
    sim.world().resource_mut::<LifespanConfig>().max_particles = 80;
    let rockets = [0; 2].map(|_| sim.spawn((Ball::new(2.0), Ghost, Rocket::new(50, 64.0))));
    sim.seconds(1.0);
    let spark = sim.all::<Lifespan>()[0];
    assert!(sim.stats().particles == 50 && sim.exists(rockets[1]));
    assert!(sim.position(spark).y < -400.0 && sim.get::<Lifespan>(spark).opacity() <= 0.5);
    for _ in 0..64 {
        sim.ticks(1);
        assert!(sim.stats().particles <= 80);
    }
    assert!(!sim.exists(rockets[1]) && sim.stats().particles == 50);
}

#[test]
fn a_burst_larger_than_the_cap_is_cut_down_to_it() {
    let mut sim = Sim::pixels(0.0);
    sim.world().resource_mut::<LifespanConfig>().max_particles = 80;
    sim.spawn((Ball::new(2.0), Rocket::new(u32::MAX, 64.0)));
    sim.ticks(1);
    assert_eq!(sim.stats().particles, 80);
}
