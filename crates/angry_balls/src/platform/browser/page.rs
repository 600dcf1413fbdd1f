//! The calls between the game and the page round it, `web/page/host.js`.

use bevy::prelude::*;
use std::sync::{Mutex, PoisonError};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    pub fn random() -> f64;
    pub fn secret_bytes(count: usize) -> Vec<u8>;
    pub fn show_failure(cause: &str);
    pub fn show_status(scene: &str, words: &str, hash: &str);
    pub fn is_touchscreen() -> bool;
    pub fn show_keyboard(is_typing: bool);
    pub fn address() -> String;
    pub fn address_note() -> String;
    pub fn set_address(fragment: &str, note: &str, is_new: bool);
    pub fn site() -> String;
    pub fn share(link: &str, what: &str);
    pub fn play_sound(samples: &[f32], samples_a_second: u32);
    #[wasm_bindgen(catch)]
    pub fn stored(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch)]
    pub fn store(key: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch)]
    pub fn unstore(key: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch)]
    pub fn stored_keys() -> Result<Vec<String>, JsValue>;
}

/// What the page has told the game.
pub enum News {
    Address,
    File { name: String, bytes: Vec<u8> },
    Slope(Vec2),
    Message(Result<String, String>),
}

static INBOX: Mutex<Vec<News>> = Mutex::new(Vec::new());

fn post(news: News) {
    let mut inbox = INBOX.lock().unwrap_or_else(PoisonError::into_inner);
    // Only the last of a kind matters, and a hidden page may go long without a frame.
    inbox.retain(|old| std::mem::discriminant(old) != std::mem::discriminant(&news));
    inbox.push(news);
}

pub fn take_news() -> Vec<News> {
    std::mem::take(&mut INBOX.lock().unwrap_or_else(PoisonError::into_inner))
}

/// The address has changed.
#[wasm_bindgen]
pub fn follow_address() {
    post(News::Address);
}

/// A file has been dropped on the page.
#[wasm_bindgen]
pub fn open_file(name: String, bytes: Vec<u8>) {
    post(News::File { name, bytes });
}

/// The screen slopes down to the right and toward its top by so many degrees.
#[wasm_bindgen]
pub fn feel_slope(right: f32, up: f32) {
    if right.is_finite() && up.is_finite() {
        post(News::Slope(vec2(right, up)));
    }
}

/// There is something to tell the player.
#[wasm_bindgen]
pub fn tell(words: String) {
    post(News::Message(Ok(words)));
}

/// As [`tell`], for an error.
#[wasm_bindgen]
pub fn complain(words: String) {
    post(News::Message(Err(words)));
}
