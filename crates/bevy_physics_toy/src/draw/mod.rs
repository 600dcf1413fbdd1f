//! Draws the bodies that ask for it: balls and particles in batches, and walls and sticks with lyon.

mod balls;
pub(crate) mod particles;
mod quads;
mod sticks;
mod walls;

use bevy::{prelude::*, render::RenderApp, sprite_render::Mesh2dRenderPlugin};
use bevy_prototype_lyon::plugin::ShapePlugin;

pub(crate) fn add_if_rendering(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() || !app.is_plugin_added::<Mesh2dRenderPlugin>() {
        return;
    }
    if !app.is_plugin_added::<ShapePlugin>() {
        app.add_plugins(ShapePlugin);
    }
    app.add_plugins((balls::plugin, particles::plugin, sticks::plugin, walls::plugin));
}
