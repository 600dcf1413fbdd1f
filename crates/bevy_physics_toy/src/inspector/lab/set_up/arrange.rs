//! Moves, turns and resizes things, and keeps their joints true.

use super::things;
use crate::{
    behaviours::{Emitter, Launcher, Liquid},
    common::{
        angles::{degrees_about_z, turn, unit_vector},
        hierarchy::ancestors,
    },
    components::{
        Angle, Arena, Ball, Block, BlockPart, BodyState, Joint, JointAnchor, JointEnd, JointKind,
        Wall, body::true_state, fitting::Stance, frames::Frame, pose::Pose,
    },
    inspector::picking,
};
use bevy::{ecs::entity::EntityHashSet, math::DVec2, prelude::*};

/// A rod whose ends are as far apart as this share of its length allows has not been stretched.
const ROUNDING: f64 = 1e-6;

/// A turn and a scaling about a pivot, and then a shift.
#[derive(Clone, Copy)]
pub struct Change {
    pub pivot: DVec2,
    pub degrees: f64,
    pub scale: f64,
    pub shift: DVec2,
}

impl Change {
    pub const NONE: Self =
        Self { pivot: DVec2::ZERO, degrees: 0.0, scale: 1.0, shift: DVec2::ZERO };

    pub fn shift(shift: DVec2) -> Self {
        Self { shift, ..Self::NONE }
    }

    pub fn turn(pivot: DVec2, degrees: f64) -> Self {
        Self { pivot, degrees, ..Self::NONE }
    }

    fn of(self, point: DVec2) -> DVec2 {
        self.pivot + turn(self.degrees) * (point - self.pivot) * self.scale + self.shift
    }
}

/// To twelve figures, so that 0.1 + 0.2 is written as 0.3.
pub fn tidy(value: f64) -> f64 {
    let power = 10_f64.powi(11 - value.abs().log10().floor().clamp(-3.0, 11.0) as i32);
    (value * power).round() / power
}

/// Things as they were when they were taken up. Each change counts from there, so none adds up errors.
pub struct Arrangement {
    placed: Vec<Placed>,
    ties: Vec<Tie>,
}

struct Placed {
    thing: Entity,
    origin: DVec2,
    degrees: f64,
    extent: Extent,
}

/// What a change must alter beside the pose. A scene has a scale only for an outline, and no pose for a source
/// of balls, so to put those in a `Transform` would have a link round them.
enum Extent {
    Radius(f32),
    Block(Block),
    Wall(Wall),
    Bounds(Rect),
    /// Its place and its velocity in the world.
    Source([Vec2; 2]),
    Transform(Vec3),
}

/// A joint that is among the things, or holds one of them.
struct Tie {
    thing: Entity,
    joint: Joint,
    points: [DVec2; 2],
    is_chosen: bool,
    /// For each end, whether it is on one of the things.
    is_carried: [bool; 2],
}

/// A thing's origin in the world, and the degrees by which it is turned.
pub fn pose(world: &World, thing: Entity) -> (DVec2, f64) {
    if let Some((state, angle)) = true_state(world, thing) {
        return (angle.to_world(state.position, DVec2::ZERO), angle.radians.to_degrees());
    }
    let mut pose = world.get::<Pose>(thing).cloned().unwrap_or_default();
    pose.adopt(&world.get(thing).copied().unwrap_or_default());
    let frame = Frame::of(world, thing).unwrap_or_default();
    (frame.to_world(pose.position), pose.degrees + frame.angle().to_degrees())
}

pub fn set_pose(world: &mut World, thing: Entity, origin: DVec2, degrees: f64) {
    let frame = Frame::of(world, thing).unwrap_or_default();
    let Ok(mut entity) = world.get_entity_mut(thing) else { return };
    let mut transform = entity.get::<Transform>().copied().unwrap_or_default();
    let local = frame.to_local(origin);
    let mut place = local.as_vec2();
    if let Some(mut state) = entity.get::<BodyState>().cloned() {
        let shape = entity.get::<Block>().and_then(|block| block.shape().ok());
        let centre = shape.as_ref().map_or(DVec2::ZERO, |shape| shape.centre());
        let radians = degrees.to_radians();
        let mut angle = Angle { radians, previous: radians, centre, ..default() };
        state.position = origin + unit_vector(radians).rotate(centre);
        state.previous = state.position;
        if shape.is_some() {
            (place, angle.shown) = angle.pose(&state, &frame, 0.0);
            transform.rotation = angle.shown;
        }
        state.shown = place;
        // Without one, a ball would forget how its joints' points have turned.
        if entity.contains::<Angle>() || radians != 0.0 {
            entity.insert(angle);
        }
        entity.insert(state);
    } else {
        let (pose, exact) = Pose::exactly(local, degrees - frame.angle().to_degrees());
        transform.rotation = exact.rotation;
        if entity.contains::<Pose>() {
            entity.insert(pose);
        } else {
            // A scene gives the angle of the rounded rotation, and that must round to the same again.
            let again = |rotation| Pose::exactly(local, degrees_about_z(rotation)).1.rotation;
            transform.rotation = again(again(again(exact.rotation)));
        }
    }
    transform.translation = place.extend(transform.translation.z);
    entity.insert(transform);
}

