//! Joints against closed forms, at 60 Hz and in two length units.

use crate::harness::*;
use std::f64::consts::{PI, TAU};

fn bob(sim: &mut Sim, metre: f32, at: Vec2, mass: f32) -> Entity {
    sim.spawn((ball(0.1 * metre, at * metre, Vec2::ZERO), Mass(mass)))
}

/// The mean time between the upward zero crossings of a quantity, over this many seconds.
fn period(sim: &mut Sim, seconds: f64, quantity: impl Fn(&Sim) -> f64) -> f64 {
    let mut crossings = Vec::new();
    let mut last = quantity(sim);
    for tick in 0..(seconds * sim.hz) as u32 {
        sim.ticks(1);
        let now = quantity(sim);
        if last < 0.0 && now >= 0.0 {
            crossings.push((f64::from(tick) + last / (last - now)) / sim.hz);
        }
        last = now;
    }
    (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f64
}

/// The greatest size that a quantity has after any tick of this many seconds.
fn worst(sim: &mut Sim, seconds: f64, quantity: impl Fn(&Sim) -> f64) -> f64 {
    let ticks = (seconds * sim.hz).round() as u32;
    let mut after_a_tick = || {
        sim.ticks(1);
        let size = quantity(sim).abs();
        assert!(size.is_finite());
        size
    };
    (0..ticks).map(|_| after_a_tick()).fold(0.0, f64::max)
}

/// Balls in a level row from the origin, each on a rod to the one before.
fn chain(sim: &mut Sim, metre: f32, link: f32, masses: &[f32]) -> Vec<Entity> {
    let mut last = JointEnd::from(Vec2::ZERO);
    let hang = |(count, &mass): (u8, &f32)| {
        let ball = bob(sim, metre, vec2(f32::from(count) * link, 0.0), mass);
        sim.spawn(Joint::rod(ball, std::mem::replace(&mut last, ball.into())));
        ball
    };
    (1..).zip(masses).map(hang).collect()
}

#[test]
fn a_pendulum_has_its_true_period_at_any_angle() {
    for (degrees, expected) in [(10.0_f32, 2.00989), (90.0, 2.36784), (170.0, 4.89352)] {
        on_earth(|mut sim, metre| {
            let ball = bob(&mut sim, metre, Vec2::from_angle((degrees - 90.0).to_radians()), 1.0);
            sim.spawn(Joint::rod(ball, Vec2::ZERO));
            assert_within(period(&mut sim, 30.0, |sim| sim.position(ball).x), expected, 5e-4);
        });
    }
}

#[test]
fn a_pendulum_and_a_double_one_keep_their_energy_for_a_minute() {
    for (masses, greatest_fall) in [(&[1.0][..], 1.0), (&[1.0, 1.0], 3.0)] {
        on_earth(|mut sim, metre| {
            let balls = chain(&mut sim, metre, 1.0, masses);
            let error = worst(&mut sim, 60.0, |sim| sim.energy(&balls));
            let share = error / (greatest_fall * G * f64::from(metre * metre));
            assert!(share < 5e-4, "{share}");
        });
    }
}

#[test]
fn thirty_rods_keep_their_length_under_any_load() {
    for load in [1.0, 1000.0, 10_000.0] {
        on_earth(|mut sim, metre| {
            let balls = chain(&mut sim, metre, 0.5, &[&[1.0; 29][..], &[load]].concat());
            let stretch = |sim: &Sim| {
                let points = balls.iter().map(|&ball| sim.position(ball));
                let links = points.clone().zip([DVec2::ZERO].into_iter().chain(points));
                let error =
                    |(a, b): (DVec2, DVec2)| (a.distance(b) / f64::from(0.5 * metre) - 1.0).abs();
                links.map(error).fold(0.0, f64::max)
            };
            let found = worst(&mut sim, 10.0, stretch);
            assert!(found < 1e-4, "{found} under {load}");
        });
    }
}

/// A ball of mass 2 on a spring of length 2, stretched by 0.5, with no gravity.
fn oscillator(
    sim: &mut Sim,
    metre: f32,
    stiffness: f32,
    damping: f32,
) -> impl Fn(&Sim) -> f64 + use<> {
    sim.set_gravity(0.0, 0.0);
    let ball = bob(sim, metre, vec2(2.5, 0.0), 2.0);
    sim.spawn(Joint::spring(ball, Vec2::ZERO, stiffness, damping).with_length(2.0 * metre));
    move |sim| sim.position(ball).x / f64::from(metre) - 2.0
}

#[test]
fn a_spring_has_its_period_and_loses_nothing() {
    on_earth(|mut sim, metre| {
        let stretch = oscillator(&mut sim, metre, 50.0, 0.0);
        assert_within(period(&mut sim, 60.0, stretch), 1.25664, 1e-3);
        assert_within(sim.totals().energy(), 6.25 * metre * metre, 1e-3);
    });
}

#[test]
fn each_peak_of_a_damped_spring_is_the_same_share_of_the_last() {
    on_earth(|mut sim, metre| {
        let stretch = oscillator(&mut sim, metre, 50.0, 2.0);
        let mut last = 0.5;
        sim.seconds(0.95);
        for _ in 0..4 {
            let peak = worst(&mut sim, 1.25, |sim| stretch(sim).max(0.0));
            assert_within(peak / last, 0.5318, 5e-3);
            last = peak;
        }
    });
}

#[test]
fn a_spring_that_is_far_quicker_than_a_tick_acts_like_a_rod() {
    on_earth(|mut sim, metre| {
        let ball = bob(&mut sim, metre, Vec2::X, 1.0);
        sim.spawn(Joint::spring(ball, Vec2::ZERO, (TAU * 600.0).powi(2) as f32, 0.0));
        let stretch = |sim: &Sim| sim.position(ball).length() / f64::from(metre) - 1.0;
        assert!(worst(&mut sim, 10.0, stretch) < 1e-4);
        assert_within(period(&mut sim, 10.0, |sim| sim.position(ball).x), 2.36784, 5e-3);
    });
}

#[test]
fn a_hanging_ball_takes_all_of_an_equal_ones_speed() {
    on_earth(|mut sim, metre| {
        let hanging = bob(&mut sim, metre, Vec2::NEG_Y, 1.0);
        sim.spawn(Joint::rod(hanging, Vec2::ZERO));
        let striker = bob(&mut sim, metre, vec2(-0.51, -1.0), 1.0);
        sim.insert(striker, (Velocity(vec2(2.0 * metre, 0.0)), GravityScale(0.0)));
        let rise = worst(&mut sim, 1.0, |sim| sim.position(hanging).y / f64::from(metre) + 1.0);
        assert_within(rise, 0.20387, 1e-3);
        assert_near(sim.velocity(striker), DVec2::ZERO, 2e-3 * metre);
    });
}

#[test]
fn a_rod_acts_within_an_impact_along_it() {
    on_earth(|mut sim, metre| {
        let hanging = bob(&mut sim, metre, Vec2::NEG_Y, 1.0);
        sim.spawn(Joint::rod(hanging, Vec2::ZERO));
        let striker = bob(&mut sim, metre, vec2(0.0, -1.51), 1.0);
        sim.insert(striker, (Velocity(vec2(0.0, 2.0 * metre)), GravityScale(0.0)));
        sim.seconds(0.5);
        assert_near(sim.velocity(striker), vec2(0.0, -2.0 * metre), 2e-3 * metre);
        assert_near(sim.position(hanging), vec2(0.0, -metre), 1e-6 * metre);
    });
}

#[test]
fn a_cradle_sends_one_ball_out_for_one_in_for_a_minute() {
    on_earth(|mut sim, metre| {
        let pivot = |index: u8| vec2(f32::from(index) * 0.2, 0.0);
        let hang = |index: u8| {
            let angle = if index == 0 { -120.0_f32 } else { -90.0 };
            let ball =
                bob(&mut sim, metre, pivot(index) + Vec2::from_angle(angle.to_radians()), 1.0);
            sim.spawn(Joint::rod(ball, pivot(index) * metre));
            ball
        };
        let balls = [0, 1, 2, 3, 4].map(hang);
        let swing = |sim: &Sim, index: u8| {
            sim.position(balls[usize::from(index)]).x / f64::from(metre) - f64::from(pivot(index).x)
        };
        let of_middle = |sim: &Sim| (1..4).map(|index| swing(sim, index).abs()).fold(0.0, f64::max);
        assert!(worst(&mut sim, 60.0, of_middle) < 0.005);
        assert_within(worst(&mut sim, 2.1, |sim| swing(sim, 4)), 0.5, 0.01);
    });
}

#[test]
fn a_slack_rope_leaves_a_ball_free_and_then_takes_only_its_speed_along_the_rope() {
    on_earth(|mut sim, metre| {
        let ball = bob(&mut sim, metre, vec2(0.6, 0.0), 1.0);
        sim.spawn(Joint::rope(ball, Vec2::ZERO).with_length(metre));
        sim.seconds(0.4);
        assert_within(sim.position(ball).y, -0.5 * G * 0.16 * f64::from(metre), 1e-6);
        sim.seconds(0.3);
        // It snaps taut 0.8 down, where 0.6 of its speed is across the rope.
        assert_within(sim.energy(&[ball]), G * 0.8 * (0.36 - 1.0) * f64::from(metre * metre), 1e-3);
    });
}

#[test]
fn a_ball_on_a_rope_bounces_off_a_wall_with_the_speed_that_it_had() {
    let mut sim = Sim::from_text(
        "(walls: [(from: (-0.1, -3), to: (-0.1, 3))],
          balls: [(position: (1, 0), velocity: (0, 6), radius: 0.1, tether: (anchor: (0, 0)))])",
    );
    sim.seconds(60.0);
    assert!(sim.hits().len() > 100);
    assert_within(sim.velocity(sim.spawned().balls[0]).length(), 6.0, 1e-4);
}

