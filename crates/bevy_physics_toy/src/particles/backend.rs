//! Where clouds are simulated.

use bevy::prelude::*;

/// What moves a [`Cloud`](super::Cloud)'s particles. Both feed the same draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// Vector instructions, on Bevy's compute pool. It needs no renderer.
    Cpu,
    /// A compute shader. Positions stay in the GPU's buffers, and are drawn from there.
    Gpu,
}

/// Chooses the [`Backend`] of all clouds. When it changes, their particles carry on where they are.
#[derive(Resource, Clone, Debug, Default)]
pub struct CloudBackend {
    /// With none, a real GPU that has compute shaders is used, and otherwise the CPU. A software
    /// GPU can be forced; one with no compute shaders cannot.
    pub forced: Option<Backend>,
    pub(crate) device: Option<Device>,
}

/// What the renderer's adapter can do.
#[derive(Clone, Debug)]
pub(crate) struct Device {
    pub name: String,
    pub is_real: bool,
    pub has_compute: bool,
    /// How many particles one buffer can hold.
    pub most_particles: u32,
}

impl CloudBackend {
    /// The one that clouds are on, or will be on in the next frame.
    pub fn in_use(&self) -> Backend {
        let is_real = self.device.as_ref().is_some_and(|device| device.is_real);
        let wants_gpu = self.forced.map_or(is_real, |forced| forced == Backend::Gpu);
        if wants_gpu && self.has_compute() { Backend::Gpu } else { Backend::Cpu }
    }

    /// Whether there is a GPU with compute shaders, if only in software.
    pub fn has_compute(&self) -> bool {
        self.device.as_ref().is_some_and(|device| device.has_compute)
    }

    /// The name of the renderer's adapter, if there is a renderer.
    pub fn adapter(&self) -> Option<&str> {
        self.device.as_ref().map(|device| &*device.name)
    }
}
