//! Where a saved scene puts each thing.
//!
//! A scene's only parents are walls and shapes, and its only transforms are a position, an angle and
//! a shape's even scale. Whatever else a game's hierarchy does is worked into the things' own points.

use super::format;
use crate::{
    common::angles::{degrees_about_z, turn},
    components::{
        Chain, OneWay, SlideTo, Spin, TurnTo, Velocity, Wall,
        frames::{self, flatten, turn_normal},
        pose::Pose,
    },
};
use bevy::{
    math::{DAffine2, DMat2, DVec2},
    prelude::*,
};

/// The space in which an entity's `Transform` is given.
#[derive(Default)]
pub(super) struct Seat {
    /// The nearest wall or chain among its ancestors.
    pub carrier: Option<Entity>,
    /// To the carrier's space as it is saved, or else to the world.
    frame: DAffine2,
}

impl Seat {
    pub fn of(world: &World, entity: Entity) -> Self {
        let mut seat = Self::default();
        // This also rules out a loop of parents.
        if frames::Frame::of(world, entity).is_err() {
            return seat;
        }
        let parent_of =
            |child: Entity| world.get_entity(world.get::<ChildOf>(child)?.parent()).ok();
        for ancestor in std::iter::successors(parent_of(entity), |child| parent_of(child.id())) {
            if ancestor.contains::<Wall>() || ancestor.contains::<Chain>() {
                seat.carrier = Some(ancestor.id());
                seat.frame = DAffine2::from_mat2(Placed::of(world, ancestor).stretch) * seat.frame;
                break;
            }
            seat.frame = own_frame(ancestor) * seat.frame;
        }
        seat
    }
}

fn own_frame(entity: EntityRef) -> DAffine2 {
    entity
        .get::<Transform>()
        .map(|transform| flatten(transform.compute_affine()))
        .unwrap_or_default()
}

/// From an entity's own space to the one that it is saved in.
pub(super) fn saved_frame(world: &World, entity: EntityRef) -> DAffine2 {
    Seat::of(world, entity.id()).frame * own_frame(entity)
}

fn degrees_of(axes: DMat2) -> f64 {
    libm::atan2(axes.x_axis.y, axes.x_axis.x).to_degrees()
}

/// An arena's or a liquid's box, as it is saved.
pub(super) struct PlacedBox {
    pub bounds: Rect,
    pub position: DVec2,
    pub angle: f64,
    /// Whether its top has become its bottom.
    pub is_flipped: bool,
}

impl PlacedBox {
    pub fn of(world: &World, entity: EntityRef, bounds: Rect) -> Self {
        let DAffine2 { matrix2: axes, translation: position } = saved_frame(world, entity);
        let width = axes.x_axis.length();
        let scale = DVec2::new(width, axes.determinant() / width).as_vec2();
        // A turn alone must not stretch it by the rounding of its axes.
        let scale = if scale.abs_diff_eq(Vec2::ONE, 1e-6) { Vec2::ONE } else { scale };
        let bounds = Rect::from_corners(bounds.min * scale, bounds.max * scale);
        // The axes are rounded, so a turn alone is taken from its source.
        let is_plain = |own: &&Transform| {
            own.scale == Vec3::ONE
                && own.rotation.xyz().xy() == Vec2::ZERO
                && !entity.contains::<ChildOf>()
        };
        let turn_alone =
            entity.get::<Transform>().filter(is_plain).map(|own| degrees_about_z(own.rotation));
        Self {
            bounds,
            position,
            angle: turn_alone.unwrap_or(degrees_of(axes)),
            is_flipped: scale.y < 0.0,
        }
    }
}

/// A wall or a chain as it is saved, with whatever the game has changed since the last tick.
pub(super) struct Placed {
    pub position: DVec2,
    pub angle: f64,
    /// A chain's, if it is even.
    pub scale: Option<f32>,
    /// What is left to do to its points.
    pub stretch: DMat2,
    pub velocity: Vec2,
    pub turn: f32,
    pub one_way: Option<Vec2>,
    pub slide_to: Option<format::SlideTo>,
    pub turn_to: Option<format::TurnTo>,
}

impl Placed {
    pub fn of(world: &World, entity: EntityRef) -> Self {
        let frame = Seat::of(world, entity.id()).frame;
        let transform = entity.get::<Transform>().copied().unwrap_or_default();
        let mut pose = entity.get::<Pose>().cloned().unwrap_or_default();
        pose.adopt(&transform);

        let handedness = frame.matrix2.determinant().signum();
        let angle_of = |degrees: f64| degrees_of(frame.matrix2) + handedness * degrees;
        let angle = angle_of(pose.degrees);
        let mut stretch = pose.stretch(transform.scale);
        if frame.matrix2 != DMat2::IDENTITY {
            stretch = turn(-angle) * frame.matrix2 * turn(pose.degrees) * stretch;
        }
        let is_even = stretch == DMat2::IDENTITY * stretch.x_axis.x && stretch.x_axis.x > 0.0;
        let scale = (is_even && !entity.contains::<Wall>()).then_some(stretch.x_axis.x as f32);
        let stretch = if scale.is_some() { DMat2::IDENTITY } else { stretch };

        let one_way = |way: &OneWay| {
            let turned = turn_normal(&DAffine2::from_mat2(stretch), way.0.as_dvec2()).as_vec2();
            if stretch == DMat2::IDENTITY { *way.0 } else { turned }
        };
        let slide_to = |slide: &SlideTo| format::SlideTo {
            position: frame.transform_point2(slide.position.into()).as_vec2(),
            speed: slide.speed * frame.matrix2.determinant().abs().sqrt() as f32,
        };
        let turn_to = |turn: &TurnTo| format::TurnTo {
            angle: angle_of(f64::from(turn.angle).to_degrees()),
            speed: turn.speed,
        };
        let velocity = entity.get::<Velocity>().map_or(Vec2::ZERO, |velocity| velocity.0);
        Self {
            position: frame.transform_point2(pose.position),
            angle,
            scale: scale.filter(|&scale| scale != 1.0),
            stretch,
            velocity: frame.transform_vector2(velocity.into()).as_vec2(),
            turn: entity.get::<Spin>().map_or(0.0, |spin| spin.0) * handedness as f32,
            one_way: entity.get().map(one_way),
            slide_to: entity.get().map(slide_to),
            turn_to: entity.get().map(turn_to),
        }
    }

    /// One of its own points, as it is saved.
    pub fn point(&self, point: Vec2) -> Vec2 {
        (self.stretch * point.as_dvec2()).as_vec2()
    }
}
