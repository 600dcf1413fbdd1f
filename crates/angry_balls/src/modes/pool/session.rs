//! The game that is being played, and the course of a shot.

use super::{
    camera::Rig,
    coach::{Coach, drills::Attempt},
    commentary,
    computer::Turn,
    friend::Remote,
    hand::Hold,
    looks::Looks,
    replay::Replay,
    requests::Undos,
};
use crate::shell::view::View;
use angry_balls_pool::{
    Call, Decision, Game, Layout, Miss, Move, Pieces, Player, Record, Recorder, SharedShot, Shot,
    Simulator, Table,
};
use bevy::{ecs::system::SystemState, math::DVec2, prelude::*};
use bevy_physics_toy::prelude::*;
use std::ops::RangeInclusive;

/// How far the stick is drawn back for the slowest and the fastest shot, in metres.
pub const PULLS: RangeInclusive<f32> = 0.008..=0.26;

/// Snapshots keep it, so the inspector can step back through a ruling too.
#[derive(Resource, Clone, Reflect)]
#[reflect(opaque)]
pub struct Session {
    /// While balls roll, it is as before the shot.
    pub(super) game: Game,
    pub(super) pieces: Pieces,
    /// The shot that is being set up or played. Until it is, its stick may be lower than it can be.
    pub(super) shot: Shot,
    /// What the player has called by hand, in place of the obvious.
    pub(super) called: (Option<u8>, Option<usize>),
    pub(super) phase: Phase,
    /// What the last shot came to, and whether that is bad.
    pub(super) news: (String, bool),
    /// How the shot that is under way will end, in case the player does not stay to see it.
    pub(super) foreseen: Option<Record>,
    /// Why that shot will miss.
    pub(super) miss: Option<Miss>,
    /// The drill that is being played, in place of a game.
    pub(super) drill: Option<Attempt>,
    /// The link that is being watched. Until the player takes its game over, nobody else shoots.
    pub(super) shared: Option<Shared>,
    /// It is there at a friend's table, whose game this only shows.
    pub(super) remote: Option<Remote>,
    /// The last shot that the player or a link chose.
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

pub fn plugin(app: &mut App) {
    app.keep_resource::<Session>();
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
            miss: None,
            drill: None,
            shared: None,
            remote: None,
            last_shot: None,
        };
        session.take_first_aim();
        world.insert_resource(Looks::default());
        world.insert_resource(session);
        world.insert_resource(Undos::default());
        world.insert_resource(Replay::default());
        world.insert_resource(Turn::default());
        world.insert_resource(Hold::default());
        world.resource_mut::<Rig>().start_afresh();
        world.resource_mut::<Coach>().forget_hint();
    }

    /// Whether the next shot is being set up, by anyone.
    pub(super) fn is_aiming(&self) -> bool {
        matches!(self.phase, Phase::Aiming)
            && self.game.standing.winner.is_none()
            && !self.shared.as_ref().is_some_and(|shared| shared.is_played)
            && self.drill.as_ref().is_none_or(|attempt| attempt.outcome.is_none())
    }

    pub(super) fn awaits_human(&self) -> bool {
        self.is_aiming()
            && self.game.player() == Player::Human
            && self.scripted_shot().is_none()
            && self.remote.as_ref().is_none_or(|remote| remote.may_play && remote.decided.is_none())
    }

    /// Whether the guide, hints and the pot window may be used.
    pub(super) fn allows_help(&self) -> bool {
        self.remote.as_ref().is_none_or(|remote| remote.allows_help)
    }

    /// A link's shot, a friend's, or a drill's demonstration.
    pub(super) fn scripted_shot(&self) -> Option<Shot> {
        let of_link = self.shared.as_ref().map(|shared| shared.link.shot);
        of_link
            .or_else(|| self.remote.as_ref()?.script)
            .or_else(|| self.drill.as_ref()?.demonstration())
    }

    /// Whether it is one of the player's games, and so is kept.
    pub(super) fn is_own(&self) -> bool {
        self.shared.is_none() && self.drill.is_none() && self.remote.is_none()
    }

    pub(super) fn may_place(&self, number: u8) -> bool {
        self.drill.is_none() && self.game.may_place(number)
    }

    /// Whether the shot's ball must be named.
    pub(super) fn names_ball(&self) -> bool {
        (self.game.needs_call() && !self.shot.safety) || self.game.needs_nomination()
    }

    /// The shot as it can be played.
    pub(super) fn stroke(&self) -> Shot {
        self.game.playable(self.shot)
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
        Some(call).filter(|call| self.names_ball() && self.game.targets().contains(&call.ball))
    }

    /// The game as it will be once any shot that is under way has ended.
    pub(super) fn game_after_shot(&self) -> Game {
        let mut game = self.game.clone();
        if let Some(record) = &self.foreseen {
            let _ = game.apply(self.shot_as_move(), |_, _| record.clone());
        }
        game
    }

    fn shot_as_move(&self) -> Move {
        Move::Play(Decision::Shoot { cue_ball: self.game.cue_ball(), shot: self.shot })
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
        let miss =
            self.miss.take().filter(|_| self.foreseen.as_ref().is_none_or(|it| it == record));
        if let Ok(Some(outcome)) = self.game.apply(self.shot_as_move(), |_, _| record.clone()) {
            self.news = match &mut self.drill {
                Some(attempt) => attempt.mark(&self.shot, record, miss),
                None => self.report(&before, &self.shot, &outcome, miss, view),
            };
        }
        self.note_hash();
        let is_players =
            self.remote.as_ref().is_none_or(|remote| remote.seat == Some(before.standing.turn));
        if self.shared.is_some() || (before.player() == Player::Human && is_players) {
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

    /// Makes a move with nothing to watch, and says what it came to.
    pub(super) fn make_at_once(&mut self, step: Move, world: &mut World) {
        let mut before = self.game.clone();
        let Ok(outcome) = self.game.play(step) else { return };
        self.lay_out(world);
        let mut played = Shot { ball: before.cue(), ..default() };
        match step {
            Move::Play(Decision::Shoot { cue_ball, shot }) => {
                before.layout[shot.ball] = Some(cue_ball);
                played = shot;
                self.note_hash();
            }
            Move::Play(Decision::Choose(choice)) => {
                self.news.0 = commentary::chose(&self.name_of(before.standing.turn), choice);
            }
            Move::Overrun | Move::NextGame(_) => {}
        }
        if let Some(outcome) = outcome {
            self.news = self.report(&before, &played, &outcome, None, *world.resource());
        }
    }

    /// With `RUST_LOG=angry_balls=info`, two players can see that their screens agree.
    fn note_hash(&mut self) {
        if let Some(remote) = &mut self.remote {
            let hash = format!("{} {:016x}", self.game.shots, self.game.checksum());
            info!("after shot {hash}");
            remote.last_hash = Some(hash);
        }
    }

    /// Points the stick at the nearest ball that may be hit, or the nearest in plain view if there is one.
    pub(super) fn take_first_aim(&mut self) {
        let Game { layout, table, .. } = self.game;
        let (from, targets) = (self.game.cue_ball(), self.game.targets());
        let blocks = |other| other != self.game.cue() && !targets.contains(&other);
        let lines = targets.iter().filter_map(|&ball| {
            Some((!layout.view_of(from, ball, table, blocks)[1], layout[ball]? - from))
        });
        let best = lines.min_by(|a, b| a.0.cmp(&b.0).then(a.1.length().total_cmp(&b.1.length())));
        let direction =
            best.and_then(|(_, line)| Dir2::new(line.as_vec2()).ok()).unwrap_or(Dir2::X);
        self.shot = Shot {
            ball: self.game.cue(),
            direction,
            speed: match self.game.table {
                _ if !self.game.standing.is_break => 2.0,
                Table::Snooker | Table::Carom => 3.0,
                _ => 9.0,
            },
            ..default()
        };
        self.called = default();
    }

    /// Puts the cue ball there, if it is in hand.
    pub(super) fn play_from(&mut self, cue_ball: DVec2, world: &mut World) {
        let cue = self.game.cue();
        if self.may_place(cue) {
            self.game.layout[cue] = Some(cue_ball);
            self.pieces.put(world, cue, Some(cue_ball));
        }
    }

    /// Shows the game afresh, after it has changed by something other than a shot.
    pub(super) fn lay_out(&mut self, world: &mut World) {
        self.phase = Phase::Aiming;
        self.foreseen = None;
        self.news = default();
        self.pieces.arrange(world, &self.game.layout);
        self.take_first_aim();
    }

    /// Plays the shot just as it is.
    pub(super) fn shoot(&mut self, world: &mut World) {
        let will_strike = world.resource::<Behaviours>().is_enabled(CUE_SHOT);
        let simulator = Simulator::of(world, self.pieces).filter(|_| will_strike);
        self.foreseen = simulator.as_ref().map(|it| it.play(&self.game.layout, &self.shot));
        let coached = simulator.zip(self.foreseen.as_ref()).filter(|_| self.awaits_human());
        self.miss = coached.and_then(|(it, record)| it.miss(&self.game, &self.shot, record));
        self.remote.iter_mut().for_each(|remote| remote.script = None);
        self.phase = Phase::Swinging;
        self.show_stick(world, true);
    }

    fn show_stick(&self, world: &mut World, swinging: bool) {
        let CueStroke { direction, speed, tip } = self.shot.stroke(self.game.table);
        let ball = self.pieces.balls[usize::from(self.game.cue())];
        let mut stick = CueStick::aimed(ball, direction, pull_for(self.shot.speed), speed);
        stick.tip = Some(tip);
        stick.swinging = swinging;
        match world.query::<&mut CueStick>().iter_mut(world).next() {
            Some(mut old) => *old = stick,
            None => _ = world.spawn(stick),
        }
    }
}

/// Speed goes as the square of the pull, which gives soft shots the finer control.
pub fn speed_for(pull: f32) -> f32 {
    let share = f32::inverse_lerp(*PULLS.start(), *PULLS.end(), pull).clamp(0.0, 1.0);
    Shot::SPEEDS.start().lerp(*Shot::SPEEDS.end(), share * share)
}

pub fn pull_for(speed: f32) -> f32 {
    PULLS.start().lerp(
        *PULLS.end(),
        f32::inverse_lerp(*Shot::SPEEDS.start(), *Shot::SPEEDS.end(), speed).max(0.0).sqrt(),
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
        let recorder = Recorder::new(session.pieces, session.game.layout, session.shot.ball);
        session.phase = Phase::Rolling(Box::new(recorder), 0);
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
