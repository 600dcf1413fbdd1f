// Lights the table, under three lamps. Each fragment function is one finish. Lengths are metres, and z is
// the height above the cloth.

// The numbers from 0 to 15 in a row, white on black.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var numbers: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var numbers_sampler: sampler;

const LAMP_HEIGHT: f32 = 1.1;
const LAMP_SPACING: f32 = 0.75;
const LAMP_HALF_SIZE: vec2<f32> = vec2(0.15, 0.13);
const LAMPLIGHT: vec3<f32> = vec3(1.0, 0.96, 0.88);

// In radii: the number's disc, and half the stripe's width.
const DISC: f32 = 0.53;
const STRIPE: f32 = 0.6;

const IVORY: vec3<f32> = vec3(0.95, 0.92, 0.82);

// What the cloth throws back on a ball.
const BOUNCE: vec3<f32> = vec3(0.02, 0.2, 0.12);

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) color: vec4<f32>,
    @location(3) detail: vec4<f32>,
    @location(4) turn: vec4<f32>,
    @location(5) toward: vec3<f32>,
    @location(6) clip: vec4<f32>,
}

struct Point {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) color: vec4<f32>,
    @location(3) detail: vec4<f32>,
    @location(4) turn: vec4<f32>,
    // Toward the eye.
    @location(5) toward: vec3<f32>,
}

@vertex
fn vertex(at: Vertex) -> Point {
    return Point(at.clip, at.position, at.normal, at.color, at.detail, at.turn, at.toward);
}

// From -0.5 to 0.5, and unlike that of the next cell.
fn speckle(place: vec2<f32>) -> f32 {
    let cell = vec2<u32>(vec2<i32>(floor(place)) + 32768);
    let mixed = (cell.x * 747796405u) ^ (cell.y * 2891336453u);
    return f32(((mixed ^ (mixed >> 15u)) * 277803737u) >> 24u) / 255.0 - 0.5;
}

// How much of a lamp is seen along a ray. `blur` is in metres, at the lamps.
fn lamps_along(start: vec3<f32>, ray: vec3<f32>, blur: f32) -> f32 {
    let hit = start.xy + ray.xy * LAMP_HEIGHT / max(ray.z, 0.01);
    let nearest = clamp(round(hit.x / LAMP_SPACING), -1.0, 1.0) * LAMP_SPACING;
    let outside = max(abs(hit - vec2(nearest, 0.0)) - LAMP_HALF_SIZE, vec2(0.0));
    return 1.0 - smoothstep(0.0, blur, length(outside));
}

// Boards, which run along the table. `color` is the dark, and `detail` the colour that the lamps add.
@fragment
fn boards(point: Point) -> @location(0) vec4<f32> {
    let across = point.position.y * 7.0;
    let row = floor(across);
    let along = point.position.x * 0.9 + 0.37 * row;
    let pixel = fwidth(across);
    let gap = saturate((abs(across - row - 0.5) - 0.48) / pixel + 0.5) * saturate(0.06 / pixel);
    let tone = 1.0 + 0.45 * speckle(vec2(along, across)) * saturate(1.0 - pixel);
    return vec4(point.color.rgb + point.detail.rgb * tone * (1.0 - 0.7 * gap), 1.0);
}

// `detail` is the bed's half size, and then 1 where the cushions shade it.
@fragment
fn cloth(point: Point) -> @location(0) vec4<f32> {
    let place = point.position.xy;
    let share = place / point.detail.xy;
    let lit = 1.08 - dot(share * share, vec2(0.4, 0.24));
    let room = point.detail.xy - abs(place);
    let open = smoothstep(vec2(-0.03), vec2(0.035), room);
    let shade = mix(1.0, 0.22 + 0.78 * open.x * open.y, point.detail.z);

    // Threads, and the longer slubs in them. Each fades out as it gets finer than a pixel.
    let widths = fwidth(place);
    let pixel = max(widths.x, widths.y);
    let ripple = abs(fract(place * 330.0) - 0.5) * 4.0 - 1.0;
    let weave = ripple.x * ripple.y * saturate(1.6 - pixel * 900.0);
    let slubs = speckle(place * vec2(660.0, 170.0)) + speckle(place * vec2(170.0, 660.0));
    let grain = 0.16 * weave + 0.1 * slubs * saturate(1.15 - pixel * 170.0);
    return vec4(point.color.rgb * lit * shade * (1.0 + grain), 1.0);
}

