//! Pause, single step and time scale.

use crate::harness::*;

#[test]
fn one_step_after_a_long_pushed_pause_is_exactly_one_tick() {
    let mut sim = Sim::with(64.0, |app| {
        app.add_systems(FixedUpdate, |mut forces: Single<&mut Forces>| {
            forces.acceleration.x += 640.0
        });
    });
    sim.set_gravity(0.0, -1280.0);
    sim.clock().set_paused(true);
    let ball = sim.spawn((ball(10.0, Vec2::ZERO, vec2(64.0, 0.0)), Lifespan::new(1.0)));
    sim.ticks(100);
    assert_eq!(sim.get::<Transform>(ball).translation, Vec3::ZERO);

    sim.clock().step();
    sim.ticks(28);
    assert_eq!(sim.velocity(ball), DVec2::new(74.0, -20.0));
    assert_eq!(sim.get::<Transform>(ball).translation, vec3(1.078125, -0.15625, 0.0));
    assert_eq!(sim.get::<Lifespan>(ball).remaining(), 63.0 / 64.0);
    let bevy_clock = sim.world().resource::<Time<Virtual>>();
    assert!(!bevy_clock.is_paused() && bevy_clock.elapsed_secs() == 2.0);
}

#[test]
fn speed_changes_how_many_ticks_run_and_is_kept_sane() {
    for (speed, ticks) in
        [(0.25, 16), (3.0, 192), (0.0, 0), (-1.0, 0), (f32::NAN, 64), (f32::INFINITY, 1024)]
    {
        let mut sim = Sim::pixels(0.0);
        let ball = sim.spawn(ball(1.0, Vec2::ZERO, vec2(64.0, 0.0)));
        sim.clock().set_speed(speed);
        sim.ticks(64);
        assert_eq!((sim.clock().ticks(), sim.position(ball).x), (ticks, ticks as f64));
    }
}

fn push(mut balls: Query<&mut Forces>) {
    balls.iter_mut().for_each(|mut forces| forces.acceleration.x += 100.0);
}

#[test]
fn a_force_from_fixed_update_or_from_an_observer_is_the_same_at_any_clock_speed() {
    for speed in [1.0, 0.25, 2.0, 4.0, 16.0] {
        let mut sim = Sim::with(64.0, |app| _ = app.add_systems(FixedUpdate, push));
        let kick = |hit: On<Hit>, mut balls: Query<&mut Forces>| {
            balls.get_mut(hit.body).unwrap().acceleration.y += 640.0;
        };
        // It lands in the sixteenth tick, which at each speed is the last of an update.
        let ball = sim.spawn(ball(10.0, vec2(0.0, 25.5), vec2(0.0, -64.0)));
        sim.world().spawn(floor(Surface::ELASTIC)).observe(kick);
        sim.clock().set_speed(speed);
        sim.ticks((64.0 / speed) as u32);
        assert_near(sim.velocity(ball), vec2(100.0, 74.0), 1e-9);
    }
}

#[test]
fn a_run_condition_on_the_physics_is_as_good_as_a_pause() {
    #[derive(Resource)]
    struct InMenu;

    let mut sim = Sim::with(64.0, |app| {
        app.add_systems(FixedUpdate, push)
            .configure_sets(FixedPostUpdate, RunPhysics.run_if(not(resource_exists::<InMenu>)));
    });
    let ball = sim.spawn(ball(10.0, Vec2::ZERO, vec2(0.0, 640.0)));
    let wall = sim.spawn((Wall::circle(vec2(900.0, 0.0), 1.0), Velocity(vec2(640.0, 0.0))));
    sim.ticks(1);
    sim.world().insert_resource(InMenu);
    sim.ticks(1);
    sim.set_frame_rate(50.0);
    let picture = [ball, wall].map(|entity| sim.get::<Transform>(entity));
    for _ in 0..100 {
        sim.ticks(1);
        assert_eq!([ball, wall].map(|entity| sim.get::<Transform>(entity)), picture);
    }
    sim.world().remove_resource::<InMenu>();
    sim.set_frame_rate(64.0);
    sim.ticks(1);
    assert_eq!(sim.velocity(ball).x, 2.0 * 100.0 / 64.0);
}
