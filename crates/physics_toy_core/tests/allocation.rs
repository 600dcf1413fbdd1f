//! A steady step allocates nothing.

use physics_toy_core::{Ball, DVec2, Surface, Wall, WallShape, World};

/// The allocations in 100 steps of 200 balls in a box, after 900 to warm up; and how many sleep.
fn allocations(surface: Surface, gravity: f64, may_sleep: bool) -> (u64, usize) {
    let mut world = World::default();
    world.allow_sleep(may_sleep);
    world.set_gravity(DVec2::NEG_Y * gravity).unwrap();
    for outward in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
        let side = Wall::new(WallShape::Boundary { point: outward * 12.0, outward });
        world.add_wall(side.with_surface(surface)).unwrap();
    }
    for index in 0..200_u32 {
        let site = 1.5 * DVec2::new((index % 15).into(), (index / 15).into()) - 10.5;
        let ball = Ball::new(site, 0.5).with_velocity(5.0 * DVec2::from_angle(index.into()));
        world.add_ball(ball.with_surface(surface)).unwrap();
    }
    let mut steps = |count| (0..count).for_each(|_| world.step(1.0 / 60.0));
    steps(900);
    (allocation_counter::measure(|| steps(100)).count_total, world.report().asleep)
}

#[test]
fn a_gas_a_pile_and_a_sleeping_pile_allocate_nothing() {
    let dull = Surface::new(0.0, 0.3);
    assert_eq!(allocations(Surface::default(), 0.0, true), (0, 0));
    assert_eq!(allocations(dull, 9.81, false), (0, 0));
    assert_eq!(allocations(dull, 9.81, true), (0, 200));
}
