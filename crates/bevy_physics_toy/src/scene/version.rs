//! Brings a scene of any older version up to today's.
//!
//! One set of records reads every version, so a field is never taken out of `format.rs`. A new
//! version is needed when a field changes its meaning or its default, or gives way to another. Its
//! step here then rewrites what older files say.

use super::{PhysicsScene, format::Scene};
use physics_toy_files::version_index;

type Upgrade = fn(&mut Scene);

/// The first takes version 1 to version 2, and so on.
const UPGRADES: [Upgrade; PhysicsScene::VERSION as usize - 1] = [];

/// The steps that a scene of this version needs, in order.
pub(super) fn upgrades(version: Option<u64>) -> Result<&'static [Upgrade], String> {
    let index = version_index(version, UPGRADES.len() + 1);
    Ok(&UPGRADES[index.map_err(|problem| format!("the scene {problem}"))?..])
}
