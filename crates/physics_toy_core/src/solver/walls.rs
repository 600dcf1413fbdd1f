//! Resting contacts with walls. They are few, and follow the kernel's law one at a time.

use super::{launch::OnWalls, passes::Stage};
use crate::{
    bodies::{Body, Meeting, Motion},
    contacts::Spring,
};

pub(super) fn run(stage: Stage, on_walls: &mut OnWalls, bodies: &mut [Body]) {
    let seconds = on_walls.substep.length;
    let rate = 1.0 / seconds;
    let Spring { recovery, yielded, .. } = Spring::at(on_walls.substep.level);
    for pair in on_walls.pairs.iter_mut().filter(|pair| pair.is_resting) {
        let rim_responses = [pair.rim_response, 0.0];
        let body = &mut bodies[(pair.ball - on_walls.first) as usize];
        let travel = body.position - pair.centre - pair.wall_velocity * seconds;
        let is_struck = body.events > 0;
        let mut wall = Motion { velocity: pair.wall_velocity, ..Motion::default() };
        let mut meeting =
            Meeting { a: &mut body.motion, b: &mut wall, normal: pair.normal, rim_responses };
        let mass_rate = meeting.mass() * rate;
        let (allowed, kept) = match stage {
            Stage::WarmStart => {
                meeting.apply_normal_impulse(pair.normal_force * seconds);
                meeting.apply_friction_impulse(pair.friction_force * seconds);
                continue;
            }
            Stage::Solve if pair.gap > 0.0 => (mass_rate * pair.gap * rate, 1.0),
            Stage::Solve => {
                let limit = mass_rate * pair.push_out_speed
                    + pair.normal_force * (yielded / (1.0 - yielded));
                ((mass_rate * pair.gap * rate * recovery).max(-limit), 1.0 - yielded)
            }
            Stage::Relax => {
                pair.touched.now |= pair.normal_force > 0.0;
                if is_struck {
                    continue;
                }
                (mass_rate * (pair.gap - pair.normal.dot(travel)).max(0.0) * rate, 1.0)
            }
        };
        let stopping = mass_rate * meeting.closing_speed();
        let normal_force = (kept * (pair.normal_force - allowed + stopping)).max(0.0);
        let grip = pair.friction * normal_force;
        let unlimited = pair.friction_force + meeting.slip_mass() * rate * meeting.slip_speed();
        let friction_force = unlimited.max(-grip).min(grip);
        meeting.apply_normal_impulse((normal_force - pair.normal_force) * seconds);
        meeting.apply_friction_impulse((friction_force - pair.friction_force) * seconds);
        pair.normal_force = normal_force;
        pair.friction_force = friction_force;
    }
}
