//! Lets balls meet across the join of a [`Wrap`].
//!
//! A ball near one side is also handed to the solver as an image, just beyond the other side. Each
//! of a pair then meets the other's image, at the same instant and with the same impulse.

use super::step::Simulation;
use crate::{
    common::serial::{Kind, owner},
    components::{Steering, Wrap},
};
use bevy::{
    math::DVec2,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use physics_toy_core::{self as core, BallHandle, Id, Report};

/// Balls get images this many of the largest diameters and travels from a side. That covers a ball
/// which is struck, and then strikes across the join in the same tick.
const DEPTH: f64 = 2.0;

/// The ways that a box's neighbours lie. An image's serial is its ball's, plus its place here.
const SHIFTS: [DVec2; 9] = {
    const fn shift(x: f64, y: f64) -> DVec2 {
        DVec2::new(x, y)
    }
    [
        DVec2::ZERO,
        shift(-1.0, -1.0),
        shift(-1.0, 0.0),
        shift(-1.0, 1.0),
        shift(0.0, -1.0),
        shift(0.0, 1.0),
        shift(1.0, -1.0),
        shift(1.0, 0.0),
        shift(1.0, 1.0),
    ]
};

#[derive(Resource, Default)]
pub(crate) struct Images {
    /// The balls of this tick that may need images.
    pub originals: Vec<BallHandle>,
    /// By serial: those of the last step, and those of this one.
    handles: [HashMap<u64, BallHandle>; 2],
    /// How many the last step had.
    pub count: usize,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Images>();
}

pub(crate) fn is_image(id: Id) -> bool {
    Kind::of(id) == Kind::Ball && id != id.whole()
}

/// Whether a pair that the solver found is no mere copy of another.
pub(crate) fn is_real([first, second]: [Id; 2]) -> bool {
    !is_image(first) || Kind::of(second).is_body() && !is_image(second)
}

pub(crate) fn hand_in(
    mut simulation: ResMut<Simulation>,
    mut images: ResMut<Images>,
    balls: Query<&Wrap>,
    time: Res<Time>,
) {
    let Simulation { world, census, asked, .. } = &mut *simulation;
    let Images { originals, handles: [old, new], count } = &mut *images;
    std::mem::swap(old, new);
    new.clear();
    originals.retain(|_| asked.balls_collide);
    let reach = |ball: core::Ball| ball.radius + ball.velocity.length() * time.delta_secs_f64();
    let reaches = originals.iter().filter_map(|&handle| world.ball(handle)).map(reach);
    let margin = 2.0 * DEPTH * reaches.fold(0.0, f64::max);
    for handle in originals.drain(..) {
        let Some(ball) = world.ball(handle) else { continue };
        let Ok(Wrap { bounds, .. }) = balls.get(owner(ball.id)) else { continue };
        let size = bounds.size().as_dvec2();
        for (part, shift) in (0..).zip(SHIFTS).skip(1) {
            let position = ball.position + shift * size;
            let beyond = (position - bounds.center().as_dvec2()).abs() - 0.5 * size;
            // In a box too small for it, a ball would meet its own image.
            if !(beyond.max_element() < margin
                && (shift * size).abs().max_element() > 2.0 * ball.radius)
            {
                continue;
            }
            let id = Id { serial: ball.id.serial + part, ..ball.id };
            let image = ball.with_id(id).with_position(position);
            let known = old
                .get(&id.serial)
                .filter(|&&known| world.ball(known).is_some_and(|old| old.id == id));
            let handle = match known {
                Some(&known) => world.set_ball(known, &image).map(|()| known),
                None => world.insert_ball(&image),
            };
            if let Ok(handle) = handle {
                census.count(handle);
                new.insert(id.serial, handle);
            }
        }
    }
    *count = new.len();
}

/// Has the report speak of the balls themselves, and of each encounter once.
pub(crate) fn fold(
    mut simulation: ResMut<Simulation>,
    images: Res<Images>,
    mut balls: Query<Steering>,
) {
    let report = simulation.report_mut();
    let mut endings = report.ended.iter().chain(&report.exited).flatten().copied();
    if images.count > 0 || endings.any(is_image) {
        fold_impacts(report, &mut balls);
        fold_contacts(report);
    }
}

fn fold_impacts(report: &mut Report, balls: &mut Query<Steering>) {
    report.impacts.retain(|impact| is_real(impact.ids));
    // For each impact across the join, the ball that felt it, and the one whose image did.
    let felt = |[first, second]: [Id; 2]| match [is_image(first), is_image(second)] {
        [false, true] => Some([first.owner, second.owner]),
        [true, false] => Some([second.owner, first.owner]),
        _ => None,
    };
    let across: HashSet<_> = report.impacts.iter().filter_map(|impact| felt(impact.ids)).collect();
    report.impacts.retain(|impact| {
        let Some([ball, imaged]) = felt(impact.ids) else { return true };
        if across.contains(&[imaged, ball]) {
            return !is_image(impact.ids[0]);
        }
        // The other ball does not wrap, and so has no image to pass the blow back.
        let end = usize::from(is_image(impact.ids[1]));
        if let Ok(mut ball) = balls.get_mut(owner(impact.ids[end])) {
            ball.set_velocity(ball.velocity() + impact.after[end] - impact.before[end]);
        }
        true
    });
}

fn fold_contacts(report: &mut Report) {
    let order = |ids: &[Id; 2]| ids.map(|id| id.whole().serial);
    for list in [&mut report.started, &mut report.ended] {
        list.retain(|&ids| is_real(ids));
        list.sort_by_key(order);
        list.dedup_by_key(|ids| order(ids));
    }
    // A pair that crosses the join together goes on touching.
    let ended: HashSet<_> = report.ended.iter().map(order).collect();
    let crossed: HashSet<_> = report
        .started
        .extract_if(.., |ids| ended.contains(&order(ids)))
        .map(|ids| order(&ids))
        .collect();
    report.ended.retain(|ids| !crossed.contains(&order(ids)));
    report.crushed.retain(|&[ball, _]| !is_image(ball));
    for list in [&mut report.entered, &mut report.exited] {
        list.retain(|&[_, ball]| !is_image(ball));
    }
}
