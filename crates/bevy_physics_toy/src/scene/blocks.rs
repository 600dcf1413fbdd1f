//! A scene's blocks: checking, spawning and saving them.

use super::{
    capture::{copied, force_history, layers, name, rolling_resistance, surface},
    check::{Checked, each, require},
    format::{self, Capsule, Combine, Exact, Part},
    rules::Hex,
    spawner::{self, Spawner, insert_some, insert_traits, overruled},
};
use crate::{
    behaviours::{AirDrag, Deceleration, GravityScale, Lifespan, RollingResistance, arena::HeldBy},
    common::angles::unit_vector,
    components::{
        Angle, Block, BlockPart, BodyState, Forces, Ghost, Layers, LockRotation, Mass, Paint,
        Parked, Sensor, Spin, body::true_state, fitting::Stance, frames::Frame, rest::Stillness,
    },
};
use bevy::{math::DVec2, prelude::*};

/// Blocks are drawn in front of shapes, and behind balls.
pub(crate) const BLOCK_Z: f32 = -0.5;

impl Part {
    fn forms(&self) -> usize {
        let given = [self.size.is_some(), self.capsule.is_some(), !self.points.is_empty()];
        given.into_iter().filter(|&given| given).count()
    }

    fn to_live(&self, scale: f32) -> BlockPart {
        let angle = self.angle.to_radians() as f32;
        let heading = unit_vector(angle.into()).as_vec2();
        let placed = |point: Vec2| (self.position + heading.rotate(point)) * scale;
        match (self.size, &self.capsule) {
            (Some(size), _) => {
                BlockPart::Rectangle { centre: self.position * scale, size: size * scale, angle }
            }
            (_, &Some(Capsule { from, to, radius })) => {
                BlockPart::Capsule { from: placed(from), to: placed(to), radius: radius * scale }
            }
            _ => {
                let loops = [&self.points].into_iter().chain(&self.holes);
                BlockPart::Outline(
                    loops.map(|corners| corners.iter().copied().map(placed).collect()).collect(),
                )
            }
        }
    }

    fn of(part: &BlockPart) -> Self {
        match *part {
            BlockPart::Rectangle { centre, size, angle } => {
                let angle = f64::from(angle).to_degrees();
                Self { position: centre, size: Some(size), angle, ..default() }
            }
            BlockPart::Capsule { from, to, radius } => {
                Self { capsule: Some(Capsule { from, to, radius }), ..default() }
            }
            BlockPart::Outline(ref loops) => {
                let mut loops = loops.iter().cloned();
                Self {
                    points: loops.next().unwrap_or_default(),
                    holes: loops.collect(),
                    ..default()
                }
            }
        }
    }
}

impl format::Block {
    /// The part that its own fields give.
    fn own_part(&self) -> Part {
        Part {
            size: self.size,
            capsule: self.capsule.clone(),
            points: self.points.clone(),
            holes: self.holes.clone(),
            ..default()
        }
    }

    pub fn to_live(&self) -> Block {
        let own = Some(self.own_part()).filter(|part| part.forms() > 0);
        Block::new(
            own.iter().chain(&self.parts).map(|part| part.to_live(self.scale.unwrap_or(1.0))),
        )
    }

    /// `centre` is its centre of mass in its own space.
    pub fn stance(&self, centre: DVec2) -> Stance {
        let at =
            |position, radians| Stance { position, angle: Angle { radians, centre, ..default() } };
        let exact = self.exact.as_ref().map(|exact| at(exact.centre, exact.radians));
        // Someone may have typed another place since it was saved.
        exact.filter(|exact| as_written(exact) == (self.position, self.angle)).unwrap_or_else(
            || {
                let radians = self.angle.to_radians();
                at(self.position + unit_vector(radians).rotate(centre), radians)
            },
        )
    }

    /// How far it may extend from its position.
    pub fn reach(&self) -> f32 {
        self.to_live().shape().map_or(0.0, |shape| (shape.centre().length() + shape.reach()) as f32)
    }
}

/// Its origin, and its angle in degrees.
fn as_written(Stance { position, angle }: &Stance) -> (DVec2, f64) {
    (angle.to_world(*position, DVec2::ZERO), angle.radians.to_degrees())
}

