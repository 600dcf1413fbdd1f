//! A shape's outline against a picture of its file: resvg's for an SVG, and the filled triangles for
//! an OBJ.

use crate::harness::*;
use rand::{RngExt, seq::IndexedRandom};
use resvg::{tiny_skia, usvg};
use std::fmt::Write;

/// Pixels along the side of a picture. Every drawing here is 100 across.
const SIDE: u32 = 300;

/// How far an outline may be from the picture's edge, in pixels.
const SLACK: i32 = 2;

pub fn read_shape(name: &'static str, text: &str) -> Result<Chain, SceneError> {
    let reader = SceneReader::default().with_shape(name, text.to_owned().leak());
    let sim = Sim::running(&reader.parse("a.ron", format!("(shapes: [(file: {name:?})])"))?);
    Ok(sim.get(sim.spawned().shapes[0]))
}

fn drawing(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>"#)
}

struct Picture(tiny_skia::Pixmap);

impl Picture {
    fn blank() -> Self {
        Self(tiny_skia::Pixmap::new(SIDE, SIDE).unwrap())
    }

    fn of_svg(text: &str) -> Self {
        let tree = usvg::Tree::from_str(text, &default(), &default()).unwrap();
        let scale = SIDE as f32 / tree.size().width().max(tree.size().height());
        let mut picture = Self::blank();
        resvg::render(&tree, usvg::Transform::from_scale(scale, scale), &mut picture.0.as_mut());
        picture
    }

    /// Loops are filled by the even-odd rule.
    fn fill(&mut self, loops: impl IntoIterator<Item = Vec<Vec2>>) {
        let mut path = tiny_skia::PathBuilder::new();
        for corners in loops {
            path.move_to(corners[0].x, corners[0].y);
            corners[1..].iter().for_each(|corner| path.line_to(corner.x, corner.y));
            path.close();
        }
        if let Some(path) = path.finish() {
            self.0.fill_path(&path, &default(), tiny_skia::FillRule::EvenOdd, default(), None);
        }
    }

    /// At least 5% opaque.
    fn has(&self, pixel: IVec2) -> bool {
        let is_inside = pixel.min_element() >= 0 && pixel.max_element() < SIDE as i32;
        is_inside
            && self.0.pixels()[pixel.y as usize * SIDE as usize + pixel.x as usize].alpha() > 12
    }

    fn pixels(&self) -> impl Iterator<Item = IVec2> {
        let all = (0..SIDE as i32).flat_map(|y| (0..SIDE as i32).map(move |x| ivec2(x, y)));
        all.filter(|&pixel| self.has(pixel))
    }

    /// Its pixels that are not within the slack of any in the other picture.
    fn strays_from(&self, other: &Self) -> usize {
        let around = || (-SLACK..=SLACK).flat_map(|y| (-SLACK..=SLACK).map(move |x| ivec2(x, y)));
        let is_near = |pixel| other.has(pixel) || around().any(|step| other.has(pixel + step));
        self.pixels().filter(|&pixel| !is_near(pixel)).count()
    }

    /// The outline is laid over the picture as the manual says: centred, and 1 along its longer side.
    fn assert_has_outline(&self, chain: &Chain, case: &str) {
        let square = |pixel: IVec2| Rect::from_corners(pixel.as_vec2(), pixel.as_vec2() + 1.0);
        let bounds = self.pixels().map(square).reduce(|all, one| all.union(one)).unwrap();
        let place =
            |point: &Vec2| bounds.center() + *point * vec2(1.0, -1.0) * bounds.size().max_element();
        assert!(chain.lines.iter().all(|line| line.closed), "{case}");
        let mut filled = Self::blank();
        filled.fill(chain.lines.iter().map(|line| line.points.iter().map(place).collect()));
        assert_eq!((self.strays_from(&filled), filled.strays_from(self)), (0, 0), "{case}");
    }
}

fn assert_looks_as_resvg_draws_it(text: &str) -> Chain {
    let chain = read_shape("a.svg", text).unwrap_or_else(|error| panic!("{error}: {text}"));
    Picture::of_svg(text).assert_has_outline(&chain, text);
    chain
}

/// Each case is a drawing and the number of loops in its outline.
fn assert_all(cases: &[(&str, usize)]) {
    for &(body, loops) in cases {
        assert_eq!(assert_looks_as_resvg_draws_it(&drawing(body)).lines.len(), loops, "{body}");
    }
}

