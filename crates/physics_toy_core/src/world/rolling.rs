//! Steps of a world whose spheres are all on one cloth, for a search that has no time for more.

use super::World;
use crate::{
    bodies::{Body, Cloth, Details, VACANT},
    slate::Hop,
};
use glam::DVec2;
use smallvec::SmallVec;

/// A sliding sphere's path bends, and a caller sees only where a stretch ends. So one is at most this many steps.
const MOST_SLIDING_STEPS: u32 = 32;

/// How [`World::roll_on`] takes its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    /// One by one, to the same bits as any others.
    Exact,
    /// All at once, which differs only by rounding.
    Leap,
}

#[inline(always)]
fn slow(cloth: &Cloth, seconds: f64, body: &mut Body, details: &mut Details) {
    let mut state = body.state();
    if details.is_sphere && cloth.slow(seconds, body.radius, &mut state, &mut details.sphere.roll) {
        body.set_state(state);
    }
}

impl World {
    /// A step, with the cloth acting for half of it on either side, on each sphere that is not off it.
    pub fn step_on(&mut self, cloth: &Cloth, seconds: f64) {
        self.slow_spheres(cloth, 0.5 * seconds);
        self.step(seconds);
        self.slow_spheres(cloth, 0.5 * seconds);
    }

    fn slow_spheres(&mut self, cloth: &Cloth, seconds: f64) {
        if self.sleep.count() == 0 {
            for (body, details) in self.bodies.all.iter_mut().zip(&mut self.bodies.details) {
                if self.hopping.count == 0 || self.hopping.hop(details.handle) == Hop::default() {
                    slow(cloth, seconds, body, details);
                }
            }
            return;
        }
        // A sleeper must be told of a change, so that it wakes.
        for handle in Vec::from_iter(self.handles()) {
            if let Some((&(mut body), &(mut details))) =
                self.find(handle).filter(|_| self.hop(handle) == Hop::default())
            {
                slow(cloth, seconds, &mut body, &mut details);
                // The cloth leaves values sound.
                let _ = self.set_state(handle, body.state());
                let _ = self.roll(handle).map(|_| self.set_roll(handle, details.sphere.roll));
            }
        }
    }

    /// Takes up to `most` steps as [`Self::step_on`] would, while it is sure that nothing can happen in them,
    /// and some ball still moves. Returns how many, which may be none. Their report is empty.
    pub fn roll_on(&mut self, cloth: &Cloth, seconds: f64, most: u32, stride: Stride) -> u32 {
        if !(self.is_calm_for(seconds) && self.hopping.is_idle()) {
            return 0;
        }
        let mut steps = most;
        let mut strongest = 0.0_f64;
        let mut any_moves = false;
        for slot in self.bodies.slots() {
            let (body, details) = (&self.bodies[slot], self.bodies.details(slot));
            let speed = body.motion.velocity.length();
            let slip = (body.motion.velocity + details.sphere.roll.perp() * body.radius).length();
            // In one stretch no ball begins to roll or comes to a stop, so its acceleration is steady.
            let (acceleration, lasts) = match details.is_sphere {
                _ if speed == 0.0 && slip == 0.0 => continue,
                false => (0.0, f64::INFINITY),
                true if slip > 1e-9 * speed => {
                    steps = steps.min(MOST_SLIDING_STEPS);
                    (cloth.sliding, slip / (3.5 * cloth.sliding))
                }
                true => (cloth.rolling, speed / cloth.rolling),
            };
            any_moves = true;
            strongest = strongest.max(acceleration);
            steps = steps.min((lasts / seconds) as u32);
        }
        if steps < 2 || !any_moves {
            return 0;
        }
        let steps = (self.clear_seconds(f64::from(steps) * seconds, strongest, seconds) / seconds
            + 1e-9) as u32;
        if steps < 2 {
            return 0;
        }
        let (count, length) = if stride == Stride::Exact {
            (steps, seconds)
        } else {
            (1, f64::from(steps) * seconds)
        };
        self.roll_all(cloth, length, count);
        self.steps += u64::from(steps);
        self.report.clear();
        self.coast_from_here();
        steps
    }

    fn roll_all(&mut self, cloth: &Cloth, seconds: f64, steps: u32) {
        let is_still = |body: &Body, details: &Details| {
            body.motion.velocity == DVec2::ZERO
                && body.spin == 0.0
                && details.sphere.roll == DVec2::ZERO
        };
        let balls = self.bodies.all.iter_mut().zip(&mut self.bodies.details);
        let mut moving: SmallVec<[_; 24]> = balls
            .filter(|(body, details)| body.level != VACANT && !is_still(body, details))
            .collect();
        // The balls take turns, so that the processor can work on several at once.
        for _ in 0..steps {
            for (body, details) in &mut moving {
                slow(cloth, 0.5 * seconds, body, details);
                body.coast(details, seconds);
            }
            moving.iter_mut().for_each(|(body, details)| slow(cloth, 0.5 * seconds, body, details));
        }
    }
}
