//! Saving and resuming a game of pool.

use angry_balls_pool::*;
use std::fs;

fn under_way(kind: Kind) -> (Game, Simulator) {
    let mut game =
        Game::new(kind, Table::NineFoot, [Player::Human, Player::Computer(Level::Hard)], u64::MAX);
    let simulator = Simulator::standard(game.table);
    for _ in 0..3 {
        let mut next = game.clone();
        simulator.play_turn(&mut next, Level::Medium);
        if next.standing.winner.is_none() {
            game = next;
        }
    }
    (game, simulator)
}

#[test]
fn a_resumed_game_goes_on_as_it_would_have() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/my game.ron");
    for kind in [Kind::EightBall, Kind::NineBall, Kind::Practice, Kind::Snooker, Kind::ThreeCushion]
    {
        let (mut game, simulator) = under_way(kind);
        game.save(&path).unwrap();
        let mut resumed = Game::load(&path).unwrap();
        [&mut game, &mut resumed]
            .into_iter()
            .for_each(|game| _ = simulator.play_turn(game, Level::Easy));
        assert_eq!(game, resumed);
    }
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_damaged_file_is_explained_and_neither_resumed_nor_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ron");
    let game = Game::new(Kind::EightBall, Table::SevenFoot, [Player::Human; 2], 1);
    game.save(&path).unwrap();
    let good = fs::read_to_string(&path).unwrap();
    let cue_ball = good.lines().find(|line| line.trim().starts_with("0: ")).unwrap();
    let cases = [
        (String::new(), "damaged"),
        (good[..good.len() / 2].to_owned(), "damaged"),
        ("(balls: [])".to_owned(), "not a saved game"),
        (good.replace("version: 1", "version: 3").replace("tray", "rack"), "version 3"),
        (good.replace("EightBall", "Snooker"), "version 1 did not"),
        (good.replace("turn: 0", "turn: 2"), "only two players"),
        (good.replace("tray: []", "tray: [3]"), "once"),
        (good.replace(cue_ball, ""), "cue ball is missing"),
        (good.replace(cue_ball, "0: (NaN, 0),"), "ball 0 is off the table"),
        (good.replace(cue_ball, "0: (0.5, 0),"), "inside another"),
        (good.replace(cue_ball, "77: (0, 0),"), "no ball 77"),
    ];
    for (text, problem) in cases {
        fs::write(&path, &text).unwrap();
        for error in
            [Game::load(&path).unwrap_err(), game.save(&path).unwrap_err()].map(|it| it.to_string())
        {
            assert!(error.contains("game.ron") && error.contains(problem), "{error}");
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    fs::write(&path, format!("\u{feff}{}", good.replace('\n', "\r\n"))).unwrap();
    assert_eq!(Game::load(&path), Ok(game));
}

#[test]
fn a_damaged_frame_of_snooker_is_explained() {
    let good = include_str!("../data/v2/saved-game.ron");
    for (old, new, problem) in [
        ("table: Snooker", "table: Carom", "not played on its table"),
        ("breaker: 0", "breaker: 2", "only two players"),
        ("wins: (0, 0)", "wins: (3, 0)", "race was over"),
        ("AfterFoul", "Frozen", "choice that its game does not have"),
        ("6: (", "7: (", "no ball 7"),
        ("21: (", "22: (", "no ball 22"),
    ] {
        assert!(good.contains(old), "{old}");
        let error = Game::from_ron(&good.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
}
