//! Sends a tick's messages, and runs its observers. After a restore, each is read just once.

use super::step::Simulation;
use crate::{
    components::{
        BodyState, ContactEnded, ContactStarted, Crushed, Hit, JointBroke, SensorEntered,
        SensorExited, messages::Encounter,
    },
    schedule::{PhysicsClock, PhysicsSystems, PhysicsTick, RunPhysics},
    state::{self, Members, Part, Renaming, Snapshots},
};
use bevy::{ecs::event::EntityTrigger, platform::collections::HashSet, prelude::*};
use std::collections::VecDeque;

/// The most encounters of a kind that are remembered to tell repeats by.
const MOST_REMEMBERED: usize = 1 << 16;

/// Calls a function once for each kind of encounter.
macro_rules! for_each_kind {
    ($function:ident($argument:expr)) => {
        $function::<Hit>($argument);
        $function::<ContactStarted>($argument);
        $function::<ContactEnded>($argument);
        $function::<SensorEntered>($argument);
        $function::<SensorExited>($argument);
        $function::<Crushed>($argument);
        $function::<JointBroke>($argument);
    };
}

/// What is known of the messages of one kind.
#[derive(Resource)]
struct Outbox<E> {
    /// How many have been sent since [`RunPhysics`] last began. Systems that run before it have yet
    /// to read these.
    unread: usize,
    /// A restored snapshot's unread messages, until they are sent again.
    restored: Vec<E>,
    /// Whether the unread ones came from a snapshot.
    is_resent: bool,
    /// For each of this tick's, whether it is a repeat. It is empty if none can be.
    repeats: Vec<bool>,
    /// The tick and the place of each recent one, while there is a snapshot to go back to.
    history: VecDeque<(u64, [u32; 2])>,
}

impl<E> Default for Outbox<E> {
    fn default() -> Self {
        Self {
            unread: 0,
            restored: Vec::new(),
            is_resent: false,
            repeats: Vec::new(),
            history: default(),
        }
    }
}

/// Whether the systems that come before the ticks are running, or may run at any time.
#[derive(Resource)]
struct BeforeTicks {
    is_now: bool,
    is_always: bool,
}

/// The last tick that ran or was restored. If the clock is set back from it, a new run has begun.
#[derive(Resource, Default)]
struct LastTick(u64);

pub(crate) fn plugin(app: &mut App) {
    fn add<E: Encounter>(app: &mut App) {
        app.add_message::<E>()
            .init_resource::<Outbox<E>>()
            .add_systems(PhysicsTick, send::<E>.in_set(PhysicsSystems::Report));
        state::keep_part(app, Unread::<E>::take);
    }
    for_each_kind!(add(app));
    app.init_resource::<LastTick>()
        .add_systems(PhysicsTick, run_observers.in_set(PhysicsSystems::Observe));
}

pub(crate) fn run_from(app: &mut App, is_fixed: bool) {
    app.insert_resource(BeforeTicks { is_now: false, is_always: !is_fixed });
    if is_fixed {
        app.add_systems(FixedFirst, begin_fixed_update.before(RunPhysics));
    }
}

fn begin_fixed_update(world: &mut World) {
    world.resource_mut::<BeforeTicks>().is_now = true;
    for_each_kind!(resend(world));
}

/// Call as [`RunPhysics`] begins.
pub(crate) fn begin_update(world: &mut World) {
    fn begin<E: Encounter>(world: &mut World) {
        let mut outbox = world.resource_mut::<Outbox<E>>();
        outbox.unread = 0;
        // Systems that run after the ticks had read these before the snapshot was taken.
        if std::mem::take(&mut outbox.is_resent) {
            world.get_resource_or_init::<Messages<E>>().clear();
        }
    }
    world.resource_mut::<BeforeTicks>().is_now = false;
    for_each_kind!(begin(world));
}

fn resend<E: Encounter>(world: &mut World) {
    let mut outbox = world.resource_mut::<Outbox<E>>();
    if !outbox.restored.is_empty() {
        let restored = std::mem::take(&mut outbox.restored);
        outbox.unread = restored.len();
        outbox.is_resent = true;
        world.write_message_batch(restored);
    }
}

