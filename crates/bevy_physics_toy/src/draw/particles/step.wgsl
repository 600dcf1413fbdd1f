// One step of a cloud. It says the same as `particles/{bounce,sweep,obstacle}.rs` in physics_toy_core,
// which have the reasons.

const MOST_BOUNCES: u32 = 4u;
const LIFT: f32 = 1e-5;
const SQUARE_ON: f32 = 1e-3;
const MOST_TURN: f32 = 0.25;
const MOST_PIECES: f32 = 16.0;
const LARGEST: f32 = 3.4028234e38;

struct Flight {
    fall: vec2<f32>,
    gain: vec2<f32>,
    carry: f32,
    kept: f32,
    seconds: f32,
    padding: f32,
}

struct Layout {
    low: vec2<f32>,
    high: vec2<f32>,
    cells_per_length: vec2<f32>,
    side: u32,
    boundary_count: u32,
}

struct Uniforms {
    flight: Flight,
    still: Layout,
    moving: Layout,
    first_slot: u32,
    slot_count: u32,
    capacity: u32,
    has_moving: u32,
    // The moving walls come after the still ones in each buffer.
    first_moving_obstacle: u32,
    first_moving_cell: u32,
}

struct Obstacle {
    start: vec2<f32>,
    end: vec2<f32>,
    one_way: vec2<f32>,
    pivot: vec2<f32>,
    velocity: vec2<f32>,
    spin: f32,
    reach: f32,
    restitution: f32,
    friction: f32,
    room_end: u32,
}

struct Hit {
    obstacle: u32,
    share: f32,
    normal: vec2<f32>,
    correction: vec2<f32>,
}

struct Path {
    start: vec2<f32>,
    travel: vec2<f32>,
    now: f32,
    seconds: f32,
}

const ZERO = vec2<f32>(0.0);
const MISS = Hit(0u, 1.0, ZERO, ZERO);

@group(0) @binding(0) var<uniform> given: Uniforms;
@group(0) @binding(1) var<storage, read_write> motions: array<vec4<f32>>;
@group(0) @binding(2) var<storage, read> obstacles: array<Obstacle>;
@group(0) @binding(3) var<storage, read> cells: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < given.slot_count {
        let slot = (given.first_slot + id.x) % given.capacity;
        motions[slot] = stepped(motions[slot]);
    }
}

fn stepped(motion: vec4<f32>) -> vec4<f32> {
    let flight = given.flight;
    var velocity = motion.zw;
    var end_velocity = velocity * flight.kept + flight.gain;
    var path = Path(motion.xy, velocity * flight.carry + flight.fall, 0.0, flight.seconds);
    var left = 1.0;
    for (var bounce = 0u; bounce < MOST_BOUNCES; bounce++) {
        let hit = earlier(first_still_hit(path.start, path.travel), first_moving_hit(path));
        if hit.share >= 1.0 {
            return vec4(path.start + path.travel, end_velocity);
        }
        let wall = obstacles[hit.obstacle];
        path.start += path.travel * hit.share;
        if hit.obstacle >= given.first_moving_obstacle {
            path.start = shoved(path.start, hit.correction);
        } else {
            path.start += hit.correction;
        }
        velocity += (end_velocity - velocity) * hit.share;
        left *= 1.0 - hit.share;
        path.seconds = left * flight.seconds;
        path.now = flight.seconds - path.seconds;

        let surface = velocity_at(wall, path.start, path.now);
        let closing = max(-dot(velocity - surface, hit.normal), 0.0);
        let bounces = closing > -2.0 * dot(flight.gain, hit.normal);
        let speed = select(1.0, 1.0 + wall.restitution, bounces) * closing;
        velocity += push(velocity - surface, hit.normal, speed, wall);

        let change = velocity * (flight.kept - 1.0) + flight.gain;
        end_velocity = velocity + change * left;
        path.travel = (velocity + change * (left - 0.5)) * path.seconds;

        let carried = drift(wall, path.start, path.now, path.seconds);
        let normal = turn(wall, hit.normal, path.seconds);
        if !bounces || dot(path.travel - carried, normal) < 0.0 {
            let relative = end_velocity - velocity_at(wall, path.start + carried, path.now + path.seconds);
            end_velocity += push(relative, normal, max(-dot(relative, normal), 0.0), wall);
            let mean = 0.5 * (velocity + end_velocity) * path.seconds;
            let slide = rejected(mean - carried, normal);
            path.travel = carried + slide + normal * (LIFT * (length(slide) + length(carried)));
        }
    }

    path.travel = ZERO;
    let hit = first_moving_hit(path);
    if hit.share < 1.0 {
        path.start = shoved(path.start, drift(obstacles[hit.obstacle], path.start, path.now, path.seconds));
    }
    return vec4(path.start, velocity);
}

