//! A tree of walls that last. Each node is bounded by a box and by a slab at any angle, since the
//! box of a long, slanting wall is nearly all empty.

use super::bounds::Bounds;
use glam::DVec2;

/// The most items in a leaf.
const LEAF: usize = 4;

/// All that lies between two parallel lines. The default is everything.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slab {
    normal: DVec2,
    low: f64,
    high: f64,
}

impl Slab {
    /// The thinnest one along `direction` that holds these circles.
    pub fn around(direction: DVec2, circles: impl Iterator<Item = (DVec2, f64)>) -> Self {
        let normal = direction.perp().normalize_or_zero();
        let mut slab = Self { normal, low: f64::INFINITY, high: f64::NEG_INFINITY };
        for (centre, radius) in circles {
            // More than the rounding, so that a node never misses what its leaves would find.
            let margin = radius + 1e-12 * centre.abs().element_sum();
            slab.low = slab.low.min(normal.dot(centre) - margin);
            slab.high = slab.high.max(normal.dot(centre) + margin);
        }
        slab
    }

    #[inline(always)]
    pub fn overlaps(&self, area: &Bounds) -> bool {
        let [one, another] = [area.min(), area.max()].map(|corner| corner.as_dvec2() * self.normal);
        // An endless box makes a NaN, and must pass.
        !(one.min(another).element_sum() > self.high || one.max(another).element_sum() < self.low)
    }
}

/// Something that lies within `radius` of the line between two points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    pub item: u32,
    pub ends: [DVec2; 2],
    pub radius: f64,
    pub bounds: Bounds,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    /// Depth first.
    nodes: Vec<Node>,
    leaves: Vec<(Bounds, u32)>,
}

#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds,
    slab: Slab,
    /// The first node that is not beneath it.
    next: u32,
    /// Empty unless it is a leaf.
    leaves: std::ops::Range<u32>,
}

impl Tree {
    pub fn new(mut capsules: Vec<Capsule>) -> Self {
        for Capsule { ends, .. } in &mut capsules {
            if ends[0].x > ends[1].x {
                ends.swap(0, 1);
            }
        }
        let mut tree = Self::default();
        if !capsules.is_empty() {
            tree.grow(&mut capsules);
        }
        tree
    }

    /// It splits by whichever coordinate of either end varies most, which groups capsules that are
    /// near and lie the same way.
    fn grow(&mut self, capsules: &mut [Capsule]) {
        let bounds = capsules.iter().fold(Bounds::EMPTY, |all, each| all.union(&each.bounds));
        let direction = capsules.iter().map(|each| each.ends[1] - each.ends[0]).sum();
        let circles = capsules.iter().flat_map(|each| each.ends.map(|end| (end, each.radius)));
        let index = self.nodes.len();
        let slab = Slab::around(direction, circles);
        self.nodes.push(Node { bounds, slab, next: 0, leaves: 0..0 });
        if capsules.len() <= LEAF {
            let first = self.leaves.len() as u32;
            self.leaves.extend(capsules.iter().map(|each| (each.bounds, each.item)));
            self.nodes[index].leaves = first..self.leaves.len() as u32;
        } else {
            let along = |capsule: &Capsule, axis: usize| capsule.ends[axis / 2][axis % 2];
            let spreads: [f64; 4] = std::array::from_fn(|axis| {
                let values = capsules.iter().map(|capsule| along(capsule, axis));
                values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
            });
            let axis = (0..4).max_by(|&a, &b| spreads[a].total_cmp(&spreads[b])).unwrap_or(0);
            let middle = capsules.len() / 2;
            capsules
                .select_nth_unstable_by(middle, |a, b| along(a, axis).total_cmp(&along(b, axis)));
            let (low, high) = capsules.split_at_mut(middle);
            self.grow(low);
            self.grow(high);
        }
        self.nodes[index].next = self.nodes.len() as u32;
    }

    /// Calls `visit` for each item that reaches into `area`, and for some whose boxes merely do.
    #[inline(always)]
    pub fn search(&self, area: &Bounds, mut visit: impl FnMut(u32)) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if !(node.bounds.overlaps(area) && node.slab.overlaps(area)) {
                index = node.next as usize;
                continue;
            }
            for (bounds, item) in &self.leaves[node.leaves.start as usize..node.leaves.end as usize]
            {
                if bounds.overlaps(area) {
                    visit(*item);
                }
            }
            index += 1;
        }
    }
}
