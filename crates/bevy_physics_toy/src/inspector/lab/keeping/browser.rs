//! In a browser, a shelf is some keys of its storage, and what is exported is downloaded.

use std::path::{Path, PathBuf};
use web_sys::{
    Blob, HtmlElement, Storage, Url,
    js_sys::{Array, Date, Uint8Array},
    wasm_bindgen::JsCast,
    window,
};

const REFUSED: &str = "the browser's storage is full or switched off";

/// Milliseconds since 1970.
pub fn now() -> u64 {
    Date::now() as u64
}

/// The place of a program that has named none.
pub fn own_place() -> PathBuf {
    "bevy_physics_toy".into()
}

/// The page's own address, up to any `?` or `#`.
pub fn site() -> Option<String> {
    let location = window()?.location();
    Some(location.origin().ok()? + &location.pathname().ok()?)
}

fn storage() -> Result<Storage, String> {
    window().and_then(|window| window.local_storage().ok()?).ok_or_else(|| REFUSED.to_owned())
}

fn whole_key(place: &Path, key: &str) -> String {
    format!("lab:{}/{key}", place.display())
}

pub fn describe(_: &Path) -> String {
    "this browser".to_owned()
}

pub fn keys(place: &Path) -> Vec<String> {
    let Ok(storage) = storage() else { return Vec::new() };
    let all = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    all.filter_map(|key| Some(key.strip_prefix(&whole_key(place, ""))?.to_owned())).collect()
}

pub fn read(place: &Path, key: &str) -> Result<Option<String>, String> {
    storage()?.get_item(&whole_key(place, key)).map_err(|_| REFUSED.to_owned())
}

pub fn write(place: &Path, key: &str, text: &str) -> Result<(), String> {
    storage()?.set_item(&whole_key(place, key), text).map_err(|_| REFUSED.to_owned())
}

pub fn remove(place: &Path, key: &str) -> Result<(), String> {
    storage()?.remove_item(&whole_key(place, key)).map_err(|_| REFUSED.to_owned())
}

pub fn download(
    _: Option<&Path>,
    stem: &str,
    extension: &str,
    bytes: &[u8],
) -> Result<String, String> {
    let name = format!("{stem}.{extension}");
    let begin = || {
        let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).ok()?;
        let anchor = window()?.document()?.create_element("a").ok()?;
        anchor.set_attribute("href", &Url::create_object_url_with_blob(&blob).ok()?).ok()?;
        anchor.set_attribute("download", &name).ok()?;
        anchor.dyn_ref().map(HtmlElement::click)
    };
    begin()
        .map(|()| format!("Downloaded {name}"))
        .ok_or_else(|| format!("The browser would not download {name}."))
}
