//! Moves an assembly through a substep by Andersen's RATTLE method, which keeps both lengths and energy.
//!
//! A step has two halves. The first finds the impulses that leave every joint whole at the step's end.
//! The second finds those that leave no speed along any joint there.

use super::{
    assembly::{Assembly, Bond, Member},
    laws::{Law, Pose},
};
use crate::{
    common::Threads,
    equations::{Mover, Row},
};
use glam::DVec2;

/// Radians that the quickest swing of any body may take in a step. The method is unstable beyond 2.
const STEP_ANGLE: f64 = 0.35;

/// A spring counts this many times over in that, since its energy shows every error.
const SPRING_WEIGHT: f64 = 12.0;

/// The most steps in a substep, and the most for all rows together.
const MOST_STEPS: usize = 64;
const MOST_ROW_STEPS: usize = 8192;

/// An error that counts as none, in the joint's own size.
const TOLERANCE: f64 = 1e-10;

/// If Newton's method takes more iterations than this, a shorter step is quicker.
const MOST_ITERATIONS: usize = 12;

/// A spring that would swing by more radians than this in a tick is solved as a rod that gives.
const STIFF_SPRING: f64 = 16.0;

/// How far a joint gives under the weight of its assembly, over how far that would fall in a tick. In a
/// loop, a length that is a hair wrong, or a chain that is dead straight, would otherwise bear any force.
const GIVE_IN_LOOP: f64 = 1e-4;
const GIVE_IN_TREE: f64 = 1e-12;

/// A step has gone wrong if it leaves this many times the speed that its forces could have given.
const MOST_GAIN: f64 = 1.05;

/// A body is pressed if the forces on it, without its joints, would move it this many sizes in a substep.
const PRESSED_TRAVEL: f64 = 0.01;

/// Radians that the quickest swing may take in the one step of an assembly that has such a body.
const PRESSED_ANGLE: f64 = 1.5;

/// How a row acts in this substep.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Yield {
    /// Its error for each unit of force.
    pub compliance: f64,
    /// Whether it is a spring that is soft enough to be followed.
    pub is_followed: bool,
}

/// Working space, kept to save allocation.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub threads: Threads,
    pub yields: Vec<Yield>,
    /// The movers with their true masses.
    pub unraised: Vec<Mover>,
    trial: Vec<Pose>,
    /// By member: how stiffly its joints resist its moving, and its turning.
    pub stiffness: Vec<[f64; 2]>,
    /// By row: what a followed spring has passed in this step.
    kicks: Vec<f64>,
    saved_poses: Vec<Pose>,
    saved_bonds: Vec<Bond>,
    saved_movers: Vec<Mover>,
}

impl Scratch {
    pub fn save(&mut self, assembly: &Assembly) {
        self.saved_poses.clone_from(&assembly.poses);
        self.saved_bonds.clone_from(&assembly.bonds);
        self.saved_movers.clone_from(&assembly.system.movers);
    }

    /// A link that has been left out since stays so.
    pub fn restore(&self, assembly: &mut Assembly) {
        assembly.poses.clone_from(&self.saved_poses);
        assembly.system.movers.clone_from(&self.saved_movers);
        assembly.members.iter_mut().for_each(|member| member.shares = [1.0; 2]);
        for (bond, saved) in assembly.bonds.iter_mut().zip(&self.saved_bonds) {
            if bond.law.is_some() {
                *bond = *saved;
            }
        }
    }
}

impl Assembly {
    /// How far a joint between centres gives, for each unit of force.
    pub fn give(&self, tick: f64) -> f64 {
        let mass: f64 = self.system.movers[1..].iter().map(|mover| 1.0 / mover.inverse_mass).sum();
        (if self.has_loops { GIVE_IN_LOOP } else { GIVE_IN_TREE }) * 0.5 * tick * tick / mass
    }

    /// How many times as far any row gives.
    #[inline(always)]
    pub fn compliance_share(row: &Row, movers: &[Mover]) -> f64 {
        row.response(movers)
            / row.ends.iter().map(|&end| movers[end as usize].inverse_mass).sum::<f64>()
    }

    /// Works out how each row gives, in a tick of this length. The rows must be linearised.
    pub fn find_yields(&self, tick: f64, yields: &mut Vec<Yield>) {
        let movers = &self.system.movers;
        let give = self.give(tick);
        yields.clear();
        yields.extend(self.system.rows.iter().zip(&self.bonds).map(|(row, bond)| {
            let linear: f64 = row.ends.iter().map(|&end| movers[end as usize].inverse_mass).sum();
            let compliance = give * Self::compliance_share(row, movers);
            match bond.law {
                Some(Law::Spring { stiffness, .. }) => Yield {
                    compliance: compliance.max(1.0 / stiffness),
                    is_followed: stiffness * linear * tick * tick <= STIFF_SPRING * STIFF_SPRING,
                },
                _ => Yield { compliance, is_followed: false },
            }
        }));
    }

