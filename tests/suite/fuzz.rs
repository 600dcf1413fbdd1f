//! Feeds damaged copies of good scenes, outlines, saved games and links to what reads them. Each
//! must be refused in words, or work. `.ci/fuzz` runs these for minutes, under a memory cap.

use crate::{harness::*, samples};
use angry_balls_pool::{Game, Level, Link, Simulator};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use rand::{RngExt, seq::IndexedRandom};
use std::{
    env, fs,
    ops::Range,
    path::Path,
    time::{Duration, Instant},
};

/// How many cases a plain `cargo test` tries of each kind.
const QUICK: u64 = 400;

const NUMBERS: [&str; 24] = [
    "0",
    "-0.0",
    "1",
    "-1",
    "2",
    "3",
    "15",
    "0.5",
    "255",
    "1000",
    "1e-45",
    "1e-30",
    "1e-9",
    "1e9",
    "1e19",
    "-1e30",
    "3e38",
    "1e308",
    "NaN",
    "inf",
    "-inf",
    "4294967295",
    "9223372036854775807",
    "99999999999999999999",
];
const SCRAPS: [&str; 20] = [
    "(", ")", "[", "]", "{", "\"", ",", ":", "/*", "//", "/", "\n", "\r", "\\", "\0", "é",
    "\u{feff}", "r#\"", "None", "true",
];

/// The stretches of a text that are numbers.
fn numbers_in(text: &str) -> Vec<Range<usize>> {
    let words = text.split(|it: char| !(it.is_ascii_alphanumeric() || "._-".contains(it)));
    let numbers = words.filter(|word| word.parse::<f64>().is_ok());
    numbers
        .map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word.len()))
        .map(|(at, length)| at..at + length)
        .collect()
}

/// From just after a separator to the next one at the same depth, which is often a whole field.
fn item_in(text: &str, rng: &mut PhysicsRng) -> Range<usize> {
    let starts: Vec<_> = text.match_indices([',', '(', '[', '\n']).map(|it| it.0 + 1).collect();
    let (start, mut depth) = (starts.choose(&mut **rng).copied().unwrap_or(0), 0);
    let end = text[start..].find(|it| {
        depth += i32::from("([".contains(it)) - i32::from(")]".contains(it));
        depth < 0 || (depth == 0 && ",\n".contains(it))
    });
    start..end.map_or(text.len(), |end| start + end + usize::from(depth == 0))
}

fn damage(seeds: &[String], rng: &mut PhysicsRng) -> String {
    let mut text = seeds.choose(&mut **rng).unwrap().clone();
    for _ in 0..rng.random_range(1..4) {
        let at = text.floor_char_boundary(rng.random_range(0..=text.len()));
        let (item, donor) = (item_in(&text, rng), seeds.choose(&mut **rng).unwrap());
        match rng.random_range(0..12) {
            0 => text.truncate(at),
            1 => text.insert_str(
                at,
                &SCRAPS
                    .choose(&mut **rng)
                    .unwrap()
                    .repeat(*[1, 1, 3000].choose(&mut **rng).unwrap()),
            ),
            2 | 3 => text.replace_range(item, ""),
            4..=6 => text.insert_str(item.start, &donor[item_in(donor, rng)]),
            _ => {
                if let Some(number) = numbers_in(&text).choose(&mut **rng) {
                    text.replace_range(number.clone(), NUMBERS.choose(&mut **rng).unwrap());
                }
            }
        }
    }
    text
}

/// `open` says whether it took the text. A long run leaves each case in a file before it tries it,
/// since a hang or a lack of memory gives no chance afterwards.
fn fuzz(kind: &str, seeds: &[String], mut open: impl FnMut(&str) -> bool) {
    let setting = |name| env::var(name).ok().map(|it| it.parse::<u64>().unwrap());
    let limit = setting("FUZZ_SECONDS").map(Duration::from_secs);
    let mut rng = PhysicsRng::seeded(setting("FUZZ_SEED").unwrap_or(0));
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz-{kind}"));
    let (start, mut tried, mut taken, mut slowest) = (Instant::now(), 0, 0, Duration::ZERO);
    while limit.map_or(tried < QUICK, |limit| start.elapsed() < limit) {
        let text = damage(seeds, &mut rng);
        if limit.is_some() {
            fs::write(&file, &text).unwrap();
        }
        let began = Instant::now();
        (tried, taken) = (tried + 1, taken + u64::from(open(&text)));
        if limit.is_some() && began.elapsed() > slowest {
            slowest = began.elapsed();
            fs::write(file.with_extension("slowest"), &text).unwrap();
        }
    }
    println!("{kind}: took {taken} of {tried}; the slowest case lasted {slowest:.1?}");
    assert!(0 < taken && taken < tried, "the damage is too heavy or too light to test much");
}

