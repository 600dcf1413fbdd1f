//! Impacts that more than two things share.

use crate::harness::*;
use angry_balls_pool::{Game, Kind, Player, Shot, Simulator, Table};

fn exactly(radius: f32, position: DVec2, velocity: DVec2) -> impl Bundle {
    (Ball::new(radius), BodyState::exactly(position, velocity))
}

#[test]
fn a_ball_that_hits_two_at_once_comes_straight_back_at_any_angle_and_in_any_order() {
    for (turn, order) in [(0.0, [0, 1, 2]), (0.7, [2, 0, 1]), (4.0, [1, 2, 0])] {
        at_every_rate_and_scale(|mut sim, metre| {
            let turned = |x: f32, y: f32| Rot2::radians(turn) * vec2(x, y) * metre;
            let starts = [
                (turned(-3.0, 0.0), turned(5.0, 0.0)),
                (turned(0.0, 0.5), Vec2::ZERO),
                (turned(0.0, -0.5), Vec2::ZERO),
            ];
            let ends = [turned(-1.0, 0.0), turned(3.0, 3_f32.sqrt()), turned(3.0, -(3_f32.sqrt()))];
            let balls = order
                .map(|index: usize| sim.spawn(ball(0.5 * metre, starts[index].0, starts[index].1)));
            sim.seconds(1.0);
            for (ball, index) in balls.into_iter().zip(order) {
                assert_near(sim.velocity(ball), ends[index], 1e-4 * metre);
            }
            assert_eq!(sim.hits().len(), 2);
        });
    }
}

#[test]
fn a_ball_that_drops_square_on_a_gap_or_into_a_groove_comes_straight_back() {
    let bricks = [-1.3, 1.3].map(|x| (Wall::rectangle(vec2(2.0, 1.0)), at(x, 0.0)));
    let groove = [-1.0, 1.0].map(|x| (Wall::new(Vec2::ZERO, vec2(3.0 * x, 2.0)), at(0.0, 0.0)));
    for walls in [bricks, groove] {
        for surface in [Surface::ELASTIC, Surface::new(0.5, 0.4)] {
            let mut sim = Sim::new(64.0);
            walls.iter().for_each(|&wall| _ = sim.spawn((wall, surface)));
            let ball = sim.spawn(ball(0.5, vec2(0.0, 3.0), vec2(0.0, -5.0)));
            sim.seconds(1.0);
            let velocity = sim.velocity(ball);
            assert!(velocity.x.abs() < 1e-9 && sim.get::<Spin>(ball).abs() < 1e-9, "{velocity}");
            assert!(
                velocity.y > 0.0 && velocity.y <= 5.0 * f64::from(surface.restitution) + 1e-9,
                "{velocity}"
            );
        }
    }
}

#[test]
fn a_rack_of_any_material_that_is_hit_square_spreads_symmetrically_and_gains_no_energy() {
    let surfaces = [Surface::ELASTIC, Surface::new(0.9, 0.2), Surface::new(0.0, 0.5)];
    for (surface, is_stiff) in surfaces.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut sim = Sim::new(64.0);
        let site = |row: i32, column: i32| {
            DVec2::new(f64::from(row) * 0.75_f64.sqrt(), f64::from(column) - 0.5 * f64::from(row))
        };
        let sites =
            (0..5).flat_map(|row| (0..=row).map(move |column| (site(row, column), DVec2::ZERO)));
        let starts = Vec::from_iter(sites.chain([(DVec2::NEG_X * 2.0, DVec2::X * 10.0)]));
        let balls = Vec::from_iter(
            starts.iter().map(|&(at, velocity)| sim.spawn((exactly(0.5, at, velocity), surface))),
        );
        balls.iter().filter(|_| is_stiff).for_each(|&ball| sim.insert(ball, Stiffness(1e6)));
        let (energy, momentum) = (sim.energy(&balls), sim.momentum(&balls));
        sim.ticks(7);

        // Pairs that close more slowly than this rest, and are solved in turn.
        let slowest = if surface == Surface::ELASTIC { 1e-6 } else { 0.01 };
        let mirrored = |vector: DVec2| vector * DVec2::new(1.0, -1.0);
        for (&ball, start) in balls.iter().zip(&starts) {
            let twin = balls[starts.iter().position(|other| other.0 == mirrored(start.0)).unwrap()];
            assert_near(sim.velocity(twin), mirrored(sim.velocity(ball)), slowest);
        }
        assert_near(sim.momentum(&balls), momentum, 1e-9);
        let kept = sim.energy(&balls) / energy;
        assert!(kept < 1.0 + 1e-12 && (surface != Surface::ELASTIC || kept > 1.0 - 1e-9), "{kept}");
    }
}

