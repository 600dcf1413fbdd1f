//! The table, and the faults that other pool games are known for.

use crate::harness::*;
use angry_balls_pool::{
    BALLS, CushionShape,
    Event::{Hit, Jumped, Lost, Pot, Rail},
    Game, Kind, Layout, Player, Record, Shot, Sighting, Simulator, Stick, Table,
};

const TABLE: Table = Table::NineFoot;
const R: f64 = 0.028575;

pub fn layout(balls: &[(u8, DVec2)]) -> Layout {
    let mut layout = Layout::default();
    balls.iter().for_each(|&(number, centre)| layout[number] = Some(centre));
    layout
}

fn shot(toward: DVec2, speed: f32, tip: Vec2) -> Shot {
    Shot { direction: Dir2::new(toward.as_vec2()).unwrap(), speed, tip, ..default() }
}

/// Plays a shot, and asserts that it ends by itself, overlaps nothing, gains no energy, and says what has
/// become of every ball.
#[track_caller]
fn checked(simulator: &Simulator, table: Table, layout: &Layout, shot: &Shot) -> Record {
    let radius = table.radius();
    // The plugin's is an `f32`.
    let gravity = f64::from(G as f32);
    let mut energy = f64::INFINITY;
    let mut last_seen = [None; BALLS];
    let record = simulator.watch(layout, shot, |_, seen, _| {
        let was_down = |number: usize| last_seen[number].is_some_and(|ball: Sighting| ball.parked);
        let balls = || seen.iter().flatten().filter(|it| !it.parked);
        let of_ball = |it: &Sighting| {
            let turning = 0.4 * radius * radius * it.roll.extend(it.spin).length_squared();
            0.5 * (it.velocity.length_squared() + it.hop.climb.powi(2) + turning)
                + gravity * it.hop.height
        };
        let now: f64 = balls().map(of_ball).sum();
        // A ball that is taken away takes with it the energy that it lacked.
        let has_dropped = (0..seen.len())
            .any(|number| seen[number].is_some_and(|it| it.parked) && !was_down(number));
        assert!(
            has_dropped || now <= energy + 1e-7 * energy.abs(),
            "{energy} rose to {now} in {shot:?} from {layout:?}"
        );
        for ball in balls().filter(|it| it.velocity != DVec2::ZERO) {
            let distance = |it: &Sighting| {
                it.centre.extend(it.hop.height).distance(ball.centre.extend(ball.hop.height))
            };
            let mut others = balls().filter(|it| !std::ptr::eq(*it, ball));
            assert!(
                others.all(|it| distance(it) > 2.0 * radius - 1e-5),
                "an overlap in {shot:?} from {layout:?}"
            );
            let is_in_cushion = |cushion: &CushionShape| {
                let [from, to] = cushion.nose;
                let depth = (ball.centre - from).dot(cushion.outward);
                let above = (ball.hop.height + radius - table.rail_height()).max(0.0);
                (0.0..from.distance_squared(to)).contains(&(ball.centre - from).dot(to - from))
                    && depth.hypot(above) < radius - 1e-5
            };
            assert!(
                !table.cushions().iter().any(is_in_cushion),
                "a ball in a cushion in {shot:?} from {layout:?}"
            );
        }
        energy = now;
        last_seen = *seen;
        true
    });
    assert!(record.seconds < 29.0, "{shot:?} from {layout:?}");
    for (number, _) in layout.iter() {
        let ball = last_seen[usize::from(number)].unwrap();
        let is_beyond = (ball.centre.abs() - table.half_size()).max_element() > Table::RAIL_WIDTH;
        let fates = record
            .events
            .iter()
            .filter(|it| matches!(**it, Pot(own, _) | Lost(own) if own == number));
        let is_accounted = match fates.collect::<Vec<_>>()[..] {
            [] => record.layout[number].is_some_and(|at| table.holds(at)),
            [Pot(..)] => ball.parked,
            [Lost(_)] => is_beyond || !ball.parked && ball.hop.height > 0.0,
            _ => false,
        };
        assert!(is_accounted, "ball {number} is at {ball:?} after {shot:?} from {layout:?}");
    }
    assert_eq!(record, simulator.play(layout, shot), "{shot:?} from {layout:?}");
    record
}

