//! Keeps what queries search true: a copy of what each step leaves, amended wherever the game or a
//! behaviour changes something before the next.

use crate::{
    behaviours::{WALLS, arena::Arenas},
    common::{
        hierarchy::MAX_ANCESTORS,
        serial::{Kind, Serial},
    },
    components::{
        Angle, Arena, Ball, Block, BodyState, Chain, Ghost, Layers, OneWay, Parked, Sensor, Wall,
        block::Form, contact::InSolver, frames::Places, pose::Pose,
    },
    pipeline::{
        fixture::{FixtureData, Mount, Role, Solid},
        step::Simulation,
        wall_placement,
    },
    registry::Behaviours,
    schedule::{PhysicsSystems, PhysicsTick},
};
use bevy::{
    ecs::{
        change_detection::Tick,
        entity::EntityHashMap,
        entity_disabling::Disabled,
        query::{Allow, QueryData},
        system::{SystemChangeTick, SystemParam},
    },
    prelude::*,
};
use physics_toy_core::{self as core, BlockShape, Survey};
use std::sync::{Arc, OnceLock};

#[derive(Resource, Default)]
pub(super) struct Surveyed {
    /// Kept only once some system has a [`PhysicsQuery`](super::PhysicsQuery).
    pub survey: Option<Survey>,
    pub partners: OnceLock<EntityHashMap<Vec<Entity>>>,
    /// Changes that are older than this are in the survey.
    checked: Tick,
    has_walls: bool,
}

/// Starts the survey, when a system first asks for it.
pub(super) struct Demand;

/// The components that say where an entity is, and whether a query finds it.
type Geometry = (
    (Ball, Block, Wall, Chain, Arena),
    (Transform, ChildOf, Layers, OneWay),
    (Parked, Disabled, Sensor, Ghost),
);

impl FromWorld for Demand {
    fn from_world(world: &mut World) -> Self {
        world.init_resource::<Simulation>();
        if world.get_resource_or_init::<Surveyed>().survey.is_none() {
            world.resource_mut::<Surveyed>().survey = Some(default());
            world.add_observer(amend_soon::<Insert>);
            world.add_observer(amend_soon::<Remove>);
            survey_afresh(world);
        }
        Self
    }
}

pub(crate) fn plugin(app: &mut App) {
    let is_in_demand = |surveyed: Res<Surveyed>| surveyed.survey.is_some();
    let keep_up = || find_changes.pipe(amend).run_if(is_in_demand);
    let after_step = take_survey.after(wall_placement::show_true_poses).after(PhysicsSystems::Step);
    app.init_resource::<Surveyed>()
        .add_systems(PhysicsTick, after_step.before(PhysicsSystems::Report))
        .add_systems(
            PhysicsTick,
            keep_up().after(PhysicsSystems::Report).before(PhysicsSystems::Observe),
        )
        .add_systems(
            RunFixedMainLoop,
            keep_up().in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        )
        .add_systems(Last, keep_up());
}

fn take_survey(
    mut surveyed: ResMut<Surveyed>,
    simulation: Res<Simulation>,
    ticks: SystemChangeTick,
) {
    surveyed.partners.take();
    surveyed.checked = ticks.this_run();
    if let Some(survey) = &mut surveyed.survey {
        simulation.survey(survey);
    }
}

/// Reads everything from the entities, since the last step no longer speaks for them.
pub(crate) fn survey_afresh(world: &mut World) {
    let mut surveyed = world.get_resource_or_init::<Surveyed>();
    surveyed.partners.take();
    if let Some(survey) = &mut surveyed.survey {
        *survey = default();
        let all = world.query_filtered::<Entity, With<Serial>>().iter(world).collect();
        let _ = world.run_system_cached_with(amend, all);
    }
}

fn amend_soon<E: EntityEvent>(
    event: On<E, Geometry>,
    ours: Query<(), (With<Serial>, Allow<Disabled>)>,
    children: Query<&Children>,
    mut commands: Commands,
) {
    let entity = event.event().event_target();
    // Deeper descendants are found by `find_changes`.
    let family = children.get(entity).into_iter().flatten().copied().chain([entity]);
    let changed: Vec<_> = family.filter(|&member| ours.contains(member)).collect();
    if !changed.is_empty() {
        // A component that is being removed is still there.
        commands.queue(|world: &mut World| _ = world.run_system_cached_with(amend, changed));
    }
}

