//! The game that is being played, and the course of a shot.

use super::{commentary, computer::Turn, hand::Hold, looks::Looks, replay::Replay};
use crate::shell::view::View;
use angry_balls_pool::{
    Call, Game, Kind, Layout, Pieces, Player, Record, Recorder, SharedShot, Shot, Simulator,
};
use bevy::{ecs::system::SystemState, prelude::*};
use bevy_physics_toy::prelude::*;
use std::ops::RangeInclusive;

/// The slowest and the fastest shot, in metres a second.
pub const SPEEDS: RangeInclusive<f32> = 0.2..=12.0;

/// How far the stick is drawn back for each, in metres.
pub const PULLS: RangeInclusive<f32> = 0.008..=0.26;

/// The most shots that can be undone.
const UNDOS: usize = 200;

const STICK_COLOR: Color = Color::srgb(0.12, 0.2, 0.45);

/// Snapshots keep it, so the inspector can step back through a ruling too.
#[derive(Resource, Clone, Reflect)]
#[reflect(opaque)]
pub struct Session {
    /// While balls roll, it is as before the shot.
    pub(super) game: Game,
    pub(super) pieces: Pieces,
    /// The shot that is being set up or played.
    pub(super) shot: Shot,
    /// What the player has called by hand, in place of the obvious.
    pub(super) called: (Option<u8>, Option<usize>),
    pub(super) phase: Phase,
    /// What the last shot came to, and whether that is bad.
    pub(super) news: (String, bool),
    /// How the shot that is under way will end, in case the player does not stay to see it.
    pub(super) foreseen: Option<Record>,
    /// The link that is being watched. Until the player takes its game over, nobody else shoots.
    pub(super) shared: Option<Shared>,
    /// The last shot that the computer did not choose.
    pub(super) last_shot: Option<Played>,
}

#[derive(Clone)]
pub struct Shared {
    pub link: SharedShot,
    pub is_played: bool,
}

#[derive(Clone)]
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only a browser makes links"))]
pub struct Played {
    pub before: Game,
    pub shot: Shot,
    pub after: Layout,
}

#[derive(Clone)]
pub enum Phase {
    Aiming,
    Swinging,
    /// With the count of its ticks so far.
    Rolling(Box<Recorder>, usize),
}

/// What the buttons, the keys and the pointer ask for.
#[derive(Message, Clone, Copy)]
pub enum Request {
    Shoot,
    Pass,
    Undo,
}

/// In practice, the game and the aim before each shot.
#[derive(Resource, Default)]
pub struct Undos(pub Vec<(Game, Shot)>);

pub fn plugin(app: &mut App) {
    app.add_message::<Request>().keep_resource::<Session>();
}

impl Session {
    pub(super) fn set_up(world: &mut World, game: Game) {
        let mut pieces = Pieces::spawn(world, game.table);
        pieces.arrange(world, &game.layout);
        let mut session = Self {
            game,
            pieces,
            shot: default(),
            called: default(),
            phase: Phase::Aiming,
            news: default(),
            foreseen: None,
            shared: None,
            last_shot: None,
        };
        session.take_first_aim();
        world.insert_resource(Looks::default());
        world.insert_resource(session);
        world.insert_resource(Undos::default());
        world.insert_resource(Replay::default());
        world.insert_resource(Turn::default());
        world.insert_resource(Hold::default());
    }

    /// Whether the next shot is being set up, by anyone.
    pub(super) fn is_aiming(&self) -> bool {
        matches!(self.phase, Phase::Aiming)
            && self.game.standing.winner.is_none()
            && !self.shared.as_ref().is_some_and(|shared| shared.is_played)
    }

    pub(super) fn awaits_human(&self) -> bool {
        self.is_aiming() && self.game.player() == Player::Human && self.shared.is_none()
    }