// `detail` is the bed's half size, the strength of the wood's grain, and the gloss.
@fragment
fn solid(point: Point) -> @location(0) vec4<f32> {
    let place = point.position;
    let beyond = abs(place.xy) - point.detail.xy;
    // The grain runs along each rail, so the corners are mitred.
    let board = select(place.xy, place.yx, beyond.x > beyond.y) + vec2(0.0, place.z);
    let rings = board.y * 310.0 + 2.6 * sin(board.x * 4.3 + board.y * 37.0) + 0.7 * sin(board.x * 15.0 + board.y * 90.0);
    let figure = 0.11 * sin(rings) + 0.1 * sin(0.37 * rings + board.x) + 0.07 * sin(2.3 * rings);
    let fineness = saturate(1.2 - length(fwidth(place)) * 220.0);
    let pores = 0.3 * speckle(vec2(board.x * 38.0 + 0.4 * floor(rings * 3.0), rings * 3.0)) * fineness;
    let albedo = point.color.rgb * (1.0 + point.detail.z * (figure + pores));

    let normal = normalize(point.normal);
    let toward = normalize(point.toward);
    let lamp = normalize(vec3(0.5 * place.x, 0.0, LAMP_HEIGHT + 0.6) - place);
    let diffuse = 0.34 + 0.74 * max(dot(normal, lamp), 0.0);
    let mirrored = reflect(-toward, normal);
    let grazing = 1.0 - abs(dot(normal, toward));
    let sheen = 0.03 * pow(max(dot(mirrored, lamp), 0.0), 14.0) + 0.03 * grazing * grazing * grazing;
    let gloss = point.detail.w * (0.04 * lamps_along(place, mirrored, 0.35) + sheen);
    return vec4(albedo * diffuse + gloss * mix(LAMPLIGHT, point.color.rgb, 0.35), 1.0);
}

// `detail` is a place in a unit disc, and the share of its radius over which it fades.
@fragment
fn chalk(point: Point) -> @location(0) vec4<f32> {
    let reach = length(point.detail.xy);
    let softness = max(point.detail.z, fwidth(reach) + 1e-4);
    return vec4(point.color.rgb, point.color.a * (1.0 - smoothstep(1.0 - softness, 1.0, reach)));
}

// `place` is a unit vector in the ball's own axes. `pattern` is its number, or 0 for dots, or -1 for none.
fn paint(place: vec3<f32>, color: vec3<f32>, pattern: f32) -> vec3<f32> {
    if pattern < 0.5 {
        let nearest = max(abs(place.x), max(abs(place.y), abs(place.z)));
        let spot = select(vec3(0.7, 0.03, 0.03), IVORY, color.g < 0.1);
        return select(color, spot, pattern > -0.5 && nearest > 0.986);
    }
    if length(place.xy) < DISC {
        let in_cell = 0.5 + 0.5 * vec2(place.x * sign(place.z), -place.y) / DISC;
        let uv = vec2((pattern + in_cell.x) / 16.0, in_cell.y);
        return mix(IVORY, vec3(0.0), sqrt(textureSampleLevel(numbers, numbers_sampler, uv, 0.0).r));
    }
    return select(color, IVORY, pattern > 8.5 && abs(place.y) > STRIPE);
}

fn normal_at(offset: vec2<f32>, axes: mat3x3<f32>) -> vec3<f32> {
    return normalize(axes * vec3(offset, sqrt(max(1.0 - dot(offset, offset), 0.0))));
}

// `detail` is the offset from the ball's centre in radii, its pattern, and the light on it. `normal` is the
// way to the right, `turn` a quaternion from the table's axes to the ball's, and `color.a` is 1 in the top view.
@fragment
fn ball(point: Point) -> @location(0) vec4<f32> {
    let offset = point.detail.xy;
    let pixel = max(fwidth(offset.y), 1e-6);
    let toward = normalize(point.toward);
    let axes = mat3x3(point.normal, cross(toward, point.normal), toward);

    // A number may be a few pixels high, so each pixel is the mean of four samples. It is taken of square
    // roots, nearer to how the eye adds, or thin dark strokes would wash out.
    var sum = vec3(0.0);
    var shift = vec2(0.125, 0.375) * pixel;
    for (var count = 0; count < 4; count++) {
        let way = normal_at(offset + shift, axes);
        let own = way + 2.0 * cross(point.turn.xyz, cross(point.turn.xyz, way) + point.turn.w * way);
        sum += sqrt(paint(own, point.color.rgb, round(point.detail.z)));
        shift = vec2(-shift.y, shift.x);
    }
    let albedo = sum * sum / 16.0;

    // Straight from above, the lamps would be reflected on the number. So there they move to the top left.
    let aside = point.color.a * (axes * vec3(-0.6, 0.8, 0.0));
    let normal = normal_at(offset, axes);
    let light = normalize(vec3(-0.25 * point.position.xy, 1.0) + 0.6 * aside + 0.35 * toward);
    let facing = dot(normal, light);
    let diffuse = 0.12 + 0.76 * smoothstep(-0.45, 1.15, facing) + BOUNCE * saturate(0.4 - normal.z);
    let mirrored = reflect(-normalize(toward + 2.6 * aside), normal);
    let grazing = pow(1.0 - saturate(dot(normal, toward)), 3.0);
    let room = mix(BOUNCE, vec3(0.05), smoothstep(-0.1, 0.1, reflect(-toward, normal).z));
    // A lamp that is spread over more pixels is dimmer in each.
    let blur = 0.04 + 2.0 * pixel;
    let shine = min(0.3 / (0.2 + blur), 1.1) * lamps_along(point.position, mirrored, blur) + 0.05 * pow(saturate(mirrored.z), 4.0);
    let color = albedo * diffuse + room * (0.04 + 0.6 * grazing) + LAMPLIGHT * shine;
    return vec4(color * point.detail.w, saturate((1.0 - length(offset)) / pixel + 0.5));
}
