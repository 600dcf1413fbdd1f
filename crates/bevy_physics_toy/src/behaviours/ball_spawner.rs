//! Spawns a particle as a ball. Emitters, rockets and effects all do it here.

use super::{AirDrag, GravityScale, Lifespan, WALLS};
use crate::{
    components::{Ball, BodyState, Ghost, Layers, Paint, Parked, Steering, Surface, Trail},
    particles::launch::ParticleOf,
    pipeline::step::Simulation,
    registry::Behaviours,
    schedule::{PhysicsSystems, PhysicsTick},
};
#[cfg(feature = "draw")]
use bevy::camera::visibility::RenderLayers;
use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    math::DVec2,
    prelude::*,
};

/// A ball that a source is about to spawn.
#[derive(Clone, Copy, Default)]
pub(crate) struct ParticleBall {
    /// Its source, in world space.
    pub position: DVec2,
    pub velocity: DVec2,
    /// How many seconds ago it left there. A jet whose balls all left together would be beads.
    pub head_start: f64,
    pub radius: f32,
    pub surface: Surface,
    /// Linear, per second.
    pub drag: f32,
    pub is_ghost: bool,
    pub gravity_scale: Option<GravityScale>,
    pub lifespan: Option<Lifespan>,
    pub paint: Option<Paint>,
    pub trail: Option<Trail>,
    pub drawn_by: Option<ParticleOf>,
}

/// What a source passes on to the balls that it spawns.
#[derive(QueryData)]
pub(crate) struct Inherited {
    layers: Option<&'static Layers>,
    #[cfg(feature = "draw")]
    render_layers: Option<&'static RenderLayers>,
}

/// The balls that have been spawned in this tick, and how far each would be from its source.
#[derive(Resource, Default)]
struct HeadStarts(Vec<(Entity, DVec2)>);

/// An observer may despawn a new entity as soon as it has any component, so none of these
/// commands needs it to exist.
#[derive(SystemParam)]
pub(crate) struct BallSpawner<'w, 's> {
    pub commands: Commands<'w, 's>,
    head_starts: ResMut<'w, HeadStarts>,
}

impl BallSpawner<'_, '_> {
    pub fn spawn(&mut self, ball: ParticleBall, inherited: &InheritedItem) {
        let mut entity = self.spawn_heir(inherited);
        insert_some(&mut entity, ball.is_ghost.then_some(Ghost));
        insert_some(&mut entity, ball.gravity_scale);
        insert_some(&mut entity, ball.lifespan);
        insert_some(&mut entity, ball.paint);
        insert_some(&mut entity, ball.trail);
        insert_some(&mut entity, ball.drawn_by);
        // Last, so that an observer of new balls sees all of the above.
        entity.try_insert((
            Ball::new(ball.radius),
            ball.surface,
            AirDrag::linear(ball.drag),
            BodyState::exactly(ball.position, ball.velocity),
        ));
        let entity = entity.id();
        if ball.head_start > 0.0 {
            self.head_starts.0.push((entity, ball.velocity * ball.head_start));
        }
    }

    /// A new entity with only what it inherits.
    pub fn spawn_heir(&mut self, inherited: &InheritedItem) -> EntityCommands<'_> {
        let mut entity = self.commands.spawn_empty();
        insert_some(&mut entity, inherited.layers.copied());
        #[cfg(feature = "draw")]
        insert_some(&mut entity, inherited.render_layers.cloned());
        entity
    }
}

fn insert_some(entity: &mut EntityCommands, component: Option<impl Component>) {
    if let Some(component) = component {
        entity.try_insert(component);
    }
}

pub(super) fn plugin(app: &mut App) {
    #[cfg(feature = "draw")]
    crate::state::keep_looks::<RenderLayers>(app);
    app.init_resource::<HeadStarts>().add_systems(
        PhysicsTick,
        give_head_starts.after(PhysicsSystems::Contacts).before(PhysicsSystems::Step),
    );
}

/// Moves each new ball on from its source, as far as the first wall. Only now are the walls known.
fn give_head_starts(
    mut head_starts: ResMut<HeadStarts>,
    mut balls: Query<(Steering, &Ball, Option<&Layers>), Without<Parked>>,
    mut simulation: ResMut<Simulation>,
    behaviours: Res<Behaviours>,
    time: Res<Time>,
) {
    if head_starts.0.is_empty() {
        return;
    }
    let walls = behaviours.is_enabled(WALLS).then(|| {
        simulation.walls_mut().index_early(time.delta_secs_f64());
        simulation.walls()
    });
    for (entity, travel) in head_starts.0.drain(..) {
        let Ok((mut steering, ball, layers)) = balls.get_mut(entity) else { continue };
        let source = steering.position();
        let share = walls.map_or(1.0, |walls| {
            walls.clear_share(source, travel, ball.radius.into(), Layers::to_core(layers))
        });
        steering.jump_to(source + travel * share);
    }
}
