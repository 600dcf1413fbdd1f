// Turns quads into pool balls and their shadows.
//
// `uv` runs from the ball's centre in radii, plus 4 in x for each step of its number; a shadow has
// the number 16. `color` is a quaternion from the table's space to the ball's own, whose length is
// one more than the light on the ball.

#import bevy_sprite::mesh2d_vertex_output::VertexOutput

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> colors: array<vec4<f32>, 16>;
// The numbers from 0 to 15 in a row, white on black.
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var numbers: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var numbers_sampler: sampler;

// In radii: the number's disc, and half the stripe's width.
const DISC: f32 = 0.53;
const STRIPE: f32 = 0.6;

const IVORY: vec3<f32> = vec3(0.95, 0.92, 0.82);
const LIGHT: vec3<f32> = vec3(-0.40, 0.52, 0.755);

fn normal_at(offset: vec2<f32>) -> vec3<f32> {
    return normalize(vec3(offset, sqrt(max(1.0 - dot(offset, offset), 0.0))));
}

fn paint(normal: vec3<f32>, to_ball: vec4<f32>, number: f32) -> vec3<f32> {
    let axis = to_ball.xyz;
    let point = normal + 2.0 * cross(axis, cross(axis, normal) + to_ball.w * normal);
    if number == 0.0 {
        // Six dots show the cue ball's spin.
        let nearest = max(abs(point.x), max(abs(point.y), abs(point.z)));
        return select(colors[u32(number)].rgb, vec3(0.7, 0.03, 0.03), nearest > 0.982);
    }
    if length(point.xy) < DISC {
        let in_cell = 0.5 + 0.5 * vec2(point.x * sign(point.z), -point.y) / DISC;
        let uv = vec2((number + in_cell.x) / 16.0, in_cell.y);
        return mix(IVORY, vec3(0.0), sqrt(textureSampleLevel(numbers, numbers_sampler, uv, 0.0).r));
    }
    return select(colors[u32(number)].rgb, IVORY, number > 8.0 && abs(point.y) > STRIPE);
}

@fragment
fn fragment(quad: VertexOutput) -> @location(0) vec4<f32> {
    let number = abs(round(quad.uv.x / 4.0));
    let offset = quad.uv - vec2(4.0 * number, 0.0);
    let pixel = max(fwidth(quad.uv.y), 1e-6);
    let light = length(quad.color) - 1.0;
    if number > 15.0 {
        return vec4(0.0, 0.0, 0.0, 0.6 * light * (1.0 - smoothstep(0.65, 1.3, length(offset))));
    }
    // A number is a few pixels high, so each pixel is the mean of nine samples. It is taken of square
    // roots, nearer to how the eye adds, or thin dark strokes would wash out.
    var sum = vec3(0.0);
    for (var sample = 0; sample < 9; sample++) {
        let shift = (vec2(f32(sample % 3), f32(sample / 3)) - 1.0) * pixel / 3.0;
        sum += sqrt(paint(normal_at(offset + shift), normalize(quad.color), number));
    }
    let normal = normal_at(offset);
    let diffuse = 0.25 + 0.85 * max(dot(normal, LIGHT), 0.0);
    let gloss = 0.7 * pow(max(dot(normal, normalize(LIGHT + vec3(-0.3, 0.4, 0.4))), 0.0), 150.0);
    let coverage = saturate((1.0 - length(offset)) / pixel + 0.5);
    return vec4((sum * sum / 81.0 * diffuse + gloss) * light, coverage);
}
