//! Each of the gallery's scenes shows what it says.

use crate::harness::*;

#[test]
fn gravity_and_upside_down_lose_speed_only_at_the_wall_fallen_toward() {
    for (name, down) in [("gravity", Vec2::NEG_Y), ("upside-down", Vec2::Y)] {
        let mut sim = Sim::sketch(name);
        sim.seconds(10.0);
        assert!(
            sim.hits().iter().any(|hit| hit.normal == down)
                && sim.hits().iter().any(|hit| hit.normal.x != 0.0)
        );
        for hit in sim.hits() {
            let kept = if hit.normal == down { 0.9 } else { 1.0 };
            assert_within((-hit.after[0].dot(hit.normal)).into(), kept * hit.speed, 1e-6);
        }
    }
}

#[test]
fn seek_accelerates_evenly_at_its_target_up_to_the_top_speed() {
    let mut sim = Sim::sketch("seek");
    let ball = sim.spawned().balls[0];
    let (seek, cap) = (sim.get::<Seek>(ball), sim.get::<SpeedCap>(ball).0);
    let toward = (seek.target.as_dvec2() - sim.position(ball)).normalize();
    sim.insert(ball, Velocity::default());
    sim.seconds(0.25);
    assert_near(sim.velocity(ball), toward * 0.25 * f64::from(seek.acceleration), 1e-5);
    sim.seconds(0.75);
    assert_within(sim.velocity(ball).length(), cap, 1e-9);
    sim.switch(SPEED_CAP, false);
    sim.seconds(0.25);
    assert!(sim.velocity(ball).length() > 1.3 * f64::from(cap));
}

#[test]
fn liquid_slows_each_mass_to_its_own_terminal_speed() {
    let mut sim = Sim::sketch("liquid");
    let balls = sim.spawned().balls;
    sim.seconds(0.5);
    balls.iter().for_each(|&ball| assert_within(-sim.velocity(ball).y, 0.5 * 9.81, 1e-6));
    sim.seconds(1.75);
    for ball in balls {
        let displaced = 1000.0 * Sphere::new(sim.get::<Ball>(ball).radius).volume();
        assert!(sim.mass(ball) > 1.5 * f64::from(displaced));
        let drag = 0.5 * 1000.0 * std::f64::consts::PI * 0.25 * 0.25 * 0.5;
        assert_within(-sim.velocity(ball).y, (sim.mass(ball) * 9.81 / drag).sqrt(), 0.005);
    }
}

#[test]
fn purple_rain_has_thicker_drops_fall_faster_and_start_again_at_the_top() {
    let mut sim = Sim::sketch("purple-rain");
    let mut drops = sim.spawned().balls;
    drops.sort_by(|&a, &b| sim.get::<Ball>(a).radius.total_cmp(&sim.get::<Ball>(b).radius));
    let starts: Vec<_> = drops.iter().map(|&drop| sim.position(drop)).collect();
    sim.seconds(5.0);
    let speeds: Vec<_> = drops.iter().map(|&drop| -sim.velocity(drop).y).collect();
    assert!(speeds.is_sorted() && speeds[0] > 0.0 && speeds[speeds.len() - 1] > 3.0 * speeds[0]);
    for ((&drop, start), speed) in drops.iter().zip(starts).zip(speeds) {
        assert!(
            (sim.position(drop).y - ((start.y + 1.0 - 5.0 * speed).rem_euclid(14.0) - 1.0)).abs()
                < 1e-4
        );
        assert_ne!(sim.position(drop).x, start.x);
    }
}

#[test]
fn bouncing_balls_trade_speed_unless_the_simple_rule_is_on() {
    for mirrors in [false, true] {
        let mut sim = Sim::sketch("bouncing-balls");
        assert!(!sim.world().resource::<Behaviours>().is_enabled(MIRROR_BOUNCE));
        sim.switch(MIRROR_BOUNCE, mirrors);
        let (balls, energy) = (sim.spawned().balls, sim.totals().energy());
        let speeds: Vec<_> = balls.iter().map(|&ball| sim.velocity(ball).length()).collect();
        sim.seconds(30.0);
        let kept = balls
            .iter()
            .zip(speeds)
            .filter(|&(&ball, speed)| (sim.velocity(ball).length() - speed).abs() < 1e-9);
        assert_eq!((balls.len(), kept.count()), (20, if mirrors { 20 } else { 0 }));
        assert!(
            sim.hits().iter().filter(|hit| sim.is_ball(hit.other)).count() > 100
                && sim.worst_overlap(&balls) < 1e-6
        );
        assert_within(sim.totals().energy(), energy, 1e-9);
    }
}

