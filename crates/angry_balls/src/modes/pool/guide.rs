//! Shows what the shot will really do, from a forecast that is made on another thread.

use super::{faces::color_of, replay::Replay, session::Session};
use angry_balls_pool::{
    BALLS, CUE_BALL, Call, Event, Game, HOLE_RADIUS, Hand, Kind, Layout, Pieces, RADIUS, Shot,
    Simulator, Table,
};
use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_physics_toy::prelude::*;

/// The forecast is made again this often, in seconds, in case the inspector has changed the physics.
const REFRESH: f32 = 0.3;

/// A path has a point at every impact, and at least this often, in metres.
const SPACING: f32 = 0.01;

/// How much of the two balls' paths the ghost ball's guide shows after contact, in metres.
const ONWARD: f32 = 0.22;

const LINE: Color = Color::srgba(1.0, 1.0, 1.0, 0.6);
const WRONG: Color = Color::srgb(1.0, 0.3, 0.25);
const CALLED: Color = Color::srgb(1.0, 0.77, 0.3);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    Off,
    #[default]
    GhostBall,
    FullPaths,
}

#[derive(Resource, Default)]
pub struct Guide {
    pub detail: Detail,
    pub outlook: Option<Outlook>,
    task: Option<Task<Outlook>>,
    /// What was last asked for, and when.
    asked: Option<(Layout, Shot, f32)>,
}

#[derive(Default)]
pub struct Outlook {
    /// By number.
    pub paths: [Vec<Vec2>; BALLS],
    /// The first ball hit, and how many points the cue ball's path has up to that contact.
    contact: Option<(u8, usize)>,
    likely_calls: Vec<Call>,
    pub left_out: Vec<BehaviourId>,
    events: Vec<Event>,
}

