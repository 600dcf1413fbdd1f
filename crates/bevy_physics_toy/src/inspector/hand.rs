//! The tools: selecting, carrying, throwing, adding and deleting.

use super::{
    Gesture, Inspector, Tab, overlays, picking,
    pull::{self, Pull},
    stage::Stage,
};
use crate::{
    behaviours::{AirDrag, Lifespan},
    common::serial::in_order,
    components::{
        Arena, Ball, Ghost, Mass, Paint, Parked, Surface, Velocity, Wall, WallPaint, pose::Pose,
    },
    schedule::{PhysicsClock, PhysicsSystems, PhysicsTick, stages::BeforeTick},
};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, CursorIcon};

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
    /// Drags a ball or a wall, and throws a ball. It pulls a block or a jointed ball by a force.
    /// Anywhere else it is as [`Tool::Play`].
    Grab,
    /// Adds a ball like the selected one. A drag launches it.
    Ball,
    /// Draws a wall.
    Wall,
    /// Despawns the bodies, joints and walls that it passes over. A click also opens a side of an arena.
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
    /// Whether the press that is down is kept from the game.
    has_press: bool,
}

/// From a press to its release.
struct Stroke {
    tool: Tool,
    /// What a click would select.
    target: Option<Entity>,
    /// From the pointer to the target's origin, if a drag would carry it.
    grip: Option<Vec2>,
    pull: Option<Pull>,
    from: Vec2,
    to: Vec2,
    /// The pointer's, in lengths.
    reach: f32,
    is_click: bool,
    /// Where the pointer was in each recent frame, and when.
    path: Vec<(f64, Vec2)>,
}

#[derive(Clone, Copy)]
struct Carried {
    entity: Entity,
    goal: Vec2,
    /// As it was picked up.
    velocity: Vec2,
    /// With none, it is put at its goal.
    pull: Option<Pull>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Hand>().add_systems(BeforeTick, hold_body).add_systems(
        PhysicsTick,
        sweep_wall.after(PhysicsSystems::Launch).before(PhysicsSystems::Contacts),
    );
}

/// Returns the gestures that are the game's.
pub(super) fn follow(mut gestures: Vec<Gesture>, world: &mut World, stage: &Stage) -> Vec<Gesture> {
    let now = stage.painter.ctx().input(|input| input.time);
    world.resource_scope(|world, mut hand: Mut<Hand>| {
        gestures.retain(|&gesture| match gesture {
            Gesture::Press { at, .. } => {
                hand.press(at, world, stage);
                !hand.has_press
            }
            Gesture::Move { to } => {
                hand.drag(to, world);
                !hand.has_press
            }
            Gesture::Release { at } => {
                hand.drag(at, world);
                hand.release(now, world, stage);
                !std::mem::take(&mut hand.has_press)
            }
            Gesture::Cancel => {
                hand.stroke = None;
                hand.put_down(None, world);
                !std::mem::take(&mut hand.has_press)
            }
        });
        if let Some(stroke) = &mut hand.stroke {
            let stale = stroke.path.partition_point(|&(time, _)| now - time >= SWING_SECONDS);
            stroke.path.drain(..stale.saturating_sub(1));
            stroke.path.push((now, stroke.to));
            stroke.preview(stage);
        }
        hand.carried.inspect(|carried| carried.place(world));
        if let Some((body, pull)) =
            hand.carried.and_then(|carried| Some((carried.entity, carried.pull?)))
        {
            pull.draw(world, body, stage);
        }
    });
    gestures
}

impl Hand {
    /// Forgets the bodies of a scene that has gone.
    pub fn empty(&mut self) {
        *self = Self { has_press: self.has_press, ..default() };
    }

    /// It changes nothing yet, since it may turn out to be a click.
    fn press(&mut self, at: Vec2, world: &World, stage: &Stage) {
        let tool = world.resource::<Inspector>().tool;
        let reach = stage.reach(at);
        let target = picking::anything_at(world, at, reach);
        let grip = target.filter(|_| tool == Tool::Grab).and_then(|body| grip(body, at, world));
        let pull = grip
            .and(target)
            .and_then(|body| Pull::of(world, body, at, stage.size_at(at).max_element()));
        let path = Vec::new();
        *self = Self {
            stroke: Some(Stroke {
                tool,
                target,
                grip,
                pull,
                from: at,
                to: at,
                reach,
                is_click: true,
                path,
            }),
            has_press: grip.is_some() || !matches!(tool, Tool::Play | Tool::Grab),
            ..default()
        };
    }

