//! The lab's panel: the controls of the run, and its pages.

mod build;
mod lesson;
mod measure;
mod plot;
mod plot_settings;
mod readings;
mod share;
mod sliders;
mod transport;

use super::{
    Lab,
    document::{self, Document},
    stage::{self, Tool},
};
use crate::inspector::editor::labelled;
use crate::inspector::field::text_field;
use crate::inspector::{
    Inspector, behaviours_tab,
    layout::{self, square},
    limits, panel,
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText};
pub(super) use transport::play_or_pause;

/// How long a notice stays, in seconds: good news, and an error.
const NOTICE_SECONDS: [f64; 2] = [8.0, 20.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Page {
    Build,
    Measure,
    Lesson,
    Behaviours,
    Share,
}

/// Each with its name, and whether it is there when the set-up is locked.
const PAGES: [(Page, &str, bool, fn(&mut egui::Ui, &mut World)); 5] = [
    (Page::Build, "Build", false, build::show),
    (Page::Measure, "Measure", true, measure::show),
    (Page::Lesson, "Lesson", true, lesson::show),
    (Page::Behaviours, "Behaviours", false, behaviours_tab::show),
    (Page::Share, "Share", true, share::show),
];

pub fn show(ui: &mut egui::Ui, world: &mut World, can_hide: bool) {
    if !world.contains_resource::<Document>() {
        return;
    }
    let is_locked = world.resource::<Document>().sheet.locked;
    let pages =
        Vec::from_iter(PAGES.into_iter().filter(|&(_, _, is_for_all, _)| is_for_all || !is_locked));
    let chosen = world.resource::<Lab>().page;
    let &(page, .., show_page) = pages.iter().find(|page| page.0 == chosen).unwrap_or(&PAGES[2]);

    transport::show(ui, world);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 5.0;
        for &(offered, name, ..) in &pages {
            if ui.add(square(ui, egui::Button::selectable(offered == page, name))).clicked() {
                world.resource_mut::<Lab>().page = offered;
                stage::take_up(world, Tool::Select);
            }
        }
        if can_hide {
            panel::hide_button(ui, world);
        }
    });
    ui.separator();

    // Below the page, so that no row moves when it appears.
    let warning = limits::warning(world).map(|words| (words, true));
    let news = notice(world).or(warning).map(|(words, is_error)| {
        let color =
            if is_error { ui.visuals().warn_fg_color } else { Color32::from_rgb(130, 225, 165) };
        ui.painter().layout(
            words,
            egui::TextStyle::Body.resolve(ui.style()),
            color,
            ui.available_width(),
        )
    });
    let below = news.as_ref().map_or(0.0, |text| text.size().y + ui.spacing().item_spacing.y);
    let scroller = egui::ScrollArea::vertical().id_salt(page).auto_shrink(false);
    scroller.max_height(ui.available_height() - below).show(ui, |ui| show_page(ui, world));
    if let Some(news) = news {
        ui.label(news);
    }
    note_input(ui.ctx(), world);
}

/// What the folded inspector has beside its button.
pub fn show_folded(ui: &mut egui::Ui, world: &mut World) {
    if world.contains_resource::<Document>() {
        transport::play_and_reset(ui, world);
    }
}

/// The words to show, and whether they are of an error.
fn notice(world: &World) -> Option<(String, bool)> {
    let notice = world.get_resource::<Lab>()?.notice.as_ref()?;
    let age = world.resource::<Time<Real>>().elapsed_secs_f64() - notice.since;
    (age < NOTICE_SECONDS[usize::from(notice.is_error)])
        .then(|| (format!("{:.400}", notice.words), notice.is_error))
}

