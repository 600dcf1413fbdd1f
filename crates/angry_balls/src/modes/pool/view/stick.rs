//! The stick and its shadow.

use super::{
    canvas::Canvas,
    shape::{Shape, Vertex, circle},
};
use crate::modes::pool::{
    camera::Eye,
    session::{Phase, Session},
};
use angry_balls_pool::{Stick, TICK_HZ, Table};
use bevy::prelude::*;
use bevy_physics_toy::prelude::CueStick;

/// Behind the cue it is drawn back by only this share of its pull, or it would leave the picture.
const NEAR_PULL: f32 = 0.4;

/// How far it follows through, in metres, and how long it is seen after the hit, in seconds.
const FOLLOW_THROUGH: f32 = 0.035;
const LINGER: f32 = 0.3;

const IVORY: Color = Color::srgb(0.95, 0.93, 0.86);
const BRASS: Color = Color::srgb(0.85, 0.68, 0.3);
const EBONY: Color = Color::srgb(0.1, 0.08, 0.08);

/// Where each part ends, in metres from the tip, with its colour and its gloss.
const PARTS: [(f32, Color, f32); 10] = [
    (0.006, Color::srgb(0.22, 0.45, 0.75), 0.0),
    (0.026, IVORY, 0.6),
    (0.7, Color::srgb(0.88, 0.72, 0.48), 0.6),
    (0.712, BRASS, 1.6),
    (0.725, EBONY, 1.0),
    (1.02, Color::srgb(0.42, 0.13, 0.08), 1.2),
    (1.03, IVORY, 1.0),
    (1.33, Color::srgb(0.1, 0.14, 0.26), 0.1),
    (1.34, BRASS, 1.6),
    (Stick::LENGTH as f32, EBONY, 1.0),
];

/// Nothing, if it is not to be seen.
pub fn place(session: &Session, stick: Option<&CueStick>, eye: &Eye) -> Option<Stick> {
    let mut placed = Stick::of(&session.stroke(), session.game.cue_ball(), session.game.table);
    let gap = match session.phase {
        Phase::Rolling(_, ticks) => {
            let seconds =
                Some(ticks as f32 / TICK_HZ as f32).filter(|&seconds| seconds < LINGER)?;
            let level = 1.0 - placed.back.z as f32;
            -FOLLOW_THROUGH * level.powi(3) * (seconds * session.shot.speed / 0.1).min(1.0)
        }
        _ => stick?.gap.max(0.0) * NEAR_PULL.lerp(1.0, eye.flatness),
    };
    placed.tip += placed.back * f64::from(gap);
    Some(placed)
}

pub fn shape(stick: Stick) -> Shape {
    let (tip, back) = (stick.tip.as_vec3(), stick.back.as_vec3());
    let (side, over) = back.any_orthonormal_pair();
    let mut shape = Shape::default();
    let mut from = 0.0;
    for (to, color, gloss) in PARTS {
        let finish = Vertex::of(color, Vec4::W * gloss);
        let hoop = |along: f32| {
            circle(16).map(move |way| {
                let out = side * way.x + over * way.y;
                let position = tip + back * along + out * Stick::radius_at(along.into()) as f32;
                Vertex { position, normal: out, ..finish }
            })
        };
        shape.loft([hoop(from), hoop(to)]);
        shape.fan(hoop(to).map(|vertex| vertex.facing(back)));
        from = to;
    }
    shape
}

/// It blurs and fades as the stick rises, and ends at the rail.
pub fn cast_shadow(stick: &Stick, canvas: &mut Canvas, table: Table) {
    let (tip, back) = (stick.tip.as_vec3(), stick.back.as_vec3());
    let room = (table.half_size().as_vec2() + 0.02 - tip.xy() * back.xy().signum()).max(Vec2::ZERO);
    let length =
        (room / back.xy().abs().max(Vec2::splat(1e-6))).min_element().min(Stick::LENGTH as f32);
    let side = back.xy().normalize_or_zero().perp();
    let fall = (canvas.eye.right * 0.15 - canvas.eye.up * 0.2).xy() * canvas.eye.flatness;
    let corner = |(along, sign): (f32, f32)| {
        let point = tip + back * along;
        let width = Stick::radius_at(along.into()) as f32;
        let blurred = width + 0.2 * point.z;
        (
            point.xy() + fall * point.z.min(0.1) + side * sign * blurred,
            Vec2::X * sign,
            width / blurred,
        )
    };
    let corners = [(0.0, -1.0), (0.0, 1.0), (length, 1.0), (length, -1.0)].map(corner);
    canvas.smudge(corners, 1.0, Color::BLACK.with_alpha(0.9));
}