#[test]
fn what_cannot_be_seen_has_no_outline() {
    let boxes = [
        r#"opacity="0""#,
        r#"fill="none""#,
        r#"fill="transparent""#,
        r#"fill="white" fill-opacity="0.01""#,
        r##"fill="#ffffff00""##,
        r#"style="fill: rgba(9, 9, 9, 0)""#,
        r#"display="none""#,
        r#"visibility="hidden""#,
        r#"class="clear""#,
        r#"fill="url(#clear)""#,
        r#"fill="none" stroke="red" stroke-width="9" stroke-opacity="0""#,
        r#"fill="none" stroke="red" stroke-width="0""#,
        r#"fill-opacity="0.1" opacity="0.1""#,
        r#"clip-path="url(#nothing)""#,
        r#"transform="translate(200)""#,
    ];
    for attributes in boxes {
        let body = format!(
            r#"<style>.clear {{ fill: none }}</style><clipPath id="nothing"><rect x="500" width="1" height="1"/></clipPath>
            <linearGradient id="clear"><stop stop-opacity="0"/><stop offset="1" stop-opacity="0"/></linearGradient>
            <rect width="100" height="100" {attributes}/><circle cx="40" cy="50" r="25" opacity="0.3"/>"#
        );
        assert_all(&[(&body, 1)]);
    }
}

