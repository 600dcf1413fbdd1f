//! Fits the scene into the space that the panels leave.

use super::{stage::Stage, theme};
use bevy::prelude::*;
use bevy_physics_toy::inspector::Lab;

/// Clear space round the scene, in pixels, and on a phone.
const MARGIN: f32 = 12.0;
const PHONE_MARGIN: f32 = 2.0;

/// Maps the window, in logical pixels from its top left, to the world.
#[derive(Resource, Clone, Copy)]
pub struct View {
    /// The part of the window that no panel covers.
    pub space: Rect,
    /// The world point at its centre.
    pub focus: Vec2,
    pub lengths_per_pixel: f32,
    /// Whether x runs up the screen, as it does for a pool table on an upright phone.
    pub is_turned: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            space: Rect::new(0.0, 0.0, 800.0, 600.0),
            focus: Vec2::ZERO,
            lengths_per_pixel: 0.003,
            is_turned: false,
        }
    }
}

impl View {
    /// From the screen's axes to the world's.
    fn turn(self) -> Rot2 {
        if self.is_turned { Rot2::FRAC_PI_2.inverse() } else { Rot2::IDENTITY }
    }

    /// The rotation of whatever looks upright.
    pub fn upright(self) -> Quat {
        Quat::from_rotation_z(self.turn().as_radians())
    }

    pub fn to_world(self, pixel: Vec2) -> Vec2 {
        let offset = (pixel - self.space.center()) * Vec2::new(1.0, -1.0);
        self.focus + self.turn() * offset * self.lengths_per_pixel
    }

    pub fn to_pixel(self, point: Vec2) -> Vec2 {
        let offset = self.turn().inverse() * (point - self.focus);
        self.space.center() + offset * Vec2::new(1.0, -1.0) / self.lengths_per_pixel
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<View>()
        .insert_resource(ClearColor(theme::BACKDROP))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn(Camera2d);
        })
        .add_systems(Update, fit_camera);
}

pub fn fit_camera(
    stage: Res<Stage>,
    mut view: ResMut<View>,
    window: Single<&Window>,
    camera: Single<(&mut Transform, &mut Projection), With<Camera2d>>,
    lab: Option<Res<Lab>>,
) {
    // The lab aims the camera itself.
    if let Some(lab) = lab {
        let lengths_per_pixel =
            (lab.view().size() / view.space.size().max(Vec2::ONE)).max_element();
        *view = View { focus: lab.view().center(), lengths_per_pixel, is_turned: false, ..*view };
        return;
    }
    let margin = if window.size().min_element() < theme::PHONE { PHONE_MARGIN } else { MARGIN };
    let room = (view.space.size() - 2.0 * margin).max(Vec2::ONE);
    view.is_turned = stage.may_turn && window.height() > window.width() && room.y > room.x;
    let room = if view.is_turned { room.yx() } else { room };
    view.lengths_per_pixel = (stage.view.size() / room).max_element();
    view.focus = stage.view.center();

    let (mut transform, mut projection) = camera.into_inner();
    transform.translation = view.to_world(0.5 * window.size()).extend(0.0);
    transform.rotation = view.upright();
    if let Projection::Orthographic(projection) = &mut *projection {
        projection.scale = view.lengths_per_pixel;
    }
}
