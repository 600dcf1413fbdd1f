//! Scenes that ask too much of the solver: how slow they get, and what the diagnostics say.

use crate::{
    engines::{ENGINES, Run, Timed, Tuning},
    scenes::{Disc, Kind, Scene},
};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;
use std::f32::consts::TAU;

const TICKS: u32 = 120;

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

    for factor in [10.0, 100.0, 1e4] {
        let mut wild = gas.clone();
        wild.balls.iter_mut().for_each(|ball| ball.velocity *= factor);
        time(&format!("Gas 10,000 at {factor} times its speed"), start(&wild), |_| {});
    }

    let one = Scene { balls: vec![still(vec2(2.0, 5.0), 0.5)], ..gas };
    let mut crush = start(&one);
    let press = Wall::new(vec2(4.0, 0.0), vec2(4.0, 10.0));
    crush.app.world_mut().spawn((press, Velocity(3.0 * Vec2::NEG_X)));
    time("An elastic ball crushed by a moving wall", crush, |_| {});

    let dull = Scene { restitution: 0.01, ..Scene::new(Kind::Gas, 1000) };
    let mut shrinking = start(&dull);
    shrinking
        .app
        .world_mut()
        .spawn(Arena::new(Rect::from_corners(Vec2::ZERO, dull.size), Surface::new(0.01, 0.0)));
    time("1,000 nearly inelastic balls in a box that shrinks too far", shrinking, |world| {
        for mut arena in world.query::<&mut Arena>().iter_mut(world) {
            arena.bounds.max -= 0.33;
        }
    });
    time_walls();
}

fn time_walls() {
    time("One ball above 100,000 tiles", start(&Scene::new(Kind::Tiles, 100_000)), |_| {});

    let mut lanes = Scene { size: vec2(21_000.0, 1000.0), ..Scene::new(Kind::Gas, 100) };
    for (ball, index) in lanes.balls.iter_mut().zip(0_u8..) {
        ball.position = vec2(1501.0 + 100.0 * f32::from(index), 500.0);
    }
    let mut diagonal = start(&lanes);
    let foot = |index: u16| vec2(2.0 * f32::from(index), 0.0);
    diagonal
        .app
        .world_mut()
        .spawn_batch((0..10_000).map(|index| Wall::new(foot(index), foot(index) + 1000.0)));
    time("100 balls among 10,000 long diagonal walls", diagonal, |_| {});

    let heap = Scene { size: Vec2::splat(24.0), ..Scene::new(Kind::Pile, 100) };
    let within = |centre: Vec2| {
        let site =
            |index: u8| centre + 1.1 * (vec2((index % 10).into(), (index / 10).into()) - 4.5);
        let balls =
            (0..100).map(|index| Disc { position: site(index), velocity: Vec2::ZERO, radius: 0.5 });
        start(&Scene { balls: balls.collect(), ..heap.clone() })
    };
    let circle = |points: u32| {
        let point = |index| 11.0 * Vec2::from_angle(TAU * index as f32 / points as f32);
        (
            Chain::closed(Vec::from_iter((0..points).map(point))),
            Transform::from_xyz(12.0, 12.0, 0.0),
        )
    };
    for (points, spin) in [(1000, 0.0), (100_000, 0.0), (48, 0.0), (48, 30.0)] {
        let mut bowl = within(Vec2::splat(12.0));
        bowl.app.world_mut().spawn((circle(points), Spin(spin)));
        time(&format!("100 balls in a drum of {points} points, at {spin} rad/s"), bowl, |_| {});
    }
}

fn start(scene: &Scene) -> Run {
    ENGINES[0].start(scene, Tuning::DEFAULT)
}

fn time(name: &str, mut run: Run, before_each_tick: impl Fn(&mut World)) {
    let (mut total, mut worst, mut most) = (0.0, 0.0_f64, [0; 4]);
    // This one takes in the scene.
    run.ticks(1);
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
