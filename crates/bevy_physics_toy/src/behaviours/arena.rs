//! The box that holds every ball.

use super::Cushion;
use crate::{
    Layers, Surface,
    faults::Faults,
    serial::{Kind, Serial, owner},
    step::Simulation,
};
use bevy::prelude::*;
use physics_toy_core::{self as core, WallSet, WallShape};

/// A box that holds every ball, so spawn only one. A ball that is found outside is put back.
///
/// A side that is `None` is open, and the sides next to it run on for ever.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Serial)]
#[non_exhaustive]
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

physics_toy_core::setters!(Arena {
    with_left(left: impl Into<Option<Surface>>),
    with_right(right: impl Into<Option<Surface>>),
    with_bottom(bottom: impl Into<Option<Surface>>),
    with_top(top: impl Into<Option<Surface>>),
});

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

type Arenas<'w, 's> = Query<
    'w,
    's,
    (Entity, &'static Serial, &'static Arena, Option<&'static Cushion>, Option<&'static Layers>),
>;

pub(super) fn hand_in(
    mut simulation: ResMut<Simulation>,
    arenas: Arenas,
    mut last: Local<Vec<Entity>>,
    mut faults: Faults,
) {
    faults.begin_tick();
    let walls = simulation.walls_mut();
    if last.drain(..).any(|arena| !arenas.contains(arena)) {
        walls.retain(|id| Kind::of(id) != Kind::Arena || arenas.contains(owner(id)));
    }
    last.extend(arenas.iter().map(|(entity, ..)| entity));
    set_sides(walls, &arenas, |entity, fault| faults.report("Arena", entity, fault));
}

pub(super) fn copy(arenas: Arenas) -> WallSet {
    let mut walls = WallSet::default();
    set_sides(&mut walls, &arenas, |_, _| {});
    walls
}

fn set_sides(
    walls: &mut WallSet,
    arenas: &Arenas,
    mut report: impl FnMut(Entity, &dyn std::fmt::Display),
) {
    for (entity, serial, arena, cushion, layers) in arenas {
        let id = |side| serial.id(entity, Kind::Arena, side);
        let mut sides = [core::Wall::new(id(0), WallShape::Segment(default()), default()); 4];
        let mut count = 0;
        for (side, (surface, corner, outward)) in arena.sides().into_iter().enumerate() {
            let Some(surface) = surface else { continue };
            let shape = WallShape::Boundary { point: corner.into(), outward: outward.into() };
            sides[count] = core::Wall::new(id(side), shape, surface.to_core())
                .with_nose(Cushion::rise(cushion))
                .with_layers(Layers::to_core(layers));
            count += 1;
        }
        if arena.bounds.min.cmpgt(arena.bounds.max).any() {
            report(entity, &"its min must not be beyond its max");
            count = 0;
        }
        if let Err(fault) = walls.set(id(0), &sides[..count]) {
            report(entity, &fault);
        }
    }
}
