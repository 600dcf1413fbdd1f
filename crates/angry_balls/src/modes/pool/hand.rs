//! What the pointer picks up, and what dragging it does.

use super::{
    furniture,
    looks::Looks,
    replay::Replay,
    session::{PULLS, Request, Session, pull_for, speed_for},
};
use crate::shell::view::View;
use angry_balls_pool::{CUE_BALL, HOLE_RADIUS, RADIUS};
use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_physics_toy::{inspector::Gesture, prelude::*};

/// How far beside a ball a press still takes it, and a ball that may be moved, in pixels.
const BALL_REACH: f32 = 4.0;
const LOOSE_BALL_REACH: f32 = 14.0;

/// How far from the stick's middle line a drag takes it, and a click is on it, in pixels.
const STICK_REACH: f32 = 18.0;
const STICK_HALF_WIDTH: f32 = 6.0;

/// A press that moves by less than this is a click or a slip, on a ball and on the stick, in pixels.
const BALL_SLIP: f32 = 5.0;
const STICK_SLIP: f32 = 14.0;

/// From the softest shot to the hardest is a drag of at least this many pixels, on any table.
const SHORTEST_DRAW: f32 = 110.0;

/// A fine drag turns the stick by this share of the pointer's turn round the cue ball.
const FINE_SHARE: f32 = 0.05;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub enum Hold {
    #[default]
    Nothing,
    /// A press on a ball that may be moved, or on the stick, that may yet turn out to be a click.
    Pressed {
        at: Vec2,
        ball: Option<(u8, Vec2)>,
    },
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
    /// The stick swings round the cue ball with the pointer.
    Butt {
        last: Vec2,
    },
    Stick(Draw),
}

/// The stick is being slid along its line, from where it rested.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draw {
    from: Vec2,
    /// The shot's speed before, which comes back if there is no shot.
    speed: f32,
    /// The furthest that the stick has been pushed forward, and how far it has been pulled back from
    /// there, in pixels. A push first allows a softer shot.
    pushed: f32,
    pulled: f32,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Hold>();
}

pub fn follow_gestures(world: &mut World, mut cursor: Local<MessageCursor<Gesture>>) {
    let gestures: Vec<_> = cursor.read(world.resource()).copied().collect();
    world.resource_scope(|world, mut session: Mut<Session>| {
        let mut hand = Hand {
            hold: *world.resource::<Hold>(),
            pixel: world.resource::<View>().lengths_per_pixel,
            session: &mut session,
            world,
        };
        gestures.into_iter().for_each(|gesture| hand.follow(gesture));
        hand.world.insert_resource(hand.hold);
    });
}

struct Hand<'a> {
    hold: Hold,
    /// In metres.
    pixel: f32,
    session: &'a mut Session,
    world: &'a mut World,
}

