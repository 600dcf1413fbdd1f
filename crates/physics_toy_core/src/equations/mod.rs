//! Linear equations in the impulses between bodies, each impulse within bounds.
//!
//! They are solved directly where that is cheap, as it is for any chain or tree. So no mass ratio
//! slows them down.

mod factor;
mod row;

use factor::Factor;
pub(crate) use row::{Clamp, Jacobian, Mover, Row, WORLD};

/// Rows change their clamps all at once for this many solves, and then one at a time, which cannot cycle.
const BOLD_SOLVES: usize = 8;

/// A rope of many links can go taut one at a time. This bounds the solves beyond those.
const MOST_CAREFUL_SOLVES: usize = 48;

/// The sweeps that stand in for a direct solve.
const SWEEPS: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct System {
    /// The first is the [`WORLD`].
    pub movers: Vec<Mover>,
    pub rows: Vec<Row>,
    factor: Factor,
    is_direct: bool,
    is_factored: bool,
    changes: Vec<f64>,
}

impl System {
    pub fn clear(&mut self) {
        self.movers.clear();
        self.movers.push(Mover::default());
        self.rows.clear();
    }

    /// Call whenever rows have come or gone. Says whether they will be solved directly, which they
    /// are if that takes at most `budget` multiplications.
    pub fn plan(&mut self, budget: usize) -> bool {
        self.is_direct = self.factor.plan(&self.rows, self.movers.len(), budget);
        self.is_factored = false;
        self.is_direct
    }

    /// Call whenever a mass, or a row's Jacobian or softness, has changed.
    pub fn forget_factor(&mut self) {
        self.is_factored = false;
    }

    /// Keeps a row within these bounds from now on.
    #[inline(always)]
    pub fn set_bounds(&mut self, index: usize, bounds: [f64; 2]) {
        let row = &mut self.rows[index];
        let was_free = row.clamp == Clamp::Free;
        row.set_bounds(bounds);
        self.is_factored &= was_free == (row.clamp == Clamp::Free);
    }

    /// Whether every row is within its tolerance.
    pub fn is_solved(&self) -> bool {
        self.rows.iter().all(|row| row.is_solved(&self.movers))
    }

    /// Changes the impulses until each row meets its target or is at a bound. Says whether it could.
    pub fn solve(&mut self) -> bool {
        if self.is_direct {
            if self.solve_within(BOLD_SOLVES + (2 * self.rows.len()).min(MOST_CAREFUL_SOLVES)) {
                return true;
            }
            for row in &mut self.rows {
                row.set_impulse(row.bounded(row.impulse), &mut self.movers);
            }
        }
        (0..SWEEPS).for_each(|_| self.sweep());
        false
    }

    /// The same for rows that are solved directly. If it cannot, it leaves the impulses with no meaning.
    pub fn solve_within(&mut self, solves: usize) -> bool {
        (0..solves).any(|count| {
            self.solve_free_rows();
            !self.change_clamps(count < BOLD_SOLVES)
        })
    }

    /// Solves each row in turn, as if it were the only one.
    pub fn sweep(&mut self) {
        self.rows.iter_mut().for_each(|row| row.iterate(&mut self.movers));
        self.is_factored = false;
    }

    fn solve_free_rows(&mut self) {
        let Self { movers, rows, factor, changes, .. } = self;
        for row in &mut *rows {
            if let Some(bound) = row.bound() {
                row.set_impulse(bound, movers);
            }
        }
        if !std::mem::replace(&mut self.is_factored, true) {
            factor.compute(rows, movers);
        }
        changes.clear();
        changes.extend(rows.iter().map(|row| row.shortfall(movers)));
        factor.solve(changes);
        for (row, &change) in rows.iter_mut().zip(&*changes) {
            row.set_impulse(row.impulse + change, movers);
        }
    }

    /// Clamps the rows that have passed a bound, and frees those that want to leave one.
    fn change_clamps(&mut self, all_at_once: bool) -> bool {
        let mut any = false;
        for row in self.rows.iter_mut().rev() {
            let wanted = row.wanted_clamp(&self.movers);
            if std::mem::replace(&mut row.clamp, wanted) != wanted {
                any = true;
                if !all_at_once {
                    break;
                }
            }
        }
        self.is_factored &= !any;
        any
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::DVec2;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    #[test]
    fn a_direct_solve_meets_every_row_of_random_graphs_with_bounds() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut system = System::default();
        for count in (2..40).cycle().take(400) {
            let mut random = || rng.random_range(-1.0..1.0);
            system.clear();
            system.movers.extend((0..count).map(|_| Mover {
                velocity: DVec2::new(random(), random()),
                spin: random(),
                inverse_mass: libm::exp10(random()),
                inverse_inertia: libm::exp10(random()),
            }));
            for index in 0..3 * count / 2 {
                let one = 1 + index % count;
                let another = (one + 1 + (random().abs() * f64::from(count)) as u32) % (count + 1);
                let linear = DVec2::new(random(), random());
                let jacobian =
                    Jacobian { linear: [linear, -linear], angular: [random(), random()] };
                let mut row = Row { jacobian, tolerance: 1e-8, ..Row::new([one, another]) };
                row.softness = 1e-9;
                row.set_bounds([[0.0, 0.3], [f64::MIN, 0.0], Row::UNBOUNDED][index as usize % 3]);
                system.rows.push(row);
            }
            assert!(system.plan(usize::MAX));
            assert!(system.solve() && system.is_solved());
            assert!(system.rows.iter().all(|row| row.impulse == row.bounded(row.impulse)));
        }
    }
}
