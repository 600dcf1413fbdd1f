//! Cue sticks and direct strikes.

use crate::{
    common::faults::Faults,
    components::{
        Ball, Blow, CueStick, CueStroke, Hop, Mass, Parked, Roll, Steering, frames::Parents,
    },
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::{PhysicsClock, PhysicsSystems, PhysicsTick},
    state::KeepState,
};
use bevy::{
    ecs::{
        entity_disabling::Disabled,
        query::{Allow, QueryData},
    },
    prelude::*,
    transform::TransformSystems,
};

/// Swings each [`CueStick`], and applies each [`Strike`] and [`CueStroke`]. While it is off, all wait.
pub const CUE_SHOT: BehaviourId = BehaviourId::new("cue-shot");

/// A shot with no stick: in the next tick the ball takes this velocity, and this is removed.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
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
        .keep_component::<CueStroke>()
        .add_behaviour(behaviour, swing_sticks.pipe(apply_strikes))
        .add_systems(PhysicsTick, forget_travel.in_set(PhysicsSystems::Prepare))
        .add_systems(PostUpdate, place_sticks.before(TransformSystems::Propagate));
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Struck {
    entity: Entity,
    steering: Steering,
    ball: &'static Ball,
    mass: Option<&'static Mass>,
    hop: Option<&'static Hop>,
}

impl StruckItem<'_, '_> {
    fn take(&mut self, stroke: CueStroke, commands: &mut Commands) {
        let Blow { velocity, spin } =
            stroke.blow(self.ball.radius.into(), self.ball.mass(self.mass));
        self.steering.set_velocity(velocity.truncate());
        self.steering.set_spin(spin.z);
        let hop = Hop { climb: velocity.z, ..self.hop.copied().unwrap_or_default() };
        commands.entity(self.entity).try_insert((Roll(spin.truncate()), hop));
    }
}

fn swing_sticks(
    mut commands: Commands,
    mut sticks: Query<(Entity, &mut CueStick), Without<Parked>>,
    mut balls: Query<Struck, Without<Parked>>,
    any_balls: Query<(), (With<Ball>, Allow<Disabled>)>,
    time: Res<Time>,
    mut faults: Faults,
) {
    faults.begin_tick();
    for (entity, mut stick) in &mut sticks {
        let Ok(mut ball) = balls.get_mut(stick.ball) else {
            // A ball that is parked or disabled is waited for.
            if !any_balls.contains(stick.ball) {
                commands.entity(entity).try_despawn();
            }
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
            match stick.tip {
                Some(tip) => ball.take(
                    CueStroke { direction: stick.direction, speed: stick.speed, tip },
                    &mut commands,
                ),
                None => ball.steering.set_velocity((stick.direction * stick.speed).into()),
            }
            commands.entity(entity).try_despawn();
        }
    }
}

fn apply_strikes(
    mut commands: Commands,
    mut balls: Query<(Struck, AnyOf<(&Strike, &CueStroke)>), Without<Parked>>,
) {
    for (mut ball, (strike, stroke)) in &mut balls {
        strike.inspect(|strike| ball.steering.set_velocity(strike.0.into()));
        stroke.inspect(|&&stroke| ball.take(stroke, &mut commands));
        commands.entity(ball.entity).try_remove::<(Strike, CueStroke)>();
    }
}

/// Runs even while the behaviour is off, or a halted stick would be drawn shaking.
fn forget_travel(mut sticks: Query<&mut CueStick>) {
    for mut stick in sticks.iter_mut().filter(|stick| stick.last_travel != 0.0) {
        stick.last_travel = 0.0;
    }
}

fn place_sticks(
    mut sticks: Query<(&CueStick, &mut Transform, Option<&ChildOf>)>,
    balls: Query<(&Ball, &Transform, Option<&ChildOf>), Without<CueStick>>,
    parents: Parents,
    clock: If<Res<PhysicsClock>>,
    fixed: Res<Time<Fixed>>,
) {
    for (stick, mut transform, parent) in &mut sticks {
        let Ok(own_frame) = parents.frame(parent) else { continue };
        let Ok((ball, at, child_of)) = balls.get(stick.ball) else { continue };
        let Ok(frame) = parents.frame(child_of) else { continue };
        let centre = frame.to_world(at.translation.truncate().into()).as_vec2();
        let gap = stick.gap.max(0.0) + stick.last_travel * (1.0 - clock.blend(&fixed));
        let aside = stick.tip.map_or(0.0, |tip| tip.offset.x) * ball.radius;
        let tip = centre - stick.direction * (ball.radius + gap) - stick.direction.perp() * aside;
        if tip.is_finite() {
            let along = own_frame.affine().inverse().transform_vector2(stick.direction.as_dvec2());
            let tip = own_frame.to_local(tip.into()).as_vec2();
            transform.translation = tip.extend(transform.translation.z);
            transform.rotation = Quat::from_rotation_z(along.as_vec2().to_angle());
        }
    }
}
