//! What the pointer picks up, and what dragging it does.

use super::{
    furniture,
    looks::Looks,
    replay::Replay,
    session::{PULLS, Request, Session, pull_for, speed_for},
};
use crate::play::view::View;
use angry_balls_pool::{HOLE_RADIUS, RADIUS};
use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_physics_toy::{inspector::Gesture, prelude::*};

/// How far beside a ball or the stick a press still grabs it, in pixels.
const BALL_REACH: f32 = 4.0;
const STICK_REACH: f32 = 16.0;

/// A fine drag turns the stick by this share of the pointer's turn round the cue ball.
const FINE_SHARE: f32 = 0.05;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub enum Hold {
    #[default]
    Nothing,
    /// `grip` runs from the pointer to the ball.
    Ball {
        number: u8,
        grip: Vec2,
    },
    /// The stick aims at the pointer.
    Aim,
    FineAim {
        last: Vec2,
    },
    /// `speed` is the shot's, from before the stick was drawn back.
    Stick {
        from: Vec2,
        speed: f32,
    },
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Hold>();
}

pub fn follow_gestures(world: &mut World, mut cursor: Local<MessageCursor<Gesture>>) {
    let gestures: Vec<_> = cursor.read(world.resource()).copied().collect();
    let mut hold = *world.resource::<Hold>();
    world.resource_scope(|world, mut session: Mut<Session>| {
        for gesture in gestures {
            match gesture {
                Gesture::Press { .. } if world.resource::<Replay>().is_playing() => {
                    world.resource_mut::<Replay>().stop()
                }
                _ if !session.awaits_human() => hold = Hold::Nothing,
                Gesture::Press { at, secondary } => {
                    hold = if secondary {
                        Hold::FineAim { last: at }
                    } else {
                        press(at, &mut session, world)
                    };
                    drag(&mut hold, at, &mut session, world);
                }
                Gesture::Move { to } => drag(&mut hold, to, &mut session, world),
                Gesture::Release { at } => {
                    drag(&mut hold, at, &mut session, world);
                    if let Hold::Stick { from, speed } = std::mem::take(&mut hold) {
                        if pull(from, at, &session) > *PULLS.start() {
                            world.write_message(Request::Shoot);
                        } else {
                            session.shot.speed = speed;
                        }
                    }
                }
                _ => {}
            }
        }
    });
    world.insert_resource(hold);
}

fn press(at: Vec2, session: &mut Session, world: &World) -> Hold {
    let (game, pixel) = (&session.game, world.resource::<View>().lengths_per_pixel);
    let shown = (0..)
        .zip(&world.resource::<Looks>().0)
        .filter_map(|(number, look)| Some((number, look.shown_at(game.table)?)));
    let nearest = shown
        .filter(|&(number, _)| game.may_place(number))
        .min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)));
    if let Some((number, centre)) =
        nearest.filter(|(_, centre)| centre.distance(at) < RADIUS as f32 + BALL_REACH * pixel)
    {
        return Hold::Ball { number, grip: centre - at };
    }

    let back = game.cue_ball().as_vec2() - at;
    let reach = pull_for(session.shot.speed) + (CueStick::DRAWN_LENGTH + 2.0) * RADIUS as f32;
    let direction = session.shot.direction;
    let is_beside = direction.perp_dot(back).abs() < (STICK_REACH * pixel).max(RADIUS as f32);
    if is_beside && (-RADIUS as f32..reach).contains(&direction.dot(back)) {
        return Hold::Stick { from: at, speed: session.shot.speed };
    }

    let pocket = game.table.pocket_nearest(at.into());
    if game.needs_call() && game.table.pockets()[pocket].hole.distance(at.into()) < HOLE_RADIUS {
        session.called.1 = Some(pocket).filter(|_| session.called.1 != Some(pocket));
        return Hold::Nothing;
    }
    Hold::Aim
}

fn pull(from: Vec2, to: Vec2, session: &Session) -> f32 {
    session.shot.direction.dot(from - to)
}

fn drag(hold: &mut Hold, to: Vec2, session: &mut Session, world: &mut World) {
    let cue_ball = session.game.cue_ball().as_vec2();
    match hold {
        Hold::Nothing => {}
        Hold::Aim => {
            session.shot.direction = Dir2::new(to - cue_ball).unwrap_or(session.shot.direction)
        }
        Hold::FineAim { last } => {
            let turn = (*last - cue_ball).angle_to(to - cue_ball);
            if turn.is_finite() {
                session.shot.direction =
                    (Rot2::radians(FINE_SHARE * turn) * session.shot.direction).fast_renormalize();
            }
            *last = to;
        }
        Hold::Stick { from, .. } => session.shot.speed = speed_for(pull(*from, to, session)),
        &mut Hold::Ball { number, grip } => {
            session.game.place(number, (to + grip).into());
            if furniture::is_off_the_table(session.game.table, to) {
                session.game.take_off(number);
            }
            session.pieces.put(world, number, session.game.layout[number]);
        }
    }
}
