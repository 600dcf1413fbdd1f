//! The page that starts a game with a friend, opens a friend's link, and lists the player's tables.

use super::{
    Book, FriendLink, Sheet, Visit, book::Entry, complain_of, host_by_links, host_room, open_again,
};
use crate::{
    common::choices::GAMES,
    modes::pool::{form, session::Session},
    platform,
    shell::{stage::Stage, theme},
};
use angry_balls_online::Terms;
use angry_balls_pool::Kind;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Color32, Label, Layout, RichText, TextEdit};

const CLOCKS: [(&str, Option<u16>); 4] =
    [("none", None), ("30 s", Some(30)), ("60 s", Some(60)), ("2 min", Some(120))];

/// What the player has chosen and typed.
#[derive(Resource, Default)]
pub struct Form {
    terms: Terms,
    server: String,
    pasted: String,
    problem: Option<String>,
    /// A seat that is given up cannot be had back, so it asks first.
    doomed: Option<Entry>,
}

/// It opens on the game that is being played.
pub fn open(world: &mut World) {
    let game = &world.resource::<Session>().game;
    let (kind, table) = (game.kind, game.table);
    let _ = world.resource_mut::<Book>().read();
    let server = world.resource::<Book>().server().to_owned();
    let mut form = world.resource_mut::<Form>();
    *form = Form { terms: form.terms, server, ..default() };
    if kind != Kind::Practice {
        form.terms = Terms { kind, table, ..form.terms };
    }
    world.insert_resource(Sheet::Hosting);
}

/// Returns whether it stays open.
pub fn show(context: &egui::Context, world: &mut World) -> bool {
    world.resource_scope(|world, mut form: Mut<Form>| {
        theme::sheet(context, "Play a friend", |ui| {
            // On a phone that lies on its side, they would be out of sight below the choices.
            let is_low = context.viewport_rect().height() < theme::PHONE;
            if is_low {
                form.ways_to_start(ui, world);
            }
            form::rows(ui, |ui| form.choices(ui, world));
            if !is_low {
                form.ways_to_start(ui, world);
            }
            ui.separator();
            form.pasted_link(ui, world);
            if let Some(problem) = &form.problem {
                let label = ui.colored_label(ui.visuals().warn_fg_color, problem);
                if ui
                    .input(|input| input.pointer.any_click() || input.key_pressed(egui::Key::Enter))
                {
                    label.scroll_to_me(None);
                }
            }
            form.tables(ui, world);
        })
    })
}

/// The row in which the player gives their name.
pub fn name_row(ui: &mut egui::Ui, world: &mut World) {
    let mut name = world.resource::<Book>().name().to_owned();
    form::labelled(ui, "Name", |ui| {
        let response = form::name_field(ui, &mut name, "Yours", ui.available_width());
        if response.changed() {
            world.resource_mut::<Book>().set_name(name);
        }
    });
}

impl Form {
    fn choices(&mut self, ui: &mut egui::Ui, world: &mut World) {
        form::game(ui, &mut self.terms, &GAMES[..GAMES.len() - 1]);
        form::break_and_race(ui, &mut self.terms);
        let help = [("guide and hints", true), ("none", false)];
        form::row(ui, "Help", &mut self.terms.allows_help, help);
        form::row(ui, "Clock", &mut self.terms.shot_clock, CLOCKS);
        name_row(ui, world);
        if platform::own_site().is_none() {
            form::labelled(ui, "Server", |ui| {
                let field =
                    TextEdit::singleline(&mut self.server).hint_text("such as example.org/pool");
                if form::field(ui, field, ui.available_width()).changed() {
                    world.resource_mut::<Book>().set_server(self.server.clone());
                    self.problem = None;
                }
            });
        }
    }

    fn ways_to_start(&mut self, ui: &mut egui::Ui, world: &mut World) {
        let terms = self.terms;
        ui.horizontal_wrapped(|ui| {
            let main = egui::Button::new(RichText::new("Get a link").color(Color32::WHITE));
            if ui.add(main.fill(theme::GO)).clicked() {
                match world.resource::<Book>().site() {
                    Ok(site) => world.resource_mut::<Stage>().request(move |world| host_room(world, site, terms)),
                    Err(_) if self.server.trim().is_empty() => {
                        let advice = "Type a server's address. `angry-balls serve` starts one, and prints it.";
                        self.problem = Some(advice.into());
                    }
                    Err(problem) => self.problem = Some(problem + "."),
                }
            }
            if ui.button("Play by links").clicked() {
                world.resource_mut::<Stage>().request(move |world| host_by_links(world, terms));
            }
        });
        ui.weak(
            "With no server, play by links: take your turn, send the link that you get, and open \
             the one that comes back. That has no clock and no chat.",
        );
    }

    fn pasted_link(&mut self, ui: &mut egui::Ui, world: &mut World) {
        let field = TextEdit::singleline(&mut self.pasted).hint_text("Or paste a friend's link");
        if !form::field_and_button(ui, field, "Open").0 {
            return;
        }
        let is_elsewhere = |site| platform::own_site().is_some_and(|own| own != site);
        let problem = match FriendLink::parse(self.pasted.trim()) {
            Ok(Some(FriendLink::Room(invitation))) if is_elsewhere(invitation.site.clone()) => {
                "it is for another site. Open it in the address bar".to_owned()
            }
            Ok(Some(link)) => {
                return world.resource_mut::<Stage>().request(|world| super::open(world, link));
            }
            Ok(None) => "it does not lead to a friend's table".to_owned(),
            Err(problem) => problem,
        };
        self.problem = Some(format!("Cannot open the link: {problem}."));
    }

    fn tables(&mut self, ui: &mut egui::Ui, world: &mut World) {
        let here = world.get_resource::<Visit>().map(|visit| visit.venue.link());
        let book = world.resource::<Book>();
        let others = Vec::from_iter(
            book.tables().filter(|entry| Some(&entry.link) != here.as_ref()).cloned(),
        );
        if !others.is_empty() {
            ui.add_space(4.0);
            ui.strong("Your tables");
        }
        for entry in others {
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.table(ui, &entry, world)
                });
            });
            if self.doomed.as_ref() == Some(&entry) {
                self.ask_to_forget(ui, &entry, world);
            }
        }
    }

    fn table(&mut self, ui: &mut egui::Ui, entry: &Entry, world: &mut World) {
        if ui.button("Forget").clicked() {
            self.doomed = Some(entry.clone());
        }
        if ui.button("Return").clicked() {
            let link = entry.link.clone();
            world.resource_mut::<Stage>().request(move |world| open_again(world, &link));
        }
        ui.vertical(|ui| ui.add(Label::new(RichText::new(&entry.about).size(12.0)).wrap()));
    }

    fn ask_to_forget(&mut self, ui: &mut egui::Ui, entry: &Entry, world: &mut World) {
        ui.colored_label(ui.visuals().warn_fg_color, "You could not have your seat there back.");
        ui.horizontal(|ui| {
            if ui.button("Keep it").clicked() {
                self.doomed = None;
            }
            if ui.button("Give up the seat").clicked() {
                let outcome = world.resource_mut::<Book>().forget(entry);
                complain_of(world, outcome);
            }
        });
    }
}
