//! Resolves an impact together with all that it sets off at that instant.
//!
//! The balls and walls that touch the struck ones are linked to them. All links that close are solved
//! in one round, and rounds follow until none does. So a wave runs through a cradle a ball at a time.

use super::{
    Drift, EVENTS_PER_BALL,
    link::{Link, Side},
    pinch::Pinch,
    queue::{Event, Meets},
};
use crate::{contacts::Proximity, geometry::Bounds};

/// A ball that takes this many impacts in no time is jammed, say in a full row between two walls.
/// Its impacts turn inelastic, since elastic ones would never end.
const JAMMED_IMPACTS: u16 = EVENTS_PER_BALL / 2;

/// After this many inelastic impacts in no time, a cluster is collapsing: each round would only
/// bring its speeds a little nearer to one another. It is then taken to their end in one round.
const COLLAPSING_IMPACTS: u16 = 16;

/// The gap or the travel, in radii, that counts as none: the rounding of `f32` input.
pub(super) const NO_GAP: f64 = 1e-5;

/// Two walls that a ball touches are one surface if their normals differ by less than this.
const SAME_NORMAL: f64 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub slot: u32,
    /// Its rim's speed before, if it has been struck.
    pub struck: Option<f64>,
    /// Whether all that touches it has been linked.
    pub is_linked: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cluster {
    pub members: Vec<Member>,
    /// By slot: a ball's index among the members, if it is one.
    indices: Vec<u32>,
    links: Vec<Link>,
    /// Those that close in this round.
    round: Vec<Link>,
    near: Vec<u32>,
}

impl Cluster {
    #[inline(always)]
    pub fn find(&self, slot: u32) -> Option<usize> {
        let index = *self.indices.get(slot as usize)? as usize;
        self.members.get(index).is_some_and(|member| member.slot == slot).then_some(index)
    }
}

