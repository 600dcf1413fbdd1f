//! Links to scenes and to pool shots.

use crate::samples::{SAVED_GAME, SHOT_LINK};
use angry_balls_pool::*;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use bevy::prelude::*;

fn refusal(address: &str) -> String {
    Link::parse(address).unwrap_err().to_string()
}

#[test]
fn a_link_keeps_every_bit_of_any_shot_in_under_a_thousand_bytes() {
    for seed in 0..50 {
        let game = Game::new(Kind::Practice, Table::NineFoot, [Player::Human; 2], seed);
        let (sin, cos) = (seed as f32).sin_cos();
        let direction = Dir2::from_xy(cos, sin).unwrap();
        let shot =
            Shot { direction, speed: 6.0 + 5.0 * sin, tip: vec2(cos, sin) / 3.0, ..default() };
        let stops = Some(Stops::of(&game.layout));
        let link = Link::Shot(Box::new(SharedShot { game, shot, stops }));
        assert!(link.to_string().len() < 1000);
        assert_eq!(Link::parse(&link.to_string()), Ok(Some(link)));
    }
}

#[test]
fn a_scene_is_found_among_what_other_sites_add() {
    for address in ["#scene=pi", "?scene=pi&utm_source=x", "https://a.b/c?from=d#v=1&scene=pi\n"] {
        assert_eq!(Link::parse(address), Ok(Some(Link::Scene("pi".into()))));
    }
    for address in ["", "#", "https://a.b/?v=7#top"] {
        assert_eq!(Link::parse(address), Ok(None));
    }
}

#[test]
fn a_link_that_is_cut_short_changed_too_long_or_too_new_is_explained() {
    let good = SHOT_LINK.trim();
    for at in good.rfind('=').unwrap() + 1..good.len() {
        assert!(refusal(&good[..at]).contains("missing or changed"));
        let changed = Link::parse(&format!("{}A{}", &good[..at], &good[at + 1..]));
        assert!(changed.is_err() || changed == Link::parse(good));
    }
    assert!(refusal(&good.repeat(9)).contains("limit of 4096 bytes"));
    assert!(refusal(&good.replace("v=1", "v=4")).contains("version 4"));

    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 2 << 20], 9);
    assert!(refusal(&format!("shot={}", URL_SAFE_NO_PAD.encode(bomb))).contains("the limit"));
}

#[test]
fn a_shot_that_no_player_could_make_is_refused() {
    let game = Game::from_ron(SAVED_GAME).unwrap();
    let cases = [
        (Shot { speed: f32::NAN, ..default() }, "speed"),
        (Shot { speed: 1e9, ..default() }, "speed"),
        (Shot { tip: Vec2::ONE, ..default() }, "misses the ball"),
        (Shot { call: Some(Call { ball: 1, pocket: 6 }), ..default() }, "pocket"),
        (Shot { call: Some(Call { ball: 16, pocket: 0 }), ..default() }, "ball"),
    ];
    for (shot, problem) in cases {
        for stops in [None, Some(Stops::of(&game.layout))] {
            let link = Link::Shot(Box::new(SharedShot { game: game.clone(), shot, stops }));
            assert!(refusal(&link.to_string()).contains(problem));
        }
    }
}

#[test]
fn a_link_opens_as_it_comes_out_of_a_message() {
    for good in [SHOT_LINK.trim(), "https://example.org/#v=1&scene=upside-down"] {
        let (page, fragment) = good.split_once('#').unwrap();
        let escaped = fragment.replace('=', "%3D").replace('&', "%26");
        let mut forms = vec![
            format!("({good})."),
            format!("<{good}>"),
            format!("\"{good}\""),
            format!("Try {good} and tell me"),
            format!("[my shot]({good})"),
            format!("_{good}_"),
            format!("{page}?v=7#{fragment}"),
            format!("{page}#{escaped}"),
            format!("{page}%23{escaped}"),
            good.replace('&', "&amp;"),
            good.replace("v=1&", ""),
        ];
        let endings = [".", ")", ",", "!", "?", "…", "。", "%29", "/", "-", "--", "?utm_source=x"];
        forms.extend(endings.map(|ending| format!("{good}{ending}")));
        for form in forms {
            assert_eq!(Link::parse(&form), Link::parse(good), "{form}");
        }
    }
    let wrapped = format!("{}\r\n{}", &SHOT_LINK[..72], &SHOT_LINK[72..]);
    assert_eq!(Link::parse(&wrapped), Link::parse(SHOT_LINK));
}

#[test]
fn anything_after_the_hash_gives_a_scene_or_a_message() {
    for address in ["#galton", "https://a.b/#galton.", "#scene%3Dgalton", "#Scene=galton"] {
        assert_eq!(Link::parse(address), Ok(Some(Link::Scene("galton".into()))), "{address}");
    }
    for address in
        ["#scene", "#scene=", "#v", "#v=", "#v=1", "#v=1&sce", "#shot=", "#scen=pi", "#%"]
    {
        assert!(refusal(address).contains("names no scene and no shot"), "{address}");
    }
    assert!(refusal("#v=4&table=1").contains("a newer release"));
    assert!(refusal("#v=one&scene=pi").contains("version is not a number"));
}

#[test]
fn a_new_link_tells_whether_its_shot_still_ends_the_same_and_an_old_one_says_that_it_may_not() {
    let Ok(Some(Link::Shot(mut shared))) = Link::parse(SHOT_LINK) else { panic!("it has no shot") };
    let mut after =
        Simulator::standard(shared.game.table).play(&shared.game.layout, &shared.shot).layout;
    for table in [None, Some(&after)] {
        assert!(shared.caution(table).unwrap().contains("may end differently"));
    }

    shared.stops = Some(Stops::of(&after));
    let Ok(Some(Link::Shot(shared))) = Link::parse(&Link::Shot(shared).to_string()) else {
        panic!()
    };
    assert_eq!((shared.caution(None), shared.caution(Some(&after))), (None, None));
    let (ball, centre) = after.iter().last().unwrap();
    for moved in [Some(centre + 0.002), None] {
        after[ball] = moved;
        assert!(shared.caution(Some(&after)).unwrap().contains("stopped elsewhere"));
    }
}

#[test]
fn every_released_link_opens_its_exact_table_and_stroke() {
    let links = include_str!("../data/v1/shot-links.txt").lines();
    for link in links.clone() {
        let opened = Link::parse(link).unwrap().unwrap();
        assert!(matches!(opened, Link::Shot(_)));
        assert_eq!(format!("#{opened}"), link);
    }
    assert_eq!(links.count(), 40);
}
