//! Sends a tick's messages, and runs its observers.

use crate::{
    ContactEnded, ContactStarted, Hit, PhysicsSystems, PhysicsTick, SensorEntered, SensorExited,
    messages::Encounter, step::Simulation,
};
use bevy::{ecs::event::EntityTrigger, prelude::*};

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<Hit>()
        .add_message::<ContactStarted>()
        .add_message::<ContactEnded>()
        .add_message::<SensorEntered>()
        .add_message::<SensorExited>()
        .add_systems(PhysicsTick, send_messages.in_set(PhysicsSystems::Report))
        .add_systems(PhysicsTick, run_observers.in_set(PhysicsSystems::Observe));
}

fn send_messages(
    simulation: Res<Simulation>,
    mut hits: MessageWriter<Hit>,
    (mut started, mut ended): (MessageWriter<ContactStarted>, MessageWriter<ContactEnded>),
    (mut entered, mut exited): (MessageWriter<SensorEntered>, MessageWriter<SensorExited>),
) {
    let report = simulation.report();
    hits.write_batch(Hit::messages(report));
    started.write_batch(ContactStarted::messages(report));
    ended.write_batch(ContactEnded::messages(report));
    entered.write_batch(SensorEntered::messages(report));
    exited.write_batch(SensorExited::messages(report));
}

fn run_observers(world: &mut World) {
    trigger::<Hit>(world);
    trigger::<ContactStarted>(world);
    trigger::<ContactEnded>(world);
    trigger::<SensorEntered>(world);
    trigger::<SensorExited>(world);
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
    let report = world.resource::<Simulation>().report();
    let observed: Vec<_> = E::all(report).filter(|both| both.iter().any(is_observed)).collect();
    for both in observed {
        for event in both {
            if world.get_entity(event.event_target()).is_ok() {
                world.trigger(event);
            }
        }
        // Only now, so that each can read the other even if that has asked to be despawned.
        world.flush();
    }
}
