//! Ends the program with a true message when the GPU fails, and keeps the game first.

use crate::modes::pool::{self, Library};
use bevy::{
    prelude::*,
    render::error_handler::{ErrorType, RenderError, RenderErrorHandler, RenderErrorPolicy},
};

/// Gives the message to the player, by whatever means outlasts the renderer.
#[derive(Resource)]
struct Tell(Box<dyn FnOnce(String) + Send + Sync>);

pub fn on_failure(app: &mut App, tell: impl FnOnce(String) + Send + Sync + 'static) {
    app.insert_resource(Tell(Box::new(tell))).insert_resource(RenderErrorHandler(give_up));
}

/// Bevy calls it again in each frame until the program has ended.
fn give_up(error: &RenderError, world: &mut World, _render_world: &mut World) -> RenderErrorPolicy {
    if let Some(Tell(tell)) = world.remove_resource() {
        pool::keep(world);
        let cause = match error.ty {
            ErrorType::DeviceLost => "the graphics device was lost",
            ErrorType::OutOfMemory => "the graphics device ran out of memory",
            ErrorType::Validation | ErrorType::Internal => "the graphics driver reported an error",
        };
        let detail = error.description.split_whitespace().collect::<Vec<_>>().join(" ");
        let detail = if detail.is_empty() { detail } else { format!(" ({detail:.200})") };
        let is_kept = world.resource::<Library>().is_safe();
        let comfort = if is_kept { ". Your game of pool is kept" } else { "" };
        tell(format!("{cause}{detail}{comfort}"));
        world.write_message(AppExit::error());
    }
    RenderErrorPolicy::StopRendering
}