#[test]
fn atwoods_machine_has_its_acceleration_and_tension() {
    on_earth(|mut sim, metre| {
        let [heavy, light] =
            [(-1.0, 3.0), (1.0, 2.0)].map(|(x, mass)| bob(&mut sim, metre, vec2(x, 0.0), mass));
        let pulley = sim.spawn(Joint::pulley(
            heavy,
            light,
            [vec2(-1.0, 5.0) * metre, vec2(1.0, 5.0) * metre],
        ));
        sim.seconds(1.0);
        assert_within(sim.velocity(light).y, 1.962 * metre, 1e-3);
        assert_within(sim.velocity(heavy).y, -1.962 * metre, 1e-3);
        assert_within(sim.get::<JointLoad>(pulley).force.into(), 23.544 * metre, 1e-3);
    });
}

#[test]
fn a_hinged_bar_swings_with_its_own_period() {
    on_earth(|mut sim, metre| {
        let down = Vec2::from_angle(0.02 - std::f32::consts::FRAC_PI_2);
        let place = Transform::from_translation((down * metre).extend(0.0))
            .with_rotation(Quat::from_rotation_z(0.02));
        let bar = sim.spawn((Block::rectangle(vec2(0.02, 2.0) * metre), place));
        sim.spawn(Joint::hinge(bar, Vec2::ZERO));
        assert_within(period(&mut sim, 20.0, |sim| sim.angle(bar)), 2.31641, 1e-3);
    });
}

