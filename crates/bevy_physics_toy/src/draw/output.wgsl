// What a camera asks of each colour, so that balls and particles match Bevy's own meshes.

#define_import_path bevy_physics_toy::output

#ifdef TONEMAP_IN_SHADER
#import bevy_sprite::mesh2d_view_bindings::view
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif
#ifdef SRGB_OUTPUT
#import bevy_render::color_operations::linear_to_srgb
#endif
#ifdef OKLAB_OUTPUT
#import bevy_render::color_operations::linear_rgb_to_oklab
#endif

// From a linear colour to a premultiplied one in the camera's space. `covers` is 1 for a colour that
// hides what is behind it, and 0 for a light that adds to that.
fn to_camera(straight: vec4<f32>, covers: f32) -> vec4<f32> {
    var color = straight.rgb;
#ifdef TONEMAP_IN_SHADER
    color = tone_mapping(straight, view.color_grading).rgb;
#endif
#ifdef SRGB_OUTPUT
    color = linear_to_srgb(color);
#endif
#ifdef OKLAB_OUTPUT
    color = linear_rgb_to_oklab(color);
#endif
    return vec4(color, covers) * straight.a;
}
