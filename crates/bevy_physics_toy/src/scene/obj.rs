//! The silhouette of a Wavefront OBJ model, seen along its thinnest axis.

use super::{
    shapes::Drawing,
    silhouette::{Cutter, Grid, GridPoint, HAIR, Silhouette, inexact},
};
use bevy::math::DVec3;
use i_overlay::core::fill_rule::FillRule;
use kurbo::{Point, Rect};
use std::fmt::Write;
use tobj::{LoadError, LoadOptions};

const NOTHING: &str = "it has no outline, since it has no faces or lines of any size";

/// The corners of a face, or the two ends of a line.
type Face = Vec<DVec3>;

pub(super) fn parse(text: &str) -> Result<Drawing, String> {
    let faces = Geometry::of(text)?.faces()?;
    let project = view_of(&faces);
    let points = faces.iter().flatten().map(|&corner| project(corner));
    let bounds =
        points.map(|point| Rect::from_points(point, point)).reduce(|all, one| all.union(one));
    let grid = bounds.and_then(Grid::over).ok_or(NOTHING)?;

    let mut cutter = Cutter::default();
    cutter.count_points(faces.iter().map(Vec::len).sum())?;
    let mut silhouette = Silhouette::default();
    for face in faces {
        let mut corners: Vec<_> = face.iter().map(|&corner| grid.snap(project(corner))).collect();
        if let Some(ends) = seen_edge_on(&corners) {
            silhouette.lines.push(ends.into());
        } else if let [first, second, third] = corners[..] {
            if (inexact(second) - inexact(first)).cross(inexact(third) - inexact(first)) < 0.0 {
                corners.reverse();
            }
            silhouette.areas.push(vec![corners]);
        } else {
            silhouette.areas.push(cutter.fill(&[corners], FillRule::NonZero)?);
        }
    }
    let lines = cutter.outline(silhouette)?;
    if lines.is_empty() {
        return Err(NOTHING.to_owned());
    }
    Ok(Drawing { lines, ..Drawing::default() })
}

/// From the front, from above or from the side. A tie goes to the first of those.
fn view_of(faces: &[Face]) -> fn(DVec3) -> Point {
    let corners = || faces.iter().flatten().map(|corner| corner.as_vec3());
    let min = corners().reduce(|min, corner| min.min(corner)).unwrap_or_default();
    let size = corners().fold(min, |max, corner| max.max(corner)) - min;
    match size.min_element() {
        thinnest if thinnest == size.z => |corner| Point::new(corner.x, corner.y),
        thinnest if thinnest == size.y => |corner| Point::new(corner.x, -corner.z),
        _ => |corner| Point::new(-corner.z, corner.y),
    }
}

/// The ends of a face that looks like a line, as a wall does from above.
fn seen_edge_on(corners: &[GridPoint]) -> Option<[GridPoint; 2]> {
    let farthest_from =
        |start: GridPoint| corners.iter().copied().max_by_key(|corner| corner.sqr_distance(start));
    let from = farthest_from(*corners.first()?)?;
    let to = farthest_from(from)?;
    let along = inexact(to) - inexact(from);
    let most = 0.1 * HAIR as f64 * along.length();
    let is_on_it = |&corner: &GridPoint| along.cross(inexact(corner) - inexact(from)).abs() <= most;
    corners.iter().all(is_on_it).then_some([from, to])
}

/// A file's vertices, faces and lines alone, in the plain form that tobj reads.
///
/// tobj knows no continued lines, no comments after a statement and no flat vertices. It takes a
/// long `l` for a face, refuses a file for faults in its colours and textures, and counts no lines.
#[derive(Default)]
struct Geometry {
    text: String,
    /// For each line of that text, its number in the file.
    numbers: Vec<usize>,
}

