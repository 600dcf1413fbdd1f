//! Piles that sleep, and all that must wake them. Lengths are in pixels.

use crate::harness::*;
use rand::RngExt;

const DULL: Surface = Surface::new(0.1, 0.4);

struct Bin {
    floor: Entity,
    balls: Vec<Entity>,
}

/// Sixty balls in an open bin whose left side is at `left`.
fn bin(sim: &mut Sim, left: f32) -> Bin {
    let mut rng = PhysicsRng::seeded(1);
    for x in [left, left + 250.0] {
        sim.spawn((Wall::new(vec2(x, 0.0), vec2(x, 400.0)), DULL));
    }
    let floor = sim.spawn((Wall::new(vec2(left, 0.0), vec2(left + 250.0, 0.0)), DULL));
    let balls = (0..60_u8).map(|index| {
        let site = vec2(left + 16.0, 12.0) + 23.0 * vec2((index % 10).into(), (index / 10).into());
        sim.spawn((ball(10.0, site + Vec2::X * rng.random_range(-1.4..1.4), Vec2::ZERO), DULL))
    });
    Bin { floor, balls: balls.collect() }
}

fn two_sleeping_bins() -> (Sim, [Bin; 2]) {
    let mut sim = Sim::pixels(1000.0);
    let bins = [0.0, 1000.0].map(|left| bin(&mut sim, left));
    sim.seconds(8.0);
    assert_eq!(sim.stats().asleep, 120);
    (sim, bins)
}

fn positions(sim: &Sim, bin: &Bin) -> Vec<DVec2> {
    bin.balls.iter().map(|&ball| sim.position(ball)).collect()
}

#[test]
fn a_sleeping_pile_stays_put_and_in_touch_and_wakes_without_a_jolt() {
    let (mut sim, [bin, _]) = two_sleeping_bins();
    let (before, floor) = (positions(&sim, &bin), bin.floor);
    let contact_messages =
        |sim: &Sim| sim.heard::<ContactEnded>().len() + sim.heard::<ContactStarted>().len();
    let messages = contact_messages(&sim);
    sim.ask(|_| ());
    sim.seconds(2.0);
    assert_eq!((positions(&sim, &bin), sim.top_speed(&bin.balls)), (before, 0.0));
    assert_eq!((sim.stats().resting_contacts, sim.all::<AtRest>().len()), (0, 120));
    assert!(sim.ask(move |physics| physics.touching(floor).count()) >= 8);

    sim.switch(SLEEP, false);
    sim.ticks(1);
    assert_eq!(contact_messages(&sim), messages);
    for _ in 0..64 {
        assert!(sim.stats().asleep == 0 && sim.top_speed(&bin.balls) < 2.0);
        sim.ticks(1);
    }
}

#[test]
fn each_kind_of_disturbance_wakes_its_own_pile_in_the_same_tick() {
    let disturbances: [(&str, fn(&mut Sim, &Bin)); 14] = [
        ("velocity", |sim, bin| sim.insert(bin.balls[59], Velocity(vec2(0.0, 1e-3)))),
        ("spin", |sim, bin| sim.insert(bin.balls[59], Spin(1.0))),
        ("teleport", |sim, bin| sim.insert(bin.balls[5], at(125.0, 300.0))),
        ("radius", |sim, bin| sim.insert(bin.balls[5], Ball::new(9.0))),
        ("mass", |sim, bin| sim.insert(bin.balls[5], Mass(1.0))),
        ("ghost", |sim, bin| sim.insert(bin.balls[5], Ghost)),
        ("parked", |sim, bin| sim.insert(bin.balls[5], Parked)),
        ("gravity", |sim, bin| sim.insert(bin.balls[5], GravityScale(0.9))),
        ("ball gone", |sim, bin| _ = sim.world().despawn(bin.balls[5])),
        ("floor gone", |sim, bin| _ = sim.world().despawn(bin.floor)),
        ("floor lowered", |sim, bin| sim.insert(bin.floor, at(0.0, -0.5))),
        ("floor moving", |sim, bin| sim.insert(bin.floor, Velocity(vec2(1.0, 0.0)))),
        ("new wall", |sim, _| _ = sim.spawn(Wall::new(vec2(0.0, 30.0), vec2(99.0, 30.0)))),
        ("new ball", |sim, _| _ = sim.spawn(ball(10.0, vec2(125.0, 50.0), Vec2::ZERO))),
    ];
    let (mut sim, [bin, _]) = two_sleeping_bins();
    let asleep = Snapshot::take(sim.world()).unwrap();
    for (name, disturb) in disturbances {
        let renamed = asleep.restore(sim.world());
        let balls = bin.balls.iter().map(|ball| renamed[ball]).collect();
        sim.ticks(2);
        assert_eq!(sim.stats().asleep, 120, "before {name}");
        disturb(&mut sim, &Bin { floor: renamed[&bin.floor], balls });
        sim.ticks(1);
        assert_eq!(sim.stats().asleep, 60, "{name}");
    }
}

