//! The soft steps of a net: an assembly whose joints all run between centres.
//!
//! Its rods are strung into [lines](super::lines), and each line is solved whole, as a tridiagonal system.
//! The lines of a square net cross at right angles, so one sweep over them is nearly the exact answer.

use super::{
    assembly::Assembly,
    lines::{Lines, Threaded},
    rattle::Scratch,
    soft::{Demand, Springiness},
};
use crate::{
    common::{Threads, larger, smaller},
    equations::{Mover, WORLD},
};
use glam::DVec2;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A knot's velocity. No two threads touch one at once, but only the waves say so, and not the types.
#[derive(Debug, Default)]
#[repr(align(16))]
struct Knot([AtomicU64; 2]);

impl Knot {
    #[inline(always)]
    fn velocity(&self) -> DVec2 {
        DVec2::new(f64::from_bits(self.0[0].load(Relaxed)), f64::from_bits(self.0[1].load(Relaxed)))
    }

    #[inline(always)]
    fn set(&self, velocity: DVec2) {
        self.0[0].store(velocity.x.to_bits(), Relaxed);
        self.0[1].store(velocity.y.to_bits(), Relaxed);
    }

    #[inline(always)]
    fn gain(&self, change: DVec2) {
        self.set(self.velocity() + change);
    }
}

impl Clone for Knot {
    fn clone(&self) -> Self {
        Self(self.0.each_ref().map(|bits| bits.load(Relaxed).into()))
    }
}

/// A joint. In a line, its first end is the second of the one before.
#[derive(Clone, Copy, Debug, Default)]
struct Strand {
    link: u32,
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
    /// With no links, it has yet to be strung.
    lines: Lines,
    /// These two are as the members, and then have one for each end that is on the world.
    knots: Vec<Knot>,
    positions: Vec<DVec2>,
    /// As the members.
    gains: Vec<DVec2>,
    /// In the order of solving.
    strands: Vec<Strand>,
    /// By link.
    strand_of: Vec<u32>,
    /// For the strands after the last line, which are solved one at a time.
    demands: Vec<Demand>,
}

impl Strand {
    #[inline(always)]
    fn push(&self, impulse: f64, knots: &[Knot]) {
        knots[self.ends[0] as usize].gain(self.way * (impulse * self.inverse_masses[0]));
        knots[self.ends[1] as usize].gain(-self.way * (impulse * self.inverse_masses[1]));
    }

    #[inline(always)]
    fn rate(&self, knots: &[Knot]) -> f64 {
        let [one, another] = self.ends.map(|end| knots[end as usize].velocity());
        self.way.dot(one - another)
    }

    #[inline(always)]
    fn response(&self) -> f64 {
        self.inverse_masses[0] + self.inverse_masses[1]
    }

    /// Applies its last impulse along the way that it now lies, and leaves its error as its shortfall.
    #[inline(always)]
    fn begin_step(&mut self, knots: &[Knot], positions: &[DVec2]) {
        let [one, another] = self.ends.map(|end| positions[end as usize]);
        let distance = one.distance(another);
        self.shortfall = distance - self.length;
        self.way = (one - another) * (1.0 / larger(distance, f64::MIN_POSITIVE));
        self.push(self.impulse, knots);
    }

    /// Takes up what its joint last bore, and the masses as they now are.
    #[inline(always)]
    fn load(&mut self, assembly: &Assembly, unraised: &[Mover], seconds: f64) {
        let inverse_masses = |movers: &[Mover]| {
            self.ends.map(|end| movers.get(end as usize).map_or(0.0, |mover| mover.inverse_mass))
        };
        self.own_response = inverse_masses(unraised).iter().sum();
        self.inverse_masses = inverse_masses(&assembly.system.movers);
        // Each link has one row.
        self.impulse = assembly.bonds[self.link as usize].force * seconds;
        self.passed = 0.0;
    }

    fn iterate(&mut self, (target, softness): (f64, f64), [low, high]: [f64; 2], knots: &[Knot]) {
        let change =
            (target - self.rate(knots) - softness * self.impulse) / (self.response() + softness);
        let impulse = smaller(larger(self.impulse + change, low), high);
        self.push(impulse - self.impulse, knots);
        self.impulse = impulse;
    }
}

