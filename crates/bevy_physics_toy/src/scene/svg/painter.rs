//! Goes through a drawing as a renderer would, but collects what is covered instead of pixels.

use super::{
    curves::{self, TOLERANCE},
    ink::{self, Canvas, Ink, Reach},
};
use crate::scene::{
    shapes::Drawing,
    silhouette::{Area, Cutter, Grid, GridPoint, Silhouette},
};
use i_overlay::core::fill_rule::FillRule;
use kurbo::{Affine, BezPath, Rect, Shape};
use usvg::{ClipPath, Group, LineCap, Mask, Node, Paint, Path, Stroke};

/// A stroke that is no wider than this share of the drawing is a line, and becomes one wall along
/// its middle. A wider one is an area, with a wall on each side.
const THIN: f64 = 0.015;

pub(super) struct Painter {
    grid: Grid,
    cutter: Cutter,
    page: Option<Rect>,
    /// It has the colours of the largest path so far, whose size is beside it.
    drawing: Drawing,
    largest: f64,
}

/// What an element inherits from the groups that it is in.
#[derive(Clone, Copy)]
struct Setting {
    canvas: Canvas,
    transform: Affine,
    opacity: f32,
}

impl Setting {
    fn new(canvas: Canvas, transform: Affine) -> Self {
        Self { canvas, transform, opacity: 1.0 }
    }
}

/// What an element adds to its canvas.
#[derive(Default)]
struct Layer {
    shown: Silhouette,
    /// What it first takes away from the elements under it, as black does in a mask.
    hidden: Vec<Area>,
}

impl Painter {
    pub fn trace(tree: &usvg::Tree, page: Option<Rect>, grid: Grid) -> Result<Drawing, String> {
        let cutter = Cutter::default();
        let mut painter = Self { grid, cutter, page, drawing: Drawing::default(), largest: 0.0 };
        let setting = Setting::new(Canvas::Picture, Affine::IDENTITY);
        let mut seen = painter.group(tree.root(), setting)?.shown;
        if let Some(page) = page {
            let page = painter.inside(&page.to_path(0.0), FillRule::NonZero)?;
            seen = painter.cutter.crop(seen, &page)?;
        }
        Ok(Drawing { lines: painter.cutter.outline(seen)?, ..painter.drawing })
    }

    fn group(&mut self, group: &Group, mut setting: Setting) -> Result<Layer, String> {
        // A mask may be used many times over, and so may even an empty group in it.
        self.cutter.count_points(1)?;
        setting.transform *= curves::affine(group.transform());
        setting.opacity *= group.opacity().get();
        let mut layers = Vec::new();
        for child in group.children() {
            match child {
                Node::Group(inner) => layers.push(self.group(inner, setting)?),
                Node::Path(path) if path.is_visible() => layers.extend(self.path(path, setting)?),
                _ => {}
            }
        }
        let mut layer = self.stack(layers)?;
        if let Some(clip) = group.clip_path() {
            let window = self.clip(clip, setting.transform)?;
            layer = self.crop(layer, &window)?;
        }
        if let Some(mask) = group.mask() {
            let window = self.mask(mask, setting.transform)?;
            layer = self.crop(layer, &window)?;
        }
        Ok(layer)
    }

    /// Lays each on the one before.
    fn stack(&mut self, mut layers: Vec<Layer>) -> Result<Layer, String> {
        if layers.iter().skip(1).all(|layer| layer.hidden.is_empty()) {
            let flat = layers.into_iter().reduce(|mut under, over| {
                under.shown.add(over.shown);
                under
            });
            return Ok(flat.unwrap_or_default());
        }
        // In halves, so that the whole is not cut again for every hole.
        let upper_half = layers.split_off(layers.len() / 2);
        let mut under = self.stack(layers)?;
        let mut over = self.stack(upper_half)?;
        let below = self.cutter.unite(under.shown.areas)?;
        let holes = self.cutter.unite(over.hidden)?;
        over.shown.areas.push(self.cutter.subtract(&below, &holes)?);
        under.hidden.push(holes);
        Ok(Layer { shown: over.shown, hidden: under.hidden })
    }

    fn crop(&mut self, layer: Layer, window: &Area) -> Result<Layer, String> {
        let mut hidden = Vec::new();
        if !layer.hidden.is_empty() {
            let holes = self.cutter.unite(layer.hidden)?;
            hidden.push(self.cutter.intersect(&holes, window)?);
        }
        Ok(Layer { shown: self.cutter.crop(layer.shown, window)?, hidden })
    }

    /// The area that a clip path lets through.
    fn clip(&mut self, clip: &ClipPath, transform: Affine) -> Result<Area, String> {
        let setting = Setting::new(Canvas::Clip, transform * curves::affine(clip.transform()));
        let areas = self.group(clip.root(), setting)?.shown.areas;
        let window = self.cutter.unite(areas)?;
        let Some(outer) = clip.clip_path() else { return Ok(window) };
        let outer = self.clip(outer, transform)?;
        self.cutter.intersect(&window, &outer)
    }

    /// The area that a mask lets through.
    fn mask(&mut self, mask: &Mask, transform: Affine) -> Result<Area, String> {
        let setting = Setting::new(Canvas::Mask(mask.kind()), transform);
        let areas = self.group(mask.root(), setting)?.shown.areas;
        let lit = self.cutter.unite(areas)?;
        let frame = transform * curves::rect(mask.rect().to_rect()).to_path(0.0);
        let frame = self.inside(&frame, FillRule::NonZero)?;
        let window = self.cutter.intersect(&lit, &frame)?;
        let Some(outer) = mask.mask() else { return Ok(window) };
        let outer = self.mask(outer, transform)?;
        self.cutter.intersect(&window, &outer)
    }

