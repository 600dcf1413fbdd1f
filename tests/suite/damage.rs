//! Feeds damaged copies of good scenes, outlines, saved games and links to what reads them. These
//! are quick and seeded; `.ci/fuzz` makes the long search.

#[path = "../fuzz/readers.rs"]
mod readers;

use crate::{harness::*, samples};
use rand::{RngExt, seq::IndexedRandom};
use std::{fs, ops::Range};

/// How many are tried of each kind.
const CASES: usize = 400;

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

fn try_damaged(reader: &str, seeds: &[String]) {
    let mut read = readers::named(reader);
    let mut rng = PhysicsRng::seeded(0);
    let taken = (0..CASES).filter(|_| read(damage(seeds, &mut rng).as_bytes())).count();
    assert!(0 < taken && taken < CASES, "the damage is too heavy or too light to test much");
}

fn texts_in(folder: &str, extension: &str) -> Vec<String> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == extension));
    paths.sort();
    paths.into_iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn scenes() {
    let mut seeds = texts_in("assets/scenes", "ron");
    // Large crowds and clouds would only slow the search.
    seeds.retain(|text| !["count: 1000", "cloud: "].iter().any(|words| text.contains(words)));
    seeds.extend([samples::SCENE, samples::SAVED_SCENE].repeat(8).into_iter().map(String::from));
    try_damaged("scene", &seeds);
}

#[test]
fn obj_outlines() {
    try_damaged("obj", &texts_in("assets/scenes/shapes", "obj"));
}

#[test]
fn svg_outlines() {
    try_damaged("svg", &texts_in("assets/scenes/shapes", "svg"));
}

#[test]
fn saved_games() {
    let kinds = ["EightBall", "Practice"];
    try_damaged("saved-game", &kinds.map(|kind| samples::SAVED_GAME.replace("EightBall", kind)));
}

#[test]
fn links() {
    let contents = include_str!("../fuzz/link-contents.ron").trim_end();
    let seeds = [samples::SHOT_LINK, samples::SCENE_LINK, contents, contents];
    try_damaged("link", &seeds.map(String::from));
}

#[test]
fn what_a_friend_sends() {
    let mut seeds = texts_in("tests/fuzz", "ron");
    seeds.push("https://example.org/pool/#v=1&room=00112233445566778899".into());
    try_damaged("friend", &seeds);
}
