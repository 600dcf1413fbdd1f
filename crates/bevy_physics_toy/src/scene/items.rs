//! What a scene says of its things by naming them: their parents, and which are parked or disabled.

use super::{
    error::Fault,
    format::{Parentage, Scene},
    joints,
    seats::Seat,
};
use crate::{
    behaviours::{Blast, Emitter, Launcher, Liquid},
    common::{hierarchy::MAX_ANCESTORS, serial::in_order},
    components::{Arena, Ball, Block, Chain, CueStick, Parked, Wall},
    particles::Effect,
};
use bevy::{ecs::entity_disabling::Disabled, platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};
use std::fmt;

/// One of a scene's things, by its place among those of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Item {
    Ball(usize),
    Block(usize),
    Joint(usize),
    Wall(usize),
    Shape(usize),
    Arena(usize),
    Liquid(usize),
    Cue(usize),
    Launcher(usize),
    Emitter(usize),
    Effect(usize),
    Blast(usize),
}

impl Default for Item {
    fn default() -> Self {
        Self::Ball(0)
    }
}

impl fmt::Display for Item {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The entities that a scene's things became.
#[derive(Default)]
pub(super) struct Entities {
    pub balls: Vec<Entity>,
    pub blocks: Vec<Entity>,
    pub joints: Vec<Entity>,
    pub walls: Vec<Entity>,
    pub shapes: Vec<Entity>,
    pub arenas: Vec<Entity>,
    pub liquids: Vec<Entity>,
    pub cues: Vec<Entity>,
    pub launchers: Vec<Entity>,
    pub emitters: Vec<Entity>,
    pub effects: Vec<Entity>,
    pub blasts: Vec<Entity>,
}

impl Entities {
    pub fn get(&self, item: Item) -> Entity {
        match item {
            Item::Ball(index) => self.balls[index],
            Item::Block(index) => self.blocks[index],
            Item::Joint(index) => self.joints[index],
            Item::Wall(index) => self.walls[index],
            Item::Shape(index) => self.shapes[index],
            Item::Arena(index) => self.arenas[index],
            Item::Liquid(index) => self.liquids[index],
            Item::Cue(index) => self.cues[index],
            Item::Launcher(index) => self.launchers[index],
            Item::Emitter(index) => self.emitters[index],
            Item::Effect(index) => self.effects[index],
            Item::Blast(index) => self.blasts[index],
        }
    }
}

/// The scene must have been checked.
pub(super) fn spawn(world: &mut World, scene: &Scene, entities: &Entities) {
    // An observer of the game's may have despawned any of them.
    fn insert(world: &mut World, entity: Entity, component: impl Component) {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.insert(component);
        }
    }
    scene.parked.iter().for_each(|&item| insert(world, entities.get(item), Parked));
    for &Parentage { child, parent } in &scene.parents {
        if world.get_entity(entities.get(parent)).is_ok() {
            insert(world, entities.get(child), ChildOf(entities.get(parent)));
        }
    }
    scene.disabled.iter().for_each(|&item| insert(world, entities.get(item), Disabled));
}

