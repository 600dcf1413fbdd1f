//! Moves the balls in straight lines through their substeps, and resolves each fast pair at its
//! time of impact.

mod advancement;
mod approach;
mod cluster;
mod hertz;
mod link;
mod pinch;
mod poisson;
mod queue;
mod rigid;
mod shapes;
pub(crate) mod squeeze;
mod together;

use crate::{
    bodies::{Bodies, DEEPEST_IN_WALL, Paths, WallSet},
    broad_phase::{BroadPhase, box_ahead},
    common::{Level, Threads, Timeline},
    contacts::{Ends, Hook, Ledger, Pairs, Report, Stage},
    geometry::{Bounds, sweep},
    islands::Sleep,
    joints::Joints,
};
use glam::DVec2;
use queue::{Event, EventQueue, Meets, may_meet};

/// The most events that one ball gets in a substep. A 1,000,000:1 ball that pins a light one
/// against a wall makes 3,141 true impacts.
const EVENTS_PER_BALL: u16 = 4096;

/// All balls together get this many events in a substep, and [`MEAN_EVENTS_PER_BALL`] each.
const BASE_EVENTS: usize = 32_768;
const MEAN_EVENTS_PER_BALL: usize = 16;

/// A ball that is turned back from the depth limit this often in no time is wedged, and is held.
const WEDGED_STOPS: u16 = 8;

/// Working space, kept to save allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Impacts {
    queue: EventQueue,
    cluster: cluster::Cluster,
    rigid: rigid::RigidCluster,
    together: together::Together,
    hertz: hertz::Hertz,
    wedge: pinch::Wedge,
    near: Vec<u32>,
    near_walls: Vec<u32>,
    /// By part.
    shortlists: Vec<Shortlist>,
    /// Balls that woke in mid-tick, and so lack some of their pairs.
    pub latecomers: Vec<u32>,
    /// Whether any block has been struck since this was last cleared.
    pub has_struck_blocks: bool,
}

impl Impacts {
    pub fn begin_step(&mut self) {
        self.together.updates = 0;
    }

    #[cfg(test)]
    pub fn updates(&self) -> usize {
        self.together.updates
    }
}

#[derive(Clone, Debug, Default)]
#[repr(align(128))]
struct Shortlist {
    events: Vec<Event>,
    /// The pairs that may meet.
    meeting: Vec<[u32; 2]>,
}

pub(crate) struct Drift<'a> {
    pub bodies: &'a mut Bodies,
    pub walls: &'a WallSet,
    pub joints: &'a mut Joints,
    pub hook: Hook<'a>,
    pub broad_phase: &'a mut BroadPhase,
    pub pairs: &'a mut Pairs,
    pub ledger: &'a mut Ledger,
    pub sleep: &'a mut Sleep,
    pub report: &'a mut Report,
    pub paths: &'a mut Paths,
    pub impacts: &'a mut Impacts,
    pub timeline: &'a Timeline,
    pub events_left: usize,
}

