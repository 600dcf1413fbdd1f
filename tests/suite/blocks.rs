//! Blocks against closed forms, at 60 Hz and in two length units.

use crate::harness::*;

/// Tilts gravity, so that the floor is a slope that falls to the right.
pub fn slope(sim: &mut Sim, metre: f32, degrees: f32, surface: Surface) -> Entity {
    let (sin, cos) = degrees.to_radians().sin_cos();
    sim.set_gravity(9.81 * metre * sin, -9.81 * metre * cos);
    sim.spawn(floor(surface))
}

fn square(sim: &mut Sim, metre: f32, at: Vec2, friction: f32) -> Entity {
    sim.spawn((block(Vec2::splat(metre), at * metre), rough(friction)))
}

#[test]
fn a_block_on_a_slope_never_creeps_if_it_is_rough_enough_and_else_slides_as_it_should() {
    on_earth(|mut sim, metre| {
        sim.switch(SLEEP, false);
        slope(&mut sim, metre, 30.0, rough(0.6));
        let block = square(&mut sim, metre, vec2(0.0, 0.5), 0.6);
        sim.seconds(60.0);
        assert_near(sim.position(block), vec2(0.0, 0.5 * metre), 1e-4 * metre);
    });
    on_earth(|mut sim, metre| {
        slope(&mut sim, metre, 30.0, rough(0.5));
        let block = square(&mut sim, metre, vec2(0.0, 0.5), 0.5);
        sim.seconds(3.0);
        assert_within(sim.velocity(block).x / 3.0, 0.65715 * metre, 5e-3);
    });
}

#[test]
fn a_block_slides_over_many_abutting_walls_without_tripping() {
    on_earth(|mut sim, metre| {
        for tile in -5..25_i8 {
            let [from, to] = [tile, tile + 1].map(|end| vec2(f32::from(end) * 0.25 * metre, 0.0));
            sim.spawn((Wall::new(from, to), rough(0.4)));
        }
        let block = square(&mut sim, metre, vec2(0.0, 0.5), 0.4);
        sim.insert(block, Velocity(vec2(5.0 * metre, 0.0)));
        for _ in 0..120 {
            sim.ticks(1);
            assert!(sim.angle(block).abs() < 2e-3);
        }
        assert_within(sim.position(block).x, 3.18552 * metre, 5e-3);
    });
}

#[test]
fn a_tall_block_topples_just_past_its_angle() {
    for (degrees, topples) in [(26.0, false), (27.2, true)] {
        on_earth(|mut sim, metre| {
            slope(&mut sim, metre, degrees, rough(2.0));
            let block = sim.spawn((block(vec2(1.0, 2.0) * metre, vec2(0.0, metre)), rough(2.0)));
            sim.seconds(6.0);
            let angle = sim.angle(block).abs();
            assert!(if topples { angle > 1.0 } else { angle < 0.005 }, "{angle}");
        });
    }
}

#[test]
fn a_ball_that_hits_the_end_of_a_free_bar_shares_its_speed_as_it_should_at_the_exact_time() {
    on_earth(|mut sim, metre| {
        sim.set_gravity(0.0, 0.0);
        let bar = sim.spawn((block(vec2(0.004, 2.0) * metre, Vec2::ZERO), Mass(1.0)));
        let ball = sim.spawn((
            ball(0.05 * metre, vec2(-0.5, 0.999) * metre, vec2(3.0 * metre, 0.0)),
            Mass(1.0),
        ));
        sim.seconds(0.2);
        assert_within(sim.velocity(ball).x, 1.8 * metre, 5e-3);
        assert_within(sim.velocity(bar).x, 1.2 * metre, 5e-3);
        assert_within(sim.spin(bar), -3.6, 5e-3);
        let since = 0.2 - 0.448 / 3.0;
        assert_within(sim.position(bar).x, sim.velocity(bar).x * since, 1e-3);
        assert_eq!(sim.hits().len(), 1);
    });
}

#[test]
fn elastic_balls_and_blocks_keep_their_energy_for_a_minute() {
    on_earth(|mut sim, metre| {
        sim.set_gravity(0.0, 0.0);
        let room = Rect::new(-metre, -metre, 7.0 * metre, 7.0 * metre);
        sim.spawn(Arena::new(room, Surface::ELASTIC));
        let launch = |index: u8| {
            let place = at(f32::from(index % 4) * 2.0 * metre, f32::from(index / 4) * 2.0 * metre);
            let body = sim
                .spawn((place, Velocity(Vec2::from_angle(2.4 * f32::from(index)) * 3.0 * metre)));
            let corners = [vec2(-0.5, -0.4), vec2(0.5, -0.4), vec2(0.0, -0.1), vec2(0.0, 0.6)];
            match index % 5 {
                0 => sim.insert(body, Block::rectangle(vec2(1.0, 0.4) * metre)),
                1 => sim
                    .insert(body, Block::capsule(Vec2::ZERO, vec2(0.6 * metre, 0.0), 0.15 * metre)),
                2 => sim.insert(body, Block::polygon(corners.map(|corner| corner * metre))),
                _ => sim.insert(body, Ball::new(0.3 * metre)),
            }
            body
        };
        let bodies = Vec::from_iter((0..16).map(launch));
        let before = sim.energy(&bodies);
        sim.seconds(60.0);
        assert!(sim.hits().len() > 1000);
        assert_within(sim.energy(&bodies), before, 1e-3);
        assert!(bodies.iter().all(|&body| room.contains(sim.position(body).as_vec2())));
    });
}

