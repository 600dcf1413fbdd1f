//! Brings a scene of any older version up to today's.
//!
//! One set of records reads every version, so a field is never taken out of `format.rs`. A new
//! version is needed when a field changes its meaning or its default, or gives way to another. Its
//! step here then rewrites what older files say.

use super::{PhysicsScene, format::Scene};
use physics_toy_files::version_index;

type Upgrade = fn(&mut Scene);

/// The first takes version 1 to version 2, and so on.
const UPGRADES: [Upgrade; PhysicsScene::VERSION as usize - 1] = [to_version_2];

/// Refuses a version that this release does not read.
pub(super) fn check(version: Option<u64>) -> Result<usize, String> {
    version_index(version, UPGRADES.len() + 1).map_err(|problem| format!("the scene {problem}"))
}

/// A scene that gives no version has the oldest that has all of its fields.
pub(super) fn upgrade(scene: &mut Scene) {
    let needs_version_2 = !scene.blocks.is_empty()
        || !scene.joints.is_empty()
        || scene.lab.is_some()
        || scene.liquids.iter().any(|liquid| liquid.buoyant.is_some())
        || scene.balls.iter().any(|ball| ball.rolling_resistance.is_some() || ball.lock_rotation)
        || scene.all_arenas().any(|arena| arena.rolling_resistance.or(arena.belt).is_some())
        || scene.walls.iter().any(|wall| wall.rolling_resistance.or(wall.belt).is_some())
        || scene.shapes.iter().any(|shape| shape.rolling_resistance.or(shape.belt).is_some());
    let version = scene.version.unwrap_or(1 + u32::from(needs_version_2));
    UPGRADES.iter().skip(version.saturating_sub(1) as usize).for_each(|upgrade| upgrade(scene));
}

/// In version 1, nothing floated, and strings had a switch of their own.
fn to_version_2(scene: &mut Scene) {
    scene.liquids.iter_mut().for_each(|liquid| _ = liquid.buoyant.get_or_insert(false));
    for name in scene.off.iter_mut().filter(|name| name.trim().eq_ignore_ascii_case("tether")) {
        *name = "joints".to_owned();
    }
}
