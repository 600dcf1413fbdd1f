//! Blocks and joints on each engine: how long they take, and how well they hold.

use crate::{
    engines::{Box2d, ENGINES, Timed, Tuning},
    scenes::{Disc, EARTH, End, Rod, Scene},
    timing::medians,
};
use bevy::math::{Vec2, vec2};
use clap::ValueEnum;

/// The side of the box.
const ROOM: f32 = 140.0;
/// Where ropes hang from. It is near the origin, where an `f32` is fine.
const HOOK: Vec2 = Vec2::splat(16.0);

#[derive(clap::Args)]
pub struct Options {
    /// Which to run [default: all]
    structures: Vec<Structure>,
    /// Skip the peers, for profiling
    #[arg(long)]
    alone: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Structure {
    /// 5,050 unit squares
    Pyramid,
    /// 100 by 100 knots on rods, hung by every eleventh of the top row
    Net,
    /// 30 unit squares, for 60 s
    Tower,
    /// 30 rods that are let go level, for 10 s
    Rope,
    /// The same, with the last ball 1,000 times as heavy
    LoadedRope,
    /// One rod that is let go level, for 60 s
    Pendulum,
    /// Two
    DoublePendulum,
}

pub fn compare(options: &Options, passes: usize) {
    let engines = if options.alone { &ENGINES[..1] } else { &ENGINES[..] };
    let all = Structure::value_variants();
    println!("| Scene | Engine | ms a tick | Time ÷ ours | How it holds |\n|---|---|--:|--:|---|");
    for &structure in if options.structures.is_empty() { all } else { &options.structures } {
        let scene = structure.scene();
        let start = || {
            let in_bevy =
                engines.iter().map(|engine| Box::new(engine.start(&scene, Tuning::DEFAULT)) as _);
            let bare = (!options.alone).then(|| Box::new(Box2d::start(&scene)) as Box<dyn Timed>);
            Vec::from_iter(in_bevy.chain(bare))
        };
        let is_timed = matches!(structure, Structure::Pyramid | Structure::Net);
        let (times, runs) =
            if is_timed { medians(&scene, passes, start) } else { (Vec::new(), start()) };
        let names = engines.iter().map(|engine| engine.name).chain([Box2d::NAME]);
        for (index, (name, mut run)) in names.zip(runs).enumerate() {
            let time = times.get(index).map(|time| format!("{time:.2} | {:.1}", time / times[0]));
            let verdict = structure.verdict(&scene, &mut *run);
            println!("| {structure:?} | {name} | {} | {verdict} |", time.as_deref().unwrap_or("|"));
        }
    }
}

impl Structure {
    fn scene(self) -> Scene {
        let empty = Scene {
            size: Vec2::splat(ROOM),
            gravity: EARTH,
            friction: 0.6,
            warm_up_ticks: 120,
            timed_ticks: 240,
            ..Scene::default()
        };
        let square =
            |column: f32, row: u8| still(vec2(0.5 * ROOM + column, 0.5 + f32::from(row)), 0.5);
        let chain = |links: u8, length: f32| {
            let balls =
                (1..=links).map(|link| still(HOOK + Vec2::X * length * f32::from(link), 0.1));
            let rod = |ball: usize| Rod {
                ball,
                end: ball.checked_sub(1).map_or(End::Fixed(HOOK), End::Ball),
            };
            Scene {
                balls: balls.collect(),
                rods: (0..links.into()).map(rod).collect(),
                ..empty.clone()
            }
        };
        match self {
            Self::Pyramid => {
                let row = |row: u8| {
                    (row..100).map(move |column| {
                        square(f32::from(column) - 0.5 * f32::from(row) - 49.5, row)
                    })
                };
                Scene { balls: (0..100).flat_map(row).collect(), are_squares: true, ..empty }
            }
            Self::Tower => Scene {
                balls: (0..30).map(|row| square(0.0, row)).collect(),
                are_squares: true,
                ..empty
            },
            Self::Net => net(empty),
            Self::Rope => chain(30, 0.5),
            Self::LoadedRope => Scene { load: Some(1000.0), ..chain(30, 0.5) },
            Self::Pendulum => chain(1, 1.0),
            Self::DoublePendulum => chain(2, 1.0),
        }
    }

    /// A run that is not timed has yet to begin.
    fn verdict(self, scene: &Scene, run: &mut dyn Timed) -> String {
        let top = |balls: &[Disc]| balls[balls.len() - 1].position;
        let strains = |balls: Vec<Disc>| {
            let strain =
                |rod: &Rod| 100.0 * (rod.span(&balls) / rod.span(&scene.balls) - 1.0).max(0.0);
            Vec::from_iter(scene.rods.iter().map(strain))
        };
        let worst =
            |strains: &[f32]| strains.iter().copied().max_by(f32::total_cmp).unwrap_or_default();
        match self {
            Self::Pyramid => {
                format!("the top sinks by {:.2}", top(&scene.balls).y - top(&run.balls()).y)
            }
            Self::Tower => {
                run.ticks(3600);
                format!("the top moves by {:.4}", top(&scene.balls).distance(top(&run.balls())))
            }
            Self::Net => {
                let strains = strains(run.balls());
                let mean = strains.iter().sum::<f32>() / strains.len() as f32;
                format!("{mean:.3}% mean stretch, and {:.2}% at worst", worst(&strains))
            }
            Self::Rope | Self::LoadedRope => {
                let after_a_tick = |_| {
                    run.ticks(1);
                    worst(&strains(run.balls()))
                };
                format!(
                    "{:.4}% stretch at worst",
                    worst(&Vec::from_iter((0..600).map(after_a_tick)))
                )
            }
            Self::Pendulum | Self::DoublePendulum => {
                run.ticks(3600);
                // For each unit of mass, above where each ball would hang.
                let energy = |balls: &[Disc]| -> f32 {
                    let of = |(ball, start): (&Disc, &Disc)| {
                        let lowest = HOOK.y - start.position.distance(HOOK);
                        0.5 * ball.velocity.length_squared() - EARTH.y * (ball.position.y - lowest)
                    };
                    balls.iter().zip(&scene.balls).map(of).sum()
                };
                format!(
                    "{:.3}% of the energy is left",
                    100.0 * energy(&run.balls()) / energy(&scene.balls)
                )
            }
        }
    }
}

fn still(position: Vec2, radius: f32) -> Disc {
    Disc { position, velocity: Vec2::ZERO, radius }
}

fn net(mut scene: Scene) -> Scene {
    const SIDE: usize = 100;
    let mut knots = Vec::new();
    for index in 0..SIDE * SIDE {
        let (row, column) = (index / SIDE, index % SIDE);
        let position = vec2(20.0 + column as f32, 130.0 - row as f32);
        let knot = if row == 0 && column % 11 == 0 {
            End::Fixed(position)
        } else {
            scene.balls.push(still(position, 0.2));
            End::Ball(scene.balls.len() - 1)
        };
        knots.push(knot);
        let neighbours =
            [(column > 0).then(|| knots[index - 1]), (row > 0).then(|| knots[index - SIDE])];
        scene.rods.extend(neighbours.into_iter().flatten().filter_map(|other| {
            match (knot, other) {
                (End::Ball(ball), end) | (end, End::Ball(ball)) => Some(Rod { ball, end }),
                _ => None,
            }
        }));
    }
    scene
}
