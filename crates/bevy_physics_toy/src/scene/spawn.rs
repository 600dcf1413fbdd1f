//! From a scene to entities.

use super::{PhysicsScene, format};
use crate::{prelude::*, serial::Serial};
use bevy::prelude::*;

const WALL_COLOR: Color = Color::srgb(0.62, 0.67, 0.76);
const STICK_COLOR: Color = Color::srgb(0.45, 0.12, 0.10);

/// The width of walls, as a share of the view.
const WALL_WIDTH: f32 = 0.004;

/// The entities that a scene became.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpawnedScene {
    /// In the scene's order.
    pub balls: Vec<Entity>,
    /// The [`Arena`], if there is one.
    pub arena: Option<Entity>,
    /// The [`CueStick`], already swinging, if there is one.
    pub cue: Option<Entity>,
}

/// Despawns every ball, wall, arena, launcher and cue stick, to make way for another scene.
pub fn despawn_all(world: &mut World) {
    let mut query = world.query_filtered::<Entity, Or<(With<Serial>, With<CueStick>)>>();
    for entity in query.iter(world).collect::<Vec<_>>() {
        // It may have gone already, with its parent.
        let _ = world.try_despawn(entity);
    }
}

impl PhysicsScene {
    /// Spawns the scene, painted, and sets the tick rate, [`Gravity`], [`DragConfig`] and
    /// [`PhysicsRng`] to its own.
    pub fn spawn(&self, world: &mut World) -> SpawnedScene {
        let scene = &self.0;
        world.get_resource_or_init::<Time<Fixed>>().set_timestep_hz(scene.tick_hz);
        world.insert_resource(PhysicsRng::seeded(scene.seed));
        world.insert_resource(Gravity(scene.gravity.into()));
        let fluid_density = scene.fluid_density.unwrap_or(DragConfig::default().fluid_density);
        world.insert_resource(DragConfig { fluid_density });

        let outline = Outline::new(WALL_COLOR, WALL_WIDTH * self.view().size().max_element());
        let arena = scene.arena.as_ref().map(arena).map(|arena| {
            warn_of_balls_outside(&arena, &scene.balls);
            world.spawn((arena, outline)).id()
        });
        for wall in &scene.walls {
            let surface = Surface::new(wall.restitution, wall.friction);
            world.spawn((Wall::new(wall.from.into(), wall.to.into()), surface, outline));
        }
        let balls: Vec<_> = scene
            .balls
            .iter()
            .enumerate()
            .map(|(index, it)| spawn_ball(world, index, it))
            .collect();

        for it in &scene.launchers {
            world.spawn(launcher(it));
        }
        let cue = scene.cue.as_ref().map(|cue| {
            let (sin, cos) = libm::sincos(cue.heading.to_radians());
            let direction = Dir2::from_xy(cos as f32, sin as f32).unwrap_or(Dir2::X);
            let stick = CueStick::aimed(balls[cue.ball], direction, cue.gap, cue.speed).swung();
            world.spawn((stick, Paint::solid(STICK_COLOR))).id()
        });
        SpawnedScene { balls, arena, cue }
    }
}

fn warn_of_balls_outside(arena: &Arena, balls: &[format::Ball]) {
    let pokes_out = |ball: &format::Ball| {
        arena.sides().into_iter().any(|(surface, corner, outward)| {
            // A ball may start as deep in a side as one that rests there.
            surface.is_some()
                && outward.dot(ball.position().as_vec2() - corner) > -0.9 * ball.radius
        })
    };
    let mut outside = (0..balls.len()).filter(|&index| pokes_out(&balls[index]));
    if let Some(first) = outside.next() {
        let others = match outside.count() {
            0 => String::new(),
            more => format!(", like {more} more"),
        };
        warn!("balls[{first}] does not start inside the arena and will be moved{others}");
    }
}

fn spawn_ball(world: &mut World, index: usize, ball: &format::Ball) -> Entity {
    // The golden angle keeps neighbouring hues apart.
    let hue = (index % 1000) as f32 * 137.5 + 20.0;
    let color = ball.color.map_or(Color::hsl(hue % 360.0, 0.75, 0.58), |color| color.0.into());
    let mut entity = world.spawn((
        Ball::new(ball.radius),
        BodyState::exactly(ball.position(), ball.velocity.into()),
        Surface::new(ball.restitution, ball.friction),
        Drag {
            linear: ball.linear_drag,
            quadratic: ball.quadratic_drag,
            coefficient: ball.drag_coefficient,
        },
        Paint { color, glow: ball.rocket.is_some() },
    ));
    insert_some(&mut entity, ball.mass().map(Mass));
    insert_some(&mut entity, ball.gravity_scale.map(GravityScale));
    insert_some(&mut entity, ball.ghost.then_some(Ghost));
    insert_some(&mut entity, ball.lifespan.map(Lifespan::new));
    insert_some(&mut entity, ball.rocket.as_ref().map(rocket));
    insert_some(&mut entity, ball.name.clone().map(Name::new));
    entity.id()
}

fn insert_some(entity: &mut EntityWorldMut, component: Option<impl Component>) {
    if let Some(component) = component {
        entity.insert(component);
    }
}

fn arena(arena: &format::Arena) -> Arena {
    let side = |side: &format::Side| {
        let restitution = side.restitution.unwrap_or(arena.restitution);
        (!side.open).then(|| Surface::new(restitution, side.friction.unwrap_or(arena.friction)))
    };
    Arena {
        bounds: Rect::from_corners(arena.min.into(), arena.max.into()),
        left: side(&arena.left),
        right: side(&arena.right),
        bottom: side(&arena.bottom),
        top: side(&arena.top),
    }
}

fn rocket(rocket: &format::Rocket) -> Rocket {
    let plain = Rocket::new(rocket.sparks, rocket.spark_speed);
    let spark_lifespan = rocket.spark_lifespan.unwrap_or(plain.spark_lifespan);
    Rocket { spark_lifespan, spark_drag: rocket.spark_drag, ..plain }
}

fn launcher(launcher: &format::Launcher) -> Launcher {
    Launcher {
        position: launcher.position.into(),
        velocity: launcher.velocity.into(),
        spread: launcher.spread.into(),
        radius: launcher.radius,
        rocket: rocket(&launcher.rocket),
        interval: launcher.interval,
        countdown: launcher.delay,
    }
}
