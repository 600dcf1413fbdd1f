//! Draws the table in three dimensions, with Bevy's 2D renderer. The vertices are projected here, and
//! `finishes.wgsl` lights them.

mod balls;
mod canvas;
mod cushions;
mod finish;
mod marks;
mod shape;
mod stick;
mod table;

use super::{
    PoolSystems,
    camera::{Eye, Rig},
    coach::Coach,
    guide::Guide,
    looks::Looks,
    replay::Replay,
    session::Session,
};
use crate::{
    common::pictures,
    modes::Mode,
    shell::view::{View, fit_camera},
};
use angry_balls_pool::{Kind, Table};
use bevy::{
    asset::embedded_asset, camera::visibility::NoFrustumCulling, prelude::*,
    sprite_render::Material2dPlugin,
};
use bevy_physics_toy::prelude::*;
use canvas::Canvas;
use finish::{Finish, Surfacing};
use shape::Shape;

/// The lamps, in metres. `finishes.wgsl` has the same.
const LAMPS: [Vec3; 3] = [vec3(-0.75, 0.0, 1.1), vec3(0.0, 0.0, 1.1), vec3(0.75, 0.0, 1.1)];

/// The finish of each mesh, in the order that they are drawn. The first three are the table's.
const MESHES: [Finish; 6] =
    [Finish::Boards, Finish::Cloth, Finish::Solid, Finish::Solid, Finish::Chalk, Finish::Ball];

#[derive(Component)]
struct Picture {
    meshes: [Handle<Mesh>; MESHES.len()],
    /// The floor, the cloth and the wood, with what they were built from.
    table: Option<(Build, [Shape; 3])>,
    /// How those were last projected.
    seen_by: Option<(Eye, Vec2)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Build {
    table: Table,
    has_tray: bool,
    /// The inspector can move or delete a cushion.
    cushions: [Option<Transform>; 6],
}

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "finishes.wgsl");
    let systems = (spawn.run_if(not(any_with_component::<Picture>)), draw_table, draw_play).chain();
    app.add_plugins(Material2dPlugin::<Surfacing>::default()).add_systems(
        Update,
        systems.after(PoolSystems).after(fit_camera).run_if(in_state(Mode::Pool)),
    );
}

fn spawn(
    mut commands: Commands,
    meshes: Res<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<Surfacing>>,
) {
    let numbers = images.add(pictures::decode(pictures::NUMBERS).unwrap_or_default());
    let meshes = MESHES.map(|_| meshes.reserve_handle());
    for (layer, (mesh, finish)) in (0_u8..).zip(meshes.iter().zip(MESHES)) {
        commands.spawn((
            DespawnOnExit(Mode::Pool),
            Mesh2d(mesh.clone()),
            MeshMaterial2d(materials.add(Surfacing { finish, numbers: numbers.clone() })),
            NoFrustumCulling,
            Transform::from_xyz(0.0, 0.0, f32::from(layer) - 10.0),
        ));
    }
    commands.spawn((DespawnOnExit(Mode::Pool), Picture { meshes, table: None, seen_by: None }));
}

fn draw_table(
    picture: Single<&mut Picture>,
    mut meshes: ResMut<Assets<Mesh>>,
    (session, rig, view): (Res<Session>, Res<Rig>, Res<View>),
    window: Single<&Window>,
    places: Query<&Transform>,
) {
    let picture = picture.into_inner().into_inner();
    let table = session.game.table;
    let build = Build {
        table,
        has_tray: session.game.kind != Kind::ThreeCushion,
        cushions: session.pieces.cushions.map(|[line, ..]| places.get(line).ok().copied()),
    };
    if picture.table.take_if(|(old, _)| *old != build).is_some() {
        picture.seen_by = None;
    }
    let (_, shapes) = picture.table.get_or_insert_with(|| (build, table::shapes(&build)));
    let seen_by = (rig.eye(*view), window.size());
    if picture.seen_by.replace(seen_by) != Some(seen_by) {
        put(&mut meshes, &picture.meshes, shapes, seen_by);
    }
}

fn draw_play(
    picture: Single<&Picture>,
    mut meshes: ResMut<Assets<Mesh>>,
    (session, looks, replay): (Res<Session>, Res<Looks>, Res<Replay>),
    (guide, coach): (Res<Guide>, Res<Coach>),
    sizes: Query<&Ball>,
    sticks: Query<&CueStick>,
) {
    let Some((eye, window)) = picture.seen_by else { return };
    let balls = balls::sort(replay.showing().unwrap_or(&looks), &session, &sizes, &eye);
    let stick = stick::place(&session, sticks.iter().next(), &eye).filter(|_| !replay.is_playing());

    let mut canvas = Canvas::new(eye);
    marks::of_table(&mut canvas, session.game.table);
    balls.iter().for_each(|ball| ball.cast_shadows(&mut canvas, session.game.table));
    stick.inspect(|stick| stick::cast_shadow(stick, &mut canvas, session.game.table));
    if !replay.is_playing() {
        marks::of_play(&mut canvas, &session, &guide, &coach);
    }
    let shapes = [
        stick.map(stick::shape).unwrap_or_default(),
        canvas.shape,
        balls::shape(&balls, session.game.table, &eye),
    ];
    put(&mut meshes, &picture.meshes[3..], &shapes, (eye, window));
}

fn put(
    meshes: &mut Assets<Mesh>,
    handles: &[Handle<Mesh>],
    shapes: &[Shape],
    (eye, window): (Eye, Vec2),
) {
    for (handle, shape) in handles.iter().zip(shapes) {
        // The picture holds the handle, so it is good.
        let _ = meshes.insert(handle, shape.mesh(&eye, window));
    }
}
