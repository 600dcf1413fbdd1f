//! Cue sticks and direct strikes.

use crate::{
    AddBehaviour, Ball, Behaviour, BehaviourId, KeepState, Parameter, PhysicsClock, PhysicsSystems,
    PhysicsTick, Velocity, faults::Faults, placement::Parents, ranges, serial::Serial,
};
use bevy::{prelude::*, transform::TransformSystems};

/// Swings each [`CueStick`], and applies each [`Strike`]. While it is off, both wait.
pub const CUE_SHOT: BehaviourId = BehaviourId::new("cue-shot");

/// A stick that travels to its ball, gives it its own speed and direction, and despawns.
///
/// It is placed relative to its ball, so it always points at the centre, never pokes through, and
/// touches nothing else. The plugin sets its `Transform`: the origin at the tip, +x toward the ball.
/// Give it no parent.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Transform, Serial)]
pub struct CueStick {
    /// The ball that it will strike. If that goes, so does the stick.
    #[entities]
    pub ball: Entity,
    /// The way that it points, and that the ball will go.
    pub direction: Dir2,
    /// From the tip to the ball's surface.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub gap: f32,
    /// Lengths a second, above zero.
    #[reflect(@ranges::POSITIVE)]
    pub speed: f32,
    /// Whether it is on its way. Until then it waits, and can be aimed.
    pub swinging: bool,
    /// How far it travelled in the last tick.
    #[reflect(ignore)]
    last_travel: f32,
}

impl CueStick {
    /// How long a stick with a [`Paint`](crate::Paint) is drawn, in radii of its ball.
    pub const DRAWN_LENGTH: f32 = 20.0;

    /// A stick that waits to be swung.
    pub const fn aimed(ball: Entity, direction: Dir2, gap: f32, speed: f32) -> Self {
        Self { ball, direction, gap, speed, swinging: false, last_travel: 0.0 }
    }

    /// The same stick, on its way.
    pub const fn swung(mut self) -> Self {
        self.swinging = true;
        self
    }
}

/// A shot with no stick: in the next tick the ball takes this velocity, and this is removed.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
pub struct Strike(pub Vec2);

pub(super) fn plugin(app: &mut App) {
    let summary = "Swings the stick, which hands its speed to the ball.";
    let behaviour = Behaviour::new(CUE_SHOT, PhysicsSystems::Launch, summary).with_parameter(
        Parameter::of_components::<CueStick, (), f32>(
            "stick speed",
            0.01..=f32::INFINITY,
            |stick| Some(&mut stick.speed),
        ),
    );
    app.keep_component::<CueStick>()
        .keep_component::<Strike>()
        .add_behaviour(behaviour, swing_sticks.pipe(apply_strikes))
        .add_systems(PhysicsTick, forget_travel.in_set(PhysicsSystems::Prepare))
        .add_systems(PostUpdate, place_sticks.before(TransformSystems::Propagate));
}

fn swing_sticks(
    mut commands: Commands,
    mut sticks: Query<(Entity, &mut CueStick)>,
    mut balls: Query<&mut Velocity, With<Ball>>,
    time: Res<Time>,
    mut faults: Faults,
) {
    faults.begin_tick();
    for (entity, mut stick) in &mut sticks {
        let Ok(mut velocity) = balls.get_mut(stick.ball) else {
            commands.entity(entity).try_despawn();
            continue;
        };
        if !stick.swinging {
            continue;
        }
        if !(stick.speed > 0.0 && stick.speed.is_finite() && stick.gap.is_finite()) {
            faults.report(
                "Cue stick",
                entity,
                "its speed must be above zero, and it and its gap finite",
            );
        } else if stick.gap > 0.0 {
            stick.last_travel = stick.gap.min(stick.speed * time.delta_secs());
            stick.gap -= stick.last_travel;
        } else {
            // One tick after it arrives, so that it is seen to touch.
            velocity.0 = stick.direction * stick.speed;
            commands.entity(entity).try_despawn();
        }
    }
}

fn apply_strikes(mut commands: Commands, mut balls: Query<(Entity, &Strike, &mut Velocity)>) {
    for (entity, strike, mut velocity) in &mut balls {
        velocity.0 = strike.0;
        commands.entity(entity).try_remove::<Strike>();
    }
}

/// Runs even while the behaviour is off, or a halted stick would be drawn shaking.
fn forget_travel(mut sticks: Query<&mut CueStick>) {
    for mut stick in sticks.iter_mut().filter(|stick| stick.last_travel != 0.0) {
        stick.last_travel = 0.0;
    }
}

fn place_sticks(
    mut sticks: Query<(&CueStick, &mut Transform)>,
    balls: Query<(&Ball, &Transform, Option<&ChildOf>), Without<CueStick>>,
    parents: Parents,
    clock: Res<PhysicsClock>,
    fixed: Res<Time<Fixed>>,
) {
    for (stick, mut transform) in &mut sticks {
        let Ok((ball, at, child_of)) = balls.get(stick.ball) else { continue };
        let Ok(frame) = parents.frame(child_of) else { continue };
        let centre = frame.to_world(at.translation.truncate().into()).as_vec2();
        let gap = stick.gap.max(0.0) + stick.last_travel * (1.0 - clock.blend(&fixed));
        let tip = centre - stick.direction * (ball.radius + gap);
        if tip.is_finite() {
            transform.translation = tip.extend(transform.translation.z);
            transform.rotation = Quat::from_rotation_z(stick.direction.to_angle());
        }
    }
}
