//! `--csv`: one row for each ball at each tick.

use crate::Failure;
use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_physics_toy::BodyState;
use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

pub struct Trajectories {
    path: PathBuf,
    file: BufWriter<File>,
    tick_hz: f64,
    /// The scene's balls are numbered in its order, and then others as they appear.
    numbers: EntityHashMap<usize>,
    next_number: usize,
}

fn failure(path: &Path, error: io::Error) -> Failure {
    format!("cannot write {}: {error}", path.display()).into()
}

impl Trajectories {
    pub fn create(
        path: &Path,
        scene: &Path,
        balls: &[Entity],
        tick_hz: f64,
    ) -> Result<Self, Failure> {
        if path
            .canonicalize()
            .is_ok_and(|path| scene.canonicalize().is_ok_and(|scene| scene == path))
        {
            return Err(failure(path, io::Error::other("it is the scene's own file")));
        }
        let mut file = BufWriter::new(File::create(path).map_err(|error| failure(path, error))?);
        writeln!(file, "tick,time,ball,x,y,vx,vy,spin").map_err(|error| failure(path, error))?;
        let numbers = balls.iter().copied().zip(0..).collect();
        Ok(Self { path: path.into(), file, tick_hz, numbers, next_number: balls.len() })
    }

    pub fn add_tick(&mut self, tick: u64, world: &mut World) -> Result<(), Failure> {
        self.numbers.retain(|&ball, _| world.get_entity(ball).is_ok());
        let mut rows = Vec::new();
        for (ball, state) in world.query::<(Entity, &BodyState)>().iter(world) {
            let number = *self.numbers.entry(ball).or_insert(self.next_number);
            self.next_number = self.next_number.max(number + 1);
            rows.push((number, state));
        }
        rows.sort_unstable_by_key(|&(number, _)| number);
        let time = tick as f64 / self.tick_hz;
        let write = |(number, state): (usize, &BodyState)| {
            let ([x, y], [vx, vy]) = (state.position().to_array(), state.velocity().to_array());
            writeln!(
                self.file,
                "{tick},{time},{number},{x:?},{y:?},{vx:?},{vy:?},{:?}",
                state.spin()
            )
        };
        rows.into_iter().try_for_each(write).map_err(|error| failure(&self.path, error))
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.file.flush().map_err(|error| failure(&self.path, error))
    }
}
