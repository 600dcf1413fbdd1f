//! Resolves an impact that has a block, a joint or a hook in it, with all that it sets off at that instant.
//!
//! As in a cluster of balls, the manifolds that close are solved together, and rounds follow until none
//! does. The joints of every body in it act in each round.

use super::{Drift, EVENTS_PER_BALL, cluster::NO_GAP, poisson::Poisson, queue::Event};
use crate::{
    bodies::Surface,
    broad_phase::box_ahead,
    contacts::{Ends, Impact, Other, Shapes, Terms},
    equations::{Jacobian, Mover, WORLD},
    geometry::Manifold,
    joints::Tie,
};
use glam::DVec2;

/// What is left after this many rounds is found again as an event of its own.
const MOST_ROUNDS: usize = 64;

/// No more is linked to a cluster that has this many manifolds.
const MOST_LINKS: usize = 256;

/// A manifold that bounces no more than this takes part in every round, closing or not. So a ball
/// bounces off a stack as off one solid, while a wave still runs through a row of lively blocks.
const DULL: f64 = 0.5;

/// After this many impacts in no time, a body is collapsing: each round would only bring its speed a
/// little nearer to its end. All that is not elastic then takes part, with no bounce.
const COLLAPSING_IMPACTS: u16 = 16;

/// After this many, it is jammed, and nothing bounces.
const JAMMED_IMPACTS: u16 = 256;

/// A pair that is looked at again this often in a substep, for no impact, turns too fast to follow.
const MOST_TRIES: u8 = 32;

/// A manifold that touches.
#[derive(Clone, Copy, Debug)]
struct Link {
    ends: Ends,
    manifold: Manifold,
    touches: [bool; 2],
    terms: Terms,
    /// By point, and then by end.
    arms: [[DVec2; 2]; 2],
    /// By point.
    wall_velocities: [DVec2; 2],
    impact_speed: f64,
    /// What it has done so far.
    report: Impact,
}

#[derive(Clone, Debug, Default)]
pub(super) struct RigidCluster {
    links: Vec<Link>,
    /// The links of this round.
    round: Vec<usize>,
    ties: Vec<Tie>,
    poisson: Poisson,
    near: Vec<u32>,
    joined: Vec<u32>,
}

impl Link {
    fn points(&self) -> impl Iterator<Item = usize> {
        (0..2).filter(|&point| self.touches[point])
    }

    fn along(&self, way: DVec2, point: usize) -> (Jacobian, f64) {
        (Jacobian::along(way, self.arms[point]), way.dot(self.wall_velocities[point]))
    }
}

