//! Puts a scene into a world.

use super::{
    PhysicsScene, SceneError, contacts, effects,
    format::{self, Scene},
    items::{self, Entities},
    joints,
    spawner::{Spawner, blast, stick},
};
use crate::{
    behaviours::{Cloth, DragConfig, Gravity, LifespanConfig, TableTop, Tilt},
    common::serial::Serial,
    components::{Arena, Paint, PhysicsMaterial, PhysicsMaterials, WallPaint, frames},
    registry::Behaviours,
    state::PhysicsRng,
};
use bevy::prelude::*;
use physics_toy_files::unknown_name;

const STICK_COLOR: Color = Color::srgb(0.45, 0.12, 0.10);

/// Shapes are drawn behind balls, each a little in front of the last.
const SHAPE_Z: f32 = -2.0;

/// The entities that a scene became.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpawnedScene {
    /// In the scene's order, with each crowd's in its place.
    pub balls: Vec<Entity>,
    /// The [`Block`](crate::Block)s, in the scene's order.
    pub blocks: Vec<Entity>,
    /// The [`Joint`](crate::Joint)s, in the scene's order.
    pub joints: Vec<Entity>,
    /// The [`Chain`](crate::behaviours::Chain)s, in the scene's order.
    pub shapes: Vec<Entity>,
    /// The first [`Arena`], if there is any.
    pub arena: Option<Entity>,
    /// The first [`CueStick`](crate::behaviours::CueStick), if there is any.
    pub cue: Option<Entity>,
}

impl PhysicsScene {
    /// Adds the scene to what is in the world, painted. It sets the tick rate, [`PhysicsRng`] and the
    /// behaviours' settings to its own, and switches off those that it lists.
    ///
    /// If it names a material or a behaviour that the world lacks, nothing changes.
    pub fn spawn(&self, world: &mut World) -> Result<SpawnedScene, SceneError> {
        let materials = self.check_names(world)?;
        Ok(self.spawn_checked(world, materials))
    }

    /// Adds only the scene's things, as a piece of a level. The tick rate, gravity and all other
    /// settings and switches stay as the game has them.
    ///
    /// If it names a material or a behaviour that the world lacks, nothing changes.
    pub fn spawn_bodies(&self, world: &mut World) -> Result<SpawnedScene, SceneError> {
        let materials = self.check_names(world)?;
        Ok(self.spawn_things(world, materials))
    }

    /// Returns the world's materials with the scene's.
    pub(super) fn check_names(&self, world: &World) -> Result<PhysicsMaterials, SceneError> {
        let scene = &self.content;
        let (Some(behaviours), Some(materials)) =
            (world.get_resource::<Behaviours>(), world.get_resource::<PhysicsMaterials>())
        else {
            return Err(self.error_at("", "the app needs PhysicsToyPlugin to run a scene"));
        };
        for (index, name) in scene.off.iter().enumerate() {
            behaviours
                .index_of(name)
                .map_err(|error| self.error_at(&format!("off[{index}]"), error.to_string()))?;
        }
        let mut materials = materials.clone();
        let own = |listed: &format::Material| {
            let mut material = PhysicsMaterial::new(
                listed.restitution.unwrap_or(1.0),
                listed.friction,
                listed.density.unwrap_or(1.0),
            );
            material.surface = listed.combine.apply_to(material.surface);
            (listed.name.to_lowercase(), material)
        };
        materials.of_scene = scene.materials.iter().map(own).collect();

        let check = |list: &str, names: &mut dyn Iterator<Item = &Option<String>>| {
            let mut named =
                names.enumerate().filter_map(|(index, name)| Some((index, name.as_ref()?)));
            let Some((index, name)) = named.find(|(_, name)| materials.get(name).is_none()) else {
                return Ok(());
            };
            let item = if list == "arena" { String::new() } else { format!("[{index}]") };
            let problem = unknown_name("material", name, materials.iter().map(|(name, _)| name));
            Err(self.error_at(&format!("{list}{item}.material"), problem))
        };
        check("arena", &mut scene.arena.iter().map(|arena| &arena.material))?;
        check("arenas", &mut scene.arenas.iter().map(|arena| &arena.material))?;
        check("walls", &mut scene.walls.iter().map(|wall| &wall.material))?;
        check("shapes", &mut scene.shapes.iter().map(|shape| &shape.material))?;
        check("balls", &mut scene.balls.iter().map(|ball| &ball.material))?;
        check("blocks", &mut scene.blocks.iter().map(|block| &block.material))?;
        check("emitters", &mut scene.emitters.iter().map(|emitter| &emitter.material))?;
        Ok(materials)
    }

    pub(super) fn spawn_checked(
        &self,
        world: &mut World,
        materials: PhysicsMaterials,
    ) -> SpawnedScene {
        world.get_resource_or_init::<Time<Fixed>>().set_timestep_hz(self.tick_hz());
        apply_settings(world, &self.content);
        world.insert_resource(materials.clone());
        let spawned = self.spawn_things(world, materials);
        world.insert_resource(PhysicsRng::seeded(self.seed));
        spawned
    }