impl Drift<'_> {
    /// Makes the box of a ball that has just been launched cover its drift.
    pub fn cover(&mut self, slot: u32) {
        let mut near = std::mem::take(&mut self.impacts.near);
        let mut searched = Bounds::EMPTY;
        self.cover_among(slot, &mut near, &mut searched, false);
        self.impacts.near = near;
    }

    /// Predicts the events of a level's pairs, once its balls are launched and covered.
    /// It also marks the pairs that will then be near. No ball's acceleration exceeds `strongest`.
    pub fn predict(&mut self, level: Level, strongest: f64, threads: &Threads) {
        let Self { walls, broad_phase, pairs, timeline, .. } = self;
        let Impacts { queue, shortlists, .. } = self.impacts;
        let bodies = &*self.bodies;
        let substep = &timeline[level];
        let level = usize::from(level);
        broad_phase.budget.pay_for_substep(pairs.count(level..level + 1), bodies.awake_count());
        let only_walls = broad_phase.budget.is_spent();
        shortlists.resize_with(pairs.parts.len(), Shortlist::default);
        threads.share(
            pairs.parts.iter_mut().zip(&mut *shortlists),
            |(pairs, Shortlist { events, meeting })| {
                for pair in &pairs.on_walls[level] {
                    let body = &bodies[pair.ball];
                    let travel = body.chord.abs().element_sum() * substep.length;
                    let ends = [pair.ball, pair.wall];
                    if !pair.is_resting {
                        if !pair.is_clear(body.position, travel, walls) {
                            events.extend(Event::on_wall(bodies, walls, ends, substep));
                        }
                    } else if !pair.stays_beyond(
                        body.position,
                        travel - DEEPEST_IN_WALL * body.radius,
                        walls,
                    ) {
                        events.extend(Event::of_sinking(bodies, walls, ends, substep));
                    }
                }
                let pairs = if only_walls { &mut [] } else { &mut pairs.of_balls[level][..] };
                meeting.resize(pairs.len(), [0; 2]);
                let mut count = 0;
                for pair in pairs {
                    let [a, b] = pair.balls.map(|ball| &bodies[ball]);
                    let offset = b.position_at(substep.start) - a.position_at(substep.start);
                    let velocity = a.chord - b.chord;
                    let is_listed = if level > 0 {
                        pair.is_near =
                            pair.may_come_near([a, b], offset, velocity, strongest, substep);
                        pair.is_near
                    } else {
                        sweep::may_reach_point(
                            offset,
                            velocity,
                            a.radius + b.radius,
                            substep.length,
                        )
                    };
                    // Each is written and only some are counted, since a branch would be mispredicted.
                    meeting[count] = pair.balls;
                    count += usize::from(is_listed);
                }
                events.extend(
                    meeting[..count]
                        .iter()
                        .filter(|&&[a, b]| level == 0 || may_meet(&bodies[a], &bodies[b], timeline))
                        .filter_map(|&balls| Event::of_balls(bodies, balls, timeline)),
                );
            },
        );
        shortlists.iter_mut().for_each(|shortlist| queue.extend(shortlist.events.drain(..)));
    }

    /// Resolves every event up to `end`. `share` is the part of a step that the tick is.
    pub fn run(&mut self, end: f64, share: f64) {
        self.events_left = (BASE_EVENTS as f64 * share) as usize
            + MEAN_EVENTS_PER_BALL * self.bodies.awake_count();
        let mut near = std::mem::take(&mut self.impacts.near);
        while let Some(event) = self.impacts.queue.next(self.bodies, end) {
            self.impacts.cluster.members.clear();
            near.clear();
            let mut searched = Bounds::EMPTY;
            let mut met_alone = false;
            if self.is_out_of_events() || event.balls().any(|ball| self.bodies[ball].held) {
                for ball in event.balls() {
                    self.strike(ball, event.time());
                    self.hold(ball);
                }
            } else if event.meets == Meets::DepthLimit {
                self.turn_back(&event);
            } else if self.is_rigid(&event) {
                self.resolve_rigid(&event);
            } else {
                if self.bodies[event.ball].solid {
                    searched = self.surroundings(&event);
                    self.broad_phase.search(event.ball, self.bodies, &searched, &mut near);
                }
                met_alone = self.resolve(&event, &near);
            }
            self.carry_on(&event, &mut near, searched, met_alone);
        }
        self.impacts.near = near;
    }

    fn is_out_of_events(&self) -> bool {
        self.events_left == 0 || self.broad_phase.budget.is_spent()
    }

    /// A box round all that an event's balls touch, and for most, round all that they will need
    /// afterwards. One search then serves the whole event.
    #[inline(always)]
    fn surroundings(&self, event: &Event) -> Bounds {
        let left = self.timeline[0].tick - event.time();
        let speed: f64 =
            event.balls().map(|ball| self.bodies[ball].chord.abs().max_element()).sum();
        event.balls().fold(Bounds::EMPTY, |all, ball| {
            let mut body = self.bodies[ball];
            body.position = body.position_at(event.time());
            let own = &self.broad_phase.boxes[ball as usize];
            let around =
                box_ahead(&body, None, DVec2::ZERO, 0.0).inflated((speed * left).min(body.radius));
            let all = all.union(&around);
            if f64::from(own.longest_side()) < 4.0 * body.radius { all.union(own) } else { all }
        })
    }

    /// Stops a ball from sinking further into a wall.
    fn turn_back(&mut self, event: &Event) {
        self.strike(event.ball, event.time());
        self.events_left -= 1;
        let body = &mut self.bodies[event.ball];
        let nearest = self.walls.nearest(event.other, body.position, event.time());
        let normal = nearest.normal;
        body.chord -= normal * normal.dot(body.chord - nearest.velocity);
        body.motion.velocity -=
            normal * normal.dot(body.motion.velocity - nearest.velocity).max(0.0);
        if body.events_at_once > WEDGED_STOPS || body.events >= EVENTS_PER_BALL {
            self.hold(event.ball);
            let centre = self.bodies[event.ball].position;
            let ball = self.bodies.details(event.ball);
            let radius = self.bodies[event.ball].radius;
            self.walls.for_each_near(&Bounds::around(centre, centre, radius), ball, |wall| {
                let nearest = self.walls.nearest(wall, centre, event.time());
                if nearest.distance < radius && nearest.velocity.dot(nearest.normal) < 0.0 {
                    self.report.crushed.push([ball.id, self.walls[wall].id.whole()]);
                }
            });
        }
    }

    /// Stops a ball where it is for the rest of its substep. It keeps its velocity.
    fn hold(&mut self, slot: u32) {
        let body = &mut self.bodies[slot];
        self.report.held += usize::from(!body.held);
        body.held = true;
        body.chord = DVec2::ZERO;
        let time = body.time;
        if self.bodies.details(slot).has_frame() {
            self.bodies.frame_mut(slot).set_rate(time, 0.0);
        }
    }

    /// Sets the struck balls on their new courses, and predicts what they will meet. `near` has the
    /// balls in the box that was `searched`.
    #[inline(always)]
    fn carry_on(
        &mut self,
        event: &Event,
        near: &mut Vec<u32>,
        mut searched: Bounds,
        met_alone: bool,
    ) {
        let members = std::mem::take(&mut self.impacts.cluster.members);
        let struck = || members.iter().filter_map(|member| Some((member.slot, member.struck?)));
        let tick = self.timeline[0].tick;
        for (slot, rim_speed) in struck() {
            let is_aimed = self.bodies.is_special(slot) && self.turn_on(slot);
            let body = &mut self.bodies.all[slot as usize];
            let ball = &mut self.bodies.details[slot as usize];
            if !body.held && !is_aimed && event.meets != Meets::DepthLimit {
                body.aim(&self.timeline[body.level]);
            }
            if rim_speed != body.motion.rim_speed {
                // The end of the tick will take the change to have come half way through.
                ball.angle +=
                    (body.motion.rim_speed - rim_speed) / body.radius * (0.5 * tick - body.time);
            }
            self.paths.turn(ball, self.walls.now + body.time, body.position);
            self.ledger.name(slot);
        }
        for (slot, _) in struck() {
            let path = self.cover_among(slot, near, &mut searched, true);
            let Self { walls, timeline, hook, .. } = self;
            let bodies = &*self.bodies;
            let stage = Stage { bodies, walls, hook: *hook };
            let queue = &mut self.impacts.queue;
            let body = &bodies[slot];
            walls.for_each_near(&path, bodies.details(slot), |wall| {
                queue.extend(Event::of_any(stage, Ends::on_wall([slot, wall]), timeline));
            });
            if !body.solid || self.broad_phase.budget.is_spent() {
                continue;
            }
            for &other in &*near {
                // Two balls that have just met move apart until something else turns one of them.
                let just_met = met_alone && event.balls().any(|met| met == other);
                if bodies.is_mixed {
                    let is_near = self.broad_phase.boxes[other as usize].overlaps(&path);
                    if other != slot && !just_met && is_near && bodies.meet(slot, other) {
                        queue.extend(Event::of_any(
                            stage,
                            Ends::of_bodies(bodies, [slot, other]),
                            timeline,
                        ));
                    }
                } else if (other != slot) & !just_met & may_meet(body, &bodies[other], timeline)
                    && bodies.meet(slot, other)
                {
                    queue.extend(Event::of_balls(bodies, [slot, other], timeline));
                }
            }
        }
        self.impacts.cluster.members = members;
    }

    /// Makes a ball's box cover the rest of its drift, and returns the box of that drift. `near` has
    /// the balls in the box that was `searched`, and with `is_wanted` ends with all near the drift.
    #[inline(always)]
    fn cover_among(
        &mut self,
        slot: u32,
        near: &mut Vec<u32>,
        searched: &mut Bounds,
        is_wanted: bool,
    ) -> Bounds {
        let body = &self.bodies[slot];
        let path = BroadPhase::path(body, self.bodies.block(slot), &self.timeline[body.level]);
        let needed = self.broad_phase.box_needed(slot, self.bodies, &path, self.timeline[0].tick);
        let is_solid = body.solid;
        if let Some(new) = needed.filter(|new| is_solid && self.sleep.may_reach(new)) {
            self.wake_in_mid_tick(slot, &new);
            *searched = Bounds::EMPTY;
        }
        if let Some(area) =
            needed.or(is_wanted.then_some(path)).filter(|area| !searched.contains(area))
        {
            near.clear();
            *searched = Bounds::EMPTY;
            if is_solid && !(is_wanted && self.broad_phase.budget.is_spent()) {
                self.broad_phase.search(slot, self.bodies, &area, near);
            }
        }
        if let Some(new) = needed {
            self.broad_phase.enlarge((slot, new), near, self.bodies, self.walls, self.pairs);
        }
        path
    }

    /// They stand as they are for the rest of the tick, unless they are struck.
    #[cold]
    fn wake_in_mid_tick(&mut self, slot: u32, area: &Bounds) {
        self.sleep.wake_reached(slot, area, self.bodies, self.ledger);
        let mut index = 0;
        while let Some(&slot) = self.sleep.woken.get(index) {
            let bounds = box_ahead(&self.bodies[slot], self.bodies.block(slot), DVec2::ZERO, 0.0);
            self.broad_phase.add_in_mid_tick(slot, self.bodies, bounds);
            if self.bodies[slot].solid {
                self.sleep.wake_reached(slot, &bounds, self.bodies, self.ledger);
            }
            index += 1;
        }
        self.impacts.latecomers.append(&mut self.sleep.woken);
    }
}
