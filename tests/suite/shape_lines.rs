//! Shape files by their values: bare lines, the forms that exporters write, and the limits.

use crate::{harness::*, silhouettes::read_shape};
use rand::RngExt;

const CORNERS: &str = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\n";

fn svg(body: &str) -> Result<Chain, SceneError> {
    read_shape("a.svg", &format!(r#"<svg viewBox="0 0 100 100">{body}</svg>"#))
}

/// The lengths of its closed lines together, and of its open ones.
fn lengths(chain: &Chain) -> Vec2 {
    let length = |line: &Polyline| {
        let count = line.points.len() - usize::from(!line.closed);
        let sides = line.points.iter().zip(line.points.iter().cycle().skip(1)).take(count);
        let sum: f32 = sides.map(|(from, to)| from.distance(*to)).sum();
        if line.closed { vec2(sum, 0.0) } else { vec2(0.0, sum) }
    };
    chain.lines.iter().map(length).sum()
}

#[test]
fn a_thin_stroke_is_one_wall_along_its_middle_where_it_is_seen() {
    let cases = [
        (r#"<path d="M10 10V90H90"/>"#, vec2(0.0, 2.0)),
        (r#"<path d="M10 50H90"/>"#, vec2(0.0, 1.0)),
        (r#"<rect width="100" height="100"/>"#, vec2(4.0, 0.0)),
        (r#"<path d="M0 50H100" stroke-dasharray="20"/>"#, vec2(0.0, 0.6)),
        (r#"<path d="M-100 0H50V300"/>"#, vec2(0.0, 1.5)),
        (r#"<path d="M0 0H50V50H0Z" fill="red"/><path d="M20 20H100"/>"#, vec2(2.0, 0.5)),
        (r#"<path d="M0 0L80 60H0Z" fill="red"/><path d="M0 0L80 60H0Z"/>"#, vec2(3.0, 0.0)),
    ];
    for (body, expected) in cases {
        let chain = svg(&format!(r#"<g fill="none" stroke="red">{body}</g>"#)).unwrap();
        assert_near(lengths(&chain), expected, 1e-4);
    }
}

#[test]
fn a_drawing_with_no_page_is_whole() {
    let chain = read_shape("a.svg", r#"<svg><path d="M-40 -30H40V30Z"/></svg>"#).unwrap();
    assert_near(lengths(&chain), vec2(3.0, 0.0), 1e-6);
}

#[test]
fn a_square_is_exact_however_its_obj_is_written() {
    let block = "v 0 0 1\nv 2 0 1\nv 2 2 1\nv 0 2 1\nf 1 4 3 2\nf 5 6 7 8\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";
    let cases = [
        format!("{CORNERS}{block}"),
        format!("{CORNERS}f 1 2 \\\n  3 \\ \n4"),
        format!("{CORNERS}f 1 2 3 4").replace('\n', "\r"),
        format!("# C:\\art\\\nmtllib C:\\art\\\n{CORNERS}usemtl\nvt 0\nf 1/9/9 2/9/9 3/9/9 4/9/9"),
        format!("{CORNERS}f 1 2 3\nf 4 3 1\nf 1 2 3\nf 3 2 1\n"),
        format!("{CORNERS}v 1 1 0\nf 1 2 3\nf 1 5 4\no other\nf 5 3 4\n"),
        format!("f 1 2 3 4\n{CORNERS}"),
        format!("{CORNERS}l 1 2 3 4 1\n"),
        "v 0 0\nv 2 0 0 0\nv 2 2 0 1 0 0\nv\t0 2 0 1 0 0 1 # red\nf 1 2 3 4".to_owned(),
    ];
    for text in cases {
        let chain = read_shape("a.obj", &text).unwrap();
        let [line] = &chain.lines[..] else { panic!("{text}: {chain:?}") };
        assert!(line.closed && line.points.len() == 4, "{text}: {line:?}");
        assert!(line.points.iter().all(|point| point.abs() == Vec2::splat(0.5)), "{line:?}");
    }
}

#[test]
fn lines_and_faces_that_are_seen_edge_on_stay_open() {
    let walls = "v 0 0 1\nv 2 0 1\nv 2 2 1\nf 1 2 6\nf 1 6 5\nf 2 3 7 6\n";
    for faces in ["l 1 2 3\n", "l 3 2\nl 1 2\n", walls] {
        let chain = read_shape("a.obj", &format!("{CORNERS}{faces}")).unwrap();
        assert_eq!((chain.lines.len(), lengths(&chain)), (1, vec2(0.0, 2.0)), "{faces}");
    }
}

#[test]
fn a_concave_face_keeps_its_notch() {
    let chain = read_shape("a.obj", "v 0 0\nv 4 0\nv 4 4\nv 2 2.5\nv 0 4\nf 3 4 5 1 2").unwrap();
    assert_near(lengths(&chain), vec2(3.0 + 2.0 * 2.5 / 4.0, 0.0), 1e-6);
}

#[test]
fn a_fault_in_a_shape_file_has_its_line_and_its_cause() {
    let cases = [
        ("a.obj", "# é\rv 0,5 1 0", "a.obj: line 2: `0,5` has a comma: a decimal point is a dot"),
        ("a.obj", "v 0 0 0\n\nv 1 nan 0", "line 3: `nan` is not a finite number"),
        (
            "a.obj",
            "v 0 0\nv 1 \\\n0\nl 1 2 1\nf 1 2 0\nv 1 1",
            "line 5: a corner is not one of the 2",
        ),
        ("a.obj", "v 0 0\nv 1 0\nf 1, 2, 1\n", "line 3: a face or a line lists whole numbers"),
        ("a.obj", "v\0 \x000\0", "save it as UTF-8"),
        ("a.svg", "<svg>\r<g>\r</svg>", "a.svg: line 3: its XML is broken"),
        ("a.svg", "<svg>\n<g>", "line 2: the file ends too soon"),
        ("a.svg", "<html/>", "it is not SVG"),
        ("a.svg", "<svg width='0' height='0'/>", "width and height must be above zero"),
        ("a.svg", "<svg><text>A</text></svg>", "converted to paths"),
        ("a.svg", "<svg viewBox='0 0 9 9'><circle cx='20' r='1'/></svg>", "seen on its page"),
    ];
    for (name, text, cause) in cases {
        let error = read_shape(name, text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text} gave: {error}");
    }
}

#[test]
fn text_that_is_left_out_gets_a_warning() {
    let heard = warnings(|| _ = svg(r#"<circle r="9"/><text>Goal</text>"#).unwrap());
    assert!(heard.len() == 1 && heard[0].contains("a.svg: its text"), "{heard:?}");
}

#[test]
fn a_drawing_past_a_limit_is_refused_with_that_limit() {
    let classed = |rules: usize, shapes: usize| {
        let rules: String = (0..rules).map(|class| format!(".c{class}{{fill:red}}")).collect();
        format!(
            "<style>{rules}</style>{}",
            r#"<rect class="c1" width="9" height="9"/>"#.repeat(shapes)
        )
    };
    assert_eq!(svg(&classed(100, 100)).unwrap().lines.len(), 1);

    let mut rng = PhysicsRng::seeded(1);
    let scribble: String =
        (0..20_000).map(|_| format!("{} ", rng.random_range(0.0..100.0))).collect();
    let copy = |level: u32| {
        let copies = format!(r##"<use href="#g{level}"/>"##).repeat(10);
        format!(r#"<g id="g{}">{copies}</g>"#, level + 1)
    };
    let copies: String = (0..5).map(copy).collect();
    let cases = [
        (classed(10_000, 10_000), "10000 CSS rules, past the limit"),
        (classed(1000, 30_000), "rules times elements"),
        (format!(r#"{}<g id="g0"/>{copies}"#, classed(1000, 1)), "rules times elements"),
        (format!(r#"<polygon points="{scribble}"/>"#), "cross each other more than the limit"),
        (format!("{}{}", "<g>".repeat(300), "</g>".repeat(300)), "nested 256 deep"),
    ];
    for (body, limit) in cases {
        let error = svg(&body).unwrap_err().to_string();
        assert!(error.contains(limit), "{error}");
    }
}

#[test]
fn a_ball_glances_off_a_drawn_disc_as_off_a_true_one() {
    let disc = r#"<svg viewBox="0 0 40 40"><rect width="40" height="40" opacity="0"/><circle cx="20" cy="20" r="10"/></svg>"#;
    let text = r#"(shapes: [(file: "a.svg", scale: 10)], balls: [(position: (-20, 4), velocity: (10, 0), radius: 0.5)])"#;
    let scene = SceneReader::default().with_shape("a.svg", disc).parse("", text).unwrap();
    let mut sim = Sim::running(&scene);
    sim.seconds(3.0);
    // It meets the disc where sin θ = 4 / 5.5. A side of the outline spans about 3°.
    assert_near(sim.velocity(sim.spawned().balls[0]), vec2(0.579, 9.983), 0.6);
}