    /// The first of the likely calls that agrees with what the player has called by hand.
    pub(super) fn call(&self, likely: &[Call]) -> Option<Call> {
        let (ball, pocket) = self.called;
        let agrees = |call: &&Call| {
            ball.is_none_or(|ball| ball == call.ball)
                && pocket.is_none_or(|pocket| pocket == call.pocket)
        };
        let likeliest = likely.iter().find(agrees).or(likely.first());
        let call = Call {
            ball: ball.or(likeliest.map(|call| call.ball))?,
            pocket: pocket.or(likeliest.map(|call| call.pocket))?,
        };
        Some(call).filter(|call| self.game.needs_call() && self.game.targets().contains(&call.ball))
    }

    /// The game as it will be once any shot that is under way has ended.
    pub(super) fn game_after_shot(&self) -> Game {
        let mut game = self.game.clone();
        if let Some(record) = &self.foreseen {
            game.conclude(&self.shot, record);
        }
        game
    }

    /// Ends any shot that is under way at once, as it was foreseen.
    pub(super) fn finish_shot(&mut self, view: View) {
        if let Some(record) = self.foreseen.take() {
            self.conclude(&record, view);
        }
        self.phase = Phase::Aiming;
    }

    fn conclude(&mut self, record: &Record, view: View) {
        let before = self.game.clone();
        let shooter = self.name_of(before.standing.turn);
        let ruling = self.game.conclude(&self.shot, record);
        let report =
            commentary::Report { before: &before, shot: &self.shot, record, ruling: &ruling };
        self.news = (report.words(&shooter, view), ruling.foul.is_some() || ruling.loss.is_some());
        if self.shared.is_some() || before.player() == Player::Human {
            self.last_shot = Some(Played { before, shot: self.shot, after: self.game.layout });
        }
        if let Some(shared) = &mut self.shared {
            shared.is_played = true;
            let caution = shared.link.caution(Some(&self.game.layout));
            self.news.0.extend(caution.map(|caution| format!("{caution} ")));
        }
        self.phase = Phase::Aiming;
        self.foreseen = None;
        self.take_first_aim();
    }

    /// Points the stick at the nearest ball that may be hit.
    fn take_first_aim(&mut self) {
        let lines = self
            .game
            .targets()
            .into_iter()
            .filter_map(|ball| Some(self.game.layout[ball]? - self.game.cue_ball()));
        let nearest = lines.min_by(|a, b| a.length().total_cmp(&b.length()));
        let direction = nearest.and_then(|line| Dir2::new(line.as_vec2()).ok()).unwrap_or(Dir2::X);
        self.shot = Shot {
            direction,
            speed: if self.game.standing.is_break { 9.0 } else { 2.0 },
            ..default()
        };
        self.called = default();
    }

    pub(super) fn shoot(&mut self, world: &mut World) {
        if self.game.kind == Kind::Practice && self.shared.is_none() {
            let undos = &mut world.resource_mut::<Undos>().into_inner().0;
            undos.push((self.game.clone(), self.shot));
            undos.drain(..undos.len().saturating_sub(UNDOS));
        }
        let will_strike = world.resource::<Behaviours>().is_enabled(CUE_SHOT);
        let simulator = Simulator::of(world, self.pieces).filter(|_| will_strike);
        self.foreseen = simulator.map(|simulator| simulator.play(&self.game.layout, &self.shot));
        self.phase = Phase::Swinging;
        self.show_stick(world, true);
    }

    fn show_stick(&self, world: &mut World, swinging: bool) {
        let CueStroke { direction, speed, tip } = self.shot.stroke();
        let mut stick =
            CueStick::aimed(self.pieces.balls[0], direction, pull_for(self.shot.speed), speed);
        stick.tip = Some(tip);
        stick.swinging = swinging;
        match world.query::<&mut CueStick>().iter_mut(world).next() {
            Some(mut old) => *old = stick,
            None => {
                _ = world.spawn((
                    stick,
                    Paint::solid(STICK_COLOR),
                    Transform::from_xyz(0.0, 0.0, 2.0),
                ))
            }
        }
    }
}

/// Speed goes as the square of the pull, which gives soft shots the finer control.
pub fn speed_for(pull: f32) -> f32 {
    let share = f32::inverse_lerp(*PULLS.start(), *PULLS.end(), pull).clamp(0.0, 1.0);
    SPEEDS.start().lerp(*SPEEDS.end(), share * share)
}

