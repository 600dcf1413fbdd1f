//! Sorts balls into groups that are linked by pairs.

use crate::contacts::Pair;

/// By ball: the index of the first ball in its group.
pub(super) fn find(groups: &mut Vec<u32>, ball_count: usize, pairs: &[Pair]) {
    groups.clear();
    groups.extend(0..ball_count as u32);
    for pair in pairs {
        let [a, b] = pair.balls().map(|ball| root(groups, ball));
        groups[a.max(b) as usize] = a.min(b);
    }
    // Each ball points to an earlier one, whose group is known by then.
    for ball in 0..ball_count {
        groups[ball] = groups[groups[ball] as usize];
    }
}

fn root(groups: &mut [u32], mut ball: u32) -> u32 {
    while groups[ball as usize] != ball {
        groups[ball as usize] = groups[groups[ball as usize] as usize];
        ball = groups[ball as usize];
    }
    ball
}
