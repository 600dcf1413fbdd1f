//! How fast a wall's target is moving, when the game sets it once a frame.
//!
//! A frame may hold several ticks. A wall that made a frame's journey in the first of them would
//! hit the harder, the lower the frame rate.

use super::{SlideTo, TurnTo, pose::Pose};
use crate::{schedule::PhysicsClock, state::keep_looks};
use bevy::{math::DVec2, prelude::*};
use std::f64::consts::{PI, TAU};

/// Added to a pace, as a share of it, so that rounding does not leave a wall just short.
const SPARE: f32 = 1e-6;

/// What is known of a wall's two targets. An angle is held as x.
#[derive(Component, Clone, Copy, Default, Reflect)]
#[type_path = "bevy_physics_toy::swipe"]
pub(crate) struct Swipe {
    slide: Track,
    turn: Track,
}

#[derive(Clone, Copy, Default, Reflect)]
#[type_path = "bevy_physics_toy::swipe"]
struct Track {
    target: Option<Vec2>,
    /// How fast the target last moved, if it did so between fixed updates.
    pace: Option<f32>,
    /// Whether that move carried on from one just before. A flipper's target makes single jumps.
    is_steady: bool,
    frames_since_move: u8,
}

impl Swipe {
    /// The same, no faster than its target is moving.
    pub fn pace_slide(&self, slide: SlideTo) -> SlideTo {
        SlideTo { speed: self.slide.limit(slide.position, slide.speed), ..slide }
    }

    /// As [`Self::pace_slide`].
    pub fn pace_turn(&self, turn: TurnTo) -> TurnTo {
        TurnTo { speed: self.turn.limit(vec2(turn.angle, 0.0), turn.speed), ..turn }
    }
}

/// The simulated seconds in this frame, and in a tick.
#[derive(Clone, Copy)]
struct Lengths {
    frame: f64,
    tick: f64,
}

impl Track {
    fn limit(&self, target: Vec2, speed: f32) -> f32 {
        let applies = self.target == Some(target) && (self.is_steady || speed == f32::INFINITY);
        self.pace.filter(|_| applies).map_or(speed, |pace| pace.min(speed))
    }

    /// Takes in a new target. `distance` measures from a place to it.
    fn follow(
        &mut self,
        target: Vec2,
        place: DVec2,
        lengths: Lengths,
        distance: impl Fn(DVec2) -> f64,
    ) {
        let last = self.target.replace(target);
        let Some(last) = last.filter(|&last| last != target) else { return };
        let Lengths { frame, tick } = lengths;
        // A steady swipe keeps the wall up to a frame and a tick behind. Any more is made up.
        let pace = (distance(last.into()) / frame).max(distance(place) / (frame + tick));
        self.is_steady = self.pace.is_some() && self.frames_since_move <= 1;
        self.pace = Some(pace as f32 * (1.0 + SPARE)).filter(|pace| pace.is_finite());
        self.frames_since_move = 0;
    }
}

pub(crate) fn plugin(app: &mut App) {
    keep_looks::<Swipe>(app);
    app.add_systems(Last, (follow_targets::<true>, count_frames).chain()).add_systems(
        RunFixedMainLoop,
        (
            follow_targets::<true>.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
            follow_targets::<false>.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        ),
    );
}

/// A target that was set in a fixed update takes no time, and so gets no pace.
fn follow_targets<const TOOK_A_FRAME: bool>(
    mut walls: Query<(&mut Swipe, &Pose, AnyOf<(&SlideTo, &TurnTo)>)>,
    clock: If<Res<PhysicsClock>>,
    time: Res<Time<Virtual>>,
    fixed: Res<Time<Fixed>>,
) {
    let speed = if TOOK_A_FRAME && !clock.is_halted() { clock.speed() } else { 0.0 };
    let lengths = Lengths {
        frame: time.delta_secs_f64() * f64::from(speed),
        tick: fixed.timestep().as_secs_f64(),
    };
    for (mut swipe, pose, (slide, turn)) in &mut walls {
        if let Some(&SlideTo { position, .. }) = slide {
            let distance = |from: DVec2| from.distance(position.into());
            swipe.slide.follow(position, pose.position, lengths, distance);
        }
        if let Some(&TurnTo { angle, .. }) = turn {
            let distance =
                |from: DVec2| ((f64::from(angle) - from.x + PI).rem_euclid(TAU) - PI).abs();
            let place = DVec2::new(pose.degrees.to_radians(), 0.0);
            swipe.turn.follow(vec2(angle, 0.0), place, lengths, distance);
        }
    }
}

fn count_frames(mut swipes: Query<&mut Swipe>) {
    for swipe in &mut swipes {
        let Swipe { slide, turn } = swipe.into_inner();
        for track in [slide, turn] {
            track.frames_since_move = track.frames_since_move.saturating_add(1);
        }
    }
}
