//! Unites, crops and subtracts areas, with i_overlay.

use super::{Area, GridPoint, HAIR, Silhouette, budget::Budget, chains, sides};
use crate::scene::format::Line;
use i_overlay::{
    core::{fill_rule::FillRule, overlay::Overlay, overlay_rule::OverlayRule},
    i_float::int::angle::Angle,
    mesh::int::{
        outline::offset::IntOutlineOffset,
        style::{IntLineJoin, IntOutlineStyle},
    },
    string::{clip::ClipRule, overlay::StringOverlay},
};

/// How many areas are united in one cut. More are united in halves, so that what is hidden inside
/// each half is never crossed with the other.
const BATCH: usize = 32;

/// Every method fails once the file has needed too much work.
#[derive(Default)]
pub(in crate::scene) struct Cutter {
    budget: Budget,
}

impl Cutter {
    /// Call for all that is read from the file.
    pub fn count_points(&mut self, count: usize) -> Result<(), String> {
        self.budget.pay_for_points(count)
    }

    /// The inside of any loops, which may cross.
    pub fn fill(&mut self, loops: &[Vec<GridPoint>], rule: FillRule) -> Result<Area, String> {
        self.cut(loops, &[], OverlayRule::Subject, rule)
    }

    pub fn intersect(&mut self, first: &Area, second: &Area) -> Result<Area, String> {
        self.cut(first, second, OverlayRule::Intersect, FillRule::NonZero)
    }

    pub fn subtract(&mut self, area: &Area, hole: &Area) -> Result<Area, String> {
        self.cut(area, hole, OverlayRule::Difference, FillRule::NonZero)
    }

    pub fn unite(&mut self, mut areas: Vec<Area>) -> Result<Area, String> {
        areas.retain(|area| !area.is_empty());
        if areas.len() > BATCH {
            let others = split_in_space(&mut areas);
            areas = vec![self.unite(areas)?, self.unite(others)?];
        }
        if areas.len() < 2 {
            return Ok(areas.pop().unwrap_or_default());
        }
        let loops: Vec<_> = areas.into_iter().flatten().collect();
        self.fill(&loops, FillRule::NonZero)
    }

    /// What shows of a silhouette through a window. A line along the window's edge stays.
    pub fn crop(&mut self, whole: Silhouette, window: &Area) -> Result<Silhouette, String> {
        let area = self.unite(whole.areas)?;
        Ok(Silhouette {
            areas: vec![self.intersect(&area, window)?],
            lines: self.clip_lines(whole.lines, window, true)?,
        })
    }

    /// The edges of all that is covered, and the lines outside it. The unit is the grid's size.
    pub fn outline(&mut self, silhouette: Silhouette) -> Result<Vec<Line>, String> {
        let area = self.unite(silhouette.areas)?;
        // Out and in again, which closes the cracks between pieces that were meant to touch.
        let grown = self.grow(&area, HAIR)?;
        let area = self.grow(&grown, -HAIR)?;
        let lines = self.clip_lines(silhouette.lines, &area, false)?;
        Ok(area.into_iter().filter_map(chains::of_loop).chain(chains::of_lines(&lines)).collect())
    }

    /// The parts of lines that are inside an area or within a hair of it, or else the other parts.
    fn clip_lines(
        &mut self,
        lines: Vec<Vec<GridPoint>>,
        area: &Area,
        keep_inside: bool,
    ) -> Result<Vec<Vec<GridPoint>>, String> {
        if lines.is_empty() || area.is_empty() {
            return Ok(if keep_inside { Vec::new() } else { lines });
        }
        let area = self.grow(area, HAIR)?;
        let pieces = lines.iter().flat_map(|line| line.windows(2)).map(|ends| [ends[0], ends[1]]);
        self.budget.pay_for_cut(pieces.chain(edges(&area)))?;
        let rule = ClipRule { invert: !keep_inside, boundary_included: keep_inside };
        let overlay = StringOverlay::from_shape_and_string(&area, &lines);
        Ok(overlay.clip_string_lines(FillRule::NonZero, rule))
    }

    fn grow(&mut self, area: &Area, steps: i64) -> Result<Area, String> {
        self.budget.pay_for_cut(edges(area))?;
        let style = IntOutlineStyle::new(steps).line_join(IntLineJoin::Miter(Angle::ZERO));
        let shapes = area.outline(&style).map_err(|_| "it reaches too far from its middle")?;
        Ok(shapes.into_iter().flatten().collect())
    }

    fn cut(
        &mut self,
        subject: &[Vec<GridPoint>],
        clip: &[Vec<GridPoint>],
        operation: OverlayRule,
        rule: FillRule,
    ) -> Result<Area, String> {
        self.budget.pay_for_cut(edges(subject).chain(edges(clip)))?;
        let shapes = Overlay::from_subj_and_clip(subject, clip).overlay(operation, rule);
        Ok(shapes.into_iter().flatten().collect())
    }
}

fn edges(loops: &[Vec<GridPoint>]) -> impl Iterator<Item = [GridPoint; 2]> {
    loops.iter().flat_map(|corners| sides(corners))
}

/// Takes away the half of the areas that start farthest along the axis that they are spread on.
fn split_in_space(areas: &mut Vec<Area>) -> Vec<Area> {
    let spread = |along: fn(&Area) -> i64| {
        let places = || areas.iter().map(along);
        places().max().unwrap_or(0) - places().min().unwrap_or(0)
    };
    let x: fn(&Area) -> i64 = |area| area[0][0].x;
    let y: fn(&Area) -> i64 = |area| area[0][0].y;
    let longer = if spread(x) > spread(y) { x } else { y };
    areas.sort_by_cached_key(longer);
    areas.split_off(areas.len() / 2)
}
