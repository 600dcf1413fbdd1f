//! Each behaviour's switch works at run time, and affects no other.

use crate::harness::*;

const ALL: [BehaviourId; 7] =
    [GRAVITY, DRAG, WALLS, CIRCLE_COLLISION, LIFESPAN, FIREWORK, CUE_SHOT];

/// Gives each behaviour something to do, and says which did it.
fn at_work(sim: &mut Sim) -> [bool; 7] {
    for entity in [sim.all::<Ball>(), sim.all::<Wall>(), sim.all::<CueStick>()].concat() {
        sim.world().despawn(entity);
    }
    let weightless = |sim: &mut Sim, place: Vec2, speed: f32| {
        sim.spawn((ball(10.0, place, vec2(speed, 0.0)), GravityScale(0.0)))
    };
    let falling = sim.spawn(ball(10.0, vec2(0.0, -100.0), Vec2::ZERO));
    let [dragged, at_wall, at_ball, particle, rocket, struck] =
        [(0.0, 50.0), (100.0, 50.0), (200.0, 50.0), (300.0, 0.0), (400.0, 0.0), (500.0, 0.0)]
            .map(|(y, speed)| weightless(sim, vec2(0.0, y), speed));
    sim.insert(dragged, AirDrag::linear(1.0));
    sim.spawn(Wall::new(vec2(20.0, 80.0), vec2(20.0, 120.0)));
    weightless(sim, vec2(30.0, 200.0), 0.0);
    sim.insert(particle, Lifespan::new(0.1));
    sim.insert(rocket, Rocket::new(3, 1.0));
    sim.spawn(CueStick::aimed(struck, Dir2::X, 5.0, 50.0).swung());
    sim.seconds(0.5);
    let slowed = |ball| sim.velocity(ball).x < 50.0;
    [
        sim.velocity(falling).y < 0.0,
        slowed(dragged),
        slowed(at_wall),
        slowed(at_ball),
        !sim.exists(particle),
        !sim.exists(rocket),
        sim.velocity(struck).x > 0.0,
    ]
}

#[test]
fn each_switch_stops_and_restarts_only_its_own_behaviour() {
    let mut sim = Sim::pixels(100.0);
    for off in ALL {
        assert_eq!(at_work(&mut sim), [true; 7]);
        sim.switch(off, false);
        assert_eq!(at_work(&mut sim), ALL.map(|behaviour| behaviour != off), "{off:?}");
        sim.switch(off, true);
    }
}

#[test]
fn switching_walls_back_on_fetches_home_a_ball_that_left() {
    let mut sim = Sim::pixels(0.0);
    let bounds = Rect::new(-100.0, -100.0, 100.0, 100.0);
    sim.spawn(Arena::new(bounds, Surface::ELASTIC));
    let ball = sim.spawn(ball(10.0, Vec2::ZERO, vec2(500.0, 200.0)));
    sim.switch(WALLS, false);
    sim.seconds(2.0);
    sim.switch(WALLS, true);
    sim.ticks(4);
    sim.assert_inside(&[ball], bounds, 0.0);
    assert_within(sim.velocity(ball).length(), 500.0_f64.hypot(200.0), 1e-9);
}

#[test]
fn an_unknown_name_gets_the_nearest_or_else_the_list() {
    let mut sim = Sim::new(64.0);
    for (name, advice) in
        [("gravty", "did you mean `gravity`?"), ("xyz", "circle-collision, lifespan")]
    {
        let error = sim
            .world()
            .resource_mut::<Behaviours>()
            .set_enabled(name, false)
            .unwrap_err()
            .to_string();
        assert!(error.contains(name) && error.contains(advice), "{error}");
    }
}
