//! Arrows, contacts, trails and the selection, drawn over the scene.

use super::{Inspector, Tab, picking, stage::Stage};
use crate::{
    common::serial::owner,
    components::{
        Angle, Ball, Block, BodyState, Bulk, Forces, Velocity, Wall, contact::InSolver,
        trail::TrailPath,
    },
    pipeline::step::Simulation,
    scene::sheet,
    schedule::{PhysicsClock, PhysicsSystems, PhysicsTick},
};
use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_egui::egui::{self, Color32, Stroke};

/// Each overlay marks at most this many things.
const MOST_MARKS: usize = 3000;
const MOST_TRAILS: usize = 300;

/// A velocity's arrow covers this many seconds of travel.
pub(super) const ARROW_SECONDS: f32 = 0.25;

/// The length of the strongest force's arrow, in points.
const LONGEST_FORCE: f32 = 70.0;

/// How long a trail lasts, and the mark of a hit, in simulated seconds.
const TRAIL_SECONDS: f32 = 3.0;
const HIT_SECONDS: f64 = 0.4;

pub(super) const VELOCITY: Color32 = Color32::from_rgb(110, 235, 130);
const PULL: Color32 = Color32::from_rgb(255, 100, 90);
const DRAG: Color32 = Color32::from_rgb(100, 190, 255);
const CONTACT: Color32 = Color32::from_rgb(255, 235, 120);
const TRAIL: Color32 = Color32::from_rgba_premultiplied(130, 130, 130, 130);

/// What the inspector draws over the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlays {
    /// An arrow for each body's velocity.
    pub velocity: bool,
    /// Arrows for each body's drag, and for the sum of its other [`Forces`].
    pub forces: bool,
    /// Resting contacts, and recent hits.
    pub contacts: bool,
    /// Each body's recent path.
    pub trails: bool,
    /// Squares, and a bar that says how long they are.
    pub scale: bool,
}

impl Overlays {
    /// As an experiment keeps them.
    pub(super) fn shown(self) -> sheet::Overlays {
        let Self { velocity, forces, contacts, trails, .. } = self;
        sheet::Overlays { velocity, forces, contacts, trails }
    }

    pub(super) fn show(&mut self, shown: &sheet::Overlays) {
        let sheet::Overlays { velocity, forces, contacts, trails } = *shown;
        *self = Self { velocity, forces, contacts, trails, ..*self };
    }
}

/// What a tick would otherwise leave no trace of.
#[derive(Resource, Default)]
pub(super) struct Records {
    /// What acted on each ball in the last tick.
    forces: Vec<(Entity, Forces)>,
    /// It falls slowly, so that the arrows' scale holds steady.
    strongest: f32,
    /// When and where.
    hits: Vec<(f64, Vec2)>,
    trails: EntityHashMap<TrailPath>,
}

pub(super) fn plugin(app: &mut App) {
    let is_wanted = |inspector: Res<Inspector>| {
        let Overlays { forces, contacts, trails, .. } = inspector.overlays;
        inspector.open || forces || contacts || trails
    };
    let records = (
        record_forces.after(PhysicsSystems::Forces).before(PhysicsSystems::Contacts),
        (record_hits, record_trails).after(PhysicsSystems::Report),
    );
    app.init_resource::<Records>().add_systems(PhysicsTick, records.run_if(is_wanted));
}

/// Runs even while the overlay is off, so that it can be switched on in a pause.
fn record_forces(
    mut records: ResMut<Records>,
    balls: Query<(Entity, Bulk, &Forces, &InSolver, &Velocity)>,
    simulation: Res<Simulation>,
    time: Res<Time>,
) {
    records.forces.clear();
    records.strongest *= 1.0 - (0.2 * time.delta_secs()).min(1.0);
    for (entity, bulk, forces, in_solver, velocity) in balls.iter().take(MOST_MARKS) {
        let gravity = simulation.asked.gravity.as_vec2() * in_solver.asked.gravity_scale;
        let forces = &Forces { acceleration: forces.acceleration + gravity, ..*forces };
        let [pull, drag] = pull_and_drag(forces, bulk.mass() as f32, velocity.0);
        if (pull + drag).length().is_finite() {
            records.forces.push((entity, *forces));
            records.strongest = records.strongest.max(pull.length()).max(drag.length());
        }
    }
}

fn pull_and_drag(forces: &Forces, mass: f32, velocity: Vec2) -> [Vec2; 2] {
    let slowing = forces.linear_drag + forces.quadratic_drag * velocity.length();
    [forces.acceleration * mass + forces.force, -velocity * mass * slowing]
}

