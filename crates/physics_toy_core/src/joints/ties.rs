//! How joints take part in an impact, and in a direct solve of resting contacts.

use super::{
    assembly::{Assembly, Twist},
    drift::set_twist,
    laws::Law,
    store::Joints,
};
use crate::{
    bodies::Bodies,
    common::{Substep, Timeline},
    equations::{Clamp, Jacobian, Row, WORLD},
};

/// In an assembly that is not exact, this many joints round a struck body answer at once. The rest
/// feel it in the next substep.
const NEAR_JOINTS: usize = 32;

/// Under resting contacts, this speed counts as none, in a joint's own size a tick.
const RESTING_TOLERANCE: f64 = 1e-8;

/// An equation of a joint that is rigid at the instant of an impact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tie {
    assembly: u32,
    link: u32,
    row: u32,
    /// The world has no slot.
    pub slots: [Option<u32>; 2],
    pub jacobian: Jacobian,
    /// Whether it only ever pulls, as a rope does.
    pub is_stop: bool,
}

impl Joints {
    /// Brings the bodies that are joined to this one to the instant of an impact, with their true
    /// motions. It adds their joints to `ties`, and their slots to `joined`.
    pub fn tie(
        &mut self,
        slot: u32,
        (time, tick): (f64, f64),
        bodies: &mut Bodies,
        (ties, joined): (&mut Vec<Tie>, &mut Vec<u32>),
    ) {
        let [index, member] = bodies.frame(slot).member;
        let assembly = &mut self.assemblies[index as usize];
        if !assembly.is_awake {
            if !assembly.wake(bodies, &self.scratch.threads, tick, true) {
                return;
            }
            self.awake[0].push(index);
        }
        let links = if assembly.is_exact {
            assembly.catch_up(bodies, time);
            assembly.stop_stretching(tick, &mut self.scratch);
            assembly.scatter_velocities(bodies);
            joined.extend(assembly.members[1..].iter().map(|member| member.slot));
            Vec::from_iter(0..assembly.links.len() as u32)
        } else {
            let is_tied = |link| ties.iter().any(|tie| tie.assembly == index && tie.link == link);
            let mut links = assembly.links_near(member);
            links.retain(|&link| !is_tied(link));
            for &link in &links {
                for end in
                    assembly.links[link as usize].ends.into_iter().filter(|&end| end != WORLD)
                {
                    let member = &assembly.members[end as usize];
                    assembly.poses[end as usize] = member.pose_at(bodies, time);
                    joined.push(member.slot);
                }
                assembly.linearise_links(link as usize..link as usize + 1);
            }
            links
        };
        for link in links {
            for row in assembly.links[link as usize].rows.clone() {
                let bond = &assembly.bonds[row];
                let is_stop = bond.law == Some(Law::Stop);
                if bond.law == Some(Law::Hard) || is_stop && !bond.is_slack() {
                    let Row { ends, jacobian, .. } = assembly.system.rows[row];
                    let slots =
                        ends.map(|end| (end != WORLD).then(|| assembly.members[end as usize].slot));
                    ties.push(Tie {
                        assembly: index,
                        link,
                        row: row as u32,
                        slots,
                        jacobian,
                        is_stop,
                    });
                }
            }
        }
    }

    /// Counts an impulse of each tie toward its joint's load. If that is too much for one, it instead
    /// breaks, its ties are taken out, and the impact must be solved again.
    pub fn bear(&mut self, ties: &mut Vec<Tie>, impulses: &[f64]) -> bool {
        let count = |joints: &mut Self, sign: f64| {
            for (tie, impulse) in ties.iter().zip(impulses) {
                let Assembly { links, bonds, .. } = &mut joints.assemblies[tie.assembly as usize];
                let own = |row| if row == tie.row as usize { sign * impulse } else { 0.0 };
                Assembly::count_impulses(&links[tie.link as usize], bonds, own);
            }
        };
        count(self, 1.0);
        let mut assemblies = ties.chunk_by(|one, another| one.assembly == another.assembly);
        let worst = assemblies
            .find_map(|ties| self.assemblies[ties[0].assembly as usize].break_worst(self.step));
        let Some((index, load)) = worst else { return true };
        count(self, -1.0);
        self.mark_broken(index, load);
        ties.retain(|tie| !self.assemblies[tie.assembly as usize].links[tie.link as usize].is_out);
        false
    }

