//! What a user can see of the plugin, tested through a real headless `App`.

mod bounce;
mod contact;
mod cue_shot;
mod determinism;
mod drag;
mod fireworks;
mod flight;
mod gallery;
mod harness;
mod host_game;
mod inspector;
mod inspector_tools;
mod messages;
mod moving_walls;
mod properties;
mod saving;
mod scene_errors;
mod scene_sources;
mod scenes;
mod shape_files;
mod snapshots;
mod steering;
mod switches;
mod time_control;
mod transforms;
