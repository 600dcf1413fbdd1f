//! One piece of a wall, as particles of one size and surface meet it.

use crate::{
    bodies::{Surface, Wall},
    geometry::WallShape,
};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2};

/// A block's sides are set in by this share of a particle's radius, and reach as much further. So
/// a particle that is born on the surface is outside, whichever way its place was rounded.
const INSET: f64 = 0.02;

/// A capsule; or a boundary, whose `to` points out through it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Obstacle {
    /// Like the other places and directions, it is as of the start of the step.
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    /// The way that particles pass through it. It is zero if they never do.
    pub(super) one_way: Vec2,
    pub(super) pivot: Vec2,
    /// The pivot's, in lengths a second.
    pub(super) velocity: Vec2,
    /// Radians a second.
    pub(super) spin: f32,
    /// Its radius and a particle's.
    pub(super) reach: f32,
    pub(super) restitution: f32,
    pub(super) friction: f32,
    /// For a boundary, the index after the last side of its room.
    pub(super) room_end: u32,
    padding: u32,
}

impl Obstacle {
    /// Adds a wall's pieces to `pieces`, for particles of this radius and surface.
    pub(super) fn split(wall: &Wall, radius: f32, surface: Surface, pieces: &mut Vec<Self>) {
        let surface = surface.against(wall.surface);
        let mut model = Self {
            one_way: wall.one_way.unwrap_or_default().as_vec2(),
            reach: wall.radius as f32 + radius,
            restitution: surface.restitution as f32,
            friction: surface.friction as f32,
            ..Self::default()
        };
        if let Some(motion) = wall.motion.filter(|_| moves(wall)) {
            model.pivot = motion.pivot.as_vec2();
            model.velocity = motion.velocity.as_vec2();
            model.spin = motion.spin as f32;
        }
        match wall.shape {
            WallShape::Boundary { point, outward } => pieces.push(model.between(point, outward)),
            WallShape::Segment([from, to]) => pieces.push(model.between(from, to)),
            WallShape::Block(corners) => pieces.extend(model.sides(corners, radius.into())),
        }
    }

    fn between(self, from: DVec2, to: DVec2) -> Self {
        Self { from: from.as_vec2(), to: to.as_vec2(), ..self }
    }

    pub(super) fn in_room_ending_at(self, room_end: u32) -> Self {
        Self { room_end, ..self }
    }

    /// Each side lets particles out, so that none is trapped in the block.
    fn sides(self, corners: [DVec2; 4], radius: f64) -> [Self; 4] {
        let edge = |from: usize, to: usize| corners[to % 4] - corners[from % 4];
        let thickness = edge(0, 1).length().min(edge(1, 2).length());
        let inset = INSET * radius.min(thickness);
        let corner = |index: usize| {
            let ahead = edge(index, index + 1).normalize_or_zero();
            let behind = edge(index, index + 3).normalize_or_zero();
            corners[index % 4] + (ahead + behind) * inset
        };
        let winding = edge(0, 2).perp_dot(edge(1, 3)).signum();
        std::array::from_fn(|index| {
            let outward = -winding * edge(index, index + 1).perp().normalize_or_zero();
            let mut side = self.between(corner(index), corner(index + 1));
            side.reach += inset as f32;
            if side.one_way == Vec2::ZERO {
                side.one_way = outward.as_vec2();
            }
            side
        })
    }

    /// A vector that has turned with it for `seconds`.
    #[inline(always)]
    pub(super) fn turn(&self, vector: Vec2, seconds: f32) -> Vec2 {
        if self.spin == 0.0 {
            return vector;
        }
        let (sin, cos) = libm::sincosf(self.spin * seconds);
        Vec2::new(cos, sin).rotate(vector)
    }

    /// How far it carries a point in `seconds`, starting at `now` seconds into the step.
    #[inline(always)]
    pub(super) fn drift(&self, point: Vec2, now: f32, seconds: f32) -> Vec2 {
        let arm = point - self.pivot - self.velocity * now;
        self.velocity * seconds + (self.turn(arm, seconds) - arm)
    }

    /// Its velocity at a point, `now` seconds into the step.
    #[inline(always)]
    pub(super) fn velocity_at(&self, point: Vec2, now: f32) -> Vec2 {
        self.velocity + (point - self.pivot - self.velocity * now).perp() * self.spin
    }

    /// How far from where it starts it may touch a particle, in a step of this length.
    pub(super) fn swept_reach(&self, seconds: f32) -> f32 {
        let arm = self.from.distance(self.pivot).max(self.to.distance(self.pivot));
        self.reach + self.velocity.length() * seconds + arm * (self.spin.abs() * seconds).min(2.0)
    }
}

pub(super) fn is_boundary(wall: &Wall) -> bool {
    matches!(wall.shape, WallShape::Boundary { .. })
}

/// A boundary stays where it is, whatever its motion.
pub(super) fn moves(wall: &Wall) -> bool {
    wall.motion.is_some() && !is_boundary(wall)
}
