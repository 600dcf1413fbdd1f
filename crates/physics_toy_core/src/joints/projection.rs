//! Brings an exact assembly's poses, or its velocities, to what its joints allow, by the least change.

use super::{
    assembly::{Assembly, Bond},
    laws::Law,
    rattle::Scratch,
};
use crate::{
    equations::{Clamp, Row},
    geometry::heading,
};

/// A joint is broken open if its error is more than this share of its size. Any less is mended as its
/// bodies move.
const OPEN: f64 = 1e-3;

/// The same for one in a loop that bears a force, and so gives a little.
const OPEN_UNDER_LOAD: f64 = 0.05;

/// Mending ends when no error is more than this share.
const WHOLE: f64 = 1e-9;

const MOST_ITERATIONS: u32 = 60;

/// The most radians that any body, or any joint, turns in an iteration.
const GREATEST_TURN: f64 = 0.4;

/// Joints are left out one at a time up to this many, and then all that are open together.
const MOST_SINGLED_OUT: usize = 8;

impl Bond {
    /// Its error as a share of its size, if it allows none.
    fn opening(&self) -> f64 {
        match self.law {
            Some(Law::Hard) => self.error.abs() / self.scale,
            Some(Law::Stop) => self.error.max(0.0) / self.scale,
            _ => 0.0,
        }
    }
}

impl Assembly {
    fn widest_opening(&self) -> f64 {
        // A NaN counts as the widest.
        self.bonds.iter().map(Bond::opening).max_by(f64::total_cmp).unwrap_or(0.0)
    }

    /// The rows must be linearised.
    pub fn is_open(&self) -> bool {
        let is_open = |bond: &Bond| {
            let most = if self.has_loops && bond.force != 0.0 { OPEN_UNDER_LOAD } else { OPEN };
            bond.opening() > most
        };
        self.bonds.iter().any(is_open)
    }

    /// Moves the poses until every joint is whole. Where that cannot be, it leaves out the latest of
    /// the joints at fault, and gives each to `blame`. It leaves the movers with no meaning.
    pub fn close_joints(&mut self, tick: f64, scratch: &mut Scratch, mut blame: impl FnMut(u32)) {
        // With true masses, a light link would be thrown about to spare a heavy load a short way.
        for mover in &mut self.system.movers[1..] {
            mover.inverse_inertia /= mover.inverse_mass;
            mover.inverse_mass = 1.0;
        }
        scratch.save(self);
        for count in 0.. {
            if self.mend(tick, scratch) {
                return;
            }
            // Bodies that lie on one line may have to buckle, and nothing yet says which way.
            for (index, (pose, member)) in
                (0_u32..).zip(self.poses.iter_mut().zip(&self.members)).skip(1)
            {
                pose.position += heading(f64::from(index * index)) * (0.1 * member.size);
            }
            if self.mend(tick, scratch) {
                return;
            }
            let least = 0.01 * self.widest_opening();
            let is_at_fault = |&link: &usize| {
                let mut bonds = self.bonds[self.links[link].rows.clone()].iter();
                bonds.any(|bond| bond.opening().total_cmp(&least).is_ge() || least.is_nan())
            };
            let most = if count < MOST_SINGLED_OUT { 1 } else { usize::MAX };
            for link in Vec::from_iter((0..self.links.len()).rev().filter(is_at_fault).take(most)) {
                self.leave_out(link);
                blame(self.links[link].index);
            }
            scratch.restore(self);
        }
    }

    /// By the method of Gauss and Newton. Says whether no joint is left open.
    pub fn mend(&mut self, tick: f64, scratch: &mut Scratch) -> bool {
        for _ in 0..MOST_ITERATIONS {
            self.linearise();
            if self.widest_opening() <= WHOLE {
                break;
            }
            self.find_yields(tick, &mut scratch.yields);
            for mover in &mut self.system.movers {
                mover.velocity = glam::DVec2::ZERO;
                mover.spin = 0.0;
            }
            self.hold_rows(tick, scratch, |_| true);
            for (row, bond) in self.system.rows.iter_mut().zip(&self.bonds) {
                row.target = -bond.error;
                row.tolerance = 0.1 * WHOLE * bond.scale;
            }
            self.system.solve();

            let movers = &self.system.movers;
            let turns = self.links.iter().filter_map(|link| {
                let [one, another] = link.ends.map(|end| movers[end as usize].velocity);
                let bond = &self.bonds[link.rows.start];
                let span =
                    link.joint.kind.length().filter(|_| bond.law.is_some())? + bond.error.abs();
                Some(one.distance(another) / span.max(bond.scale))
            });
            let turn = turns.chain(movers.iter().map(|mover| mover.spin.abs())).fold(0.0, f64::max);
            for (pose, mover) in self.poses.iter_mut().zip(movers) {
                let share = (GREATEST_TURN / turn).min(1.0);
                *pose = pose.moved(mover.velocity * share, mover.spin * share);
            }
        }
        self.linearise();
        self.widest_opening() <= OPEN
    }

    /// Takes from the movers all speed along the joints, and counts that toward their loads. The rows
    /// must be linearised.
    pub fn stop_stretching(&mut self, tick: f64, scratch: &mut Scratch) {
        self.find_yields(tick, &mut scratch.yields);
        self.hold_rows(tick, scratch, |bond| !bond.is_slack());
        self.system.solve();
        let Self { links, bonds, system, .. } = self;
        for link in &*links {
            Self::count_impulses(link, bonds, |row| system.rows[row].impulse);
        }
        self.guess_clamps();
    }

    /// Has each rigid row ask for no rate, and the others ask nothing.
    fn hold_rows(&mut self, tick: f64, scratch: &Scratch, is_taut: impl Fn(&Bond) -> bool) {
        for ((row, bond), given) in
            self.system.rows.iter_mut().zip(&self.bonds).zip(&scratch.yields)
        {
            let bounds = match bond.law {
                Some(Law::Hard) => Row::UNBOUNDED,
                Some(Law::Stop) if is_taut(bond) => [f64::NEG_INFINITY, 0.0],
                _ => [0.0; 2],
            };
            row.impulse = 0.0;
            row.target = 0.0;
            row.softness = if bounds == [0.0; 2] { 0.0 } else { given.compliance / (tick * tick) };
            row.tolerance = WHOLE * bond.scale / tick;
            row.clamp = if bond.law == Some(Law::Stop) { Clamp::High } else { Clamp::Free };
            row.set_bounds(bounds);
        }
        self.system.forget_factor();
    }
}
