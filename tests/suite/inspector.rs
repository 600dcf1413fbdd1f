//! The inspector's panel, driven through its accessibility tree.

use crate::harness::*;
use bevy_egui::egui::{self, accesskit::Role};
use bevy_physics_toy::inspector::{Inspector, Tab, inspector_ui};
use egui_kittest::{Harness, kittest::Queryable};

/// An app with the inspector, and with a scene open.
pub fn inspected(scene: &str, set_up: impl FnOnce(&mut App)) -> Sim {
    let mut sim = Sim::with(64.0, |app| set_up(app.add_plugins(PhysicsInspectorPlugin)));
    scene.parse::<PhysicsScene>().unwrap().open(sim.world()).unwrap();
    sim
}

pub const ONE_BALL: &str =
    "(gravity: (0, -10), balls: [(position: (0, 0), velocity: (3, 0), radius: 1, mass: 2)])";

pub fn panel(sim: Sim) -> Harness<'static, Sim> {
    let builder = Harness::builder().with_size([400.0, 1400.0]);
    builder.build_ui_state(|ui, sim: &mut Sim| inspector_ui(ui, sim.world()), sim)
}

pub fn body_panel(mut sim: Sim) -> (Harness<'static, Sim>, Entity) {
    let ball = sim.spawned().balls[0];
    let mut inspector = sim.world().resource_mut::<Inspector>();
    (inspector.selected, inspector.tab) = (Some(ball), Tab::Body);
    (panel(sim), ball)
}

pub fn click(panel: &mut Harness<Sim>, role: Role, label: &str) {
    panel.get_by_role_and_label(role, label).click();
    panel.run();
}

pub fn type_into(panel: &mut Harness<Sim>, role: Role, label: &str, text: &str) {
    panel.get_by_role_and_label(role, label).focus();
    panel.run();
    panel.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
    panel.event(egui::Event::Text(text.to_owned()));
    panel.run();
}

pub fn enter(panel: &mut Harness<Sim>, role: Role, label: &str, text: &str) {
    type_into(panel, role, label, text);
    panel.key_press(egui::Key::Enter);
    panel.run();
}

#[test]
fn every_behaviour_has_a_working_switch_including_a_games_own() {
    let wind = Behaviour::new(BehaviourId::new("side-wind"), PhysicsSystems::Forces, "Blows.");
    let mut panel = panel(inspected("()", |app| _ = app.add_behaviour(wind, || {})));
    click(&mut panel, Role::Button, "25 more, with nothing to act on");
    for label in [
        "Gravity",
        "Drag",
        "Walls",
        "Circle collision",
        "Lifespan",
        "Firework",
        "Cue shot",
        "Seek",
        "Velocity field",
        "Side wind",
    ] {
        let name = label.to_lowercase().replace(' ', "-");
        for expected in [false, true] {
            click(&mut panel, Role::CheckBox, label);
            assert_eq!(
                panel.state_mut().world().resource::<Behaviours>().is_enabled(&name),
                expected
            );
        }
    }
}

#[test]
fn pause_step_and_resume_drive_the_clock_and_the_counts_follow() {
    let mut sim = inspected("()", |_| {});
    sim.ticks(40);
    let mut panel = panel(sim);
    for (button, ticks) in [("Pause", "40"), ("Step", "41"), ("Resume", "46")] {
        click(&mut panel, Role::Button, button);
        panel.state_mut().ticks(5);
        panel.run();
        assert!(panel.query_by_label(ticks).is_some(), "{button}");
    }
}

#[test]
fn a_typed_parameter_reaches_the_simulation() {
    let mut panel = panel(inspected("()", |_| {}));
    click(&mut panel, Role::Button, "gravity settings");
    enter(&mut panel, Role::SpinButton, "y", "-25");
    assert_eq!(panel.state_mut().world().resource::<Gravity>().0, vec2(0.0, -25.0));
}

#[test]
fn with_no_renderer_the_plugin_says_so_and_the_game_runs_on() {
    let warnings =
        warnings(|| Sim::with(64.0, |app| _ = app.add_plugins(PhysicsInspectorPlugin)).ticks(3));
    assert!(warnings.len() == 1 && warnings[0].contains("no renderer"), "{warnings:?}");
}

#[test]
fn stepping_back_leaves_the_switches_as_they_are() {
    let mut sim = inspected(ONE_BALL, |_| {});
    let ball = sim.spawned().balls[0];
    sim.ticks(10);
    sim.switch(GRAVITY, false);
    let mut panel = panel(sim);
    click(&mut panel, Role::Button, "Back 1 s");
    click(&mut panel, Role::Button, "Step");
    let sim = panel.state_mut();
    sim.ticks(1);
    assert_eq!((sim.clock().ticks(), sim.velocity(ball).y), (1, 0.0));
}

