//! What is typed in the inspector, and what it reads out.

use crate::{
    harness::*,
    inspector::{ONE_BALL, body_panel, click, enter, inspected, panel, type_into},
};
use bevy_egui::egui::{
    Key,
    accesskit::{Role, Toggled},
};
use bevy_physics_toy::inspector::{Inspector, Tab, Units, inspector_ui};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};

#[test]
fn a_number_is_taken_as_people_type_it() {
    let (mut panel, ball) = body_panel(inspected(ONE_BALL, |_| {}));
    panel.state_mut().world().resource_mut::<Inspector>().units = Units::SI;
    for (text, mass) in
        [("0,5", 0.5), (" 3 kg", 3.0), ("1 200", 1200.0), ("0,125", 0.125), ("2e-3", 0.002)]
    {
        enter(&mut panel, Role::SpinButton, "mass", text);
        assert_eq!(panel.state().get::<Mass>(ball), Mass(mass), "{text}");
    }
    enter(&mut panel, Role::SpinButton, "spin", "−1,5");
    assert_eq!(panel.state().get::<Spin>(ball), Spin(-1.5));
}

#[test]
fn a_bad_number_is_refused_with_its_reason() {
    let (mut panel, _) = body_panel(inspected(ONE_BALL, |_| {}));
    let before = panel.state().checksum();
    let cases = [
        ("mass", "-1", "mass must be above 0"),
        ("mass", "0", "mass must be above 0"),
        ("mass", "heavy", "“heavy” is not a number"),
        ("mass", "1,500", "type 1500 or 1.500"),
        ("radius", "1e60", "1e60 is too large"),
        ("restitution", "1.2", "restitution must be from 0 to 1"),
        ("friction", "-0.1", "friction must be at least 0"),
    ];
    for (label, text, reason) in cases {
        enter(&mut panel, Role::SpinButton, label, text);
        assert_eq!(panel.state().checksum(), before, "{text}");
        assert!(panel.query_by_label_contains(reason).is_some(), "{reason}");
    }
}

#[test]
fn typing_counts_only_on_enter_or_leaving_and_escape_drops_it() {
    let (mut panel, ball) = body_panel(inspected(ONE_BALL, |_| {}));
    type_into(&mut panel, Role::SpinButton, "mass", "5");
    assert_eq!(panel.state().mass(ball), 2.0);
    panel.key_press(Key::Escape);
    panel.run_steps(4);
    assert_eq!(panel.state().mass(ball), 2.0);

    type_into(&mut panel, Role::SpinButton, "mass", "6");
    panel.key_press(Key::Tab);
    panel.run_steps(4);
    assert_eq!(panel.state().mass(ball), 6.0);

    type_into(&mut panel, Role::SpinButton, "mass", "7");
    click(&mut panel, Role::Button, "Plots");
    assert_eq!(panel.state().mass(ball), 7.0);
}

#[test]
fn entering_and_leaving_every_field_changes_nothing() {
    let odd = "(balls: [(position: (0.123456, 0), velocity: (3.14159, 0), radius: 0.987654, linear_drag: 0.333333)])";
    let mut sim = inspected(odd, |_| {});
    sim.ticks(7);
    let (mut panel, _) = body_panel(sim);
    let before = panel.state().checksum();
    let fields = panel.query_all_by_role(Role::SpinButton).count();
    assert!(fields > 10);
    for index in 0..fields {
        panel.query_all_by_role(Role::SpinButton).nth(index).unwrap().click();
        panel.run();
        panel.key_press(Key::Enter);
        panel.run();
    }
    assert_eq!(panel.state().checksum(), before);
}

#[test]
fn a_field_keeps_its_place_and_its_text_while_the_ball_moves_and_comes_to_rest() {
    let slowing = "(balls: [(position: (0, 0), velocity: (1, 0), radius: 1, deceleration: 1)])";
    let (mut panel, ball) = body_panel(inspected(slowing, |_| {}));
    let place =
        |panel: &Harness<Sim>| panel.get_by_role_and_label(Role::SpinButton, "radius").rect();
    type_into(&mut panel, Role::SpinButton, "radius", "0.");
    let before = place(&panel);
    panel.state_mut().seconds(3.0);
    panel.state_mut().insert(ball, GravityScale(1.0));
    panel.run();
    assert!(panel.query_by_label("at rest").is_some() && place(&panel) == before);
    panel.event(bevy_egui::egui::Event::Text("1".to_owned()));
    panel.key_press(Key::Enter);
    panel.run();
    assert_eq!(panel.state().get::<Ball>(ball), Ball::new(0.1));
}