    /// Moves the poses and the movers on from where `scratch` saved them. If no number of steps will
    /// do, it says so, and leaves them as they were.
    pub fn rattle(&mut self, seconds: f64, tick: f64, scratch: &mut Scratch) -> bool {
        self.linearise();
        self.find_yields(tick, &mut scratch.yields);
        let has_springs = scratch.yields.iter().any(|given| given.is_followed);
        let is_pressed = |member: &Member| {
            member.external.linear.length() * seconds * seconds > PRESSED_TRAVEL * member.size
        };
        if self.members[1..].iter().any(is_pressed) && !has_springs {
            return self.rattle_pressed(seconds, scratch);
        }
        let most = (MOST_ROW_STEPS / self.bonds.len()).clamp(4, MOST_STEPS);
        let needed = (self.quickest_swing(true, scratch) * seconds / STEP_ANGLE).ceil();
        let mut steps = (needed as usize).clamp(1, most);
        loop {
            let length = seconds / steps as f64;
            if needed > most as f64 {
                self.raise_masses(STEP_ANGLE / length, scratch);
            }
            let allowed = MOST_GAIN * self.greatest_speed(seconds, scratch);
            let is_sound =
                (0..steps).all(|_| self.step(length, scratch)) && self.speed() <= allowed;
            if is_sound {
                return true;
            }
            scratch.restore(self);
            if steps == most {
                return false;
            }
            steps = (2 * steps).min(most);
            self.linearise();
            self.guess_clamps();
        }
    }

    /// A great load holds a light body to itself. In several steps under a steady force, the body would
    /// swing by itself, and the load would be thrown.
    fn rattle_pressed(&mut self, seconds: f64, scratch: &mut Scratch) -> bool {
        let is_sound = self.step(seconds, scratch)
            && self.quickest_swing(false, scratch) * seconds <= PRESSED_ANGLE;
        if !is_sound {
            scratch.restore(self);
        }
        is_sound
    }

    /// Takes a substep that RATTLE could not. It finds the velocities that the joints allow, drifts at
    /// those, and then brings poses and velocities back to the joints. That never adds speed.
    pub fn project(&mut self, seconds: f64, tick: f64, scratch: &mut Scratch) {
        self.linearise();
        self.guess_clamps();
        self.quickest_swing(false, scratch);
        self.raise_masses(PRESSED_ANGLE / seconds, scratch);
        for (mover, member) in self.system.movers.iter_mut().zip(&self.members) {
            mover.velocity *= member.shares[0].sqrt();
            mover.spin *= member.shares[1].sqrt();
        }
        self.begin_half(2.0 * seconds, scratch);
        self.aim_at_no_speed(2.0 * seconds, scratch);
        if self.has_loops {
            let rows = self.system.rows.iter_mut().zip(&self.bonds);
            for (row, bond) in
                rows.filter(|(_, bond)| matches!(bond.law, Some(Law::Hard | Law::Stop)))
            {
                row.softness *= 2.0;
                row.target = -bond.error / seconds;
            }
        }
        self.system.solve();
        self.end_half(2.0 * seconds, scratch);

        let start = self.poses.clone();
        let mut movers = self.system.movers.clone();
        for ((pose, mover), member) in self.poses.iter_mut().zip(&movers).zip(&self.members) {
            *pose = member.moved(pose, mover, seconds);
        }
        // A loop that is pulled straight cannot be made whole without a long way round, so it gives.
        if self.has_loops {
            self.linearise();
        } else if !self.mend(tick, scratch) {
            movers.iter_mut().for_each(|mover| (mover.velocity, mover.spin) = Default::default());
            self.poses = start;
            self.linearise();
        }
        self.system.movers = movers;
        if !self.has_loops {
            self.stop_stretching(tick, scratch);
        }
    }

