//! Brings the stick to the cue ball when it is still, and swings it.

use super::{Request, Table, hand::Hold};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

/// The stick comes back once the cue ball is slower than this, in radii a second. It leaves again
/// at twice the speed.
const NEARLY_STILL: f32 = 2.0;

/// The inspector can change the stick's speed too, and stepping back can bring back its ball.
pub fn read_stick(mut table: ResMut<Table>, stick: Single<&CueStick>) {
    table.aim.speed = stick.speed;
    table.aim.ball = stick.ball;
    table.cue_ball = stick.ball;
}

pub fn tend_stick(
    mut commands: Commands,
    mut requests: MessageReader<Request>,
    mut table: ResMut<Table>,
    stick: Option<Single<(Entity, &mut CueStick)>>,
    balls: Query<(&Velocity, Has<Strike>)>,
) {
    let mut shoot = false;
    for request in requests.read() {
        match *request {
            Request::Shoot => shoot = table.hold.is_none(),
            Request::Turn(angle) => {
                table.aim.direction =
                    (Rot2::radians(angle) * table.aim.direction).fast_renormalize();
            }
            Request::SetSpeed(speed) => {
                table.aim.speed = speed.clamp(*table.speeds().start(), *table.speeds().end());
            }
            Request::AddTarget(_) => {}
        }
    }
    let Ok((velocity, struck)) = balls.get(table.cue_ball) else { return };
    let mut stick = stick.map(Single::into_inner);
    if let Some((_, stick)) = stick.as_mut().filter(|(_, stick)| stick.swinging) {
        stick.speed = table.aim.speed;
        return;
    }

    let limit = NEARLY_STILL * table.radius * if stick.is_some() { 2.0 } else { 1.0 };
    let slinging = struck || matches!(table.hold, Some(Hold::Sling { .. }));
    let wanted = if shoot {
        table.log.begin_shot();
        Some(table.aim.swung())
    } else {
        (velocity.length() < limit && !slinging).then_some(table.aim)
    };
    match (stick, wanted) {
        (Some((_, mut stick)), Some(wanted)) => *stick = wanted,
        (Some((entity, _)), None) => commands.entity(entity).despawn(),
        (None, Some(wanted)) => {
            commands.spawn((wanted, table.stick_paint, Transform::from_xyz(0.0, 0.0, 1.0)));
        }
        (None, None) => {}
    }
}
