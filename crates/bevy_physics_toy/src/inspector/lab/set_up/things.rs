//! What kind each thing is, what it is called, and where it is.

use crate::{
    behaviours::{Emitter, Launcher, Liquid},
    common::serial::{Serial, in_order},
    components::{
        Arena, Ball, Block, BodyState, Chain, Joint, JointKind, Wall, body::true_state,
        fitting::Stance,
    },
    inspector::picking,
};
use bevy::{math::DVec2, platform::collections::HashSet, prelude::*};

/// The word for it, if a scene can give it a name.
pub fn kind(thing: EntityRef) -> Option<&'static str> {
    let joint = thing.get::<Joint>().map(|joint| match joint.kind {
        JointKind::Rod { .. } => "Rod",
        JointKind::Rope { .. } => "Rope",
        JointKind::Spring { .. } => "Spring",
        JointKind::Hinge { .. } => "Hinge",
        JointKind::Slider { .. } => "Slider",
        JointKind::Weld => "Weld",
        JointKind::Pulley { .. } => "Pulley",
    });
    let kinds = [
        (thing.contains::<Ball>(), "Ball"),
        (thing.contains::<Block>(), "Block"),
        (thing.contains::<Wall>(), "Wall"),
        (thing.contains::<Chain>(), "Outline"),
        (thing.contains::<Arena>(), "Box"),
        (thing.contains::<Liquid>(), "Liquid"),
        (thing.contains::<Emitter>(), "Emitter"),
    ];
    kinds.into_iter().find(|&(is, _)| is).map(|(_, word)| word).or(joint)
}

/// All that can be selected, in the order of spawning.
pub fn all(world: &World) -> Vec<Entity> {
    let is_placed = |thing: &EntityRef| kind(*thing).is_some() || thing.contains::<Launcher>();
    in_order::<Serial>(world).into_iter().filter(is_placed).map(|thing| thing.id()).collect()
}

pub fn is_body(world: &World, thing: Entity) -> bool {
    world.get::<BodyState>(thing).is_some()
}

pub fn serial(world: &World, thing: Entity) -> Option<Serial> {
    world.get(thing).copied()
}

/// Those that have this name, in the order of spawning.
pub fn named(world: &World, name: &str) -> Vec<Entity> {
    let Some(mut query) = world.try_query::<(Entity, &Name, &Serial)>() else { return Vec::new() };
    let mut found = Vec::from_iter(query.iter(world).filter(|(_, own, _)| own.as_str() == name));
    found.sort_unstable_by_key(|&(.., serial)| serial);
    found.into_iter().map(|(thing, ..)| thing).collect()
}

pub fn all_named(world: &World, names: &[String]) -> Vec<Entity> {
    names.iter().flat_map(|name| named(world, name)).collect()
}

/// Its name, unless another has that too.
pub fn own_name(world: &World, thing: Entity) -> Option<String> {
    let name = world.get::<Name>(thing)?;
    (named(world, name).len() == 1 && !name.is_empty()).then(|| name.to_string())
}

/// What to call it in a list. A crowd's balls are told apart by number.
pub fn label(world: &World, thing: Entity) -> String {
    let Ok(entity) = world.get_entity(thing) else { return "Something that has gone".to_owned() };
    let stem = entity.get::<Name>().map_or(kind(entity).unwrap_or("Thing"), Name::as_str);
    let number = || {
        let balls = in_order::<Ball>(world);
        Some(format!("{stem:.40} #{}", 1 + balls.iter().position(|ball| ball.id() == thing)?))
    };
    let is_told_apart = own_name(world, thing).is_some() || !entity.contains::<Ball>();
    if is_told_apart { None } else { number() }.unwrap_or_else(|| format!("{stem:.40}"))
}

/// Gives out names such as "Ball 3" that nothing has.
pub struct Namer {
    taken: HashSet<String>,
    /// The kind that was last named, and its number.
    last: (&'static str, u32),
}

impl Namer {
    pub fn new(world: &World) -> Self {
        let names = picking::all::<Name>(world).into_iter().map(|(_, name)| name.to_string());
        Self { taken: names.collect(), last: default() }
    }

    pub fn christen(&mut self, world: &mut World, thing: Entity) -> Option<String> {
        let kind = kind(world.get_entity(thing).ok()?)?;
        let first = if self.last.0 == kind { self.last.1 } else { 1 };
        let mut names = (first..).map(|number| (number, format!("{kind} {number}")));
        let (number, name) = names.find(|(_, name)| !self.taken.contains(name))?;
        self.last = (kind, number);
        self.taken.insert(name.clone());
        world.entity_mut(thing).insert(Name::new(name.clone()));
        Some(name)
    }
}

pub fn christen(world: &mut World, thing: Entity) -> Option<String> {
    Namer::new(world).christen(world, thing)
}

/// The points that a joint holds, in the world.
pub fn ends(world: &World, joint: &Joint) -> Option<[DVec2; 2]> {
    let [a, b] = [joint.a, joint.b].map(|end| Some(end.point(&Stance::of(world, end.body)?)));
    Some([a?, b?])
}

pub fn bounds(world: &World, thing: Entity) -> Rect {
    let to_world = picking::placement(world, thing);
    if let Some(ball) = world.get::<Ball>(thing) {
        return Rect::from_center_half_size(to_world.translation, Vec2::splat(ball.radius));
    }
    let own_box = world.get::<Liquid>(thing).map(|liquid| liquid.bounds);
    let own_box = own_box.or(world.get::<Arena>(thing).map(|arena| arena.bounds));
    let corners = own_box
        .into_iter()
        .flat_map(|Rect { min, max }| [min, max, min.with_x(max.x), max.with_x(min.x)]);
    let emitter = world.get::<Emitter>(thing).map(|emitter| emitter.position);
    let launcher = world.get::<Launcher>(thing).map(|launcher| launcher.position);
    let local =
        corners.chain(emitter).chain(launcher).map(|point| to_world.transform_point2(point));
    let points = local.chain(picking::segments(world, thing).flatten());
    points.fold(Rect::EMPTY, |bounds, point| bounds.union_point(point))
}

pub fn bounds_of_all(world: &World, things: &[Entity]) -> Rect {
    things.iter().fold(Rect::EMPTY, |all, &thing| all.union(bounds(world, thing)))
}

/// A body's centre of mass, a joint's second point, or the middle of anything else.
pub fn centre(world: &World, thing: Entity) -> DVec2 {
    let of_body = true_state(world, thing).map(|(state, _)| state.position);
    let of_joint = || Some(ends(world, world.get(thing)?)?[1]);
    of_body.or_else(of_joint).unwrap_or_else(|| bounds(world, thing).center().as_dvec2())
}
