//! Swept sensors.

use crate::harness::*;

fn counts(sim: &Sim) -> (usize, usize) {
    (sim.heard::<SensorEntered>().len(), sim.heard::<SensorExited>().len())
}

fn shapes() -> [fn(&mut Sim) -> Entity; 4] {
    [
        |sim| sim.spawn((Sensor, Wall::circle(Vec2::ZERO, 5.0))),
        |sim| sim.spawn((Sensor, Wall::rectangle(vec2(10.0, 10.0)))),
        |sim| {
            sim.spawn((Sensor, Chain::closed([vec2(-6.0, -5.0), vec2(6.0, -5.0), vec2(0.0, 9.0)])))
        },
        |sim| sim.spawn((Sensor, Ball::new(5.0))),
    ]
}

#[test]
fn a_ball_at_any_speed_enters_once_leaves_once_and_is_not_disturbed() {
    for shape in shapes() {
        for speed in [20.0, 3000.0, 3e6] {
            let mut sim = Sim::pixels(0.0);
            let sensor = shape(&mut sim);
            let crossing = sim.spawn(ball(2.0, vec2(-20.0, 0.0), vec2(speed, 0.0)));
            sim.spawn(ball(2.0, vec2(-20.0, -7.1), vec2(speed, 0.0)));
            sim.seconds(2.0);
            let (&[entered], &[exited]) =
                (sim.heard::<SensorEntered>(), sim.heard::<SensorExited>())
            else {
                panic!("{:?} at {speed}", counts(&sim))
            };
            assert_eq!(
                [(entered.sensor, entered.body), (exited.sensor, exited.body)],
                [(sensor, crossing); 2]
            );
            assert!(
                sim.velocity(crossing).as_vec2() == vec2(speed, 0.0)
                    && sim.heard::<ContactStarted>().is_empty()
            );
        }
    }
}

#[test]
fn a_sensor_sees_the_true_path_of_a_ball_that_bounces_within_a_tick() {
    for (sensor_x, expected) in [(115.0, (0, 0)), (95.0, (1, 1))] {
        let mut sim = Sim::pixels(0.0);
        sim.spawn(Wall::new(vec2(100.0, -50.0), vec2(100.0, 50.0)));
        sim.spawn((Sensor, Wall::new(vec2(sensor_x, -50.0), vec2(sensor_x, 50.0))));
        sim.spawn(ball(10.0, vec2(55.0, 0.0), vec2(5000.0, 0.0)));
        sim.seconds(1.0);
        assert_eq!((sim.hits().len(), counts(&sim)), (1, expected));
    }
}

#[test]
fn a_sensor_that_travels_or_turns_past_a_still_ball_senses_it() {
    let arm = Wall::new(Vec2::ZERO, vec2(100.0, 0.0));
    let movers: [&dyn Fn(&mut Sim) -> Entity; 3] = [
        &|sim| sim.spawn((arm, Velocity(vec2(0.0, 64_000.0)))),
        &|sim| sim.spawn((arm, Spin(150.0))),
        &|sim| sim.spawn(ball(1.0, Vec2::ZERO, vec2(6400.0, 6400.0))),
    ];
    for mover in movers {
        let mut sim = Sim::pixels(0.0);
        let sensor = mover(&mut sim);
        sim.insert(sensor, Sensor);
        sim.spawn((Ball::new(1.0), at(68.0, 68.0)));
        sim.spawn((Ball::new(1.0), at(-5.0, -50.0)));
        sim.ticks(1);
        assert_eq!(counts(&sim), (1, 1));
    }
}

#[test]
fn a_stay_ends_once_however_it_ends() {
    let endings: [fn(&mut Sim, Entity, Entity); 7] = [
        |sim, sensor, _| _ = sim.world().despawn(sensor),
        |sim, _, ball| _ = sim.world().despawn(ball),
        |sim, _, ball| sim.insert(ball, at(500.0, 0.0)),
        |sim, _, ball| sim.insert(ball, Parked),
        |sim, sensor, _| sim.insert(sensor, Layers::new(1, 0)),
        |sim, sensor, _| _ = sim.world().entity_mut(sensor).remove::<Sensor>(),
        |sim, _, _| sim.switch(SENSORS, false),
    ];
    for (shape, end) in shapes().into_iter().flat_map(|shape| endings.map(|end| (shape, end))) {
        let mut sim = Sim::pixels(0.0);
        let (sensor, ball) = (shape(&mut sim), sim.spawn(Ball::new(1.0)));
        sim.ticks(5);
        assert_eq!(
            (counts(&sim), sim.ask(move |it| Vec::from_iter(it.inside(sensor)))),
            ((1, 0), vec![ball])
        );
        end(&mut sim, sensor, ball);
        sim.ticks(1);
        assert_eq!(counts(&sim), (1, 1));
        sim.ticks(5);
        assert_eq!(counts(&sim), (1, 1));
    }
}

#[test]
fn a_floor_that_becomes_a_sensor_drops_its_ball_in_the_next_tick() {
    let mut sim = Sim::pixels(1000.0);
    let floor = sim.spawn(Wall::new(vec2(-50.0, 0.0), vec2(50.0, 0.0)));
    let ball = sim.spawn(ball(10.0, vec2(0.0, 10.0), Vec2::ZERO));
    sim.seconds(2.0);
    sim.insert(floor, Sensor);
    sim.ticks(1);
    assert!(sim.velocity(ball).y < -15.0 && counts(&sim) == (1, 0));
}

#[test]
fn a_snapshot_remembers_who_is_inside_under_new_ids() {
    let mut sim = Sim::pixels(0.0);
    let sensor = sim.spawn((Sensor, Wall::circle(Vec2::ZERO, 50.0)));
    sim.spawn(ball(1.0, Vec2::ZERO, vec2(100.0, 0.0)));
    sim.ticks(5);
    let mut other = Sim::pixels(0.0);
    other.spawn(Name::new("In the way"));
    let renamed = Snapshot::take(sim.world()).unwrap().restore(other.world());
    other.seconds(1.0);
    assert_eq!(
        (counts(&other), other.heard::<SensorExited>()[0].sensor),
        ((0, 1), renamed[&sensor])
    );
}
