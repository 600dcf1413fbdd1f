//! Follow, draw, throw and cushions, and agreement with pooltool.

use crate::{
    cloth::{R, on_cloth},
    harness::*,
};

const IDEAL: &str = "restitution: 1, friction: 0";

/// The cue ball is a hair from contact, going along +x with this share of a natural roll.
fn cut(speed: f64, roll: f64, offset: f64, surface: &str) -> (Sim, Vec<Entity>) {
    let along = (4.0 - offset * offset).sqrt() * R + 1e-7;
    let cue_ball = format!(
        "position: (0, 0), velocity: ({speed}, 0), spin: (0, {}, 0), {surface}",
        roll * speed / R
    );
    on_cloth("", &[cue_ball, format!("position: ({along}, {}), {surface}", offset * R)])
}

/// Runs until both balls roll, with nothing to slow them after that.
fn settle(sim: &mut Sim) {
    sim.world().resource_mut::<Cloth>().rolling = 0.0;
    sim.seconds(1.0);
}

#[test]
fn a_full_hit_stuns_follows_or_draws() {
    for roll in [0.0, 1.0, -1.0] {
        let (mut sim, balls) = cut(2.0, roll, 0.0, IDEAL);
        settle(&mut sim);
        assert_near(sim.velocity(balls[0]), DVec2::X * roll * 4.0 / 7.0, 0.01);
        assert_near(sim.velocity(balls[1]), DVec2::X * 10.0 / 7.0, 0.01);
    }
}

#[test]
fn a_rolling_cue_ball_turns_by_about_thirty_degrees() {
    for (offset, degrees) in [(1.5, 27.27), (1.0, 33.67), (0.5, 27.63)] {
        let (mut sim, balls) = cut(2.0, 1.0, offset, IDEAL);
        settle(&mut sim);
        assert!((sim.velocity(balls[0]).to_angle().to_degrees() + degrees).abs() < 0.01);
    }
}

#[test]
fn a_half_ball_stun_throws_the_object_ball_more_the_slower_it_is() {
    for (speed, degrees) in [(0.447, 4.72), (1.341, 3.55), (3.129, 1.70)] {
        let (mut sim, balls) = cut(speed, 0.0, 1.0, "restitution: 1");
        settle(&mut sim);
        let throw = 30.0 - sim.velocity(balls[1]).to_angle().to_degrees();
        assert!((throw - degrees).abs() < 0.1, "{throw} at {speed}");
    }
}

#[test]
fn a_touch_at_ten_millimetres_a_second_rebounds() {
    let (mut sim, balls) = cut(0.01, 1.0, 0.0, "");
    sim.ticks(1);
    assert!(sim.hits().len() == 1 && sim.velocity(balls[1]).x > 0.007);
    let (mut sim, _) = into_rail(0.01, 0.0, 1.0, 0.0);
    sim.ticks(1);
    assert!(sim.hits().len() == 1 && sim.hits()[0].after[0].x < -0.007);
}

/// The rail is just ahead along +x. `degrees` is from square on, toward +y.
fn into_rail(speed: f64, degrees: f64, roll: f64, side: f64) -> (Sim, Entity) {
    let rail = format!("walls: [(from: ({0}, -9), to: ({0}, 9), material: \"pool\")],", R + 1e-7);
    let velocity = DVec2::from_angle(degrees.to_radians()) * speed;
    let spin = (velocity.perp() * roll).extend(side * speed) / R;
    let (sim, balls) = on_cloth(
        &rail,
        &[format!(
            "position: (0, 0), velocity: {:?}, spin: {:?}",
            <(f64, f64)>::from(velocity),
            <(f64, f64, f64)>::from(spin)
        )],
    );
    (sim, balls[0])
}

#[test]
fn a_rail_returns_most_of_a_rolling_balls_speed_and_answers_to_side_spin() {
    for speed in [0.5, 1.5, 4.0] {
        let (mut sim, ball) = into_rail(speed, 0.0, 1.0, 0.0);
        sim.ticks(1);
        assert!((0.7..0.85).contains(&(-sim.velocity(ball).x / speed)));
    }
    let [running, plain, reverse] = [-1.0, 0.0, 1.0].map(|side| {
        let (mut sim, ball) = into_rail(1.5, 30.0, 1.0, side);
        sim.ticks(1);
        sim.velocity(ball).angle_to(DVec2::NEG_X).to_degrees()
    });
    assert!(running > plain + 5.0 && plain > reverse + 2.0, "{running}, {plain}, {reverse}");
}

