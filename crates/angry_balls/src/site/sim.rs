//! The desktop's `sim` in a browser, so that the shipped build can be held to the same hashes.

use crate::common::{Failure, headless, scenes};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;
use wasm_bindgen::prelude::*;

/// The hash that `angry-balls sim NAME --seconds SECONDS` prints. The game on the page is untouched.
#[wasm_bindgen]
pub fn hash_after(name: &str, seconds: f64) -> Result<String, String> {
    simulate(name, seconds).map_err(|failure| failure.to_string())
}

fn simulate(name: &str, seconds: f64) -> Result<String, Failure> {
    let index = scenes::built_in_index(name.as_ref()).ok_or("no built-in scene has that name")?;
    let scene = scenes::load(index)?;
    let mut app = headless::app(default(), PhysicsToyPlugin::default());
    scene.spawn(app.world_mut())?;
    for _ in 0..=(seconds * scene.tick_hz()).round() as u64 {
        app.update();
    }
    Ok(headless::hash(app.world_mut()))
}
