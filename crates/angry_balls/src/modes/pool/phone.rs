//! Pool on a small screen: words in the top bar, one strip of controls, and the rest in a menu.

use super::{
    actions,
    camera::input::{view_action, zoom_action},
    controls, furniture, hints, scoreboard,
    session::{PULLS, Session, pull_for, speed_for},
};
use crate::shell::{
    action::{self, Action},
    theme,
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, text::LayoutJob};

/// The strip's thickness, and the margin and the gaps in it, in points.
const STRIP: f32 = 60.0;
const GAP: i8 = 4;

/// The room that the players' plates need, in points.
const PLATES: f32 = 110.0;

/// A strip that is shorter than this, in points, leaves the magnifier in the menu.
const LONG_STRIP: f32 = 340.0;

/// The radius of the dial once it is opened, and the size of the stick's gauge beside it, in points.
const DIAL_RADIUS: f32 = 85.0;
const GAUGE: f32 = 110.0;

/// The words take the first of these sizes that fits.
const TEXT_SIZES: [f32; 6] = [15.0, 14.0, 13.0, 12.0, 11.0, 10.0];

/// What the player has done with the small controls.
#[derive(Resource, Default)]
struct Phone {
    is_dial_open: bool,
}

/// Fills the rest of the top bar with the score, the news, what to do next, and the choice of view.
pub fn top_bar(ui: &mut egui::Ui, world: &mut World) {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        view_action(world).show(ui, egui::Vec2::splat(theme::FINGER), world);
        let room = ui.available_rect_before_wrap().expand2(egui::vec2(0.0, 3.0));
        let headline = scoreboard::headline(world);
        let score = scoreboard::score(world.resource());
        let parts = [
            (score.as_str(), Color32::WHITE),
            scoreboard::news(ui, world),
            (&headline, theme::ACCENT),
        ];
        let lay_out = |size| {
            let mut job = LayoutJob::default();
            job.wrap.max_width = room.width();
            for (text, color) in parts {
                job.append(text, 0.0, egui::TextFormat::simple(FontId::proportional(size), color));
            }
            ui.painter().layout_job(job)
        };
        let fitting =
            TEXT_SIZES.into_iter().map(lay_out).find(|text| text.size().y <= room.height());
        let text = fitting.unwrap_or_else(|| lay_out(TEXT_SIZES[TEXT_SIZES.len() - 1]));
        let corner = Align2::LEFT_CENTER.align_size_within_rect(text.size(), room).min;
        ui.painter().galley(corner, text, Color32::WHITE);
    });
}

/// What goes in the menu beside its buttons.
pub fn menu_notes(ui: &mut egui::Ui, world: &mut World) {
    scoreboard::plates(ui, world);
    if let Some(instruction) = hints::instruction(world, true) {
        ui.label(instruction);
    }
}

pub fn menu_actions(world: &World) -> Vec<Action> {
    actions::of_shot(world).into_iter().chain(actions::of_game(world)).collect()
}

/// The strip goes beside the table or below it, whichever leaves the table larger.
pub fn panels(ui: &mut egui::Ui, world: &mut World, frame: egui::Frame) {
    let table = furniture::view(world.resource::<Session>().game.table).size();
    let scale_in = |room: egui::Vec2| (room.max_elem() / table.x).min(room.min_elem() / table.y);
    let room = ui.available_size();
    let beside = scale_in(room - egui::vec2(STRIP, 0.0));
    let below = scale_in(room - egui::vec2(0.0, STRIP));
    let frame = frame.inner_margin(GAP);

    if room.y - STRIP - below * table.x >= PLATES {
        let panel = egui::Panel::top("plates").exact_size(PLATES).resizable(false);
        panel.frame(frame).show(ui, |ui| scoreboard::plates(ui, world));
    }
    let panel =
        if beside > below { egui::Panel::right("beside") } else { egui::Panel::bottom("below") };
    world.init_resource::<Phone>();
    panel.exact_size(STRIP).resizable(false).frame(frame).show(ui, |ui| {
        ui.spacing_mut().button_padding = egui::Vec2::splat(2.0);
        let strip = Strip { rest: ui.max_rect(), is_upright: beside > below };
        if actions::is_watching(world) {
            choices(ui, strip, world);
        } else {
            shot_controls(ui, strip, world);
        }
    });
    offers(ui, world);
    caption(ui, world);
    large_dial(ui.ctx(), world);
}

/// Hands out the room along the strip.
struct Strip {
    rest: Rect,
    is_upright: bool,
}

impl Strip {
    fn length(&self) -> f32 {
        if self.is_upright { self.rest.height() } else { self.rest.width() }
    }

    fn take(&mut self, length: f32) -> Rect {
        let along = usize::from(self.is_upright);
        let mut cell = self.rest;
        cell.max[along] = cell.min[along] + length;
        self.rest.min[along] += length + f32::from(GAP);
        cell
    }
}

fn show_action(ui: &mut egui::Ui, cell: Rect, action: &Action, world: &mut World) {
    let layout = egui::Layout::centered_and_justified(egui::Direction::TopDown);
    action.show(
        &mut ui.new_child(egui::UiBuilder::new().max_rect(cell).layout(layout)),
        cell.size(),
        world,
    );
}

