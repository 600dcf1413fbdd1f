//! Who touches whom: all that the solver remembers from one step to the next.

use crate::{Id, Impact, Report, body::Body, broad_phase::Pair, wall_set::WallSet};

/// A pair that touched during the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The later of two balls and then the earlier, or a ball and then a wall.
    pub ids: [Id; 2],
    /// Whether the second is a wall.
    pub with_wall: bool,
    /// The resting force along the normal.
    pub push: f64,
    /// The resting force of friction.
    pub rub: f64,
}

impl Touch {
    /// The ids in the order that an [`Impact`] has them.
    fn reported_ids(&self) -> [Id; 2] {
        reorder(self.ids, self.with_wall)
    }
}

/// Goes between the order of a report and the order in which the broad phase finds pairs.
fn reorder([first, second]: [Id; 2], with_wall: bool) -> [Id; 2] {
    if with_wall { [first, second] } else { [second, first] }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Touches {
    /// In order of ids.
    pub current: Vec<Touch>,
    previous: Vec<Touch>,
}

impl Touches {
    /// Hands pairs, which must be in order of ball, what they bore in the last step.
    pub fn recall(&self, pairs: &mut [Pair], bodies: &[Body], walls: &WallSet) {
        let mut rest = &self.current[..];
        for of_ball in pairs.chunk_by_mut(|a, b| a.ball == b.ball) {
            let id = bodies[of_ball[0].ball as usize].id;
            rest = &rest[rest.iter().take_while(|touch| touch.ids[0] < id).count()..];
            let known = &rest[..rest.iter().take_while(|touch| touch.ids[0] == id).count()];
            for pair in of_ball {
                let other = pair.ids(bodies, walls)[1];
                if let Ok(found) = known.binary_search_by_key(&other, |touch| touch.ids[1]) {
                    (pair.push, pair.rub) = (known[found].push, known[found].rub);
                    pair.touched_last_tick = true;
                }
            }
        }
    }

    /// Records this step's touches, and reports which started and ended.
    pub fn update(
        &mut self,
        pairs: &[Pair],
        bodies: &[Body],
        walls: &WallSet,
        report: &mut Report,
    ) {
        std::mem::swap(&mut self.current, &mut self.previous);
        self.current.clear();
        self.current.extend(pairs.iter().filter(|pair| pair.touched).map(|pair| Touch {
            ids: pair.ids(bodies, walls),
            with_wall: pair.is_wall,
            push: pair.push,
            rub: pair.rub,
        }));
        self.current.extend(report.impacts.iter().map(|&Impact { ids, with_wall, .. }| Touch {
            ids: reorder(ids, with_wall),
            with_wall,
            push: 0.0,
            rub: 0.0,
        }));
        // Stable, so that a pair keeps the entry with its forces.
        self.current.sort_by_key(|touch| touch.ids);
        self.current.dedup_by_key(|touch| touch.ids);

        let mut previous = self.previous.iter().peekable();
        for touch in &self.current {
            while let Some(gone) = previous.next_if(|old| old.ids < touch.ids) {
                report.ended.push(gone.reported_ids());
            }
            if previous.next_if(|old| old.ids == touch.ids).is_none() {
                report.started.push(touch.reported_ids());
            }
        }
        report.ended.extend(previous.map(Touch::reported_ids));
    }
}
