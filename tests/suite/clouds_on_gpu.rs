//! Clouds with a real renderer and no window. Any adapter will do, Mesa's software Vulkan too.
//!
//! With none, these tests say so and pass, unless `REQUIRE_GPU` is set.

use crate::{clouds::*, harness::*};
use bevy::{
    camera::RenderTarget,
    log::LogPlugin,
    render::{
        RenderPlugin,
        gpu_readback::{Readback, ReadbackComplete},
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{TextureFormat, TextureUsages},
        settings::{WgpuLimits, WgpuSettings},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use std::panic::{self, AssertUnwindSafe};

fn rendering(settings: WgpuSettings) -> Option<Sim> {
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
    let [Some(on_cpu), Some(on_gpu)] = [Backend::Cpu, Backend::Gpu].map(|backend| {
        let mut sim = rendering(default())?;
        force(&mut sim, backend);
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

#[derive(Resource, Default)]
struct Picture(Vec<u8>);

#[test]
fn a_particle_is_drawn_alike_from_either_back_end_or_as_an_entity() {
    for (backend, as_cloud) in [(Backend::Cpu, true), (Backend::Gpu, true), (Backend::Cpu, false)] {
        let Some(mut sim) = rendering(default()) else { return };
        force(&mut sim, backend);
        sim.switch(CLOUDS, as_cloud);
        let mut canvas = Image::new_target_texture(64, 64, TextureFormat::Rgba8UnormSrgb, None);
        canvas.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let mut images = sim.world().resource_mut::<Assets<Image>>();
        let (canvas, square) = (images.add(canvas), images.add(Image::default()));
        let camera = Camera { clear_color: Color::BLACK.into(), ..default() };
        sim.spawn((Camera2d, camera, RenderTarget::from(canvas.clone())));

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
        sim.clock().set_paused(true);
        sim.world().init_resource::<Picture>();
        let keep = |done: On<ReadbackComplete>, mut picture: ResMut<Picture>| {
            picture.0.clone_from(&done.data)
        };
        sim.world().spawn(Readback::texture(canvas)).observe(keep);
        sim.wait_until(|world| !world.resource::<Picture>().0.is_empty());

        let row = &sim.world().resource::<Picture>().0.as_chunks::<4>().0[32 * 64..33 * 64];
        let is_green = |&x: &usize| row[x][1] > 250 && row[x][0].max(row[x][2]) < 10;
        assert_eq!(
            Vec::from_iter((0..64).filter(is_green)),
            Vec::from_iter(42..54),
            "{backend:?}, {as_cloud}"
        );
    }
}