    /// Its fill and its stroke, the lower one first.
    fn path(&mut self, path: &Path, setting: Setting) -> Result<Vec<Layer>, String> {
        let mut layers = Vec::new();
        if let Some(fill) = path.fill() {
            let rule = match fill.rule() {
                usvg::FillRule::NonZero => FillRule::NonZero,
                usvg::FillRule::EvenOdd => FillRule::EvenOdd,
            };
            layers.push(self.paint(fill.paint(), fill.opacity(), setting, |painter| {
                let area =
                    painter.inside(&(setting.transform * curves::bezier(path.data())), rule)?;
                Ok(Silhouette { areas: vec![area], lines: Vec::new() })
            })?);
        }
        if let Some(stroke) = path.stroke() {
            let shape = |painter: &mut Self| painter.stroke(path, stroke, setting);
            layers.push(self.paint(stroke.paint(), stroke.opacity(), setting, shape)?);
        }
        if setting.canvas == Canvas::Picture {
            self.note_colors(path, &layers);
        }
        if path.paint_order() == usvg::PaintOrder::StrokeAndFill {
            layers.reverse();
        }
        Ok(layers)
    }

    /// `shape` is only worked out if the paint leaves a mark.
    fn paint(
        &mut self,
        paint: &Paint,
        opacity: usvg::Opacity,
        setting: Setting,
        shape: impl Fn(&mut Self) -> Result<Silhouette, String>,
    ) -> Result<Layer, String> {
        let mut part = |test: fn(Ink, Canvas) -> bool| {
            let opacity = setting.opacity * opacity.get();
            match Reach::of(paint, opacity, |ink| test(ink, setting.canvas)) {
                Reach::Nowhere => Ok(Silhouette::default()),
                Reach::Everywhere => shape(self),
                Reach::Inside(borders) => {
                    let whole = shape(self)?;
                    let window = self.inside(&(setting.transform * borders), FillRule::EvenOdd)?;
                    self.cutter.crop(whole, &window)
                }
            }
        };
        Ok(Layer { shown: part(Ink::shows_on)?, hidden: part(Ink::hides_on)?.areas })
    }

    fn stroke(
        &mut self,
        path: &Path,
        stroke: &Stroke,
        setting: Setting,
    ) -> Result<Silhouette, String> {
        let stretch = curves::stretch(setting.transform);
        // tiny-skia works to a quarter of a pixel.
        let pixels_per_unit = (0.25 * stretch / (TOLERANCE * self.grid.size)) as f32;
        let pen = stroke.to_tiny_skia();
        let middle = match &pen.dash {
            Some(dashes) => path.data().dash(dashes, pixels_per_unit),
            None => Some(path.data().clone()),
        };
        let Some(middle) = middle else { return Ok(Silhouette::default()) };

        let width = stretch * f64::from(pen.width);
        if setting.canvas == Canvas::Picture && width <= THIN * self.grid.size {
            let mut lines = self.flatten(&(setting.transform * curves::bezier(&middle)))?;
            if stroke.linecap() != LineCap::Butt {
                let radius = self.grid.steps(0.5 * width);
                lines.iter_mut().for_each(|line| widen_dot(line, radius));
            }
            return Ok(Silhouette { areas: Vec::new(), lines });
        }
        let edges = middle.stroke(&pen, pixels_per_unit);
        let edges = edges.as_ref().map(curves::bezier).unwrap_or_default();
        let area = self.inside(&(setting.transform * edges), FillRule::NonZero)?;
        Ok(Silhouette { areas: vec![area], lines: Vec::new() })
    }

    fn inside(&mut self, path: &BezPath, rule: FillRule) -> Result<Area, String> {
        let loops = self.flatten(path)?;
        self.cutter.fill(&loops, rule)
    }

    fn flatten(&mut self, path: &BezPath) -> Result<Vec<Vec<GridPoint>>, String> {
        curves::flatten(path, self.grid, &mut self.cutter)
    }

    /// The drawing takes the colours of the largest path that is seen. `layers` are the path's own.
    fn note_colors(&mut self, path: &Path, layers: &[Layer]) {
        let Some(bounds) = path.abs_bounding_box().map(curves::rect) else { return };
        let size = self.page.map_or(bounds, |page| page.intersect(bounds)).size().max_side();
        let has_area =
            layers.iter().flat_map(|layer| &layer.shown.areas).any(|area| !area.is_empty());
        let has_lines = layers.iter().any(|layer| !layer.shown.lines.is_empty());
        if size < self.largest || !(has_area || has_lines) {
            return;
        }
        let fill = path.fill().and_then(|fill| ink::color(fill.paint(), fill.opacity()));
        let stroke = path.stroke().and_then(|stroke| ink::color(stroke.paint(), stroke.opacity()));
        self.largest = size;
        self.drawing.fill = fill.or(stroke).filter(|_| has_area);
        self.drawing.stroke = stroke.or(fill);
    }
}

/// A line with no length is still seen if it has caps, so it becomes as long as they are.
fn widen_dot(line: &mut Vec<GridPoint>, radius: i64) {
    let centre = line[0];
    if line.len() > 1 && line.iter().all(|&point| point == centre) {
        *line = [-radius, radius].map(|x| GridPoint::new(centre.x + x, centre.y)).into();
    }
}
