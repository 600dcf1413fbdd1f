//! Bad bodies, changed bodies, and behaviours of the game's own.

use crate::harness::*;

#[test]
fn adding_the_plugin_and_spawning_a_ball_is_enough() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, PhysicsToyPlugin::default()))
        .insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(1));
    let ball = app.world_mut().spawn((Ball::new(1.0), Paint::solid(Color::WHITE))).id();
    app.finish();
    (0..=64).for_each(|_| app.update());
    assert_within(app.world().get::<Velocity>(ball).unwrap().y.into(), -9.81, 1e-6);
    assert!(app.world().get::<Transform>(ball).unwrap().translation.y < -4.7);
}

#[test]
fn a_bad_body_gets_one_warning_that_names_it_and_harms_no_other() {
    let spoilers: &[(&str, fn(&mut EntityWorldMut))] = &[
        ("radius", |it| _ = it.insert(Ball::new(0.0))),
        ("radius", |it| _ = it.insert(Ball::new(-1.0))),
        ("radius", |it| _ = it.insert(Ball::new(f32::NAN))),
        ("mass", |it| _ = it.insert(Mass(0.0))),
        ("mass", |it| _ = it.insert(Mass(-1.0))),
        ("mass", |it| _ = it.insert(Mass(f32::NAN))),
        ("velocity", |it| _ = it.insert(Velocity(Vec2::NAN))),
        ("velocity", |it| _ = it.insert(Velocity(Vec2::INFINITY))),
        ("velocity", |it| _ = it.insert(Strike(Vec2::NAN))),
        ("position", |it| _ = it.insert(Transform::from_xyz(f32::NAN, 0.0, 0.0))),
        ("spin", |it| _ = it.insert(Spin(f32::INFINITY))),
        ("restitution", |it| _ = it.insert(Surface::new(f32::NAN, 0.0))),
        ("friction", |it| _ = it.insert(Surface::new(1.0, -1.0))),
        ("drag", |it| _ = it.insert(AirDrag::linear(-1.0))),
        ("gravity scale", |it| _ = it.insert(GravityScale(f32::NAN))),
        ("radius", |it| _ = it.insert((Ball::new(f32::NAN), Rocket::new(9, 1.0)))),
        ("restitution", |it| _ = it.insert((Surface::new(2.0, 0.0), Rocket::new(9, 1.0)))),
        ("position", |it| _ = it.remove::<Ball>().insert(Wall::new(Vec2::NAN, Vec2::ONE))),
        ("position", |it| {
            _ = it
                .remove::<Ball>()
                .insert(Arena::new(Rect { min: Vec2::NAN, max: Vec2::NAN }, default()))
        }),
        ("min", |it| {
            _ = it
                .remove::<Ball>()
                .insert(Arena::new(Rect { min: Vec2::ONE, max: Vec2::ZERO }, default()))
        }),
    ];
    for (cause, spoil) in spoilers {
        let mut sim = Sim::pixels(0.0);
        let good = sim.spawn(ball(10.0, vec2(-50.0, 0.0), vec2(100.0, 0.0)));
        let bad = sim.spawn((Ball::new(10.0), Name::new("Odd one")));
        spoil(&mut sim.world().entity_mut(bad));
        let warnings = warnings(|| sim.seconds(1.0));
        let [warning] = &warnings[..] else { panic!("{cause}: {warnings:?}") };
        assert!(
            warning.contains(&format!("{bad} (Odd one)")) && warning.contains(cause),
            "{warning}"
        );
        assert_near(sim.position(good), vec2(50.0, 0.0), 1e-9);
    }
}

#[test]
fn a_mended_ball_joins_in_again() {
    let mut sim = Sim::pixels(0.0);
    let ball =
        sim.spawn((Ball::new(10.0), Velocity(Vec2::NAN), Transform::from_xyz(f32::NAN, 5.0, 0.0)));
    assert_eq!(warnings(|| sim.ticks(5)).len(), 1);
    sim.insert(ball, (Velocity(vec2(64.0, 0.0)), Transform::from_xyz(1.0, 5.0, 0.0)));
    sim.ticks(1);
    assert_near(sim.position(ball), vec2(2.0, 5.0), 1e-9);
}

#[test]
fn absurd_but_finite_bodies_harm_no_other() {
    let mut sim = Sim::pixels(0.0);
    let good = sim.spawn(ball(10.0, vec2(-50.0, 0.0), vec2(100.0, 0.0)));
    sim.spawn(ball(10.0, vec2(1e9, 1e9), Vec2::ZERO));
    sim.spawn(ball(1e-30, vec2(0.0, 500.0), Vec2::ONE));
    sim.spawn(ball(1e20, vec2(-1e30, 0.0), Vec2::ZERO));
    sim.spawn(ball(10.0, vec2(500.0, 0.0), Vec2::MAX));
    sim.spawn(Wall::new(vec2(9.0, 99.0), vec2(9.0, 99.0)));
    sim.seconds(2.0);
    assert_near(sim.position(good), vec2(150.0, 0.0), 1e-9);
}

#[test]
fn a_new_radius_mass_or_ghost_takes_effect_in_the_next_tick() {
    let changes: [(fn(&mut EntityWorldMut), f32); 3] = [
        (|it| _ = it.insert(Ball::new(5.0)), 640.0),
        (|it| _ = it.insert(Mass(3.0)), -320.0),
        (|it| _ = it.insert(Ghost), 640.0),
    ];
    for (change, speed_after) in changes {
        let mut sim = Sim::pixels(0.0);
        let mover = sim.spawn((ball(10.0, vec2(-37.0, 0.0), vec2(640.0, 0.0)), Mass(1.0)));
        let target = sim.spawn((Ball::new(10.0), Mass(1.0)));
        sim.ticks(1);
        change(&mut sim.world().entity_mut(target));
        sim.ticks(1);
        assert_within(sim.velocity(mover).x, speed_after, 1e-9);
    }
}

#[test]
fn a_game_can_register_a_behaviour_with_a_switch_and_a_parameter() {
    const WIND: BehaviourId = BehaviourId::new("wind");
    #[derive(Resource)]
    struct Wind(f32);

    let mut sim = Sim::with(64.0, |app| {
        let strength =
            Parameter::of_resource("strength", 0.0..=50.0, |wind: &mut Wind| &mut wind.0);
        app.insert_resource(Wind(8.0)).add_behaviour(
            Behaviour::new(WIND, PhysicsSystems::Forces, "Blows.").with_parameter(strength),
            |wind: Res<Wind>, mut balls: Query<&mut Forces>| {
                balls.iter_mut().for_each(|mut it| it.force.x += wind.0)
            },
        );
    });
    let ball = sim.spawn((Ball::new(1.0), Mass(2.0)));
    sim.seconds(1.0);
    assert_within(sim.velocity(ball).x, 4.0, 1e-9);

    sim.switch(WIND, false);
    sim.seconds(1.0);
    assert_within(sim.velocity(ball).x, 4.0, 1e-9);

    let strength =
        sim.world().resource::<Behaviours>().iter().last().unwrap().parameters()[0].clone();
    strength.set(sim.world(), 999.0);
    strength.set(sim.world(), f64::NAN);
    sim.switch(WIND, true);
    sim.seconds(1.0);
    assert_within(sim.velocity(ball).x, 29.0, 1e-9);
}
