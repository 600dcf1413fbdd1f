//! Hands arenas to the solver, and says which holds each ball.

use crate::{
    common::{
        faults::Faults,
        serial::{Kind, Serial, owner},
    },
    components::{
        Arena, BodyState, Cushion, Layers, Parked,
        coating::Coating,
        contact::InSolver,
        frames::{BadParent, Places, turn_normal},
    },
    pipeline::step::Simulation,
};
use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    math::DVec2,
    prelude::*,
};
use physics_toy_core::{self as core, Id, WallShape, rooms};

/// The arena that holds a ball, while there are several.
#[derive(Component, Clone, Copy, PartialEq, Reflect)]
pub(crate) struct HeldBy(#[entities] pub Entity);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Unfit {
    #[error("its min must not be beyond its max")]
    InsideOut,
    #[error("its transform and its parents must be finite, and must not flatten it")]
    Flat(#[from] BadParent),
}

#[derive(QueryData)]
struct ArenaData {
    entity: Entity,
    serial: &'static Serial,
    arena: &'static Arena,
    cushion: Option<&'static Cushion>,
    layers: Option<&'static Layers>,
    coating: Option<&'static Coating>,
}

#[derive(SystemParam)]
pub(crate) struct Arenas<'w, 's> {
    all: Query<'w, 's, ArenaData, Without<Parked>>,
    places: Places<'w, 's>,
}

impl Arenas<'_, '_> {
    /// Adds an entity's sides in world space, if it is an arena in play.
    pub fn add_sides(&self, entity: Entity, sides: &mut Vec<core::Wall>) -> Result<(), Unfit> {
        let Ok(ArenaDataItem { serial, arena, cushion, layers, coating, .. }) =
            self.all.get(entity)
        else {
            return Ok(());
        };
        if arena.bounds.min.cmpgt(arena.bounds.max).any() {
            return Err(Unfit::InsideOut);
        }
        let to_world = self.places.to_world(entity)?;
        for (side, (surface, corner, outward)) in arena.sides().into_iter().enumerate() {
            let Some(surface) = surface else { continue };
            let shape = WallShape::Boundary {
                point: to_world.transform_point2(corner.into()),
                outward: turn_normal(&to_world, outward.into()),
            };
            let wall = Coating::apply(coating, core::Wall::new(shape))
                .with_id(serial.id(entity, Kind::Arena, side))
                .with_surface(surface.to_core());
            sides.push(wall.with_nose(Cushion::rise(cushion)).with_layers(Layers::to_core(layers)));
        }
        Ok(())
    }
}

/// The arenas in play, as the solver takes them. Each one's room number is its place in the list.
#[derive(Default)]
pub(super) struct Rooms(Vec<(Id, Vec<core::Wall>)>);

impl Rooms {
    /// Reads them afresh, in the room that the last ones took.
    fn update(&mut self, arenas: &Arenas, mut report: impl FnMut(Entity, Unfit)) {
        self.0.resize_with(arenas.all.count().min(u16::MAX.into()), default);
        for ((id, _), data) in self.0.iter_mut().zip(&arenas.all) {
            *id = data.serial.id(data.entity, Kind::Arena, 0);
        }
        self.0.sort_unstable_by_key(|(id, _)| id.serial);
        for (room, (id, sides)) in (0..u16::MAX).zip(&mut self.0) {
            sides.clear();
            if let Err(fault) = arenas.add_sides(owner(*id), sides) {
                report(owner(*id), fault);
            }
            sides.iter_mut().for_each(|side| side.room = room);
        }
    }

    /// The number of a ball's room, and its arena.
    fn of_ball(
        &self,
        centre: DVec2,
        layers: core::Layers,
        held_by: Option<&HeldBy>,
    ) -> Option<(u16, Entity)> {
        let mut rooms = (0..u16::MAX)
            .zip(&self.0)
            .filter(|(_, (_, sides))| sides.first().is_some_and(|side| side.layers.meets(layers)))
            .map(|(room, (id, sides))| ((room, owner(*id)), rooms::distance_beyond(sides, centre)));
        let all = rooms.clone();
        let kept =
            rooms.find(|&((_, arena), beyond)| held_by == Some(&HeldBy(arena)) && beyond <= 0.0);
        kept.map(|(room, _)| room).or_else(|| rooms::choose(all))
    }
}

pub(super) fn hand_in(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    arenas: Arenas,
    mut balls: Query<
        (Entity, &BodyState, &mut InSolver, Option<&Layers>, Option<&HeldBy>),
        Without<Parked>,
    >,
    held: Query<Entity, With<HeldBy>>,
    mut rooms: Local<Rooms>,
    mut faults: Faults,
) {
    faults.begin_tick();
    let walls = simulation.walls_mut();
    if rooms.0.iter().any(|&(id, _)| !arenas.all.contains(owner(id))) {
        walls.retain(|id| Kind::of(id) != Kind::Arena || arenas.all.contains(owner(id)));
    }
    rooms.update(&arenas, |arena, fault| faults.report("Arena", arena, fault));
    for (id, sides) in &rooms.0 {
        if let Err(fault) = walls.set(*id, sides) {
            faults.report("Arena", owner(*id), fault);
        }
    }

    if rooms.0.len() < 2 {
        return held.iter().for_each(|ball| _ = commands.entity(ball).try_remove::<HeldBy>());
    }
    for (ball, state, mut in_solver, layers, held_by) in &mut balls {
        let Some((room, arena)) = rooms.of_ball(state.position, Layers::to_core(layers), held_by)
        else {
            continue;
        };
        in_solver.asked.room = room;
        if held_by != Some(&HeldBy(arena)) {
            commands.entity(ball).try_insert(HeldBy(arena));
        }
    }
}
