//! The tools: selecting, carrying, throwing, adding and deleting.

use super::{Gesture, Inspector, Tab, picking, stage::Stage};
use crate::{
    Ball, Mass, Paint, PhysicsClock, PhysicsSystems, PhysicsTick, Surface, Velocity, WallPaint,
    behaviours::{AirDrag, Arena, Ghost, Lifespan, Tether, Wall},
    clock::BeforeTick,
    pose::Pose,
    serial::in_order,
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, CursorIcon};

/// How far beside a body a press still finds it, and how far it may move and still be a click, in
/// points.
const REACH: f32 = 6.0;

/// A throw has the pointer's mean velocity over about this many seconds. A dragged wall lags by as
/// much, so that a jerk of the pointer is not a blow.
const SWING_SECONDS: f64 = 0.08;

/// A new ball is launched so as to cover the drag in this many seconds.
const LAUNCH_SECONDS: f32 = 0.25;

/// What a press on the scene does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tool {
    /// It is left to the game. A click also selects.
    #[default]
    Play,
    /// Drags a ball or a wall, and throws a ball. Anywhere else it is as [`Tool::Play`].
    Grab,
    /// Adds a ball like the selected one. A drag launches it.
    Ball,
    /// Draws a wall.
    Wall,
    /// Despawns the balls and walls that it passes over.
    Delete,
}

impl Tool {
    pub(super) fn cursor(self) -> Option<CursorIcon> {
        (!matches!(self, Self::Play | Self::Grab)).then_some(CursorIcon::Crosshair)
    }
}

#[derive(Resource, Default)]
pub(super) struct Hand {
    stroke: Option<Stroke>,
    carried: Option<Carried>,
    /// The seconds in which a wall that has been let go will catch up with the pointer.
    coast: Option<f64>,
}

/// From a press to its release.
struct Stroke {
    tool: Tool,
    /// What a click would select.
    target: Option<Entity>,
    from: Vec2,
    to: Vec2,
    is_click: bool,
    /// Where the pointer was in each recent frame, and when.
    path: Vec<(f64, Vec2)>,
}

#[derive(Clone, Copy)]
struct Carried {
    entity: Entity,
    /// From the pointer to its origin.
    grip: Vec2,
    goal: Vec2,
    /// As it was picked up.
    velocity: Vec2,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Hand>().add_systems(BeforeTick, hold_ball).add_systems(
        PhysicsTick,
        sweep_wall.after(PhysicsSystems::Launch).before(PhysicsSystems::Contacts),
    );
}

/// Returns the gestures that are the game's.
pub(super) fn follow(mut gestures: Vec<Gesture>, world: &mut World, stage: &Stage) -> Vec<Gesture> {
    let now = stage.painter.ctx().input(|input| input.time);
    world.resource_scope(|world, mut hand: Mut<Hand>| {
        let reach = REACH / stage.points_per_length();
        gestures.retain(|&gesture| {
            match gesture {
                Gesture::Press { at, .. } => return !hand.press(at, reach, world),
                Gesture::Move { to } => hand.drag(to, reach, world),
                Gesture::Release { at } => {
                    hand.drag(at, reach, world);
                    hand.release(now, world, stage);
                }
            }
            true
        });
        if let Some(stroke) = &mut hand.stroke {
            let stale = stroke.path.partition_point(|&(time, _)| now - time >= SWING_SECONDS);
            stroke.path.drain(..stale.saturating_sub(1));
            stroke.path.push((now, stroke.to));
            stroke.preview(stage);
        }
        hand.carried.inspect(|carried| carried.place(world));
    });
    gestures
}

impl Hand {
    /// Returns whether the press is taken.
    fn press(&mut self, at: Vec2, reach: f32, world: &mut World) -> bool {
        let tool = world.resource::<Inspector>().tool;
        if self.stroke.is_none() {
            self.coast = None;
            let target = picking::anything_at(world, at, reach);
            self.stroke =
                Some(Stroke { tool, target, from: at, to: at, is_click: true, path: Vec::new() });
            self.carried = target
                .filter(|_| tool == Tool::Grab)
                .and_then(|it| Carried::pick_up(it, at, world));
        }
        self.carried.is_some() || !matches!(tool, Tool::Play | Tool::Grab)
    }

    fn drag(&mut self, to: Vec2, reach: f32, world: &mut World) {
        let Some(stroke) = &mut self.stroke else { return };
        stroke.to = to;
        stroke.is_click &= stroke.from.distance(to) <= reach;
        if let Some(carried) = self.carried.as_mut().filter(|_| !stroke.is_click) {
            carried.goal = to + carried.grip;
        }
        if stroke.tool == Tool::Delete {
            // A click takes only what was pressed on, not what lies behind it too.
            let doomed =
                if stroke.is_click { stroke.target } else { picking::body_at(world, to, reach) };
            let _ = doomed.map(|entity| world.try_despawn(entity));
        }
    }

