//! The solver keeps walls from tick to tick, so it must hear of every change.

use crate::harness::*;

/// Where a fast ball from the origin is turned back, in the next tick.
fn probe(sim: &mut Sim) -> Option<f32> {
    let (ball, heard) = (sim.spawn(ball(1.0, Vec2::ZERO, vec2(64_000.0, 0.0))), sim.hits().len());
    sim.ticks(1);
    sim.world().despawn(ball);
    sim.hits().get(heard).map(|hit| hit.point.x)
}

#[test]
fn every_change_to_a_wall_or_its_parent_takes_effect_in_the_next_tick() {
    type Change = fn(&mut EntityWorldMut);
    let upright = |x| Wall::new(vec2(x, -9.0), vec2(x, 9.0));
    let steps: [(bool, Change, Option<f32>); 16] = [
        (false, |it| _ = it.insert(at(10.0, 0.0)), Some(110.0)),
        (false, |it| it.get_mut::<Transform>().unwrap().scale.x = 2.0, Some(210.0)),
        (false, |it| it.get_mut::<Wall>().unwrap().radius = 5.0, Some(205.0)),
        (true, |it| _ = it.insert(at(100.0, 0.0)), Some(305.0)),
        (false, |it| _ = it.insert(Ghost), None),
        (false, |it| _ = it.remove::<Ghost>(), Some(305.0)),
        (false, |it| _ = it.insert(Layers::new(0, 0)), None),
        (false, |it| _ = it.remove::<Layers>(), Some(305.0)),
        (false, |it| _ = it.insert(OneWay(Dir2::X)), None),
        (false, |it| _ = it.remove::<OneWay>(), Some(305.0)),
        (false, |it| _ = it.insert(Parked), None),
        (false, |it| _ = it.remove::<(Parked, ChildOf)>(), Some(205.0)),
        (false, |it| _ = it.insert(Chain::open([vec2(20.0, -9.0), vec2(20.0, 9.0)])), Some(50.0)),
        (false, |it| it.get_mut::<Chain>().unwrap().lines.clear(), Some(205.0)),
        (false, |it| _ = it.remove::<Wall>(), None),
        (
            false,
            |it| {
                _ = it
                    .remove::<Chain>()
                    .insert(Arena::new(Rect::new(-9e3, -9.0, 70.0, 9.0), default()))
            },
            // It is scaled and moved as the wall was.
            Some(150.0),
        ),
    ];
    let mut sim = Sim::pixels(0.0);
    let parent = sim.spawn(Transform::IDENTITY);
    let wall = sim.spawn((upright(100.0), ChildOf(parent)));
    sim.spawn((upright(0.0), at(0.0, 500.0), ChildOf(parent)));
    for (step, (is_of_parent, change, expected)) in steps.into_iter().enumerate() {
        change(&mut sim.world().entity_mut(if is_of_parent { parent } else { wall }));
        // Frames with no tick come between, as they do in a fast game.
        sim.clock().set_paused(true);
        sim.ticks(3);
        sim.clock().set_paused(false);
        assert_eq!([probe(&mut sim), probe(&mut sim)], [expected; 2], "step {step}");
        sim.switch(WALLS, step % 5 != 4);
        sim.ticks(1);
        sim.switch(WALLS, true);
    }
    sim.world().despawn(wall);
    assert_eq!((probe(&mut sim), sim.stats().walls), (None, 1));
}

#[test]
fn a_wall_slides_and_turns_to_its_target_at_its_speed_and_stops() {
    let mut sim = Sim::pixels(0.0);
    let wall = sim.spawn((
        Wall::new(Vec2::ZERO, Vec2::X),
        Transform::from_rotation(Quat::from_rotation_z(3.0)),
        SlideTo { position: vec2(30.0, 40.0), speed: 50.0 },
        TurnTo { angle: -3.0, speed: 0.2 },
    ));
    let mut after = |seconds| {
        sim.seconds(seconds);
        sim.clock().step();
        sim.ticks(1);
        sim.clock().set_paused(false);
        let transform = sim.get::<Transform>(wall);
        (transform.translation.truncate(), transform.right().truncate())
    };
    let (half_way, there) = (after(0.5 - 1.0 / 64.0), after(2.0));
    assert_near(half_way.0, vec2(15.0, 20.0), 1e-5);
    assert_near(half_way.1, Vec2::from_angle(3.1), 1e-5);
    assert_near(there.1, Vec2::from_angle(-3.0), 1e-5);
    assert_eq!((there.0, after(1.0)), (vec2(30.0, 40.0), there));
}

#[test]
fn the_child_of_a_moving_wall_is_swept_with_it() {
    let mut sim = Sim::pixels(0.0);
    let hub = sim.spawn((
        Chain::default(),
        Transform::from_rotation(Quat::from_rotation_z(-1.0)),
        Spin(20.0),
    ));
    sim.spawn((Wall::new(vec2(-20.0, 0.0), vec2(20.0, 0.0)), at(60.0, 0.0), ChildOf(hub)));
    let ball = sim.spawn(ball(10.0, vec2(60.0, 10.0), Vec2::ZERO));
    crate::forecast::assert_foretold(&mut sim, 5);
    assert_near(sim.velocity(ball), vec2(0.0, 2400.0), 1.0);
}
