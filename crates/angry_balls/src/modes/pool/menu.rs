//! The window for starting a game, and for saving and resuming one.

use super::{
    game_list::GameList,
    keeping,
    library::{Library, is_untouched},
    session::Session,
};
use crate::{
    common::choices::{GAMES, LEVELS},
    platform::fresh_seed,
    shell::{stage::Stage, theme},
};
use angry_balls_pool::{Game, Kind, Level, Options, Player, Race, Table};
use bevy::prelude::*;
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

#[derive(Resource)]
pub struct Menu {
    is_open: bool,
    kind: Kind,
    table: Table,
    opponent: Player,
    /// Who breaks.
    first: usize,
    options: Options,
    race_to: u8,
    names: [String; 2],
    list: GameList,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Menu {
        is_open: false,
        kind: default(),
        table: default(),
        opponent: Player::Computer(Level::Medium),
        first: 0,
        options: default(),
        race_to: 1,
        names: default(),
        list: default(),
    });
}

pub fn show(context: &egui::Context, world: &mut World) {
    if !world.resource::<Menu>().is_open {
        return;
    }
    let on_table = world.resource::<Session>().game_after_shot();
    let is_kept = world.resource::<Session>().is_own() && !is_untouched(&on_table);
    world.resource_scope(|world, mut menu: Mut<Menu>| {
        let mut library = world.resource_mut::<Library>();
        let mut chosen = None;
        menu.is_open = theme::sheet(context, "Pool", |ui| {
            chosen = menu.new_game(ui, is_kept);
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

    /// It opens on the game that is being played.
    pub fn toggle(world: &mut World) {
        world.resource_scope(|world, mut menu: Mut<Self>| {
            menu.is_open = !menu.is_open;
            menu.list.read(world.resource());
            if let Some(session) = world.get_resource::<Session>().filter(|it| it.is_own()) {
                (menu.kind, menu.table) = (session.game.kind, session.game.table);
            }
        });
    }

    fn new_game(&mut self, ui: &mut egui::Ui, is_old_one_kept: bool) -> Option<Game> {
        ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            ui.spacing_mut().item_spacing.x = 4.0;
            self.choices(ui);
        });
        let start = ui.horizontal(|ui| {
            let is_clicked = ui.button("Start a new game").clicked();
            if is_old_one_kept {
                ui.add(egui::Label::new("This one is kept.").wrap());
            }
            is_clicked
        });
        start.inner.then(|| {
            let players = [Player::Human, self.opponent];
            let mut game = Game::new(self.kind, self.table, players, fresh_seed());
            game.options = self.options;
            if self.kind != Kind::Practice {
                game.race = Race::new(self.race_to, self.names.each_ref().map(String::as_str));
            }
            game.rack(self.first);
            game
        })
    }

    fn choices(&mut self, ui: &mut egui::Ui) {
        row(ui, "Game", &mut self.kind, GAMES);
        let tables = self.kind.tables();
        if tables.len() > 1 {
            if !tables.contains(&self.table) {
                self.table = tables[0];
            }
            row(
                ui,
                "Table",
                &mut self.table,
                TABLES.into_iter().filter(|(_, table)| tables.contains(table)),
            );
        }
        let mut options = Options::default();
        match self.kind {
            Kind::Practice => return self.options = options,
            Kind::NineBall => {
                options.tournament_break = self.options.tournament_break;
                row(
                    ui,
                    "Rack",
                    &mut options.tournament_break,
                    [("usual", false), ("tournament", true)],
                );
            }
            Kind::ThreeCushion => {
                options.points = self.options.points;
                row(ui, "Points", &mut options.points, POINTS);
            }
            _ => {}
        }
        self.options = options;
        let computers = LEVELS.map(|(name, level)| (name, Player::Computer(level)));
        row(
            ui,
            "Against",
            &mut self.opponent,
            computers.into_iter().chain([("a friend", Player::Human)]),
        );
        row(ui, "Break", &mut self.first, [("you", 0), ("the other", 1)]);
        labelled(ui, "Race to", |ui| {
            buttons(ui, &mut self.race_to, RACES);
            ui.add(
                egui::DragValue::new(&mut self.race_to).range(1..=Race::LONGEST).prefix("any: "),
            );
        });
        labelled(ui, "Names", |ui| {
            let size = egui::vec2(0.5 * ui.available_width() - 4.0, ui.spacing().interact_size.y);
            for (name, hint) in self.names.iter_mut().zip(["Yours", "The other's"]) {
                let field = egui::TextEdit::singleline(name).char_limit(Race::LONGEST_NAME);
                ui.add_sized(size, field.hint_text(hint).vertical_align(egui::Align::Center))
                    .on_hover_text(format!("Up to {} letters", Race::LONGEST_NAME));
            }
        });
    }
}

fn labelled(ui: &mut egui::Ui, label: &str, contents: impl FnOnce(&mut egui::Ui)) {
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

fn row<T: PartialEq>(
    ui: &mut egui::Ui,
    label: &str,
    value: &mut T,
    choices: impl IntoIterator<Item = (&'static str, T)>,
) {
    labelled(ui, label, |ui| buttons(ui, value, choices));
}
