//! What the pointer picks up, and what dragging it does.
//!
//! A gesture's place is in the plane of the top view. Behind the cue, that only stands for a pixel.

use super::{
    camera::{Eye, Rig, input::DRAG_ORBIT},
    controls, furniture,
    looks::Looks,
    replay::Replay,
    requests::Request,
    session::{PULLS, Session, pull_for, speed_for},
};
use crate::shell::view::View;
use angry_balls_pool::Stick;
use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_physics_toy::inspector::Gesture;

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

/// Behind the cue, a drag turns it by this many degrees for each pixel.
const DRAG_TURN: f32 = 0.1;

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
    /// Behind the cue: a press on the table that may yet turn out to be a click.
    Touched {
        at: Vec2,
    },
    /// Behind the cue: a drag turns the stick by `rate` degrees to the right for each pixel.
    Turn {
        last: Vec2,
        rate: f32,
    },
    Orbit {
        last: Vec2,
    },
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

/// `aim` is the stick's direction before the press, which comes back if that is called off.
pub fn follow_gestures(
    world: &mut World,
    mut cursor: Local<MessageCursor<Gesture>>,
    mut aim: Local<Option<Dir2>>,
) {
    let gestures: Vec<_> = cursor.read(world.resource()).copied().collect();
    world.resource_scope(|world, mut session: Mut<Session>| {
        let (view, rig) = (*world.resource::<View>(), world.resource::<Rig>());
        let mut hand = Hand {
            hold: *world.resource::<Hold>(),
            pixel: view.lengths_per_pixel,
            eye: (!rig.is_above()).then(|| rig.eye(view)),
            view,
            session: &mut session,
            world,
        };
        for gesture in gestures {
            let (is_humans, shot) = (hand.session.awaits_human(), &mut hand.session.shot);
            *aim = match gesture {
                Gesture::Press { .. } => Some(shot.direction),
                Gesture::Move { .. } => *aim,
                Gesture::Cancel if is_humans => {
                    shot.direction = aim.unwrap_or(shot.direction);
                    None
                }
                _ => None,
            }
            .filter(|_| is_humans);
            hand.follow(gesture);
        }
        hand.world.insert_resource(hand.hold);
    });
}

struct Hand<'a> {
    hold: Hold,
    /// In metres.
    pixel: f32,
    /// It is there behind the cue.
    eye: Option<Eye>,
    view: View,
    session: &'a mut Session,
    world: &'a mut World,
}

