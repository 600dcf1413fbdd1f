//! Scenes that ask too much of the solver: how slow they get, and what the diagnostics say.

use crate::{
    engines::{ENGINES, Run, Tuning},
    scenes::{Disc, Kind, Scene},
};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

const TICKS: u32 = 300;

pub fn time_all() {
    println!("| Scene | Mean ms | Worst ms | Most `impacts` | `substeps` | `held` | `crowded` |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let gas = Scene::new(Kind::Gas, 10_000);
    let still = |position, radius| Disc { position, velocity: Vec2::ZERO, radius };

    let balls = vec![still(0.5 * gas.size, 0.5); 10_000];
    time("10,000 balls on one point", start(&Scene { balls, ..gas.clone() }), |_| {});

    let mut giant = Scene { size: vec2(1300.0, 1100.0), ..gas.clone() };
    giant.balls.push(Disc { velocity: vec2(-20.0, -20.0), ..still(Vec2::splat(560.0), 500.0) });
    time("Gas 10,000, and a ball 1,000 times the size", start(&giant), |_| {});

    let mut stray = gas.clone();
    stray.size.x = 2e9;
    stray.balls.push(still(vec2(1e9, 1.0), 0.5));
    time("Gas 10,000, and a stray at 1e9", start(&stray), |_| {});

    let mut wild = gas.clone();
    wild.balls.iter_mut().for_each(|ball| ball.velocity *= 1e4);
    time("Gas 10,000 at 10,000 times its speed", start(&wild), |_| {});

    let one = Scene { balls: vec![still(vec2(2.0, 5.0), 0.5)], ..gas };
    let mut crush = start(&one);
    let press = Wall::new(vec2(4.0, 0.0), vec2(4.0, 10.0));
    crush.app.world_mut().spawn((press, Velocity(Vec2::NEG_X)));
    time("An elastic ball crushed by a moving wall", crush, |_| {});

    let dull = Scene { restitution: 0.01, ..Scene::new(Kind::Gas, 1000) };
    time("1,000 nearly inelastic balls in a box that shrinks too far", start(&dull), |world| {
        for mut arena in world.query::<&mut Arena>().iter_mut(world) {
            arena.bounds.max -= 0.13;
        }
    });
}

fn start(scene: &Scene) -> Run {
    ENGINES[0].start(scene, Tuning::DEFAULT)
}

fn time(name: &str, mut run: Run, before_each_tick: impl Fn(&mut World)) {
    let (mut total, mut worst, mut most) = (0.0, 0.0_f64, [0; 4]);
    for _ in 0..TICKS {
        before_each_tick(run.app.world_mut());
        let milliseconds = run.ticks(1).as_secs_f64() * 1e3;
        (total, worst) = (total + milliseconds, worst.max(milliseconds));
        let stats = run.app.world().resource::<PhysicsStats>();
        let counts = [stats.impacts, stats.substeps as usize, stats.held, stats.crowded];
        most = std::array::from_fn(|index| most[index].max(counts[index]));
    }
    let (mean, [impacts, substeps, held, crowded]) = (total / f64::from(TICKS), most);
    println!("| {name} | {mean:.1} | {worst:.1} | {impacts} | {substeps} | {held} | {crowded} |");
}
