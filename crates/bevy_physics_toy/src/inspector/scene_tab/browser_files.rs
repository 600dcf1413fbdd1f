//! Downloads scene files, and opens them through the browser's own dialog.

use super::button;
use crate::{
    inspector::lab::keeping::export,
    scene::{Notice, SceneError, SceneFile, SceneReader},
};
use bevy::prelude::*;
use bevy_egui::egui;
use std::sync::{Mutex, PoisonError};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    File, HtmlInputElement,
    js_sys::{Promise, Uint8Array},
    wasm_bindgen::JsCast,
};

/// A file is read whole, into memory that a page never gets back.
const LARGEST: u32 = 32 << 20;

/// The name of the file that was chosen, and what is in it.
static CHOSEN: Mutex<Option<(String, Result<Vec<u8>, String>)>> = Mutex::new(None);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, open_chosen);
}

pub(in crate::inspector) fn show(ui: &mut egui::Ui, world: &mut World) {
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        if button(ui, "Download").on_hover_text("Downloads it as a scene file").clicked()
            && let Err(problem) = export::scene_file(world)
        {
            world.resource_mut::<SceneFile>().notice =
                Some(Notice::Failed(SceneError::of_file("", problem)));
        }
        if button(ui, "Open a file…").clicked() {
            spawn_local(async { _ = choose().await });
        }
    });
    if let Some(Notice::Failed(error)) = &world.resource::<SceneFile>().notice {
        ui.colored_label(ui.visuals().error_fg_color, error.to_string());
    }
}

async fn choose() -> Option<()> {
    let input = web_sys::window()?.document()?.create_element("input").ok()?;
    let input: HtmlInputElement = input.dyn_into().ok()?;
    input.set_type("file");
    let chosen = Promise::new(&mut |resolve, _| input.set_onchange(Some(&resolve)));
    input.click();
    JsFuture::from(chosen).await.ok()?;
    let file = input.files()?.get(0)?;
    let bytes = read(&file).await;
    *CHOSEN.lock().unwrap_or_else(PoisonError::into_inner) = Some((file.name(), bytes));
    Some(())
}

async fn read(file: &File) -> Result<Vec<u8>, String> {
    if file.size() > f64::from(LARGEST) {
        return Err(format!("a browser takes at most {} MiB", LARGEST >> 20));
    }
    let buffer =
        JsFuture::from(file.array_buffer()).await.map_err(|_| "the browser cannot read it")?;
    Ok(Uint8Array::new(&buffer).to_vec())
}

fn open_chosen(world: &mut World) {
    let Some((name, bytes)) = CHOSEN.lock().unwrap_or_else(PoisonError::into_inner).take() else {
        return;
    };
    let scene = bytes
        .map_err(|problem| SceneError::of_file(&name, problem))
        .and_then(|bytes| world.get_resource_or_init::<SceneReader>().parse(&name, bytes));
    let opened = scene.and_then(|scene| scene.open(world));
    world.resource_mut::<SceneFile>().notice =
        Some(opened.map_or_else(Notice::Failed, |()| Notice::Opened(name.into())));
}
