//! What an event does to its balls.

use super::{
    Drift, EVENTS_PER_BALL,
    queue::{Event, Meets},
};
use crate::{
    bodies::{Body, Meeting, Spheres},
    common::{Id, Timing},
    contacts::{Impact, Proximity},
};
use glam::DVec2;

/// A ball that takes this many impacts in no time is jammed, say in a full row between two walls.
/// Its impacts turn inelastic, since elastic ones would never end.
const JAMMED_IMPACTS: u32 = EVENTS_PER_BALL / 2;

/// A ball that is turned back from the depth limit this often in no time is wedged, and is held.
const WEDGED_STOPS: u32 = 8;

/// The travel, in radii, that counts as none: the rounding of `f32` input.
const NO_TRAVEL: f64 = 1e-5;

impl Drift<'_> {
    pub(super) fn resolve(&mut self, event: &Event) {
        for ball in event.balls() {
            arrive(&mut self.bodies[ball as usize], event.time());
        }
        let id = self.ids[event.ball as usize];
        if event.meets == Meets::Ball {
            let [a, b] = self
                .bodies
                .get_disjoint_mut([event.ball as usize, event.other as usize])
                .expect("an event joins two different balls");
            let proximity = Proximity::of_balls(a, b, b.position - a.position, 0);
            let ids = [id, self.ids[event.other as usize]];
            self.bounces.push([event.ball, event.other]);
            self.report.impacts.push(collide(
                ids,
                [a, b],
                proximity,
                None,
                self.spheres,
                &self.timing,
            ));
            return;
        }

        let body = &mut self.bodies[event.ball as usize];
        let wall = &self.walls[event.other];
        let nearest = self.walls.nearest(event.other, body.position, event.time());
        let proximity = Proximity::of_wall(body, wall, &nearest);
        if event.meets == Meets::Wall {
            let mut stand_in = Body::default();
            stand_in.motion.velocity = nearest.velocity;
            let ids = [id, wall.id];
            let bodies = [body, &mut stand_in];
            self.report.impacts.push(collide(
                ids,
                bodies,
                proximity,
                Some(wall.nose),
                self.spheres,
                &self.timing,
            ));
        } else {
            let normal = proximity.normal;
            body.chord -= normal * normal.dot(body.chord - nearest.velocity);
            body.motion.velocity -=
                normal * normal.dot(body.motion.velocity - nearest.velocity).max(0.0);
            if body.events_at_once > WEDGED_STOPS {
                self.hold(event);
            }
        }
    }

    /// Stops an event's balls where they are for the rest of the substep. They keep their velocity.
    pub(super) fn hold(&mut self, event: &Event) {
        for ball in event.balls() {
            let body = &mut self.bodies[ball as usize];
            arrive(body, event.time());
            self.report.held += usize::from(!body.held);
            body.held = true;
            body.chord = DVec2::ZERO;
        }
    }
}

fn arrive(body: &mut Body, time: f64) {
    let travel = body.chord.abs().max_element() * (time - body.time);
    body.events_at_once =
        if travel > NO_TRAVEL * body.radius { 0 } else { body.events_at_once + 1 };
    body.events += 1;
    body.advance_to(time);
}

/// `nose` is given if the second body stands in for a wall.
fn collide(
    ids: [Id; 2],
    [a, b]: [&mut Body; 2],
    mut proximity: Proximity,
    nose: Option<f64>,
    spheres: &mut Spheres,
    timing: &Timing,
) -> Impact {
    let resting_speed = proximity.resting_speed(timing.tick);
    if a.events_at_once.max(b.events_at_once) > JAMMED_IMPACTS {
        proximity.surface.restitution = 0.0;
    }
    let normal = proximity.normal;
    let mirrors = a.mirrors && b.mirrors;
    let before = [a.motion.velocity, b.motion.velocity];
    let ends = [
        (spheres.find(ids[0]), a.radius),
        (spheres.find(ids[1]).filter(|_| nose.is_none()), b.radius),
    ];
    let mut meeting = Meeting { a: &mut a.motion, b: &mut b.motion, normal };
    let speed = meeting.closing_speed().max(0.0);
    let mass = meeting.mass();
    let mut impulse = if mirrors {
        meeting.mirror()
    } else if ends.iter().any(|(sphere, _)| sphere.is_some()) {
        spheres.bounce(meeting, ends, proximity.surface, nose)
    } else {
        meeting.bounce(proximity.surface)
    };
    a.aim(timing.substep);
    b.aim(timing.substep);

    // Unequal drag, or a wall's nose, can leave the chords closing, and the event would repeat for
    // ever.
    let chords_closing = normal.dot(a.chord - b.chord);
    if chords_closing >= resting_speed {
        let extra = (1.0 + proximity.surface.restitution) * chords_closing * mass;
        Meeting { a: &mut a.motion, b: &mut b.motion, normal }.apply_normal_impulse(extra);
        a.chord -= normal * (extra * a.motion.inverse_mass);
        b.chord += normal * (extra * b.motion.inverse_mass);
        impulse += extra;
    }

    Impact {
        ids,
        with_wall: nose.is_some(),
        point: a.position + normal * a.radius,
        normal,
        speed,
        impulse,
        before,
        after: [a.motion.velocity, b.motion.velocity],
    }
}
