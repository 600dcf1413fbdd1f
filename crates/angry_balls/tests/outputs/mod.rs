//! What the program does to files, pipes and standard error.

use super::{sim, write};
use std::{
    fs,
    io::{self, Read},
    process::{Command, Output, Stdio},
};
use tempfile::TempDir;

const SCENE: &str = r#"(tick_hz: 2, shapes: [(file: "art/a.obj")], balls: [(position: (9, 0), velocity: (2, 0), radius: 1)])"#;
const SHAPE: &str = "v 0 0\nv 1 0\nv 0 1\nf 1 2 3\n";
const ROWS: &str =
    "tick,time,ball,x,y,vx,vy,spin\n0,0,0,9.0,0.0,2.0,0.0,0.0\n1,0.5,0,10.0,0.0,2.0,0.0,0.0\n";

/// A home folder that has `a.ron` and its shape.
fn home() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("art")).unwrap();
    fs::write(folder.path().join("a.ron"), SCENE).unwrap();
    fs::write(folder.path().join("art/a.obj"), SHAPE).unwrap();
    folder
}

fn command(folder: &TempDir, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_angry-balls"));
    command.args(line.split_whitespace()).current_dir(folder).env("HOME", folder.path());
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "NO_COLOR", "CLICOLOR_FORCE"] {
        command.env_remove(name);
    }
    command
}

fn run(folder: &TempDir, line: &str) -> Output {
    command(folder, line).output().unwrap()
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn closed_pipe() -> io::PipeWriter {
    io::pipe().unwrap().1
}

#[test]
#[cfg(unix)]
fn no_command_writes_over_its_input_by_any_name() {
    let folder = home();
    let at = |name| folder.path().join(name);
    std::os::unix::fs::symlink("art/a.obj", at("link.png")).unwrap();
    std::os::unix::fs::symlink("art", at("other")).unwrap();
    fs::hard_link(at("a.ron"), at("twin.png")).unwrap();
    let cases = [
        ("sim a.ron --seconds 1 --csv art/a.obj", "shape files"),
        ("sim a.ron --seconds 1 --csv other/../other/a.obj", "shape files"),
        ("sim a.ron --seconds 1 --csv link.png", "shape files"),
        ("sim ~/a.ron --seconds 1 --csv twin.png", "own file"),
        ("sim a.ron --seconds 1 --csv=~/a.ron", "own file"),
        ("play a.ron --screenshot link.png", "shape files"),
        ("play twin.png --screenshot twin.png", "own file"),
    ];
    for (line, cause) in cases {
        let output = run(&folder, line);
        assert_eq!(output.status.code(), Some(1), "{line}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{line}: {output:?}");
        assert_eq!([read(&folder, "a.ron"), read(&folder, "art/a.obj")], [SCENE, SHAPE]);
    }
}

#[test]
fn a_dash_is_standard_output_which_then_has_only_the_rows() {
    let folder = home();
    assert_eq!(run(&folder, "sim a.ron --seconds 0.5 --csv -").stdout, ROWS.as_bytes());
    assert!(!folder.path().join("-").exists());
    let both = run(&folder, "sim a.ron --seconds 0.5 --csv - --json");
    assert!(!both.status.success() && both.stdout.is_empty());
}

#[test]
#[cfg(unix)]
fn rows_go_to_a_device_and_to_the_home_folder() {
    let folder = home();
    assert!(run(&folder, "sim a.ron --seconds 0.5 --csv /dev/null").stdout.starts_with(b"ticks"));
    assert_eq!(run(&folder, "sim a.ron --seconds 0.5 --csv /dev/stdout").stdout, ROWS.as_bytes());
    run(&folder, "sim a.ron --seconds 0.5 --csv=~/art/a.csv");
    assert_eq!(read(&folder, "art/a.csv"), ROWS);
}

#[test]
fn a_run_that_is_stopped_leaves_the_old_file() {
    let folder = home();
    fs::write(folder.path().join("a.csv"), "old").unwrap();
    // Its warning comes in the first tick, when the rows have begun.
    let scene = "(effects: [(cloud: 16000001, radius: 1)], balls: [(position: (0, 0), radius: 1)])";
    fs::write(folder.path().join("a.ron"), scene).unwrap();
    let mut endless = command(&folder, "sim a.ron --seconds 1e9 --csv a.csv");
    let mut child = endless.stderr(Stdio::piped()).spawn().unwrap();
    child.stderr.take().unwrap().read_exact(&mut [0]).unwrap();
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
    assert_eq!(read(&folder, "a.csv"), "old");
}

#[test]
fn a_closed_stream_changes_no_status_and_a_file_gets_no_colours() {
    let folder = home();
    let outside = "(arena: (min: (0, 0), max: (9, 9)), balls: [(position: (20, 5), radius: 1)])";
    fs::write(folder.path().join("warns.ron"), outside).unwrap();
    let cases = [
        ("sim nowhere --seconds 1", 1),
        ("sim", 2),
        ("list", 0),
        ("--help", 0),
        ("sim warns.ron --seconds 1", 0),
        ("sim a.ron --seconds 1e9 --csv -", 0),
    ];
    let no_display = cfg!(target_os = "linux").then_some(("play a.ron", 1));
    for (line, status) in cases.into_iter().chain(no_display) {
        let ended = command(&folder, line).stdout(closed_pipe()).stderr(closed_pipe()).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{line}");
    }
    for line in ["sim warns.ron --seconds 1", "sim nowhere --seconds 1", "sim"] {
        let words = run(&folder, line).stderr;
        assert!(!words.is_empty() && !words.contains(&0x1b), "{line}");
    }
}

#[test]
fn sim_says_what_it_gave_up() {
    let wedge = "(walls: [(from: (-1, -5), to: (-1, 5)), (from: (1, -5), to: (1, 5))],
        balls: [(position: (0, 0), velocity: (1e6, 0), radius: 0.9)])";
    let heap = format!("(balls: [{}])", "(position: (0, 0), radius: 1),".repeat(400));
    let spray = "(max_particles: 3, emitters: [(position: (0, 0), velocity: (9, 0), radius: 0.01, rate: 200, lifespan: 9)])";
    let cases = [
        (wedge, "held", "held still"),
        (&heap, "crowded", "collisions were skipped"),
        (spray, "particle_cap", "`max_particles`"),
    ];
    let folder = home();
    for (scene, key, words) in cases {
        fs::write(folder.path().join("a.ron"), scene).unwrap();
        let output = run(&folder, "sim a.ron --seconds 0.05 --json");
        assert!(String::from_utf8_lossy(&output.stderr).contains(words), "{output:?}");
        let outcome: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(outcome["gave_up"][key].as_u64().unwrap() > 0);
    }
    write("calm.ron", "(balls: [(position: (0, 0), radius: 1)])");
    assert_eq!(sim("calm.ron --seconds 1")["gave_up"]["held"], 0);
}