impl Hand<'_> {
    fn follow(&mut self, gesture: Gesture) {
        let is_orbiting = matches!(self.hold, Hold::Orbit { .. });
        match gesture {
            Gesture::Press { .. } if self.world.resource::<Replay>().is_playing() => {
                self.world.resource_mut::<Replay>().stop();
            }
            Gesture::Press { at, .. } if !self.session.awaits_human() => {
                self.hold = self.eye.map_or(Hold::Nothing, |_| Hold::Orbit { last: at });
            }
            _ if !self.session.awaits_human() && !is_orbiting => self.hold = Hold::Nothing,
            Gesture::Press { at, secondary } => {
                self.let_go();
                self.hold = match self.eye {
                    _ if !secondary => self.press(at),
                    Some(_) => Hold::Turn { last: at, rate: FINE_SHARE * DRAG_TURN },
                    None => Hold::FineAim { last: at },
                };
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

    /// Where a point seems to be.
    fn seen(&self, point: Vec3) -> Option<Vec2> {
        self.eye.map_or(Some(point.xy()), |eye| Some(self.view.to_world(eye.to_pixel(point)?)))
    }

    /// The point under the pointer, at the height of the balls' centres.
    fn on_table(&self, at: Vec2) -> Option<Vec2> {
        self.eye.map_or(Some(at), |eye| eye.to_level(self.view.to_pixel(at), self.radius()))
    }

    fn radius(&self) -> f32 {
        self.session.game.table.radius() as f32
    }

    /// How far the pointer is from the middle of a ball that stands here, and that ball's radius, in pixels.
    fn distance_to_ball(&self, foot: Vec3, at: Vec2) -> (f32, f32) {
        let centre = foot + Vec3::Z * self.radius();
        let distance = self.seen(centre).map_or(f32::INFINITY, |centre| centre.distance(at));
        (
            distance / self.pixel,
            self.radius() / self.eye.map_or(self.pixel, |eye| eye.pixel_at(centre)),
        )
    }

    fn press(&mut self, at: Vec2) -> Hold {
        let session = &*self.session;
        let table = session.game.table;
        let looks = (0..table.ball_count()).zip(&self.world.resource::<Looks>().0);
        let in_reach = looks.filter_map(|(number, look)| {
            let foot = look.foot(table)?;
            let (distance, radius) = self.distance_to_ball(foot, at);
            let least = if session.may_place(number) { LOOSE_BALL_REACH } else { 0.0 };
            (distance < least.max(radius + BALL_REACH)).then_some((distance, (number, foot.xy())))
        });
        let aims = self.eye.map_or(Hold::Aim, |_| Hold::Touched { at });
        let is_on_table =
            self.on_table(at).is_some_and(|point| !furniture::is_off_the_table(table, point));
        match in_reach.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, ball)| ball) {
            Some(ball) if session.may_place(ball.0) => Hold::Pressed { at, ball: Some(ball) },
            Some((number, _)) if number == session.game.cue() => Hold::Pressed { at, ball: None },
            Some((number, _)) if session.game.layout[number].is_some() => aims,
            _ if self.is_by_stick(at, STICK_REACH) => Hold::Pressed { at, ball: None },
            _ if self.eye.is_some() && !is_on_table => Hold::Orbit { last: at },
            _ if self.eye.is_none() && self.call_pocket(at) => Hold::Nothing,
            _ => aims,
        }
    }

    /// Where the stick's tip seems to be, and the way that it seems to point.
    fn stick(&self) -> (Vec2, Vec2) {
        let game = &self.session.game;
        let Stick { tip, back } = Stick::of(&self.session.stroke(), game.cue_ball(), game.table);
        let [tip, behind] =
            [tip, tip + 0.1 * back].map(|point| self.seen(point.as_vec3()).unwrap_or_default());
        (tip, (tip - behind).normalize_or(*self.session.shot.direction))
    }

    fn is_by_stick(&self, point: Vec2, pixels: f32) -> bool {
        let (tip, ahead) = self.stick();
        let level = self.session.stroke().elevation.to_radians().cos();
        let from_above = (pull_for(self.session.shot.speed) + Stick::LENGTH as f32) * level;
        let length = self.eye.map_or(from_above, |_| f32::INFINITY);
        ahead.perp_dot(tip - point).abs() < pixels * self.pixel
            && (0.0..length).contains(&ahead.dot(tip - point))
    }

    /// Calls the pocket that is here, or takes that call back. Returns whether there is one to call.
    fn call_pocket(&mut self, at: Vec2) -> bool {
        let point = self.on_table(at);
        let Session { game, called: (_, called), .. } = &mut *self.session;
        let pocket = point
            .and_then(|point| game.table.pocket_under(point.into()))
            .filter(|_| game.needs_call());
        if pocket.is_some() {
            *called = pocket.filter(|_| *called != pocket);
        }
        pocket.is_some()
    }

    fn drag(&mut self, to: Vec2) {
        self.hold = match self.hold {
            Hold::Pressed { at, ball } => self.take_hold(at, ball, to).unwrap_or(self.hold),
            Hold::Touched { at } if at.distance(to) > BALL_SLIP * self.pixel => {
                Hold::Turn { last: at, rate: DRAG_TURN }
            }
            hold => hold,
        };
        let view = self.view;
        let moved = |last| view.to_pixel(to) - view.to_pixel(last);
        match self.hold {
            Hold::Nothing | Hold::Pressed { .. } | Hold::Touched { .. } => {}
            Hold::Turn { last, rate } => {
                controls::turn(&mut self.session.shot, -rate * moved(last).x);
                let tilt = moved(last).y * DRAG_ORBIT * (rate / DRAG_TURN).max(0.0);
                self.world.resource_mut::<Rig>().orbit(0.0, 0.5 * tilt);
                self.hold = Hold::Turn { last: to, rate };
            }
            Hold::Orbit { last } => {
                let by = moved(last) * DRAG_ORBIT;
                self.world.resource_mut::<Rig>().orbit(-by.x, by.y);
                self.hold = Hold::Orbit { last: to };
            }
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
            let grip = centre - self.on_table(at)?;
            return (moved.length() > BALL_SLIP).then_some(Hold::Ball { number, grip });
        }
        let shot = &self.session.shot;
        let is_along = self.stick().1.dot(moved).abs() > 0.5 * moved.length();
        let hold = if is_along {
            Hold::Stick(Draw { from: at, speed: shot.speed, pushed: 0.0, pulled: 0.0 })
        } else if self.eye.is_some() {
            Hold::Turn { last: at, rate: -DRAG_TURN }
        } else if self.is_on_cue_ball(at) {
            Hold::Aim
        } else {
            Hold::Butt { last: at }
        };
        (moved.length() > STICK_SLIP).then_some(hold)
    }

    fn slide(&mut self, mut draw: Draw, to: Vec2) -> Draw {
        let ahead = self.stick().1.dot(to - draw.from) / self.pixel;
        draw.pushed = draw.pushed.max(ahead);
        draw.pulled = draw.pushed - ahead;
        let per_pixel = self.pixel.min((PULLS.end() - PULLS.start()) / SHORTEST_DRAW);
        let nearest = (pull_for(draw.speed) - draw.pushed * per_pixel).max(*PULLS.start());
        let back = (draw.pulled - STICK_SLIP).max(0.0) * per_pixel;
        self.session.shot.speed = speed_for(nearest + back);
        draw
    }

    fn carry(&mut self, number: u8, grip: Vec2, to: Vec2) {
        let Some(to) = self.on_table(to) else { return };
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
            Hold::Touched { at } => self.click(at, None),
            _ => {}
        }
        self.let_go();
    }

    /// A click aims, unless it is on the stick, the cue ball or a ball in the tray.
    fn click(&mut self, at: Vec2, ball: Option<u8>) {
        let aims = match ball {
            Some(number) => {
                number != self.session.game.cue() && self.session.game.layout[number].is_some()
            }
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

    fn aim_at(&mut self, at: Vec2) {
        let direction = self.on_table(at).and_then(|point| Dir2::new(point - self.cue_ball()).ok());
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
        let (distance, radius) = self.distance_to_ball(self.cue_ball().extend(0.0), point);
        distance < radius + BALL_REACH
    }

    fn cue_ball(&self) -> Vec2 {
        self.session.game.cue_ball().as_vec2()
    }
}
