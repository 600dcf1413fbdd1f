//! The balls and their shadows. Each ball is a square that faces the eye, and the shader makes it round.

use super::{
    LAMPS,
    canvas::Canvas,
    shape::{Shape, Vertex},
};
use crate::modes::pool::{camera::Eye, looks::Looks, palette, session::Session};
use angry_balls_pool::{CUE_BALL, Table};
use bevy::prelude::*;
use bevy_physics_toy::Ball;

/// Half a square's side, in radii. It leaves room to smooth the edge.
const REACH: f32 = 1.25;

/// No light reaches this far down a pocket, in metres.
const DARK: f32 = 0.13;

/// In the top view the light comes a little from the top left, and shadows fall this far, in radii.
const SHADOW_FALL: Vec2 = vec2(0.16, -0.22);

pub struct Shown {
    number: u8,
    centre: Vec3,
    radius: f32,
    rotation: Quat,
    light: f32,
}

/// The furthest comes first.
pub fn sort(looks: &Looks, session: &Session, sizes: &Query<&Ball>, eye: &Eye) -> Vec<Shown> {
    let table = session.game.table;
    let shown = (0..table.ball_count()).zip(&looks.0).zip(session.pieces.balls).filter_map(
        |((number, look), entity)| {
            let size = sizes.get(entity).ok().filter(|_| !look.is_in_tray());
            let radius = size.map_or(table.radius() as f32, |ball| ball.radius);
            let centre = look.foot(table).filter(|foot| foot.is_finite())? + Vec3::Z * radius;
            let is_in_pocket = table.pocket_under(look.centre.into()).is_some();
            let (rotation, light) = match look.is_in_tray() {
                true => (eye.upright(), 0.85),
                false if is_in_pocket => {
                    (look.rotation, (1.0 + look.height / DARK).clamp(0.0, 1.0).powi(2))
                }
                false => (look.rotation, 1.0),
            };
            Some(Shown { number, centre, radius, rotation, light })
        },
    );
    let mut shown = Vec::from_iter(shown);
    shown.sort_by(|a, b| eye.project(b.centre).z.total_cmp(&eye.project(a.centre).z));
    shown
}

pub fn shape(balls: &[Shown], table: Table, eye: &Eye) -> Shape {
    let mut shape = Shape::default();
    for ball in balls {
        let [right, up] = eye.facing(ball.centre);
        let pattern = match ball.number {
            number if palette::is_numbered(table) => f32::from(number),
            number if number == CUE_BALL || table == Table::Carom => 0.0,
            _ => -1.0,
        };
        let paint = palette::ball(table, ball.number).with_alpha(eye.flatness);
        shape.fan([Vec2::ONE, vec2(-1.0, 1.0), Vec2::NEG_ONE, vec2(1.0, -1.0)].map(|way| {
            let offset = way * REACH;
            Vertex {
                position: ball.centre + (right * offset.x + up * offset.y) * ball.radius,
                normal: right,
                turn: ball.rotation.inverse().into(),
                ..Vertex::of(paint, vec4(offset.x, offset.y, pattern, ball.light))
            }
        }));
    }
    shape
}

impl Shown {
    /// One for each lamp, and a darker one where it meets the cloth. They spread and fade as it rises.
    pub fn cast_shadows(&self, canvas: &mut Canvas, table: Table) {
        let Self { centre, radius, .. } = *self;
        let height = centre.z / radius - 1.0;
        let bed = (table.half_size() + Table::CUSHION_DEPTH).as_vec2();
        if height < -0.5 || centre.xy().abs().cmpgt(bed).any() {
            return;
        }
        let eye = canvas.eye;
        let fall =
            (eye.right * SHADOW_FALL.x + eye.up * SHADOW_FALL.y).xy() * eye.flatness * centre.z;
        let nearness = 1.0 / (1.0 + 0.25 * height.max(0.0));
        for lamp in LAMPS {
            let cast = (centre.xy() - lamp.xy()) * centre.z / (lamp.z - centre.z).max(0.3);
            let shade = Color::BLACK.with_alpha(0.3 * nearness);
            let middle = (centre.xy() + 0.7 * cast + fall).clamp(-bed, bed);
            canvas.blot(middle, radius * (1.6 - 0.3 * nearness), 0.6, shade);
        }
        canvas.blot(
            centre.xy() + fall,
            1.15 * radius,
            0.75,
            Color::BLACK.with_alpha(0.85 * nearness.powi(4)),
        );
    }
}
