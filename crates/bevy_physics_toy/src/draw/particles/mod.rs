//! Draws each effect's particles as sprites in one instanced draw, and steps clouds on the GPU.

mod buffers;
mod compute;
mod extract;
mod pipeline;

use crate::particles::{CloudBackend, ParticleSprite, backend::Device};
use bevy::{
    asset::{RenderAssetUsages, embedded_asset},
    prelude::*,
    render::{
        RenderApp,
        render_resource::{DownlevelFlags, Extent3d, TextureDimension, TextureFormat},
        renderer::{RenderAdapter, RenderDevice},
    },
};
use physics_toy_core::particles::Motion;

/// The width of the default sprite, in pixels.
const DOT: u32 = 32;

#[derive(Resource)]
struct DefaultSprite(Handle<Image>);

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "draw.wgsl");
    let dot = app.world_mut().resource_mut::<Assets<Image>>().add(dot());
    app.register_type::<ParticleSprite>()
        .insert_resource(DefaultSprite(dot))
        .add_systems(First, describe_device)
        // A game may have replaced the resource since.
        .add_systems(Last, describe_device);
    let renderer = app.sub_app_mut(RenderApp);
    extract::add_to(renderer);
    pipeline::add_to(renderer);
}

/// A bright core that falls away smoothly to nothing.
fn dot() -> Image {
    let pixel = |index: u32| {
        let offset = (uvec2(index % DOT, index / DOT).as_vec2() + 0.5) * 2.0 / DOT as f32 - 1.0;
        [255, 255, 255, (255.0 * (1.0 - offset.length_squared()).max(0.0).powi(3)) as u8]
    };
    Image::new(
        Extent3d { width: DOT, height: DOT, depth_or_array_layers: 1 },
        TextureDimension::D2,
        (0..DOT * DOT).flat_map(pixel).collect(),
        TextureFormat::Rgba8UnormSrgb,
        // The main world keeps it too, to send again if the GPU is lost.
        RenderAssetUsages::default(),
    )
}

fn describe_device(
    device: Res<RenderDevice>,
    adapter: Res<RenderAdapter>,
    backend: Option<ResMut<CloudBackend>>,
) {
    let is_stale = |backend: &ResMut<CloudBackend>| device.is_changed() || backend.device.is_none();
    let Some(mut backend) = backend.filter(is_stale) else { return };
    let info = adapter.get_info();
    let limits = device.limits();
    let has_compute =
        adapter.get_downlevel_capabilities().flags.contains(DownlevelFlags::COMPUTE_SHADERS)
            && limits.max_storage_buffers_per_shader_stage >= compute::STORAGE_BUFFERS
            && limits.max_compute_invocations_per_workgroup >= compute::WORKGROUP;
    let bindable = if has_compute { limits.max_storage_buffer_binding_size } else { u64::MAX };
    let most_particles = limits.max_buffer_size.min(bindable) / size_of::<Motion>() as u64;
    backend.device = Some(Device {
        is_real: info.device_type != wgpu_types::DeviceType::Cpu,
        name: info.name,
        has_compute,
        most_particles: most_particles.try_into().unwrap_or(u32::MAX),
    });
}
