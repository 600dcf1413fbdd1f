//! Draws all painted balls as three meshes of quads, which a shader rounds and shades.

use crate::{Ball, Paint, Velocity, behaviours::Lifespan};
use bevy::{
    asset::{AssetEventSystems, RenderAssetUsages, embedded_asset},
    camera::visibility::{NoFrustumCulling, VisibilitySystems},
    mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology},
    prelude::*,
    render::render_resource::{
        AsBindGroup, BlendState, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPlugin},
    transform::TransformSystems,
};

/// A glowing ball is smeared over this much of its past, in seconds.
const STREAK_SECONDS: f32 = 0.05;

/// Where a shadow falls, in radii. The shader's light comes from the other side.
const SHADOW_OFFSET: Vec2 = Vec2::new(0.2, -0.26);

/// One draw each, from back to front. The shader knows them by number.
#[derive(Component, Clone, Copy, PartialEq)]
enum Batch {
    Shadows = 0,
    Spheres = 1,
    Glows = 2,
}

impl Batch {
    /// Half a quad's side, in radii.
    fn reach(self) -> f32 {
        match self {
            Self::Shadows => 1.35,
            Self::Spheres => 1.25,
            Self::Glows => 4.0,
        }
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct BatchMaterial {
    /// The batch's number, padded as WebGL demands.
    #[uniform(0)]
    batch: UVec4,
}

impl Material2d for BatchMaterial {
    fn fragment_shader() -> ShaderRef {
        "embedded://bevy_physics_toy/draw/balls.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }

    // With premultiplied alpha, a glow adds light by having none.
    fn specialize(
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let targets = descriptor.fragment.iter_mut().flat_map(|fragment| &mut fragment.targets);
        for target in targets.flatten() {
            target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        }
        Ok(())
    }
}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "balls.wgsl");
    app.add_plugins(Material2dPlugin::<BatchMaterial>::default())
        .add_systems(Update, spawn_batches.run_if(not(any_with_component::<Batch>)))
        .add_systems(
            PostUpdate,
            fill_batches
                .after(TransformSystems::Propagate)
                .after(VisibilitySystems::VisibilityPropagate)
                .before(AssetEventSystems),
        );
}

/// Runs again if a game clears its world of them.
fn spawn_batches(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<BatchMaterial>>,
) {
    for batch in [Batch::Shadows, Batch::Spheres, Batch::Glows] {
        commands.spawn((
            batch,
            Name::new("Ball batch"),
            Mesh2d(meshes.add(Quads::default().into_mesh())),
            MeshMaterial2d(materials.add(BatchMaterial { batch: UVec4::splat(batch as u32) })),
            NoFrustumCulling,
        ));
    }
}

fn fill_batches(
    mut batches: Query<(&Batch, &Mesh2d, &mut GlobalTransform), Without<Ball>>,
    balls: Query<(
        &Ball,
        &Paint,
        &GlobalTransform,
        &Velocity,
        Option<&Lifespan>,
        Option<&InheritedVisibility>,
    )>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    for (&batch, mesh, mut placement) in &mut batches {
        let mut quads = Quads::default();
        let mut top = None::<f32>;
        for (ball, paint, at, velocity, lifespan, visibility) in &balls {
            let hidden = visibility.is_some_and(|visibility| !visibility.get());
            if paint.glow != (batch == Batch::Glows) || hidden || ball.radius <= 0.0 {
                continue;
            }
            let mut color = paint.color.to_linear();
            color.alpha *= lifespan.map_or(1.0, Lifespan::opacity);
            let centre = at.translation().truncate();
            let (centre, tail) = match batch {
                Batch::Shadows => (centre + SHADOW_OFFSET * ball.radius, Vec2::ZERO),
                Batch::Spheres => (centre, Vec2::ZERO),
                Batch::Glows => (centre, velocity.0 * STREAK_SECONDS),
            };
            quads.add(centre, ball.radius, batch.reach(), tail, color);
            top = Some(top.map_or(at.translation().z, |top| top.max(at.translation().z)));
        }
        let z = top.unwrap_or(0.0) + 1e-3 * f32::from(batch as u8 + 1);
        *placement = GlobalTransform::from_xyz(0.0, 0.0, z);
        // It fails only if the game has removed the mesh, and then there is nothing to draw into.
        let _ = meshes.insert(mesh, quads.into_mesh());
    }
}

#[derive(Default)]
struct Quads {
    positions: Vec<[f32; 3]>,
    /// From the ball's centre, in radii.
    offsets: Vec<[f32; 2]>,
    colors: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl Quads {
    fn add(&mut self, centre: Vec2, radius: f32, reach: f32, tail: Vec2, color: LinearRgba) {
        let along = tail.normalize_or(Vec2::X);
        let (half_length, half_width) =
            (along * radius * reach + tail, along.perp() * radius * reach);
        if !(centre + half_length).is_finite() {
            return;
        }
        let first = self.positions.len() as u32;
        for [x, y] in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]] {
            self.positions
                .push((centre - 0.25 * tail + half_length * x + half_width * y).extend(0.0).into());
            self.offsets.push([x * reach, y * reach]);
            self.colors.push(color.to_f32_array());
        }
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    fn into_mesh(mut self) -> Mesh {
        if self.positions.is_empty() {
            // The renderer cannot allocate an empty mesh.
            self.add(Vec2::ZERO, 0.0, 0.0, Vec2::ZERO, LinearRgba::NONE);
        }
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.offsets)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colors)
            .with_inserted_indices(Indices::U32(self.indices))
    }
}
