//! Makes each kind of thing from what was drawn.

use super::{arrange, things};
use crate::{
    behaviours::{AirDrag, Emitter, Liquid},
    components::{
        Arena, Ball, Block, BodyState, Bulk, Chain, Joint, JointEnd, JointKind, Mass, Paint,
        Surface, Wall, WallPaint, pose::Pose,
    },
    inspector::{Inspector, Units, overlays::ARROW_SECONDS, picking},
    scene::{BLOCK_Z, LIQUID_Z, PLAIN_JOINT, WATER},
    state::PhysicsRng,
};
use bevy::{math::DVec2, prelude::*};

/// A wall is elastic and smooth, so what is typed for a body is what counts.
const BALL: Surface = Surface::new(0.8, 0.3);
const BLOCK: Surface = Surface::new(0.1, 0.5);

/// A spring's stiffness over its body's mass, per second squared. That bobs about once a second.
const SPRINGINESS: f32 = 40.0;

const GAS_BALLS: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Ball,
    Block,
    Polygon,
    Wall,
    Outline,
    Box,
    Liquid,
    Emitter,
    Gas,
    Rod,
    Rope,
    Spring,
    Hinge,
    Slider,
    Weld,
    Pulley,
}

/// What the pointer did.
pub struct Drawing<'a> {
    /// Where it began and ended, or each corner. A click has one.
    pub points: &'a [DVec2],
    /// The bodies under its first point and under its last, from the top down.
    pub bodies: [&'a [Entity]; 2],
    /// How large a thing is if nothing says.
    pub size: f64,
    pub view: Vec2,
}

impl Kind {
    pub fn is_joint(self) -> bool {
        self as u8 >= Self::Rod as u8
    }

    pub fn has_corners(self) -> bool {
        matches!(self, Self::Polygon | Self::Outline)
    }
}

/// Spawns the things, once it is known that they can be made.
pub type Maker = Box<dyn FnOnce(&mut World) -> Vec<Entity>>;

fn maker(bundle: impl Bundle) -> Maker {
    Box::new(|world| {
        let thing = world.spawn(bundle).id();
        things::christen(world, thing);
        // A kilogram is easier to reckon with than a small ball's area.
        if world.resource::<Inspector>().units == Units::SI && things::is_body(world, thing) {
            world.entity_mut(thing).insert(Mass(1.0));
        }
        vec![thing]
    })
}

/// It fails with what to do instead.
pub fn plan(world: &World, kind: Kind, drawing: &Drawing) -> Result<Maker, String> {
    let &Drawing { points, size, view, .. } = drawing;
    let (Some(&from), Some(&to)) = (points.first(), points.last()) else {
        return Err(String::new());
    };
    let span = to - from;
    let middle = from.midpoint(to).map(arrange::tidy);
    let place = |at: DVec2, z: f32| Transform::from_translation(at.as_vec2().extend(z));
    let paint = Paint::solid(Paint::nth_color(picking::all::<BodyState>(world).len()));
    let line = WallPaint::plain(view);
    let has_area = span.x != 0.0 && span.y != 0.0;
    let area = Rect::from_center_size(Vec2::ZERO, span.abs().as_vec2());
    Ok(match kind {
        Kind::Ball => {
            let radius = if span == DVec2::ZERO { size } else { span.length() };
            maker((
                Ball::new(radius as f32),
                BodyState::exactly(from, DVec2::ZERO),
                BALL,
                AirDrag::default(),
                paint,
            ))
        }
        Kind::Block => {
            let sides =
                DVec2::select(span.cmpeq(DVec2::ZERO), DVec2::splat(2.0 * size), span.abs());
            maker((
                Block::rectangle(sides.as_vec2()),
                place(middle, BLOCK_Z),
                BLOCK,
                AirDrag::default(),
                paint,
            ))
        }
        Kind::Polygon | Kind::Outline => {
            let is_closed = points.len() > 3 && from == to;
            let corners = &points[..points.len() - usize::from(is_closed)];
            let local = Vec::from_iter(corners.iter().map(|&corner| (corner - from).as_vec2()));
            if kind == Kind::Outline {
                let chain = if is_closed { Chain::closed(local) } else { Chain::open(local) };
                let paint =
                    if is_closed { line.filled(Color::srgb(0.17, 0.21, 0.31)) } else { line };
                let made = maker((chain, Pose::exactly(from, 0.0), paint));
                return (points.len() > 1)
                    .then_some(made)
                    .ok_or("An outline needs two corners or more.".into());
            }
            let block = Block::polygon(local);
            block.shape().map_err(|fault| format!("That makes no polygon: {fault}."))?;
            maker((block, place(from, BLOCK_Z), BLOCK, AirDrag::default(), paint))
        }
        Kind::Wall if span != DVec2::ZERO => {
            let half = (0.5 * span).as_vec2();
            maker((Wall::new(-half, half), Pose::exactly(middle, 0.0), line))
        }
        Kind::Box if has_area => {
            maker((Arena::new(area, Surface::ELASTIC), place(middle, 0.0), line))
        }
        Kind::Liquid if has_area => {
            // A ball of the usual size floats half under.
            let is_weighed = world.resource::<Inspector>().units == Units::SI;
            let density = if is_weighed { (0.6 / (size * size)).round().max(1.0) } else { 2.0 };
            let paint = WallPaint::new(WATER, 0.5 * line.width).filled(WATER);
            maker((Liquid::new(area, density as f32), place(middle, LIQUID_Z), paint))
        }
        Kind::Gas if has_area => gas(world, middle, span.abs(), paint),
        Kind::Wall | Kind::Box | Kind::Liquid | Kind::Gas => {
            return Err("Drag to draw it, from corner to corner.".into());
        }
        Kind::Emitter => {
            let emitter = Emitter::new(
                from.as_vec2(),
                span.as_vec2() / ARROW_SECONDS,
                4.0,
                0.4 * size as f32,
            );
            let emitter = emitter
                .with_fan(6.0)
                .with_ghosts(false)
                .with_lifespan(8.0)
                .with_surface(BALL)
                .with_paint(paint);
            maker(emitter)
        }
        _ => {
            let joint = joint(world, kind, drawing, [from, to])?;
            let joint = arrange::fitted(world, joint).ok_or("That body has gone.")?;
            maker((joint, Paint::solid(PLAIN_JOINT)))
        }
    })
}

