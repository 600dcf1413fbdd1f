//! Finds the spheres that must be followed in three dimensions in a step, and sorts them into groups.

use super::{
    Hop, LOW, Slate,
    group::{Group, Touch},
    obstacle::{Obstacle, Table},
    orb::Orb,
};
use crate::{
    bodies::{Bodies, WallSet},
    common::UnionFind,
    contacts::Impact,
    geometry::Bounds,
};

/// No sphere is taken to travel more than this many times as far as the fastest would.
const LEEWAY: f64 = 1.5;

/// Two spheres that overlap by this many radii, as seen from above, are not side by side.
const ASTRIDE: f64 = 1e-4;

/// A sphere in a crowd is paired with only so many others. A group of more spheres than this is left in the plane.
const MOST_PAIRS: usize = 16;
const MOST_SPHERES: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct Groups {
    /// The spheres of all groups, as the step leaves them.
    pub orbs: Vec<Orb>,
    pub impacts: Vec<Impact>,
    /// The rest is working space. These are the slots of the spheres that may be in a group, from left to right.
    slots: Vec<u32>,
    /// By place among those.
    is_seed: Vec<bool>,
    pairs: Vec<[u32; 2]>,
    sets: UnionFind,
    members: Vec<(u64, u64, u32)>,
    touches: Vec<Touch>,
}

