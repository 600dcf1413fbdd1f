//! From entities to a scene.

use super::{
    PhysicsScene, RunningScene, contacts, effects,
    format::{self, Scene},
    rules::Hex,
};
use crate::{particles::source::Space, pose::Pose, prelude::*, rest::Stillness, serial::in_order};
use bevy::{math::DVec2, prelude::*};
use std::sync::Arc;

impl PhysicsScene {
    /// The world as it is now. When opened, it carries on to the same bits.
    ///
    /// It keeps the [`RunningScene`]'s title, view and materials, but not a game's own components,
    /// parents, or a second arena or cue stick.
    pub fn capture(world: &World) -> Self {
        let running = world.get_resource::<RunningScene>();
        let mut scene = running.map_or_else(default, |running| kept_from(running.scene()));
        capture_settings(world, &mut scene);
        scene.arena = list::<Arena, _>(world, arena).into_iter().next();
        scene.walls = list(world, wall);
        scene.shapes = list(world, shape);
        scene.liquids = list(world, liquid);
        scene.balls = list(world, ball);
        let space = |entity: EntityRef| Space::of(world, entity.id());
        scene.launchers = list(world, |entity, local: &Launcher| {
            launcher(entity, &local.in_world(space(entity)))
        });
        scene.emitters =
            list(world, |entity, local: &Emitter| emitter(entity, &local.in_world(space(entity))));
        scene.effects = list(world, |entity, local: &Effect| {
            effects::capture(entity, &local.in_world(space(entity)))
        });
        effects::capture_links(world, &mut scene);
        scene.cue = cue(world, running);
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

fn turn_to(entity: EntityRef) -> Option<format::TurnTo> {
    entity
        .get::<TurnTo>()
        .map(|it| format::TurnTo { angle: f64::from(it.angle).to_degrees(), speed: it.speed })
}

fn nose(entity: EntityRef) -> Option<f32> {
    entity.get::<Cushion>().map(|it| it.nose)
}

fn arena(entity: EntityRef, it: &Arena) -> format::Arena {
    let [left, right, bottom, top] = [it.left, it.right, it.bottom, it.top].map(|side| {
        let (restitution, friction) = surface(side.unwrap_or_default());
        format::Side { open: side.is_none(), restitution, friction }
    });
    format::Arena {
        min: it.bounds.min,
        max: it.bounds.max,
        left,
        right,
        bottom,
        top,
        nose: nose(entity),
        layers: layers(entity),
        ..default()
    }
}

/// A wall's position, angle and scale, with whatever the game has changed since the last tick.
fn placement(entity: EntityRef) -> (DVec2, f64, Vec2) {
    let (mut pose, mut transform) = (copied::<Pose>(entity), copied::<Transform>(entity));
    if entity.contains::<ChildOf>() {
        (pose, transform) = (default(), copied::<GlobalTransform>(entity).compute_transform());
    }
    pose.adopt(&transform);
    (pose.position, pose.degrees, transform.scale.truncate())
}

fn wall(entity: EntityRef, it: &Wall) -> format::Wall {
    let (position, angle, scale) = placement(entity);
    let (restitution, friction) = surface(copied(entity));
    let outline = entity.get::<WallPaint>();
    format::Wall {
        from: it.from * scale,
        to: it.to * scale,
        radius: it.radius,
        thickness: it.thickness * ((it.to - it.from).perp().normalize_or(Vec2::Y) * scale).length(),
        position,
        angle,
        velocity: copied::<Velocity>(entity).0,
        turn: copied::<Spin>(entity).0,
        nose: nose(entity),
        material: None,
        restitution,
        friction,
        ghost: entity.contains::<Ghost>(),
        sensor: entity.contains::<Sensor>(),
        parked: entity.contains::<Parked>(),
        layers: layers(entity),
        one_way: entity.get::<OneWay>().map(|it| *it.0),
        slide_to: entity.get::<SlideTo>().map(|&it| it.into()),
        turn_to: turn_to(entity),
        name: name(entity),
        color: outline.map(|it| Hex(it.color)),
        width: outline.map(|it| it.width),
    }
}

fn shape(entity: EntityRef, it: &Chain) -> format::Shape {
    let (position, angle, scale) = placement(entity);
    let (restitution, friction) = surface(copied(entity));
    let even = Some(scale.x).filter(|&x| x == scale.y && x > 0.0);
    let stretch = if even.is_some() { Vec2::ONE } else { scale };
    let line = |line: &Polyline| format::Line {
        points: line.points.iter().map(|&point| point * stretch).collect(),
        open: !line.closed,
    };
    let outline = entity.get::<WallPaint>();
    format::Shape {
        name: name(entity),
        position,
        angle,
        nose: nose(entity),
        scale: even.filter(|&scale| scale != 1.0),
        velocity: copied::<Velocity>(entity).0,
        turn: copied::<Spin>(entity).0,
        restitution,
        friction,
        ghost: entity.contains::<Ghost>(),
        sensor: entity.contains::<Sensor>(),
        parked: entity.contains::<Parked>(),
        layers: layers(entity),
        one_way: entity.get::<OneWay>().map(|it| *it.0),
        slide_to: entity.get::<SlideTo>().map(|&it| it.into()),
        turn_to: turn_to(entity),
        fill: outline.and_then(|it| it.fill.map(Hex)),
        stroke: outline.map(|it| Hex(it.color)),
        width: outline.map(|it| it.width),
        lines: it.lines.iter().filter(|it| it.points.len() > 1).map(line).collect(),
        ..default()
    }
}

fn liquid(entity: EntityRef, it: &Liquid) -> format::Liquid {
    let color = entity.get::<WallPaint>().and_then(|outline| outline.fill.map(Hex));
    format::Liquid { bounds: it.bounds.into(), density: it.density, color }
}

fn ball(entity: EntityRef, it: &Ball) -> format::Ball {
    let mut state = copied::<BodyState>(entity);
    state.adopt_motion(&copied(entity), &copied(entity));
    if !entity.contains::<ChildOf>() {
        state.adopt_position(&copied(entity), &default());
    }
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
        parked: entity.contains::<Parked>(),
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
        parked: entity.contains::<Parked>(),
    }
}

/// A scene whose stick has left play gets it back, waiting, so that it can still be played.
fn cue(world: &World, running: Option<&RunningScene>) -> Option<format::Cue> {
    let index_of = |ball| in_order::<Ball>(world).iter().position(|it| it.id() == ball);
    let Some(stick) = list(world, |_, stick: &CueStick| *stick).into_iter().next() else {
        let (opened, spawned) = (running?.scene().content.cue.as_ref()?, running?.spawned());
        return Some(format::Cue {
            ball: index_of(spawned.balls[opened.ball])?,
            waiting: true,
            ..opened.clone()
        });
    };
    Some(format::Cue {
        ball: index_of(stick.ball)?,
        heading: libm::atan2(stick.direction.y.into(), stick.direction.x.into()).to_degrees(),
        gap: stick.gap.max(0.0),
        speed: stick.speed,
        waiting: !stick.swinging,
        tip: stick.tip.map(|tip| tip.offset),
        mass: stick.tip.map(|tip| tip.mass),
    })
}
