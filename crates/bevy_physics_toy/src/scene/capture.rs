//! From entities to a scene.

use super::{
    PhysicsScene, RunningScene, blocks, contacts, effects,
    format::{self, Combine, Scene},
    items, joints,
    rules::Hex,
    seats::{Placed, PlacedBox, saved_frame},
};
use crate::{
    behaviours::{
        AirDrag, Belt, Blast, Cloth, Deceleration, DragConfig, Emitter, Formula, Gravity,
        GravityScale, Launcher, Lifespan, LifespanConfig, Liquid, Mirrors, RandomWalk, Rocket,
        RollingResistance, Seek, SpeedCap, Strike, TableTop, Tilt, VelocityField, arena::HeldBy,
    },
    common::serial::in_order,
    components::{
        Angle, Arena, Ball, Block, BodyState, Chain, Cling, CueStick, CueStroke, Cushion, Forces,
        Ghost, Hop, Layers, LockRotation, Mass, Paint, Parked, Polyline, Roll, Sensor, ShowSpin,
        Stiffness, Surface, Trail, Wall, WallPaint, Wrap, frames::Frame, rest::Stillness,
    },
    particles::{Effect, space::Space},
    pipeline::verlet::ForceHistory,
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
        let mut arenas = list(world, |entity, live| arena(world, entity, live)).into_iter();
        scene.arena = arenas.next();
        scene.arenas = arenas.collect();
        scene.walls = list(world, |entity, live| wall(Placed::of(world, entity), entity, live));
        scene.shapes = list(world, |entity, live| shape(Placed::of(world, entity), entity, live));
        scene.liquids = list(world, |entity, live| liquid(world, entity, live));
        let arenas = in_order::<Arena>(world);
        scene.balls = list(world, |entity, live| ball(world, &arenas, entity, live));
        scene.blocks =
            list(world, |entity, live: &Block| blocks::capture(world, &arenas, entity, live));
        scene.joints = joints::capture(world, &scene);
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
    let Scene { title, description, show, materials, lab, .. } = &*opened.content;
    Scene {
        title: title.clone(),
        description: description.clone(),
        show: show.clone(),
        materials: materials.clone(),
        lab: lab.clone(),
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
        .map(|tilt| format::Tilt { degrees: tilt.degrees, gravity: Some(tilt.gravity) });
    let top = world.get_resource::<TableTop>().cloned().unwrap_or_default();
    scene.cloth = world.get_resource::<Cloth>().map(|cloth| format::Cloth {
        sliding: Some(cloth.sliding),
        rolling: Some(cloth.rolling),
        spin_decay: Some(cloth.spin_decay),
        gravity: Some(cloth.gravity),
        bounce: Some(cloth.bounce),
        cushion_fade: cloth.cushion_fade,
        pockets: top.pockets.into_iter().map(Into::into).collect(),
        rails: top.rails.map(Into::into),
    });
    scene.fluid_density = changed::<DragConfig>(world).map(|config| config.fluid_density);
    scene.ageing_rate = changed::<LifespanConfig>(world).map(|config| config.ageing_rate);
    scene.max_particles = changed::<LifespanConfig>(world).map(|config| config.max_particles);
    let behaviours = world.get_resource::<Behaviours>().into_iter().flat_map(Behaviours::iter);
    scene.off = behaviours
        .filter(|behaviour| !behaviour.is_enabled())
        .map(|behaviour| behaviour.id().name().to_owned())
        .collect();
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

pub(super) fn copied<C: Component + Clone + Default>(entity: EntityRef) -> C {
    entity.get().cloned().unwrap_or_default()
}

/// The restitution and the friction, unless they are the defaults.
pub(super) fn surface(surface: Surface) -> (Option<f32>, Option<f32>) {
    (
        Some(surface.restitution).filter(|&value| value != 1.0),
        Some(surface.friction).filter(|&value| value != 0.0),
    )
}

pub(super) fn name(entity: EntityRef) -> Option<String> {
    entity.get::<Name>().map(Name::to_string)
}

pub(super) fn layers(entity: EntityRef) -> Option<format::Layers> {
    entity.get::<Layers>().map(|&layers| layers.into())
}

pub(super) fn rolling_resistance(entity: EntityRef) -> Option<f32> {
    entity.get::<RollingResistance>().map(|resistance| resistance.0)
}

fn belt(entity: EntityRef) -> Option<f32> {
    entity.get::<Belt>().map(|belt| belt.0)
}

fn nose(entity: EntityRef) -> Option<f32> {
    entity.get::<Cushion>().map(|cushion| cushion.nose)
}

fn arena(world: &World, entity: EntityRef, arena: &Arena) -> format::Arena {
    let PlacedBox { bounds, position, angle, is_flipped } =
        PlacedBox::of(world, entity, arena.bounds);
    let [bottom, top] =
        if is_flipped { [arena.top, arena.bottom] } else { [arena.bottom, arena.top] };
    let [left, right, bottom, top] = [arena.left, arena.right, bottom, top].map(|side| {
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
        rolling_resistance: rolling_resistance(entity),
        belt: belt(entity),
        layers: layers(entity),
        name: name(entity),
        ..default()
    }
}

fn wall(placed: Placed, entity: EntityRef, wall: &Wall) -> format::Wall {
    let (restitution, friction) = surface(copied(entity));
    let paint = entity.get::<WallPaint>();
    let across = (wall.to - wall.from).perp().normalize_or(Vec2::Y);
    format::Wall {
        from: placed.point(wall.from),
        to: placed.point(wall.to),
        radius: wall.radius,
        thickness: wall.thickness * (placed.point(across).length() / across.length()),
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
        rolling_resistance: rolling_resistance(entity),
        belt: belt(entity),
        name: name(entity),
        color: paint.map(|paint| Hex(paint.color)),
        width: paint.map(|paint| paint.width),
    }
}

fn shape(placed: Placed, entity: EntityRef, chain: &Chain) -> format::Shape {
    let (restitution, friction) = surface(copied(entity));
    let line = |line: &Polyline| format::Line {
        points: line.points.iter().map(|&point| placed.point(point)).collect(),
        open: !line.closed,
    };
    let paint = entity.get::<WallPaint>();
    format::Shape {
        lines: chain.lines.iter().filter(|line| line.points.len() > 1).map(line).collect(),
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
        rolling_resistance: rolling_resistance(entity),
        belt: belt(entity),
        fill: paint.and_then(|paint| paint.fill.map(Hex)),
        stroke: paint.map(|paint| Hex(paint.color)),
        width: paint.map(|paint| paint.width),
        ..default()
    }
}

fn liquid(world: &World, entity: EntityRef, liquid: &Liquid) -> format::Liquid {
    let PlacedBox { bounds, position, angle, .. } = PlacedBox::of(world, entity, liquid.bounds);
    let color = entity.get::<WallPaint>().and_then(|paint| paint.fill.map(Hex));
    format::Liquid {
        bounds: bounds.into(),
        density: liquid.density,
        buoyant: (!liquid.buoyant).then_some(false),
        color,
        position,
        angle,
        name: name(entity),
    }
}

fn blast(&Blast { centre, reach, strength, ignores_mass, mask }: &Blast) -> format::Blast {
    let mask = Some(mask).filter(|&mask| mask != Layers::ALL);
    format::Blast { centre, reach, strength, ignores_mass, mask }
}

pub(super) fn force_history(history: &ForceHistory) -> format::ForceHistory {
    let ForceHistory { last, changes: [change, earlier_change], is_smooth: smooth } = *history;
    format::ForceHistory { last, change, earlier_change, smooth }
}

fn stroke(stroke: &CueStroke) -> format::Stroke {
    let CueStroke { direction, speed, tip } = *stroke;
    format::Stroke {
        direction: Some(*direction),
        speed,
        tip: tip.offset,
        mass: Some(tip.mass),
        elevation: tip.elevation.clamp(0.0, 90.0),
    }
}

fn ball(world: &World, arenas: &[EntityRef], entity: EntityRef, ball: &Ball) -> format::Ball {
    let mut state = copied::<BodyState>(entity);
    state.adopt_motion(&copied(entity), &copied(entity));
    state.adopt_position(&copied(entity), &Frame::of(world, entity.id()).unwrap_or_default());
    let held_by = entity.get::<HeldBy>();
    let (restitution, friction) = surface(copied(entity));
    let (drag, paint, lifespan) =
        (copied::<AirDrag>(entity), entity.get::<Paint>(), entity.get::<Lifespan>());
    let rocket = entity.get::<Rocket>().map(|live| Box::new(rocket(live)));
    format::Ball {
        position: state.position,
        radius: ball.radius,
        name: name(entity),
        velocity: state.velocity,
        spin: Some(copied::<Roll>(entity).extend(state.spin)).filter(|&spin| spin != default()),
        height: copied::<Hop>(entity).height,
        climb: copied::<Hop>(entity).climb,
        cling: entity.get::<Cling>().map(|&cling| cling.into()),
        parked: entity.contains::<Parked>(),
        layers: layers(entity),
        sensor: entity.contains::<Sensor>(),
        show_spin: entity.contains::<ShowSpin>(),
        deceleration: entity.get::<Deceleration>().map(|rate| rate.0),
        still: copied::<Stillness>(entity).seconds,
        mass: entity.get::<Mass>().map(|mass| mass.0),
        restitution,
        friction,
        linear_drag: drag.linear,
        quadratic_drag: drag.quadratic,
        drag_coefficient: drag.coefficient,
        gravity_scale: entity.get::<GravityScale>().map(|scale| scale.0),
        ghost: entity.contains::<Ghost>(),
        mirrors: entity.contains::<Mirrors>(),
        speed_cap: entity.get::<SpeedCap>().map(|cap| cap.0),
        diffusion: entity.get::<RandomWalk>().map(|walk| walk.diffusion),
        lifespan: lifespan.map(|life| life.seconds.max(f32::MIN_POSITIVE)),
        age: lifespan.map_or(0.0, |life| life.age),
        strike: entity.get::<Strike>().map(|strike| strike.0),
        stroke: entity.get().map(stroke).map(Box::new),
        forces: Some(copied::<Forces>(entity))
            .filter(|&forces| forces != default())
            .map(|forces| Box::new(forces.into())),
        force_history: entity.get().map(force_history).map(Box::new),
        stiffness: entity.get::<Stiffness>().map(|stiffness| stiffness.0),
        arena: held_by.and_then(|held_by| arenas.iter().position(|arena| arena.id() == held_by.0)),
        combine: Combine::of(copied(entity)),
        seek: entity.get::<Seek>().map(|&seek| seek.into()),
        wrap: entity.get::<Wrap>().map(|&wrap| wrap.into()),
        rolling_resistance: rolling_resistance(entity),
        lock_rotation: entity.contains::<LockRotation>(),
        radians: entity.get().map(Angle::radians),
        field: entity.get::<VelocityField>().map(|&field| Box::new(field.into())),
        formula: entity.get::<Formula>().map(|live| Box::new(formula(live))),
        color: paint.map(|paint| Hex(paint.color)),
        paint: paint
            .map(|paint| paint.style)
            .filter(|&style| style != default() || rocket.is_some()),
        rocket,
        trail: entity
            .get::<Trail>()
            .map(|trail| format::Trail { seconds: trail.seconds, width: Some(trail.width) }),
        ..default()
    }
}

fn formula(formula: &Formula) -> format::Formula {
    let radius = formula.radius.map(Into::into);
    let hue = formula.hue.map(Into::into);
    format::Formula {
        x: formula.x.into(),
        y: formula.y.into(),
        radius,
        hue,
        until: formula.until,
        time: formula.time,
    }
}

fn rocket(rocket: &Rocket) -> format::Rocket {
    let Rocket { sparks, spark_speed, spark_lifespan, spark_drag, spark_trail, burst } = *rocket;
    format::Rocket {
        sparks,
        spark_speed,
        spark_lifespan: Some(spark_lifespan),
        spark_drag,
        spark_trail,
        burst,
    }
}

fn launcher(entity: EntityRef, launcher: &Launcher) -> format::Launcher {
    format::Launcher {
        position: launcher.position,
        velocity: launcher.velocity,
        radius: launcher.radius,
        rocket: rocket(&launcher.rocket),
        spread: launcher.spread,
        interval: Some(launcher.interval),
        delay: launcher.countdown,
        color: launcher.color.map(Hex),
        effect: None,
        layers: layers(entity),
    }
}

fn emitter(entity: EntityRef, emitter: &Emitter) -> format::Emitter {
    let (restitution, friction) = surface(emitter.surface);
    format::Emitter {
        position: emitter.position,
        velocity: emitter.velocity,
        radius: emitter.radius,
        rate: emitter.rate,
        fan: emitter.fan,
        speed_spread: emitter.speed_spread,
        count: emitter.remaining,
        lifespan: emitter.lifespan,
        linear_drag: emitter.drag,
        ghost: emitter.ghosts,
        material: None,
        restitution,
        friction,
        color: emitter.paint.map(|paint| Hex(paint.color)),
        paint: emitter.paint.map(|paint| paint.style).unwrap_or_default(),
        layers: layers(entity),
        owed: emitter.owed,
        combine: Combine::of(emitter.surface),
        name: name(entity),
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
            elevation: stick.tip.map_or(0.0, |tip| tip.elevation.clamp(0.0, 90.0)),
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
