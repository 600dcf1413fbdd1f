//! What the shot that is being aimed would do, from a forecast of the world as it is.

use super::Table;
use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

/// How far ahead it looks for the first contact, in seconds.
const HORIZON: f64 = 4.0;

/// The most ticks that it runs in a frame, times the number of balls.
const MOST_WORK: usize = 40_000;

/// A tick with no balls costs as much as this many add.
const OVERHEAD: usize = 64;

/// The length of the paths shown after contact, for a ball that takes all the speed, in radii.
const ONWARD: f32 = 8.0;

/// Paths of balls' centres. All are empty while no shot is aimed.
#[derive(Resource, Default)]
pub struct Preview {
    /// The cue ball's, up to its first contact.
    pub approach: Vec<Vec2>,
    /// The cue ball's from that contact on, if there is one.
    pub rebound: Vec<Vec2>,
    /// That of the ball that it hits, if it hits one.
    pub target: Vec<Vec2>,
}

pub fn update(world: &mut World, sticks: &mut QueryState<(Entity, &CueStick)>) {
    let table = world.resource::<Table>();
    let centre = world.get::<Transform>(table.cue_ball).map(|place| place.translation.truncate());
    let slung = centre.and_then(|centre| table.sling(centre));
    let stick =
        sticks.iter(world).find(|(_, stick)| !stick.swinging).map(|(stick, _)| (stick, table.aim));
    let cue_ball = table.cue_ball;

    let mut preview = Preview::default();
    if (slung.is_some() || stick.is_some())
        && let Some(mut forecast) = Forecast::of(world)
    {
        let mut ticks = MOST_WORK / (world.resource::<PhysicsStats>().balls + OVERHEAD);
        if let Some(velocity) = slung {
            forecast.insert(cue_ball, Velocity(velocity));
        } else if let Some((stick, aim)) = stick {
            ticks -= swing(&mut forecast, stick, aim, ticks);
        }
        preview.follow(&mut forecast, cue_ball, ticks);
    }
    world.insert_resource(preview);
}

/// Runs on until the stick strikes, since other balls may be moving. Returns the ticks that it ran.
fn swing(forecast: &mut Forecast, stick: Entity, mut aim: CueStick, most_ticks: usize) -> usize {
    aim.swinging = true;
    aim.gap = aim.gap.min(aim.speed * forecast.tick_seconds() as f32 * (most_ticks / 2) as f32);
    forecast.insert(stick, aim);
    let mut ticks = 0;
    while ticks < most_ticks && forecast.get::<CueStick>(stick).is_some_and(|stick| stick.gap > 0.0)
    {
        forecast.step();
        ticks += 1;
    }
    ticks
}

impl Preview {
    fn follow(&mut self, forecast: &mut Forecast, cue_ball: Entity, most_ticks: usize) {
        let Some((ball, &Ball { radius })) = forecast.ball(cue_ball).zip(forecast.get(cue_ball))
        else {
            return;
        };
        self.approach.push(ball.position.as_vec2());
        let mut ticks = 0..most_ticks.min((HORIZON / forecast.tick_seconds()) as usize);
        let hit = loop {
            if ticks.next().is_none() {
                return;
            }
            forecast.step();
            if let Some(hit) = forecast.hits().find(|hit| [hit.body, hit.other].contains(&cue_ball))
            {
                break hit;
            }
            extend(&mut self.approach, forecast, cue_ball);
        };

        let target = if hit.body == cue_ball { hit.other } else { hit.body };
        let speed = hit.before[0].length().max(hit.before[1].length());
        let onward = f64::from(ONWARD * radius / speed) / forecast.tick_seconds();
        for _ in ticks.take(onward.ceil() as usize).chain([0]) {
            extend(&mut self.rebound, forecast, cue_ball);
            extend(&mut self.target, forecast, target);
            forecast.step();
        }
        self.approach.extend(self.rebound.first());
    }
}

/// Adds where a ball was at each of its hits in the last tick, and then where it is.
fn extend(path: &mut Vec<Vec2>, forecast: &Forecast, entity: Entity) {
    let Some((ball, &Ball { radius })) = forecast.ball(entity).zip(forecast.get(entity)) else {
        return;
    };
    for hit in forecast.hits().filter(|hit| [hit.body, hit.other].contains(&entity)) {
        let toward_centre = if hit.body == entity { -hit.normal } else { hit.normal };
        path.push(hit.point + toward_centre * radius);
    }
    path.push(ball.position.as_vec2());
}