#[test]
fn clusters_of_pool_balls_follow_hertzs_law() {
    let cases = include_str!("../data/breaks.txt").split("\n\n");
    for case in cases.clone() {
        let row = |line: &str| {
            let numbers = Vec::from_iter(line.split(' ').map(|number| number.parse().unwrap()));
            [0, 2, 4].map(|first| DVec2::from_slice(&numbers[first..]))
        };
        let rows = Vec::from_iter(case.lines().filter(|line| !line.starts_with('#')).map(row));
        let mut sim = Sim::new(1000.0);
        let spawn = |row: &[DVec2; 3]| {
            sim.spawn((exactly(0.028575, row[0], row[1]), Mass(0.170097), Stiffness::POOL))
        };
        let balls = Vec::from_iter(rows.iter().map(spawn));
        sim.ticks(3);
        let error = |(&ball, row): (&Entity, &[DVec2; 3])| sim.velocity(ball).distance(row[2]);
        let worst = balls.iter().zip(&rows).map(error).fold(0.0, f64::max) / rows[0][1].length();
        println!("{worst:.4} of the striker's speed");
        assert!(worst < 0.03);
    }
    assert_eq!(cases.count(), 6);
}

#[test]
fn stiffness_changes_nothing_for_a_lone_pair() {
    let [stiff, rigid] = [true, false].map(|is_stiff| {
        let mut sim = Sim::new(64.0);
        let starts = [(vec2(-2.0, 0.3), vec2(7.0, 0.0)), (Vec2::ZERO, Vec2::ZERO)];
        let balls = starts
            .map(|(at, velocity)| sim.spawn((ball(0.5, at, velocity), Surface::new(0.8, 0.1))));
        balls.iter().filter(|_| is_stiff).for_each(|&ball| sim.insert(ball, Stiffness(1e5)));
        sim.seconds(0.5);
        balls.map(|ball| sim.velocity(ball))
    });
    assert!(stiff == rigid && stiff[1].x > 5.0);
}

#[test]
fn the_games_break_spreads_the_whole_rack() {
    let table = Table::SevenFoot;
    let simulator = Simulator::standard(table);
    let centre = table.foot_spot() + DVec2::X * (8.0 / 3.0 * 3_f64.sqrt() * table.radius());
    let (mut near, mut in_head_half) = (0, 0);
    for seed in 0..12 {
        let layout = Game::new(Kind::EightBall, table, [Player::Human; 2], seed).layout;
        let aim = Dir2::new((table.foot_spot() - layout[0].unwrap()).as_vec2()).unwrap();
        let record = simulator.play(&layout, &Shot { direction: aim, speed: 9.0, ..default() });
        for (_, stop) in record.layout.iter().filter(|&(number, _)| number != 0) {
            near += u32::from(stop.distance(centre) < 0.2);
            in_head_half += u32::from(stop.x < 0.0);
        }
    }
    println!("{near} near the rack and {in_head_half} in the head half, in twelve breaks");
    assert!(near <= 2 * 12 && in_head_half >= 6 * 12);
}
