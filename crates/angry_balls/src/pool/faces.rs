//! Draws the numbered balls and their shadows.

use super::{PoolSystems, looks::Looks, replay::Replay, session::Session};
use crate::{pictures, play::stage::Scenery};
use angry_balls_pool::{BALLS, RADIUS};
use bevy::{
    asset::embedded_asset,
    prelude::*,
    render::render_resource::{AsBindGroup, ShaderType},
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dPlugin},
};
use bevy_physics_toy::Ball;

/// Half a quad's side, and where a shadow falls, in radii. The shader knows the first.
const REACH: f32 = 1.4;
const SHADOW_OFFSET: Vec2 = Vec2::new(0.2, -0.26);

/// The cue ball's, and then those of 1 to 8. The stripes repeat 1 to 7.
const COLORS: [[u8; 3]; 9] = [
    [251, 247, 234],
    [250, 196, 20],
    [28, 84, 214],
    [222, 36, 36],
    [112, 48, 168],
    [250, 116, 20],
    [16, 122, 60],
    [134, 34, 36],
    [20, 20, 24],
];

pub fn color_of(number: u8) -> Color {
    let [red, green, blue] = COLORS[usize::from(if number > 8 { number - 8 } else { number })];
    Color::srgb_u8(red, green, blue)
}

#[derive(ShaderType, Clone, Copy, PartialEq)]
struct Face {
    /// A quaternion, from the table's space to the ball's own.
    to_ball: Vec4,
    color: Vec4,
    /// Below zero for a shadow.
    number: f32,
    light: f32,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct FaceMaterial {
    #[uniform(0)]
    face: Face,
    #[texture(1)]
    #[sampler(2)]
    numbers: Handle<Image>,
}

impl Material2d for FaceMaterial {
    fn fragment_shader() -> ShaderRef {
        "embedded://angry_balls/pool/faces.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

#[derive(Component)]
struct Quad {
    number: usize,
    is_shadow: bool,
}

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "faces.wgsl");
    let systems = (spawn_quads.run_if(not(any_with_component::<Quad>)), place_quads).chain();
    app.add_plugins(Material2dPlugin::<FaceMaterial>::default())
        .add_systems(Update, systems.after(PoolSystems).run_if(resource_exists::<Session>));
}

fn spawn_quads(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<FaceMaterial>>,
) {
    let mesh = meshes.add(Rectangle::from_length(2.0 * REACH));
    let numbers = images.add(pictures::decode(pictures::NUMBERS).unwrap_or_default());
    for (number, is_shadow) in (0..BALLS).flat_map(|number| [(number, true), (number, false)]) {
        let color = color_of(number as u8).to_linear().to_vec4();
        let face = Face {
            to_ball: Vec4::W,
            color,
            number: if is_shadow { -1.0 } else { number as f32 },
            light: 1.0,
        };
        let material = materials.add(FaceMaterial { face, numbers: numbers.clone() });
        commands.spawn((
            Scenery,
            Quad { number, is_shadow },
            Mesh2d(mesh.clone()),
            MeshMaterial2d(material),
        ));
    }
}

fn place_quads(
    mut quads: Query<(&Quad, &mut Transform, &MeshMaterial2d<FaceMaterial>)>,
    mut materials: ResMut<Assets<FaceMaterial>>,
    (session, looks, replay): (Res<Session>, Res<Looks>, Res<Replay>),
    balls: Query<&Ball>,
) {
    for (quad, mut transform, material) in &mut quads {
        let look = replay.showing().unwrap_or(&looks).0[quad.number];
        let (sunk, rotation) =
            if look.is_in_tray() { (0.0, Quat::IDENTITY) } else { (look.sunk, look.rotation) };
        let radius = balls
            .get(session.pieces.balls[quad.number])
            .ok()
            .filter(|_| !look.is_in_tray())
            .map_or(RADIUS as f32, |ball| ball.radius);
        let centre = look.shown_at(session.game.table).filter(|centre| centre.is_finite());
        let size = if centre.is_some() { radius * (1.0 - 0.4 * sunk) } else { 0.0 };
        let place = centre.unwrap_or_default()
            + if quad.is_shadow { SHADOW_OFFSET * size } else { Vec2::ZERO };
        *transform =
            Transform::from_translation(place.extend(if quad.is_shadow { -1.0 } else { -0.5 }))
                .with_scale(vec3(size, size, 1.0));

        let new =
            |face| Face { to_ball: rotation.inverse().into(), light: (1.0 - sunk).powi(2), ..face };
        if materials.get(material).is_some_and(|it| it.face != new(it.face))
            && let Some(mut material) = materials.get_mut(material)
        {
            material.face = new(material.face);
        }
    }
}
