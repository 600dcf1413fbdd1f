//! Prints a hash of each of a few runs. Built as wasm, it lets `web/tests/core.test.js` make the
//! same runs, so that a difference between processors shows without a build of Bevy.

use physics_toy_core::{Ball, DVec2, Id, LaneWidth, Surface, Wall, WallMotion, WallShape, World};
use xxhash_rust::xxh3::Xxh3;

const TICK: f64 = 1.0 / 64.0;
const TICKS: u32 = 640;

/// Half the side of the box that holds every run.
const REACH: f64 = 12.0;

struct Run {
    name: &'static str,
    gravity: f64,
    surface: Surface,
    /// Of a paddle that turns among the balls, in radians a second.
    stirring: f64,
}

const RUNS: [Run; 4] = [
    Run { name: "gas", gravity: 0.0, surface: Surface::new(1.0, 0.0), stirring: 0.0 },
    Run { name: "pile", gravity: 9.81, surface: Surface::new(0.2, 0.3), stirring: 0.0 },
    Run { name: "smooth pile", gravity: 9.81, surface: Surface::new(0.6, 0.0), stirring: 0.0 },
    Run { name: "stirred pile", gravity: 9.81, surface: Surface::new(0.3, 0.5), stirring: 1.0 },
];

fn main() {
    for (index, run) in RUNS.iter().enumerate() {
        println!("{:016x} {}", hash_of_run(index, false), run.name);
    }
}

/// The hash of where a run leaves its balls. It panics if the solver makes one non-finite.
#[expect(
    unsafe_code,
    reason = "wasm exports only unmangled names, and no other symbol has this one"
)]
#[unsafe(no_mangle)]
pub extern "C" fn hash_of_run(index: usize, is_scalar: bool) -> u64 {
    let run = &RUNS[index];
    let mut world = World::default();
    world.set_lane_width(if is_scalar { LaneWidth::Scalar } else { LaneWidth::Widest });
    world.allow_sleep(true);
    world.walls_mut().set(id(1, 0), &sides(run)).expect("the box is sound");
    world.set_gravity(DVec2::NEG_Y * run.gravity).expect("gravity is finite");
    let add = |index| world.add_ball(ball(run, index)).expect("the ball is sound");
    let balls: Vec<_> = (0..300).map(add).collect();
    for tick in 0..TICKS {
        if run.stirring != 0.0 {
            world.walls_mut().set(id(2, 0), &[paddle(run, tick)]).expect("the paddle is sound");
        }
        world.step(TICK);
    }
    let mut hash = Xxh3::new();
    for ball in balls.into_iter().filter_map(|ball| world.ball(ball)) {
        ball.check().expect("the solver keeps each ball finite");
        let Ball { position, velocity, spin, .. } = ball;
        for number in [position.x, position.y, velocity.x, velocity.y, spin] {
            hash.update(&number.to_le_bytes());
        }
    }
    hash.digest()
}

fn id(whole: u64, part: u64) -> Id {
    Id { serial: whole * Id::PARTS + part, owner: 0 }
}

fn sides(run: &Run) -> Vec<Wall> {
    let side = |(part, outward)| {
        let shape = WallShape::Boundary { point: outward * REACH, outward };
        Wall::new(shape).with_id(id(1, part)).with_surface(run.surface)
    };
    (0..).zip([DVec2::NEG_X, DVec2::X, DVec2::NEG_Y, DVec2::Y]).map(side).collect()
}

fn paddle(run: &Run, tick: u32) -> Wall {
    let pivot = DVec2::new(0.0, -7.0);
    let (sin, cos) = libm::sincos(run.stirring * TICK * f64::from(tick));
    let arm = 3.0 * DVec2::new(cos, sin);
    Wall::new(WallShape::Segment([pivot - arm, pivot + arm]))
        .with_id(id(2, 0))
        .with_surface(run.surface)
        .with_motion(Some(WallMotion { pivot, velocity: DVec2::ZERO, spin: run.stirring }))
}

/// One of a grid of balls, whose sizes and headings vary.
fn ball(run: &Run, index: u32) -> Ball {
    let cell = DVec2::new((index % 20).into(), (index / 20).into());
    let (sin, cos) = libm::sincos(index.into());
    Ball::new(1.1 * cell - DVec2::new(10.5, 5.0), 0.4 + 0.1 * sin)
        .with_velocity(3.0 * DVec2::new(cos, sin))
        .with_surface(run.surface)
}
