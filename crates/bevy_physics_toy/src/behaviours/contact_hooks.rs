//! A game's own say in a contact.

use crate::{
    components::{ContactHook, coating::Coating},
    pipeline::step::Simulation,
    registry::{AddBehaviour, Behaviour, BehaviourId},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// Asks each [`ContactHook`] about its entity's contacts, before they are solved.
pub const CONTACT_HOOKS: BehaviourId = BehaviourId::new("contact-hooks");

pub(super) fn plugin(app: &mut App) {
    let summary = "Lets the game drop or change a contact before it is solved.";
    let behaviour =
        Behaviour::new(CONTACT_HOOKS, PhysicsSystems::Forces, summary).only_with::<ContactHook>();
    app.keep_component::<ContactHook>().add_behaviour(behaviour, mark_hooked);
}

fn mark_hooked(
    mut simulation: ResMut<Simulation>,
    mut hooked: Query<&mut Coating, With<ContactHook>>,
) {
    for mut coating in &mut hooked {
        coating.bypass_change_detection().asked.is_hooked = true;
        simulation.asked.has_hooks = true;
    }
}
