//! What the forces that the last tick left say about each ball.

use super::RESTING_LEVEL;
use crate::{
    bodies::{Bodies, Body, Support, WallSet},
    common::{Level, Substep, larger},
    contacts::{Pair, PartPairs, Peak, SPRING_ANGLE, WallPair, widest_near_gap},
    solver::{Part, SUPPORTING_SHARE},
};

/// A spring that gives by less than this many radii is stiff enough.
pub(super) const STIFF_ENOUGH: f64 = 0.024;

/// A contact whose load may call for more than the fewest substeps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strain {
    /// Two balls, or one twice.
    pub balls: [u32; 2],
    pub level: Level,
    /// Its peak force over its smaller radius.
    pub stress: f64,
}

/// How far a spring gives at this level, in radii, for each unit of stress and of inverse mass.
pub(super) fn compliance(level: Level, tick: f64) -> f64 {
    let substep = Substep::nth(0, level, tick).length / SPRING_ANGLE;
    substep * substep
}

/// What is found among one part of the contacts.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(super) struct Loads {
    pub strains: Vec<Strain>,
    /// The resting pairs that do not put their balls at the resting level.
    pub idle: Vec<[u32; 2]>,
    /// Pairs with a ball that no contact has put at the resting level.
    pub links: Vec<[u32; 2]>,
    /// Balls that need substeps, though no contact has said so.
    pub seeds: Vec<u32>,
    pub any_resting: bool,
}

impl Loads {
    pub fn clear(&mut self) {
        self.strains.clear();
        self.idle.clear();
        self.links.clear();
        self.seeds.clear();
        self.any_resting = false;
    }

    /// Marks the balls that a part's constraints support. The slices start at its first slot.
    pub fn weigh(&mut self, part: &mut Part, bodies: &mut [Body], levels: &mut [Level], tick: f64) {
        let first = part.first;
        let most = STIFF_ENOUGH / compliance(RESTING_LEVEL, tick);
        part.visit(|level, batch| {
            for lane in batch.lanes() {
                let ends = batch.ends(lane);
                let balls = ends.map(|end| first + end);
                let [a, b] = ends.map(|end| &bodies[end as usize]);
                let force = batch.normal_force(lane);
                let inverse_mass = a.motion.inverse_mass + b.motion.inverse_mass;
                let weight = larger(a.weight(), b.weight());
                let radius = a.radius.min(b.radius);
                let supports = force * inverse_mass > SUPPORTING_SHARE * weight;
                let peak = batch.peaks[lane].after(force as f32, tick as f32);
                let is_strained =
                    (f64::from(peak.force) * inverse_mass > most * radius) & (weight > 0.0);
                batch.peaks[lane] = if is_strained { peak } else { Peak::default() };
                if is_strained | (level > RESTING_LEVEL) {
                    self.strains.push(Strain {
                        balls,
                        level,
                        stress: f64::from(peak.force) / radius,
                    });
                }
                if !(supports & (weight > 0.0)) {
                    self.idle.push(balls);
                }
                for end in ends.into_iter().filter(|_| supports) {
                    let level = &mut levels[end as usize];
                    self.support(&mut bodies[end as usize], level, Support::Pile, weight, weight);
                }
            }
            0
        });
    }

    /// The same for a contact with a wall, which has just been measured if it bears a force.
    pub fn weigh_wall(
        &mut self,
        (pair, pair_level): (&mut WallPair, Level),
        body: &mut Body,
        level: &mut Level,
        tick: f64,
    ) {
        let peak = std::mem::take(&mut pair.peak).after(pair.normal_force as f32, tick as f32);
        let inverse_mass = body.motion.inverse_mass;
        let weight = body.weight();
        if pair.normal_force * inverse_mass > SUPPORTING_SHARE * weight {
            self.support(body, level, Support::Walls, weight, pair.squeeze);
            let stress = f64::from(peak.force) / body.radius;
            let is_strained =
                stress * inverse_mass * compliance(RESTING_LEVEL, tick) > STIFF_ENOUGH;
            if is_strained {
                pair.peak = peak;
            }
            if is_strained || pair_level > RESTING_LEVEL {
                self.strains.push(Strain { balls: [pair.ball; 2], level: pair_level, stress });
            }
        }
    }

    /// Looks at the pairs of balls that are not at the resting level by their loads.
    pub fn find_seeds(
        &mut self,
        pairs: &mut PartPairs,
        (bodies, levels): (&Bodies, &[Level]),
        walls: &WallSet,
        strongest: f64,
        tick: f64,
    ) {
        let Self { idle, links, seeds, .. } = self;
        let is_free = |ball: u32| levels[ball as usize] == 0;
        let mut look_at = |balls: [u32; 2]| {
            match balls.map(is_free) {
                [false, false] => return,
                [true, true] => {}
                _ => return links.push(balls),
            }
            links.push(balls);
            let mut pair = Pair::new(balls);
            let [a, b] = balls.map(|ball| &bodies[ball]);
            // With nothing to press them together, only pairs that overlap matter.
            let is_pressed = strongest > 0.0
                && (a.free_acceleration() != b.free_acceleration() || a.squeeze + b.squeeze > 0.0);
            if is_pressed || pair.is_within(bodies, |_| 0.0) {
                let (proximity, closing_speed) = pair.measure(bodies);
                seeds.extend(proximity.needs_substeps(closing_speed, tick).then_some(balls[0]));
            }
        };
        idle.iter().copied().for_each(&mut look_at);
        pairs.of_balls.iter().flatten().for_each(|pair| look_at(pair.balls));

        let whole = Substep::whole(tick);
        for pair in pairs.on_walls.iter_mut().flatten().filter(|pair| is_free(pair.ball)) {
            let body = &bodies[pair.ball];
            let travel = body.motion.velocity.abs().element_sum() * tick;
            let reach = travel + widest_near_gap(strongest, body.radius, &whole);
            if !pair.is_clear(body.position, reach, walls)
                && let Some((proximity, closing_speed)) = pair.measure(bodies, walls, &whole)
                && proximity.needs_substeps(closing_speed, tick)
            {
                seeds.push(pair.ball);
            }
        }
    }

    #[inline(always)]
    fn support(
        &mut self,
        body: &mut Body,
        level: &mut Level,
        on: Support,
        weight: f64,
        squeeze: f64,
    ) {
        body.support = body.support.max(on);
        body.squeeze = larger(squeeze, body.squeeze.into()) as f32;
        if weight > 0.0 {
            body.level = RESTING_LEVEL;
            *level = RESTING_LEVEL;
            self.any_resting = true;
        }
    }
}
