//! The page of built-in scenes.

use super::links::Destination;
use crate::{
    common::{
        pictures::{self, GALLERY_COLUMNS},
        scenes,
    },
    modes::lab,
    shell::{set_ups::SetUps, stage::Stage, theme},
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText, TextureHandle};
use bevy_physics_toy::scene::{PhysicsScene, SceneOpened};

/// A card's least width, and the height of its text, in points.
const CARD_WIDTH: f32 = 215.0;
const TEXT_HEIGHT: f32 = 82.0;

#[derive(Resource, Default)]
pub struct Gallery {
    pub open: bool,
    /// These are loaded when it is first opened.
    scenes: Vec<PhysicsScene>,
    sheet: Option<TextureHandle>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Gallery>()
        .add_observer(|_: On<SceneOpened>, mut gallery: ResMut<Gallery>| gallery.open = false);
}

pub fn set_open(world: &mut World, is_open: bool) {
    world.get_resource_or_init::<Gallery>().open = is_open;
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let current = world.resource::<Stage>().built_in;
    let own_scene =
        world.resource::<SetUps>().own_scene().map(|title| format!("Back to {title:.60}"));
    let mut gallery = world.resource_mut::<Gallery>();
    if gallery.scenes.is_empty() {
        gallery.scenes =
            (0..scenes::BUILT_IN.len()).map_while(|index| scenes::load(index).ok()).collect();
        gallery.sheet = load_sheet(ui.ctx());
    }
    let mut chosen = None;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(10.0, 10.0);
        if own_scene.is_some_and(|label| ui.button(label).clicked()) {
            chosen = Some(Destination::OwnScene);
        }
        let columns = (ui.available_width() / (CARD_WIDTH + 10.0)).max(1.0) as usize;
        let width = (ui.available_width() + 10.0) / columns as f32 - 10.0;
        for (heading, names) in scenes::GROUPS {
            ui.horizontal(|ui| {
                ui.label(RichText::new(heading).strong().size(19.0));
                if heading == scenes::GROUPS[0].0 && ui.button("Make your own").clicked() {
                    chosen = Some(Destination::Lab(lab::Wanted::New));
                }
            });
            let known = names.iter().filter_map(|name| scenes::built_in_index(name.as_ref()));
            for row in
                Vec::from_iter(known.filter(|&index| index < gallery.scenes.len())).chunks(columns)
            {
                ui.horizontal(|ui| {
                    for &index in row {
                        if gallery.card(ui, index, width.floor(), Some(index) == current).clicked()
                        {
                            chosen = Some(Destination::Scene(index));
                        }
                    }
                });
            }
        }
        ui.weak("To open a scene of your own, drop its file on the window.");
    });
    if let Some(destination) = chosen {
        world.resource_mut::<Stage>().request(move |world| destination.open(world));
    }
}

impl Gallery {
    fn card(
        &self,
        ui: &mut egui::Ui,
        index: usize,
        width: f32,
        is_current: bool,
    ) -> egui::Response {
        let picture = egui::vec2(width, width * 2.0 / 3.0);
        let (rect, response) =
            ui.allocate_exact_size(picture + egui::vec2(0.0, TEXT_HEIGHT), egui::Sense::click());
        let scene = &self.scenes[index];
        ui.painter().rect_filled(rect, 6.0, ui.visuals().faint_bg_color);
        if let Some(sheet) = &self.sheet {
            let cell = egui::vec2(
                1.0 / GALLERY_COLUMNS as f32,
                1.0 / self.scenes.len().div_ceil(GALLERY_COLUMNS) as f32,
            );
            let corner =
                egui::vec2((index % GALLERY_COLUMNS) as f32, (index / GALLERY_COLUMNS) as f32)
                    * cell;
            let part = egui::Rect::from_min_size(corner.to_pos2(), cell).shrink2(0.02 * cell);
            let corners = egui::CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 };
            egui::Image::new(sheet)
                .uv(part)
                .corner_radius(corners)
                .paint_at(ui, egui::Rect::from_min_size(rect.min, picture));
        }
        let edge = if response.hovered() || response.has_focus() {
            theme::ACCENT
        } else if is_current {
            Color32::from_gray(170)
        } else {
            Color32::TRANSPARENT
        };
        ui.painter().rect_stroke(rect, 6.0, (1.5, edge), egui::StrokeKind::Inside);

        let room = rect.with_min_y(rect.min.y + picture.y).shrink(7.0);
        let mut text = ui.new_child(
            egui::UiBuilder::new().max_rect(room).layout(egui::Layout::top_down(egui::Align::Min)),
        );
        text.spacing_mut().item_spacing.y = 2.0;
        text.label(RichText::new(scene.title()).strong().size(15.0));
        text.add(egui::Label::new(RichText::new(scene.description()).size(12.0)).wrap());
        response.on_hover_cursor(egui::CursorIcon::PointingHand)
    }
}

fn load_sheet(context: &egui::Context) -> Option<TextureHandle> {
    let pixels = pictures::decode(pictures::GALLERY)?.try_into_dynamic().ok()?.to_rgb8();
    let size = [pixels.width(), pixels.height()].map(|side| side as usize);
    Some(context.load_texture("gallery", egui::ColorImage::from_rgb(size, &pixels), default()))
}
