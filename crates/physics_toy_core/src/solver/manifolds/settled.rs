//! The manifolds of a calm pile, which last from tick to tick.
//!
//! Two slow blocks are moored: their manifold is measured once, as they then lie, and keeps its colour and
//! its lane. While they stay near that, a tick only turns its normal and shifts its gaps.

use super::{
    batch::{Batch, Constraint, FRICTION},
    graph::{FIRST_ON_WALLS, Graph},
};
use crate::{
    bodies::{Bodies, Surface},
    common::{Division, LANES, LEVELS, Level, Substep, Threads, larger, smaller},
    contacts::{
        Bearing, Ends, Mooring, PartContact, Proximity, STIRRING_TRAVEL, Seat, ShapePair, Stage,
        manifold_at,
    },
    geometry::{Manifold, Placement, heading},
    solver::passes::MANY_BATCHES,
};
use glam::DVec2;
use std::sync::atomic::{AtomicBool, Ordering};

/// How far any point of one block may move from its mooring on the other, in the pair's size.
const SLACK: f64 = 0.005;
/// The least and the greatest gap at a mooring, in the same.
const GAPS: [f64; 2] = [-0.03, 0.01];

/// What a settled manifold needs to know of a body as a tick begins.
#[derive(Clone, Copy, Debug, Default)]
struct Stance {
    place: Placement,
    angle: f64,
    reach: f32,
    /// Its size, or zero unless it is a slow block with no joint, hook or rolling resistance.
    size: f32,
}

/// All else that its constraints depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Build {
    serial: u64,
    surface: Surface,
    radius: f64,
    rim_response: f64,
    weight: f64,
}

/// A manifold at its mooring, in its first body's space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moored {
    /// It is zero in an empty lane.
    normal: DVec2,
    gaps: [f64; 2],
    /// What each gap gains for a radian that the second body turns.
    levers: [f32; 2],
    slots: [u32; 2],
    pose: [f32; 3],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Settled {
    pub graph: Graph,
    /// As the graph's batches: by part, by level, and then by colour.
    moored: Vec<[Vec<Vec<[Moored; LANES]>>; LEVELS]>,
    /// By slot.
    stances: Vec<Stance>,
    builds: Vec<Build>,
    /// How many lanes are in use at each level, and how many have been left.
    counts: [usize; LEVELS],
    holes: usize,
}

/// How far the second is from its mooring on the first, and how far it has turned.
#[inline(always)]
fn drift([x, y, angle]: [f32; 3], [one, another]: [&Stance; 2]) -> (DVec2, f64) {
    let offset = one.place.to_local(another.place.origin) - DVec2::new(x.into(), y.into());
    (offset, another.angle - one.angle - f64::from(angle))
}

impl Moored {
    #[inline(always)]
    fn update(&self, (batch, lane): (&mut Batch, usize), stances: &[Stance]) {
        let ends = self.slots.map(|slot| &stances[slot as usize]);
        let (offset, turn) = drift(self.pose, ends);
        let parted = self.normal.dot(offset);
        let gaps =
            [0, 1].map(|point| self.gaps[point] + parted + turn * f64::from(self.levers[point]));
        batch.shift(lane, ends[0].place.heading.rotate(self.normal), gaps);
    }
}

