//! `--csv`: one row for each ball, block and joint at each tick.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_physics_toy::{prelude::*, scene::SpawnedScene};
use physics_toy_files::csv_text;
use std::io::{self, Write};

pub struct Trajectories<'a> {
    output: &'a mut dyn Write,
    tick_hz: f64,
    scene: &'a SpawnedScene,
    /// The scene's balls are numbered in its order, and then others as they appear.
    numbers: EntityHashMap<usize>,
    next_number: usize,
}

impl<'a> Trajectories<'a> {
    pub fn begin(
        output: &'a mut dyn Write,
        scene: &'a SpawnedScene,
        tick_hz: f64,
    ) -> io::Result<Self> {
        let numbers = scene.balls.iter().copied().zip(0..).collect();
        let rows = Self { output, tick_hz, scene, numbers, next_number: scene.balls.len() };
        let more =
            if rows.has_only_balls() { "" } else { ",block,joint,name,angle,force,torque,broken" };
        writeln!(rows.output, "tick,time,ball,x,y,vx,vy,spin{more}")?;
        Ok(rows)
    }

    fn has_only_balls(&self) -> bool {
        self.scene.blocks.is_empty() && self.scene.joints.is_empty()
    }

    pub fn add_tick(&mut self, tick: u64, world: &mut World) -> io::Result<()> {
        self.numbers.retain(|&ball, _| world.get_entity(ball).is_ok());
        let mut balls = Vec::new();
        for ball in world.query_filtered::<Entity, With<Ball>>().iter(world) {
            let number = *self.numbers.entry(ball).or_insert(self.next_number);
            self.next_number = self.next_number.max(number + 1);
            balls.push((number, ball));
        }
        balls.sort_unstable();
        let time = tick as f64 / self.tick_hz;
        let name = |thing| world.get::<Name>(thing).map(|name| csv_text(name)).unwrap_or_default();
        let motion = |body| {
            let state = world.get::<BodyState>(body)?;
            let [x, y] = state.position().to_array();
            let [vx, vy] = state.velocity().to_array();
            Some(format!("{x:?},{y:?},{vx:?},{vy:?},{:?}", state.spin()))
        };
        for (number, ball) in balls {
            let more = if self.has_only_balls() {
                String::new()
            } else {
                format!(",,,{},,,,", name(ball))
            };
            writeln!(
                self.output,
                "{tick},{time},{number},{}{more}",
                motion(ball).unwrap_or_default()
            )?;
        }
        for (number, &block) in self.scene.blocks.iter().enumerate() {
            if let Some((motion, angle)) = motion(block).zip(world.get::<Angle>(block)) {
                let degrees = angle.radians().to_degrees();
                writeln!(
                    self.output,
                    "{tick},{time},,{motion},{number},,{},{degrees:?},,,",
                    name(block)
                )?;
            }
        }
        for (number, &joint) in self.scene.joints.iter().enumerate() {
            if let Some(&JointLoad { force, torque, .. }) = world.get(joint) {
                let broken = world.get::<Broken>(joint).is_some();
                writeln!(
                    self.output,
                    "{tick},{time},,,,,,,,{number},{},,{force:?},{torque:?},{broken}",
                    name(joint)
                )?;
            }
        }
        Ok(())
    }
}
