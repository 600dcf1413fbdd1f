//! The silhouette of an SVG drawing: what can be seen of it on its page.

mod curves;
mod ink;
mod limits;
mod painter;

use self::painter::Painter;
use super::{shapes::Drawing, silhouette::Grid};
use kurbo::Rect;
use usvg::roxmltree::{self, Document, ParsingOptions};

const NOTHING: &str = "it has no outline, since no shape in it can be seen on its page. \
    Text and images do not count until they are converted to paths";

/// If what is seen is a smaller share than this of what was drawn, it is traced again in more detail.
const LOOSE_FIT: f64 = 0.8;

pub(super) fn parse(text: &str) -> Result<Drawing, String> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let xml = Document::parse_with_options(text, options).map_err(|error| explain(&error, text))?;
    let root = xml.root_element();
    if root.tag_name().name() != "svg" {
        return Err(format!("it is not SVG: it starts with <{:.40}>", root.tag_name().name()));
    }
    limits::check(&xml)?;
    let tree = resolve(&xml)?;

    let size = tree.size();
    let page =
        has_page(root).then(|| Rect::new(0.0, 0.0, size.width().into(), size.height().into()));
    let drawn = curves::rect(tree.root().abs_stroke_bounding_box().ok_or(NOTHING)?);
    let grid = Grid::over(page.map_or(drawn, |page| page.intersect(drawn))).ok_or(NOTHING)?;
    let mut drawing = Painter::trace(&tree, page, grid)?;

    let points = drawing.lines.iter().flat_map(|line| &line.points);
    let seen = points.map(|&point| Rect::from_origin_size(grid.unsnap(point), (0.0, 0.0)));
    let tight = seen.reduce(|all, one| all.union(one)).and_then(Grid::over).ok_or(NOTHING)?;
    if tight.size < LOOSE_FIT * grid.size {
        drawing = Painter::trace(&tree, page, tight)?;
    }
    // SVG's y is down.
    for point in drawing.lines.iter_mut().flat_map(|line| &mut line.points) {
        point.y = -point.y;
    }
    let is_left_out = |node: roxmltree::Node| matches!(node.tag_name().name(), "text" | "image");
    drawing.has_text_or_images = xml.descendants().any(is_left_out);
    Ok(drawing)
}

/// Applies styles, references and units.
fn resolve(xml: &Document) -> Result<usvg::Tree, String> {
    let mut resolvers = usvg::Resolvers::default();
    // Otherwise a drawing could have any file read as an image.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    resolvers.image_href.resolve_data = Box::new(|_, _, _, _| None);
    let options = usvg::Options { max_depth: limits::MAX_DEPTH, ..usvg::Options::default() };
    usvg::Tree::from_xmltree(xml, &options, &resolvers).map_err(|error| match error {
        usvg::Error::InvalidSize => "its page's width and height must be above zero".to_owned(),
        usvg::Error::ParsingFailed(roxmltree::Error::NoRootNode) => {
            "it is not SVG: its xmlns must be http://www.w3.org/2000/svg".to_owned()
        }
        _ => limits::too_many_elements(),
    })
}

/// A drawing that gives no size has no edge to be cut off by.
fn has_page(root: roxmltree::Node) -> bool {
    let is_fixed = |side| root.attribute(side).is_some_and(|length| !length.contains('%'));
    root.has_attribute("viewBox") || (is_fixed("width") && is_fixed("height"))
}

fn explain(error: &roxmltree::Error, text: &str) -> String {
    match error {
        roxmltree::Error::NoRootNode => "it has no <svg> in it".to_owned(),
        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
            format!("line {}: the file ends too soon, before </svg>", text.lines().count())
        }
        _ => {
            let place = error.pos();
            let problem = error.to_string().replace(&format!(" at {place}"), "");
            format!("line {}: its XML is broken at letter {}: {problem}", place.row, place.col)
        }
    }
}
