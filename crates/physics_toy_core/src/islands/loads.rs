//! What the forces that the last tick left say about each ball.

use crate::{
    bodies::{Bodies, Body, Support, WallSet},
    common::{Level, Substep, larger, smaller},
    contacts::{
        PARTING_GAP, Pair, PartPairs, Peak, RESTING_LEVEL, Spring, WallPair, widest_near_gap,
    },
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
    /// The same for the force that it bears now, as far as it has borne that before.
    pub steady_stress: f64,
}

/// What is found among one part of the contacts.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(super) struct Loads {
    pub strains: Vec<Strain>,
    /// The resting pairs that bear no weight.
    idle: Vec<[u32; 2]>,
    /// Balls that need substeps, though no contact has said so.
    pub seeds: Vec<u32>,
    pub any_resting: bool,
}

impl Loads {
    pub fn clear(&mut self) {
        self.strains.clear();
        self.idle.clear();
        self.seeds.clear();
        self.any_resting = false;
    }

    /// Marks the balls that a part's constraints support. Each ball's `borne_at` gets a bit for each
    /// level at which one bears a weight. The slices start at the part's first slot.
    pub fn weigh(&mut self, part: &mut Part, bodies: &mut [Body], borne_at: &mut [u8], tick: f64) {
        let first = part.first;
        let most = STIFF_ENOUGH / Spring::compliance(RESTING_LEVEL, tick);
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
                let steady = smaller(force, batch.peaks[lane].force.into());
                let peak = batch.peaks[lane].after(force as f32, tick as f32);
                let is_strained =
                    (f64::from(peak.force) * inverse_mass > most * radius) & (weight > 0.0);
                batch.peaks[lane] = if is_strained { peak } else { Peak::default() };
                if is_strained | (level > RESTING_LEVEL) {
                    self.strains.push(Strain {
                        balls,
                        level,
                        stress: f64::from(peak.force) / radius,
                        steady_stress: steady / radius,
                    });
                }
                let bears = supports & (weight > 0.0);
                if !bears {
                    self.idle.push(balls);
                }
                self.any_resting |= bears;
                for end in ends.into_iter().filter(|_| supports) {
                    support(&mut bodies[end as usize], Support::Pile, weight);
                    borne_at[end as usize] |= u8::from(bears) << level;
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
        borne_at: &mut u8,
        tick: f64,
    ) {
        let steady_stress = smaller(pair.normal_force, pair.peak.force.into()) / body.radius;
        let peak = std::mem::take(&mut pair.peak).after(pair.normal_force as f32, tick as f32);
        let inverse_mass = body.motion.inverse_mass;
        let weight = body.weight();
        if pair.normal_force * inverse_mass > SUPPORTING_SHARE * weight {
            support(body, Support::Walls, pair.squeeze);
            self.any_resting |= weight > 0.0;
            *borne_at |= u8::from(weight > 0.0) << pair_level;
            let stress = f64::from(peak.force) / body.radius;
            let is_strained =
                stress * inverse_mass * Spring::compliance(RESTING_LEVEL, tick) > STIFF_ENOUGH;
            if is_strained {
                pair.peak = peak;
            }
            if is_strained || pair_level > RESTING_LEVEL {
                self.strains.push(Strain {
                    balls: [pair.ball; 2],
                    level: pair_level,
                    stress,
                    steady_stress,
                });
            }
        }
    }

    /// Looks at the pairs of balls that nothing bears, and marks each pair that may be near.
    pub fn find_seeds(
        &mut self,
        pairs: &mut PartPairs,
        (bodies, borne_at): (&Bodies, &[u8]),
        walls: &WallSet,
        strongest: f64,
        tick: f64,
    ) {
        let Self { idle, seeds, .. } = self;
        let whole = Substep::whole(tick);
        let is_free = |ball: u32| borne_at[ball as usize] == 0;
        let mut look_at = |pair: &mut Pair| {
            if !pair.balls.into_iter().all(is_free) {
                return pair.is_near = true;
            }
            let [a, b] = pair.balls.map(|ball| &bodies[ball]);
            pair.is_near = pair.is_within(bodies, |radii| {
                widest_near_gap(strongest, 0.5 * radii, &whole) + PARTING_GAP * radii
            });
            // With nothing to press them together, only pairs that overlap matter.
            let is_pressed = strongest > 0.0
                && (a.free_acceleration() != b.free_acceleration() || a.squeeze + b.squeeze > 0.0);
            if is_pressed || pair.is_near {
                let (proximity, closing_speed) = pair.measure(bodies);
                seeds
                    .extend(proximity.needs_substeps(closing_speed, tick).then_some(pair.balls[0]));
            }
        };
        idle.iter().for_each(|&balls| look_at(&mut Pair::new(balls)));
        for pairs in &mut pairs.of_balls {
            for pair in pairs {
                look_at(pair);
            }
        }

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
}

#[inline(always)]
pub(super) fn support(body: &mut Body, on: Support, squeeze: f64) {
    body.support = body.support.max(on);
    body.squeeze = larger(squeeze, body.squeeze.into()) as f32;
}
