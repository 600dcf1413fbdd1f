//! Plays shots ahead on a clone of the solver. The computer's search runs 700,000 ticks in a turn,
//! which is too many for systems, so this calls the functions of the cloth and the pockets itself.

use super::{Event, POCKETS, Pieces, PoolPlugin, Record, Recorder, Sighting, pocket::Holes};
use crate::table::{BALLS, CUE_BALL, Layout, Shot, Table};
use bevy::{math::DVec2, prelude::*};
use bevy_physics_toy::{
    BallState, SolverCopy,
    prelude::*,
    solver::{self, BallHandle},
};

/// The behaviours that it allows for: those that it runs, and those that ask the same of every tick.
const ALLOWED_FOR: [BehaviourId; 11] = [
    CLOTH,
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
    holes: Option<Holes>,
    strikes: bool,
    tick: f64,
    left_out: Vec<BehaviourId>,
    /// Whether no gravity pulls along the table.
    pub(crate) is_level: bool,
}

/// A ball that is in play in a shot.
struct Rolling {
    handle: BallHandle,
    /// A game's own ball has none.
    number: Option<usize>,
    radius: f64,
    state: BallState,
    roll: Option<DVec2>,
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

        for ball in pieces.balls {
            forecast.remove::<Parked>(ball);
            forecast.insert(ball, Roll::default());
        }
        let tick = forecast.tick_seconds();
        let solver = forecast.into_solver();
        let cloth = world.get_resource::<Cloth>().filter(|_| behaviours.is_enabled(CLOTH));
        Some(Self {
            handles: pieces.balls.map(|ball| solver.handle(ball)),
            is_level: solver.world.gravity() == DVec2::ZERO,
            cloth: cloth.map(|&cloth| cloth.into()),
            holes: world.get_resource().copied().filter(|_| behaviours.is_enabled(POCKETS)),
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

    /// The behaviours that it cannot allow for.
    pub fn left_out(&self) -> &[BehaviourId] {
        &self.left_out
    }

    /// Plays a shot from rest to its end.
    pub fn play(&self, layout: &Layout, shot: &Shot) -> Record {
        self.watch(layout, shot, |_, _, _| true)
    }

    /// Plays a shot for as long as `goes_on` says so. After each tick, that gets the solver, the
    /// balls by number, and the events so far.
    pub fn watch(
        &self,
        layout: &Layout,
        shot: &Shot,
        mut goes_on: impl FnMut(&SolverCopy, &[Option<Sighting>; BALLS], &[Event]) -> bool,
    ) -> Record {
        let mut solver = self.solver.clone();
        let (mut rolling, mut seen) = self.set_up(&mut solver.world, layout, shot);
        let mut recorder = Recorder::new(self.pieces, *layout);
        loop {
            self.run_tick(&mut solver.world, &mut rolling, &mut seen);
            let hits = solver.hits().map(|hit| [hit.body, hit.other]);
            let contacts = solver.contacts_started().map(|contact| [contact.body, contact.other]);
            let is_over = recorder.tick(hits.chain(contacts), &seen);
            if !goes_on(&solver, &seen, recorder.events()) || is_over {
                return recorder.finish(&seen);
            }
        }
    }

    /// The first ball that a shot hits, and that ball just afterwards.
    pub fn first_hit(&self, layout: &Layout, shot: &Shot) -> Option<(u8, Sighting)> {
        let mut found = None;
        self.watch(layout, shot, |_, balls, events| {
            let hit = events
                .iter()
                .find_map(|event| if let Event::Hit(ball) = *event { Some(ball) } else { None });
            found = hit.and_then(|ball| Some((ball, balls[usize::from(ball)]?)));
            hit.is_none()
        });
        found
    }

    /// Puts the balls at rest where the layout has them, and strikes the cue ball.
    fn set_up(
        &self,
        world: &mut solver::World,
        layout: &Layout,
        shot: &Shot,
    ) -> (Vec<Rolling>, [Option<Sighting>; BALLS]) {
        let mut rolling = Vec::new();
        let mut seen = [None; BALLS];
        for handle in Vec::from_iter(world.handles()) {
            let Some(ball) = world.ball(handle) else { continue };
            let number = self.handles.iter().position(|&numbered| numbered == Some(handle));
            let mut state = ball.state();
            let mut roll = world.roll(handle);
            if let Some(number) = number {
                let centre = layout.0[number];
                state = BallState { position: centre.unwrap_or_default(), ..default() };
                seen[number] = Some(Sighting::of(state, DVec2::ZERO, centre.is_none()));
                if centre.is_none() {
                    world.remove_ball(handle);
                    continue;
                }
                if number == usize::from(CUE_BALL) && self.strikes {
                    let (velocity, new_roll, spin) = shot.stroke().launch(ball.radius, ball.mass);
                    state = BallState { velocity, spin, ..state };
                    roll = Some(new_roll);
                }
            }
            let ball = Rolling { handle, number, radius: ball.radius, state, roll };
            ball.hand_in(world);
            rolling.push(ball);
        }
        (rolling, seen)
    }

    fn run_tick(
        &self,
        world: &mut solver::World,
        rolling: &mut Vec<Rolling>,
        seen: &mut [Option<Sighting>; BALLS],
    ) {
        for ball in &mut *rolling {
            if ball.slow(self.cloth.as_ref(), self.tick) {
                ball.hand_in(world);
                ball.show(seen, false);
            }
        }
        world.step(self.tick);
        rolling.retain_mut(|ball| {
            let Some(state) = world.state(ball.handle) else { return false };
            if state == ball.state && ball.is_still() {
                return true;
            }
            ball.state = state;
            ball.roll = world.roll(ball.handle);
            if ball.slow(self.cloth.as_ref(), self.tick) && ball.is_still() {
                ball.hand_in(world);
            }
            let drops = self
                .holes
                .is_some_and(|holes| holes.swallow(ball.state.position, ball.state.velocity));
            if drops {
                world.remove_ball(ball.handle);
                ball.state = BallState { position: ball.state.position, ..default() };
                ball.roll = None;
            }
            ball.show(seen, drops);
            !drops
        });
    }
}

impl Rolling {
    fn is_still(&self) -> bool {
        self.state.velocity == DVec2::ZERO
            && self.state.spin == 0.0
            && self.roll.unwrap_or_default() == DVec2::ZERO
    }

    #[inline(always)]
    fn show(&self, seen: &mut [Option<Sighting>; BALLS], parked: bool) {
        if let Some(number) = self.number {
            seen[number] = Some(Sighting::of(self.state, self.roll.unwrap_or_default(), parked));
        }
    }

    /// For half a tick. Says whether anything changed.
    #[inline(always)]
    fn slow(&mut self, cloth: Option<&solver::Cloth>, tick: f64) -> bool {
        let on_cloth = cloth.zip(self.roll.as_mut());
        on_cloth
            .is_some_and(|(cloth, roll)| cloth.slow(0.5 * tick, self.radius, &mut self.state, roll))
    }

    /// A value that cannot be simulated leaves the ball as it was.
    #[inline(always)]
    fn hand_in(&self, world: &mut solver::World) {
        let _ = world.set_state(self.handle, self.state);
        let _ = self.roll.map(|roll| world.set_roll(self.handle, roll));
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
