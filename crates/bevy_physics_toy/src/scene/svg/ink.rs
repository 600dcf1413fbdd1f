//! Where a paint is strong enough to be seen.

use super::curves;
use bevy::color::Color;
use kurbo::{Affine, BezPath, Circle, Point, Rect, Shape};
use usvg::{BaseGradient, MaskType, Paint, SpreadMethod};

/// Paint that is less opaque than this is not seen. Icon sets pad their drawings with a box of 1%,
/// and their faintest shadows have 10%.
const FAINTEST: f32 = 0.05;

/// Beyond any shape that a gradient fills, in lengths of the gradient.
const FAR: f64 = 1e5;

/// What paint is laid on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Canvas {
    Picture,
    Clip,
    Mask(MaskType),
}

/// A colour, as far as it matters to what is seen. Both run from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Ink {
    brightness: f32,
    opacity: f32,
}

impl Ink {
    fn new(color: usvg::Color, opacity: f32) -> Self {
        // SVG's weights for luminance.
        let brightness = 0.2125 * f32::from(color.red)
            + 0.7154 * f32::from(color.green)
            + 0.0721 * f32::from(color.blue);
        Self { brightness: brightness / 255.0, opacity }
    }

    pub fn shows_on(self, canvas: Canvas) -> bool {
        match canvas {
            Canvas::Clip => true,
            Canvas::Mask(MaskType::Luminance) => self.brightness * self.opacity >= FAINTEST,
            Canvas::Picture | Canvas::Mask(MaskType::Alpha) => self.opacity >= FAINTEST,
        }
    }

    /// Whether it blacks out what is under it, and so makes a hole in a mask.
    pub fn hides_on(self, canvas: Canvas) -> bool {
        let over_white = self.brightness * self.opacity + 1.0 - self.opacity;
        canvas == Canvas::Mask(MaskType::Luminance) && over_white < FAINTEST
    }

    fn mix(self, other: Self, share: f32) -> Self {
        Self {
            brightness: self.brightness + share * (other.brightness - self.brightness),
            opacity: self.opacity + share * (other.opacity - self.opacity),
        }
    }
}

/// Where a paint's ink passes some test.
pub(super) enum Reach {
    Nowhere,
    Everywhere,
    /// By the even-odd rule, in the space of the path that is painted.
    Inside(BezPath),
}

impl Reach {
    pub fn of(paint: &Paint, opacity: f32, passes: impl Fn(Ink) -> bool) -> Self {
        let all_if = |holds| if holds { Self::Everywhere } else { Self::Nowhere };
        match paint {
            Paint::Color(color) => all_if(passes(Ink::new(*color, opacity))),
            // A hatched or tiled shape is seen as one shape.
            Paint::Pattern(tile) => {
                all_if(tile.root().has_children() && passes(Ink { brightness: 1.0, opacity }))
            }
            Paint::LinearGradient(line) => {
                let along = [line.x2() - line.x1(), line.y2() - line.y1()];
                let frame = [along[0], along[1], -along[1], along[0], line.x1(), line.y1()];
                Self::of_gradient(line, opacity, passes, |offset| {
                    let half_plane = Rect::new(-FAR, -FAR, offset.min(FAR), FAR);
                    Affine::new(frame.map(f64::from)) * half_plane.to_path(0.0)
                })
            }
            Paint::RadialGradient(rings) => {
                let focus = Point::new(rings.fx().into(), rings.fy().into());
                let centre = Point::new(rings.cx().into(), rings.cy().into());
                let [inner, outer] = [rings.fr(), rings.r()].map(|radius| f64::from(radius.get()));
                Self::of_gradient(rings, opacity, passes, |offset| {
                    let circle = if offset > 1.0 {
                        Circle::new(centre, FAR * outer)
                    } else {
                        Circle::new(focus.lerp(centre, offset), inner + offset * (outer - inner))
                    };
                    circle.to_path(1e-4 * circle.radius.max(outer))
                })
            }
        }
    }

    /// `up_to` gives the region in which the gradient has not reached an offset.
    fn of_gradient(
        gradient: &BaseGradient,
        opacity: f32,
        passes: impl Fn(Ink) -> bool,
        up_to: impl Fn(f64) -> BezPath,
    ) -> Self {
        let ink = |stop: &usvg::Stop| Ink::new(stop.color(), opacity * stop.opacity().get());
        let stops = gradient.stops();
        let passing = stops.iter().filter(|stop| passes(ink(stop))).count();
        if passing == 0 {
            return Self::Nowhere;
        }
        // One that repeats is seen as a pattern is.
        if passing == stops.len() || gradient.spread_method() != SpreadMethod::Pad {
            return Self::Everywhere;
        }
        let mut borders = BezPath::new();
        for pair in stops.windows(2) {
            let [from, to] = [&pair[0], &pair[1]].map(ink);
            if passes(from) != passes(to) {
                let share = bisect(|share| passes(from.mix(to, share)) == passes(from));
                let [start, end] = [&pair[0], &pair[1]].map(|stop| stop.offset().get());
                borders.extend(up_to((start + share * (end - start)).into()));
            }
        }
        if stops.last().is_some_and(|last| passes(ink(last))) {
            borders.extend(up_to(f64::INFINITY));
        }
        Self::Inside(curves::affine(gradient.transform()) * borders)
    }
}

/// Where, between 0 and 1, something stops holding.
fn bisect(holds: impl Fn(f32) -> bool) -> f32 {
    let halvings = (1..16).map(|power| 1.0 / (1 << power) as f32);
    halvings.fold(0.0, |share, step| if holds(share + step) { share + step } else { share })
}

/// One colour for a paint, if it can be seen: a gradient's is that of its first stop that can.
pub(super) fn color(paint: &Paint, opacity: usvg::Opacity) -> Option<Color> {
    let first_seen = |gradient: &BaseGradient| {
        let seen = gradient.stops().iter().find(|stop| stop.opacity().get() >= FAINTEST);
        seen.map(usvg::Stop::color)
    };
    let color = match paint {
        Paint::Color(color) => *color,
        Paint::LinearGradient(gradient) => first_seen(gradient)?,
        Paint::RadialGradient(gradient) => first_seen(gradient)?,
        Paint::Pattern(_) => return None,
    };
    let color = Color::srgba_u8(color.red, color.green, color.blue, opacity.to_u8());
    (opacity.get() >= FAINTEST).then_some(color)
}
