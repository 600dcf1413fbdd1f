//! The worlds that forecasts run in. Building one takes milliseconds, so each is used again.
//!
//! A system belongs to one world. So a scratch world has the plugin afresh, and a copy of each system
//! that the game has added as a behaviour, in the order that the real tick runs them.

use crate::{
    common::faults::Quiet,
    pipeline::{delivery, run, step::Simulation},
    registry::{BehaviourId, Behaviours, Part, PartId},
    schedule::{PhysicsSystems, PhysicsTick},
    state::Kept,
};
use bevy::{
    ecs::{
        component::ComponentId,
        error::{self, FallbackErrorHandler},
        message::message_update_system,
        schedule::{ApplyDeferred, Schedule, SingleThreadedExecutor},
    },
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use std::{
    any::TypeId,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

/// The most worlds that wait to be used again.
const MOST_IDLE: usize = 8;

/// Adds the plugin to an app, with the real one's settings.
#[derive(Resource, Clone)]
pub(crate) struct Builder(pub Arc<dyn Fn(&mut App) + Send + Sync>);

/// How the real world's scratch worlds are made, as of the last forecast.
#[derive(Resource)]
struct Recipes(Arc<Recipe>);

struct Recipe {
    builder: Builder,
    keepers: Vec<fn(&mut App)>,
    parts: Vec<Part>,
    /// Each part in the order of the real tick, and whether commands are applied before it.
    order: Vec<(PartId, bool)>,
    /// Each of the game's parts, and what it uses that no scratch world has. With no list, that
    /// could be anything.
    needs: Vec<(BehaviourId, Option<Vec<ComponentId>>)>,
    idle: Mutex<Vec<World>>,
}

pub(super) struct Scratch {
    pub world: World,
    /// Whether a snapshot would undo all that has been done to it.
    pub is_reusable: bool,
    recipe: Arc<Recipe>,
}

impl Scratch {
    /// It also gives the behaviours that are at work, and cannot run in it.
    pub fn for_world(world: &mut World) -> Option<(Self, Vec<BehaviourId>)> {
        let behaviours = world.get_resource::<Behaviours>()?;
        let counts = (behaviours.parts.len(), world.get_resource::<Kept>()?.keepers.len());
        let known = world.get_resource::<Recipes>().map(|recipes| recipes.0.clone());
        // While a tick runs, its order cannot be read.
        let is_current =
            |recipe: &Arc<Recipe>| (recipe.order.len(), recipe.keepers.len()) == counts;
        let recipe = known.filter(is_current).or_else(|| Recipe::of(world).map(Arc::new))?;
        world.insert_resource(Recipes(recipe.clone()));

        let exists = |&component: &ComponentId| {
            world
                .archetypes()
                .iter()
                .any(|archetype| !archetype.is_empty() && archetype.contains(component))
        };
        let is_lacking = |id: BehaviourId| {
            let mut needs = recipe.needs.iter().filter(|(owner, _)| *owner == id);
            needs.any(|(_, needs)| needs.as_ref().is_none_or(|needs| needs.iter().any(exists)))
        };
        let behaviours = world.resource::<Behaviours>().iter();
        let lacking = behaviours.filter(|behaviour| {
            behaviour.is_enabled() && is_lacking(behaviour.id()) && behaviour.is_needed(world)
        });
        let left_out = lacking.map(|behaviour| behaviour.id()).collect();
        Some((Self::from_recipe(recipe), left_out))
    }

    pub fn another(&self) -> Self {
        Self::from_recipe(self.recipe.clone())
    }

    fn from_recipe(recipe: Arc<Recipe>) -> Self {
        let idle = recipe.idle().pop();
        let mut world = idle.unwrap_or_else(|| recipe.build());
        // This clears what the last forecast's last tick reported.
        world.resource_mut::<Simulation>().step(0.0);
        Self { world, is_reusable: true, recipe }
    }

    pub fn run(&mut self, tick: Duration) {
        let world = &mut self.world;
        let mut fixed = world.get_resource_or_init::<Time<Fixed>>();
        fixed.advance_by(tick);
        let time = fixed.as_generic();
        world.insert_resource(time);
        world.run_schedule(FixedFirst);
        run::run_tick(world, tick);
        let _ = world.run_system_cached(message_update_system);
        world.clear_trackers();
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut idle = self.recipe.idle();
        if self.is_reusable && idle.len() < MOST_IDLE && !std::thread::panicking() {
            idle.push(std::mem::take(&mut self.world));
        }
    }
}

impl Recipe {
    fn of(world: &mut World) -> Option<Self> {
        let parts = world.get_resource::<Behaviours>()?.parts.clone();
        let order = world.try_schedule_scope(PhysicsTick, |world, schedule| {
            schedule.initialize(world).ok()?;
            order_of(schedule, &parts)
        });
        let mut recipe = Self {
            builder: world.get_resource::<Builder>()?.clone(),
            keepers: world.get_resource::<Kept>()?.keepers.clone(),
            order: order.ok().flatten().unwrap_or_default(),
            parts,
            needs: Vec::new(),
            idle: default(),
        };
        let mut app = recipe.bare_app();
        let _ = app
            .world_mut()
            .try_schedule_scope(PhysicsTick, |world, schedule| schedule.initialize(world));
        let types = app.world().components().iter_registered().filter_map(|about| about.type_id());
        // Nothing propagates transforms there.
        let types: HashSet<_> = types.filter(|&id| id != TypeId::of::<GlobalTransform>()).collect();
        let built_in = app.world().resource::<Behaviours>();
        let of_game = recipe.parts.iter().filter(|part| !built_in.has_part(part.id));
        recipe.needs =
            of_game.map(|part| (part.id.behaviour, needs(part, world, &types))).collect();
        Some(recipe)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<World>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn bare_app(&self) -> App {
        let mut app = App::new();
        app.init_resource::<Time>().init_resource::<Time<Fixed>>().init_resource::<Quiet>();
        self.builder.0(&mut app);
        self.keepers.iter().for_each(|keep| keep(&mut app));
        app
    }

    fn build(&self) -> World {
        let mut app = self.bare_app();
        for part in &self.parts {
            if !app.world().resource::<Behaviours>().has_part(part.id) {
                part.add_copy_to(&mut app);
            }
        }
        for pair in self.order.windows(2) {
            let [(earlier, _), (later, is_after_commands)] = *pair else { continue };
            let order = if is_after_commands {
                later.after(earlier)
            } else {
                later.after_ignore_deferred(earlier)
            };
            app.configure_sets(PhysicsTick, order);
        }
        // What is sent again for the stages before the step has been read by those after it.
        let forget_resent =
            delivery::begin_update.after(PhysicsSystems::Step).before(PhysicsSystems::Report);
        app.add_systems(PhysicsTick, forget_resent)
            .insert_resource(FallbackErrorHandler(error::ignore))
            .edit_schedule(FixedFirst, |schedule| {
                _ = schedule.set_executor(SingleThreadedExecutor::new())
            });
        std::mem::take(app.world_mut())
    }
}

fn order_of(schedule: &Schedule, parts: &[Part]) -> Option<Vec<(PartId, bool)>> {
    let key = |part: &Part| {
        Some((*schedule.graph().systems_in_set(part.id.intern()).ok()?.first()?, part.id))
    };
    let ids: HashMap<_, _> = parts.iter().filter_map(key).collect();
    let mut order = Vec::new();
    let mut is_after_commands = false;
    for (key, system) in schedule.systems().ok()? {
        is_after_commands |= System::system_type(&**system) == TypeId::of::<ApplyDeferred>();
        order.extend(ids.get(&key).map(|&id| (id, std::mem::take(&mut is_after_commands))));
    }
    Some(order)
}

/// The components and resources that a part names, other than those of these types.
fn needs(part: &Part, world: &mut World, types: &HashSet<TypeId>) -> Option<Vec<ComponentId>> {
    let mut system = part.copy();
    let accesses = system.initialize(world);
    let access = accesses.combined_access();
    let used = access.try_reads_and_writes().ok().filter(|_| !system.is_exclusive())?;
    let filters = accesses
        .filtered_accesses()
        .iter()
        .flat_map(|access| access.with_filters().chain(access.without_filters()));
    let is_foreign = |&id: &ComponentId| {
        world
            .components()
            .get_info(id)
            .and_then(|about| about.type_id())
            .is_none_or(|id| !types.contains(&id))
    };
    Some(used.iter().chain(access.archetypal().iter()).chain(filters).filter(is_foreign).collect())
}
