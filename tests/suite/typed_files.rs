//! Scenes and saved games as people save and type them, and the writing of files.

use crate::{harness::*, samples};
use angry_balls_pool::Game;
use physics_toy_files::{typed_path, write_whole};
use std::{fs, io, path::Path};

/// Each way in which an editor may save a text whose letters are all in Latin-1.
fn saved_forms(text: &str) -> [Vec<u8>; 7] {
    let marked = format!("\u{feff}{text}");
    [
        text.into(),
        marked.clone().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
    ]
}

#[test]
fn a_scene_and_its_shapes_are_the_same_in_any_encoding_and_with_any_line_ends() {
    let files = [
        ("a.ron", "// 45°\n(shapes: [(file: \"a.svg\"), // é\n(file: \"a.obj\")])"),
        (
            "a.svg",
            "<?xml version='1.0' encoding='iso-8859-1'?>\n<svg><g id='pièce'><path d='M0 0\nH4V3Z'/></g></svg>",
        ),
        ("a.obj", "# é\no pièce\nv 0 0 0\nv 4 0 0\nv 4 3 0\nf 1 2 3\n"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let read = |form: usize| {
        for (name, text) in files {
            fs::write(folder.path().join(name), &saved_forms(text)[form]).unwrap();
        }
        SceneReader::default().read(folder.path().join("a.ron")).unwrap().to_ron().unwrap()
    };
    assert!(read(0).contains("(-0.5, -0.375)"));
    let heard = warnings(|| (1..7).for_each(|form| assert_eq!(read(form), read(0), "{form}")));
    assert_eq!(heard, [""; 0]);
}

#[test]
fn a_title_keeps_its_letters_or_a_warning_says_where_one_was_lost() {
    let [unicode @ .., latin] = saved_forms("(\ntitle: \"45° café\")");
    for bytes in unicode {
        assert_eq!(SceneReader::default().parse("", bytes).unwrap().title(), "45° café");
    }
    let heard = warnings(|| _ = SceneReader::default().parse("a.ron", latin).unwrap());
    assert!(heard[0].contains("a.ron: line 2") && heard[0].contains("save the file as UTF-8"));
}

#[test]
fn a_saved_game_is_the_same_in_any_encoding_and_with_any_line_ends() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for bytes in saved_forms(&format!("// Zoë's game\n{}", samples::SAVED_GAME)) {
        fs::write(&file, bytes).unwrap();
        assert_eq!(Game::load(file.path()).unwrap(), Game::from_ron(samples::SAVED_GAME).unwrap());
    }
}

#[test]
fn a_slip_is_named_with_its_line_and_never_by_a_rust_type() {
    let cases = [
        ("gravity: (0, -9,81)", "a decimal point is a dot"),
        ("gravity: (0,5, 1)", "a decimal point is a dot"),
        ("gravity: (0; 9)", "separated by commas"),
        ("tick_hz: 0,5", "a decimal point is a dot"),
        ("max_particles: 10,000", "thousands have no comma"),
        ("gravity: (0, 1, 2)", "too many values"),
        ("gravity: (0)", "2 values are needed here, not 1"),
        ("gravity: (0, −9.81)", "minus sign"),
        ("gravity:\u{a0}(0, 1)", "special kind of space"),
        ("gravity: [0, 1]", "written (x, y)"),
        ("gravity: (x: 0, y: 1)", "written (x, y)"),
        ("gravity = (0, 1)", "with a colon"),
        ("\"gravity\": (0, 1)", "without quotes"),
        ("balls: [(position: Vec2(0, 1), radius: 1)]", "balls[0].position: a point or a vector"),
        ("balls: [Circle(radius: 1)]", "round brackets"),
        ("balls: (radius: 1)", "square brackets"),
        ("balls: [(color: #ff0000)]", "a colour is in double quotes"),
        ("balls: [(ghost: True)]", "true or false"),
        ("arena: 5", "round brackets"),
        ("seed: 1.5", "a whole number"),
        ("seed: -1", "negative"),
        ("max_particles: 99999999999", "too large"),
        ("tick_hz: \"60\"", "without quotes"),
        ("tick-hz: 60", "joined by _"),
        ("seed: 1, seed: 2", "`seed` is given twice"),
        (r#"shapes: [(file: "shapes\gear.svg")]"#, "write / in a path"),
        (r#"shapes: [(file: "art\ramp.svg")]"#, r"art\ramp.svg: write / in a path"),
        (r#"shapes: [(file: "art\x.svg")]"#, "write / in a path"),
        (") (", "after the last closing bracket"),
    ];
    for (field, cause) in cases {
        let text = format!("( // A scene\r{field}\r)");
        let error = SceneReader::default().parse("a.ron", text).unwrap_err().to_string();
        assert!(error.starts_with("a.ron: line 2: ") && error.contains(cause), "{field}: {error}");
        let rust = ["Vec2", "struct", "Expected", "f32", "u32", "integer"];
        assert!(!rust.iter().any(|word| error.contains(word)), "{error}");
    }
    let game = samples::SAVED_GAME.replace("SevenFoot", "SevenFeet");
    let error = Game::from_ron(&game).unwrap_err().to_string();
    assert!(error.contains("line 5: game.table") && error.contains("`SevenFoot`?"), "{error}");
}

#[test]
fn a_typed_path_may_have_quotes_and_a_tilde() {
    let home = std::env::home_dir().unwrap();
    for typed in ["~/my game.ron", " \"~/my game.ron\" ", "'~/my game.ron'"] {
        assert_eq!(typed_path(typed), home.join("my game.ron"));
    }
    assert_eq!(typed_path("~old/a~"), Path::new("~old/a~"));
}

#[test]
fn a_write_that_fails_half_way_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.csv");
    fs::write(&path, "old").unwrap();
    let outcome: io::Result<()> = write_whole(&path, |file| {
        file.write_all(&[b'x'; 100_000])?;
        Err(io::ErrorKind::StorageFull.into())
    });
    assert!(outcome.is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn a_write_keeps_a_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [link, target] = ["link", "target"].map(|name| folder.path().join(name));
    symlink("target", &link).unwrap();
    let write = |text: &str| write_whole(&link, |file| file.write_all(text.as_bytes()));
    write("first").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    write("second").unwrap();
    assert!(link.is_symlink());
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    fs::set_permissions(&target, fs::Permissions::from_mode(0o440)).unwrap();
    assert!(write("third").unwrap_err().to_string().contains("read-only"));
    assert_eq!(fs::read_to_string(&target).unwrap(), "second");
}
