//! How each ball is to be drawn: turned by its spin, in the air, dropping into a pocket, or in the tray.

use super::{
    camera::Rig,
    furniture,
    session::{Phase, Session},
};
use crate::shell::view::View;
use angry_balls_pool::{BALLS, CUE_BALL, Event, Table};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

/// How long a ball that has dropped takes to go out of sight, and how deep it then is, in metres.
const DROP_SECONDS: f32 = 0.4;
const DEPTH: f32 = 0.13;

/// How fast a ball turns to show its number between shots, in radians a second.
const FACING_SPEED: f32 = 3.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub centre: Vec2,
    /// That of its lowest point, above the cloth.
    pub height: f32,
    pub rotation: Quat,
    /// From 0 on the table to 1 out of sight.
    pub sunk: f32,
    /// Its place in the tray, where it shows once it has sunk.
    pub slot: Option<usize>,
}

/// By number.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Looks(pub [Look; BALLS]);

impl Look {
    /// From above, a stripe whose number is hidden can pass for the cue ball.
    fn turn_face_up(&mut self, front: Quat, seconds: f32) {
        // There is a number on each side.
        let back = front * Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
        let is_front_nearer = self.rotation.dot(front).abs() >= self.rotation.dot(back).abs();
        let upright = if is_front_nearer { front } else { back };
        self.rotation = self.rotation.rotate_towards(upright, FACING_SPEED * seconds);
    }

    pub fn is_in_tray(&self) -> bool {
        self.sunk >= 1.0
    }

    /// Its lowest point, unless it is out of sight.
    pub fn foot(&self, table: Table) -> Option<Vec3> {
        if self.is_in_tray() {
            self.slot.map(|slot| furniture::tray_slot(table, slot).extend(furniture::TRAY_LEVEL))
        } else {
            Some(self.centre.extend(self.height))
        }
    }
}

impl Looks {
    /// The bounds of the balls that have moved, as they are now.
    pub fn moved_since(&self, start: &Self) -> Option<Rect> {
        let moved = self.0.iter().zip(&start.0).filter(|(now, then)| now.centre != then.centre);
        let points = moved.map(|(now, _)| now.centre).filter(|centre| centre.is_finite());
        points.map(|centre| Rect { min: centre, max: centre }).reduce(|a, b| a.union(b))
    }
}

impl Default for Looks {
    fn default() -> Self {
        let rotation = Quat::IDENTITY;
        Self([Look { centre: Vec2::ZERO, height: 0.0, rotation, sunk: 1.0, slot: None }; BALLS])
    }
}

type Balls<'w, 's> =
    Query<'w, 's, (&'static Transform, &'static Roll, &'static Spin, &'static Hop, Has<Parked>)>;

pub fn follow_tick(
    mut looks: ResMut<Looks>,
    (session, time): (Res<Session>, Res<Time>),
    (rig, view): (Res<Rig>, Res<View>),
    balls: Balls,
) {
    follow(&mut looks, &session, &balls, time.delta_secs());
    if rig.is_above() && matches!(session.phase, Phase::Aiming) {
        let upright = rig.eye(*view).upright();
        let objects = looks.0.iter_mut().zip(session.pieces.balls).skip(1);
        for (look, ball) in objects {
            if balls.get(ball).is_ok_and(|(_, roll, ..)| roll.0 == default()) {
                look.turn_face_up(upright, time.delta_secs());
            }
        }
    }
}

/// Balls are also placed while no tick runs.
pub fn follow_edits(mut looks: ResMut<Looks>, session: Res<Session>, balls: Balls) {
    follow(&mut looks, &session, &balls, 0.0);
}

fn follow(looks: &mut Looks, session: &Session, balls: &Balls, seconds: f32) {
    let table = session.game.table;
    let events =
        if let Phase::Rolling(recorder, _) = &session.phase { recorder.events() } else { &[] };
    let potted = events
        .iter()
        .filter_map(|event| if let Event::Pot(ball, _) = *event { Some(ball) } else { None });
    let tray = session.game.tray.iter().copied().chain(potted.filter(|&ball| ball != CUE_BALL));
    for ((number, look), &entity) in (0..).zip(&mut looks.0).zip(&session.pieces.balls) {
        let Ok((transform, roll, spin, hop, parked)) = balls.get(entity) else { continue };
        look.slot = tray.clone().position(|ball| ball == number);
        if !parked {
            let turn = Quat::from_scaled_axis(roll.as_vec2().extend(spin.0) * seconds);
            look.rotation = Some((turn * look.rotation).normalize())
                .filter(|rotation| rotation.is_finite())
                .unwrap_or_default();
            look.centre = transform.translation.truncate();
            look.height = hop.height as f32;
            look.sunk = 0.0;
        } else if !look.is_in_tray() {
            // One that is not over a pocket has been taken off, or has fallen to the floor.
            let Some(pocket) = table.pocket_under(look.centre.into()) else {
                look.sunk = 1.0;
                continue;
            };
            let share = (5.0 * seconds / DROP_SECONDS).min(1.0);
            look.centre = look.centre.lerp(table.pockets()[pocket].hole.as_vec2(), share);
            look.height = look.height.lerp(-DEPTH, share);
            look.sunk += seconds / DROP_SECONDS;
        }
    }
}
