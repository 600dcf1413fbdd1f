//! Rolling resistance, belts, buoyancy and contact hooks.

use crate::{blocks::slope, harness::*};
use std::f32::consts::PI;

#[test]
fn a_ball_rolls_down_a_slope_at_five_sevenths() {
    on_earth(|mut sim, metre| {
        slope(&mut sim, metre, 20.0, rough(0.6));
        let ball = sim.spawn((ball(0.5 * metre, vec2(0.0, 0.5 * metre), Vec2::ZERO), rough(0.6)));
        sim.seconds(2.0);
        assert_within(sim.velocity(ball).x / 2.0, 2.39658 * metre, 1e-3);
    });
}

#[test]
fn rolling_resistance_on_either_surface_stops_a_ball_and_holds_it_on_a_gentle_slope() {
    for (degrees, speed, distance, is_on_floor) in
        [(0.0, 2.0, 5.70846, false), (0.0, 2.0, 5.70846, true), (2.0, 0.0, 0.0, false)]
    {
        on_earth(|mut sim, metre| {
            sim.switch(SLEEP, false);
            let floor = slope(&mut sim, metre, degrees, rough(0.6));
            let rolling = (Spin(-2.0 * speed), rough(0.6));
            let ball = sim.spawn((
                ball(0.5 * metre, vec2(0.0, 0.5 * metre), vec2(speed * metre, 0.0)),
                rolling,
            ));
            sim.insert(if is_on_floor { floor } else { ball }, RollingResistance(0.05));
            sim.seconds(7.0);
            let stop = sim.position(ball);
            assert_near(stop, vec2(distance, 0.5) * metre, (0.01 * distance + 0.005) * metre);
            sim.seconds(10.0);
            assert_near(sim.position(ball), stop, 1e-4 * metre);
        });
    }
}

#[test]
fn a_body_of_half_the_liquids_density_floats_half_under() {
    on_earth(|mut sim, metre| {
        let pool = Rect::new(-20.0 * metre, -20.0 * metre, 20.0 * metre, 0.0);
        sim.spawn(Liquid::new(pool, 2.0));
        let ball = sim.spawn(ball(0.5 * metre, vec2(-5.0 * metre, 0.0) + 0.3 * metre, Vec2::ZERO));
        let raft = sim.spawn(block(vec2(3.0, 1.0) * metre, vec2(5.0, 0.3) * metre));
        assert_within(sim.mass(ball), PI * 0.25 * metre * metre, 1e-6);
        sim.seconds(60.0);
        for body in [ball, raft] {
            assert!(
                sim.position(body).y.abs() < f64::from(0.005 * metre),
                "{}",
                sim.position(body)
            );
        }
        sim.switch(BUOYANCY, false);
        sim.seconds(3.0);
        assert!(sim.position(raft).y < f64::from(-metre));
    });
}

#[test]
fn a_belt_brings_a_block_up_to_its_speed_by_friction() {
    on_earth(|mut sim, metre| {
        sim.spawn((
            Wall::new(vec2(-9.0 * metre, 0.0), vec2(9.0 * metre, 0.0)),
            rough(0.5),
            Belt(2.0 * metre),
        ));
        let parcel =
            sim.spawn((block(vec2(1.0, 0.5) * metre, vec2(0.0, 0.25 * metre)), rough(0.5)));
        // 0.40775 s is 24.5 ticks.
        sim.ticks(24);
        assert!(sim.velocity(parcel).x < f64::from(1.99 * metre));
        sim.ticks(1);
        assert_within(sim.velocity(parcel).x, 2.0 * metre, 2e-3);
        sim.switch(BELTS, false);
        sim.seconds(1.0);
        assert_near(sim.velocity(parcel), Vec2::ZERO, 1e-3 * metre);
    });
}

#[test]
fn a_hook_drops_or_changes_a_contact_of_a_ball_or_a_block() {
    #[derive(Component)]
    struct Phantom;

    for is_block in [false, true] {
        let mut sim = Sim::new(60.0);
        let decide = |world: &World, contact: &mut PendingContact| {
            contact.is_solid = world.get::<Phantom>(contact.other).is_none();
            contact.restitution = 0.5;
        };
        sim.spawn((Wall::new(vec2(-9.0, 0.0), vec2(9.0, 0.0)), ContactHook(decide)));
        let [solid, phantom, late] = [(-3.0, 1.0), (0.0, 1.0), (3.0, 4.0)].map(|(x, y)| {
            let body = sim.spawn((at(x, y), Velocity(vec2(0.0, -2.0))));
            if is_block {
                sim.insert(body, Block::rectangle(Vec2::ONE))
            } else {
                sim.insert(body, Ball::new(0.5))
            }
            body
        });
        sim.insert(phantom, Phantom);
        sim.seconds(1.0);
        assert_within(sim.velocity(solid).y, 1.0, 1e-6);
        assert_within(sim.velocity(phantom).y, -2.0, 1e-9);
        sim.switch(CONTACT_HOOKS, false);
        sim.seconds(1.0);
        assert_within(sim.velocity(late).y, 2.0, 1e-6);
    }
}
