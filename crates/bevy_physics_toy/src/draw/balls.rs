//! Draws the painted balls of each set of render layers as four meshes of quads, which a shader
//! rounds and shades.

use super::{
    joints::{Ends, PaintedJoint},
    quads::Quads,
    visibility::{Visibilities, VisibilityLink},
};
use crate::{
    behaviours::Lifespan,
    components::{
        Ball, BodyState, Broken, Hop, Paint, PaintStyle, ShowSpin, Trail, Velocity,
        trail::TrailPath,
    },
    schedule::PhysicsClock,
};
use bevy::{
    asset::{AssetEventSystems, embedded_asset},
    camera::visibility::{NoFrustumCulling, RenderLayers, VisibilitySystems},
    ecs::query::QueryData,
    mesh::MeshVertexBufferLayoutRef,
    prelude::*,
    render::render_resource::{
        AsBindGroup, BlendState, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPlugin},
    transform::TransformSystems,
};
use std::collections::BTreeMap;

/// A glow or a streak is smeared over this much of its past, in seconds.
const STREAK_SECONDS: f32 = 0.05;

/// Where a shadow falls, in radii. The shader's light comes from the other side.
const SHADOW_OFFSET: Vec2 = Vec2::new(0.2, -0.26);

/// A ball that is off the cloth is drawn this share larger for each radius of height, up to so many.
const GROWTH: f32 = 0.1;
const HIGHEST: f32 = 8.0;

/// How far in front of the highest ball the first batch is, and each next one in front of that.
const BATCH_GAP: f32 = 1e-3;

/// One draw each, from back to front. The shader knows them by number.
#[derive(Component, Clone, Copy, PartialEq)]
enum Batch {
    /// Trails, streaks and joints.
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

#[derive(QueryData)]
struct Painted {
    ball: &'static Ball,
    paint: &'static Paint,
    place: &'static GlobalTransform,
    velocity: &'static Velocity,
    lifespan: Option<&'static Lifespan>,
    hop: Option<&'static Hop>,
    shows_spin: Has<ShowSpin>,
    trail: Option<(&'static Trail, &'static TrailPath)>,
    layers: Option<&'static RenderLayers>,
    link: VisibilityLink,
}

/// All that is drawn of the balls on one set of render layers.
#[derive(Default)]
struct Picture {
    /// For each batch.
    quads: [Quads; 4],
    /// Whether an entity has taken that batch's quads.
    has_entity: [bool; 4],
    /// The z of the highest ball.
    top: Option<f32>,
}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "balls.wgsl");
    app.add_plugins(Material2dPlugin::<BatchMaterial>::default()).add_systems(
        PostUpdate,
        draw_balls
            .after(TransformSystems::Propagate)
            .before(VisibilitySystems::VisibilityPropagate)
            .before(AssetEventSystems),
    );
}

