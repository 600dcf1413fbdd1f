//! The lab, worked as a user works it: by the pointer on its scene, and by its panel's own words.

mod building;
mod keeping;
mod lessons;
mod measuring;
mod sharing;

use crate::harness::*;
use bevy::math::Affine2;
use bevy_egui::egui::{self, Event, Key, Modifiers, accesskit::Role};
use bevy_physics_toy::inspector::{Inspector, Lab, Shelf, Units, inspector_ui, stage_ui};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};
use std::path::Path;

/// The scene is this many points square, with the panel on its right.
const SIDE: f32 = 800.0;

pub struct Bench(Harness<'static, Sim>);

fn to_pixels(world: &World) -> Affine2 {
    let view = world.get_resource::<Lab>().map_or(Rect::new(-1.0, -1.0, 1.0, 1.0), Lab::view);
    let scale = SIDE / view.size().max_element() * vec2(1.0, -1.0);
    Affine2::from_scale_angle_translation(scale, 0.0, 0.5 * SIDE - scale * view.center())
}

impl Bench {
    /// Each frame runs one tick, if the run is playing.
    fn with(set_up: impl FnOnce(&mut World)) -> Self {
        let mut sim = Sim::with(64.0, |app| _ = app.add_plugins(PhysicsInspectorPlugin));
        let mut inspector = sim.world().resource_mut::<Inspector>();
        inspector.units = Units::SI;
        inspector.viewport = Some(Rect::new(0.0, 0.0, SIDE, SIDE));
        set_up(sim.world());
        let frame = |ui: &mut egui::Ui, sim: &mut Sim| {
            sim.ticks(1);
            let panel = ui.max_rect().with_min_x(SIDE + 10.0);
            inspector_ui(&mut ui.new_child(egui::UiBuilder::new().max_rect(panel)), sim.world());
            let to_pixels = to_pixels(sim.world());
            stage_ui(ui.ctx(), sim.world(), to_pixels);
        };
        let builder = Harness::builder().with_size([SIDE + 400.0, 2400.0]).with_max_steps(1000);
        Self(builder.build_ui_state(frame, sim))
    }

    fn empty() -> Self {
        Self::with(|world| Lab::open_empty(world).unwrap())
    }

    /// It keeps its work in this folder, and exports into it.
    fn in_folder(folder: &Path) -> Self {
        let mut bench = Self::empty();
        bench.world().insert_resource(Shelf::new(folder.join("shelf")).with_exports(folder));
        bench
    }

    fn of(scene: &str) -> Self {
        Self::with(|world| Lab::open(world, &scene.parse().unwrap()).unwrap())
    }

    fn sim(&mut self) -> &mut Sim {
        self.0.state_mut()
    }

    fn world(&mut self) -> &mut World {
        self.sim().world()
    }

    fn send(&mut self, event: Event) {
        self.0.event(event);
        self.0.step();
    }

    fn pixel(&mut self, point: Vec2) -> egui::Pos2 {
        to_pixels(self.world()).transform_point2(point).to_array().into()
    }

    fn button(&mut self, pos: egui::Pos2, pressed: bool, modifiers: Modifiers) {
        self.0.event_modifiers(
            Event::PointerButton { pos, button: egui::PointerButton::Primary, pressed, modifiers },
            modifiers,
        );
        self.0.step();
    }

    /// Presses at the first pixel, and moves through the rest.
    fn hold(&mut self, path: &[egui::Pos2]) {
        self.send(Event::PointerMoved(path[0]));
        self.button(path[0], true, default());
        path[1..].iter().for_each(|&point| self.send(Event::PointerMoved(point)));
    }

    fn drag_pixels(&mut self, path: &[egui::Pos2]) {
        self.hold(path);
        self.button(path[path.len() - 1], false, default());
        self.0.run_steps(2);
    }

    fn drag(&mut self, from: [f32; 2], to: [f32; 2]) {
        let [from, to] = [from, to].map(|point| self.pixel(point.into()));
        self.drag_pixels(&[from, from.lerp(to, 0.5), to]);
    }

    fn tap(&mut self, at: [f32; 2]) {
        self.drag(at, at);
    }

    fn draw(&mut self, tool: &str, from: [f32; 2], to: [f32; 2]) {
        self.press(tool);
        self.drag(from, to);
        self.key(Key::Escape);
    }

    fn key(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run_steps(2);
    }

    fn command(&mut self, key: Key) {
        self.0.key_press_modifiers(Modifiers::COMMAND, key);
        self.0.run_steps(2);
    }

    /// Clicks the last control with this label, which is the one in any open menu.
    fn press(&mut self, label: &str) {
        let mut all = self.0.get_all_by_label(label);
        all.rfind(|node| node.accesskit_node().role() != Role::Label).unwrap().click();
        drop(all);
        self.0.run_steps(12);
    }

    fn enter(&mut self, role: Role, label: &str, text: &str) {
        self.0.get_all_by_role_and_label(role, label).last().unwrap().focus();
        self.0.run_steps(2);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.send(Event::Text(text.to_owned()));
        self.key(Key::Enter);
        self.0.run_steps(2);
    }

    fn set(&mut self, label: &str, number: &str) {
        self.enter(Role::SpinButton, label, number);
    }

    fn says(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    /// Runs frames until the panel has these words.
    fn wait_for(&mut self, words: &str) {
        for _ in 0..100_000 {
            self.0.step();
            if self.says(words) {
                return;
            }
        }
        panic!("the panel never said {words}");
    }

    /// Plays on to this moment, and pauses there.
    fn play_to(&mut self, seconds: f64) {
        self.sim().clock().set_paused(false);
        while self.sim().clock().seconds() < seconds - 1e-6 && !self.sim().clock().is_paused() {
            self.sim().ticks(1);
        }
        self.sim().clock().set_paused(true);
        self.0.run_steps(2);
    }

    fn named(&mut self, name: &str) -> Entity {
        let mut all = self.world().query::<(Entity, &Name)>();
        all.iter(self.world())
            .find(|(_, own)| own.as_str() == name)
            .unwrap_or_else(|| panic!("there is no {name}"))
            .0
    }

    fn position(&mut self, name: &str) -> DVec2 {
        let body = self.named(name);
        self.sim().position(body)
    }

    /// The set-up, as its file has it.
    fn text(&mut self) -> String {
        Lab::scene(self.world()).unwrap().to_ron().unwrap()
    }

    fn copy_link(&mut self) -> String {
        self.press("Share");
        self.0.get_by_label("Copy link").click();
        self.0.step();
        let copied =
            self.0.output().platform_output.commands.iter().find_map(|command| match command {
                egui::OutputCommand::CopyText(text) => Some(text.clone()),
                _ => None,
            });
        self.0.run_steps(2);
        copied.unwrap_or_default()
    }

    /// A ball on a rod of 1 m, 36.87° out.
    fn build_pendulum(&mut self) {
        self.draw("Ball", [0.6, 1.7], [0.6, 1.7]);
        self.draw("Rod", [0.62, 1.72], [0.01, 2.49]);
    }
}

/// Each column of a table that has no comma in any cell, with its heading.
fn columns(csv: &str) -> Vec<(String, Vec<f64>)> {
    let (headings, rows) = csv.split_once('\n').unwrap();
    let cells = |index: usize| {
        rows.lines().filter_map(|row| row.split(',').nth(index)?.parse().ok()).collect()
    };
    headings
        .trim_matches('"')
        .split("\",\"")
        .enumerate()
        .map(|(index, heading)| (heading.to_owned(), cells(index)))
        .collect()
}

/// Of a pendulum of this length and swing, by Simpson's rule on the elliptic integral.
fn true_period(length: f64, degrees: f64) -> f64 {
    let modulus = (0.5 * degrees).to_radians().sin();
    let step = std::f64::consts::FRAC_PI_2 / 2000.0;
    let term = |index: i32| {
        let weight = if index % 2000 == 0 { 1.0 } else { f64::from(2 + 2 * (index % 2)) };
        weight / (1.0 - (modulus * (f64::from(index) * step).sin()).powi(2)).sqrt()
    };
    4.0 * (length / 9.81).sqrt() * (0..=2000).map(term).sum::<f64>() * step / 3.0
}

#[test]
fn a_newcomer_builds_a_pendulum_times_it_exports_the_data_and_sends_the_link() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::in_folder(folder.path());
    bench.build_pendulum();
    bench.press("Measure");
    bench.draw("Gate", [0.0, 2.0], [0.0, 1.0]);
    bench.press("Play");
    bench.wait_for("the mean of 2");
    bench.press("Pause");
    let status = Lab::status(bench.world());
    let period: f64 =
        status.split("period ").nth(1).unwrap().trim_end_matches(" s.").parse().unwrap();
    assert_within(period, true_period(1.0, 0.6_f64.asin().to_degrees()), 1e-4);

    bench.press("Export data");
    let table = std::fs::read_to_string(folder.path().join("my-experiment.csv")).unwrap();
    let [(_, times), _, (_, speeds)] = &columns(table.trim_start_matches('\u{feff}'))[..] else {
        panic!("{table}")
    };
    assert_within(times[2] - times[0], period, 1e-5);
    assert_within(speeds[0], (2.0 * 9.81 * 0.2_f64).sqrt(), 1e-3);

    let link = format!("See https://example.org/lab/{}.", bench.copy_link());
    let mut opened = Bench::with(|world| assert!(Lab::open_link(world, &link).unwrap()));
    opened.play_to(bench.sim().clock().seconds());
    assert_eq!(Lab::csv(opened.world()), Lab::csv(bench.world()));
}