    fn drag(&mut self, to: Vec2, world: &mut World) {
        let Some(stroke) = &mut self.stroke else { return };
        stroke.to = to;
        stroke.is_click &= stroke.from.distance(to) <= stroke.reach;
        if stroke.is_click {
            return;
        }
        if let Some((entity, grip)) = stroke.target.zip(stroke.grip) {
            let velocity = match self.carried {
                Some(carried) => carried.velocity,
                None => world.get::<Velocity>(entity).map_or(Vec2::ZERO, |velocity| velocity.0),
            };
            let pull = stroke.pull.map(|pull| Pull { goal: to, ..pull });
            self.carried = Some(Carried { entity, goal: to + grip, velocity, pull });
        }
        if stroke.tool == Tool::Delete {
            let first =
                stroke.target.take().and(picking::body_at(world, stroke.from, stroke.reach));
            for doomed in first.into_iter().chain(picking::body_at(world, to, stroke.reach)) {
                let _ = world.try_despawn(doomed);
            }
        }
    }

    fn release(&mut self, now: f64, world: &mut World, stage: &Stage) {
        let Some(stroke) = self.stroke.take() else { return };
        match stroke.tool {
            Tool::Ball => add_ball(&stroke, world, stage),
            Tool::Wall if !stroke.is_click => add_wall(&stroke, world, stage),
            Tool::Delete if stroke.is_click => delete(&stroke, world),
            Tool::Play | Tool::Grab if stroke.is_click => select(&stroke, world),
            Tool::Grab => self.put_down(Some(stroke.swing(now)), world),
            _ => {}
        }
    }

    /// A ball that is not thrown gets back the velocity that it had.
    fn put_down(&mut self, throw: Option<Vec2>, world: &mut World) {
        let Some(carried) = self.carried else { return };
        let is_paused = world.resource::<PhysicsClock>().is_paused();
        carried.place(world);
        if carried.pull.is_some() {
            // It flies on as the pull has left it.
        } else if world.get::<Ball>(carried.entity).is_some() {
            let velocity = throw.filter(|_| !is_paused).unwrap_or(carried.velocity);
            world.entity_mut(carried.entity).insert(Velocity(velocity));
        } else if !is_paused {
            self.coast = Some(SWING_SECONDS);
            return;
        }
        self.carried = None;
    }
}

fn select(click: &Stroke, world: &mut World) {
    let before = world.resource::<Inspector>().selected;
    let underneath = before.and_then(|ball| picking::ball_after(world, ball, click.from));
    let mut inspector = world.resource_mut::<Inspector>();
    inspector.selected = underneath.or(click.target);
    if inspector.selected.is_some() && inspector.follows_clicks {
        inspector.tab = Tab::Body;
    }
}

/// A click takes only what was pressed on: not what lies behind it, nor an arena's other sides.
fn delete(click: &Stroke, world: &mut World) {
    let Some(target) = click.target else { return };
    if let Some((side, _)) = picking::nearest_side(world, target, click.from)
        && let Some(arena) = world.get_mut::<Arena>(target).map(Mut::into_inner)
    {
        *[&mut arena.left, &mut arena.right, &mut arena.bottom, &mut arena.top][side] = None;
    } else {
        let _ = world.try_despawn(target);
    }
}

/// From a point to the origin of a body, if the body can be carried.
fn grip(body: Entity, at: Vec2, world: &World) -> Option<Vec2> {
    let body = world.entity(body);
    // A click on a shower of sparks is meant for the sky behind it.
    let is_fleeting = body.contains::<Lifespan>() && !world.resource::<PhysicsClock>().is_paused();
    let can_move = body.contains::<Velocity>() && !body.contains::<ChildOf>();
    let origin = body.get::<Transform>()?.translation.truncate();
    (can_move && !is_fleeting).then_some(origin - at)
}

impl Stroke {
    fn swing(&self, now: f64) -> Vec2 {
        let old_enough = self.path.iter().rfind(|&&(time, _)| now - time >= SWING_SECONDS);
        let (time, from) = old_enough.or(self.path.first()).copied().unwrap_or((now, self.from));
        (self.to - from) / (now - time).max(SWING_SECONDS) as f32
    }

