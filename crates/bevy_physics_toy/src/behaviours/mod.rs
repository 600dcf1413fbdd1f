//! The built-in behaviours. Each has a constant that names its switch and its system set.

pub(crate) mod arena;
mod ball_spawner;
mod belts;
mod blast;
mod block_collision;
mod buoyancy;
mod circle_collision;
mod cloth;
mod clouds;
mod contact_hooks;
mod cue_shot;
mod deceleration;
mod drag;
mod effects;
mod emitter;
mod firework;
mod formula;
mod gravity;
mod joints;
mod jumps;
mod lifespan;
mod liquid;
mod mirror_bounce;
mod moving_walls;
mod pockets;
mod random_walk;
mod rolling_resistance;
mod seek;
mod sensors;
mod sleep;
mod speed_cap;
mod tilt;
mod velocity_field;
mod walls;
mod wrap;

pub use belts::{BELTS, Belt};
pub use blast::{BLAST, Blast};
pub use block_collision::BLOCK_COLLISION;
pub use buoyancy::BUOYANCY;
pub use circle_collision::CIRCLE_COLLISION;
pub use cloth::{CLOTH, Cloth};
pub use clouds::CLOUDS;
pub use contact_hooks::CONTACT_HOOKS;
pub use cue_shot::{CUE_SHOT, Strike};
pub use deceleration::{DECELERATION, Deceleration};
pub use drag::{AirDrag, DRAG, DragConfig};
pub use effects::EFFECTS;
pub use emitter::{EMITTER, Emitter};
pub use firework::{FIREWORK, Launcher, Rocket};
pub use formula::{FORMULA, Formula, Wave};
pub use gravity::{GRAVITY, Gravity, GravityScale};
pub use joints::JOINTS;
pub use jumps::JUMPS;
pub use lifespan::{LIFESPAN, Lifespan, LifespanConfig};
pub use liquid::{LIQUID, Liquid};
pub use mirror_bounce::{MIRROR_BOUNCE, Mirrors};
pub use moving_walls::MOVING_WALLS;
pub use pockets::{Hole, POCKETS, Rails, TableTop};
pub use random_walk::{RANDOM_WALK, RandomWalk};
pub use rolling_resistance::{ROLLING_RESISTANCE, RollingResistance};
pub use seek::{SEEK, Seek};
pub use sensors::SENSORS;
pub use sleep::SLEEP;
pub use speed_cap::{SPEED_CAP, SpeedCap};
pub use tilt::{TILT, Tilt};
pub use velocity_field::{Method, VELOCITY_FIELD, VelocityField};
pub use walls::WALLS;
pub use wrap::WRAP;

// The pipeline needs these too, so they are defined beneath it.
pub use crate::components::{
    Arena, Blow, Chain, CueStick, CueStroke, Cushion, Ghost, OneWay, Polyline, Sensor, SlideTo,
    Tip, TurnTo, Wall, Wrap,
};

use crate::{
    particles::CloudBackend,
    registry::{BehaviourId, InStage},
    schedule::{PhysicsSystems, PhysicsTick},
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
    (PhysicsSystems::Forces, &[GRAVITY, DRAG, LIQUID, BUOYANCY, SEEK, JUMPS, POCKETS]),
    (PhysicsSystems::Contacts, &[CLOTH, DECELERATION]),
    (
        PhysicsSystems::Report,
        &[WRAP, VELOCITY_FIELD, SPEED_CAP, FORMULA, LIFESPAN, CLOTH, JUMPS, POCKETS],
    ),
];

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<CloudBackend>().add_plugins((
        (gravity::plugin, drag::plugin, walls::plugin, circle_collision::plugin),
        (lifespan::plugin, firework::plugin, cue_shot::plugin, cloth::plugin, emitter::plugin),
        (moving_walls::plugin, mirror_bounce::plugin, liquid::plugin, seek::plugin),
        (speed_cap::plugin, wrap::plugin, random_walk::plugin, velocity_field::plugin),
        (formula::plugin, tilt::plugin, block_collision::plugin, joints::plugin),
        (rolling_resistance::plugin, belts::plugin, buoyancy::plugin, contact_hooks::plugin),
        (sensors::plugin, blast::plugin, deceleration::plugin, sleep::plugin),
        (jumps::plugin, pockets::plugin, ball_spawner::plugin, effects::plugin, clouds::plugin),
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
