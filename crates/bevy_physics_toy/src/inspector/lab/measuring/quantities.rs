//! Each quantity that can be measured, and its value at this moment.

use crate::{
    common::serial::owner,
    components::{Angle, Arena, BodyState, Bulk, Joint, JointKind, JointLoad, body::true_state},
    inspector::{
        Units,
        lab::set_up::{arrange, properties, things},
        picking,
        units::ENERGY,
    },
    pipeline::step::Simulation,
    queries::Totals,
    scene::sheet::{Measure, Quantity},
};
use bevy::{math::DVec2, prelude::*};

/// What it is called, and its dimension.
pub fn about(quantity: Quantity) -> (&'static str, &'static str) {
    const FORCE: &str = "M·L/s²";
    match quantity {
        Quantity::Time => ("time", "s"),
        Quantity::X => ("x", "L"),
        Quantity::Y => ("y", "L"),
        Quantity::Distance => ("distance from the start", "L"),
        Quantity::Vx => ("velocity x", "L/s"),
        Quantity::Vy => ("velocity y", "L/s"),
        Quantity::Speed => ("speed", "L/s"),
        Quantity::Ax => ("acceleration x", "L/s²"),
        Quantity::Ay => ("acceleration y", "L/s²"),
        Quantity::Angle => ("angle", "°"),
        Quantity::Spin => ("spin", "rad/s"),
        Quantity::ForceX => ("net force x", FORCE),
        Quantity::ForceY => ("net force y", FORCE),
        Quantity::MomentumX => ("momentum x", "M·L/s"),
        Quantity::MomentumY => ("momentum y", "M·L/s"),
        Quantity::AngularMomentum => ("angular momentum", "M·L²/s"),
        Quantity::KineticEnergy => ("kinetic energy", ENERGY),
        Quantity::PotentialEnergy => ("potential energy", ENERGY),
        Quantity::Energy => ("total energy", ENERGY),
        Quantity::Swing => ("swing", "°"),
        Quantity::Length => ("length", "L"),
        Quantity::Force => ("force", FORCE),
        Quantity::Torque => ("torque", "M·L/s²·L"),
        Quantity::Pressure => ("mean pressure", "M·L/s²/L"),
    }
}

pub fn name(measure: &Measure) -> String {
    let (quantity, _) = about(measure.quantity);
    match measure.of.as_str() {
        _ if measure.quantity == Quantity::Time => quantity.to_owned(),
        "" => format!("{quantity} of all"),
        of => format!("{quantity} of {of:.40}"),
    }
}

pub fn unit(measure: &Measure, units: Units) -> String {
    units.name(about(measure.quantity).1)
}

/// Whether it is the rate at which what is sampled changes.
pub fn is_rate(quantity: Quantity) -> bool {
    matches!(quantity, Quantity::Ax | Quantity::Ay | Quantity::ForceX | Quantity::ForceY)
}

/// Those that a thing has, or with none, that all the bodies have together.
pub fn offered(world: &World, thing: Option<Entity>) -> impl Iterator<Item = Quantity> {
    let has = move |&quantity: &Quantity| {
        let mut probe = Probe::default();
        quantity != Quantity::Time
            && probe
                .sample(world, quantity, thing.as_ref().map(std::slice::from_ref), 0.0)
                .is_some()
    };
    Quantity::ALL.iter().copied().filter(has)
}

/// What some quantities must remember from tick to tick.
#[derive(Default)]
pub struct Probe {
    start: Option<DVec2>,
    /// That has been passed to a box's sides.
    momentum: f64,
}

