//! Plays each example game.

#![allow(dead_code, clippy::duplicate_mod, reason = "each example is included whole")]

#[path = "../../examples/breakout.rs"]
mod breakout;
#[path = "../../examples/car.rs"]
mod car;
#[path = "../../examples/custom_behaviour.rs"]
mod custom_behaviour;
#[path = "../../examples/merge.rs"]
mod merge;
#[path = "../../examples/pinball.rs"]
mod pinball;
#[path = "../../examples/rollback.rs"]
mod rollback;

use crate::harness::*;
use KeyCode::{ArrowLeft, ArrowRight, Space};
use bevy_ggrs::{GgrsSchedule, RollbackFrameCount};
use merge::{Fruit, JAR, RADII};

fn start(game: fn(&mut App)) -> Sim {
    Sim::of_game(64.0, |app| {
        app.init_resource::<ButtonInput<KeyCode>>()
            .init_resource::<ButtonInput<MouseButton>>()
            .add_plugins(game);
    })
}

impl Sim {
    /// Runs a frame in which these keys are pressed afresh.
    fn press(&mut self, keys: &[KeyCode]) {
        let mut input = self.world().resource_mut::<ButtonInput<KeyCode>>();
        input.reset_all();
        keys.iter().for_each(|&key| input.press(key));
        self.ticks(1);
        self.world().resource_mut::<ButtonInput<KeyCode>>().reset_all();
    }
}

#[test]
fn breakout_is_cleared_by_following_the_lowest_ball() {
    let mut sim = start(breakout::plugin);
    let mut most_balls = 0;
    for tick in 0..64 * 300 {
        let mut balls = sim.all::<Ball>();
        if sim.all::<breakout::Brick>().is_empty() {
            break;
        }
        let falling = balls.iter().filter(|&&ball| sim.velocity(ball).y < 0.0);
        let lowest =
            falling.map(|&ball| sim.position(ball).as_vec2()).min_by(|a, b| a.y.total_cmp(&b.y));
        let aside = 35.0 * (tick as f32 / 90.0).sin();
        sim.world().resource_mut::<breakout::screen::Screen>().pointer =
            lowest.map(|it| it + aside);
        sim.assert_inside(&balls, Rect::new(-360.0, -390.0, 360.0, 345.0), 0.3);
        balls.retain(|&ball| sim.world().get::<breakout::Prize>(ball).is_none());
        most_balls = most_balls.max(balls.len());
        sim.press(if balls.is_empty() { &[Space] } else { &[] });
    }
    assert_eq!(sim.world().resource::<breakout::Game>().score, 660);
    let balls: Vec<_> = sim.hits().iter().map(|hit| hit.body).collect();
    assert!(most_balls >= 3 && sim.hits().iter().all(|hit| !balls.contains(&hit.other)));
}

#[test]
fn breakout_is_lost_in_three_balls_and_starts_again() {
    let mut sim = start(breakout::plugin);
    for _ in 0..3 {
        sim.press(&[Space]);
        (0..64 * 20).for_each(|_| sim.press(&[ArrowRight]));
    }
    assert!(sim.world().resource::<breakout::screen::Screen>().banner.starts_with("Game over"));
    sim.press(&[Space]);
    assert_eq!(
        (sim.all::<breakout::Brick>().len(), sim.world().resource::<breakout::Game>().lives),
        (66, 3)
    );
}

fn sizes_in_jar(sim: &mut Sim) -> Vec<usize> {
    let mut in_jar = sim.world().query_filtered::<&Fruit, Without<Parked>>();
    let mut sizes: Vec<_> = in_jar.iter(sim.world()).map(|fruit| fruit.0).collect();
    sizes.sort_unstable();
    sizes
}

#[test]
fn three_fruit_that_touch_at_once_make_exactly_one_merge() {
    for (size, radius) in RADII[..10].iter().enumerate() {
        let mut sim = start(merge::plugin);
        for third in 0..3_u8 {
            let place = Vec2::from_angle(f32::from(third) * 2.094) * 1.15 * *radius;
            sim.spawn(merge::fruit(size, place));
        }
        sim.ticks(1);
        assert_eq!(sim.heard::<ContactStarted>().len(), 3);
        sim.seconds(1.0);
        assert_eq!(sizes_in_jar(&mut sim), [size, size + 1]);
    }
}

#[test]
fn the_largest_fruit_rests_on_the_smallest() {
    let mut sim = start(merge::plugin);
    let places = [(0, -25.0, 10.0), (0, 25.0, 10.0), (1, -215.0, 16.0), (10, 0.0, 400.0)];
    let fruit =
        places.map(|(size, x, height)| sim.spawn(merge::fruit(size, vec2(x, JAR.min.y + height))));
    sim.seconds(10.0);
    let left: Vec<_> = fruit.into_iter().filter(|&it| sim.exists(it)).collect();
    assert!(sim.worst_overlap(&left) < 0.1);
    sim.assert_inside(&left, JAR, 0.1);
}

