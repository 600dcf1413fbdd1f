//! Particles in the GPU's memory.

use crate::particles::store::{Span, Traits};
use bevy::render::{
    render_resource::{Buffer, BufferDescriptor, BufferUsages, MapMode, PollType},
    renderer::{RenderDevice, RenderQueue},
};
use bytemuck::Pod;
use physics_toy_core::particles::Motion;
use std::sync::mpsc;

#[derive(Clone, Copy)]
pub(super) struct Gpu<'a> {
    pub device: &'a RenderDevice,
    pub queue: &'a RenderQueue,
}

pub(super) struct Buffers {
    pub motions: Buffer,
    pub traits: Buffer,
    /// The slots to draw.
    pub used: Span,
}

impl Buffers {
    pub fn new(gpu: Gpu, capacity: u32, for_compute: bool) -> Self {
        let drawn = BufferUsages::VERTEX | BufferUsages::COPY_DST;
        let stepped =
            if for_compute { BufferUsages::STORAGE | BufferUsages::COPY_SRC } else { drawn };
        Self {
            motions: gpu.buffer::<Motion>("particle motions", capacity, drawn | stepped),
            traits: gpu.buffer::<Traits>("particle traits", capacity, drawn),
            used: Span { capacity, ..Span::default() },
        }
    }
}

impl Gpu<'_> {
    pub fn buffer<T>(self, label: &str, count: u32, usage: BufferUsages) -> Buffer {
        let size = u64::from(count.max(1)) * size_of::<T>() as u64;
        self.device.create_buffer(&BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Copies these slots of `values` to the same slots of a buffer.
    pub fn write<T: Pod>(self, buffer: &Buffer, values: &[T], slots: Span) {
        for range in slots.ranges() {
            self.write_at(buffer, range.start, &values[range]);
        }
    }

    /// Copies `values` into a buffer of such values, starting at index `first`.
    pub fn write_at<T: Pod>(self, buffer: &Buffer, first: usize, values: &[T]) {
        if !values.is_empty() {
            let offset = (first * size_of::<T>()) as u64;
            self.queue.write_buffer(buffer, offset, bytemuck::cast_slice(values));
        }
    }

    /// Waits for the GPU, and copies a whole buffer back. It fails where that cannot be waited for.
    pub fn read(self, buffer: &Buffer, motions: &mut [Motion]) -> Option<()> {
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let copy = self.buffer::<Motion>("particle read-back", motions.len() as u32, usage);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, copy.size());
        self.queue.submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        copy.slice(..).map_async(MapMode::Read, move |outcome| _ = sender.send(outcome));
        self.device.poll(PollType::wait_indefinitely()).ok()?;
        mapped.try_recv().ok()?.ok()?;
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(motions);
        bytes.copy_from_slice(&copy.slice(..).get_mapped_range()[..bytes.len()]);
        Some(())
    }
}
