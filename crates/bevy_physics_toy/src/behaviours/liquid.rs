//! Regions of thick fluid.

use super::AirDrag;
use crate::{
    common::{ranges, serial::Serial},
    components::{Angle, BodyState, Bulk, Forces, Parked, frames::Places, immersion::Immersion},
    registry::{AddBehaviour, Behaviour, BehaviourId, Parameter},
    schedule::PhysicsSystems,
    state::KeepState,
};
use bevy::prelude::*;

/// Drags on every ball and block that is in a [`Liquid`].
pub const LIQUID: BehaviourId = BehaviourId::new("liquid");

/// A box of fluid, in which things [float](super::BUOYANCY). Its drag is ½·ρ·A·C_d·v² on a body of area A
/// that is all inside, and less on one that is partly so. C_d is the body's [`AirDrag::coefficient`], or
/// a sphere's 0.5 if it has none.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Serial, Transform)]
#[non_exhaustive]
pub struct Liquid {
    /// Relative to the entity's `Transform`.
    pub bounds: Rect,
    /// ρ. A body floats if its mass over its area is less.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub density: f32,
    /// Whether things float in it. If not, it only drags.
    #[reflect(default)]
    #[cfg_attr(feature = "serialize", serde(default))]
    pub buoyant: bool,
}

physics_toy_core::setters!(Liquid { with_buoyancy(buoyant: bool) });

const SPHERE: f32 = 0.5;

impl Liquid {
    /// A still liquid that fills these bounds.
    pub const fn new(bounds: Rect, density: f32) -> Self {
        Self { bounds, density, buoyant: true }
    }
}

pub(super) fn plugin(app: &mut App) {
    let summary = "Slows balls inside a region, by the square of their speed.";
    let behaviour = Behaviour::new(LIQUID, PhysicsSystems::Forces, summary)
        .only_with::<Liquid>()
        .with_parameter(Parameter::of_components::<Liquid, (), f32>(
            "density",
            ranges::NOT_NEGATIVE,
            |liquid| Some(&mut liquid.density),
        ));
    app.keep_component::<Liquid>().add_behaviour(behaviour, drag_in_liquids);
}

fn drag_in_liquids(
    liquids: Query<(&Serial, Entity, &Liquid), Without<Parked>>,
    places: Places,
    mut balls: Query<(&mut Forces, Bulk, &BodyState, Option<&Angle>, Option<&AirDrag>)>,
) {
    for (_, entity, liquid) in liquids.iter().sort::<&Serial>() {
        let Ok(to_world) = places.to_world(entity) else { continue };
        let to_local = to_world.inverse();
        let scale = vec2(to_world.x_axis.length() as f32, to_world.y_axis.length() as f32);
        for (mut forces, bulk, state, angle, drag) in &mut balls {
            let centre = to_local.transform_point2(state.position()).as_vec2();
            let depth = (centre - liquid.bounds.min).min(liquid.bounds.max - centre) * scale;
            let wet = if bulk.shape().is_some() {
                let wet = Immersion::of((&bulk, state, angle), (liquid.bounds, &to_world));
                wet.map_or(0.0, |wet| (wet.area / bulk.area()) as f32)
            } else {
                (0.5 + 0.5 * depth / bulk.size() as f32)
                    .clamp(Vec2::ZERO, Vec2::ONE)
                    .element_product()
            };
            if wet > 0.0 {
                let coefficient = drag.map(|drag| drag.coefficient).filter(|&value| value > 0.0);
                let drag = AirDrag::in_fluid(coefficient.unwrap_or(SPHERE));
                forces.quadratic_drag += drag.quadratic_of(wet * liquid.density.max(0.0), &bulk);
            }
        }
    }
}
