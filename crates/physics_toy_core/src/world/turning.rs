//! Turns the frames of blocks, and of balls that have joints, through a tick.

use super::World;
use crate::{
    bodies::{Bodies, Body, Details, Frame, Location, Torque, VACANT},
    broad_phase::BroadPhase,
    common::{LEVELS, Level, Substep, Threads},
    contacts::{Hook, STIRRING_TRAVEL},
};
use glam::DVec2;

/// Fewer frames than this do not repay a thread.
const SHORTEST_RUN: usize = 1000;

#[derive(Clone, Debug, Default)]
pub(super) struct Turning {
    /// By level: the bodies that have a frame in this tick, in order of handle.
    members: [Vec<Member>; LEVELS],
    /// By level: whether any of them has a torque.
    has_torques: [bool; LEVELS],
    /// By thread.
    findings: Vec<Findings>,
}

#[derive(Clone, Copy, Debug)]
struct Member {
    handle: u32,
    slot: u32,
}

/// What one thread has found in a pass over its frames.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
struct Findings {
    /// Whether the pass found any of what it looks for.
    any: bool,
    /// Bodies whose boxes do not cover their drifts.
    uncovered: Vec<u32>,
}

impl Turning {
    /// Does the `work` for each frame of a level, and says whether that was true for any.
    #[inline(always)]
    fn share(
        &mut self,
        level: Level,
        (bodies, threads): (&mut Bodies, &Threads),
        work: impl Fn(&mut Frame, (u32, &Body, &Details), &mut Vec<u32>) -> bool + Sync,
    ) -> bool {
        let members = &self.members[usize::from(level)];
        let Bodies { all, details, frames, .. } = bodies;
        self.findings.resize_with(threads.count(), Findings::default);
        let mut rest = &mut frames[..];
        let mut next = 0;
        let length = members.len().div_ceil(threads.count()).max(SHORTEST_RUN);
        let runs = members.chunks(length).map(|run| {
            let first = std::mem::replace(&mut next, run[run.len() - 1].handle + 1);
            (run, first, rest.split_off_mut(..(next - first) as usize).unwrap_or_default())
        });
        threads.share(runs.zip(&mut self.findings), |((run, first, frames), found)| {
            for &Member { handle, slot } in run {
                let body = (slot, &all[slot as usize], &details[slot as usize]);
                found.any |=
                    work(&mut frames[(handle - first) as usize], body, &mut found.uncovered);
            }
        });
        self.findings.iter_mut().fold(false, |any, found| any | std::mem::take(&mut found.any))
    }
}

impl World {
    /// Call once each body has its level. `is_first` says whether the tick begins a step.
    pub(super) fn file_framed(&mut self, is_first: bool) {
        let Self { bodies, turning, islands, processor, .. } = self;
        for handle in 0..bodies.frames.len() as u32 {
            if let Location::Awake(slot) = bodies.locate_index(handle)
                && bodies.details(slot).has_frame()
            {
                turning.members[usize::from(islands.level(slot))].push(Member { handle, slot });
            }
        }
        for level in 0..LEVELS as Level {
            turning.has_torques[usize::from(level)] =
                turning.share(level, (bodies, &processor.threads), |frame, (slot, ..), _| {
                    if is_first {
                        frame.start_angle = frame.angle;
                    }
                    frame.is_in_large_pile = islands.is_in_large_pile(slot);
                    frame.torque != Torque::default()
                });
        }
        self.joints.file_by_level(&self.bodies);
    }

    /// Gives each frame of a level a substep of its torque.
    pub(super) fn apply_torques(&mut self, substep: &Substep) {
        let level = usize::from(substep.level);
        if !self.turning.has_torques[level] {
            return;
        }
        for &Member { handle, slot } in &self.turning.members[level] {
            let torque = self.bodies.frames[handle as usize].torque;
            if torque != Torque::default() {
                let body = &mut self.bodies[slot];
                let spin = body.turning();
                let change = torque.spin_after(spin, substep.length) - spin;
                body.motion.rim_speed += change * f64::from(body.mass_share) * body.radius;
            }
        }
    }

    /// Once the bodies of a level are launched, sets their frames turning, and has their boxes cover that.
    pub(super) fn launch_framed(&mut self, substep: &Substep, hook: Hook) {
        let boxes = &self.broad_phase.boxes;
        let any_stirred = self.turning.share(
            substep.level,
            (&mut self.bodies, &self.processor.threads),
            #[inline(always)]
            |frame, (slot, body, details), uncovered| {
                launch(frame, body, details, substep);
                let block = details.is_block.then_some(&*frame);
                if block.is_none_or(|frame| frame.is_stirred)
                    && !boxes[slot as usize].contains(&BroadPhase::path(body, block, substep))
                {
                    uncovered.push(slot);
                }
                block.is_some_and(|frame| frame.is_stirred)
            },
        );
        if any_stirred {
            self.solver.manifolds.stir(substep.level);
        }
        let mut findings = std::mem::take(&mut self.turning.findings);
        let mut drift = self.drift(hook);
        findings
            .iter_mut()
            .flat_map(|found| found.uncovered.drain(..))
            .for_each(|slot| drift.cover(slot));
        self.turning.findings = findings;
    }

    /// Leaves each frame where the tick has turned it.
    pub(super) fn end_framed(&mut self, tick: f64) {
        let Self { bodies, turning, impacts, processor, division, .. } = self;
        for level in 0..LEVELS as Level {
            turning.share(level, (bodies, &processor.threads), |frame, _, _| {
                frame.set_angle(frame.angle_at(tick));
                false
            });
        }
        turning.members.iter_mut().for_each(Vec::clear);
        for &slot in &impacts.latecomers {
            if bodies.details(slot).has_frame() {
                let frame = bodies.frame_mut(slot);
                frame.set_angle(frame.angle_at(tick));
            }
        }
        let Bodies { all, details, frames, .. } = bodies;
        processor.threads.share(division.split(details), |(first, details)| {
            for (details, body) in details.iter_mut().zip(all.iter().skip(first as usize)) {
                if details.has_frame() && body.level != VACANT {
                    details.angle = frames[details.handle as usize].angle;
                }
            }
        });
    }
}

#[inline(always)]
fn launch(frame: &mut Frame, body: &Body, details: &Details, substep: &Substep) {
    if !details.is_jointed {
        // In flight it turns at the mean of its spins, as it moves at that of its velocities.
        let gained = if body.is_supported() { 0.0 } else { frame.torque.acceleration };
        frame.set_rate(substep.start, body.turning() - 0.5 * gained * substep.length);
    }
    if details.is_block {
        let speed = body.chord.abs().element_sum() + frame.rate.abs() * frame.reach;
        frame.travel += speed * substep.length;
        frame.is_stirred |= frame.travel > STIRRING_TRAVEL * body.radius
            || details.is_jointed
            || body.free_acceleration() != DVec2::ZERO;
    }
}
