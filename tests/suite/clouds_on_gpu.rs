//! Clouds with a real renderer and no window. Any adapter will do, Mesa's software Vulkan too.
//!
//! With none, these tests say so and pass, unless `REQUIRE_GPU` is set.

use crate::{clouds::*, drawing::Studio, harness::*};
use bevy::{
    ecs::entity_disabling::Disabled,
    log::LogPlugin,
    render::{
        RenderPlugin,
        error_handler::{RenderErrorHandler, RenderErrorPolicy},
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::PollType,
        renderer::RenderDevice,
        settings::{WgpuLimits, WgpuSettings},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use std::panic::{self, AssertUnwindSafe};

pub fn rendering(settings: WgpuSettings) -> Option<Sim> {
    let start = AssertUnwindSafe(|| {
        let mut app = App::new();
        let plugins = DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin {
                render_creation: settings.into(),
                synchronous_pipeline_compilation: true,
                ..default()
            });
        app.add_plugins(
            plugins
                .disable::<WinitPlugin>()
                .disable::<LogPlugin>()
                .disable::<PipelinedRenderingPlugin>(),
        )
        .add_plugins(PhysicsToyPlugin::default())
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.finish();
        app.cleanup();
        app
    });
    // Bevy panics when it finds no adapter.
    let Ok(mut app) = panic::catch_unwind(start) else {
        assert!(std::env::var_os("REQUIRE_GPU").is_none(), "there is no adapter");
        eprintln!("skipped: there is no adapter");
        return None;
    };
    app.update();
    Some(Sim { app, hz: 64.0 })
}

fn force(sim: &mut Sim, backend: Backend) {
    sim.world().resource_mut::<CloudBackend>().forced = Some(backend);
}

#[test]
fn the_gpu_and_the_cpu_agree_on_the_same_seed() {
    assert_back_ends_agree(|_| {});
}

#[test]
fn the_gpu_and_the_cpu_agree_among_moving_walls_and_with_a_second_arena() {
    assert_back_ends_agree(|sim| {
        sim.spawn(Arena::new(Rect::new(5.0, 3.0, 9.0, 4.0), Surface::ELASTIC));
        sim.spawn((Wall::new(vec2(-1.5, 0.0), vec2(1.5, 0.0)), at(2.5, 5.5), Spin(2.0)));
        // It stops part-way through, and is then a still wall.
        let slide = SlideTo { position: vec2(-2.0, 4.0), speed: 1.0 };
        sim.spawn((Wall::rectangle(vec2(0.4, 1.5)), at(-4.5, 4.0), slide));
    });
}

fn assert_back_ends_agree(add_walls: fn(&mut Sim)) {
    let [Some(on_cpu), Some(on_gpu)] = [Backend::Cpu, Backend::Gpu].map(|backend| {
        let mut sim = rendering(default())?;
        force(&mut sim, backend);
        add_walls(&mut sim);
        sim.spawn(Arena::new(ROOM, Surface::ELASTIC));
        let ramp = sim.spawn(Wall::new(vec2(-3.0, 3.0), vec2(1.0, 1.0)));
        sim.spawn(Wall::circle(vec2(3.0, 3.0), 0.7));
        sim.spawn((Wall::rectangle(vec2(3.0, 0.3)), at(-1.0, 7.0), OneWay(Dir2::Y)));
        let surface = Surface::new(0.5, 0.2);
        let effect = burst(3000)
            .with_rate(10_000.0)
            .with_lifespan(2.0)
            .with_lifespan_spread(0.2)
            .with_drag(0.3)
            .with_surface(surface);
        // The ring wraps, a frame has several ticks, and the walls change.
        let cloud = sim.spawn((effect, Cloud::new(21_000)));
        sim.clock().set_speed(3.0);
        sim.ticks(40);
        sim.insert(ramp, at(0.5, 0.0));
        sim.ticks(40);
        let is_on_gpu = sim.world().get::<CloudParticles>(cloud).unwrap().iter().is_none();
        assert_eq!(is_on_gpu, backend == Backend::Gpu);
        force(&mut sim, Backend::Cpu);
        sim.ticks(1);
        Some(particles(&mut sim, cloud))
    }) else {
        return;
    };
    assert!(on_cpu.len() > 15_000 && on_cpu.len() == on_gpu.len());
    let mut errors =
        Vec::from_iter(on_cpu.iter().zip(&on_gpu).map(|(a, b)| a.position.distance(b.position)));
    errors.sort_by(f32::total_cmp);
    // A bounce off something round multiplies a rounding error, so a few part ways.
    let [median, most, worst] =
        [0.5, 0.995, 1.0].map(|share| errors[(share * (errors.len() - 1) as f64) as usize]);
    println!("errors: median {median:e}, 99.5% within {most:e}, worst {worst:e}");
    assert!(median < 1e-5 && most < 1e-3);
    assert!(on_gpu.iter().all(|it| ROOM.contains(it.position)));
}

#[test]
fn a_cloud_beyond_the_device_s_buffers_is_clamped_and_with_no_compute_runs_on_the_cpu() {
    let small = WgpuLimits { max_storage_buffer_binding_size: 1 << 22, ..default() };
    let no_compute = WgpuLimits { max_compute_invocations_per_workgroup: 0, ..default() };
    for (limits, capacity, backend) in
        [(small, 1 << 18, Backend::Gpu), (no_compute, 500_000, Backend::Cpu)]
    {
        let Some(mut sim) =
            rendering(WgpuSettings { constrained_limits: Some(limits), ..default() })
        else {
            return;
        };
        force(&mut sim, Backend::Gpu);
        let cloud = sim.spawn((burst(400_000), Cloud::new(500_000)));
        sim.ticks(3);
        assert_eq!(sim.world().get::<CloudParticles>(cloud).unwrap().capacity(), capacity);
        assert_eq!(sim.stats().particles, capacity.min(400_000) as usize);
        assert_eq!(sim.world().resource::<CloudBackend>().in_use(), backend);
    }
}

#[test]
fn a_cloud_on_the_gpu_carries_on_after_a_break() {
    let Some(mut sim) = rendering(default()) else { return };
    let breaks: [fn(&mut Sim, Entity); 4] = [
        |sim, cloud| {
            sim.insert(cloud, Disabled);
            sim.ticks(5);
            sim.world().entity_mut(cloud).remove::<Disabled>();
        },
        |sim, cloud| {
            sim.insert(cloud, Parked);
            sim.ticks(5);
            sim.world().entity_mut(cloud).remove::<Parked>();
        },
        |sim, cloud| {
            let effect = sim.world().entity_mut(cloud).take::<Effect>().unwrap();
            sim.ticks(5);
            sim.insert(cloud, effect);
        },
        |sim, cloud| {
            let clone = sim.world().entity_mut(cloud).clone_and_spawn();
            sim.clock().set_paused(true);
            sim.ticks(2);
            sim.world().despawn(clone);
            sim.world().insert_resource(CloudBackend::default());
            sim.ticks(2);
            force(sim, Backend::Gpu);
            sim.clock().set_paused(false);
        },
    ];
    for (index, take_break) in breaks.into_iter().enumerate() {
        force(&mut sim, Backend::Gpu);
        let one = Effect::default().with_burst(1).with_velocity(vec2(64.0, 0.0));
        let cloud = sim.spawn((one.with_gravity_scale(0.0), Cloud::new(1)));
        sim.ticks(10);
        take_break(&mut sim, cloud);
        sim.ticks(9);
        assert!(sim.world().get::<CloudParticles>(cloud).unwrap().iter().is_none());
        force(&mut sim, Backend::Cpu);
        sim.ticks(1);
        assert_eq!(particles(&mut sim, cloud)[0].position, vec2(20.0, 0.0), "break {index}");
    }
}

#[test]
fn a_burst_into_a_full_cloud_is_the_same_on_the_gpu() {
    let Some(mut sim) = rendering(default()) else { return };
    let [on_cpu, on_gpu] = [Backend::Cpu, Backend::Gpu].map(|backend| {
        force(&mut sim, backend);
        sim.world().insert_resource(PhysicsRng::seeded(1));
        let cloud = sim.spawn((burst(0).with_rate(640.0), Cloud::new(100)));
        sim.ticks(20);
        sim.spawn((
            ball(0.1, vec2(50.0, 0.0), Vec2::ZERO),
            Rocket::new(35, 1.0),
            SparksInto(cloud),
        ));
        sim.ticks(5);
        force(&mut sim, Backend::Cpu);
        sim.ticks(1);
        let particles = particles(&mut sim, cloud);
        sim.world().despawn(cloud);
        particles
    });
    assert_eq!(on_gpu.iter().filter(|particle| particle.position.x > 40.0).count(), 35);
    for (on_cpu, on_gpu) in on_cpu.iter().zip(on_gpu) {
        assert_near(on_gpu.position, on_cpu.position, 1e-4);
    }
}

#[test]
fn everything_is_drawn_where_it_was_once_a_lost_device_is_recovered() {
    let Some(mut studio) = Studio::new(default()) else { return };
    let paint = Paint::solid(Color::WHITE);
    let sim = &mut studio.sim;
    sim.world()
        .insert_resource(RenderErrorHandler(|_, _, _| RenderErrorPolicy::Recover(default())));
    force(sim, Backend::Gpu);
    let one = Effect::default().with_burst(1).with_radius(2.0).with_lifespan(999.0);
    let cloud = sim.spawn((one.clone().with_velocity(vec2(64.0, 0.0)), Cloud::new(1)));
    sim.spawn(one.with_position(vec2(-20.0, 0.0)));
    let ball = sim.spawn((ball(8.0, vec2(0.0, 20.0), Vec2::ZERO), paint));
    sim.spawn((CueStick::aimed(ball, Dir2::X, 1.0, 1.0), paint));
    sim.spawn((Wall::circle(vec2(0.0, -20.0), 4.0), WallPaint::new(Color::WHITE, 1.0)));
    sim.ticks(10);
    studio.picture_with(&[vec2(10.0, 0.0)]);

    let device = studio.sim.world().resource::<RenderDevice>().clone();
    // Bevy panics if a picture is still being read back.
    device.poll(PollType::wait_indefinitely()).unwrap();
    device.wgpu_device().destroy();
    let _ = device.poll(PollType::wait_indefinitely());
    studio.sim.ticks(10);
    let places = [(20.0, 0.0), (-20.0, 0.0), (0.0, 20.0), (-25.0, 20.0), (0.0, -20.0)];
    assert!(!studio.picture_with(&places.map(Vec2::from)).is_lit(Vec2::ZERO));

    force(&mut studio.sim, Backend::Cpu);
    studio.sim.ticks(1);
    assert_near(particles(&mut studio.sim, cloud)[0].position, vec2(21.0, 0.0), 1e-3);
}

#[test]
fn a_particle_is_drawn_alike_from_either_back_end_or_as_an_entity() {
    for (backend, as_cloud) in [(Backend::Cpu, true), (Backend::Gpu, true), (Backend::Cpu, false)] {
        let Some(mut studio) = Studio::new(default()) else { return };
        let sim = &mut studio.sim;
        force(sim, backend);
        sim.switch(CLOUDS, as_cloud);
        let square = sim.world().resource_mut::<Assets<Image>>().add(Image::default());

        // After a second it is at x = 16, green, and 12 across.
        let colors =
            [LinearRgba::RED, LinearRgba::GREEN, LinearRgba::BLUE].map(Color::from).to_vec();
        let look = Look::default().with_colors(colors).with_sizes(vec![1.0, 5.0]);
        let effect = Effect::default()
            .with_burst(1)
            .with_velocity(vec2(16.0, 0.0))
            .with_radius(2.0)
            .with_gravity_scale(0.0)
            .with_look(look);
        sim.spawn((effect, Cloud::new(1), ParticleSprite(square)));
        sim.seconds(1.0);

        let picture = studio.picture_with(&[vec2(16.0, 0.0)]);
        let is_green = |&x: &i8| {
            let [red, green, blue] = picture.at(vec2(x.into(), 0.0));
            green > 250 && red.max(blue) < 10
        };
        assert_eq!(
            Vec::from_iter((-32..32).filter(is_green)),
            Vec::from_iter(10..22),
            "{backend:?}, {as_cloud}"
        );
    }
}