#[derive(SystemParam)]
struct Changes<'w, 's> {
    balls: Query<
        'w,
        's,
        (
            (Entity, &'static InSolver),
            (
                AnyOf<(Ref<'static, Ball>, Ref<'static, Block>)>,
                Option<&'static Angle>,
                Option<Ref<'static, Layers>>,
                Ref<'static, BodyState>,
                Ref<'static, Transform>,
            ),
        ),
        Without<Parked>,
    >,
    walls: Query<
        'w,
        's,
        (
            Entity,
            AnyOf<(Ref<'static, Wall>, Ref<'static, Chain>, Ref<'static, Arena>)>,
            (Option<Ref<'static, Layers>>, Option<Ref<'static, OneWay>>),
        ),
    >,
    links: Query<
        'w,
        's,
        (Option<Ref<'static, Transform>>, Option<&'static Pose>, Option<&'static ChildOf>),
        Allow<Disabled>,
    >,
}

/// The entities that the survey may be wrong about.
fn find_changes(
    changes: Changes,
    mut surveyed: ResMut<Surveyed>,
    simulation: Res<Simulation>,
    behaviours: Option<Res<Behaviours>>,
    ticks: SystemChangeTick,
) -> Vec<Entity> {
    let checked = std::mem::replace(&mut surveyed.checked, ticks.this_run());
    let has_walls = behaviours.is_some_and(|behaviours| behaviours.is_enabled(WALLS));
    let is_switched = std::mem::replace(&mut surveyed.has_walls, has_walls) != has_walls;
    let is_amended = |entity: Entity| {
        surveyed.survey.as_ref().is_some_and(|survey| survey.is_amended(entity.to_bits()))
    };
    let is_new = |tick: Tick| tick.is_newer_than(checked, ticks.this_run());
    macro_rules! any_is_new {
        ($($component:expr),*) => { $($component.is_some_and(|value| is_new(value.last_changed())))||* };
    }

    let mut found = Vec::new();
    for ((entity, in_solver), ((ball, block), angle, layers, state, transform)) in &changes.balls {
        let is_elsewhere = || {
            let stepped = simulation.state(in_solver.handle);
            is_amended(entity) || stepped.is_none_or(|stepped| stepped.position != state.position)
        };
        let is_turned =
            block.is_some() && angle.is_some_and(|angle| angle.shown != transform.rotation);
        if any_is_new!(ball, block, layers)
            || is_turned
            || is_new(transform.last_changed()) && transform.translation.truncate() != state.shown
            || is_new(state.last_changed()) && is_elsewhere()
        {
            found.push(entity);
        }
    }
    for (entity, (wall, chain, arena), (layers, one_way)) in &changes.walls {
        let link = |entity| changes.links.get(entity).ok();
        let mut lineage =
            std::iter::successors(link(entity), |(.., child_of)| link(child_of.as_ref()?.parent()));
        // A moving wall is read from its entity too, so that a restored one is found to the same bits.
        let has_moved = lineage.by_ref().take(MAX_ANCESTORS).any(|(transform, pose, _)| {
            any_is_new!(transform)
                || pose.is_some_and(|pose| pose.motion.is_some()) && !is_amended(entity)
        });
        if is_switched || has_moved || any_is_new!(wall, chain, arena, layers, one_way) {
            found.push(entity);
        }
    }
    found
}

#[derive(QueryData)]
struct Body {
    serial: &'static Serial,
    shape: AnyOf<(&'static Ball, (&'static Block, &'static Form, &'static Angle))>,
    state: &'static BodyState,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    layers: Option<&'static Layers>,
}

impl BodyItem<'_, '_> {
    fn to_core(
        &self,
        entity: Entity,
        places: &Places,
    ) -> Option<(core::Ball, Option<Arc<BlockShape>>)> {
        let frame = places.frame(self.child_of).ok()?;
        let mut state = self.state.clone();
        let (body, kind, shape) = if let Some(ball) = self.shape.0 {
            state.adopt_position(self.transform, &frame);
            (core::Ball::new(state.position, ball.radius.into()), Kind::Ball, None)
        } else {
            let (block, form, angle) = self.shape.1?;
            let form =
                if form.is_of(block) { form.clone() } else { Form::of(block, &mut default()) };
            let mut angle = angle.clone();
            angle.adopt(&mut state, self.transform, &frame, &form);
            let shape = form.shape().ok()?.clone();
            (
                core::Ball::of_block(state.position, &shape).with_angle(angle.radians),
                Kind::Block,
                Some(shape),
            )
        };
        Some((
            body.with_id(self.serial.id(entity, kind, 0)).with_layers(Layers::to_core(self.layers)),
            shape,
        ))
    }
}

fn amend(
    In(entities): In<Vec<Entity>>,
    mut surveyed: ResMut<Surveyed>,
    bodies: Query<Body, Without<Parked>>,
    fixtures: Query<FixtureData, <Solid as Role>::Filter>,
    arenas: Arenas,
    places: Places,
    behaviours: Option<Res<Behaviours>>,
) {
    let Some(survey) = &mut surveyed.survey else { return };
    let has_walls = behaviours.is_some_and(|behaviours| behaviours.is_enabled(WALLS));
    let mut walls = Vec::new();
    for entity in entities {
        let body = bodies.get(entity).ok().and_then(|body| body.to_core(entity, &places));
        walls.clear();
        // What cannot be simulated is left out, and the tick warns of it.
        let _ = arenas.add_sides(entity, &mut walls);
        if let Ok(data) = fixtures.get(entity)
            && let Ok(frame) = places.frame(data.child_of)
        {
            let mut fixture = data.fixture(Mount { frame: frame.affine(), motion: None });
            fixture.pose.begin_tick();
            fixture.add_parts(&mut walls);
        }
        survey.amend(entity.to_bits(), body, if has_walls { &walls } else { &[] });
    }
}
