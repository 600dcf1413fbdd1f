//! The outlines of an SVG drawing's visible paths. Text and images are left out.

use super::{PhysicsScene, check, format::Line, shapes::Drawing};
use bevy::prelude::*;
use svgtypes::NumberListParser;
use usvg::{
    roxmltree::{Document, ParsingOptions},
    tiny_skia_path::{PathSegment, Point},
};

/// How far a straight piece may stray from its curve, as a share of the drawing's size.
const TOLERANCE: f32 = 0.002;

/// The most straight pieces for one curve.
const MOST_PIECES: f32 = 64.0;

/// usvg cuts an arc into more pieces the larger it is, which for a vast one takes hours.
const LARGEST_NUMBER: f64 = 1e12;

/// The attributes that the size of an arc can come from.
const LENGTHS: [&str; 8] = ["d", "r", "rx", "ry", "width", "height", "viewBox", "font-size"];

/// The drawing takes the colours of its largest path.
pub(super) fn parse(text: &str) -> Result<Drawing, String> {
    let mut resolvers = usvg::Resolvers::default();
    // Otherwise a drawing could have any file read as an image.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    resolvers.image_href.resolve_data = Box::new(|_, _, _, _| None);
    let options = ParsingOptions { allow_dtd: true, ..default() };
    let xml = Document::parse_with_options(text, options).map_err(|error| error.to_string())?;
    check_lengths(&xml)?;
    let tree = usvg::Tree::from_xmltree(&xml, &default(), &resolvers)
        .map_err(|error| error.to_string())?;
    let mut paths = Vec::new();
    find_paths(tree.root(), &mut paths);

    let size = |bounds: Option<usvg::Rect>| bounds.map_or(0.0, |it| it.width().max(it.height()));
    let tolerance = TOLERANCE * size(tree.root().abs_bounding_box());
    let (mut drawing, mut vertices) = (Drawing::default(), 0);
    for path in &paths {
        let lines = flatten(path, tolerance, PhysicsScene::MAX_WALLS - vertices)
            .ok_or_else(|| check::too_many("walls", PhysicsScene::MAX_WALLS))?;
        vertices += lines.iter().map(|line| line.points.len()).sum::<usize>();
        drawing.lines.extend(lines);
    }
    if let Some(largest) = paths
        .iter()
        .max_by(|a, b| size(a.abs_bounding_box()).total_cmp(&size(b.abs_bounding_box())))
    {
        drawing.fill = largest.fill().and_then(|fill| color(fill.paint(), fill.opacity()));
        drawing.stroke =
            largest.stroke().and_then(|it| color(it.paint(), it.opacity())).or(drawing.fill);
    }
    Ok(drawing)
}

fn check_lengths(xml: &Document) -> Result<(), String> {
    let attributes = xml.descendants().flat_map(|node| node.attributes());
    for length in attributes.filter(|it| LENGTHS.contains(&it.name())) {
        let runs = length.value().split(|it: char| it.is_alphabetic() && !"eE".contains(it));
        let mut numbers = runs.flat_map(|run| NumberListParser::from(run).map_while(Result::ok));
        if let Some(number) = numbers.find(|number| number.abs() > LARGEST_NUMBER) {
            let name = length.name();
            return Err(format!("`{name}` has {number:e}, past the limit of {LARGEST_NUMBER:e}"));
        }
    }
    Ok(())
}

fn find_paths<'a>(group: &'a usvg::Group, paths: &mut Vec<&'a usvg::Path>) {
    for node in group.children() {
        match node {
            usvg::Node::Group(group) => find_paths(group, paths),
            usvg::Node::Path(path) if path.is_visible() => paths.push(path),
            _ => {}
        }
    }
}

fn color(paint: &usvg::Paint, opacity: usvg::Opacity) -> Option<Color> {
    let color = match paint {
        usvg::Paint::Color(color) => *color,
        usvg::Paint::LinearGradient(gradient) => gradient.stops().first()?.color(),
        usvg::Paint::RadialGradient(gradient) => gradient.stops().first()?.color(),
        usvg::Paint::Pattern(_) => return None,
    };
    Some(Color::srgba_u8(color.red, color.green, color.blue, opacity.to_u8()))
}

/// Nothing, if it would have more than `room` points.
fn flatten(path: &usvg::Path, tolerance: f32, room: usize) -> Option<Vec<Line>> {
    let placed = |mut point: Point| {
        path.abs_transform().map_point(&mut point);
        vec2(point.x, -point.y)
    };
    let (mut lines, mut count) = (Vec::<Line>::new(), 0);
    for segment in path.data().segments() {
        if let PathSegment::MoveTo(_) = segment {
            // SVG fills a line as if it were closed.
            lines.push(Line { points: Vec::new(), open: path.fill().is_none() });
        }
        let Some(line) = lines.last_mut() else { continue };
        let (before, from) = (line.points.len(), line.points.last().copied().unwrap_or_default());
        match segment {
            PathSegment::MoveTo(to) | PathSegment::LineTo(to) => line.points.push(placed(to)),
            PathSegment::QuadTo(pull, to) => {
                let [pull, to] = [pull, to].map(placed);
                line.points.extend(curve(
                    [from, from.lerp(pull, 2.0 / 3.0), to.lerp(pull, 2.0 / 3.0), to],
                    tolerance,
                ));
            }
            PathSegment::CubicTo(a, b, to) => {
                line.points.extend(curve([from, placed(a), placed(b), placed(to)], tolerance))
            }
            PathSegment::Close => line.open = false,
        }
        count += line.points.len() - before;
        if count > room {
            return None;
        }
    }
    for line in &mut lines {
        line.points.dedup();
        if line.points.len() > 2
            && line.points[0].distance(line.points[line.points.len() - 1]) < 0.1 * tolerance
        {
            line.points.pop();
            line.open = false;
        }
    }
    Some(lines)
}

/// Points along a cubic Bézier curve, after its first. Wang's formula says how many.
fn curve([a, b, c, d]: [Vec2; 4], tolerance: f32) -> impl Iterator<Item = Vec2> {
    let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
    let pieces = (0.75 * bend / tolerance).sqrt().ceil().clamp(1.0, MOST_PIECES);
    (1..=pieces as u16).map(move |step| {
        let t = f32::from(step) / pieces;
        let middle = b.lerp(c, t);
        a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
    })
}
