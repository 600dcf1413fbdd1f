//! What works on a ball works on a block.

use crate::harness::*;

const SIZE: Vec2 = Vec2::new(2.0, 1.0);

#[test]
fn a_block_falls_and_is_dragged_as_a_ball_is() {
    let mut sim = Sim::pixels(10.0);
    let alike = (Ghost, Velocity(vec2(3.0, 4.0)), AirDrag::linear(0.7), GravityScale(0.5));
    let bodies = [sim.spawn((Ball::new(1.0), alike)), sim.spawn((Block::rectangle(SIZE), alike))];
    sim.seconds(2.0);
    assert!(sim.position(bodies[0]).length() > 3.0);
    assert_near(sim.position(bodies[1]), sim.position(bodies[0]), 1e-9);
}

#[test]
fn a_push_at_a_point_turns_a_block_unless_it_is_locked() {
    for is_locked in [false, true] {
        let mut sim = Sim::new(60.0);
        let block = sim.spawn((Block::rectangle(SIZE), Mass(12.0)));
        if is_locked {
            sim.insert(block, LockRotation);
        }
        sim.world().get_mut::<Forces>(block).unwrap().strike_at(vec2(0.0, 6.0), Vec2::X);
        sim.seconds(1.0);
        assert_near(sim.position(block), vec2(0.0, 0.5), 1e-6);
        assert_within(sim.angle(block), if is_locked { 0.0 } else { 1.2 }, 1e-6);
        let shown = sim.get::<Transform>(block).rotation.to_euler(EulerRot::ZYX).0;
        assert!((f64::from(shown) - sim.angle(block)).abs() < 0.03);
    }
}

#[test]
fn a_blast_throws_a_block() {
    let mut sim = Sim::new(60.0);
    let block = sim.spawn(block(SIZE, vec2(3.0, 0.0)));
    sim.spawn(Blast::with_speed(Vec2::ZERO, 100.0, 5.0));
    sim.ticks(2);
    assert!((4.0..5.0).contains(&sim.velocity(block).x), "{}", sim.velocity(block));
}

#[test]
fn layers_and_the_switch_let_blocks_pass_and_a_sensor_hears_them() {
    for (mask, is_on, hits) in [(Layers::ALL, true, 1), (2, true, 0), (Layers::ALL, false, 0)] {
        let mut sim = Sim::new(60.0);
        sim.switch(BLOCK_COLLISION, is_on);
        let gate =
            sim.spawn((Wall::new(vec2(-5.0, -1.0), vec2(-5.0, 1.0)), Sensor, Layers::new(3, 1)));
        let mover = sim.spawn((
            block(SIZE, vec2(-8.0, 0.0)),
            Velocity(vec2(5.0, 0.0)),
            Layers::new(1, mask),
        ));
        sim.spawn(block(SIZE, Vec2::ZERO));
        sim.seconds(3.0);
        assert_eq!(sim.hits().len(), hits);
        assert_near(sim.velocity(mover), vec2(5.0 * (1 - hits) as f32, 0.0), 1e-6);
        assert!(sim.hits().iter().all(|hit| (hit.impulse - 10.0).abs() < 1e-4));
        let entered =
            Vec::from_iter(sim.heard::<SensorEntered>().iter().map(|it| (it.sensor, it.body)));
        assert_eq!((entered, sim.heard::<SensorExited>().len()), (vec![(gate, mover)], 1));
    }
}

#[test]
fn queries_find_a_block_by_its_true_outline() {
    let mut sim = Sim::new(60.0);
    let turned = at(5.0, 0.0).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_4));
    let block = sim.spawn((Block::rectangle(Vec2::splat(2.0)), turned));
    for _ in 0..2 {
        let found =
            sim.ask(|physics| physics.cast_ray(vec2(0.0, 0.5), Dir2::X, 10.0, Among::ALL)).unwrap();
        assert_eq!(found.entity, block);
        assert_within(found.distance.into(), 5.5 - 2.0_f64.sqrt(), 1e-5);
        assert_near(found.normal, *Dir2::NORTH_WEST, 1e-5);
        assert_eq!(
            sim.ask(|physics| physics.overlapping(vec2(5.0, 1.3), 0.01, Among::BLOCKS)),
            [block]
        );
        assert_eq!(sim.ask(|physics| physics.overlapping(vec2(5.9, 0.9), 0.01, Among::ALL)), []);
        assert_eq!(sim.ask(|physics| physics.nearest(Vec2::ZERO, 10.0, Among::BALLS)), None);
        sim.ticks(1);
    }
}

#[test]
fn a_sleeping_stack_wakes_when_it_is_hit_or_loses_its_base() {
    for is_hit in [false, true] {
        let mut sim = Sim::pixels(10.0);
        sim.spawn(floor(rough(0.6)));
        let [base, top] = [0.5, 1.5].map(|y| sim.spawn((block(SIZE, vec2(0.0, y)), rough(0.6))));
        sim.seconds(3.0);
        assert_eq!(sim.all::<AtRest>().len(), 2);
        assert_eq!(sim.ask(move |physics| physics.touching(top).collect::<Vec<_>>()), [base]);
        if is_hit {
            sim.spawn((ball(0.3, vec2(-3.0, 1.7), vec2(20.0, 0.0)), Mass(2.0)));
        } else {
            sim.world().despawn(base);
        }
        sim.seconds(3.0);
        assert_within(sim.position(top).y, 0.5, 0.01);
    }
}

#[test]
fn a_block_that_the_game_moves_turns_or_reshapes_goes_on_from_there() {
    let mut sim = Sim::pixels(10.0);
    sim.spawn(floor(rough(0.6)));
    let block = sim.spawn((block(SIZE, vec2(0.0, 0.5)), rough(0.6)));
    sim.seconds(2.0);
    sim.insert(
        block,
        at(7.0, 1.0).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)),
    );
    sim.seconds(2.0);
    assert_near(sim.position(block), vec2(7.0, 1.0), 0.005);
    sim.world().get_mut::<Block>(block).unwrap().parts = Block::rectangle(Vec2::splat(0.5)).parts;
    sim.seconds(2.0);
    assert_near(sim.position(block), vec2(7.0, 0.25), 0.005);
}

#[test]
fn an_impossible_block_gets_one_warning_and_harms_nothing() {
    let bow_tie = [(0.0, 0.0), (1.0, 1.0), (1.0, 0.0), (0.0, 1.0)].map(Vec2::from);
    let cases = [
        (Block::polygon([Vec2::ZERO, Vec2::X, 2.0 * Vec2::X]), "flat"),
        (Block::polygon(bow_tie), "crosses"),
        (Block::polygon([Vec2::ZERO, Vec2::X, Vec2::NAN]), "finite"),
        (Block::rectangle(vec2(-1.0, 1.0)), "above zero"),
        (Block::capsule(Vec2::ZERO, Vec2::X, 0.0), "above zero"),
        (Block::new([]), "flat"),
    ];
    for (block, cause) in cases {
        let mut sim = Sim::pixels(10.0);
        let bystander = sim.spawn(ball(0.5, vec2(0.5, 2.0), Vec2::ZERO));
        let body = sim.spawn(block);
        let said = warnings(|| sim.seconds(1.0));
        assert!(said.len() == 1 && said[0].contains(cause), "{said:?}");
        assert_within(sim.position(bystander).y, -3.0, 1e-9);
        sim.insert(body, Block::rectangle(SIZE));
        sim.seconds(0.5);
        assert_within(sim.position(body).y, -1.25, 1e-9);
    }
}