#[test]
fn merge_is_played_until_the_jar_is_full_and_loses_no_fruit() {
    let mut sim = start(merge::plugin);
    let mut rng = PhysicsRng::seeded(1);
    for _ in 0..900 {
        if sim.world().resource::<merge::Game>().is_over {
            break;
        }
        sim.world().resource_mut::<merge::screen::Screen>().pointer =
            Some(Vec2::X * rng.between(-230.0, 230.0));
        sim.press(&[Space]);
        sim.seconds(1.0);
        let fruit = sim.all::<Fruit>();
        sim.assert_inside(&fruit, Rect { max: JAR.max.with_y(900.0), ..JAR }, 0.26);
    }
    assert!(
        sim.world().resource::<merge::Game>().is_over && sizes_in_jar(&mut sim).last() >= Some(&7)
    );
    sim.press(&[Space]);
    assert!(sizes_in_jar(&mut sim).is_empty());
}

/// Plays a game to its end. Returns the score and how many ticks it took.
fn play_pinball(seed: u64, flips: bool) -> (u32, u32) {
    let mut sim = start(pinball::plugin);
    sim.app.insert_resource(PhysicsRng::seeded(seed));
    let mut has_left_lane = None;
    for tick in 0..64 * 900 {
        let Some(&ball) = sim.all::<Ball>().first() else {
            let game = sim.world().resource::<pinball::Game>();
            if game.spare_balls == 0 {
                return (game.score, tick);
            }
            sim.ticks(1);
            continue;
        };
        let at = sim.world().get::<Transform>(ball).unwrap().translation.truncate();
        let is_in_lane = at.x > 200.0;
        assert!(
            at.x.abs() < 236.0 && (at.y < pinball::DOME.y || at.distance(pinball::DOME) < 210.0),
            "{at}"
        );
        assert!(!is_in_lane || has_left_lane != Some(ball), "it came back through the gate");
        has_left_lane = if at.x < 100.0 { Some(ball) } else { has_left_lane };
        let is_on_flipper = flips && at.y < -262.0 && at.x.abs() < 60.0 && tick % 32 > 3;
        sim.press(if is_in_lane {
            &[Space]
        } else if is_on_flipper {
            &[ArrowLeft, ArrowRight]
        } else {
            &[]
        });
    }
    panic!("a ball is stuck");
}

#[test]
fn pinball_games_end_and_the_flippers_make_them_longer() {
    let [idle, played] = [false, true].map(|flips| {
        (0..4)
            .map(|seed| play_pinball(seed, flips))
            .fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1))
    });
    assert!(idle.0 > 0 && played.0 > idle.0 && played.1 > 3 * idle.1 / 2, "{idle:?} {played:?}");
}

#[test]
fn wind_blows_small_balls_further_until_it_is_switched_off() {
    let mut sim = Sim::with(64.0, custom_behaviour::wind_plugin);
    let [small, large] = [5.0, 10.0].map(|radius| sim.spawn((Ball::new(radius), Ghost)));
    sim.seconds(1.0);
    let speed = sim.velocity(small).x;
    sim.switch(custom_behaviour::WIND, false);
    sim.seconds(1.0);
    assert!(speed > 0.0 && sim.velocity(small).x == speed);
    assert_within(sim.velocity(large).x, 0.5 * speed, 1e-6);
}

/// Returns the mismatches, and the balls that were caught.
fn sync_test(game: fn(&mut App)) -> (u32, u32) {
    let mut sim = start(game);
    sim.set_frame_rate(60.0);
    while sim.world().resource::<RollbackFrameCount>().0 < 1007
        && sim.world().resource::<rollback::Mismatches>().0 == 0
    {
        let key = [ArrowLeft, ArrowRight][sim.clock().ticks() as usize / 45 % 2];
        sim.press(&[key]);
    }
    (sim.world().resource::<rollback::Mismatches>().0, sim.world().resource::<rollback::Caught>().0)
}

#[test]
fn a_sync_test_simulates_a_thousand_frames_again_with_equal_checksums() {
    let (mismatches, caught) = sync_test(rollback::plugin);
    assert!(mismatches == 0 && caught > 0, "{mismatches} {caught}");
}

#[test]
fn the_sync_test_notices_state_that_is_not_kept() {
    let (mismatches, _) = sync_test(|app| {
        let drift = |mut calls: Local<f32>, mut gravity: ResMut<Gravity>| {
            *calls += 1.0;
            gravity.x = *calls;
        };
        app.add_plugins(rollback::plugin).add_systems(GgrsSchedule, drift.after(RunPhysics));
    });
    assert_eq!(mismatches, 1);
}

#[test]
fn the_car_waits_drives_over_the_hills_to_the_finish_and_starts_again() {
    let mut sim = start(car::plugin);
    sim.seconds(3.0);
    let body = sim.all::<car::Body>()[0];
    assert!(sim.position(body).x.abs() < 20.0);
    for _ in 0..64 * 60 {
        let is_slow = sim.velocity(body).x < 350.0;
        sim.press(if is_slow { &[ArrowRight] } else { &[] });
    }
    assert!(sim.position(body).x > car::FINISH.into(), "{}", sim.position(body));
    assert_eq!(
        warnings(|| [&[Space][..], &[], &[]].into_iter().for_each(|keys| sim.press(keys))),
        [""; 0]
    );
    assert_eq!(
        (sim.all::<car::Body>().len(), sim.all::<Joint>().len(), sim.exists(body)),
        (1, 6, false)
    );
}