#[test]
fn overlaps_are_united_by_their_fill_rules() {
    assert_all(&[
        (r#"<rect width="60" height="40"/><circle cx="60" cy="50" r="30" fill="red"/>"#, 1),
        (r#"<rect width="90" height="90"/><circle cx="50" cy="50" r="9" fill="white"/>"#, 1),
        (r#"<path d="M0 0H90V90H0Z M20 20H70V70H20Z"/>"#, 1),
        (r#"<path d="M0 0H90V90H0Z M20 20V70H70V20Z"/>"#, 2),
        (r#"<path d="M0 0H90V90H0Z M20 20H70V70H20Z" fill-rule="evenodd"/>"#, 2),
        (r#"<path d="M0 0H60V60H0Z"/><path d="M30 30V90H90V30Z"/>"#, 1),
        (r#"<polygon points="50,5 78,90 5,37 95,37 22,90"/>"#, 1),
        (r#"<path d="M10 80Q50 -40 90 80"/>"#, 1),
        (r##"<circle id="dot" cx="20" cy="20" r="15"/><use href="#dot" x="50" y="40"/>"##, 2),
        // Tiles that touch, but for rounding.
        (
            r#"<g transform="rotate(17 50 50)"><rect x="20" y="20" width="30.1" height="60"/>
            <rect transform="translate(50.1 30)" width="30" height="33.3"/></g>"#,
            1,
        ),
    ]);
}

#[test]
fn a_wide_stroke_is_an_area() {
    assert_all(&[
        (r#"<circle cx="50" cy="50" r="30" fill="none" stroke="red" stroke-width="12"/>"#, 2),
        (r#"<rect x="20" y="30" width="60" height="30" stroke="red" stroke-width="20"/>"#, 1),
        (r#"<path d="M20 80L50 30L80 80" fill="none" stroke="red" stroke-width="14"/>"#, 1),
        (
            r#"<path d="M20 20H80V80" fill="none" stroke="red" stroke-width="16" stroke-linecap="round" stroke-linejoin="round"/>"#,
            1,
        ),
        (r#"<path d="M0 50H100" stroke="red" stroke-width="20" stroke-dasharray="20"/>"#, 3),
        (
            r#"<path d="M30 50h0M70 50h0" stroke="red" stroke-width="20" stroke-linecap="round"/>"#,
            2,
        ),
        (
            r#"<circle cx="15" cy="50" r="10" transform="scale(3 1)" fill="none" stroke="red" stroke-width="5"/>"#,
            2,
        ),
        (
            r#"<marker id="head" overflow="visible" orient="auto"><path d="M0 -2L3 0L0 2Z"/></marker>
            <path d="M10 50H60" stroke="red" stroke-width="8" marker-end="url(#head)"/>"#,
            1,
        ),
    ]);
}

#[test]
fn clips_masks_and_the_page_cut_a_drawing() {
    let masked = |kind: &str, mask: &str| {
        format!(
            r#"<mask id="m" {kind}>{mask}</mask><rect x="5" y="5" width="90" height="80" mask="url(#m)"/>"#
        )
    };
    let white = r#"<rect width="100" height="100" fill="white"/>"#;
    let hole = r#"<circle cx="50" cy="45" r="30"/>"#;
    assert_all(&[
        (r#"<circle cx="90" cy="20" r="60"/>"#, 1),
        (r#"<rect x="-1e5" y="30" width="2e5" height="30"/>"#, 1),
        (r#"<svg x="20" y="20" width="50" height="30"><circle r="45"/></svg>"#, 1),
        (
            r#"<clipPath id="c"><circle r="60"/><circle cx="90" cy="90" r="20"/></clipPath><rect width="90" height="90" clip-path="url(#c)"/>"#,
            2,
        ),
        (
            r#"<clipPath id="c"><path d="M0 0H90V90H0Z M20 20H70V70H20Z" clip-rule="evenodd" fill="none"/></clipPath><circle cx="45" cy="45" r="44" clip-path="url(#c)"/>"#,
            2,
        ),
        (
            r#"<clipPath id="c" clipPathUnits="objectBoundingBox"><circle cx=".5" cy=".5" r=".5"/></clipPath><rect width="60" height="30" transform="rotate(30)" x="30" clip-path="url(#c)"/>"#,
            1,
        ),
        (
            r#"<clipPath id="d"><rect width="50" height="100"/></clipPath><clipPath id="c" clip-path="url(#d)" transform="translate(10)"><circle cx="40" cy="50" r="40"/></clipPath><rect width="100" height="100" clip-path="url(#c)"/>"#,
            1,
        ),
        (&masked("", r#"<circle r="70" fill="gray"/>"#), 1),
        (&masked("", &format!("{white}{hole}")), 2),
        (&masked("", &format!("{hole}{white}")), 1),
        (&masked("", &format!(r#"{white}<g opacity="0.5">{hole}</g>"#)), 1),
        (
            &masked(
                "",
                &format!(r#"{white}<g>{hole}<circle cx="50" cy="45" r="9" fill="white"/></g>"#),
            ),
            3,
        ),
        (
            &masked(
                "",
                &format!(r#"{white}<path d="M50 0V100" stroke="black" stroke-width="9"/>"#),
            ),
            2,
        ),
        (&masked(r#"style="mask-type: alpha""#, hole), 1),
        (&masked(r#"maskUnits="userSpaceOnUse" x="20" y="0" width="30" height="50""#, white), 1),
    ]);
}

#[test]
fn a_gradient_ends_where_it_fades_out() {
    let fade = r#"<stop offset="0.4" stop-color="white"/><stop offset="0.6" stop-color="white" stop-opacity="0"/>"#;
    let band = r#"<stop offset="0.3" stop-color="white"/><stop offset="0.35"/><stop offset="0.6"/><stop offset="0.65" stop-color="white"/>"#;
    let filled = r#"<rect width="100" height="80" fill="url(#g)"/>"#;
    let masked =
        format!(r#"<mask id="m">{filled}</mask><circle cx="50" cy="40" r="40" mask="url(#m)"/>"#);
    assert_all(&[
        (&format!(r#"<linearGradient id="g" y2="1">{fade}</linearGradient>{filled}"#), 1),
        (&format!(r#"<radialGradient id="g" fx="0.3">{fade}</radialGradient>{filled}"#), 1),
        (&format!(r#"<linearGradient id="g">{band}</linearGradient>{masked}"#), 2),
        (&format!(r#"<radialGradient id="g">{band}</radialGradient>{masked}"#), 3),
    ]);
}

#[test]
fn a_small_icon_on_a_large_clear_page_keeps_its_detail() {
    let icon = r#"<circle cx="50" cy="50" r="0.5" fill="none" stroke="red" stroke-width="0.2"/>"#;
    let body = format!(r#"<rect width="100" height="100" opacity="0"/>{icon}"#);
    let chain = read_shape("a.svg", &drawing(&body)).unwrap();
    assert_eq!(chain.lines.len(), 2);
    for [from, to] in chain.lines.iter().flat_map(|line| line.points.array_windows()) {
        let radius = from.midpoint(*to).length();
        assert!((radius - 0.5).abs().min((radius - 0.5 * 0.4 / 0.6).abs()) < 1e-3, "{radius}");
    }
}

fn random_element(rng: &mut PhysicsRng, paints: &[&str]) -> String {
    let [x, y, width, height, turn] =
        [20..80, 20..80, 12..50, 12..50, 0..90].map(|range| rng.random_range(range));
    let shapes = [
        format!(r#"rect x="{x}" y="{y}" width="{width}" height="{height}""#),
        format!(r#"ellipse cx="{x}" cy="{y}" rx="{width}" ry="{height}""#),
        format!(r#"rect x="{x}" y="{y}" width="{width}" height="{height}" rx="6""#),
    ];
    let shape = shapes.choose(&mut **rng).unwrap();
    let paint = paints.choose(&mut **rng).unwrap();
    format!(r#"<{shape} transform="rotate({turn} {x} {y})" {paint}/>"#)
}

#[test]
fn random_drawings_look_as_resvg_draws_them() {
    let paints = [
        r#"fill="red""#,
        r#"fill="none" stroke="red" stroke-width="7""#,
        r#"stroke="red" stroke-width="5" stroke-linejoin="round""#,
        r#"opacity="0""#,
        r#"clip-path="url(#c)""#,
        r#"mask="url(#m)""#,
    ];
    for seed in 0..40 {
        let mut rng = PhysicsRng::seeded(seed);
        let mut some = |count, paints: &[&str]| -> String {
            (0..count).map(|_| random_element(&mut rng, paints)).collect()
        };
        // The frame's corners fix the bounds, which a faint tip would leave in doubt.
        let body = format!(
            r#"<clipPath id="c">{}</clipPath><mask id="m">{}</mask>{}<path d="M0 0h4v4h-4ZM96 96h4v4h-4Z"/>"#,
            some(2, &[""]),
            some(5, &[r#"fill="white""#, r#"fill="black""#]),
            some(5, &paints)
        );
        assert_looks_as_resvg_draws_it(&drawing(&body));
    }
}

/// Writes triangles that lie in a picture as a model that is thinnest along `axis`.
fn assert_looks_as_its_triangles_do(triangles: &[[Vec3; 3]], axis: usize) -> Chain {
    let mut text = String::new();
    let mut picture = Picture::blank();
    for triangle in triangles {
        for &Vec3 { x, y, z } in triangle {
            let [x, y, z] = [[z, y, -x], [x, z, -y], [x, y, z]][axis];
            writeln!(text, "v {x:.4} {y:.4} {z:.4}").unwrap();
        }
        text += "f -3 -2 -1\n";
        let place = |corner: Vec3| vec2(corner.x, 100.0 - corner.y) * SIDE as f32 / 100.0;
        picture.fill([triangle.map(place).into()]);
    }
    let chain = read_shape("a.obj", &text).unwrap();
    picture.assert_has_outline(&chain, &text);
    chain
}

#[test]
fn random_triangles_look_as_they_do_filled() {
    for seed in 0..24 {
        let mut rng = PhysicsRng::seeded(seed);
        let mut triangles = vec![
            [vec3(0.0, 0.0, 0.0), vec3(5.0, 0.0, 0.0), vec3(0.0, 5.0, 0.0)],
            [vec3(100.0, 100.0, 0.0), vec3(95.0, 100.0, 0.0), vec3(100.0, 95.0, 0.0)],
        ];
        for _ in 0..3 * seed {
            let centre = vec2(rng.random_range(20.0..80.0), rng.random_range(20.0..80.0));
            let heading = rng.random_range(0.0..7.0);
            let step = *[-2.1, 2.1].choose(&mut *rng).unwrap();
            triangles.push([0.0, 1.0, 2.0].map(|corner| {
                let arm = Vec2::from_angle(heading + step * corner) * rng.random_range(6.0..18.0);
                (centre + arm).extend(rng.random_range(0.0..30.0))
            }));
        }
        assert_looks_as_its_triangles_do(&triangles, seed as usize % 3);
    }
}

#[test]
fn a_tilted_ring_has_its_rim_and_its_hole_whether_it_is_closed_or_open() {
    let point = |around: u32, across: u32| {
        let tube = Vec2::from_angle(across as f32 * std::f32::consts::TAU / 12.0) * 12.0;
        let ring = Vec2::from_angle(around as f32 * std::f32::consts::TAU / 30.0) * (35.0 + tube.x);
        Quat::from_rotation_x(0.5) * ring.extend(tube.y) + 50.0
    };
    for rows in [12, 7] {
        let cells = (0..30).flat_map(|around| (0..rows).map(move |across| (around, across)));
        let halves = |(u, v): (u32, u32)| {
            let [first, last] = [point(u, v), point(u + 1, v + 1)];
            [[first, point(u + 1, v), last], [first, last, point(u, v + 1)]]
        };
        let triangles: Vec<_> = cells.flat_map(halves).collect();
        assert_eq!(assert_looks_as_its_triangles_do(&triangles, 1).lines.len(), 2);
    }
}
