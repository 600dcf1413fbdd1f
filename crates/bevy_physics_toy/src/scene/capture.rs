//! From entities to a scene.

use super::{
    PhysicsScene, RunningScene, contacts, effects,
    format::{self, Combine, Scene},
    items,
    rules::Hex,
    seats::{Placed, PlacedBox, saved_frame},
};
use crate::{
    behaviours::{
        AirDrag, Blast, Cloth, Deceleration, DragConfig, Emitter, Formula, Gravity, GravityScale,
        Launcher, Lifespan, LifespanConfig, Liquid, Mirrors, RandomWalk, Rocket, Seek, SpeedCap,
        Strike, Tether, Tilt, VelocityField, arena::HeldBy,
    },
    common::serial::in_order,
    components::{
        Arena, Ball, BodyState, Chain, Cling, CueStick, CueStroke, Cushion, Forces, Ghost, Layers,
        Mass, Paint, Parked, Polyline, Roll, Sensor, ShowSpin, Surface, Trail, Wall, WallPaint,
        Wrap, frames::Frame, rest::Stillness,
    },
    particles::{Effect, space::Space},
    registry::Behaviours,
    state::PhysicsRng,
};
use bevy::prelude::*;
use std::sync::Arc;

impl PhysicsScene {
    /// The world as it is now. When opened, it carries on to the same bits.
    ///
    /// It keeps the [`RunningScene`]'s title, view and materials, but not a game's own components.
    /// A parent that is not a wall is not kept either: its children are saved where it has put them.
    pub fn capture(world: &World) -> Self {
        let running = world.get_resource::<RunningScene>();
        let mut scene = running.map_or_else(default, |running| kept_from(running.scene()));
        capture_settings(world, &mut scene);
        let mut arenas = list(world, |entity, it| arena(world, entity, it)).into_iter();
        scene.arena = arenas.next();
        scene.arenas = arenas.collect();
        scene.walls = list(world, |entity, it| wall(Placed::of(world, entity), entity, it));
        scene.shapes = list(world, |entity, it| shape(Placed::of(world, entity), entity, it));
        scene.liquids = list(world, |entity, it| liquid(world, entity, it));
        let arenas = in_order::<Arena>(world);
        scene.balls = list(world, |entity, it| ball(world, &arenas, entity, it));
        let space = |entity: EntityRef| Space::new(saved_frame(world, entity));
        scene.blasts = list(world, |entity, local: &Blast| blast(&local.placed(space(entity))));
        scene.launchers =
            list(world, |entity, local: &Launcher| launcher(entity, &local.placed(space(entity))));
        scene.emitters =
            list(world, |entity, local: &Emitter| emitter(entity, &local.placed(space(entity))));
        scene.effects = list(world, |entity, local: &Effect| {
            effects::capture(entity, &local.placed(space(entity)))
        });
        effects::capture_links(world, &mut scene);
        let mut cues = cues(world, running).into_iter();
        scene.cue = cues.next();
        scene.cues = cues.collect();
        items::capture(world, &mut scene);
        contacts::capture(world, &mut scene);
        Self { seed: scene.seed, content: Arc::new(scene), source: default() }
    }
}

fn kept_from(opened: &PhysicsScene) -> Scene {
    let Scene { title, description, show, materials, .. } = &*opened.content;
    Scene {
        title: title.clone(),
        description: description.clone(),
        show: show.clone(),
        materials: materials.clone(),
        view: Some(opened.view().into()),
        tick_hz: Some(opened.tick_hz()),
        ..default()
    }
}

