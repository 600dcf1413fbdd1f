//! Replaces each shape's or block's file with the lines that are in it.

use super::{
    PhysicsScene, check,
    error::Fault,
    format::{Line, Scene},
    obj,
    rules::Hex,
    svg,
};
use bevy::{platform::collections::HashMap, prelude::*};
use physics_toy_files::{NOT_TEXT, decode};
use std::rc::Rc;

pub(super) const MAX_SHAPE_BYTES: u64 = 16 << 20;

/// What a shape file holds, with y up.
#[derive(Default)]
pub(super) struct Drawing {
    pub lines: Vec<Line>,
    pub fill: Option<Color>,
    pub stroke: Option<Color>,
    /// These have no outline, and are left out.
    pub has_text_or_images: bool,
}

/// A shape file's name with forward slashes, if it stays below its folder.
pub(super) fn confined(file: &str) -> Result<String, String> {
    if file.contains(['\n', '\r', '\t', '\0']) {
        return Err(
            "write / in a path: in text, \\n, \\r, \\t and \\0 are not a backslash and a letter"
                .into(),
        );
    }
    if file.contains(char::REPLACEMENT_CHARACTER) {
        return Err("a letter of this name is not in UTF-8: save the scene as UTF-8".into());
    }
    let file = file.replace('\\', "/");
    let climbs =
        file.starts_with('/') || file.contains(':') || file.split('/').any(|part| part == "..");
    if climbs { Err("a shape file must be below the scene's folder".to_owned()) } else { Ok(file) }
}

pub(super) fn read_files(
    scene: &mut Scene,
    mut bytes_of: impl FnMut(&str) -> Result<Vec<u8>, String>,
) -> Result<(), Fault> {
    let mut drawings = HashMap::new();
    let mut read = |file: String, field: String| {
        let shown = file.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t");
        let fault = move |problem| (field, format!("{shown:.200}: {problem}"));
        if !drawings.contains_key(&file) {
            let drawing = confined(&file)
                .and_then(|file| parse(&file, &mut bytes_of))
                .map_err(fault.clone())?;
            if drawing.has_text_or_images {
                warn!("{file}: its text and images are left out: convert them to paths");
            }
            drawings.insert(file.clone(), Rc::new(drawing));
        }
        Ok::<_, Fault>((drawings[&file].clone(), fault))
    };
    let mut vertices = 0;
    for (index, block) in scene.blocks.iter_mut().enumerate() {
        let Some(file) = block.file.take() else { continue };
        let (drawing, fault) = read(file, format!("blocks[{index}].file"))?;
        let mut loops =
            drawing.lines.iter().filter(|line| !line.open).map(|line| line.points.clone());
        block.points = loops.next().unwrap_or_default();
        block.holes = loops.collect();
        block.color = block.color.or(drawing.fill.map(Hex));
        vertices += drawing.lines.iter().map(|line| line.points.len()).sum::<usize>();
        if block.points.is_empty() {
            return Err(fault("it has no closed outline".to_owned()));
        } else if vertices > PhysicsScene::MAX_WALLS {
            return Err(fault(check::too_many("corners from files", PhysicsScene::MAX_WALLS)));
        }
        block.to_live().shape().map_err(|problem| fault(problem.to_string()))?;
    }
    for (index, shape) in scene.shapes.iter_mut().enumerate() {
        let Some(file) = shape.file.take() else { continue };
        let (drawing, fault) = read(file, format!("shapes[{index}].file"))?;
        shape.lines.clone_from(&drawing.lines);
        shape.fill = shape.fill.or(drawing.fill.map(Hex));
        shape.stroke = shape.stroke.or(drawing.stroke.map(Hex));
        vertices += shape.vertices().count();
        if vertices > PhysicsScene::MAX_WALLS {
            return Err(fault(check::too_many("walls", PhysicsScene::MAX_WALLS)));
        }
    }
    Ok(())
}

/// Files have units of their own, so the drawing is centred, and its longer side is made 1.
fn parse(
    file: &str,
    bytes_of: impl FnOnce(&str) -> Result<Vec<u8>, String>,
) -> Result<Drawing, String> {
    let parse = match file.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
        "svg" => svg::parse,
        "obj" => obj::parse,
        _ => return Err("a shape file's name must end in .svg or .obj".to_owned()),
    };
    let text = decode(&bytes_of(file)?);
    let mut drawing = parse(&text)
        .map_err(|problem| if text.contains('\0') { NOT_TEXT.into() } else { problem })?;
    let points = drawing.lines.iter().flat_map(|line| &line.points);
    let bounds = points.fold(Rect::EMPTY, |bounds, &point| bounds.union_point(point));
    let size = bounds.size().max_element();
    if !(size.is_normal() && size > 0.0) {
        return Err("it has no outline".to_owned());
    }
    for point in drawing.lines.iter_mut().flat_map(|line| &mut line.points) {
        *point = (*point - bounds.center()) / size;
    }
    Ok(drawing)
}
