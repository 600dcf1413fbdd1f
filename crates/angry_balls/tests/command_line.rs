//! Runs the real program, from another folder and with no display.

mod outputs;

use angry_balls_pool::Link;
use serde_json::{Value, json};
use std::process::{Command, Output, Stdio};

const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");

fn run(line: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_angry-balls"));
    command.args(line.split_whitespace()).current_dir(FOLDER).env("XDG_DATA_HOME", FOLDER);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap()
}

fn text(line: &str) -> String {
    let output = run(line);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn sim(arguments: &str) -> Value {
    serde_json::from_str(&text(&format!("sim {arguments} --json"))).unwrap()
}

fn write(name: &str, scene: &str) {
    std::fs::write(format!("{FOLDER}/{name}"), scene).unwrap();
}

#[test]
fn every_listed_scene_simulates() {
    let list = text("list");
    let names: Vec<_> = list.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!((names.len(), names[0]), (35, "angry-balls"));
    for name in names {
        assert!(text(&format!("sim {} --seconds 1", name.to_uppercase())).starts_with("ticks"));
    }
}

#[test]
fn json_has_the_counts_and_the_balls_in_order_and_in_full_precision() {
    write(
        "swap.ron",
        "(tick_hz: 2, balls: [(position: (0.1, 9), radius: 1), (position: (0, 0), velocity: (1, 0), radius: 1),
                              (position: (3, 0), radius: 1), (position: (0, -9), radius: 1, lifespan: 1)])",
    );
    let outcome = sim("swap.ron --seconds 1.9");
    assert_eq!([&outcome["ticks"], &outcome["impacts"], &outcome["particles"]], [4, 1, 0]);
    assert!(outcome["ms_per_tick"].as_f64().unwrap() > 0.0);
    let ball = |x, y, vx| json!({"position": [x, y], "velocity": [vx, 0.0], "spin": [0.0, 0.0, 0.0], "height": 0.0, "climb": 0.0});
    assert_eq!(
        outcome["balls"],
        json!([ball(0.1, 9.0, 0.0), ball(1.0, 0.0, 0.0), ball(4.0, 0.0, 1.0), null])
    );
}

#[test]
fn every_switch_matters_to_some_built_in_scene() {
    let scenes = [
        ("angry-balls", "drag,walls,circle-collision,cue-shot"),
        ("fireworks", "gravity,lifespan,firework"),
        ("seek", "seek,speed-cap"),
        ("liquid", "liquid"),
        ("purple-rain", "wrap"),
        ("shapes", "moving-walls,emitter"),
        ("brownian", "random-walk"),
        ("formula", "formula,velocity-field"),
        ("cradle", "joints"),
        ("dominoes", "block-collision,rolling-resistance"),
        ("afloat", "buoyancy,belts"),
        ("fountain", "clouds,effects,gravity,drag,walls,lifespan"),
        ("pile", "sleep"),
    ];
    for (scene, switches) in scenes {
        let all_on = sim(&format!("{scene} --seconds 7"));
        for off in switches.split(',').chain([switches]) {
            assert_ne!(
                sim(&format!("{scene} --seconds 7 --off {off}"))["hash"],
                all_on["hash"],
                "{off}"
            );
        }
    }
    assert_ne!(
        sim("bouncing-balls --seconds 2")["hash"],
        sim("bouncing-balls --seconds 2 --on mirror-bounce")["hash"]
    );
}

#[test]
fn the_hash_follows_the_seed_and_not_the_threads() {
    let hash = |options| sim(&format!("fireworks --seconds 4 {options}"))["hash"].clone();
    assert_eq!(hash("--seed 5 --threads 1"), hash("--seed 5 --threads 8"));
    assert_ne!(hash("--seed 5"), hash("--seed 6"));
}

/// Any change to the solver's arithmetic changes this, and so changes every saved run's future.
const GOLDEN_HASH: &str = "32145f267798fd81";

#[test]
fn one_golden_hash_holds_at_every_thread_count_and_lane_width() {
    // Enough balls for every threaded stage. They land, bounce and rest, under a turning paddle.
    write(
        "golden.ron",
        "(seed: 1, gravity: (0, -60), arena: (min: (0, 0), max: (3000, 40), friction: 0.3),
          walls: [(from: (-9, 0), to: (9, 0), position: (1500, 12), turn: 3)],
          balls: [(position: (1500, 4.6), radius: 0.4, restitution: 0.2, friction: 0.3, linear_drag: 0.1,
                   crowd: (count: 20500, size: (2990, 9), largest: 0.5))])",
    );
    for options in ["1", "2", "8", "2 --lanes baseline", "2 --lanes scalar"] {
        let table = text(&format!("sim golden.ron --seconds 0.6 --threads {options}"));
        assert!(table.contains(&format!("hash         {GOLDEN_HASH}\n")), "{options}: {table}");
    }
}

