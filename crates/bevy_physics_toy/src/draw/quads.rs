//! A mesh of quads, each a disc or a piece of a line.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

/// A trail skips a point that is within this share of its half-width of a straight line.
const STRAIGHT_ENOUGH: f32 = 0.02;

/// It skips at most this many in a row, so that it fades smoothly.
const MOST_SKIPPED: u32 = 7;

const CORNERS: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

#[derive(Default)]
pub(super) struct Quads {
    positions: Vec<[f32; 3]>,
    /// From the middle, in radii or half-widths.
    offsets: Vec<[f32; 2]>,
    colors: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl Quads {
    /// The quad reaches out by `reach` radii, and is stretched along `smear`.
    pub fn add_disc(
        &mut self,
        centre: Vec2,
        radius: f32,
        reach: f32,
        smear: Vec2,
        color: LinearRgba,
    ) {
        let along = smear.normalize_or(Vec2::X) * radius * reach;
        let ends = [centre - along - 1.25 * smear, centre + along + 0.75 * smear];
        self.add(ends, [along.perp(); 2], reach, [color; 2]);
    }

    pub fn add_line(
        &mut self,
        [from, to]: [Vec2; 2],
        half_width: f32,
        color: LinearRgba,
        opacities: [f32; 2],
    ) {
        let across = (to - from).perp().normalize_or_zero() * half_width;
        let colors = opacities.map(|opacity| color.with_alpha(color.alpha * opacity.max(0.0)));
        self.add([from, to], [across; 2], 1.0, colors);
    }

    /// `past` gives each point behind `head` with its opacity.
    pub fn add_trail(
        &mut self,
        head: Vec2,
        past: impl Iterator<Item = (Vec2, f32)>,
        half_width: f32,
        color: LinearRgba,
    ) {
        let mut last = (head, 1.0);
        let mut last_across = Vec2::ZERO;
        let mut skipped = 0;
        let mut past = past.peekable();
        while let Some(point) = past.next() {
            let is_on_the_way = |&(next, _): &(Vec2, f32)| {
                let off_line = (next - last.0).normalize_or_zero().perp_dot(point.0 - last.0);
                off_line.abs() < STRAIGHT_ENOUGH * half_width
                    && (next - point.0).dot(point.0 - last.0) >= 0.0
            };
            if skipped < MOST_SKIPPED && past.peek().is_some_and(is_on_the_way) {
                skipped += 1;
                continue;
            }
            let across = (point.0 - last.0).perp().normalize_or_zero() * half_width;
            // Pieces share an edge, or a curve would be notched; but not at a sharp turn.
            let joint = if across.dot(last_across) > 0.7 * half_width * half_width {
                last_across
            } else {
                across
            };
            let colors = [last.1, point.1]
                .map(|opacity| color.with_alpha(0.8 * color.alpha * opacity.max(0.0)));
            self.add([last.0, point.0], [joint, across], 1.0, colors);
            last_across = across;
            last = point;
            skipped = 0;
        }
    }

    fn add(
        &mut self,
        ends: [Vec2; 2],
        half_widths: [Vec2; 2],
        reach: f32,
        colors: [LinearRgba; 2],
    ) {
        if !(ends[0] + ends[1] + half_widths[0] + half_widths[1]).is_finite() {
            return;
        }
        let first = self.positions.len() as u32;
        for [x, y] in CORNERS {
            let end = usize::from(x > 0.0);
            self.positions.push((ends[end] + half_widths[end] * y).extend(0.0).into());
            self.offsets.push([x * reach, y * reach]);
            self.colors.push(colors[end].to_f32_array());
        }
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    pub fn into_mesh(mut self) -> Mesh {
        if self.positions.is_empty() {
            // The renderer cannot allocate an empty mesh.
            self.add([Vec2::ZERO; 2], [Vec2::ZERO; 2], 0.0, [LinearRgba::NONE; 2]);
        }
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.offsets)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colors)
            .with_inserted_indices(Indices::U32(self.indices))
    }
}