    /// The index of the body's assembly, if that is exact and awake. If one of its bodies is struck,
    /// all are, and it must [carry on](Self::carry_on).
    pub fn exact_assembly(&self, slot: u32, bodies: &Bodies) -> Option<u32> {
        let index = bodies.details(slot).is_jointed.then(|| bodies.frame(slot).member[0])?;
        let assembly = &self.assemblies[index as usize];
        (assembly.is_exact && assembly.is_awake).then_some(index)
    }

    pub fn slots_of(&self, assembly: u32) -> impl Iterator<Item = u32> {
        self.assemblies[assembly as usize].members[1..].iter().map(|member| member.slot)
    }

    /// Adds an exact assembly's rows, as they are at the end of a substep whose forces its bodies have
    /// had. Each row's impulse is on top of what it bore last.
    pub fn add_resting_rows(
        &self,
        assembly: u32,
        substep: &Substep,
        mover_of: impl Fn(u32) -> u32,
        rows: &mut Vec<Row>,
    ) {
        let assembly = &self.assemblies[assembly as usize];
        let Assembly { members, poses, links, bonds, system, .. } = assembly;
        let give = 2.0 * assembly.give(substep.tick);
        let seconds = substep.length;
        for link in links {
            let ends = link
                .ends
                .map(|end| if end == WORLD { WORLD } else { mover_of(members[end as usize].slot) });
            // A joint that turns asks for a rate along its old direction, which a straight drift shows.
            let drifted = link.ends.map(|end| {
                let Twist { linear, angular } = members[end as usize].start;
                poses[end as usize].moved(linear * seconds, angular * seconds)
            });
            let mut index = link.rows.start;
            link.joint.equations(
                [&drifted[0], &drifted[1]],
                |_| link.is_high,
                |equation| {
                    let bond = &bonds[index];
                    let mut row = Row { jacobian: system.rows[index].jacobian, ..Row::new(ends) };
                    let borne = bond.force * seconds;
                    row.target = -2.0 * (equation.error - bond.error) / seconds;
                    row.tolerance = RESTING_TOLERANCE * bond.scale / substep.tick;
                    row.softness = give
                        * Assembly::compliance_share(&system.rows[index], &system.movers)
                        / (seconds * seconds);
                    match bond.law {
                        Some(Law::Hard) => {}
                        Some(Law::Stop) if !bond.is_slack() => {
                            row.bounds[1] = -borne;
                            row.clamp = if borne < 0.0 { Clamp::Free } else { Clamp::High };
                        }
                        Some(Law::Motor(motor)) => {
                            row.target = motor.speed;
                            row.set_bounds(
                                [-1.0, 1.0].map(|sign| sign * motor.strength * seconds - borne),
                            );
                            row.clamp = row.clamp_for(0.002 * borne);
                        }
                        _ => row.set_bounds([0.0; 2]),
                    }
                    rows.push(row);
                    index += 1;
                },
            );
        }
    }

    /// Works out the rest of an exact assembly's substep, after an impact.
    pub fn carry_on(&mut self, index: u32, bodies: &mut Bodies, time: f64, timeline: &Timeline) {
        let assembly = &mut self.assemblies[index as usize];
        let level = bodies[assembly.members[1].slot].level;
        assembly.gather(bodies, time);
        self.set_drifting(index, bodies, time, &timeline[level]);
    }
}

impl Assembly {
    fn catch_up(&mut self, bodies: &mut Bodies, time: f64) {
        let [from, to] = self.span;
        let share = if to > from { (time - from) / (to - from) } else { 0.0 };
        for member in &self.members[1..] {
            let body = &mut bodies[member.slot];
            body.advance_to(time);
            if body.events == member.events {
                let (start, end) = (member.start, member.end);
                let arch = 4.0 * share * (1.0 - share);
                let linear = start.linear.lerp(end.linear, share) + member.bulge.linear * arch;
                let angular = start.angular
                    + (end.angular - start.angular) * share
                    + member.bulge.angular * arch;
                set_twist(body, Twist { linear, angular });
            }
        }
        self.gather(bodies, time);
        self.linearise();
    }

    /// Outward from a member, nearest first.
    fn links_near(&self, member: u32) -> Vec<u32> {
        let mut members = vec![member];
        let mut links = Vec::new();
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            for &link in &self.links_of[member as usize] {
                if links.len() == NEAR_JOINTS {
                    return links;
                }
                if !links.contains(&link) {
                    links.push(link);
                    let ends = self.links[link as usize].ends;
                    members.extend(ends.into_iter().filter(|&end| end != member && end != WORLD));
                }
            }
            next += 1;
        }
        links
    }
}
