//! What the shot will really do, from a forecast that is made on another thread.

use super::{coach::Coach, session::Session};
use angry_balls_pool::{BALLS, Call, Game, Layout, Pieces, PotWindow, Record, Shot, Simulator};
use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_physics_toy::prelude::*;

/// The forecast is made again this often, in seconds, in case the inspector has changed the physics.
const REFRESH: f32 = 0.3;

/// A path has a point at every impact, and at least this often, in metres.
const SPACING: f32 = 0.01;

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

pub struct Outlook {
    /// By number. Each point is the ball's lowest.
    pub paths: [Vec<Vec3>; BALLS],
    /// The ball that is struck.
    cue: u8,
    /// The first ball hit, and how many points the cue ball's path has up to that contact.
    contact: Option<(u8, usize)>,
    likely_calls: Vec<Call>,
    pub left_out: Vec<BehaviourId>,
    pub record: Record,
    /// It is looked for only if the player has asked for it.
    pub window: Option<PotWindow>,
}

impl Guide {
    /// What is called for the shot that is being set up or played.
    pub fn call(&self, session: &Session) -> Option<Call> {
        if session.awaits_human() {
            session.call(self.outlook.as_ref().map_or(&[], |outlook| &outlook.likely_calls))
        } else {
            session.shot.call.filter(|_| session.names_ball())
        }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Guide>();
}

pub fn foresee(world: &mut World) {
    let (session, now) = (world.resource::<Session>(), world.resource::<Time>().elapsed_secs());
    let is_wanted = session.awaits_human();
    let wants_window = world.resource::<Coach>().shows_window
        && session.allows_help()
        && !session.game.standing.is_break;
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
        let forecast = async move {
            let window = wants_window.then(|| simulator.pot_window(&game, &shot)).flatten();
            Outlook { window, ..Outlook::of(&simulator, &game, &game.playable(shot), pieces) }
        };
        guide.task = Some(AsyncComputeTaskPool::get().spawn(forecast));
    }
}

impl Outlook {
    fn of(simulator: &Simulator, game: &Game, shot: &Shot, pieces: Pieces) -> Self {
        let (layout, radius) = (&game.layout, game.table.radius() as f32);
        let mut paths =
            layout.0.map(|centre| Vec::from_iter(centre.map(|at| at.as_vec2().extend(0.0))));
        let mut contact = None;
        let record = simulator.trace(layout, shot, |solver, balls, _| {
            for hit in solver.hits() {
                let ends = [(hit.body, -1.0), (hit.other, 1.0)]
                    .map(|(ball, side)| Some((pieces.number_of(ball)?, side)));
                for (number, side) in ends.into_iter().flatten() {
                    let height =
                        balls[usize::from(number)].map_or(0.0, |ball| ball.hop.height as f32);
                    paths[usize::from(number)]
                        .push((hit.point + hit.normal * side * radius).extend(height));
                }
                if let [Some((one, _)), Some((other, _))] = ends
                    && (one == shot.ball || other == shot.ball)
                {
                    let ball = if one == shot.ball { other } else { one };
                    contact.get_or_insert((ball, paths[usize::from(shot.ball)].len()));
                }
            }
            for (path, ball) in paths.iter_mut().zip(balls) {
                if let (Some(&last), Some(ball)) = (path.last(), ball.filter(|ball| !ball.parked)) {
                    let foot = ball.centre.extend(ball.hop.height).as_vec3();
                    let spacing = if ball.velocity == default() { 0.0 } else { SPACING };
                    let distance = foot.distance(last);
                    if distance > spacing {
                        // A long stretch is cut up, so that the guide can show a part of it.
                        let pieces = ((distance / SPACING) as u8).max(1);
                        let point = |piece| last.lerp(foot, f32::from(piece) / f32::from(pieces));
                        path.extend((1..pieces).map(point).chain([foot]));
                    }
                }
            }
            true
        });
        let likely_calls = simulator.likely_calls(game, shot, &record);
        let left_out = simulator.left_out().to_vec();
        Self { paths, cue: shot.ball, contact, likely_calls, left_out, record, window: None }
    }

    /// The cue ball's path, as far as its first hit.
    pub fn approach(&self) -> &[Vec3] {
        let path = &self.paths[usize::from(self.cue)];
        &path[..self.contact.map_or(path.len(), |(_, points)| points)]
    }

    /// The first ball that is hit, and where the cue ball is then.
    pub fn ghost_ball(&self) -> Option<(u8, Vec3)> {
        Some((self.contact?.0, *self.approach().last()?))
    }

    /// A ball's path from that hit on.
    pub fn onward(&self, number: u8) -> &[Vec3] {
        let before = if number == self.cue { self.approach().len().saturating_sub(1) } else { 0 };
        &self.paths[usize::from(number)][before..]
    }
}