fn accepted<T>(outcome: Result<T, impl std::fmt::Display>) -> Option<T> {
    let check = |error: &String| assert!((10..2000).contains(&error.len()), "{error}");
    outcome.map_err(|error| error.to_string()).inspect_err(check).ok()
}

/// Each update runs one tick, however long a scene makes that.
fn headless_app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, PhysicsToyPlugin::default()))
        .insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Time::<Virtual>::from_max_delta(Duration::MAX));
    app
}

fn texts_in(folder: &str, extension: &str) -> Vec<String> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == extension));
    paths.sort();
    paths.into_iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// Runs a scene for a few ticks in place of the last one, and reads back what it saves.
fn run(scene: Option<PhysicsScene>, app: &mut App) -> bool {
    let is_open = scene.and_then(|scene| accepted(scene.open(app.world_mut()))).is_some();
    if is_open {
        (0..3).for_each(|_| app.update());
        if let Some(saved) = accepted(PhysicsScene::capture(app.world()).to_ron()) {
            saved.parse::<PhysicsScene>().unwrap();
        }
    }
    is_open
}

#[test]
fn scenes() {
    let (mut seeds, mut app) = (texts_in("assets/scenes", "ron"), headless_app());
    // Large crowds and clouds would only slow the search.
    seeds.retain(|text| !["count: 1000", "cloud: "].iter().any(|it| text.contains(it)));
    seeds.extend([samples::SCENE, samples::SAVED_SCENE].repeat(8).into_iter().map(String::from));
    fuzz("scene", &seeds, |text| run(accepted(text.parse()), &mut app));
}

fn outlines(extension: &str) {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), headless_app());
    let (scene, name) = (folder.path().join("scene.ron"), format!("shape.{extension}"));
    let text = format!("(shapes: [(file: {name:?})], balls: [(position: (0, 0), radius: 0.2)])");
    fs::write(&scene, text).unwrap();
    fuzz(extension, &texts_in("assets/scenes/shapes", extension), |text| {
        fs::write(folder.path().join(&name), text).unwrap();
        run(accepted(SceneReader::default().read(&scene)), &mut app)
    });
}

#[test]
fn obj_outlines() {
    outlines("obj");
}

#[test]
fn svg_outlines() {
    outlines("svg");
}

#[test]
fn saved_games() {
    let sample = Game::from_ron(samples::SAVED_GAME).unwrap();
    let kinds =
        ["EightBall", "Practice"].map(|kind| samples::SAVED_GAME.replace("EightBall", kind));
    let simulator = Simulator::standard(sample.table);
    fuzz("saved-game", &kinds, |text| {
        let Some(mut game) = accepted(Game::from_ron(text)) else { return false };
        if game != sample && game.standing.winner.is_none() {
            simulator.play_turn(&mut game, Level::Easy);
        }
        assert_eq!(Game::from_ron(&game.to_ron().unwrap()), Ok(game));
        true
    });
}

/// The checksum stops nearly all damage to a link, so this also packs damaged contents afresh.
#[test]
fn links() {
    let code = samples::SHOT_LINK.trim().rsplit('=').next().unwrap();
    let packed = URL_SAFE_NO_PAD.decode(code).unwrap();
    let contents = miniz_oxide::inflate::decompress_to_vec_zlib(&packed).unwrap();
    let contents = String::from_utf8(contents).unwrap();
    let seeds = [samples::SHOT_LINK, samples::SCENE_LINK, &contents, &contents].map(String::from);
    let simulator = Simulator::standard(default());
    fuzz("link", &seeds, |text| {
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 1);
        let repacked = format!("#shot={}", URL_SAFE_NO_PAD.encode(packed));
        let link = accepted(Link::parse(if text.starts_with('(') { &repacked } else { text }));
        if let Some(Some(Link::Shot(mut game, shot))) = link.clone() {
            game.conclude(&shot, &simulator.play(&game.layout, &shot));
            game.to_ron().unwrap();
        }
        link.is_some()
    });
}