pub(super) fn capture(world: &World, scene: &mut Scene) {
    fn all<C: Component>(world: &World, item: fn(usize) -> Item) -> Vec<(EntityRef<'_>, Item)> {
        in_order::<C>(world).into_iter().zip((0..).map(item)).collect()
    }
    let carriers = [all::<Chain>(world, Item::Shape), all::<Wall>(world, Item::Wall)].concat();
    let balls = all::<Ball>(world, Item::Ball);
    let by_entity: HashMap<_, _> =
        carriers.iter().map(|(entity, item)| (entity.id(), *item)).collect();
    // A stick whose ball has gone is not saved.
    let has_ball = |stick: &EntityRef| {
        stick.get::<CueStick>().is_some_and(|stick| world.get::<Ball>(stick.ball).is_some())
    };
    let sticks = in_order::<CueStick>(world)
        .into_iter()
        .filter(has_ball)
        .zip((0..).map(Item::Cue))
        .collect();
    let others = [
        all::<Block>(world, Item::Block),
        joints::saved(world).into_iter().zip((0..).map(Item::Joint)).collect(),
        all::<Arena>(world, Item::Arena),
        all::<Liquid>(world, Item::Liquid),
        sticks,
        all::<Launcher>(world, Item::Launcher),
        all::<Emitter>(world, Item::Emitter),
        all::<Effect>(world, Item::Effect),
        all::<Blast>(world, Item::Blast),
    ];
    for (entity, item) in balls.into_iter().chain(carriers).chain(others.concat()) {
        let is_parked = entity.contains::<Parked>();
        let has_own_field =
            matches!(item, Item::Ball(_) | Item::Block(_) | Item::Wall(_) | Item::Shape(_));
        scene.parked.extend((is_parked && !has_own_field).then_some(item));
        scene.disabled.extend(entity.contains::<Disabled>().then_some(item));
        let is_carried = match item {
            Item::Ball(_) | Item::Block(_) => is_parked,
            Item::Cue(_) | Item::Joint(_) => false,
            _ => true,
        };
        let carrier = is_carried.then(|| Seat::of(world, entity.id()).carrier).flatten();
        let parent = carrier.and_then(|carrier| by_entity.get(&carrier).copied());
        scene.parents.extend(parent.map(|parent| Parentage { child: item, parent }));
    }
}

/// `balls` counts each of a crowd.
pub(super) fn check(scene: &Scene, balls: usize) -> Result<(), Fault> {
    let exists = |field: String, item: Item| {
        let (index, count) = match item {
            Item::Ball(index) => (index, balls),
            Item::Block(index) => (index, scene.blocks.len()),
            Item::Joint(index) => (index, scene.joints.len()),
            Item::Wall(index) => (index, scene.walls.len()),
            Item::Shape(index) => (index, scene.shapes.len()),
            Item::Arena(index) => (index, scene.all_arenas().count()),
            Item::Liquid(index) => (index, scene.liquids.len()),
            Item::Cue(index) => (index, scene.all_cues().count()),
            Item::Launcher(index) => (index, scene.launchers.len()),
            Item::Emitter(index) => (index, scene.emitters.len()),
            Item::Effect(index) => (index, scene.effects.len()),
            Item::Blast(index) => (index, scene.blasts.len()),
        };
        let problem = || format!("is {item}, but the scene has {count} of those, counted from 0");
        if index < count { Ok(()) } else { Err((field, problem())) }
    };
    for (list, items) in [("parked", &scene.parked), ("disabled", &scene.disabled)] {
        items
            .iter()
            .enumerate()
            .try_for_each(|(index, &item)| exists(format!("{list}[{index}]"), item))?;
    }
    let of_balls = scene.balls.iter().enumerate().map(|(index, ball)| ("balls", index, ball.arena));
    let of_blocks =
        scene.blocks.iter().enumerate().map(|(index, block)| ("blocks", index, block.arena));
    for (list, index, arena) in of_balls.chain(of_blocks) {
        arena
            .into_iter()
            .try_for_each(|arena| exists(format!("{list}[{index}].arena"), Item::Arena(arena)))?;
    }
    let parents: HashMap<_, _> =
        scene.parents.iter().map(|pair| (pair.child, pair.parent)).collect();
    for (index, &Parentage { child, parent }) in scene.parents.iter().enumerate() {
        let field = |name| format!("parents[{index}].{name}");
        exists(field("child"), child)?;
        exists(field("parent"), parent)?;
        let mut lineage = std::iter::successors(Some(parent), |item| parents.get(item).copied());
        let problem = if !matches!(parent, Item::Wall(_) | Item::Shape(_)) {
            format!("must be a wall or a shape, not {parent}")
        } else if parents[&child] != parent {
            format!("is {parent}, but {child} also has the parent {}", parents[&child])
        } else if lineage.nth(MAX_ANCESTORS - 2).is_some() {
            format!(
                "makes {child} its own ancestor, or gives it too many: the limit is {}",
                MAX_ANCESTORS - 2
            )
        } else {
            continue;
        };
        return Err((field("parent"), problem));
    }
    Ok(())
}
