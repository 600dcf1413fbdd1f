//! `--csv`: one row for each ball at each tick.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_physics_toy::BodyState;
use std::io::{self, Write};

pub struct Trajectories<'a> {
    output: &'a mut dyn Write,
    tick_hz: f64,
    /// The scene's balls are numbered in its order, and then others as they appear.
    numbers: EntityHashMap<usize>,
    next_number: usize,
}

impl<'a> Trajectories<'a> {
    pub fn begin(output: &'a mut dyn Write, balls: &[Entity], tick_hz: f64) -> io::Result<Self> {
        writeln!(output, "tick,time,ball,x,y,vx,vy,spin")?;
        let numbers = balls.iter().copied().zip(0..).collect();
        Ok(Self { output, tick_hz, numbers, next_number: balls.len() })
    }

    pub fn add_tick(&mut self, tick: u64, world: &mut World) -> io::Result<()> {
        self.numbers.retain(|&ball, _| world.get_entity(ball).is_ok());
        let mut rows = Vec::new();
        for (ball, state) in world.query::<(Entity, &BodyState)>().iter(world) {
            let number = *self.numbers.entry(ball).or_insert(self.next_number);
            self.next_number = self.next_number.max(number + 1);
            rows.push((number, state));
        }
        rows.sort_unstable_by_key(|&(number, _)| number);
        let time = tick as f64 / self.tick_hz;
        for (number, state) in rows {
            let [x, y] = state.position().to_array();
            let [vx, vy] = state.velocity().to_array();
            let spin = state.spin();
            writeln!(self.output, "{tick},{time},{number},{x:?},{y:?},{vx:?},{vy:?},{spin:?}")?;
        }
        Ok(())
    }
}