impl Probe {
    /// Energy and momentum are of all the things together, and anything else is of the first.
    pub fn sample(
        &mut self,
        world: &World,
        quantity: Quantity,
        things: Option<&[Entity]>,
        seconds: f64,
    ) -> Option<f64> {
        let first = things.and_then(|things| world.get_entity(*things.first()?).ok());
        let state = || true_state(world, first?.id()).map(|(state, _)| state);
        let joint = first.and_then(|thing| thing.get::<Joint>());
        let is_spring = joint.is_some_and(|joint| matches!(joint.kind, JointKind::Spring { .. }));
        let totals = |counts_springs: bool| match things {
            None => Some(Totals::of_all(world)),
            Some(things) => (first?.contains::<BodyState>() || (is_spring && counts_springs))
                .then(|| Totals::of(world, things.iter().copied())),
        };
        let load = || first?.get::<JointLoad>().copied();
        Some(match quantity {
            Quantity::Time => seconds,
            Quantity::X => state()?.position.x,
            Quantity::Y => state()?.position.y,
            Quantity::Distance => state()
                .map(|state| state.position.distance(*self.start.get_or_insert(state.position)))?,
            Quantity::Vx | Quantity::Ax => state()?.velocity.x,
            Quantity::Vy | Quantity::Ay => state()?.velocity.y,
            Quantity::Speed => state()?.velocity.length(),
            Quantity::Spin => state()?.spin,
            Quantity::Angle => match joint {
                Some(joint) => turn_of(world, joint)?,
                None => first?.get::<Angle>().map(|_| {
                    arrange::pose(world, first.map_or(Entity::PLACEHOLDER, |thing| thing.id())).1
                })?,
            },
            Quantity::ForceX => first?.get_components::<Bulk>().ok()?.mass() * state()?.velocity.x,
            Quantity::ForceY => first?.get_components::<Bulk>().ok()?.mass() * state()?.velocity.y,
            Quantity::MomentumX => totals(false)?.momentum.x,
            Quantity::MomentumY => totals(false)?.momentum.y,
            Quantity::AngularMomentum => totals(false)?.angular_momentum,
            Quantity::KineticEnergy => totals(false)?.kinetic_energy,
            Quantity::PotentialEnergy => totals(true)?.potential_energy,
            Quantity::Energy => totals(false)?.energy(),
            Quantity::Swing => properties::swing(properties::arm(world, joint?)?),
            Quantity::Length => {
                let joint = joint.filter(|joint| {
                    !matches!(joint.kind, JointKind::Hinge { .. } | JointKind::Weld)
                })?;
                joint.kind.span(things::ends(world, joint)?)
            }
            // Neither is known until a tick has run.
            Quantity::Force => {
                load().map(|load| if seconds > 0.0 { load.force.into() } else { f64::NAN })?
            }
            Quantity::Torque => {
                joint.filter(|joint| joint.kind.is_pinned())?;
                load().map(|load| if seconds > 0.0 { load.torque.into() } else { f64::NAN })?
            }
            Quantity::Pressure => {
                self.pressure(world, first.filter(|thing| thing.contains::<Arena>())?.id(), seconds)
            }
        })
    }

    /// The force on a box's sides for each of their lengths, as a mean since the start.
    fn pressure(&mut self, world: &World, arena: Entity, seconds: f64) -> f64 {
        if seconds > 0.0 {
            let simulation = world.resource::<Simulation>();
            let impacts =
                simulation.report().impacts.iter().filter(|impact| owner(impact.ids[1]) == arena);
            let resting = simulation.contacts().filter(|contact| owner(contact.ids[1]) == arena);
            let tick = world.resource::<Time>().delta_secs_f64();
            self.momentum += impacts.map(|impact| impact.impulse).sum::<f64>()
                + resting.map(|contact| contact.normal_force * tick).sum::<f64>();
        }
        let sides: f32 = picking::segments(world, arena).map(|[from, to]| from.distance(to)).sum();
        self.momentum / (seconds * f64::from(sides))
    }
}

/// Degrees by which a hinge has turned.
fn turn_of(world: &World, joint: &Joint) -> Option<f64> {
    let degrees = |body: Option<Entity>| body.map_or(0.0, |body| arrange::pose(world, body).1);
    let turn = degrees(joint.a.body) - degrees(joint.b.body);
    matches!(joint.kind, JointKind::Hinge { .. })
        .then(|| turn - joint.rest_angle.map_or(turn, f64::to_degrees))
}