/// How to use the tool in hand, and any plot that is enlarged.
pub(super) fn show_over_scene(context: &egui::Context, world: &mut World, scene: egui::Rect) {
    let &Lab { tool, enlarged, .. } = world.resource();
    if !scene.is_positive() {
        return;
    } else if let Some(index) =
        enlarged.filter(|&index| index < world.resource::<Document>().sheet.plots.len())
    {
        return plot::show_enlarged(context, world, index, scene);
    }
    let is_open = world.resource::<Inspector>().open;
    let advice = (tool != Tool::Select).then(|| tool.advice().to_owned());
    let Some(words) = notice(world).filter(|_| !is_open).map(|(words, _)| words).or(advice) else {
        return;
    };
    let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(scene);
    let text = painter.layout(
        words,
        egui::FontId::proportional(14.0),
        Color32::WHITE,
        scene.width() - 32.0,
    );
    let place = egui::Align2::CENTER_TOP
        .anchor_size(scene.center_top() + egui::vec2(0.0, 12.0), text.size());
    painter.rect_filled(place.expand(6.0), 5.0, Color32::from_rgba_unmultiplied(30, 36, 50, 225));
    painter.galley(place.min, text, Color32::WHITE);
}

/// Notes whether an edit is still being made.
pub(super) fn note_input(context: &egui::Context, world: &mut World) {
    if let Some(mut lab) = world.get_resource_mut::<Lab>() {
        lab.is_dragging = context.input(|input| input.pointer.any_down());
        lab.is_typing = context.text_edit_focused();
    }
}

fn button(ui: &mut egui::Ui, label: &str) -> egui::Response {
    ui.add(square(ui, egui::Button::new(label).wrap_mode(egui::TextWrapMode::Extend)))
}

/// One whose sign a screen reader would not know.
fn sign_button(ui: &mut egui::Ui, sign: &str, label: &str) -> egui::Response {
    let response = button(ui, sign).on_hover_text(label);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
    response
}

fn note(ui: &mut egui::Ui, words: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(words).weak().size(12.0)).wrap());
}

/// A line of text with a label. Returns it once it is finished, cut to so many letters.
fn text_row(ui: &mut egui::Ui, label: &str, text: &str, most: usize) -> Option<String> {
    labelled(ui, label, |ui, name| {
        let (response, typed) = text_field(ui, ui.id().with(label), &format!("{text:.most$}"));
        response.labelled_by(name);
        typed.map(|typed| format!("{:.most$}", typed.trim()))
    })
}

/// A menu that shows what is chosen. Returns the choice that is clicked.
fn choose<T: PartialEq>(
    ui: &mut egui::Ui,
    label: &str,
    current: &T,
    shown: &str,
    choices: impl FnOnce() -> Vec<(T, String)>,
) -> Option<T> {
    let width = ui.available_width().min(150.0);
    let menu = egui::ComboBox::from_id_salt(label)
        .selected_text(format!("{shown:.26}"))
        .width(width)
        .height(320.0)
        .truncate();
    let shown = menu.show_ui(ui, |ui| {
        layout::size_controls(ui);
        let mut chosen = None;
        for (choice, name) in choices() {
            chosen = ui
                .selectable_label(choice == *current, name)
                .clicked()
                .then_some(choice)
                .or(chosen);
        }
        chosen
    });
    shown
        .response
        .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::ComboBox, true, label));
    shown.inner.flatten()
}

fn tool_buttons(ui: &mut egui::Ui, world: &mut World, offers: &[(Tool, &str, &str)]) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        for &(tool, name, advice) in offers {
            let is_in_hand = world.resource::<Lab>().tool == tool;
            let button =
                egui::Button::new(name).selected(is_in_hand).wrap_mode(egui::TextWrapMode::Extend);
            if ui.add(square(ui, button)).on_hover_text(advice).clicked() {
                stage::take_up(world, if is_in_hand { Tool::Select } else { tool });
            }
        }
    });
}

fn undo_buttons(ui: &mut egui::Ui, world: &mut World) {
    let document = world.resource::<Document>();
    let buttons: [(_, _, _, fn(&mut World)); 2] = [
        ("Undo", "Ctrl+Z", document.can_undo(), document::undo),
        ("Redo", "Ctrl+Y", document.can_redo(), document::redo),
    ];
    for (name, keys, is_possible, act) in buttons {
        if ui
            .add_enabled(is_possible, square(ui, egui::Button::new(name)))
            .on_hover_text(keys)
            .clicked()
        {
            act(world);
        }
    }
}
