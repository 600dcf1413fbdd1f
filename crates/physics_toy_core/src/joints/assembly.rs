//! An assembly: a set of bodies that joints link, with the equations of those joints.

use super::{
    joint::{Joint, JointKind, JointLoad},
    laws::{Law, MOST_ROWS, Pose},
    net::Net,
};
use crate::{
    bodies::BallHandle,
    common::{Threads, UnionFind},
    equations::{Clamp, Row, System, WORLD},
};
use glam::DVec2;
use std::ops::Range;

/// An assembly is solved directly if it has at most this many equations,
const MOST_DIRECT_ROWS: usize = 4096;
/// and that takes no more multiplications than this, and so many for each.
const BASE_BUDGET: usize = 40_000;
const BUDGET_A_ROW: usize = 40;

/// The members that it takes to share an assembly's work between threads.
const FEWEST_SHARED: usize = 2048;

/// A velocity and a spin, or the rate at which they change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Twist {
    pub linear: DVec2,
    pub angular: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Member {
    pub handle: BallHandle,
    /// During a tick.
    pub slot: u32,
    /// Its radius, or a block's size.
    pub size: f64,
    /// Whether it matters to a joint which way it points.
    pub has_arms: bool,
    pub is_locked: bool,
    /// Its acceleration, apart from its joints and its contacts.
    pub own_acceleration: DVec2,
    /// What its joints last gave it, as an acceleration of its true mass.
    pub pull: Twist,
    /// The acceleration that all but its joints gives it in this substep.
    pub external: Twist,
    /// Its true mass and inertia over those of its mover, which are more under great tension.
    pub shares: [f64; 2],
    /// Its true motion at either end of its drift.
    pub start: Twist,
    pub end: Twist,
    /// Its drift less the mean of those two. Without it, an impact in mid-turn would lose speed.
    pub bulge: Twist,
    /// Its body's count of events, when that drift was worked out.
    pub events: u16,
}

/// A joint of an assembly.
#[derive(Clone, Debug)]
pub(super) struct Link {
    pub joint: Joint,
    /// Its place among the world's joints.
    pub index: u32,
    pub ends: [u32; 2],
    pub rows: Range<usize>,
    /// Whether its upper limit is the nearer.
    pub is_high: bool,
    /// Whether it has broken or been found contradictory, since the assembly was made.
    pub is_out: bool,
}

/// What is known of an equation, beside its row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bond {
    /// With none, it has broken, been left out, or can move nothing.
    pub law: Option<Law>,
    /// The size that its error is measured against: a length, or one radian.
    pub scale: f64,
    pub error: f64,
    /// What it bore last, which is the first guess at what it will bear next.
    pub force: f64,
    /// The sum of its impulses so far in this step.
    pub passed: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Assembly {
    /// These two are as the system's movers. After the world, they are in order of serial.
    pub members: Vec<Member>,
    pub poses: Vec<Pose>,
    /// In order of serial.
    pub links: Vec<Link>,
    /// As the system's rows.
    pub bonds: Vec<Bond>,
    pub system: System,
    /// By member: its links. Only an assembly that is not exact has this.
    pub links_of: Vec<Vec<u32>>,
    /// Whether it is not exact, and all its joints run between centres.
    pub is_net: bool,
    pub net: Net,
    pub is_exact: bool,
    /// Whether some joints are more than it takes to link its bodies and the world.
    pub has_loops: bool,
    pub can_break: bool,
    pub has_motors: bool,
    /// Whether its bonds' laws and scales are up to date.
    pub has_laws: bool,
    /// Whether it has been readied for this tick.
    pub is_awake: bool,
    /// The times between which its members are drifting.
    pub span: [f64; 2],
}

impl Assembly {
    /// Each link needs only its joint, its index and its ends.
    pub fn new(handles: impl Iterator<Item = BallHandle>, mut links: Vec<Link>) -> Self {
        let members = handles.map(|handle| Member { handle, ..Member::default() });
        let mut members: Vec<_> = [Member::default()].into_iter().chain(members).collect();
        let mut system = System::default();
        system.movers.resize(members.len(), Default::default());
        for link in &mut links {
            let first = system.rows.len();
            system.rows.extend(link.joint.kind.laws().map(|_| Row::new(link.ends)));
            link.rows = first..system.rows.len();
            for end in link.ends {
                members[end as usize].has_arms |= link.joint.turns_with_bodies();
            }
        }
        let rows = system.rows.len();
        let is_exact = rows <= MOST_DIRECT_ROWS && system.plan(BASE_BUDGET + BUDGET_A_ROW * rows);
        let mut links_of = vec![Vec::new(); if is_exact { 0 } else { members.len() }];
        for (index, link) in (0..).zip(&links).filter(|_| !is_exact) {
            link.ends.iter().for_each(|&end| links_of[end as usize].push(index));
        }
        let rigid = || links.iter().filter(|link| link.rows.len() > link.joint.springs());
        let bond = Bond { law: None, scale: 1.0, error: 0.0, force: 0.0, passed: 0.0 };
        let has_pulleys =
            links.iter().any(|link| matches!(link.joint.kind, JointKind::Pulley { .. }));
        Self {
            is_net: !is_exact && !has_pulleys && !members.iter().any(|member| member.has_arms),
            net: Net::new(links.iter().filter(|_| !is_exact).map(|link| link.ends)),
            poses: vec![Pose::WORLD; members.len()],
            bonds: vec![bond; rows],
            has_loops: has_loops(members.len(), rigid().map(|link| link.ends)),
            can_break: false,
            has_motors: false,
            has_laws: false,
            is_awake: false,
            span: [0.0; 2],
            members,
            links,
            system,
            links_of,
            is_exact,
        }
    }

