//! Walls and arenas.

use crate::{
    AddBehaviour, Behaviour, BehaviourId, Parameter, PhysicsSystems, Surface,
    faults::Faults,
    placement::Parents,
    serial::{Serial, owner},
    step::Simulation,
};
use bevy::{math::DVec2, prelude::*};
use physics_toy_core::{self as core, WallShape};

/// Has balls bounce off every [`Wall`] and [`Arena`].
pub const WALLS: BehaviourId = BehaviourId::new("walls");

/// A straight, two-sided wall with no thickness, at any angle. Its [`Surface`] says how it bounces.
///
/// Moving it is a jump: it does not bat balls away.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, Surface, Serial)]
pub struct Wall {
    /// One end, relative to the entity's `Transform`.
    pub from: Vec2,
    /// The other end.
    pub to: Vec2,
}

impl Wall {
    /// A wall between two points.
    pub const fn new(from: Vec2, to: Vec2) -> Self {
        Self { from, to }
    }
}

/// A box that holds every ball, so spawn only one. A ball that is found outside is put back.
///
/// A side that is `None` is open, and the sides next to it run on for ever.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Serial)]
pub struct Arena {
    /// The inside, in world space.
    pub bounds: Rect,
    /// The side at the least x.
    pub left: Option<Surface>,
    /// The side at the greatest x.
    pub right: Option<Surface>,
    /// The side at the least y.
    pub bottom: Option<Surface>,
    /// The side at the greatest y.
    pub top: Option<Surface>,
}

impl Arena {
    /// A closed box with the same surface all round.
    pub const fn new(bounds: Rect, surface: Surface) -> Self {
        let side = Some(surface);
        Self { bounds, left: side, right: side, bottom: side, top: side }
    }

    /// Each side's surface, a corner on it, and the way out through it.
    pub(crate) fn sides(&self) -> [(Option<Surface>, Vec2, Vec2); 4] {
        let Rect { min, max } = self.bounds;
        [
            (self.left, min, Vec2::NEG_X),
            (self.right, max, Vec2::X),
            (self.bottom, min, Vec2::NEG_Y),
            (self.top, max, Vec2::Y),
        ]
    }
}

pub(super) fn plugin(app: &mut App) {
    let side = |label, field| Parameter::of_components::<Arena, (), f32>(label, 0.0..=1.0, field);
    let wall = |label, field| {
        Parameter::of_components::<Surface, With<Wall>, f32>(label, 0.0..=1.0, field)
    };
    let behaviour = Behaviour::new(
        WALLS,
        PhysicsSystems::Contacts,
        "Bounces balls off walls, with the lower restitution and the higher friction of the two.",
    )
    .with_parameter(side("left restitution", |arena| Some(&mut arena.left.as_mut()?.restitution)))
    .with_parameter(side("right restitution", |arena| Some(&mut arena.right.as_mut()?.restitution)))
    .with_parameter(side("bottom restitution", |arena| {
        Some(&mut arena.bottom.as_mut()?.restitution)
    }))
    .with_parameter(side("top restitution", |arena| Some(&mut arena.top.as_mut()?.restitution)))
    .with_parameter(wall("wall restitution", |surface| Some(&mut surface.restitution)))
    .with_parameter(wall("wall friction", |surface| Some(&mut surface.friction)));
    app.add_behaviour(behaviour, hand_in_walls);
}

fn hand_in_walls(
    mut simulation: ResMut<Simulation>,
    walls: Query<(Entity, &Serial, &Wall, &Surface, &Transform, Option<&ChildOf>)>,
    arenas: Query<(Entity, &Serial, &Arena)>,
    parents: Parents,
    mut faults: Faults,
) {
    faults.begin_tick();
    let mut hand_in = |faults: &mut Faults, id, shape, surface: Surface| {
        let wall = core::Wall { id, shape, surface: surface.to_core() };
        if let Err(fault) = simulation.add_wall(wall) {
            faults.report("Wall", owner(id), fault);
        }
    };

    for (entity, serial, wall, surface, transform, child_of) in &walls {
        match parents.frame(child_of) {
            Ok(frame) => {
                let local = |end: Vec2| transform.transform_point(end.extend(0.0)).truncate();
                let ends: [DVec2; 2] =
                    [wall.from, wall.to].map(|end| frame.to_world(local(end).into()));
                hand_in(&mut faults, serial.id(entity, 0), WallShape::Segment(ends), *surface);
            }
            Err(fault) => faults.report("Wall", entity, fault),
        }
    }

    for (entity, serial, arena) in &arenas {
        if arena.bounds.min.cmpgt(arena.bounds.max).any() {
            faults.report("Arena", entity, "its min must not be beyond its max");
            continue;
        }
        for (side, (surface, corner, outward)) in arena.sides().into_iter().enumerate() {
            if let Some(surface) = surface {
                let shape = WallShape::Boundary { point: corner.into(), outward: outward.into() };
                hand_in(&mut faults, serial.id(entity, 1 + side), shape, surface);
            }
        }
    }
}
