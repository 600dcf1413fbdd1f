//! A scene's `lab` field: its instructions, sliders, plots and instruments. `docs/lab.md` describes them.
//!
//! They refer to things by name. A name that nothing has is no fault here: the lab says so where it is used.

use super::{
    check::{Checked, each, require},
    expression::Expression,
    format::is_default,
    rules::{finite, positive},
};
use bevy::math::DVec2;
use serde::{Deserialize, Serialize};

/// Declares a record in which every field may be left out.
macro_rules! record {
    ($(#[$about:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? }) => {
        $(#[$about])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct $name {
            $($(#[$note])* #[serde(skip_serializing_if = "is_default")] pub $field: $kind,)*
        }
    };
}

/// Declares a choice of words, of which the first is the default.
macro_rules! words {
    ($(#[$about:meta])* $name:ident { $first:ident, $($word:ident),* $(,)? }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum $name { #[default] $first, $($word),* }

        #[cfg(feature = "inspector")]
        impl $name {
            pub const ALL: &[Self] = &[Self::$first, $(Self::$word),*];
        }
    };
}

record!(Sheet {
    instructions: String,
    locked: bool,
    /// How long a run lasts.
    #[serde(deserialize_with = "positive")]
    seconds: Option<f64>,
    sliders: Vec<Slider>,
    plots: Vec<Plot>,
    instruments: Vec<Instrument>,
    strobes: Vec<Strobe>,
    /// The body whose forces are drawn.
    free_body: Option<String>,
    stopwatch: bool,
    collisions: bool,
    overlays: Overlays,
});

record!(Overlays { velocity: bool, forces: bool, contacts: bool, trails: bool });

record!(
    /// Its value is whatever the set-up has.
    Slider {
        label: String,
        /// What a curve calls it.
        symbol: String,
        of: Vec<String>,
        sets: Property,
        #[serde(deserialize_with = "finite")]
        min: f64,
        #[serde(deserialize_with = "finite")]
        max: f64,
    }
);

record!(Plot {
    title: String,
    x: Measure,
    y: Vec<Measure>,
    /// With this, each run gives one point, and `x` is not used.
    each_run: Option<EachRun>,
    fit: Fit,
    /// The least and the greatest x of the points that are fitted.
    #[serde(deserialize_with = "finite")]
    fit_range: Option<DVec2>,
    curves: Vec<Curve>,
});

record!(
    /// With no name, it is of all the bodies together.
    Measure { of: String, quantity: Quantity }
);

record!(EachRun {
    /// A slider's symbol.
    against: String,
    reading: Reading,
});

record!(Curve { label: String, formula: String });

record!(Instrument {
    kind: InstrumentKind,
    /// Two ends; or for a protractor, the corner between the ends of its arms.
    #[serde(deserialize_with = "finite")]
    points: Vec<DVec2>,
});

record!(Strobe {
    of: String,
    /// In seconds.
    #[serde(deserialize_with = "positive")]
    interval: f64,
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum InstrumentKind {
    #[default]
    Ruler,
    Protractor,
    Gate,
}

words!(Fit { None, Line, Parabola });

words!(
    /// One number from a whole run.
    Reading { Last, Mean, Maximum, Minimum, Amplitude, Period, Slope }
);

words!(
    /// What can be measured.
    Quantity {
        Time, X, Y, Distance, Vx, Vy, Speed, Ax, Ay, Angle, Spin, ForceX, ForceY, MomentumX, MomentumY,
        AngularMomentum, KineticEnergy, PotentialEnergy, Energy, Swing, Length, Force, Torque, Pressure,
    }
);

words!(
    /// What can be set.
    Property {
        X, Y, Angle, Radius, Width, Height, Length, Swing, Mass, Speed, Heading, Vx, Vy, Spin,
        Restitution, Friction, Drag, DragCoefficient, Stiffness, Damping, MotorSpeed, MotorStrength,
        BreakingForce, Rate, Density, Gravity,
    }
);

impl Sheet {
    pub const MOST_SLIDERS: usize = 12;
    pub const MOST_PLOTS: usize = 8;
    /// Of measures in a plot, of curves in a plot, and of strobes.
    pub const MOST_LINES: usize = 8;
    pub const MOST_INSTRUMENTS: usize = 32;
    /// That one slider sets.
    pub const MOST_NAMES: usize = 64;
    /// In letters.
    pub const LONGEST_INSTRUCTIONS: usize = 4000;
    pub const LONGEST_LABEL: usize = 100;

    pub(super) fn check(&self) -> Checked {
        let few = |field: &str, count: usize, most: usize| {
            require(count <= most, field, || format!("can have at most {most}"))
        };
        let short = |field: &str, text: &str, most: usize| {
            require(text.chars().count() <= most, field, || {
                format!("can have at most {most} letters")
            })
        };
        short("instructions", &self.instructions, Self::LONGEST_INSTRUCTIONS)?;
        few("sliders", self.sliders.len(), Self::MOST_SLIDERS)?;
        few("plots", self.plots.len(), Self::MOST_PLOTS)?;
        few("instruments", self.instruments.len(), Self::MOST_INSTRUMENTS)?;
        few("strobes", self.strobes.len(), Self::MOST_LINES)?;
        each("sliders", &self.sliders, |slider| {
            short("label", &slider.label, Self::LONGEST_LABEL)?;
            short("symbol", &slider.symbol, Self::LONGEST_LABEL)?;
            few("of", slider.of.len(), Self::MOST_NAMES)?;
            require(slider.min < slider.max, "max", || "must be above min".to_owned())
        })?;
        each("plots", &self.plots, |plot| {
            short("title", &plot.title, Self::LONGEST_LABEL)?;
            few("y", plot.y.len(), Self::MOST_LINES)?;
            require(!plot.y.is_empty(), "y", || "a plot needs something to plot".to_owned())?;
            few("curves", plot.curves.len(), Self::MOST_LINES)?;
            each("curves", &plot.curves, |curve| {
                short("label", &curve.label, Self::LONGEST_LABEL)?;
                let read = Expression::parse(&curve.formula);
                read.map(drop).map_err(|problem| ("formula".to_owned(), problem))
            })
        })?;
        each("strobes", &self.strobes, |strobe| {
            require(strobe.interval > 0.0, "interval", || "a strobe needs this".to_owned())
        })?;
        each("instruments", &self.instruments, |instrument| {
            let count = if instrument.kind == InstrumentKind::Protractor { 3 } else { 2 };
            require(instrument.points.len() == count, "points", || format!("it needs {count}"))
        })
    }
}

#[cfg(feature = "inspector")]
impl Sheet {
    /// Follows a thing to its new name.
    pub fn rename(&mut self, old: &str, new: &str) {
        let measures =
            self.plots.iter_mut().flat_map(|plot| plot.y.iter_mut().chain([&mut plot.x]));
        let names = (measures.map(|measure| &mut measure.of))
            .chain(self.sliders.iter_mut().flat_map(|slider| &mut slider.of))
            .chain(self.strobes.iter_mut().map(|strobe| &mut strobe.of))
            .chain(&mut self.free_body);
        names.filter(|name| *name == old).for_each(|name| new.clone_into(name));
    }
}
