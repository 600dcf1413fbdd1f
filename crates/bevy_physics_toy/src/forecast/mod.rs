//! Runs a copy of the state ahead, with the very systems of the real tick.

mod ball;
mod scratch;

use crate::{
    components::{
        ContactEnded, ContactStarted, Hit, JointBroke, SensorEntered, SensorExited,
        contact::InSolver, messages::Encounter,
    },
    pipeline::{delivery, step::Simulation},
    registry::{BehaviourId, Behaviours},
    schedule::PhysicsClock,
    snapshot::Snapshot,
    state::{Kept, renamed},
};
pub use ball::BallMut;
use bevy::{ecs::entity::EntityHashMap, prelude::*};
use physics_toy_core::{self as core, BallHandle, BallState};
pub(crate) use scratch::Builder;
use scratch::Scratch;
use std::{sync::Arc, time::Duration};

/// A copy of all that a [`Snapshot`] keeps, which can be run ahead, changed, cloned, and sent to
/// another thread.
///
/// Every behaviour runs in it, a game's own too, so it gives the same bits as the real run unless
/// something is [left out](Self::left_out). It sends no messages, and changes nothing in the world.
/// It takes and gives the real world's entities; one that is born in it is `Entity::PLACEHOLDER`.
pub struct Forecast {
    scratch: Scratch,
    /// By real entity.
    copies: EntityHashMap<Entity>,
    originals: EntityHashMap<Entity>,
    left_out: Vec<BehaviourId>,
    tick: Duration,
}

impl Forecast {
    /// In [`Self::left_out`] if the game has observers of hits, contacts or sensors. An observer
    /// cannot be copied.
    pub const OBSERVERS: BehaviourId = BehaviourId::new("observers");

    /// Copies the world as it is between ticks. With no [`PhysicsToyPlugin`](crate::PhysicsToyPlugin)
    /// there is none.
    pub fn of(world: &mut World) -> Option<Self> {
        let fixed = *world.get_resource::<Time<Fixed>>()?;
        let tick = world.get_resource::<PhysicsClock>()?.tick(&fixed);
        let (mut scratch, mut left_out) = Scratch::for_world(world)?;
        let copies = Snapshot::take(world)?.restore(&mut scratch.world);
        scratch.world.insert_resource(fixed);
        for behaviour in &left_out {
            let _ = scratch.world.resource_mut::<Behaviours>().set_enabled(behaviour, false);
        }
        left_out.extend(delivery::is_observed(world).then_some(Self::OBSERVERS));
        let originals = copies.iter().map(|(&real, &copy)| (copy, real)).collect();
        Some(Self { scratch, copies, originals, left_out, tick })
    }

    /// What is at work in the world, but not here: [observers](Self::OBSERVERS), and each behaviour
    /// that uses a component or a resource which [`KeepState`](crate::KeepState) was not told of.
    pub fn left_out(&self) -> &[BehaviourId] {
        &self.left_out
    }

    /// The length of a tick.
    pub fn tick_seconds(&self) -> f64 {
        self.tick.as_secs_f64()
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        self.scratch.run(self.tick);
    }

    /// Where a ball or a block is in the forecast, and how it moves. A block's angle is in its
    /// [`Angle`](crate::Angle).
    pub fn ball(&self, entity: Entity) -> Option<BallState> {
        ball::state_of(&self.scratch.world, self.copy_of(entity)?)
    }

