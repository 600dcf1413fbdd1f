//! Pinches, tall columns, great loads and great speeds.

use crate::harness::*;
use rand::RngExt;
use std::f32::consts::TAU;

#[test]
fn a_pinched_ball_takes_a_few_hits_and_stays_or_leaves_at_a_sane_speed() {
    let paddles =
        [(Wall::rectangle(vec2(20.0, 200.0)), 0.0), (Wall::circle(Vec2::ZERO, 10.0), 0.3)];
    for (paddle, aside) in paddles {
        for (speed, restitution, count) in
            [(900.0, 1.0, 1), (300.0, 0.0, 1), (900.0, 0.5, 3), (300.0, 0.0, 3)]
        {
            println!("{paddle:?} at {speed}, on {count} of restitution {restitution}");
            let mut sim = Sim::pixels(0.0);
            let room = Rect::new(-400.0, -1e5, 100.0, 1e5);
            sim.spawn(Arena::new(room, Surface::ELASTIC));
            let paddle =
                sim.spawn((paddle, at(0.0, aside), SlideTo { position: vec2(85.0, aside), speed }));
            let site = |index: u8| vec2(85.0 - 21.0 * f32::from(index), 0.0);
            let spawn = |index| {
                sim.spawn((ball(10.0, site(index), Vec2::ZERO), Surface::new(restitution, 0.0)))
            };
            let balls = Vec::from_iter((0..count).map(spawn));
            for _ in 0..64 {
                sim.ticks(1);
                assert!(
                    sim.top_speed(&balls) < 4.0 * f64::from(speed),
                    "{}",
                    sim.top_speed(&balls)
                );
                sim.assert_inside(&balls, room, 0.26);
            }
            assert!(sim.hits().len() < 40 * balls.len() * balls.len(), "{}", sim.hits().len());
            assert!(
                sim.heard::<Crushed>()
                    .iter()
                    .any(|it| it.other == paddle && balls.contains(&it.body))
            );
        }
    }
}

#[test]
fn a_ball_that_has_a_way_out_is_not_crushed() {
    let mut sim = Sim::pixels(1000.0);
    sim.spawn(floor(Surface::ELASTIC));
    sim.spawn((Wall::new(vec2(-30.0, -10.0), vec2(0.0, 60.0)), Velocity(vec2(300.0, 0.0))));
    let ball = sim.spawn(ball(10.0, vec2(50.0, 10.0), Vec2::ZERO));
    sim.seconds(0.5);
    assert!(
        sim.heard::<Crushed>().is_empty() && sim.velocity(ball).x > 450.0,
        "{}",
        sim.velocity(ball)
    );
}

#[test]
fn a_tall_column_comes_to_rest_and_never_rises() {
    for (count, radius, hz) in
        [(45, 0.0286, 64.0), (100, 0.0286, 64.0), (45, 0.0286, 30.0), (200, 0.5, 64.0)]
    {
        println!("{count} of radius {radius} at {hz} Hz");
        let mut sim = Sim::new(hz);
        sim.set_gravity(0.0, -9.81);
        sim.switch(SLEEP, false);
        sim.spawn(floor(Surface::ELASTIC));
        let site = |index: u8| vec2(0.0, radius * (1.0 + 2.0 * f32::from(index)));
        let spawn =
            |index| sim.spawn((ball(radius, site(index), Vec2::ZERO), Surface::new(0.0, 0.0)));
        let balls = Vec::from_iter((0..count).map(spawn));
        for _ in 0..(40.0 * hz) as u32 {
            sim.ticks(1);
            assert!(
                sim.position(balls[balls.len() - 1]).y
                    < f64::from(site(count - 1).y + 0.02 * radius)
            );
        }
        assert!(sim.top_speed(&balls) < 0.05 * f64::from(radius), "{}", sim.top_speed(&balls));
        assert!(sim.worst_overlap(&balls) < 0.03);
    }
}

#[test]
fn a_pile_with_masses_of_ten_thousand_to_one_comes_to_rest() {
    for (ratio, every) in [(1e3, 5), (1e4, 5), (1e4, 40)] {
        let mut sim = Sim::pixels(1000.0);
        let mut rng = PhysicsRng::seeded(3);
        let surface = Surface::new(0.3, 0.2);
        sim.switch(SLEEP, false);
        sim.spawn(Arena::new(Rect::new(0.0, 0.0, 300.0, 2000.0), surface));
        let balls = Vec::from_iter((0..120_u8).map(|index| {
            let site = vec2(18.0, 50.0) + 24.0 * vec2((index % 12).into(), (index / 12).into());
            let mass = Mass(if index % every == 4 { ratio } else { 1.0 });
            sim.spawn((
                ball(10.0, site + Vec2::X * rng.random_range(-1.5..1.5), Vec2::ZERO),
                mass,
                surface,
            ))
        }));
        // A pile may still slip now and then, so it is watched for two quiet seconds.
        let is_quiet = |_| {
            (0..128).all(|_| {
                sim.ticks(1);
                sim.top_speed(&balls) < 0.2
            })
        };
        assert!((0..64 * 60).any(is_quiet), "{ratio}, {every}: {}", sim.top_speed(&balls));
        assert!(sim.worst_overlap(&balls) < 0.025);
    }
}

