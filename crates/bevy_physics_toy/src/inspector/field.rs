//! Fields for numbers and text, which change nothing until what is typed is finished.

use super::layout;
use bevy::prelude::*;
use bevy_egui::egui::{
    self, Id, Key, Response, Ui,
    text::{CCursor, CCursorRange},
};
use std::ops::RangeInclusive;

/// A number's box, in points. It is fixed, so that a row holds still as its number changes.
const BOX_WIDTH: f32 = 60.0;

/// How long the reason for a refusal is shown, in seconds.
const REFUSAL_SECONDS: f64 = 6.0;

/// A number to type or to drag, as the inspector shows it. A range with two finite ends gets a slider.
///
/// What is typed counts on Enter or on leaving the field, and Escape drops it. A decimal comma is
/// understood. Anything else that is not a number in range is refused, and the field says why.
#[derive(Clone, Debug)]
pub struct NumberField<'a> {
    label: &'a str,
    value: f64,
    range: RangeInclusive<f64>,
    unit: &'a str,
    is_whole: bool,
    is_logarithmic: bool,
}

impl<'a> NumberField<'a> {
    /// A field that shows this value. Two fields in one `Ui` need different labels.
    pub fn new(label: &'a str, value: impl Into<f64>) -> Self {
        Self {
            label,
            value: value.into(),
            range: f64::NEG_INFINITY..=f64::INFINITY,
            unit: "",
            is_whole: false,
            is_logarithmic: false,
        }
    }

    /// Sets the values that it accepts.
    pub fn range<N: Into<f64> + Copy>(mut self, range: RangeInclusive<N>) -> Self {
        self.range = (*range.start()).into()..=(*range.end()).into();
        self
    }

    /// Sets the unit that is shown beside it.
    pub fn unit(mut self, unit: &'a str) -> Self {
        self.unit = unit;
        self
    }

    pub(super) fn whole(mut self, is_whole: bool) -> Self {
        self.is_whole = is_whole;
        self
    }

    pub(super) fn logarithmic(mut self) -> Self {
        self.is_logarithmic = true;
        self
    }

    /// Draws it in a row with its label and its unit. Returns the new value, if it was given one.
    pub fn show(self, ui: &mut Ui) -> Option<f64> {
        let id = ui.id().with(self.label);
        row(ui, |ui| {
            let slid = self.slider(ui);
            let (response, typed) = self.number_box(ui, id);
            response.labelled_by(ui.add(egui::Label::new(self.label).truncate()).id);
            if !self.unit.is_empty() {
                let unit = egui::RichText::new(format!("({})", self.unit)).weak();
                ui.add(egui::Label::new(unit).truncate());
            }
            typed.or(slid)
        })
    }

    /// Only its label and its box, for a row that has several.
    pub(super) fn show_narrow(self, ui: &mut Ui) -> Option<f64> {
        let label = ui.label(self.label);
        let (response, typed) = self.number_box(ui, ui.id().with(self.label));
        response.labelled_by(label.id);
        typed
    }

    fn slider(&self, ui: &mut Ui) -> Option<f64> {
        if !(self.range.end() - self.range.start()).is_finite() {
            return None;
        }
        let mut value = self.value;
        let slider = egui::Slider::new(&mut value, self.range.clone())
            .clamping(egui::SliderClamping::Edits)
            .logarithmic(self.is_logarithmic)
            .show_value(false);
        let changed = ui.add(slider).changed();
        changed.then(|| if self.is_whole { value.round() } else { value })
    }

    /// The box alone. `id` must not depend on the rows above, or the focus would go when they change.
    pub(super) fn number_box(&self, ui: &mut Ui, id: Id) -> (Response, Option<f64>) {
        let shown = if self.is_whole { format!("{:.0}", self.value) } else { figures(self.value) };
        ui.memory_mut(|memory| memory.interested_in_focus(id, ui.layer_id()));
        let (response, typed) = if ui.memory(|memory| memory.has_focus(id)) {
            text_box(ui, id, &shown, BOX_WIDTH)
        } else {
            (resting_box(ui, id, &shown), finished_text(ui, id))
        };
        response.widget_info(|| egui::WidgetInfo::drag_value(ui.is_enabled(), self.value));

        let accepted = match typed.map(|text| self.read(&text)) {
            Some(Ok(value)) => Some(value),
            Some(Err(reason)) => {
                let refusal = Refusal { reason, since: ui.input(|input| input.time) };
                ui.data_mut(|data| data.insert_temp(id, refusal));
                None
            }
            None => self.dragged(ui, &response),
        };
        show_refusal(ui, &response);
        (response, accepted)
    }

