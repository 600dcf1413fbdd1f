//! The instanced draw.

use super::{
    buffers::{Buffers, Gpu},
    extract::{DrawnEffect, Effects},
};
use crate::particles::{Blend, Look, store::Traits};
use bevy::{
    asset::{RenderAssetUsages, load_embedded_asset},
    camera::visibility::RenderLayers,
    core_pipeline::core_2d::Transparent2d,
    ecs::{
        entity::EntityHashMap,
        system::{SystemParamItem, lifetimeless::SRes},
    },
    math::FloatOrd,
    mesh::{MeshVertexBufferLayoutRef, VertexBufferLayout},
    prelude::*,
    render::{
        GpuResourceAppExt, Render, RenderStartup, RenderSystems,
        render_asset::RenderAssets,
        render_phase::{
            AddRenderCommand, DrawFunctions, PhaseItemExtraIndex, RenderCommand,
            RenderCommandResult, SetItemPipeline, TrackedRenderPass, ViewSortedRenderPhases,
        },
        render_resource::{
            BindGroup, BindGroupEntries, BindGroupLayoutDescriptor, BindGroupLayoutEntries,
            BlendState, Buffer, BufferUsages, PipelineCache, PrimitiveTopology,
            RenderPipelineDescriptor, SamplerBindingType, ShaderStages, SpecializedMeshPipeline,
            SpecializedMeshPipelineError, SpecializedMeshPipelines, TextureSampleType,
            VertexFormat, VertexStepMode,
            binding_types::{sampler, texture_2d, uniform_buffer_sized},
        },
        renderer::{RenderDevice, RenderQueue},
        sync_world::MainEntity,
        texture::GpuImage,
        view::ExtractedView,
    },
    sprite_render::{
        Mesh2dPipeline, Mesh2dPipelineKey, SetMesh2dViewBindGroup, ViewKeyCache,
        init_mesh_2d_pipeline,
    },
};
use bytemuck::{Pod, Zeroable};
use physics_toy_core::particles::Motion;
use std::ops::Range;

/// Particles are drawn this far in front of their effect, and so in front of balls at its z.
const IN_FRONT: f32 = 0.01;

#[derive(Resource)]
struct ParticlePipeline {
    meshes: Mesh2dPipeline,
    /// That of a mesh with no attributes. Particles bring their own buffers.
    no_vertices: MeshVertexBufferLayoutRef,
    layout: BindGroupLayoutDescriptor,
    shader: Handle<Shader>,
}

/// As in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    colors: [[f32; 4]; Look::MAX_STEPS],
    sizes: [f32; Look::MAX_STEPS],
    step_counts: [u32; 2],
    radius: f32,
    trail: f32,
    /// The first slot, how many there are, and the capacity.
    slots: [u32; 3],
    clock: u32,
    behind: f32,
    covers: f32,
    z: f32,
    padding: f32,
}

/// For each effect, one for its cloud and one for its entities, if it has them.
#[derive(Resource, Default)]
struct Draws(EntityHashMap<Vec<Instances>>);

struct Instances {
    buffers: [Buffer; 2],
    slots: Range<u32>,
    group: BindGroup,
}

type DrawEffect = (SetItemPipeline, SetMesh2dViewBindGroup<0>, DrawInstances);

pub(super) fn add_to(renderer: &mut SubApp) {
    renderer
        .add_render_command::<Transparent2d, DrawEffect>()
        .init_resource::<Draws>()
        .init_gpu_resource::<SpecializedMeshPipelines<ParticlePipeline>>()
        .add_systems(RenderStartup, init_pipeline.after(init_mesh_2d_pipeline))
        .add_systems(
            Render,
            (queue.in_set(RenderSystems::Queue), bind.in_set(RenderSystems::PrepareBindGroups)),
        );
}

fn init_pipeline(mut commands: Commands, meshes: Res<Mesh2dPipeline>, assets: Res<AssetServer>) {
    let entries = (
        uniform_buffer_sized(false, None),
        texture_2d(TextureSampleType::Float { filterable: true }),
        sampler(SamplerBindingType::Filtering),
    );
    let entries = BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, entries);
    let empty = Mesh::new(PrimitiveTopology::TriangleStrip, RenderAssetUsages::default());
    commands.insert_resource(ParticlePipeline {
        meshes: meshes.clone(),
        no_vertices: empty.get_mesh_vertex_buffer_layout(&mut default()),
        layout: BindGroupLayoutDescriptor::new("particles", &entries),
        shader: load_embedded_asset!(&*assets, "draw.wgsl"),
    });
}

impl SpecializedMeshPipeline for ParticlePipeline {
    type Key = Mesh2dPipelineKey;

    /// It starts from Bevy's pipeline for a blended mesh, and so obeys all that a camera asks of that.
    fn specialize(
        &self,
        key: Self::Key,
        no_vertices: &MeshVertexBufferLayoutRef,
    ) -> Result<RenderPipelineDescriptor, SpecializedMeshPipelineError> {
        let by_instance = |formats: &[VertexFormat]| {
            VertexBufferLayout::from_vertex_formats(
                VertexStepMode::Instance,
                formats.iter().copied(),
            )
        };
        let mut descriptor =
            self.meshes.specialize(key | Mesh2dPipelineKey::BLEND_ALPHA, no_vertices)?;
        descriptor.label = Some("particles".into());
        descriptor.layout = vec![self.meshes.view_layout.clone(), self.layout.clone()];
        descriptor.primitive.topology = PrimitiveTopology::TriangleStrip;
        descriptor.vertex.shader = self.shader.clone();
        descriptor.vertex.buffers = vec![
            by_instance(&[VertexFormat::Float32x4]),
            by_instance(&[VertexFormat::Uint32x2, VertexFormat::Unorm8x4]).offset_locations_by(1),
        ];
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader = self.shader.clone();
            // With premultiplied alpha, a glow adds light by having none.
            for target in fragment.targets.iter_mut().flatten() {
                target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            }
        }
        Ok(descriptor)
    }
}

