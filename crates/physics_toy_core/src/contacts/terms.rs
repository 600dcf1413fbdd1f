//! The terms on which two shapes meet: their surfaces, seams, one-way walls and hooks.

use super::{
    hook::PendingContact,
    shapes::{GRAZE, Other, Shapes, Solid},
};
use crate::{
    bodies::{Surface, Wall},
    geometry::{Manifold, NO_POINT, Nearest},
};
use glam::DVec2;

/// What a contact's two sides make together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terms {
    pub surface: Surface,
    /// Along the normal's left.
    pub surface_speed: f64,
    /// The greatest torque against rolling, over the normal force. It is a length.
    pub rolling_arm: f64,
}

impl Solid<'_> {
    /// The radius that it rolls by, at one of its parts.
    fn rolling_radius(&self, part: u16) -> f64 {
        self.parts().map_or(self.body.radius, |parts| parts[usize::from(part)].radius())
    }
}

impl Shapes<'_> {
    /// It takes from the manifold any point that is on a seam. With no terms, the two pass.
    #[inline(always)]
    pub fn terms(&self, parts: [u16; 2], manifold: &mut Manifold) -> Option<Terms> {
        let own = self.one.details;
        let (surface, rolling_resistance, is_hooked, surface_speed) = match &self.other {
            Other::Body(Solid { details, .. }) => {
                (details.surface, details.rolling_resistance, details.is_hooked, 0.0)
            }
            Other::Wall(wall) if self.passes(wall, manifold) => return None,
            Other::Wall(wall) => (wall.surface, wall.rolling_resistance, wall.is_hooked, wall.belt),
        };
        let mut terms =
            Terms { surface: own.surface.against(surface), surface_speed, rolling_arm: 0.0 };
        if own.rolling_resistance + rolling_resistance > 0.0 {
            let resistance = own.rolling_resistance.max(rolling_resistance);
            terms.rolling_arm = f64::from(resistance) * self.rolling_radius(parts);
        }
        if own.is_hooked | is_hooked { self.ask_hook(manifold, terms) } else { Some(terms) }
    }

    /// That of the smaller side that is round.
    #[inline(never)]
    fn rolling_radius(&self, parts: [u16; 2]) -> f64 {
        let own = self.one.rolling_radius(parts[0]);
        let others = match &self.other {
            Other::Body(other) => other.rolling_radius(parts[1]),
            Other::Wall(_) => 0.0,
        };
        if own > 0.0 && others > 0.0 { own.min(others) } else { own.max(others) }
    }

    #[inline(never)]
    fn passes(&self, wall: &Wall, manifold: &mut Manifold) -> bool {
        let Solid { body, details, .. } = self.one;
        let Manifold { normal, points, .. } = *manifold;
        let distance = body.radius + manifold.gap();
        let nearest = Nearest { normal, distance, end: None, velocity: DVec2::ZERO };
        if wall.lets_pass(&nearest, body.radius, body.motion.velocity, self.wall_time()) {
            return true;
        }
        let shape = wall.shape_at(self.wall_time());
        let near = GRAZE * body.radius;
        for (point, gap) in points.into_iter().zip(&mut manifold.gaps) {
            let on_core = point + normal * (0.5 * *gap + wall.radius);
            let end = shape.corners().iter().find(|end| end.distance(on_core) < near);
            let is_seam = |&end: &DVec2| {
                self.stage.walls.is_seam(self.ends.other, end, normal, (body, details), self.time)
            };
            if end.is_some_and(is_seam) {
                *gap = NO_POINT;
            }
        }
        manifold.gap() == NO_POINT
    }

    #[inline(never)]
    fn ask_hook(&self, manifold: &Manifold, terms: Terms) -> Option<Terms> {
        let point = manifold.points[manifold.deepest()];
        let Surface { restitution, friction, .. } = terms.surface;
        let mut contact = PendingContact {
            ids: self.ids(),
            point,
            normal: manifold.normal,
            velocity: self.velocity(point, manifold.normal),
            gap: manifold.gap(),
            is_solid: true,
            restitution,
            friction,
            surface_speed: terms.surface_speed,
        };
        (self.stage.hook)(&mut contact);
        let within = |new: f64, low: f64, high: f64, old: f64| {
            if (low..=high).contains(&new) { new } else { old }
        };
        contact.is_solid.then(|| Terms {
            surface: Surface::new(
                within(contact.restitution, 0.0, 1.0, restitution),
                within(contact.friction, 0.0, f32::MAX.into(), friction),
            ),
            surface_speed: within(contact.surface_speed, f64::MIN, f64::MAX, terms.surface_speed),
            ..terms
        })
    }
}
