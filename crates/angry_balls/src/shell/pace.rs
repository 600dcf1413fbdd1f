//! Turns ticks that cannot keep up into slow motion.
//!
//! Left alone, Bevy runs a quarter of a second's ticks in every frame to catch up, and so makes the
//! next frame later still.

use bevy::{platform::time::Instant, prelude::*};
use std::time::Duration;

/// A frame's ticks may take as long as the rest of the frame does, within these bounds. So a slow
/// renderer alone does not slow the scene.
const LEAST_BUDGET: Duration = Duration::from_millis(25);
const MOST_BUDGET: Duration = Duration::from_millis(100);

#[derive(Resource)]
struct Pace {
    /// When this frame's ticks began, or the last frame's ended.
    mark: Instant,
    budget: Duration,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Pace { mark: Instant::now(), budget: LEAST_BUDGET })
        .add_systems(
            RunFixedMainLoop,
            (
                begin_ticks.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
                end_ticks.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            ),
        )
        .add_systems(FixedLast, drop_late_ticks);
}

fn begin_ticks(mut pace: ResMut<Pace>) {
    pace.budget = pace.mark.elapsed().clamp(LEAST_BUDGET, MOST_BUDGET);
    pace.mark = Instant::now();
}

fn end_ticks(mut pace: ResMut<Pace>) {
    pace.mark = Instant::now();
}

fn drop_late_ticks(pace: Res<Pace>, mut fixed: ResMut<Time<Fixed>>) {
    let owed = fixed.overstep();
    if owed >= fixed.timestep() && pace.mark.elapsed() > pace.budget {
        fixed.discard_overstep(owed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy::time::TimeUpdateStrategy;
    use bevy_physics_toy::prelude::*;

    #[test]
    fn a_tick_that_outlasts_its_period_runs_once_a_frame() {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, PhysicsToyPlugin::default(), plugin))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(16))
            .add_systems(PhysicsTick, || std::thread::sleep(MOST_BUDGET));
        // The first frame has no length.
        (0..4).for_each(|_| app.update());
        assert_eq!(app.world().resource::<PhysicsClock>().ticks(), 3);
    }
}
