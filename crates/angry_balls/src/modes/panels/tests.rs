//! What the sketches' panels and labels tell a learner.

use super::{readings, scene_balls, tilt::MotionSensor};
use crate::{
    common::scenes,
    modes::sketch::{
        annotations,
        tests::{run, showing},
    },
    shell::{stage::Stage, view::View},
};
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_physics_toy::{inspector::Gesture, prelude::*, scene::RunningScene};

#[test]
fn a_tilt_that_is_set_by_hand_holds_while_a_sensor_reports() {
    let mut app = showing("tilt");
    let report = |app: &mut App, degrees: Vec2| {
        app.world_mut().get_resource_or_init::<MotionSensor>().degrees = degrees;
        run(app, 2);
        app.world().resource::<Tilt>().degrees
    };
    report(&mut app, vec2(0.0, -9.0));
    app.world_mut().resource_mut::<Tilt>().degrees = vec2(12.0, 0.0);
    for tremor in [0.3, -0.4, 0.0] {
        assert_eq!(report(&mut app, vec2(tremor, -9.0)), vec2(12.0, 0.0));
    }
    assert_eq!(report(&mut app, vec2(-5.5, -9.0)), vec2(8.0, 0.0));
}

#[test]
fn terminal_speeds_follow_the_switches_and_a_ball_that_would_float_is_noticed() {
    let mut app = showing("liquid");
    let world = app.world_mut();
    let lightest = scene_balls(world).next().unwrap().id();
    let terminal = |world: &mut World| {
        let liquid = readings::liquid_density(world);
        readings::terminal_speed(world, world.entity(lightest), liquid).unwrap()
    };
    assert!((terminal(world) - 4.4704).abs() < 1e-3);
    assert!(!scene_balls(world).any(|ball| readings::would_float(ball, 1000.0)));
    world.entity_mut(lightest).insert(Mass(65.0));
    assert!(readings::would_float(world.entity(lightest), 1000.0));
    world.resource_mut::<Behaviours>().set_enabled(LIQUID, false).unwrap();
    assert_eq!(terminal(world), f64::INFINITY);
}

#[test]
fn the_projectile_with_quadratic_drag_falls_faster_if_it_is_heavier() {
    let mut app = showing("projectile");
    let world = app.world_mut();
    let ball = scene_balls(world).nth(2).unwrap().id();
    let light = readings::terminal_speed(world, world.entity(ball), 0.0).unwrap();
    world.get_mut::<Mass>(ball).unwrap().0 *= 4.0;
    let heavy = readings::terminal_speed(world, world.entity(ball), 0.0).unwrap();
    assert!((heavy / light - 2.0).abs() < 1e-6);
}

#[test]
fn in_a_pause_the_pointer_launches_no_rocket_and_moves_no_target() {
    for name in ["fireworks", "seek"] {
        let mut app = showing(name);
        app.world_mut().resource_mut::<PhysicsClock>().set_paused(true);
        run(&mut app, 2);
        let before = bevy_physics_toy::checksum(app.world());
        app.world_mut().write_message(Gesture::Press { at: vec2(5.0, 9.0), secondary: false });
        run(&mut app, 2);
        assert_eq!(bevy_physics_toy::checksum(app.world()), before, "{name}");
    }
}

#[test]
fn no_hint_needs_a_keyboard_or_a_mouse() {
    for index in 0..scenes::BUILT_IN.len() {
        let scene = scenes::load(index).unwrap();
        let hint = scene.show().hint.to_lowercase();
        let needs_a_mouse = ["click", "mouse", "pointer"].iter().any(|word| hint.contains(word));
        assert!(!hint.contains(" key") && (!needs_a_mouse || hint.contains("tap")), "{hint}");
    }
}

#[test]
fn on_a_phone_every_label_is_shown_and_none_covers_another() {
    let space = Rect::new(0.0, 0.0, 320.0, 200.0);
    let screen = egui::Rect::from_x_y_ranges(0.0..=space.max.x, 0.0..=space.max.y);
    for name in ["formula", "projectile", "brownian", "liquid", "weights", "satellite"] {
        let mut app = showing(name);
        let world = app.world_mut();
        let scene = world.resource::<Stage>().view;
        let lengths_per_pixel = (scene.size() / space.size()).max_element();
        world.insert_resource(View {
            space,
            focus: scene.center(),
            lengths_per_pixel,
            ..default()
        });
        let input = egui::RawInput { screen_rect: Some(screen), ..default() };
        let mut output = egui::Context::default()
            .run_ui(input, |ui| annotations::draw(&ui.painter_at(screen), world));
        output.textures_delta.clear();

        let texts =
            output.shapes.iter().filter(|clipped| matches!(clipped.shape, egui::Shape::Text(_)));
        let places: Vec<_> = texts.map(|clipped| clipped.shape.visual_bounding_rect()).collect();
        let labels = world.resource::<RunningScene>().scene().show().labels.len();
        let names = world.query::<(&Name, &Ball)>().iter(world).count();
        assert_eq!(places.len(), labels + names, "{name}");
        for (index, place) in places.iter().enumerate() {
            assert!(screen.expand(1.0).contains_rect(*place), "{name}");
            assert!(places[..index].iter().all(|other| !other.intersects(*place)), "{name}");
        }
    }
}
