// Makes a sprite of each particle.

#import bevy_sprite::mesh2d_view_bindings::view
#import bevy_physics_toy::output::to_camera

const BEATS_A_SECOND: f32 = 65536.0;

// A smaller sprite would flicker, so it is drawn this large and fainter. In pixels, from the centre.
const SMALLEST: f32 = 1.2;

struct Uniforms {
    colors: array<vec4<f32>, 16>,
    sizes: array<vec4<f32>, 4>,
    step_counts: vec2<u32>,
    radius: f32,
    trail: f32,
    first_slot: u32,
    slot_count: u32,
    capacity: u32,
    clock: u32,
    behind: f32,
    covers: f32,
    z: f32,
    padding: f32,
}

@group(1) @binding(0) var<uniform> effect: Uniforms;
@group(1) @binding(1) var sprite: texture_2d<f32>;
@group(1) @binding(2) var sprite_sampler: sampler;

struct Particle {
    @builtin(vertex_index) corner: u32,
    @builtin(instance_index) slot: u32,
    @location(0) motion: vec4<f32>,
    // Its birth and its lifespan, in beats.
    @location(1) life: vec2<u32>,
    // A colour, and then its nearness.
    @location(2) tint: vec4<f32>,
}

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) color: vec4<f32>,
}

fn size_at(step: u32) -> f32 {
    let last = min(step, effect.step_counts.y - 1u);
    return effect.sizes[last / 4u][last % 4u];
}

@vertex
fn vertex(particle: Particle) -> Corner {
    let age = effect.clock - particle.life.x;
    if age >= particle.life.y || (particle.slot + effect.capacity - effect.first_slot) % effect.capacity >= effect.slot_count {
        return Corner(vec4(0.0, 0.0, -1.0, 1.0), vec2(0.0), vec4(0.0));
    }
    let steps = f32(age) / f32(particle.life.y) * vec2<f32>(effect.step_counts - 1u);
    let step = vec2<u32>(steps);
    let later_color = effect.colors[min(step.x + 1u, effect.step_counts.x - 1u)];
    let color = mix(effect.colors[step.x], later_color, fract(steps.x)) * particle.tint;
    let radius = effect.radius * particle.tint.a * mix(size_at(step.y), size_at(step.y + 1u), fract(steps.y));
    let pixel = 2.0 / abs(view.clip_from_view[0][0] * view.viewport.z);
    let half_width = max(radius, SMALLEST * pixel);
    let faintness = radius * radius / (half_width * half_width);

    let velocity = particle.motion.zw;
    let trail = velocity * min(effect.trail, f32(age) / BEATS_A_SECOND);
    let half_trail = 0.5 * length(trail);
    let along = select(vec2(1.0, 0.0), 0.5 * trail / half_trail, half_trail > 0.0);
    let uv = vec2(f32(particle.corner & 1u), f32(particle.corner >> 1u));
    let offset = along * (2.0 * uv.x - 1.0) * (half_width + half_trail)
        + vec2(along.y, -along.x) * (2.0 * uv.y - 1.0) * half_width;
    let place = particle.motion.xy - velocity * effect.behind - 0.5 * trail + offset;
    return Corner(view.clip_from_world * vec4(place, effect.z, 1.0), uv, vec4(color.rgb, color.a * faintness));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    let color = textureSample(sprite, sprite_sampler, corner.uv) * corner.color;
    return to_camera(color, effect.covers);
}
