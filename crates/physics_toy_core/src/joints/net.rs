//! The soft steps of a net: an assembly whose joints all run between centres.
//!
//! Its rods are strung into [lines](super::lines), and each line is solved whole, as a tridiagonal system.
//! The lines of a square net cross at right angles, so one sweep over them is nearly the exact answer.

use super::{
    assembly::Assembly,
    lines::Threaded,
    soft::{Demand, Springiness},
};
use crate::{
    common::{larger, smaller},
    equations::{Mover, WORLD},
};
use glam::DVec2;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
struct Knot {
    velocity: DVec2,
    position: DVec2,
}

/// A joint. In a line, its first end is the second of the one before.
#[derive(Clone, Copy, Debug, Default)]
struct Strand {
    ends: [u32; 2],
    inverse_masses: [f64; 2],
    way: DVec2,
    impulse: f64,
    /// Its row of the line's LDLᵀ factor: the entry below the diagonal, and one over the pivot.
    lower: f64,
    mass: f64,
    /// What is left to do, as the solve goes along the line.
    shortfall: f64,
    length: f64,
    /// Its response with true masses, which its stiffness goes by.
    own_response: f64,
    passed: f64,
}

/// What a knot's joints last bore.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tension {
    position: DVec2,
    pub force: DVec2,
    /// How stiffly they resist its moving sideways.
    pub stiffness: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Net {
    /// Those of the links. A large net's links and rows do not fit in the cache, so a tick reads neither.
    ends: Vec<[u32; 2]>,
    /// As the members.
    pub tensions: Vec<Tension>,
    /// As the members, and then one for each end that is on the world.
    knots: Vec<Knot>,
    gains: Vec<DVec2>,
    strands: Vec<Strand>,
    /// Where each line of rods ends among the strands.
    line_ends: Vec<usize>,
    /// For the strands after the last line, which are solved one at a time.
    demands: Vec<Demand>,
}

impl Strand {
    #[inline(always)]
    fn push(&self, impulse: f64, knots: &mut [Knot]) {
        knots[self.ends[0] as usize].velocity += self.way * (impulse * self.inverse_masses[0]);
        knots[self.ends[1] as usize].velocity -= self.way * (impulse * self.inverse_masses[1]);
    }

    #[inline(always)]
    fn rate(&self, knots: &[Knot]) -> f64 {
        let [one, another] = self.ends.map(|end| knots[end as usize].velocity);
        self.way.dot(one - another)
    }

    #[inline(always)]
    fn response(&self) -> f64 {
        self.inverse_masses[0] + self.inverse_masses[1]
    }

    /// Applies its last impulse along the way that it now lies, and leaves its error as its shortfall.
    #[inline(always)]
    fn begin_step(&mut self, knots: &mut [Knot]) {
        let [one, another] = self.ends.map(|end| knots[end as usize].position);
        let distance = one.distance(another);
        self.shortfall = distance - self.length;
        self.way = (one - another) * (1.0 / larger(distance, f64::MIN_POSITIVE));
        self.push(self.impulse, knots);
    }

    fn iterate(
        &mut self,
        (target, softness): (f64, f64),
        [low, high]: [f64; 2],
        knots: &mut [Knot],
    ) {
        let change =
            (target - self.rate(knots) - softness * self.impulse) / (self.response() + softness);
        let impulse = smaller(larger(self.impulse + change, low), high);
        self.push(impulse - self.impulse, knots);
        self.impulse = impulse;
    }
}

/// Factors a line, and solves it as springs. `rod` is what a rod of length 1 and response 1 demands.
fn solve_line(line: &mut [Strand], knots: &mut [Knot], rod: &Demand) {
    let mut last = Strand::default();
    for strand in &mut *line {
        let most = rod.greatest_speed * strand.length;
        let target = smaller(larger(rod.recovery_rate * strand.shortfall, -most), most);
        let softness = rod.softness * strand.own_response;
        let coupling = -strand.inverse_masses[0] * strand.way.dot(last.way);
        strand.lower = coupling * last.mass;
        strand.mass = 1.0 / (strand.response() + softness - coupling * strand.lower);
        strand.shortfall =
            target - strand.rate(knots) - softness * strand.impulse - strand.lower * last.shortfall;
        last = *strand;
    }
    substitute_back(line, knots);
}

/// Takes back the speed that the springs added, with the same factor.
fn relax_line(line: &mut [Strand], knots: &mut [Knot]) {
    let mut last = 0.0;
    for strand in &mut *line {
        last = -strand.rate(knots) - strand.lower * last;
        strand.shortfall = last;
    }
    substitute_back(line, knots);
    line.iter_mut().for_each(|strand| strand.passed += strand.impulse);
}

#[inline(always)]
fn substitute_back(line: &mut [Strand], knots: &mut [Knot]) {
    let mut from_next = 0.0;
    for strand in line.iter_mut().rev() {
        let change = strand.shortfall * strand.mass - from_next;
        from_next = strand.lower * change;
        strand.impulse += change;
        strand.push(change, knots);
    }
}

impl Net {
    pub fn new(ends: impl Iterator<Item = [u32; 2]>) -> Self {
        Self { ends: ends.collect(), ..Self::default() }
    }