/// The same for a level shot, which loses no ball.
#[track_caller]
fn soundly(simulator: &Simulator, layout: &Layout, shot: &Shot) -> Record {
    let record = checked(simulator, TABLE, layout, shot);
    assert!(!record.events.iter().any(|it| matches!(it, Lost(_))), "{shot:?} from {layout:?}");
    record
}

/// Five shots from each seed's rack. Returns how many potted a ball, lost one, and jumped one.
fn random_shots(seeds: impl Iterator<Item = u64>) -> [usize; 3] {
    let simulators = Table::ALL.map(|table| (table, Simulator::standard(table)));
    let mut counts = [0; 3];
    for seed in seeds {
        let mut rng = PhysicsRng::seeded(seed);
        let (table, simulator) = &simulators[[0, 1, 0, 2, 0, 1, 3][seed as usize % 7]];
        let mut game = Game::new(Kind::Practice, *table, [Player::Human; 2], seed);
        for _ in 0..5 {
            let (_, target) = game.layout.iter().cycle().nth(1 + seed as usize % 3).unwrap();
            let toward = target - game.cue_ball()
                + rng.direction() * f64::from(rng.between(1e-2, 1.0).powi(4));
            let mut shot = shot(
                toward,
                rng.between(0.1, 17.0).min(16.0),
                rng.direction().as_vec2() * rng.between(0.0, 0.55),
            );
            shot.speed *= rng.between(0.2, 1.5).min(1.0);
            shot.elevation = 90.0 * rng.between(-0.2, 1.0).max(0.0).powi(2);
            let record = checked(simulator, *table, &game.layout, &shot);
            let kinds: [fn(&_) -> bool; 3] =
                [|it| matches!(it, Pot(..)), |it| matches!(it, Lost(_)), |it| *it == Jumped];
            counts
                .iter_mut()
                .zip(kinds)
                .for_each(|(count, kind)| *count += usize::from(record.events.iter().any(kind)));
            game.conclude(&shot, &record);
        }
    }
    counts
}