#[test]
fn errors_name_their_cause_with_status_1_or_2_for_usage() {
    write("good.ron", "()");
    write("bad.ron", "(balls: [(position: (0, 0), radius: 0)])");
    let cases = [
        ("sim nowhere --seconds 1", 1, "there is no file `nowhere`"),
        ("sim satelite --seconds 1", 1, "did you mean `satellite`?"),
        ("sim gravity --seconds 1 --csv no/such.csv", 1, "cannot write no/such.csv"),
        ("sim good.ron --seconds 1 --csv ./good.ron", 1, "the scene's own file"),
        ("sim bad.ron --seconds 1", 1, "bad.ron: line 1: balls[0].radius"),
        ("play bad.ron", 1, "bad.ron: line 1: balls[0].radius"),
        ("sim gravity --seconds 1 --off gravty", 2, "`gravty`"),
        ("sim gravity", 2, "--seconds"),
        ("replay #scene=pi", 1, "no shot"),
        ("replay #shot=AAAA", 1, "missing or changed"),
        ("play #shot=AAAA", 1, "missing or changed"),
        ("play #scene=galtn", 1, "did you mean `galton`"),
        ("match --players hard", 2, "two levels"),
        ("match --players hard,eazy", 2, "`eazy` is not one of easy, medium, hard"),
        ("match --game practice", 2, "8-ball, 9-ball"),
        ("match --games 0", 2, "--games"),
        ("sim gravity --seconds -1", 2, "number of seconds"),
        ("sim gravity --seconds NaN", 2, "number of seconds"),
        ("sim gravity --seconds 1 --threads 0", 2, "--threads"),
        ("play gravity --screenshot shot.txt", 2, ".png"),
    ];
    for (line, status, cause) in cases {
        let output = run(line);
        assert!(
            output.status.code() == Some(status) && output.stdout.is_empty(),
            "{line}: {output:?}"
        );
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{line}: {output:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_points_to_sim_instead_of_panicking() {
    for line in ["", "play fireworks"] {
        let output = run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1));
        assert!(message.contains("no display") && message.contains("angry-balls sim"), "{message}");
        assert!(!message.contains("panicked"));
    }
}

#[test]
fn csv_has_every_ball_at_every_tick_and_ends_as_the_json_does() {
    let rows = |arguments: &str| {
        let outcome = sim(&format!("{arguments} --csv paths.csv"));
        let text = std::fs::read_to_string(format!("{FOLDER}/paths.csv")).unwrap();
        let rows = text.strip_prefix("tick,time,ball,x,y,vx,vy,spin\n").unwrap().lines();
        (
            outcome,
            rows.map(|row| row.split(',').map(|it| it.parse().unwrap()).collect())
                .collect::<Vec<Vec<f64>>>(),
        )
    };
    let (outcome, orbit) = rows("satellite --seconds 2.6");
    assert_eq!(
        (orbit.len(), &orbit[4][..]),
        (14 * 3, &[1.0, 0.2, 1.0, 44.0, 24.5, -30.0, -2.5, 0.0][..])
    );
    assert!((orbit[39][3] - outcome["balls"][0]["position"][0].as_f64().unwrap()).abs() < 1e-12);

    let (outcome, spray) = rows("fountain --seconds 0.5 --off clouds");
    let last: Vec<_> = spray.iter().filter(|row| row[0] == 32.0).map(|row| row[2] as u64).collect();
    assert_eq!(last, (0..outcome["particles"].as_u64().unwrap()).collect::<Vec<_>>());
}

#[test]
fn hard_beats_easy_at_both_games_and_a_seed_fixes_a_match() {
    let play = |arguments: &str| {
        let mut tally: Value =
            serde_json::from_str(&text(&format!("match {arguments} --json"))).unwrap();
        assert_eq!(tally["unfinished"], 0);
        tally["slowest_turn_ms"].take();
        tally
    };
    for (arguments, hard) in [
        ("--game 8-ball --players hard,easy", 0),
        ("--game 9-BALL --players Easy,hard --table 9", 1),
    ] {
        assert!(
            play(&format!("{arguments} --games 4 --seed 1"))["wins"][hard].as_u64().unwrap() >= 3
        );
    }
    let seeded = |seed| play(&format!("--game 9-ball --players easy,easy --games 3 --seed {seed}"));
    assert!(seeded(1) == seeded(1) && seeded(1) != seeded(2));
}

#[test]
fn a_match_of_snooker_or_three_cushion_is_played_out_on_its_own_table() {
    for game in ["6-reds", "three-cushion"] {
        let command = format!("match --game {game} --players medium,medium --games 1");
        let tally: Value = serde_json::from_str(&text(&format!("{command} --json"))).unwrap();
        assert_eq!((&tally["games"], &tally["unfinished"]), (&json!(1), &json!(0)));
        let refusal = run(&format!("{command} --table 9"));
        assert!(!refusal.status.success());
        assert!(String::from_utf8_lossy(&refusal.stderr).contains("a table of its own"));
    }
}

#[test]
fn a_released_link_replays_from_its_own_table_with_a_caution() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/v1/shot-link.txt");
    let link = std::fs::read_to_string(path).unwrap();
    let outcome: Value = serde_json::from_str(&text(&format!("replay {link} --json"))).unwrap();
    let Ok(Some(Link::Shot(shared))) = Link::parse(&link) else { panic!("{link} has no shot") };
    let before = json!(shared.game.layout).to_string();
    assert_eq!(outcome["before"], before.parse::<Value>().unwrap());
    assert_ne!(outcome["before"], outcome["balls"]);
    let printed = text(&format!("replay {link}"));
    assert!(printed.contains(outcome["hash"].as_str().unwrap()));
    assert!(printed.contains("may end differently"));
    assert!(printed.contains(outcome["caution"].as_str().unwrap()));
}

