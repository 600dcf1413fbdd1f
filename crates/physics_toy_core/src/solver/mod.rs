//! Solves resting contacts by warm-started sequential impulses, once before each drift and once
//! after. The scheme is Erin Catto's "soft step".

mod batch;
mod graph;
mod kernel;
mod launch;
mod manifolds;
mod motions;
mod passes;
mod sorting;
mod walls;

use crate::{bodies::Bodies, common::Substep, contacts::Overlaps, joints::Joints};
pub(crate) use batch::Constraint;
pub(crate) use graph::{ConstraintGraph, Filed, Part};
pub(crate) use launch::{OnWalls, SUPPORTING_SHARE, accelerate, launch};
pub(crate) use manifolds::is_stirred;
pub(crate) use passes::Processor;
use passes::{Pass, Stage};
pub(crate) use sorting::Sorting;

#[derive(Clone, Debug, Default)]
pub(crate) struct ContactSolver {
    pub graph: ConstraintGraph,
    pub manifolds: manifolds::ManifoldSolver,
    pub overlaps: Overlaps,
    /// By part.
    sorted: Vec<sorting::Sorted>,
}

impl ContactSolver {
    /// Between [`accelerate`] and [`launch`]: finds velocities that the constraints allow.
    pub fn solve(
        &mut self,
        substep: &Substep,
        bodies: &mut Bodies,
        joints: &Joints,
        processor: &Processor,
    ) {
        self.manifolds.find_structures(substep.level, bodies, joints);
        for stage in [Stage::WarmStart, Stage::Solve] {
            self.graph.run(Pass::new(stage, substep), bodies, processor);
            self.manifolds.run(stage, substep, bodies, processor);
        }
        self.manifolds.solve_structures(substep, bodies, joints);
    }

    /// After the drift: takes back the speed that the springs added.
    pub fn relax(&mut self, substep: &Substep, bodies: &mut Bodies, processor: &Processor) {
        self.graph.run(Pass::new(Stage::Relax, substep), bodies, processor);
        self.manifolds.run(Stage::Relax, substep, bodies, processor);
    }
}