#[test]
fn a_balanced_seesaw_stays_level() {
    on_earth(|mut sim, metre| {
        let plank = sim.spawn((block(vec2(5.0, 0.1) * metre, Vec2::ZERO), Mass(1.0), rough(0.6)));
        sim.spawn(Joint::hinge(plank, Vec2::ZERO));
        for (x, mass) in [(-1.0, 2.0), (2.0, 1.0)] {
            sim.spawn((
                block(Vec2::splat(0.3 * metre), vec2(x, 0.2) * metre),
                Mass(mass),
                rough(0.6),
            ));
        }
        assert!(worst(&mut sim, 10.0, |sim| sim.angle(plank).to_degrees()) < 0.5);
    });
}

#[test]
fn a_motor_stalls_at_its_torque() {
    for (share, lifts) in [(0.99, true), (1.01, false)] {
        on_earth(|mut sim, metre| {
            let weight = bob(&mut sim, metre, vec2(2.0, 0.0), share * 10.0 / (9.81 * 2.0));
            sim.spawn(Joint::hinge(weight, Vec2::ZERO).with_motor(1.0, 10.0 * metre * metre));
            sim.seconds(1.0);
            let rise = sim.position(weight).y / f64::from(metre);
            assert!(if lifts { rise > 0.04 } else { rise < -0.04 }, "{rise}");
        });
    }
}

