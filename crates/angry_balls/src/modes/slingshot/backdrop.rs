//! The sky, the hills and the ground, as one mesh behind the level.

use super::levels::Course;
use crate::modes::Mode;
use bevy::{
    asset::RenderAssetUsages, mesh::PrimitiveTopology, prelude::*, sprite_render::AlphaMode2d,
};
use bevy_physics_toy::PhysicsRng;
use std::f32::consts::TAU;

/// How far it reaches from the sling's foot, in metres.
const FAR: f32 = 400.0;
const Z: f32 = -10.0;

/// The time of day moves on as the levels do.
struct Light {
    zenith: Srgba,
    horizon: Srgba,
    sun: Vec2,
}

const LIGHTS: [Light; 3] = [
    Light {
        zenith: Srgba::rgb(0.2, 0.52, 0.88),
        horizon: Srgba::rgb(0.76, 0.91, 0.97),
        sun: vec2(3.0, 11.5),
    },
    Light {
        zenith: Srgba::rgb(0.22, 0.47, 0.78),
        horizon: Srgba::rgb(0.98, 0.9, 0.7),
        sun: vec2(8.0, 9.5),
    },
    Light {
        zenith: Srgba::rgb(0.24, 0.25, 0.55),
        horizon: Srgba::rgb(1.0, 0.68, 0.45),
        sun: vec2(5.5, 5.2),
    },
];

pub fn plugin(app: &mut App) {
    app.add_systems(Update, spawn.run_if(in_state(Mode::Slingshot)));
}

#[derive(Component)]
struct Backdrop;

/// Triangles, which cover one another in order.
#[derive(Default)]
struct Canvas {
    points: Vec<[f32; 3]>,
    colors: Vec<[f32; 4]>,
}

impl Canvas {
    fn triangle(&mut self, corners: [(Vec2, Srgba); 3]) {
        self.points.extend(corners.map(|(point, _)| point.extend(0.0).to_array()));
        self.colors.extend(corners.map(|(_, color)| LinearRgba::from(color).to_f32_array()));
    }

    /// From one x to another, between two heights that may differ at either side.
    fn band(
        &mut self,
        xs: [f32; 2],
        (lows, low): ([f32; 2], Srgba),
        (highs, high): ([f32; 2], Srgba),
    ) {
        let [a, b] = [0, 1].map(|side| (vec2(xs[side], lows[side]), low));
        let [d, c] = [0, 1].map(|side| (vec2(xs[side], highs[side]), high));
        self.triangle([a, b, c]);
        self.triangle([a, c, d]);
    }

    fn layer(&mut self, (bottom, low): (f32, Srgba), (top, high): (f32, Srgba)) {
        self.band([-FAR, FAR], ([bottom; 2], low), ([top; 2], high));
    }

    fn oval(&mut self, centre: Vec2, radii: Vec2, [middle, rim]: [Srgba; 2]) {
        let on_rim =
            |step: u8| (centre + Vec2::from_angle(TAU * f32::from(step) / 32.0) * radii, rim);
        (0..32).for_each(|step| self.triangle([(centre, middle), on_rim(step), on_rim(step + 1)]));
    }

    fn hills(&mut self, height: impl Fn(f32) -> f32, [foot, crest]: [Srgba; 2]) {
        for step in -150..200_i16 {
            let xs = [step, step + 1].map(|step| 0.4 * f32::from(step));
            self.band(xs, ([0.0; 2], foot), (xs.map(&height), crest));
        }
    }
}

