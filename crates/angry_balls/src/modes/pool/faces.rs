//! Draws the numbered balls and their shadows, as one mesh of quads.

use super::{PoolSystems, looks::Looks, replay::Replay, session::Session};
use crate::{common::pictures, modes::Mode, shell::view::View};
use angry_balls_pool::{BALLS, RADIUS};
use bevy::{
    asset::{RenderAssetUsages, embedded_asset},
    camera::visibility::NoFrustumCulling,
    mesh::PrimitiveTopology,
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dPlugin},
};
use bevy_physics_toy::Ball;

/// Half a quad's side, and where a shadow falls, in radii.
const REACH: f32 = 1.4;
const SHADOW_OFFSET: Vec2 = Vec2::new(0.2, -0.26);

const CORNERS: [[f32; 2]; 6] =
    [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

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

/// It never changes: Mesa's software driver compiles a shader anew for each set of uniforms.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct FaceMaterial {
    #[uniform(0)]
    colors: [Vec4; BALLS],
    #[texture(1)]
    #[sampler(2)]
    numbers: Handle<Image>,
}

impl Material2d for FaceMaterial {
    fn fragment_shader() -> ShaderRef {
        "embedded://angry_balls/modes/pool/faces.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

#[derive(Component)]
struct Faces;

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "faces.wgsl");
    let systems = (spawn_mesh.run_if(not(any_with_component::<Faces>)), fill_mesh).chain();
    app.add_plugins(Material2dPlugin::<FaceMaterial>::default())
        .add_systems(Update, systems.after(PoolSystems).run_if(in_state(Mode::Pool)));
}

fn spawn_mesh(
    mut commands: Commands,
    meshes: Res<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<FaceMaterial>>,
) {
    let numbers = images.add(pictures::decode(pictures::NUMBERS).unwrap_or_default());
    let colors = std::array::from_fn(|number| color_of(number as u8).to_linear().to_vec4());
    let looks = (
        Mesh2d(meshes.reserve_handle()),
        MeshMaterial2d(materials.add(FaceMaterial { colors, numbers })),
    );
    commands.spawn((
        DespawnOnExit(Mode::Pool),
        Faces,
        looks,
        NoFrustumCulling,
        Transform::from_xyz(0.0, 0.0, -0.5),
    ));
}

/// `faces.wgsl` says what the vertices hold.
fn fill_mesh(
    mesh: Single<&Mesh2d, With<Faces>>,
    mut meshes: ResMut<Assets<Mesh>>,
    (session, looks, replay): (Res<Session>, Res<Looks>, Res<Replay>),
    balls: Query<&Ball>,
    view: Res<View>,
) {
    let mut positions = Vec::new();
    let mut offsets = Vec::new();
    let mut turns = Vec::new();
    for (number, is_shadow) in [true, false]
        .into_iter()
        .flat_map(|is_shadow| (0..BALLS).map(move |number| (number, is_shadow)))
    {
        let look = replay.showing().unwrap_or(&looks).0[number];
        let (sunk, rotation) =
            if look.is_in_tray() { (0.0, view.upright()) } else { (look.sunk, look.rotation) };
        let ball = balls.get(session.pieces.balls[number]).ok().filter(|_| !look.is_in_tray());
        let centre = look.shown_at(session.game.table).filter(|centre| centre.is_finite());
        let radius = centre
            .map_or(0.0, |_| ball.map_or(RADIUS as f32, |ball| ball.radius) * (1.0 - 0.4 * sunk));
        let (shift, cell) = if is_shadow { (SHADOW_OFFSET, BALLS) } else { (Vec2::ZERO, number) };
        for offset in CORNERS.map(|corner| Vec2::from(corner) * REACH) {
            positions.push((centre.unwrap_or_default() + (offset + shift) * radius).extend(0.0));
            offsets.push(offset + Vec2::X * 4.0 * cell as f32);
            turns.push(Vec4::from(rotation.inverse()) * (1.0 + (1.0 - sunk).powi(2)));
        }
    }
    let filled = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, offsets)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, turns);
    // The entity holds the handle, so it is good.
    let _ = meshes.insert(*mesh, filled);
}
