//! Walks up through an entity's parents.

use bevy::prelude::*;

/// Deeper hierarchies are taken to be loops.
pub(crate) const MAX_ANCESTORS: usize = 256;

/// From its parent upward.
pub(crate) fn ancestors(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    let parent_of = move |&child: &Entity| Some(world.get::<ChildOf>(child)?.parent());
    std::iter::successors(parent_of(&entity), parent_of).take(MAX_ANCESTORS)
}
