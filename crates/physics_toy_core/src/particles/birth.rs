//! Keeps a new particle on its source's side of every wall.

use crate::{
    bodies::{Layers, WallSet},
    geometry::{Bounds, WallShape},
};
use glam::DVec2;

impl WallSet {
    /// The share of `travel` that a circle can go from `start` before it meets a wall. The walls
    /// are taken where they are at the start of the step.
    pub fn clear_share(&self, start: DVec2, travel: DVec2, radius: f64, layers: Layers) -> f64 {
        let mut share = 1.0_f64;
        let area = Bounds::around(start, start + travel, radius);
        let mut stop_at = |index: u32| {
            let wall = &self[index];
            let reach = radius + wall.radius;
            let met = wall.shape.time_to_reach(start, travel, reach);
            let Some(met) = met.filter(|&met| met < share) else { return };
            let nearest = wall.shape.nearest(start);
            let is_open = wall.one_way.is_some_and(|way| way.dot(nearest.normal) > 0.0);
            // That is the side of another room.
            let is_behind =
                matches!(wall.shape, WallShape::Boundary { .. }) && nearest.distance < -reach;
            if !is_open && !is_behind {
                share = met;
            }
        };
        for boundary in self.boundaries(&area) {
            if self[boundary.index].layers.meets(layers) {
                stop_at(boundary.index);
            }
        }
        self.for_each_finite_near(&area, &layers, stop_at);
        share
    }
}
