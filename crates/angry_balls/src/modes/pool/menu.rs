//! The window for starting a game, and for saving and resuming one.

use super::{
    form,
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
use angry_balls_online::Terms;
use angry_balls_pool::{Game, Kind, Level, Player, Race};
use bevy::prelude::*;
use bevy_egui::egui;

#[derive(Resource)]
pub struct Menu {
    is_open: bool,
    terms: Terms,
    opponent: Player,
    names: [String; 2],
    list: GameList,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Menu {
        is_open: false,
        terms: default(),
        opponent: Player::Computer(Level::Medium),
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
                menu.terms.kind = session.game.kind;
                menu.terms.table = session.game.table;
            }
        });
    }

    fn new_game(&mut self, ui: &mut egui::Ui, is_old_one_kept: bool) -> Option<Game> {
        form::rows(ui, |ui| self.choices(ui));
        let start = ui.horizontal(|ui| {
            let is_clicked = ui.button("Start a new game").clicked();
            if is_old_one_kept {
                ui.add(egui::Label::new("This one is kept.").wrap());
            }
            is_clicked
        });
        start.inner.then(|| {
            let Terms { kind, table, points, tournament_break, race_to, breaker, .. } = self.terms;
            let mut game = Game::new(kind, table, [Player::Human, self.opponent], fresh_seed());
            game.options.points = points;
            game.options.tournament_break = tournament_break;
            if kind != Kind::Practice {
                game.race = Race::new(race_to, self.names.each_ref().map(String::as_str));
            }
            game.rack(breaker);
            game
        })
    }

    fn choices(&mut self, ui: &mut egui::Ui) {
        form::game(ui, &mut self.terms, &GAMES);
        if self.terms.kind == Kind::Practice {
            return;
        }
        let computers = LEVELS.map(|(name, level)| (name, Player::Computer(level)));
        let opponents = computers.into_iter().chain([("a friend here", Player::Human)]);
        form::row(ui, "Against", &mut self.opponent, opponents);
        form::break_and_race(ui, &mut self.terms);
        form::labelled(ui, "Names", |ui| {
            let width = 0.5 * ui.available_width() - 4.0;
            for (name, hint) in self.names.iter_mut().zip(["Yours", "The other's"]) {
                form::name_field(ui, name, hint, width);
            }
        });
    }
}