fn capture_settings(world: &World, scene: &mut Scene) {
    scene.version = Some(PhysicsScene::VERSION);
    if let Some(tick) = world.get_resource::<Time<Fixed>>().map(Time::timestep) {
        // Bevy rounds a tick to nanoseconds, which would turn 60 into 59.999998.
        let unchanged = scene.tick_hz.filter(|&hz| Time::<Fixed>::from_hz(hz).timestep() == tick);
        scene.tick_hz = unchanged.or(Some(1.0 / tick.as_secs_f64()));
    }
    scene.seed = world.get_resource::<PhysicsRng>().map_or(0, PhysicsRng::seed);
    scene.gravity = world.get_resource::<Gravity>().map_or(Vec2::ZERO, |gravity| gravity.0);
    scene.tilt = world
        .get_resource::<Tilt>()
        .map(|it| format::Tilt { degrees: it.degrees, gravity: Some(it.gravity) });
    scene.cloth = world.get_resource::<Cloth>().map(|it| format::Cloth {
        sliding: Some(it.sliding),
        rolling: Some(it.rolling),
        spin_decay: Some(it.spin_decay),
        gravity: Some(it.gravity),
    });
    scene.fluid_density = changed::<DragConfig>(world).map(|it| it.fluid_density);
    scene.ageing_rate = changed::<LifespanConfig>(world).map(|it| it.ageing_rate);
    scene.max_particles = changed::<LifespanConfig>(world).map(|it| it.max_particles);
    let behaviours = world.get_resource::<Behaviours>().into_iter().flat_map(Behaviours::iter);
    scene.off =
        behaviours.filter(|it| !it.is_enabled()).map(|it| it.id().name().to_owned()).collect();
}

fn changed<R: Resource + Default + PartialEq>(world: &World) -> Option<&R> {
    world.get_resource().filter(|&resource| *resource != R::default())
}

fn list<C: Component, T>(world: &World, record: impl Fn(EntityRef, &C) -> T) -> Vec<T> {
    in_order::<C>(world)
        .into_iter()
        .filter_map(|entity| Some(record(entity, entity.get()?)))
        .collect()
}

fn copied<C: Component + Clone + Default>(entity: EntityRef) -> C {
    entity.get().cloned().unwrap_or_default()
}

/// The restitution and the friction, unless they are the defaults.
fn surface(surface: Surface) -> (Option<f32>, Option<f32>) {
    (
        Some(surface.restitution).filter(|&it| it != 1.0),
        Some(surface.friction).filter(|&it| it != 0.0),
    )
}

fn name(entity: EntityRef) -> Option<String> {
    entity.get::<Name>().map(Name::to_string)
}

fn layers(entity: EntityRef) -> Option<format::Layers> {
    entity.get::<Layers>().map(|&it| it.into())
}

fn nose(entity: EntityRef) -> Option<f32> {
    entity.get::<Cushion>().map(|it| it.nose)
}

fn arena(world: &World, entity: EntityRef, it: &Arena) -> format::Arena {
    let PlacedBox { bounds, position, angle, is_flipped } = PlacedBox::of(world, entity, it.bounds);
    let [bottom, top] = if is_flipped { [it.top, it.bottom] } else { [it.bottom, it.top] };
    let [left, right, bottom, top] = [it.left, it.right, bottom, top].map(|side| {
        let (restitution, friction) = surface(side.unwrap_or_default());
        let combine = Combine::of(side.unwrap_or_default());
        format::Side { open: side.is_none(), restitution, friction, combine }
    });
    format::Arena {
        min: bounds.min,
        max: bounds.max,
        position,
        angle,
        left,
        right,
        bottom,
        top,
        nose: nose(entity),
        layers: layers(entity),
        ..default()
    }
}

fn wall(placed: Placed, entity: EntityRef, it: &Wall) -> format::Wall {
    let (restitution, friction) = surface(copied(entity));
    let paint = entity.get::<WallPaint>();
    let across = (it.to - it.from).perp().normalize_or(Vec2::Y);
    format::Wall {
        from: placed.point(it.from),
        to: placed.point(it.to),
        radius: it.radius,
        thickness: it.thickness * (placed.point(across).length() / across.length()),
        position: placed.position,
        angle: placed.angle,
        velocity: placed.velocity,
        turn: placed.turn,
        nose: nose(entity),
        material: None,
        restitution,
        friction,
        combine: Combine::of(copied(entity)),
        ghost: entity.contains::<Ghost>(),
        sensor: entity.contains::<Sensor>(),
        parked: entity.contains::<Parked>(),
        layers: layers(entity),
        one_way: placed.one_way,
        slide_to: placed.slide_to,
        turn_to: placed.turn_to,
        name: name(entity),
        color: paint.map(|paint| Hex(paint.color)),
        width: paint.map(|paint| paint.width),
    }
}

