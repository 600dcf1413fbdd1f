//! The buttons, the score, the verdict and the list of levels.

use super::{
    hand::{self, Hand},
    levels::{self, Course},
    progress::Progress,
    round::{self, Outcome, Round, SPARE_SHOT, Target, Waiting},
};
use crate::{
    common::scenes::LEVELS,
    modes::scene_bar::scene_hint,
    shell::{
        action::{self, Action},
        keys::{presses, was_pressed},
        sound::mute_action,
        stage::Stage,
        theme,
    },
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Key, RichText};
use bevy_physics_toy::{prelude::*, scene::RunningScene};

/// What each arrow key does: degrees to turn, and a share of a full pull. Shift makes it a fifth.
const AIMING: [(Key, f32, f32); 4] = [
    (Key::ArrowUp, 1.0, 0.0),
    (Key::ArrowDown, -1.0, 0.0),
    (Key::ArrowLeft, 0.0, 0.02),
    (Key::ArrowRight, 0.0, -0.02),
];

fn count<C: Component>(world: &World) -> usize {
    world.try_query::<&C>().map_or(0, |mut all| all.iter(world).count())
}

fn plural(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// How the level stands, in a sentence or two.
pub fn commentary(world: &World) -> String {
    let round = world.resource::<Round>();
    let [targets, shots] =
        [plural(count::<Target>(world), "target"), plural(count::<Waiting>(world), "shot")];
    match round.outcome {
        Some(Outcome::Won { stars }) => {
            format!("Won, with {} and {} points.", plural(stars.into(), "star"), round.score)
        }
        Some(Outcome::Lost) => format!("Out of shots, with {targets} left."),
        None if world.resource::<PhysicsClock>().is_paused() => "Paused.".to_owned(),
        None if round.since_shot.is_none() => scene_hint(world).to_owned(),
        None if count::<Target>(world) == 0 => "Every target has burst.".to_owned(),
        None => format!("{targets} and {shots} left."),
    }
}

fn retry() -> Action {
    Action::new("Try again", Key::R, |world| world.resource_mut::<Stage>().reset())
}

fn choose_level() -> Action {
    Action::new("Levels", Key::L, |world| world.resource_mut::<Course>().is_choosing ^= true)
}

fn next_level(world: &World) -> Option<usize> {
    Some(world.resource::<Course>().level? + 1).filter(|&next| next < LEVELS.len())
}

fn go_to(world: &mut World, level: Option<usize>) {
    world.resource_mut::<Stage>().request(move |world| levels::open(world, level));
}

pub fn controls(ui: &mut egui::Ui, world: &mut World) {
    let actions = [retry(), choose_level(), mute_action(world)];
    let is_wide = ui.available_width() > 600.0;
    let words = |ui: &mut egui::Ui, world: &World| {
        ui.add(
            egui::Label::new(
                RichText::new(format!("{:.200}", commentary(world))).color(theme::ACCENT),
            )
            .wrap(),
        );
    };
    ui.horizontal(|ui| {
        action::buttons(ui, &actions, world);
        if is_wide {
            words(ui, world);
        }
    });
    if !is_wide {
        // The room is fixed, so that the scene does not jump when the words change.
        ui.vertical(|ui| {
            ui.set_min_height(2.0 * (ui.text_style_height(&egui::TextStyle::Body) + 1.0));
            words(ui, world);
        });
    }
    let context = ui.ctx();
    action::follow_keys(context, &actions, world);
    if world.resource::<Course>().is_choosing || round::loaded(world).is_none() {
        return;
    }
    for (key, degrees, share) in AIMING {
        for modifiers in presses(context, key) {
            let scale = if modifiers.shift { 0.2 } else { 1.0 };
            world.resource_mut::<Hand>().adjust(scale * degrees, scale * share);
        }
    }
    if was_pressed(context, Key::Space) {
        if world.resource::<Hand>().is_drawn() {
            hand::shoot(world)
        } else {
            world.resource_mut::<Hand>().adjust(0.0, 0.0)
        }
    }
    if was_pressed(context, Key::Escape) {
        world.resource_mut::<Hand>().let_down();
    }
}

/// Returns whether the scene is in reach.
pub fn overlays(ui: &mut egui::Ui, space: egui::Rect, world: &mut World) -> bool {
    scoreboard(&ui.painter_at(space), space, world);
    if world.resource::<Course>().is_choosing {
        let stays_open = theme::sheet(ui.ctx(), "Levels", |ui| level_list(ui, world));
        world.resource_mut::<Course>().is_choosing &= stays_open;
        return false;
    }
    if let Some(outcome) = world.resource::<Round>().outcome {
        egui::Area::new("verdict".into())
            .pivot(egui::Align2::CENTER_CENTER)
            .fixed_pos(space.center())
            .show(ui.ctx(), |ui| {
                egui::Frame::popup(ui.style()).corner_radius(12.0).inner_margin(12.0).show(
                    ui,
                    |ui| {
                        ui.set_width(250.0);
                        ui.vertical_centered(|ui| verdict(ui, outcome, world));
                    },
                );
            });
    }
    true
}

fn scoreboard(painter: &egui::Painter, space: egui::Rect, world: &World) {
    let level = world.resource::<Course>().level;
    let best = level.and_then(|level| world.resource::<Progress>().best(level));
    let title = world.resource::<RunningScene>().scene().title();
    let place = level.map(|level| format!("Level {} of {}", level + 1, LEVELS.len()));
    let best = best.map(|best| format!("Best {}", best.score));
    let plates = [
        (egui::Align2::LEFT_TOP, format!("{title:.24}"), place),
        (egui::Align2::RIGHT_TOP, world.resource::<Round>().score.to_string(), best),
    ];
    for (corner, heading, detail) in plates {
        let mut text = egui::text::LayoutJob::default();
        let font =
            |size| egui::TextFormat::simple(egui::FontId::proportional(size), Color32::WHITE);
        text.append(&heading, 0.0, font(21.0));
        text.append(
            &detail.map(|detail| format!("\n{detail}")).unwrap_or_default(),
            0.0,
            font(13.0),
        );
        let text = painter.layout_job(text);
        let rect = corner.align_size_within_rect(text.size(), space.shrink(16.0));
        painter.rect_filled(
            rect.expand2(egui::vec2(9.0, 6.0)),
            8.0,
            Color32::from_black_alpha(130),
        );
        painter.galley(rect.min, text, Color32::WHITE);
    }
    if space.height() > 1.3 * space.width() {
        let at = space.center_bottom() - egui::vec2(0.0, 14.0);
        let advice = "The level is larger on a screen that is turned sideways.";
        painter.text(
            at,
            egui::Align2::CENTER_BOTTOM,
            advice,
            egui::FontId::proportional(13.0),
            Color32::from_gray(225),
        );
    }
}

fn stars(won: u8, size: f32) -> egui::text::LayoutJob {
    let mut row = egui::text::LayoutJob::default();
    for star in 0..3 {
        let color = if star < won { theme::ACCENT } else { Color32::from_gray(85) };
        row.append("★", 0.0, egui::TextFormat::simple(egui::FontId::proportional(size), color));
    }
    row
}

fn verdict(ui: &mut egui::Ui, outcome: Outcome, world: &mut World) {
    let mut actions = vec![retry().main()];
    if let Outcome::Won { stars: won } = outcome {
        let is_last = world.resource::<Course>().level == Some(LEVELS.len() - 1);
        ui.heading(if is_last { "The last level is won" } else { "Level won" });
        ui.label(stars(won, 44.0));
        ui.label(
            RichText::new(format!("{} points", world.resource::<Round>().score))
                .size(20.0)
                .strong(),
        );
        if won < 3 {
            ui.weak(format!("A spare shot earns a star and {SPARE_SHOT} points."));
        }
        if next_level(world).is_some() {
            let next =
                Action::new("Next level", Key::Enter, |world| go_to(world, next_level(world)))
                    .main();
            action::follow_keys(ui.ctx(), std::slice::from_ref(&next), world);
            actions = vec![retry(), next];
        } else {
            actions = vec![retry(), choose_level().main()];
        }
    } else {
        ui.heading("Out of shots");
        ui.label(format!("{} left.", plural(count::<Target>(world), "target")));
    }
    ui.add_space(6.0);
    ui.columns(actions.len(), |cells| {
        for (cell, action) in cells.iter_mut().zip(&actions) {
            cell.vertical_centered_justified(|ui| action.show(ui, egui::vec2(0.0, 32.0), world));
        }
    });
}

fn level_list(ui: &mut egui::Ui, world: &mut World) {
    const COLUMNS: usize = 4;
    let current = world.resource::<Course>().level;
    for first in (0..LEVELS.len()).step_by(COLUMNS) {
        ui.columns(COLUMNS, |cells| {
            for (cell, level) in cells.iter_mut().zip(first..LEVELS.len()) {
                let progress = world.resource::<Progress>();
                let number = RichText::new((level + 1).to_string()).size(20.0);
                let button = egui::Button::new(number)
                    .selected(current == Some(level))
                    .min_size(egui::vec2(0.0, theme::FINGER));
                let is_open = progress.is_open(level) || current == Some(level);
                let won = progress.best(level).map_or(0, |best| best.stars);
                cell.vertical_centered_justified(|ui| {
                    if ui
                        .add_enabled(is_open, button)
                        .on_disabled_hover_text("Win the level before it")
                        .clicked()
                    {
                        go_to(world, Some(level));
                    }
                    ui.label(stars(won, 15.0));
                });
            }
        });
    }
    if !theme::is_for_fingers(ui.ctx()) {
        ui.weak("By keys: up and down aim, left and right pull, Shift is finer, and Space shoots.");
    }
}
