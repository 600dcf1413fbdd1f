// One step of a cloud. It says the same as `particles/bounce.rs` in physics_toy_core, which has the reasons.

const MOST_BOUNCES: u32 = 4u;
const LIFT: f32 = 1e-5;
const MIN_POSITIVE: f32 = 1.1754944e-38;

struct Uniforms {
    fall: vec2<f32>,
    gain: vec2<f32>,
    carry: f32,
    kept: f32,
    seconds: f32,
    padding: f32,
    grid_min: vec2<f32>,
    grid_max: vec2<f32>,
    cells_per_length: vec2<f32>,
    side: u32,
    boundary_count: u32,
    first_slot: u32,
    slot_count: u32,
    capacity: u32,
}

struct Obstacle {
    start: vec2<f32>,
    end: vec2<f32>,
    one_way: vec2<f32>,
    reach: f32,
    restitution: f32,
    friction: f32,
}

struct Hit {
    share: f32,
    normal: vec2<f32>,
    depth: f32,
    obstacle: u32,
}

const MISS = Hit(1.0, vec2(0.0), 0.0, 0u);

@group(0) @binding(0) var<uniform> it: Uniforms;
@group(0) @binding(1) var<storage, read_write> motions: array<vec4<f32>>;
@group(0) @binding(2) var<storage, read> obstacles: array<Obstacle>;
@group(0) @binding(3) var<storage, read> cells: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < it.slot_count {
        let slot = (it.first_slot + id.x) % it.capacity;
        motions[slot] = stepped(motions[slot]);
    }
}

fn stepped(motion: vec4<f32>) -> vec4<f32> {
    var position = motion.xy;
    var velocity = motion.zw;
    var travel = velocity * it.carry + it.fall;
    var end_velocity = velocity * it.kept + it.gain;
    var left = 1.0;
    for (var bounce = 0u; bounce < MOST_BOUNCES; bounce++) {
        let hit = first_hit(position, travel);
        if hit.share >= 1.0 {
            return vec4(position + travel, end_velocity);
        }
        let wall = obstacles[hit.obstacle];
        let normal = hit.normal;
        position += travel * hit.share + normal * hit.depth;
        velocity += (end_velocity - velocity) * hit.share;
        left *= 1.0 - hit.share;

        let closing = max(-dot(velocity, normal), 0.0);
        let bounces = closing > -2.0 * dot(it.gain, normal);
        velocity = pushed(velocity, normal, select(1.0, 1.0 + wall.restitution, bounces) * closing, wall);

        let change = velocity * (it.kept - 1.0) + it.gain;
        end_velocity = velocity + change * left;
        travel = (velocity + change * (left - 0.5)) * (left * it.seconds);
        if !bounces || dot(travel, normal) < 0.0 {
            end_velocity = pushed(end_velocity, normal, max(-dot(end_velocity, normal), 0.0), wall);
            let mean = 0.5 * (velocity + end_velocity) * (left * it.seconds);
            let slide = mean - normal * dot(mean, normal);
            travel = slide + normal * (LIFT * length(slide));
        }
    }
    return vec4(position, velocity);
}

fn perp(vector: vec2<f32>) -> vec2<f32> {
    return vec2(-vector.y, vector.x);
}

fn pushed(velocity: vec2<f32>, normal: vec2<f32>, speed: f32, wall: Obstacle) -> vec2<f32> {
    let along = perp(normal);
    let grip = wall.friction * speed;
    return velocity + normal * speed - along * clamp(dot(velocity, along), -grip, grip);
}

fn cell(point: vec2<f32>) -> vec2<u32> {
    return vec2<u32>(clamp((point - it.grid_min) * it.cells_per_length, vec2(0.0), vec2(f32(it.side - 1u))));
}

fn first_hit(position: vec2<f32>, travel: vec2<f32>) -> Hit {
    var first = MISS;
    for (var index = 0u; index < it.boundary_count; index++) {
        let hit = hit_boundary(position, travel, index);
        if hit.share < first.share {
            first = hit;
        }
    }
    let low = min(position, position + travel);
    let high = max(position, position + travel);
    if !(all(low <= it.grid_max) && all(high >= it.grid_min)) {
        return first;
    }
    let first_cell = cell(low);
    let last_cell = cell(high);
    for (var row = first_cell.y; row <= last_cell.y; row++) {
        let end = cells[row * it.side + last_cell.x + 1u];
        for (var entry = cells[row * it.side + first_cell.x]; entry < end; entry++) {
            let hit = hit_segment(position, travel, cells[entry]);
            let one_way = obstacles[cells[entry]].one_way;
            if hit.share < first.share && (all(one_way == vec2(0.0)) || dot(hit.normal, one_way) > 0.0) {
                first = hit;
            }
        }
    }
    return first;
}

fn hit_boundary(position: vec2<f32>, travel: vec2<f32>, index: u32) -> Hit {
    let boundary = obstacles[index];
    let normal = -boundary.end;
    let gap = dot(normal, position - boundary.start) - boundary.reach;
    let closing = -dot(normal, travel);
    if closing > max(gap, 0.0) || gap < -0.5 * boundary.reach {
        return Hit(select(0.0, gap / closing, gap > 0.0), normal, max(-gap, 0.0), index);
    }
    return MISS;
}

fn nearest(wall: Obstacle, point: vec2<f32>) -> vec2<f32> {
    let span = wall.end - wall.start;
    return wall.start + span * saturate(dot(span, point - wall.start) / max(dot(span, span), MIN_POSITIVE));
}

fn hit_segment(position: vec2<f32>, travel: vec2<f32>, index: u32) -> Hit {
    let wall = obstacles[index];
    let span = wall.end - wall.start;
    let away = position - nearest(wall, position);
    if dot(away, travel) >= 0.0 {
        return MISS;
    }
    if dot(away, away) <= wall.reach * wall.reach {
        return Hit(0.0, normalize(away), 0.0, index);
    }

    var level = position;
    if dot(span, span) > 0.0 {
        let across = normalize(perp(span));
        let normal = select(across, -across, dot(across, position - wall.start) < 0.0);
        let gap = dot(normal, position - wall.start) - wall.reach;
        let closing = -dot(normal, travel);
        if gap > 0.0 && gap >= closing {
            return MISS;
        }
        let share = select(0.0, gap / closing, gap > 0.0);
        level += travel * share;
        let along = dot(span, level - wall.start);
        if along >= 0.0 && along <= dot(span, span) {
            return Hit(share, normal, 0.0, index);
        }
    }
    let offset = position - nearest(wall, level);
    let approach = -dot(offset, travel);
    let miss = dot(perp(offset), travel);
    let discriminant = dot(travel, travel) * wall.reach * wall.reach - miss * miss;
    if approach > 0.0 && discriminant > 0.0 {
        let share = max((dot(offset, offset) - wall.reach * wall.reach) / (approach + sqrt(discriminant)), 0.0);
        return Hit(share, normalize(offset + travel * share), 0.0, index);
    }
    return MISS;
}
