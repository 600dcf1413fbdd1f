//! Solves resting contacts by warm-started sequential impulses, once before each drift and once
//! after. The scheme is Erin Catto's "soft step".

mod contact;

use crate::{
    body::Body, motion::Motion, pair::Pair, proximity::Proximity, timing::Timing, wall_set::WallSet,
};
use contact::{Contact, at_least};
use glam::DVec2;

/// The squeeze of a ball that nothing supports.
const UNSUPPORTED: f64 = -1.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct RestingContacts {
    /// Between balls, then on walls. Walls are solved last, so that a load squeezes balls into each
    /// other before it does into walls.
    lists: [Vec<Contact>; 2],
    /// Whether a body may be marked as supported.
    any_supported: bool,
    // What contacts need of each body, packed tight, with one more entry for all still walls.
    motions: Vec<Motion>,
    squeezes: Vec<f64>,
    /// How far it went in this substep, unless it was struck.
    travels: Vec<Option<DVec2>>,
    /// The surface velocity at each contact with a moving wall. Their entries follow the walls'.
    moving_walls: Vec<DVec2>,
}

impl RestingContacts {
    pub fn count(&self) -> usize {
        self.lists.iter().map(Vec::len).sum()
    }

    /// Call when the bodies are replaced by fresh ones.
    pub fn forget_supports(&mut self) {
        self.any_supported = false;
    }

    /// Marks the balls that the last step left supported. Returns how far the most loaded spring
    /// would give with one substep, in radii.
    pub fn recall_supports(
        &mut self,
        bodies: &mut [Body],
        pairs: &[Pair],
        walls: &WallSet,
        tick: f64,
    ) -> f64 {
        let mut worst_give = 0.0;
        let timing = Timing { tick, substep: tick, substeps_left: 1 };
        for pair in pairs.iter().filter(|pair| pair.push > 0.0) {
            let Some((proximity, _)) = pair.measure(bodies, walls, tick, |radii| radii) else {
                continue;
            };
            let contact = Contact::new(0, pair, &proximity, bodies, &timing);
            worst_give = at_least(contact.give(tick) / proximity.radius, worst_give);
            let Some(squeeze) = contact.support() else { continue };
            for end in contact.ends {
                if let Some(body) = bodies.get_mut(end as usize) {
                    (body.supported, body.squeeze) = (true, body.squeeze.max(squeeze));
                }
            }
            self.any_supported = true;
        }
        worst_give
    }

    #[inline(always)]
    pub fn add(
        &mut self,
        index: usize,
        pair: &Pair,
        proximity: &Proximity,
        bodies: &[Body],
        walls: &WallSet,
        timing: &Timing,
    ) {
        let mut contact = Contact::new(index, pair, proximity, bodies, timing);
        if pair.is_wall && walls[pair.other].motion.is_some() {
            let centre = bodies[pair.ball as usize].position;
            self.moving_walls.push(walls.nearest(pair.other, centre, 0.0).velocity);
            contact.ride_on((bodies.len() + self.moving_walls.len()) as u32);
        }
        self.lists[usize::from(pair.is_wall)].push(contact);
    }

    /// Before the drift: finds velocities that the contacts allow, and which balls are supported.
    pub fn solve(&mut self, bodies: &mut [Body], timing: &Timing) {
        let any_contacts = self.count() > 0;
        let any_were_supported = std::mem::replace(&mut self.any_supported, any_contacts);
        if !any_contacts && !any_were_supported {
            return;
        }
        let unhindered =
            |body: &Body| body.forces.velocity_after(body.motion.velocity, timing.substep);
        self.motions.clear();
        self.motions
            .extend(bodies.iter().map(|body| Motion { velocity: unhindered(body), ..body.motion }));
        self.motions.push(Motion::default());
        self.motions.extend(
            self.moving_walls.iter().map(|&velocity| Motion { velocity, ..Motion::default() }),
        );
        self.squeezes.clear();
        self.squeezes.resize(self.motions.len(), UNSUPPORTED);

        let (motions, squeezes) = (&mut self.motions[..], &mut self.squeezes[..]);
        let rate = 1.0 / timing.substep;
        for list in &self.lists {
            for contact in list {
                contact.warm_start(motions);
            }
        }
        for list in &mut self.lists {
            for contact in list {
                contact.solve(motions, rate, true);
                let squeeze = contact.support().unwrap_or(UNSUPPORTED);
                for end in contact.ends {
                    squeezes[end as usize] = at_least(squeeze, squeezes[end as usize]);
                }
            }
        }

        for ((body, solved), &squeeze) in bodies.iter_mut().zip(&*motions).zip(&*squeezes) {
            (body.supported, body.squeeze) = (squeeze != UNSUPPORTED, at_least(squeeze, 0.0));
            let velocity = if body.supported {
                solved.velocity
            } else {
                body.motion.velocity + (solved.velocity - unhindered(body))
            };
            body.motion = Motion { velocity, ..*solved };
        }
    }

    /// After the drift: takes back the speed that the springs added. Balls that were struck are
    /// left alone, or a cradle would lose speed.
    ///
    /// Steady contacts stay for the next substep. The others hand their forces back to their pairs.
    /// `shifts`, if there are any, say how far each ball was moved to clear overlap.
    pub fn relax(
        &mut self,
        bodies: &mut [Body],
        pairs: &mut [Pair],
        shifts: &[DVec2],
        timing: &Timing,
    ) {
        if self.count() == 0 {
            return;
        }
        self.travels.resize(bodies.len(), None);
        self.travels.push(Some(DVec2::ZERO));
        self.travels
            .extend(self.moving_walls.drain(..).map(|velocity| Some(velocity * timing.substep)));
        for (index, ((body, motion), travel)) in
            bodies.iter().zip(&mut self.motions).zip(&mut self.travels).enumerate()
        {
            let shift = shifts.get(index).copied().unwrap_or_default();
            *motion = body.motion;
            *travel = (body.events == 0).then(|| body.chord * timing.substep + shift);
        }

        let (motions, travels) = (&mut self.motions[..], &self.travels[..]);
        let rate = 1.0 / timing.substep;
        for list in &mut self.lists {
            list.retain_mut(
                #[inline(always)]
                |contact| {
                    if let [Some(first), Some(second)] =
                        contact.ends.map(|end| travels[end as usize])
                    {
                        contact.follow(second - first);
                        contact.solve(motions, rate, false);
                        if contact.is_steady() && timing.substeps_left > 1 {
                            return true;
                        }
                    }
                    let pair = &mut pairs[contact.pair as usize];
                    (pair.push, pair.rub, pair.resting) =
                        (contact.push * rate, contact.rub * rate, false);
                    pair.touched |= contact.has_pushed;
                    false
                },
            );
        }
        for (body, relaxed) in bodies.iter_mut().zip(&*motions) {
            body.motion = *relaxed;
        }
    }
}