impl Guide {
    /// What is called for the shot that is being set up or played.
    pub fn call(&self, session: &Session) -> Option<Call> {
        if session.awaits_human() {
            session.call(self.outlook.as_ref().map_or(&[], |outlook| &outlook.likely_calls))
        } else {
            session.shot.call.filter(|_| session.game.needs_call())
        }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Guide>();
}

pub fn foresee(world: &mut World) {
    let (session, now) = (world.resource::<Session>(), world.resource::<Time>().elapsed_secs());
    let is_wanted = session.awaits_human();
    let Session { pieces, shot, game: Game { layout, .. }, .. } = *session;
    let game = session.game.clone();
    let mut guide = world.resource_mut::<Guide>();
    if !is_wanted {
        *guide = Guide { detail: guide.detail, ..default() };
        return;
    }
    if let Some(outlook) = guide.task.as_mut().and_then(check_ready) {
        guide.outlook = Some(outlook);
        guide.task = None;
    }
    let is_fresh = guide.asked.is_some_and(|(old_layout, old_shot, when)| {
        (old_layout, old_shot) == (layout, shot) && now - when < REFRESH
    });
    if guide.task.is_none()
        && !is_fresh
        && let Some(simulator) = Simulator::of(world, pieces)
    {
        let mut guide = world.resource_mut::<Guide>();
        guide.asked = Some((layout, shot, now));
        guide.task = Some(
            AsyncComputeTaskPool::get()
                .spawn(async move { Outlook::of(&simulator, &game, &shot, pieces) }),
        );
    }
}

impl Outlook {
    fn of(simulator: &Simulator, game: &Game, shot: &Shot, pieces: Pieces) -> Self {
        let layout = &game.layout;
        let mut paths =
            layout.0.map(|centre| Vec::from_iter(centre.map(|centre| centre.as_vec2())));
        let mut contact = None;
        let record = simulator.watch(layout, shot, |solver, balls, _| {
            for hit in solver.hits() {
                let ends = [(hit.body, -1.0), (hit.other, 1.0)]
                    .map(|(ball, side)| Some((pieces.number_of(ball)?, side)));
                for (number, side) in ends.into_iter().flatten() {
                    paths[usize::from(number)].push(hit.point + hit.normal * side * RADIUS as f32);
                }
                if let [Some((CUE_BALL, _)), Some((ball, _))]
                | [Some((ball, _)), Some((CUE_BALL, _))] = ends
                {
                    contact.get_or_insert((ball, paths[0].len()));
                }
            }
            for (path, ball) in paths.iter_mut().zip(balls) {
                if let (Some(last), Some(ball)) = (path.last(), ball) {
                    let centre = ball.centre.as_vec2();
                    let has_stopped = ball.velocity == default();
                    path.extend(Some(centre).filter(|_| {
                        centre.distance(*last) > if has_stopped { 0.0 } else { SPACING }
                    }));
                }
            }
            true
        });
        let likely_calls = simulator.likely_calls(game, shot, &record);
        let left_out = simulator.left_out().to_vec();
        Self { paths, contact, likely_calls, left_out, events: record.events }
    }
}

pub fn draw(mut gizmos: Gizmos, guide: Res<Guide>, session: Res<Session>, replay: Res<Replay>) {
    if replay.is_playing() {
        return;
    }
    let game = &session.game;
    let radius = RADIUS as f32;
    if let Some(call) = guide.call(&session) {
        gizmos
            .circle_2d(
                game.table.pockets()[call.pocket].hole.as_vec2(),
                1.1 * HOLE_RADIUS as f32,
                CALLED,
            )
            .resolution(48);
        if let Some(centre) = game.layout[call.ball].filter(|_| session.is_aiming()) {
            gizmos.circle_2d(centre.as_vec2(), 1.25 * radius, CALLED).resolution(32);
        }
    }
    if !session.awaits_human() {
        return;
    }
    if game.kind == Kind::NineBall && !session.shot.push_out {
        game.targets().into_iter().filter_map(|ball| game.layout[ball]).for_each(|centre| {
            _ = gizmos.circle_2d(centre.as_vec2(), 1.25 * radius, CALLED).resolution(32)
        });
    }
    if game.kind != Kind::Practice && game.standing.hand.is_some() {
        gizmos.circle_2d(game.cue_ball().as_vec2(), 1.6 * radius, LINE).resolution(32);
    }
    if game.standing.hand == Some(Hand::Kitchen) {
        let end = vec2(game.table.head_string() as f32, game.table.half_size().y as f32);
        gizmos.line_2d(end, end * vec2(1.0, -1.0), LINE.with_alpha(0.2));
    }
    if let Some(outlook) = guide.outlook.as_ref().filter(|_| guide.detail != Detail::Off) {
        let is_legal = |ball| session.shot.push_out || game.targets().contains(&ball);
        outlook.draw(&mut gizmos, guide.detail, game.table, is_legal);
    }
}

impl Outlook {
    fn draw(
        &self,
        gizmos: &mut Gizmos,
        detail: Detail,
        table: Table,
        is_legal: impl Fn(u8) -> bool,
    ) {
        let cue_path = &self.paths[0];
        let radius = RADIUS as f32;
        let (approach, onward) =
            cue_path.split_at(self.contact.map_or(cue_path.len(), |(_, points)| points - 1));
        let start = approach
            .iter()
            .chain(onward.first())
            .skip_while(|point| point.distance(cue_path[0]) < radius);
        gizmos.linestrip_2d(start.copied(), LINE);
        if let (Some((ball, _)), Some(&ghost)) = (self.contact, onward.first()) {
            gizmos
                .circle_2d(ghost, radius, if is_legal(ball) { LINE } else { WRONG })
                .resolution(32);
        }
        for (number, path) in (0..).zip(&self.paths) {
            let is_shown = detail == Detail::FullPaths
                || number == CUE_BALL
                || self.contact.is_some_and(|(ball, _)| ball == number);
            let path = if number == CUE_BALL { onward } else { path };
            let (true, [first, .., last]) = (is_shown, path) else { continue };
            let color = color_of(number).mix(&Color::WHITE, 0.5).with_alpha(0.8);
            let points =
                if detail == Detail::FullPaths { path.len() } else { (ONWARD / SPACING) as usize };
            let near =
                |point: &Vec2| detail == Detail::FullPaths || point.distance(*first) < ONWARD;
            gizmos.linestrip_2d(
                path.iter()
                    .copied()
                    .take(points)
                    .take_while(near)
                    .skip_while(|point| point.distance(*first) < radius),
                color,
            );
            if detail == Detail::FullPaths {
                let hole = self.events.iter().find_map(|event| match *event {
                    Event::Pot(ball, pocket) if ball == number => {
                        Some(table.pockets()[pocket].hole.as_vec2())
                    }
                    _ => None,
                });
                let color = if hole.is_some() && number == CUE_BALL { WRONG } else { color };
                gizmos.line_2d(*last, hole.unwrap_or(*last), color);
                gizmos.circle_2d(hole.unwrap_or(*last), radius, color).resolution(32);
            }
        }
    }
}