impl Drift<'_> {
    pub(super) fn resolve_rigid(&mut self, event: &Event) {
        let time = event.time();
        let mut cluster = std::mem::take(&mut self.impacts.rigid);
        cluster.links.clear();
        cluster.ties.clear();
        event.balls().for_each(|slot| self.link_rigid(slot, time, &mut cluster));
        let mut rounds = 0;
        while rounds < MOST_ROUNDS {
            let own = (rounds == 0).then(|| event.ends());
            let Some(fastest) = self.choose_rigid_round(&mut cluster, own) else { break };
            rounds += 1;
            if !self.solve_rigid_round(&mut cluster, fastest, time) {
                break;
            }
            for index in 0..self.impacts.cluster.members.len() {
                let member = self.impacts.cluster.members[index];
                if member.struck.is_some() && cluster.links.len() < MOST_LINKS {
                    self.link_rigid(member.slot, time, &mut cluster);
                }
            }
        }
        let passed = cluster.links.iter().filter(|link| link.report.impulse > 0.0);
        self.report.impacts.extend(passed.map(|link| link.report));
        self.impacts.rigid = cluster;
        if rounds == 0 {
            self.look_again(event);
        }
        self.carry_assemblies_on(time);
    }

    /// For an event at which the drifts closed but the true motions did not, or nothing had yet touched.
    fn look_again(&mut self, event: &Event) {
        if event.tries >= MOST_TRIES {
            for slot in event.balls() {
                self.strike(slot, event.time());
                self.hold(slot);
            }
        } else if event.ends().is_shaped(self.bodies, self.walls) {
            let again = event.again(self.stage(), self.timeline);
            self.impacts.queue.extend(again);
        }
    }

    /// An exact assembly changes course as a whole.
    fn carry_assemblies_on(&mut self, time: f64) {
        let members = &self.impacts.cluster.members;
        let assembly = |slot| self.joints.exact_assembly(slot, self.bodies);
        let struck = members.iter().filter(|member| member.struck.is_some());
        let mut assemblies: Vec<_> = struck.filter_map(|member| assembly(member.slot)).collect();
        assemblies.sort_unstable();
        assemblies.dedup();
        if assemblies.is_empty() {
            return;
        }
        let is_carried = |slot| assembly(slot).is_some_and(|own| assemblies.contains(&own));
        let passengers =
            members.iter().filter(|member| member.struck.is_none() && is_carried(member.slot));
        for slot in Vec::from_iter(passengers.map(|member| member.slot)) {
            self.strike(slot, time);
        }
        self.events_left = self.events_left.saturating_sub(self.impacts.cluster.members.len());
        for assembly in assemblies {
            self.joints.carry_on(assembly, self.bodies, time, self.timeline);
        }
    }

    /// Brings a body to the instant, with those that it is joined to.
    fn enter(&mut self, slot: u32, time: f64, cluster: &mut RigidCluster) -> usize {
        let is_new = self.impacts.cluster.find(slot).is_none();
        let index = self.join(slot, time);
        if is_new && self.bodies.details(slot).is_jointed {
            let RigidCluster { ties, joined, .. } = cluster;
            self.joints.tie(slot, (time, self.timeline[0].tick), self.bodies, (ties, joined));
            joined.drain(..).for_each(|slot| _ = self.join(slot, time));
        }
        index
    }

    /// Links a body to all that touches it, in an order that serials fix.
    fn link_rigid(&mut self, slot: u32, time: f64, cluster: &mut RigidCluster) {
        let index = self.enter(slot, time, cluster);
        if std::mem::replace(&mut self.impacts.cluster.members[index].is_linked, true) {
            return;
        }
        let body = &self.bodies[slot];
        let area = box_ahead(body, self.bodies.block(slot), DVec2::ZERO, 0.0);
        let mut near = std::mem::take(&mut cluster.near);
        near.clear();
        if body.solid {
            self.broad_phase.search(slot, self.bodies, &area, &mut near);
        }
        near.sort_unstable_by_key(|&other| self.bodies.serial(other));
        for &other in &near {
            let members = &self.impacts.cluster;
            let is_linked =
                members.find(other).is_some_and(|index| members.members[index].is_linked);
            if !is_linked && !self.bodies[other].held && self.bodies.meet(slot, other) {
                let known = cluster.links.len();
                self.add_links(
                    Ends::of_bodies(self.bodies, [slot, other]),
                    time,
                    &mut cluster.links,
                );
                if cluster.links.len() > known {
                    self.enter(other, time, cluster);
                }
            }
        }
        near.clear();
        self.walls.for_each_near(&area, self.bodies.details(slot), |wall| near.push(wall));
        near.sort_unstable();
        for &wall in &near {
            self.add_links(Ends::on_wall([slot, wall]), time, &mut cluster.links);
        }
        cluster.near = near;
    }

    fn add_links(&self, ends: Ends, time: f64, links: &mut Vec<Link>) {
        let shapes = Shapes::at(self.stage(), ends, time);
        let [one, another] = ends.slots().map(|slot| self.bodies[slot].level);
        let substep = &self.timeline[one.max(another)];
        let no_gap = NO_GAP * shapes.size();
        shapes.for_each_separation(no_gap, |parts, separation| {
            let mut manifold = separation.manifold;
            let terms = separation.has_points().then(|| shapes.terms(parts, &mut manifold));
            let Some(terms) = terms.flatten().filter(|_| manifold.gap() <= no_gap) else { return };
            let Manifold { normal, points, gaps } = manifold;
            let touches = gaps.map(|gap| gap <= no_gap);
            let arms = points.map(|point| match &shapes.other {
                Other::Body(other) => [shapes.one.arm(point, normal), other.arm(point, -normal)],
                Other::Wall(_) => [shapes.one.arm(point, normal), DVec2::ZERO],
            });
            let report = Impact {
                ids: shapes.ids(),
                with_wall: ends.with_wall,
                point: if touches == [true; 2] {
                    points[0].midpoint(points[1])
                } else {
                    points[manifold.deepest()]
                },
                normal,
                speed: 0.0,
                impulse: 0.0,
                before: [DVec2::ZERO; 2],
                after: [DVec2::ZERO; 2],
            };
            let impact_speed =
                shapes.proximity(&manifold, terms.surface).limits(substep).impact_speed;
            let wall_velocities = points.map(|point| shapes.wall_velocity(point));
            links.push(Link {
                ends,
                manifold,
                touches,
                terms,
                arms,
                wall_velocities,
                impact_speed,
                report,
            });
        });
    }

    fn closing_speed(&self, link: &Link) -> f64 {
        let speed = |point: usize| {
            let (Jacobian { linear, angular }, of_wall) = link.along(link.manifold.normal, point);
            let of_bodies = link.ends.bodies().enumerate().map(|(end, slot)| {
                let body = &self.bodies[slot];
                linear[end].dot(body.motion.velocity) + angular[end] * body.turning()
            });
            of_bodies.sum::<f64>() - of_wall
        };
        link.points().map(speed).fold(f64::NEG_INFINITY, f64::max)
    }

    /// The most impacts that any of a link's bodies has had in no time.
    fn impacts_at_once(&self, link: &Link) -> u16 {
        link.ends.bodies().map(|slot| self.bodies[slot].events_at_once).max().unwrap_or(0)
    }

    /// Returns the fastest closing speed, if anything closes. A link of the `own` pair need only close at
    /// half the usual speed, since its drifts did.
    fn choose_rigid_round(&self, cluster: &mut RigidCluster, own: Option<Ends>) -> Option<f64> {
        let RigidCluster { links, round, .. } = cluster;
        let mut fastest = None;
        let mut collapses = false;
        round.clear();
        for (index, link) in links.iter_mut().enumerate() {
            if link.ends.bodies().any(|slot| self.bodies[slot].held) {
                continue;
            }
            let speed = self.closing_speed(link);
            let closes =
                speed >= link.impact_speed * if own == Some(link.ends) { 0.5 } else { 1.0 };
            if closes {
                fastest = Some(speed.max(fastest.unwrap_or(0.0)));
                link.report.speed = link.report.speed.max(speed);
            }
            let at_once = self.impacts_at_once(link);
            let restitution = &mut link.terms.surface.restitution;
            collapses |= closes && at_once >= COLLAPSING_IMPACTS && *restitution < 1.0;
            if at_once >= JAMMED_IMPACTS {
                *restitution = 0.0;
            }
            if closes || link.ends.with_wall || *restitution <= DULL {
                round.push(index);
            }
        }
        if collapses {
            links.iter_mut().for_each(|link| link.terms.surface.restitution = 0.0);
        }
        fastest
    }

    /// Says whether more rounds may follow.
    fn solve_rigid_round(&mut self, cluster: &mut RigidCluster, fastest: f64, time: f64) -> bool {
        let RigidCluster { links, round, ties, poisson, .. } = cluster;
        let slots = || round.iter().flat_map(|&link| links[link].ends.bodies());
        let is_spent = self.is_out_of_events()
            || slots().any(|slot| self.bodies[slot].events >= EVENTS_PER_BALL / 4);
        self.events_left = self.events_left.saturating_sub(round.len());
        let is_solved = !is_spent
            && loop {
                self.pose_round(poisson, (links, round), ties);
                if !poisson.solve(fastest) {
                    break false;
                }
                if self.joints.bear(ties, &poisson.impulses) {
                    break true;
                }
            };
        if !is_solved {
            for link in round.iter().map(|&link| &links[link]) {
                let is_closing = self.closing_speed(link) > 0.0;
                for slot in link.ends.bodies().filter(|_| is_closing) {
                    self.strike(slot, time);
                    self.hold(slot);
                }
                if !is_spent && is_closing && link.wall_velocities[0] != DVec2::ZERO {
                    self.report.crushed.push([link.report.ids[0], link.report.ids[1].whole()]);
                }
            }
            return false;
        }

        let velocities = |link: &Link, drift: &Self| {
            let [one, another] = link.ends.slots().map(|slot| drift.bodies[slot].motion.velocity);
            [one, if link.ends.with_wall { link.wall_velocities[0] } else { another }]
        };
        for &link in &*round {
            if links[link].report.impulse == 0.0 {
                links[link].report.before = velocities(&links[link], self);
            }
        }
        for (index, mover) in poisson.system.movers[1..].iter().enumerate() {
            let slot = self.impacts.cluster.members[index].slot;
            let body = &self.bodies[slot];
            if mover.velocity != body.motion.velocity || mover.spin != body.turning() {
                self.strike(slot, time);
                let body = &mut self.bodies[slot];
                body.motion.velocity = mover.velocity;
                body.motion.rim_speed = mover.spin * body.radius;
            }
        }
        for (&link, impulse) in round.iter().zip(poisson.normal_impulses()) {
            // Rounding alone is no impact.
            let least = 1e-6 * fastest / self.bodies[links[link].ends.body].motion.inverse_mass;
            if impulse > least || links[link].report.speed > 0.0 {
                links[link].report.impulse += impulse;
                links[link].report.after = velocities(&links[link], self);
            }
        }
        true
    }

    /// Each member of the cluster is the mover after its index.
    fn pose_round(&self, poisson: &mut Poisson, (links, round): (&[Link], &[usize]), ties: &[Tie]) {
        let cluster = &self.impacts.cluster;
        let mover_of = |slot: Option<u32>| {
            slot.and_then(|slot| cluster.find(slot)).map_or(WORLD, |index| index as u32 + 1)
        };
        poisson.clear();
        poisson.system.movers.extend(cluster.members.iter().map(|member| {
            Mover::of(&self.bodies[member.slot], self.bodies.details(member.slot).rim_response)
        }));
        for tie in ties {
            poisson.add_tie(tie.slots.map(mover_of), tie.jacobian, tie.is_stop);
        }
        for link in round.iter().map(|&link| &links[link]) {
            let Ends { body, other, with_wall } = link.ends;
            let Surface { restitution, friction, .. } = link.terms.surface;
            let normal = link.manifold.normal;
            let (slip, of_wall) = link.along(normal.perp(), link.manifold.deepest());
            poisson.add_touch(
                [Some(body), (!with_wall).then_some(other)].map(mover_of),
                link.points().map(|point| link.along(normal, point)),
                (slip, of_wall + link.terms.surface_speed),
                [restitution, friction],
            );
        }
    }
}