fn shape(placed: Placed, entity: EntityRef, it: &Chain) -> format::Shape {
    let (restitution, friction) = surface(copied(entity));
    let line = |line: &Polyline| format::Line {
        points: line.points.iter().map(|&point| placed.point(point)).collect(),
        open: !line.closed,
    };
    let paint = entity.get::<WallPaint>();
    format::Shape {
        lines: it.lines.iter().filter(|line| line.points.len() > 1).map(line).collect(),
        name: name(entity),
        position: placed.position,
        angle: placed.angle,
        nose: nose(entity),
        scale: placed.scale,
        velocity: placed.velocity,
        turn: placed.turn,
        restitution,
        friction,
        combine: Combine::of(copied(entity)),
        ghost: entity.contains::<Ghost>(),
        sensor: entity.contains::<Sensor>(),
        parked: entity.contains::<Parked>(),
        layers: layers(entity),
        one_way: placed.one_way,
        slide_to: placed.slide_to,
        turn_to: placed.turn_to,
        fill: paint.and_then(|paint| paint.fill.map(Hex)),
        stroke: paint.map(|paint| Hex(paint.color)),
        width: paint.map(|paint| paint.width),
        ..default()
    }
}

fn liquid(world: &World, entity: EntityRef, it: &Liquid) -> format::Liquid {
    let PlacedBox { bounds, position, angle, .. } = PlacedBox::of(world, entity, it.bounds);
    let color = entity.get::<WallPaint>().and_then(|paint| paint.fill.map(Hex));
    format::Liquid { bounds: bounds.into(), density: it.density, color, position, angle }
}

fn blast(&Blast { centre, reach, strength, ignores_mass, mask }: &Blast) -> format::Blast {
    let mask = Some(mask).filter(|&mask| mask != Layers::ALL);
    format::Blast { centre, reach, strength, ignores_mass, mask }
}

fn stroke(it: &CueStroke) -> format::Stroke {
    let CueStroke { direction, speed, tip } = *it;
    format::Stroke { direction: Some(*direction), speed, tip: tip.offset, mass: Some(tip.mass) }
}

fn ball(world: &World, arenas: &[EntityRef], entity: EntityRef, it: &Ball) -> format::Ball {
    let mut state = copied::<BodyState>(entity);
    state.adopt_motion(&copied(entity), &copied(entity));
    state.adopt_position(&copied(entity), &Frame::of(world, entity.id()).unwrap_or_default());
    let held_by = entity.get::<HeldBy>();
    let (restitution, friction) = surface(copied(entity));
    let (drag, paint, lifespan) =
        (copied::<AirDrag>(entity), entity.get::<Paint>(), entity.get::<Lifespan>());
    let rocket = entity.get::<Rocket>().map(|it| Box::new(rocket(it)));
    format::Ball {
        position: state.position,
        radius: it.radius,
        name: name(entity),
        velocity: state.velocity,
        spin: Some(copied::<Roll>(entity).extend(state.spin)).filter(|&spin| spin != default()),
        cling: entity.get::<Cling>().map(|&it| it.into()),
        parked: entity.contains::<Parked>(),
        layers: layers(entity),
        sensor: entity.contains::<Sensor>(),
        show_spin: entity.contains::<ShowSpin>(),
        deceleration: entity.get::<Deceleration>().map(|it| it.0),
        still: copied::<Stillness>(entity).seconds,
        mass: entity.get::<Mass>().map(|it| it.0),
        restitution,
        friction,
        linear_drag: drag.linear,
        quadratic_drag: drag.quadratic,
        drag_coefficient: drag.coefficient,
        gravity_scale: entity.get::<GravityScale>().map(|it| it.0),
        ghost: entity.contains::<Ghost>(),
        mirrors: entity.contains::<Mirrors>(),
        speed_cap: entity.get::<SpeedCap>().map(|it| it.0),
        diffusion: entity.get::<RandomWalk>().map(|it| it.diffusion),
        lifespan: lifespan.map(|it| it.seconds.max(f32::MIN_POSITIVE)),
        age: lifespan.map_or(0.0, |it| it.age),
        strike: entity.get::<Strike>().map(|it| it.0),
        stroke: entity.get().map(stroke).map(Box::new),
        forces: Some(copied::<Forces>(entity))
            .filter(|&forces| forces != default())
            .map(|forces| Box::new(forces.into())),
        arena: held_by.and_then(|held_by| arenas.iter().position(|arena| arena.id() == held_by.0)),
        combine: Combine::of(copied(entity)),
        seek: entity.get::<Seek>().map(|&it| it.into()),
        wrap: entity.get::<Wrap>().map(|&it| it.into()),
        tether: entity
            .get::<Tether>()
            .map(|it| format::Tether { anchor: it.anchor, length: Some(it.length) }),
        field: entity.get::<VelocityField>().map(|&it| Box::new(it.into())),
        formula: entity.get::<Formula>().map(|it| Box::new(formula(it))),
        color: paint.map(|it| Hex(it.color)),
        paint: paint.map(|it| it.style).filter(|&it| it != default() || rocket.is_some()),
        rocket,
        trail: entity
            .get::<Trail>()
            .map(|it| format::Trail { seconds: it.seconds, width: Some(it.width) }),
        ..default()
    }
}

