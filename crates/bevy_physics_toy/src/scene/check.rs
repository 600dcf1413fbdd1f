//! Finds the first of a scene's fields that does not fit with the others.

use super::{
    PhysicsScene, blocks,
    error::Fault,
    format::{Area, Ball, Scene, Shape},
    generate, items, joints,
};

use crate::{
    components,
    particles::{Cloud, Look},
};

pub(super) type Checked = Result<(), Fault>;

/// The most of each thing that every ball must be checked against in a tick, or as it is placed.
const MAX_FEW: usize = 1000;

/// The most slots in all of a scene's clouds.
const MAX_SLOTS: u64 = 2 * Cloud::MAX_CAPACITY as u64;

pub(super) fn require(holds: bool, field: &str, problem: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err((field.to_owned(), problem())) }
}

pub(super) fn each<T>(list: &str, items: &[T], mut check: impl FnMut(&T) -> Checked) -> Checked {
    items.iter().enumerate().try_for_each(|(index, item)| {
        check(item).map_err(|(field, problem)| (format!("{list}[{index}].{field}"), problem))
    })
}

/// The most items in each of a scene's own lists.
pub(super) fn list_limit(list: &str) -> usize {
    match list {
        "balls" | "blocks" | "joints" | "sleep" | "disabled" => PhysicsScene::MAX_BALLS,
        "walls" | "shapes" | "parents" => PhysicsScene::MAX_WALLS,
        "contacts" | "manifolds" => 8 * PhysicsScene::MAX_BALLS,
        _ => MAX_FEW,
    }
}

/// Every ball is tested against each in every tick.
const MOST_POCKETS: usize = 64;

pub(super) fn too_many(things: &str, limit: usize) -> String {
    format!("a scene can have at most {limit} {things}")
}

pub(super) fn scene(scene: &Scene) -> Checked {
    scene.view.iter().try_for_each(|view| corners("view", view))?;
    scene
        .arena
        .iter()
        .try_for_each(|arena| corners("arena", &Area { min: arena.min, max: arena.max }))?;
    each("arenas", &scene.arenas, |arena| corners("", &Area { min: arena.min, max: arena.max }))?;
    if let Some(cloth) = &scene.cloth {
        cloth.rails.iter().try_for_each(|rails| corners("cloth.rails.bed", &rails.bed))?;
        require(cloth.pockets.len() <= MOST_POCKETS, "cloth.pockets", || {
            too_many("pockets", MOST_POCKETS)
        })?;
    }
    each("balls", &scene.balls, |ball| {
        let field = if ball.height == 0.0 { "climb" } else { "height" };
        require(scene.cloth.is_some() || ball.height == 0.0 && ball.climb == 0.0, field, || {
            "a ball can leave only a cloth, and the scene has no `cloth`".to_owned()
        })
    })?;
    each("liquids", &scene.liquids, |liquid| corners("bounds", &liquid.bounds))?;

    let mut balls = 0;
    each("balls", &scene.balls, |listed| {
        balls += listed.count();
        require(balls <= PhysicsScene::MAX_BALLS, "crowd.count", || {
            too_many("balls", PhysicsScene::MAX_BALLS)
        })?;
        ball(listed)
    })?;
    let mut walls = scene.walls.len();
    each("shapes", &scene.shapes, |listed| {
        shape(listed)?;
        let pieces =
            listed.terrain.as_ref().map_or(0.0, |terrain| terrain.size.x / terrain.widths.x);
        walls = walls.saturating_add(pieces as usize).saturating_add(listed.vertices().count());
        let field = if listed.terrain.is_some() { "terrain" } else { "points" };
        require(walls <= PhysicsScene::MAX_WALLS, field, || {
            too_many("walls", PhysicsScene::MAX_WALLS)
        })
    })?;

    let is_an_effect = |index: Option<usize>| {
        let (index, count) =
            (index.map_or(0, |index| index.saturating_add(1)), scene.effects.len());
        require(index <= count, "effect", || {
            format!("is {}, but the scene has {count} effects, counted from 0", index - 1)
        })
    };
    each("balls", &scene.balls, |ball| is_an_effect(ball.effect))?;
    each("launchers", &scene.launchers, |launcher| is_an_effect(launcher.effect))?;
    let mut slots = 0;
    each("effects", &scene.effects, |effect| {
        slots += u64::from(effect.cloud.unwrap_or(0).min(Cloud::MAX_CAPACITY));
        require(slots <= MAX_SLOTS, "cloud", || {
            too_many("particles in clouds", MAX_SLOTS as usize)
        })?;
        let steps = || format!("can have at most {} steps", Look::MAX_STEPS);
        require(effect.colors.len() <= Look::MAX_STEPS, "colors", steps)?;
        require(effect.sizes.len() <= Look::MAX_STEPS, "sizes", steps)
    })?;

    let is_a_ball = |field, index| {
        require(index < balls, field, || {
            format!("is {index}, but the scene has {balls} balls, counted from 0")
        })
    };
    scene.cue.iter().try_for_each(|cue| is_a_ball("cue.ball", cue.ball))?;
    each("cues", &scene.cues, |cue| is_a_ball("ball", cue.ball))?;
    if let Some(sheet) = &scene.lab {
        sheet.check().map_err(|(field, problem)| (format!("lab.{field}"), problem))?;
    }
    each("blocks", &scene.blocks, blocks::check)?;
    joints::check(scene, balls)?;
    items::check(scene, balls)?;
    // These count the blocks after the balls.
    let is_a_body = |index: usize| {
        if index < balls + scene.blocks.len() { Ok(()) } else { is_a_ball("ball", index) }
    };
    each("sleep", &scene.sleep, |sleep| is_a_body(sleep.ball))?;
    each("contacts", &scene.contacts, |contact| is_a_body(contact.ball))
}

