//! Where a step left everything, to be searched by rays, circles and points.

use crate::{Id, Layers, Wall, WallSet, WallShape, body::Body, bounds::Bounds, grid::Grid};
use glam::DVec2;
use std::{
    ops::ControlFlow,
    sync::{Arc, OnceLock},
};

/// A search starts with this share of the distance to the furthest thing, and doubles.
const FIRST_REACH: f64 = 1.0 / 256.0;

/// A ball or a wall in a [`Survey`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Thing {
    /// Its name.
    pub id: Id,
    /// The layers that it is on, and meets.
    pub layers: Layers,
    /// Whether it is a ball.
    pub is_ball: bool,
    shape: WallShape,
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

/// The balls and walls as a step left them. It is cheap to clone, and is indexed when first searched.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    still: Arc<Index>,
    moving: Arc<Index>,
    /// Of the walls that `still` was made from.
    revision: Option<u64>,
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
        let (shape, one_way) = (wall.shape_at(seconds), wall.one_way_at(seconds));
        Self { id, layers, is_ball: false, shape, radius, one_way }
    }

    fn of_ball((&id, body): (&Id, &Body)) -> Self {
        let shape = WallShape::Segment([body.position; 2]);
        Self { id, layers: body.layers, is_ball: true, shape, radius: body.radius, one_way: None }
    }

    fn spot_nearest(&self, point: DVec2) -> Spot {
        let nearest = self.shape.nearest(point);
        let distance = nearest.distance - self.radius;
        let point = point + nearest.normal * distance;
        Spot { id: self.id, point, normal: -nearest.normal, distance }
    }
}

impl Index {
    fn of(things: impl Iterator<Item = Thing>) -> Arc<Self> {
        Arc::new(Self { things: things.collect(), filing: OnceLock::new() })
    }

    fn filing(&self) -> &Filing {
        self.filing.get_or_init(|| {
            let bounds = |thing: &Thing| {
                let corners = thing.shape.corners().iter();
                corners.fold(Bounds::EMPTY, |all, &it| {
                    all.union(&Bounds::around(it, it, thing.radius))
                })
            };
            let boxes: Vec<_> = self.things.iter().map(bounds).collect();
            let (boundaries, finite): (Vec<_>, Vec<_>) = (0..boxes.len() as u32)
                .partition(|&index| self.things[index as usize].shape.corners().is_empty());
            let mut grid = Grid::default();
            grid.rebuild(&boxes, &finite);
            let extent = boxes.iter().fold(Bounds::EMPTY, |all, it| all.union(it));
            Filing { grid, extent, boundaries }
        })
    }
}

impl Survey {
    pub(crate) fn update(&mut self, bodies: &[Body], ids: &[Id], walls: &WallSet) {
        let of_wall = |wall| Thing::of_wall(wall, walls.now);
        if self.revision.replace(walls.revision) != Some(walls.revision) {
            let still = walls.all().iter().enumerate().filter(|&(index, _)| !walls.is_loose(index));
            self.still = Index::of(still.map(|(_, wall)| of_wall(wall)));
        }
        let balls = ids.iter().zip(bodies).map(Thing::of_ball);
        self.moving = Index::of(balls.chain(walls.loose().map(of_wall)));
    }

    /// The same survey for another solver, or for new owners.
    pub fn with_owners(&self, owner: impl Fn(Id) -> u64) -> Self {
        let renamed = |it: &Thing| Thing { id: Id { owner: owner(it.id), ..it.id }, ..*it };
        let [still, moving] =
            [&self.still, &self.moving].map(|index| Index::of(index.things.iter().map(renamed)));
        Self { still, moving, revision: None }
    }

    /// About how many bytes it holds for things that move.
    pub fn size(&self) -> usize {
        size_of_val(&*self.moving.things)
    }

    /// The first thing that a circle meets as it goes up to `limit` along a unit vector. It passes
    /// what its centre starts inside, and one-way walls the open way.
    pub fn cast(
        &self,
        (origin, radius): (DVec2, f64),
        (direction, limit): (DVec2, f64),
        admits: impl Fn(&Thing) -> bool,
    ) -> Option<Spot> {
        let meet = |thing: &Thing| {
            let distance = thing.shape.time_to_reach(origin, direction, radius + thing.radius)?;
            let centre = origin + direction * distance;
            // A ray ends on a thin wall, from where its two sides look alike.
            let back = 1e-9
                * (distance + origin.abs().max_element())
                * f64::from(radius + thing.radius == 0.0);
            let normal = thing.spot_nearest(centre - direction * back).normal;
            let is_solid = thing.one_way.is_none_or(|way| way.dot(normal) > 0.0);
            (is_solid && thing.spot_nearest(origin).distance > 0.0).then(|| Spot {
                distance,
                normal,
                ..thing.spot_nearest(centre)
            })
        };
        let area =
            |from, to| Bounds::around(origin + direction * from, origin + direction * to, radius);
        self.first(origin, limit, area, |thing| meet(thing).filter(|_| admits(thing)))
    }

    /// The nearest surface to a point, up to `limit` away.
    pub fn nearest(
        &self,
        point: DVec2,
        limit: f64,
        admits: impl Fn(&Thing) -> bool,
    ) -> Option<Spot> {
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
        let extent = self.still.filing().extent.union(&self.moving.filing().extent);
        let corner =
            (extent.min().as_dvec2() - origin).abs().max((extent.max().as_dvec2() - origin).abs());
        let furthest = corner.length().min(limit).min(f32::MAX.into());
        let (mut best, mut from, mut to) = (None::<Spot>, 0.0, FIRST_REACH * furthest);
        loop {
            self.search(&area(from, to), |thing| {
                let rank = |spot: &Spot| (spot.distance, spot.id.serial);
                let is_best = |it: &Spot| {
                    it.distance <= limit && best.is_none_or(|best| rank(it) < rank(&best))
                };
                best = find(thing).filter(is_best).or(best);
            });
            if to > 0.0 && to < furthest && best.is_none_or(|best| best.distance > to) {
                (from, to) = (to, 2.0 * to);
            } else {
                return best;
            }
        }
    }

    fn search(&self, area: &Bounds, mut visit: impl FnMut(&Thing)) {
        for index in [&self.still, &self.moving] {
            let Filing { grid, boundaries, .. } = index.filing();
            boundaries.iter().for_each(|&it| visit(&index.things[it as usize]));
            let _ = grid.search(area, 0, |it| {
                visit(&index.things[it as usize]);
                ControlFlow::Continue(())
            });
        }
    }
}
