//! Where a step left everything, to be searched by rays, circles and points.

use crate::{
    bodies::{Ball, Body, Details, Frame, Layers, Wall, WallSet, rooms},
    common::Id,
    geometry::{BlockShape, Bounds, Grid, Placement, WallShape, heading},
};
use glam::DVec2;
use std::{
    collections::BTreeMap,
    ops::ControlFlow,
    sync::{Arc, OnceLock},
};

/// A search starts with this share of the distance to the furthest thing, and doubles.
const FIRST_REACH: f64 = 1.0 / 256.0;

/// A cast that closes on a surface at less than this many radians runs along it: the rounding of an
/// `f32` direction.
const GRAZING: f64 = 1e-5;

/// A circle that starts within this many radii of a wall lies on it, and may run along its joins.
const LYING_GAP: f64 = 1e-3;

/// The deepest that a resting ball is taken to have sunk into a wall, in radii.
const DEEPEST_REST: f64 = 0.05;

/// A ball, a wall or a part of a block in a [`Survey`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Thing {
    /// Its name.
    pub id: Id,
    /// The layers that it is on, and meets.
    pub layers: Layers,
    /// Whether it is a ball.
    pub is_ball: bool,
    /// For a block, this is only a circle that holds the part.
    shape: WallShape,
    part: Option<Box<(Arc<BlockShape>, usize, Placement)>>,
    radius: f64,
    one_way: Option<DVec2>,
}

/// A place on a thing's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// Whose surface it is.
    pub id: Id,
    /// Where it is.
    pub point: DVec2,
    /// A unit vector out of the surface.
    pub normal: DVec2,
    /// How far a cast went, or how far the surface is from a point: negative from inside.
    pub distance: f64,
}

/// The balls and walls as a step left them, or as amended since. It is indexed when first searched.
#[derive(Debug, Default)]
pub struct Survey {
    still: Index,
    moving: Index,
    /// Of the walls that `still` was made from.
    revision: Option<u64>,
    /// By owner, what stands in for all that the step left of it.
    amendments: BTreeMap<u64, Vec<Thing>>,
    amended: OnceLock<Index>,
}

#[derive(Debug, Default)]
struct Index {
    things: Vec<Thing>,
    filing: OnceLock<Filing>,
}

#[derive(Debug)]
struct Filing {
    grid: Grid,
    /// Round all that is in the grid.
    extent: Bounds,
    boundaries: Vec<u32>,
}

impl Thing {
    fn of_wall(wall: &Wall, seconds: f64) -> Self {
        let Wall { id, layers, radius, .. } = *wall;
        let shape = wall.shape_at(seconds);
        let one_way = wall.one_way_at(seconds);
        Self { id, layers, is_ball: false, shape, part: None, radius, one_way }
    }

    fn of_ball(id: Id, layers: Layers, centre: DVec2, radius: f64) -> Self {
        let shape = WallShape::Segment([centre; 2]);
        Self { id, layers, is_ball: true, shape, part: None, radius, one_way: None }
    }

    fn of_block(
        id: Id,
        layers: Layers,
        shape: &Arc<BlockShape>,
        place: Placement,
    ) -> impl Iterator<Item = Self> {
        shape.parts().iter().enumerate().map(move |(index, part)| Self {
            is_ball: false,
            part: Some(Box::new((shape.clone(), index, place))),
            ..Self::of_ball(id, layers, place.to_world(part.middle), part.reach)
        })
    }

    /// Whether it is a part of a block.
    pub fn is_block(&self) -> bool {
        self.part.is_some()
    }

    /// How far a point goes along a unit vector before it is within `reach`.
    fn distance_to_reach(&self, origin: DVec2, direction: DVec2, reach: f64) -> Option<f64> {
        match self.part.as_deref() {
            None => self.shape.time_to_reach(origin, direction, reach + self.radius),
            Some((shape, index, place)) => shape.parts()[*index].time_to_reach(
                place.to_local(origin),
                place.turn_back(direction),
                reach,
            ),
        }
    }

    fn is_boundary(&self) -> bool {
        self.shape.corners().is_empty()
    }

    fn spot_nearest(&self, point: DVec2) -> Spot {
        let (inward, distance) = match self.part.as_deref() {
            None => {
                let nearest = self.shape.nearest(point);
                (nearest.normal, nearest.distance - self.radius)
            }
            Some((shape, index, place)) => {
                let nearest = shape.parts()[*index].nearest(place.to_local(point));
                (place.heading.rotate(nearest.normal), nearest.distance)
            }
        };
        Spot { id: self.id, point: point + inward * distance, normal: -inward, distance }
    }
}

impl Index {
    fn of(things: impl Iterator<Item = Thing>) -> Self {
        Self { things: things.collect(), filing: OnceLock::new() }
    }

