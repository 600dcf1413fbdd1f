//! Finds the first value in a scene that is out of range.

use super::{
    SceneError,
    format::{Arena, Ball, Cue, Launcher, Pair, Rocket, Scene, Wall},
};
use std::ops::RangeInclusive;

type Checked = Result<(), SceneError>;

#[derive(Clone)]
struct Rule(RangeInclusive<f32>, &'static str);

const FINITE: Rule = Rule(f32::MIN..=f32::MAX, "finite");
const POSITIVE: Rule = Rule(f32::MIN_POSITIVE..=f32::MAX, "finite and above zero");
const NOT_NEGATIVE: Rule = Rule(0.0..=f32::MAX, "finite and not negative");
const FRACTION: Rule = Rule(0.0..=1.0, "from 0 to 1");
const TICK_RATE: Rule = Rule(0.1..=100_000.0, "from 0.1 to 100,000");

impl Rule {
    fn of(&self, field: &str, values: impl IntoIterator<Item = f32>) -> Checked {
        match values.into_iter().find(|value| !self.0.contains(value)) {
            Some(value) => refuse(field, format!("must be {}, not {value}", self.1)),
            None => Ok(()),
        }
    }
}

fn refuse(field: &str, problem: String) -> Checked {
    Err(SceneError::Value { field: field.to_owned(), problem })
}

/// Puts `parent` before the name of the field at fault.
fn within(parent: impl std::fmt::Display, checked: Checked) -> Checked {
    match checked {
        Err(SceneError::Value { field, problem }) => refuse(&format!("{parent}.{field}"), problem),
        other => other,
    }
}

fn each<T>(list: &str, items: &[T], check: fn(&T) -> Checked) -> Checked {
    let mut items = items.iter().enumerate();
    items.try_for_each(|(index, item)| within(format_args!("{list}[{index}]"), check(item)))
}

pub(super) fn scene(scene: &Scene) -> Checked {
    TICK_RATE.of("tick_hz", [scene.tick_hz as f32])?;
    FINITE.of("gravity", axes(scene.gravity))?;
    NOT_NEGATIVE.of("fluid_density", scene.fluid_density)?;
    scene.view.iter().try_for_each(|view| within("view", corners(view.min, view.max)))?;
    scene.arena.iter().try_for_each(|it| within("arena", arena(it)))?;
    scene.cue.iter().try_for_each(|it| within("cue", cue(it, scene.balls.len())))?;
    each("walls", &scene.walls, wall)?;
    each("balls", &scene.balls, ball)?;
    each("launchers", &scene.launchers, launcher)
}

fn axes((x, y): Pair) -> [f32; 2] {
    [x, y]
}

fn corners(min: Pair, max: Pair) -> Checked {
    FINITE.of("min", axes(min))?;
    FINITE.of("max", axes(max))?;
    if min.0 >= max.0 || min.1 >= max.1 {
        return refuse("max", format!("must be above and right of min {min:?}, not {max:?}"));
    }
    Ok(())
}

fn surface(restitution: impl Into<Option<f32>>, friction: impl Into<Option<f32>>) -> Checked {
    FRACTION.of("restitution", restitution.into())?;
    NOT_NEGATIVE.of("friction", friction.into())
}

fn arena(arena: &Arena) -> Checked {
    corners(arena.min, arena.max)?;
    surface(arena.restitution, arena.friction)?;
    [("left", &arena.left), ("right", &arena.right), ("bottom", &arena.bottom), ("top", &arena.top)]
        .into_iter()
        .try_for_each(|(name, side)| within(name, surface(side.restitution, side.friction)))
}

fn wall(wall: &Wall) -> Checked {
    FINITE.of("from", axes(wall.from))?;
    FINITE.of("to", axes(wall.to))?;
    surface(wall.restitution, wall.friction)
}

fn ball(ball: &Ball) -> Checked {
    FINITE.of("position", [ball.position.0 as f32, ball.position.1 as f32])?;
    FINITE.of("velocity", [ball.velocity.0 as f32, ball.velocity.1 as f32])?;
    POSITIVE.of("radius", [ball.radius])?;
    POSITIVE.of("density", ball.density)?;
    if ball.mass.is_some() && ball.density.is_some() {
        return refuse("density", "cannot be given together with mass".to_owned());
    }
    POSITIVE.of("mass", ball.mass())?;
    surface(ball.restitution, ball.friction)?;
    NOT_NEGATIVE.of("linear_drag", [ball.linear_drag])?;
    NOT_NEGATIVE.of("quadratic_drag", [ball.quadratic_drag])?;
    NOT_NEGATIVE.of("drag_coefficient", [ball.drag_coefficient])?;
    FINITE.of("gravity_scale", ball.gravity_scale)?;
    POSITIVE.of("lifespan", ball.lifespan)?;
    ball.rocket.iter().try_for_each(|it| within("rocket", rocket(it)))
}

fn cue(cue: &Cue, balls: usize) -> Checked {
    if cue.ball >= balls {
        return refuse(
            "ball",
            format!("is {}, but the scene has {balls} balls, counted from 0", cue.ball),
        );
    }
    FINITE.of("heading", [cue.heading as f32])?;
    NOT_NEGATIVE.of("gap", [cue.gap])?;
    POSITIVE.of("speed", [cue.speed])
}

fn rocket(rocket: &Rocket) -> Checked {
    NOT_NEGATIVE.of("spark_speed", [rocket.spark_speed])?;
    POSITIVE.of("spark_lifespan", rocket.spark_lifespan)?;
    NOT_NEGATIVE.of("spark_drag", [rocket.spark_drag])
}

fn launcher(launcher: &Launcher) -> Checked {
    FINITE.of("position", axes(launcher.position))?;
    FINITE.of("velocity", axes(launcher.velocity))?;
    NOT_NEGATIVE.of("spread", axes(launcher.spread))?;
    POSITIVE.of("radius", [launcher.radius])?;
    POSITIVE.of("interval", [launcher.interval])?;
    NOT_NEGATIVE.of("delay", [launcher.delay])?;
    within("rocket", rocket(&launcher.rocket))
}