fn paint(level: usize) -> Canvas {
    let Light { zenith, horizon, sun } = LIGHTS[(level / 4).min(2)];
    let mut rng = PhysicsRng::seeded(level as u64);
    let mut canvas = Canvas::default();
    canvas.layer((0.0, horizon), (7.0, horizon.mix(&zenith, 0.5)));
    canvas.layer((7.0, horizon.mix(&zenith, 0.5)), (17.0, zenith));
    canvas.layer((17.0, zenith), (FAR, zenith));
    let glare = Srgba::rgb(1.0, 0.97, 0.8);
    for (radius, alpha) in [(4.5, 0.08), (3.0, 0.15), (1.9, 0.5)] {
        canvas.oval(sun, Vec2::splat(radius), [glare.with_alpha(alpha), glare.with_alpha(0.0)]);
    }
    canvas.oval(sun, Vec2::splat(0.85), [Srgba::WHITE, glare]);
    let cloud = Srgba::WHITE.mix(&horizon, 0.3);
    for step in -6..30_i8 {
        let is_high = step > 11;
        let across = f32::from(if is_high { step - 18 } else { step });
        let height = if is_high { rng.between(17.0, 40.0) } else { rng.between(8.5, 14.0) };
        let (middle, size) =
            (vec2(7.0 * across + rng.between(0.0, 3.0), height), rng.between(0.6, 1.1));
        for (offset, radii) in
            [((0.0, 0.0), (2.1, 0.45)), ((-0.7, 0.3), (0.8, 0.55)), ((0.4, 0.5), (0.95, 0.75))]
        {
            canvas.oval(middle + Vec2::from(offset) * size, Vec2::from(radii) * size, [cloud; 2]);
        }
    }
    let leaf = Srgba::rgb(0.25, 0.55, 0.3);
    for (tallest, haze) in [(5.0, 0.72), (3.0, 0.52), (1.5, 0.3)] {
        let [long, short] = [(); 2].map(|()| rng.between(0.0, TAU));
        let height = |x: f32| {
            tallest * (0.6 + 0.27 * (0.21 * x + long).sin() + 0.13 * (0.53 * x + short).sin())
        };
        let far = horizon.mix(&zenith, 0.25);
        canvas.hills(height, [leaf.mix(&horizon, haze + 0.12), leaf.mix(&far, haze)]);
    }
    let [soil, deep] = [Srgba::rgb(0.47, 0.32, 0.2), Srgba::rgb(0.27, 0.18, 0.12)];
    canvas.layer((-5.0, deep), (0.0, soil));
    canvas.layer((-FAR, deep), (-5.0, deep));
    for _ in 0..260 {
        let place = vec2(rng.between(-30.0, 50.0), -rng.between(0.55, 9.0));
        let pebble = soil.mix(&Srgba::WHITE, rng.between(0.0, 0.2)).with_alpha(0.6);
        canvas.oval(place, vec2(1.5, 1.0) * rng.between(0.04, 0.13), [pebble; 2]);
    }
    let [grass, shade] = [Srgba::rgb(0.42, 0.74, 0.25), Srgba::rgb(0.25, 0.53, 0.19)];
    canvas.layer((-0.28, shade), (0.0, grass));
    for step in -150..250_i16 {
        let x = 0.3 * f32::from(step);
        canvas.triangle(
            [vec2(x, -0.27), vec2(x + 0.15, -rng.between(0.36, 0.5)), vec2(x + 0.3, -0.27)]
                .map(|point| (point, shade)),
        );
        let root = x + rng.between(0.0, 0.3);
        let tip = vec2(root + rng.between(-0.05, 0.12), rng.between(0.08, 0.24));
        canvas.triangle([vec2(root, 0.0), vec2(root + 0.09, 0.0), tip].map(|point| (point, grass)));
    }
    canvas
}

fn spawn(
    mut commands: Commands,
    shown: Query<(), With<Backdrop>>,
    course: Res<Course>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    if !shown.is_empty() {
        return;
    }
    let Canvas { points, colors } = paint(course.level.unwrap_or(0));
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors);
    commands.spawn((
        (
            Backdrop,
            DespawnOnExit(Mode::Slingshot),
            Transform::from_xyz(course.sling.x, course.ground, Z),
        ),
        Mesh2d(meshes.add(mesh)),
        MeshMaterial2d(
            materials.add(ColorMaterial { alpha_mode: AlphaMode2d::Blend, ..default() }),
        ),
    ));
}