#[test]
fn weights_keep_all_their_totals_until_a_wall_is_hit_and_then_their_energy() {
    let mut sim = Sim::sketch("weights");
    let (balls, before) = (sim.spawned().balls, sim.totals());
    assert_near(before.momentum, DVec2::new(5.4, -6.0), 1e-9);
    assert_within(before.angular_momentum, 16.1, 1e-9);
    assert_within(before.energy(), sim.energy(&balls), 1e-12);
    sim.seconds(2.0);
    assert!(sim.hits().len() > 2 && sim.hits().iter().all(|hit| sim.is_ball(hit.other)));
    assert_near(sim.totals().momentum, before.momentum, 1e-9);
    assert_within(sim.totals().angular_momentum, before.angular_momentum, 1e-9);
    sim.seconds(30.0);
    assert_within(sim.totals().energy(), before.energy(), 1e-9);
}

#[test]
fn terrain_follows_the_seed_and_the_orb_stays_above_it() {
    let mut grounds = Vec::new();
    for seed in 0..4 {
        let mut sim = Sim::sketch("terrain");
        sim.world().resource_mut::<RunningScene>().set_seed(seed);
        RunningScene::restart(sim.world());
        let (orb, ground) = (sim.spawned().balls[0], sim.get::<Chain>(sim.spawned().shapes[0]));
        let slopes: Vec<_> = ground.segments().filter(|[from, to]| to.x > from.x).collect();
        assert!(
            slopes.len() > 6
                && slopes
                    .iter()
                    .all(|[from, to]| (to - from).to_angle().to_degrees().abs() < 35.01)
        );
        for _ in 0..200 {
            sim.seconds(0.1);
            let at = sim.position(orb).as_vec2();
            let [from, to] = slopes.iter().find(|[_, to]| to.x >= at.x).unwrap();
            assert!((to - from).normalize().perp_dot(at - from) > 0.4);
        }
        assert!(
            sim.hits().iter().any(|hit| hit.normal.x != 0.0 && hit.normal.y != 0.0)
                && !grounds.contains(&ground)
        );
        grounds.push(ground);
    }
}

#[test]
fn the_fountain_levels_off_at_rate_times_lifespan_and_drains_when_switched_off() {
    for as_cloud in [true, false] {
        let mut sim = Sim::sketch("fountain");
        sim.switch(CLOUDS, as_cloud);
        sim.seconds(5.0);
        assert_within(sim.stats().particles as f64, 3000.0 * 3.2, 0.01);
        assert_eq!(sim.all::<Ball>().is_empty(), as_cloud);
        sim.switch(EFFECTS, false);
        sim.seconds(3.25);
        assert_eq!(sim.stats().particles, 0);
    }
}

#[test]
fn a_million_sparks_are_alive_from_the_fifth_second_on() {
    let mut sim = Sim::sketch("million-sparks");
    sim.seconds(4.0);
    for tick in 0..64 * 30 {
        assert!(sim.stats().particles >= 1_000_000, "{} in tick {tick}", sim.stats().particles);
        sim.ticks(1);
    }
    assert!(sim.stats().balls < 30);
}

#[test]
fn fireworks_fire_every_kind_of_shell_with_glow_and_trails() {
    let mut sim = Sim::sketch("fireworks");
    sim.seconds(1.5);
    let bursts: Vec<_> =
        sim.all::<Rocket>().into_iter().map(|it| sim.get::<Rocket>(it).burst).collect();
    assert!(
        [Burst::Sphere, Burst::Double, Burst::Ring, Burst::Star]
            .iter()
            .all(|it| bursts.contains(it))
    );
    sim.seconds(2.5);
    let sparks = sim.all::<Lifespan>();
    assert!(sparks.len() > 500 && sim.all::<Trail>().len() > 300);
    assert!(sparks.iter().all(|&it| sim.get::<Paint>(it).style == PaintStyle::Glow));
}

