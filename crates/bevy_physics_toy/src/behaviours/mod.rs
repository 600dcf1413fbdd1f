//! The built-in behaviours. Each has a constant that names its switch and its system set.

pub(crate) mod circle_collision;
mod cue_shot;
mod drag;
mod firework;
mod gravity;
mod lifespan;
mod walls;

pub use circle_collision::{CIRCLE_COLLISION, Ghost};
pub use cue_shot::{CUE_SHOT, CueStick, Strike};
pub use drag::{DRAG, Drag, DragConfig};
pub use firework::{FIREWORK, FireworkConfig, Launcher, Rocket};
pub use gravity::{GRAVITY, Gravity, GravityScale};
pub use lifespan::{LIFESPAN, Lifespan, LifespanConfig};
pub use walls::{Arena, WALLS, Wall};

pub(crate) fn plugin(app: &mut bevy::app::App) {
    app.add_plugins((
        gravity::plugin,
        drag::plugin,
        walls::plugin,
        circle_collision::plugin,
        lifespan::plugin,
        firework::plugin,
        cue_shot::plugin,
    ));
}
