//! Plays shots ahead on a clone of the solver. The computer's search plays thousands in a turn, which is
//! too many for systems, so this has the solver apply the cloth, and takes fallen balls away itself.

use super::{Event, Pieces, PoolPlugin, Record, Recorder, Sighting, record::CREEP};
use crate::table::{BALLS, Layout, Shot, Table};
use bevy::{math::DVec2, prelude::*};
use bevy_physics_toy::{
    BallState, SolverCopy,
    prelude::*,
    solver::{self, BallHandle, Stride},
};
use std::sync::OnceLock;

/// By number. A ball that the table does not have, or that has been despawned, is missing.
pub type Balls = [Option<Sighting>; BALLS];

/// A search takes a ball for potted once it begins to drop at less than this, in metres a second.
const SURE_TO_DROP: f64 = 2.0;

/// The behaviours that it allows for: those that it runs, and those that ask the same of every tick.
const ALLOWED_FOR: [BehaviourId; 12] = [
    CLOTH,
    JUMPS,
    POCKETS,
    CUE_SHOT,
    GRAVITY,
    DRAG,
    WALLS,
    CIRCLE_COLLISION,
    MIRROR_BOUNCE,
    SENSORS,
    SLEEP,
    CLOUDS,
];

/// Plays any shot from any layout to the same bits as the real table would.
#[derive(Clone)]
pub struct Simulator {
    solver: SolverCopy,
    pub(crate) pieces: Pieces,
    /// By number.
    handles: [Option<BallHandle>; BALLS],
    /// Each is there if its behaviour is on.
    cloth: Option<solver::Cloth>,
    /// If balls are gone as soon as they are over a pocket.
    flat_pockets: Option<TableTop>,
    strikes: bool,
    tick: f64,
    left_out: Vec<BehaviourId>,
    /// Whether no gravity pulls along the table.
    pub(crate) is_level: bool,
}

/// How a shot is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    EveryTick,
    /// Ticks in which nothing can happen go unseen.
    Skipping,
    /// They are taken all at once, and a ball that is sure to drop is not followed down. It is not exact.
    Leaping,
}

/// The cue ball's first hit in a shot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The ball that it hit.
    pub ball: u8,
    /// A unit vector along the line of centres, toward that.
    pub normal: DVec2,
    /// The cue ball's velocity just before.
    pub coming: DVec2,
    /// The other's just after.
    pub sent: DVec2,
}

/// A ball that is in play in a shot.
struct Rolling {
    handle: BallHandle,
    /// A game's own ball has none.
    number: Option<usize>,
    radius: f64,
}

impl Simulator {
    /// A copy of a table as it is in a world, with whatever the inspector has done to it.
    pub fn of(world: &mut World, pieces: Pieces) -> Option<Self> {
        let mut forecast = Forecast::of(world)?;
        let behaviours = world.get_resource::<Behaviours>()?;
        let others = behaviours
            .iter()
            .filter(|behaviour| behaviour.is_enabled() && !ALLOWED_FOR.contains(&behaviour.id()));
        others.clone().for_each(|behaviour| forecast.switch(behaviour.id(), false));
        let at_work = others
            .filter(|behaviour| behaviour.is_needed(world) && has_work(behaviour.id(), world));
        let left_out = at_work.map(Behaviour::id).collect();

        for ball in pieces.balls.into_iter().take(pieces.table.ball_count().into()) {
            forecast.remove::<Parked>(ball);
            forecast.insert(ball, Roll::default());
            forecast.insert(ball, Hop::default());
        }
        let tick = forecast.tick_seconds();
        let solver = forecast.into_solver();
        let cloth = world.get_resource::<Cloth>().filter(|_| behaviours.is_enabled(CLOTH));
        Some(Self {
            handles: pieces.balls.map(|ball| solver.handle(ball)),
            is_level: solver.world.gravity() == DVec2::ZERO,
            cloth: cloth.map(|&cloth| cloth.into()),
            flat_pockets: world
                .get_resource()
                .cloned()
                .filter(|_| behaviours.is_enabled(POCKETS) && solver.world.slate().is_none()),
            strikes: behaviours.is_enabled(CUE_SHOT),
            solver,
            pieces,
            tick,
            left_out,
        })
    }

