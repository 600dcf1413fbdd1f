//! A bar chart in SVG.

const TITLE: &str = "A whole Bevy update, or a bare step of Box2D: shorter is better. Each scene has its own scale.";
const COLORS: [&str; 4] = ["#d9412b", "#8a99a8", "#4f6275", "#2c3845"];

// In pixels.
const WIDTH: f64 = 720.0;
const LEFT: f64 = 130.0;
const LONGEST_BAR: f64 = 400.0;
const ROW: f64 = 17.0;

/// Each group has a name, and each engine's milliseconds. Its longest bar fills the width.
pub fn bars(engines: &[&str], groups: &[(String, Vec<f64>)]) -> String {
    let mut shapes = vec![format!(r#"<text x="10" y="22">{TITLE}</text>"#)];
    let mut y = 40.0;
    for (name, times) in groups {
        shapes.push(format!(r#"<text x="10" y="{}" font-weight="bold">{name}</text>"#, y + 12.0));
        let longest = times.iter().copied().fold(0.0, f64::max);
        for ((engine, color), time) in engines.iter().zip(COLORS).zip(times) {
            let length = (LONGEST_BAR * time / longest).max(1.0);
            shapes.push(format!(
                r#"<rect x="{LEFT}" y="{y}" width="{length:.0}" height="14" fill="{color}"/><text x="{:.0}" y="{}">{time:.2} ms, {engine}</text>"#,
                LEFT + length + 6.0,
                y + 12.0,
            ));
            y += ROW;
        }
        y += 10.0;
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{y}\" font-family=\"sans-serif\" font-size=\"12\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}\n</svg>\n",
        shapes.join("\n")
    )
}
