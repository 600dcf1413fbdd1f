//! Running a copy of the world ahead.

use crate::harness::*;
use angry_balls_pool::{Game, Kind, Pieces, Player, PoolPlugin, Shot, Simulator, TICK_HZ, Table};
use bevy_physics_toy::BallState;

/// Asserts that the real run has the forecast's bits and hits at every tick.
#[track_caller]
pub fn assert_foretold(sim: &mut Sim, ticks: u32) {
    let (before, heard) = (sim.checksum(), sim.hits().len());
    let mut forecast = Forecast::of(sim.world()).unwrap();
    let (mut foreseen, mut hits, mut starts) =
        (Vec::new(), Vec::new(), sim.heard::<ContactStarted>().to_vec());
    let balls = sim.all::<Ball>();
    let mut entered = sim.heard::<SensorEntered>().to_vec();
    for _ in 0..ticks {
        forecast.step();
        entered.extend(forecast.sensors_entered());
        let seen = |&ball: &Entity| {
            (
                ball,
                forecast.ball(ball),
                forecast.get::<Roll>(ball).copied(),
                forecast.get::<Parked>(ball).copied(),
            )
        };
        foreseen.push(Vec::from_iter(balls.iter().map(seen)));
        hits.extend(forecast.hits());
        starts.extend(forecast.contacts_started());
    }
    assert_eq!((sim.checksum(), forecast.left_out()), (before, &[][..]));
    for (tick, balls) in foreseen.into_iter().enumerate() {
        sim.ticks(1);
        for (ball, state, roll, parked) in balls {
            let world = sim.app.world();
            let truth = world.get::<BodyState>(ball).map(|state| BallState {
                position: state.position(),
                velocity: state.velocity(),
                spin: state.spin(),
            });
            assert_eq!(
                (truth, world.get(ball).copied(), world.get(ball).copied()),
                (state, roll, parked),
                "tick {tick}"
            );
        }
    }
    assert!(
        !hits.is_empty() && sim.hits()[heard..] == hits && sim.heard::<ContactStarted>() == starts
    );
    assert_eq!(sim.heard::<SensorEntered>(), entered);
}

#[test]
fn a_pile_and_a_gas_are_foretold_to_the_bit() {
    for name in ["pile", "weights", "terrain"] {
        let mut sim = Sim::sketch(name);
        sim.seconds(1.5);
        assert_foretold(&mut sim, if name == "pile" { 120 } else { 600 });
    }
}

#[test]
fn a_pool_break_is_foretold_to_the_bit_whatever_is_switched() {
    let changes: [fn(&mut Sim); 7] = [
        |_| {},
        |_| {},
        |sim| sim.switch(JUMPS, false),
        |sim| sim.switch(POCKETS, false),
        |sim| sim.set_gravity(0.4, -0.3),
        |sim| sim.switch(CLOTH, false),
        |sim| sim.switch(CIRCLE_COLLISION, false),
    ];
    for (seed, change) in (0..).zip(changes) {
        let mut sim = Sim::with(TICK_HZ, |app| _ = app.add_plugins(PoolPlugin));
        let mut pieces = Pieces::spawn(sim.world(), Table::SevenFoot);
        let layout = Game::new(Kind::EightBall, Table::SevenFoot, [Player::Human; 2], seed).layout;
        pieces.arrange(sim.world(), &layout);
        change(&mut sim);
        let shot = Shot {
            speed: 11.0,
            tip: vec2(0.06 * seed as f32, -0.2),
            elevation: 6.0 * (seed % 3) as f32,
            ..default()
        };
        let most = if seed < 2 { 4000 } else { 1000 };
        let mut ticks = 0;
        let mut last_seen = [None; angry_balls_pool::BALLS];
        Simulator::of(sim.world(), pieces).unwrap().watch(&layout, &shot, |_, balls, _| {
            ticks += 1;
            last_seen = *balls;
            ticks < most
        });
        sim.insert(pieces.balls[0], shot.stroke(pieces.table));
        assert_foretold(&mut sim, ticks);
        assert_eq!(pieces.sight(sim.app.world()), last_seen);
    }
}

const WIND: BehaviourId = BehaviourId::new("wind");

#[derive(Resource, Clone, Reflect)]
struct Wind(f32);

#[derive(Component, Clone, Reflect)]
struct Sail;

fn blow(wind: Res<Wind>, mut balls: Query<&mut Forces, With<Sail>>) {
    balls.iter_mut().for_each(|mut forces| forces.acceleration.y += wind.0);
}

fn bouncing(sim: &mut Sim) -> Entity {
    sim.set_gravity(0.0, -9.81);
    sim.spawn(floor(Surface::new(0.8, 0.3)));
    sim.spawn((ball(0.5, vec2(0.0, 3.0), Vec2::ZERO), AirDrag::linear(0.2), Strike(vec2(2.0, 1.0))))
}

#[test]
fn a_games_own_behaviour_is_foretold_if_its_state_is_kept_and_named_if_not() {
    for (keeps_wind, keeps_sail) in [(true, true), (true, false), (false, true)] {
        let mut sim = Sim::with(64.0, |app| {
            app.insert_resource(Wind(3.3))
                .add_behaviour(Behaviour::new(WIND, PhysicsSystems::Forces, "Blows."), blow);
            keeps_wind.then(|| app.keep_resource::<Wind>());
            keeps_sail.then(|| app.keep_component::<Sail>());
        });
        let ball = bouncing(&mut sim);
        sim.insert(ball, Sail);
        if !(keeps_wind && keeps_sail) {
            assert_eq!(Forecast::of(sim.world()).unwrap().left_out(), [WIND]);
            sim.switch(WIND, false);
        }
        assert_foretold(&mut sim, 120);
        sim.world().insert_resource(Wind(-2.0));
        assert_foretold(&mut sim, 120);
    }
}

