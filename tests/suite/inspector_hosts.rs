//! The inspector in a whole Bevy app, with real cameras and bevy_egui's own input, but no GPU.

use crate::harness::*;
use bevy::{
    camera::visibility::RenderLayers,
    ecs::{schedule::ScheduleLabel, system::RunSystemOnce},
    input::touch::TouchPhase,
    log::LogPlugin,
    render::{RenderPlugin, settings::WgpuSettings, sync_world::SyncWorldPlugin},
    window::WindowEvent,
    winit::WinitPlugin,
};
use bevy_egui::{
    EguiContext, EguiPlugin, EguiPrimaryContextPass, EguiSchedule, PrimaryEguiContext, egui,
};
use bevy_physics_toy::inspector::{Gesture, Inspector, pointer_is_on_inspector};

struct Host {
    app: App,
    window: Entity,
}

impl Host {
    fn new(width: u32, height: u32) -> Self {
        let window = Window { resolution: (width, height).into(), ..default() };
        let no_gpu = WgpuSettings { backends: None, ..default() };
        let plugins = DefaultPlugins
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            .set(RenderPlugin { render_creation: no_gpu.into(), ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>();
        let mut app = App::new();
        // With no GPU, Bevy leaves out the plugin that despawning a camera needs.
        app.add_plugins((plugins, SyncWorldPlugin, EguiPlugin::default()))
            .add_plugins((PhysicsToyPlugin::default(), PhysicsInspectorPlugin))
            .insert_resource(Gravity(Vec2::ZERO));
        app.finish();
        app.cleanup();
        let world = app.world_mut();
        let window = world.query_filtered::<Entity, With<Window>>().single(world).unwrap();
        Self { app, window }
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.app.world_mut().spawn(bundle).id();
        self.settle();
        entity
    }

    fn settle(&mut self) {
        (0..4).for_each(|_| self.app.update());
    }

    /// Runs a frame with this news of a finger, and returns what the game heard.
    fn touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) -> Vec<Gesture> {
        let touch = TouchInput { phase, position, window: self.window, force: None, id };
        self.app.world_mut().write_message(touch);
        self.app.world_mut().write_message(WindowEvent::TouchInput(touch));
        self.app.update();
        self.app.world_mut().resource_mut::<Messages<Gesture>>().drain().collect()
    }

    fn tap(&mut self, pixel: Vec2) -> Vec<Gesture> {
        [TouchPhase::Started, TouchPhase::Ended].map(|phase| self.touch(0, phase, pixel)).concat()
    }

    /// Where in the world the game is told that a tap was.
    fn aim(&mut self, pixel: Vec2) -> Option<Vec2> {
        self.tap(pixel).into_iter().find_map(|gesture| match gesture {
            Gesture::Press { at, .. } => Some(at),
            _ => None,
        })
    }

    fn is_on_inspector(&mut self) -> bool {
        self.app.world_mut().run_system_once(pointer_is_on_inspector).unwrap()
    }

    fn contexts(&mut self) -> usize {
        self.app.world_mut().query::<&EguiContext>().iter(self.app.world()).count()
    }

    /// In an 800 by 600 window.
    #[track_caller]
    fn assert_works_through_a_camera_at(&mut self, x: f32) {
        assert_near(self.aim(vec2(300.0, 200.0)).unwrap(), vec2(x - 100.0, 100.0), 1e-3);
        assert!(self.tap(vec2(700.0, 590.0)).is_empty() && self.is_on_inspector());
    }
}

fn camera_at(x: f32) -> impl Bundle {
    (Camera2d, Transform::from_xyz(x, 0.0, 0.0))
}

#[test]
fn it_stays_when_the_camera_is_replaced_or_switched_off() {
    let mut host = Host::new(800, 600);
    let first = host.spawn(camera_at(0.0));
    host.assert_works_through_a_camera_at(0.0);

    host.app.world_mut().get_mut::<Camera>(first).unwrap().is_active = false;
    let second = host.spawn(camera_at(1000.0));
    host.assert_works_through_a_camera_at(1000.0);

    host.app.world_mut().despawn(first);
    host.app.world_mut().despawn(second);
    host.settle();
    host.spawn(camera_at(2000.0));
    host.assert_works_through_a_camera_at(2000.0);
}

#[test]
fn it_gives_way_when_the_game_makes_a_primary_context_again() {
    #[derive(Resource, Default)]
    struct Passes(u32);

    for on_the_same_camera in [true, false] {
        let mut host = Host::new(800, 600);
        let first = host.spawn(camera_at(0.0));
        host.app.world_mut().despawn(first);
        let second = host.spawn(camera_at(1000.0));
        host.app
            .init_resource::<Passes>()
            .add_systems(EguiPrimaryContextPass, |mut passes: ResMut<Passes>| passes.0 += 1);
        if on_the_same_camera {
            host.app.world_mut().entity_mut(second).insert(PrimaryEguiContext);
            host.settle();
        } else {
            let overlay = Camera { order: 1, ..default() };
            host.spawn((Camera2d, overlay, RenderLayers::none(), PrimaryEguiContext));
        }
        host.assert_works_through_a_camera_at(1000.0);
        assert!(host.contexts() == 1 && host.app.world().resource::<Passes>().0 > 0);
    }
}

#[test]
fn it_works_in_or_beside_a_second_context() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct GamePass;

