//! What a sphere can touch in three dimensions, and how far it is from that.

use super::{Hole, Rails, Slate, orb::Orb};
use crate::{
    bodies::{Surface, Wall, WallSet},
    geometry::WallShape,
};
use glam::{DVec2, DVec3};

/// A sphere that is further beneath a level face than this, in radii, has not come down onto it.
pub(super) const BENEATH: f64 = 0.05;

/// A pocket's liner is dead, and leans over the hole by this much for each length that it rises.
const LINER: Surface = Surface::new(0.2, 0.3);
const OVERHANG: f64 = 0.36;

/// The liner runs round to where the way from a hole's middle has this cosine with the way to its back.
const LINER_ENDS: f64 = -0.45;

/// In the order in which resting contacts are solved, so that nothing is pressed into the slate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Obstacle {
    /// By its index in the group.
    Ball(usize),
    Wall(u32),
    Hole(usize),
    Rail,
    Slate,
}

/// Where a sphere is nearest to an obstacle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Approach {
    /// A unit vector from the sphere to it.
    pub normal: DVec3,
    pub gap: f64,
    /// That of a wall.
    pub velocity: DVec2,
    pub surface: Surface,
    /// If it is a cushion that the sphere is beneath: how far above its centre the nose is, in radii.
    pub rise: Option<f64>,
}

impl Approach {
    /// `offset` runs from the sphere's centre to the obstacle, and `reach` is the distance at which they touch.
    fn along(offset: DVec3, reach: f64, surface: Surface) -> Self {
        let (normal, distance) = offset.normalize_and_length();
        Self { normal, gap: distance - reach, velocity: DVec2::ZERO, surface, rise: None }
    }

    fn of_level(orb: &Orb, level: f64, slate: &Slate) -> Option<Self> {
        let gap = orb.height - level;
        let surface = Surface::new(slate.bounce, slate.friction);
        (gap > -BENEATH * orb.radius).then_some(Self {
            normal: DVec3::NEG_Z,
            gap,
            velocity: DVec2::ZERO,
            surface,
            rise: None,
        })
    }
}

/// All that is not a sphere.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub slate: &'a Slate,
    pub walls: &'a WallSet,
}

impl Table<'_> {
    /// It gives nothing if the obstacle is not there to be met. `time` is seconds into the step.
    #[inline]
    pub fn approach(
        &self,
        orb: &Orb,
        obstacle: Obstacle,
        orbs: &[Orb],
        time: f64,
    ) -> Option<Approach> {
        let slate = self.slate;
        match obstacle {
            Obstacle::Ball(other) => {
                let other = &orbs[other];
                let surface = orb.surface.against(other.surface);
                Some(Approach::along(
                    other.centre() - orb.centre(),
                    orb.radius + other.radius,
                    surface,
                ))
            }
            Obstacle::Wall(wall) => of_wall(orb, &self.walls[wall], time),
            Obstacle::Hole(hole) => of_hole(orb, &slate.holes[hole], slate),
            _ if !slate.bears(orb.position, 0.0) => None,
            Obstacle::Rail => {
                let rails = slate.rails.filter(|rails| rails.beyond(orb.position) > 0.0)?;
                Approach::of_level(orb, 2.0 * rails.height * orb.radius, slate)
            }
            Obstacle::Slate => Approach::of_level(orb, 0.0, slate),
        }
    }
}

/// A cushion is as high as its nose. Any other wall, and an arena's side, cannot be jumped.
fn of_wall(orb: &Orb, wall: &Wall, time: f64) -> Option<Approach> {
    let nearest = wall.nearest(orb.position, time);
    if wall.lets_pass(&nearest, orb.radius, orb.velocity.truncate(), time) {
        return None;
    }
    let rise = wall.nose - orb.height / orb.radius;
    let has_top = wall.nose > 0.0 && !matches!(wall.shape, WallShape::Boundary { .. });
    let surface = orb.surface.against(wall.surface);
    let approach = if has_top && rise < 0.0 {
        let offset = (nearest.normal * nearest.distance.max(0.0)).extend(rise * orb.radius);
        Approach::along(offset, orb.radius, surface)
    } else {
        Approach {
            normal: nearest.normal.extend(0.0),
            gap: nearest.distance - orb.radius,
            velocity: DVec2::ZERO,
            surface,
            rise: (wall.nose > 0.0).then_some(rise.clamp(0.0, wall.nose.min(0.9))),
        }
    };
    Some(Approach { velocity: nearest.velocity, ..approach })
}

/// The slate's rim, or the liner, for a sphere that is over a hole.
fn of_hole(orb: &Orb, hole: &Hole, slate: &Slate) -> Option<Approach> {
    let (outward, distance) = (orb.position - hole.centre).normalize_and_length();
    let centre = DVec2::new(distance, orb.height + orb.radius);
    // These are in the upright plane through the hole's middle.
    let (nearest, surface) = match slate.rails.filter(|rails| is_lined(rails, hole, outward)) {
        _ if distance > hole.radius => return None,
        Some(rails) => {
            let height = 2.0 * rails.height * orb.radius;
            let top = DVec2::new(hole.radius - OVERHANG * (height - orb.radius), height);
            let down = DVec2::new(OVERHANG, -1.0).normalize();
            (top + down * down.dot(centre - top).max(0.0), LINER)
        }
        None => {
            (DVec2::new(hole.radius, centre.y.min(0.0)), Surface::new(slate.bounce, slate.friction))
        }
    };
    let offset = nearest - centre;
    Some(Approach::along((outward * offset.x).extend(offset.y), orb.radius, surface))
}

fn is_lined(rails: &Rails, hole: &Hole, outward: DVec2) -> bool {
    let place = hole.centre - rails.centre;
    let back = (place - place.clamp(-rails.half_size.abs(), rails.half_size.abs())).try_normalize();
    back.is_some_and(|back| back.dot(outward) > LINER_ENDS)
}
