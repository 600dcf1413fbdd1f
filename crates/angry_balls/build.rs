//! Tells the program where to embed its assets from, and whether it has sound.
//!
//! `cargo package` takes only what is below a package's folder, so `assets` here links to the
//! workspace's. Git for Windows checks that link out as a plain file.

use std::{env, path::Path};

fn main() {
    let assets = if Path::new("assets").is_dir() { "assets" } else { "../../assets" };
    println!("cargo::rustc-env=ASSETS_FOLDER={assets}");

    println!("cargo::rustc-check-cfg=cfg(has_sound)");
    let is_linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux");
    if !is_linux || env::var_os("CARGO_FEATURE_SOUND").is_some() {
        println!("cargo::rustc-cfg=has_sound");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
