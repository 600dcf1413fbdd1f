//! Cases with a known answer.

use crate::{
    engines::{ENGINES, Engine, Timed, Tuning},
    quality::Quality,
    scenes::{Disc, EARTH, Kind, Scene, TICK_HZ},
};
use bevy::math::{Vec2, vec2};

/// In metres.
const POOL_RADIUS: f32 = 0.028575;
const MINUTE: u32 = 60 * TICK_HZ as u32;

struct Case {
    name: &'static str,
    right: f64,
    unit: &'static str,
    measure: fn(&'static Engine, Tuning) -> f64,
}

const CASES: [Case; 5] = [
    Case {
        name: "Gas 1,000: energy left after 60 s",
        right: 100.0,
        unit: "%",
        measure: |engine, tuning| energy_left(engine, tuning, &Scene::new(Kind::Gas, 1000)),
    },
    Case {
        name: "Ball dropped 5 m: energy left after 60 s",
        right: 100.0,
        unit: "%",
        measure: drop_ball,
    },
    Case {
        name: "Half-ball cut at 2 m/s: worst angle error",
        right: 0.0,
        unit: "°",
        measure: |engine, tuning| worst_cut(engine, tuning, 2.0),
    },
    Case {
        name: "The same at 10 m/s",
        right: 0.0,
        unit: "°",
        measure: |engine, tuning| worst_cut(engine, tuning, 10.0),
    },
    Case { name: "Cradle at 2 m/s: the last ball's speed", right: 2.0, unit: "", measure: cradle },
];

pub fn compare() {
    println!("| | Right | Ours | Avian | Avian at its best | Rapier | Rapier at its best |");
    println!("|---|--:|--:|--:|---|--:|---|");
    for Case { name, right, unit, measure } in CASES {
        let show = |value: f64| {
            if value.is_finite() { format!("{value:.3}{unit}") } else { "misses".into() }
        };
        print!("| {name} | {right}{unit} | {} |", show(measure(&ENGINES[0], Tuning::DEFAULT)));
        for peer in &ENGINES[1..] {
            let results = Tuning::ALL.map(|tuning| (measure(peer, tuning), tuning.name));
            let error = |result: &(f64, _)| (result.0 - right).abs();
            let best =
                results.iter().min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(&results[0]);
            print!(" {} | {} ({}) |", show(results[0].0), show(best.0), best.1);
        }
        println!();
    }
    let large = energy_left(&ENGINES[0], Tuning::DEFAULT, &Scene::new(Kind::Gas, 10_000));
    println!("\nOur Gas 10,000 has {large:.4}% of its energy left after 60 s.");
}

fn after(ticks: u32, engine: &'static Engine, tuning: Tuning, scene: &Scene) -> Vec<Disc> {
    let mut run = engine.start(scene, tuning);
    run.ticks(ticks);
    run.balls()
}

fn energy_left(engine: &'static Engine, tuning: Tuning, scene: &Scene) -> f64 {
    100.0 * Quality::of(scene, &after(MINUTE, engine, tuning, scene)).energy_left
}

fn drop_ball(engine: &'static Engine, tuning: Tuning) -> f64 {
    let ball = Disc { position: vec2(5.0, 5.5), velocity: Vec2::ZERO, radius: 0.5 };
    let scene = Scene { gravity: EARTH, size: vec2(10.0, 100.0), ..elastic(vec![ball]) };
    energy_left(engine, tuning, &scene)
}

/// In degrees, over 20 starts that spread the impact across a tick. It is infinite if one misses.
fn worst_cut(engine: &'static Engine, tuning: Tuning, speed: f32) -> f64 {
    let travel = speed / TICK_HZ as f32;
    let error = |start: u8| {
        let gap = 4.0 * POOL_RADIUS + travel * (3.0 + f32::from(start) / 20.0);
        let balls = vec![pool_ball(vec2(-gap, 0.0), speed), pool_ball(vec2(0.0, POOL_RADIUS), 0.0)];
        let heading = after(12, engine, tuning, &elastic(balls))[1].velocity.as_dvec2();
        if heading.length() < 1e-3 {
            f64::INFINITY
        } else {
            (heading.to_angle().to_degrees() - 30.0).abs()
        }
    };
    (0..20).map(error).fold(0.0, f64::max)
}

/// One pool ball strikes a touching row of four.
fn cradle(engine: &'static Engine, tuning: Tuning) -> f64 {
    let row =
        (0..4_u8).map(|index| pool_ball(vec2(2.0 * POOL_RADIUS * f32::from(index), 0.0), 0.0));
    let balls = [pool_ball(vec2(-0.2, 0.0), 2.0)].into_iter().chain(row).collect();
    after(30, engine, tuning, &elastic(balls))[4].velocity.x.into()
}

fn pool_ball(from_centre: Vec2, speed: f32) -> Disc {
    Disc { position: from_centre + 2.0, velocity: vec2(speed, 0.0), radius: POOL_RADIUS }
}

fn elastic(balls: Vec<Disc>) -> Scene {
    Scene { balls, size: Vec2::splat(6.0), restitution: 1.0, ..Scene::default() }
}
