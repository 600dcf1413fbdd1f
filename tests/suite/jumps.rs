//! A raised stick, balls in the air, and pockets.

use crate::{
    cloth::{R, on_cloth},
    harness::*,
};
use bevy::math::DVec3;

const CUSHION: &str = r#"walls: [(from: (0.3, -9), to: (0.3, 9), material: "pool")],"#;

fn hop(sim: &Sim, ball: Entity) -> Hop {
    sim.get(ball)
}

fn flying(position: (f64, f64), velocity: f64, height: f64, climb: f64) -> String {
    format!("position: {position:?}, velocity: ({velocity}, 0), height: {height}, climb: {climb}")
}

fn run_to_roll(sim: &mut Sim) {
    sim.world().resource_mut::<Cloth>().rolling = 0.0;
    sim.seconds(3.0);
}

/// Checks after each tick that no energy has been gained, and that no two balls overlap.
fn soundly(sim: &mut Sim, balls: &[Entity], ticks: u32) {
    sim.ticks(1);
    for tick in 0..ticks {
        let before = sim.totals().energy();
        sim.ticks(1);
        assert!(sim.totals().energy() <= before + 1e-9, "tick {tick}");
        let centres = Vec::from_iter(
            balls.iter().map(|&ball| sim.position(ball).extend(hop(sim, ball).height)),
        );
        for (index, centre) in centres.iter().enumerate() {
            assert!(
                centres[..index].iter().all(|other| other.distance(*centre) > 2.0 * R - 1e-5),
                "tick {tick}"
            );
        }
    }
}

#[test]
fn a_ball_from_a_raised_stick_ends_rolling_as_its_angular_momentum_says() {
    for (elevation, side, top, degrees, share) in [
        (30.0, 0.4, 0.0, 13.004, 0.63487),
        (60.0, 0.4, -0.2, 49.107, 0.32733),
        (80.0, 0.3, -0.35, 120.833, 0.24577),
    ] {
        let (sin, cos) = f64::to_radians(elevation).sin_cos();
        for (speed, sliding) in [(1.0, 0.2), (3.0, 0.2), (3.0, 0.5)] {
            let spin = DVec3::new(side * sin, top, side * cos) * 2.5 * speed / R;
            let fields = format!(
                "{}, spin: {:?}",
                flying((0.0, 0.0), speed * cos, 0.0, -speed * sin),
                <(f64, f64, f64)>::from(spin)
            );
            let (mut sim, balls) = on_cloth("", &[fields]);
            sim.world().resource_mut::<Cloth>().sliding = sliding;
            run_to_roll(&mut sim);
            let velocity = sim.velocity(balls[0]);
            assert!((velocity.to_angle().to_degrees() + degrees).abs() < 0.001, "{velocity}");
            assert_within(velocity.length() / speed, share, 1e-4);
            assert_eq!(hop(&sim, balls[0]), default());
        }

        // A real stick gives that, turned by its squirt about the axis that is square to it.
        let tip = Tip::at(vec2(side as f32, top as f32)).raised(elevation as f32);
        let blow = CueStroke { direction: Dir2::X, speed: 2.0, tip }.blow(R, 0.17);
        let up = DVec3::new(sin, 0.0, cos);
        let squirt =
            (2.5 * side * (1.0 - side * side).sqrt()).atan2(31.0 + 2.5 * (1.0 - side * side));
        let unsquirted = |vector: DVec3| vector.rotate_axis(up, -squirt) / blow.velocity.length();
        assert!(unsquirted(blow.velocity).distance(DVec3::new(cos, 0.0, -sin)) < 1e-6);
        assert!(
            unsquirted(blow.spin * R).distance(2.5 * DVec3::new(side * sin, top, side * cos))
                < 1e-6
        );
    }
}

