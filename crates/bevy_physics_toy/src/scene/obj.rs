//! The outline of a Wavefront OBJ model, seen along its thinnest axis: its lines, and the edges of
//! its faces that no other face shares. Of a closed model, only the faces on one side count.

use super::{format::Line, shapes::Drawing};
use bevy::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// The indices of two vertices, the lower first.
type Edge = [usize; 2];

#[derive(Default)]
struct Model {
    vertices: Vec<Vec3>,
    faces: Vec<Vec<usize>>,
    lines: Vec<Vec<usize>>,
}

pub(super) fn parse(text: &str) -> Result<Drawing, String> {
    let mut model = Model::default();
    for (number, line) in (1..).zip(text.lines()) {
        model.read_line(line).map_err(|problem| format!("line {number}: {problem}"))?;
    }
    let points = model.flattened();
    // Exporters repeat a vertex for each face that has it.
    let mut seen = BTreeMap::new();
    let first_alike: Vec<_> = (model.vertices.iter().enumerate())
        .map(|(index, vertex)| {
            *seen.entry((vertex + 0.0).to_array().map(f32::to_bits)).or_insert(index)
        })
        .collect();
    let edge = |a: usize, b: usize| {
        [first_alike[a].min(first_alike[b]), first_alike[a].max(first_alike[b])]
    };
    let border = |counts: &dyn Fn(&[usize]) -> bool| {
        let mut edges = BTreeSet::new();
        for (a, b) in model.faces.iter().filter(|face| counts(face)).flat_map(|face| sides(face)) {
            if !edges.remove(&edge(a, b)) {
                edges.insert(edge(a, b));
            }
        }
        edges
    };

    let mut edges = border(&|_| true);
    if edges.is_empty() {
        edges = border(&|face| {
            let corner = |index: usize| points[index] - points[face[0]];
            sides(face).map(|(a, b)| corner(a).perp_dot(corner(b))).sum::<f32>() > 0.0
        });
    }
    edges.extend(
        model.lines.iter().flat_map(|line| line.windows(2)).map(|ends| edge(ends[0], ends[1])),
    );
    let line = |mut indices: Vec<usize>| {
        let open = indices.first() != indices.last();
        indices.truncate(indices.len() - usize::from(!open));
        Line { points: indices.into_iter().map(|index| points[index]).collect(), open }
    };
    Ok(Drawing { lines: join(edges).into_iter().map(line).collect(), ..default() })
}

fn sides(face: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    face.iter().copied().zip(face.iter().copied().cycle().skip(1))
}

impl Model {
    fn read_line(&mut self, line: &str) -> Result<(), String> {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        match words.next() {
            Some("v") => {
                let number = |word: &str| {
                    word.parse()
                        .ok()
                        .filter(|it: &f32| it.is_finite())
                        .ok_or(format!("`{word:.40}` is not a finite number"))
                };
                let (Some(x), Some(y)) = (words.next(), words.next()) else {
                    return Err("a vertex needs at least x and y".to_owned());
                };
                self.vertices.push(vec3(
                    number(x)?,
                    number(y)?,
                    words.next().map_or(Ok(0.0), number)?,
                ));
            }
            Some(kind @ ("f" | "l")) => {
                let indices = words.map(|word| self.index(word)).collect::<Result<_, _>>()?;
                if kind == "f" { &mut self.faces } else { &mut self.lines }.push(indices);
            }
            _ => {}
        }
        Ok(())
    }

    /// OBJ counts from 1, or back from the last vertex so far.
    fn index(&self, word: &str) -> Result<usize, String> {
        let count = self.vertices.len();
        let index = match word.split('/').next().unwrap_or_default().parse::<isize>() {
            Ok(number @ 1..) => Some(number.unsigned_abs() - 1),
            Ok(number) => count.checked_add_signed(number),
            Err(_) => None,
        };
        index
            .filter(|&index| index < count)
            .ok_or(format!("`{word:.40}` is not one of the {count} vertices so far"))
    }

    fn flattened(&self) -> Vec<Vec2> {
        let (min, max) = self
            .vertices
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(min, max), &it| (min.min(it), max.max(it)));
        let size = max - min;
        let flatten = |it: &Vec3| match size.min_element() {
            thinnest if thinnest == size.z => vec2(it.x, it.y),
            thinnest if thinnest == size.y => vec2(it.x, -it.z),
            _ => vec2(-it.z, it.y),
        };
        self.vertices.iter().map(flatten).collect()
    }
}

/// Joins edges end to end. A loop ends with the index that it starts with.
fn join(edges: BTreeSet<Edge>) -> Vec<Vec<usize>> {
    let both_ways = edges.into_iter().filter(|[a, b]| a != b).flat_map(|[a, b]| [[a, b], [b, a]]);
    let mut unused: BTreeSet<Edge> = both_ways.collect();
    let mut lines = Vec::new();
    while let Some(&[start, _]) = unused.first() {
        let mut line = vec![start];
        for _ in ["backward", "forward"] {
            line.reverse();
            let mut end = line[line.len() - 1];
            while let Some(&[_, next]) = unused.range([end, 0]..=[end, usize::MAX]).next() {
                unused.remove(&[end, next]);
                unused.remove(&[next, end]);
                line.push(next);
                end = next;
            }
        }
        lines.push(line);
    }
    lines
}
