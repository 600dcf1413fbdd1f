//! A steady step allocates nothing.

use physics_toy_core::{Ball, DVec2, Id, Solver, Surface, Wall, WallShape};

/// The allocations in 100 steps of 200 balls in a box, after 900 to warm up; and how many sleep.
fn allocations(surface: Surface, gravity: f64, may_sleep: bool) -> (u64, usize) {
    let id = |serial| Id { serial, owner: 0 };
    let mut solver = Solver::default();
    solver.allow_sleep(may_sleep);
    let sides = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter().zip(0..);
    let side = |(outward, part)| {
        Wall::new(id(part), WallShape::Boundary { point: outward * 12.0, outward }, surface)
    };
    solver.walls_mut().set(id(0), &Vec::from_iter(sides.map(side))).unwrap();
    let ball = |index: u32| {
        let site = 1.5 * DVec2::new((index % 15).into(), (index / 15).into()) - 10.5;
        let mut ball = Ball::new(id(index.into()), site, 0.5).with_surface(surface);
        (ball.velocity, ball.forces.acceleration.y) =
            (5.0 * DVec2::from_angle(index.into()), -gravity);
        ball
    };
    let mut balls = Vec::from_iter((0..200).map(ball));

    let mut steps = |count| {
        for _ in 0..count {
            solver.clear_balls();
            balls.iter().for_each(|&ball| solver.add_ball(ball).unwrap());
            solver.step(1.0 / 60.0);
            for (index, ball) in balls.iter_mut().enumerate() {
                let moved = solver.ball(index).unwrap();
                (ball.position, ball.velocity, ball.spin) =
                    (moved.position, moved.velocity, moved.spin);
            }
        }
    };
    steps(900);
    (allocation_counter::measure(|| steps(100)).count_total, solver.report().asleep)
}

#[test]
fn a_gas_a_pile_and_a_sleeping_pile_allocate_nothing() {
    let dull = Surface::new(0.0, 0.3);
    assert_eq!(allocations(Surface::default(), 0.0, true), (0, 0));
    assert_eq!(allocations(dull, 9.81, false), (0, 0));
    assert_eq!(allocations(dull, 9.81, true), (0, 200));
}