#[test]
fn fields_have_units_and_components_their_present_names() {
    let mut sim = inspected(&ONE_BALL.replace("mass: 2", "mass: 2, linear_drag: 1"), |_| {});
    sim.world().resource_mut::<Inspector>().units = Units::SI;
    let (panel, _) = body_panel(sim);
    let expected = [
        "m/s",
        "kg",
        "rad/s",
        "/s",
        "/m",
        "Air drag",
        "Density, which is mass per area: 0.6366 kg/m²",
    ];
    for label in expected {
        assert!(panel.query_all_by_label(label).next().is_some(), "{label}");
    }
}

#[test]
fn gravity_is_not_ticked_where_there_is_none() {
    for (scene, tick) in [("()", Toggled::Mixed), (ONE_BALL, Toggled::True)] {
        let panel = panel(inspected(scene, |_| {}));
        let switch = panel.get_by_role_and_label(Role::CheckBox, "Gravity");
        assert_eq!(switch.accesskit_node().toggled(), Some(tick));
        assert_eq!(panel.query_by_label("none: it is set to 0").is_some(), tick == Toggled::Mixed);
    }
}

#[test]
fn the_readouts_are_true_in_a_pause() {
    let mut sim = inspected(
        "(arena: (min: (-50, -50), max: (50, 50), top: (open: true)),
        balls: [(position: (0, 0), radius: 1, mass: 2, crowd: (count: 7, size: (40, 40)))])",
        |_| {},
    );
    sim.clock().set_paused(true);
    RunningScene::restart(sim.world());
    let ball = sim.spawned().balls[0];
    let mass = sim.mass(ball);
    sim.insert(ball, Velocity(vec2(0.0, 10.0)));
    let mut panel = panel(sim);
    assert!(panel.query_by_label("7").is_some() && panel.query_by_label("3").is_some());
    click(&mut panel, Role::Button, "Plots");
    assert!(panel.query_by_label(&format!("kinetic {}", 50.0 * mass)).is_some());
}

#[test]
fn it_says_on_every_page_what_the_solver_gave_up_until_that_is_old() {
    let mut sim = inspected("()", |_| {});
    let heap: Vec<_> = (0..400).map(|_| sim.spawn(ball(1.0, Vec2::ZERO, Vec2::ZERO))).collect();
    sim.ticks(1);
    assert!(sim.stats().crowded > 0);
    heap.into_iter().for_each(|ball| _ = sim.world().despawn(ball));
    sim.seconds(1.0);
    let mut panel = panel(sim);
    for page in ["Behaviours", "Plots"] {
        click(&mut panel, Role::Button, page);
        assert!(panel.query_by_label_contains("collisions were skipped").is_some());
    }
    panel.state_mut().seconds(10.0);
    panel.run();
    assert!(panel.query_by_label_contains("Past a limit").is_none());
}

#[test]
fn on_a_phone_every_control_is_a_fingers_size_and_the_switches_are_in_view() {
    let size = [320.0, 232.0];
    let mut sim = inspected(ONE_BALL, |_| {});
    sim.world().resource_mut::<Inspector>().selected = Some(sim.spawned().balls[0]);
    let draw = |ui: &mut bevy_egui::egui::Ui, sim: &mut Sim| inspector_ui(ui, sim.world());
    let mut panel = Harness::builder().with_size(size).build_ui_state(draw, sim);
    assert!(
        panel.get_by_role_and_label(Role::CheckBox, "Circle collision").rect().center().y < size[1]
    );
    for tab in [Tab::Behaviours, Tab::Body, Tab::Scene, Tab::Tools] {
        panel.state_mut().world().resource_mut::<Inspector>().tab = tab;
        panel.run();
        for role in
            [Role::Button, Role::CheckBox, Role::SpinButton, Role::ComboBox, Role::TextInput]
        {
            for control in panel.query_all_by_role(role) {
                let rect = control.rect();
                assert!(rect.size().min_elem() >= 39.5 && rect.right() <= size[0], "{control:?}");
            }
        }
    }
}