#[test]
fn a_centre_hit_at_45_degrees_jumps_as_far_as_it_should_and_its_hops_end() {
    let cue = format!("cue: (speed: {}, elevation: 45),", 4.0 / 1.5385);
    let (mut sim, balls) = on_cloth(&cue, &["position: (0, 0)".into()]);
    let (mut highest, mut landings) = (0.0_f64, Vec::new());
    for _ in 0..600 {
        let before = hop(&sim, balls[0]);
        sim.ticks(1);
        let now = hop(&sim, balls[0]);
        highest = highest.max(now.height);
        landings.extend((before.climb < 0.0 && now.climb >= 0.0).then(|| sim.position(balls[0]).x));
    }
    assert_within(highest, 0.1468, 0.001);
    assert_within(landings[0], 0.699, 0.007);
    assert!((5..12).contains(&landings.len()) && hop(&sim, balls[0]) == default(), "{landings:?}");
}

#[test]
fn a_ball_passes_over_another_only_if_there_is_a_gap() {
    for (gap, touches) in [(1e-3, false), (-1e-3, true)] {
        // It is at the top of its flight as it passes, after a tenth of a second.
        let start = 2.0 * R + gap - 0.5 * G * 0.01;
        let (mut sim, balls) =
            on_cloth("", &[flying((-0.3, 0.0), 3.0, start, 0.1 * G), "position: (0, 0)".into()]);
        soundly(&mut sim, &balls, 100);
        assert_eq!(!sim.hits().is_empty(), touches);
        assert_eq!(sim.position(balls[1]) != DVec2::ZERO, touches);
        assert!(sim.position(balls[0]).x > 0.25);
    }
}

#[test]
fn a_ball_that_lands_on_another_drives_it_into_the_slate() {
    let (mut sim, balls) =
        on_cloth("", &[flying((-R, 0.0), 0.0, 0.15, 0.0), "position: (0, 0)".into()]);
    let mut highest = 0.0_f64;
    for _ in 0..60 {
        soundly(&mut sim, &balls, 4);
        highest = highest.max(hop(&sim, balls[1]).height);
    }
    assert!(highest > 1e-3, "it should rebound, but rose by {highest}");
    assert!(sim.position(balls[1]).x > 0.05 && sim.position(balls[0]).x < -0.05);
}

#[test]
fn a_ball_that_is_dropped_into_a_ring_of_others_sinks_into_none() {
    let ring = (0..3).map(|third| DVec2::from_angle(f64::from(third) * 2.094) * 1.156 * R);
    let mut fields = Vec::from_iter(ring.map(|at| format!("position: {:?}", (at.x, at.y))));
    for height in [1.64 * R, 0.3] {
        fields.push(flying((0.0, 0.0), 0.0, height, 0.0));
        let (mut sim, balls) = on_cloth("", &fields);
        soundly(&mut sim, &balls, 700);
        fields.pop();
    }
}

#[test]
fn a_ball_hops_off_a_cushion_or_clears_it_but_never_clears_a_plain_wall() {
    let run = |walls: &str, height: f64| {
        let (mut sim, balls) = on_cloth(walls, &[flying((0.24, 0.0), 3.0, height, 0.1)]);
        soundly(&mut sim, &balls, 12);
        (sim.velocity(balls[0]).x, hop(&sim, balls[0]).climb)
    };
    let [low, middling, high] = [0.002, 0.02, 0.045].map(|height| run(CUSHION, height));
    assert!(low.0 < -2.0 && low.1 < 0.2, "{low:?}");
    assert!(middling.0 < 0.0 && middling.1 > 1.0, "{middling:?}");
    assert_eq!(high.0, 3.0);
    assert!(run("walls: [(from: (0.3, -9), to: (0.3, 9))],", 0.3).0 < -2.0);
}

fn on_table(cloth: &str, ball: &str) -> (Sim, Entity) {
    let sim = Sim::from_text(&format!(
        r#"(tick_hz: 512, cloth: ({cloth}), {CUSHION} balls: [({ball}, radius: {R}, material: "pool")])"#
    ));
    let ball = sim.spawned().balls[0];
    (sim, ball)
}

fn is_parked(sim: &mut Sim, ball: Entity) -> bool {
    sim.world().entity(ball).contains::<Parked>()
}

