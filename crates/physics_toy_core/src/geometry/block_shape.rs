//! The shape of a block, and what follows from it.

use super::{
    convex::{Convex, Moments},
    placement::{Placement, heading},
};
use crate::common::Fault;
use glam::DVec2;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

/// A flat plate of even density, made of convex parts. Where parts overlap, each has its own mass.
#[derive(Clone, Debug, PartialEq)]
pub struct BlockShape {
    /// About the centre of mass.
    parts: SmallVec<[Convex; 1]>,
    centre: DVec2,
    area: f64,
    gyration_squared: f64,
    size: f64,
    reach: f64,
    pub(crate) hash: u64,
}

impl BlockShape {
    /// The most corners in one shape, counting each part's own.
    pub const MOST_CORNERS: usize = 1024;

    /// The shape that these parts make together.
    pub fn new(parts: impl IntoIterator<Item = Convex>) -> Result<Self, Fault> {
        let mut parts: SmallVec<[Convex; 1]> = parts.into_iter().collect();
        Fault::Flat.unless(!parts.is_empty())?;
        Fault::TooManyCorners.unless(parts.len() <= Self::MOST_CORNERS)?;

        // Sums about a distant origin would lose the digits that matter.
        let mut centre = DVec2::ZERO;
        let mut offset = parts[0].middle;
        for _ in 0..2 {
            parts.iter_mut().for_each(|part| part.shift(-offset));
            centre += offset;
            let moments = sum(&parts);
            offset = moments.first / moments.area;
        }
        let Moments { area, second, perimeter, .. } = sum(&parts);
        let gyration_squared = second / area;
        Fault::Flat.unless(area.is_normal() && gyration_squared.is_normal())?;

        let extent = |way| parts.iter().map(|part| part.extent_along(way)).fold(0.0, f64::max);
        let normals = parts.iter().flat_map(|part| &part.normals);
        let size = normals.map(|&normal| extent(normal)).fold(2.0 * area / perimeter, f64::min);
        let reaches = parts
            .iter()
            .flat_map(|part| part.corners.iter().map(|corner| corner.length() + part.radius));
        let reach = reaches.fold(0.0, f64::max);
        let numbers = parts
            .iter()
            .flat_map(|part| part.corners.iter().flat_map(DVec2::to_array).chain([part.radius]));
        let hash = xxh3_64(&Vec::from_iter(numbers.flat_map(f64::to_le_bytes)));
        Ok(Self { parts, centre, area, gyration_squared, size, reach, hash })
    }

    /// A box of this width and height.
    pub fn rectangle(size: DVec2) -> Result<Self, Fault> {
        Self::new([Convex::rectangle(size)?])
    }

    /// Its parts, with the centre of mass as their origin.
    pub fn parts(&self) -> &[Convex] {
        &self.parts
    }

    /// The centre of mass, in the space that the parts were given in.
    pub fn centre(&self) -> DVec2 {
        self.centre
    }

    /// That of all its parts.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// Its moment of inertia about the centre of mass, over its mass.
    pub fn gyration_squared(&self) -> f64 {
        self.gyration_squared
    }

    /// About half its thickness. It is to a block what the radius is to a ball: the length that all
    /// tolerances go by.
    pub fn size(&self) -> f64 {
        self.size
    }

    /// How far its furthest point is from the centre of mass.
    pub fn reach(&self) -> f64 {
        self.reach
    }

    /// The corners of the box round it, with its own x axis along `heading`.
    pub(crate) fn extent(&self, heading: DVec2) -> [DVec2; 2] {
        let mut extent = [DVec2::INFINITY, DVec2::NEG_INFINITY];
        for part in &self.parts {
            for corner in part.corners.iter().map(|&corner| heading.rotate(corner)) {
                extent = [extent[0].min(corner - part.radius), extent[1].max(corner + part.radius)];
            }
        }
        extent
    }
}

impl Convex {
    /// A box of this width and height, centred on the origin.
    pub fn rectangle(size: DVec2) -> Result<Self, Fault> {
        Fault::NotPositive("size").unless(size.is_finite() && size.min_element() > 0.0)?;
        let half = 0.5 * size;
        Ok(Self::around(&[-half, half.with_y(-half.y), half, half.with_x(-half.x)], 0.0))
    }

    /// The same, turned by some radians about the origin, and then moved.
    pub fn placed(&self, offset: DVec2, angle: f64) -> Result<Self, Fault> {
        Fault::NotFinite("outline").unless(offset.is_finite() && angle.is_finite())?;
        let place = Placement { origin: offset, heading: heading(angle) };
        let corners = Vec::from_iter(self.corners.iter().map(|&corner| place.to_world(corner)));
        Ok(Self { inner_sides: self.inner_sides, ..Self::around(&corners, self.radius) })
    }
}

fn sum(parts: &[Convex]) -> Moments {
    parts.iter().map(Convex::moments).fold(Moments::default(), |all, part| Moments {
        area: all.area + part.area,
        first: all.first + part.first,
        second: all.second + part.second,
        perimeter: all.perimeter + part.perimeter,
    })
}