#[test]
fn a_games_behaviours_run_in_the_order_that_it_gave_them() {
    const HALVE: BehaviourId = BehaviourId::new("halve");
    fn halve(mut balls: Query<&mut Forces>) {
        balls.iter_mut().for_each(|mut forces| forces.acceleration *= 0.5);
    }
    for [first, second] in [[WIND, HALVE], [HALVE, WIND]] {
        let mut sim = Sim::with(64.0, |app| {
            app.insert_resource(Wind(3.3)).keep_resource::<Wind>().keep_component::<Sail>();
            app.add_behaviour(Behaviour::new(WIND, PhysicsSystems::Forces, ""), blow)
                .add_behaviour(Behaviour::new(HALVE, PhysicsSystems::Forces, ""), halve)
                .configure_sets(PhysicsTick, first.before(second));
        });
        let ball = bouncing(&mut sim);
        sim.insert(ball, Sail);
        assert_foretold(&mut sim, 120);
    }
}

#[test]
fn a_peg_vanishes_in_a_forecast_by_a_behaviour_or_by_hand_and_stays_in_the_world() {
    const POP: BehaviourId = BehaviourId::new("pop");
    fn pop(mut hits: MessageReader<Hit>, pegs: Query<(), With<Wall>>, mut commands: Commands) {
        hits.read()
            .filter(|hit| pegs.contains(hit.other))
            .for_each(|hit| commands.entity(hit.other).try_despawn());
    }
    let mut sim = Sim::with(64.0, |app| {
        _ = app.add_behaviour(Behaviour::new(POP, PhysicsSystems::Launch, ""), pop)
    });
    sim.set_gravity(0.0, -9.81);
    let peg = sim.spawn((Wall::circle(Vec2::ZERO, 0.5), Surface::new(0.5, 0.0)));
    let ball = sim.spawn(ball(0.5, vec2(0.0, 3.0), Vec2::ZERO));

    let mut by_hand = Forecast::of(sim.world()).unwrap();
    by_hand.despawn(peg);
    assert!(by_hand.path_of(ball).nth(63).unwrap().y < -1.0 && sim.exists(peg));
    drop(by_hand);
    // One is taken in each tick, so one has a hit still to be read.
    let forecasts = Vec::from_iter((0..50).map(|_| {
        sim.ticks(1);
        Forecast::of(sim.world()).unwrap()
    }));
    sim.ticks(78);
    assert!(!sim.exists(peg) && sim.hits().len() == 1);
    for (taken, mut forecast) in (1..).zip(forecasts) {
        (taken..128).for_each(|_| forecast.step());
        assert_eq!(
            (forecast.ball(ball).unwrap().position, forecast.copy_of(peg)),
            (sim.position(ball), None)
        );
    }
}

#[test]
fn observers_and_systems_that_take_the_whole_world_are_named_as_left_out() {
    let mut sim = Sim::with(64.0, |app| {
        let system = |world: &mut World| world.resource_mut::<Wind>().0 += 1.0;
        app.insert_resource(Wind(0.0))
            .add_behaviour(Behaviour::new(WIND, PhysicsSystems::Forces, ""), system);
    });
    let ball = bouncing(&mut sim);
    sim.world().entity_mut(ball).observe(|_: On<Hit>| {});
    let mut forecast = Forecast::of(sim.world()).unwrap();
    assert_eq!(forecast.left_out(), [WIND, Forecast::OBSERVERS]);
    assert_eq!(forecast.path_of(ball).take(9).count(), 9);
}

#[test]
fn every_built_in_behaviour_is_foretold_on_any_thread() {
    for name in ["fireworks", "shapes", "cradle", "angry-balls"] {
        let mut sim = Sim::sketch(name);
        sim.ticks(30);
        let mut forecast = Forecast::of(sim.world()).unwrap();
        assert_eq!(forecast.left_out(), []);
        let run = std::thread::spawn(move || {
            (0..200).for_each(|_| forecast.step());
            checksum(forecast.world_mut())
        });
        sim.ticks(200);
        assert_eq!(run.join().unwrap(), sim.checksum(), "{name}");
    }
}

#[test]
fn a_parked_ball_is_passed_through_and_gathers_no_force() {
    let mut sim = Sim::pixels(100.0);
    let parked = sim.spawn((ball(10.0, Vec2::ZERO, Vec2::ZERO), Parked));
    sim.spawn(ball(10.0, vec2(0.0, 30.0), Vec2::ZERO));
    sim.seconds(2.0);
    sim.world().entity_mut(parked).remove::<Parked>();
    sim.ticks(1);
    assert!(sim.hits().is_empty() && sim.velocity(parked).y == -100.0 / 64.0);
}

#[test]
fn a_solver_copy_has_no_wall_that_has_gone_since_an_earlier_one() {
    let mut sim = Sim::pixels(0.0);
    let flier = sim.spawn(ball(1.0, Vec2::ZERO, vec2(640.0, 0.0)));
    for x in [3.0, 5.0, 7.0] {
        let wall = sim.spawn(Wall::new(vec2(x, -9.0), vec2(x, 9.0)));
        let mut copy = Forecast::of(sim.world()).unwrap().into_solver();
        copy.world.step(1.0 / 64.0);
        let hits = Vec::from_iter(copy.hits().map(|hit| (hit.body, hit.other, hit.point.x)));
        assert_eq!(hits, [(flier, wall, x)]);
        sim.world().despawn(wall);
    }
}
