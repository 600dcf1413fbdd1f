//! The list of behaviours, and their switches.

mod parameter;
mod part;
mod stopwatch;

use crate::schedule::{PhysicsSystems, PhysicsTick};
use bevy::prelude::*;
pub use parameter::{Number, Parameter};
pub(crate) use part::{Part, PartId};
use physics_toy_files::unknown_name;
use std::time::Duration;
use stopwatch::Stopwatch;

/// A behaviour's name, and the system set that holds its systems.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BehaviourId(&'static str);

impl BehaviourId {
    /// By convention the name is lower case, with hyphens: `circle-collision`.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// The name that it was made with.
    pub const fn name(self) -> &'static str {
        self.0
    }
}

impl AsRef<str> for BehaviourId {
    fn as_ref(&self) -> &str {
        self.0
    }
}

/// Describes a behaviour to [`AddBehaviour::add_behaviour`] and to the inspector.
pub struct Behaviour {
    id: BehaviourId,
    stage: PhysicsSystems,
    summary: &'static str,
    parameters: Vec<Parameter>,
    enabled: bool,
    is_needed: fn(&World) -> bool,
    /// One for each of its systems.
    stopwatches: Vec<Stopwatch>,
}

impl Behaviour {
    /// A behaviour that runs in `stage`, and starts switched on. Keep `summary` to a line or two.
    pub fn new(id: BehaviourId, stage: PhysicsSystems, summary: &'static str) -> Self {
        Self {
            id,
            stage,
            summary,
            parameters: Vec::new(),
            enabled: true,
            is_needed: |_| true,
            stopwatches: Vec::new(),
        }
    }

    /// Adds a number for the inspector to show and change.
    pub fn with_parameter(mut self, parameter: Parameter) -> Self {
        self.parameters.push(parameter);
        self
    }

    /// Says that it acts only where there is a `C`, which may be a resource. The inspector folds
    /// it away while there is none.
    pub fn only_with<C: Component>(mut self) -> Self {
        self.is_needed = |world| {
            world
                .try_query_filtered::<(), With<C>>()
                .is_some_and(|mut query| query.iter(world).next().is_some())
        };
        self
    }

    /// Whether the world has what [`Self::only_with`] named, if it named anything.
    pub fn is_needed(&self, world: &World) -> bool {
        (self.is_needed)(world)
    }

    /// The wall-clock time that its systems took when they last ran. The impacts that it asks for
    /// are resolved in the step, and are not counted here.
    pub fn time(&self) -> Duration {
        self.stopwatches.iter().map(Stopwatch::read).sum()
    }

    /// Its name and system set.
    pub fn id(&self) -> BehaviourId {
        self.id
    }

    /// What it does.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// Its parameters, in the order that they were added.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Whether it is switched on.
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }
}

/// Every registered behaviour, with its switch.
#[derive(Resource, Default)]
pub struct Behaviours {
    all: Vec<Behaviour>,
    /// One for each system, in the order that they were registered.
    pub(crate) parts: Vec<Part>,
}

/// No behaviour has the name that was asked for.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownBehaviour(String);

impl Behaviours {
    /// In the order that they were registered.
    pub fn iter(&self) -> impl Iterator<Item = &Behaviour> + Clone {
        self.all.iter()
    }

    /// Whether a behaviour with this [`BehaviourId`] or name exists and is switched on.
    pub fn is_enabled(&self, name: impl AsRef<str>) -> bool {
        self.iter().any(|behaviour| {
            behaviour.enabled && behaviour.id.0.eq_ignore_ascii_case(name.as_ref())
        })
    }

    /// Switches a behaviour on or off, by [`BehaviourId`] or by name, from the next tick.
    pub fn set_enabled(
        &mut self,
        name: impl AsRef<str>,
        enabled: bool,
    ) -> Result<(), UnknownBehaviour> {
        let index = self.index_of(name.as_ref())?;
        self.all[index].enabled = enabled;
        Ok(())
    }

    #[cfg(any(feature = "inspector", feature = "scene"))]
    pub(crate) fn switches(&self) -> Vec<bool> {
        self.iter().map(Behaviour::is_enabled).collect()
    }

    #[cfg(any(feature = "inspector", feature = "scene"))]
    pub(crate) fn set_switches(&mut self, switches: impl IntoIterator<Item = bool>) {
        self.all.iter_mut().zip(switches).for_each(|(behaviour, on)| behaviour.enabled = on);
    }

    pub(crate) fn has_part(&self, id: PartId) -> bool {
        self.parts.iter().any(|part| part.id == id)
    }

    pub(crate) fn index_of(&self, name: &str) -> Result<usize, UnknownBehaviour> {
        let known = || self.iter().map(|behaviour| behaviour.id.0);
        let found = known().position(|known| known.eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownBehaviour(unknown_name("behaviour", name, known())))
    }
}

/// Registers behaviours with an `App`. The built-in ones use nothing else.
pub trait AddBehaviour {
    /// Runs `system` in each tick while the behaviour is switched on. Order it against others by
    /// their [`BehaviourId`]s.
    ///
    /// If the name is already taken, the system and parameters join that behaviour's switch.
    ///
    /// A [`Forecast`](crate::Forecast) runs a clone of the system, which every function and most
    /// closures have. What it remembers should be in [kept](crate::KeepState) components and resources.
    fn add_behaviour<M>(
        &mut self,
        behaviour: Behaviour,
        system: impl IntoSystem<(), (), M> + Clone + Send + Sync + 'static,
    ) -> &mut Self;
}

impl AddBehaviour for App {
    fn add_behaviour<M>(
        &mut self,
        behaviour: Behaviour,
        system: impl IntoSystem<(), (), M> + Clone + Send + Sync + 'static,
    ) -> &mut Self {
        let known = &self.world_mut().get_resource_or_init::<Behaviours>().into_inner().parts;
        let part = Part::new(&behaviour, system, known);
        register(self, behaviour, part);
        self
    }
}

fn register(app: &mut App, mut behaviour: Behaviour, part: Part) {
    let id = behaviour.id;
    let stage = behaviour.stage;
    let stopwatch = Stopwatch::default();
    let timed = part.timed_copy(stopwatch.clone()).in_set(part.id);
    let mut behaviours = app.world_mut().get_resource_or_init::<Behaviours>();
    behaviours.parts.push(part);
    if let Some(namesake) = behaviours.all.iter_mut().find(|known| known.id == id) {
        namesake.parameters.extend(behaviour.parameters);
        namesake.stopwatches.push(stopwatch);
    } else {
        behaviour.stopwatches.push(stopwatch);
        let index = behaviours.all.len();
        behaviours.all.push(behaviour);
        let is_on = move |list: Res<Behaviours>| {
            list.all.get(index).is_some_and(|behaviour| behaviour.enabled)
        };
        app.configure_sets(PhysicsTick, id.run_if(is_on));
    }
    app.add_systems(PhysicsTick, timed.in_set(id).in_set(stage).in_set(InStage(id, stage)));
}

/// The systems that a behaviour has in one stage.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct InStage(pub BehaviourId, pub PhysicsSystems);
