//! Observers, and the signal of rest.

use crate::harness::*;

#[derive(Resource, Default)]
struct Log(Vec<&'static str>);

fn note<E: EntityEvent>(word: &'static str) -> impl Fn(On<E>, ResMut<Log>) {
    move |_, mut log| log.0.push(word)
}

fn logging() -> Sim {
    Sim::with(64.0, |app| _ = app.init_resource::<Log>())
}

#[test]
fn a_ball_a_wall_and_a_sensor_each_observe_their_own_in_order() {
    for (observed, expected) in [
        (0, &["enter", "exit", "hit", "start", "end", "enter", "exit"][..]),
        (1, &["hit", "start", "end"]),
        (2, &["enter", "exit", "enter", "exit"]),
    ] {
        let mut sim = logging();
        let entities = [
            sim.spawn(ball(5.0, Vec2::ZERO, vec2(300.0, 0.0))),
            sim.spawn(Wall::circle(vec2(100.0, 0.0), 5.0)),
            sim.spawn((Wall::circle(vec2(40.0, 0.0), 5.0), Sensor)),
        ];
        sim.world()
            .entity_mut(entities[observed])
            .observe(note::<Hit>("hit"))
            .observe(note::<ContactStarted>("start"))
            .observe(note::<ContactEnded>("end"))
            .observe(note::<SensorEntered>("enter"))
            .observe(note::<SensorExited>("exit"));
        sim.seconds(1.0);
        assert_eq!(sim.world().resource::<Log>().0, expected);
    }
}

#[test]
fn each_of_two_balls_sees_a_hit_as_its_own_and_can_read_the_other_as_both_despawn() {
    let mut sim = logging();
    let balls = [-1.0, 1.0]
        .map(|side| sim.spawn(ball(10.0, vec2(side * 30.0, 0.0), vec2(-side * 100.0, 0.0))));
    for ball in balls {
        sim.world().entity_mut(ball).observe(
            move |hit: On<Hit>,
                  places: Query<&Transform>,
                  mut commands: Commands,
                  mut log: ResMut<Log>| {
                let toward = places.get(hit.other).unwrap().translation.x.signum();
                assert_eq!((hit.entity, hit.body), (ball, ball));
                assert_eq!(
                    [hit.normal.x, hit.before[0].x, hit.after[0].x],
                    [toward, 100.0 * toward, -100.0 * toward]
                );
                commands.entity(ball).despawn();
                log.0.push("hit");
            },
        );
    }
    assert_eq!(warnings(|| sim.seconds(1.0)), [""; 0]);
    assert_eq!(sim.world().resource::<Log>().0.len(), 2);
    assert_eq!((sim.heard::<ContactEnded>().len(), sim.stats().balls), (1, 0));
}

#[test]
fn a_brick_that_two_balls_hit_in_one_tick_breaks_once() {
    let mut sim = logging();
    sim.world().spawn(Wall::rectangle(vec2(90.0, 10.0))).observe(
        |hit: On<Hit>, mut commands: Commands, mut log: ResMut<Log>| {
            commands.entity(hit.entity).despawn();
            log.0.push("broken");
        },
    );
    for x in [-20.0, 20.0] {
        sim.spawn(ball(5.0, vec2(x, -50.0), vec2(0.0, 300.0)));
    }
    assert_eq!(warnings(|| sim.seconds(1.0)), [""; 0]);
    assert_eq!((sim.hits().len(), sim.world().resource::<Log>().0.len()), (2, 1));
}

#[test]
fn rolling_along_a_chain_is_one_contact() {
    let mut sim = Sim::pixels(1000.0);
    let chain = sim
        .spawn(Chain::open(Vec::from_iter((0..20_u8).map(|it| vec2(20.0 * f32::from(it), 0.0)))));
    let ball = sim.spawn(ball(10.0, vec2(0.0, 10.0), vec2(300.0, 0.0)));
    sim.seconds(1.0);
    assert_eq!(
        sim.ask(move |it| [ball, chain].map(|one| Vec::from_iter(it.touching(one)))),
        [[chain], [ball]]
    );
    sim.seconds(1.0);
    assert_eq!((sim.heard::<ContactStarted>().len(), sim.heard::<ContactEnded>().len()), (1, 1));
    assert_eq!(sim.ask(move |it| it.touching(ball).count()), 0);
}

#[test]
fn a_ball_comes_to_rest_once_and_not_at_the_top_of_a_bounce() {
    at_every_rate_and_scale(|mut sim, metre| {
        sim.app.init_resource::<Log>();
        sim.set_gravity(0.0, -9.81 * metre);
        sim.spawn(floor(Surface::new(0.6, 0.0)));
        let ball = sim.spawn(ball(0.1 * metre, vec2(0.0, 2.0 * metre), Vec2::ZERO));
        sim.world()
            .entity_mut(ball)
            .observe(|_: On<Add, AtRest>, mut log: ResMut<Log>| log.0.push("rests"))
            .observe(|_: On<Remove, AtRest>, mut log: ResMut<Log>| log.0.push("moves"));
        sim.seconds(2.0);
        assert!(sim.all::<AtRest>().is_empty());
        sim.seconds(3.0);
        sim.insert(ball, Velocity(vec2(metre, 0.0)));
        sim.ticks(1);
        assert_eq!(sim.world().resource::<Log>().0, ["rests", "moves"]);
    });
}