#[test]
fn stepping_back_returns_to_earlier_bits_and_the_run_then_repeats() {
    let mut sim = inspected(include_str!("../../assets/scenes/fountain.ron"), |_| {});
    let sums: Vec<_> = (0..260)
        .map(|_| {
            sim.ticks(1);
            sim.checksum()
        })
        .collect();
    let mut panel = panel(sim);
    for (button, tick) in [("Back", 259), ("Back", 258), ("Back 1 s", 194), ("Step", 195)] {
        click(&mut panel, Role::Button, button);
        let sim = panel.state_mut();
        sim.ticks(3);
        assert_eq!(
            (sim.clock().ticks(), sim.checksum()),
            (tick as u64, sums[tick - 1]),
            "{button}"
        );
    }
    click(&mut panel, Role::Button, "Resume");
    panel.state_mut().ticks(65);
    assert_eq!(panel.state().checksum(), sums[259]);
}

#[test]
fn a_bodys_fields_are_edited_within_their_ranges_including_a_games_own() {
    #[derive(Component, Clone, Debug, PartialEq, Reflect)]
    #[reflect(Component)]
    struct Score {
        bonus_points: u32,
    }

    let mut sim = inspected(ONE_BALL, |app| _ = app.register_type::<Score>());
    sim.insert(sim.spawned().balls[0], Score { bonus_points: 1 });
    let (mut panel, ball) = body_panel(sim);
    let typed = [
        ("radius", "2.5"),
        ("mass", "7"),
        ("restitution", "4"),
        ("spin", "NaN"),
        ("friction", "inf"),
        ("bonus points", "50"),
    ];
    for (label, text) in typed {
        enter(&mut panel, Role::SpinButton, label, text);
    }
    let sim = panel.state();
    assert_eq!(
        (sim.get(ball), sim.get(ball), sim.get(ball)),
        (Ball::new(2.5), Mass(7.0), Surface::ELASTIC)
    );
    assert_eq!((sim.get(ball), sim.get(ball)), (Spin(0.0), Score { bonus_points: 50 }));
}

#[test]
fn a_body_is_given_a_material_and_a_component_and_is_deleted() {
    let (mut panel, ball) = body_panel(inspected(ONE_BALL, |_| {}));
    click(&mut panel, Role::ComboBox, "material");
    click(&mut panel, Role::Button, "steel");
    assert_eq!(panel.state().get::<Surface>(ball), Surface::new(0.9, 0.15));
    assert_within(panel.state().mass(ball), 7.8 * std::f64::consts::PI, 1e-6);
    click(&mut panel, Role::Button, "Add a component");
    click(&mut panel, Role::Button, "Speed cap");
    enter(&mut panel, Role::SpinButton, "speed cap", "2");
    panel.state_mut().seconds(1.0);
    assert_within(panel.state().velocity(ball).length(), 2.0, 1e-9);
    click(&mut panel, Role::Button, "Delete it");
    assert!(!panel.state().exists(ball));
}

#[test]
fn the_plots_show_the_totals() {
    let mut sim = inspected(ONE_BALL, |_| {});
    sim.seconds(1.0);
    let mut panel = panel(sim);
    click(&mut panel, Role::Button, "Plots");
    for reading in
        ["kinetic 109", "potential -100", "total 9", "x 6", "y -20", "about the origin -30"]
    {
        assert!(panel.query_by_label(reading).is_some(), "{reading}");
    }
}

#[test]
fn the_scene_tab_resets_reseeds_saves_and_opens() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my scene.ron");
    std::fs::write(&path, "precious").unwrap();
    let mut sim = inspected(include_str!("../../assets/scenes/bouncing-balls.ron"), |_| {});
    let start = sim.checksum();
    sim.seconds(1.0);
    let mut panel = panel(sim);
    click(&mut panel, Role::Button, "Scene");
    click(&mut panel, Role::Button, "Reset");
    assert_eq!(panel.state().checksum(), start);
    enter(&mut panel, Role::TextInput, "Seed", "18446744073709551615");
    let reseeded = panel.state().checksum();
    assert_ne!(reseeded, start);

    enter(&mut panel, Role::TextInput, "File", &path.to_string_lossy());
    click(&mut panel, Role::Button, "Save");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "precious");
    click(&mut panel, Role::Button, "Replace");
    click(&mut panel, Role::Button, "Next");
    assert_eq!(panel.state().checksum(), start);
    click(&mut panel, Role::Button, "Pause");
    click(&mut panel, Role::Button, "Open");
    panel.state_mut().wait_until(|world| !world.resource::<SceneFile>().is_reading());
    assert_eq!(panel.state().checksum(), reseeded);
}