fn queue(
    effects: Res<Effects>,
    views: Query<(&MainEntity, &ExtractedView, Option<&RenderLayers>)>,
    view_keys: Res<ViewKeyCache>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    particles: Res<ParticlePipeline>,
    mut pipelines: ResMut<SpecializedMeshPipelines<ParticlePipeline>>,
    cache: Res<PipelineCache>,
    functions: Res<DrawFunctions<Transparent2d>>,
) -> Result {
    for (camera, view, layers) in &views {
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else { continue };
        let Some(&key) = view_keys.get(camera) else { continue };
        let is_seen = |effect: &DrawnEffect| {
            effect.is_visible && effect.layers.intersects(layers.unwrap_or_default())
        };
        for (&entity, effect) in effects.all.iter().filter(|(_, effect)| is_seen(effect)) {
            phase.add_transient(Transparent2d {
                // The effect's entity may have a mesh too, which is known by this pair the other
                // way round. Under that key, the particles would take its place.
                entity: (entity, Entity::PLACEHOLDER.into()),
                draw_function: functions.read().id::<DrawEffect>(),
                pipeline: pipelines.specialize(&cache, &particles, key, &particles.no_vertices)?,
                sort_key: FloatOrd(effect.z + IN_FRONT),
                batch_range: 0..1,
                extra_index: PhaseItemExtraIndex::None,
                extracted_index: usize::MAX,
                indexed: false,
            });
        }
    }
    Ok(())
}

fn bind(
    mut draws: ResMut<Draws>,
    effects: Res<Effects>,
    images: Res<RenderAssets<GpuImage>>,
    pipeline: Res<ParticlePipeline>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let gpu = Gpu { device: &device, queue: &queue };
    let layout = cache.get_bind_group_layout(&pipeline.layout);
    draws.0.clear();
    for (&entity, effect) in effects.all.iter().filter(|(_, effect)| effect.is_visible) {
        let Some(sprite) = images.get(effect.sprite) else { continue };
        let instances = |(buffers, clock, behind): (&Option<Buffers>, u32, f32)| {
            let Buffers { motions, traits, used } =
                buffers.as_ref().filter(|buffers| buffers.used.count > 0)?;
            // A ring that wraps is drawn whole, and the shader skips the gap.
            let slots = match used.ranges() {
                [only, rest] if rest.is_empty() => only.start as u32..only.end as u32,
                _ => 0..used.capacity,
            };
            let first = used.start - slots.start;
            let values = Uniforms {
                slots: [first, used.count, used.capacity],
                clock,
                behind,
                ..uniforms(effect)
            };
            let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
            let look = gpu.buffer::<Uniforms>("particle look", 1, usage);
            gpu.write_at(&look, 0, &[values]);
            let entries = BindGroupEntries::sequential((
                look.as_entire_binding(),
                &sprite.texture_view,
                &sprite.sampler,
            ));
            let group = device.create_bind_group("particle look", &layout, &entries);
            Some(Instances { buffers: [motions.clone(), traits.clone()], slots, group })
        };
        let both = [(&effect.cloud, effect.clock, effect.behind), (&effect.entities, 0, 0.0)];
        draws.0.insert(entity, both.into_iter().filter_map(instances).collect());
    }
}

fn uniforms(DrawnEffect { look, radius, z, .. }: &DrawnEffect) -> Uniforms {
    Uniforms {
        colors: std::array::from_fn(|step| {
            look.colors.get(step).unwrap_or(&Color::WHITE).to_linear().to_f32_array()
        }),
        sizes: std::array::from_fn(|step| look.sizes.get(step).copied().unwrap_or(1.0)),
        step_counts: [look.colors.len(), look.sizes.len()]
            .map(|count| count.clamp(1, Look::MAX_STEPS) as u32),
        radius: *radius,
        trail: look.trail.max(0.0),
        covers: f32::from(look.blend == Blend::Alpha),
        z: z + IN_FRONT,
        ..Zeroable::zeroed()
    }
}

struct DrawInstances;

impl RenderCommand<Transparent2d> for DrawInstances {
    type Param = SRes<Draws>;
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        item: &Transparent2d,
        (): (),
        _: Option<()>,
        draws: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        for Instances { buffers, slots, group } in
            draws.into_inner().0.get(&item.entity.0).into_iter().flatten()
        {
            pass.set_bind_group(1, group, &[]);
            // WebGL cannot start from an instance other than the first.
            let strides = [size_of::<Motion>(), size_of::<Traits>()];
            for (index, (buffer, stride)) in buffers.iter().zip(strides).enumerate() {
                pass.set_vertex_buffer(
                    index,
                    buffer.slice(u64::from(slots.start) * stride as u64..),
                );
            }
            pass.draw(0..4, 0..slots.len() as u32);
        }
        RenderCommandResult::Success
    }
}
