//! The lab's tools, and what it says of each.

use super::Hand;
use crate::{
    inspector::lab::{Lab, run, set_up::make::Kind, sweep},
    scene::sheet::InstrumentKind,
};
use bevy::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Select,
    Pan,
    Make(Kind),
    Place(InstrumentKind),
}

/// A tool, its name, and how to use it.
pub type Offer = (Tool, &'static str, &'static str);

const SELECT: Offer =
    (Tool::Select, "Select", "Click a thing or drag a box round several. Drag them to move them.");

/// In rows.
pub const BUILDING: [&[Offer]; 3] = [
    &[
        SELECT,
        (Tool::Pan, "Pan", "Drag to look elsewhere. The wheel, + and −, or two fingers zoom."),
        (Tool::Make(Kind::Ball), "Ball", "Click for a ball, or drag from its centre to its edge."),
        (Tool::Make(Kind::Block), "Block", "Click for a block, or drag from corner to corner."),
        (
            Tool::Make(Kind::Polygon),
            "Polygon",
            "Click each corner and then the first again, or draw it in one drag.",
        ),
    ],
    &[
        (
            Tool::Make(Kind::Wall),
            "Wall",
            "Drag from one end to the other. A wall stays where it is.",
        ),
        (
            Tool::Make(Kind::Outline),
            "Outline",
            "A wall with corners. Click each, and then the first or the last again; or draw it.",
        ),
        (Tool::Make(Kind::Box), "Box", "Drag from corner to corner. Nothing can leave a box."),
        (Tool::Make(Kind::Liquid), "Liquid", "Drag from corner to corner."),
        (Tool::Make(Kind::Emitter), "Emitter", "Drag the way that its balls should go."),
        (
            Tool::Make(Kind::Gas),
            "Gas",
            "Drag over the inside of a box, to fill it with small, quick balls.",
        ),
    ],
    &[
        (
            Tool::Make(Kind::Rod),
            "Rod",
            "Drag from a body to another, or to the place that it should hang from.",
        ),
        (
            Tool::Make(Kind::Rope),
            "Rope",
            "Drag from a body to another, or to the place that it should hang from.",
        ),
        (
            Tool::Make(Kind::Spring),
            "Spring",
            "Drag from a body to another, or to the place that it should hang from.",
        ),
        (
            Tool::Make(Kind::Hinge),
            "Hinge",
            "Click a body to pin it there, to the body behind it or to the background.",
        ),
        (
            Tool::Make(Kind::Slider),
            "Slider",
            "Drag from a body along the line that it may slide on.",
        ),
        (
            Tool::Make(Kind::Weld),
            "Weld",
            "Click a body to fix it to the body behind it, or to the background.",
        ),
        (
            Tool::Make(Kind::Pulley),
            "Pulley",
            "Drag from one body to another. The wheels go above them.",
        ),
    ],
];

pub const MEASURING: [Offer; 4] = [
    SELECT,
    (
        Tool::Place(InstrumentKind::Gate),
        "Gate",
        "Drag a line across a body's path. It times each pass, and so a period.",
    ),
    (Tool::Place(InstrumentKind::Ruler), "Ruler", "Drag from one place to another."),
    (
        Tool::Place(InstrumentKind::Protractor),
        "Protractor",
        "Drag from the corner along one arm. Then move the end of the other.",
    ),
];

impl Tool {
    pub fn advice(self) -> &'static str {
        let mut offers = BUILDING.into_iter().flatten().chain(&MEASURING);
        offers.find(|(tool, ..)| *tool == self).map_or("", |(.., advice)| advice)
    }
}

/// One that builds goes back to the set-up, so that the user sees what they build on.
pub fn take_up(world: &mut World, tool: Tool) {
    world.insert_resource(Hand::default());
    world.resource_mut::<Lab>().tool = tool;
    if let Tool::Make(_) = tool {
        sweep::stop(world);
        run::rewind(world);
    }
}
