//! Strings the rods of a net into lines. It goes only by what is joined to what, so the lines are no part
//! of the state.

use super::{
    assembly::{Assembly, Link},
    joint::JointKind,
};
use crate::equations::WORLD;

/// A knot with more joints than this is a hub, at which lines end.
const MOST_JOINTS: usize = 8;

/// A link, in its place in the order of solving.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threaded {
    pub link: u32,
    /// In the direction of its line.
    pub ends: [u32; 2],
    pub length: f64,
    pub is_rod: bool,
    pub ends_line: bool,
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
    /// The lines of rods, and then every other link.
    pub fn string_lines(&self) -> Vec<Threaded> {
        let threaded = |link: u32, ends| {
            let own = &self.links[link as usize];
            let length = own.joint.kind.length().unwrap_or_default();
            Threaded { link, ends, length, is_rod: own.is_rod(), ends_line: false }
        };
        let mut is_taken = vec![false; self.links.len()];
        // By member: the first link of the last line through it, since a line must not cross itself.
        let mut line_at = vec![u32::MAX; self.members.len()];
        let mut lines = Vec::new();
        for (first, link) in (0..).zip(&self.links).filter(|(_, link)| link.is_rod()) {
            if std::mem::replace(&mut is_taken[first as usize], true) {
                continue;
            }
            link.ends.iter().for_each(|&end| line_at[end as usize] = first);
            let start = lines.len();
            for [mut from, mut knot] in [[link.ends[1], link.ends[0]], link.ends] {
                let is_backward = knot == link.ends[0];
                if !is_backward {
                    lines[start..].reverse();
                    lines.push(threaded(first, link.ends));
                }
                while let Some(next) = self.straight_on(from, knot, |next, far| {
                    !is_taken[next as usize] && (far == WORLD || line_at[far as usize] != first)
                }) {
                    (from, knot) = (knot, self.links[next as usize].far_end(knot));
                    is_taken[next as usize] = true;
                    line_at[knot as usize] = first;
                    lines.push(threaded(
                        next,
                        if is_backward { [knot, from] } else { [from, knot] },
                    ));
                }
            }
            lines.last_mut().into_iter().for_each(|last| last.ends_line = true);
        }
        let others = (0..).zip(&self.links).filter(|(_, link)| !link.is_rod());
        lines.extend(others.map(|(index, link)| threaded(index, link.ends)));
        lines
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
