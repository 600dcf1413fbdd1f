//! The window, text and pointer that the example games share. There is no physics here.

#![allow(dead_code, reason = "each game uses only some of it")]

use bevy::{camera::ScalingMode, ecs::system::SystemParam, prelude::*};

/// What a game shows, and where the player points.
#[derive(Resource, Default)]
pub struct Screen {
    /// At the top.
    pub status: String,
    /// In the middle.
    pub banner: &'static str,
    /// Where the pointer has moved to in this frame, in world space.
    pub pointer: Option<Vec2>,
}

/// A window that shows 800 by 800 units round its camera, with `help` at the bottom.
pub fn window(title: &str, help: &'static str) -> impl Plugin {
    let window = Window { title: title.to_owned(), resolution: (800, 800).into(), ..default() };
    move |app: &mut App| {
        app.add_plugins(
            DefaultPlugins.set(WindowPlugin { primary_window: Some(window.clone()), ..default() }),
        )
        .insert_resource(ClearColor(Color::srgb(0.06, 0.07, 0.11)))
        .add_systems(Startup, spawn_camera)
        .add_systems(PreUpdate, follow_pointer)
        .add_systems(
            PostUpdate,
            move |screen: Res<Screen>,
                  eye: Single<&Transform, With<Camera>>,
                  mut gizmos: Gizmos| {
                let at = |y: f32| eye.translation.truncate() + Vec2::Y * y;
                gizmos.text_2d(at(375.0), &screen.status, 19.0, Vec2::ZERO, Color::WHITE);
                gizmos.text_2d(at(-60.0), screen.banner, 22.0, Vec2::ZERO, Color::WHITE);
                gizmos.text_2d(at(-382.0), help, 12.0, Vec2::ZERO, Srgba::gray(0.65));
            },
        );
    }
}

fn spawn_camera(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: 800.0, min_height: 800.0 };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(projection)));
}

fn follow_pointer(
    mut screen: ResMut<Screen>,
    mut moves: MessageReader<CursorMoved>,
    camera: Single<(&Camera, &GlobalTransform)>,
) {
    let (camera, eye) = *camera;
    screen.pointer =
        moves.read().last().and_then(|moved| camera.viewport_to_world_2d(eye, moved.position).ok());
}

/// The player's hands.
#[derive(SystemParam)]
pub struct Controls<'w> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    buttons: Res<'w, ButtonInput<MouseButton>>,
}

impl Controls<'_> {
    /// Whether the left and the right arrow are held, or A and D.
    pub fn sides(&self) -> [bool; 2] {
        use KeyCode::*;
        [[ArrowLeft, KeyA], [ArrowRight, KeyD]].map(|keys| self.keys.any_pressed(keys))
    }

    /// Whether Space or the mouse has just been pressed.
    pub fn fires(&self) -> bool {
        self.keys.just_pressed(KeyCode::Space) || self.buttons.just_pressed(MouseButton::Left)
    }
}