#[test]
fn shapes_have_their_own_looks_and_bounce_balls_wherever_they_are_put() {
    let mut sim = Sim::sketch("shapes");
    let shapes = sim.spawned().shapes;
    sim.seconds(8.0);
    for (index, &shape) in shapes.iter().enumerate() {
        let outline = sim.get::<WallPaint>(shape);
        assert!(outline.fill.is_some() && sim.hits().iter().any(|hit| hit.other == shape));
        assert!(shapes[..index].iter().all(|&it| sim.get::<WallPaint>(it).fill != outline.fill));
    }
    // The house on its side, far away: its floor is 10/11 of its size from its roof's tip.
    let house = Transform::from_xyz(7.0, 100.0, 0.0).with_scale(Vec3::splat(2.2));
    sim.insert(shapes[3], house.with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)));
    let probe = sim.spawn((ball(0.1, vec2(10.0, 100.0), vec2(-4.0, 0.0)), GravityScale(0.0)));
    sim.seconds(1.0);
    assert_near(
        sim.hits().iter().find(|hit| hit.body == probe).unwrap().point,
        vec2(8.0, 100.0),
        1e-3,
    );
}

#[test]
fn brownian_has_a_steady_ball_a_walker_and_one_that_only_the_small_ones_move() {
    for collide in [false, true] {
        let mut sim = Sim::sketch("brownian");
        sim.switch(CIRCLE_COLLISION, collide);
        let [steady, walker, big] = *sim.spawned().balls.first_chunk().unwrap();
        sim.seconds(3.0);
        assert_near(sim.position(steady), DVec2::new(3.4, 5.3), 1e-9);
        assert!((0.01..6.0).contains(&sim.position(walker).distance(DVec2::new(7.5, 5.0))));
        assert_eq!(sim.position(big) != DVec2::new(16.0, 5.0), collide);
        assert_eq!(sim.all::<Trail>().len(), 3);
    }
}

#[test]
fn formula_is_exact_whatever_is_done_to_it_while_steps_gather_error() {
    let mut sim = Sim::sketch("formula");
    let [exact, rk4, euler] = *sim.spawned().balls.first_chunk().unwrap();
    sim.seconds(5.0);
    sim.insert(exact, Transform::from_xyz(50.0, 50.0, 0.0));
    sim.seconds(6.0);
    let round = 2.0 * DVec2::from_angle(11.0);
    assert_near(sim.position(exact), round - 7.0 * DVec2::X, 1e-9);
    assert_within(sim.get::<Ball>(exact).radius.into(), 0.3, 1e-6);
    assert_within(sim.get::<Paint>(exact).color.hue().into(), 300.0, 1e-4);
    assert_near(sim.position(rk4), round - 0.5 * DVec2::X, 1e-5);
    assert_within(sim.position(euler).distance(6.5 * DVec2::X), 2.0 * 1.0025_f64.powi(110), 1e-9);
}

#[test]
fn tilt_is_a_pool_table_until_the_board_leans() {
    let mut sim = Sim::sketch("tilt");
    let balls = sim.spawned().balls;
    sim.seconds(15.0);
    assert!(sim.hits().len() > 10 && sim.top_speed(&balls) < 1e-3);
    sim.world().resource_mut::<Tilt>().degrees = vec2(-18.0, 24.0);
    sim.seconds(10.0);
    assert_near(sim.world().resource::<Gravity>().0, vec2(-0.6, 0.8) * 0.5 * 9.81, 1e-5);
    assert!(balls.iter().all(|&ball| sim.position(ball).distance(DVec2::new(-1.27, 0.8)) < 0.6));
}