pub fn pull_for(speed: f32) -> f32 {
    PULLS.start().lerp(
        *PULLS.end(),
        f32::inverse_lerp(*SPEEDS.start(), *SPEEDS.end(), speed).max(0.0).sqrt(),
    )
}

/// Between shots, follows whatever the inspector does to the balls, and spots any that it loses.
pub fn tend_balls(world: &mut World) {
    world.resource_scope(|world, mut session: Mut<Session>| {
        let Session { game, pieces, phase, .. } = &mut *session;
        pieces.refresh(world);
        if !matches!(phase, Phase::Aiming) {
            return;
        }
        let seen = pieces.sight(world);
        for (number, _) in game.layout.iter() {
            let ball = seen[usize::from(number)]
                .filter(|ball| !ball.parked && game.table.holds(ball.centre));
            game.layout[number] = ball.map(|ball| ball.centre);
            if ball.is_none() {
                game.layout.spot(number, game.table);
                pieces.put(world, number, game.layout[number]);
            }
        }
    });
}

pub fn carry_out(world: &mut World) {
    let requests: Vec<_> = world.resource_mut::<Messages<Request>>().drain().collect();
    world.resource_scope(|world, mut session: Mut<Session>| {
        let session = &mut *session;
        for request in requests {
            match request {
                Request::Shoot if session.awaits_human() => {
                    let simulator =
                        Simulator::of(world, session.pieces).filter(|_| session.game.needs_call());
                    let likely = simulator.map_or_else(Vec::new, |simulator| {
                        let record = simulator.play(&session.game.layout, &session.shot);
                        simulator.likely_calls(&session.game, &session.shot, &record)
                    });
                    session.shot.call = session.call(&likely);
                    session.shoot(world);
                }
                Request::Pass if session.is_aiming() && session.game.standing.may_pass => {
                    let name = session.name_of(session.game.standing.turn);
                    session.news = (format!("{name} handed the shot back. "), false);
                    session.game.pass();
                }
                Request::Undo => {
                    if let Some((game, shot)) = world.resource_mut::<Undos>().0.pop() {
                        session.game = game;
                        session.shot = shot;
                        session.phase = Phase::Aiming;
                        session.foreseen = None;
                        session.news = default();
                        session.pieces.arrange(world, &session.game.layout);
                    }
                }
                _ => {}
            }
        }
    });
}

pub fn tend_stick(world: &mut World) {
    let session = world.resource::<Session>().clone();
    if session.is_aiming() && !world.resource::<Replay>().is_playing() {
        session.show_stick(world, false);
    } else if let (Phase::Aiming, Ok(stick)) =
        (&session.phase, world.query_filtered::<Entity, With<CueStick>>().single(world))
    {
        world.despawn(stick);
    }
}

/// The stick goes in the tick in which it strikes.
pub fn begin_rolling(mut session: ResMut<Session>, sticks: Query<(), With<CueStick>>) {
    if matches!(session.phase, Phase::Swinging) && sticks.is_empty() {
        session.phase =
            Phase::Rolling(Box::new(Recorder::new(session.pieces, session.game.layout)), 0);
    }
}

pub fn watch_shot(
    world: &mut World,
    readers: &mut SystemState<(MessageReader<Hit>, MessageReader<ContactStarted>)>,
) {
    let Ok((mut hits, mut contacts)) = readers.get_mut(world) else { return };
    let hits = hits.read().map(|hit| [hit.body, hit.other]);
    let touches: Vec<_> =
        hits.chain(contacts.read().map(|contact| [contact.body, contact.other])).collect();
    let balls = world.resource::<Session>().pieces.sight(world);
    let mut session = world.resource_mut::<Session>();
    let Phase::Rolling(recorder, ticks) = &mut session.phase else { return };
    *ticks += 1;
    if !recorder.tick(touches.into_iter(), &balls) {
        return;
    }

    let record = recorder.clone().finish(&balls);
    let mut session = session.clone();
    session.conclude(&record, *world.resource());
    session.pieces.arrange(world, &session.game.layout);
    world.insert_resource(session);
}
