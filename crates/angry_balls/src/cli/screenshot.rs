//! `--screenshot`: saves a picture of the window, then exits.

use super::output::Output;
use crate::common::Failure;
use bevy::{
    diagnostic::FrameCount,
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use std::{io::Cursor, sync::mpsc};

/// The panels and the camera take a few frames to settle.
const EARLIEST_FRAME: u32 = 6;

pub struct Outcome(mpsc::Receiver<Result<(), String>>);

impl Outcome {
    /// Call once the app has ended.
    pub fn check(self) -> Result<(), Failure> {
        Ok(self.0.try_recv().map_err(|_| "the window closed before the screenshot")??)
    }
}

pub fn schedule(app: &mut App, output: Output, after_seconds: f64) -> Outcome {
    let (sender, receiver) = mpsc::channel();
    let ask = move |mut commands: Commands,
                    time: Res<Time>,
                    frames: Res<FrameCount>,
                    mut asked: Local<bool>| {
        if !*asked && frames.0 >= EARLIEST_FRAME && time.elapsed_secs_f64() >= after_seconds {
            *asked = true;
            commands.spawn(Screenshot::primary_window());
        }
    };
    let finish = move |captured: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
        let saved = save(&captured.image, &output);
        // The receiver outlives the app.
        let _ = sender.send(saved.map_err(|failure| failure.to_string()));
        exit.write(AppExit::Success);
    };
    app.add_systems(Update, ask).add_observer(finish);
    Outcome(receiver)
}

fn save(image: &Image, output: &Output) -> Result<(), Failure> {
    let pixels = image.clone().try_into_dynamic()?.to_rgb8();
    let format = ImageFormat::Png.as_image_crate_format().ok_or("this build cannot write PNG")?;
    let mut png = Cursor::new(Vec::new());
    pixels.write_to(&mut png, format)?;
    output.write(|file| file.write_all(png.get_ref())).map(drop)
}