#[test]
fn a_joint_breaks_at_its_limit_with_one_message() {
    for (mass, breaks) in [(10.1, false), (10.3, true)] {
        on_earth(|mut sim, metre| {
            let weight = bob(&mut sim, metre, Vec2::NEG_Y, mass);
            let rope =
                sim.spawn(Joint::rope(weight, Vec2::ZERO).with_breaking_force(100.0 * metre));
            sim.seconds(2.0);
            let heard = Vec::from_iter(sim.heard::<JointBroke>().iter().map(|broke| broke.joint));
            assert_eq!(heard, Vec::from_iter(breaks.then_some(rope)));
            assert_eq!(sim.all::<Broken>(), heard);
            assert_eq!(sim.position(weight).y < f64::from(-2.0 * metre), breaks);
        });
    }
}

#[test]
fn jointed_bodies_in_free_flight_keep_both_momenta() {
    on_earth(|mut sim, metre| {
        sim.set_gravity(0.0, 0.0);
        let launch = |index: u8| {
            let share = f32::from(index);
            let motion = (Velocity(Vec2::from_angle(2.0 * share) * metre), Spin(share - 2.0));
            sim.spawn((
                block(vec2(0.8, 0.3) * metre, vec2(share * metre, 0.0)),
                Mass(1.0 + share),
                motion,
                Ghost,
            ))
        };
        let bodies = [0, 1, 2, 3, 4, 5, 6].map(launch);
        let end = |index: usize, x: f32| JointEnd::at(bodies[index], vec2(x, 0.1) * metre);
        sim.spawn(Joint::rod(end(0, 0.2), end(1, 0.9)));
        sim.spawn(
            Joint::hinge(end(1, 1.5), bodies[2])
                .with_limits(-0.5, 0.5)
                .with_motor(1.0, metre * metre),
        );
        sim.spawn(Joint::spring(end(2, 2.2), end(3, 2.8), 40.0, 1.0));
        sim.spawn(
            Joint::slider(bodies[3], bodies[4], Dir2::X).with_limits(-0.3 * metre, 0.3 * metre),
        );
        sim.spawn(Joint::weld(bodies[4], bodies[5]));
        sim.spawn(Joint::rope(end(5, 5.2), end(6, 5.8)).with_length(metre));
        let turning = |sim: &Sim| -> f64 {
            let of = |&body: &Entity| {
                sim.mass(body) * sim.position(body).perp_dot(sim.velocity(body))
                    + sim.inertia(body) * sim.spin(body)
            };
            bodies.iter().map(of).sum()
        };
        let before = (sim.momentum(&bodies), turning(&sim));
        sim.seconds(10.0);
        assert_near(sim.momentum(&bodies), before.0, 1e-6 * before.0.length());
        assert_within(turning(&sim), before.1, 1e-6);
    });
}

#[test]
fn limits_stop_a_hinge_and_a_slider_and_a_weld_holds() {
    on_earth(|mut sim, metre| {
        let [door, piston, shelf] = [0.0, 5.0, 10.0]
            .map(|x| sim.spawn((block(vec2(2.0, 0.2) * metre, vec2(x, 0.0) * metre), Mass(3.0))));
        sim.spawn(Joint::hinge(door, vec2(-metre, 0.0)).with_limits(-0.25 * PI as f32, 1.0));
        sim.spawn(
            Joint::slider(piston, vec2(5.0 * metre, 0.0), Dir2::NORTH_EAST)
                .with_limits(-metre, metre),
        );
        let weld = sim.spawn(Joint::weld(shelf, vec2(9.0 * metre, 0.0)));
        sim.seconds(3.0);
        assert_within(sim.angle(door), -0.25 * PI, 1e-5);
        assert_near(
            sim.position(piston),
            (vec2(5.0, 0.0) - *Dir2::NORTH_EAST) * metre,
            1e-5 * metre,
        );
        assert_near(sim.position(shelf), vec2(10.0 * metre, 0.0), 1e-6 * metre);
        let load: JointLoad = sim.get(weld);
        assert_within(load.force.into(), 3.0 * 9.81 * metre, 1e-5);
        assert_within(load.torque.into(), 3.0 * 9.81 * metre * metre, 1e-5);
    });
}
