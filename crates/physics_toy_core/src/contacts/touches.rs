//! Who touches whom, and with what force.

use super::{
    pair::Pair,
    report::{Impact, Report},
};
use crate::{bodies::WallSet, common::Id};

/// A pair that touched during the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// Two balls in rising order, or a ball and then a wall.
    pub ids: [Id; 2],
    /// Whether the second is a wall.
    pub with_wall: bool,
    /// The resting force along the normal.
    pub normal_force: f64,
    /// The resting force of friction.
    pub friction_force: f64,
}

impl Touch {
    fn on_wall(pair: &Pair, balls: &[Id], walls: &WallSet) -> Self {
        let ids = [balls[pair.ball as usize], walls[pair.other].id];
        Self {
            ids,
            with_wall: true,
            normal_force: pair.normal_force,
            friction_force: pair.friction_force,
        }
    }

    /// The order that the broad phase puts pairs in.
    pub(crate) fn order(&self) -> (bool, u64, u64) {
        (self.with_wall, self.ids[0].serial, self.ids[1].serial)
    }

    /// The same for all parts of one wall.
    fn wall_contact(&self) -> (u64, u64) {
        (self.ids[0].serial, self.ids[1].whole().serial)
    }
}

/// A [`Touch`] between two balls, in less room.
#[derive(Clone, Copy, Debug)]
struct BallTouch {
    ends: Ends,
    normal_force: f64,
    friction_force: f64,
}

/// The indices of two balls in one word, which sorts as they do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Ends(u64);

impl Ends {
    fn of([first, second]: [u32; 2]) -> Self {
        Self(u64::from(first) << 32 | u64::from(second))
    }

    fn look_up<T: Copy>(self, by_ball: &[T]) -> [T; 2] {
        [by_ball[(self.0 >> 32) as usize], by_ball[self.0 as u32 as usize]]
    }
}

/// The index of a ball that is not in this step.
const GONE: u32 = u32::MAX;

/// Each list is in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Touches {
    /// The balls that `on_balls` index.
    ids: Vec<Id>,
    on_balls: Vec<BallTouch>,
    on_walls: Vec<Touch>,
    /// Those of sleeping balls, which no step looks at.
    dormant: Vec<Touch>,
    // The rest is working space.
    /// Where each of `ids` is in this step.
    new_indices: Vec<u32>,
    /// How many pairs were recalled: the ones that are in order.
    recalled: usize,
    old_ends: Vec<Ends>,
    late_on_balls: Vec<BallTouch>,
    old_on_walls: Vec<Touch>,
}

impl Touches {
    pub fn iter(&self) -> impl Iterator<Item = Touch> + Clone {
        let expand = |&BallTouch { ends, normal_force, friction_force }: &BallTouch| Touch {
            ids: ends.look_up(&self.ids),
            with_wall: false,
            normal_force,
            friction_force,
        };
        self.on_balls.iter().map(expand).chain(self.on_walls.iter().chain(&self.dormant).copied())
    }

    pub fn in_order(&self) -> Vec<Touch> {
        let mut touches: Vec<_> = self.iter().collect();
        touches.sort_by_key(Touch::order);
        touches
    }

    /// Keeps these instead, but for forces that no contact could bear.
    pub fn replace(&mut self, mut touches: Vec<Touch>, is_asleep: impl Fn(Id) -> bool) {
        touches.retain(|touch| {
            touch.normal_force >= 0.0 && (touch.normal_force + touch.friction_force).is_finite()
        });
        touches.sort_by_key(Touch::order);
        let active: Vec<_> = touches.extract_if(.., |touch| !is_asleep(touch.ids[0])).collect();
        touches.shrink_to_fit();
        self.dormant = touches;

        let (on_balls, on_walls) =
            active.split_at(active.partition_point(|touch| !touch.with_wall));
        self.on_walls = on_walls.to_vec();
        self.ids = on_balls.iter().flat_map(|touch| touch.ids).collect();
        self.ids.sort_unstable_by_key(|id| id.serial);
        self.ids.dedup_by_key(|id| id.serial);
        self.ids.shrink_to_fit();
        let index = |id: Id| self.ids.partition_point(|known| known.serial < id.serial) as u32;
        let touch = |&Touch { ids, normal_force, friction_force, .. }| BallTouch {
            ends: Ends::of(ids.map(index)),
            normal_force,
            friction_force,
        };
        self.on_balls = on_balls.iter().map(touch).collect();
    }

