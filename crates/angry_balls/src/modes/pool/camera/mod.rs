//! Where the table is seen from: above, with a zoom for fine aim, or behind the cue.

mod eye;
pub mod input;

use super::{
    furniture,
    guide::Guide,
    hand::Hold,
    looks::Looks,
    replay::Replay,
    session::{Phase, Session},
};
use crate::shell::{stage::Stage, view::View};
use bevy::prelude::*;
use bevy_physics_toy::{inspector::Inspector, prelude::*};
pub use eye::Eye;
use eye::Pose;

/// Seconds from one view to the other.
const SWITCH: f32 = 0.7;

/// Behind the cue: the least, the first and the most pitch, in radians, and distance, in metres.
const PITCHES: [f32; 3] = [0.17, 0.48, 1.45];
const DISTANCES: [f32; 3] = [0.5, 1.1, 5.0];

/// The focus is ahead of the cue ball by this share of the distance.
const AHEAD: f32 = 0.24;

/// The height of the picture over the distance, for a field of 42°.
const FIELD: f32 = 0.77;

/// The least pitch at which a shot is watched, in radians.
const WATCHING_PITCH: f32 = 0.72;

/// How fast the camera closes on its goal, for each second: as it glides, and as the player aims.
const GLIDING: f32 = 4.5;
const AIMING: f32 = 30.0;

/// The top view's zoom: the button's, and the most.
const CLOSE_UP: f32 = 3.2;
const MOST_ZOOM: f32 = 8.0;

#[derive(Resource)]
pub struct Rig {
    /// Whether the player has asked for the view down the cue.
    pub is_behind: bool,
    /// Why that cannot be had now.
    pub obstacle: Option<&'static str>,
    /// From 0 above to 1 behind the cue.
    blend: f32,
    /// Radians round from straight behind the cue.
    orbit: f32,
    pitch: f32,
    distance: f32,
    /// The first chases the goal, and the second chases the first, so that no move starts with a jerk.
    poses: Option<[Pose; 2]>,
    /// Seconds since the player could begin to aim.
    aiming_for: f32,
    /// The top view's middle and zoom: as wanted, and as shown.
    wanted: (Vec2, f32),
    shown: (Vec2, f32),
}

impl Default for Rig {
    fn default() -> Self {
        Self {
            is_behind: false,
            obstacle: None,
            blend: 0.0,
            orbit: 0.0,
            pitch: PITCHES[1],
            distance: DISTANCES[1],
            poses: None,
            aiming_for: 0.0,
            wanted: (Vec2::ZERO, 1.0),
            shown: (Vec2::ZERO, 1.0),
        }
    }
}

impl Rig {
    pub fn is_above(&self) -> bool {
        self.blend == 0.0
    }

    pub fn eye(&self, view: View) -> Eye {
        let share = EaseFunction::SmoothStep.sample_clamped(self.blend);
        let above = Pose::from_above(view);
        let pose = self.poses.map_or(above, |[_, behind]| above.toward(behind, share));
        Eye::new(pose, view.space.center(), 1.0 - share)
    }

    /// Keeps the choice of view, and forgets the rest, for a new table.
    pub fn start_afresh(&mut self) {
        let Self { is_behind, blend, pitch, distance, .. } = *self;
        *self = Self { is_behind, blend, pitch, distance, ..default() };
    }

    pub fn switch(&mut self) {
        self.is_behind ^= true;
        self.orbit = 0.0;
    }

    /// Goes round the cue ball, and up, by these radians.
    pub fn orbit(&mut self, round: f32, up: f32) {
        self.orbit += round;
        self.pitch = (self.pitch + up).clamp(PITCHES[0], PITCHES[2]);
    }

    pub fn is_zoomed(&self) -> bool {
        if self.is_above() { self.wanted.1 > 1.0 } else { self.distance < DISTANCES[1] }
    }

    /// From above, `about` stays where it is on the screen.
    pub fn zoom(&mut self, factor: f32, about: Vec2) {
        if self.is_above() {
            let (middle, old) = self.wanted;
            let zoom = (old * factor).clamp(1.0, MOST_ZOOM);
            self.wanted = (about.lerp(middle, old / zoom), zoom);
        } else {
            self.distance = (self.distance / factor).clamp(DISTANCES[0], DISTANCES[2]);
        }
    }

    pub fn pan(&mut self, by: Vec2) {
        self.wanted.0 += by;
    }

    /// Looks closely at a point, or stops doing so.
    pub fn toggle_close_up(&mut self, point: Vec2) {
        let is_zoomed = self.is_zoomed();
        if self.is_above() {
            self.wanted = (point, if is_zoomed { 1.0 } else { CLOSE_UP });
        } else {
            self.distance = DISTANCES[usize::from(is_zoomed)];
        }
    }

