//! Carries joints to and from the solver.

use super::step::Simulation;
use crate::{
    common::{
        faults::Faults,
        serial::{Kind, Serial, owner},
        threads,
    },
    components::{
        Angle, Ball, BodyState, Broken, Joint, JointLoad, Parked, contact::InSolver,
        fitting::Stance, joint::JointInSolver,
    },
};
use bevy::{
    ecs::{
        entity::Entities,
        entity_disabling::Disabled,
        query::Allow,
        system::{SystemChangeTick, SystemParam},
    },
    prelude::*,
};
use physics_toy_core::{self as core, BallHandle};

#[derive(Debug, thiserror::Error)]
enum Unfit {
    #[error(transparent)]
    Value(#[from] core::Fault),
    #[error("its first end must be on a body")]
    NoBody,
    #[error("{0} does not exist")]
    Missing(Entity),
    #[error("{0} is not a ball or a block: to join something to a wall, give the end a point")]
    NotABody(Entity),
}

#[derive(SystemParam)]
pub(super) struct Bodies<'w, 's> {
    all: Query<
        'w,
        's,
        (&'static InSolver, &'static BodyState, Option<Ref<'static, Angle>>),
        Allow<Disabled>,
    >,
    entities: &'w Entities,
}

impl Bodies<'_, '_> {
    fn find(&self, body: Option<Entity>) -> Result<(Option<BallHandle>, Stance), Unfit> {
        let Some(body) = body else { return Ok(default()) };
        let (in_solver, state, angle) = self.all.get(body).map_err(|_| {
            if self.entities.contains_spawned(body) {
                Unfit::NotABody(body)
            } else {
                Unfit::Missing(body)
            }
        })?;
        let angle = angle.as_deref().cloned().unwrap_or_default();
        Ok((Some(in_solver.handle), Stance { position: state.position, angle }))
    }
}

/// It runs once the solver has just the bodies that are in play.
pub(super) fn hand_in(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    mut joints: Query<
        (Entity, &Serial, &mut Joint, &mut JointInSolver),
        (Without<Parked>, Without<Broken>),
    >,
    bodies: Bodies,
    reshaped: Query<(), Changed<crate::components::block::Form>>,
    (mut seen, mut round): (Local<Vec<bool>>, Local<u64>),
    mut faults: Faults,
) {
    let Simulation { world, asked, .. } = &mut *simulation;
    faults.begin_tick();
    if joints.is_empty() && world.joint_count() == 0 {
        return;
    }
    let any_reshaped = !reshaped.is_empty();
    let are_steady = world.joints_are_steady();
    let last_round = Some(*round);
    *round += 1;
    let mut count = 0;
    seen.clear();
    threads::each(&mut joints, |(entity, serial, mut joint, mut in_solver)| {
        let in_solver = in_solver.bypass_change_detection();
        let is_known = are_steady && in_solver.round == last_round
            || world.joint_is_whole(in_solver.handle)
                && joint.bodies().zip(in_solver.bodies).all(|(_, body)| world.contains(body));
        if !is_known || joint.is_changed() || any_reshaped || !asked.joints_hold {
            let id = serial.id(entity, Kind::Joint, 0);
            match tell(
                world,
                (id, &mut joint, in_solver),
                &bodies,
                asked.joints_hold,
                &mut commands,
            ) {
                Ok(true) => {}
                Ok(false) => return,
                Err(fault @ Unfit::Missing(_)) => {
                    if !joint.has_had_bodies.0 {
                        faults.report("Joint", entity, fault);
                    }
                    return dismiss(entity, &mut commands);
                }
                Err(fault) => return faults.report("Joint", entity, fault),
            }
        }
        let index = in_solver.handle.index();
        if seen.len() <= index {
            seen.resize(index + 1, false);
        }
        seen[index] = true;
        in_solver.round = Some(*round);
        count += 1;
    });
    if count < world.joint_count() {
        let absent = world.joint_handles().filter(|handle| seen.get(handle.index()) != Some(&true));
        Vec::from_iter(absent).into_iter().for_each(|handle| _ = world.remove_joint(handle));
    }
}

/// Says whether it is in play.
#[inline(never)]
fn tell(
    world: &mut core::World,
    (id, joint, in_solver): (core::Id, &mut Mut<Joint>, &mut JointInSolver),
    bodies: &Bodies,
    holds: bool,
    commands: &mut Commands,
) -> Result<bool, Unfit> {
    let (body, one) = bodies.find(joint.a.body)?;
    let (other, another) = bodies.find(joint.b.body)?;
    let body = body.ok_or(Unfit::NoBody)?;
    joint.bypass_change_detection().has_had_bodies.0 = true;
    // A body that is parked or at fault is waited for.
    if ![body].into_iter().chain(other).all(|body| world.contains(body)) {
        return Ok(false);
    }
    let fitted = joint.fitted([&one, &another]);
    let new = fitted.to_core([&one, &another], (body, other)).with_id(id);
    new.check()?;
    joint.set_if_neq(fitted);
    for body in
        joint.bodies().filter(|&body| bodies.all.get(body).is_ok_and(|(.., angle)| angle.is_none()))
    {
        commands.entity(body).try_insert(Angle::default());
        // It has been turning all along, but from now on that counts.
        world.set_angle(bodies.find(Some(body))?.0.unwrap_or_default(), 0.0)?;
    }
    if holds {
        in_solver.bodies = [body, other.unwrap_or_default()];
        match world.joint(in_solver.handle) {
            Some(_) => world.set_joint(in_solver.handle, &new)?,
            None => in_solver.handle = world.insert_joint(&new)?,
        }
    }
    Ok(holds)
}

/// A game may have put the joint on one of its own bodies, which must stay.
fn dismiss(joint: Entity, commands: &mut Commands) {
    commands.entity(joint).queue_silenced(|mut entity: EntityWorldMut| {
        if entity.contains::<BodyState>() {
            entity.remove::<(Joint, JointLoad)>();
        } else {
            entity.despawn();
        }
    });
}

pub(super) fn hand_in_angles(
    mut simulation: ResMut<Simulation>,
    mut balls: Query<(&mut InSolver, Ref<Angle>), With<Ball>>,
    ticks: SystemChangeTick,
) {
    threads::each(&mut balls, |(mut ball, angle)| {
        let is_rebuilt = std::mem::take(&mut ball.bypass_change_detection().is_rebuilt);
        if is_rebuilt || angle.last_changed().is_newer_than(simulation.written, ticks.this_run()) {
            // It fails only for a ball that is out of play.
            let _ = simulation.set_angle(ball.handle, angle.radians);
        }
    });
}

pub(super) fn write(
    mut commands: Commands,
    simulation: Res<Simulation>,
    mut joints: Query<(Entity, &JointInSolver, &mut JointLoad)>,
    mut balls: Query<(&InSolver, &mut Angle), With<Ball>>,
    mut faults: Faults,
) {
    faults.begin_tick();
    for (ball, mut angle) in &mut balls {
        if let Some(radians) =
            simulation.angle(ball.handle).filter(|&radians| radians != angle.radians)
        {
            angle.radians = radians;
        }
    }
    threads::each(&mut joints, |(_, joint, mut load)| {
        let borne = simulation.joint_load(joint.handle).unwrap_or_default();
        load.set_if_neq(JointLoad { force: borne.force as f32, torque: borne.torque as f32 });
    });
    if !simulation.joints_are_steady() {
        for (entity, ..) in
            joints.iter().filter(|(_, joint, _)| simulation.is_contradictory(joint.handle))
        {
            faults.report("Joint", entity, core::Fault::Contradictory);
        }
    }
    for breakage in &simulation.report().broken {
        commands.entity(owner(breakage.ids[0])).try_insert(Broken);
    }
}