impl Drift<'_> {
    /// Brings a ball to the instant of an event, as a member of its cluster.
    #[inline(always)]
    pub(super) fn join(&mut self, slot: u32, time: f64) -> usize {
        let cluster = &mut self.impacts.cluster;
        cluster.find(slot).unwrap_or_else(|| {
            let swing = self.bodies.block(slot).map_or(0.0, |frame| frame.rate.abs() * frame.reach);
            let body = &mut self.bodies[slot];
            if (body.chord.abs().max_element() + swing) * (time - body.time) > NO_GAP * body.radius
            {
                body.events_at_once = 0;
            }
            body.advance_to(time);
            if cluster.indices.len() <= slot as usize {
                cluster.indices.resize(self.bodies.all.len(), 0);
            }
            cluster.indices[slot as usize] = cluster.members.len() as u32;
            cluster.members.push(Member { slot, struck: None, is_linked: false });
            cluster.members.len() - 1
        })
    }

    /// Counts an event that is about to change a ball's course.
    #[inline(always)]
    pub(super) fn strike(&mut self, slot: u32, time: f64) {
        let index = self.join(slot, time);
        let body = &mut self.bodies[slot];
        self.impacts.cluster.members[index].struck.get_or_insert(body.motion.rim_speed);
        body.events = body.events.wrapping_add(1);
        body.events_at_once = body.events_at_once.saturating_add(1);
    }

    /// `near` has every ball that may touch those of the event. Says whether they alone met, once.
    pub(super) fn resolve(&mut self, event: &Event, near: &[u32]) -> bool {
        let time = event.time();
        event.balls().for_each(|ball| _ = self.join(ball, time));
        let first = match event.meets {
            Meets::Ball => self.ball_link([event.ball, event.other]),
            _ => self.wall_link(event.ball, event.other, time).0,
        };
        self.impacts.cluster.links.clear();
        self.impacts.cluster.links.push(first);
        event.balls().for_each(|ball| self.link_up(ball, near, &first, time));

        let mut round = std::mem::take(&mut self.impacts.cluster.round);
        let mut rounds = 0;
        loop {
            self.choose_round(&mut round, rounds == 0, time);
            if round.is_empty() {
                break;
            }
            self.solve_round(&mut round, time);
            rounds += 1;
        }
        self.impacts.cluster.round = round;
        rounds == 1 && self.impacts.cluster.links.len() == 1
    }

    /// The event's own link is in the first round, however slowly it closes.
    #[inline(always)]
    fn choose_round(&mut self, round: &mut Vec<Link>, is_first: bool, time: f64) {
        round.clear();
        let mut index = 0;
        while let Some(link) = self.impacts.cluster.links.get(index) {
            let closes =
                link.closing_speed(self.bodies) >= link.impact_speed || is_first && index == 0;
            index += 1;
            if !closes || link.balls.iter().any(|&ball| self.bodies[ball].held) {
                continue;
            }
            let link = *link;
            round.push(link);
            for &ball in link.ends() {
                let member = self.join(ball, time);
                if !self.impacts.cluster.members[member].is_linked {
                    self.search_and_link_up(ball, time);
                }
            }
        }
        self.broad_phase.budget.pay_for_search(index / 8);

        let bodies = &*self.bodies;
        let collapses = |link: &Link| {
            link.proximity.surface.restitution < 1.0
                && link.balls.iter().any(|&ball| bodies[ball].events_at_once >= COLLAPSING_IMPACTS)
        };
        let links = &self.impacts.cluster.links;
        if round.iter().any(collapses) && !links.iter().any(|link| link.mirrors(bodies)) {
            round.clear();
            round.extend(
                links.iter().filter(|link| link.balls.iter().all(|&ball| !bodies[ball].held)),
            );
            round.iter_mut().for_each(|link| link.proximity.surface.restitution = 0.0);
        }
    }

    #[inline(never)]
    fn search_and_link_up(&mut self, slot: u32, time: f64) {
        let mut near = std::mem::take(&mut self.impacts.cluster.near);
        let body = &self.bodies[slot];
        near.clear();
        if body.solid {
            let area = Bounds::around(body.position, body.position, body.radius);
            self.broad_phase.search(slot, self.bodies, &area, &mut near);
        }
        let first = self.impacts.cluster.links[0];
        self.link_up(slot, &near, &first, time);
        self.impacts.cluster.near = near;
    }

    /// Links a ball to all that touches it, in an order that serials fix. `first` is linked already.
    #[inline(always)]
    fn link_up(&mut self, slot: u32, near: &[u32], first: &Link, time: f64) {
        let member = self.join(slot, time);
        self.impacts.cluster.members[member].is_linked = true;
        let known = self.impacts.cluster.links.len();
        let centre = self.bodies[slot].position;
        let radius = self.bodies[slot].radius;
        for &other in near {
            let body = &self.bodies[other];
            let reach = radius + body.radius + NO_GAP * radius.min(body.radius);
            let is_first = first.balls.contains(&slot) & first.balls.contains(&other);
            let touches = body.position_at(time).distance_squared(centre) <= reach * reach;
            // A block or a joint that this reaches gets an event of its own.
            let is_plain = || !body.held && !self.bodies.is_special(other);
            if touches & !is_first && is_plain() && self.bodies.meet(slot, other) {
                let index = self.join(other, time);
                if !self.impacts.cluster.members[index].is_linked {
                    let link = self.ball_link(self.bodies.in_order([slot, other]));
                    self.impacts.cluster.links.push(link);
                }
            }
        }

        let mut on_walls = std::mem::take(&mut self.impacts.near_walls);
        let area = Bounds::around(centre, centre, radius * (1.0 + NO_GAP));
        self.walls.for_each_near(&area, self.bodies.details(slot), |wall| on_walls.push(wall));
        on_walls.sort_unstable();
        for wall in on_walls.drain(..) {
            let (link, is_ignored) = self.wall_link(slot, wall, time);
            let is_same = |other: &Link| {
                other.wall.is_some()
                    && other.balls == link.balls
                    && other.proximity.normal.abs_diff_eq(link.proximity.normal, SAME_NORMAL)
            };
            let links = &mut self.impacts.cluster.links;
            if link.proximity.gap <= NO_GAP * radius
                && !is_ignored
                && !self.walls[wall].is_hooked
                && !links[known..].iter().chain([first]).any(is_same)
            {
                links.push(link);
            }
        }
        self.impacts.near_walls = on_walls;
        let bodies = &*self.bodies;
        self.impacts.cluster.links[known..].sort_unstable_by_key(|link| {
            (link.wall.map(|wall| wall.index), link.balls.map(|ball| bodies.serial(ball)))
        });
    }

    #[inline(always)]
    fn ball_link(&self, balls: [u32; 2]) -> Link {
        let [a, b] = balls.map(|ball| &self.bodies[ball]);
        let proximity = Proximity::of_balls(self.bodies, balls, b.position - a.position);
        let limits = proximity.limits(&self.timeline[a.level.max(b.level)]);
        Link::new(balls, None, proximity, limits.impact_speed)
    }

    /// It also says whether the wall lets the ball by there.
    fn wall_link(&self, slot: u32, index: u32, time: f64) -> (Link, bool) {
        let body = &self.bodies[slot];
        let ball = self.bodies.details(slot);
        let nearest = self.walls.nearest(index, body.position, time);
        let proximity = Proximity::of_wall(body, ball, &self.walls[index], &nearest);
        let impact_speed = proximity.limits(&self.timeline[body.level]).impact_speed;
        let link = Link::new(
            [slot; 2],
            Some(Side { index, velocity: nearest.velocity }),
            proximity,
            impact_speed,
        );
        let touches = proximity.gap <= NO_GAP * body.radius;
        (
            link,
            touches
                && self.walls.ignores(index, &nearest, (body, ball), body.motion.velocity, time),
        )
    }

    #[inline(always)]
    fn solve_round(&mut self, round: &mut Vec<Link>, time: f64) {
        let is_spent = |ball: u32| self.bodies[ball].events >= EVENTS_PER_BALL;
        if self.is_out_of_events() || round.iter().any(|link| link.balls.into_iter().any(is_spent))
        {
            for &ball in round.iter().flat_map(Link::ends) {
                self.strike(ball, time);
                self.hold(ball);
            }
            return;
        }
        self.events_left = self.events_left.saturating_sub(round.len());
        let mut is_dead = false;
        for link in round.iter().filter(|link| link.wall.is_some()) {
            match self.pinch(link, time) {
                Pinch::Free => {}
                Pinch::Closing => is_dead = true,
                Pinch::Crushed => return self.crush(link, time),
            }
        }
        if let Some(&link) = round.iter().find(|link| link.mirrors(self.bodies)) {
            round.clear();
            round.push(link);
        } else if let Some(link) = round.iter().find(|link| link.is_stiff(self.bodies))
            && (round.iter().flat_map(Link::ends))
                .all(|&ball| self.bodies[ball].events_at_once < COLLAPSING_IMPACTS)
            && self.gather_stiff(link, time)
        {
            return self.solve_stiff(time);
        }
        for link in &mut *round {
            link.ends().iter().for_each(|&ball| self.strike(ball, time));
            link.before = link.velocities(self.bodies);
            if is_dead
                || link.balls.iter().any(|&ball| self.bodies[ball].events_at_once > JAMMED_IMPACTS)
            {
                link.proximity.surface.restitution = 0.0;
            }
        }
        match &mut round[..] {
            [link] => self.solve_alone(link),
            links => self.impacts.together.solve(links, self.bodies),
        }
        let is_alone = round.len() == 1;
        for link in round.iter().filter(|link| is_alone || link.impulse > 0.0) {
            self.report.impacts.push(link.impact(
                self.bodies,
                self.walls,
                link.closing_speed_before(),
            ));
        }
    }

    #[inline(always)]
    fn solve_alone(&mut self, link: &mut Link) {
        if link.mirrors(self.bodies) {
            link.mirror(self.bodies)
        } else {
            link.bounce(self.bodies, self.walls)
        }
        // Unequal drag, or a wall's nose, can leave the chords closing, and the event would repeat
        // for ever.
        let [chord, others] = link.balls.map(|ball| {
            let body = &mut self.bodies[ball];
            body.aim(&self.timeline[body.level]);
            body.chord
        });
        let normal = link.proximity.normal;
        let chords_closing = normal.dot(chord - link.wall.map_or(others, |wall| wall.velocity));
        if chords_closing >= link.impact_speed {
            let response = (1.0 + link.proximity.surface.restitution) * link.mass(self.bodies);
            link.push(self.bodies, normal * (response * chords_closing));
            link.impulse += response * chords_closing;
        }
    }

    #[inline(never)]
    fn solve_stiff(&mut self, time: f64) {
        let mut hertz = std::mem::take(&mut self.impacts.hertz);
        hertz.integrate();
        for link in &mut hertz.links {
            link.before = link.velocities(self.bodies);
        }
        for (link, spring) in hertz.links.iter_mut().zip(&hertz.springs) {
            link.balls.into_iter().for_each(|ball| self.strike(ball, time));
            link.push(self.bodies, spring.impulse);
            link.impulse = spring.impulse.length();
        }
        let springs = &hertz.springs;
        self.impacts
            .together
            .finish(&mut hertz.links, self.bodies, |index, _| springs[index].impulse);
        let mut order =
            Vec::from_iter((0..springs.len()).filter(|&index| hertz.links[index].impulse > 0.0));
        order.sort_by_key(|&index| springs[index].first_step);
        let impact =
            |index: usize| hertz.links[index].impact(self.bodies, self.walls, springs[index].speed);
        self.report.impacts.extend(order.into_iter().map(impact));
        self.impacts.hertz = hertz;
    }
}
