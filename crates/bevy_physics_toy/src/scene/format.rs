//! The fields of a scene file. `docs/scenes.md` describes them.

use super::{
    items::Item,
    rules::{
        Hex, direction, elevation, finite, fraction, not_negative, particle_count, positive, slope,
        tick_rate, top_speed,
    },
    sheet::Sheet,
};
use crate::{
    behaviours::{self, Method},
    components::{self, CombineRule, PaintStyle},
    particles::{Blend, Burst},
};
use bevy::{
    math::{DVec2, DVec3},
    prelude::*,
};
use serde::{Deserialize, Serialize};

/// Declares `Name { required fields; optional fields }`, where `as "rule"` gives a field's range.
/// With `=> Type`, it converts to and from a type that has the same fields.
macro_rules! records {
    () => {};
    ($name:ident => $twin:ty { $($a:ident: $at:ty $(as $ar:literal)?),*; $($b:ident: $bt:ty $(as $br:literal)?),* } $($rest:tt)*) => {
        impl From<$name> for $twin {
            fn from(value: $name) -> Self {
                Self { $($a: value.$a.into(),)* $($b: value.$b.into(),)* }
            }
        }

        impl From<$twin> for $name {
            fn from(value: $twin) -> Self {
                Self { $($a: value.$a.into(),)* $($b: value.$b.into(),)* }
            }
        }

        impl Copy for $name {}

        records!($name { $($a: $at $(as $ar)?),*; $($b: $bt $(as $br)?),* } $($rest)*);
    };
    ($name:ident { $($a:ident: $at:ty $(as $ar:literal)?),*; $($b:ident: $bt:ty $(as $br:literal)?),* } $($rest:tt)*) => {
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            $($(#[serde(deserialize_with = $ar)])? pub $a: $at,)*
            $(#[serde(default, skip_serializing_if = "is_default")]
            $(#[serde(deserialize_with = $br)])? pub $b: $bt,)*
        }

        records!($($rest)*);
    };
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

records! {
    Scene {
        ;
        version: Option<u32>, title: String, description: String, show: Show,
        tick_hz: Option<f64> as "tick_rate", seed: u64, view: Option<Area>, off: Vec<String>,
        gravity: Vec2 as "finite", tilt: Option<Tilt>, cloth: Option<Cloth>,
        fluid_density: Option<f32> as "not_negative",
        ageing_rate: Option<f32> as "not_negative", max_particles: Option<u32> as "particle_count",
        materials: Vec<Material>, arena: Option<Arena>, arenas: Vec<Arena>, walls: Vec<Wall>,
        shapes: Vec<Shape>, liquids: Vec<Liquid>, balls: Vec<Ball>, blocks: Vec<Block>,
        joints: Vec<Joint>, cue: Option<Cue>,
        cues: Vec<Cue>, launchers: Vec<Launcher>, emitters: Vec<Emitter>, effects: Vec<Effect>,
        blasts: Vec<Blast>, parents: Vec<Parentage>, parked: Vec<Item>, disabled: Vec<Item>,
        substeps: Option<u32>, contacts: Vec<Contact>, manifolds: Vec<Manifold>,
        sleep: Vec<Sleep>, lab: Option<Box<Sheet>>
    }
    Parentage { child: Item, parent: Item; }
    Combine { ; restitution: Option<CombineRule>, friction: Option<CombineRule> }
    Sleep { ball: usize; still: f64 as "finite", hash: Option<u64>, image: u8 }
    Area => Rect { min: Vec2 as "finite", max: Vec2 as "finite"; }
    Tilt { ; degrees: Vec2 as "finite", gravity: Option<f32> as "finite" }
    Cloth {
        ;
        sliding: Option<f32> as "not_negative", rolling: Option<f32> as "not_negative",
        spin_decay: Option<f32> as "not_negative", gravity: Option<f32> as "not_negative",
        bounce: Option<f32> as "fraction", cushion_fade: f32 as "not_negative",
        pockets: Vec<Pocket>, rails: Option<Rails>
    }
    Pocket => behaviours::Hole { centre: Vec2 as "finite", radius: f32 as "positive"; }
    Rails => behaviours::Rails { bed: Area, width: f32 as "not_negative", height: f32 as "fraction"; }
    Material {
        name: String;
        restitution: Option<f32> as "fraction", friction: f32 as "not_negative",
        density: Option<f32> as "positive", combine: Combine
    }
}

records! {
    Arena {
        min: Vec2 as "finite", max: Vec2 as "finite";
        material: Option<String>, restitution: Option<f32> as "fraction",
        friction: Option<f32> as "not_negative", left: Side, right: Side, bottom: Side, top: Side,
        layers: Option<Layers>, nose: Option<f32> as "fraction", combine: Combine,
        position: DVec2 as "finite", angle: f64 as "finite", name: Option<String>,
        rolling_resistance: Option<f32> as "not_negative", belt: Option<f32> as "finite"
    }
    Side {
        ;
        open: bool, restitution: Option<f32> as "fraction", friction: Option<f32> as "not_negative",
        combine: Combine
    }
    Wall {
        from: Vec2 as "finite", to: Vec2 as "finite";
        radius: f32 as "not_negative", thickness: f32 as "not_negative", position: DVec2 as "finite", angle: f64 as "finite",
        velocity: Vec2 as "finite", turn: f32 as "finite", material: Option<String>,
        restitution: Option<f32> as "fraction", friction: Option<f32> as "not_negative",
        ghost: bool, name: Option<String>, color: Option<Hex>, width: Option<f32> as "not_negative",
        nose: Option<f32> as "fraction", combine: Combine,
        layers: Option<Layers>, one_way: Option<Vec2> as "direction", sensor: bool, parked: bool,
        slide_to: Option<SlideTo>, turn_to: Option<TurnTo>,
        rolling_resistance: Option<f32> as "not_negative", belt: Option<f32> as "finite"
    }
    Shape {
        ;
        name: Option<String>, position: DVec2 as "finite", angle: f64 as "finite",
        scale: Option<f32> as "positive", velocity: Vec2 as "finite", turn: f32 as "finite",
        material: Option<String>, restitution: Option<f32> as "fraction",
        friction: Option<f32> as "not_negative", ghost: bool, fill: Option<Hex>,
        stroke: Option<Hex>, width: Option<f32> as "not_negative", points: Vec<Vec2> as "finite",
        open: bool, lines: Vec<Line>, file: Option<String>, terrain: Option<Terrain>,
        nose: Option<f32> as "fraction", combine: Combine,
        layers: Option<Layers>, one_way: Option<Vec2> as "direction", sensor: bool, parked: bool,
        slide_to: Option<SlideTo>, turn_to: Option<TurnTo>,
        rolling_resistance: Option<f32> as "not_negative", belt: Option<f32> as "finite"
    }
    Layers => components::Layers { member: u32, mask: u32; }
    SlideTo => behaviours::SlideTo { position: Vec2 as "finite", speed: f32 as "top_speed"; }
    TurnTo { angle: f64 as "finite", speed: f32 as "top_speed"; }
    Line { points: Vec<Vec2> as "finite"; open: bool }
    Terrain { size: Vec2 as "positive", widths: Vec2 as "positive", slope: f32 as "slope"; }
    Liquid {
        bounds: Area, density: f32 as "not_negative";
        color: Option<Hex>, position: DVec2 as "finite", angle: f64 as "finite",
        buoyant: Option<bool>, name: Option<String>
    }
}

records! {
    Ball {
        position: DVec2 as "finite", radius: f32 as "positive";
        name: Option<String>, velocity: DVec2 as "finite", spin: Option<DVec3> as "finite",
        cling: Option<Cling>, parked: bool, layers: Option<Layers>, sensor: bool, show_spin: bool,
        deceleration: Option<f32> as "not_negative", still: f32 as "not_negative",
        material: Option<String>, mass: Option<f32> as "positive", density: Option<f32> as "positive",
        restitution: Option<f32> as "fraction", friction: Option<f32> as "not_negative",
        linear_drag: f32 as "not_negative", quadratic_drag: f32 as "not_negative",
        drag_coefficient: f32 as "not_negative", gravity_scale: Option<f32> as "finite",
        ghost: bool, mirrors: bool, speed_cap: Option<f32> as "not_negative",
        diffusion: Option<f32> as "not_negative", lifespan: Option<f32> as "positive",
        age: f64 as "not_negative", strike: Option<Vec2> as "finite", seek: Option<Seek>,
        wrap: Option<Wrap>, tether: Option<Tether>, field: Option<Box<Field>>,
        formula: Option<Box<Formula>>, rocket: Option<Box<Rocket>>, effect: Option<usize>,
        crowd: Option<Box<Crowd>>, combine: Combine, stroke: Option<Box<Stroke>>,
        forces: Option<Box<Forces>>, force_history: Option<Box<ForceHistory>>,
        arena: Option<usize>, stiffness: Option<f32> as "positive",
        rolling_resistance: Option<f32> as "not_negative", lock_rotation: bool,
        radians: Option<f64> as "finite", height: f64 as "finite", climb: f64 as "finite",
        color: Option<Hex>, paint: Option<PaintStyle>, trail: Option<Trail>
    }
    Stroke {
        direction: Option<Vec2> as "direction", speed: f32 as "finite";
        tip: Vec2 as "finite", mass: Option<f32> as "positive", elevation: f32 as "elevation"
    }
    Forces => components::Forces {
        ;
        acceleration: Vec2 as "finite", force: Vec2 as "finite", linear_drag: f32 as "not_negative",
        quadratic_drag: f32 as "not_negative", torque: f32 as "finite", impulse: Vec2 as "finite",
        angular_impulse: f32 as "finite"
    }
    ForceHistory {
        ;
        last: Vec2 as "finite", change: Vec2 as "finite", earlier_change: Vec2 as "finite", smooth: bool
    }
    Cling => components::Cling { friction: f32 as "not_negative", fade: f32 as "not_negative"; }
    Seek => behaviours::Seek { acceleration: f32 as "finite"; target: Vec2 as "finite" }
    Wrap => behaviours::Wrap { bounds: Area; scatter: bool }
    Tether { anchor: Vec2 as "finite"; length: Option<f32> as "positive" }
    Field => behaviours::VelocityField {
        ;
        centre: Vec2 as "finite", flow: Vec2 as "finite", turn: f32 as "finite",
        spread: f32 as "finite", method: Method
    }
    Formula {
        x: Wave, y: Wave;
        radius: Option<Wave>, hue: Option<Wave>, until: Option<f64> as "not_negative",
        time: f64 as "finite"
    }
    Wave => behaviours::Wave {
        ;
        start: f64 as "finite", rate: f64 as "finite", acceleration: f64 as "finite",
        amplitude: f64 as "finite", period: f64 as "not_negative", phase: f64 as "finite"
    }
    Crowd {
        count: u32, size: Vec2 as "positive";
        speeds: Vec2 as "not_negative", largest: Option<f32> as "positive", depth: bool
    }
    Trail { seconds: f32 as "not_negative"; width: Option<f32> as "not_negative" }
}

records! {
    Block {
        position: DVec2 as "finite";
        name: Option<String>, size: Option<Vec2> as "positive", capsule: Option<Capsule>,
        points: Vec<Vec2> as "finite", holes: Vec<Vec<Vec2>> as "finite", file: Option<String>,
        parts: Vec<Part>, scale: Option<f32> as "positive", angle: f64 as "finite",
        velocity: DVec2 as "finite", turn: f64 as "finite", material: Option<String>,
        mass: Option<f32> as "positive", density: Option<f32> as "positive",
        restitution: Option<f32> as "fraction", friction: Option<f32> as "not_negative",
        combine: Combine, rolling_resistance: Option<f32> as "not_negative", lock_rotation: bool,
        parked: bool, layers: Option<Layers>, sensor: bool, ghost: bool,
        deceleration: Option<f32> as "not_negative", still: f32 as "not_negative",
        linear_drag: f32 as "not_negative", quadratic_drag: f32 as "not_negative",
        drag_coefficient: f32 as "not_negative", gravity_scale: Option<f32> as "finite",
        lifespan: Option<f32> as "positive", age: f64 as "not_negative",
        forces: Option<Box<Forces>>, force_history: Option<Box<ForceHistory>>,
        arena: Option<usize>, color: Option<Hex>, exact: Option<Exact>
    }
    Part {
        ;
        position: Vec2 as "finite", angle: f64 as "finite", size: Option<Vec2> as "positive",
        capsule: Option<Capsule>, points: Vec<Vec2> as "finite", holes: Vec<Vec<Vec2>> as "finite"
    }
    Capsule { radius: f32 as "positive"; from: Vec2 as "finite", to: Vec2 as "finite" }
    Exact { centre: DVec2 as "finite", radians: f64 as "finite"; }
    Joint {
        kind: String;
        name: Option<String>, a: Option<String>, b: Option<String>, bodies: Vec<Item>,
        from: Option<Vec2> as "finite", to: Option<Vec2> as "finite", at: Option<Vec2> as "finite",
        on_a: Option<Vec2> as "finite", on_b: Option<Vec2> as "finite",
        length: Option<f32> as "not_negative", stiffness: Option<f32> as "not_negative",
        damping: Option<f32> as "not_negative", axis: Option<Vec2> as "direction",
        limits: Option<DVec2> as "finite", motor: Option<Motor>,
        wheels: Vec<Vec2> as "finite", ratio: Option<f32> as "positive",
        breaks_at: Option<f32> as "positive", collides: Option<bool>, color: Option<Hex>,
        broken: bool, rest_radians: Option<f64> as "finite", forces: Vec<f64> as "finite",
        contradictory: bool
    }
    Motor {
        ;
        turn: Option<f32> as "finite", torque: Option<f32> as "not_negative",
        speed: Option<f32> as "finite", force: Option<f32> as "not_negative"
    }
    Manifold {
        body: usize, other: usize, push: DVec2 as "not_negative";
        wall: bool, parts: [u16; 2], rub: f64 as "finite", roll: f64 as "finite", images: [u8; 2],
        substeps: u32, peak: Vec2 as "not_negative", direct: bool, mooring: Option<Mooring>
    }
    Mooring { offset: Vec2 as "finite", radians: f32 as "finite", order: u8; }
}

records! {
    Cue {
        speed: f32 as "positive";
        ball: usize, heading: f64 as "finite", gap: f32 as "not_negative", waiting: bool,
        tip: Option<Vec2> as "finite", mass: Option<f32> as "positive", elevation: f32 as "elevation"
    }
    Rocket {
        sparks: u32, spark_speed: f32 as "not_negative";
        spark_lifespan: Option<f32> as "positive", spark_drag: f32 as "not_negative",
        spark_trail: f32 as "not_negative", burst: Burst
    }
    Launcher {
        position: Vec2 as "finite", velocity: Vec2 as "finite", radius: f32 as "positive", rocket: Rocket;
        spread: Vec2 as "not_negative", interval: Option<f32> as "positive",
        delay: f32 as "not_negative", color: Option<Hex>, effect: Option<usize>,
        layers: Option<Layers>
    }
    Emitter {
        position: Vec2 as "finite", velocity: Vec2 as "finite", radius: f32 as "positive",
        rate: f32 as "not_negative";
        fan: f32 as "not_negative", speed_spread: f32 as "fraction", count: Option<u32>,
        lifespan: Option<f32> as "positive", linear_drag: f32 as "not_negative", ghost: bool,
        material: Option<String>, restitution: Option<f32> as "fraction",
        friction: Option<f32> as "not_negative", color: Option<Hex>, paint: PaintStyle,
        layers: Option<Layers>, owed: f32 as "fraction", combine: Combine, name: Option<String>
    }
    Effect {
        radius: f32 as "positive";
        cloud: Option<u32>, rate: f32 as "not_negative", burst: u32, position: Vec2 as "finite",
        area: Vec2 as "not_negative", velocity: Vec2 as "finite", fan: f32 as "not_negative",
        pattern: Burst, rays: u32, pattern_speed: f32 as "not_negative", speed_spread: f32 as "fraction",
        lifespan: Option<f32> as "positive", lifespan_spread: f32 as "fraction",
        depth: f32 as "fraction", linear_drag: f32 as "not_negative",
        gravity_scale: Option<f32> as "finite", restitution: Option<f32> as "fraction",
        friction: f32 as "not_negative", layers: Option<Layers>, colors: Vec<Hex>,
        sizes: Vec<f32> as "not_negative", blend: Blend, trail: f32 as "not_negative",
        owed: f32 as "fraction", combine: Combine
    }
    Blast {
        centre: Vec2 as "finite", reach: f32 as "positive", strength: f32 as "finite";
        ignores_mass: bool, mask: Option<u32>
    }
    Contact {
        ball: usize, other: usize;
        wall: bool, push: f64 as "not_negative", rub: f64 as "finite", images: [u8; 2],
        apart: bool, substeps: u32, order: Option<u8>, peak: Vec2 as "not_negative"
    }
}

/// How a scene asks to be presented. It is for the program that shows it: the plugin only keeps it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Show {
    /// One line on what to try.
    #[serde(skip_serializing_if = "is_default")]
    pub hint: String,
    /// The names of panels to show beside it.
    #[serde(skip_serializing_if = "is_default")]
    pub panels: Vec<String>,
    /// Text to show in it.
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Vec<SceneLabel>,
    /// Seconds after which it should pause.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "positive")]
    pub pause_after: Option<f64>,
}

/// Text at a place in a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SceneLabel {
    /// What it says.
    pub text: String,
    /// Its middle, in world space.
    #[serde(deserialize_with = "finite")]
    pub position: Vec2,
}

impl Scene {
    /// `arena`, and then `arenas`.
    pub fn all_arenas(&self) -> impl Iterator<Item = &Arena> {
        self.arena.iter().chain(&self.arenas)
    }

    /// The shape files that it names.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let of_blocks = self.blocks.iter().filter_map(|block| block.file.as_deref());
        self.shapes.iter().filter_map(|shape| shape.file.as_deref()).chain(of_blocks)
    }

    /// `cue`, and then `cues`.
    pub fn all_cues(&self) -> impl Iterator<Item = &Cue> {
        self.cue.iter().chain(&self.cues)
    }
}

impl Combine {
    pub fn of(surface: components::Surface) -> Self {
        let own = |rule| Some(rule).filter(|&rule| rule != CombineRule::Usual);
        Self { restitution: own(surface.restitution_rule), friction: own(surface.friction_rule) }
    }

    /// The surface with each rule that is given.
    pub fn apply_to(&self, surface: components::Surface) -> components::Surface {
        surface
            .with_restitution_rule(self.restitution.unwrap_or(surface.restitution_rule))
            .with_friction_rule(self.friction.unwrap_or(surface.friction_rule))
    }
}

impl Ball {
    /// How many balls it stands for.
    pub fn count(&self) -> usize {
        self.crowd.as_ref().map_or(1, |crowd| crowd.count as usize)
    }
}

impl Shape {
    /// Its vertices, unless they have yet to be read or generated.
    pub fn vertices(&self) -> impl Iterator<Item = &Vec2> {
        self.points.iter().chain(self.lines.iter().flat_map(|line| &line.points))
    }

    /// How far it extends from its position along each axis, if it is not turned.
    pub fn reach(&self) -> Vec2 {
        let terrain = self.terrain.as_ref().map_or(Vec2::ZERO, |terrain| terrain.size);
        self.vertices().fold(terrain, |reach, point| reach.max(point.abs()))
            * self.scale.unwrap_or(1.0)
    }
}
