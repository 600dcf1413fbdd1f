//! Asks where things are, and who touches whom.

mod counts;
mod survey;
mod totals;

use crate::{
    common::serial::owner,
    components::Layers,
    pipeline::{images, step::Simulation},
};
use bevy::{
    ecs::{
        entity::{Entities, EntityHashMap},
        system::SystemParam,
    },
    prelude::*,
};
use physics_toy_core::{Spot, Survey, Thing};
pub(crate) use survey::survey_afresh;
use survey::{Demand, Surveyed};
pub use totals::Totals;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((counts::plugin, survey::plugin));
}

/// Searches the balls, blocks and walls. It reads none of their components, so it can stand beside any `Query`.
///
/// It sees at once what is spawned, despawned or given a component, even while the clock is paused. A
/// value that is changed in place shows from the next tick or the next `Update`, whichever is first.
///
/// It does not find a wall that is a sensor. Among several arenas, it finds the one that it starts
/// in. All lengths are in world space, and a search that is not finite finds nothing, though its
/// limit may be infinite.
#[derive(SystemParam)]
pub struct PhysicsQuery<'w, 's> {
    _demand: Local<'s, Demand>,
    surveyed: Res<'w, Surveyed>,
    simulation: Res<'w, Simulation>,
    entities: &'w Entities,
}

/// What a [`PhysicsQuery`] may find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Among {
    mask: u32,
    balls: bool,
    blocks: bool,
    walls: bool,
    except: Option<Entity>,
}

impl Among {
    /// Every ball, block and wall.
    pub const ALL: Self =
        Self { mask: Layers::ALL, balls: true, blocks: true, walls: true, except: None };

    /// Only balls.
    pub const BALLS: Self = Self { blocks: false, ..Self::BODIES };
    /// Only blocks.
    pub const BLOCKS: Self = Self { balls: false, ..Self::BODIES };
    /// Only balls and blocks.
    pub const BODIES: Self = Self { walls: false, ..Self::ALL };

    /// Only walls, chains and arenas.
    pub const WALLS: Self = Self { balls: false, blocks: false, ..Self::ALL };

    /// Only what is on one of these [`Layers`].
    pub const fn on_layers(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// All but this one entity.
    pub const fn except(self, entity: Entity) -> Self {
        Self { except: Some(entity), ..self }
    }
}

/// A place on the surface of a ball or a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// Whose surface it is.
    pub entity: Entity,
    /// Where it is.
    pub point: Vec2,
    /// A unit vector out of the surface.
    pub normal: Vec2,
    /// How far a cast went; or how far a point is from the surface, which is negative from inside.
    pub distance: f32,
}

impl Found {
    fn at(Spot { id, point, normal, distance, .. }: Spot) -> Self {
        Self {
            entity: owner(id),
            point: point.as_vec2(),
            normal: normal.as_vec2(),
            distance: distance as f32,
        }
    }
}

impl PhysicsQuery<'_, '_> {
    /// The first thing along a ray, up to `limit` away. It passes what it starts inside, and
    /// one-way walls the open way.
    pub fn cast_ray(
        &self,
        origin: Vec2,
        direction: Dir2,
        limit: f32,
        among: Among,
    ) -> Option<Found> {
        self.cast_circle(origin, 0.0, direction, limit, among)
    }

    /// As [`Self::cast_ray`], for a circle whose centre starts at `origin`. It meets at once what it
    /// already overlaps, unless it is leaving that or running along it.
    pub fn cast_circle(
        &self,
        origin: Vec2,
        radius: f32,
        direction: Dir2,
        limit: f32,
        among: Among,
    ) -> Option<Found> {
        let circle = (origin.into(), radius.into());
        let path = (direction.as_dvec2().normalize(), limit.into());
        self.survey_if(is_circle(origin, radius) && limit >= 0.0)?
            .cast(circle, path, self.admits(among))
            .map(Found::at)
    }

    /// The surface that is nearest to a point, up to `limit` away.
    pub fn nearest(&self, point: Vec2, limit: f32, among: Among) -> Option<Found> {
        let survey = self.survey_if(point.is_finite() && limit >= 0.0)?;
        survey.nearest(point.into(), limit.into(), self.admits(among)).map(Found::at)
    }

    /// All that reaches into a circle, each once. With no radius, it is all that covers a point.
    pub fn overlapping(&self, centre: Vec2, radius: f32, among: Among) -> Vec<Entity> {
        let Some(survey) = self.survey_if(is_circle(centre, radius)) else { return Vec::new() };
        let ids = survey.overlapping(centre.into(), radius.into(), self.admits(among));
        let mut found: Vec<_> = ids.into_iter().map(owner).collect();
        found.dedup();
        found
    }

    /// All that touched a ball or a wall in the last tick, each once.
    pub fn touching(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let partners = self.surveyed.partners.get_or_init(|| {
            let mut partners = EntityHashMap::<Vec<_>>::new();
            let touching = self.simulation.contacts().filter(|contact| contact.touches);
            let mut touches: Vec<_> = touching.map(|contact| contact.ids).collect();
            touches.sort_unstable_by_key(|ids| ids.map(|id| id.serial));
            for [ball, other] in
                touches.into_iter().filter(|&ids| images::is_real(ids)).map(|ids| ids.map(owner))
            {
                let known = partners.entry(ball).or_default();
                // A chain has several parts, and a ball may have images.
                if !known.contains(&other) {
                    known.push(other);
                    partners.entry(other).or_default().push(ball);
                }
            }
            partners
        });
        partners.get(&entity).into_iter().flatten().copied().filter(|&partner| self.exists(partner))
    }

    /// The balls that the last tick left in a [`Sensor`](crate::behaviours::Sensor).
    pub fn inside(&self, sensor: Entity) -> impl Iterator<Item = Entity> {
        let pairs = self.simulation.inside().iter().filter(|&&[_, ball]| !images::is_image(ball));
        let pairs = pairs.map(|ids| ids.map(owner));
        pairs
            .filter(move |&[first, ball]| first == sensor && self.exists(ball))
            .map(|[_, ball]| ball)
    }

    fn survey_if(&self, is_sound: bool) -> Option<&Survey> {
        self.surveyed.survey.as_ref().filter(|_| is_sound)
    }

    fn exists(&self, entity: Entity) -> bool {
        self.entities.contains_spawned(entity)
    }

    fn admits(&self, among: Among) -> impl Fn(&Thing) -> bool {
        move |thing| {
            (if thing.is_ball {
                among.balls
            } else if thing.is_block() {
                among.blocks
            } else {
                among.walls
            }) && thing.layers.member & among.mask != 0
                && !images::is_image(thing.id)
                && among.except != Some(owner(thing.id))
                && self.exists(owner(thing.id))
        }
    }
}

fn is_circle(centre: Vec2, radius: f32) -> bool {
    centre.is_finite() && (0.0..f32::INFINITY).contains(&radius)
}
