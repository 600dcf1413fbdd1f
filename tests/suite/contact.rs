//! Resting, piling and overlapping. Lengths are in pixels.

use crate::harness::*;
use rand::RngExt;

const BOX: Rect = Rect { min: Vec2::ZERO, max: vec2(300.0, 2000.0) };

/// Drops balls into the box, and returns them and it.
fn drop_balls(sim: &mut Sim, count: u16, surface: Surface) -> (Vec<Entity>, Entity) {
    let mut rng = PhysicsRng::seeded(3);
    let arena = sim.spawn(Arena::new(BOX, surface));
    let balls = (0..count).map(|index| {
        let site = vec2(18.0, 50.0) + 24.0 * vec2((index % 12).into(), (index / 12).into());
        sim.spawn((ball(10.0, site + Vec2::X * rng.random_range(-1.5..1.5), Vec2::ZERO), surface))
    });
    (balls.collect(), arena)
}

fn still_pile() -> (Sim, Vec<Entity>, Entity) {
    let mut sim = Sim::pixels(1000.0);
    let (balls, arena) = drop_balls(&mut sim, 120, Surface::new(0.5, 0.0));
    sim.seconds(6.0);
    assert!(sim.top_speed(&balls) < 1.0);
    (sim, balls, arena)
}

#[test]
fn a_ball_slides_over_seams_without_a_bump() {
    for (speed, slope, piece) in
        [(300.0, 0.0, 40.0), (3000.0, 0.0, 400.0), (300.0, -0.3, 60.0), (-300.0, 0.0, -33.3)]
    {
        let mut sim = Sim::pixels(1000.0);
        let along = Vec2::from_angle(slope);
        for start in (0..20_u8).map(|index| f32::from(index) * piece) {
            sim.spawn(Wall::new(along * start, along * (start + piece)));
        }
        let ball = sim.spawn(ball(10.0, along * 0.5 * piece + along.perp() * 10.0, along * speed));
        for _ in 0..120 {
            sim.ticks(1);
            assert!(
                sim.velocity(ball).dot(along.perp().into()).abs() < 0.1,
                "at {}",
                sim.position(ball)
            );
        }
        assert!(sim.position(ball).length() > 10.0 * f64::from(piece.abs()));
        assert!(sim.hits().is_empty());
    }
}

#[test]
fn bouncy_balls_come_to_rest_in_a_pile() {
    for friction in [0.0, 0.3] {
        let mut sim = Sim::pixels(1000.0);
        let (balls, _) = drop_balls(&mut sim, 200, Surface::new(0.8, friction));
        sim.seconds(15.0);
        assert!(sim.top_speed(&balls) < 1.0);
        assert!(sim.worst_overlap(&balls) < 0.02);
        sim.assert_inside(&balls, BOX, 0.02);
    }
}

#[test]
fn heavy_balls_among_light_ones_and_low_tick_rates_get_the_substeps_that_they_need() {
    for (hz, gravity, ratio) in [(64.0, 1000.0, 100.0), (30.0, 3400.0, 1.0)] {
        let mut sim = Sim::new(hz);
        sim.set_gravity(0.0, -gravity);
        sim.switch(SLEEP, false);
        let (balls, _) = drop_balls(&mut sim, 200, Surface::new(0.5, 0.2));
        balls.iter().step_by(5).for_each(|&ball| sim.insert(ball, Mass(314.0 * ratio)));
        sim.seconds(15.0);
        assert!(sim.stats().substeps > 8);
        assert!(sim.worst_overlap(&balls) < 0.025 && sim.top_speed(&balls) < 1.0);

        balls[12..].iter().for_each(|&ball| _ = sim.world().despawn(ball));
        balls[..12].iter().for_each(|&ball| sim.insert(ball, Mass(1.0)));
        for _ in 0..2 * hz as u32 {
            sim.ticks(1);
            // The forces of the load that has gone would throw them at thousands.
            assert!(sim.top_speed(&balls[..12]) < 500.0, "{}", sim.top_speed(&balls[..12]));
        }
        assert_eq!(sim.stats().substeps, 8);
    }
}

#[test]
fn tall_columns_do_not_sink_into_themselves_as_they_land() {
    let mut sim = Sim::new(60.0);
    let surface = Surface::new(0.0, 0.3);
    let mut rng = PhysicsRng::seeded(1);
    sim.set_gravity(0.0, -9.81);
    sim.spawn(Arena::new(Rect::new(0.0, 0.0, 11.0, 55.0), surface));
    let balls: Vec<_> = (0..500_u16)
        .map(|index| {
            let site = 1.1 * (vec2((index % 10).into(), (index / 10).into()) + 0.5);
            sim.spawn((
                ball(0.5, site + Vec2::X * rng.random_range(-0.04..0.04), Vec2::ZERO),
                surface,
            ))
        })
        .collect();
    for _ in 0..50 {
        sim.seconds(0.2);
        assert!(sim.worst_overlap(&balls) < 0.03);
    }
    assert!(sim.worst_overlap(&balls) < 0.015 && sim.top_speed(&balls) < 0.1);
}