    /// In radians a second. A light body between taut joints swings from side to side as a string does.
    pub fn quickest_swing(&self, follows_springs: bool, scratch: &mut Scratch) -> f64 {
        let Scratch { stiffness, yields, .. } = scratch;
        stiffness.clear();
        stiffness.resize(self.members.len(), [0.0; 2]);
        for link in &self.links {
            let first = link.rows.start;
            let bond = &self.bonds[first];
            let forces = self.bonds[link.rows.clone()].iter().take(2).map(|bond| bond.force.abs());
            let force: f64 = forces.sum();
            let spring = match bond.law {
                Some(Law::Spring { stiffness, .. })
                    if follows_springs && yields[first].is_followed =>
                {
                    SPRING_WEIGHT * stiffness
                }
                _ => 0.0,
            };
            let length =
                link.joint.kind.length().map(|length| (length + bond.error).max(bond.scale));
            let linear = spring + length.map_or(0.0, |length| force / length);
            for (end, anchor) in link.ends.into_iter().zip(link.joint.anchors) {
                stiffness[end as usize][0] += linear;
                if anchor != DVec2::ZERO {
                    let arm = anchor.length();
                    stiffness[end as usize][1] += arm * (force + linear * arm);
                }
            }
        }
        self.swing_under(stiffness)
    }

    /// The same, given how stiffly each member's joints resist its moving and its turning.
    pub fn swing_under(&self, stiffness: &[[f64; 2]]) -> f64 {
        let squared = |(mover, [linear, angular]): (&Mover, &[f64; 2])| {
            (linear * mover.inverse_mass).max(angular * mover.inverse_inertia)
        };
        (2.0 * self.system.movers.iter().zip(stiffness).map(squared).fold(0.0, f64::max)).sqrt()
    }

    /// Slows every swing to this many radians a second, by making its body more massive for this
    /// substep. Weights stay true. It is the geometric stiffness of Tournier and others.
    pub fn raise_masses(&mut self, swing: f64, scratch: &Scratch) {
        let most = 0.5 * swing * swing;
        let movers = self.system.movers.iter_mut().zip(&mut self.members);
        for ((mover, member), [linear, angular]) in movers.zip(&scratch.stiffness) {
            member.shares = [linear * mover.inverse_mass, angular * mover.inverse_inertia]
                .map(|squared| (most / squared).min(1.0));
            mover.inverse_mass *= member.shares[0];
            mover.inverse_inertia *= member.shares[1];
        }
    }

    /// The root of twice its kinetic energy.
    fn speed(&self) -> f64 {
        let movers = self.system.movers.iter();
        movers.map(|mover| mover.twice_energy(mover.velocity, mover.spin)).sum::<f64>().sqrt()
    }

    /// The most that its speed could truly be, after this long.
    fn greatest_speed(&self, seconds: f64, scratch: &Scratch) -> f64 {
        let movers = &self.system.movers;
        let kicks = movers.iter().zip(&self.members).map(|(mover, member)| {
            mover.twice_energy(member.external.linear * seconds, member.external.angular * seconds)
        });
        let rows = self.system.rows.iter().zip(&self.bonds).zip(&scratch.yields);
        let stored = rows.map(|((row, bond), given)| match bond.law {
            Some(Law::Motor(motor)) => 4.0 * motor.strength * motor.speed.abs() * seconds,
            Some(Law::Spring { stiffness, .. }) => stiffness * bond.error * bond.error,
            Some(_) => {
                let error = if row.bounds[1] == 0.0 { bond.error.max(0.0) } else { bond.error };
                let mending = (error.abs() + 1e3 * TOLERANCE * bond.scale) / seconds;
                given.compliance * bond.force * bond.force
                    + mending * mending / row.response(movers)
            }
            None => 0.0,
        });
        self.speed() + kicks.sum::<f64>().sqrt() + stored.sum::<f64>().sqrt()
    }

    fn step(&mut self, seconds: f64, scratch: &mut Scratch) -> bool {
        self.begin_half(seconds, scratch);
        for iteration in 0.. {
            self.aim_at_whole_joints(seconds, scratch);
            if iteration > 0 && self.system.is_solved() {
                break;
            }
            if iteration == MOST_ITERATIONS || !self.system.solve() {
                return false;
            }
        }
        self.end_half(seconds, scratch);
        std::mem::swap(&mut self.poses, &mut scratch.trial);
        self.linearise();

        self.begin_half(seconds, scratch);
        self.aim_at_no_speed(seconds, scratch);
        let is_solved = self.system.solve();
        self.end_half(seconds, scratch);
        is_solved
    }

