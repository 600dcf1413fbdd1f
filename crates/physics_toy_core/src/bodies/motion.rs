//! Velocities, and what impulses do to them.

use super::surface::Surface;
use glam::DVec2;

/// m·r² over the moment of inertia of a solid sphere.
pub(crate) const RIM_RESPONSE: f64 = 2.5;

/// A pair's mass against slipping, as a share of its mass against closing.
pub(crate) const SLIP_MASS_SHARE: f64 = 1.0 / (1.0 + RIM_RESPONSE);

/// The default is a wall's: still and immovable.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    pub velocity: DVec2,
    /// Spin times radius, which keeps radii out of every contact formula.
    pub rim_speed: f64,
    pub inverse_mass: f64,
}

/// Two motions that meet along `normal`, which points from `a` to `b`.
pub(crate) struct Meeting<'a> {
    pub a: &'a mut Motion,
    pub b: &'a mut Motion,
    pub normal: DVec2,
}

impl Meeting<'_> {
    pub fn mass(&self) -> f64 {
        1.0 / (self.a.inverse_mass + self.b.inverse_mass)
    }

    pub fn closing_speed(&self) -> f64 {
        self.normal.dot(self.a.velocity - self.b.velocity)
    }

    /// How fast `a`'s surface slides past `b`'s.
    pub fn slip_speed(&self) -> f64 {
        self.normal.perp_dot(self.a.velocity - self.b.velocity)
            + self.a.rim_speed
            + self.b.rim_speed
    }

    /// A positive impulse lowers the closing speed.
    pub fn apply_normal_impulse(&mut self, impulse: f64) {
        self.a.velocity -= self.normal * (impulse * self.a.inverse_mass);
        self.b.velocity += self.normal * (impulse * self.b.inverse_mass);
    }

    /// A positive impulse lowers the slip speed.
    pub fn apply_friction_impulse(&mut self, impulse: f64) {
        let on_a = impulse * self.a.inverse_mass;
        let on_b = impulse * self.b.inverse_mass;
        self.a.velocity -= self.normal.perp() * on_a;
        self.b.velocity += self.normal.perp() * on_b;
        self.a.rim_speed -= RIM_RESPONSE * on_a;
        self.b.rim_speed -= RIM_RESPONSE * on_b;
    }

    /// Resolves an impact by turning round whichever is heading into the other, and returns the
    /// larger of their impulses.
    pub fn mirror(&mut self) -> f64 {
        let turn = |motion: &mut Motion, toward: DVec2| {
            let change = 2.0 * toward.dot(motion.velocity).max(0.0);
            motion.velocity -= toward * change;
            change / motion.inverse_mass
        };
        turn(self.a, self.normal).max(turn(self.b, -self.normal))
    }

    /// Resolves an impact and returns its normal impulse. Friction stops where slip ends.
    pub fn bounce(&mut self, surface: Surface) -> f64 {
        let impulse = (1.0 + surface.restitution) * self.closing_speed().max(0.0) * self.mass();
        self.apply_normal_impulse(impulse);
        let grip = surface.friction * impulse;
        if grip > 0.0 {
            self.apply_friction_impulse(
                (self.slip_speed() * self.mass() * SLIP_MASS_SHARE).min(grip).max(-grip),
            );
        }
        impulse
    }
}