#[test]
fn sim_gives_each_block_and_joint_in_the_scenes_order() {
    write(
        "shelf.ron",
        r#"(gravity: (0, -10), tick_hz: 60,
            blocks: [(name: "shelf", position: (1, 2), points: [(0, 0), (3, 0), (0, 3)], angle: 90, mass: 2),
                     (name: "load", position: (9, 0), size: (1, 1), mass: 5, turn: 1)],
            joints: [(kind: "weld", a: "shelf"), (kind: "rope", a: "load", to: (9, 3), breaks_at: 40)])"#,
    );
    let outcome = sim("shelf.ron --seconds 1");
    let near = |path: &str, expected: f64| {
        let found = outcome.pointer(path).unwrap().as_f64().unwrap();
        assert!((found - expected).abs() < 1e-5, "{path}: {found}");
    };
    near("/blocks/0/position/0", 0.0);
    near("/blocks/0/position/1", 3.0);
    near("/blocks/0/angle", 90.0);
    near("/blocks/1/angle", 1.0_f64.to_degrees());
    near("/blocks/1/turn", 1.0);
    near("/joints/0/force", 20.0);
    assert_eq!(outcome["joints"][1], json!({"force": 0.0, "broken": true}));
    assert!(text("sim shelf.ron --seconds 1").contains("    1       broken"));
}

#[test]
fn csv_has_blocks_and_joints_too_and_their_names_stay_text() {
    write(
        "hung.ron",
        r#"(gravity: (0, -10), balls: [(name: "=1+1", position: (5, 0), radius: 1)],
        blocks: [(name: "Sign, big", position: (0, 0), size: (2, 1), angle: 30, mass: 3)],
        joints: [(name: "-", kind: "rod", a: "Sign, big", to: (0, 4))])"#,
    );
    let table = text("sim hung.ron --seconds 1 --csv -").replace("\"Sign, big\"", "sign");
    let rows = Vec::from_iter(table.lines().map(|row| Vec::from_iter(row.split(','))));
    assert_eq!(
        rows[0].join(","),
        "tick,time,ball,x,y,vx,vy,spin,block,joint,name,angle,force,torque,broken"
    );
    assert!(rows.len() == 1 + 3 * 65 && rows.iter().all(|row| row.len() == 15));
    let [.., ball, block, joint] = &rows[..] else { panic!() };
    assert_eq!([ball[2], ball[10], block[8], block[10]], ["0", "\"'=1+1\"", "0", "sign"]);
    assert_eq!([joint[9], joint[10], joint[14]], ["0", "\"'-\"", "false"]);
    for (cell, expected) in [(ball[4], -5.0), (block[11], 30.0), (joint[12], 30.0)] {
        assert!((cell.parse::<f64>().unwrap() - expected).abs() < 1e-4, "{cell}");
    }
}

#[test]
fn a_link_to_a_scene_simulates_to_the_same_hash_and_one_too_large_is_refused() {
    for name in ["pendulum", "gas-law", "shapes"] {
        let link = text(&format!("link {name}"));
        assert!(link.starts_with("#v=1&lab="));
        let by_link = sim(&format!("https://example.org/{link} --seconds 2"));
        assert_eq!(by_link["hash"], sim(&format!("{name} --seconds 2"))["hash"]);
    }
    for (line, cause) in [
        ("link million-sparks", "too large for a link"),
        ("sim #v=1&lab=eNoL --seconds 1", "damaged"),
    ] {
        let output = run(line);
        assert!(
            output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains(cause)
        );
    }
}

#[test]
fn serve_prints_its_address_first_and_needs_no_display() {
    use std::io::{BufRead, BufReader, Read, Write};

    assert!(text("serve --help").contains("[default: 127.0.0.1:8080]"));
    let data = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_angry-balls"));
    command
        .args(["serve", "--listen", "127.0.0.1:0", "--data"])
        .arg(data.path())
        .env_remove("DISPLAY");
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = line.strip_prefix("http://").unwrap().trim_end_matches('/');
    let mut stream = std::net::TcpStream::connect(address).unwrap();
    stream.write_all(b"GET /health HTTP/1.0\r\n\r\n").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    let second = run(&format!("serve --listen {address}"));
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(answer.starts_with("HTTP/1.0 200"), "{answer}");
    assert!(
        String::from_utf8_lossy(&second.stderr).contains(&format!("cannot listen on {address}"))
    );
}