fn scaled(block: &Block, scale: f32) -> Block {
    Block::new(block.parts.iter().map(|part| match *part {
        BlockPart::Rectangle { centre, size, angle } => {
            BlockPart::Rectangle { centre: centre * scale, size: size * scale, angle }
        }
        BlockPart::Capsule { from, to, radius } => {
            BlockPart::Capsule { from: from * scale, to: to * scale, radius: radius * scale }
        }
        BlockPart::Outline(ref loops) => {
            let each = |corners: &Vec<Vec2>| corners.iter().map(|&corner| corner * scale).collect();
            BlockPart::Outline(loops.iter().map(each).collect())
        }
    }))
}

/// The joint with its points fixed in its bodies, and all that was left to its first tick filled in.
pub fn fitted(world: &World, joint: Joint) -> Option<Joint> {
    Some(joint.fitted([&Stance::of(world, joint.a.body)?, &Stance::of(world, joint.b.body)?]))
}

impl Extent {
    fn of(world: &World, thing: EntityRef) -> Self {
        let source = |position, velocity| {
            let to_world = picking::placement(world, thing.id());
            Self::Source([
                to_world.transform_point2(position),
                to_world.transform_vector2(velocity),
            ])
        };
        (thing.get::<Ball>().map(|ball| Self::Radius(ball.radius)))
            .or_else(|| thing.get().cloned().map(Self::Block))
            .or_else(|| thing.get().copied().map(Self::Wall))
            .or_else(|| thing.get::<Arena>().map(|arena| Self::Bounds(arena.bounds)))
            .or_else(|| thing.get::<Liquid>().map(|liquid| Self::Bounds(liquid.bounds)))
            .or_else(|| thing.get::<Emitter>().map(|own| source(own.position, own.velocity)))
            .or_else(|| thing.get::<Launcher>().map(|own| source(own.position, own.velocity)))
            .unwrap_or(Self::Transform(thing.get::<Transform>().map_or(Vec3::ONE, |own| own.scale)))
    }
}

impl Arrangement {
    pub fn of(world: &World, things: &[Entity]) -> Self {
        let chosen: EntityHashSet = things.iter().copied().collect();
        let place = |&thing: &Entity| {
            let entity = world.get_entity(thing).ok()?;
            let is_carried = ancestors(world, thing).any(|parent| chosen.contains(&parent));
            let is_joint = entity.contains::<Joint>() && !entity.contains::<BodyState>();
            let extent = Extent::of(world, entity);
            let (origin, degrees) = pose(world, thing);
            (!is_carried && !is_joint).then_some(Placed { thing, origin, degrees, extent })
        };
        let tie = |(entity, joint): (EntityRef, &Joint)| {
            let is_carried =
                [joint.a, joint.b].map(|end| end.body.is_some_and(|body| chosen.contains(&body)));
            let is_chosen = chosen.contains(&entity.id());
            let joint =
                (is_chosen || is_carried.contains(&true)).then(|| fitted(world, *joint))??;
            Some(Tie {
                thing: entity.id(),
                joint,
                points: things::ends(world, &joint)?,
                is_chosen,
                is_carried,
            })
        };
        Self {
            placed: things.iter().filter_map(place).collect(),
            ties: picking::all::<Joint>(world).into_iter().filter_map(tie).collect(),
        }
    }

    /// The shift nearest to this that stretches no rod or rope, if it is one body that hangs from one.
    pub fn swung(&self, shift: DVec2) -> DVec2 {
        let is_taut =
            |tie: &&Tie| matches!(tie.joint.kind, JointKind::Rod { .. } | JointKind::Rope { .. });
        let taut = Vec::from_iter(self.ties.iter().filter(is_taut));
        let ([_], [tie]) = (&self.placed[..], &taut[..]) else { return shift };
        let own = usize::from(tie.is_carried[1]);
        let length = f64::from(tie.joint.kind.length().unwrap_or_default().max(0.0));
        let least = if matches!(tie.joint.kind, JointKind::Rod { .. }) { length } else { 0.0 };
        let arm = (tie.points[own] + shift - tie.points[1 - own]).clamp_length(least, length);
        let swung = tie.points[1 - own] + arm - tie.points[own];
        if tie.is_chosen || !swung.is_finite() { shift } else { swung }
    }