impl Settled {
    /// Looks at the bodies. Says whether the lanes still suit them.
    pub fn begin_tick(
        &mut self,
        bodies: &Bodies,
        (threads, division): (&Threads, Division),
        tick: f64,
    ) -> bool {
        let Self { graph, stances, builds, .. } = self;
        let mut is_sound = bodies.all.len() >= stances.len() && graph.is_divided(division);
        stances.resize(bodies.all.len(), Stance::default());
        builds.resize(bodies.all.len(), Build::default());
        let has_changed = AtomicBool::new(false);
        threads.share(
            division.split(stances).zip(division.split(builds)),
            |((first, stances), (_, builds))| {
                for ((slot, stance), kept) in (first..).zip(stances).zip(builds) {
                    let (body, details) = (&bodies[slot], bodies.details(slot));
                    let Some(frame) = bodies.block(slot) else {
                        *stance = Stance::default();
                        continue;
                    };
                    let speed =
                        body.motion.velocity.abs().element_sum() + body.spin.abs() * frame.reach;
                    let is_plain = !(details.is_jointed | details.is_hooked)
                        && details.rolling_resistance == 0.0;
                    let is_steady = is_plain && speed * tick < 0.5 * STIRRING_TRAVEL * body.radius;
                    *stance = Stance {
                        place: frame.placement_at(body, 0.0),
                        angle: frame.angle,
                        reach: frame.reach as f32,
                        size: if is_steady { body.radius as f32 } else { 0.0 },
                    };
                    let build = Build {
                        serial: details.id.serial,
                        surface: details.surface,
                        radius: body.radius,
                        rim_response: details.rim_response,
                        weight: body.weight(),
                    };
                    if build != *kept {
                        *kept = build;
                        has_changed.fetch_or(graph.is_seated(slot), Ordering::Relaxed);
                    }
                }
            },
        );
        is_sound &= !has_changed.into_inner();
        is_sound && 4 * self.holes <= self.count()
    }

    pub fn count(&self) -> usize {
        self.counts.iter().sum()
    }

    pub fn is_used(&self, level: Level) -> bool {
        self.counts[usize::from(level)] > 0
    }

    /// Takes every lane away. The pairs must forget their seats.
    pub fn clear(&mut self, division: Division) {
        self.graph.clear();
        self.graph.divide(division);
        self.moored.iter_mut().flatten().flatten().for_each(Vec::clear);
        self.moored.resize_with(division.parts + 1, Default::default);
        self.counts = [0; LEVELS];
        self.holes = 0;
    }

    /// The pair's size, if both blocks are slow and near this mooring.
    #[inline(always)]
    pub fn holds(&self, ends: Ends, pose: [f32; 3]) -> Option<f64> {
        let stances = ends.slots().map(|slot| &self.stances[slot as usize]);
        let (offset, turn) = drift(pose, stances);
        let size = f64::from(stances[0].size.min(stances[1].size));
        let distance = offset.abs().element_sum() + turn.abs() * f64::from(stances[1].reach);
        (!ends.with_wall & (distance < SLACK * size)).then_some(size)
    }

    /// What a manifold bears between ticks.
    #[inline(always)]
    pub fn bearing(&self, contact: &PartContact) -> Bearing {
        let mut bearing = contact.bearing;
        if let Some(seat) = contact.seat {
            self.graph.batch(seat).read(seat.lane.into(), &mut bearing);
            bearing = bearing.lasting();
        }
        bearing
    }

    #[inline(always)]
    pub fn normal_forces(&self, seat: Seat) -> [f64; 2] {
        self.graph.batch(seat).normal_forces_of(seat.lane.into())
    }

    /// Where a pair would be moored now.
    pub fn pose_of(&self, ends: Ends) -> [f32; 3] {
        let (offset, turn) = drift([0.0; 3], ends.slots().map(|slot| &self.stances[slot as usize]));
        [offset.x as f32, offset.y as f32, turn as f32]
    }

    /// A pair's manifold at a mooring, in its first body's space, if it can settle there.
    pub fn measure(&self, ends: Ends, pose: [f32; 3], stage: Stage) -> Option<Manifold> {
        let size = self.holds(ends, pose)?;
        let part = |slot| match stage.bodies.block(slot)?.shape.as_ref()?.parts() {
            [only] => Some(only),
            _ => None,
        };
        let manifold = manifold_at(
            [part(ends.body)?, part(ends.other)?],
            placement(pose),
            size,
            GAPS[1] * size,
        )?;
        (GAPS[0] * size..GAPS[1] * size).contains(&manifold.gap()).then_some(manifold)
    }

    /// The same manifold, as the first body now lies.
    pub fn placed(&self, ends: Ends, manifold: Manifold) -> Manifold {
        let place = self.stances[ends.body as usize].place;
        Manifold {
            normal: place.heading.rotate(manifold.normal),
            points: manifold.points.map(|point| place.to_world(point)),
            ..manifold
        }
    }

