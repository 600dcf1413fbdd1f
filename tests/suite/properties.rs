//! Seeded random cases for momentum, energy and containment.

use crate::harness::*;
use rand::RngExt;
use std::f32::consts::TAU;

const TICK_RATES: [f64; 4] = [30.0, 64.0, 144.0, 240.0];

fn seeded(count: u64) -> impl Iterator<Item = (Sim, PhysicsRng)> {
    (0..count).map(|seed| {
        println!("with seed {seed}");
        (Sim::new(TICK_RATES[seed as usize % 4]), PhysicsRng::seeded(seed))
    })
}

fn direction(rng: &mut PhysicsRng) -> Vec2 {
    Vec2::from_angle(rng.random_range(0.0..TAU))
}

/// Balls of mixed size and mass on a lattice from the origin, `pitch` apart.
fn swarm(
    sim: &mut Sim,
    rng: &mut PhysicsRng,
    [count, columns]: [u16; 2],
    pitch: f32,
    surface: Surface,
) -> Vec<Entity> {
    let spawn = |index: u16| {
        let site = (vec2((index % columns).into(), (index / columns).into()) + 0.5) * pitch;
        let velocity = direction(rng) * rng.random_range(0.0..8.0) * pitch;
        let radius = rng.random_range(0.08..0.4) * pitch;
        sim.spawn((ball(radius, site, velocity), Mass(rng.random_range(0.5..10.0)), surface))
    };
    (0..count).map(spawn).collect()
}

#[test]
fn any_two_moving_balls_keep_momentum_and_energy_in_one_hit() {
    for (mut sim, mut rng) in seeded(200) {
        let metre = if rng.random() { 1.0 } else { 100.0 };
        let (line, drift) =
            (direction(&mut rng), direction(&mut rng) * rng.random_range(0.0..20.0));
        let approach =
            Rot2::degrees(rng.random_range(-80.0..80.0)) * line * rng.random_range(0.5..50.0);
        // Each is placed where it will touch the other in 0.2 s.
        let balls = [(-line, drift + approach), (line, drift)].map(|(side, velocity)| {
            let (radius, mass) =
                (rng.random_range(0.05..2.0), 10.0_f32.powf(rng.random_range(-2.0..2.0)));
            sim.spawn((
                ball(radius * metre, (side * radius - 0.2 * velocity) * metre, velocity * metre),
                Mass(mass),
            ))
        });
        sim.ticks(1);
        let (momentum, energy) = (sim.momentum(&balls), sim.energy(&balls));
        sim.seconds(0.4);
        assert_eq!(sim.hits().len(), 1);
        assert_near(sim.momentum(&balls), momentum, 1e-9 * momentum.length());
        assert_within(sim.energy(&balls), energy, 1e-9);
    }
}

#[test]
fn rough_inelastic_swarms_keep_momentum_and_never_gain_energy() {
    for (mut sim, mut rng) in seeded(24) {
        let surface =
            Surface::new(rng.random_range(-0.2..1.0_f32).max(0.0), rng.random_range(0.0..1.0));
        let balls = swarm(&mut sim, &mut rng, [64, 8], 1.0, surface);
        sim.ticks(1);
        let (momentum, mut energy) = (sim.momentum(&balls), sim.energy(&balls));
        for _ in 0..60 {
            sim.ticks(1);
            assert!(
                sim.energy(&balls) <= energy * (1.0 + 1e-9),
                "{} after {energy} {surface:?} {:?}",
                sim.energy(&balls),
                sim.stats()
            );
            energy = sim.energy(&balls);
        }
        assert!(sim.hits().len() > 10);
        assert_near(sim.momentum(&balls), momentum, 1e-9);
    }
}

#[test]
fn a_thousand_balls_keep_their_energy_and_stay_in_their_box_for_a_minute() {
    for (hz, metre) in [(30.0, 100.0), (64.0, 1.0), (240.0, 1.0)] {
        let (mut sim, mut rng) = (Sim::new(hz), PhysicsRng::seeded(5));
        let bounds = Rect::new(0.0, 0.0, 40.0 * metre, 25.0 * metre);
        sim.spawn(Arena::new(bounds, Surface::ELASTIC));
        let balls = swarm(&mut sim, &mut rng, [1000, 40], metre, Surface::ELASTIC);
        sim.ticks(1);
        let energy = sim.energy(&balls);
        for _ in 0..6 {
            sim.seconds(10.0);
            sim.assert_inside(&balls, bounds, 1e-4);
            assert!(sim.worst_overlap(&balls) < 1e-9);
        }
        assert_within(sim.energy(&balls), energy, 1e-9);
    }
}

#[test]
fn an_elastic_gas_keeps_its_energy_under_gravity() {
    for (mut sim, mut rng) in seeded(4) {
        sim.set_gravity(0.0, -9.81);
        sim.spawn(Arena::new(Rect::new(0.0, 0.0, 10.0, 40.0), Surface::ELASTIC));
        let balls = swarm(&mut sim, &mut rng, [100, 10], 1.0, Surface::ELASTIC);
        sim.ticks(1);
        let energy = sim.energy(&balls);
        sim.seconds(10.0);
        assert_within(sim.energy(&balls), energy, 1e-3);
    }
}

#[test]
fn thin_walls_hold_any_swarm_under_any_gravity() {
    for (mut sim, mut rng) in seeded(24) {
        let surface = Surface::new(
            rng.random_range(-0.2..1.2_f32).clamp(0.0, 1.0),
            rng.random_range(0.0..0.6),
        );
        let gravity = direction(&mut rng) * rng.random_range(0.0..200.0);
        sim.set_gravity(gravity.x, gravity.y);
        let (sides, first) = (rng.random_range(3..8_u8), direction(&mut rng));
        let corner = |index: u8| {
            3.0 + 9.0 * (Rot2::turn_fraction(f32::from(index % sides) / f32::from(sides)) * first)
        };
        let walls: Vec<_> =
            (0..sides).map(|side| Wall::new(corner(side), corner(side + 1))).collect();
        walls.iter().for_each(|&wall| _ = sim.spawn((wall, surface)));
        let balls = swarm(&mut sim, &mut rng, [36, 6], 1.0, surface);
        // Some start on top of each other, and one is absurdly fast.
        balls[..5].iter().for_each(|&ball| sim.insert(ball, Transform::from_xyz(3.0, 3.0, 0.0)));
        sim.insert(balls[20], Velocity(direction(&mut rng) * 2000.0));
        for _ in 0..30 {
            sim.seconds(0.1);
            for (wall, &ball) in
                walls.iter().flat_map(|wall| balls.iter().map(move |ball| (wall, ball)))
            {
                let inside = (wall.to - wall.from)
                    .normalize()
                    .perp_dot(sim.position(ball).as_vec2() - wall.from);
                assert!(inside > 0.74 * sim.get::<Ball>(ball).radius, "{inside}");
            }
        }
    }
}
