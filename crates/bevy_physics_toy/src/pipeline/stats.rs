//! Counts and timing.

use bevy::{
    diagnostic::{
        Diagnostic, DiagnosticMeasurement, DiagnosticPath, DiagnosticsStore, RegisterDiagnostic,
    },
    platform::time::Instant,
    prelude::*,
};
use std::time::Duration;

/// What the last tick did. The constants name the same figures as Bevy diagnostics.
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
pub struct PhysicsStats {
    /// Balls simulated, sparks included.
    pub balls: usize,
    /// Blocks simulated.
    pub blocks: usize,
    /// Joints that took part.
    pub joints: usize,
    /// Balls and blocks that [sleep](crate::behaviours::SLEEP).
    pub asleep: usize,
    /// Living entities with a [`Lifespan`](crate::behaviours::Lifespan), and particles in clouds.
    pub particles: usize,
    /// Walls and arena sides that took part.
    pub walls: usize,
    /// [`Hit`](crate::Hit)s in all ticks so far.
    pub total_impacts: u64,
    /// [`Hit`](crate::Hit)s in the last tick.
    pub impacts: usize,
    /// Pairs that rest on each other, and are awake.
    pub resting_contacts: usize,
    /// Substeps taken: one, unless something rests.
    pub substeps: u32,
    /// How often a ball was held still for a moment, because it was wedged or had too many impacts.
    pub held: usize,
    /// Balls that share their place or their path with so many that some of their collisions were skipped.
    pub crowded: usize,
    /// Wall-clock time.
    pub tick_time: Duration,
}

impl PhysicsStats {
    /// [`Self::tick_time`], in milliseconds.
    pub const TICK_TIME: DiagnosticPath = DiagnosticPath::const_new("physics_toy/tick_time");
    /// [`Self::balls`].
    pub const BALLS: DiagnosticPath = DiagnosticPath::const_new("physics_toy/balls");
    /// [`Self::asleep`].
    pub const ASLEEP: DiagnosticPath = DiagnosticPath::const_new("physics_toy/asleep");
    /// [`Self::particles`].
    pub const PARTICLES: DiagnosticPath = DiagnosticPath::const_new("physics_toy/particles");
    /// [`Self::walls`].
    pub const WALLS: DiagnosticPath = DiagnosticPath::const_new("physics_toy/walls");
    /// [`Self::impacts`].
    pub const IMPACTS: DiagnosticPath = DiagnosticPath::const_new("physics_toy/impacts");
    /// [`Self::resting_contacts`].
    pub const RESTING_CONTACTS: DiagnosticPath =
        DiagnosticPath::const_new("physics_toy/resting_contacts");
    /// [`Self::substeps`].
    pub const SUBSTEPS: DiagnosticPath = DiagnosticPath::const_new("physics_toy/substeps");
    /// [`Self::held`].
    pub const HELD: DiagnosticPath = DiagnosticPath::const_new("physics_toy/held");
    /// [`Self::crowded`].
    pub const CROWDED: DiagnosticPath = DiagnosticPath::const_new("physics_toy/crowded");

    fn diagnostics(&self) -> [(DiagnosticPath, f64); 10] {
        [
            (Self::TICK_TIME, self.tick_time.as_secs_f64() * 1e3),
            (Self::BALLS, self.balls as f64),
            (Self::ASLEEP, self.asleep as f64),
            (Self::PARTICLES, self.particles as f64),
            (Self::WALLS, self.walls as f64),
            (Self::IMPACTS, self.impacts as f64),
            (Self::RESTING_CONTACTS, self.resting_contacts as f64),
            (Self::SUBSTEPS, self.substeps.into()),
            (Self::HELD, self.held as f64),
            (Self::CROWDED, self.crowded as f64),
        ]
    }
}

/// Records the last tick's diagnostics.
pub(crate) fn measure(world: &mut World) {
    let (time, figures) = (Instant::now(), world.resource::<PhysicsStats>().diagnostics());
    let Some(mut store) = world.get_resource_mut::<DiagnosticsStore>() else { return };
    for (path, value) in figures {
        if let Some(diagnostic) = store.get_mut(&path).filter(|diagnostic| diagnostic.is_enabled) {
            diagnostic.add_measurement(DiagnosticMeasurement { time, value });
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    for (path, _) in PhysicsStats::default().diagnostics() {
        let suffix = if path == PhysicsStats::TICK_TIME { "ms" } else { "" };
        app.register_diagnostic(Diagnostic::new(path).with_suffix(suffix));
    }
    app.init_resource::<PhysicsStats>();
}
