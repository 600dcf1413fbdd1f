//! The numbers of a set-up that can be typed or put on a slider.
//!
//! Several things are moved and turned as one, by the first that has the property. Any other property is set
//! for each of them.

use super::{
    arrange::{self, Arrangement, Change},
    things,
};
use crate::{
    behaviours::{AirDrag, Emitter, Gravity, Liquid},
    common::{angles::unit_vector, ranges},
    components::{
        Arena, Ball, Block, BlockPart, BodyState, Bulk, Joint, JointKind, Mass, Motor, Spin,
        Surface, Velocity, Wall, body::true_state,
    },
    inspector::picking,
    scene::sheet::Property,
};
use bevy::{math::DVec2, prelude::*};
use std::ops::RangeInclusive;

/// A new motor's, over its body's mass: enough to keep its speed.
const MOTOR_STRENGTH: f64 = 1e4;

pub struct About {
    pub label: &'static str,
    /// What a textbook calls it.
    pub symbol: &'static str,
    pub dimension: &'static str,
    pub range: RangeInclusive<f32>,
}

pub fn about(property: Property) -> About {
    use ranges::{ANY, NOT_NEGATIVE, POSITIVE};
    let (label, symbol, dimension, range) = match property {
        Property::X => ("x", "x0", "L", ANY),
        Property::Y => ("y", "y0", "L", ANY),
        Property::Angle => ("angle", "a", "°", ANY),
        Property::Radius => ("radius", "r", "L", POSITIVE),
        Property::Width => ("width", "W", "L", POSITIVE),
        Property::Height => ("height", "H", "L", POSITIVE),
        Property::Length => ("length", "L", "L", POSITIVE),
        Property::Swing => ("swing", "a", "°", ANY),
        Property::Mass => ("mass", "m", "M", POSITIVE),
        Property::Speed => ("speed", "v", "L/s", NOT_NEGATIVE),
        Property::Heading => ("heading", "a", "°", ANY),
        Property::Vx => ("velocity x", "vx", "L/s", ANY),
        Property::Vy => ("velocity y", "vy", "L/s", ANY),
        Property::Spin => ("spin", "w", "rad/s", ANY),
        Property::Restitution => ("restitution", "e", "", 0.0..=1.0),
        Property::Friction => ("friction", "mu", "", NOT_NEGATIVE),
        Property::Drag => ("linear drag", "b", "/s", NOT_NEGATIVE),
        Property::DragCoefficient => ("drag coefficient", "Cd", "", NOT_NEGATIVE),
        Property::Stiffness => ("stiffness", "k", "M/s²", NOT_NEGATIVE),
        Property::Damping => ("damping", "c", "M/s", NOT_NEGATIVE),
        Property::MotorSpeed => ("motor speed", "w", "", ANY),
        Property::MotorStrength => ("motor strength", "F", "", NOT_NEGATIVE),
        Property::BreakingForce => ("breaks at, unless 0", "F", "M·L/s²", NOT_NEGATIVE),
        Property::Rate => ("rate", "n", "/s", NOT_NEGATIVE),
        Property::Density => ("density", "rho", "M/L²", NOT_NEGATIVE),
        Property::Gravity => ("gravity", "g", "L/s²", NOT_NEGATIVE),
    };
    About { label, symbol, dimension, range }
}

/// As [`about`] gives it, but a motor's depends on its joint.
pub fn dimension(world: &World, property: Property, things: &[Entity]) -> &'static str {
    let joint = things.iter().find_map(|&thing| world.get::<Joint>(thing));
    let turns = joint.is_some_and(|joint| matches!(joint.kind, JointKind::Hinge { .. }));
    match (property, turns) {
        (Property::MotorSpeed, true) => "rad/s",
        (Property::MotorSpeed, false) => "L/s",
        (Property::MotorStrength, true) => "M·L/s²·L",
        (Property::MotorStrength, false) => "M·L/s²",
        _ => about(property).dimension,
    }
}

/// The value of the first that has it. A speed is the root mean square of all, as a gas's is.
pub fn get(world: &World, property: Property, things: &[Entity]) -> Option<f64> {
    let mut values =
        things.iter().filter_map(|&thing| of_one(world, property, world.get_entity(thing).ok()?));
    match property {
        Property::Gravity => Some(shortest(world.get_resource::<Gravity>()?.length())),
        Property::Speed => {
            let (count, sum) =
                values.fold((0.0, 0.0), |(count, sum), speed| (count + 1.0, sum + speed * speed));
            (count > 0.0).then(|| f64::sqrt(sum / count))
        }
        _ => values.next(),
    }
}

