// Turns quads into lines, shadows, spheres and glows. `uv` runs from the ball's centre, in radii.

#import bevy_sprite::mesh2d_vertex_output::VertexOutput
#import bevy_physics_toy::output::to_camera

const LINES: u32 = 0u;
const SHADOWS: u32 = 1u;
const SPHERES: u32 = 2u;
const GLOWS: u32 = 3u;

// Toward the lamp, which is up and to the left.
const LIGHT: vec3<f32> = vec3(-0.40, 0.52, 0.755);

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> batch: vec4<u32>;

fn shadow(distance: f32) -> vec4<f32> {
    return vec4(0.0, 0.0, 0.0, 0.6 * (1.0 - smoothstep(0.65, 1.3, distance)));
}

fn sphere(offset: vec2<f32>, color: vec3<f32>, pixel: f32) -> vec4<f32> {
    let normal = vec3(offset, sqrt(max(1.0 - dot(offset, offset), 0.0)));
    let diffuse = 0.13 + 0.9 * max(dot(normal, LIGHT), 0.0);
    let facing = max(dot(normal, normalize(LIGHT + vec3(0.0, 0.0, 1.0))), 0.0);
    let gloss = 0.85 * pow(facing, 120.0) + 0.05 * pow(facing, 10.0);
    let coverage = saturate((1.0 - length(offset)) / pixel + 0.5);
    return vec4(color * diffuse + gloss, coverage);
}

fn glow(distance: f32, color: vec3<f32>, life: f32) -> vec4<f32> {
    let core = exp(-1.6 * distance * distance);
    let halo = 0.22 * pow(saturate(1.0 - distance / 4.0), 3.0);
    let light = color * (1.6 * core + halo) + 0.7 * core * life * life;
    let strength = clamp(1.6 * core + halo, 1e-6, 1.0);
    return vec4(light / strength, strength);
}

@fragment
fn fragment(quad: VertexOutput) -> @location(0) vec4<f32> {
    let pixel = max(fwidth(quad.uv.x), 1e-6);
    var shade: vec4<f32>;
    if batch.x == LINES {
        shade = vec4(quad.color.rgb, 1.0);
    } else if batch.x == SHADOWS {
        shade = shadow(length(quad.uv));
    } else if batch.x == SPHERES {
        shade = sphere(quad.uv, quad.color.rgb, pixel);
    } else {
        shade = glow(length(quad.uv), quad.color.rgb, quad.color.a);
    }
    return to_camera(vec4(shade.rgb, shade.a * quad.color.a), f32(batch.x != GLOWS));
}
