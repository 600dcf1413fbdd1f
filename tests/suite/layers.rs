//! Layers and masks.

use crate::harness::*;

#[test]
fn two_things_meet_only_if_each_is_in_the_others_mask() {
    let targets: [fn(&mut Sim) -> Entity; 5] = [
        |sim| sim.spawn(Ball::new(10.0)),
        |sim| sim.spawn(Wall::circle(Vec2::ZERO, 10.0)),
        |sim| sim.spawn(Chain::open([vec2(0.0, -9.0), vec2(0.0, 9.0)])),
        |sim| sim.spawn(Arena::new(Rect::new(-900.0, -90.0, 0.0, 90.0), default())),
        |sim| sim.spawn((Wall::circle(Vec2::ZERO, 10.0), Sensor)),
    ];
    for target in targets {
        for (layers, meet) in
            [(Layers::new(2, 4), true), (Layers::new(2, !4), false), (Layers::new(1, 4), false)]
        {
            let mut sim = Sim::pixels(0.0);
            let target = target(&mut sim);
            let ball =
                sim.spawn((ball(10.0, vec2(-35.0, 0.0), vec2(640.0, 0.0)), Layers::new(4, 2)));
            sim.ticks(1);
            // Late, since a change must take effect in the next tick.
            sim.insert(target, layers);
            sim.ticks(9);
            assert_eq!(sim.hits().len() + sim.heard::<SensorEntered>().len(), usize::from(meet));
            assert!(meet || sim.position(ball).x == 65.0);
        }
    }
}

#[test]
fn a_struck_ball_still_passes_what_it_does_not_meet() {
    let mut sim = Sim::pixels(0.0);
    sim.spawn(ball(10.0, vec2(-30.0, 0.0), vec2(64_000.0, 0.0)));
    let struck = sim.spawn(Ball::new(10.0));
    sim.spawn((Ball::new(10.0), at(100.0, 0.0), Layers::new(2, 2)));
    sim.spawn((Wall::circle(vec2(200.0, 0.0), 9.0), Layers::new(2, 2)));
    sim.ticks(1);
    assert_near(sim.position(struck), vec2(990.0, 0.0), 1e-9);
}

#[test]
fn a_heap_that_does_not_meet_itself_is_not_crowded_and_lands_ball_by_ball() {
    let mut sim = Sim::pixels(0.0);
    let target = sim.spawn((Ball::new(10.0), at(100.0, 0.0), Mass(1e9)));
    for _ in 0..300 {
        sim.spawn((ball(1.0, Vec2::ZERO, vec2(640.0, 0.0)), Layers::new(2, 1)));
    }
    sim.ticks(2);
    assert_eq!((sim.stats().crowded, sim.stats().substeps), (0, 1));
    sim.ticks(20);
    assert_eq!(sim.hits().iter().filter(|hit| hit.body == target).count(), 300);
}

#[test]
fn sparks_take_the_layers_of_their_source() {
    let (mut sim, layers) = (Sim::pixels(0.0), Layers::new(8, 0));
    sim.spawn((Ball::new(1.0), Rocket::new(5, 9.0), layers));
    sim.spawn((Emitter::new(Vec2::ZERO, Vec2::X, 64.0, 1.0), layers));
    sim.ticks(3);
    let sparks = sim.all::<Lifespan>();
    assert!(sparks.len() == 8 && sparks.iter().all(|&spark| sim.get::<Layers>(spark) == layers));
}
