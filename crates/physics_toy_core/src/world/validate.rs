//! Checks each structure of a world against brute force.

use super::World;
use crate::{bodies::Location, common::Level};
use std::collections::BTreeSet;

fn ensure(holds: bool, promise: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(promise) }
}

impl World {
    /// Checks the world's inner structures against each other, and says which promise is broken if
    /// any is. It is for tests: call it straight after a step. Its time grows as the square of the
    /// number of balls.
    pub fn validate(&self) -> Result<(), &'static str> {
        self.validate_storage()?;
        self.validate_constraints()?;
        self.validate_pairs()
    }

    fn validate_storage(&self) -> Result<(), &'static str> {
        let mut serials = BTreeSet::new();
        let mut asleep = 0;
        for handle in self.handles() {
            let ball = self.ball(handle).ok_or("each handle finds a ball")?;
            ensure(ball.check().is_ok(), "each ball stays sound")?;
            ensure(serials.insert(ball.id.serial), "no two balls share a serial")?;
            let details = match self.bodies.locate(handle) {
                Location::Asleep { island, index } => {
                    asleep += 1;
                    &self.sleep.islands[island as usize].details[index as usize]
                }
                Location::Awake(slot) => {
                    ensure(self.bodies[slot].mass_share == 1.0, "masses are true between steps")?;
                    self.bodies.details(slot)
                }
                Location::Nowhere => return Err("each handle finds a ball"),
            };
            ensure(details.handle as usize == handle.index(), "each ball knows its handle")?;
        }
        ensure(asleep == self.sleep.count(), "the sleepers are counted")?;
        ensure(
            serials.len() == asleep + self.bodies.slots().count(),
            "each slot in use has a handle",
        )
    }

    fn validate_constraints(&self) -> Result<(), &'static str> {
        let graph = &self.solver.graph;
        let mut colours = BTreeSet::new();
        for filed in graph.iter() {
            let balls = filed.constraint.balls;
            let is_at = |level: Level| balls.iter().all(|&ball| self.bodies[ball].level == level);
            ensure(is_at(filed.level), "an island takes one number of substeps")?;
            ensure(balls == self.bodies.in_order(balls), "a constraint's balls are in order")?;
            ensure(filed.constraint.normal_force >= 0.0, "contacts only push")?;
            if let Some(colour) = filed.colour {
                let is_new = balls.iter().all(|&ball| colours.insert((ball, colour)));
                ensure(is_new, "no ball has two constraints of one colour")?;
            }
        }
        ensure(graph.iter().count() == graph.count(), "the constraints are counted")?;
        let is_known = |slot: u32| {
            (0..u64::BITS as u8)
                .all(|colour| graph.is_free([slot; 2], colour) != colours.contains(&(slot, colour)))
        };
        ensure(self.bodies.slots().all(is_known), "just the colours in use are taken")
    }

    fn validate_pairs(&self) -> Result<(), &'static str> {
        let Self { bodies, broad_phase, walls, .. } = self;
        let resting = self.solver.graph.iter().map(|filed| filed.constraint.balls);
        let mut listed: Vec<_> =
            resting.chain(self.pairs.of_balls().map(|pair| pair.balls)).collect();
        let shapes = || self.pairs.of_shapes.all.iter().map(|pair| pair.ends);
        listed.extend(shapes().filter(|ends| !ends.with_wall).map(|ends| ends.slots()));
        // A box that has been forgotten has its pairs found afresh in the next step.
        let has_box = |slot: &u32| !broad_phase.boxes[*slot as usize].is_empty();
        listed.retain(|balls| balls.iter().all(has_box));
        listed.iter_mut().for_each(|balls| balls.sort_unstable());
        listed.sort_unstable();
        let solid: Vec<_> = bodies.slots().filter(|&slot| bodies[slot].solid).collect();
        let all = solid.iter().enumerate().flat_map(|(index, &one)| {
            solid[index + 1..].iter().map(move |&another| [one, another])
        });
        let expected =
            all.filter(|&balls| broad_phase.overlap(balls) && bodies.meet(balls[0], balls[1]));
        ensure(expected.eq(listed), "the pairs of balls are just those whose boxes overlap")?;

        let on_walls =
            self.pairs.on_walls().map(|(_, pair)| pair).filter(|pair| has_box(&pair.ball));
        let mut listed: Vec<_> = on_walls.map(|pair| (pair.ball, pair.wall)).collect();
        let on_walls = shapes().filter(|ends| ends.with_wall && has_box(&ends.body));
        listed.extend(on_walls.map(|ends| (ends.body, ends.other)));
        listed.sort_unstable();
        let expected = bodies.slots().filter(has_box).flat_map(|slot| {
            let ball = bodies.details(slot);
            let near = (0..).zip(walls.all()).filter(move |&(index, wall)| {
                walls.is_near(index, &broad_phase.boxes[slot as usize])
                    && wall.layers.meets(ball.layers)
                    && (wall.room == ball.room || !wall.shape.corners().is_empty())
            });
            near.map(move |(index, _)| (slot, index))
        });
        ensure(expected.eq(listed), "a ball is paired with just the walls that its box reaches")
    }
}