pub(super) fn check(block: &format::Block) -> Checked {
    let forms = block.own_part().forms() + usize::from(block.file.is_some());
    require(forms + usize::from(!block.parts.is_empty()) == 1, "size", || {
        "a block needs exactly one of size, points, capsule, file and parts".to_owned()
    })?;
    each("parts", &block.parts, |part| {
        require(part.forms() == 1, "size", || {
            "a part needs exactly one of size, points and capsule".to_owned()
        })?;
        let shape = Block::new([part.to_live(block.scale.unwrap_or(1.0))]).shape();
        shape.map(drop).map_err(|fault| ("points".to_owned(), fault.to_string()))
    })?;
    require(block.mass.is_none() || block.density.is_none(), "density", || {
        "cannot be given together with mass".to_owned()
    })?;
    if block.file.is_some() {
        return Ok(());
    }
    let field = if block.points.is_empty() { "size" } else { "points" };
    let shape = block.to_live().shape().map_err(|fault| (field.to_owned(), fault.to_string()))?;
    let mass = (shape.area() * f64::from(block.density.unwrap_or(1.0))) as f32;
    require(block.density.is_none() || mass.is_normal(), "density", || {
        format!("gives a mass of {mass}")
    })
}

impl Spawner<'_> {
    /// The scene must have been checked.
    pub fn block(&mut self, saved: &format::Block, index: usize) -> Entity {
        let block = saved.to_live();
        let (centre, area) =
            block.shape().map_or(default(), |shape| (shape.centre(), shape.area()));
        let density =
            saved.density.or(self.material(&saved.material).map(|material| material.density));
        let mass = saved.mass.or(density.map(|density| (area * f64::from(density)) as f32));
        let Stance { position, mut angle } = saved.stance(centre);
        let (mut state, _, velocity) = BodyState::exactly(position, saved.velocity);
        state.spin = saved.turn;
        angle.previous = angle.radians;
        (state.shown, angle.shown) = angle.pose(&state, &Frame::default(), 0.0);
        let place =
            Transform::from_translation(state.shown.extend(BLOCK_Z)).with_rotation(angle.shown);
        let surface = self.surface(&saved.material);
        let mut entity = self.world.spawn((
            (block, state, angle, place, velocity, Spin(saved.turn as f32)),
            overruled(surface, saved.restitution, saved.friction, &saved.combine),
            Paint::solid(saved.color.map_or(Paint::nth_color(index), |color| color.0)),
        ));
        let entity = &mut entity;
        insert_some(entity, mass.map(Mass));
        insert_traits!(entity, saved, self.arenas);
        entity.id()
    }
}

pub(super) fn capture(
    world: &World,
    arenas: &[EntityRef],
    entity: EntityRef,
    block: &Block,
) -> format::Block {
    let (state, angle) = true_state(world, entity.id()).unwrap_or_default();
    let exact = Exact { centre: state.position, radians: angle.radians };
    let (position, angle) = as_written(&Stance { position: state.position, angle });
    let (restitution, friction) = surface(copied(entity));
    let drag = copied::<AirDrag>(entity);
    let lifespan = entity.get::<Lifespan>();
    let held_by = entity.get::<HeldBy>();
    let mut parts = Vec::from_iter(block.parts.iter().map(Part::of));
    let is_simple =
        matches!(&parts[..], [only] if only.position == Vec2::ZERO && only.angle == 0.0);
    let Part { size, capsule, points, holes, .. } = parts.pop_if(|_| is_simple).unwrap_or_default();
    format::Block {
        position,
        name: name(entity),
        size,
        capsule,
        points,
        holes,
        parts,
        angle,
        velocity: state.velocity,
        turn: state.spin,
        mass: entity.get::<Mass>().map(|mass| mass.0),
        restitution,
        friction,
        combine: Combine::of(copied(entity)),
        rolling_resistance: rolling_resistance(entity),
        lock_rotation: entity.contains::<LockRotation>(),
        parked: entity.contains::<Parked>(),
        layers: layers(entity),
        sensor: entity.contains::<Sensor>(),
        ghost: entity.contains::<Ghost>(),
        deceleration: entity.get::<Deceleration>().map(|rate| rate.0),
        still: copied::<Stillness>(entity).seconds,
        linear_drag: drag.linear,
        quadratic_drag: drag.quadratic,
        drag_coefficient: drag.coefficient,
        gravity_scale: entity.get::<GravityScale>().map(|scale| scale.0),
        lifespan: lifespan.map(|life| life.seconds.max(f32::MIN_POSITIVE)),
        age: lifespan.map_or(0.0, |life| life.age),
        forces: Some(copied::<Forces>(entity))
            .filter(|&forces| forces != default())
            .map(|forces| Box::new(forces.into())),
        force_history: entity.get().map(force_history).map(Box::new),
        arena: held_by.and_then(|held_by| arenas.iter().position(|arena| arena.id() == held_by.0)),
        color: entity.get::<Paint>().map(|paint| Hex(paint.color)),
        exact: Some(exact),
        ..default()
    }
}