fn push(relative: vec2<f32>, normal: vec2<f32>, speed: f32, wall: Obstacle) -> vec2<f32> {
    let along = perp(normal);
    let grip = wall.friction * speed;
    return normal * speed - along * clamp(dot(relative, along), -grip, grip);
}

fn shoved(start: vec2<f32>, wanted: vec2<f32>) -> vec2<f32> {
    var position = start;
    var offset = wanted;
    for (var attempt = 0u; attempt < 2u; attempt++) {
        let hit = first_still_hit(position, offset);
        if hit.share >= 1.0 {
            return position + offset;
        }
        position += offset * hit.share + hit.correction;
        let slide = rejected(offset * (1.0 - hit.share), hit.normal);
        offset = slide + hit.normal * (LIFT * length(slide));
    }
    return position;
}

// Vectors, and how a wall moves them.

fn perp(vector: vec2<f32>) -> vec2<f32> {
    return vec2(-vector.y, vector.x);
}

fn rejected(vector: vec2<f32>, normal: vec2<f32>) -> vec2<f32> {
    return vector - normal * dot(vector, normal);
}

fn turn(wall: Obstacle, vector: vec2<f32>, seconds: f32) -> vec2<f32> {
    if wall.spin == 0.0 {
        return vector;
    }
    let angle = wall.spin * seconds;
    return vector * cos(angle) + perp(vector) * sin(angle);
}

fn drift(wall: Obstacle, point: vec2<f32>, now: f32, seconds: f32) -> vec2<f32> {
    let arm = point - wall.pivot - wall.velocity * now;
    return wall.velocity * seconds + (turn(wall, arm, seconds) - arm);
}

fn velocity_at(wall: Obstacle, point: vec2<f32>, now: f32) -> vec2<f32> {
    return wall.velocity + perp(point - wall.pivot - wall.velocity * now) * wall.spin;
}

// The search for the first wall on a path.

fn earlier(first: Hit, hit: Hit) -> Hit {
    if hit.share < first.share {
        return hit;
    }
    return first;
}

// The first and the last cell that a path's box covers. If it is outside the grid, they hold no row.
fn cells_under(grid: Layout, start: vec2<f32>, travel: vec2<f32>) -> vec4<u32> {
    let corners = vec4(min(start, start + travel), max(start, start + travel));
    if !(all(corners.xy <= grid.high) && all(corners.zw >= grid.low)) {
        return vec4(1u, 1u, 0u, 0u);
    }
    let covered = (corners - grid.low.xyxy) * grid.cells_per_length.xyxy;
    return vec4<u32>(clamp(covered, vec4(0.0), vec4(f32(grid.side - 1u))));
}

fn first_still_hit(start: vec2<f32>, travel: vec2<f32>) -> Hit {
    var first = MISS;
    let room = room_of(start);
    for (var index = room.x; index < room.y; index++) {
        first = earlier(first, hit_boundary(start, travel, index));
    }
    let area = cells_under(given.still, start, travel);
    for (var row = area.y; row <= area.w; row++) {
        let row_start = row * given.still.side;
        for (var entry = cells[row_start + area.x]; entry < cells[row_start + area.z + 1u]; entry++) {
            var hit = hit_segment(start, travel, cells[entry]);
            hit.correction = ZERO;
            first = earlier(first, hit);
        }
    }
    return first;
}

fn first_moving_hit(path: Path) -> Hit {
    var first = MISS;
    if given.has_moving == 0u {
        return first;
    }
    let area = cells_under(given.moving, path.start, path.travel);
    for (var row = area.y; row <= area.w; row++) {
        let row_start = given.first_moving_cell + row * given.moving.side;
        for (var entry = cells[row_start + area.x]; entry < cells[row_start + area.z + 1u]; entry++) {
            let index = given.first_moving_obstacle + cells[given.first_moving_cell + entry];
            first = earlier(first, hit_moving(path, index));
        }
    }
    return first;
}

// The index of the room's first side, and the index after its last.
fn room_of(point: vec2<f32>) -> vec2<u32> {
    let count = given.still.boundary_count;
    var best = vec2(0u, count);
    if count == 0u || obstacles[0].room_end == count {
        return best;
    }
    var best_depth = -LARGEST;
    for (var first = 0u; first < count; first = obstacles[first].room_end) {
        let end = obstacles[first].room_end;
        var depth = LARGEST;
        for (var index = first; index < end; index++) {
            depth = min(depth, dot(obstacles[index].end, obstacles[index].start - point));
        }
        let both_hold = depth >= 0.0 && best_depth >= 0.0;
        if select((depth > best_depth), (depth < best_depth), both_hold) {
            best = vec2(first, end);
            best_depth = depth;
        }
    }
    return best;
}

