//! Draws the bodies that ask for it: balls, joints and particles in batches, and the rest with lyon.

mod balls;
mod blocks;
mod joints;
pub(crate) mod particles;
mod quads;
mod sticks;
mod visibility;
mod walls;

use bevy::{
    prelude::*,
    render::{GpuResourceAppExt, RenderApp},
    shader::load_shader_library,
    sprite_render::{Mesh2dRenderPlugin, ViewKeyCache},
};
use bevy_prototype_lyon::plugin::ShapePlugin;

pub(crate) fn add_if_rendering(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() || !app.is_plugin_added::<Mesh2dRenderPlugin>() {
        return;
    }
    if !app.is_plugin_added::<ShapePlugin>() {
        app.add_plugins(ShapePlugin);
    }
    // After a lost GPU is recovered, Bevy 0.19 still draws unchanged meshes, such as walls, with
    // pipelines that are gone. It makes new ones for each camera that it has forgotten.
    app.sub_app_mut(RenderApp).init_gpu_resource::<ViewKeyCache>();
    load_shader_library!(app, "output.wgsl");
    app.add_plugins((
        balls::plugin,
        blocks::plugin,
        particles::plugin,
        sticks::plugin,
        walls::plugin,
    ));
}