fn draw_balls(
    mut commands: Commands,
    mut batches: Query<
        (Entity, &Batch, &RenderLayers, &Mesh2d, &mut GlobalTransform),
        Without<BodyState>,
    >,
    (balls, joints, ends): (
        Query<Painted, With<BodyState>>,
        Query<PaintedJoint, Without<Broken>>,
        Ends,
    ),
    visibilities: Visibilities,
    clock: Option<Res<PhysicsClock>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<BatchMaterial>>,
) {
    let now = clock.map_or(0.0, |clock| clock.seconds());
    // The default layer always has its batches, so that the shader is ready for the first ball.
    let mut plain = Picture::default();
    let mut pictures = BTreeMap::<RenderLayers, Picture>::new();
    for ball in balls.iter().filter(|ball| visibilities.is_shown(ball.link)) {
        let layers = ball.layers.filter(|&layers| *layers != RenderLayers::default());
        let picture =
            layers.map_or(&mut plain, |layers| pictures.entry(layers.clone()).or_default());
        picture.add(&ball, now);
    }
    for joint in joints.iter().filter(|joint| visibilities.is_shown(joint.link)) {
        let layers = joint.layers.filter(|&layers| *layers != RenderLayers::default());
        let picture =
            layers.map_or(&mut plain, |layers| pictures.entry(layers.clone()).or_default());
        let [lines, _, spheres, _] = &mut picture.quads;
        let z = joint.draw(&ends, lines, spheres);
        picture.top = picture.top.into_iter().chain(z).reduce(f32::max);
    }
    pictures.insert(RenderLayers::default(), plain);

    for (entity, &batch, layers, mesh, mut place) in &mut batches {
        let Some(picture) = pictures.get_mut(layers) else {
            commands.entity(entity).try_despawn();
            continue;
        };
        *place = picture.place_of(batch);
        // It fails only if the game has removed the mesh, and then there is nothing to draw into.
        let _ = meshes.insert(mesh, picture.take_mesh(batch));
    }
    for (layers, picture) in &mut pictures {
        for batch in [Batch::Lines, Batch::Shadows, Batch::Spheres, Batch::Glows] {
            if !picture.has_entity[batch as usize] {
                let material = BatchMaterial { batch: UVec4::splat(batch as u32) };
                commands.spawn((
                    (batch, Name::new("Ball batch"), layers.clone(), NoFrustumCulling),
                    picture.place_of(batch),
                    Mesh2d(meshes.add(picture.take_mesh(batch))),
                    MeshMaterial2d(materials.add(material)),
                ));
            }
        }
    }
}

impl Picture {
    /// `now` is the clock's, in seconds.
    fn add(&mut self, painted: &PaintedItem, now: f64) {
        let radius = painted.ball.radius;
        if radius <= 0.0 {
            return;
        }
        let [lines, shadows, spheres, glows] = &mut self.quads;
        let mut color = painted.paint.color.to_linear();
        color.alpha *= painted.lifespan.map_or(1.0, Lifespan::opacity);
        let centre = painted.place.translation().truncate();
        let smear = painted.velocity.0 * STREAK_SECONDS;
        match painted.paint.style {
            PaintStyle::Solid => {
                let lift = painted
                    .hop
                    .map_or(0.0, |hop| (hop.height as f32 / radius).clamp(-2.0, HIGHEST));
                let shadow = centre + SHADOW_OFFSET * radius * (1.0 + lift.max(0.0));
                shadows.add_disc(shadow, radius, 1.35, Vec2::ZERO, color);
                let radius = radius * (1.0 + GROWTH * lift);
                spheres.add_disc(centre, radius, 1.25, Vec2::ZERO, color);
                if painted.shows_spin {
                    let spot = centre + 0.6 * radius * painted.place.right().truncate();
                    let dark = (color * 0.3).with_alpha(color.alpha);
                    spheres.add_disc(spot, 0.17 * radius, 1.25, Vec2::ZERO, dark);
                }
            }
            PaintStyle::Glow => glows.add_disc(centre, radius, 4.0, smear, color),
            PaintStyle::Streak => {
                let tail = centre - smear - smear.normalize_or(Vec2::Y) * 2.0 * radius;
                lines.add_line([centre, tail], radius, color, [1.0, 0.1]);
            }
        }
        if let Some((trail, path)) = painted.trail {
            let past = path.past(now).map(|(age, point)| (point, 1.0 - age / trail.seconds));
            lines.add_trail(centre, past, radius * trail.width, color);
        }
        let z = painted.place.translation().z;
        if z.is_finite() && self.top.is_none_or(|top| z > top) {
            self.top = Some(z);
        }
    }

    fn place_of(&self, batch: Batch) -> GlobalTransform {
        let z = self.top.unwrap_or(0.0) + BATCH_GAP * f32::from(batch as u8 + 1);
        GlobalTransform::from_xyz(0.0, 0.0, z)
    }

    fn take_mesh(&mut self, batch: Batch) -> Mesh {
        self.has_entity[batch as usize] = true;
        std::mem::take(&mut self.quads[batch as usize]).into_mesh()
    }
}