#[test]
fn a_slow_ball_drops_into_a_hole_and_a_fast_one_comes_out_unless_jumps_are_off() {
    let hole = "pockets: [(centre: (-0.2, 0), radius: 0.06)]";
    for (speed, jumps, pockets, drops) in [
        (0.4, true, true, true),
        (3.0, true, true, false),
        (3.0, false, true, true),
        (0.4, true, false, false),
    ] {
        let (mut sim, ball) = on_table(hole, &flying((-0.1, 0.0), -speed, 0.0, 0.0));
        sim.switch(JUMPS, jumps);
        sim.switch(POCKETS, pockets);
        soundly(&mut sim, &[ball], if drops { 5 } else { 512 });
        sim.seconds(1.0);
        assert_eq!(is_parked(&mut sim, ball), drops, "{speed} m/s");
        let position = sim.position(ball);
        assert_eq!(sim.world().resource::<TableTop>().pocket_under(position), drops.then_some(0));
    }
}

#[test]
fn a_ball_bounces_on_the_rail_and_falls_off_the_table() {
    let rails = "rails: (bed: (min: (-1, -1), max: (0.3, 1)), width: 0.15, height: 0.635)";
    let (mut sim, ball) = on_table(rails, &flying((0.25, 0.0), 0.8, 0.1, 0.0));
    sim.seconds(0.14);
    assert!(hop(&sim, ball).height > 0.036 && hop(&sim, ball).climb > 0.0);
    sim.seconds(1.0);
    assert!(is_parked(&mut sim, ball) && sim.position(ball).x > 0.45);
}

#[test]
fn with_jumps_off_a_raised_stick_still_swerves_a_ball_that_stays_down() {
    let (mut sim, balls) =
        on_cloth("cue: (speed: 2, elevation: 60, tip: (0.4, 0)),", &["position: (0, 0)".into()]);
    sim.switch(JUMPS, false);
    sim.ticks(5);
    assert_eq!(hop(&sim, balls[0]), default());
    run_to_roll(&mut sim);
    assert!(sim.velocity(balls[0]).to_angle().to_degrees() < -25.0);
}

#[test]
fn a_scene_that_is_saved_in_mid_air_carries_on_to_the_same_bits() {
    let table = "pockets: [(centre: (0.36, 0.5), radius: 0.06)], bounce: 0.5, cushion_fade: 0.3,
        rails: (bed: (min: (-1, -1), max: (0.3, 1)), width: 0.15, height: 0.635)";
    let (mut sim, ball) = on_table(table, &flying((0.2, 0.0), 1.0, 0.03, 0.3));
    for _ in 0..8 {
        sim.ticks(17);
        let mut again = sim.reopened();
        let copy = again.spawned().balls[0];
        sim.ticks(9);
        again.ticks(9);
        assert_eq!(
            (sim.position(ball), hop(&sim, ball)),
            (again.position(copy), hop(&again, copy))
        );
    }
}

#[test]
fn bad_heights_sticks_and_tables_are_refused_or_warned_of_once() {
    for (text, words) in [
        ("balls: [(position: (0, 0), radius: 1, height: 2)]", "no `cloth`"),
        ("cloth: (bounce: 2)", "from 0 to 1"),
        ("cue: (speed: 1, elevation: 100), balls: [(position: (0, 0), radius: 1)]", "from 0 to 90"),
        ("cloth: (pockets: [(centre: (0, 0), radius: -1)])", "above zero"),
    ] {
        let error = format!("({text})").parse::<PhysicsScene>().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let (mut sim, balls) = on_cloth("", &[flying((0.0, 0.0), 1.0, 0.1, 0.0)]);
    sim.insert(balls[0], Hop { height: f64::NAN, climb: 0.0 });
    assert_eq!(warnings(|| sim.seconds(0.1)).len(), 1);
    sim.world().insert_resource(TableTop {
        pockets: vec![Hole { centre: Vec2::NAN, radius: 1.0 }],
        rails: None,
    });
    assert_eq!(warnings(|| sim.seconds(0.1)).len(), 1);
    assert!(sim.position(balls[0]).x > 0.15);
}
