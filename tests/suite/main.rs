//! What a user can see of the plugin, tested through a real headless `App`.

mod bounce;
mod contact;
mod cue_shot;
mod determinism;
mod drag;
mod fireworks;
mod flight;
mod harness;
mod host_game;
mod inspector;
mod messages;
mod properties;
mod scenes;
mod switches;
mod time_control;
mod transforms;
