//! What is recorded of a run, and what is worked out from that. It draws nothing.

pub mod chart;
pub mod collisions;
pub mod fit;
pub mod free_body;
pub mod gates;
pub mod points;
pub mod quantities;
pub mod records;
pub mod table;

/// To six significant figures, which is as fine as the instruments are.
pub fn precise(value: f64) -> String {
    match value.abs() {
        size if size < 5e-10 => "0".to_owned(),
        size @ 1e-3..1e6 => {
            let decimals = (5 - size.log10().floor() as i32).max(0) as usize;
            format!("{value:.decimals$}")
        }
        _ => format!("{value:.5e}"),
    }
}
