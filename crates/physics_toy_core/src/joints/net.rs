//! The soft steps of a net: an assembly whose joints all run between centres. Nothing in it turns, so all
//! that a step reads fits in the cache.

use super::{assembly::Assembly, soft::Demand};
use crate::{
    common::{larger, smaller},
    equations::WORLD,
};
use glam::DVec2;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
struct Knot {
    velocity: DVec2,
    position: DVec2,
}

#[derive(Clone, Copy, Debug, Default)]
struct Strand {
    ends: [u32; 2],
    inverse_masses: [f64; 2],
    way: DVec2,
    impulse: f64,
    target: f64,
    /// The shares of its impulse, and of its shortfall, that an iteration keeps.
    kept: f64,
    mass: f64,
    bounds: [f64; 2],
}

/// What a strand needs only once in a step.
#[derive(Clone, Copy, Debug, Default)]
struct Terms {
    length: f64,
    demand: Demand,
    passed: f64,
    /// Its mass and what it keeps, if it is soft, and its mass if it is rigid.
    soft: [f64; 2],
    rigid_mass: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Net {
    /// As the members, and then one for each end that is on the world.
    knots: Vec<Knot>,
    gains: Vec<DVec2>,
    strands: Vec<Strand>,
    terms: Vec<Terms>,
}

impl Strand {
    #[inline(always)]
    fn push(&self, impulse: f64, knots: &mut [Knot]) {
        knots[self.ends[0] as usize].velocity += self.way * (impulse * self.inverse_masses[0]);
        knots[self.ends[1] as usize].velocity -= self.way * (impulse * self.inverse_masses[1]);
    }

    #[inline(always)]
    fn iterate(&mut self, knots: &mut [Knot]) {
        let [one, another] = self.ends.map(|end| knots[end as usize].velocity);
        let wanted =
            self.kept * self.impulse + self.mass * (self.target - self.way.dot(one - another));
        let impulse = smaller(larger(wanted, self.bounds[0]), self.bounds[1]);
        self.push(impulse - self.impulse, knots);
        self.impulse = impulse;
    }
}

impl Assembly {
    pub fn move_as_net(&mut self, steps: u32, seconds: f64, tick: f64, net: &mut Net) {
        self.fill(net, seconds, tick);
        let Net { knots, gains, strands, terms } = net;
        for _ in 0..steps {
            knots.iter_mut().zip(&*gains).for_each(|(knot, gain)| knot.velocity += gain);
            for (strand, terms) in strands.iter_mut().zip(&*terms) {
                let [one, another] = strand.ends.map(|end| knots[end as usize].position);
                let distance = one.distance(another);
                let error = distance - terms.length;
                strand.way = (one - another) * (1.0 / larger(distance, f64::MIN_POSITIVE));
                strand.target = terms.demand.at(error, seconds).0;
                [strand.mass, strand.kept] =
                    if terms.demand.is_slack(error) { [terms.rigid_mass, 1.0] } else { terms.soft };
                strand.push(strand.impulse, knots);
            }
            strands.iter_mut().for_each(|strand| strand.iterate(knots));
            knots.iter_mut().for_each(|knot| knot.position += knot.velocity * seconds);
            for (strand, terms) in strands.iter_mut().zip(&mut *terms) {
                if terms.demand.relaxes & (strand.kept < 1.0) {
                    strand.target = 0.0;
                    strand.mass = terms.rigid_mass;
                    strand.kept = 1.0;
                }
                strand.iterate(knots);
                terms.passed += strand.impulse;
            }
        }

        let elapsed = f64::from(steps) * seconds;
        let members = self.poses.iter_mut().zip(&mut self.system.movers).zip(&self.members);
        for (((pose, mover), member), knot) in members.zip(&*knots).skip(1) {
            let gain = member.external.angular * elapsed;
            pose.position = knot.position;
            pose.angle += (mover.spin + 0.5 * gain) * elapsed;
            mover.velocity = knot.velocity;
            mover.spin += gain;
        }
        for (&link, (strand, terms)) in self.order.iter().zip(strands.iter().zip(&*terms)) {
            self.bonds[link as usize].force = strand.impulse / seconds;
            self.bonds[link as usize].passed += terms.passed;
        }
    }

    fn fill(&self, Net { knots, gains, strands, terms }: &mut Net, seconds: f64, tick: f64) {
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
        terms.clear();
        for &index in &self.order {
            // Each has one row.
            let link = &self.links[index as usize];
            let bond = &self.bonds[index as usize];
            let mut ends = link.ends;
            let inverse_masses = ends.map(|end| movers[end as usize].inverse_mass);
            if ends[1] == WORLD {
                ends[1] = knots.len() as u32;
                knots.push(Knot { velocity: DVec2::ZERO, position: link.joint.anchors[1] });
            }
            let response = inverse_masses[0] + inverse_masses[1];
            let demand = Demand::of(bond, response, seconds, tick);
            let soft_mass = 1.0 / (response + demand.softness);
            strands.push(Strand {
                ends,
                inverse_masses,
                impulse: bond.force * seconds,
                bounds: demand.bounds,
                ..Strand::default()
            });
            terms.push(Terms {
                length: link.joint.kind.length().unwrap_or_default(),
                demand,
                passed: 0.0,
                soft: [soft_mass, response * soft_mass],
                rigid_mass: 1.0 / response,
            });
        }
    }
}

/// The links in an order in which few follow one that shares a body, so that the processor can work on
/// several at once.
pub(super) fn interleaved(members: usize, links: impl Iterator<Item = [u32; 2]>) -> Vec<u32> {
    let mut taken = vec![0_u64; members];
    let mut colours: Vec<_> = (0..)
        .zip(links)
        .map(|(index, [one, another]): (u32, _)| {
            taken[WORLD as usize] = 0;
            let colour = (taken[one as usize] | taken[another as usize]).trailing_ones().min(63);
            taken[one as usize] |= 1 << colour;
            taken[another as usize] |= 1 << colour;
            (index / crate::common::knob(7, 256.0) as u32, colour, index)
        })
        .collect();
    colours.sort_unstable();
    colours.into_iter().map(|(.., index)| index).collect()
}