    /// The same, to change.
    pub fn ball_mut(&mut self, entity: Entity) -> Option<BallMut<'_>> {
        let copy = self.copy_of(entity)?;
        BallMut::new(&mut self.scratch.world, copy)
    }

    /// A component of an entity's copy.
    pub fn get<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.scratch.world.get(self.copy_of(entity)?)
    }

    /// Gives an entity's copy a component, if it has a copy. Real entities in the component come to
    /// stand for their copies.
    pub fn insert<C: Component + Clone + Reflect>(&mut self, entity: Entity, component: C) {
        if let Some(copy) = self.copy_of(entity) {
            self.scratch.is_reusable &= self.scratch.world.resource::<Kept>().has::<C>();
            self.scratch.world.entity_mut(copy).insert(renamed(&component, &self.copies));
        }
    }

    /// Takes a component from an entity's copy.
    pub fn remove<C: Component>(&mut self, entity: Entity) {
        self.copy_of(entity).inspect(|&copy| _ = self.scratch.world.entity_mut(copy).remove::<C>());
    }

    /// Switches a behaviour on or off in the forecast alone, if there is such a one.
    pub fn switch(&mut self, behaviour: BehaviourId, is_on: bool) {
        let _ =
            self.scratch.world.get_resource_or_init::<Behaviours>().set_enabled(behaviour, is_on);
    }

    /// Despawns an entity's copy, if it has one.
    pub fn despawn(&mut self, entity: Entity) {
        self.copy_of(entity).inspect(|&copy| _ = self.scratch.world.despawn(copy));
    }

    /// The forecast's own world, for any other change, such as adding an observer. A clone has only
    /// what a snapshot keeps of that. The next forecast must then build a world, which is slow.
    pub fn world_mut(&mut self) -> &mut World {
        self.scratch.is_reusable = false;
        &mut self.scratch.world
    }

    /// What stands for a real entity in [that world](Self::world_mut), unless it has gone.
    pub fn copy_of(&self, entity: Entity) -> Option<Entity> {
        self.copies
            .get(&entity)
            .copied()
            .filter(|&copy| self.scratch.world.get_entity(copy).is_ok())
    }

    /// The [`Hit`]s of the last tick.
    pub fn hits(&self) -> impl Iterator<Item = Hit> {
        self.messages()
    }

    /// The [`ContactStarted`]s of the last tick.
    pub fn contacts_started(&self) -> impl Iterator<Item = ContactStarted> {
        self.messages()
    }

    /// The [`ContactEnded`]s of the last tick.
    pub fn contacts_ended(&self) -> impl Iterator<Item = ContactEnded> {
        self.messages()
    }

    /// The [`SensorEntered`]s of the last tick.
    pub fn sensors_entered(&self) -> impl Iterator<Item = SensorEntered> {
        self.messages()
    }

    /// The [`SensorExited`]s of the last tick.
    pub fn sensors_exited(&self) -> impl Iterator<Item = SensorExited> {
        self.messages()
    }

    /// The [`JointBroke`]s of the last tick.
    pub fn joints_broken(&self) -> impl Iterator<Item = JointBroke> {
        self.messages()
    }

    /// Where a ball is after each of the coming ticks, which it runs. It ends if there is no such
    /// ball, or no longer is.
    pub fn path_of(&mut self, ball: Entity) -> impl Iterator<Item = Vec2> {
        std::iter::from_fn(move || {
            self.ball(ball)?;
            self.step();
            Some(self.ball(ball)?.position.as_vec2())
        })
    }

    /// The solver as the coming tick would set it up, for a search that needs more speed than systems
    /// give. Its steps run no behaviour: forces, drag and the motions of walls stay as they are.
    pub fn into_solver(mut self) -> SolverCopy {
        self.scratch.run(Duration::ZERO);
        let handle = |(&real, &copy): (&Entity, &Entity)| {
            Some((real, self.scratch.world.get::<InSolver>(copy)?.handle))
        };
        let handles = self.copies.iter().filter_map(handle).collect();
        let mut simulation = self.scratch.world.resource_mut::<Simulation>();
        simulation.walls_mut().index_early(self.tick.as_secs_f64());
        let world = simulation.world.clone();
        SolverCopy { world, handles: Arc::new(handles), originals: Arc::new(self.originals) }
    }

    fn messages<E: Encounter>(&self) -> impl Iterator<Item = E> {
        messages(self.scratch.world.resource::<Simulation>().report(), &self.originals)
    }
}

/// Those of a report, about the real entities.
fn messages<E: Encounter>(
    report: &core::Report,
    originals: &EntityHashMap<Entity>,
) -> impl Iterator<Item = E> {
    E::messages(report).map(|mut message| {
        for entity in message.entities_mut() {
            *entity = originals.get(entity).copied().unwrap_or(Entity::PLACEHOLDER);
        }
        message
    })
}

impl Clone for Forecast {
    fn clone(&self) -> Self {
        let mut scratch = self.scratch.another();
        let snapshot = Snapshot::take(&self.scratch.world);
        let renamed =
            snapshot.map(|snapshot| snapshot.restore(&mut scratch.world)).unwrap_or_default();
        scratch.world.insert_resource(
            self.scratch.world.get_resource::<Time<Fixed>>().copied().unwrap_or_default(),
        );
        let copy = |(&real, copy)| Some((real, *renamed.get(copy)?));
        let copies: EntityHashMap<_> = self.copies.iter().filter_map(copy).collect();
        let originals = copies.iter().map(|(&real, &copy)| (copy, real)).collect();
        Self { scratch, copies, originals, left_out: self.left_out.clone(), tick: self.tick }
    }
}

/// The bare solver of a [`Forecast`], which still knows the real entities. It is quick to clone.
#[derive(Clone, Debug)]
pub struct SolverCopy {
    /// The balls and walls.
    pub world: core::World,
    handles: Arc<EntityHashMap<BallHandle>>,
    originals: Arc<EntityHashMap<Entity>>,
}

impl SolverCopy {
    /// A ball's handle, if it is in play.
    pub fn handle(&self, ball: Entity) -> Option<BallHandle> {
        self.handles.get(&ball).copied().filter(|&handle| self.world.contains(handle))
    }

    /// The [`Hit`]s of the last step.
    pub fn hits(&self) -> impl Iterator<Item = Hit> {
        messages(self.world.report(), &self.originals)
    }

    /// The [`ContactStarted`]s of the last step.
    pub fn contacts_started(&self) -> impl Iterator<Item = ContactStarted> {
        messages(self.world.report(), &self.originals)
    }
}
