//! All pairs but the resting ones between balls, by part and by level.

use super::{
    ends::Ends,
    pair::{Pair, WallPair},
    shape_pair::ShapePair,
    shape_pairs::ShapePairs,
};
use crate::{
    bodies::{Bodies, WallSet},
    common::{Division, LEVELS, Level, spare},
};

/// The pairs of one part's balls. A pair is at the higher of its balls' levels.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(crate) struct PartPairs {
    /// The other ball may be in a later part.
    pub of_balls: [Vec<Pair>; LEVELS],
    pub on_walls: [Vec<WallPair>; LEVELS],
    /// Whether any of those rests in the present substep.
    pub rests_on_walls: [bool; LEVELS],
}

#[derive(Clone, Debug)]
pub(crate) struct Pairs {
    pub parts: Vec<PartPairs>,
    pub of_shapes: ShapePairs,
    division: Division,
}

impl Default for Pairs {
    fn default() -> Self {
        Self {
            parts: vec![PartPairs::default()],
            of_shapes: ShapePairs::default(),
            division: Division::default(),
        }
    }
}

impl Pairs {
    #[inline(always)]
    pub fn add(&mut self, pair: Pair, level: Level) {
        let part = self.division.part_of(pair.balls[0].min(pair.balls[1]));
        self.parts[part].of_balls[usize::from(level)].push(pair);
    }

    /// Adds a pair that has no past, to the list of its kind.
    #[inline(always)]
    pub fn add_new(&mut self, ends: Ends, level: Level, bodies: &Bodies, walls: &WallSet) {
        let Ends { body, other, with_wall } = ends;
        if ends.needs_manifolds(bodies, walls) {
            self.add_shapes(ends, bodies, walls);
        } else if with_wall {
            self.add_on_wall(WallPair::new([body, other], walls), level);
        } else {
            self.add(Pair::new([body, other]), level);
        }
    }

    /// Its bodies may be in either order.
    #[inline(never)]
    pub fn add_shapes(&mut self, ends: Ends, bodies: &Bodies, walls: &WallSet) -> &mut ShapePair {
        let ends = if ends.with_wall { ends } else { Ends::of_bodies(bodies, ends.slots()) };
        self.of_shapes.all.push_mut(ShapePair::new(ends, bodies, walls))
    }

    pub fn add_on_wall(&mut self, pair: WallPair, level: Level) {
        self.parts[self.division.part_of(pair.ball)].on_walls[usize::from(level)].push(pair);
    }

    pub fn of_balls(&self) -> impl Iterator<Item = &Pair> + Clone {
        self.parts.iter().flat_map(|part| &part.of_balls).flatten()
    }

    /// With their levels.
    pub fn on_walls(&self) -> impl Iterator<Item = (Level, &WallPair)> + Clone {
        let lists = self.parts.iter().flat_map(|part| (0..).zip(&part.on_walls));
        lists.flat_map(|(level, pairs)| pairs.iter().map(move |pair| (level, pair)))
    }

    /// How many pairs of balls there are at these levels.
    pub fn count(&self, levels: std::ops::Range<usize>) -> usize {
        self.parts.iter().flat_map(|part| &part.of_balls[levels.clone()]).map(Vec::len).sum()
    }

    /// Follows the balls to their new slots, and files each pair by the new division.
    pub fn rearrange(&mut self, new_slots: &[u32], division: Division) {
        let renumbered = |ball: u32| new_slots[ball as usize];
        self.parts.resize_with(self.parts.len().max(division.parts), PartPairs::default);
        self.division = division;
        self.of_shapes.briefs.clear();
        for ShapePair { ends, .. } in &mut self.of_shapes.all {
            ends.body = renumbered(ends.body);
            if !ends.with_wall {
                ends.other = renumbered(ends.other);
            }
        }
        for part in &mut self.parts {
            part.of_balls
                .iter_mut()
                .flatten()
                .for_each(|pair| pair.balls = pair.balls.map(renumbered));
            part.on_walls.iter_mut().flatten().for_each(|pair| pair.ball = renumbered(pair.ball));
        }
        for level in 0..LEVELS {
            refile(
                &mut self.parts,
                |part| &mut part.of_balls[level],
                |pair| division.part_of(pair.balls[0].min(pair.balls[1])),
            );
            refile(
                &mut self.parts,
                |part| &mut part.on_walls[level],
                |pair| division.part_of(pair.ball),
            );
        }
        self.parts.truncate(division.parts);
        for pairs in self.parts.iter_mut().flat_map(|part| &mut part.of_balls) {
            pairs.sort_unstable_by_key(|pair| pair.balls[0]);
        }
    }
}

impl PartPairs {
    /// Moves each pair to the level that its balls now have. `levels` are by slot.
    pub fn regroup(&mut self, levels: &[Level]) {
        let of = |ball: u32| usize::from(levels[ball as usize]);
        refile(&mut self.of_balls, |list| list, |pair| of(pair.balls[0]).max(of(pair.balls[1])));
        refile(&mut self.on_walls, |list| list, |pair| of(pair.ball));
        self.of_balls.iter_mut().for_each(spare::release);
    }
}

/// Moves each item to the list of the holder that it belongs to.
#[inline(always)]
fn refile<Holder, T: Copy>(
    holders: &mut [Holder],
    list_of: impl Fn(&mut Holder) -> &mut Vec<T>,
    home_of: impl Fn(&T) -> usize,
) {
    for place in 0..holders.len() {
        let mut list = std::mem::take(list_of(&mut holders[place]));
        list.retain(|item| {
            let home = home_of(item);
            if home != place {
                list_of(&mut holders[home]).push(*item);
            }
            home == place
        });
        *list_of(&mut holders[place]) = list;
    }
}
