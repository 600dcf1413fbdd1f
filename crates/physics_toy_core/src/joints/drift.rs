//! Carries assemblies through a tick, to and from their bodies.
//!
//! What a body's joints last gave it is counted among its forces, so contacts are solved under their
//! true loads. The assembly then takes what the contacts gave as a steady force, works out its whole
//! substep, and sets each body drifting straight to where that ends.

use super::{
    assembly::{Assembly, Member, Twist},
    joint::JointLoad,
    laws::{Law, Pose},
    rattle::Scratch,
    store::Joints,
};
use crate::{
    bodies::{Bodies, Body, Location, Surroundings},
    common::{Level, Substep, Threads},
    equations::Mover,
};
use glam::DVec2;
use std::{
    ops::ControlFlow::{self, Break, Continue},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

/// An island with joints may sleep only while no motor in it is running.
pub(crate) struct Linkage<Slots> {
    pub slots: Slots,
    pub is_driven: bool,
    /// One that is not takes steps of its own, and needs substeps only for its contacts.
    pub is_exact: bool,
}

fn twist_of(body: &Body) -> Twist {
    Twist { linear: body.motion.velocity, angular: body.turning() }
}

pub(super) fn set_twist(body: &mut Body, twist: Twist) {
    body.motion.velocity = twist.linear;
    body.motion.rim_speed = twist.angular * body.radius;
}

impl Joints {
    /// The bodies, by handle, that sleep although another of their assembly does not.
    pub fn left_asleep(&self, bodies: &Bodies) -> Vec<crate::bodies::BallHandle> {
        let is_asleep = |handle| matches!(bodies.locate(handle), Location::Asleep { .. });
        let mut found = Vec::new();
        for assembly in &self.assemblies {
            let handles = assembly.members[1..].iter().map(|member| member.handle);
            if !handles.clone().all(is_asleep) {
                found.extend(handles.filter(|&handle| is_asleep(handle)));
            }
        }
        found
    }

    /// Before a step, moves the bodies of any joint that is open until it is whole. They keep their
    /// velocities, so nothing is thrown.
    pub fn close_open_joints(&mut self, bodies: &mut Bodies, tick: f64) {
        let mut blamed = Vec::new();
        for assembly in &mut self.assemblies {
            if !assembly.is_exact
                || !assembly.find_bodies(bodies, &self.scratch.threads, |_, _, _| {})
            {
                continue;
            }
            assembly.members[1..].iter().for_each(|member| bodies[member.slot].time = 0.0);
            assembly.gather(bodies, 0.0);
            assembly.linearise();
            if !assembly.is_open() {
                continue;
            }
            assembly.close_joints(tick, &mut self.scratch, |index| blamed.push(index));
            for (member, pose) in assembly.members.iter().zip(&assembly.poses).skip(1) {
                bodies[member.slot].position = pose.position;
                bodies.details[member.slot as usize].angle = pose.angle;
                bodies.frame_mut(member.slot).set_angle(pose.angle);
            }
        }
        blamed.into_iter().for_each(|index| self.mark_contradictory(index));
    }

    /// Readies the assemblies that are awake. `is_first` says whether the tick begins a step.
    pub fn begin_tick(
        &mut self,
        bodies: &mut Bodies,
        threads: &Threads,
        tick: f64,
        is_first: bool,
    ) {
        self.scratch.threads.clone_from(threads);
        for assembly in &mut self.assemblies {
            if assembly.wake(bodies, threads, tick, is_first) {
                if assembly.is_exact {
                    assembly.stop_stretching(tick, &mut self.scratch);
                    assembly.scatter_velocities(bodies);
                }
                assembly.pull_bodies(bodies);
            }
        }
    }

    /// Those that are awake, or were in the last tick.
    pub fn linkages(&self) -> impl Iterator<Item = Linkage<impl Iterator<Item = u32>>> {
        let is_running =
            |law| matches!(law, Some(Law::Motor(motor)) if motor.speed * motor.strength != 0.0);
        self.assemblies.iter().filter(|assembly| assembly.is_awake).map(move |assembly| Linkage {
            slots: assembly.members[1..].iter().map(|member| member.slot),
            is_exact: assembly.is_exact,
            is_driven: assembly.has_motors
                && assembly.bonds.iter().any(|bond| is_running(bond.law)),
        })
    }

    /// Call once each body has its level.
    pub fn file_by_level(&mut self, bodies: &Bodies) {
        let awake = (0..).zip(&self.assemblies).filter(|(_, assembly)| assembly.is_awake);
        for (index, assembly) in awake {
            self.awake[usize::from(bodies[assembly.members[1].slot].level)].push(index);
        }
    }

    #[inline(always)]
    pub fn are_any_at(&self, level: Level) -> bool {
        !self.awake[usize::from(level)].is_empty()
    }

    /// Call before any force of a substep has acted.
    pub fn begin_substep(&mut self, bodies: &mut Bodies, substep: &Substep) {
        for &index in &self.awake[usize::from(substep.level)] {
            for member in &mut self.assemblies[index as usize].members[1..] {
                let body = &mut bodies[member.slot];
                member.start = twist_of(body);
                let turn = member.pull.angular * f64::from(body.mass_share) * substep.length;
                body.motion.rim_speed += turn * body.radius;
            }
        }
    }

    /// Call once the contacts are solved, and the bodies launched as if they had no joints.
    pub fn launch(&mut self, bodies: &mut Bodies, substep: &Substep) {
        let level = usize::from(substep.level);
        for place in 0..self.awake[level].len() {
            let index = self.awake[level][place];
            let Assembly { members, poses, system, .. } = &mut self.assemblies[index as usize];
            for (member, (pose, mover)) in
                members.iter_mut().zip(poses.iter_mut().zip(&mut system.movers)).skip(1)
            {
                let body = &mut bodies[member.slot];
                let Twist { linear: start, angular: start_spin } = member.start;
                let mut change = body.motion.velocity - start;
                if !body.is_supported() {
                    change += body.unhindered(start, substep) - start;
                }
                let share = f64::from(body.mass_share);
                member.external = Twist {
                    linear: change / substep.length - member.pull.linear * share,
                    angular: (body.turning() - start_spin) / substep.length
                        - member.pull.angular * share,
                };
                set_twist(body, member.start);
                (*pose, *mover) = member.gather(bodies, substep.start);
            }
            self.set_drifting(index, bodies, substep.start, substep);
            let assembly = &mut self.assemblies[index as usize];
            if assembly.is_exact {
                assembly.pull_bodies(bodies);
            } else if substep.end < substep.tick {
                if !assembly.is_net {
                    assembly.linearise();
                }
                assembly.pull_bodies(bodies);
            }
        }
    }

    /// Works out an assembly's path from `time` to the end of its substep, and sets it off. It must
    /// have gathered its bodies at that time.
    pub(super) fn set_drifting(
        &mut self,
        index: u32,
        bodies: &mut Bodies,
        time: f64,
        substep: &Substep,
    ) {
        let assembly = &mut self.assemblies[index as usize];
        let seconds = substep.end - time;
        assembly.span = [time, substep.end];
        // Over any less, a drift would be mostly rounding.
        let has_time = seconds > 1e-6 * substep.length;
        let broken = if has_time {
            assembly.advance(seconds, (substep.tick, self.step), &mut self.scratch)
        } else {
            Vec::new()
        };
        let ends = assembly.poses.iter().zip(&assembly.system.movers);
        for (member, (pose, mover)) in assembly.members.iter_mut().zip(ends).skip(1) {
            let body = &mut bodies[member.slot];
            member.start = twist_of(body);
            member.end = Twist { linear: mover.velocity, angular: mover.spin };
            member.bulge = Twist::default();
            member.events = body.events;
            if body.held {
                continue;
            }
            let rate = if has_time { 1.0 / seconds } else { 0.0 };
            let chord = (pose.position - body.position) * rate;
            body.chord = chord;
            let frame = &mut bodies.frames[member.handle.index()];
            let turning = (pose.angle - frame.angle_at(time)) * rate;
            frame.set_rate(time, turning);
            if has_time {
                member.bulge = Twist {
                    linear: chord - member.start.linear.midpoint(member.end.linear),
                    angular: turning - member.start.angular.midpoint(member.end.angular),
                };
            }
        }
        broken.into_iter().for_each(|(index, load)| self.mark_broken(index, load));
    }

    /// Gives each body its true motion, once it has come to the end of its drift.
    pub fn end_substep(&mut self, bodies: &mut Bodies, level: Level) {
        for &index in &self.awake[usize::from(level)] {
            for member in &self.assemblies[index as usize].members[1..] {
                let body = &mut bodies[member.slot];
                if body.events == member.events {
                    set_twist(body, member.end);
                }
            }
        }
    }

    /// Has the joints answer whatever has changed those motions since.
    pub fn relax(&mut self, bodies: &mut Bodies, substep: &Substep) {
        for &index in &self.awake[usize::from(substep.level)] {
            let assembly = &mut self.assemblies[index as usize];
            let has_changed = |member: &Member| {
                let body = &bodies[member.slot];
                body.motion.velocity != member.end.linear
                    || body.motion.rim_speed != member.end.angular * body.radius
            };
            if assembly.is_exact && assembly.members[1..].iter().any(has_changed) {
                assembly.gather(bodies, substep.end);
                assembly.linearise();
                assembly.stop_stretching(substep.tick, &mut self.scratch);
                assembly.scatter_velocities(bodies);
            }
        }
    }

    /// Takes the joints' pulls out of their bodies' forces.
    pub fn end_tick(&mut self, bodies: &mut Bodies, surroundings: &Surroundings) {
        for index in self.awake.iter_mut().flat_map(|awake| awake.drain(..)) {
            for member in &self.assemblies[index as usize].members[1..] {
                let slot = member.slot as usize;
                bodies.all[slot].surround(&bodies.details[slot], surroundings);
            }
        }
    }
}

impl Assembly {
    /// A thread leaves the rest of its share once the `work` breaks off.
    #[inline(always)]
    fn for_each_member(
        &mut self,
        threads: &Threads,
        work: impl Fn(&mut Member, &mut Pose, &mut Mover) -> ControlFlow<()> + Sync,
    ) {
        let threads = self.threads(threads);
        let size = self.members.len().div_ceil(threads.count());
        let copies = self.poses[1..].chunks_mut(size).zip(self.system.movers[1..].chunks_mut(size));
        threads.share(
            self.members[1..].chunks_mut(size).zip(copies),
            |(members, (poses, movers))| {
                let mut all = members.iter_mut().zip(poses.iter_mut().zip(movers));
                let _ = all.try_for_each(|(member, (pose, mover))| work(member, pose, mover));
            },
        );
    }

    /// Finds its bodies' slots, and does the `work` for each. Says whether they are all awake.
    #[inline(always)]
    fn find_bodies(
        &mut self,
        bodies: &Bodies,
        threads: &Threads,
        work: impl Fn(&mut Member, &mut Pose, &mut Mover) + Sync,
    ) -> bool {
        let (is_awake, has_laws) = (AtomicBool::new(true), AtomicBool::new(self.has_laws));
        self.for_each_member(threads, |member, pose, mover| {
            let Some(slot) = bodies.slot_of(member.handle) else {
                is_awake.store(false, Relaxed);
                return Break(());
            };
            let size = bodies[slot].radius;
            let is_locked = bodies.details(slot).rim_response == 0.0;
            if member.size != size || member.is_locked != is_locked {
                has_laws.store(false, Relaxed);
            }
            member.slot = slot;
            member.size = size;
            member.is_locked = is_locked;
            work(member, pose, mover);
            Continue(())
        });
        self.has_laws = has_laws.into_inner();
        if !is_awake.into_inner() {
            return false;
        }
        if !self.has_laws {
            self.find_laws();
        }
        true
    }

    /// Readies it for a tick, if it is awake, and says whether it is.
    pub fn wake(&mut self, bodies: &Bodies, threads: &Threads, tick: f64, is_first: bool) -> bool {
        self.is_awake = self.find_bodies(bodies, threads, |member, pose, mover| {
            let body = &bodies[member.slot];
            member.own_acceleration = body.forces.acceleration;
            member.external = Twist::default();
            member.start = twist_of(body);
            member.end = member.start;
            member.bulge = Twist::default();
            member.events = body.events;
            (*pose, *mover) = member.gather(bodies, 0.0);
        });
        if !self.is_awake {
            return false;
        }
        self.span = [0.0, tick];
        if is_first {
            let threads = self.threads(threads);
            let size = self.bonds.len().div_ceil(threads.count()).max(1);
            threads.share(self.bonds.chunks_mut(size), |bonds| {
                bonds.iter_mut().for_each(|bond| bond.passed = 0.0);
            });
        }
        if !self.is_net {
            self.linearise();
            self.guess_clamps();
        }
        true
    }

    /// Reads where its bodies are at this time, and their motions as they stand.
    pub fn gather(&mut self, bodies: &Bodies, time: f64) {
        let copies = self.poses.iter_mut().zip(&mut self.system.movers);
        for (member, (pose, mover)) in self.members.iter_mut().zip(copies).skip(1) {
            (*pose, *mover) = member.gather(bodies, time);
        }
    }

    pub fn scatter_velocities(&self, bodies: &mut Bodies) {
        for (member, mover) in self.members.iter().zip(&self.system.movers).skip(1) {
            set_twist(
                &mut bodies[member.slot],
                Twist { linear: mover.velocity, angular: mover.spin },
            );
        }
    }

    /// Counts what each row last bore among its bodies' forces.
    fn pull_bodies(&mut self, bodies: &mut Bodies) {
        if self.is_net {
            self.find_tensions();
        } else {
            self.members.iter_mut().for_each(|member| member.pull = Twist::default());
            for (row, bond) in self.system.rows.iter().zip(&self.bonds) {
                for end in 0..2 {
                    let pull = &mut self.members[row.ends[end] as usize].pull;
                    pull.linear += row.jacobian.linear[end] * bond.force;
                    pull.angular += row.jacobian.angular[end] * bond.force;
                }
            }
        }
        for (index, member) in self.members.iter_mut().enumerate().skip(1) {
            if self.is_net {
                member.pull.linear = self.net.tensions[index].force;
            }
            let body = &mut bodies.all[member.slot as usize];
            let inverse_mass = body.motion.inverse_mass / f64::from(body.mass_share);
            member.pull.linear *= inverse_mass;
            body.forces.acceleration = member.own_acceleration + member.pull.linear;
            if member.has_arms {
                let response = bodies.details[member.slot as usize].rim_response;
                member.pull.angular *= inverse_mass * response / (body.radius * body.radius);
                bodies.frames[member.handle.index()].pull = member.pull.angular;
            }
        }
    }

    /// Moves the poses and the movers on. Returns the joints that broke, and what broke each.
    fn advance(
        &mut self,
        seconds: f64,
        (tick, step): (f64, f64),
        scratch: &mut Scratch,
    ) -> Vec<(u32, JointLoad)> {
        let mut broken = Vec::new();
        if !self.is_exact {
            self.soften(seconds, tick, scratch);
            broken.extend(std::iter::from_fn(|| self.break_worst(step)));
            return broken;
        }
        scratch.save(self);
        loop {
            if !self.rattle(seconds, tick, scratch) {
                self.project(seconds, tick, scratch);
            }
            // A joint that breaks has held back nothing in that substep.
            let Some(worst) = self.break_worst(step) else { return broken };
            broken.push(worst);
            scratch.restore(self);
        }
    }
}

impl Member {
    #[inline(always)]
    fn gather(&mut self, bodies: &Bodies, time: f64) -> (Pose, Mover) {
        self.shares = [1.0; 2];
        let mover = Mover::of(&bodies[self.slot], bodies.details(self.slot).rim_response);
        (self.pose_at(bodies, time), mover)
    }

    #[inline(always)]
    pub fn pose_at(&self, bodies: &Bodies, time: f64) -> Pose {
        let frame = &bodies.frames[self.handle.index()];
        Pose {
            position: bodies[self.slot].position_at(time),
            angle: frame.angle_at(time),
            heading: if self.has_arms { frame.heading_at(time) } else { DVec2::X },
        }
    }
}
