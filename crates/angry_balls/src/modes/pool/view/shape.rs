//! Triangles in the table's space, and their projection into a mesh.

use crate::modes::pool::camera::Eye;
use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexFormat},
    prelude::*,
};
use bevy_prototype_lyon::prelude::tess;

/// In the order of the shader's locations.
pub const ATTRIBUTES: [MeshVertexAttribute; 7] = [
    Mesh::ATTRIBUTE_POSITION,
    Mesh::ATTRIBUTE_NORMAL,
    Mesh::ATTRIBUTE_COLOR,
    MeshVertexAttribute::new("Detail", 0x7ab1e0, VertexFormat::Float32x4),
    MeshVertexAttribute::new("Turn", 0x7ab1e1, VertexFormat::Float32x4),
    MeshVertexAttribute::new("Toward", 0x7ab1e2, VertexFormat::Float32x3),
    MeshVertexAttribute::new("Clip", 0x7ab1e3, VertexFormat::Float32x4),
];

/// The depth buffer's value at the focus, and its fall for each metre. The 2D camera's sprites are
/// at 0.5, and so in front.
const DEPTH: f32 = 0.25;
const DEPTH_FALL: f32 = 0.02;

/// `finishes.wgsl` says what each finish makes of `detail` and `turn`.
#[derive(Clone, Copy, Default)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub color: Vec4,
    pub detail: Vec4,
    pub turn: Vec4,
}

impl Vertex {
    /// It faces up, and has yet to be placed.
    pub fn of(color: Color, detail: Vec4) -> Self {
        Self { normal: Vec3::Z, color: color.to_linear().to_vec4(), detail, ..default() }
    }

    pub fn at(self, point: Vec2, height: f32) -> Self {
        Self { position: point.extend(height), ..self }
    }

    pub fn facing(self, normal: Vec3) -> Self {
        Self { normal, ..self }
    }

    pub fn shaded(self, light: f32) -> Self {
        Self { color: self.color * Vec3::splat(light).extend(1.0), ..self }
    }
}

#[derive(Default)]
pub struct Shape {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Shape {
    /// A convex polygon.
    pub fn fan(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        let last = self.vertices.len() as u32;
        self.indices.extend((first + 2..last).flat_map(|corner| [first, corner - 1, corner]));
    }

    /// A surface through rows that are all as long.
    pub fn loft<Row: IntoIterator<Item = Vertex>>(&mut self, rows: impl IntoIterator<Item = Row>) {
        let mut last_start = None;
        for row in rows {
            let start = self.vertices.len() as u32;
            self.vertices.extend(row);
            if let Some(last) = last_start.replace(start) {
                let quad = |step| {
                    [
                        last + step - 1,
                        last + step,
                        start + step,
                        last + step - 1,
                        start + step,
                        start + step - 1,
                    ]
                };
                self.indices.extend((1..start - last).flat_map(quad));
            }
        }
    }

    /// What lies inside an odd number of the outlines, at the height of `like`.
    pub fn fill(&mut self, outlines: &[&[Vec2]], like: Vertex) {
        let mut path = tess::path::Path::builder();
        for outline in outlines {
            let points = Vec::from_iter(outline.iter().map(|at| tess::math::point(at.x, at.y)));
            path.add_polygon(tess::path::Polygon { points: &points, closed: true });
        }
        let mut filled = tess::VertexBuffers::<Vertex, u32>::new();
        let place = |corner: tess::FillVertex| {
            like.at(corner.position().to_array().into(), like.position.z)
        };
        // The outlines are the program's own, and a failure would only leave a gap.
        let _ = tess::FillTessellator::new().tessellate_path(
            &path.build(),
            &tess::FillOptions::even_odd().with_tolerance(1e-5),
            &mut tess::BuffersBuilder::new(&mut filled, place),
        );
        let first = self.vertices.len() as u32;
        self.vertices.extend(filled.vertices);
        self.indices.extend(filled.indices.into_iter().map(|index| first + index));
    }

    /// `window` is in logical pixels.
    pub fn mesh(&self, eye: &Eye, window: Vec2) -> Mesh {
        // Bevy has no empty mesh, so each has a triangle with no size.
        let vertices = || self.vertices.iter().copied().chain([Vertex::default()]);
        let indices = self.indices.iter().copied().chain([self.vertices.len() as u32; 3]);
        let clip = |vertex: Vertex| {
            let image = eye.project(vertex.position);
            let across = (2.0 * image.xy() / window - image.w) * vec2(1.0, -1.0);
            across.extend(DEPTH * image.w - DEPTH_FALL * image.z).extend(image.w)
        };
        let [position, normal, color, detail, turn, toward, clipped] = ATTRIBUTES;
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(position, Vec::from_iter(vertices().map(|it| it.position)))
            .with_inserted_attribute(normal, Vec::from_iter(vertices().map(|it| it.normal)))
            .with_inserted_attribute(color, Vec::from_iter(vertices().map(|it| it.color)))
            .with_inserted_attribute(detail, Vec::from_iter(vertices().map(|it| it.detail)))
            .with_inserted_attribute(turn, Vec::from_iter(vertices().map(|it| it.turn)))
            .with_inserted_attribute(
                toward,
                Vec::from_iter(vertices().map(|it| eye.toward(it.position))),
            )
            .with_inserted_attribute(clipped, Vec::from_iter(vertices().map(clip)))
            .with_inserted_indices(Indices::U32(indices.collect()))
    }
}

/// Unit vectors from one angle to another, with both ends.
pub fn arc(from: f32, to: f32, pieces: u8) -> impl Iterator<Item = Vec2> + Clone {
    (0..=pieces)
        .map(move |piece| Vec2::from_angle(from.lerp(to, f32::from(piece) / f32::from(pieces))))
}

pub fn circle(pieces: u8) -> impl Iterator<Item = Vec2> + Clone {
    arc(0.0, std::f32::consts::TAU, pieces)
}