fn record_hits(
    mut records: ResMut<Records>,
    simulation: Res<Simulation>,
    clock: Res<PhysicsClock>,
) {
    let now = clock.seconds();
    records.hits.retain(|(time, _)| (now - HIT_SECONDS..now).contains(time));
    let room = MOST_MARKS.saturating_sub(records.hits.len());
    records.hits.extend(
        simulation.report().impacts.iter().take(room).map(|impact| (now, impact.point.as_vec2())),
    );
}

fn record_trails(
    mut records: ResMut<Records>,
    balls: Query<(Entity, &BodyState)>,
    (inspector, clock, time): (Res<Inspector>, Res<PhysicsClock>, Res<Time>),
) {
    records.trails.retain(|&ball, _| inspector.overlays.trails && balls.contains(ball));
    for (ball, state) in balls.iter().take(if inspector.overlays.trails { MOST_TRAILS } else { 0 })
    {
        let now = clock.seconds();
        records.trails.entry(ball).or_default().record(
            state,
            now - time.delta_secs_f64(),
            now,
            TRAIL_SECONDS,
        );
    }
    if records.trails.len() > 2 * MOST_TRAILS {
        records.trails.clear();
    }
}

pub(super) fn draw(world: &World, stage: &Stage) {
    let inspector = world.resource::<Inspector>();
    let Overlays { velocity, forces, contacts, trails, .. } = inspector.overlays;
    let wanted: [(bool, fn(&World, &Stage)); 4] = [
        (trails, draw_trails),
        (contacts, draw_contacts),
        (forces, draw_forces),
        (velocity, draw_velocities),
    ];
    wanted.iter().filter(|(on, _)| *on).for_each(|(_, draw)| draw(world, stage));
    if inspector.is_lab {
        return draw_sources(world, stage, inspector.selected);
    }
    if inspector.open && inspector.tab == Tab::Body {
        draw_sources(world, stage, inspector.selected);
    }
    let shows_selection =
        inspector.open && (inspector.follows_clicks || inspector.tab == Tab::Body);
    if let Some(selected) = inspector.selected.filter(|_| shows_selection) {
        draw_selection(world, stage, selected);
    }
}

fn draw_sources(world: &World, stage: &Stage, selected: Option<Entity>) {
    for (source, at) in picking::sources(world) {
        let Some(centre) = stage.to_screen(at) else { continue };
        let color = if Some(source) == selected { Color32::WHITE } else { Color32::ORANGE };
        let square = egui::Rect::from_center_size(centre, egui::Vec2::splat(16.0));
        stage.painter.rect_stroke(square, 2.0, (2.0, color), egui::StrokeKind::Middle);
    }
}

pub(super) fn centre_of(world: &World, ball: Entity) -> Option<Vec2> {
    world.get::<BodyState>(ball)?;
    let own = world
        .get::<Block>(ball)
        .and(world.get::<Angle>(ball))
        .map_or(Vec2::ZERO, |angle| angle.centre.as_vec2());
    Some(picking::placement(world, ball).transform_point2(own)).filter(|centre| centre.is_finite())
}

fn draw_velocities(world: &World, stage: &Stage) {
    for (entity, _) in picking::all::<BodyState>(world).into_iter().take(MOST_MARKS) {
        if let Some(centre) = centre_of(world, entity.id())
            && let Some(velocity) = entity.get::<Velocity>()
        {
            arrow(stage, [centre, centre + velocity.0 * ARROW_SECONDS], VELOCITY);
        }
    }
}

fn draw_forces(world: &World, stage: &Stage) {
    let records = world.resource::<Records>();
    for &(ball, forces) in &records.forces {
        let Some(centre) = centre_of(world, ball) else { continue };
        // With the velocity as it is now, which may have been typed or stepped back in a pause.
        let velocity = world.get::<Velocity>(ball).map_or(Vec2::ZERO, |velocity| velocity.0);
        let mass = world.entity(ball).get_components::<Bulk>().map_or(0.0, |bulk| bulk.mass());
        let forces = pull_and_drag(&forces, mass as f32, velocity);
        let lengths_per_force = LONGEST_FORCE * stage.lengths_per_point(centre) / records.strongest;
        for (force, color) in forces.into_iter().zip([PULL, DRAG]) {
            arrow(stage, [centre, centre + force * lengths_per_force], color);
        }
    }
}