fn corners(field: &str, &Area { min, max }: &Area) -> Checked {
    require(
        min.cmplt(max).all() && (max - min).is_finite(),
        format!("{field}.max").trim_start_matches('.'),
        || {
            format!(
                "must be above and right of min ({}, {}), not ({}, {})",
                min.x, min.y, max.x, max.y
            )
        },
    )
}

fn ball(ball: &Ball) -> Checked {
    require(ball.mass.is_none() || ball.density.is_none(), "density", || {
        "cannot be given together with mass".to_owned()
    })?;
    if let Some(density) = ball.density {
        let mass = (components::Ball::new(ball.radius).mass(None) * f64::from(density)) as f32;
        require(mass.is_normal(), "density", || format!("gives a mass of {mass}"))?;
    }
    ball.wrap.iter().try_for_each(|wrap| corners("wrap.bounds", &wrap.bounds))?;
    let Some(crowd) = &ball.crowd else { return Ok(()) };
    let largest = crowd.largest.unwrap_or(ball.radius);
    require(largest >= ball.radius, "crowd.largest", || {
        format!("must be at least the radius, {}, not {largest}", ball.radius)
    })?;
    let cell = crowd.size / generate::crowd_grid(crowd, ball.radius).as_vec2();
    require(ball.ghost || cell.min_element() >= 2.0 * largest, "crowd.size", || {
        format!("is too small for {} balls of radius {largest} to start apart", crowd.count)
    })
}

fn shape(shape: &Shape) -> Checked {
    let sources = [
        !shape.points.is_empty(),
        !shape.lines.is_empty(),
        shape.file.is_some(),
        shape.terrain.is_some(),
    ];
    require(sources.iter().filter(|&&given| given).count() == 1, "points", || {
        "a shape needs exactly one of points, lines, file and terrain".to_owned()
    })?;
    let two_points = || "a line needs at least two points".to_owned();
    require(shape.points.len() != 1, "points", two_points)?;
    each("lines", &shape.lines, |line| require(line.points.len() > 1, "points", two_points))?;
    require(
        shape.terrain.as_ref().is_none_or(|terrain| terrain.widths.x <= terrain.widths.y),
        "terrain.widths",
        || "must be (narrowest, widest)".to_owned(),
    )
}
