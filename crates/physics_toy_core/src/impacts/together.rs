//! Solves impacts that happen at one instant together, so that a symmetric hit has a symmetric result.
//!
//! The least impulses that stop every link from closing are found first. Each then gives back its
//! restitution's share, as in Poisson's law.

use super::link::Link;
use crate::bodies::Bodies;
use glam::{DVec2, DVec3};

/// The sweeps stop when one changes no closing speed by more than this share of the fastest.
const TOLERANCE: f64 = 1e-14;

const FEWEST_SWEEPS: usize = 4;
const MOST_SWEEPS: usize = 256;

/// Fewer sweeps are made of many links, to stay within this many updates.
const MOST_UPDATES: usize = 1 << 16;

/// After this many updates in a step, each solve makes the fewest sweeps. A wall that ploughs into
/// inelastic balls has them solved again at every new touch.
const UPDATES_A_STEP: usize = 1 << 22;

/// Each sweep of friction takes the slip of a link that shares no ball all the way to zero.
const FRICTION_SWEEPS: usize = 24;

#[derive(Clone, Debug, Default)]
pub(super) struct Together {
    /// So far in this step.
    pub updates: usize,
    /// By slot: how many of the links each ball has. All are zero between calls.
    degrees: Vec<u32>,
    /// By link: the most that its friction can do, and its change in this sweep.
    frictions: Vec<(f64, DVec3)>,
}

impl Together {
    pub fn solve(&mut self, links: &mut [Link], bodies: &mut Bodies) {
        let fastest = links.iter().map(Link::closing_speed_before).fold(0.0, f64::max);
        let allowed = MOST_UPDATES.min(UPDATES_A_STEP.saturating_sub(self.updates));
        for _ in 0..(allowed / links.len()).clamp(FEWEST_SWEEPS, MOST_SWEEPS) {
            self.updates += links.len();
            let mut largest = 0.0_f64;
            for link in &mut *links {
                let mass = link.mass(bodies);
                let change = (link.closing_speed(bodies) * mass).max(-link.impulse);
                link.impulse += change;
                link.push(bodies, link.proximity.normal * change);
                largest = largest.max(change.abs() / mass);
            }
            if largest <= TOLERANCE * fastest {
                break;
            }
        }
        for link in &mut *links {
            let returned = link.impulse * link.proximity.surface.restitution;
            link.impulse += returned;
            link.push(bodies, link.proximity.normal * returned);
        }
        self.finish(links, bodies, |_, link| link.proximity.normal * link.impulse);
    }

    /// After the links have passed these impulses: makes sure of the energy, and adds friction.
    pub fn finish(
        &mut self,
        links: &mut [Link],
        bodies: &mut Bodies,
        passed: impl Fn(usize, &Link) -> DVec2,
    ) {
        // With the impulses scaled by s, the energy changes by s²·change/2 − s·work.
        let mut work = 0.0;
        let mut change = 0.0;
        for (index, link) in links.iter().enumerate() {
            let before = link.before[0] - link.before[1];
            work += passed(index, link).dot(before);
            change += passed(index, link).dot(before - link.approach(bodies));
        }
        let elastic = if change > 0.0 { (2.0 * work / change).max(0.0) } else { 1.0 };
        let is_elastic = links.iter().all(|link| link.proximity.surface.restitution == 1.0);
        let scale = if is_elastic { elastic } else { elastic.min(1.0) };
        for (index, link) in links.iter_mut().enumerate() {
            link.push(bodies, passed(index, link) * (scale - 1.0));
            link.impulse *= scale;
        }
        if !links.iter().all(|link| link.is_smooth(bodies)) {
            self.rub(links, bodies);
        }
    }

    /// Each sweep finds all its impulses from the same velocities, so no link is favoured.
    fn rub(&mut self, links: &mut [Link], bodies: &mut Bodies) {
        let Self { degrees, frictions, .. } = self;
        degrees.resize(bodies.all.len(), 0);
        links.iter().flat_map(Link::ends).for_each(|&ball| degrees[ball as usize] += 1);
        let normal = |link: &Link| link.proximity.normal.extend(0.0);
        frictions.clear();
        frictions.extend(links.iter().map(|link| {
            (link.friction(bodies, link.slip(bodies, normal(link))) * link.impulse, DVec3::ZERO)
        }));
        for _ in 0..FRICTION_SWEEPS {
            for (link, (grip, change)) in links.iter_mut().zip(&mut *frictions) {
                let [one, another] = link.balls.map(|ball| degrees[ball as usize]);
                let mass = link.slip_mass(bodies) / f64::from(one.max(another));
                let wanted = link.friction_impulse + link.slip(bodies, normal(link)) * mass;
                *change = wanted.clamp_length_max(*grip) - link.friction_impulse;
                link.friction_impulse += *change;
            }
            let mut is_settled = true;
            for (link, &(grip, change)) in links.iter().zip(&*frictions) {
                link.rub(bodies, normal(link), change);
                is_settled &= change.abs().max_element() <= 1e-3 * grip;
            }
            if is_settled {
                break;
            }
        }
        links.iter().flat_map(Link::ends).for_each(|&ball| degrees[ball as usize] = 0);
    }
}