    fn dragged(&self, ui: &Ui, response: &Response) -> Option<f64> {
        if !response.dragged() || response.has_focus() {
            ui.data_mut(|data| data.remove::<f64>(response.id));
            return None;
        }
        let before = ui.data(|data| data.get_temp(response.id)).unwrap_or(self.value);
        // Lengths have no set scale, so a drag changes a value in proportion to its size. A size
        // may be tiny, but what has a sign must not stick near zero.
        let least_step = match self.is_whole {
            true => 0.1,
            false if *self.range.start() >= 0.0 && before > 0.0 => 1e-4,
            false => 0.01,
        };
        let change = f64::from(response.drag_delta().x) * (0.01 * before.abs()).max(least_step);
        let after = (before + change).max(*self.range.start()).min(*self.range.end());
        ui.data_mut(|data| data.insert_temp(response.id, after));
        let rounded = if self.is_whole { after.round() } else { after };
        (change != 0.0 && (rounded as f32).is_finite()).then_some(rounded)
    }

    /// The number that was typed, or why it will not do.
    fn read(&self, text: &str) -> Result<f64, String> {
        let typed = text.trim();
        let bare = typed.strip_suffix(self.unit).unwrap_or(typed);
        let bare = bare.replace(char::is_whitespace, "").replace('−', "-");
        if has_doubtful_comma(&bare) {
            let [thousands, decimal] = ["", "."].map(|mark| bare.replace(',', mark));
            return Err(format!("type {thousands} or {decimal}, as {bare} could be either"));
        }
        let value = bare.replace(',', ".").parse::<f64>().ok().filter(|value| !value.is_nan());
        let value = value.ok_or_else(|| match typed {
            "" => "type a number".to_owned(),
            _ => format!("“{typed:.24}” is not a number"),
        })?;

        let label = self.label;
        let least = *self.range.start();
        let most = *self.range.end();
        // As `f32`, since 0.1 would otherwise fall short of a limit of 0.1_f32.
        let is_low = (value as f32) < least as f32;
        let is_high = value as f32 > most as f32;
        if (is_low || is_high) && least.is_finite() && most.is_finite() && most < 1e9 {
            Err(format!("{label} must be from {} to {}", figures(least), figures(most)))
        } else if is_low && value <= 0.0 && least > 0.0 {
            Err(format!("{label} must be above 0"))
        } else if is_low {
            Err(format!("{label} must be at least {}", figures(least)))
        } else if is_high || !(value as f32).is_finite() {
            Err(format!("{typed:.24} is too large"))
        } else if self.is_whole && value.fract() != 0.0 {
            Err(format!("{label} must be a whole number"))
        } else {
            Ok(value.max(least).min(most))
        }
    }
}

/// Whether it is as "1,500", which is 1500 in some countries and 1.5 in others.
fn has_doubtful_comma(text: &str) -> bool {
    let Some((before, after)) = text.trim_start_matches(['-', '+']).split_once(',') else {
        return false;
    };
    before.parse::<u16>().is_ok_and(|thousands| (1..1000).contains(&thousands))
        && after.len() == 3
        && after.bytes().all(|digit| digit.is_ascii_digit())
}

/// To four significant figures, or to the unit from 1,000 to a million.
pub(super) fn figures(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    match rounded.abs() {
        // Adding zero turns −0 into 0.
        0.0 | 1e-3..1e3 => (rounded + 0.0).to_string(),
        1e3..1e6 => format!("{value:.0}"),
        _ => format!("{rounded:e}"),
    }
}

/// Returns the new text, once it is finished.
pub(super) fn text_field(ui: &mut Ui, id: Id, text: &str) -> (Response, Option<String>) {
    let left_behind =
        if ui.memory(|memory| memory.has_focus(id)) { None } else { finished_text(ui, id) };
    let (response, typed) = text_box(ui, id, text, ui.available_width());
    (response, typed.or(left_behind))
}

/// What is being typed in a field.
#[derive(Clone, Default)]
struct Draft {
    text: String,
    /// Whether a key has changed it. Merely entering a field must not round or freeze its value.
    is_edited: bool,
    /// The pass that last showed it.
    pass: u64,
}

