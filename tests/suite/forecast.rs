//! Running ahead outside the ECS.

use crate::harness::*;
use angry_balls_pool::{Game, Kind, Pieces, Player, PoolPlugin, Shot, TICK_HZ, Table};

/// Asserts that the real run has the forecast's bits and hits at every tick.
#[track_caller]
pub fn assert_foretold(sim: &mut Sim, ticks: u32) {
    let (before, heard) = (sim.checksum(), sim.hits().len());
    let mut forecast = Forecast::of(sim.world()).unwrap();
    let (mut foreseen, mut hits, mut starts) =
        (Vec::new(), Vec::new(), sim.heard::<ContactStarted>().to_vec());
    let mut entered = sim.heard::<SensorEntered>().to_vec();
    for _ in 0..ticks {
        forecast.step();
        entered.extend(forecast.sensors_entered());
        foreseen.push(forecast.balls().to_vec());
        hits.extend(forecast.hits());
        starts.extend(forecast.contacts_started());
    }
    assert_eq!((sim.checksum(), forecast.left_out()), (before, &[][..]));
    for (tick, balls) in foreseen.into_iter().enumerate() {
        sim.ticks(1);
        for ball in balls {
            let (state, world) = (sim.get::<BodyState>(ball.entity), sim.app.world());
            let (roll, parked) = (
                world.get::<Roll>(ball.entity).map(|it| it.0),
                world.get::<Parked>(ball.entity).is_some(),
            );
            assert_eq!(
                (state.position(), state.velocity(), state.spin(), roll, parked),
                (ball.position, ball.velocity, ball.spin, ball.roll, ball.parked),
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
    let changes: [fn(&mut Sim); 5] = [
        |_| {},
        |_| {},
        |sim| sim.set_gravity(0.4, -0.3),
        |sim| sim.switch(CLOTH, false),
        |sim| sim.switch(CIRCLE_COLLISION, false),
    ];
    for (seed, change) in (0..).zip(changes) {
        let mut sim = Sim::with(TICK_HZ, |app| _ = app.add_plugins(PoolPlugin));
        let mut pieces = Pieces::spawn(sim.world(), Table::SevenFoot);
        pieces.arrange(
            sim.world(),
            &Game::new(Kind::EightBall, Table::SevenFoot, [Player::Human; 2], seed).layout,
        );
        change(&mut sim);
        sim.insert(
            pieces.balls[0],
            Shot { speed: 11.0, tip: vec2(0.1 * seed as f32, -0.2), ..default() }.stroke(),
        );
        assert_foretold(&mut sim, if seed < 2 { 4000 } else { 1000 });
    }
}

#[test]
fn a_games_own_behaviour_is_foretold_if_it_hands_in_its_formula_and_named_if_not() {
    const WIND: BehaviourId = BehaviourId::new("wind");
    fn blow(forces: &mut Forces) {
        forces.acceleration.y += 3.3;
    }

    for hands_in in [false, true] {
        let mut wind = Behaviour::new(WIND, PhysicsSystems::Forces, "Blows.");
        if hands_in {
            wind = wind.with_forecast(|_, formulas| {
                formulas.each_tick(|balls, _| balls.iter_mut().for_each(|it| blow(&mut it.forces)))
            });
        }
        let system =
            |mut balls: Query<&mut Forces>| balls.iter_mut().for_each(|mut it| blow(&mut it));
        let mut sim = Sim::with(64.0, |app| _ = app.add_behaviour(wind, system));
        sim.set_gravity(0.0, -9.81);
        sim.spawn(floor(Surface::new(0.8, 0.3)));
        sim.spawn((
            ball(0.5, vec2(0.0, 3.0), Vec2::ZERO),
            AirDrag::linear(0.2),
            Strike(vec2(2.0, 1.0)),
        ));
        if !hands_in {
            assert_eq!(Forecast::of(sim.world()).unwrap().left_out(), [WIND]);
            sim.switch(WIND, false);
        }
        assert_foretold(&mut sim, 120);
    }
}

#[test]
fn a_forecast_names_each_built_in_behaviour_that_it_leaves_out() {
    for (name, left_out) in [
        ("fireworks", &[FIREWORK, EFFECTS][..]),
        ("shapes", &[EMITTER]),
        ("cradle", &[TETHER]),
        ("angry-balls", &[CUE_SHOT]),
    ] {
        assert_eq!(Forecast::of(Sim::sketch(name).world()).unwrap().left_out(), left_out);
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