/// The number that was typed to give this `f32`.
fn shortest(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

fn velocity(world: &World, thing: EntityRef) -> Option<DVec2> {
    let of_body = true_state(world, thing.id()).map(|(state, _)| state.velocity);
    let to_world = || picking::placement(world, thing.id());
    of_body
        .or_else(|| Some(to_world().transform_vector2(thing.get::<Emitter>()?.velocity).as_dvec2()))
}

pub fn velocity_of(world: &World, thing: Entity) -> Option<DVec2> {
    velocity(world, world.get_entity(thing).ok()?)
}

pub fn set_velocity(world: &mut World, thing: Entity, velocity: DVec2) {
    let to_local = picking::placement(world, thing).inverse();
    if let Some(mut state) = world.get_mut::<BodyState>(thing) {
        state.velocity = velocity;
        world.entity_mut(thing).insert(Velocity(velocity.as_vec2()));
    } else if let Some(mut emitter) = world.get_mut::<Emitter>(thing) {
        emitter.velocity = to_local.transform_vector2(velocity.as_vec2());
    }
}

/// A plain rectangle's, a box's or a liquid's.
fn sides(thing: EntityRef) -> Option<Vec2> {
    let of_block = thing.get::<Block>().and_then(|block| match block.parts[..] {
        [BlockPart::Rectangle { size, .. }] => Some(size),
        _ => None,
    });
    let bounds = thing
        .get::<Arena>()
        .map(|arena| arena.bounds)
        .or(thing.get::<Liquid>().map(|liquid| liquid.bounds));
    let scale = thing.get::<Transform>().map_or(Vec2::ONE, |transform| transform.scale.truncate());
    of_block.or(bounds.map(|bounds| bounds.size() * scale))
}

/// From what a rod, a rope or a spring hangs from to what hangs.
pub fn arm(world: &World, joint: &Joint) -> Option<DVec2> {
    let swings = !joint.kind.is_pinned() && !matches!(joint.kind, JointKind::Pulley { .. });
    things::ends(world, joint).filter(|_| swings).map(|[low, high]| low - high)
}

/// Degrees anticlockwise from straight down.
pub fn swing(arm: DVec2) -> f64 {
    libm::atan2(arm.x, -arm.y).to_degrees()
}

fn heading(way: DVec2) -> f64 {
    libm::atan2(way.y, way.x).to_degrees()
}

fn of_one(world: &World, property: Property, thing: EntityRef) -> Option<f64> {
    let id = thing.id();
    let joint = thing.get::<Joint>();
    let is_body = thing.contains::<BodyState>();
    let motor = || match joint?.kind {
        JointKind::Hinge { motor, .. } | JointKind::Slider { motor, .. } => {
            Some(motor.unwrap_or(Motor { speed: 0.0, strength: 0.0 }))
        }
        _ => None,
    };
    let spring = || match joint?.kind {
        JointKind::Spring { stiffness, damping, .. } => Some([stiffness, damping]),
        _ => None,
    };
    let surface = || {
        let of_arena = || thing.get::<Arena>()?.sides().into_iter().find_map(|(side, ..)| side);
        thing
            .get::<Surface>()
            .copied()
            .or_else(of_arena)
            .or(thing.get::<Emitter>().map(|emitter| emitter.surface))
    };
    let drag = || is_body.then(|| thing.get::<AirDrag>().copied().unwrap_or_default());
    let has_place = joint.is_none_or(|joint| joint.b.body.is_none() || joint.kind.is_pinned());
    let single = match property {
        Property::X => return has_place.then(|| things::centre(world, id).x),
        Property::Y => return has_place.then(|| things::centre(world, id).y),
        Property::Angle => {
            let own = thing.get::<Wall>().map_or(0.0, |wall| heading((wall.to - wall.from).into()));
            let can_turn =
                joint.is_none() && !thing.contains::<Ball>() && !thing.contains::<Emitter>();
            return can_turn.then(|| arrange::pose(world, id).1 + own);
        }
        Property::Swing => return arm(world, joint?).map(swing),
        Property::Mass => {
            return thing
                .get::<Mass>()
                .map(|mass| shortest(mass.0))
                .or(thing.get_components::<Bulk>().ok().map(|bulk| bulk.mass()));
        }
        Property::Speed => return velocity(world, thing).map(DVec2::length),
        Property::Heading => return velocity(world, thing).map(heading),
        Property::Vx => return Some(velocity(world, thing)?.x),
        Property::Vy => return Some(velocity(world, thing)?.y),
        Property::Gravity => None,
        Property::Radius => thing
            .get::<Ball>()
            .map(|ball| ball.radius)
            .or(thing.get::<Emitter>().map(|emitter| emitter.radius)),
        Property::Width => Some(sides(thing)?.x),
        Property::Height => Some(sides(thing)?.y),
        Property::Length => match thing.get::<Wall>() {
            Some(wall) => Some(wall.from.distance(wall.to)).filter(|&length| length > 0.0),
            None => arrange::fitted(world, *joint?)?.kind.length(),
        },
        Property::Spin => thing.get::<Spin>().map(|spin| spin.0),
        Property::Restitution => Some(surface()?.restitution),
        Property::Friction => Some(surface()?.friction),
        Property::Drag => Some(drag()?.linear),
        Property::DragCoefficient => Some(drag()?.coefficient),
        Property::Stiffness => Some(spring()?[0]),
        Property::Damping => Some(spring()?[1]),
        Property::MotorSpeed => Some(motor()?.speed),
        Property::MotorStrength => Some(motor()?.strength),
        Property::BreakingForce => Some(joint?.breaks_at.unwrap_or(0.0)),
        Property::Rate => Some(thing.get::<Emitter>()?.rate),
        Property::Density => Some(thing.get::<Liquid>()?.density),
    };
    single.map(shortest)
}

/// A value that is out of range is brought into it.
pub fn set(world: &mut World, property: Property, things: &[Entity], value: f64) {
    let range = about(property).range;
    let value = value.clamp((*range.start()).into(), (*range.end()).into());
    let has_it = |&thing: &Entity| get(world, property, &[thing]).is_some();
    let owners = Vec::from_iter(things.iter().copied().filter(has_it));
    let Some(old) = get(world, property, &owners).filter(|_| (value as f32).is_finite()) else {
        return;
    };
    let change = match (property, owners.first()) {
        (Property::Gravity, _) => {
            let mut gravity = world.resource_mut::<Gravity>();
            gravity.0 = gravity.normalize_or(Vec2::NEG_Y) * value as f32;
            return;
        }
        (Property::X, _) => Change::shift(DVec2::X * (value - old)),
        (Property::Y, _) => Change::shift(DVec2::Y * (value - old)),
        (Property::Angle, Some(&first)) => Change::turn(things::centre(world, first), value - old),
        _ => {
            return owners
                .into_iter()
                .for_each(|thing| _ = set_one(world, property, thing, old, value));
        }
    };
    Arrangement::of(world, things).apply(world, change);
}

fn set_one(
    world: &mut World,
    property: Property,
    thing: Entity,
    old: f64,
    value: f64,
) -> Option<()> {
    let single = value as f32;
    if let Some(velocity) = velocity_of(world, thing) {
        let new = match property {
            Property::Speed if old == 0.0 => Some(DVec2::X * value),
            Property::Speed => Some(velocity * (value / old)),
            Property::Heading => Some(unit_vector(value.to_radians()) * velocity.length()),
            Property::Vx => Some(velocity.with_x(value)),
            Property::Vy => Some(velocity.with_y(value)),
            _ => None,
        };
        if let Some(new) = new {
            set_velocity(world, thing, new.map(arrange::tidy));
            return Some(());
        }
    }
    if let Some(&joint) = world.get::<Joint>(thing) {
        return set_of_joint(world, property, thing, arrange::fitted(world, joint)?, value);
    }
    if let Property::Width | Property::Height = property {
        return set_side(world, thing, usize::from(property == Property::Height), single);
    }
    let mut entity = world.get_entity_mut(thing).ok()?;
    let change_surface = |surface: &mut Surface| match property {
        Property::Restitution => surface.restitution = single,
        _ => surface.friction = single,
    };
    if let Some(mut emitter) = entity.get_mut::<Emitter>().filter(|_| property != Property::Spin) {
        match property {
            Property::Radius => emitter.radius = single,
            Property::Rate => emitter.rate = single,
            _ => change_surface(&mut emitter.surface),
        }
        return Some(());
    }
    match property {
        Property::Radius => _ = entity.insert(Ball::new(single)),
        Property::Mass => _ = entity.insert(Mass(single)),
        Property::Spin => _ = entity.insert(Spin(single)),
        Property::Density => entity.get_mut::<Liquid>()?.density = single,
        Property::Drag => entity.entry::<AirDrag>().or_default().into_mut().linear = single,
        Property::DragCoefficient => {
            entity.entry::<AirDrag>().or_default().into_mut().coefficient = single
        }
        Property::Length => {
            let mut wall = entity.get_mut::<Wall>()?;
            let half = (wall.to - wall.from).normalize() * (0.5 * single);
            let middle = wall.from.midpoint(wall.to);
            wall.from = middle - half;
            wall.to = middle + half;
        }
        _ => match entity.get_mut::<Arena>().map(Mut::into_inner) {
            Some(Arena { left, right, bottom, top, .. }) => {
                [left, right, bottom, top].into_iter().flatten().for_each(change_surface)
            }
            None => change_surface(&mut *entity.get_mut::<Surface>()?),
        },
    }
    Some(())
}

/// A box spreads the balls in it over its new room, as a piston would.
fn set_side(world: &mut World, thing: Entity, axis: usize, length: f32) -> Option<()> {
    let to_world = picking::placement(world, thing);
    let mut entity = world.get_entity_mut(thing).ok()?;
    if let Some(mut block) = entity.get::<Block>().cloned() {
        let BlockPart::Rectangle { size, .. } = block.parts.first_mut()? else { return None };
        size[axis] = length;
        entity.insert(block);
        return Some(());
    }
    let length = length / to_world.matrix2.col(axis).length();
    let resize = |bounds: &mut Rect| {
        let mut size = bounds.size();
        size[axis] = length;
        std::mem::replace(bounds, Rect::from_center_size(bounds.center(), size))
    };
    if let Some(mut liquid) = entity.get_mut::<Liquid>() {
        resize(&mut liquid.bounds);
        return Some(());
    }
    let old = resize(&mut entity.get_mut::<Arena>()?.bounds);
    let balls = Vec::from_iter(
        picking::all::<Ball>(world).into_iter().map(|(ball, own)| (ball.id(), own.radius)),
    );
    for (ball, radius) in balls {
        let (origin, degrees) = arrange::pose(world, ball);
        let local = to_world.inverse().transform_point2(origin.as_vec2());
        let stretch = (length - 2.0 * radius) / (old.size()[axis] - 2.0 * radius);
        if old.contains(local) && stretch.is_finite() {
            let shift = to_world.matrix2.col(axis)
                * (local - old.center())[axis]
                * (stretch.max(0.0) - 1.0);
            arrange::set_pose(world, ball, origin + shift.as_dvec2(), degrees);
        }
    }
    Some(())
}

fn set_of_joint(
    world: &mut World,
    property: Property,
    thing: Entity,
    mut joint: Joint,
    value: f64,
) -> Option<()> {
    let single = value as f32;
    let body = joint.a.body?;
    let mass = world.get_entity(body).ok()?.get_components::<Bulk>().ok()?.mass();
    let arm = arm(world, &joint);
    match (property, &mut joint.kind) {
        (Property::Swing, _) => {
            let change = Change::turn(things::ends(world, &joint)?[1], value - swing(arm?));
            Arrangement::of(world, &[body]).apply(world, change);
            return Some(());
        }
        (Property::Length, kind) => {
            let is_slack = |arm: &DVec2| match *kind {
                JointKind::Rope { length } => {
                    arm.length() < (0.999 * f64::from(length.unwrap_or(0.0))).min(value)
                }
                _ => matches!(kind, JointKind::Spring { .. }),
            };
            if let Some(arm) = arm.filter(|arm| !is_slack(arm)) {
                let shift = arm.normalize_or(DVec2::NEG_Y) * value - arm;
                Arrangement::of(world, &[body]).apply(world, Change::shift(shift));
                joint = *world.get::<Joint>(thing)?;
            }
            *joint.kind.length_mut()? = Some(single);
        }
        (Property::Stiffness, JointKind::Spring { stiffness, .. }) => *stiffness = single,
        (Property::Damping, JointKind::Spring { damping, .. }) => *damping = single,
        (Property::BreakingForce, _) => joint.breaks_at = Some(single).filter(|&force| force > 0.0),
        (_, JointKind::Hinge { motor, .. } | JointKind::Slider { motor, .. }) => {
            let old =
                motor.unwrap_or(Motor { speed: 0.0, strength: (MOTOR_STRENGTH * mass) as f32 });
            let new = match property {
                Property::MotorSpeed => Motor { speed: single, ..old },
                _ => Motor { strength: single, ..old },
            };
            *motor = Some(new).filter(|motor| motor.strength > 0.0);
        }
        _ => return None,
    }
    world.entity_mut(thing).insert(joint);
    Some(())
}
