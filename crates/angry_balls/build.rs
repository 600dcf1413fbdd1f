//! Tells the program where to embed its assets from.
//!
//! `cargo package` takes only what is below a package's folder, so `assets` here links to the
//! workspace's. Git for Windows checks that link out as a plain file.

use std::path::Path;

fn main() {
    let assets = if Path::new("assets").is_dir() { "assets" } else { "../../assets" };
    println!("cargo::rustc-env=ASSETS_FOLDER={assets}");
    println!("cargo::rerun-if-changed=build.rs");
}
