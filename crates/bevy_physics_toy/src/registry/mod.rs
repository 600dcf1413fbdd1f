//! The list of behaviours, and their switches.

mod parameter;

use crate::{PhysicsSystems, PhysicsTick, checksum};
use bevy::{ecs::system::ScheduleSystem, prelude::*};
pub use parameter::{Number, Parameter};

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
    pub(crate) state_hashers: Vec<Box<dyn Fn(&World) -> u64 + Send + Sync>>,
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
            state_hashers: Vec::new(),
        }
    }

    /// Adds a number for the inspector to show and change.
    pub fn with_parameter(mut self, parameter: Parameter) -> Self {
        self.parameters.push(parameter);
        self
    }

    /// Has [`checksum`](crate::checksum()) cover the values of `C` that change as it runs.
    pub(crate) fn with_state<C: Component, const N: usize>(
        mut self,
        values: fn(&C) -> [f64; N],
    ) -> Self {
        self.state_hashers.push(Box::new(move |world| checksum::of_components(world, values)));
        self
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
pub struct Behaviours(Vec<Behaviour>);

/// No behaviour has the name that was asked for.
#[derive(Clone, Debug, thiserror::Error)]
#[error("there is no behaviour named `{name}`; the behaviours are {}", known.join(", "))]
pub struct UnknownBehaviour {
    name: String,
    known: Vec<&'static str>,
}

impl Behaviours {
    /// In the order that they were registered.
    pub fn iter(&self) -> impl Iterator<Item = &Behaviour> {
        self.0.iter()
    }

    /// Whether a behaviour with this [`BehaviourId`] or name exists and is switched on.
    pub fn is_enabled(&self, name: impl AsRef<str>) -> bool {
        self.iter().any(|behaviour| behaviour.enabled && behaviour.id.0 == name.as_ref())
    }

    /// Switches a behaviour on or off, by [`BehaviourId`] or by name, from the next tick.
    pub fn set_enabled(
        &mut self,
        name: impl AsRef<str>,
        enabled: bool,
    ) -> Result<(), UnknownBehaviour> {
        let name = name.as_ref();
        let Some(behaviour) = self.0.iter_mut().find(|behaviour| behaviour.id.0 == name) else {
            let known = self.iter().map(|behaviour| behaviour.id.0).collect();
            return Err(UnknownBehaviour { name: name.to_owned(), known });
        };
        behaviour.enabled = enabled;
        Ok(())
    }
}

/// Registers behaviours with an `App`. The built-in ones use nothing else.
pub trait AddBehaviour {
    /// Runs `systems` in each tick while the behaviour is switched on.
    ///
    /// If the name is already taken, the systems and parameters join that behaviour's switch.
    fn add_behaviour<M>(
        &mut self,
        behaviour: Behaviour,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self;
}

impl AddBehaviour for App {
    fn add_behaviour<M>(
        &mut self,
        behaviour: Behaviour,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        let (id, stage) = (behaviour.id, behaviour.stage);
        let mut behaviours = self.world_mut().get_resource_or_init::<Behaviours>();
        if let Some(namesake) = behaviours.0.iter_mut().find(|known| known.id == id) {
            namesake.parameters.extend(behaviour.parameters);
        } else {
            behaviours.0.push(behaviour);
            let is_on = move |behaviours: Res<Behaviours>| behaviours.is_enabled(id);
            self.configure_sets(PhysicsTick, id.run_if(is_on));
        }
        self.add_systems(PhysicsTick, systems.in_set(id).in_set(stage))
    }
}
