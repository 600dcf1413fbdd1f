//! The game that is being played, and the course of a shot.

use super::{commentary, computer::Turn, hand::Hold, looks::Looks, replay::Replay};
use angry_balls_pool::{Call, Game, Kind, Layout, Pieces, Player, Recorder, Shot, Simulator};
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
    /// A link's shot, which is played before anyone has a say.
    pub(super) given: Option<Shot>,
    /// The last shot that the computer did not choose.
    pub(super) last_shot: Option<Played>,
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
            given: None,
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
        matches!(self.phase, Phase::Aiming) && self.game.standing.winner.is_none()
    }

    pub(super) fn awaits_human(&self) -> bool {
        self.is_aiming() && self.game.player() == Player::Human && self.given.is_none()
    }

    /// The call, given the obvious one.
    pub(super) fn call(&self, obvious: Option<Call>) -> Option<Call> {
        let (ball, pocket) = self.called;
        let call = Call {
            ball: ball.or(obvious.map(|it| it.ball))?,
            pocket: pocket.or(obvious.map(|it| it.pocket))?,
        };
        Some(call).filter(|call| self.game.needs_call() && self.game.targets().contains(&call.ball))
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
        if self.game.kind == Kind::Practice {
            let undos = &mut world.resource_mut::<Undos>().into_inner().0;
            undos.push((self.game.clone(), self.shot));
            undos.drain(..undos.len().saturating_sub(UNDOS));
        }
        self.phase = Phase::Swinging;
        self.show_stick(world, true);
    }

    fn show_stick(&self, world: &mut World, swinging: bool) {
        let CueStroke { direction, speed, tip } = self.shot.stroke();
        let mut stick =
            CueStick::aimed(self.pieces.balls[0], direction, pull_for(self.shot.speed), speed);
        (stick.tip, stick.swinging) = (Some(tip), swinging);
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
            let ball =
                seen[usize::from(number)].filter(|it| !it.parked && game.table.holds(it.centre));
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
                    let simulator = Simulator::of(world, session.pieces);
                    session.shot.call = session.call(
                        simulator
                            .and_then(|it| it.obvious_call(&session.game.layout, &session.shot)),
                    );
                    session.shoot(world);
                }
                Request::Pass if session.is_aiming() && session.game.standing.may_pass => {
                    session.news = (
                        format!(
                            "{} handed the shot back.",
                            commentary::name(&session.game, session.game.standing.turn)
                        ),
                        false,
                    );
                    session.game.pass();
                }
                Request::Undo => {
                    if let Some(before) = world.resource_mut::<Undos>().0.pop() {
                        ((session.game, session.shot), session.phase, session.news) =
                            (before, Phase::Aiming, default());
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
    let touches: Vec<_> = hits.chain(contacts.read().map(|it| [it.body, it.other])).collect();
    let balls = world.resource::<Session>().pieces.sight(world);
    let mut session = world.resource_mut::<Session>();
    let Phase::Rolling(recorder, ticks) = &mut session.phase else { return };
    *ticks += 1;
    if !recorder.tick(touches.into_iter(), &balls) {
        return;
    }

    let record = recorder.clone().finish(&balls);
    let mut session = session.clone();
    let before = session.game.clone();
    let ruling = session.game.conclude(&session.shot, &record);
    session.news = (
        commentary::ruling(&before, &session.shot, &ruling, *world.resource()),
        ruling.foul.is_some() || ruling.loss.is_some(),
    );
    if session.given.take().is_some() || before.player() == Player::Human {
        session.last_shot = Some(Played { before, shot: session.shot, after: session.game.layout });
    }
    session.phase = Phase::Aiming;
    session.take_first_aim();
    session.pieces.arrange(world, &session.game.layout);
    world.insert_resource(session);
}