    /// A table as it comes.
    pub fn standard(table: Table) -> Self {
        let mut app = App::new();
        app.add_plugins((PhysicsToyPlugin::default(), PoolPlugin));
        let pieces = Pieces::spawn(app.world_mut(), table);
        Self::of(app.world_mut(), pieces).expect("the app has the plugin and a tick rate")
    }

    /// As [`Self::standard`], but it is made only once.
    pub fn shared(table: Table) -> &'static Self {
        static MADE: [OnceLock<Simulator>; Table::ALL.len()] = [const { OnceLock::new() }; _];
        MADE[table as usize].get_or_init(|| Self::standard(table))
    }

    /// The behaviours that it cannot allow for.
    pub fn left_out(&self) -> &[BehaviourId] {
        &self.left_out
    }

    /// Plays a shot from rest to its end.
    pub fn play(&self, layout: &Layout, shot: &Shot) -> Record {
        self.trace(layout, shot, |_, _, _| true)
    }

    /// Plays a shot for as long as `goes_on` says so. After each tick, that gets the solver, the
    /// balls, and the events so far.
    pub fn watch(
        &self,
        layout: &Layout,
        shot: &Shot,
        goes_on: impl FnMut(&SolverCopy, &Balls, &[Event]) -> bool,
    ) -> Record {
        self.run(layout, shot, Pace::EveryTick, goes_on)
    }

    /// As [`Self::watch`], but it passes over ticks in which the balls only roll on, nearly straight.
    pub fn trace(
        &self,
        layout: &Layout,
        shot: &Shot,
        goes_on: impl FnMut(&SolverCopy, &Balls, &[Event]) -> bool,
    ) -> Record {
        self.run(layout, shot, Pace::Skipping, goes_on)
    }

    pub(crate) fn run(
        &self,
        layout: &Layout,
        shot: &Shot,
        pace: Pace,
        mut goes_on: impl FnMut(&SolverCopy, &Balls, &[Event]) -> bool,
    ) -> Record {
        let mut solver = self.solver.clone();
        let (mut rolling, mut seen) = self.set_up(&mut solver.world, layout, shot);
        let mut recorder = Recorder::new(self.pieces, *layout, shot.ball);
        // On a cloth that is too slick, a ball could creep for long enough to end the shot.
        let is_plain = |cloth: &&solver::Cloth| {
            cloth.rolling.min(cloth.sliding) > 2.0 * CREEP && self.flat_pockets.is_none()
        };
        let skipping = self.cloth.as_ref().filter(is_plain).filter(|_| pace != Pace::EveryTick);
        let stride = if pace == Pace::Leaping { Stride::Leap } else { Stride::Exact };
        loop {
            let world = &mut solver.world;
            match skipping
                .map_or(0, |cloth| world.roll_on(cloth, self.tick, recorder.ticks_left(), stride))
            {
                0 if let Some(cloth) = &self.cloth => world.step_on(cloth, self.tick),
                0 => world.step(self.tick),
                ticks => recorder.skip(ticks - 1),
            }
            self.look(world, &mut rolling, &mut seen, pace);
            let hits = solver.hits().map(|hit| [hit.body, hit.other]);
            let contacts = solver.contacts_started().map(|contact| [contact.body, contact.other]);
            let is_over = recorder.tick(hits.chain(contacts), &seen);
            if !goes_on(&solver, &seen, recorder.events()) || is_over {
                return recorder.finish(&seen);
            }
        }
    }

    /// The cue ball's first hit, unless it comes after more than so many rails.
    pub fn first_contact(
        &self,
        layout: &Layout,
        shot: &Shot,
        most_rails: usize,
    ) -> Option<Contact> {
        let mut found = None;
        self.run(layout, shot, Pace::Leaping, |solver, balls, events| {
            found = solver.hits().find_map(|hit| {
                let (side, ball) =
                    match [hit.body, hit.other].map(|ball| self.pieces.number_of(ball)) {
                        [Some(first), Some(second)] if first == shot.ball => (0, second),
                        [Some(first), Some(second)] if second == shot.ball => (1, first),
                        _ => return None,
                    };
                let normal = hit.normal.as_dvec2() * if side == 0 { 1.0 } else { -1.0 };
                Some(Contact {
                    ball,
                    normal,
                    coming: hit.before[side].into(),
                    sent: balls[usize::from(ball)]?.velocity,
                })
            });
            found.is_none()
                && events.iter().filter(|event| matches!(event, Event::Rail(_))).count()
                    <= most_rails
        });
        found
    }

    /// Puts the balls at rest where the layout has them, and strikes the cue ball. A value that cannot be
    /// simulated leaves a ball as it was.
    fn set_up(
        &self,
        world: &mut solver::World,
        layout: &Layout,
        shot: &Shot,
    ) -> (Vec<Rolling>, Balls) {
        let mut rolling = Vec::new();
        let mut seen = [None; BALLS];
        for handle in Vec::from_iter(world.handles()) {
            let Some(ball) = world.ball(handle) else { continue };
            let number = self.handles.iter().position(|&numbered| numbered == Some(handle));
            if let Some(number) = number {
                let Some(position) = layout.0[number] else {
                    seen[number] = Some(Sighting { parked: true, ..default() });
                    world.remove_ball(handle);
                    continue;
                };
                let is_struck = number == usize::from(shot.ball) && self.strikes;
                let Blow { velocity, spin } = if is_struck {
                    shot.stroke(self.pieces.table).blow(ball.radius, ball.mass)
                } else {
                    default()
                };
                let _ = world.set_state(
                    handle,
                    BallState { position, velocity: velocity.truncate(), spin: spin.z },
                );
                let _ = world.set_roll(handle, spin.truncate());
                let _ = world.set_hop(handle, solver::Hop { height: 0.0, climb: velocity.z });
            }
            rolling.push(Rolling { handle, number, radius: ball.radius });
        }
        (rolling, seen)
    }

    /// Notes where the balls are, and takes away those that have dropped.
    fn look(
        &self,
        world: &mut solver::World,
        rolling: &mut Vec<Rolling>,
        seen: &mut Balls,
        pace: Pace,
    ) {
        rolling.retain(|&Rolling { handle, number, radius }| {
            let Some(BallState { position: centre, velocity, spin }) = world.state(handle) else {
                return false;
            };
            let roll = world.roll(handle);
            let hop = world.hop(handle);
            let is_sure = || {
                pace == Pace::Leaping
                    && velocity.length() < SURE_TO_DROP
                    && self.pieces.table.pocket_under(centre).is_some()
            };
            let is_swallowed = |top: &TableTop| {
                roll.is_some() && velocity != DVec2::ZERO && top.pocket_under(centre).is_some()
            };
            let parked = hop.height < 0.0 && (hop.is_gone(radius) || is_sure())
                || self.flat_pockets.as_ref().is_some_and(is_swallowed);
            if parked {
                world.remove_ball(handle);
            }
            if let Some(number) = number {
                let moving = Sighting {
                    centre,
                    velocity,
                    roll: roll.unwrap_or_default(),
                    spin,
                    hop: hop.into(),
                    parked,
                };
                seen[number] =
                    Some(if parked { Sighting { centre, parked, ..default() } } else { moving });
            }
            !parked
        });
    }
}

/// These behaviours count as needed in any world, but do nothing in most.
fn has_work(behaviour: BehaviourId, world: &World) -> bool {
    fn any<C: Component>(world: &World, test: impl Fn(&C) -> bool) -> bool {
        let query = world.try_query_filtered::<&C, Or<(With<Wall>, With<Chain>)>>();
        query.is_some_and(|mut query| query.iter(world).any(test))
    }
    fn exists<C: Component>(world: &World) -> bool {
        world.try_query::<&C>().is_some_and(|mut query| query.iter(world).next().is_some())
    }
    match behaviour {
        FIREWORK => exists::<Launcher>(world) || exists::<Rocket>(world),
        LIFESPAN => exists::<Lifespan>(world),
        MOVING_WALLS => {
            any(world, |velocity: &Velocity| velocity.0 != Vec2::ZERO)
                || any(world, |spin: &Spin| spin.0 != 0.0)
                || exists::<SlideTo>(world)
                || exists::<TurnTo>(world)
        }
        _ => true,
    }
}