fn choices(ui: &mut egui::Ui, mut strip: Strip, world: &mut World) {
    let actions = actions::of_turn(world);
    // At a friend's table the turn can come at any moment, so no button lies where Shoot will be.
    let spare = if world.resource::<Session>().remote.is_some() { STRIP } else { 0.0 };
    let length = (strip.length() - spare + f32::from(GAP)) / actions.len() as f32 - f32::from(GAP);
    for action in &actions {
        show_action(ui, strip.take(length), action, world);
    }
}

fn shot_controls(ui: &mut egui::Ui, mut strip: Strip, world: &mut World) {
    let square = STRIP - 2.0 * f32::from(GAP);
    let has_magnifier = strip.length() >= LONG_STRIP;
    if !actions::may_aim(world) {
        ui.disable();
    }
    let mut shot = world.resource::<Session>().shot;
    let dial = strip.take(square);
    controls::paint_dial(ui.painter(), dial.shrink(2.0), shot.tip);
    if ui.interact(dial, ui.id().with("dial"), egui::Sense::CLICK).clicked() {
        world.resource_mut::<Phone>().is_dial_open = true;
    }
    for (arrow, degrees) in controls::NUDGES {
        let button = egui::Button::new(egui::RichText::new(arrow).size(20.0));
        if ui.place(strip.take(theme::FINGER), button).clicked() {
            controls::turn(&mut shot, degrees);
        }
    }
    if has_magnifier {
        show_action(ui, strip.take(theme::FINGER), &zoom_action(world, "🔍"), world);
    }
    let power_cell = strip.take(strip.length() - square - f32::from(GAP));
    power(ui, power_cell, strip.is_upright, &mut shot.speed);
    world.resource_mut::<Session>().shot = shot;
    show_action(ui, strip.take(square), &actions::of_turn(world)[0], world);
}

/// A bar that fills as far as the stick is drawn back.
fn power(ui: &egui::Ui, cell: Rect, is_upright: bool, speed: &mut f32) {
    let response = ui.interact(cell, ui.id().with("power"), egui::Sense::CLICK | egui::Sense::DRAG);
    if let Some(pointer) = response.interact_pointer_pos() {
        let place = (pointer - cell.min) / cell.size();
        let share = if is_upright { 1.0 - place.y } else { place.x };
        *speed = speed_for(egui::lerp(PULLS, share));
    }
    let share = egui::remap_clamp(pull_for(*speed), PULLS, 0.0..=1.0);
    let filled = if is_upright {
        cell.split_top_bottom_at_fraction(1.0 - share).1
    } else {
        cell.split_left_right_at_fraction(share).0
    };
    let painter = ui.painter();
    painter.rect_filled(cell, 4.0, ui.visuals().extreme_bg_color);
    painter.with_clip_rect(filled).rect_filled(cell, 4.0, ui.visuals().selection.bg_fill);
    let label = format!("{speed:.1} m/s");
    let font = FontId::proportional(12.0);
    painter.text(cell.center(), Align2::CENTER_CENTER, label, font, Color32::WHITE);
}

/// Lays any choice that the rules offer over the foot of the table.
fn offers(ui: &egui::Ui, world: &mut World) {
    let offers = &actions::of_turn(world)[1..];
    if !offers.is_empty() && !actions::is_watching(world) {
        let area = egui::Area::new("offers".into()).pivot(Align2::CENTER_BOTTOM).fade_in(false);
        let foot = ui.available_rect_before_wrap().shrink(4.0).center_bottom();
        area.fixed_pos(foot)
            .show(ui.ctx(), |ui| ui.horizontal(|ui| action::buttons(ui, offers, world)));
    }
}

/// Lays a warning, or the coach's window, over the table.
fn caption(ui: &egui::Ui, world: &World) {
    let Some(words) = hints::warning(world).or_else(|| hints::window(world)) else { return };
    let room = ui.available_rect_before_wrap().shrink(10.0);
    let painter = ui.painter();
    let text = painter.layout(words, FontId::proportional(14.0), Color32::WHITE, room.width());
    let rect = Align2::CENTER_TOP.align_size_within_rect(text.size(), room);
    painter.rect_filled(rect.expand(7.0), 6.0, Color32::from_black_alpha(215));
    painter.galley(rect.min, text, Color32::WHITE);
}

/// The dial in the strip is too small to pick a spot on.
fn large_dial(context: &egui::Context, world: &mut World) {
    if !world.resource::<Phone>().is_dial_open {
        return;
    }
    let may_aim = actions::may_aim(world);
    let shown = egui::Modal::new("dial".into()).show(context, |ui| {
        ui.set_width(2.0 * DIAL_RADIUS + GAUGE + ui.spacing().item_spacing.x);
        ui.label(
            "High follows, and low draws. Raise the stick to jump, or with side spin to curve.",
        );
        let session = world.resource_mut::<Session>().into_inner();
        ui.add_enabled_ui(may_aim, |ui| {
            ui.horizontal(|ui| {
                controls::dial(ui, DIAL_RADIUS, &mut session.shot.tip);
                controls::gauge(ui, GAUGE, session);
            });
        });
        ui.columns_const(|[left, right]| {
            if left.vertical_centered_justified(|ui| ui.button("Plain hit")).inner.clicked() {
                session.shot.tip = Vec2::ZERO;
                session.shot.elevation = 0.0;
            }
            right.vertical_centered_justified(|ui| ui.button("Done")).inner.clicked()
        })
    });
    world.resource_mut::<Phone>().is_dial_open = may_aim && !shown.inner && !shown.should_close();
}
