//! Strings the rods of a net into lines. It goes only by what is joined to what, so the lines are no part
//! of the state.

use super::{
    assembly::{Assembly, Link},
    joint::JointKind,
};
use crate::{common::Threads, equations::WORLD};

/// A knot with more joints than this is a hub, at which lines end.
const MOST_JOINTS: usize = 8;

/// A wave with fewer rods than this is not worth sharing between threads.
const FEWEST_SHARED: usize = 1024;

/// The order in which a net's links are solved: wave by wave, and then every link that is no rod.
#[derive(Clone, Debug, Default)]
pub(super) struct Lines {
    pub links: Vec<Threaded>,
    /// The number of rods in each line of each. The lines of a wave share no knot.
    waves: Vec<Vec<usize>>,
    pub rods: usize,
}

impl Lines {
    /// Does the `work` for each line. `rods` has an item for each rod.
    pub fn for_each<T: Send>(
        &self,
        mut rods: &mut [T],
        threads: &Threads,
        work: impl Fn(&mut [T]) + Sync,
    ) {
        for wave in &self.waves {
            let threads = threads.only_if(wave.iter().sum::<usize>() >= FEWEST_SHARED);
            let parts = wave.chunks(wave.len().div_ceil(threads.count()));
            let parts =
                parts.map(|lines| (lines, rods.split_off_mut(..lines.iter().sum::<usize>())));
            threads.share(parts, |(lines, mut rods)| {
                lines
                    .iter()
                    .filter_map(|&count| rods.as_mut()?.split_off_mut(..count))
                    .for_each(&work);
            });
        }
    }
}

/// A link, in its place in the order of solving.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threaded {
    pub link: u32,
    /// In the direction of its line.
    pub ends: [u32; 2],
    pub length: f64,
}

impl Link {
    fn is_rod(&self) -> bool {
        matches!(self.joint.kind, JointKind::Rod(_)) && !self.is_out
    }

    fn far_end(&self, near: u32) -> u32 {
        self.ends[usize::from(self.ends[0] == near)]
    }
}

impl Assembly {
    pub fn string_lines(&self) -> Lines {
        let threaded = |link: u32, ends| {
            let length = self.links[link as usize].joint.kind.length().unwrap_or_default();
            Threaded { link, ends, length }
        };
        let mut is_taken = vec![false; self.links.len()];
        // By member: the first link of the last line through it, since a line must not cross itself.
        let mut line_at = vec![u32::MAX; self.members.len()];
        // By member: a bit for each of the first waves that passes through it.
        let mut crossed = vec![0_u64; self.members.len()];
        let mut waves: Vec<Vec<Vec<Threaded>>> = Vec::new();
        for (first, link) in (0..).zip(&self.links).filter(|(_, link)| link.is_rod()) {
            if std::mem::replace(&mut is_taken[first as usize], true) {
                continue;
            }
            link.ends.iter().for_each(|&end| line_at[end as usize] = first);
            let mut line = Vec::new();
            for [mut from, mut knot] in [[link.ends[1], link.ends[0]], link.ends] {
                let is_backward = knot == link.ends[0];
                if !is_backward {
                    line.reverse();
                    line.push(threaded(first, link.ends));
                }
                while let Some(next) = self.straight_on(from, knot, |next, far| {
                    !is_taken[next as usize] && (far == WORLD || line_at[far as usize] != first)
                }) {
                    (from, knot) = (knot, self.links[next as usize].far_end(knot));
                    is_taken[next as usize] = true;
                    line_at[knot as usize] = first;
                    line.push(threaded(
                        next,
                        if is_backward { [knot, from] } else { [from, knot] },
                    ));
                }
            }
            let knots = || line.iter().flat_map(|rod| rod.ends).filter(|&end| end != WORLD);
            // A line through a hub may find all of those taken, and is then a wave by itself.
            let free = knots().fold(0, |all, knot| all | crossed[knot as usize]).trailing_ones();
            let bit = 1_u64.checked_shl(free);
            knots().for_each(|knot| crossed[knot as usize] |= bit.unwrap_or(0));
            let wave = bit.map_or(waves.len(), |_| free as usize);
            waves.resize_with(waves.len().max(wave + 1), Vec::new);
            waves[wave].push(line);
        }
        let mut links = waves.concat().concat();
        let rods = links.len();
        let others = (0..).zip(&self.links).filter(|(_, link)| !link.is_rod());
        links.extend(others.map(|(index, link)| threaded(index, link.ends)));
        let waves = waves.iter().map(|wave| wave.iter().map(Vec::len).collect()).collect();
        Lines { links, waves, rods }
    }

    /// A free rod that goes on from a knot, and bounds no mesh of three or four sides together with the
    /// one that came to it.
    fn straight_on(&self, from: u32, knot: u32, is_free: impl Fn(u32, u32) -> bool) -> Option<u32> {
        let links_at = |member: u32| {
            let links = &self.links_of[member as usize][..];
            if member == WORLD || links.len() > MOST_JOINTS { &[] } else { links }
        };
        let neighbours = |member: u32| {
            let all =
                links_at(member).iter().map(move |&link| self.links[link as usize].far_end(member));
            all.filter(move |&other| other != knot)
        };
        links_at(knot).iter().copied().find(|&next| {
            let link = &self.links[next as usize];
            let far = link.far_end(knot);
            let closes = |other| other == far || neighbours(far).any(|own| own == other);
            link.is_rod() && is_free(next, far) && !neighbours(from).any(closes)
        })
    }
}
