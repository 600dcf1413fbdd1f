//! A sparse L·D·Lᵀ factor of the rows' couplings. Rows are eliminated in order of fewest neighbours,
//! so a tree fills in nothing, and takes a time in proportion to its size.

use super::row::{Clamp, Mover, Row, WORLD};
use std::{cmp::Reverse, collections::BinaryHeap};

/// A row whose pivot is less than this share of its own response only repeats others, and is left out.
const LOST: f64 = 1e-14;

#[derive(Clone, Debug, Default)]
pub(super) struct Factor {
    /// The rows, in order of elimination.
    order: Vec<u32>,
    /// By place in that order: where its column begins among the entries. One more ends the last.
    starts: Vec<u32>,
    /// The row of each entry, in order of elimination within a column.
    below: Vec<u32>,
    values: Vec<f64>,
    /// By row: each earlier column that has an entry for it, by place, and that entry.
    left: Vec<Vec<[u32; 2]>>,
    /// By place. One that is left out has zero for both.
    pivots: Vec<[f64; 2]>,
    /// By row.
    column: Vec<f64>,
    neighbours: Vec<Vec<u32>>,
    /// By mover.
    rows_of: Vec<Vec<u32>>,
}

fn reset<T>(lists: &mut Vec<Vec<T>>, count: usize) {
    lists.resize_with(lists.len().max(count), Vec::new);
    lists[..count].iter_mut().for_each(Vec::clear);
}

impl Factor {
    /// Chooses the order, and finds the entries. It gives up once the cost passes the budget.
    pub fn plan(&mut self, rows: &[Row], movers: usize, budget: usize) -> bool {
        let is_cheap = self.link(rows, movers, budget) && self.eliminate(rows.len(), budget);
        if !is_cheap {
            *self = Self::default();
            return false;
        }
        let Self { order, starts, below, left, .. } = self;
        let mut places = vec![0; rows.len()];
        (0..).zip(&*order).for_each(|(place, &row)| places[row as usize] = place);
        reset(left, rows.len());
        for (place, ends) in (0..).zip(starts.windows(2)) {
            let column = &mut below[ends[0] as usize..ends[1] as usize];
            column.sort_unstable_by_key(|&row| places[row as usize]);
            (ends[0]..)
                .zip(&*column)
                .for_each(|(entry, &row)| left[row as usize].push([place, entry]));
        }
        self.values.resize(self.below.len(), 0.0);
        self.pivots.resize(rows.len(), [0.0; 2]);
        self.column.resize(rows.len(), 0.0);
        true
    }

    /// Finds the rows that share a mover with each.
    fn link(&mut self, rows: &[Row], movers: usize, budget: usize) -> bool {
        let Self { neighbours, rows_of, .. } = self;
        reset(rows_of, movers);
        for (index, row) in (0..).zip(rows) {
            let moving = row.ends.into_iter().filter(|&end| end != WORLD);
            moving.for_each(|end| rows_of[end as usize].push(index));
        }
        if rows_of[..movers].iter().map(|rows| rows.len().pow(2)).sum::<usize>() > budget {
            return false;
        }
        reset(neighbours, rows.len());
        for ((index, row), neighbours) in (0..).zip(rows).zip(neighbours) {
            let sharing = row.ends.iter().flat_map(|&end| &rows_of[end as usize]);
            neighbours.extend(sharing.filter(|&&other| other != index));
            neighbours.sort_unstable();
            neighbours.dedup();
        }
        true
    }

    fn eliminate(&mut self, count: usize, mut budget: usize) -> bool {
        let Self { order, starts, below, neighbours, .. } = self;
        order.clear();
        below.clear();
        starts.clear();
        starts.push(0);
        let mut is_done = vec![false; count];
        let degrees = (0..count as u32).map(|row| Reverse((neighbours[row as usize].len(), row)));
        let mut waiting: BinaryHeap<_> = degrees.collect();
        while let Some(Reverse((degree, row))) = waiting.pop() {
            if is_done[row as usize] || degree != neighbours[row as usize].len() {
                continue;
            }
            let Some(left) = budget.checked_sub(degree * degree) else { return false };
            budget = left;
            is_done[row as usize] = true;
            order.push(row);
            let first = below.len();
            below.extend(&neighbours[row as usize]);
            starts.push(below.len() as u32);
            for &other in &below[first..] {
                let theirs = &mut neighbours[other as usize];
                theirs.extend(&below[first..]);
                theirs.retain(|&neighbour| neighbour != row && neighbour != other);
                theirs.sort_unstable();
                theirs.dedup();
                waiting.push(Reverse((theirs.len(), other)));
            }
        }
        true
    }

    /// Of the rows that are free.
    pub fn compute(&mut self, rows: &[Row], movers: &[Mover]) {
        let Self { order, starts, below, values, left, pivots, column, .. } = self;
        for (place, &index) in order.iter().enumerate() {
            let row = &rows[index as usize];
            let entries = starts[place] as usize..starts[place + 1] as usize;
            pivots[place] = [0.0; 2];
            if row.clamp != Clamp::Free {
                values[entries].fill(0.0);
                continue;
            }
            for &other in &below[entries.clone()] {
                column[other as usize] = row.coupling(&rows[other as usize], movers);
            }
            let response = row.response(movers) + row.softness;
            let mut pivot = response;
            for &[earlier, entry] in &left[index as usize] {
                let entry = entry as usize;
                let scaled = values[entry] * pivots[earlier as usize][0];
                pivot -= scaled * values[entry];
                let later = entry + 1..starts[earlier as usize + 1] as usize;
                for (&other, value) in below[later.clone()].iter().zip(&values[later]) {
                    column[other as usize] -= scaled * value;
                }
            }
            if pivot > LOST * response {
                pivots[place] = [pivot, 1.0 / pivot];
            }
            for entry in entries {
                values[entry] = column[below[entry] as usize] * pivots[place][1];
            }
        }
    }

    /// Turns what each row's rate lacks into the impulse that it needs.
    pub fn solve(&self, by_row: &mut [f64]) {
        let Self { order, starts, below, values, pivots, .. } = self;
        let entries = |place: usize| {
            let range = starts[place] as usize..starts[place + 1] as usize;
            below[range.clone()].iter().zip(&values[range])
        };
        for (place, &row) in order.iter().enumerate() {
            let own = by_row[row as usize];
            entries(place).for_each(|(&other, value)| by_row[other as usize] -= value * own);
        }
        for (place, &row) in order.iter().enumerate().rev() {
            let later: f64 =
                entries(place).map(|(&other, value)| value * by_row[other as usize]).sum();
            by_row[row as usize] = by_row[row as usize] * pivots[place][1] - later;
        }
    }
}
