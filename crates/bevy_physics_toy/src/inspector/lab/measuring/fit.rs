//! Lines, parabolas and single numbers, from a run's points.

use super::precise;
use crate::scene::sheet::{Fit, Reading};
use bevy::math::{DMat3, DVec3};

pub type Point = [f64; 2];

/// By least squares.
pub struct Fitted {
    /// Of 1, x and x².
    coefficients: [f64; 3],
    is_parabola: bool,
    /// The least and the greatest x that was fitted.
    pub span: [f64; 2],
    /// The root mean square of what it misses by.
    pub scatter: f64,
}

pub fn range(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| {
        [low.min(value), high.max(value)]
    })
}

impl Fitted {
    /// Nothing, if the points have too few values of x.
    pub fn new(fit: Fit, points: &[Point]) -> Option<Self> {
        let is_parabola = fit == Fit::Parabola;
        let span @ [low, high] = range(points.iter().map(|point| point[0]));
        // From −1 to 1, where the equations lose no digits.
        let middle = low.midpoint(high);
        let half = 0.5 * (high - low);
        let mut moments = DMat3::ZERO;
        let mut sums = DVec3::ZERO;
        for &[x, y] in points {
            let u = (x - middle) / half;
            let powers = DVec3::new(1.0, u, if is_parabola { u * u } else { 0.0 });
            moments += DMat3::from_cols(powers, powers * powers.y, powers * powers.z);
            sums += powers * y;
        }
        moments.z_axis.z += f64::from(u8::from(!is_parabola));
        if fit == Fit::None || moments.determinant().is_nan() || moments.determinant().abs() < 1e-9
        {
            return None;
        }
        let [c, b, a] = (moments.inverse() * sums / DVec3::new(1.0, half, half * half)).to_array();
        let coefficients = [c - (b - a * middle) * middle, b - 2.0 * a * middle, a];
        let mut fitted = Self { coefficients, is_parabola, span, scatter: 0.0 };
        let squares: f64 = points.iter().map(|&[x, y]| (y - fitted.at(x)).powi(2)).sum();
        fitted.scatter = (squares / points.len() as f64).sqrt();
        Some(fitted)
    }

    pub fn at(&self, x: f64) -> f64 {
        let [c, b, a] = self.coefficients;
        c + (b + a * x) * x
    }

    pub fn equation(&self, variable: &str) -> String {
        let powers = [String::new(), format!(" {variable}"), format!(" {variable}²")];
        let terms =
            self.coefficients.into_iter().zip(powers).take(2 + usize::from(self.is_parabola));
        let terms = Vec::from_iter(terms.rev().map(|(factor, power)| precise(factor) + &power));
        terms.join(" + ").replace("+ -", "− ")
    }
}

pub fn about(reading: Reading) -> &'static str {
    match reading {
        Reading::Last => "last",
        Reading::Mean => "mean",
        Reading::Maximum => "greatest",
        Reading::Minimum => "least",
        Reading::Amplitude => "final amplitude",
        Reading::Period => "period",
        Reading::Slope => "slope",
    }
}

/// From points against time.
pub fn read(reading: Reading, points: &[Point]) -> Option<f64> {
    let extremes = |points: &[Point]| range(points.iter().map(|point| point[1]));
    let value = match reading {
        Reading::Last => points.last()?[1],
        Reading::Mean => points.iter().map(|point| point[1]).sum::<f64>() / points.len() as f64,
        Reading::Maximum => extremes(points)[1],
        Reading::Minimum => extremes(points)[0],
        Reading::Amplitude => {
            let [low, high] = extremes(&points[points.len() * 2 / 3..]);
            0.5 * (high - low)
        }
        Reading::Period => {
            let [low, high] = extremes(points);
            let level = low.midpoint(high);
            let rises = points
                .array_windows()
                .filter(|[before, after]| before[1] < level && after[1] >= level);
            let time =
                |&[[t0, y0], [t1, y1]]: &[Point; 2]| t0 + (t1 - t0) * (level - y0) / (y1 - y0);
            let times = Vec::from_iter(rises.map(time));
            (times.last()? - times[0]) / (times.len() - 1) as f64
        }
        Reading::Slope => Fitted::new(Fit::Line, points)?.coefficients[1],
    };
    value.is_finite().then_some(value)
}
