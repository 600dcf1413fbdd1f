//! How each ball is to be drawn: turned by its spin, dropping into a pocket, or in the tray.

use super::{
    furniture,
    session::{Phase, Session},
};
use angry_balls_pool::{BALLS, CUE_BALL, Event, Table};
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

/// How long a ball takes to drop out of sight.
const DROP_SECONDS: f32 = 0.4;

/// How fast a ball turns to show its number between shots, in radians a second.
const FACING_SPEED: f32 = 3.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub centre: Vec2,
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
    fn turn_face_up(&mut self, seconds: f32) {
        // There is a number on each side.
        let is_front_nearer = self.rotation.w.abs() >= self.rotation.y.abs();
        let upright =
            if is_front_nearer { Quat::IDENTITY } else { Quat::from_xyzw(0.0, 1.0, 0.0, 0.0) };
        self.rotation = self.rotation.rotate_towards(upright, FACING_SPEED * seconds);
    }

    pub fn is_in_tray(&self) -> bool {
        self.sunk >= 1.0
    }

    pub fn shown_at(&self, table: Table) -> Option<Vec2> {
        if self.is_in_tray() {
            self.slot.map(|slot| furniture::tray_slot(table, slot))
        } else {
            Some(self.centre)
        }
    }
}

impl Default for Looks {
    fn default() -> Self {
        Self([Look { centre: Vec2::ZERO, rotation: Quat::IDENTITY, sunk: 1.0, slot: None }; BALLS])
    }
}

type Balls<'w, 's> = Query<'w, 's, (&'static Transform, &'static Roll, &'static Spin, Has<Parked>)>;

pub fn follow_tick(mut looks: ResMut<Looks>, session: Res<Session>, balls: Balls, time: Res<Time>) {
    follow(&mut looks, &session, &balls, time.delta_secs());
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
        let Ok((transform, roll, spin, parked)) = balls.get(entity) else { continue };
        look.slot = tray.clone().position(|ball| ball == number);
        if !parked {
            let turn = Quat::from_scaled_axis(roll.as_vec2().extend(spin.0) * seconds);
            look.rotation = Some((turn * look.rotation).normalize())
                .filter(|rotation| rotation.is_finite())
                .unwrap_or_default();
            if number != CUE_BALL && matches!(session.phase, Phase::Aiming) && roll.0 == default() {
                look.turn_face_up(seconds);
            }
            look.centre = transform.translation.truncate();
            look.sunk = 0.0;
        } else if !look.is_in_tray() {
            let hole = table.pockets()[table.pocket_nearest(look.centre.into())].hole.as_vec2();
            let was_taken_off = hole.distance(look.centre) > 0.1;
            look.centre = look.centre.lerp(hole, (5.0 * seconds / DROP_SECONDS).min(1.0));
            look.sunk = if was_taken_off { 1.0 } else { look.sunk + seconds / DROP_SECONDS };
        }
    }
}