#[test]
fn what_cannot_meet_a_pile_does_not_wake_it() {
    let (mut sim, _) = two_sleeping_bins();
    let through = |y| (ball(5.0, vec2(30.0, y), vec2(150.0, 0.0)), GravityScale(0.0));
    sim.spawn((through(30.0), Ghost));
    sim.spawn((through(50.0), Layers::new(2, 2)));
    sim.spawn((Wall::new(vec2(500.0, 0.0), vec2(500.0, 90.0)), Spin(3.0)));
    let sensor =
        sim.spawn((Wall::circle(vec2(1100.0, 30.0), 1.0), Sensor, Velocity(Vec2::X * 99.0)));
    for _ in 0..64 {
        sim.ticks(1);
        assert_eq!(sim.stats().asleep, 120);
    }
    assert!(sim.heard::<SensorEntered>().iter().filter(|it| it.sensor == sensor).count() >= 4);
}

#[test]
fn a_ball_that_rebounds_into_a_sleeping_pile_within_a_tick_hits_it_as_if_it_were_awake() {
    let outcomes = [true, false].map(|sleeps| {
        let (mut sim, [bin, _]) = two_sleeping_bins();
        sim.switch(SLEEP, sleeps);
        sim.spawn(Wall::new(vec2(0.0, 300.0), vec2(250.0, 300.0)));
        let bullet = sim.spawn(ball(5.0, vec2(120.0, 280.0), vec2(0.0, 20_000.0)));
        let heard = sim.hits().len();
        sim.ticks(1);
        let hits = sim.hits()[heard..].iter().filter(|hit| hit.other == bullet).count();
        assert!(hits > 0 && sim.stats().asleep == if sleeps { 60 } else { 0 });
        (hits, sim.velocity(bullet), positions(&sim, &bin))
    });
    assert_eq!(outcomes[0], outcomes[1]);
}

#[test]
fn a_lone_ball_sleeps_only_when_dead_still_and_nothing_sleeps_in_flight() {
    let mut sim = Sim::pixels(1000.0);
    sim.spawn(floor(Surface::new(0.0, 0.0)));
    sim.spawn(ball(10.0, vec2(0.0, 10.0), Vec2::ZERO));
    let creeping = sim.spawn(ball(10.0, vec2(100.0, 10.0), vec2(0.01, 0.0)));
    sim.spawn((ball(10.0, vec2(200.0, 99.0), Vec2::ZERO), GravityScale(0.0)));
    sim.seconds(10.0);
    assert_eq!(sim.stats().asleep, 1);
    assert_within(sim.position(creeping).x - 100.0, 0.1, 1e-6);
}

#[test]
fn snapshots_saved_scenes_and_forecasts_sleep_and_wake_to_the_same_bits() {
    let mut sim = Sim::pixels(1000.0);
    bin(&mut sim, 0.0);
    // It lands on the pile after that has gone to sleep.
    sim.spawn((ball(10.0, vec2(120.0, 3000.0), Vec2::ZERO), GravityScale(0.1), DULL));
    let mut sim = Sim::running(&PhysicsScene::capture(sim.world()));
    let late = sim.spawned().balls[60];
    let mut counts = Vec::new();
    for _ in 0..30 {
        let snapshot = Snapshot::take(sim.world()).unwrap();
        let mut saved = Sim::from_text(&PhysicsScene::capture(sim.world()).to_ron().unwrap());
        let foretold = Forecast::of(sim.world()).unwrap().path_of(late).nth(19).unwrap();
        sim.ticks(20);
        saved.ticks(20);
        let expected = sim.checksum();
        assert_eq!((saved.checksum(), foretold), (expected, sim.position(late).as_vec2()));
        snapshot.restore(sim.world());
        sim.ticks(20);
        assert_eq!(sim.checksum(), expected);
        counts.push(sim.stats().asleep);
    }
    counts.dedup();
    assert_eq!(counts[..3], [0, 60, 0]);
}