fn draw_contacts(world: &World, stage: &Stage) {
    let simulation = world.resource::<Simulation>();
    let loaded = simulation.contacts().filter(|touch| touch.normal_force > 0.0);
    let heaviest = loaded.clone().map(|touch| touch.normal_force).fold(0.0, f64::max);
    for touch in loaded.take(3 * MOST_MARKS) {
        let [ball, other] = touch.ids.map(owner);
        let (Some(centre), Some(&Ball { radius })) = (centre_of(world, ball), world.get(ball))
        else {
            continue;
        };
        let normal = if touch.with_wall {
            simulation.normal_into(touch.ids[1], centre.into()).map(|normal| normal.as_vec2())
        } else {
            centre_of(world, other).and_then(|other| (other - centre).try_normalize())
        };
        if let Some(normal) = normal {
            let half = radius * 0.15_f32.lerp(1.0, (touch.normal_force / heaviest).sqrt() as f32);
            let ends = [radius - half, radius + half].map(|along| centre + normal * along);
            let is_asleep =
                world.get::<InSolver>(ball).is_some_and(|ball| simulation.is_asleep(ball.handle));
            let opacity = if is_asleep { 0.35 } else { 1.0 };
            stage.line(ends, Stroke::new(2.0, CONTACT.gamma_multiply(opacity)));
        }
    }
    let heaviest = simulation.manifold_forces().map(|(.., force)| force).fold(heaviest, f64::max);
    for (point, normal, force) in simulation.manifold_forces().take(3 * MOST_MARKS) {
        let point = point.as_vec2();
        let half = normal.as_vec2()
            * stage.lengths_per_point(point)
            * 2.0_f32.lerp(12.0, (force / heaviest).sqrt() as f32);
        stage.line([point - half, point + half], Stroke::new(2.0, CONTACT));
    }
    let now = world.resource::<PhysicsClock>().seconds();
    for &(time, point) in world.resource::<Records>().hits.iter().filter(|(time, _)| *time <= now) {
        let age = ((now - time) / HIT_SECONDS).min(1.0) as f32;
        let Some(point) = stage.to_screen(point) else { continue };
        stage.painter.circle_stroke(
            point,
            4.0 + 8.0 * age,
            Stroke::new(1.5, CONTACT.gamma_multiply(1.0 - age)),
        );
    }
}

fn draw_trails(world: &World, stage: &Stage) {
    let now = world.resource::<PhysicsClock>().seconds();
    for (&ball, path) in &world.resource::<Records>().trails {
        let Some(centre) = centre_of(world, ball) else { continue };
        let points = [centre].into_iter().chain(path.past(now).map(|(_, point)| point));
        let mut points: Vec<_> = points.filter_map(|point| stage.to_screen(point)).collect();
        points.dedup_by(|next, kept| next.distance(*kept) < 2.0);
        // One polyline would grow spikes where a bounce folds it back.
        stage.painter.extend(
            points
                .windows(2)
                .map(|ends| egui::Shape::line_segment([ends[0], ends[1]], (1.0, TRAIL))),
        );
    }
}

pub(super) fn draw_selection(world: &World, stage: &Stage, entity: Entity) {
    let line = Stroke::new(2.0, Color32::WHITE);
    let ring = |centre: Vec2, radius: f32| {
        let radius = radius / stage.lengths_per_point(centre) + 4.0;
        if let Some(centre) = stage.to_screen(centre).filter(|_| radius.is_finite()) {
            stage.painter.circle_stroke(centre, radius, line);
        }
    };
    if let Some(ball) = world.get::<Ball>(entity) {
        ring(picking::placement(world, entity).translation, ball.radius);
    }
    for ends in picking::segments(world, entity).take(MOST_MARKS) {
        if ends[0] == ends[1] {
            ring(ends[0], world.get::<Wall>(entity).map_or(0.0, |wall| wall.radius));
        }
        stage.line(ends, line);
    }
}

/// From one point of the world to another. Unlike egui's own, its head does not grow with its length.
pub(super) fn arrow(stage: &Stage, ends: [Vec2; 2], color: Color32) {
    let [Some(from), Some(to)] = ends.map(|end| stage.to_screen(end)) else { return };
    let painter = &stage.painter;
    let span = to - from;
    if !(1.5..f32::INFINITY).contains(&span.length()) {
        return;
    }
    let tip = from + span;
    let head = span.normalized() * span.length().min(8.0);
    painter.line_segment([from, tip - head], Stroke::new(2.0, color));
    let corners = vec![tip, tip - head - 0.5 * head.rot90(), tip - head + 0.5 * head.rot90()];
    // Edged, so that it shows on a ball of any colour.
    painter.add(egui::Shape::convex_polygon(corners, color, Stroke::new(0.6, Color32::BLACK)));
}