    fn release(&mut self, now: f64, world: &mut World, stage: &Stage) {
        let Some(stroke) = self.stroke.take() else { return };
        let selected = match stroke.tool {
            Tool::Ball => return add_ball(&stroke, world, stage),
            Tool::Wall if !stroke.is_click => {
                let (middle, half) =
                    (stroke.from.midpoint(stroke.to), 0.5 * (stroke.to - stroke.from));
                let place = Transform::from_translation(middle.extend(0.0));
                world.spawn((Wall::new(-half, half), place, WallPaint::plain(stage.size())));
                return;
            }
            Tool::Play | Tool::Grab => {
                let selected = world.resource::<Inspector>().selected;
                selected
                    .and_then(|it| picking::ball_after(world, it, stroke.from))
                    .or(stroke.target)
            }
            _ => return,
        };
        if stroke.is_click {
            let mut inspector = world.resource_mut::<Inspector>();
            inspector.selected = selected;
            if selected.is_some() && inspector.follows_clicks {
                inspector.tab = Tab::Body;
            }
        }
        let is_paused = world.resource::<PhysicsClock>().is_paused();
        if let Some(carried) = self.carried {
            carried.place(world);
            if world.get::<Ball>(carried.entity).is_some() {
                let is_thrown = !(stroke.is_click || is_paused);
                let velocity = if is_thrown { stroke.swing(now) } else { carried.velocity };
                world.entity_mut(carried.entity).insert(Velocity(velocity));
            } else if !is_paused {
                self.coast = Some(SWING_SECONDS);
                return;
            }
        }
        self.carried = None;
    }
}

impl Stroke {
    fn swing(&self, now: f64) -> Vec2 {
        let old_enough = self.path.iter().rfind(|&&(time, _)| now - time >= SWING_SECONDS);
        let (time, from) = old_enough.or(self.path.first()).copied().unwrap_or((now, self.from));
        (self.to - from) / (now - time).max(SWING_SECONDS) as f32
    }

    fn preview(&self, stage: &Stage) {
        let (from, to) = (stage.to_screen(self.from), stage.to_screen(self.to));
        let line = egui::Stroke::new(2.0, Color32::WHITE);
        match self.tool {
            Tool::Ball => {
                stage.painter.circle_filled(from, 4.0, line.color);
                super::overlays::arrow(&stage.painter, from, to - from, line.color);
            }
            Tool::Wall => _ = stage.painter.line_segment([from, to], line),
            _ => {}
        }
    }
}

impl Carried {
    fn pick_up(entity: Entity, at: Vec2, world: &World) -> Option<Self> {
        let it = world.entity(entity);
        // A click on a shower of sparks is meant for the sky behind it.
        let is_fleeting =
            it.contains::<Lifespan>() && !world.resource::<PhysicsClock>().is_paused();
        let (goal, velocity) =
            (it.get::<Transform>()?.translation.truncate(), it.get::<Velocity>()?.0);
        (!is_fleeting && !it.contains::<ChildOf>()).then_some(Self {
            entity,
            grip: goal - at,
            goal,
            velocity,
        })
    }

    /// Puts a ball at its goal, and a wall too if no tick will take it there.
    fn place(&self, world: &mut World) {
        let is_paused = world.resource::<PhysicsClock>().is_paused();
        let arena = picking::all::<Arena>(world).first().map(|(_, arena)| **arena);
        let Ok(mut entity) = world.get_entity_mut(self.entity) else { return };
        let mut goal = self.goal;
        if let Some(&ball) = entity.get::<Ball>() {
            if let Some(tether) = entity.get::<Tether>() {
                goal =
                    tether.anchor + (goal - tether.anchor).clamp_length_max(tether.length.max(0.0));
            }
            for (_, corner, outward) in
                arena.iter().flat_map(Arena::sides).filter(|(side, ..)| side.is_some())
            {
                goal -= outward * (outward.dot(goal - corner) + ball.radius).max(0.0);
            }
            entity.insert(Velocity::default());
        } else if !is_paused {
            return;
        }
        if let Some(mut transform) = entity.get_mut::<Transform>() {
            transform.translation = goal.extend(transform.translation.z);
        }
    }
}

fn hold_ball(world: &mut World) {
    world.resource::<Hand>().carried.inspect(|carried| carried.place(world));
}

/// A dragged wall travels, so that it pushes balls aside instead of swallowing them.
fn sweep_wall(mut hand: ResMut<Hand>, mut walls: Query<&mut Pose>, time: Res<Time>) {
    let Some(carried) = hand.carried else { return };
    let Ok(mut pose) = walls.get_mut(carried.entity) else { return };
    let (seconds, spin) = (time.delta_secs_f64(), pose.motion.map_or(0.0, |(_, spin)| spin));
    let to_go = carried.goal.as_dvec2() - pose.start(Vec3::ONE).translation;
    let coast = hand.coast.map(|left| (left - seconds).max(0.0));
    pose.set_motion(to_go / hand.coast.unwrap_or(SWING_SECONDS).max(seconds), spin, seconds);
    (hand.carried, hand.coast) =
        if coast == Some(0.0) { (None, None) } else { (hand.carried, coast) };
}

/// It takes after the selected ball, or else the first solid one.
fn add_ball(stroke: &Stroke, world: &mut World, stage: &Stage) {
    let balls = in_order::<Ball>(world);
    let selected = balls.iter().find(|it| Some(it.id()) == world.resource::<Inspector>().selected);
    let model = selected.or_else(|| balls.iter().find(|it| !it.contains::<Ghost>()));
    let ball = model
        .and_then(|it| it.get().copied())
        .unwrap_or(Ball::new(stage.size().min_element() / 30.0));
    let mass = model.and_then(|it| it.get::<Mass>().copied());
    let surface = model.and_then(|it| it.get::<Surface>().copied()).unwrap_or_default();
    let drag = model.and_then(|it| it.get::<AirDrag>().copied()).unwrap_or_default();
    let paint = Paint::solid(Paint::nth_color(balls.len()));
    let velocity =
        if stroke.is_click { Vec2::ZERO } else { (stroke.to - stroke.from) / LAUNCH_SECONDS };
    let place = Transform::from_translation(stroke.from.extend(0.0));
    let mut entity = world.spawn((ball, surface, drag, paint, place, Velocity(velocity)));
    if let Some(mass) = mass {
        entity.insert(mass);
    }
}
