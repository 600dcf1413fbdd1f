//! Draws all painted balls as four meshes of quads, which a shader rounds and shades.

use super::quads::Quads;
use crate::{
    Ball, Paint, PaintStyle, PhysicsClock, ShowSpin, Trail, Velocity,
    behaviours::{Lifespan, Tether},
    trail::TrailPath,
};
use bevy::{
    asset::{AssetEventSystems, embedded_asset},
    camera::visibility::{NoFrustumCulling, VisibilitySystems},
    mesh::MeshVertexBufferLayoutRef,
    prelude::*,
    render::render_resource::{
        AsBindGroup, BlendState, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPlugin},
    transform::TransformSystems,
};

/// A glow or a streak is smeared over this much of its past, in seconds.
const STREAK_SECONDS: f32 = 0.05;

/// Where a shadow falls, in radii. The shader's light comes from the other side.
const SHADOW_OFFSET: Vec2 = Vec2::new(0.2, -0.26);

/// A tether's colour, and half its width in radii of its ball.
const STRING: LinearRgba = LinearRgba::rgb(0.5, 0.5, 0.55);
const STRING_WIDTH: f32 = 0.035;

/// One draw each, from back to front. The shader knows them by number.
#[derive(Component, Clone, Copy, PartialEq)]
enum Batch {
    /// Trails, streaks and strings.
    Lines = 0,
    Shadows = 1,
    Spheres = 2,
    Glows = 3,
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
    for batch in [Batch::Lines, Batch::Shadows, Batch::Spheres, Batch::Glows] {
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
        (&Ball, &Paint, &GlobalTransform, &Velocity),
        (Option<&Lifespan>, Option<&InheritedVisibility>, Has<ShowSpin>),
        (Option<(&Trail, &TrailPath)>, Option<&Tether>),
    )>,
    clock: Res<PhysicsClock>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let [mut lines, mut shadows, mut spheres, mut glows] = default::<[Quads; 4]>();
    let mut top = f32::NEG_INFINITY;
    for ((ball, paint, at, velocity), (lifespan, visibility, shows_spin), (trail, tether)) in &balls
    {
        if visibility.is_some_and(|visibility| !visibility.get()) || ball.radius <= 0.0 {
            continue;
        }
        let mut color = paint.color.to_linear();
        color.alpha *= lifespan.map_or(1.0, Lifespan::opacity);
        let (centre, radius) = (at.translation().truncate(), ball.radius);
        let smear = velocity.0 * STREAK_SECONDS;
        match paint.style {
            PaintStyle::Solid => {
                shadows.add_disc(centre + SHADOW_OFFSET * radius, radius, 1.35, Vec2::ZERO, color);
                spheres.add_disc(centre, radius, 1.25, Vec2::ZERO, color);
                if shows_spin {
                    let spot = centre + 0.6 * radius * at.right().truncate();
                    spheres.add_disc(
                        spot,
                        0.17 * radius,
                        1.25,
                        Vec2::ZERO,
                        (color * 0.3).with_alpha(color.alpha),
                    );
                }
            }
            PaintStyle::Glow => glows.add_disc(centre, radius, 4.0, smear, color),
            PaintStyle::Streak => {
                let tail = centre - smear - smear.normalize_or(Vec2::Y) * 2.0 * radius;
                lines.add_line([centre, tail], radius, color, [1.0, 0.1]);
            }
        }
        if let Some((trail, path)) = trail {
            let past =
                path.past(clock.seconds()).map(|(age, point)| (point, 1.0 - age / trail.seconds));
            lines.add_trail(centre, past, radius * trail.width, color);
        }
        if let Some(tether) = tether {
            lines.add_line([centre, tether.anchor], STRING_WIDTH * radius, STRING, [1.0; 2]);
        }
        top = top.max(at.translation().z);
    }

    let mut filled = [lines, shadows, spheres, glows];
    for (&batch, mesh, mut placement) in &mut batches {
        let z = if top.is_finite() { top } else { 0.0 } + 1e-3 * f32::from(batch as u8 + 1);
        *placement = GlobalTransform::from_xyz(0.0, 0.0, z);
        // It fails only if the game has removed the mesh, and then there is nothing to draw into.
        let _ = meshes.insert(mesh, std::mem::take(&mut filled[batch as usize]).into_mesh());
    }
}
