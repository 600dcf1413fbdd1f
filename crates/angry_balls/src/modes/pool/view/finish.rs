//! The material of every mesh of the table.

use super::shape::ATTRIBUTES;
use bevy::{
    mesh::MeshVertexBufferLayoutRef,
    prelude::*,
    render::render_resource::{
        AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dKey},
};

const SHADER: &str = "embedded://angry_balls/modes/pool/view/finishes.wgsl";

/// Each is a function of the shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Finish {
    Boards,
    Cloth,
    Solid,
    Chalk,
    Ball,
}

/// It has no uniforms, since Mesa's software driver compiles a shader anew for each set of them.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Finish)]
pub struct Surfacing {
    pub finish: Finish,
    #[texture(0)]
    #[sampler(1)]
    pub numbers: Handle<Image>,
}

impl From<&Surfacing> for Finish {
    fn from(surfacing: &Surfacing) -> Self {
        surfacing.finish
    }
}

impl Material2d for Surfacing {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        match self.finish {
            Finish::Chalk | Finish::Ball => AlphaMode2d::Blend,
            _ => AlphaMode2d::Opaque,
        }
    }

    fn specialize(
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let located =
            (0..).zip(ATTRIBUTES).map(|(place, attribute)| attribute.at_shader_location(place));
        descriptor.vertex.buffers = vec![layout.0.get_layout(&Vec::from_iter(located))?];
        let function = match key.bind_group_data {
            Finish::Boards => "boards",
            Finish::Cloth => "cloth",
            Finish::Solid => "solid",
            Finish::Chalk => "chalk",
            Finish::Ball => "ball",
        };
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.entry_point = Some(function.into());
        }
        Ok(())
    }
}
