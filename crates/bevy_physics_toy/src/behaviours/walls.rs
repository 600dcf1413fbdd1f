//! Walls and arenas.

use super::Ghost;
use crate::{
    AddBehaviour, Behaviour, BehaviourId, Formulas, KeepState, Parameter, PhysicsSystems, Spin,
    Surface, Velocity,
    faults::Faults,
    placement::Parents,
    pose::Pose,
    ranges,
    serial::{Kind, Serial, owner},
    step::Simulation,
};
use bevy::prelude::*;
use physics_toy_core::{self as core, WallMotion, WallShape};

/// Has balls bounce off every [`Wall`], [`Chain`] and [`Arena`].
pub const WALLS: BehaviourId = BehaviourId::new("walls");

/// A straight, two-sided wall at any angle. Its [`Surface`] says how it bounces.
///
/// Its `Transform` places it, scales it, and turns it about z. Setting that is a jump; a
/// [`Velocity`] or a [`Spin`] moves it so that it bats balls away.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Transform, Surface, Velocity, Spin, Pose, Serial)]
pub struct Wall {
    /// One end, relative to the entity's `Transform`.
    pub from: Vec2,
    /// The other end.
    pub to: Vec2,
    /// Half its thickness, in world units whatever the scale. Its ends are round.
    #[reflect(@ranges::NOT_NEGATIVE)]
    pub radius: f32,
}

impl Wall {
    /// A wall with no thickness between two points.
    pub const fn new(from: Vec2, to: Vec2) -> Self {
        Self { from, to, radius: 0.0 }
    }

    /// A round peg.
    pub const fn circle(centre: Vec2, radius: f32) -> Self {
        Self { from: centre, to: centre, radius }
    }
}

/// Lines of thin walls that move as one, as a [`Wall`] does. Balls do not trip on their joins.
///
/// A closed line is hollow: it keeps balls in as well as out.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Surface, Velocity, Spin, Pose, Serial)]
pub struct Chain {
    /// Relative to the entity's `Transform`, with at most 1,048,576 points in all.
    pub lines: Vec<Polyline>,
}

/// Points that are joined in order.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Polyline {
    /// Its corners.
    pub points: Vec<Vec2>,
    /// Whether the last is joined to the first.
    pub closed: bool,
}

impl Chain {
    /// One line from the first point to the last.
    pub fn open(points: impl Into<Vec<Vec2>>) -> Self {
        Self { lines: vec![Polyline { points: points.into(), closed: false }] }
    }

    /// One line through the points and back to the first.
    pub fn closed(points: impl Into<Vec<Vec2>>) -> Self {
        Self { lines: vec![Polyline { points: points.into(), closed: true }] }
    }

    /// The ends of each of its walls.
    pub fn segments(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.lines.iter().flat_map(Polyline::segments)
    }
}

impl Polyline {
    pub(crate) fn segments(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let back = self.points.first().filter(|_| self.closed && self.points.len() > 2);
        self.points
            .iter()
            .zip(self.points.iter().skip(1).chain(back))
            .map(|(&from, &to)| [from, to])
    }
}

/// A box that holds every ball, so spawn only one. A ball that is found outside is put back.
///
/// A side that is `None` is open, and the sides next to it run on for ever.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Serial)]
pub struct Arena {
    /// The inside, in world space.
    pub bounds: Rect,
    /// The side at the least x.
    pub left: Option<Surface>,
    /// The side at the greatest x.
    pub right: Option<Surface>,
    /// The side at the least y.
    pub bottom: Option<Surface>,
    /// The side at the greatest y.
    pub top: Option<Surface>,
}

impl Arena {
    /// A closed box with the same surface all round.
    pub const fn new(bounds: Rect, surface: Surface) -> Self {
        let side = Some(surface);
        Self { bounds, left: side, right: side, bottom: side, top: side }
    }

    /// Each side's surface, a corner on it, and the way out through it.
    pub(crate) fn sides(&self) -> [(Option<Surface>, Vec2, Vec2); 4] {
        let Rect { min, max } = self.bounds;
        [
            (self.left, min, Vec2::NEG_X),
            (self.right, max, Vec2::X),
            (self.bottom, min, Vec2::NEG_Y),
            (self.top, max, Vec2::Y),
        ]
    }
}

/// Has a wall, a chain or an arena touch a ball that has a [`Roll`](crate::Roll) above its middle, as
/// a pool table's cushions do.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
pub struct Cushion {
    /// The height at which it touches, as a share of the ball's diameter.
    #[reflect(@ranges::FRACTION)]
    pub nose: f32,
}

/// In radii above the centre.
fn nose_of(cushion: Option<&Cushion>) -> f64 {
    cushion.map_or(0.0, |cushion| 2.0 * f64::from(cushion.nose) - 1.0)
}

