//! Whether a thing is shown, for those that Bevy does not draw itself.

use crate::common::hierarchy::MAX_ANCESTORS;
use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};

/// Reads `Visibility` up through the parents. So a ball needs none of its own to be hidden with its
/// parent, and Bevy does not cull a hundred thousand of them one by one.
#[derive(SystemParam)]
pub(super) struct Visibilities<'w, 's> {
    links: Query<'w, 's, VisibilityLink, Allow<Disabled>>,
}

pub(super) type VisibilityLink = (Option<&'static Visibility>, Option<&'static ChildOf>);

impl Visibilities<'_, '_> {
    #[inline]
    pub fn is_shown<'a>(&'a self, mut link: (Option<&'a Visibility>, Option<&'a ChildOf>)) -> bool {
        for _ in 0..MAX_ANCESTORS {
            match link {
                (Some(Visibility::Hidden), _) => return false,
                (Some(Visibility::Visible), _) | (_, None) => break,
                (_, Some(child_of)) => link = self.links.get(child_of.parent()).unwrap_or_default(),
            }
        }
        true
    }
}
