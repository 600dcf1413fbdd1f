//! The built-in behaviours. Each has a constant that names its switch and its system set.

pub(crate) mod arena;
mod blast;
mod burst;
pub(crate) mod circle_collision;
mod cloth;
mod cue_shot;
mod deceleration;
mod drag;
mod emitter;
mod firework;
mod formula;
mod gravity;
mod lifespan;
mod liquid;
mod mirror_bounce;
pub(crate) mod moving_walls;
mod random_walk;
mod seek;
mod sensors;
mod sleep;
mod speed_cap;
mod stroke;
mod tether;
mod tilt;
mod velocity_field;
mod walls;
mod wrap;

pub use arena::Arena;
pub use blast::{BLAST, Blast};
pub use burst::Burst;
pub use circle_collision::{CIRCLE_COLLISION, Ghost};
pub use cloth::{CLOTH, Cloth};
pub use cue_shot::{CUE_SHOT, CueStick, Strike};
pub use deceleration::{DECELERATION, Deceleration};
pub use drag::{AirDrag, DRAG, DragConfig};
pub use emitter::{EMITTER, Emitter};
pub use firework::{FIREWORK, Launcher, Rocket};
pub use formula::{FORMULA, Formula, Wave};
pub use gravity::{GRAVITY, Gravity, GravityScale};
pub use lifespan::{LIFESPAN, Lifespan, LifespanConfig};
pub use liquid::{LIQUID, Liquid};
pub use mirror_bounce::{MIRROR_BOUNCE, Mirrors};
pub use moving_walls::{MOVING_WALLS, SlideTo, TurnTo};
pub use random_walk::{RANDOM_WALK, RandomWalk};
pub use seek::{SEEK, Seek};
pub use sensors::{SENSORS, Sensor};
pub use sleep::SLEEP;
pub use speed_cap::{SPEED_CAP, SpeedCap};
pub use stroke::{CueStroke, Tip};
pub use tether::{TETHER, Tether};
pub use tilt::{TILT, Tilt};
pub use velocity_field::{Method, VELOCITY_FIELD, VelocityField};
pub use walls::{Chain, Cushion, OneWay, Polyline, WALLS, Wall};
pub use wrap::{WRAP, Wrap};

use crate::{
    BehaviourId, Formulas, PhysicsSystems, PhysicsTick, particles::EFFECTS, registry::InStage,
};
use bevy::prelude::*;

/// The order within each stage where it could affect a result: through the random generator, the
/// rounding of a sum, or one overruling another.
const ORDER: [(PhysicsSystems, &[BehaviourId]); 4] = [
    (
        PhysicsSystems::Launch,
        &[
            TILT,
            FIREWORK,
            EMITTER,
            EFFECTS,
            CUE_SHOT,
            RANDOM_WALK,
            VELOCITY_FIELD,
            BLAST,
            SPEED_CAP,
        ],
    ),
    (PhysicsSystems::Forces, &[GRAVITY, DRAG, LIQUID, SEEK]),
    (PhysicsSystems::Contacts, &[CLOTH, DECELERATION, TETHER]),
    (PhysicsSystems::Report, &[TETHER, WRAP, VELOCITY_FIELD, SPEED_CAP, FORMULA, LIFESPAN, CLOTH]),
];

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        (gravity::plugin, drag::plugin, walls::plugin, circle_collision::plugin),
        (lifespan::plugin, firework::plugin, cue_shot::plugin, cloth::plugin, emitter::plugin),
        (moving_walls::plugin, mirror_bounce::plugin, liquid::plugin, seek::plugin),
        (speed_cap::plugin, wrap::plugin, random_walk::plugin, velocity_field::plugin),
        (formula::plugin, tilt::plugin, tether::plugin),
        (sensors::plugin, blast::plugin, deceleration::plugin, sleep::plugin),
    ));
    for (stage, order) in ORDER {
        for pair in order.windows(2) {
            app.configure_sets(
                PhysicsTick,
                InStage(pair[0], stage).before(InStage(pair[1], stage)),
            );
        }
    }
}

/// The forecast of a behaviour that has no formula, and does nothing unless there is a `C`.
fn unless_any<C: Component>(world: &mut World, formulas: &mut Formulas) {
    if world.query::<&C>().iter(world).next().is_some() {
        formulas.leave_out();
    }
}