#[test]
fn balls_spawned_on_one_point_spread_out_gently_and_alike_each_time() {
    let spread = || {
        let mut sim = Sim::pixels(0.0);
        let balls: Vec<_> = (0..50).map(|_| sim.spawn(Ball::new(10.0))).collect();
        sim.seconds(3.0);
        let extent =
            balls.iter().map(|&ball| sim.position(ball).abs()).fold(DVec2::ZERO, DVec2::max);
        assert!(extent.min_element() > 40.0 && extent.max_element() < 150.0, "{extent}");
        assert!(sim.worst_overlap(&balls) < 1e-3);
        assert_eq!(sim.top_speed(&balls), 0.0);
        checksum(sim.world())
    };
    assert_eq!(spread(), spread());
}

#[test]
fn a_great_crowd_on_one_point_makes_few_pairs_and_is_reported() {
    let mut sim = Sim::pixels(0.0);
    (0..3000).for_each(|_| _ = sim.spawn(Ball::new(10.0)));
    for _ in 0..6 {
        sim.ticks(1);
        assert!(sim.stats().crowded > 2000 && sim.stats().resting_contacts < 3000 * 30);
    }
}

#[test]
fn a_big_ball_spawned_inside_a_pile_makes_room_without_throwing_any() {
    let (mut sim, mut balls, _) = still_pile();
    balls.push(sim.spawn((ball(28.0, vec2(150.0, 60.0), Vec2::ZERO), Surface::new(0.5, 0.0))));
    for _ in 0..64 {
        sim.ticks(1);
        // A throw is a rise that would carry a ball higher than its own radius.
        let fastest_rise = balls.iter().map(|&ball| sim.velocity(ball).y).fold(0.0, f64::max);
        assert!(fastest_rise * fastest_rise / 2000.0 < 10.0, "{fastest_rise}");
    }
    assert!(sim.worst_overlap(&balls) < 0.025);
    sim.assert_inside(&balls, BOX, 0.05);
}

#[test]
fn no_ball_is_lost_when_the_arena_shrinks_slowly_or_at_once() {
    for per_tick in [1.0, 150.0] {
        let (mut sim, balls, arena) = still_pile();
        let mut bounds = BOX;
        for _ in 0..640 {
            bounds.max.x = (bounds.max.x - per_tick).max(150.0);
            bounds.min.y = (bounds.min.y + per_tick).min(50.0);
            sim.insert(arena, Arena::new(bounds, Surface::new(0.5, 0.0)));
            sim.ticks(1);
            sim.assert_inside(&balls, bounds, 0.26);
        }
        // With no friction, the pile can shift for a dozen seconds.
        sim.seconds(5.0);
        sim.assert_inside(&balls, bounds, 0.05);
        let overlap = sim.worst_overlap(&balls);
        assert!(overlap < 0.025 && sim.top_speed(&balls) < 1.0, "{per_tick}: {overlap}");
    }
}

#[test]
fn a_resting_ball_moves_on_the_tick_after_its_support_goes_or_gravity_flips() {
    for flip in [false, true] {
        let mut sim = Sim::pixels(1000.0);
        let shelf = sim.spawn(Wall::new(vec2(-50.0, 0.0), vec2(50.0, 0.0)));
        let ball = sim.spawn(ball(10.0, vec2(0.0, 10.0), Vec2::ZERO));
        sim.seconds(1.0);
        if flip {
            sim.set_gravity(0.0, 1000.0);
        } else {
            sim.world().despawn(shelf);
        }
        sim.ticks(1);
        assert_within(sim.velocity(ball).y, if flip { 15.625 } else { -15.625 }, 0.01);
    }
}

#[test]
fn no_weight_presses_a_ball_through_a_thin_wall() {
    for mass in [1e2, 1e4, 1e8] {
        let mut sim = Sim::pixels(1000.0);
        let dead = Surface::new(0.0, 0.0);
        sim.spawn(Wall::new(vec2(-1e5, 0.0), vec2(1e5, 0.0)));
        let light = sim.spawn((ball(10.0, vec2(0.0, 10.0), Vec2::ZERO), Mass(1.0), dead));
        sim.spawn((ball(10.0, vec2(0.0, 80.0), Vec2::ZERO), Mass(mass), dead));
        for _ in 0..128 {
            sim.ticks(1);
            assert!(sim.position(light).y > 7.49, "{}", sim.position(light));
        }
    }
}

#[test]
fn a_ball_in_a_channel_of_its_own_width_keeps_going() {
    let mut sim = Sim::pixels(0.0);
    sim.spawn(Arena::new(Rect::new(0.0, 0.0, 20.0, 1000.0), Surface::ELASTIC));
    let ball = sim.spawn(ball(10.0, vec2(10.0, 100.0), vec2(30.0, 100.0)));
    sim.seconds(1.0);
    assert_near(sim.position(ball), vec2(10.0, 200.0), 1e-3);
}

#[test]
fn a_ball_with_too_many_impacts_is_held_with_its_speed_and_holds_up_no_other() {
    let mut sim = Sim::pixels(0.0);
    let bounds = Rect::new(0.0, 0.0, 100.0, 100.0);
    sim.spawn(Arena::new(bounds, Surface::ELASTIC));
    let wild = sim.spawn(ball(10.0, vec2(50.0, 20.0), vec2(1e12, 0.0)));
    let calm = sim.spawn(ball(10.0, vec2(20.0, 80.0), vec2(64.0, 0.0)));
    sim.ticks(4);
    assert_eq!(sim.stats().held, 1);
    assert_within(sim.velocity(wild).length(), 1e12_f32, 1e-9);
    sim.assert_inside(&[wild], bounds, 1e-4);
    assert_near(sim.position(calm), vec2(24.0, 80.0), 1e-9);
}
