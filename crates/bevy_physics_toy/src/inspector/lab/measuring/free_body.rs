//! Every force on one body, as a mean over each tick. Each comes from its own cause, and none from m·a.

use crate::{
    behaviours::Liquid,
    common::serial::owner,
    components::{
        BodyState, Bulk, Forces, Joint, body::true_state, contact::InSolver, joint::JointInSolver,
    },
    inspector::{
        lab::{
            run::{self, Run},
            set_up::things,
        },
        picking,
    },
    pipeline::step::Simulation,
};
use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};
use std::sync::Arc;

/// A force under this share of the largest is not listed.
const NEGLIGIBLE: f64 = 1e-4;

/// What the forces leave of m·a is listed if it is over this share of the largest.
const UNEXPLAINED: f64 = 2e-3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Weight,
    Drag,
    Buoyancy,
    /// Whatever else behaviours have done.
    Other,
    Normal,
    Friction,
    Impact,
    Joint,
    /// A contact's force is known only as the tick left it, so one that changed fast leaves this.
    Transient,
}

#[derive(Clone)]
pub struct Force {
    pub cause: Cause,
    /// The other body, the wall or the joint.
    source: Option<Arc<str>>,
    pub vector: DVec2,
}

impl Force {
    pub fn label(&self) -> String {
        let source = self.source.as_deref().unwrap_or_default();
        match self.cause {
            Cause::Weight => "Weight".to_owned(),
            Cause::Drag => "Drag".to_owned(),
            Cause::Buoyancy => "Buoyancy".to_owned(),
            Cause::Other => "Other behaviours".to_owned(),
            Cause::Normal => format!("Normal, {source}"),
            Cause::Friction => format!("Friction, {source}"),
            Cause::Impact => format!("Impact, {source}"),
            Cause::Joint => source.to_owned(),
            Cause::Transient => "Contacts, as they change".to_owned(),
        }
    }
}

#[derive(Clone, Default)]
pub struct Diagram {
    pub forces: Vec<Force>,
    pub mass_times_acceleration: DVec2,
}

impl Diagram {
    pub fn sum(&self) -> DVec2 {
        self.forces.iter().map(|force| force.vector).sum()
    }

    pub fn largest(&self) -> f64 {
        self.forces.iter().map(|force| force.vector.length()).fold(0.0, f64::max)
    }
}

/// What the step clears.
struct Start {
    body: Entity,
    /// As the last tick left it, and as the step takes it.
    velocities: [DVec2; 2],
    gravity: DVec2,
    forces: Forces,
}

pub struct FreeBody {
    pub name: String,
    start: Option<Start>,
    velocity: Option<DVec2>,
    labels: EntityHashMap<Arc<str>>,
    /// From tick 1. It is empty for a tick with no such body.
    diagrams: Vec<Diagram>,
}

/// Runs just before the step.
pub fn note_forces(world: &mut World) {
    world.resource_scope(|world, mut run: Mut<Run>| {
        let is_wanted = run.records.lacks_this_tick(world);
        if let Some(free_body) = run.records.free_body.as_mut().filter(|_| is_wanted) {
            free_body.start = free_body.start(world);
        }
    });
}

impl FreeBody {
    pub fn new(name: String) -> Self {
        Self { name, start: None, velocity: None, labels: default(), diagrams: Vec::new() }
    }

    /// That of the tick that led to this moment; or at the set-up, of the first.
    pub fn at(&self, ticks: u64) -> Option<&Diagram> {
        self.diagrams.get(ticks.saturating_sub(1) as usize)
    }

    fn start(&self, world: &World) -> Option<Start> {
        let body = *things::named(world, &self.name).first()?;
        let velocity = true_state(world, body)?.0.velocity;
        let scale = f64::from(world.get::<InSolver>(body)?.asked.gravity_scale);
        Some(Start {
            body,
            velocities: [self.velocity.unwrap_or(velocity), velocity],
            gravity: world.resource::<Simulation>().asked.gravity * scale,
            forces: *world.get(body)?,
        })
    }

