//! Clouds among walls that move, and in several rooms. Lengths are in pixels.

use crate::{clouds::particles, harness::*};

fn one_particle(position: Vec2, velocity: Vec2, surface: Surface) -> impl Bundle {
    let effect = Effect::default().with_position(position).with_velocity(velocity);
    (effect.with_burst(1).with_surface(surface).with_lifespan(99.0), Cloud::new(1))
}

fn spray(count: u32, speed: f32, surface: Surface) -> (Effect, Cloud) {
    let effect = Effect::default().with_burst(count).with_pattern_speed(speed).with_radius(0.5);
    (effect.with_surface(surface).with_lifespan(99.0), Cloud::new(count))
}

fn square(half: f32) -> Chain {
    Chain::closed([vec2(-half, -half), vec2(half, -half), vec2(half, half), vec2(-half, half)])
}

#[test]
fn a_moving_wall_bats_a_particle_as_it_does_a_ball() {
    for speed in [100.0, 3000.0, 50_000.0] {
        for restitution in [1.0, 0.5, 0.0] {
            let mut sim = Sim::pixels(0.0);
            sim.spawn((
                Wall::new(vec2(-21.0, -50.0), vec2(-21.0, 50.0)),
                Velocity(vec2(speed, 0.0)),
            ));
            let cloud =
                sim.spawn(one_particle(Vec2::ZERO, Vec2::ZERO, Surface::new(restitution, 0.0)));
            sim.seconds(0.5);
            let particle = particles(&mut sim, cloud)[0];
            let leaving = (1.0 + restitution) * speed;
            assert_near(particle.velocity, vec2(leaving, 0.0), 1e-4 * speed);
            assert_near(particle.position, vec2(leaving * (0.5 - 20.0 / speed), 0.0), 1e-3 * speed);
        }
    }
}

#[test]
fn a_turning_blade_strikes_a_particle_with_its_speed_at_that_point() {
    for spin in [2.0, 20.0, 150.0] {
        let mut sim = Sim::pixels(0.0);
        sim.spawn((Wall::new(Vec2::ZERO, vec2(200.0, 0.0)), Spin(spin)));
        let cloud = sim.spawn(one_particle(vec2(0.0, 150.0), Vec2::ZERO, Surface::ELASTIC));
        sim.seconds(1.0);
        assert_near(particles(&mut sim, cloud)[0].velocity, vec2(-300.0 * spin, 0.0), 6.0 * spin);
    }
}

#[test]
fn a_rough_lift_carries_what_lies_on_it() {
    let mut sim = Sim::pixels(1000.0);
    let velocity = vec2(40.0, 70.0);
    sim.spawn((Wall::rectangle(vec2(200.0, 10.0)), at(0.0, -10.0), Velocity(velocity)));
    let cloud = sim.spawn(one_particle(Vec2::ZERO, Vec2::ZERO, Surface::new(0.0, 0.8)));
    sim.seconds(5.0);
    let particle = particles(&mut sim, cloud)[0];
    assert_near(particle.velocity, velocity, 0.01);
    assert_near(particle.position, 5.0 * velocity + vec2(-2.0, -4.0), 1.0);
}

#[test]
fn no_particle_leaks_from_a_box_that_travels_and_turns() {
    let motions = [
        (vec2(900.0, 300.0), 0.0),
        (Vec2::ZERO, 3.0),
        (vec2(-200.0, 0.0), -25.0),
        (Vec2::ZERO, 200.0),
    ];
    for (velocity, spin) in motions {
        for surface in [Surface::ELASTIC, Surface::new(0.0, 0.0), Surface::new(0.3, 0.6)] {
            let mut sim = Sim::pixels(1000.0);
            let drum = sim.spawn((square(100.0), Velocity(velocity), Spin(spin)));
            let cloud = sim.spawn(spray(300, 800.0, surface));
            sim.seconds(3.0);
            sim.clock().set_paused(true);
            sim.ticks(1);
            let to_drum = sim.get::<Transform>(drum).compute_affine().inverse();
            let is_out = |particle: &&Particle| {
                !to_drum
                    .transform_point3(particle.position.extend(0.0))
                    .abs()
                    .cmplt(Vec3::splat(100.0))
                    .all()
            };
            let escaped = particles(&mut sim, cloud).iter().filter(is_out).count();
            assert_eq!(escaped, 0, "at {velocity} and {spin} rad/s, with {surface:?}");
        }
    }
}

#[test]
fn a_paddle_sweeps_particles_along_a_floor_and_crushes_none_through_it() {
    let settled = || {
        let mut sim = Sim::pixels(1000.0);
        sim.spawn(square(100.0));
        let cloud = sim.spawn(spray(200, 150.0, Surface::new(0.0, 0.3)));
        sim.seconds(2.0);
        (sim, cloud)
    };
    let (mut sim, cloud) = settled();
    let paddle = Wall::new(vec2(-120.0, -120.0), vec2(-120.0, 120.0));
    sim.spawn((paddle, SlideTo { position: vec2(200.0, 0.0), speed: 150.0 }));
    sim.seconds(2.0);
    let swept = Rect::new(80.0, -100.0, 100.0, -99.0);
    assert!(particles(&mut sim, cloud).iter().all(|particle| swept.contains(particle.position)));

    let (mut sim, cloud) = settled();
    let press = (Wall::rectangle(vec2(300.0, 20.0)), Velocity(vec2(10.0, -300.0)), Spin(0.1));
    sim.spawn(press);
    sim.seconds(1.0);
    let room = Rect::new(-100.0, -100.0, 100.0, 100.0);
    assert!(particles(&mut sim, cloud).iter().all(|particle| room.contains(particle.position)));
}

#[test]
fn a_particle_rises_past_the_end_of_a_platform_that_lets_it_rise() {
    let mut sim = Sim::pixels(0.0);
    sim.spawn((Wall::new(vec2(-4.0, 0.0), vec2(4.0, 0.0)), OneWay(Dir2::Y)));
    let cloud = sim.spawn(one_particle(vec2(-10.0, -0.8), vec2(10.0, 2.0), Surface::ELASTIC));
    sim.seconds(2.0);
    assert_eq!(particles(&mut sim, cloud)[0].velocity, vec2(10.0, 2.0));
}

#[test]
fn each_particle_stays_in_the_arena_that_it_is_in() {
    let mut sim = Sim::pixels(1000.0);
    let rooms = [
        Rect::new(-300.0, 0.0, -100.0, 200.0),
        Rect::new(-100.0, 50.0, 100.0, 120.0),
        Rect::new(500.0, -900.0, 600.0, -800.0),
    ];
    let clouds = rooms.map(|room| {
        sim.spawn(Arena::new(room, Surface::ELASTIC));
        let (effect, cloud) = spray(100, 2000.0, Surface::ELASTIC);
        sim.spawn((effect.with_position(room.center()), cloud))
    });
    sim.seconds(2.0);
    for (room, cloud) in rooms.into_iter().zip(clouds) {
        assert!(particles(&mut sim, cloud).iter().all(|particle| room.contains(particle.position)));
    }
}