    pub fn apply(&self, world: &mut World, change: Change) {
        let scale = change.scale as f32;
        for Placed { thing, origin, degrees, extent } in &self.placed {
            let Ok(mut entity) = world.get_entity_mut(*thing) else { continue };
            match *extent {
                Extent::Radius(radius) => _ = entity.insert(Ball::new(radius * scale)),
                Extent::Block(ref block) => _ = entity.insert(scaled(block, scale)),
                Extent::Wall(Wall { from, to, radius, thickness }) => {
                    let wall = Wall::capsule(from * scale, to * scale, radius * scale);
                    entity.insert(wall.with_thickness(thickness * scale));
                }
                Extent::Bounds(Rect { min, max }) => {
                    let bounds = Rect { min: min * scale, max: max * scale };
                    entity.get_mut::<Arena>().into_iter().for_each(|mut own| own.bounds = bounds);
                    entity.get_mut::<Liquid>().into_iter().for_each(|mut own| own.bounds = bounds);
                }
                Extent::Source([position, velocity]) => {
                    let to_local = picking::placement(entity.world(), *thing).inverse();
                    let position = to_local.transform_point2(change.of(position.into()).as_vec2());
                    let velocity = to_local
                        .transform_vector2((turn(change.degrees) * velocity.as_dvec2()).as_vec2());
                    if let Some(mut emitter) = entity.get_mut::<Emitter>() {
                        *emitter = emitter.with_position(position).with_velocity(velocity);
                    } else if let Some(mut launcher) = entity.get_mut::<Launcher>() {
                        launcher.position = position;
                        launcher.velocity = velocity;
                    }
                    continue;
                }
                Extent::Transform(own) => {
                    entity.entry::<Transform>().or_default().into_mut().scale =
                        own * vec3(scale, scale, 1.0);
                }
            }
            set_pose(world, *thing, change.of(*origin).map(tidy), tidy(degrees + change.degrees));
        }
        self.ties.iter().for_each(|tie| _ = tie.follow(world, change));
    }
}

impl Tie {
    fn follow(&self, world: &mut World, change: Change) -> Option<()> {
        let mut joint = self.joint;
        // A pin is one point, so both its ends go where either does.
        let is_pinned = joint.kind.is_pinned();
        let moves = [(joint.a, 0), (joint.b, 1)].map(|(end, index)| {
            is_pinned || self.is_carried[index] || (self.is_chosen && end.body.is_none())
        });
        let mut points = self.points;
        for (index, end) in
            [&mut joint.a, &mut joint.b].into_iter().enumerate().filter(|(index, _)| moves[*index])
        {
            points[index] = change.of(points[index]).map(tidy);
            if !self.is_carried[index] || end.anchor != JointAnchor::Centre {
                *end = JointEnd { anchor: JointAnchor::World(points[index].as_vec2()), ..*end };
            }
        }
        let turned =
            self.is_carried.map(|is_carried| if is_carried { change.degrees } else { 0.0 });
        joint.rest_angle = joint.rest_angle.map(|rest| rest + (turned[0] - turned[1]).to_radians());
        match &mut joint.kind {
            JointKind::Pulley { wheels, .. } if self.is_chosen => {
                *wheels = wheels.map(|wheel| change.of(wheel.into()).as_vec2());
            }
            JointKind::Slider { axis, .. } if joint.b.body.is_none() => {
                *axis =
                    Dir2::new((turn(change.degrees) * axis.as_dvec2()).as_vec2()).unwrap_or(*axis);
            }
            _ => {}
        }
        let span = joint.kind.span(points);
        let was_taut = |length: f64| self.joint.kind.span(self.points) >= length * (1.0 - ROUNDING);
        let kind = joint.kind;
        if let Some(Some(length)) = joint.kind.length_mut() {
            let old = f64::from(*length);
            *length = match kind {
                _ if moves == [true; 2]
                    && (span / change.scale - self.joint.kind.span(self.points)).abs()
                        <= ROUNDING * old =>
                {
                    old * change.scale
                }
                JointKind::Spring { .. } => old,
                _ if (span - old).abs() <= ROUNDING * old => old,
                JointKind::Rod { .. } => span,
                JointKind::Pulley { .. } if was_taut(old) => span,
                _ => old.max(span),
            }
            .max(f32::MIN_POSITIVE.into()) as f32;
        }
        let joint = fitted(world, joint)?;
        world.get_entity_mut(self.thing).ok()?.insert(joint);
        Some(())
    }
}