fn send<E: Encounter>(
    simulation: Res<Simulation>,
    mut writer: MessageWriter<E>,
    mut outbox: ResMut<Outbox<E>>,
    snapshots: Res<Snapshots>,
    clock: Res<PhysicsClock>,
    last_tick: Res<LastTick>,
    bodies: Query<&BodyState>,
) {
    let Outbox { unread, repeats, history, .. } = &mut *outbox;
    let messages = || E::messages(simulation.report());
    repeats.clear();
    if !snapshots.are_any() || clock.ticks <= last_tick.0 {
        history.clear();
    }
    if snapshots.are_any() {
        let place_of = |body| bodies.get(body).map_or(Vec2::NAN, |state| state.position.as_vec2());
        let places = messages().map(|message| message.place(place_of).to_array().map(f32::to_bits));
        let first = history.partition_point(|&(tick, _)| tick < clock.ticks);
        let later = history.split_off(history.partition_point(|&(tick, _)| tick <= clock.ticks));
        let known: HashSet<_> = history.range(first..).map(|&(_, place)| place).collect();
        for place in places {
            repeats.push(known.contains(&place));
            history.extend((!known.contains(&place)).then_some((clock.ticks, place)));
        }
        history.extend(later);
        history.drain(..history.len().saturating_sub(MOST_REMEMBERED));
    }
    let flagged =
        messages().zip(flags(repeats)).map(|(message, is_repeat)| message.flagged(true, is_repeat));
    *unread += writer.write_batch(flagged).len();
}

fn flags(repeats: &[bool]) -> impl Iterator<Item = bool> {
    repeats.iter().copied().chain(std::iter::repeat(false))
}

/// Whether any observer would be told of some encounter.
pub(crate) fn is_observed(world: &World) -> bool {
    fn look<E: Event>((world, is_observed): (&World, &mut bool)) {
        let observers =
            world.event_key::<E>().and_then(|key| world.observers().try_get_observers(key));
        *is_observed |= observers.is_some_and(|observers| {
            !observers.global_observers().is_empty() || !observers.entity_observers().is_empty()
        });
    }
    let mut is_observed = false;
    for_each_kind!(look((world, &mut is_observed)));
    is_observed
}

fn run_observers(world: &mut World) {
    world.resource_mut::<LastTick>().0 = world.resource::<PhysicsClock>().ticks;
    for_each_kind!(trigger(world));
}

fn trigger<E>(world: &mut World)
where
    E: Encounter + EntityEvent + for<'a> Event<Trigger<'a> = EntityTrigger>,
{
    let Some(observers) =
        world.event_key::<E>().and_then(|key| world.observers().try_get_observers(key))
    else {
        return;
    };
    let is_observed = |event: &E| {
        !observers.global_observers().is_empty()
            || observers.entity_observers().contains_key(&event.event_target())
    };
    let all = E::all(world.resource::<Simulation>().report());
    let flagged = all.zip(flags(&world.resource::<Outbox<E>>().repeats));
    let observed: Vec<_> = flagged.filter(|(both, _)| both.iter().any(is_observed)).collect();
    for (both, is_repeat) in observed {
        let mut is_first = true;
        for event in both {
            if world.get_entity(event.event_target()).is_ok() {
                world.trigger(event.flagged(std::mem::take(&mut is_first), is_repeat));
            }
        }
        // Only now, so that each can read the other even if that has asked to be despawned.
        world.flush();
    }
}

/// A snapshot's messages of one kind.
struct Unread<E> {
    messages: Vec<E>,
    tick: u64,
}

impl<E: Encounter> Unread<E> {
    fn take(world: &World, _: &Members) -> Box<dyn Part> {
        let outbox = world.resource::<Outbox<E>>();
        let mut messages = outbox.restored.clone();
        if let Some(sent) = world.get_resource::<Messages<E>>() {
            let read_by_all = sent.len().saturating_sub(outbox.unread);
            messages.extend(sent.get_cursor().read(sent).skip(read_by_all));
        }
        let tick = world.get_resource::<PhysicsClock>().map_or(0, PhysicsClock::ticks);
        Box::new(Self { messages, tick })
    }
}

impl<E: Encounter> Part for Unread<E> {
    fn restore(&self, world: &mut World, renaming: &mut Renaming) {
        let renamed = |message: &E| {
            let mut message = message.flagged(true, true);
            message
                .entities_mut()
                .into_iter()
                .for_each(|entity| *entity = renaming.get_mapped(*entity));
            message
        };
        let restored = self.messages.iter().map(renamed).collect();
        let Some(mut outbox) = world.get_resource_mut::<Outbox<E>>() else { return };
        outbox.restored = restored;
        outbox.unread = 0;
        outbox.is_resent = false;
        // These tell of ticks that have been taken back.
        world.get_resource_or_init::<Messages<E>>().clear();
        world.resource_mut::<LastTick>().0 = self.tick;
        let before_ticks = world.resource::<BeforeTicks>();
        if before_ticks.is_now || before_ticks.is_always {
            resend::<E>(world);
        }
    }

    fn size(&self) -> usize {
        size_of_val(&*self.messages)
    }
}
