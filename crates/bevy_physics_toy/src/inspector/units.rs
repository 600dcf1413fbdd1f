//! The unit of each number that the inspector shows.

/// The names of a game's units. Time is always in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Units {
    /// The default is "unit".
    pub length: &'static str,
    /// The default is "mass".
    pub mass: &'static str,
}

impl Default for Units {
    fn default() -> Self {
        Self { length: "unit", mass: "mass" }
    }
}

/// The energy of a body, as a dimension.
pub(super) const ENERGY: &str = "M·L²/s²";

impl Units {
    /// Metres and kilograms.
    pub const SI: Self = Self { length: "m", mass: "kg" };

    /// Spells out a dimension, in which L is a length and M a mass.
    pub(super) fn name(self, dimension: &str) -> String {
        let derived = [
            (ENERGY, "J"),
            ("M·L/s²", "N"),
            ("M·L/s²·L", "N·m"),
            ("M·L/s²/L", "N/m"),
            ("M/s²", "N/m"),
        ];
        if let Some((_, name)) =
            derived.into_iter().find(|&(own, _)| self == Self::SI && own == dimension)
        {
            return name.to_owned();
        }
        let mut name = String::new();
        for letter in dimension.chars() {
            match letter {
                'L' => name.push_str(self.length),
                'M' => name.push_str(self.mass),
                _ => name.push(letter),
            }
        }
        name
    }
}

/// The dimension of a parameter of one of the plugin's behaviours. It is empty for a pure number,
/// and for a game's own.
pub(super) fn parameter_dimension(behaviour: &str, label: &str) -> &'static str {
    match (behaviour, label) {
        ("gravity" | "deceleration" | "seek", _) | ("tilt", "full gravity") => "L/s²",
        ("speed-cap" | "cue-shot", _) | ("firework", "spark speed") => "L/s",
        ("firework" | "emitter" | "effects", "spark lifespan" | "interval" | "lifespan") => "s",
        ("drag", "linear") | ("firework", "spark drag") | ("effects", "drag") => "/s",
        ("drag", "quadratic") => "/L",
        ("drag", "fluid density") => "M/L³",
        ("liquid", "density") => "M/L²",
        ("velocity-field", "turn") => "rad/s",
        ("velocity-field", "spread") => "/s",
        ("random-walk", "diffusion") => "L²/s",
        ("cloth", "cushion fade") => "s/L",
        ("cloth", "spin decay") => "rad/s²",
        ("joints", "spring stiffness") => "M/s²",
        ("joints", "spring damping") => "M/s",
        ("belts", _) => "L/s",
        _ => "",
    }
}

/// The dimension of a field of one of the plugin's types, by the type's reflected name.
pub(super) fn field_dimension(owner: &str, label: &str) -> &'static str {
    match (owner, label) {
        ("Deceleration", _) | ("Seek", "acceleration") => "L/s²",
        ("Strike" | "SpeedCap" | "Belt", _) | ("Launcher", "spread") => "L/s",
        ("Roll", _) | ("TurnTo", "speed") | (_, "turn") => "rad/s",
        ("TurnTo" | "BlockPart", "angle") | (_, "rest angle") => "rad",
        ("Motor", _) => "",
        ("JointKind", "stiffness") => "M/s²",
        ("JointKind", "damping") => "M/s",
        ("Joint", "breaks at") => "M·L/s²",
        ("BlockPart", "size") => "L",
        ("Rect", "min" | "max") | ("Outline", "width") => "L",
        ("Blast", "strength") => "M·L/s",
        ("Tip", "elevation") => "°",
        ("Hop", "height") => "L",
        ("Hop", "climb") => "L/s",
        ("Tip", "offset") => "radii",
        ("Trail", "width") | ("Cushion", "nose") => "diameters",
        ("Wave", "acceleration") => "/s²",
        (_, "position" | "centre" | "target" | "anchor" | "from" | "to" | "area") => "L",
        (_, "radius" | "length" | "thickness" | "gap" | "reach") => "L",
        (_, "velocity" | "flow" | "speed" | "spark speed" | "pattern speed") => "L/s",
        (_, "lifespan" | "spark lifespan" | "trail" | "spark trail" | "interval") => "s",
        (_, "countdown" | "seconds" | "age" | "time" | "until" | "period") => "s",
        (_, "linear" | "drag" | "spark drag" | "rate" | "spread") => "/s",
        (_, "fan" | "phase") => "°",
        (_, "density") => "M/L²",
        (_, "quadratic") => "/L",
        (_, "diffusion") => "L²/s",
        (_, "fade") => "s/L",
        (_, "mass") => "M",
        _ => "",
    }
}