#[test]
fn random_shots_of_any_elevation_lose_no_ball_unaccounted_overlap_none_and_gain_no_energy() {
    // In the last three, a ball grazes a hole and rolls on.
    let counts = random_shots((0..60).chain([191, 407, 609]));
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
#[ignore = "it takes minutes"]
fn a_hundred_thousand_random_shots() {
    let halves = std::thread::scope(|scope| {
        [0, 1]
            .map(|half| scope.spawn(move || random_shots((half..20_000).step_by(2))))
            .map(|thread| thread.join().unwrap())
    });
    println!("shots that potted, lost and jumped a ball, in each half: {halves:?}");
}

#[test]
fn the_games_cushions_lose_more_at_speed_as_measured_ones_do() {
    let simulator = Simulator::standard(TABLE);
    for (speed, share) in [(1.0, 0.95), (3.5, 0.80)] {
        let mut found = None;
        // Its tip is at the height that makes it roll, which takes some of its speed.
        let rolling = shot(DVec2::X, speed * 1.7 / 1.3, vec2(0.0, 0.4));
        simulator.watch(&layout(&[(0, DVec2::new(1.23, 0.0))]), &rolling, |solver, _, _| {
            found = solver.hits().next().map(|hit| -hit.after[0].x / hit.before[0].x);
            found.is_none()
        });
        assert!((found.unwrap() - share).abs() < 0.02, "{found:?} at {speed}");
    }
}

#[test]
fn the_stick_rises_just_as_far_as_it_must_to_clear_balls_and_rails() {
    let mut rng = PhysicsRng::seeded(1);
    let is_clear = |shot: &Shot, balls: &Layout| {
        let stick = Stick::of(shot, balls[0].unwrap(), TABLE);
        (0..1470).map(|step| f64::from(step) / 1000.0).all(|along| {
            let (point, radius) = (stick.tip + stick.back * along, Stick::radius_at(along) - 1e-4);
            let is_over_rail = point.truncate().abs().cmpgt(TABLE.half_size()).any();
            (!is_over_rail || point.z - radius > TABLE.rail_height())
                && point.distance(balls[1].unwrap().extend(R)) > R + radius
        })
    };
    let mut steepest = 0.0_f32;
    for _ in 0..300 {
        let room = TABLE.half_size() - R;
        let centre =
            (rng.direction() * 1.6).clamp(-room, room) * f64::from(rng.between(0.5, 1.3).min(1.0));
        let way = rng.direction();
        let balls = layout(&[
            (0, centre),
            (1, centre - way * f64::from(rng.between(0.058, 0.5)) + way.perp() * 0.01),
        ]);
        let level = shot(way, 2.0, rng.direction().as_vec2() * rng.between(0.0, 0.5));
        let raised = level.cleared(&balls, TABLE);
        assert!(is_clear(&raised, &balls), "{raised:?} in {balls:?}");
        let lower = Shot { elevation: 0.75 * raised.elevation - 0.5, ..raised };
        assert!(lower.elevation < 0.0 || !is_clear(&lower, &balls), "{raised:?} in {balls:?}");
        steepest = steepest.max(raised.elevation);
    }
    assert!(steepest > 35.0);
    let open = layout(&[(0, DVec2::new(0.9, 0.0))]);
    assert_eq!(shot(DVec2::X, 2.0, Vec2::ZERO).cleared(&open, TABLE).elevation, 0.0);
}

#[test]
fn a_snooker_pocket_takes_a_true_ball_and_a_slow_one_along_the_cushion() {
    let table = Table::Snooker;
    let simulator = Simulator::standard(table);
    let pots = |from: DVec2, way: DVec2, speed: f32| {
        checked(&simulator, table, &layout(&[(0, from)]), &shot(way, speed, vec2(0.0, 0.3)))
            .pots()
            .next()
            .map(|(_, pocket)| pocket)
    };
    for (index, pocket) in table.pockets().iter().enumerate() {
        for speed in [0.6, 3.0, 8.0] {
            assert_eq!(pots(pocket.mouth - 0.4 * pocket.inward, pocket.inward, speed), Some(index));
        }
        assert_ne!(
            pots(
                pocket.mouth - 0.4 * pocket.inward + 0.055 * pocket.inward.perp(),
                pocket.inward,
                1.0
            ),
            Some(index)
        );
    }
    assert_eq!(
        pots(table.half_size() - DVec2::new(0.6, table.radius() + 1e-3), DVec2::X, 0.7),
        Some(2)
    );
}

#[test]
fn the_tables_have_their_sizes_mouths_and_jaws() {
    for (table, length) in [(Table::SevenFoot, 1.9812), (Table::NineFoot, 2.54)] {
        assert_near(table.half_size(), DVec2::new(0.5, 0.25) * length, 1e-12);
        let jaws: Vec<_> = table
            .cushions()
            .iter()
            .map(|cushion| <[_; 4]>::try_from(&cushion.outline[..]).unwrap())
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
    for (index, pocket) in TABLE.pockets().iter().enumerate() {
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
                solver.hits().next().is_none()
            },
        );
        // It leaves no faster than it came, and friction takes at most half that from its way along.
        let widest = along.y.atan2(along.x - 0.5 * along.y).to_degrees();
        assert!(
            first_turn.is_none_or(|turn| f64::from(turn) <= degrees + widest + 0.01),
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