    /// The part of the table that the top view shows.
    fn frame(&mut self, whole: Rect, share: f32) -> Rect {
        let within = |(middle, zoom): (Vec2, f32)| {
            let room = whole.half_size() * (1.0 - 1.0 / zoom);
            (middle.max(whole.center() - room).min(whole.center() + room), zoom)
        };
        self.wanted = within(self.wanted);
        let (middle, zoom) = self.shown;
        let is_there = (zoom - self.wanted.1).abs() + middle.distance(self.wanted.0) < 1e-3;
        let nearer = (middle.lerp(self.wanted.0, share), zoom.lerp(self.wanted.1, share));
        self.shown = if is_there { self.wanted } else { within(nearer) };
        Rect::from_center_size(self.shown.0, whole.size() / self.shown.1)
    }

    /// `action` holds the balls that are being watched, if a shot is under way.
    fn goal(&self, session: &Session, action: Option<Rect>, space: Vec2) -> Pose {
        let shot = session.stroke();
        // A steep stick would go through the eye.
        let aside = 0.35 * f32::inverse_lerp(14.0, 30.0, shot.elevation).clamp(0.0, 1.0);
        let aim = shot.direction.to_angle() + aside + self.orbit;
        // A tall screen would be half filled by the room.
        let tallness = (space.y / space.x.max(1.0) - 1.0).clamp(0.0, 1.0);
        let aiming = (self.pitch + 0.25 * tallness).min(PITCHES[2]);
        let watching = aiming.max(WATCHING_PITCH);
        let (yaw, pitch, distance) = match action {
            Some(action) => (aim, watching, self.distance + 0.4 + 0.6 * action.size().length()),
            None if session.awaits_human() => (aim, aiming, self.distance),
            None => (aim, watching, self.distance + 0.9),
        };
        let ahead = session.game.cue_ball().as_vec2() + Vec2::from_angle(yaw) * AHEAD * distance;
        Pose {
            focus: action.map_or(ahead, |action| action.center()).extend(0.0),
            yaw,
            pitch,
            scale: FIELD * distance / space.y.min(1.25 * space.x).max(1.0),
            perspective: 1.0 / distance,
        }
    }
}

/// Where the cue ball will be as it hits a ball, or else where it is.
pub fn point_of_aim(session: &Session, guide: &Guide) -> Vec2 {
    let ghost = guide.outlook.as_ref().and_then(|outlook| outlook.ghost_ball());
    ghost.map_or(session.game.cue_ball().as_vec2(), |(_, centre)| centre.xy())
}

pub fn follow(
    mut rig: ResMut<Rig>,
    mut stage: ResMut<Stage>,
    mut inspector: Option<ResMut<Inspector>>,
    (session, looks, replay, hold): (Res<Session>, Res<Looks>, Res<Replay>, Res<Hold>),
    (view, time): (Res<View>, Res<Time>),
    flat_things: Query<(), Or<(With<Paint>, With<WallPaint>)>>,
) {
    let seconds = time.delta_secs();
    let share = |rate: f32| 1.0 - (-rate * seconds).exp();
    rig.obstacle = if session.game.standing.winner.is_some() {
        Some("The fireworks are seen from above")
    } else if inspector.as_ref().is_some_and(|inspector| inspector.open) {
        Some("The inspector works from above")
    } else {
        (!flat_things.is_empty()).then_some("What the inspector has added is seen from above")
    };
    let way = if rig.is_behind && rig.obstacle.is_none() { 1.0 } else { -1.0 };
    rig.blend = (rig.blend + way * seconds / SWITCH).clamp(0.0, 1.0);
    if let Some(inspector) = inspector.as_mut().filter(|_| !rig.is_above()) {
        inspector.selected = None;
    }

    let is_rolling = matches!(session.phase, Phase::Rolling(..)) || replay.is_playing();
    if matches!(session.phase, Phase::Swinging) || replay.is_playing() || !rig.is_above() {
        rig.wanted.1 = 1.0;
    }
    stage.view = rig.frame(furniture::view(session.game.table), share(12.0));

    if session.awaits_human() && !is_rolling {
        if rig.aiming_for == 0.0 {
            rig.orbit = 0.0;
        }
        rig.aiming_for += seconds;
    } else {
        rig.aiming_for = 0.0;
    }
    let start = replay.start().filter(|_| is_rolling);
    let action = start.map(|start| replay.showing().unwrap_or(&looks).moved_since(start));
    let goal = rig.goal(&session, action.flatten(), view.space.size());
    let is_steered = matches!(*hold, Hold::Turn { .. } | Hold::Orbit { .. });
    let eagerness = if is_steered { 1.0 } else { (rig.aiming_for - 1.2).clamp(0.0, 0.4) };
    let share = share(GLIDING.lerp(AIMING, eagerness));
    rig.poses = match rig.poses.filter(|_| !rig.is_above()) {
        // The cloth must stay still under a ball that is being placed.
        Some(poses) if matches!(*hold, Hold::Ball { .. }) => Some(poses),
        Some([first, second]) => Some([first.toward(goal, share), second.toward(first, share)]),
        None => Some([goal; 2]),
    };
}