    /// Applies half a step of every force that is known beforehand, and readies the rows.
    fn begin_half(&mut self, seconds: f64, scratch: &mut Scratch) {
        let half = 0.5 * seconds;
        let Self { members, bonds, system, .. } = self;
        for (mover, member) in system.movers.iter_mut().zip(&*members) {
            mover.velocity += member.external.linear * (member.shares[0] * half);
            mover.spin += member.external.angular * (member.shares[1] * half);
        }
        scratch.kicks.clear();
        for (index, (bond, given)) in bonds.iter().zip(&scratch.yields).enumerate() {
            let row = &mut system.rows[index];
            row.impulse = 0.0;
            row.target = 0.0;
            row.softness = given.compliance / (half * seconds);
            row.tolerance = TOLERANCE * bond.scale / seconds;
            let mut kick = 0.0;
            let bounds = match bond.law {
                None => [0.0; 2],
                Some(Law::Hard) => Row::UNBOUNDED,
                Some(Law::Stop) => [f64::NEG_INFINITY, 0.0],
                Some(Law::Motor(motor)) => {
                    row.target = motor.speed;
                    [-motor.strength * half, motor.strength * half]
                }
                Some(Law::Spring { stiffness, damping }) if given.is_followed => {
                    kick = -stiffness * bond.error * half;
                    row.push(kick, &mut system.movers);
                    row.softness = if damping > 0.0 { 1.0 / (damping * half) } else { 0.0 };
                    if damping > 0.0 { Row::UNBOUNDED } else { [0.0; 2] }
                }
                Some(Law::Spring { damping, .. }) => {
                    row.softness /= 1.0 + given.compliance * damping / seconds;
                    Row::UNBOUNDED
                }
            };
            system.set_bounds(index, bounds);
            scratch.kicks.push(kick);
        }
    }

    /// Tries a drift with the present velocities, and asks each row to make up the error that it leaves.
    fn aim_at_whole_joints(&mut self, seconds: f64, scratch: &mut Scratch) {
        let Self { members, poses, links, bonds, system, .. } = self;
        let Scratch { trial, yields, .. } = scratch;
        trial.clear();
        trial.extend(
            poses
                .iter()
                .zip(&system.movers)
                .zip(&*members)
                .map(|((pose, mover), member)| member.moved(pose, mover, seconds)),
        );
        for link in &*links {
            let mut index = link.rows.start;
            link.joint.equations(
                link.ends.map(|end| &trial[end as usize]),
                |_| link.is_high,
                #[inline(always)]
                |equation| {
                    let Bond { law, error, .. } = bonds[index];
                    let Yield { compliance, is_followed } = yields[index];
                    let left = match law {
                        Some(Law::Hard | Law::Stop) => Some(equation.error),
                        Some(Law::Spring { damping, .. }) if !is_followed => {
                            let damped = compliance * damping / seconds;
                            Some(equation.error - error * damped / (1.0 + damped))
                        }
                        _ => None,
                    };
                    if let Some(left) = left {
                        let row = &mut system.rows[index];
                        row.target = row.rate(&system.movers) - left / seconds;
                        // Far from the origin, no position is finer than this.
                        let rounding = trial[link.ends[0] as usize].position.abs().element_sum()
                            + trial[link.ends[0] as usize].angle.abs() * bonds[index].scale;
                        row.tolerance = row.tolerance.max(8.0 * f64::EPSILON * rounding / seconds);
                    }
                    index += 1;
                },
            );
        }
    }

    fn aim_at_no_speed(&mut self, seconds: f64, scratch: &Scratch) {
        for (index, (bond, given)) in self.bonds.iter().zip(&scratch.yields).enumerate() {
            let row = &mut self.system.rows[index];
            if !given.is_followed && !matches!(bond.law, Some(Law::Motor(_))) {
                // A row that gives goes on bearing what it did, unless that makes it move.
                row.target = row.softness * bond.force * (0.5 * seconds);
            }
            if bond.law == Some(Law::Stop) && bond.is_slack() {
                self.system.set_bounds(index, [0.0; 2]);
            }
        }
    }

    fn end_half(&mut self, seconds: f64, scratch: &Scratch) {
        let Self { links, bonds, system, .. } = self;
        let impulse = |row: usize| system.rows[row].impulse + scratch.kicks[row];
        for link in &*links {
            Self::count_impulses(link, bonds, impulse);
        }
        for (row, bond) in bonds.iter_mut().enumerate() {
            bond.force = impulse(row) / (0.5 * seconds);
        }
    }
}

impl Bond {
    /// Whether a rope or a limit is short of its end.
    pub fn is_slack(&self) -> bool {
        self.force == 0.0 && self.error < -1e3 * TOLERANCE * self.scale
    }
}

impl Member {
    /// Where a steady drift takes it.
    #[inline(always)]
    pub fn moved(&self, pose: &Pose, mover: &Mover, seconds: f64) -> Pose {
        let turn = mover.spin * seconds;
        if self.has_arms {
            pose.moved(mover.velocity * seconds, turn)
        } else {
            Pose { angle: pose.angle + turn, ..pose.moved(mover.velocity * seconds, 0.0) }
        }
    }
}