    fn preview(&self, stage: &Stage) {
        let line = egui::Stroke::new(2.0, Color32::WHITE);
        match self.tool {
            Tool::Ball => {
                if let Some(from) = stage.to_screen(self.from) {
                    stage.painter.circle_filled(from, 4.0, line.color);
                }
                overlays::arrow(stage, [self.from, self.to], line.color);
            }
            Tool::Wall => stage.line([self.from, self.to], line),
            _ => {}
        }
    }
}

impl Carried {
    /// Puts a ball at its goal, and a wall too if no tick will take it there.
    fn place(&self, world: &mut World) {
        let is_paused = world.resource::<PhysicsClock>().is_paused();
        let Ok(entity) = world.get_entity(self.entity) else { return };
        let mut goal = self.goal;
        if self.pull.is_some() {
            let Some(allowed) = pull::within_reach(world, self.entity, goal).filter(|_| is_paused)
            else {
                return;
            };
            goal = allowed;
        } else if let Some(ball) = entity.get::<Ball>() {
            goal = inside_an_arena(world, goal, ball.radius);
            world.entity_mut(self.entity).insert(Velocity::default());
        } else if !is_paused {
            return;
        }
        if let Some(mut transform) = world.get_mut::<Transform>(self.entity) {
            transform.translation = goal.extend(transform.translation.z);
        }
    }
}

/// The nearest place to `goal` at which a ball is inside an arena, if there is any arena.
fn inside_an_arena(world: &World, goal: Vec2, radius: f32) -> Vec2 {
    let arenas = picking::all::<Arena>(world);
    let in_play = arenas.iter().filter(|(entity, _)| !entity.contains::<Parked>());
    let places = in_play.map(|(entity, arena)| {
        let to_world = picking::placement(world, entity.id());
        let normals_to_world = to_world.matrix2.inverse().transpose();
        let mut place = goal;
        for (_, corner, outward) in arena.sides().into_iter().filter(|(side, ..)| side.is_some()) {
            let outward = (normals_to_world * outward).normalize_or_zero();
            let beyond = outward.dot(place - to_world.transform_point2(corner)) + radius;
            place -= outward * beyond.max(0.0);
        }
        place
    });
    places.min_by(|one, other| one.distance(goal).total_cmp(&other.distance(goal))).unwrap_or(goal)
}

fn hold_body(world: &mut World) {
    let Some(carried) = world.resource::<Hand>().carried else { return };
    match carried.pull {
        Some(pull) => _ = pull.apply(world, carried.entity),
        None => carried.place(world),
    }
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

fn add_wall(stroke: &Stroke, world: &mut World, stage: &Stage) {
    let middle = stroke.from.midpoint(stroke.to);
    let half = stroke.to - middle;
    let place = Transform::from_translation(middle.extend(0.0));
    world.spawn((Wall::new(-half, half), place, WallPaint::plain(stage.size_at(middle))));
}

/// It takes after the selected ball, or else the first solid one.
fn add_ball(stroke: &Stroke, world: &mut World, stage: &Stage) {
    let balls = in_order::<Ball>(world);
    let selected =
        balls.iter().find(|ball| Some(ball.id()) == world.resource::<Inspector>().selected);
    let model = selected.or_else(|| balls.iter().find(|ball| !ball.contains::<Ghost>()));
    let ball = model
        .and_then(|ball| ball.get().copied())
        .unwrap_or(Ball::new(stage.size_at(stroke.from).min_element() / 30.0));
    let mass = model.and_then(|ball| ball.get::<Mass>().copied());
    let surface = model.and_then(|ball| ball.get::<Surface>().copied()).unwrap_or_default();
    let drag = model.and_then(|ball| ball.get::<AirDrag>().copied()).unwrap_or_default();
    let paint = Paint::solid(Paint::nth_color(balls.len()));
    let velocity =
        if stroke.is_click { Vec2::ZERO } else { (stroke.to - stroke.from) / LAUNCH_SECONDS };
    let place = Transform::from_translation(stroke.from.extend(0.0));
    let mut entity = world.spawn((ball, surface, drag, paint, place, Velocity(velocity)));
    if let Some(mass) = mass {
        entity.insert(mass);
    }
}
