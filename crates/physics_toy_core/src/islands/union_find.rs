//! Sorts balls into islands that are linked by pairs.

use crate::contacts::Pair;

/// By ball: the index of the first ball in its island.
pub(super) fn find(islands: &mut Vec<u32>, ball_count: usize, pairs: &[Pair]) {
    islands.clear();
    islands.extend(0..ball_count as u32);
    for pair in pairs {
        let [a, b] = pair.balls().map(|ball| root(islands, ball));
        islands[a.max(b) as usize] = a.min(b);
    }
    // Each ball points to an earlier one, whose island is known by then.
    for ball in 0..ball_count {
        islands[ball] = islands[islands[ball] as usize];
    }
}

fn root(islands: &mut [u32], mut ball: u32) -> u32 {
    while islands[ball as usize] != ball {
        islands[ball as usize] = islands[islands[ball as usize] as usize];
        ball = islands[ball as usize];
    }
    ball
}
