//! The window for starting a game, and for saving and resuming one.

use super::{game_list::GameList, keeping, library::Library, session::Session};
use crate::{
    common::choices::{GAMES, LEVELS},
    platform::fresh_seed,
    shell::{stage::Stage, theme},
};
use angry_balls_pool::{Game, Kind, Level, Player, Table};
use bevy::prelude::*;
use bevy_egui::egui;

const TABLES: [(&str, Table); 2] = [("7 ft", Table::SevenFoot), ("9 ft", Table::NineFoot)];

#[derive(Resource)]
pub struct Menu {
    is_open: bool,
    kind: Kind,
    table: Table,
    opponent: Player,
    /// Who breaks.
    first: usize,
    list: GameList,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Menu {
        is_open: false,
        kind: default(),
        table: default(),
        opponent: Player::Computer(Level::Medium),
        first: 0,
        list: default(),
    });
}

pub fn show(context: &egui::Context, world: &mut World) {
    if !world.resource::<Menu>().is_open {
        return;
    }
    let on_table = world.resource::<Session>().game_after_shot();
    world.resource_scope(|world, mut menu: Mut<Menu>| {
        let mut library = world.resource_mut::<Library>();
        let mut chosen = None;
        menu.is_open = theme::sheet(context, "Pool", |ui| {
            chosen = menu.new_game(ui);
            ui.separator();
            chosen = menu.list.show(ui, &mut library, &on_table).or(chosen.take());
        });
        if let Some(game) = chosen {
            world.resource_mut::<Stage>().request(move |world| keeping::open(world, game));
        }
    });
}

impl Menu {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn close(&mut self) {
        self.is_open = false;
    }

    pub fn toggle(world: &mut World) {
        world.resource_scope(|world, mut menu: Mut<Self>| {
            menu.is_open = !menu.is_open;
            menu.list.read(world.resource());
        });
    }

    fn new_game(&mut self, ui: &mut egui::Ui) -> Option<Game> {
        ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            ui.spacing_mut().item_spacing.x = 4.0;
            egui::Grid::new("choices").show(ui, |ui| {
                row(ui, "Game", &mut self.kind, GAMES);
                row(ui, "Table", &mut self.table, TABLES);
                if self.kind == Kind::Practice {
                    ui.disable();
                }
                let computers = LEVELS.map(|(name, level)| (name, Player::Computer(level)));
                let opponents = computers.into_iter().chain([("a friend", Player::Human)]);
                row(ui, "Against", &mut self.opponent, opponents);
                row(ui, "Break", &mut self.first, [("you", 0), ("the other", 1)]);
            });
        });
        let start = ui.horizontal(|ui| {
            let is_clicked = ui.button("Start a new game").clicked();
            ui.add(egui::Label::new("This one is kept.").wrap());
            is_clicked
        });
        start.inner.then(|| {
            let players = [Player::Human, self.opponent];
            let mut game = Game::new(self.kind, self.table, players, fresh_seed());
            game.standing.turn = self.first;
            game
        })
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
        for (name, choice) in choices {
            let button = egui::Button::selectable(*value == choice, name);
            if ui.add(button.min_size(ui.spacing().interact_size)).clicked() {
                *value = choice;
            }
        }
    });
    ui.end_row();
}
