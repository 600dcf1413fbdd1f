//! How the hand holds a block or a jointed ball: by a force, which its joints and contacts can resist.

use super::{picking, stage::Stage};
use crate::{
    behaviours::Gravity,
    components::{
        Block, Broken, Bulk, Forces, Joint, JointKind, body::true_state, fitting::Stance,
    },
};
use bevy::{
    math::{DMat2, DVec2},
    prelude::*,
};
use bevy_egui::egui::{self, Color32};

/// That of the spring from the hand to the body, in radians a second, if the ticks are short enough.
const FREQUENCY: f64 = 18.0;
/// The most that the hand accelerates a free body, in widths of the view each second squared.
const STRENGTH: f64 = 15.0;
/// The share of a held body's spin that it loses each second, so that it hangs still.
const SPIN_DRAG: f64 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Pull {
    /// Where the pointer is.
    pub goal: Vec2,
    /// In the body's own space.
    pub point: DVec2,
    pub greatest_force: f64,
}

fn joints_of(world: &World, body: Entity) -> impl Iterator<Item = &Joint> {
    let whole =
        picking::all::<Joint>(world).into_iter().filter(|(entity, _)| !entity.contains::<Broken>());
    whole.map(|(_, joint)| joint).filter(move |joint| joint.bodies().any(|end| end == body))
}

impl Pull {
    /// Nothing for a wall or a free ball. `view` is how wide that is.
    pub fn of(world: &World, body: Entity, at: Vec2, view: f32) -> Option<Self> {
        let Stance { position, angle } = Stance::of(world, Some(body))?;
        let is_block = world.get::<Block>(body).is_some();
        if !is_block {
            joints_of(world, body).next()?;
        }
        let mass = world.entity(body).get_components::<Bulk>().ok()?.mass();
        let gravity = world.get_resource::<Gravity>().map_or(0.0, |gravity| gravity.0.length());
        let weakest = joints_of(world, body)
            .filter_map(|joint| joint.breaks_at)
            .fold(f32::INFINITY, f32::min);
        let full = mass * (STRENGTH * f64::from(view) + f64::from(gravity));
        let point = if is_block { angle.to_local(position, at.into()) } else { DVec2::ZERO };
        Some(Self { goal: at, point, greatest_force: full.min(0.25 * f64::from(weakest)) })
    }

    /// A critically damped spring, for one tick.
    pub fn apply(self, world: &mut World, body: Entity) -> Option<()> {
        let (state, angle) = true_state(world, body)?;
        let bulk = world.entity(body).get_components::<Bulk>().ok()?;
        let (mass, inertia) = (bulk.mass(), bulk.inertia());
        let tick = world.resource::<Time<Fixed>>().timestep().as_secs_f64();
        let frequency = FREQUENCY.min(0.3 / tick);
        let held = angle.to_world(state.position, self.point);
        let lever = (held - state.position).perp();
        let velocity = state.velocity + lever * state.spin;
        let gravity =
            world.get_resource::<Gravity>().map_or(DVec2::ZERO, |gravity| gravity.0.into());
        let wanted = (self.goal.as_dvec2() - held) * frequency * frequency
            - 2.0 * frequency * velocity
            - gravity;
        let mobility =
            DMat2::IDENTITY / mass + DMat2::from_cols(lever * lever.x, lever * lever.y) / inertia;
        let force = (mobility.inverse() * wanted).clamp_length_max(self.greatest_force.max(0.0));
        let mut forces = world.get_mut::<Forces>(body).filter(|_| force.is_finite())?;
        forces.push_at(force.as_vec2(), (held - state.position).as_vec2());
        forces.torque -= (SPIN_DRAG.min(frequency) * inertia * state.spin) as f32;
        Some(())
    }

    pub fn draw(self, world: &World, body: Entity, stage: &Stage) {
        if let Some(Stance { position, angle }) = Stance::of(world, Some(body)) {
            let held = angle.to_world(position, self.point).as_vec2();
            stage.line([held, self.goal], egui::Stroke::new(1.5, Color32::WHITE));
        }
    }
}

/// Where a body's origin may be put in a pause, when no force can move it: the nearest place to `goal`
/// that its rods and ropes allow, if there is one and it has no stiffer joint.
pub(super) fn within_reach(world: &World, body: Entity, goal: Vec2) -> Option<Vec2> {
    let origin = world.get::<Transform>(body)?.translation.truncate();
    // The circles that its origin must stay in or on.
    let mut circles = Vec::new();
    for joint in joints_of(world, body) {
        let [own, other] =
            if joint.a.body == Some(body) { [joint.a, joint.b] } else { [joint.b, joint.a] }
                .map(|end| Some(end.point(&Stance::of(world, end.body)?).as_vec2()));
        let length = joint.kind.length().unwrap_or(own?.distance(other?)).max(0.0);
        match joint.kind {
            JointKind::Rod { .. } => circles.push((other? + origin - own?, length, length)),
            JointKind::Rope { .. } => circles.push((other? + origin - own?, 0.0, length)),
            JointKind::Spring { .. } => {}
            _ => return None,
        }
    }
    let held = |place: Vec2, &(centre, least, most): &(Vec2, f32, f32)| {
        centre + (place - centre).clamp_length(least, most)
    };
    let place = circles.iter().fold(goal, held);
    circles
        .iter()
        .all(|circle| held(place, circle).distance(place) <= 1e-4 * circle.2)
        .then_some(place)
}
