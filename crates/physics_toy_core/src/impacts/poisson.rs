//! One round of an impact among blocks and joints, by Poisson's law.
//!
//! The least impulses that stop every point from closing are found first, with their friction and with
//! the joints held. Each then gives back its restitution's share. No round adds energy.

use crate::equations::{Clamp, Jacobian, Mover, Row, System};

/// Each row gives this share of its own response, so that rows which repeat each other share a load.
const SOFTNESS: f64 = 1e-12;

/// A speed that counts as none, as a share of the fastest.
const TOLERANCE: f64 = 1e-10;

/// Friction's limits follow the normal impulses, which follow the friction.
const FRICTION_PASSES: usize = 12;

/// Impulses that would give one body this many times the fastest speed only cancel each other: walls
/// are closing on something.
const CRUSHING: f64 = 1e9;

/// The multiplications that a direct solve may take: this many, and so many for each row.
const BASE_BUDGET: usize = 8000;
const BUDGET_A_ROW: usize = 40;

/// The rows of one manifold.
#[derive(Clone, Debug)]
struct Touch {
    points: std::ops::Range<usize>,
    restitution: f64,
    /// If it is above zero, the row after the points is its friction's.
    friction: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Poisson {
    pub system: System,
    touches: Vec<Touch>,
    /// By row: its whole impulse.
    pub impulses: Vec<f64>,
    /// By row: how far its rate was from its target.
    excesses: Vec<f64>,
    compressed: Vec<Mover>,
}

impl Poisson {
    pub fn clear(&mut self) {
        self.system.clear();
        self.touches.clear();
    }

    /// Adds a row whose rate may not change, or if it is a stop, may not rise. These come first.
    pub fn add_tie(&mut self, ends: [u32; 2], jacobian: Jacobian, is_stop: bool) {
        let mut row = Row { jacobian, ..Row::new(ends) };
        row.target = row.rate(&self.system.movers);
        if is_stop {
            row.target = row.target.max(0.0);
            row.bounds[1] = 0.0;
            row.clamp = Clamp::High;
        }
        self.system.rows.push(row);
    }

    /// Adds a manifold. Each Jacobian comes with the rate of the wall or the belt along it.
    pub fn add_touch(
        &mut self,
        ends: [u32; 2],
        points: impl Iterator<Item = (Jacobian, f64)>,
        slip: (Jacobian, f64),
        [restitution, friction]: [f64; 2],
    ) {
        let rows = &mut self.system.rows;
        let row = |(jacobian, target), bounds| Row { jacobian, target, bounds, ..Row::new(ends) };
        let first = rows.len();
        rows.extend(points.map(|point| row(point, [f64::NEG_INFINITY, 0.0])));
        self.touches.push(Touch { points: first..rows.len(), restitution, friction });
        rows.extend((friction > 0.0).then(|| Row { clamp: Clamp::High, ..row(slip, [0.0; 2]) }));
    }

    /// What each manifold has passed along its normal, in the order that they were added.
    pub fn normal_impulses(&self) -> impl Iterator<Item = f64> {
        self.touches.iter().map(|touch| -self.impulses[touch.points.clone()].iter().sum::<f64>())
    }

    /// `fastest` is the greatest closing speed. It fails if something is being crushed.
    pub fn solve(&mut self, fastest: f64) -> bool {
        let System { movers, rows, .. } = &mut self.system;
        self.excesses.clear();
        for row in rows {
            row.softness = SOFTNESS * row.response(movers);
            row.tolerance = TOLERANCE * fastest;
            self.excesses.push(row.rate(movers) - row.target);
        }
        self.system.plan(BASE_BUDGET + BUDGET_A_ROW * self.system.rows.len());
        for _ in 0..FRICTION_PASSES {
            self.system.solve();
            if !self.limit_friction() {
                break;
            }
        }
        let System { movers, rows, .. } = &self.system;
        if !rows.iter().all(|row| row.impulse.abs() * row.response(movers) < CRUSHING * fastest) {
            return false;
        }
        self.impulses.clear();
        self.impulses.extend(rows.iter().map(|row| row.impulse));
        if self.touches.iter().any(|touch| touch.restitution > 0.0) {
            self.expand();
        }
        true
    }

    /// Says whether that has changed any limit that matters.
    fn limit_friction(&mut self) -> bool {
        let mut any_changed = false;
        for touch in self.touches.iter().filter(|touch| touch.friction > 0.0) {
            let rows = &self.system.rows;
            let pressed: f64 = rows[touch.points.clone()].iter().map(|row| -row.impulse).sum();
            let grip = touch.friction * pressed.max(0.0);
            let Row { bounds: [_, old], impulse, clamp, .. } = rows[touch.points.end];
            let matters = clamp != Clamp::Free || impulse.abs() > grip;
            any_changed |= matters && (grip - old).abs() > 1e-4 * grip.max(old);
            self.system.set_bounds(touch.points.end, [-grip, grip]);
        }
        any_changed
    }

    fn expand(&mut self) {
        let Self { system, touches, impulses, excesses, compressed } = self;
        let mut lost = 0.0_f64;
        for (row, excess) in system.rows.iter_mut().zip(&mut *excesses) {
            let now = row.rate(&system.movers) - row.target;
            lost -= 0.5 * row.impulse * (*excess + now);
            *excess = now;
            row.impulse = 0.0;
        }
        for Touch { points, restitution, friction } in &*touches {
            let mut grip = 0.0;
            for point in points.clone() {
                let returned = restitution * impulses[point].min(0.0);
                system.set_bounds(point, [returned; 2]);
                grip -= friction * returned;
            }
            if *friction > 0.0 {
                system.set_bounds(points.end, [-grip, grip]);
            }
        }
        compressed.clone_from(&system.movers);
        system.solve();

        // With these impulses scaled by s, the energy rises by s·work + s²·curve.
        let mut work = 0.0;
        let mut curve = 0.0;
        for (row, excess) in system.rows.iter().zip(&*excesses) {
            work += row.impulse * excess;
            curve += 0.5 * row.impulse * (row.rate(&system.movers) - row.target - excess);
        }
        let scale = if work + curve > lost && curve > 0.0 {
            ((work * work + 4.0 * curve * lost.max(0.0)).sqrt() - work) / (2.0 * curve)
        } else {
            1.0
        };
        for (mover, before) in system.movers.iter_mut().zip(&*compressed) {
            mover.velocity = before.velocity.lerp(mover.velocity, scale);
            mover.spin = before.spin + (mover.spin - before.spin) * scale;
        }
        for (impulse, row) in impulses.iter_mut().zip(&system.rows) {
            *impulse += scale * row.impulse;
        }
    }
}
