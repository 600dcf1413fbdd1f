//! Outlines from SVG and OBJ files.

use crate::harness::*;
use std::fs;

const SQUARE: &str = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nf 1 2 3\nf 1 3 4\n";

/// Reads a scene with one shape from a folder that has these files, one level down.
fn read(named: &str, files: &[(&str, &str)]) -> Result<(Chain, WallPaint), SceneError> {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("my scenes");
    fs::create_dir_all(folder.join("sub folder")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    #[cfg(unix)]
    std::os::unix::fs::symlink(root.path(), folder.join("link")).unwrap();
    let named = named.replace("ROOT", &root.path().to_string_lossy());
    fs::write(folder.join("a.ron"), format!("(shapes: [(file: {named:?})])")).unwrap();
    let scene =
        SceneReader::default().with_shape("built-in.obj", SQUARE).read(folder.join("a.ron"))?;
    let sim = Sim::running(&scene);
    let shape = sim.spawned().shapes[0];
    Ok((sim.get(shape), sim.get(shape)))
}

/// Of each line, whichever way round it runs.
fn areas(chain: &Chain) -> Vec<f64> {
    let area = |line: &Polyline| {
        let sides = line.points.iter().zip(line.points.iter().cycle().skip(1));
        f64::from(sides.map(|(from, to)| 0.5 * from.perp_dot(*to)).sum::<f32>().abs())
    };
    chain.lines.iter().map(area).collect()
}

#[test]
fn an_obj_gives_its_outline_without_inner_edges_however_it_was_exported() {
    let blender = "\u{feff}# Blender\r\nmtllib a.mtl\r\no Plane\r\nv -1 0 1\r\nv 1 0 1\r\nv -1 0 -1\r\nv 1.0 0.0 -1.0\r\nvn 0 1 0\r\nvt 0 0\r\ns 0\r\nf 1/1/1 2/1/1 4/1/1 3/1/1\r\n";
    let relative = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nf -4//1 -3//1 -2//1 -1//1 # a quad\n";
    for text in [SQUARE, blender, relative] {
        let (chain, _) = read("sub folder\\A b.OBJ", &[("sub folder/A b.OBJ", text)]).unwrap();
        assert_eq!((areas(&chain), chain.segments().count()), (vec![1.0], 4), "{text}");
    }
    assert_eq!(areas(&read("built-in.obj", &[]).unwrap().0), [1.0]);
}

#[test]
fn an_svg_is_read_as_inkscape_and_figma_write_it() {
    let inkscape = r##"<?xml version="1.0" encoding="UTF-8" standalone="no"?>
        <!-- Created with Inkscape -->
        <svg width="210mm" height="297mm" viewBox="0 0 210 297" xmlns="http://www.w3.org/2000/svg"
            xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd">
          <sodipodi:namedview id="view" inkscape:zoom="0.7"/><defs id="defs"/>
          <g inkscape:groupmode="layer" style="display:none"><rect width="200" height="200"/></g>
          <g inkscape:groupmode="layer" transform="translate(-10,40) scale(2,1)">
            <path style="fill:#ff0000;stroke:#0000ff;stroke-width:0.26" d="m 20,60 h 20 l -20,-20 z"/>
          </g>
        </svg>"##;
    let (chain, outline) = read("a.svg", &[("a.svg", inkscape)]).unwrap();
    // Twice as wide as high, with its apex at the top left.
    assert_within(areas(&chain)[0], 0.25, 1e-4);
    assert!(
        chain.lines.len() == 1
            && chain.lines[0].points.iter().any(|it| it.distance(vec2(-0.5, 0.25)) < 1e-4)
    );
    assert_eq!((outline.fill, outline.color), (Some(Srgba::RED.into()), Srgba::BLUE.into()));

    let figma = r##"<svg width="64" height="64" viewBox="0 0 64 64" fill="none" xmlns="http://www.w3.org/2000/svg">
        <g clip-path="url(#clip0)"><circle cx="32" cy="32" r="20" fill="#D9D9D9"/></g>
        <defs><clipPath id="clip0"><rect width="64" height="64" fill="white"/></clipPath></defs></svg>"##;
    let (chain, _) = read("a.svg", &[("a.svg", figma)]).unwrap();
    assert_eq!(chain.lines.len(), 1);
    assert_within(areas(&chain)[0], std::f64::consts::FRAC_PI_4, 0.01);
}

#[test]
fn a_shape_file_must_be_below_the_scenes_folder() {
    let through_link = cfg!(unix).then_some("link/out.obj");
    for name in ["../out.obj", "sub folder/../../out.obj", "..\\out.obj", "ROOT/out.obj"]
        .into_iter()
        .chain(through_link)
    {
        let error = read(name, &[("../out.obj", SQUARE)]).unwrap_err();
        assert!(
            error.field == "shapes[0].file" && error.problem.contains("the scene's folder"),
            "{error}"
        );
        assert!(!error.problem.contains("built-in"), "{error}");
    }
}

#[test]
fn a_wrong_shape_file_is_named_with_its_fault() {
    let cases = [
        ("a.obj", "v 0 0 0\nf 1 2 3\n", "line 2"),
        ("a.obj", "v 0 0 0\nv one 0 0\n", "line 2"),
        ("a.obj", "", "no outline"),
        ("a.svg", "<svg", "a.svg"),
        (
            "a.svg",
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"9\" height=\"9\"/>",
            "no outline",
        ),
        ("a.svg", "<svg><path d='M0 0A1 1 0 0 0 .5.3e38z'/></svg>", "`d` has 3e37, past the limit"),
        ("a.svg", "<svg><circle r='1e30em'/></svg>", "`r` has 1e30"),
        ("a.png", "", ".svg or .obj"),
    ];
    for (name, text, problem) in cases {
        let error = read(name, &[(name, text)]).unwrap_err().to_string();
        assert!(
            error.contains("a.ron: line 1: shapes[0].file") && error.contains(problem),
            "{error}"
        );
    }
    assert!(read("builtin.obj", &[]).unwrap_err().problem.contains("did you mean `built-in.obj`?"));
}
