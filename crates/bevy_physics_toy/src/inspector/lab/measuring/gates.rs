//! Gates, which time each body whose centre passes through them.

use super::precise;
use crate::{
    common::serial::Serial,
    components::{BodyState, Parked},
    inspector::lab::{
        run::{self, Run},
        set_up::things,
    },
};
use bevy::{math::DVec2, prelude::*};

/// A gate keeps its first so many.
pub const MOST_PASSES: usize = 500;

pub struct Gate {
    ends: [DVec2; 2],
    /// In order of time.
    pub passes: Vec<Pass>,
}

pub struct Pass {
    pub seconds: f64,
    body: Serial,
    pub name: String,
    pub speed: f64,
    /// Whether it went to the gate's left, as seen from its first end.
    is_leftward: bool,
}

impl Gate {
    pub fn new(ends: [DVec2; 2]) -> Self {
        Self { ends, passes: Vec::new() }
    }

    /// Call it after a tick.
    pub fn watch(&mut self, world: &World) {
        let Some(mut bodies) =
            world.try_query_filtered::<(Entity, &Serial, &BodyState), Without<Parked>>()
        else {
            return;
        };
        let now = run::seconds(world);
        let tick = run::tick_seconds(world);
        let earlier = self.passes.len();
        for (entity, &body, state) in bodies.iter(world) {
            if let Some((ago, velocity, is_leftward)) =
                self.crossing(state, tick).filter(|_| self.passes.len() < MOST_PASSES)
            {
                let known = self.passes.iter().rfind(|pass| pass.body == body);
                let name =
                    known.map_or_else(|| things::label(world, entity), |pass| pass.name.clone());
                self.passes.push(Pass {
                    seconds: now - ago,
                    body,
                    name,
                    speed: velocity.length(),
                    is_leftward,
                });
            }
        }
        self.passes[earlier..].sort_by(|one, other| {
            one.seconds.total_cmp(&other.seconds).then(one.body.cmp(&other.body))
        });
    }

    /// How long ago it passed, its velocity then, and its way. Through a tick it is taken to follow the
    /// parabola that has its two places and its last velocity.
    fn crossing(&self, state: &BodyState, tick: f64) -> Option<(f64, DVec2, bool)> {
        let [from, to] = self.ends;
        let is_left = |point: DVec2| (to - from).perp_dot(point - from) > 0.0;
        let is_leftward = is_left(state.position);
        if is_left(state.previous) == is_leftward {
            return None;
        }
        let acceleration =
            2.0 * (state.previous - state.position + state.velocity * tick) / (tick * tick);
        let place = |ago: f64| state.position - (state.velocity - 0.5 * acceleration * ago) * ago;
        let [ago, _] = (0..48).fold([0.0, tick], |[late, early]: [f64; 2], _| {
            let middle = late.midpoint(early);
            if is_left(place(middle)) == is_leftward { [middle, early] } else { [late, middle] }
        });
        let along = (place(ago) - from).dot(to - from) / from.distance_squared(to);
        (0.0..=1.0)
            .contains(&along)
            .then(|| (ago, state.velocity - acceleration * ago, is_leftward))
    }

    /// The mean time between the passes that the last body made the same way as its last, and how many such times there are.
    pub fn period(&self) -> Option<(f64, usize)> {
        let last = self.passes.last()?;
        let alike = || {
            self.passes
                .iter()
                .filter(|pass| pass.body == last.body && pass.is_leftward == last.is_leftward)
        };
        let count = alike().count() - 1;
        (count > 0).then_some(((last.seconds - alike().next()?.seconds) / count as f64, count))
    }

    /// How long the first body that went on to this gate took from the other.
    pub fn time_from(&self, other: &Self) -> Option<f64> {
        other.passes.iter().find_map(|start| {
            let end = self
                .passes
                .iter()
                .find(|pass| pass.body == start.body && pass.seconds > start.seconds)?;
            Some(end.seconds - start.seconds)
        })
    }

    /// The one thing that is most worth knowing.
    pub fn summary(&self) -> Option<String> {
        let period = self.period().map(|(period, _)| format!("period {} s", precise(period)));
        period.or_else(|| Some(format!("passed at {} s", precise(self.passes.last()?.seconds))))
    }
}

pub fn summaries(world: &World) -> impl Iterator<Item = String> {
    let gates = world.resource::<Run>().records.gates.iter().zip(1..);
    gates.filter_map(|(gate, number)| Some(format!("Gate {number}: {}.", gate.summary()?)))
}