    fn spawn_things(&self, world: &mut World, materials: PhysicsMaterials) -> SpawnedScene {
        let scene = &*self.content;
        let before_all = Serial::default();
        let plain = WallPaint::plain(self.view().size());
        let rng = PhysicsRng::seeded(self.seed);
        let mut spawner = Spawner { world, materials, plain, rng, arenas: Vec::new() };

        scene.all_arenas().for_each(|arena| spawner.arena(arena));
        let depth = |index: usize| SHAPE_Z + index as f32 / scene.shapes.len() as f32;
        let shapes = scene.shapes.iter().enumerate();
        let mut entities = Entities {
            walls: scene.walls.iter().map(|wall| spawner.wall(wall)).collect(),
            shapes: shapes.map(|(index, shape)| spawner.shape(shape, depth(index))).collect(),
            liquids: scene.liquids.iter().map(|liquid| spawner.liquid(liquid)).collect(),
            balls: spawner.balls(&scene.balls),
            blocks: scene
                .blocks
                .iter()
                .zip(0..)
                .map(|(block, index)| spawner.block(block, index))
                .collect(),
            emitters: scene.emitters.iter().map(|emitter| spawner.emitter(emitter)).collect(),
            launchers: scene.launchers.iter().map(|launcher| spawner.launcher(launcher)).collect(),
            arenas: spawner.arenas,
            effects: scene.effects.iter().map(|effect| effects::spawn(world, effect)).collect(),
            blasts: scene.blasts.iter().map(|saved| world.spawn(blast(saved)).id()).collect(),
            cues: Vec::new(),
            joints: Vec::new(),
        };
        entities.joints = joints::spawn(world, scene, &entities);
        for cue in scene.all_cues() {
            let stick = stick(cue, entities.balls[cue.ball]);
            entities.cues.push(world.spawn((stick, Paint::solid(STICK_COLOR))).id());
        }
        let of_balls =
            scene.balls.iter().flat_map(|ball| std::iter::repeat_n(ball.effect, ball.count()));
        let links = of_balls.chain(scene.launchers.iter().map(|launcher| launcher.effect));
        for (&entity, index) in entities.balls.iter().chain(&entities.launchers).zip(links) {
            if let (Some(index), Ok(entity)) = (index, world.get_entity_mut(entity)) {
                effects::link(entity, entities.effects[index]);
            }
        }
        items::spawn(world, scene, &entities);
        contacts::restore(world, scene, &entities, before_all);

        let Entities { balls, blocks, joints, shapes, arenas, cues, .. } = entities;
        if let [arena] = arenas[..] {
            warn_of_balls_outside(world, arena, &scene.balls);
        }
        SpawnedScene {
            balls,
            blocks,
            joints,
            shapes,
            arena: arenas.first().copied(),
            cue: cues.first().copied(),
        }
    }
}

fn apply_settings(world: &mut World, scene: &Scene) {
    let drag = DragConfig::default();
    let life = LifespanConfig::default();
    let level = Tilt::default();
    world.insert_resource(Gravity(scene.gravity));
    world.insert_resource(DragConfig {
        fluid_density: scene.fluid_density.unwrap_or(drag.fluid_density),
    });
    world.insert_resource(LifespanConfig {
        ageing_rate: scene.ageing_rate.unwrap_or(life.ageing_rate),
        max_particles: scene.max_particles.unwrap_or(life.max_particles),
    });
    world.remove_resource::<Cloth>();
    world.remove_resource::<TableTop>();
    if let Some(cloth) = &scene.cloth {
        let pool = Cloth::default();
        world.insert_resource(Cloth {
            sliding: cloth.sliding.unwrap_or(pool.sliding),
            rolling: cloth.rolling.unwrap_or(pool.rolling),
            spin_decay: cloth.spin_decay.unwrap_or(pool.spin_decay),
            gravity: cloth.gravity.unwrap_or(pool.gravity),
            bounce: cloth.bounce.unwrap_or(pool.bounce),
            cushion_fade: cloth.cushion_fade,
        });
        let pockets = cloth.pockets.iter().map(|&pocket| pocket.into()).collect();
        let top = TableTop { pockets, rails: cloth.rails.map(Into::into) };
        if top != TableTop::default() {
            world.insert_resource(top);
        }
    }
    world.remove_resource::<Tilt>();
    if let Some(tilt) = &scene.tilt {
        world.insert_resource(Tilt {
            degrees: tilt.degrees,
            gravity: tilt.gravity.unwrap_or(level.gravity),
        });
    }
    for name in &scene.off {
        // The names have been checked.
        let _ = world.resource_mut::<Behaviours>().set_enabled(name, false);
    }
}

fn warn_of_balls_outside(world: &World, arena: Entity, balls: &[format::Ball]) {
    let (Ok(to_world), Some(arena)) = (frames::to_world(world, arena), world.get::<Arena>(arena))
    else {
        return;
    };
    let to_local = to_world.inverse();
    let pokes_out = |ball: &format::Ball| {
        let position = to_local.transform_point2(ball.position).as_vec2();
        arena.sides().into_iter().any(|(surface, corner, outward)| {
            // A ball may start as deep in a side as one that is pressed there.
            surface.is_some() && outward.dot(position - corner) > -0.7 * ball.radius
        })
    };
    let mut outside = (0..balls.len()).filter(|&index| pokes_out(&balls[index]));
    if let Some(first) = outside.next() {
        let others = match outside.count() {
            0 => String::new(),
            more => format!(", like {more} more"),
        };
        warn!("balls[{first}] does not start inside the arena and will be moved{others}");
    }
}