    /// Gives a pair a lane, with the colour that its mooring has, or else the first that is free. Says
    /// whether there was one.
    pub fn seat(
        &mut self,
        pair: &mut ShapePair,
        (pose, colour): ([f32; 3], Option<u8>),
        stage: Stage,
        substep: &Substep,
    ) -> bool {
        let ends = pair.ends;
        let slots = ends.slots();
        let free = self.graph.free_colours(ends, stage.bodies.all.len());
        let is_free = |&colour: &u8| u32::from(colour) < FIRST_ON_WALLS && free >> colour & 1 == 1;
        let colour = colour.filter(is_free).or(Some(free.trailing_zeros() as u8).filter(is_free));
        let Some((colour, manifold)) = colour.zip(self.measure(ends, pose, stage)) else {
            return false;
        };
        let [one, another] = slots.map(|slot| &self.builds[slot as usize]);
        let surface = one.surface.against(another.surface);
        let Manifold { normal, points, gaps } = manifold;
        let proximity = Proximity {
            normal,
            gap: manifold.gap(),
            radius: smaller(one.radius, another.radius),
            pressure: larger(one.weight, another.weight),
            in_pile: true,
            surface,
        };
        let centres = [DVec2::ZERO, placement(pose).origin];
        let arms = |point: DVec2, way: DVec2| {
            [
                (point - centres[0]).perp_dot(way) / one.radius,
                (centres[1] - point).perp_dot(way) / another.radius,
            ]
            .map(|arm| arm as f32)
        };
        let contact = &mut pair.contacts[0];
        let mut constraint =
            Constraint::resting(&manifold, surface, &proximity.limits(substep), &contact.bearing);
        constraint.arms[0] = arms(points[0], normal);
        constraint.arms[1] = arms(points[1], normal);
        constraint.arms[FRICTION] = arms(points[manifold.deepest()], normal.perp());
        constraint.rim_responses = [one.rim_response as f32, another.rim_response as f32];
        let levers = points.map(|point| (point - centres[1]).perp_dot(normal) as f32);
        let moored = Moored { normal, gaps, levers, slots, pose };

        let seat = Seat { is_settled: true, ..self.graph.seat_in(colour, ends, substep.level) };
        let batch = self.graph.batch_mut(seat);
        batch.set(seat.lane.into(), &constraint);
        moored.update((batch, seat.lane.into()), &self.stances);
        *self.moored_at(seat) = moored;
        self.counts[usize::from(seat.level)] += 1;
        contact.seat = Some(seat);
        contact.manifold = self.placed(ends, manifold);
        pair.mooring = Some(Mooring { pose, colour });
        pair.gap = manifold.gap();
        true
    }

    fn moored_at(&mut self, seat: Seat) -> &mut Moored {
        let colours = &mut self.moored[usize::from(seat.part)][usize::from(seat.level)];
        colours.resize_with(colours.len().max(usize::from(seat.colour) + 1), Vec::new);
        let batches = &mut colours[usize::from(seat.colour)];
        batches.resize_with(batches.len().max(seat.batch as usize + 1), Default::default);
        &mut batches[seat.batch as usize][usize::from(seat.lane)]
    }

    pub fn leave(&mut self, seat: Seat) {
        let slots = std::mem::take(self.moored_at(seat)).slots;
        self.graph.free(seat, slots);
        self.graph.batch_mut(seat).set(seat.lane.into(), &Constraint::default());
        self.counts[usize::from(seat.level)] -= 1;
        self.holes += 1;
    }

    /// Brings every lane up to where its bodies are as the tick begins.
    pub fn update(&mut self, threads: &Threads) {
        let threads = threads.only_if(self.count() > MANY_BATCHES * LANES);
        let Self { graph, moored, stances, .. } = self;
        threads.share(graph.parts().zip(&*moored), |(batches, moored)| {
            let colours = batches.iter_mut().zip(moored).flat_map(|(a, b)| a.iter_mut().zip(b));
            for (batch, moored) in colours.flat_map(|(a, b)| a.iter_mut().zip(b)) {
                for (lane, moored) in
                    moored.iter().enumerate().filter(|(_, moored)| moored.normal != DVec2::ZERO)
                {
                    moored.update((batch, lane), stances);
                }
            }
        });
    }
}

fn placement([x, y, angle]: [f32; 3]) -> Placement {
    Placement { origin: DVec2::new(x.into(), y.into()), heading: heading(angle.into()) }
}
