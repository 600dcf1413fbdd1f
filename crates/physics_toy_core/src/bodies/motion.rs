//! Velocities, and what impulses do to them.

use glam::DVec2;

/// The default is a wall's: still and immovable.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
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
    /// Each one's m·r² over its moment of inertia.
    pub rim_responses: [f64; 2],
}

impl Meeting<'_> {
    pub fn mass(&self) -> f64 {
        1.0 / (self.a.inverse_mass + self.b.inverse_mass)
    }

    /// Their mass against slipping.
    pub fn slip_mass(&self) -> f64 {
        let [a, b] = self.rim_responses;
        1.0 / (self.a.inverse_mass * (1.0 + a) + self.b.inverse_mass * (1.0 + b))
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
        self.a.rim_speed -= self.rim_responses[0] * on_a;
        self.b.rim_speed -= self.rim_responses[1] * on_b;
    }
}
