//! The fields of a scene file. `docs/scenes.md` describes them.

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Deserializer, de::Error};

pub(super) type Pair = (f32, f32);

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Scene {
    pub version: u32,
    pub description: String,
    pub tick_hz: f64,
    pub seed: u64,
    pub view: Option<View>,
    pub gravity: Pair,
    pub fluid_density: Option<f32>,
    pub arena: Option<Arena>,
    pub walls: Vec<Wall>,
    pub balls: Vec<Ball>,
    pub cue: Option<Cue>,
    pub launchers: Vec<Launcher>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            version: 1,
            description: String::new(),
            tick_hz: 64.0,
            seed: 0,
            view: None,
            gravity: (0.0, 0.0),
            fluid_density: None,
            arena: None,
            walls: Vec::new(),
            balls: Vec::new(),
            cue: None,
            launchers: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct View {
    pub min: Pair,
    pub max: Pair,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Arena {
    pub min: Pair,
    pub max: Pair,
    #[serde(default = "one")]
    pub restitution: f32,
    #[serde(default)]
    pub friction: f32,
    #[serde(default)]
    pub left: Side,
    #[serde(default)]
    pub right: Side,
    #[serde(default)]
    pub bottom: Side,
    #[serde(default)]
    pub top: Side,
}

/// How one side differs from its arena.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Side {
    pub open: bool,
    pub restitution: Option<f32>,
    pub friction: Option<f32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wall {
    pub from: Pair,
    pub to: Pair,
    #[serde(default = "one")]
    pub restitution: f32,
    #[serde(default)]
    pub friction: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ball {
    pub position: (f64, f64),
    pub radius: f32,
    #[serde(default)]
    pub velocity: (f64, f64),
    pub mass: Option<f32>,
    pub density: Option<f32>,
    #[serde(default = "one")]
    pub restitution: f32,
    #[serde(default)]
    pub friction: f32,
    #[serde(default)]
    pub linear_drag: f32,
    #[serde(default)]
    pub quadratic_drag: f32,
    #[serde(default)]
    pub drag_coefficient: f32,
    pub gravity_scale: Option<f32>,
    #[serde(default)]
    pub ghost: bool,
    pub lifespan: Option<f32>,
    pub rocket: Option<Rocket>,
    pub name: Option<String>,
    pub color: Option<HexColor>,
}

impl Ball {
    pub fn position(&self) -> DVec2 {
        self.position.into()
    }

    /// Nothing, if the mass is just the area.
    pub fn mass(&self) -> Option<f32> {
        let area = crate::Ball::new(self.radius).mass(None);
        self.mass.or(self.density.map(|density| (area * f64::from(density)) as f32))
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cue {
    #[serde(default)]
    pub ball: usize,
    /// Degrees anticlockwise from +x.
    #[serde(default)]
    pub heading: f64,
    #[serde(default)]
    pub gap: f32,
    pub speed: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rocket {
    pub sparks: u32,
    pub spark_speed: f32,
    pub spark_lifespan: Option<f32>,
    #[serde(default)]
    pub spark_drag: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Launcher {
    pub position: Pair,
    pub velocity: Pair,
    #[serde(default)]
    pub spread: Pair,
    pub radius: f32,
    pub rocket: Rocket,
    #[serde(default = "one")]
    pub interval: f32,
    #[serde(default)]
    pub delay: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct HexColor(pub Srgba);

impl<'de> Deserialize<'de> for HexColor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let complaint = |_| D::Error::custom(format!("{text:?} is not a colour like \"#ff8800\""));
        Srgba::hex(&text).map(Self).map_err(complaint)
    }
}

fn one() -> f32 {
    1.0
}
