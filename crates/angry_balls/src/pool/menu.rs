//! The window for starting, saving and resuming a game.

use super::{fresh_seed, open, session::Session};
use crate::{
    choices::{GAMES, LEVELS},
    platform::saves,
    play::{notice, stage::Stage},
};
use angry_balls_pool::{Game, Kind, Level, Player, Table};
use bevy::prelude::*;
use bevy_egui::egui;

#[derive(Resource)]
pub struct Menu {
    pub open: bool,
    kind: Kind,
    table: Table,
    opponent: Player,
    /// Who breaks.
    first: usize,
    /// Where the game is saved.
    place: String,
    /// What came of the last Save or Resume.
    outcome: Option<Result<String, String>>,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Menu {
        open: false,
        kind: default(),
        table: default(),
        opponent: Player::Computer(Level::Medium),
        first: 0,
        place: saves::usual_place(),
        outcome: None,
    });
}

pub fn show(context: &egui::Context, room: egui::Rect, world: &mut World) {
    world.resource_scope(|world, mut menu: Mut<Menu>| {
        let mut is_open = menu.open && !context.input(|input| input.key_pressed(egui::Key::Escape));
        let window = egui::Window::new("Pool")
            .collapsible(false)
            .resizable(false)
            .fade_in(false)
            .fade_out(false);
        let window = window
            .pivot(egui::Align2::CENTER_TOP)
            .fixed_pos(room.center_top() + egui::vec2(0.0, 20.0))
            .default_width(340.0)
            .order(egui::Order::Foreground);
        let chosen = window.open(&mut is_open).show(context, |ui| {
            let new = menu.new_game(ui);
            ui.separator();
            new.or(menu.files(ui, &world.resource::<Session>().game))
        });
        menu.open = is_open;
        if let Some(game) = chosen.and_then(|it| it.inner).flatten() {
            menu.open = false;
            world.resource_mut::<Stage>().request(move |world| open(world, game));
        }
        menu.outcome = menu.outcome.take().filter(|_| is_open);
    });
}

impl Menu {
    fn new_game(&mut self, ui: &mut egui::Ui) -> Option<Game> {
        egui::Grid::new("choices").min_row_height(24.0).show(ui, |ui| {
            row(ui, "Game", &mut self.kind, GAMES);
            row(
                ui,
                "Table",
                &mut self.table,
                [("7 ft", Table::SevenFoot), ("9 ft", Table::NineFoot)],
            );
            if self.kind == Kind::Practice {
                ui.disable();
            }

            let computers = LEVELS.map(|(name, level)| (name, Player::Computer(level)));
            row(
                ui,
                "Against",
                &mut self.opponent,
                computers.into_iter().chain([("a friend", Player::Human)]),
            );
            row(ui, "Break", &mut self.first, [("you", 0), ("the other", 1)]);
        });
        ui.button("Start a new game").clicked().then(|| {
            let mut game =
                Game::new(self.kind, self.table, [Player::Human, self.opponent], fresh_seed());
            game.standing.turn = self.first;
            game
        })
    }

    fn files(&mut self, ui: &mut egui::Ui, game: &Game) -> Option<Game> {
        ui.add(egui::TextEdit::singleline(&mut self.place).desired_width(f32::INFINITY));
        let mut resumed = None;
        ui.horizontal(|ui| {
            if ui
                .button("Save")
                .on_hover_text("Saves the game as it was before any shot that is under way")
                .clicked()
            {
                self.outcome = Some(
                    saves::save(game, &self.place)
                        .map(|()| "Saved.".to_owned())
                        .map_err(|error| notice::sentence(&error)),
                );
            }
            if ui.button("Resume").clicked() {
                match saves::load(&self.place) {
                    Ok(game) => resumed = Some(game),
                    Err(error) => self.outcome = Some(Err(notice::sentence(&error))),
                }
            }
        });
        match &self.outcome {
            Some(Ok(news)) => _ = ui.label(news),
            Some(Err(error)) => _ = ui.colored_label(ui.visuals().warn_fg_color, error),
            None => {}
        }
        resumed
    }
}

fn row<T: PartialEq>(
    ui: &mut egui::Ui,
    label: &str,
    value: &mut T,
    choices: impl IntoIterator<Item = (&'static str, T)>,
) {
    ui.label(label);
    ui.horizontal(|ui| {
        choices.into_iter().for_each(|(name, choice)| _ = ui.selectable_value(value, choice, name))
    });
    ui.end_row();
}