    fn filing(&self) -> &Filing {
        self.filing.get_or_init(|| {
            let bounds = |thing: &Thing| {
                let corners = thing.shape.corners().iter();
                corners.fold(Bounds::EMPTY, |all, &corner| {
                    all.union(&Bounds::around(corner, corner, thing.radius))
                })
            };
            let boxes: Vec<_> = self.things.iter().map(bounds).collect();
            let (boundaries, finite): (Vec<_>, Vec<_>) = (0..boxes.len() as u32)
                .partition(|&index| self.things[index as usize].is_boundary());
            let mut grid = Grid::default();
            grid.rebuild(&boxes, &finite);
            let extent = boxes.iter().fold(Bounds::EMPTY, |all, bounds| all.union(bounds));
            Filing { grid, extent, boundaries }
        })
    }
}

impl Survey {
    pub(crate) fn update<'a>(
        &mut self,
        balls: impl Iterator<Item = (&'a Body, &'a Details)>,
        frames: &[Frame],
        walls: &WallSet,
    ) {
        let of_wall = |wall| Thing::of_wall(wall, walls.now);
        if self.revision.replace(walls.revision) != Some(walls.revision) {
            let still = walls.all().iter().enumerate().filter(|&(index, _)| !walls.is_loose(index));
            self.still = Index::of(still.map(|(_, wall)| of_wall(wall)));
        }
        let mut things = Vec::with_capacity(self.moving.things.len());
        for (body, ball) in balls {
            let frame = ball.is_block.then(|| &frames[ball.handle as usize]);
            match frame.and_then(|frame| {
                Some((frame.shape.as_ref()?, frame.placement_at(body, body.time)))
            }) {
                Some((shape, place)) => {
                    things.extend(Thing::of_block(ball.id, ball.layers, shape, place))
                }
                None => {
                    things.push(Thing::of_ball(ball.id, ball.layers, body.position, body.radius))
                }
            }
        }
        things.extend(walls.loose().map(of_wall));
        self.moving = Index { things, filing: OnceLock::new() };
        self.amendments.clear();
        self.amended.take();
    }

    /// Replaces all that has this [owner](Id::owner), until the next step. What could not be
    /// simulated is left out.
    pub fn amend(
        &mut self,
        owner: u64,
        body: Option<(Ball, Option<Arc<BlockShape>>)>,
        walls: &[Wall],
    ) {
        let mut things = Vec::new();
        if let Some((ball, shape)) = body.filter(|(ball, _)| ball.check().is_ok()) {
            let place = Placement { origin: ball.position, heading: heading(ball.angle) };
            match &shape {
                Some(shape) => things.extend(Thing::of_block(ball.id, ball.layers, shape, place)),
                None => {
                    things.push(Thing::of_ball(ball.id, ball.layers, ball.position, ball.radius))
                }
            }
        }
        let are_sound = walls.iter().all(|wall| wall.check().is_ok());
        let walls = walls.iter().filter(|_| are_sound).map(|wall| Thing::of_wall(wall, 0.0));
        things.extend(walls);
        self.amendments.insert(owner, things);
        self.amended.take();
    }

    /// Whether this owner has been amended since the last step.
    pub fn is_amended(&self, owner: u64) -> bool {
        self.amendments.contains_key(&owner)
    }

    /// The first thing that a circle meets as it goes up to `limit` along a unit vector. It passes
    /// what its centre starts inside, and one-way walls the open way.
    pub fn cast(
        &self,
        (origin, radius): (DVec2, f64),
        (direction, limit): (DVec2, f64),
        admits: impl Fn(&Thing) -> bool,
    ) -> Option<Spot> {
        let admits = self.in_room_of(origin, admits);
        let slimmed = radius - self.sinking(origin, radius, &admits);
        let meet =
            |thing: &Thing| {
                let reach = |radius| thing.distance_to_reach(origin, direction, radius);
                let distance = reach(slimmed).and_then(|_| reach(radius))?;
                let centre = origin + direction * distance;
                // A ray ends on a thin wall, from where its two sides look alike.
                let back = 1e-9
                    * (distance + origin.abs().max_element())
                    * f64::from(radius == 0.0 && (thing.radius == 0.0 || thing.is_block()));
                let normal = thing.spot_nearest(centre - direction * back).normal;
                let is_solid = thing.one_way.is_none_or(|way| way.dot(normal) > 0.0);
                let is_closing = distance > 0.0 || normal.dot(direction) < -GRAZING;
                (is_solid && is_closing && thing.spot_nearest(origin).distance > 0.0)
                    .then(|| Spot { distance, normal, ..thing.spot_nearest(centre) })
            };
        let area =
            |from, to| Bounds::around(origin + direction * from, origin + direction * to, radius);
        self.first(origin, limit, area, |thing| meet(thing).filter(|_| admits(thing)))
    }

    /// How much slimmer a circle must be to clear the walls that it lies on. A resting ball sinks a
    /// hair into its floor, and would otherwise catch on every join.
    fn sinking(&self, centre: DVec2, radius: f64, admits: impl Fn(&Thing) -> bool) -> f64 {
        let mut deepest = 0.0_f64;
        self.search(&Bounds::around(centre, centre, radius * (1.0 + LYING_GAP)), |thing| {
            let depth = radius * (1.0 + LYING_GAP) - thing.spot_nearest(centre).distance;
            if !thing.is_ball && depth < DEEPEST_REST * radius && admits(thing) {
                deepest = deepest.max(depth);
            }
        });
        deepest
    }

    /// Narrows `admits` to leave out the boundaries of all rooms but the one that a point is in.
    fn in_room_of(&self, point: DVec2, admits: impl Fn(&Thing) -> bool) -> impl Fn(&Thing) -> bool {
        let mut sides = Vec::new();
        self.search(&Bounds::around(point, point, 0.0), |thing| {
            if thing.is_boundary() && admits(thing) {
                sides.push((thing.id.whole(), thing.shape));
            }
        });
        sides.sort_by_key(|(room, _)| room.serial);
        let room = rooms::choose(sides.chunk_by(|one, another| one.0 == another.0).map(|sides| {
            (sides[0].0, rooms::beyond_shapes(sides.iter().map(|&(_, shape)| shape), point))
        }));
        move |thing| (!thing.is_boundary() || room == Some(thing.id.whole())) && admits(thing)
    }

    /// The nearest surface to a point, up to `limit` away.
    pub fn nearest(
        &self,
        point: DVec2,
        limit: f64,
        admits: impl Fn(&Thing) -> bool,
    ) -> Option<Spot> {
        let admits = self.in_room_of(point, admits);
        let area = |_, to| Bounds::around(point, point, to);
        self.first(point, limit, area, |thing| admits(thing).then(|| thing.spot_nearest(point)))
    }

    /// All that reaches into a circle, in order of serial.
    pub fn overlapping(
        &self,
        centre: DVec2,
        radius: f64,
        admits: impl Fn(&Thing) -> bool,
    ) -> Vec<Id> {
        let admits = self.in_room_of(centre, admits);
        let mut found = Vec::new();
        self.search(&Bounds::around(centre, centre, radius), |thing| {
            if thing.spot_nearest(centre).distance <= radius && admits(thing) {
                found.push(thing.id);
            }
        });
        found.sort_unstable_by_key(|id| id.serial);
        found
    }

    /// The spot at the least distance. `area` covers all that lies between two distances.
    fn first(
        &self,
        origin: DVec2,
        limit: f64,
        area: impl Fn(f64, f64) -> Bounds,
        find: impl Fn(&Thing) -> Option<Spot>,
    ) -> Option<Spot> {
        let extent = self
            .indices()
            .iter()
            .fold(Bounds::EMPTY, |all, index| all.union(&index.filing().extent));
        let corner =
            (extent.min().as_dvec2() - origin).abs().max((extent.max().as_dvec2() - origin).abs());
        let furthest = corner.length().min(limit).min(f32::MAX.into());
        let (mut best, mut from, mut to) = (None::<Spot>, 0.0, FIRST_REACH * furthest);
        loop {
            self.search(&area(from, to), |thing| {
                let rank = |spot: &Spot| (spot.distance, spot.id.serial);
                let is_best = |spot: &Spot| {
                    spot.distance <= limit && best.is_none_or(|best| rank(spot) < rank(&best))
                };
                best = find(thing).filter(is_best).or(best);
            });
            if to > 0.0 && to < furthest && best.is_none_or(|best| best.distance > to) {
                from = to;
                to *= 2.0;
            } else {
                return best;
            }
        }
    }

    /// The amended things come last.
    fn indices(&self) -> [&Index; 3] {
        let amended = || Index::of(self.amendments.values().flatten().cloned());
        [&self.still, &self.moving, self.amended.get_or_init(amended)]
    }

    /// Visits every boundary, and all else that may reach into `area`.
    fn search(&self, area: &Bounds, mut visit: impl FnMut(&Thing)) {
        for (index, is_amended) in self.indices().into_iter().zip([false, false, true]) {
            let Filing { grid, boundaries, .. } = index.filing();
            let mut visit = |place: u32| {
                let thing = &index.things[place as usize];
                if is_amended || !self.is_amended(thing.id.owner) {
                    visit(thing);
                }
            };
            boundaries.iter().copied().for_each(&mut visit);
            let _ = grid.search(area, 0, |place| {
                visit(place);
                ControlFlow::Continue(())
            });
        }
    }
}