    fn step(&mut self, seconds: f64, rod: &Demand) {
        let Self { knots, gains, strands, line_ends, demands, .. } = self;
        knots.iter_mut().zip(&*gains).for_each(|(knot, gain)| knot.velocity += gain);
        strands.iter_mut().for_each(|strand| strand.begin_step(knots));
        let (rods, others) = strands.split_at_mut(line_ends.last().copied().unwrap_or(0));
        let lines =
            || [0].iter().chain(&*line_ends).zip(&*line_ends).map(|(&start, &end)| start..end);
        for (strand, demand) in others.iter_mut().zip(&*demands) {
            strand.iterate(demand.at(strand.shortfall, seconds), demand.bounds, knots);
        }
        lines().for_each(|line| solve_line(&mut rods[line], knots, rod));
        knots.iter_mut().for_each(|knot| knot.position += knot.velocity * seconds);
        for (strand, demand) in others.iter_mut().zip(&*demands) {
            let is_rigid = demand.relaxes && !demand.is_slack(strand.shortfall);
            let asked = if is_rigid { (0.0, 0.0) } else { demand.at(strand.shortfall, seconds) };
            strand.iterate(asked, demand.bounds, knots);
            strand.passed += strand.impulse;
        }
        lines().for_each(|line| relax_line(&mut rods[line], knots));
    }
}

impl Assembly {
    /// Sums what the joints of each knot last bore, as the poses now lie.
    pub fn find_tensions(&mut self) {
        let Net { ends, tensions, .. } = &mut self.net;
        tensions.clear();
        tensions.extend(
            self.poses.iter().map(|pose| Tension { position: pose.position, ..Tension::default() }),
        );
        // Each link has one row.
        for ((ends, bond), link) in ends.iter().zip(&self.bonds).zip(&self.links) {
            let [one, another] = ends.map(|end| end as usize);
            let far =
                if ends[1] == WORLD { link.joint.anchors[1] } else { tensions[another].position };
            let offset = tensions[one].position - far;
            let distance = larger(offset.length(), f64::MIN_POSITIVE);
            let force = offset * (1.0 / distance) * bond.force;
            let stiffness = bond.force.abs() / larger(distance, bond.scale);
            for (end, force) in [(one, force), (another, -force)] {
                tensions[end].force += force;
                tensions[end].stiffness += stiffness;
            }
        }
    }

    pub fn move_as_net(&mut self, steps: u32, (seconds, tick): (f64, f64), unraised: &[Mover]) {
        let mut net = std::mem::take(&mut self.net);
        self.fill(&mut net, unraised, seconds, tick);
        let rod = Demand::rigid(Springiness::IN_LINE, (1.0, 1.0), seconds, tick);
        (0..steps).for_each(|_| net.step(seconds, &rod));
        let elapsed = f64::from(steps) * seconds;
        let members = self.poses.iter_mut().zip(&mut self.system.movers).zip(&self.members);
        for (((pose, mover), member), knot) in members.zip(&net.knots).skip(1) {
            let gain = member.external.angular * elapsed;
            pose.position = knot.position;
            pose.angle += (mover.spin + 0.5 * gain) * elapsed;
            mover.velocity = knot.velocity;
            mover.spin += gain;
        }
        for (threaded, strand) in self.lines.iter().zip(&net.strands) {
            let bond = &mut self.bonds[threaded.link as usize];
            bond.force = strand.impulse / seconds;
            bond.passed += strand.passed;
        }
        self.net = net;
    }

    fn fill(
        &self,
        Net { knots, gains, strands, line_ends, demands, .. }: &mut Net,
        unraised: &[Mover],
        seconds: f64,
        tick: f64,
    ) {
        let movers = &self.system.movers;
        knots.clear();
        knots.extend(
            movers
                .iter()
                .zip(&self.poses)
                .map(|(mover, pose)| Knot { velocity: mover.velocity, position: pose.position }),
        );
        gains.clear();
        gains.extend(
            self.members.iter().map(|member| member.external.linear * (member.shares[0] * seconds)),
        );
        strands.clear();
        line_ends.clear();
        demands.clear();
        for &Threaded { link, mut ends, length, is_rod, ends_line } in &self.lines {
            // Each link has one row.
            let bond = &self.bonds[link as usize];
            let inverse_masses = ends.map(|end| movers[end as usize].inverse_mass);
            let own_response = ends.iter().map(|&end| unraised[end as usize].inverse_mass).sum();
            for end in ends.iter_mut().filter(|end| **end == WORLD) {
                *end = knots.len() as u32;
                knots.push(Knot {
                    velocity: DVec2::ZERO,
                    position: self.links[link as usize].joint.anchors[1],
                });
            }
            let strand = Strand {
                ends,
                inverse_masses,
                length,
                own_response,
                impulse: bond.force * seconds,
                ..Strand::default()
            };
            strands.push(strand);
            if !is_rod {
                demands.push(Demand::of(bond, own_response, seconds, tick));
            } else if ends_line {
                line_ends.push(strands.len());
            }
        }
    }
}
