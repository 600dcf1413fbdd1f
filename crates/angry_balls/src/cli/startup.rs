//! Turns a failure to open the window into a plain message.

use super::terminal::print_error;
use bevy::{diagnostic::FrameCount, prelude::*};
use std::{
    panic,
    sync::atomic::{AtomicBool, Ordering},
};

/// By this frame the display, the GPU and the window's surface have all been used.
const FRAMES_TO_START: u32 = 3;

static STARTED: AtomicBool = AtomicBool::new(false);

/// Bevy and winit panic, on any thread, when a display, a driver or a system library is missing.
/// Until the first frames are drawn, a panic ends the program with status 1 and advice instead.
pub fn explain_failure(app: &mut App) {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if STARTED.load(Ordering::Relaxed) {
            return usual(info);
        }
        print_error(advice(cause(info.payload_as_str().unwrap_or("unknown cause"))));
        std::process::exit(1);
    }));
    app.add_systems(Last, |frames: Res<FrameCount>| {
        STARTED.fetch_or(frames.0 >= FRAMES_TO_START, Ordering::Relaxed);
    });
}

pub fn advice(cause: &str) -> String {
    format!(
        "cannot show a window: {cause}.\n\
         Scenes also run with no window or GPU: try `angry-balls sim angry-balls --seconds 3`."
    )
}

fn cause(panic_message: &str) -> &str {
    if panic_message.contains("event loop") {
        "there is no display to connect to, or its X11 libraries are missing"
    } else if panic_message.contains("find a GPU") {
        "there is no usable GPU driver (Vulkan, Metal or DirectX 12)"
    } else {
        panic_message
    }
}
