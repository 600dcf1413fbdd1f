//! The shapes of the floor, the bed, the rails, the pockets and the tray.

use super::{
    Build, cushions,
    shape::{Shape, Vertex, arc, circle},
};
use crate::{
    modes::pool::{
        furniture::{self, TRAY_DROP, TRAY_LEVEL},
        palette,
    },
    shell::theme,
};
use angry_balls_pool::{Pocket, Table};
use bevy::prelude::*;
use std::f32::consts::{FRAC_PI_2, TAU};

/// In metres: the floor's height above the cloth, the radius of the table's corners and of the rails'
/// edges, and how far the rails stand above the cushions' noses.
const FLOOR: f32 = -0.78;
const CORNER: f32 = 0.1;
const EDGE: f32 = 0.016;
pub const CREST: f32 = 0.003;

const BOARDS: Color = Color::srgb(0.2, 0.145, 0.115);
const LEATHER: Color = Color::srgb(0.15, 0.115, 0.1);
const BRASS: Color = Color::srgb(0.74, 0.6, 0.32);
const PEARL: Color = Color::srgb(0.95, 0.92, 0.84);

/// The floor, the cloth and the rest.
pub fn shapes(build: &Build) -> [Shape; 3] {
    let mut joiner = Joiner::new(build.table);
    joiner.bed();
    joiner.rails();
    joiner.sights();
    joiner.legs();
    build.table.pockets().iter().for_each(|pocket| joiner.pocket(pocket));
    if build.has_tray {
        joiner.tray();
    }
    for (shape, place) in build.table.cushions().iter().zip(build.cushions) {
        place.inspect(|place| cushions::add(&mut joiner.cloth, shape, place, build.table));
    }
    [floor(build.table), joiner.cloth, joiner.solid]
}

/// A closed outline, with the way out at each point.
fn rounded(half: Vec2, radius: f32) -> impl Iterator<Item = (Vec2, Vec2)> + Clone {
    let corner = move |quarter: u8| {
        let from = f32::from(quarter) * FRAC_PI_2;
        let centre = Vec2::from_angle(from + 0.5 * FRAC_PI_2).signum() * (half - radius);
        arc(from, from + FRAC_PI_2, 8).map(move |out| (centre + out * radius, out))
    };
    (0..4).flat_map(corner).chain(corner(0).take(1))
}

/// The lamps light it round the table's shadow. It has no middle, which would be drawn only to be hidden.
fn floor(table: Table) -> Shape {
    let half = furniture::half_with_wood(table);
    let lights = [(-0.05, 0.0), (0.1, 0.55), (0.35, 1.0), (1.2, 0.9), (3.0, 0.4), (7.0, 0.0)];
    let mut floor = Shape::default();
    floor.loft(lights.map(|(reach, light)| {
        let dark = theme::BACKDROP.mix(&Color::BLACK, light);
        let boards = Vertex::of(dark, BOARDS.to_linear().to_vec4() * light);
        rounded(half + reach, 0.2 + reach).map(move |(point, _)| boards.at(point, FLOOR))
    }));
    floor
}

struct Joiner {
    table: Table,
    /// From the middle to the cushions' backs, and the height of the rails.
    inside: Vec2,
    top: f32,
    felt: Vertex,
    wood: Vertex,
    cloth: Shape,
    solid: Shape,
}

impl Joiner {
    fn new(table: Table) -> Self {
        let half = table.half_size().as_vec2();
        let timber = match table {
            Table::Snooker => Color::srgb(0.38, 0.14, 0.08),
            Table::Carom => Color::srgb(0.31, 0.19, 0.12),
            _ => Color::srgb(0.44, 0.21, 0.09),
        };
        Self {
            table,
            inside: half + Table::CUSHION_DEPTH as f32,
            top: table.rail_height() as f32 + CREST,
            felt: Vertex::of(palette::cloth(table), vec4(half.x, half.y, 1.0, 0.0)),
            wood: Vertex::of(timber, vec4(half.x, half.y, 1.0, 1.0)),
            cloth: default(),
            solid: default(),
        }
    }