fn hit_boundary(start: vec2<f32>, travel: vec2<f32>, index: u32) -> Hit {
    let wall = obstacles[index];
    let normal = -wall.end;
    let gap = dot(normal, start - wall.start) - wall.reach;
    let closing = -dot(normal, travel);
    if closing > max(gap, 0.0) || gap < -0.5 * wall.reach {
        return Hit(index, select(0.0, gap / closing, gap > 0.0), normal, normal * max(-gap, 0.0));
    }
    return MISS;
}

fn gained(path: Path, wall: Obstacle, share: f32) -> vec2<f32> {
    return path.travel * share - drift(wall, path.start, path.now, path.seconds * share);
}

fn hit_moving(path: Path, index: u32) -> Hit {
    let wall = obstacles[index];
    let seen_start = path.start + drift(wall, path.start, path.now, -path.now);
    let pieces = clamp(ceil(abs(wall.spin) * path.seconds / MOST_TURN), 1.0, MOST_PIECES);
    var near = ZERO;
    for (var piece = 0u; piece < u32(pieces); piece++) {
        let end_share = f32(piece + 1u) / pieces;
        let far = turn(wall, gained(path, wall, end_share), -(path.now + path.seconds * end_share));
        let hit = hit_segment(seen_start + near, far - near, index);
        if hit.share < 1.0 {
            let share = (f32(piece) + hit.share) / pieces;
            let then = path.now + path.seconds * share;
            let touch = near + (far - near) * hit.share + hit.correction;
            let correction = turn(wall, touch, then) - gained(path, wall, share);
            return Hit(index, share, turn(wall, hit.normal, then), correction);
        }
        near = far;
    }
    return MISS;
}

fn is_beside(wall: Obstacle, point: vec2<f32>) -> bool {
    let span = wall.end - wall.start;
    let along = dot(span, point - wall.start);
    return along > 0.0 && along < dot(span, span);
}

fn nearer_end(wall: Obstacle, point: vec2<f32>) -> vec2<f32> {
    return select(wall.end, wall.start, dot(wall.end - wall.start, point - wall.start) <= 0.0);
}

fn unless_passing(hit: Hit, travel: vec2<f32>, is_end: bool) -> Hit {
    let one_way = obstacles[hit.obstacle].one_way;
    let is_solid = dot(hit.normal, one_way) > SQUARE_ON && !(is_end && dot(travel, one_way) > 0.0);
    if all(one_way == ZERO) || is_solid {
        return hit;
    }
    return MISS;
}

fn hit_segment(start: vec2<f32>, travel: vec2<f32>, index: u32) -> Hit {
    let wall = obstacles[index];
    let span = wall.end - wall.start;
    var away = start - nearer_end(wall, start);
    if is_beside(wall, start) {
        away = perp(span) * (dot(perp(span), start - wall.start) / dot(span, span));
    }
    if dot(away, travel) >= 0.0 {
        return MISS;
    }
    if dot(away, away) <= wall.reach * wall.reach {
        let normal = normalize(away);
        let hit = Hit(index, 0.0, normal, normal * (wall.reach - length(away)));
        return unless_passing(hit, travel, !is_beside(wall, start));
    }

    var level = start;
    if dot(span, span) > 0.0 {
        let across = normalize(perp(span));
        let normal = select(across, -across, dot(across, start - wall.start) < 0.0);
        let gap = dot(normal, start - wall.start) - wall.reach;
        let closing = -dot(normal, travel);
        if gap > 0.0 && gap >= closing {
            return MISS;
        }
        let share = select(0.0, gap / closing, gap > 0.0);
        level += travel * share;
        if is_beside(wall, level) {
            return unless_passing(Hit(index, share, normal, ZERO), travel, false);
        }
    }
    let offset = start - nearer_end(wall, level);
    let approach = -dot(offset, travel);
    let miss = dot(perp(offset), travel);
    let discriminant = dot(travel, travel) * wall.reach * wall.reach - miss * miss;
    if approach <= 0.0 || discriminant <= 0.0 {
        return MISS;
    }
    let clearance = dot(offset, offset) - wall.reach * wall.reach;
    let share = max(clearance / (approach + sqrt(discriminant)), 0.0);
    return unless_passing(Hit(index, share, normalize(offset + travel * share), ZERO), travel, true);
}