    /// Hands pairs, which must be in order, what they bore in the last step.
    pub fn recall(&mut self, pairs: &mut [Pair], balls: &[Id], walls: &WallSet) {
        self.recalled = pairs.len();
        self.new_indices.clear();
        let mut next = 0;
        self.new_indices.extend(self.ids.iter().map(|old| {
            next += balls[next..].iter().take_while(|id| id.serial < old.serial).count();
            if balls.get(next).is_some_and(|id| id.serial == old.serial) {
                next as u32
            } else {
                GONE
            }
        }));

        let (between_balls, on_walls) =
            pairs.split_at_mut(pairs.partition_point(|pair| !pair.is_wall));
        let mut pairs = between_balls.iter_mut().peekable();
        for touch in &self.on_balls {
            let balls = touch.ends.look_up(&self.new_indices);
            if balls.contains(&GONE) {
                continue;
            }
            let ends_of = |pair: &Pair| Ends::of([pair.ball, pair.other]);
            while pairs.next_if(|pair| ends_of(pair) < Ends::of(balls)).is_some() {}
            if let Some(pair) = pairs.next_if(|pair| ends_of(pair) == Ends::of(balls)) {
                pair.normal_force = touch.normal_force;
                pair.friction_force = touch.friction_force;
                pair.touched_last_tick = true;
            }
        }

        let mut known = self.on_walls.iter().peekable();
        for pair in on_walls {
            let order = Touch::on_wall(pair, balls, walls).order();
            while known.next_if(|touch| touch.order() < order).is_some() {}
            if let Some(touch) = known.next_if(|touch| touch.order() == order) {
                pair.normal_force = touch.normal_force;
                pair.friction_force = touch.friction_force;
                pair.touched_last_tick = true;
            }
        }
    }

    /// Records this step's touches, and reports which started and ended. `bounces` are the impacts
    /// between balls.
    pub fn update(
        &mut self,
        (pairs, bounces): (&[Pair], &[[u32; 2]]),
        balls: &[Id],
        walls: &WallSet,
        report: &mut Report,
    ) {
        let (in_order, others) =
            pairs.split_at(pairs[..self.recalled].partition_point(|pair| !pair.is_wall));
        self.retire_on_balls(report);
        self.record_on_balls(in_order, others, bounces);
        self.ids.clear();
        self.ids.extend_from_slice(if self.on_balls.is_empty() { &[] } else { balls });
        let new_ends = self.on_balls.iter().map(|touch| touch.ends);
        compare(
            self.old_ends.iter().copied(),
            new_ends,
            |ends| ends,
            |ends| ends.look_up(balls),
            report,
        );

        std::mem::swap(&mut self.on_walls, &mut self.old_on_walls);
        self.on_walls.clear();
        let touched = others.iter().filter(|pair| pair.is_wall && pair.touched);
        self.on_walls.extend(touched.map(|pair| Touch::on_wall(pair, balls, walls)));
        let bounce = |&Impact { ids, with_wall, .. }| Touch {
            ids,
            with_wall,
            normal_force: 0.0,
            friction_force: 0.0,
        };
        self.on_walls.extend(report.impacts.iter().filter(|impact| impact.with_wall).map(bounce));
        // A pair keeps the entry with its forces.
        self.on_walls.sort_unstable_by_key(|touch| (touch.order(), touch.normal_force == 0.0));
        self.on_walls.dedup_by_key(|touch| touch.order());
        let [old, new] = [&self.old_on_walls, &self.on_walls].map(|touches| {
            touches.chunk_by(|a, b| a.wall_contact() == b.wall_contact()).map(|parts| &parts[0])
        });
        compare(old, new, Touch::wall_contact, |touch| touch.ids, report);
    }

    /// Ends the touches of balls that have gone, and keeps only the ends of the others.
    fn retire_on_balls(&mut self, report: &mut Report) {
        self.old_ends.clear();
        for BallTouch { ends, .. } in self.on_balls.drain(..) {
            let balls = ends.look_up(&self.new_indices);
            if balls.contains(&GONE) {
                report.ended.push(ends.look_up(&self.ids));
            } else {
                self.old_ends.push(Ends::of(balls));
            }
        }
    }

    fn record_on_balls(&mut self, in_order: &[Pair], others: &[Pair], bounces: &[[u32; 2]]) {
        fn on_balls(pairs: &[Pair]) -> impl Iterator<Item = BallTouch> {
            let touch = |pair: &Pair| BallTouch {
                ends: Ends::of([pair.ball, pair.other]),
                normal_force: pair.normal_force,
                friction_force: pair.friction_force,
            };
            pairs.iter().filter(|pair| pair.touched & !pair.is_wall).map(touch)
        }
        let bounce = |&balls: &[u32; 2]| BallTouch {
            ends: Ends::of(balls),
            normal_force: 0.0,
            friction_force: 0.0,
        };
        self.late_on_balls.extend(on_balls(others).chain(bounces.iter().map(bounce)));
        // A pair keeps the entry with its forces.
        self.late_on_balls.sort_unstable_by_key(|touch| (touch.ends, touch.normal_force == 0.0));
        self.late_on_balls.dedup_by_key(|touch| touch.ends);

        let mut late = self.late_on_balls.drain(..).peekable();
        for touch in on_balls(in_order) {
            while let Some(other) = late.next_if(|other| other.ends <= touch.ends) {
                self.on_balls.extend(Some(other).filter(|other| other.ends != touch.ends));
            }
            self.on_balls.push(touch);
        }
        self.on_balls.extend(late);
    }
}

/// Reports what is in only one of two lists, which are in order of `key`.
#[inline(always)]
fn compare<T: Copy, K: Ord>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
    key: impl Fn(T) -> K,
    ids: impl Fn(T) -> [Id; 2],
    report: &mut Report,
) {
    let mut old = old.peekable();
    for touch in new {
        while let Some(gone) = old.next_if(|&last| key(last) < key(touch)) {
            report.ended.push(ids(gone));
        }
        if old.next_if(|&last| key(last) == key(touch)).is_none() {
            report.started.push(ids(touch));
        }
    }
    report.ended.extend(old.map(ids));
}
