//! Impulses, torque, blasts, steady slowing, and visible spin.

use crate::harness::*;

#[test]
fn impulses_add_up_and_act_once_even_across_a_pause() {
    let mut sim = Sim::pixels(0.0);
    let ball = sim.spawn((Ball::new(10.0), Mass(2.0)));
    sim.clock().set_paused(true);
    for _ in 0..3 {
        sim.world().get_mut::<Forces>(ball).unwrap().impulse.x += 100.0;
        sim.ticks(2);
    }
    sim.clock().set_paused(false);
    sim.seconds(1.0);
    assert_eq!((sim.velocity(ball).x, sim.position(ball).x), (150.0, 150.0));
}

#[test]
fn torque_spins_a_ball_up_as_a_solid_sphere() {
    let twist = |mut forces: Single<&mut Forces>| forces.torque += 160.0;
    let mut sim = Sim::with(64.0, |app| _ = app.add_systems(FixedUpdate, twist));
    let ball = sim.spawn((Ball::new(10.0), Mass(2.0)));
    sim.seconds(1.0);
    assert_within(sim.get::<Spin>(ball).0.into(), 2.0, 1e-6);
}

#[test]
fn a_blast_throws_balls_away_by_distance_mass_and_layer_and_goes() {
    for (blast, speed) in [
        (Blast::with_impulse(Vec2::ONE, 100.0, 800.0), 150.0),
        (Blast::with_speed(Vec2::ONE, 100.0, 800.0), 600.0),
    ] {
        let mut sim = Sim::pixels(0.0);
        let near = sim.spawn((Ball::new(1.0), at(1.0, -24.0), Mass(4.0)));
        let spared = [
            sim.spawn((Ball::new(1.0), at(102.0, 1.0))),
            sim.spawn((Ball::new(1.0), at(9.0, 1.0), Layers::new(2, 0))),
        ];
        let blast = sim.spawn(blast.with_mask(1));
        sim.ticks(3);
        assert_near(sim.velocity(near), vec2(0.0, -speed), 1e-9);
        assert!(sim.top_speed(&spared) == 0.0 && !sim.exists(blast));
    }
}

#[test]
fn a_bad_blast_is_named_and_moves_nothing() {
    let mut sim = Sim::pixels(0.0);
    let ball = sim.spawn(Ball::new(1.0));
    sim.spawn(Blast::with_speed(Vec2::ONE, 9.0, f32::NAN));
    assert_eq!(warnings(|| sim.ticks(3)).len(), 1);
    assert_eq!(sim.velocity(ball), DVec2::ZERO);
}

#[test]
fn a_decelerating_ball_stops_at_its_distance_and_stays_against_a_weaker_pull() {
    at_every_rate_and_scale(|mut sim, unit| {
        let ball = sim
            .spawn((ball(unit, Vec2::ZERO, vec2(180.0, 240.0) * unit), Deceleration(150.0 * unit)));
        sim.seconds(3.0);
        let stop = sim.position(ball);
        assert_near(stop, vec2(180.0, 240.0) * unit, 1e-3 * unit);
        sim.set_gravity(0.0, -140.0 * unit);
        sim.seconds(3.0);
        assert_eq!((sim.position(ball), sim.velocity(ball)), (stop, DVec2::ZERO));
        sim.set_gravity(0.0, -250.0 * unit);
        sim.seconds(3.0);
        assert_within(sim.velocity(ball).y, -300.0 * unit, 0.01);
    });
}

#[test]
fn a_rolling_ball_is_seen_to_turn_by_its_distance_at_any_frame_rate() {
    for frame_rate in [30.0, 144.0] {
        let mut sim = Sim::pixels(1000.0);
        sim.set_frame_rate(frame_rate);
        sim.spawn(floor(Surface::new(0.0, 0.5)));
        let ball = sim.spawn((ball(10.0, vec2(0.0, 10.0), vec2(14.0, 0.0)), ShowSpin));
        let mut seen = || {
            sim.ticks(frame_rate as u32 + 1);
            let transform = sim.get::<Transform>(ball);
            (transform.translation.x, transform.right().truncate().to_angle())
        };
        let (from, to) = (seen(), seen());
        assert_within((to.1 - from.1).into(), (from.0 - to.0) / 10.0, 0.01);
        assert!(to.0 - from.0 > 9.0);
    }
}
