//! Scenes that ask too much: they must end, harm no other ball, and show in the counts.

use crate::harness::*;

const ROOM: Rect = Rect { min: Vec2::ZERO, max: Vec2::splat(40.0) };

/// Four hundred balls of radius 0.5, at speed 10.
fn gas(sim: &mut Sim, surface: Surface) -> Vec<Entity> {
    let mut rng = PhysicsRng::seeded(1);
    let site = |index: u16| 2.0 * vec2((index % 20).into(), (index / 20).into()) + 1.0;
    let mut spawn =
        |index| sim.spawn((ball(0.5, site(index), 10.0 * rng.direction().as_vec2()), surface));
    (0..400).map(&mut spawn).collect()
}

#[test]
fn a_stray_at_a_billion_changes_no_bit_of_the_others() {
    let ends = [false, true].map(|has_stray| {
        let mut sim = Sim::new(60.0);
        let balls = gas(&mut sim, Surface::ELASTIC);
        if has_stray {
            sim.spawn(ball(0.5, Vec2::splat(1e9), vec2(1e7, 0.0)));
        }
        sim.seconds(1.0);
        Vec::from_iter(balls.iter().map(|&ball| sim.position(ball)))
    });
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn a_ball_a_thousand_times_the_size_ploughs_through_a_gas_exactly() {
    let mut sim = Sim::new(60.0);
    let mut balls = gas(&mut sim, Surface::ELASTIC);
    balls.push(sim.spawn(ball(500.0, vec2(545.0, 20.0), vec2(-30.0, 0.0))));
    sim.ticks(1);
    let energy = sim.energy(&balls);
    sim.seconds(2.0);
    assert!(sim.hits().iter().filter(|hit| hit.other == balls[400]).count() > 100);
    assert_within(sim.energy(&balls), energy, 1e-12);
    assert!(sim.worst_overlap(&balls) < 1e-6 && sim.stats().crowded == 0);
}

#[test]
fn a_ball_that_a_moving_wall_crushes_is_held_and_stays_in_the_arena() {
    for restitution in [0.0, 1.0] {
        let mut sim = Sim::new(60.0);
        sim.spawn(Arena::new(ROOM, Surface::ELASTIC));
        sim.spawn((Wall::new(vec2(3.0, 0.0), vec2(3.0, 40.0)), Velocity(vec2(-4.0, 0.0))));
        let crushed =
            sim.spawn((ball(0.5, vec2(2.0, 5.0), Vec2::ZERO), Surface::new(restitution, 0.0)));
        let mut held = 0;
        for _ in 0..60 {
            sim.ticks(1);
            held += sim.stats().held;
            sim.assert_inside(&[crushed], ROOM, 0.26);
        }
        assert!(held > 0 && sim.velocity(crushed).is_finite());
    }
}

#[test]
fn nearly_inelastic_balls_stay_in_a_box_that_shrinks_too_far() {
    let mut sim = Sim::new(60.0);
    let (surface, mut room) = (Surface::new(0.01, 0.0), ROOM);
    let (arena, balls) = (sim.spawn(Arena::new(room, surface)), gas(&mut sim, surface));
    let mut strain = 0;
    for _ in 0..120 {
        room.max -= 0.23;
        sim.insert(arena, Arena::new(room, surface));
        sim.ticks(1);
        strain += sim.stats().held + sim.stats().crowded;
        sim.assert_inside(&balls, room, 0.26);
    }
    assert!(strain > 0 && sim.top_speed(&balls) < 100.0);
}

#[test]
fn a_gas_that_crosses_its_room_many_times_a_tick_stays_in_it_and_is_exact_again_afterwards() {
    for (gravity, speed) in [(4e9, 1.0), (0.0, 1e5)] {
        let mut sim = Sim::new(60.0);
        sim.spawn(Arena::new(ROOM, Surface::ELASTIC));
        sim.world().insert_resource(Gravity(vec2(gravity, 0.0)));
        let balls = gas(&mut sim, Surface::ELASTIC);
        for &ball in &balls {
            let velocity = speed * sim.get::<Velocity>(ball).0;
            sim.insert(ball, Velocity(velocity));
        }
        sim.ticks(1);
        assert_eq!(sim.stats().crowded, 400);
        sim.ticks(1);
        sim.assert_inside(&balls, ROOM, 0.26);

        sim.world().insert_resource(Gravity(Vec2::ZERO));
        balls.iter().for_each(|&ball| _ = sim.world().despawn(ball));
        gas(&mut sim, Surface::ELASTIC);
        sim.ticks(10);
        assert!(sim.stats().impacts > 0 && sim.stats().crowded + sim.stats().held == 0);
    }
}
