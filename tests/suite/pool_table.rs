//! The table, and the faults that other pool games are known for.

use crate::harness::*;
use angry_balls_pool::{
    Event::{Hit, Lost, Pot, Rail},
    Game, Kind, Layout, Player, RADIUS, Record, Shot, Sighting, Simulator, Table,
};

const TABLE: Table = Table::NineFoot;
const R: f64 = RADIUS;

pub fn layout(balls: &[(u8, DVec2)]) -> Layout {
    let mut layout = Layout::default();
    balls.iter().for_each(|&(number, centre)| layout[number] = Some(centre));
    layout
}

fn shot(toward: DVec2, speed: f32, tip: Vec2) -> Shot {
    Shot { direction: Dir2::new(toward.as_vec2()).unwrap(), speed, tip, ..default() }
}

/// Plays a shot, and asserts that it ends by itself, loses no ball, overlaps none and gains no energy.
#[track_caller]
fn soundly(simulator: &Simulator, layout: &Layout, shot: &Shot) -> Record {
    let (mut energy, mut ticks) = (f64::INFINITY, 0);
    let record = simulator.watch(layout, shot, |_, balls, _| {
        let balls: Vec<_> = balls.iter().flatten().filter(|it| !it.parked).collect();
        let turning = |it: &&Sighting| it.roll.extend(it.spin).length_squared();
        let now: f64 =
            balls.iter().map(|it| it.velocity.length_squared() + 0.4 * R * R * turning(it)).sum();
        assert!(now <= energy * (1.0 + 1e-7), "{energy} rose to {now} in {shot:?} from {layout:?}");
        for (index, ball) in balls.iter().enumerate().filter(|(_, it)| it.velocity != DVec2::ZERO) {
            let mut others = balls.iter().enumerate().filter(|(other, _)| *other != index);
            assert!(
                others.all(|(_, it)| it.centre.distance(ball.centre) > 2.0 * R - 1e-5),
                "{shot:?} from {layout:?}"
            );
        }
        (energy, ticks) = (now, ticks + 1);
        true
    });
    assert!(
        ticks < 25 * 512 && !record.events.iter().any(|it| matches!(it, Lost(_))),
        "{shot:?} from {layout:?}"
    );
    record
}

fn random_shots(count: u64) {
    let simulators =
        [Table::SevenFoot, Table::NineFoot].map(|table| (table, Simulator::standard(table)));
    let mut rng = PhysicsRng::seeded(count);
    for seed in 0..count / 5 {
        let (table, simulator) = &simulators[seed as usize % 2];
        let mut game = Game::new(Kind::Practice, *table, [Player::Human; 2], seed);
        for _ in 0..5 {
            let (_, target) = game.layout.iter().nth(1 + seed as usize % 3).unwrap();
            let toward = target - game.cue_ball()
                + rng.direction() * f64::from(rng.between(0.0, 1.0).powi(4));
            let shot = shot(
                toward,
                rng.between(0.1, 17.0).min(16.0),
                rng.direction().as_vec2() * rng.between(0.0, 0.55),
            );
            game.conclude(&shot, &soundly(simulator, &game.layout, &shot));
        }
    }
}

#[test]
fn random_shots_lose_no_ball_overlap_none_and_gain_no_energy() {
    random_shots(150);
}

#[test]
#[ignore = "it takes minutes"]
fn ten_thousand_random_shots() {
    random_shots(10_000);
}

#[test]
fn the_tables_have_their_sizes_mouths_and_jaws() {
    for (table, length) in [(Table::SevenFoot, 1.9812), (Table::NineFoot, 2.54)] {
        assert_near(table.half_size(), DVec2::new(0.5, 0.25) * length, 1e-12);
        let jaws: Vec<_> = table
            .cushions()
            .into_iter()
            .flat_map(|[a, b, c, d]| [(b, (a - b).angle_to(c - b)), (c, (d - c).angle_to(b - c))])
            .collect();
        for pocket in table.pockets() {
            let pair: Vec<_> =
                jaws.iter().filter(|(nose, _)| nose.distance(pocket.mouth) < 0.07).collect();
            let (mouths, degrees) =
                if pocket.is_corner { (0.114..0.117, 142.0) } else { (0.127..0.130, 104.0) };
            assert!(pair.len() == 2 && mouths.contains(&pair[0].0.distance(pair[1].0)));
            pair.iter()
                .for_each(|(_, angle)| assert_within(angle.abs().to_degrees(), degrees, 1e-9));
        }
    }
}

#[test]
fn a_ball_aimed_exactly_at_a_pocket_drops_at_any_speed() {
    let simulator = Simulator::standard(TABLE);
    for (index, pocket) in TABLE.pockets().into_iter().enumerate() {
        for speed in [0.5, 4.0, 16.0] {
            let record = soundly(
                &simulator,
                &layout(&[(0, pocket.mouth - 0.3 * pocket.inward)]),
                &shot(pocket.inward, speed, Vec2::ZERO),
            );
            assert_eq!(record.events.last(), Some(&Pot(0, index)));
        }
    }
}

