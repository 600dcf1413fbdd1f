//! The inspector's panel, driven through its accessibility tree.

use crate::harness::*;
use bevy_egui::egui::{self, accesskit::Role};
use bevy_physics_toy::inspector::inspector_ui;
use egui_kittest::{Harness, kittest::Queryable};

fn panel(sim: Sim) -> Harness<'static, Sim> {
    Harness::new_ui_state(|ui, sim: &mut Sim| inspector_ui(ui, sim.world()), sim)
}

fn click(panel: &mut Harness<Sim>, role: Role, label: &str) {
    panel.get_by_role_and_label(role, label).click();
    panel.run();
}

#[test]
fn every_behaviour_has_a_working_switch_including_a_games_own() {
    let wind = Behaviour::new(BehaviourId::new("side-wind"), PhysicsSystems::Forces, "Blows.");
    let mut panel = panel(Sim::with(64.0, |app| _ = app.add_behaviour(wind, || {})));
    for label in [
        "Gravity",
        "Drag",
        "Walls",
        "Circle collision",
        "Lifespan",
        "Firework",
        "Cue shot",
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
    let mut sim = Sim::new(64.0);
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
    let mut panel = panel(Sim::new(64.0));
    let fold = panel.get_by_label("Gravity").rect().left_center() - egui::vec2(10.0, 0.0);
    panel.drag_at(fold);
    panel.drop_at(fold);
    panel.run();
    panel.get_by_role_and_label(Role::SpinButton, "y").focus();
    panel.run();
    panel.get_by_role_and_label(Role::SpinButton, "y").type_text("-25");
    panel.key_press(egui::Key::Enter);
    panel.run();
    assert_eq!(panel.state_mut().world().resource::<Gravity>().0, vec2(0.0, -25.0));
}

#[test]
fn with_no_renderer_the_plugin_says_so_and_the_game_runs_on() {
    let warnings =
        warnings(|| Sim::with(64.0, |app| _ = app.add_plugins(PhysicsInspectorPlugin)).ticks(3));
    assert!(warnings.len() == 1 && warnings[0].contains("no renderer"), "{warnings:?}");
}