/// Factors a line, and solves it as springs. `rod` is what a rod of length 1 and response 1 demands.
fn solve_line(line: &mut [Strand], knots: &[Knot], rod: &Demand) {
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
fn relax_line(line: &mut [Strand], knots: &[Knot]) {
    let mut last = 0.0;
    for strand in &mut *line {
        last = -strand.rate(knots) - strand.lower * last;
        strand.shortfall = last;
    }
    substitute_back(line, knots);
    line.iter_mut().for_each(|strand| strand.passed += strand.impulse);
}

#[inline(always)]
fn substitute_back(line: &mut [Strand], knots: &[Knot]) {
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

    /// Call when a joint has changed.
    pub fn unstring(&mut self) {
        self.lines = Lines::default();
    }

    pub fn is_all_rods(&self) -> bool {
        self.lines.rods == self.strands.len()
    }

    fn step(&mut self, seconds: f64, rod: &Demand, threads: &Threads) {
        let Self { lines, knots, positions, gains, strands, demands, .. } = self;
        let (rods, others) = strands.split_at_mut(lines.rods);
        let (knots, size) = (&knots[..], knots.len().div_ceil(threads.count()));
        threads.share(knots.chunks(size).zip(gains.chunks(size)), |(knots, gains)| {
            knots.iter().zip(gains).for_each(|(knot, &gain)| knot.gain(gain));
        });
        let begin = |strands: &mut [Strand]| {
            strands.iter_mut().for_each(|strand| strand.begin_step(knots, positions));
        };
        lines.for_each(rods, threads, begin);
        begin(others);
        for (strand, demand) in others.iter_mut().zip(&*demands) {
            strand.iterate(demand.at(strand.shortfall, seconds), demand.bounds, knots);
        }
        lines.for_each(rods, threads, |line| solve_line(line, knots, rod));
        threads.share(knots.chunks(size).zip(positions.chunks_mut(size)), |(knots, positions)| {
            knots.iter().zip(positions).for_each(|(knot, at)| *at += knot.velocity() * seconds);
        });
        for (strand, demand) in others.iter_mut().zip(&*demands) {
            let is_rigid = demand.relaxes && !demand.is_slack(strand.shortfall);
            let asked = if is_rigid { (0.0, 0.0) } else { demand.at(strand.shortfall, seconds) };
            strand.iterate(asked, demand.bounds, knots);
            strand.passed += strand.impulse;
        }
        lines.for_each(rods, threads, |line| relax_line(line, knots));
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

    /// Lays out its strands, unless that is done.
    pub fn string_net(&mut self) {
        if !self.net.lines.links.is_empty() {
            return;
        }
        self.net.lines = self.string_lines();
        let Net { lines, knots, positions, strands, strand_of, .. } = &mut self.net;
        positions.clear();
        positions.resize(self.members.len(), DVec2::ZERO);
        strands.clear();
        strand_of.resize(self.links.len(), 0);
        for &Threaded { link, mut ends, length } in &lines.links {
            for end in ends.iter_mut().filter(|end| **end == WORLD) {
                *end = positions.len() as u32;
                positions.push(self.links[link as usize].joint.anchors[1]);
            }
            strand_of[link as usize] = strands.len() as u32;
            strands.push(Strand { link, ends, length, ..Strand::default() });
        }
        *knots = vec![Knot::default(); positions.len()];
    }

    pub fn move_as_net(&mut self, steps: u32, (seconds, tick): (f64, f64), scratch: &Scratch) {
        let threads = self.threads(&scratch.threads);
        let mut net = std::mem::take(&mut self.net);
        self.fill(&mut net, (&scratch.unraised, threads), seconds, tick);
        let rod = Demand::rigid(Springiness::IN_LINE, (1.0, 1.0), seconds, tick);
        (0..steps).for_each(|_| net.step(seconds, &rod, threads));

        let elapsed = f64::from(steps) * seconds;
        let size = self.members.len().div_ceil(threads.count());
        let copies = self.poses[1..].chunks_mut(size).zip(self.system.movers[1..].chunks_mut(size));
        threads.share(copies.zip((1..).step_by(size)), |((poses, movers), first)| {
            for ((pose, mover), index) in poses.iter_mut().zip(movers).zip(first..) {
                let gain = self.members[index].external.angular * elapsed;
                pose.position = net.positions[index];
                pose.angle += (mover.spin + 0.5 * gain) * elapsed;
                mover.velocity = net.knots[index].velocity();
                mover.spin += gain;
            }
        });
        let size = self.bonds.len().div_ceil(threads.count());
        let parts = self.bonds.chunks_mut(size).zip(net.strand_of.chunks(size));
        threads.share(parts, |(bonds, places)| {
            for (bond, &place) in bonds.iter_mut().zip(places) {
                let strand = &net.strands[place as usize];
                bond.force = strand.impulse / seconds;
                bond.passed += strand.passed;
            }
        });
        self.net = net;
    }

    fn fill(
        &self,
        Net { lines, knots, positions, gains, strands, demands, .. }: &mut Net,
        (unraised, threads): (&[Mover], &Threads),
        seconds: f64,
        tick: f64,
    ) {
        gains.resize(self.members.len(), DVec2::ZERO);
        let size = gains.len().div_ceil(threads.count());
        let parts = gains.chunks_mut(size).zip(positions.chunks_mut(size));
        threads.share(parts.zip((0..).step_by(size)), |((gains, positions), first)| {
            for ((gain, position), index) in gains.iter_mut().zip(positions).zip(first..) {
                let member = &self.members[index];
                *gain = member.external.linear * (member.shares[0] * seconds);
                *position = self.poses[index].position;
                knots[index].set(self.system.movers[index].velocity);
            }
        });
        let (rods, others) = strands.split_at_mut(lines.rods);
        let load = |strands: &mut [Strand]| {
            strands.iter_mut().for_each(|strand| strand.load(self, unraised, seconds));
        };
        lines.for_each(rods, threads, load);
        load(others);
        demands.clear();
        demands.extend(others.iter().map(|strand| {
            Demand::of(&self.bonds[strand.link as usize], strand.own_response, seconds, tick)
        }));
    }
}
