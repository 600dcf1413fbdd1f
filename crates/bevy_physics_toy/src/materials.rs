//! Named materials.

use crate::{Ball, Mass, Surface};
use bevy::prelude::*;

/// What a ball or a wall is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PhysicsMaterial {
    /// How it bounces and grips.
    pub surface: Surface,
    /// Mass for each unit of a ball's area.
    pub density: f32,
}

impl PhysicsMaterial {
    /// A material with this restitution, friction and density.
    pub const fn new(restitution: f32, friction: f32, density: f32) -> Self {
        Self { surface: Surface::new(restitution, friction), density }
    }

    /// The components that make `ball` of this material.
    pub fn for_ball(&self, ball: Ball) -> (Surface, Mass) {
        (self.surface, Mass((ball.mass(None) * f64::from(self.density)) as f32))
    }
}

/// The materials that scene files and the inspector know by name, in any letter case.
///
/// It starts with rubber, steel, glass, wood, cork, ice and clay. Their values are typical ones, not
/// measurements, and their densities are relative to water's.
#[derive(Resource, Clone, Debug)]
pub struct PhysicsMaterials {
    own: Vec<(String, PhysicsMaterial)>,
    /// Those of the running scene, which come first and go with it.
    pub(crate) of_scene: Vec<(String, PhysicsMaterial)>,
}

impl Default for PhysicsMaterials {
    fn default() -> Self {
        let built_in = [
            ("rubber", PhysicsMaterial::new(0.85, 0.8, 1.1)),
            ("steel", PhysicsMaterial::new(0.9, 0.15, 7.8)),
            ("glass", PhysicsMaterial::new(0.93, 0.1, 2.5)),
            ("wood", PhysicsMaterial::new(0.55, 0.4, 0.7)),
            ("cork", PhysicsMaterial::new(0.5, 0.6, 0.24)),
            ("ice", PhysicsMaterial::new(0.3, 0.02, 0.92)),
            ("clay", PhysicsMaterial::new(0.05, 0.7, 1.8)),
        ];
        Self { own: built_in.map(|(name, it)| (name.to_owned(), it)).into(), of_scene: Vec::new() }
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
