//! The working of each collision, from the simulated values.

use super::Table;
use bevy::prelude::*;
use bevy_physics_toy::{prelude::*, scene::RunningScene};

/// The most collisions kept of one shot: the first ones.
const PER_SHOT: u32 = 60;

/// The most collisions kept in all. The oldest go first.
const CAPACITY: usize = 200;

#[derive(Default)]
pub struct Log {
    /// Oldest first.
    pub entries: Vec<Working>,
    shot: u32,
    collisions_in_shot: u32,
    /// A ball with no name goes by its place here: the scene's own, and then others as they are hit.
    numbered: Vec<Entity>,
}

impl Log {
    pub fn begin_shot(&mut self) {
        self.shot += 1;
        self.collisions_in_shot = 0;
    }

    /// How many collisions of the newest shot were too late to be kept.
    pub fn left_out(&self) -> u32 {
        self.collisions_in_shot.saturating_sub(PER_SHOT)
    }
}

pub struct Working {
    pub shot: u32,
    /// The tick by which it had happened.
    tick: u64,
    /// Counted from 1 within the shot.
    pub number: u32,
    /// The one that brought more of the closing speed.
    pub striker: Party,
    /// Nothing, for a rail or a wall.
    pub struck: Option<Party>,
    /// Which of those two it was.
    pub obstacle: &'static str,
    /// A unit vector from the striker toward what it hit.
    pub line_of_centres: Vec2,
}

pub struct Party {
    pub name: String,
    pub color: Color,
    pub mass: f32,
    /// Before and after.
    pub velocities: [Vec2; 2],
}

impl Party {
    /// Before and after.
    pub fn momentum(&self) -> [Vec2; 2] {
        self.velocities.map(|velocity| self.mass * velocity)
    }
}

impl Working {
    /// Degrees between the line of centres and the striker's path, as seen from what it hit.
    pub fn incidence(&self) -> f32 {
        let other = self.struck.as_ref().map_or(Vec2::ZERO, |struck| struck.velocities[0]);
        let approach = self.striker.velocities[0] - other;
        self.line_of_centres
            .perp_dot(approach)
            .abs()
            .atan2(self.line_of_centres.dot(approach))
            .to_degrees()
    }

    /// Before and after.
    pub fn momentum(&self) -> [Vec2; 2] {
        [0, 1].map(|when| self.parties().map(|party| party.momentum()[when]).sum())
    }

    /// Before and after, leaving out spin.
    pub fn energy(&self) -> [f32; 2] {
        [0, 1].map(|when| {
            self.parties()
                .map(|party| 0.5 * party.mass * party.velocities[when].length_squared())
                .sum()
        })
    }

    pub fn parties(&self) -> impl Iterator<Item = &Party> {
        std::iter::once(&self.striker).chain(&self.struck)
    }
}

/// Degrees anticlockwise from +x, to a tenth: above −180 and up to 180, and never −0.
pub fn heading(direction: Vec2) -> f32 {
    let tenths = (direction.y.atan2(direction.x).to_degrees() * 10.0).round() as i16;
    f32::from(if tenths == -1800 { 1800 } else { tenths }) / 10.0
}

pub fn record_hits(
    mut hits: MessageReader<Hit>,
    mut table: ResMut<Table>,
    balls: Query<(&Ball, Option<&Mass>, Option<&Paint>, Option<&Name>)>,
    rails: Query<(), With<Arena>>,
    clock: Res<PhysicsClock>,
    running: Res<RunningScene>,
) {
    let log = &mut table.log;
    if log.numbered.is_empty() {
        log.numbered.clone_from(&running.spawned().balls);
    }
    // Stepping back undoes collisions.
    while let Some(undone) = log.entries.pop_if(|working| working.tick > clock.ticks()) {
        log.shot = undone.shot;
        log.collisions_in_shot = undone.number - 1;
    }
    for hit in hits.read() {
        log.collisions_in_shot = log.collisions_in_shot.saturating_add(1);
        if log.left_out() > 0 {
            continue;
        }
        for ball in [hit.body, hit.other].into_iter().filter(|&ball| balls.contains(ball)) {
            log.numbered.extend((!log.numbered.contains(&ball)).then_some(ball));
        }
        let number_of = |ball| 1 + log.numbered.iter().take_while(|&&other| other != ball).count();
        let party = |entity, index: usize| {
            let (ball, mass, paint, name) = balls.get(entity).ok()?;
            Some(Party {
                name: name.map_or_else(|| format!("Ball {}", number_of(entity)), Name::to_string),
                color: paint.map_or(Color::WHITE, |paint| paint.color),
                mass: ball.mass(mass) as f32,
                velocities: [hit.before[index], hit.after[index]],
            })
        };
        let other_struck_first = hit.normal.dot(hit.before[0] + hit.before[1]) < 0.0;
        let (striker, struck, line_of_centres) = match (party(hit.body, 0), party(hit.other, 1)) {
            (Some(ball), Some(other)) if other_struck_first => (other, Some(ball), -hit.normal),
            (Some(ball), other) => (ball, other, hit.normal),
            (None, _) => continue,
        };

        log.entries.push(Working {
            shot: log.shot,
            tick: clock.ticks(),
            number: log.collisions_in_shot,
            striker,
            struck,
            obstacle: if rails.contains(hit.other) { "Rail" } else { "Wall" },
            line_of_centres,
        });
    }
    let excess = log.entries.len().saturating_sub(CAPACITY);
    log.entries.drain(..excess);
}