impl Groups {
    /// Follows each group through a step. `hop_of` takes a place in the table of handles. The walls must
    /// be indexed.
    pub fn follow(
        &mut self,
        (slate, walls): (&Slate, &WallSet),
        bodies: &Bodies,
        hop_of: impl Fn(u32) -> Hop,
        seconds: f64,
    ) {
        let hop_at = |slot: u32| hop_of(bodies.details(slot).handle);
        let is_free =
            |&slot: &u32| bodies.details(slot).is_sphere && !bodies.details(slot).has_frame();
        self.slots.clear();
        self.slots.extend(bodies.slots().filter(is_free));
        self.slots.sort_unstable_by(|&a, &b| {
            let left = |slot: u32| bodies[slot].position.x - bodies[slot].radius;
            left(a).total_cmp(&left(b)).then_with(|| bodies.serial(a).cmp(&bodies.serial(b)))
        });
        let squared = |&slot: &u32| {
            bodies[slot].motion.velocity.length_squared() + hop_at(slot).climb.powi(2)
        };
        let fastest = self.slots.iter().map(squared).fold(0.0, f64::max).sqrt();
        let reach = LEEWAY * (fastest + slate.gravity * seconds) * seconds;

        self.pair_up(bodies, reach);
        let is_high = |slot: u32| {
            let Hop { height, climb } = hop_at(slot);
            let rise = if climb < 0.0 { -slate.bounce * climb } else { climb } * seconds;
            height + rise > LOW * bodies[slot].radius
        };
        self.is_seed.clear();
        self.is_seed.extend(self.slots.iter().map(|&slot| {
            let body = &bodies[slot];
            let area = Bounds::around(body.position, body.position, body.radius + reach);
            let is_by_rail = || {
                let mut is_near =
                    slate.rails.is_some_and(|rails| rails.beyond(body.position) + reach > 0.0);
                walls.for_each_near(&area, bodies.details(slot), |_| is_near = true);
                is_near
            };
            hop_at(slot).height < 0.0
                || slate.may_drop(body, seconds)
                || is_high(slot) && is_by_rail()
        }));
        for &pair in &self.pairs {
            let [one, another] = pair.map(|place| self.slots[place as usize]);
            let radii = bodies[one].radius + bodies[another].radius;
            let is_astride = || {
                hop_at(one).height != hop_at(another).height
                    && bodies[one].position.distance(bodies[another].position)
                        < radii * (1.0 - 0.5 * ASTRIDE)
            };
            self.is_seed[pair[0] as usize] |= is_high(one) || is_high(another) || is_astride();
        }
        if !self.is_seed.contains(&true) {
            return;
        }

        self.sort_into_groups(bodies);
        let members = std::mem::take(&mut self.members);
        for group in members.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() <= MOST_SPHERES)
        {
            let first = self.orbs.len();
            let slots = group.iter().map(|&(.., place)| self.slots[place as usize]);
            self.orbs.extend(
                slots.map(|slot| Orb::new(&bodies[slot], bodies.details(slot), hop_at(slot))),
            );
            self.list_touches(group, Table { slate, walls }, bodies, reach);
            let orbs = &mut self.orbs[first..];
            let mut group = Group {
                table: Table { slate, walls },
                cushioning: bodies.cushioning,
                short_step: Group::short_step(orbs, slate.gravity, seconds),
                orbs,
                touches: &mut self.touches,
                impacts: &mut self.impacts,
            };
            group.run(seconds);
        }
        self.members = members;
    }

    fn pair_up(&mut self, bodies: &Bodies, reach: f64) {
        self.pairs.clear();
        for (place, &slot) in (0..).zip(&self.slots).filter(|&(_, &slot)| bodies[slot].solid) {
            let body = &bodies[slot];
            let most = body.radius + 2.0 * reach;
            let ahead = (place + 1..).zip(&self.slots[place as usize + 1..]);
            let near = ahead
                .take_while(|&(_, &other)| {
                    bodies[other].position.x - bodies[other].radius < body.position.x + most
                })
                .filter(|&(_, &other)| {
                    let far = &bodies[other];
                    far.position.distance_squared(body.position) < (most + far.radius).powi(2)
                        && far.solid
                        && bodies.meet(slot, other)
                });
            self.pairs.extend(near.take(MOST_PAIRS).map(|(other, _)| [place, other]));
        }
    }

    /// Lists the spheres that pairs link to a seed. Serials fix the order of the groups, and that within each.
    fn sort_into_groups(&mut self, bodies: &Bodies) {
        let Self { slots, is_seed, pairs, sets, members, .. } = self;
        sets.reset(slots.len());
        pairs.iter().for_each(|&pair| sets.unite(pair));
        let mut names = vec![u64::MAX; slots.len()];
        for (place, &slot) in (0..).zip(&*slots).filter(|&(place, _)| is_seed[place as usize]) {
            let name = &mut names[sets.root(place)];
            *name = bodies.serial(slot).min(*name);
        }
        members.clear();
        let all = (0..)
            .zip(&*slots)
            .map(|(place, &slot)| (names[sets.root(place)], bodies.serial(slot), place));
        members.extend(all.filter(|&(name, ..)| name != u64::MAX));
        members.sort_unstable();
    }

    fn list_touches(
        &mut self,
        group: &[(u64, u64, u32)],
        table: Table,
        bodies: &Bodies,
        reach: f64,
    ) {
        let Self { slots, pairs, touches, .. } = self;
        let index_of = |place: u32| {
            group
                .binary_search_by_key(&bodies.serial(slots[place as usize]), |&(_, serial, _)| {
                    serial
                })
                .ok()
        };
        touches.clear();
        for (orb, &(.., place)) in group.iter().enumerate() {
            let own = &pairs[pairs.partition_point(|pair| pair[0] < place)..];
            let others =
                own.iter().take_while(|pair| pair[0] == place).filter_map(|pair| index_of(pair[1]));
            touches.extend(
                others.map(|other| Touch::new(orb.min(other), Obstacle::Ball(orb.max(other)))),
            );

            let slot = slots[place as usize];
            let centre = bodies[slot].position;
            let area = Bounds::around(centre, centre, bodies[slot].radius + reach);
            table.walls.for_each_near(&area, bodies.details(slot), |wall| {
                touches.push(Touch::new(orb, Obstacle::Wall(wall)))
            });
            let holes = table.slate.holes.iter().enumerate();
            let holes =
                holes.filter(|(_, hole)| hole.centre.distance(centre) < hole.radius + reach);
            touches.extend(holes.map(|(hole, _)| Touch::new(orb, Obstacle::Hole(hole))));
            touches.extend([Obstacle::Rail, Obstacle::Slate].map(|level| Touch::new(orb, level)));
        }
        touches.sort_unstable_by_key(|touch| (touch.obstacle, touch.orb));
    }
}