#[test]
fn a_ball_can_rattle_between_the_jaws_and_stay_out() {
    let (simulator, pocket) = (Simulator::standard(TABLE), TABLE.pockets()[2]);
    let from = pocket.mouth - DVec2::new(0.6, 0.1);
    let rattles = |step: &i8| {
        let aim = pocket.mouth + pocket.inward.perp() * 0.002 * f64::from(*step);
        let mut in_jaws = 0;
        let record = simulator.watch(
            &layout(&[(0, from)]),
            &shot(aim - from, 3.0, Vec2::ZERO),
            |solver, balls, _| {
                in_jaws += solver
                    .hits()
                    .filter(|hit| hit.point.distance(pocket.mouth.as_vec2()) < 0.1)
                    .count();
                in_jaws == 0 || balls[0].unwrap().centre.distance(pocket.mouth) < 0.2
            },
        );
        in_jaws > 1 && !record.events.contains(&Pot(0, 2))
    };
    assert!((-30..30).filter(rattles).count() > 2);
}

#[test]
fn a_frozen_ball_shot_into_its_rail_rebounds_and_that_is_no_rail() {
    let (simulator, y) = (Simulator::standard(TABLE), TABLE.half_size().y - R);
    let frozen = layout(&[(0, DVec2::new(-0.9, y - 0.1)), (1, DVec2::new(-0.9, y))]);
    for speed in [0.25, 2.0, 16.0] {
        soundly(
            &simulator,
            &layout(&[(0, DVec2::new(-0.9, y))]),
            &shot(DVec2::Y, speed, vec2(0.0, 0.4)),
        );
        let record = soundly(&simulator, &frozen, &shot(DVec2::Y, speed, Vec2::ZERO));
        assert!(record.layout[1].is_none_or(|at| at.y < y + 1e-5));
        assert!(speed > 0.25 || record.events == [Hit(1)], "{:?}", record.events);
    }
}

#[test]
fn a_rolling_ball_into_touching_or_jammed_balls_comes_to_rest() {
    let simulator = Simulator::standard(TABLE);
    for (count, speed) in (2..=10).flat_map(|count| [0.4, 3.0, 16.0].map(|speed| (count, speed))) {
        for end in [0.5, TABLE.half_size().x - R] {
            let mut row: Vec<_> = (1..=count)
                .map(|number| (number, DVec2::X * (end - 2.0 * R * f64::from(number - 1))))
                .collect();
            row.push((0, row[row.len() - 1].1 - 0.1 * DVec2::X));
            assert!(
                soundly(&simulator, &layout(&row), &shot(DVec2::X, speed, vec2(0.0, 0.4)))
                    .events
                    .contains(&Hit(count))
            );
        }
    }
}

#[test]
fn a_ball_along_a_rail_is_not_tripped_by_the_side_pocket_and_drops_in_the_corner() {
    let (simulator, y) = (Simulator::standard(TABLE), TABLE.half_size().y - R);
    let record = soundly(
        &simulator,
        &layout(&[(0, DVec2::new(-0.6, y))]),
        &shot(DVec2::X, 1.2, vec2(0.0, 0.4)),
    );
    assert_eq!(record.events.last(), Some(&Pot(0, 2)));
    for degrees in (0..=10).map(f64::from) {
        // It meets the rail just short of the corner's jaw.
        let (along, meeting) =
            (DVec2::from_angle(degrees.to_radians()), DVec2::new(TABLE.half_size().x - 0.1, y));
        let mut first_turn = None;
        simulator.watch(
            &layout(&[(0, meeting - 0.5 * along)]),
            &shot(along, 1.0, vec2(0.0, 0.4)),
            |solver, _, _| {
                let near_jaw = solver.hits().filter(|hit| hit.point.y > 0.62);
                first_turn = near_jaw
                    .map(|hit| hit.before[0].angle_to(hit.after[0]).abs().to_degrees())
                    .next();
                first_turn.is_none()
            },
        );
        assert!(
            first_turn.is_none_or(|turn| f64::from(turn) <= 2.0 * degrees + 0.01),
            "{degrees}°: {first_turn:?}"
        );
    }
}

#[test]
fn the_rules_see_a_touch_however_gentle() {
    let simulator = Simulator::standard(TABLE);
    // A roll at 0.1 m/s stops after 50.968 mm. These arrive at 10 and at about 0.4 mm/s.
    let roll = shot(DVec2::Y, 0.1 * 1.7 / 1.3, vec2(0.0, 0.4));
    let travel = simulator.play(&layout(&[(0, DVec2::ZERO)]), &roll).layout[0].unwrap().y;
    for short_by in [5e-4, 1e-6] {
        let to_ball = layout(&[(0, DVec2::X), (3, DVec2::new(1.0, travel + 2.0 * R - short_by))]);
        assert!(simulator.play(&to_ball, &roll).events.contains(&Hit(3)));
        let to_rail = layout(&[(0, DVec2::new(0.6, TABLE.half_size().y - R - travel + short_by))]);
        assert!(simulator.play(&to_rail, &roll).events.contains(&Rail(0)));
    }
}
