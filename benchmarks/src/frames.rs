//! Times whole frames, drawing included, against bevy_enoki and bevy_hanabi.
//!
//! Each draws the same steady spray of fading squares, 2.5 pixels across, into a texture.

use crate::{engines::all_cores_compute, scenes::TICK_HZ, timing::TURN};
use bevy::{
    camera::RenderTarget,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        gpu_readback::{Readback, ReadbackComplete},
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{PollType, TextureFormat, TextureUsages},
        renderer::{RenderAdapterInfo, RenderDevice},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_enoki::prelude as enoki;
use bevy_hanabi::prelude as hanabi;
use bevy_physics_toy::prelude::*;
use std::time::Instant;

const COUNT: u32 = 100_000;
const CAPACITY: u32 = COUNT + COUNT / 10;
const LIFESPAN: f32 = 2.0;
const RATE: f32 = COUNT as f32 / LIFESPAN;
const TURNS: u32 = 4;

// In pixels.
const SPEED: f32 = 150.0;
const GRAVITY: f32 = 40.0;
const SIZE: f32 = 2.5;

struct Spray {
    name: &'static str,
    add_plugin: fn(&mut App),
    spawn: fn(&mut World),
}

const SPRAYS: [Spray; 4] = [
    Spray {
        name: "ours, on the CPU",
        add_plugin: add_ours,
        spawn: |world| ours(world, Backend::Cpu),
    },
    Spray {
        name: "ours, on the GPU",
        add_plugin: add_ours,
        spawn: |world| ours(world, Backend::Gpu),
    },
    Spray {
        name: "bevy_enoki",
        add_plugin: |app| _ = app.add_plugins(enoki::EnokiPlugin),
        spawn: with_enoki,
    },
    Spray {
        name: "bevy_hanabi",
        add_plugin: |app| _ = app.add_plugins(hanabi::HanabiPlugin),
        spawn: with_hanabi,
    },
];

#[derive(Resource)]
struct Canvas(Handle<Image>);

#[derive(Resource)]
struct LitPixels(usize);

pub fn compare() {
    let mut apps = SPRAYS.each_ref().map(start);
    let mut seconds = [0.0; SPRAYS.len()];
    for _ in 0..TURNS {
        for (app, seconds) in apps.iter_mut().zip(&mut seconds) {
            let start = Instant::now();
            frames(app, TURN);
            *seconds += start.elapsed().as_secs_f64();
        }
    }
    println!("{COUNT} particles on {}\n", apps[0].world().resource::<RenderAdapterInfo>().name);
    println!("| | ms a frame | Time ÷ the first | Pixels lit |\n|---|--:|--:|--:|");
    for ((spray, app), time) in SPRAYS.iter().zip(&mut apps).zip(seconds) {
        let milliseconds = time * 1e3 / f64::from(TURNS * TURN);
        println!(
            "| {} | {milliseconds:.1} | {:.2} | {} |",
            spray.name,
            time / seconds[0],
            lit_pixels(app)
        );
    }
}

fn start(spray: &Spray) -> App {
    let mut app = App::new();
    let plugins = DefaultPlugins
        .set(all_cores_compute())
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    app.add_plugins(
        plugins
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<PipelinedRenderingPlugin>(),
    )
    .insert_resource(Time::<Fixed>::from_hz(TICK_HZ))
    .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    (spray.add_plugin)(&mut app);
    app.finish();
    app.cleanup();

    let world = app.world_mut();
    let mut canvas = Image::new_target_texture(1280, 720, TextureFormat::Rgba8UnormSrgb, None);
    canvas.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    let canvas = world.add_asset(canvas);
    let camera = Camera { clear_color: Color::BLACK.into(), ..default() };
    world.spawn((Camera2d, camera, Msaa::Off, RenderTarget::from(canvas.clone())));
    world.insert_resource(Canvas(canvas));
    (spray.spawn)(world);
    frames(&mut app, (1.25 * f64::from(LIFESPAN) * TICK_HZ) as u32);
    app
}

/// Each waits until the GPU has finished it.
fn frames(app: &mut App, count: u32) {
    for _ in 0..count {
        app.update();
        app.world()
            .resource::<RenderDevice>()
            .poll(PollType::wait_indefinitely())
            .expect("the device works");
    }
}

/// It shows that each has drawn about as much as the others.
fn lit_pixels(app: &mut App) -> usize {
    let canvas = app.world().resource::<Canvas>().0.clone();
    app.world_mut().spawn(Readback::texture(canvas)).observe(
        |done: On<ReadbackComplete>, mut commands: Commands| {
            commands.insert_resource(LitPixels(
                done.data.chunks(4).filter(|pixel| pixel[0] > 0).count(),
            ));
        },
    );
    frames(app, 10);
    app.world().get_resource::<LitPixels>().map_or(0, |lit| lit.0)
}

fn add_ours(app: &mut App) {
    app.add_plugins(PhysicsToyPlugin::default()).insert_resource(Gravity(vec2(0.0, -GRAVITY)));
}

fn ours(world: &mut World, backend: Backend) {
    world.resource_mut::<CloudBackend>().forced = Some(backend);
    let look = Look::default().with_sizes(vec![1.0]).with_blend(Blend::Alpha);
    let (velocity, radius) = (SPEED * Vec2::Y, 0.5 * SIZE);
    let effect = Effect::default()
        .with_rate(RATE)
        .with_velocity(velocity)
        .with_fan(180.0)
        .with_lifespan(LIFESPAN)
        .with_radius(radius)
        .with_look(look);
    let square = world.add_asset(Image::default());
    world.spawn((effect, Cloud::new(CAPACITY), ParticleSprite(square)));
}

fn with_enoki(world: &mut World) {
    let fading = enoki::MultiCurve::new().with_point(LinearRgba::WHITE, 0.0, None).with_point(
        LinearRgba::WHITE.with_alpha(0.0),
        1.0,
        None,
    );
    let effect = world.add_asset(enoki::Particle2dEffect {
        spawn_rate: 0.999 / TICK_HZ as f32,
        spawn_amount: (RATE / TICK_HZ as f32) as u32,
        lifetime: enoki::Rval(LIFESPAN, 0.0),
        linear_speed: Some(enoki::Rval(SPEED, 0.0)),
        direction: Some(enoki::Rval(Vec2::Y, 1.0)),
        gravity_direction: Some(enoki::Rval(Vec2::NEG_Y, 0.0)),
        gravity_speed: Some(enoki::Rval(GRAVITY, 0.0)),
        scale: Some(enoki::Rval(SIZE, 0.0)),
        color_curve: Some(fading),
        ..default()
    });
    let state = enoki::ParticleSpawnerState { max_particles: CAPACITY, ..default() };
    world.spawn((enoki::ParticleSpawner::default(), enoki::ParticleEffectHandle(effect), state));
}

fn with_hanabi(world: &mut World) {
    use hanabi::{Attribute, SetAttributeModifier as Set};
    let writer = hanabi::ExprWriter::new();
    let [center, axis] = [Vec3::ZERO, Vec3::Z].map(|value| writer.lit(value).expr());
    let [zero, radius, speed, lifespan, size] =
        [0.0, 0.1, SPEED, LIFESPAN, SIZE].map(|value| writer.lit(value).expr());
    let gravity = writer.lit(Vec3::NEG_Y * GRAVITY).expr();
    let fading = bevy_hanabi::Gradient::linear(Vec4::ONE, Vec4::ONE.with_w(0.0));
    let effect = hanabi::EffectAsset::new(
        CAPACITY,
        hanabi::SpawnerSettings::rate(RATE.into()),
        writer.finish(),
    )
    .init(hanabi::SetPositionCircleModifier {
        center,
        axis,
        radius,
        dimension: hanabi::ShapeDimension::Surface,
    })
    .init(hanabi::SetVelocityCircleModifier { center, axis, speed })
    .init(Set::new(Attribute::AGE, zero))
    .init(Set::new(Attribute::LIFETIME, lifespan))
    .init(Set::new(Attribute::SIZE, size))
    .update(hanabi::AccelModifier::new(gravity))
    .render(hanabi::ColorOverLifetimeModifier::new(fading));
    let effect = world.add_asset(effect);
    world.spawn(hanabi::ParticleEffect::new(effect));
}
