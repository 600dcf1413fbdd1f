//! How our time and memory change with the number of balls, their order, their company and threads.

use crate::{
    engines::{self, ENGINES, Run, Timed, Tuning},
    scenes::{EARTH, Kind, Scene},
    timing::{median, medians},
};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use std::{io, process::Command};

const USUAL: u32 = 10_000;
const LARGE: u32 = 100_000;

fn start(scene: &Scene) -> Run {
    ENGINES[0].start(scene, Tuning::DEFAULT)
}

pub fn compare(passes: usize) -> io::Result<()> {
    println!("| This | Against | ms | ms | Ratio |");
    println!("|---|---|--:|--:|--:|");
    let row = |names: [&str; 2], times: &[f64]| {
        println!(
            "| {} | {} | {:.2} | {:.2} | {:.2} |",
            names[0],
            names[1],
            times[0],
            times[1],
            times[0] / times[1]
        );
    };
    let time = |scene: &Scene, runs: &dyn Fn() -> Vec<Run>| {
        medians(scene, passes, || runs().into_iter().map(|run| Box::new(run) as _).collect()).0
    };
    let [gas, pile] = [Kind::Gas, Kind::Pile].map(|kind| Scene::new(kind, USUAL));
    let [large_gas, large_pile] = [Kind::Gas, Kind::Pile].map(|kind| Scene::new(kind, LARGE));

    let mut shuffled = pile.clone();
    shuffled.balls.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(3));
    row(
        ["The pile, spawned in shuffled order", "in order"],
        &time(&pile, &|| vec![start(&shuffled), start(&pile)]),
    );
    row(
        ["The gas, with three balls at rest", "alone"],
        &time(&gas, &|| vec![with_company(&gas), start(&gas)]),
    );
    row(["Gas 100,000", "10,000"], &time(&gas, &|| vec![start(&large_gas), start(&gas)]));
    let times = time(&pile, &|| vec![start(&large_pile), start(&pile), sleeping(&large_pile)]);
    row(["Pile 100,000", "10,000"], &times);
    row(["That pile asleep, and 100 balls awake", "all awake"], &[times[2], times[0]]);

    let mut by_threads = [Vec::new(), Vec::new()];
    for _ in 0..passes {
        for (threads, times) in ["1", "2"].into_iter().zip(&mut by_threads) {
            times.push(number_from(&["pile-time", threads])?);
        }
    }
    row(["The pile on one thread", "two"], &by_threads.map(median));
    for kind in ["gas", "pile"] {
        println!(
            "\nThe {kind} of 100,000 takes {} bytes a ball.",
            number_from(&["memory", kind, &LARGE.to_string()])?
        );
    }
    Ok(())
}

/// Three balls on a shelf outside the box, under a gravity that the gas does not feel.
fn with_company(gas: &Scene) -> Run {
    let mut run = start(gas);
    let world = run.app.world_mut();
    world.spawn(Wall::new(vec2(-50.0, 0.0), vec2(-30.0, 0.0)));
    for x in [-45.0, -40.0, -35.0] {
        world.spawn((
            Ball::new(0.5),
            Transform::from_xyz(x, 0.5, 0.0),
            Surface::new(0.0, 0.3),
            Weighted,
        ));
    }
    let pull = |mut balls: Query<&mut Forces, With<Weighted>>| {
        balls.iter_mut().for_each(|mut forces| forces.acceleration += EARTH);
    };
    run.app.add_behaviour(
        Behaviour::new(BehaviourId::new("weight"), PhysicsSystems::Forces, ""),
        pull,
    );
    run
}

#[derive(Component)]
struct Weighted;

/// The pile once it sleeps, and a hundred balls that bounce for ever outside its box.
fn sleeping(pile: &Scene) -> Run {
    let mut run = start(&Scene { may_sleep: true, ..pile.clone() });
    let stats = |run: &Run| run.app.world().resource::<PhysicsStats>().clone();
    for _ in 0..100 {
        if stats(&run).asleep < pile.balls.len() {
            run.ticks(60);
        }
    }
    println!("| ({} of that pile sleep) | | | | |", stats(&run).asleep);
    let world = run.app.world_mut();
    world.spawn(Wall::new(vec2(-300.0, 0.0), vec2(-30.0, 0.0)));
    for index in 0..100_u8 {
        world
            .spawn((Ball::new(0.5), Transform::from_xyz(-40.0 - 2.0 * f32::from(index), 9.0, 0.0)));
    }
    run
}

/// What this program prints when it is run afresh with these arguments.
fn number_from(arguments: &[&str]) -> io::Result<f64> {
    let output = Command::new(std::env::current_exe()?).args(arguments).output()?.stdout;
    String::from_utf8_lossy(&output).trim().parse().map_err(io::Error::other)
}

/// The pile's milliseconds a tick. A process has one pool, so each count of threads needs its own.
pub fn print_pile_time(threads: usize) {
    engines::compute_on(threads).task_pool_options.create_default_pools();
    let scene = Scene::new(Kind::Pile, USUAL);
    println!("{}", medians(&scene, 1, || vec![Box::new(start(&scene))]).0[0]);
}

/// How much more of this process is resident after a run than after one of a few balls, for each ball.
pub fn print_memory(kind: Kind, count: u32) {
    let scenes = [Scene::new(kind, 100), Scene::new(kind, count)];
    let resident = scenes.each_ref().map(|scene| {
        let mut run = start(scene);
        run.ticks(scene.warm_up_ticks);
        memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
    });
    println!("{}", resident[1].saturating_sub(resident[0]) / count as usize);
}
