//! What a wrong scene is told.

use crate::harness::*;

fn error_of(text: &str) -> String {
    let opened = SceneReader::default().with_panels(["totals"]).parse("a.ron", text);
    opened.and_then(|scene| scene.open(Sim::new(64.0).world())).unwrap_err().to_string()
}

#[test]
fn an_error_gives_the_file_the_line_the_field_and_the_nearest_name() {
    let cases = [
        ("radius: 1, veloctiy: (1, 0)", "veloctiy", "did you mean `velocity`?"),
        ("radius: 1, Mass: 1", "Mass", "did you mean `mass`?"),
        ("radius: 1, material: \"rubbr\"", "balls[1].material", "did you mean `rubber`?"),
        ("radius: 1, paint: gloww", "balls[1].paint", "did you mean `glow`?"),
        ("radius: -1", "balls[1].radius", "above zero, not -1"),
        ("radius: 1e-60", "balls[1].radius", "above zero"),
        ("radius: 1, restitution: 1.5", "balls[1].restitution", "from 0 to 1, not 1.5"),
        ("radius: 1, velocity: (NaN, 0)", "balls[1].velocity", "finite"),
        ("radius: 1, velocity: (1e300, 0)", "balls[1].velocity", "finite"),
        ("radius: 1, velocity: 3", "balls[1].velocity", "written (x, y)"),
        ("radius: \"big\"", "balls[1].radius", "a number is needed"),
        ("radius: 1, mass: 1, density: 1", "balls[1].density", "together with mass"),
        ("radius: 1, color: \"rëd\"", "balls[1].color", "not a colour"),
        ("radius: 1, seek: (acceleration: inf)", "balls[1].seek.acceleration", "finite"),
        ("radius: 1, crowd: (count: 99, size: (3, 3))", "balls[1].crowd.size", "too small"),
        ("radius: 1, mass: 2kg", "balls[1].mass", "has a unit"),
        ("mass: 1", "balls[1]", "`radius` is missing"),
    ];
    for newline in ["\n", "\r\n"] {
        for (fields, field, problem) in cases {
            let text = format!(
                "\u{feff}// radius: (\n(balls: [\n(position: (0, 0), radius: 1, name: \"é),(\"), /* ] */\n(position: (9, 0), {fields}),\n\n])"
            );
            let error = error_of(&text.replace('\n', newline));
            assert!(
                error.starts_with("a.ron: line 4: ")
                    && error.contains(field)
                    && error.contains(problem),
                "{fields} gave: {error}"
            );
        }
    }
}

#[test]
fn every_part_of_a_scene_is_checked() {
    let cases = [
        ("", "a.ron: it is empty"),
        ("(\n# Gravity\n)", "line 2: a comment starts with //"),
        ("(title: “A”)", "straight double quotes"),
        ("(seed: 1,", "ends too soon"),
        ("<svg/>", "not a scene"),
        ("(balls: [(position: (0, 0), rad", "a.ron: line"),
        ("(gravty: (0, 1))", "did you mean `gravity`?"),
        ("(novelty: [1],\nversion: 3)", "line 2: version: the scene has version 3"),
        ("(version: 0)", "version 0"),
        ("(tick_hz: 0)", "tick_hz: must be from"),
        (
            "(off: [\"drag\",\n\"wals\"])",
            "line 2: off[1]: there is no behaviour named `wals`; did you mean `walls`?",
        ),
        (
            "(show: (panels: [\"total\"]))",
            "show.panels[0]: there is no panel named `total`; did you mean `totals`?",
        ),
        ("(arena: (min: (1, 1), max: (0, 5)))", "arena.max: must be above and right of min"),
        (
            "(arena: (min: (0, 0), max: (1, 1), top: (restitution: 2)))",
            "arena.top.restitution: must be from 0 to 1, not 2",
        ),
        ("(walls: [(from: (0, 0), to: (inf, 0))])", "walls[0].to: must be finite"),
        ("(shapes: [()])", "exactly one of points"),
        ("(cue: (ball: 3, speed: 1))", "cue.ball: is 3"),
    ];
    for (text, cause) in cases {
        let error = error_of(text);
        assert!(error.contains(cause), "{text} gave: {error}");
    }
}

#[test]
fn a_scene_past_a_limit_is_refused_with_that_limit() {
    let many = format!("(balls: [{}])", "(),".repeat(PhysicsScene::MAX_BALLS + 1));
    let crowd = "(balls: [(position: (0, 0), radius: 1, ghost: true, crowd: (count: 4000000000, size: (1, 1)))])";
    let ground = "(shapes: [(terrain: (size: (1e9, 1), widths: (1e-9, 1), slope: 9))])";
    for (text, things) in [(&*many, "balls"), (crowd, "balls"), (ground, "walls")] {
        assert!(error_of(text).contains(&format!("at most 1000000 {things}")));
    }
    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(PhysicsScene::MAX_BYTES + 1).unwrap();
    assert!(SceneReader::default().read(&huge).unwrap_err().problem.contains("512 MiB"));
    assert!(error_of(&format!("(balls: {}", "[(".repeat(100_000))).starts_with("a.ron"));
}

#[test]
fn an_error_stays_short_however_long_the_name_at_fault() {
    let name = "é".repeat(9000);
    for text in [format!("({name}: 1)"), format!("(off: [\"{name}\"])")] {
        assert!(error_of(&text).len() < 1500);
    }
}
