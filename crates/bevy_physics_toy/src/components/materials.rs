//! Named materials.

use super::{Ball, Block, Cling, CombineRule, Cushion, Mass, Stiffness, Surface};
use bevy::prelude::*;

/// What a ball or a wall is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PhysicsMaterial {
    /// How it bounces and grips.
    pub surface: Surface,
    /// Mass for each unit of area. A body floats in a [`Liquid`](crate::behaviours::Liquid) whose density
    /// is more.
    pub density: f32,
    /// What a ball of it has beside its surface.
    pub cling: Option<Cling>,
    /// How a ball of it gives, unless it is rigid.
    pub stiffness: Option<Stiffness>,
    /// What a wall of it is like, if not as a ball is.
    pub cushion: Option<(Surface, Cushion)>,
}

impl PhysicsMaterial {
    /// A pool table's balls and cushions, in metres and kilograms, with pooltool's constants.
    pub const POOL: Self = Self {
        cling: Some(Cling::POOL),
        stiffness: Some(Stiffness::POOL),
        cushion: Some((Surface::new(0.85, 0.2), Cushion { nose: 0.635 })),
        ..Self::new(0.95, 0.009951, 66.309_28)
    };

    /// A snooker table's, with the cushions that Mathavan, Jackson and Parkin measured.
    pub const SNOOKER: Self = {
        let mut cushion = Surface::new(0.98, 0.14);
        cushion.restitution_rule = CombineRule::Max;
        Self { density: 64.949_73, cushion: Some((cushion, Cushion { nose: 0.7 })), ..Self::POOL }
    };

    /// A material with this restitution, friction and density.
    pub const fn new(restitution: f32, friction: f32, density: f32) -> Self {
        Self {
            surface: Surface::new(restitution, friction),
            density,
            cling: None,
            stiffness: None,
            cushion: None,
        }
    }

    /// How a wall of it bounces and grips.
    pub fn wall_surface(&self) -> Surface {
        self.cushion.map_or(self.surface, |(surface, _)| surface)
    }

    /// Makes a ball, a block, a wall or a chain of this material.
    pub fn apply_to(&self, entity: &mut EntityWorldMut) {
        entity.remove::<(Cling, Cushion, Stiffness)>();
        if let Some(&ball) = entity.get::<Ball>() {
            entity.insert((self.surface, Mass((ball.mass(None) * f64::from(self.density)) as f32)));
            self.stiffness.inspect(|&stiffness| _ = entity.insert(stiffness));
            self.cling.inspect(|&cling| _ = entity.insert(cling));
        } else if let Some(block) = entity.get::<Block>() {
            let mass =
                block.shape().map(|shape| Mass((shape.area() * f64::from(self.density)) as f32));
            entity.insert(self.surface);
            mass.into_iter().for_each(|mass| _ = entity.insert(mass));
        } else {
            entity.insert(self.wall_surface());
            self.cushion.inspect(|&(_, cushion)| _ = entity.insert(cushion));
        }
    }
}

/// The materials that scene files and the inspector know by name, in any letter case.
///
/// It starts with [pool](PhysicsMaterial::POOL) and [snooker](PhysicsMaterial::SNOOKER), and with rubber, steel, glass, wood, cork, ice and
/// clay, whose values are only typical ones and whose densities are relative to water's. Anything
/// slides on ice.
#[derive(Resource, Clone, Debug)]
pub struct PhysicsMaterials {
    own: Vec<(String, PhysicsMaterial)>,
    /// Those of the running scene, which come first and go with it.
    pub(crate) of_scene: Vec<(String, PhysicsMaterial)>,
}

impl Default for PhysicsMaterials {
    fn default() -> Self {
        let mut ice = PhysicsMaterial::new(0.3, 0.02, 0.92);
        ice.surface.friction_rule = CombineRule::Min;
        let built_in = [
            ("rubber", PhysicsMaterial::new(0.85, 0.8, 1.1)),
            ("steel", PhysicsMaterial::new(0.9, 0.15, 7.8)),
            ("glass", PhysicsMaterial::new(0.93, 0.1, 2.5)),
            ("wood", PhysicsMaterial::new(0.55, 0.4, 0.7)),
            ("cork", PhysicsMaterial::new(0.5, 0.6, 0.24)),
            ("ice", ice),
            ("clay", PhysicsMaterial::new(0.05, 0.7, 1.8)),
            ("pool", PhysicsMaterial::POOL),
            ("snooker", PhysicsMaterial::SNOOKER),
        ];
        Self {
            own: built_in.map(|(name, material)| (name.to_owned(), material)).into(),
            of_scene: Vec::new(),
        }
    }
}

impl PhysicsMaterials {
    /// Adds a material, or replaces the one of that name.
    pub fn insert(&mut self, name: &str, material: PhysicsMaterial) {
        let name = name.to_lowercase();
        self.own.retain(|(known, _)| *known != name);
        self.own.push((name, material));
    }

    /// The material of this name.
    pub fn get(&self, name: &str) -> Option<PhysicsMaterial> {
        let name = name.to_lowercase();
        self.iter().find(|(known, _)| *known == name).map(|(_, material)| material)
    }

    /// Every name, in lower case, with its material.
    pub fn iter(&self) -> impl Iterator<Item = (&str, PhysicsMaterial)> {
        let is_hidden = |name: &String| self.of_scene.iter().any(|(known, _)| known == name);
        let own = self.own.iter().filter(move |(name, _)| !is_hidden(name));
        self.of_scene.iter().chain(own).map(|(name, material)| (name.as_str(), *material))
    }
}