fn formula(it: &Formula) -> format::Formula {
    let (radius, hue) = (it.radius.map(Into::into), it.hue.map(Into::into));
    format::Formula { x: it.x.into(), y: it.y.into(), radius, hue, until: it.until, time: it.time }
}

fn rocket(it: &Rocket) -> format::Rocket {
    let Rocket { sparks, spark_speed, spark_lifespan, spark_drag, spark_trail, burst } = *it;
    format::Rocket {
        sparks,
        spark_speed,
        spark_lifespan: Some(spark_lifespan),
        spark_drag,
        spark_trail,
        burst,
    }
}

fn launcher(entity: EntityRef, it: &Launcher) -> format::Launcher {
    format::Launcher {
        position: it.position,
        velocity: it.velocity,
        radius: it.radius,
        rocket: rocket(&it.rocket),
        spread: it.spread,
        interval: Some(it.interval),
        delay: it.countdown,
        color: it.color.map(Hex),
        effect: None,
        layers: layers(entity),
    }
}

fn emitter(entity: EntityRef, it: &Emitter) -> format::Emitter {
    let (restitution, friction) = surface(it.surface);
    format::Emitter {
        position: it.position,
        velocity: it.velocity,
        radius: it.radius,
        rate: it.rate,
        fan: it.fan,
        speed_spread: it.speed_spread,
        count: it.remaining,
        lifespan: it.lifespan,
        linear_drag: it.drag,
        ghost: it.ghosts,
        material: None,
        restitution,
        friction,
        color: it.paint.map(|paint| Hex(paint.color)),
        paint: it.paint.map(|paint| paint.style).unwrap_or_default(),
        layers: layers(entity),
        owed: it.owed,
        combine: Combine::of(it.surface),
    }
}

/// A scene whose stick has left play gets it back, waiting, so that it can still be played.
fn cues(world: &World, running: Option<&RunningScene>) -> Vec<format::Cue> {
    let balls = in_order::<Ball>(world);
    let index_of = |ball| balls.iter().position(|entity| entity.id() == ball);
    let cue = |stick: &CueStick| {
        Some(format::Cue {
            ball: index_of(stick.ball)?,
            heading: libm::atan2(stick.direction.y.into(), stick.direction.x.into()).to_degrees(),
            gap: stick.gap.max(0.0),
            speed: stick.speed,
            waiting: !stick.swinging,
            tip: stick.tip.map(|tip| tip.offset),
            mass: stick.tip.map(|tip| tip.mass),
        })
    };
    let returned = || {
        let opened = running?.scene().content.cue.as_ref()?;
        let ball = index_of(running?.spawned().balls[opened.ball])?;
        Some(format::Cue { ball, waiting: true, ..opened.clone() })
    };
    let sticks: Vec<_> = list(world, |_, stick| cue(stick)).into_iter().flatten().collect();
    if sticks.is_empty() { returned().into_iter().collect() } else { sticks }
}