#[test]
fn balls_ride_a_fast_drum_with_few_hits_and_a_wall_that_spins_absurdly_gets_a_warning() {
    let mut sim = Sim::new(64.0);
    sim.set_gravity(0.0, -9.81);
    let rim = (0..48_u8).map(|index| 5.0 * Vec2::from_angle(TAU * f32::from(index) / 48.0));
    let drum = sim.spawn((Chain::closed(Vec::from_iter(rim)), Spin(30.0), Surface::new(0.2, 0.6)));
    let site = |index: u8| 0.52 * vec2((index % 13).into(), (index / 13).into()) - 3.1;
    let balls = Vec::from_iter(
        (0..60)
            .map(|index| sim.spawn((ball(0.25, site(index), Vec2::ZERO), Surface::new(0.2, 0.4)))),
    );
    sim.seconds(8.0);
    let heard = sim.hits().len();
    sim.ticks(64);
    println!("{} hits in a second", sim.hits().len() - heard);
    assert!(sim.hits().len() - heard < 64 * 60);
    assert!(balls.iter().all(|&ball| (4.0..4.8).contains(&sim.position(ball).length())));

    sim.insert(drum, Spin(1e9));
    let complaints = warnings(|| sim.ticks(9));
    assert!(
        complaints.len() == 1 && complaints[0].contains("spin must be at most"),
        "{complaints:?}"
    );
}

#[test]
fn a_gas_has_hits_in_proportion_to_its_speed_and_no_ball_passes_through_another() {
    let hits = [100.0, 1000.0].map(|speed| {
        let mut sim = Sim::new(60.0);
        let mut rng = PhysicsRng::seeded(1);
        sim.spawn(Arena::new(Rect::new(0.0, 0.0, 100.0, 100.0), Surface::ELASTIC));
        let site = |index: u16| 2.0 * vec2((index % 50).into(), (index / 50).into()) + 1.0;
        let balls = Vec::from_iter(
            (0..2500)
                .map(|index| sim.spawn(ball(0.5, site(index), speed * rng.direction().as_vec2()))),
        );
        let energy = sim.energy(&balls);
        for _ in 0..(2000.0 / speed) as u32 {
            sim.ticks(1);
            assert_eq!(sim.stats().crowded + sim.stats().held, 0);
        }
        assert!(sim.worst_overlap(&balls) < 1e-9);
        assert_within(sim.energy(&balls), energy, 1e-9);
        sim.hits().len() as f64
    });
    assert_within(hits[1], hits[0], 0.03);
}

#[test]
fn a_curve_of_very_many_points_is_few_walls_and_as_round_but_a_long_terrain_keeps_its_bumps() {
    let mut sim = Sim::new(64.0);
    sim.set_gravity(0.0, -9.81);
    let bowl = (0..100_000).map(|index| -10.0 * Vec2::from_angle(0.5 * TAU * index as f32 / 1e5));
    let bowl = sim.spawn(Chain::open(Vec::from_iter(bowl)));
    let ball =
        sim.spawn((ball(0.5, -9.5 * Vec2::from_angle(1.0), Vec2::ZERO), Surface::new(0.0, 0.0)));
    for _ in 0..128 {
        sim.ticks(1);
        assert_within(sim.position(ball).length(), 9.5, 1e-4);
    }
    assert!(sim.stats().walls < 2000, "{}", sim.stats().walls);

    let terrain = (0..100_000).map(|index| vec2(index as f32, 0.15 * (index % 2) as f32));
    sim.insert(bowl, Chain::open(Vec::from_iter(terrain)));
    sim.ticks(1);
    assert_eq!(sim.stats().walls, 99_999);
}

#[test]
fn a_resting_ball_costs_a_flying_one_no_substeps() {
    let [alone, beside] = [false, true].map(|has_company| {
        let mut sim = Sim::pixels(1000.0);
        sim.spawn(floor(Surface::new(0.9, 0.0)));
        let flying = sim.spawn((
            ball(10.0, vec2(0.0, 300.0), vec2(10.0, 0.0)),
            AirDrag::default().with_quadratic(1e-3),
        ));
        has_company.then(|| sim.spawn(ball(10.0, vec2(-100.0, 10.0), Vec2::ZERO)));
        sim.switch(SLEEP, false);
        sim.seconds(1.0);
        (sim.position(flying), sim.stats().substeps)
    });
    assert_eq!((alone.0, alone.1, beside.1), (beside.0, 1, 8));
}