/// About a hundred small, elastic balls that share a name, each going its own way.
fn gas(world: &World, middle: DVec2, size: DVec2, paint: Paint) -> Maker {
    let columns = (GAS_BALLS * size.x / size.y).sqrt().round().clamp(1.0, GAS_BALLS);
    let cells = DVec2::new(columns, (GAS_BALLS / columns).round());
    let cell = size / cells;
    let ball = Ball::new((0.1 * cell.min_element()) as f32);
    let names = (1..).map(|number| format!("Gas {number}"));
    let (seed, name) = (0..)
        .zip(names)
        .find(|(_, name)| things::named(world, name).is_empty())
        .unwrap_or_default();
    let mut rng = PhysicsRng::seeded(seed);
    Box::new(move |world| {
        let spawn = |index: u32| {
            let place =
                DVec2::new(f64::from(index) % columns, (f64::from(index) / columns).floor());
            let position = (middle + (place + 0.5 - 0.5 * cells) * cell).map(arrange::tidy);
            // In hundredths, which keeps a link short.
            let velocity =
                ((rng.direction() * 100.0).round() * 0.02 * size.min_element()).map(arrange::tidy);
            world
                .spawn((
                    ball,
                    BodyState::exactly(position, velocity),
                    paint,
                    Name::new(name.clone()),
                ))
                .id()
        };
        (0..cells.element_product() as u32).map(spawn).collect()
    })
}

fn joint(
    world: &World,
    kind: Kind,
    drawing: &Drawing,
    [from, to]: [DVec2; 2],
) -> Result<Joint, String> {
    let end = |body: Option<&Entity>, point: DVec2| match body {
        Some(&body) if things::centre(world, body) == point => JointEnd::from(body),
        Some(&body) => JointEnd::at(body, point.as_vec2()),
        None => JointEnd::from(point.as_vec2()),
    };
    let [under_start, under_end] = drawing.bodies;
    if matches!(kind, Kind::Hinge | Kind::Weld | Kind::Slider) {
        let top = under_start.first().ok_or("Press on a ball or a block to put it there.")?;
        let [a, b] = [Some(top), under_start.get(1)].map(|body| end(body, from));
        let turned = b.body.map_or(0.0, |body| arrange::pose(world, body).1.to_radians());
        let axis = DVec2::from_angle(-turned).rotate(to - from).as_vec2();
        return Ok(match kind {
            Kind::Hinge => Joint::hinge(a, b),
            Kind::Weld => Joint::weld(a, b),
            _ => Joint::slider(a, b, Dir2::new(axis).unwrap_or(Dir2::X)),
        });
    }
    let mut ends = [(under_start.first(), from), (under_end.first(), to)];
    // The first end is what hangs.
    if ends[0].0.is_none() || (ends[1].0.is_some() && to.y < from.y) {
        ends.swap(0, 1);
    }
    let [(Some(&body), low), (other, high)] = ends else {
        return Err(
            "Start or end the drag on a ball or a block. Draw one first, if there is none.".into(),
        );
    };
    if other == Some(&body) || low == high {
        return Err(
            "Drag from the body to another, or to the place that it should hang from.".into()
        );
    }
    let [a, b] = ends.map(|(body, point)| end(body, point));
    let mass = world.entity(body).get_components::<Bulk>().map_or(1.0, |bulk| bulk.mass() as f32);
    Ok(match kind {
        Kind::Rod => Joint::rod(a, b),
        Kind::Rope => Joint::rope(a, b),
        Kind::Spring => Joint::new(
            JointKind::Spring { length: None, stiffness: SPRINGINESS * mass, damping: 0.0 },
            a,
            b,
        ),
        _ => {
            let top = low.y.max(high.y) + 8.0 * drawing.size;
            Joint::pulley(a, b, [low, high].map(|point| point.with_y(top).as_vec2()))
        }
    })
}
