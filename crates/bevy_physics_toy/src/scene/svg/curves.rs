//! From usvg's paths to straight pieces on the grid, with kurbo.

use crate::scene::silhouette::{Cutter, Grid, GridPoint};
use kurbo::{Affine, BezPath, PathEl, Point, Rect};
use usvg::tiny_skia_path::{self, PathSegment};

/// How far a straight piece may stray from its curve, as a share of the drawing's size. A circle
/// gets about 110 sides, so a ball leaves it within about 3° of the true direction.
pub(super) const TOLERANCE: f64 = 2e-4;

/// The least tolerance as a share of a curve's own size, which keeps a vast one to a few thousand
/// pieces.
const FINEST: f64 = 1e-7;

pub(super) fn rect(rect: usvg::Rect) -> Rect {
    Rect::new(rect.left().into(), rect.top().into(), rect.right().into(), rect.bottom().into())
}

pub(super) fn affine(transform: usvg::Transform) -> Affine {
    let usvg::Transform { sx, ky, kx, sy, tx, ty } = transform;
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}

/// The most that a transform lengthens either axis by.
pub(super) fn stretch(transform: Affine) -> f64 {
    let [xx, xy, yx, yy, ..] = transform.as_coeffs();
    (xx * xx + xy * xy).max(yx * yx + yy * yy).sqrt()
}

pub(super) fn bezier(path: &tiny_skia_path::Path) -> BezPath {
    let point = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    let element = |segment| match segment {
        PathSegment::MoveTo(to) => PathEl::MoveTo(point(to)),
        PathSegment::LineTo(to) => PathEl::LineTo(point(to)),
        PathSegment::QuadTo(pull, to) => PathEl::QuadTo(point(pull), point(to)),
        PathSegment::CubicTo(first, second, to) => {
            PathEl::CurveTo(point(first), point(second), point(to))
        }
        PathSegment::Close => PathEl::ClosePath,
    };
    path.segments().map(element).collect()
}

/// One line for each part of a path. A closed one ends with the point that it starts with.
pub(super) fn flatten(
    path: &BezPath,
    grid: Grid,
    cutter: &mut Cutter,
) -> Result<Vec<Vec<GridPoint>>, String> {
    if !path.is_finite() {
        return Err("it has a point that is not finite".to_owned());
    }
    let mut lines: Vec<Vec<GridPoint>> = Vec::new();
    let mut pen = Point::ZERO;
    for element in path.iter() {
        if matches!(element, PathEl::MoveTo(_)) {
            lines.push(Vec::new());
        }
        let Some(line) = lines.last_mut() else { continue };
        let count_before = line.len();
        let tolerance = (TOLERANCE * grid.size).max(FINEST * reach(pen, element));
        match element {
            PathEl::MoveTo(to) => line.push(grid.snap(to)),
            PathEl::ClosePath => line.push(line[0]),
            _ => kurbo::flatten([PathEl::MoveTo(pen), element], tolerance, |piece| {
                if let PathEl::LineTo(to) = piece {
                    line.push(grid.snap(to));
                }
            }),
        }
        pen = element.end_point().unwrap_or(pen);
        cutter.count_points(line.len() - count_before)?;
    }
    Ok(lines)
}

/// The length of the straight way through a curve's control points.
fn reach(from: Point, element: PathEl) -> f64 {
    match element {
        PathEl::QuadTo(pull, to) => from.distance(pull) + pull.distance(to),
        PathEl::CurveTo(first, second, to) => {
            from.distance(first) + first.distance(second) + second.distance(to)
        }
        _ => 0.0,
    }
}