#[test]
fn no_rail_adds_energy_whatever_the_spin() {
    let mut rng = PhysicsRng::seeded(1);
    for _ in 0..60 {
        let [speed, degrees, roll, side] = [(0.1, 16.0), (-88.0, 88.0), (-4.0, 4.0), (-4.0, 4.0)]
            .map(|(low, high)| rng.between(low, high).into());
        let (mut sim, ball) = into_rail(speed, degrees, roll, side);
        sim.switch(CLOTH, false);
        let before = sim.totals().energy();
        sim.ticks(2);
        assert!(sim.velocity(ball).x < 0.0 && sim.totals().energy() < before);
    }
}

#[test]
fn each_ball_of_pooltools_shots_stops_within_5_mm_and_1_percent() {
    let lines =
        include_str!("../data/pooltool_shots.txt").lines().filter(|line| !line.starts_with('#'));
    // All at once, a hundred metres apart.
    let numbers = (0_u8..).zip(lines).map(|(shot, line)| {
        (
            100.0 * f64::from(shot),
            line.split_whitespace().map(|it| it.parse().unwrap()).collect::<Vec<f64>>(),
        )
    });
    let rows: Vec<_> = numbers
        .flat_map(|(shift, both)| [(shift, both[..9].to_vec()), (shift, both[9..].to_vec())])
        .collect();
    let fields = |(shift, it): &(f64, Vec<f64>)| {
        format!(
            "position: ({}, {}), velocity: {:?}, spin: {:?}",
            it[0] + shift,
            it[1],
            (it[2], it[3]),
            (it[4], it[5], it[6])
        )
    };
    let (mut sim, balls) = on_cloth("", &rows.iter().map(fields).collect::<Vec<_>>());
    sim.clock().set_speed(16.0);
    sim.seconds(2.0);
    assert_eq!((balls.len(), sim.top_speed(&balls)), (48, 0.0));
    for (ball, (shift, it)) in balls.into_iter().zip(rows) {
        let (start, rest) = (DVec2::new(it[0], it[1]), DVec2::new(it[7], it[8]));
        assert_near(
            sim.position(ball) - shift * DVec2::X,
            rest,
            0.005 + 0.01 * start.distance(rest),
        );
    }
}

#[test]
fn a_snooker_cushion_follows_mathavans_model_within_a_degree_and_two_percent() {
    let lines =
        include_str!("../data/cushion_rebounds.txt").lines().filter(|line| !line.starts_with('#'));
    assert_eq!(lines.clone().count(), 24);
    for line in lines {
        let it: Vec<f64> = line.split_whitespace().map(|it| it.parse().unwrap()).collect();
        // The cloth has no weight to slow the ball by, but the cushion presses the ball onto it.
        let mut sim = Sim::from_text(&format!(
            r#"(tick_hz: 512, cloth: (sliding: 0.212, gravity: 0, spin_decay: 0),
                walls: [(from: (-9, 0.0263), to: (9, 0.0263), material: "snooker")],
                balls: [(position: (0, 0), radius: 0.02625, material: "snooker", velocity: {:?}, spin: {:?})])"#,
            (it[0], it[1]),
            (it[2], it[3], it[4]),
        ));
        let ball = sim.spawned().balls[0];
        assert_within(sim.mass(ball), 0.1406, 1e-5);
        sim.ticks(2);
        let (ours, theirs) = (sim.velocity(ball), DVec2::new(it[5], it[6]));
        assert!(ours.angle_to(theirs).abs().to_degrees() < 1.0, "{ours} for {line}");
        assert_within(ours.length(), theirs.length(), 0.02);
        let spin = sim.get::<Roll>(ball).extend(sim.spin(ball));
        let miss = spin.distance(bevy::math::DVec3::from_slice(&it[7..])) * 0.02625;
        assert!(miss < 0.03 * it[0].hypot(it[1]), "{spin} for {line}");
    }
}