/// Takes a field's draft, unless the field has been out of sight since.
fn take_draft(ui: &Ui, id: Id) -> Option<Draft> {
    let draft = ui.data_mut(|data| data.remove_temp::<Draft>(id))?;
    (draft.pass + 1 >= ui.ctx().cumulative_pass_nr()).then_some(draft)
}

/// What was typed in a field that has now been left, other than by Escape.
fn finished_text(ui: &Ui, id: Id) -> Option<String> {
    let draft = take_draft(ui, id)?;
    (draft.is_edited && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(draft.text)
}

fn text_box(ui: &mut Ui, id: Id, shown: &str, width: f32) -> (Response, Option<String>) {
    let had_focus = ui.memory(|memory| memory.has_focus(id));
    let mut draft = take_draft(ui, id).unwrap_or_else(|| {
        select_all(ui, id, shown);
        Draft { text: shown.to_owned(), ..default() }
    });
    let editor = egui::TextEdit::singleline(&mut draft.text).id(id);
    let size = egui::vec2(width, box_height(ui));
    let response = ui.add_sized(size, editor.vertical_align(egui::Align::Center));
    draft.is_edited |= response.changed();
    draft.pass = ui.ctx().cumulative_pass_nr();
    if had_focus || response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
    }

    // egui would wait for the release, by when the field may show another body.
    let press =
        ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
    if had_focus && press.is_some_and(|point| !response.rect.contains(point)) {
        response.surrender_focus();
    }
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    (response, if has_focus { None } else { finished_text(ui, id) })
}

fn select_all(ui: &Ui, id: Id, text: &str) {
    let mut state = egui::TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(ui.ctx(), id);
}

/// A row as high as a number's box, so that all in it is centred on one line.
pub(super) fn row<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let size = egui::vec2(ui.available_size_before_wrap().x, box_height(ui));
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), contents)
        .inner
}

fn box_height(ui: &Ui) -> f32 {
    let text = ui.text_style_height(&egui::TextStyle::Body);
    (text + 2.0 * ui.spacing().button_padding.y.max(2.0)).max(ui.spacing().interact_size.y)
}

fn resting_box(ui: &mut Ui, id: Id, shown: &str) -> Response {
    // A finger that drags means to scroll.
    let is_for_fingers = layout::is_for_fingers(ui.ctx());
    let sense = if is_for_fingers { egui::Sense::click() } else { egui::Sense::click_and_drag() };
    let (_, rect) = ui.allocate_space(egui::vec2(BOX_WIDTH, box_height(ui)));
    let response = ui.interact(rect, id, sense);
    if response.clicked() {
        response.request_focus();
    }
    // A phone opens its keyboard as the finger lifts, and must know by then.
    if response.is_pointer_button_down_on()
        && ui.input(|input| input.pointer.could_any_button_be_click())
    {
        ui.output_mut(|output| output.mutable_text_under_cursor = true);
    }
    let look = ui.style().interact(&response);
    let font = egui::TextStyle::Body.resolve(ui.style());
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, look.corner_radius, look.weak_bg_fill);
    painter.text(rect.center(), egui::Align2::CENTER_CENTER, shown, font, look.text_color());
    response
        .on_hover_cursor(egui::CursorIcon::ResizeHorizontal)
        .on_hover_text("Drag, or click and type")
}

#[derive(Clone, Default)]
struct Refusal {
    reason: String,
    since: f64,
}

/// It floats by the field, so that no row moves.
fn show_refusal(ui: &Ui, field: &Response) {
    let Some(refusal) = ui.data(|data| data.get_temp::<Refusal>(field.id)) else { return };
    let is_over = ui.input(|input| {
        let age = input.time - refusal.since;
        age > REFUSAL_SECONDS || (age > 0.0 && input.pointer.any_pressed())
    });
    if is_over || field.has_focus() {
        ui.data_mut(|data| data.remove::<Refusal>(field.id));
        return;
    }
    let area = egui::Area::new(field.id.with("refusal"))
        .order(egui::Order::Tooltip)
        .pivot(egui::Align2::CENTER_BOTTOM)
        .fixed_pos(field.rect.center_top())
        .interactable(false)
        .fade_in(false);
    area.show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_max_width(240.0);
            let words = format!("Not changed: {}.", refusal.reason);
            ui.colored_label(ui.visuals().warn_fg_color, words);
        });
    });
}