    /// Unit vectors from a hole's middle to its edge, anticlockwise round the table: where that is in the
    /// wood, or else where it is in the slate.
    fn rim(&self, pocket: &Pocket, in_wood: bool) -> impl Iterator<Item = Vec2> + Clone + use<> {
        let (hole, inward) = (pocket.hole.as_vec2(), pocket.inward.as_vec2());
        let rise = (self.inside.y - hole.y.abs()) / pocket.radius as f32;
        let half = rise.acos() + inward.x.abs().asin();
        let from = inward.to_angle() - half;
        arc(from, from + 2.0 * half - if in_wood { 0.0 } else { TAU }, 20)
    }

    /// The inner edge of the wood, or the outer edge of the slate.
    fn opening(&self, in_wood: bool) -> Vec<Vec2> {
        let pockets = self.table.pockets();
        if pockets.is_empty() {
            return [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
                .map(|way| self.inside * Vec2::from(way))
                .into();
        }
        let round = |pocket: Pocket| {
            self.rim(&pocket, in_wood)
                .map(move |way| pocket.hole.as_vec2() + way * pocket.radius as f32)
        };
        [2, 1, 0, 3, 4, 5].into_iter().flat_map(|index| round(pockets[index])).collect()
    }

    fn bed(&mut self) {
        self.cloth.fill(&[&self.opening(false)], self.felt);
    }

    fn rails(&mut self) {
        let (half, top, wood) = (furniture::half_with_wood(self.table), self.top, self.wood);
        let inner = self.opening(true);
        let outer = Vec::from_iter(rounded(half - EDGE, CORNER - EDGE).map(|(point, _)| point));
        self.solid.fill(&[&inner, &outer], wood.at(Vec2::ZERO, top));

        // Each row is an inset, a height, the way that it faces (out and up), and its light.
        let edge = arc(FRAC_PI_2, 0.0, 4)
            .map(|way| (EDGE * (1.0 - way.x), top - EDGE * (1.0 - way.y), way, 1.0));
        let apron =
            [(0.0, -0.02, 1.0), (0.012, -0.03, 0.35), (0.014, -0.08, 0.8), (0.03, -0.2, 0.45)];
        let rows = edge.chain(apron.map(|(inset, height, light)| (inset, height, Vec2::X, light)));
        self.solid.loft(rows.map(|(inset, height, way, light)| {
            rounded(half - inset, CORNER - inset).map(move |(point, out)| {
                wood.at(point, height).facing((out * way.x).extend(way.y)).shaded(light)
            })
        }));

        let lining = Vertex::of(LEATHER, Vec4::ZERO);
        self.solid.loft([(top, 0.8), (0.0, 0.45)].map(|(height, light)| {
            inner
                .iter()
                .chain(&inner[..1])
                .map(move |&point| lining.at(point, height).shaded(light))
        }));
    }

    /// A snooker table has none.
    fn sights(&mut self) {
        if self.table == Table::Snooker {
            return;
        }
        let half = self.table.half_size().as_vec2();
        let line = self.inside + 0.042;
        let has_middle = self.table.pockets().is_empty();
        let along = (-3..=3_i8)
            .filter(|&step| step != 0 || has_middle)
            .map(|step| (vec2(f32::from(step) / 4.0 * half.x, line.y), Vec2::Y));
        let across =
            (-1..=1_i8).map(|step| (vec2(line.x, f32::from(step) / 2.0 * half.y), Vec2::X));
        let pearl = Vertex::of(PEARL, Vec4::W);
        for (centre, out) in
            along.chain(across).flat_map(|(centre, out)| [(centre, out), (-centre, out)])
        {
            let tips = [out * 0.013, out.perp() * 0.008, out * -0.013, out.perp() * -0.008];
            self.solid.fan(tips.map(|tip| pearl.at(centre + tip, self.top + 3e-4)));
        }
    }

    fn legs(&mut self) {
        let place = self.inside - 0.1;
        let profile =
            [(0.1, -0.15, 0.15), (0.105, -0.3, 0.45), (0.06, -0.68, 0.6), (0.08, FLOOR, 0.5)];
        let wood = self.wood;
        for foot in [place, -place, place.with_x(-place.x), place.with_y(-place.y)] {
            self.solid.loft(profile.map(|(radius, height, light)| {
                circle(12).map(move |out| {
                    wood.at(foot + out * radius, height).facing(out.extend(0.0)).shaded(light)
                })
            }));
        }
    }

    fn pocket(&mut self, pocket: &Pocket) {
        let (hole, radius) = (pocket.hole.as_vec2(), pocket.radius as f32);
        let leather = Vertex::of(LEATHER, 0.4 * Vec4::W);
        let brass = Vertex::of(BRASS, 1.6 * Vec4::W);

        // Each row is a reach beyond the hole, a rise above the rail, and a slope.
        let (rim, top) = (self.rim(pocket, true), self.top);
        for (finish, rows) in [
            (leather, [(-0.001, -0.003, -1.5), (0.003, 0.002, 0.0), (0.008, 0.001, 0.8)]),
            (brass, [(0.008, 0.001, -0.7), (0.011, 0.002, 0.0), (0.015, 2e-4, 1.0)]),
        ] {
            self.solid.loft(rows.map(|(reach, rise, slope)| {
                rim.clone().map(move |out| {
                    finish
                        .at(hole + out * (radius + reach), top + rise)
                        .facing((out * slope).extend(1.0))
                })
            }));
        }

        // The cloth is drawn over the slate's edge.
        let (rim, felt) = (self.rim(pocket, false), self.felt);
        self.cloth.loft([(0.0, 0.0, 1.0), (0.003, -0.003, 0.7), (0.005, -0.025, 0.12)].map(
            |(inset, height, light)| {
                rim.clone()
                    .map(move |out| felt.at(hole + out * (radius - inset), height).shaded(light))
            },
        ));

        // It narrows, and its far side takes more light, so that it has depth from above too.
        let inward = pocket.inward.as_vec2();
        let well = [(1.0, 0.0, 0.9), (0.9, -0.06, 0.4), (0.72, -0.12, 0.1), (0.0, -0.14, 0.02)];
        let lining = Vertex::of(LEATHER, Vec4::ZERO);
        self.solid.loft(well.map(|(share, height, light)| {
            circle(24).map(move |out| {
                lining
                    .at(hole + out * radius * share, height)
                    .shaded(light * (0.6 + 0.4 * out.dot(inward)))
            })
        }));
    }

    fn tray(&mut self) {
        let first = furniture::tray_slot(self.table, 0);
        let (middle, half) = (first.with_x(0.0), vec2(TRAY_DROP - first.x, TRAY_DROP));
        let wood = self.wood;
        let rows = [
            (0.0, -0.03, 3.0, 0.7),
            (0.0, 0.012, 1.2, 1.0),
            (0.005, 0.016, 0.0, 1.0),
            (0.01, 0.012, -1.2, 0.6),
            (0.012, 0.0, -3.0, 0.2),
        ];
        self.solid.loft(rows.map(|(inset, rise, slope, light)| {
            rounded(half - inset, TRAY_DROP - inset).map(move |(point, out)| {
                wood.at(middle + point, TRAY_LEVEL + rise)
                    .facing((out * slope).extend(1.0))
                    .shaded(light)
            })
        }));
        let lining = Vertex::of(LEATHER, Vec4::ZERO).shaded(0.5);
        let outline = rounded(half - 0.011, TRAY_DROP - 0.011);
        self.solid.fan(outline.map(|(point, _)| lining.at(middle + point, TRAY_LEVEL)));
    }
}