    pub fn end_tick(&mut self, world: &World) {
        let diagram = self.start.take().and_then(|start| self.diagram(world, start));
        self.diagrams.push(diagram.unwrap_or_default());
    }

    fn diagram(
        &mut self,
        world: &World,
        Start { body, velocities, gravity, forces }: Start,
    ) -> Option<Diagram> {
        let simulation = world.resource::<Simulation>();
        let handle = world.get::<InSolver>(body)?.handle;
        let mass = world.entity(body).get_components::<Bulk>().ok()?.mass();
        let velocity = *self.velocity.insert(world.get::<BodyState>(body)?.velocity);
        // Nothing about a sleeping body changes, and the solver has set its contacts aside.
        if let Some(last) = self.diagrams.last().filter(|_| simulation.is_asleep(handle)) {
            return Some(last.clone());
        }
        let tick = run::tick_seconds(world);
        let mut all = Vec::<Force>::new();
        let mut add = |cause, source: Option<Entity>, vector| {
            let label = |thing| {
                self.labels
                    .entry(thing)
                    .or_insert_with(|| things::label(world, thing).into())
                    .clone()
            };
            let source = source.map(label);
            match all.iter_mut().find(|force| force.cause == cause && force.source == source) {
                Some(force) => force.vector += vector,
                None => all.push(Force { cause, source, vector }),
            }
        };

        add(Cause::Weight, None, mass * gravity);
        let midway = velocities[1].midpoint(velocity);
        let slowing =
            f64::from(forces.linear_drag) + f64::from(forces.quadratic_drag) * midway.length();
        add(Cause::Drag, None, -mass * slowing * midway);
        let kicks = (forces.impulse.as_dvec2() + mass * (velocities[1] - velocities[0])) / tick;
        let own = things::bounds(world, body);
        let is_wet = picking::all::<Liquid>(world)
            .iter()
            .any(|(liquid, _)| !things::bounds(world, liquid.id()).intersect(own).is_empty());
        add(
            if is_wet { Cause::Buoyancy } else { Cause::Other },
            None,
            mass * forces.to_core(mass).acceleration + kicks,
        );

        let mut is_jointed = false;
        for (thing, joint) in picking::all::<Joint>(world) {
            if let Some(end) = [joint.a, joint.b].iter().position(|end| end.body == Some(body))
                && let Some(ends) =
                    simulation.joint_forces(thing.get::<JointInSolver>()?.handle, tick)
            {
                is_jointed = true;
                add(Cause::Joint, Some(thing.id()), ends[end]);
            }
        }
        for support in simulation.supports(handle) {
            add(Cause::Normal, Some(owner(support.other)), support.normal);
            add(Cause::Friction, Some(owner(support.other)), support.friction);
        }
        for impact in &simulation.report().impacts {
            let Some(end) = impact.ids.iter().position(|&id| owner(id) == body) else { continue };
            let other = Some(owner(impact.ids[1 - end]));
            let inward = if end == 0 { -impact.normal } else { impact.normal };
            add(Cause::Impact, other, inward * impact.impulse / tick);
            // A joint too may have turned it aside.
            if !is_jointed {
                let change = mass * (impact.after[end] - impact.before[end]) / tick;
                add(Cause::Friction, other, change.reject_from(inward));
            }
        }

        let mut diagram = Diagram {
            forces: all,
            mass_times_acceleration: mass * (velocity - velocities[0]) / tick,
        };
        let largest = diagram.largest();
        diagram.forces.retain(|force| force.vector.length() > NEGLIGIBLE * largest);
        let rest = diagram.mass_times_acceleration - diagram.sum();
        if rest.length() > UNEXPLAINED * largest {
            diagram.forces.push(Force { cause: Cause::Transient, source: None, vector: rest });
        }
        Some(diagram)
    }
}
