//! Piles of some hundreds of balls, which are enough to become calm.

use physics_toy_core::{Ball, DVec2, Surface, Wall, WallShape, World};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const TICK: f64 = 1.0 / 60.0;
const COUNT: u32 = 450;
const COLUMNS: u32 = 42;

/// Smooth, inelastic balls that are about to fall. Three in ten are `density` times as dense.
fn pile(seed: u64, smallest: f64, density: f64) -> World {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let surface = Surface::new(0.0, 0.0);
    let mut world = World::default();
    world.set_gravity(DVec2::new(0.0, -9.81)).unwrap();
    let right = DVec2::X * 1.1 * f64::from(COLUMNS);
    for (point, outward) in [(right, DVec2::X), (right, DVec2::NEG_Y), (DVec2::ZERO, DVec2::NEG_X)]
    {
        let side = Wall::new(WallShape::Boundary { point, outward });
        world.add_wall(side.with_surface(surface)).unwrap();
    }
    for index in 0..COUNT {
        let cell = DVec2::new((index % COLUMNS).into(), (index / COLUMNS).into());
        let position = 1.1 * (cell + 0.5) + DVec2::X * rng.random_range(-0.04..0.04);
        let ball = Ball::new(position, rng.random_range(smallest..=0.5)).with_surface(surface);
        let mass = ball.mass * if rng.random_bool(0.3) { density } else { 1.0 };
        world.add_ball(ball.with_mass(mass)).unwrap();
    }
    world
}

fn balls_of(world: &World) -> Vec<Ball> {
    world.handles().filter_map(|handle| world.ball(handle)).collect()
}

/// As a share of the smaller ball's diameter.
fn worst_overlap(world: &World) -> f64 {
    let balls = balls_of(world);
    let of_pair = |a: &Ball, b: &Ball| {
        (a.radius + b.radius - a.position.distance(b.position)) / (2.0 * a.radius.min(b.radius))
    };
    let pairs = (0..balls.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| of_pair(&balls[a], &balls[b])).fold(0.0, f64::max)
}

#[test]
fn a_calm_pile_takes_four_substeps_and_eight_again_when_it_is_shaken() {
    let mut world = pile(0, 0.5, 1.0);
    (0..900).for_each(|_| world.step(TICK));
    assert_eq!(world.report().substeps, 4);
    assert!(worst_overlap(&world) < 0.005, "{}", worst_overlap(&world));
    assert!(balls_of(&world).iter().all(|ball| ball.velocity.length() < 0.01));

    for handle in Vec::from_iter(world.handles()).into_iter().step_by(4) {
        let ball = world.ball(handle).unwrap();
        world.set_ball(handle, &ball.with_velocity(DVec2::Y * 5.0)).unwrap();
    }
    world.step(TICK);
    assert_eq!(world.report().substeps, 8);
}

/// Among these, a light ball that heavy ones press onto the floor must come to rest on it, and few
/// substeps must not keep the pile ringing.
#[test]
fn piles_of_unlike_balls_settle_and_sleep() {
    for (density, seeds) in [(1.0, 0..2), (30.0, 0..6), (200.0, 0..2)] {
        for seed in seeds {
            let mut world = pile(seed, 0.3, density);
            world.allow_sleep(true);
            let sleeps = (0..3600).any(|_| {
                world.step(TICK);
                world.report().asleep == COUNT as usize
            });
            let overlap = worst_overlap(&world);
            assert!(sleeps && overlap < 0.02, "{density}, seed {seed}: {sleeps}, {overlap}");
        }
    }
}