impl Hand<'_> {
    fn follow(&mut self, gesture: Gesture) {
        match gesture {
            Gesture::Press { .. } if self.world.resource::<Replay>().is_playing() => {
                self.world.resource_mut::<Replay>().stop();
            }
            _ if !self.session.awaits_human() => self.hold = Hold::Nothing,
            Gesture::Press { at, secondary } => {
                self.let_go();
                self.hold = if secondary { Hold::FineAim { last: at } } else { self.press(at) };
                self.drag(at);
            }
            Gesture::Move { to } => self.drag(to),
            Gesture::Release { at } => {
                self.drag(at);
                self.release();
            }
            Gesture::Cancel => self.let_go(),
            _ => {}
        }
    }

    fn press(&mut self, at: Vec2) -> Hold {
        let game = &self.session.game;
        let reach = RADIUS as f32 + BALL_REACH * self.pixel;
        let loose_reach = reach.max(LOOSE_BALL_REACH * self.pixel);
        let looks = (0..).zip(&self.world.resource::<Looks>().0);
        let balls = looks.filter_map(|(number, look)| Some((number, look.shown_at(game.table)?)));
        let in_reach = balls.filter(|&(number, centre)| {
            centre.distance(at) < if game.may_place(number) { loose_reach } else { reach }
        });
        match in_reach.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at))) {
            Some(ball) if game.may_place(ball.0) => Hold::Pressed { at, ball: Some(ball) },
            Some((CUE_BALL, _)) => Hold::Pressed { at, ball: None },
            Some((number, _)) if game.layout[number].is_some() => Hold::Aim,
            _ if self.is_by_stick(at, STICK_REACH) => Hold::Pressed { at, ball: None },
            _ if self.call_pocket(at) => Hold::Nothing,
            _ => Hold::Aim,
        }
    }

    fn is_by_stick(&self, point: Vec2, pixels: f32) -> bool {
        let shot = &self.session.shot;
        let to_ball = self.cue_ball() - point;
        let length = pull_for(shot.speed) + (CueStick::DRAWN_LENGTH + 2.0) * RADIUS as f32;
        shot.direction.perp_dot(to_ball).abs() < pixels * self.pixel
            && (0.0..length).contains(&shot.direction.dot(to_ball))
    }

    /// Calls the pocket that is here, or takes that call back. Returns whether there is one to call.
    fn call_pocket(&mut self, at: Vec2) -> bool {
        let Session { game, called: (_, called), .. } = &mut *self.session;
        let pocket = game.table.pocket_nearest(at.into());
        let is_hit = game.table.pockets()[pocket].hole.distance(at.into()) < HOLE_RADIUS;
        if game.needs_call() && is_hit {
            *called = Some(pocket).filter(|_| *called != Some(pocket));
        }
        game.needs_call() && is_hit
    }

    fn drag(&mut self, to: Vec2) {
        if let Hold::Pressed { at, ball } = self.hold {
            self.hold = self.take_hold(at, ball, to).unwrap_or(self.hold);
        }
        match self.hold {
            Hold::Nothing | Hold::Pressed { .. } => {}
            Hold::Aim => self.aim_at(to),
            Hold::FineAim { last } => {
                self.turn(last, to, FINE_SHARE);
                self.hold = Hold::FineAim { last: to };
            }
            Hold::Butt { last } => {
                self.turn(last, to, 1.0);
                self.hold = Hold::Butt { last: to };
            }
            Hold::Stick(draw) => self.hold = Hold::Stick(self.slide(draw, to)),
            Hold::Ball { number, grip } => self.carry(number, grip, to),
        }
    }

    /// What a press becomes, once the pointer has moved too far for a slip.
    fn take_hold(&self, at: Vec2, ball: Option<(u8, Vec2)>, to: Vec2) -> Option<Hold> {
        let moved = (to - at) / self.pixel;
        if let Some((number, centre)) = ball {
            return (moved.length() > BALL_SLIP)
                .then_some(Hold::Ball { number, grip: centre - at });
        }
        let shot = &self.session.shot;
        let is_along = shot.direction.dot(moved).abs() > 0.5 * moved.length();
        let hold = if is_along {
            Hold::Stick(Draw { from: at, speed: shot.speed, pushed: 0.0, pulled: 0.0 })
        } else if self.is_on_cue_ball(at) {
            Hold::Aim
        } else {
            Hold::Butt { last: at }
        };
        (moved.length() > STICK_SLIP).then_some(hold)
    }

    fn slide(&mut self, mut draw: Draw, to: Vec2) -> Draw {
        let ahead = self.session.shot.direction.dot(to - draw.from) / self.pixel;
        draw.pushed = draw.pushed.max(ahead);
        draw.pulled = draw.pushed - ahead;
        let per_pixel = self.pixel.min((PULLS.end() - PULLS.start()) / SHORTEST_DRAW);
        let nearest = (pull_for(draw.speed) - draw.pushed * per_pixel).max(*PULLS.start());
        let back = (draw.pulled - STICK_SLIP).max(0.0) * per_pixel;
        self.session.shot.speed = speed_for(nearest + back);
        draw
    }

    fn carry(&mut self, number: u8, grip: Vec2, to: Vec2) {
        let Session { game, pieces, .. } = &mut *self.session;
        game.place(number, (to + grip).into());
        if furniture::is_off_the_table(game.table, to) {
            game.take_off(number);
        }
        pieces.put(self.world, number, game.layout[number]);
    }

    fn release(&mut self) {
        match self.hold {
            Hold::Stick(draw) if draw.pulled > STICK_SLIP => {
                self.hold = Hold::Nothing;
                self.world.write_message(Request::Shoot);
            }
            Hold::Pressed { at, ball } => self.click(at, ball.map(|(number, _)| number)),
            _ => {}
        }
        self.let_go();
    }

    /// A click aims, unless it is on the stick, the cue ball or a ball in the tray.
    fn click(&mut self, at: Vec2, ball: Option<u8>) {
        let aims = match ball {
            Some(number) => number != CUE_BALL && self.session.game.layout[number].is_some(),
            None => {
                !self.is_on_cue_ball(at)
                    && !self.call_pocket(at)
                    && !self.is_by_stick(at, STICK_HALF_WIDTH)
            }
        };
        if aims {
            self.aim_at(at);
        }
    }

    /// Drops whatever is held, with no shot.
    fn let_go(&mut self) {
        if let Hold::Stick(draw) = std::mem::take(&mut self.hold) {
            self.session.shot.speed = draw.speed;
        }
    }

    fn aim_at(&mut self, point: Vec2) {
        let direction = Dir2::new(point - self.cue_ball());
        self.session.shot.direction = direction.unwrap_or(self.session.shot.direction);
    }

    /// Turns the stick by a share of the pointer's turn round the cue ball.
    fn turn(&mut self, from: Vec2, to: Vec2, share: f32) {
        let angle = (from - self.cue_ball()).angle_to(to - self.cue_ball());
        let direction = &mut self.session.shot.direction;
        if angle.is_finite() {
            *direction = (Rot2::radians(share * angle) * *direction).fast_renormalize();
        }
    }

    fn is_on_cue_ball(&self, point: Vec2) -> bool {
        self.cue_ball().distance(point) < RADIUS as f32 + BALL_REACH * self.pixel
    }

    fn cue_ball(&self) -> Vec2 {
        self.session.game.cue_ball().as_vec2()
    }
}