#[test]
fn a_tower_of_thirty_stands_for_a_minute_and_sleeps() {
    for sleeps in [false, true] {
        on_earth(|mut sim, metre| {
            sim.switch(SLEEP, sleeps);
            sim.spawn(floor(rough(0.6)));
            let storeys =
                (0..30_u8).map(|row| square(&mut sim, metre, vec2(0.0, 0.5 + f32::from(row)), 0.6));
            let top = *Vec::from_iter(storeys).last().unwrap();
            sim.seconds(60.0);
            assert_near(sim.position(top), vec2(0.0, 29.5 * metre), 0.05 * metre);
            assert_eq!(sim.stats().asleep, if sleeps { 30 } else { 0 });
        });
    }
}

#[test]
fn a_pyramid_of_5050_stands_for_a_minute_and_sleeps() {
    on_earth(|mut sim, metre| {
        sim.spawn(floor(rough(0.6)));
        let places = (0..100_u8).flat_map(|row| {
            (row..100).map(move |column| {
                vec2(f32::from(column) - 0.5 * f32::from(row), 0.5 + f32::from(row))
            })
        });
        let top = *Vec::from_iter(places.map(|place| square(&mut sim, metre, place, 0.6)))
            .last()
            .unwrap();
        sim.seconds(60.0);
        assert_near(sim.position(top), vec2(49.5, 99.5) * metre, 0.25 * metre);
        assert_eq!(sim.stats().asleep, 5050);
    });
}

#[test]
fn nothing_passes_through_a_thin_block_and_a_thin_block_through_nothing() {
    on_earth(|mut sim, metre| {
        sim.set_gravity(0.0, 0.0);
        let plate = sim.spawn((block(vec2(0.01, 2.0) * metre, Vec2::ZERO), Mass(1.0)));
        let speed = 1000.0 * 0.1 * 60.0 * metre;
        let bullet =
            sim.spawn((ball(0.05 * metre, vec2(-37.0 * metre, 0.0), vec2(speed, 0.0)), Mass(1.0)));
        sim.ticks(2);
        assert_within(sim.velocity(plate).x, speed, 1e-6);
        assert!(sim.position(bullet).x < 0.0);
    });
    on_earth(|mut sim, metre| {
        sim.set_gravity(0.0, 0.0);
        sim.spawn(Wall::new(vec2(0.0, -1e4 * metre), vec2(0.0, 1e4 * metre)));
        let throw = |index: u8| {
            let share = f32::from(index);
            let motion =
                (Velocity(vec2((20.0 + 15.0 * share) * metre, 0.0)), Spin(7.0 * share - 130.0));
            sim.spawn((block(vec2(1.0, 0.01) * metre, vec2(-2.0, 100.0 * share) * metre), motion))
        };
        let blades = Vec::from_iter((0..40).map(throw));
        sim.seconds(1.0);
        assert!(blades.iter().all(|&blade| sim.position(blade).x < 0.0));
    });
}

#[test]
fn a_square_rests_on_one_a_thousand_times_lighter() {
    on_earth(|mut sim, metre| {
        sim.spawn(floor(rough(0.6)));
        let [light, heavy] = [0.5, 1.5].map(|y| square(&mut sim, metre, vec2(0.0, y), 0.6));
        sim.insert(light, Mass(1.0));
        sim.insert(heavy, Mass(1000.0));
        sim.seconds(5.0);
        assert_near(sim.position(heavy), vec2(0.0, 1.5 * metre), 0.02 * metre);
        assert_eq!(sim.stats().asleep, 2);
    });
}

#[test]
fn mass_centre_and_inertia_come_from_the_shapes() {
    let mut sim = Sim::new(60.0);
    let corners =
        [(0.0, 0.0), (2.0, 0.0), (2.0, 1.0), (1.0, 1.0), (1.0, 2.0), (0.0, 2.0)].map(Vec2::from);
    let part = |centre, size| BlockPart::Rectangle { centre, size, angle: 0.0 };
    let of_two =
        Block::new([part(vec2(1.0, 0.5), vec2(2.0, 1.0)), part(vec2(0.5, 1.5), Vec2::ONE)]);
    for block in [Block::polygon(corners), of_two] {
        let body = sim.spawn((block, at(10.0, 0.0)));
        assert_within(sim.mass(body), 3.0, 1e-12);
        assert_near(sim.position(body), DVec2::new(10.0 + 5.0 / 6.0, 5.0 / 6.0), 1e-12);
        assert_within(sim.inertia(body), 11.0 / 6.0, 1e-12);
    }
}

#[test]
fn a_ball_rests_in_the_hollow_of_a_concave_block() {
    on_earth(|mut sim, metre| {
        sim.spawn(floor(rough(0.6)));
        let cup = [
            (-1.0, 0.0),
            (1.0, 0.0),
            (1.0, 1.0),
            (0.8, 1.0),
            (0.8, 0.2),
            (-0.8, 0.2),
            (-0.8, 1.0),
            (-1.0, 1.0),
        ];
        sim.spawn((Block::polygon(cup.map(|corner| Vec2::from(corner) * metre)), rough(0.6)));
        let ball = sim.spawn((ball(0.3 * metre, vec2(0.0, 2.0 * metre), Vec2::ZERO), rough(0.6)));
        sim.seconds(3.0);
        assert_near(sim.position(ball), vec2(0.0, 0.5 * metre), 0.005 * metre);
    });
}