#[test]
fn the_satellite_follows_eulers_table() {
    let mut sim = Sim::sketch("satellite");
    let [satellite, asteroid] = *sim.spawned().balls.first_chunk().unwrap();
    let table = [
        (0, (25.0, 0.0), (50.0, 25.0), 35.355),
        (1, (25.0, 5.0), (44.0, 24.5), 27.226),
        (1, (24.0, 10.0), (38.0, 24.0), 19.799),
        (3, (15.2, 23.008), (20.0, 22.5), 4.827),
        (8, (-27.064, 17.556), (-28.0, 18.5), 1.329),
    ];
    for (ticks, first, second, distance) in table {
        sim.ticks(ticks);
        assert_near(sim.position(satellite), first, 5e-4);
        assert_near(sim.position(asteroid), second, 1e-9);
        assert!((sim.position(satellite).distance(sim.position(asteroid)) - distance).abs() < 5e-4);
    }
    assert!(sim.hits().is_empty());
}

#[test]
fn the_projectile_stays_on_its_parabola_unless_it_has_drag() {
    let mut sim = Sim::sketch("projectile");
    let [free, linear, quadratic, parabola] = *sim.spawned().balls.first_chunk().unwrap();
    sim.seconds(4.0);
    assert_near(sim.position(parabola), DVec2::new(72.0, 30.0 + 72.0 - 8.0 * 9.81), 1e-9);
    assert_near(sim.position(free), sim.position(parabola), 1e-4);
    assert_within(sim.position(linear).x, 18.0 / 0.6 * (1.0 - (-2.4_f64).exp()), 1e-3);
    sim.switch(WALLS, false);
    sim.seconds(20.0);
    assert_near(sim.velocity(linear), DVec2::new(0.0, -9.81 / 0.6), 0.01);
    assert_near(sim.velocity(quadratic), DVec2::new(0.0, -(9.81_f64 / 0.07).sqrt()), 0.01);
}

#[test]
fn the_cradle_sends_one_ball_out_as_high_as_one_came_in() {
    let mut sim = Sim::sketch("cradle");
    let balls = sim.spawned().balls;
    sim.seconds(10.0);
    let mut highest = [0.0_f64; 5];
    for _ in 0..(4.0 * sim.hz) as u32 {
        sim.ticks(1);
        highest = std::array::from_fn(|index| highest[index].max(sim.position(balls[index]).y));
    }
    assert_within(highest[0], 0.5, 0.001);
    assert_within(highest[4], 0.5, 0.001);
    assert!(highest[1..4].iter().all(|&height| height < 5e-4), "{highest:?}");
}

#[test]
fn pi_counts_its_digits() {
    for (mass, impacts) in [(None, 314), (Some(1.0), 3), (Some(100.0), 31), (Some(1e6), 3141)] {
        let mut sim = Sim::sketch("pi");
        mass.inspect(|&mass| sim.insert(sim.spawned().balls[1], Mass(mass)));
        sim.seconds(10.0);
        assert_eq!(sim.stats().total_impacts, impacts);
    }
}

#[test]
fn the_galton_board_fills_its_bins_as_a_bell() {
    let mut sim = Sim::sketch("galton");
    sim.seconds(45.0);
    let places = sim.all::<Ball>().into_iter().map(|ball| sim.position(ball));
    let bins: Vec<_> = places.filter(|it| it.y < 5.5).map(|it| (it.x / 0.6).round()).collect();
    let count = bins.len() as f64;
    let moment = |power| bins.iter().map(|bin| bin.powi(power)).sum::<f64>() / count;
    // Twelve fair tosses would spread them by √3 bins. A bell has a kurtosis of 3, a flat heap 1.8.
    let (spread, kurtosis) = (moment(2).sqrt(), moment(4) / moment(2).powi(2));
    assert!(count > 350.0 && moment(1).abs() < 4.0 * spread / count.sqrt());
    assert!((1.5..2.5).contains(&spread) && (2.4..3.8).contains(&kurtosis), "{spread}, {kurtosis}");
}

#[test]
fn the_pile_comes_to_rest_with_no_visible_overlap() {
    let mut sim = Sim::sketch("pile");
    let balls = sim.spawned().balls;
    sim.seconds(12.0);
    let (speed, overlap) = (sim.top_speed(&balls), sim.worst_overlap(&balls));
    assert!(balls.len() == 1000 && speed < 0.01 && overlap < 0.02, "{speed}, {overlap}");
}
