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