    /// These, if it is large enough to repay them.
    pub fn threads<'a>(&self, threads: &'a Threads) -> &'a Threads {
        threads.only_if(self.members.len() >= FEWEST_SHARED)
    }

    /// Call once the members have their sizes.
    pub fn find_laws(&mut self) {
        let Self { members, links, bonds, .. } = self;
        for link in &*links {
            let bodies =
                || link.ends.iter().filter(|&&end| end != WORLD).map(|&end| &members[end as usize]);
            let can_turn = bodies().any(|member| !member.is_locked);
            let size = bodies().map(|member| member.size).fold(f64::INFINITY, f64::min);
            let arms = link.joint.anchors.into_iter().take(bodies().count()).map(DVec2::length);
            let scale = arms.chain(link.joint.kind.length()).fold(size, f64::max);
            for (bond, (law, is_angle)) in
                bonds[link.rows.clone()].iter_mut().zip(link.joint.kind.laws())
            {
                bond.law = Some(law).filter(|_| !link.is_out && (can_turn || !is_angle));
                bond.scale = if is_angle { 1.0 } else { scale };
                if bond.law.is_none() {
                    bond.force = 0.0;
                }
            }
        }
        self.can_break = links.iter().any(|link| link.joint.breaks_at.is_finite());
        self.has_motors = links.iter().any(|link| link.joint.kind.freedom().motor.is_some());
        self.net.unstring();
        self.has_laws = true;
    }

    /// Sets each row's Jacobian and error from the poses.
    pub fn linearise(&mut self) {
        self.linearise_links(0..self.links.len());
    }

    pub fn linearise_links(&mut self, range: Range<usize>) {
        let Self { poses, links, bonds, system, .. } = self;
        for Link { joint, ends, rows, is_high, .. } in &mut links[range] {
            let mut row = rows.start;
            let nearer = |above: f64| {
                *is_high = above > 0.0;
                *is_high
            };
            joint.equations(
                ends.map(|end| &poses[end as usize]),
                nearer,
                #[inline(always)]
                |equation| {
                    system.rows[row].jacobian = equation.jacobian;
                    bonds[row].error = equation.error;
                    row += 1;
                },
            );
        }
        system.forget_factor();
    }

    /// Has each row start from the clamp that its force suggests, so that nothing else of the last tick
    /// matters. A motor that is that near its strength is at it.
    pub fn guess_clamps(&mut self) {
        for (row, bond) in self.system.rows.iter_mut().zip(&self.bonds) {
            row.clamp = match bond.law {
                Some(Law::Stop) if bond.force == 0.0 => Clamp::High,
                Some(Law::Motor(motor)) if bond.force.abs() >= 0.999 * motor.strength => {
                    if bond.force < 0.0 { Clamp::Low } else { Clamp::High }
                }
                _ => Clamp::Free,
            };
        }
    }

    /// Counts an impulse of each of a link's rows toward its load.
    #[inline(always)]
    pub fn count_impulses(link: &Link, bonds: &mut [Bond], impulse: impl Fn(usize) -> f64) {
        for row in link.rows.clone() {
            let is_lower_limit =
                row > link.rows.start && bonds[row].law == Some(Law::Stop) && !link.is_high;
            bonds[row].passed += if is_lower_limit { -impulse(row) } else { impulse(row) };
        }
    }

    /// If what it has passed so far were spread over a step of this length.
    pub fn load(link: &Link, bonds: &[Bond], seconds: f64) -> JointLoad {
        let mut forces = [0.0; MOST_ROWS];
        for (force, bond) in forces.iter_mut().zip(&bonds[link.rows.clone()]) {
            *force = bond.passed / seconds;
        }
        link.joint.kind.load(&forces)
    }

    /// Leaves out the link that is furthest past its limit, if any is. Returns its joint and its load.
    pub fn break_worst(&mut self, step: f64) -> Option<(u32, JointLoad)> {
        let links = if self.can_break { &self.links[..] } else { &[] };
        let whole = links.iter().enumerate().filter(|(_, link)| !link.is_out);
        let shares = whole.map(|(index, link)| {
            (index, Self::load(link, &self.bonds, step).force / link.joint.breaks_at)
        });
        let (worst, share) =
            shares.reduce(|worst, next| if next.1 > worst.1 { next } else { worst })?;
        (share > 1.0).then(|| {
            self.leave_out(worst);
            (self.links[worst].index, Self::load(&self.links[worst], &self.bonds, step))
        })
    }

    /// Has a link do nothing from now on.
    pub fn leave_out(&mut self, link: usize) {
        self.links[link].is_out = true;
        self.net.unstring();
        for bond in &mut self.bonds[self.links[link].rows.clone()] {
            bond.law = None;
            bond.force = 0.0;
        }
    }
}

impl Joint {
    pub(super) fn turns_with_bodies(&self) -> bool {
        let on_bodies = &self.anchors[..1 + usize::from(self.other.is_some())];
        self.kind.length().is_none() || on_bodies.iter().any(|&anchor| anchor != DVec2::ZERO)
    }

    fn springs(&self) -> usize {
        self.kind.laws().filter(|(law, _)| matches!(law, Law::Spring { .. })).count()
    }
}

fn has_loops(members: usize, mut links: impl Iterator<Item = [u32; 2]>) -> bool {
    let mut sets = UnionFind::default();
    sets.reset(members);
    links.any(|ends| {
        let are_linked = sets.root(ends[0]) == sets.root(ends[1]);
        sets.unite(ends);
        are_linked
    })
}
