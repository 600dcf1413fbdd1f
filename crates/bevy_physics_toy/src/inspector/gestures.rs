//! Turns egui's pointer events into gestures, each press with exactly one end.

use super::stage::Stage;
use bevy::prelude::*;
use bevy_egui::egui::{Event, PointerButton, TouchPhase};

/// What the mouse or the first finger did in the scene, in world space. Whatever was meant for a
/// panel or for one of the inspector's tools is left out.
///
/// Each [`Press`](Self::Press) ends with one [`Release`](Self::Release) or one
/// [`Cancel`](Self::Cancel).
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Gesture {
    /// A button or a finger went down.
    Press {
        /// Where.
        at: Vec2,
        /// Whether it was the right button, or any with Shift.
        secondary: bool,
    },
    /// The pointer moved, with a button down or not.
    Move {
        /// Where to.
        to: Vec2,
    },
    /// The button or the finger came up.
    Release {
        /// Where.
        at: Vec2,
    },
    /// The press is called off, so let go of what it held and do not act on it. The system took the
    /// touch away, the window lost the focus, or another button went down.
    Cancel,
}

/// What is remembered of the pointer between frames.
#[derive(Resource, Default)]
pub(super) struct Pointer {
    /// The button whose press began in the scene.
    held: Option<PointerButton>,
    /// Whether a press that began on a panel is still down.
    is_on_panel: bool,
    /// The last point of the world that it was over.
    at: Vec2,
    had_focus: bool,
}

impl Pointer {
    pub fn read(&mut self, stage: &Stage) -> Vec<Gesture> {
        let context = stage.painter.ctx();
        let events = context.input(|input| input.events.clone());
        let has_focus = context.input(|input| input.focused);
        let mut gestures = Vec::new();
        if std::mem::replace(&mut self.had_focus, has_focus) && !has_focus {
            self.cancel(&mut gestures);
        }
        for (index, event) in events.iter().enumerate() {
            // Only the finger that works the pointer takes the pointer with it.
            if matches!(event, Event::Touch { phase: TouchPhase::Cancel, .. })
                && events.get(index + 1) == Some(&Event::PointerGone)
            {
                self.cancel(&mut gestures);
            }
            self.follow(event, stage, &mut gestures);
        }
        gestures
    }

    /// Each press is judged by its own position, so even a click that comes and goes within one
    /// slow frame reaches only what it was aimed at.
    fn follow(&mut self, event: &Event, stage: &Stage, gestures: &mut Vec<Gesture>) {
        match *event {
            Event::PointerMoved(point) => {
                let is_in_scene =
                    self.held.is_some() || (!self.is_on_panel && stage.is_in_the_open(point));
                if let Some(to) = stage.to_world(point).filter(|_| is_in_scene) {
                    self.at = to;
                    gestures.push(Gesture::Move { to });
                }
            }
            Event::PointerButton { pos, button, pressed: true, modifiers } => {
                let is_second_button = self.held.is_some_and(|held| held != button);
                self.cancel(gestures);
                match stage.to_world(pos).filter(|_| stage.is_in_the_open(pos)) {
                    Some(_) if is_second_button => {}
                    Some(at) => {
                        self.held = Some(button);
                        self.at = at;
                        let secondary = button == PointerButton::Secondary || modifiers.shift;
                        gestures.push(Gesture::Press { at, secondary });
                    }
                    None => self.is_on_panel = true,
                }
            }
            Event::PointerButton { pos, button, pressed: false, .. } => {
                self.is_on_panel = false;
                if self.held.take_if(|held| *held == button).is_some() {
                    gestures.push(Gesture::Release { at: stage.to_world(pos).unwrap_or(self.at) });
                }
            }
            _ => {}
        }
    }

    fn cancel(&mut self, gestures: &mut Vec<Gesture>) {
        self.is_on_panel = false;
        if self.held.take().is_some() {
            gestures.push(Gesture::Cancel);
        }
    }
}