pub(super) fn plugin(app: &mut App) {
    let side = |label, field| Parameter::of_components::<Arena, (), f32>(label, 0.0..=1.0, field);
    let wall = |label, field| {
        Parameter::of_components::<Surface, With<Pose>, f32>(label, 0.0..=1.0, field)
    };
    let behaviour = Behaviour::new(
        WALLS,
        PhysicsSystems::Contacts,
        "Bounces balls off walls, with the lower restitution and the higher friction of the two.",
    )
    .with_parameter(side("left restitution", |arena| Some(&mut arena.left.as_mut()?.restitution)))
    .with_parameter(side("right restitution", |arena| Some(&mut arena.right.as_mut()?.restitution)))
    .with_parameter(side("bottom restitution", |arena| {
        Some(&mut arena.bottom.as_mut()?.restitution)
    }))
    .with_parameter(side("top restitution", |arena| Some(&mut arena.top.as_mut()?.restitution)))
    .with_parameter(wall("wall restitution", |surface| Some(&mut surface.restitution)))
    .with_parameter(wall("wall friction", |surface| Some(&mut surface.friction)));
    app.keep_component::<Wall>()
        .keep_component::<Chain>()
        .keep_component::<Arena>()
        .keep_component::<Cushion>()
        .add_behaviour(behaviour.with_forecast(foretell), hand_in_walls.pipe(hand_in_arenas));
}

/// Runs the same systems, with the forecast's solver in the real one's place.
fn foretell(world: &mut World, formulas: &mut Formulas) {
    std::mem::swap(formulas.solver(), &mut world.resource_mut::<Simulation>());
    let handed_in =
        world.run_system_cached(hand_in_walls).and(world.run_system_cached(hand_in_arenas));
    std::mem::swap(formulas.solver(), &mut world.resource_mut::<Simulation>());
    if handed_in.is_err() {
        formulas.leave_out();
    }
}

fn hand_in_walls(
    mut simulation: ResMut<Simulation>,
    mut walls: Query<
        (
            (Entity, &Serial, AnyOf<(&Wall, &Chain)>, &Surface, Option<&Cushion>),
            (&mut Pose, &Transform, Option<&ChildOf>),
        ),
        Without<Ghost>,
    >,
    parents: Parents,
    mut faults: Faults,
) {
    faults.begin_tick();
    for ((entity, serial, (wall, chain), surface, cushion), (mut pose, transform, child_of)) in
        &mut walls
    {
        let parent = match parents.frame(child_of) {
            Ok(frame) => frame.affine(),
            Err(fault) => {
                faults.report("Wall", entity, fault);
                continue;
            }
        };
        pose.adopt(transform);
        let to_world = parent * pose.start(transform.scale);
        let motion = pose.motion.map(|(velocity, spin)| WallMotion {
            pivot: to_world.translation,
            velocity: parent.transform_vector2(velocity),
            spin: spin * parent.matrix2.determinant().signum(),
        });

        let lone = wall.map(|wall| (Kind::Wall, 0, [wall.from, wall.to], wall.radius));
        let links = chain.into_iter().flat_map(Chain::segments).enumerate();
        for (kind, part, ends, radius) in
            lone.into_iter().chain(links.map(|(part, ends)| (Kind::Chain, part, ends, 0.0)))
        {
            if part == Serial::PARTS {
                faults.report("The end of chain", entity, "it has too many points");
                break;
            }
            let added = simulation.add_wall(core::Wall {
                id: serial.id(entity, kind, part),
                shape: WallShape::Segment(ends.map(|end| to_world.transform_point2(end.into()))),
                radius: radius.into(),
                surface: surface.to_core(),
                motion,
                nose: nose_of(cushion),
            });
            if let Err(fault) = added {
                faults.report("Wall", entity, fault);
            }
        }
    }
}

fn hand_in_arenas(
    mut simulation: ResMut<Simulation>,
    arenas: Query<(Entity, &Serial, &Arena, Option<&Cushion>)>,
    mut faults: Faults,
) {
    faults.begin_tick();
    for (entity, serial, arena, cushion) in &arenas {
        if arena.bounds.min.cmpgt(arena.bounds.max).any() {
            faults.report("Arena", entity, "its min must not be beyond its max");
            continue;
        }
        for (side, (surface, corner, outward)) in arena.sides().into_iter().enumerate() {
            let Some(surface) = surface else { continue };
            let shape = WallShape::Boundary { point: corner.into(), outward: outward.into() };
            let id = serial.id(entity, Kind::Arena, side);
            let wall = core::Wall {
                nose: nose_of(cushion),
                ..core::Wall::new(id, shape, surface.to_core())
            };
            if let Err(fault) = simulation.add_wall(wall) {
                faults.report("Wall", owner(id), fault);
            }
        }
    }
}
