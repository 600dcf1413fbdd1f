//! The rows that choose a game, in the menu and in Play a friend.

use angry_balls_online::Terms;
use angry_balls_pool::{Kind, Race, Table};
use bevy_egui::egui;

const TABLES: [(&str, Table); 4] = [
    ("7 ft", Table::SevenFoot),
    ("9 ft", Table::NineFoot),
    ("snooker", Table::Snooker),
    ("carom", Table::Carom),
];
const RACES: [(&str, u8); 5] = [("1", 1), ("2", 2), ("3", 3), ("5", 5), ("7", 7)];
const POINTS: [(&str, u16); 5] = [("3", 3), ("5", 5), ("10", 10), ("15", 15), ("40", 40)];

/// The width of the column of labels, in points.
const LABELS: f32 = 52.0;

/// Shows rows with their buttons close together.
pub fn rows(ui: &mut egui::Ui, contents: impl FnOnce(&mut egui::Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.spacing_mut().item_spacing.x = 4.0;
        contents(ui);
    });
}

/// The game, and whatever it leaves open. What it has no use for goes back to the default.
pub fn game(ui: &mut egui::Ui, terms: &mut Terms, games: &[(&'static str, Kind)]) {
    row(ui, "Game", &mut terms.kind, games.iter().copied());
    let tables = terms.kind.tables();
    if !tables.contains(&terms.table) {
        terms.table = tables[0];
    }
    if tables.len() > 1 {
        let fitting = TABLES.into_iter().filter(|(_, table)| tables.contains(table));
        row(ui, "Table", &mut terms.table, fitting);
    }
    if terms.kind == Kind::NineBall {
        row(ui, "Rack", &mut terms.tournament_break, [("usual", false), ("tournament", true)]);
    } else {
        terms.tournament_break = false;
    }
    if terms.kind == Kind::ThreeCushion {
        row(ui, "Points", &mut terms.points, POINTS);
    } else {
        terms.points = Terms::default().points;
    }
}

pub fn break_and_race(ui: &mut egui::Ui, terms: &mut Terms) {
    row(ui, "Break", &mut terms.breaker, [("you", 0), ("the other", 1)]);
    labelled(ui, "Race to", |ui| {
        buttons(ui, &mut terms.race_to, RACES);
        ui.add(egui::DragValue::new(&mut terms.race_to).range(1..=Race::LONGEST).prefix("any: "));
    });
}

pub fn name_field(ui: &mut egui::Ui, name: &mut String, hint: &str, width: f32) -> egui::Response {
    // With an id of its own, it keeps the focus when a line comes or goes above it.
    let line = egui::TextEdit::singleline(name).id_salt(hint).hint_text(hint);
    field(ui, line.char_limit(Race::LONGEST_NAME), width)
        .on_hover_text(format!("Up to {} letters", Race::LONGEST_NAME))
}

/// A line to type in, as high as a button. It stays in sight when a phone's keyboard shrinks the screen.
pub fn field(ui: &mut egui::Ui, field: egui::TextEdit, width: f32) -> egui::Response {
    let size = [width, ui.spacing().interact_size.y];
    let response = ui.add_sized(size, field.vertical_align(egui::Align::Center));
    let room = ui.clip_rect().height();
    let before = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or(response.id.with("room"), room), room)
    });
    if response.has_focus() && room < before {
        response.scroll_to_me(None);
    }
    response
}

/// A line to type in, and its button. Returns whether that or Enter was pressed, and the line's response.
pub fn field_and_button(
    ui: &mut egui::Ui,
    line: egui::TextEdit,
    label: &str,
) -> (bool, egui::Response) {
    let from_the_right = egui::Layout::right_to_left(egui::Align::Center);
    let shown = ui.horizontal(|ui| {
        ui.with_layout(from_the_right, |ui| {
            let is_clicked = ui.button(label).clicked();
            let response = field(ui, line, ui.available_width());
            let is_entered =
                response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            (is_clicked || is_entered, response)
        })
    });
    shown.inner.inner
}

pub fn labelled(ui: &mut egui::Ui, label: &str, contents: impl FnOnce(&mut egui::Ui)) {
    ui.horizontal_top(|ui| {
        let size = egui::vec2(LABELS, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_size(size);
            ui.label(label);
        });
        ui.vertical(|ui| ui.horizontal_wrapped(contents));
    });
}

fn buttons<T: PartialEq>(
    ui: &mut egui::Ui,
    value: &mut T,
    choices: impl IntoIterator<Item = (&'static str, T)>,
) {
    for (name, choice) in choices {
        let button = egui::Button::selectable(*value == choice, name);
        if ui
            .add(button.min_size(ui.spacing().interact_size).wrap_mode(egui::TextWrapMode::Extend))
            .clicked()
        {
            *value = choice;
        }
    }
}

pub fn row<T: PartialEq>(
    ui: &mut egui::Ui,
    label: &str,
    value: &mut T,
    choices: impl IntoIterator<Item = (&'static str, T)>,
) {
    labelled(ui, label, |ui| buttons(ui, value, choices));
}
