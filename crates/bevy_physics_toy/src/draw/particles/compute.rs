//! Steps a cloud with a compute shader.

use super::buffers::{Buffers, Gpu};
use crate::particles::cloud::Step;
use bevy::render::render_resource::{
    BindGroup, BindGroupEntries, BindGroupLayout, Buffer, BufferInitDescriptor, BufferUsages,
    ComputePipeline, RawComputePipelineDescriptor, ShaderModuleDescriptor, ShaderSource,
};
use bytemuck::{Pod, Zeroable};
use physics_toy_core::particles::{Flight, Layout, Obstacle, Obstacles};
use std::sync::Arc;

/// As in the shader.
pub(super) const WORKGROUP: u32 = 256;
pub(super) const STORAGE_BUFFERS: u32 = 3;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    flight: Flight,
    layout: Layout,
    /// The first slot, how many there are, the capacity, and padding.
    slots: [u32; 4],
}

/// It is compiled at once, and not by the pipeline cache, so that no step has to wait for it.
pub(super) struct Kernel(ComputePipeline);

/// What one cloud's steps read and write.
pub(super) struct Bindings {
    obstacles: Arc<Obstacles>,
    uniforms: Buffer,
    group: BindGroup,
}

impl Kernel {
    pub fn new(gpu: Gpu) -> Self {
        let module = gpu.device.create_and_validate_shader_module(ShaderModuleDescriptor {
            label: Some("particle step"),
            source: ShaderSource::Wgsl(include_str!("step.wgsl").into()),
        });
        Self(gpu.device.create_compute_pipeline(&RawComputePipelineDescriptor {
            label: Some("particle step"),
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        }))
    }

    /// Submits it at once, since a later step may write new particles over its slots.
    pub fn step(&self, gpu: Gpu, buffers: &Buffers, bindings: &mut Option<Bindings>, step: &Step) {
        bindings.take_if(|it| !Arc::ptr_eq(&it.obstacles, &step.obstacles));
        let Bindings { uniforms, group, .. } =
            bindings.get_or_insert_with(|| self.bind(gpu, buffers, step.obstacles.clone()));
        let slots = [step.used.start, step.used.count, step.used.capacity, 0];
        let values = Uniforms { flight: step.flight, layout: step.obstacles.layout, slots };
        gpu.queue.write_buffer(uniforms, 0, bytemuck::bytes_of(&values));

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &**group, &[]);
        pass.dispatch_workgroups(step.used.count.div_ceil(WORKGROUP), 1, 1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }

    fn bind(&self, gpu: Gpu, buffers: &Buffers, obstacles: Arc<Obstacles>) -> Bindings {
        let storage = |contents| {
            let (label, usage) = (Some("particle obstacles"), BufferUsages::STORAGE);
            gpu.device.create_buffer_with_data(&BufferInitDescriptor { label, contents, usage })
        };
        // An empty buffer cannot be bound.
        let filler = [Obstacle::default()];
        let all = storage(bytemuck::cast_slice(if obstacles.all.is_empty() {
            &filler
        } else {
            &obstacles.all[..]
        }));
        let cells = storage(bytemuck::cast_slice(&obstacles.cells));
        let uniforms = gpu.buffer::<Uniforms>(
            "particle step",
            1,
            BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        );
        let bound = [&uniforms, &buffers.motions, &all, &cells].map(|it| it.as_entire_binding());
        let [a, b, c, d] = bound;
        let layout = BindGroupLayout::from(self.0.get_bind_group_layout(0));
        let group = gpu.device.create_bind_group(
            "particle step",
            &layout,
            &BindGroupEntries::sequential((a, b, c, d)),
        );
        Bindings { obstacles, uniforms, group }
    }
}
