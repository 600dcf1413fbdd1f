//! Steps a cloud with a compute shader.

use super::buffers::{Buffers, Gpu};
use crate::particles::cloud::Step;
use bevy::render::render_resource::{
    BindGroup, BindGroupEntries, BindGroupLayout, Buffer, BufferUsages, ComputePipeline,
    RawComputePipelineDescriptor, ShaderModuleDescriptor, ShaderSource,
};
use bytemuck::{Pod, Zeroable};
use physics_toy_core::particles::{Flight, Layout, Obstacle, ObstacleGrid, Obstacles};
use std::sync::Arc;

/// As in the shader.
pub(super) const WORKGROUP: u32 = 256;
pub(super) const STORAGE_BUFFERS: u32 = 3;

/// As in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    flight: Flight,
    still: Layout,
    moving: Layout,
    first_slot: u32,
    slot_count: u32,
    capacity: u32,
    has_moving: u32,
    first_moving_obstacle: u32,
    first_moving_cell: u32,
    padding: [u32; 2],
}

/// It is compiled at once, and not by the pipeline cache, so that no step has to wait for it.
pub(super) struct Kernel(ComputePipeline);

/// What one cloud's steps read and write.
pub(super) struct Bindings {
    still: Arc<ObstacleGrid>,
    /// These two start with the still walls, and then have room for the moving ones.
    obstacles: Buffer,
    cells: Buffer,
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
        let Obstacles { still, moving, .. } = &step.obstacles;
        bindings.take_if(|bindings| !bindings.can_hold(&step.obstacles));
        let bindings = bindings.get_or_insert_with(|| self.bind(gpu, buffers, &step.obstacles));
        if let Some(moving) = moving {
            gpu.write_at(&bindings.obstacles, still.all.len(), &moving.all);
            gpu.write_at(&bindings.cells, still.cells.len(), &moving.cells);
        }
        let uniforms = Uniforms {
            flight: step.flight,
            still: still.layout,
            moving: moving.as_ref().map(|grid| grid.layout).unwrap_or_default(),
            first_slot: step.used.start,
            slot_count: step.used.count,
            capacity: step.used.capacity,
            has_moving: moving.is_some().into(),
            first_moving_obstacle: still.all.len() as u32,
            first_moving_cell: still.cells.len() as u32,
            padding: [0; 2],
        };
        gpu.write_at(&bindings.uniforms, 0, &[uniforms]);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &*bindings.group, &[]);
        pass.dispatch_workgroups(step.used.count.div_ceil(WORKGROUP), 1, 1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }

    fn bind(&self, gpu: Gpu, buffers: &Buffers, walls: &Obstacles) -> Bindings {
        let storage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        // With room to spare, since the moving walls' grid differs from step to step.
        let [obstacle_count, cell_count] = lengths(walls, 2).map(|length| length as u32);
        let obstacles = gpu.buffer::<Obstacle>("particle obstacles", obstacle_count, storage);
        let cells = gpu.buffer::<u32>("particle grid", cell_count, storage);
        gpu.write_at(&obstacles, 0, &walls.still.all);
        gpu.write_at(&cells, 0, &walls.still.cells);

        let uniform = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let uniforms = gpu.buffer::<Uniforms>("particle step", 1, uniform);
        let entries = BindGroupEntries::sequential((
            uniforms.as_entire_binding(),
            buffers.motions.as_entire_binding(),
            obstacles.as_entire_binding(),
            cells.as_entire_binding(),
        ));
        let layout = BindGroupLayout::from(self.0.get_bind_group_layout(0));
        let group = gpu.device.create_bind_group("particle step", &layout, &entries);
        Bindings { still: walls.still.clone(), obstacles, cells, uniforms, group }
    }
}

impl Bindings {
    fn can_hold(&self, walls: &Obstacles) -> bool {
        let [obstacle_count, cell_count] = lengths(walls, 1);
        Arc::ptr_eq(&self.still, &walls.still)
            && obstacle_count * size_of::<Obstacle>() <= self.obstacles.size() as usize
            && cell_count * size_of::<u32>() <= self.cells.size() as usize
    }
}

/// How many obstacles and cells there are, with the moving ones counted several `times`.
fn lengths(walls: &Obstacles, times: usize) -> [usize; 2] {
    let moving = walls.moving.as_deref();
    [
        walls.still.all.len() + times * moving.map_or(0, |grid| grid.all.len()),
        walls.still.cells.len() + times * moving.map_or(0, |grid| grid.cells.len()),
    ]
}
