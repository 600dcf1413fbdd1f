//! Sliding, rolling and stopping, and what a real stick does.

use crate::harness::*;
use bevy::math::DVec3;

pub const R: f64 = 0.028575;

/// Pool balls on open cloth at 512 Hz. Each string holds one ball's other fields.
pub fn on_cloth(scene: &str, balls: &[String]) -> (Sim, Vec<Entity>) {
    let balls: String =
        balls.iter().map(|it| format!("(radius: {R}, material: \"pool\", {it}),")).collect();
    let sim = Sim::from_text(&format!("(tick_hz: 512, cloth: (), {scene} balls: [{balls}])"));
    let balls = sim.spawned().balls;
    (sim, balls)
}

pub fn spin_of(sim: &Sim, ball: Entity) -> DVec3 {
    sim.get::<Roll>(ball).extend(sim.get::<BodyState>(ball).spin())
}

fn slip(sim: &Sim, ball: Entity) -> f64 {
    (sim.velocity(ball) + sim.get::<Roll>(ball).perp() * R).length()
}

fn struck(tip: Vec2) -> (Sim, Entity) {
    let (mut sim, balls) = on_cloth("", &["position: (0, 0)".into()]);
    sim.switch(CLOTH, false);
    sim.insert(balls[0], CueStroke { direction: Dir2::X, speed: 2.0, tip: Tip::at(tip) });
    sim.ticks(1);
    (sim, balls[0])
}

#[test]
fn a_stun_shot_rolls_at_five_sevenths_of_its_speed() {
    let (mut sim, balls) = on_cloth("", &["position: (0, 0), velocity: (2, 0)".into()]);
    sim.ticks(149);
    assert!(slip(&sim, balls[0]) > 1e-4);
    assert_within(sim.position(balls[0]).x, 0.4993, 0.005);
    sim.ticks(1);
    assert!(slip(&sim, balls[0]) < 1e-7);
    assert_within(sim.velocity(balls[0]).x, 1.4286, 0.001);
    assert_within(sim.mass(balls[0]), 0.170097, 1e-6);
}

#[test]
fn a_rolling_ball_and_its_side_spin_come_to_a_true_stop() {
    let (mut sim, balls) = on_cloth(
        "",
        &[format!(
            "position: (0, 0), velocity: (0.6, 0.8), spin: ({}, {}, -30)",
            -0.8 / R,
            0.6 / R
        )],
    );
    sim.seconds(2.0);
    assert_within(spin_of(&sim, balls[0]).z, 2.0 * 10.9 - 30.0, 1e-5);
    sim.seconds(8.25);
    assert_near(sim.position(balls[0]), DVec2::new(0.6, 0.8) * 5.097, 0.001);
    assert_eq!((sim.velocity(balls[0]), spin_of(&sim, balls[0])), default());
}

#[test]
fn the_cloth_works_in_pixels_at_the_default_tick_and_not_when_switched_off() {
    let mut sim = Sim::from_text(
        "(cloth: (gravity: 981), balls: [(position: (0, 0), velocity: (200, 0), radius: 3)])",
    );
    let ball = sim.spawned().balls[0];
    sim.switch(CLOTH, false);
    sim.seconds(1.0);
    assert_eq!(sim.velocity(ball).x, 200.0);
    sim.switch(CLOTH, true);
    sim.seconds(16.0);
    assert_within(sim.position(ball).x - 200.0, 49.93 + 142.86_f64.powi(2) / 19.62, 0.001);
}

#[test]
fn a_centre_hit_gives_the_elastic_speed_and_a_high_one_spin_in_proportion() {
    let (sim, ball) = struck(Vec2::ZERO);
    assert_near(sim.velocity(ball), DVec2::new(2.0 * 1.5385, 0.0), 1e-4);
    for height in [-0.5, 0.2, 0.4] {
        let (sim, ball) = struck(vec2(0.0, height));
        assert_within(R * spin_of(&sim, ball).y / sim.velocity(ball).x, 2.5 * height, 1e-6);
        assert_eq!(slip(&sim, ball) < 1e-6, height == 0.4);
    }
}

#[test]
fn side_spin_squirts_the_ball_the_other_way() {
    for (side, degrees) in [(0.25, 1.04), (0.5, 1.89), (-0.5, -1.89)] {
        let (sim, ball) = struck(vec2(side, 0.0));
        assert!((sim.velocity(ball).to_angle().to_degrees() - degrees).abs() < 0.005);
        assert_within(R * spin_of(&sim, ball).z / sim.velocity(ball).length(), 2.5 * side, 1e-6);
    }
}

#[test]
fn a_miscue_goes_askew_with_little_spin_and_no_stroke_has_more_energy_than_its_stick() {
    let (sim, ball) = struck(vec2(0.55, 0.0));
    assert!(sim.velocity(ball).to_angle().to_degrees() > 20.0);
    assert!(R * spin_of(&sim, ball).z < 0.3 * sim.velocity(ball).length());
    for tip in [vec2(0.0, 0.0), vec2(0.3, -0.4), vec2(0.0, -0.51), vec2(-0.7, 0.7), vec2(9.0, 0.0)]
    {
        assert!(struck(tip).0.totals().energy() < 0.5 * 0.567 * 4.0);
    }
}

#[test]
fn a_scenes_cue_is_a_real_stick_if_it_has_a_tip() {
    let (mut sim, balls) =
        on_cloth("cue: (speed: 2, gap: 0.05, tip: (0, -0.4)),", &["position: (0, 0)".into()]);
    sim.seconds(0.05);
    let mut again = Sim::from_text(&PhysicsScene::capture(sim.world()).to_ron().unwrap());
    assert!(spin_of(&sim, balls[0]).y < -70.0);
    sim.seconds(1.0);
    again.seconds(1.0);
    assert_eq!(sim.position(balls[0]), again.position(again.spawned().balls[0]));
}

#[test]
fn a_bad_roll_or_stroke_gets_one_warning_and_harms_no_other_ball() {
    let bad_stroke = CueStroke { direction: Dir2::X, speed: f32::NAN, tip: default() };
    for is_stroke in [false, true] {
        let (mut sim, balls) = on_cloth(
            "",
            &["position: (0, 0)".into(), "position: (-0.2, 0), velocity: (1, 0)".into()],
        );
        if is_stroke {
            sim.insert(balls[0], bad_stroke)
        } else {
            sim.insert(balls[0], Roll(DVec2::NAN))
        }
        assert_eq!(warnings(|| sim.seconds(1.0)).len(), 1);
        assert!(sim.position(balls[1]).is_finite() && spin_of(&sim, balls[1]).is_finite());
    }
}
