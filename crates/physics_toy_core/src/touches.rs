//! Who touches whom: all that the solver remembers from one step to the next.

use crate::{Id, Impact, Report, pair::Pair, wall_set::WallSet};

/// A pair that touched during the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// Two balls in rising order, or a ball and then a wall.
    pub ids: [Id; 2],
    /// Whether the second is a wall.
    pub with_wall: bool,
    /// The resting force along the normal.
    pub push: f64,
    /// The resting force of friction.
    pub rub: f64,
}

impl Touch {
    fn of(pair: &Pair, balls: &[Id], walls: &WallSet) -> Self {
        let other = if pair.is_wall { walls[pair.other].id } else { balls[pair.other as usize] };
        Self {
            ids: [balls[pair.ball as usize], other],
            with_wall: pair.is_wall,
            push: pair.push,
            rub: pair.rub,
        }
    }

    /// The order that the broad phase puts pairs in.
    fn order(&self) -> (u64, bool, u64) {
        (self.ids[0].serial, self.with_wall, self.ids[1].serial)
    }

    /// As [`Self::order`], but the same for all parts of one wall.
    fn contact(&self) -> (u64, bool, u64) {
        let other = if self.with_wall { self.ids[1].whole() } else { self.ids[1] };
        (self.ids[0].serial, self.with_wall, other.serial)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Touches {
    /// In order.
    pub current: Vec<Touch>,
    previous: Vec<Touch>,
}

impl Touches {
    pub fn replace(&mut self, touches: Vec<Touch>) {
        self.current = touches;
        self.current.retain(|touch| touch.push >= 0.0 && (touch.push + touch.rub).is_finite());
        self.current.sort_by_key(Touch::order);
    }

    /// Hands pairs, which must be in order, what they bore in the last step.
    pub fn recall(&self, pairs: &mut [Pair], balls: &[Id], walls: &WallSet) {
        let mut known = self.current.iter().peekable();
        for pair in pairs {
            let order = Touch::of(pair, balls, walls).order();
            while known.next_if(|touch| touch.order() < order).is_some() {}
            if let Some(touch) = known.next_if(|touch| touch.order() == order) {
                (pair.push, pair.rub, pair.touched_last_tick) = (touch.push, touch.rub, true);
            }
        }
    }

    /// Records this step's touches, and reports which started and ended.
    pub fn update(&mut self, pairs: &[Pair], balls: &[Id], walls: &WallSet, report: &mut Report) {
        std::mem::swap(&mut self.current, &mut self.previous);
        self.current.clear();
        self.current.extend(
            pairs.iter().filter(|pair| pair.touched).map(|pair| Touch::of(pair, balls, walls)),
        );
        let bounce = |&Impact { ids, with_wall, .. }| Touch { ids, with_wall, push: 0.0, rub: 0.0 };
        self.current.extend(report.impacts.iter().map(bounce));
        // Stable, so that a pair keeps the entry with its forces.
        self.current.sort_by_key(Touch::order);
        self.current.dedup_by_key(|touch| touch.order());

        let mut previous = contacts(&self.previous).peekable();
        for touch in contacts(&self.current) {
            while let Some(gone) = previous.next_if(|old| old.contact() < touch.contact()) {
                report.ended.push(gone.ids);
            }
            if previous.next_if(|old| old.contact() == touch.contact()).is_none() {
                report.started.push(touch.ids);
            }
        }
        report.ended.extend(previous.map(|gone| gone.ids));
    }
}

/// One touch for each contact.
fn contacts(touches: &[Touch]) -> impl Iterator<Item = &Touch> {
    touches.chunk_by(|a, b| a.contact() == b.contact()).map(|parts| &parts[0])
}
