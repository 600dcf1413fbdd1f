//! The menu's list of saved and recent games, with Save, Resume and Delete.

use super::{
    commentary,
    library::{Entry, Library, Shelf},
};
use crate::{common::Failure, shell::notice};
use angry_balls_pool::Game;
use bevy_egui::egui::{self, Align, Label, Layout, RichText};

/// A desktop can also save to any file, and open it.
const HAS_FILES: bool = cfg!(not(target_family = "wasm"));

pub struct GameList {
    /// What is typed beside Save.
    name: String,
    saved: Vec<Entry>,
    earlier: Vec<Entry>,
    /// These can be put back, the last first, until the program ends.
    deleted: Vec<Entry>,
    /// What cannot be read cannot be put back either, so it takes a second click to delete.
    doomed: Option<Entry>,
    /// What came of the last button.
    outcome: Option<Result<String, String>>,
}

enum Choice {
    Resume(Game),
    Delete(Entry),
}

impl Default for GameList {
    fn default() -> Self {
        Self {
            name: "My game".to_owned(),
            saved: Vec::new(),
            earlier: Vec::new(),
            deleted: Vec::new(),
            doomed: None,
            outcome: None,
        }
    }
}

impl GameList {
    pub fn read(&mut self, library: &Library) {
        self.saved = library.saved();
        self.earlier = library.earlier();
        self.doomed = None;
        self.outcome = None;
    }

    /// Returns the game that the player has chosen.
    pub fn show(&mut self, ui: &mut egui::Ui, library: &mut Library, game: &Game) -> Option<Game> {
        let mut choice = self.name_row(ui, library, game);
        match &self.outcome {
            Some(Ok(news)) => _ = ui.label(news),
            Some(Err(error)) => _ = ui.colored_label(ui.visuals().warn_fg_color, error),
            None => {}
        }
        if !self.deleted.is_empty() && ui.button("Undo the last delete").clicked() {
            self.put_back(library);
        }
        for (heading, entries) in [("Saved games", &self.saved), ("Recent games", &self.earlier)] {
            if !entries.is_empty() {
                ui.add_space(4.0);
                ui.strong(heading);
            }
            for entry in entries {
                choice = row(ui, entry, self.doomed.as_ref() == Some(entry)).or(choice);
            }
        }
        match choice? {
            Choice::Resume(game) => return Some(game),
            Choice::Delete(entry) => self.delete(entry, library),
        }
        None
    }

    fn name_row(
        &mut self,
        ui: &mut egui::Ui,
        library: &mut Library,
        game: &Game,
    ) -> Option<Choice> {
        let mut choice = None;
        from_the_right(ui, |ui| {
            if HAS_FILES && ui.button("Open").on_hover_text("Resumes this name or path").clicked() {
                match library.load(&self.name) {
                    Ok(game) => choice = Some(Choice::Resume(game)),
                    Err(failure) => self.report(Err(failure), library),
                }
            }
            if ui.button("Save").clicked() {
                let saved = library.save(&self.name, game);
                self.report(saved.map(|name| format!("Saved as “{name}”.")), library);
            }
            let field = egui::TextEdit::singleline(&mut self.name)
                .hint_text(if HAS_FILES { "A name or a path" } else { "A name" })
                .vertical_align(Align::Center);
            ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], field);
        });
        choice
    }

    fn delete(&mut self, entry: Entry, library: &mut Library) {
        if entry.game.is_err() && self.doomed.as_ref() != Some(&entry) {
            self.doomed = Some(entry);
            return;
        }
        let outcome = library.delete(&entry).map(|()| "Deleted.".to_owned());
        if outcome.is_ok() && entry.game.is_ok() {
            self.deleted.push(entry);
        }
        self.report(outcome, library);
    }

    fn put_back(&mut self, library: &mut Library) {
        let Some(entry) = self.deleted.pop() else { return };
        let outcome = library.put_back(&entry).map(|()| "It is back in the list.".to_owned());
        if outcome.is_err() {
            self.deleted.push(entry);
        }
        self.report(outcome, library);
    }

    fn report(&mut self, outcome: Result<String, Failure>, library: &Library) {
        self.read(library);
        self.outcome = Some(outcome.map_err(|failure| notice::sentence(&failure)));
    }
}

fn row(ui: &mut egui::Ui, entry: &Entry, is_doomed: bool) -> Option<Choice> {
    let mut choice = None;
    from_the_right(ui, |ui| {
        if ui.button(if is_doomed { "Delete for good" } else { "Delete" }).clicked() {
            choice = Some(Choice::Delete(entry.clone()));
        }
        if let Ok(game) = &entry.game
            && ui.button("Resume").clicked()
        {
            choice = Some(Choice::Resume(game.clone()));
        }
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if entry.shelf == Shelf::Saved {
                ui.add(Label::new(RichText::new(&entry.name).strong()).truncate());
            }
            let about = match &entry.game {
                Ok(game) => RichText::new(commentary::summary(game)),
                Err(problem) => RichText::new(notice::sentence(&problem.as_str().into()))
                    .color(ui.visuals().warn_fg_color),
            };
            ui.add(Label::new(about.size(12.0)).wrap());
        });
    });
    choice
}

/// A row whose last widget takes the room that the others leave.
fn from_the_right(ui: &mut egui::Ui, add_contents: impl FnOnce(&mut egui::Ui)) {
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), add_contents));
}