    let mut host = Host::new(800, 600);
    host.app.add_systems(GamePass, || {});
    host.spawn((camera_at(1000.0), EguiSchedule::new(GamePass)));
    host.assert_works_through_a_camera_at(1000.0);

    host.spawn((Camera2d, Camera { order: 1, ..default() }, PrimaryEguiContext));
    host.assert_works_through_a_camera_at(1000.0);
    assert_eq!(host.contexts(), 2);
}

#[test]
fn another_version_of_bevy_egui_is_named_as_the_cause() {
    struct Namesake;
    impl Plugin for Namesake {
        fn build(&self, _: &mut App) {}
        fn name(&self) -> &str {
            std::any::type_name::<EguiPlugin>()
        }
    }
    let logged = warnings(|| {
        Sim::with(64.0, |app| _ = app.add_plugins((Namesake, PhysicsInspectorPlugin))).ticks(1)
    });
    assert!(logged.len() == 1 && logged[0].contains("another version of bevy_egui"), "{logged:?}");
}

#[test]
fn it_aims_truly_through_a_slanted_camera_in_perspective() {
    let mut host = Host::new(800, 600);
    let eye = Transform::from_xyz(3.0, -12.0, 5.0).looking_at(vec3(1.0, 2.0, 0.0), Vec3::Z);
    let camera = host.spawn((Camera3d::default(), eye));
    let depth = -1.0;
    for at in [vec2(0.0, -3.0), vec2(-6.0, 14.0)] {
        let ball = host.spawn((Ball::new(0.2), Transform::from_translation(at.extend(depth))));
        let lens = host.app.world().get::<Camera>(camera).unwrap();
        let pixel = lens.world_to_viewport(&eye.into(), at.extend(depth)).unwrap();
        assert_near(host.aim(pixel).unwrap(), at, 1e-3);
        assert_eq!(host.app.world().resource::<Inspector>().selected, Some(ball));
    }
    assert_eq!(host.aim(vec2(300.0, 2.0)), None, "the sky is no place in the world");
}

#[test]
fn a_cancelled_touch_is_called_off_and_a_second_finger_is_ignored() {
    let mut host = Host::new(800, 600);
    host.spawn(camera_at(0.0));
    let spot = vec2(400.0, 300.0);
    let down = host.touch(1, TouchPhase::Started, spot);
    assert!(matches!(down[..], [Gesture::Move { .. }, Gesture::Press { .. }]));
    assert!(!host.is_on_inspector());
    assert_eq!(host.touch(2, TouchPhase::Started, spot + 50.0), []);
    assert_eq!(host.touch(2, TouchPhase::Canceled, spot + 50.0), []);
    assert_eq!(host.touch(1, TouchPhase::Canceled, spot), [Gesture::Cancel]);

    host.touch(3, TouchPhase::Started, spot);
    host.app.world_mut().get_mut::<Window>(host.window).unwrap().focused = false;
    assert_eq!(host.touch(3, TouchPhase::Ended, spot), [Gesture::Cancel]);
}

#[test]
fn a_finger_that_starts_on_the_panel_is_never_the_games() {
    let mut host = Host::new(800, 600);
    host.spawn(camera_at(0.0));
    let path = [
        (TouchPhase::Started, vec2(700.0, 590.0)),
        (TouchPhase::Moved, vec2(300.0, 300.0)),
        (TouchPhase::Ended, vec2(300.0, 300.0)),
    ];
    for (phase, pixel) in path {
        assert!(host.touch(0, phase, pixel).is_empty() && host.is_on_inspector(), "{phase:?}");
    }
}

#[test]
fn on_a_phone_it_leaves_most_of_the_screen_to_the_scene() {
    for (width, height) in [(390, 664), (375, 553), (320, 454)] {
        let mut host = Host::new(width, height);
        host.spawn(camera_at(0.0));
        let screen = egui::Rect::from_x_y_ranges(0.0..=width as f32, 0.0..=height as f32);
        let free = host.app.world().resource::<Inspector>().free_space(screen);
        assert!(free.width() == screen.width() && free.height() > 0.55 * screen.height());
        let corner = vec2(free.right() - 2.0, free.bottom());
        assert!(host.aim(corner - Vec2::Y * 2.0).is_some());
        assert!(host.aim(corner + Vec2::Y * 2.0).is_none());
    }
}
