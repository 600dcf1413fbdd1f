//! Linear and quadratic drag.

use crate::{
    common::{ranges, threads},
    components::{Ball, Bulk, BulkItem, Forces, Mass},
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;
use std::f64::consts::PI;

/// Slows every ball that has an [`AirDrag`]. However strong, it never reverses one.
pub const DRAG: BehaviourId = BehaviourId::new("drag");

/// A ball's or a block's drag. The three kinds add up, and none may be negative. They slow a block's
/// spin too.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Drag")
)]
#[reflect(Component, Default)]
#[non_exhaustive]
// The name under which games have saved it.
#[type_path = "bevy_physics_toy::behaviours::drag"]
#[type_name = "Drag"]
pub struct AirDrag {
    /// k in a = −k·v, per second.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub linear: f32,
    /// c in a = −c·|v|·v, per length.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub quadratic: f32,
    /// C_d in F = ½·ρ·A·C_d·v², where A is the area of its outline and ρ is [`DragConfig::fluid_density`].
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub coefficient: f32,
}

physics_toy_core::setters!(AirDrag {
    with_linear(linear: f32),
    with_quadratic(quadratic: f32),
    with_coefficient(coefficient: f32),
});

impl AirDrag {
    /// Only linear drag.
    pub fn linear(linear: f32) -> Self {
        Self { linear, ..default() }
    }

    /// Only the drag of the fluid. A smooth sphere's coefficient is about 0.5.
    pub fn in_fluid(coefficient: f32) -> Self {
        Self { coefficient, ..default() }
    }

    /// c in a = −c·|v|·v for this ball or block, in a fluid of this density.
    #[inline]
    pub(super) fn quadratic_of(&self, fluid_density: f32, bulk: &BulkItem) -> f32 {
        self.quadratic + 0.5 * fluid_density * self.coefficient * (bulk.area() / bulk.mass()) as f32
    }

    /// c in a = −c·|v|·v for this ball in a fluid of this density, from both kinds of v² drag.
    pub fn total_quadratic(&self, fluid_density: f32, ball: &Ball, mass: Option<&Mass>) -> f32 {
        let area = PI * f64::from(ball.radius) * f64::from(ball.radius);
        self.quadratic + 0.5 * fluid_density * self.coefficient * (area / ball.mass(mass)) as f32
    }
}

/// What balls move through.
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct DragConfig {
    /// ρ, in mass per cubic length. The default is air's, 1.225 kg/m³.
    pub fluid_density: f32,
}

impl Default for DragConfig {
    fn default() -> Self {
        Self { fluid_density: 1.225 }
    }
}

pub(super) fn plugin(app: &mut App) {
    let of_balls = Parameter::of_components::<AirDrag, (), f32>;
    let behaviour =
        Behaviour::new(DRAG, PhysicsSystems::Forces, "Slows balls, the more the faster they go.")
            .with_parameter(of_balls("linear", 0.0..=10.0, |drag| Some(&mut drag.linear)))
            .with_parameter(of_balls("quadratic", 0.0..=f32::INFINITY, |drag| {
                Some(&mut drag.quadratic)
            }))
            .with_parameter(of_balls("drag coefficient", 0.0..=2.0, |drag| {
                Some(&mut drag.coefficient)
            }))
            .with_parameter(Parameter::of_resource(
                "fluid density",
                0.0..=f32::INFINITY,
                |config: &mut DragConfig| &mut config.fluid_density,
            ));
    app.init_resource::<DragConfig>()
        .keep_resource::<DragConfig>()
        .keep_component::<AirDrag>()
        .add_behaviour(behaviour, apply_drag);
}

fn apply_drag(config: Option<Res<DragConfig>>, mut balls: Query<(&mut Forces, &AirDrag, Bulk)>) {
    let config = config.as_deref().cloned().unwrap_or_default();
    threads::share(&mut balls, |(mut forces, drag, bulk)| {
        forces.linear_drag += drag.linear;
        forces.quadratic_drag += drag.quadratic_of(config.fluid_density, &bulk);
    });
}