impl Geometry {
    fn of(file: &str) -> Result<Self, String> {
        let mut geometry = Self::default();
        let mut lines = (1..).zip(file.lines().map(without_comment));
        while let Some((number, first)) = lines.next() {
            let mut words: Vec<_> = first.trim_end_matches('\\').split_whitespace().collect();
            // Another statement may end with the backslash of a folder's name.
            if !matches!(words.first(), Some(&("v" | "f" | "l"))) {
                continue;
            }
            let mut last = first;
            while last.ends_with('\\') {
                last = lines.next().map_or("", |(_, line)| line);
                words.extend(last.trim_end_matches('\\').split_whitespace());
            }
            geometry.add(number, &words).map_err(|problem| format!("line {number}: {problem}"))?;
        }
        Ok(geometry)
    }

    fn add(&mut self, number: usize, words: &[&str]) -> Result<(), String> {
        let [kind, values @ ..] = words else { return Ok(()) };
        let indices = || -> Vec<_> {
            values.iter().map(|word| word.split('/').next().unwrap_or_default()).collect()
        };
        match *kind {
            "v" => self.add_statement(number, "v", &coordinates(values)?),
            "l" => indices().windows(2).for_each(|ends| self.add_statement(number, "l", ends)),
            _ if values.len() > 1 => self.add_statement(number, "f", &indices()),
            _ => {}
        }
        Ok(())
    }

    fn add_statement(&mut self, number: usize, kind: &str, values: &[&str]) {
        let _ = writeln!(self.text, "{kind} {}", values.join(" "));
        self.numbers.push(number);
    }

    fn faces(&self) -> Result<Vec<Face>, String> {
        let models = load(&mut self.text.as_bytes()).map_err(|_| self.first_fault())?;
        let mut faces = Vec::new();
        for tobj::Model { mesh, .. } in models {
            let mut corners = (mesh.indices.iter())
                .map(|&index| DVec3::from_slice(&mesh.positions[3 * index as usize..]));
            // A mesh of triangles alone lists no counts.
            let mut counts = mesh.face_arities.iter().map(|&count| count as usize);
            while corners.len() > 0 {
                faces.push(corners.by_ref().take(counts.next().unwrap_or(3)).collect());
            }
        }
        Ok(faces)
    }

    /// tobj checks a face when its group ends. With a group for each, it stops at the wrong one.
    fn first_fault(&self) -> String {
        let grouped = self.text.replace('\n', "\ng\n");
        let mut unread = grouped.as_bytes();
        let error = load(&mut unread).err();
        let index = grouped[..grouped.len() - unread.len()].lines().count().saturating_sub(1) / 2;
        let vertices = self.text.lines().take(index).filter(|line| line.starts_with('v')).count();
        let problem = match error {
            Some(LoadError::FaceVertexOutOfBounds) => {
                format!("a corner is not one of the {vertices} vertices so far, counted from 1")
            }
            _ => "a face or a line lists whole numbers with spaces between, as in f 1 2 3".into(),
        };
        format!("line {}: {problem}", self.numbers.get(index).unwrap_or(&1))
    }
}

fn load(text: &mut &[u8]) -> Result<Vec<tobj::Model>, LoadError> {
    let options = LoadOptions { single_index: true, ..LoadOptions::default() };
    let (models, _) = tobj::load_obj_buf(text, &options, |_| Err(LoadError::OpenFileFailed))?;
    Ok(models)
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim_end()
}

/// A vertex's x, y and z. A weight or a colour may follow them.
fn coordinates<'a>(words: &[&'a str]) -> Result<[&'a str; 3], String> {
    for word in words.iter().take(3) {
        if word.contains(',') {
            return Err(format!(
                "`{word:.40}` has a comma: a decimal point is a dot, and spaces separate numbers"
            ));
        }
        if !word.parse().is_ok_and(f32::is_finite) {
            return Err(format!("`{word:.40}` is not a finite number"));
        }
    }
    match *words {
        [x, y] => Ok([x, y, "0"]),
        [x, y, z, ..] => Ok([x, y, z]),
        _ => Err("a vertex needs at least x and y".to_owned()),
    }
}
