//! Saving and resuming a game of pool.

use angry_balls_pool::*;
use std::fs;

fn under_way(kind: Kind) -> (Game, Simulator) {
    let mut game =
        Game::new(kind, Table::NineFoot, [Player::Human, Player::Computer(Level::Hard)], u64::MAX);
    let simulator = Simulator::standard(game.table);
    (0..3).for_each(|_| _ = simulator.play_turn(&mut game, Level::Medium));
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

#[test]
#[ignore]
fn temp_samples() {
    let mut game = Game::new(Kind::SixReds, Table::Snooker, [Player::Human; 2], 5);
    game.race = Race::new(3, ["North", "South"]);
    let shot = Shot { speed: 0.3, ..Shot::default() };
    game.conclude(&shot, &Simulator::standard(game.table).play(&game.layout, &shot));
    fs::write("/work/main/tests/data/v2/saved-game.ron", game.to_ron().unwrap() + "\n").unwrap();
    let mut game = Game::new(Kind::ThreeCushion, Table::Carom, [Player::Human; 2], 5);
    game.rack(1);
    let shot = game.playable(Shot { elevation: 30.0, ..Shot::default() });
    fs::write(
        "/work/main/tests/data/v2/shot-link.txt",
        format!("#{}\n", Link::Shot(Box::new(SharedShot { game, shot, stops: None }))),
    )
    .unwrap();
}

#[test]
#[ignore]
fn temp_match() {
    let env = |n: &str, d: u64| std::env::var(n).map_or(d, |s| s.parse().unwrap());
    let kind = [Kind::NineBall, Kind::EightBall, Kind::SixReds, Kind::Snooker, Kind::ThreeCushion]
        [env("K", 0) as usize];
    std::thread::scope(|scope| {
        for half in 0..2 {
            scope.spawn(move || {
        let mut wins = [0; 2]; let mut shots = [0; 2]; let mut fouls = [0; 2]; let mut keeps = [0; 2]; let mut time = [0.0f64; 2]; let mut most = [0.0f64; 2]; let mut br=[0;2];
        for seed in (half..env("N", 20)).step_by(2) {
            let mut game = Game::new(kind, Table::SevenFoot, [Player::Human; 2], seed+env("S",0));
            game.rack((seed as usize / 2) % 2);
            let simulator = Simulator::standard(game.table);
            while game.standing.winner.is_none() {
                let turn = game.standing.turn; let t = std::time::Instant::now(); let b=game.standing.is_break;
                if let Some(r) = simulator.play_turn(&mut game, [Level::Expert, Level::Hard][turn]) { shots[turn] += 1; fouls[turn] += u32::from(r.foul.is_some()); keeps[turn] += u32::from(r.next.turn == turn); br[turn]+=u32::from(b&&r.next.turn==turn);}
                let t = t.elapsed().as_secs_f64(); time[turn] += t; most[turn] = most[turn].max(t);
            }
            wins[game.standing.winner.unwrap()] += 1;
        }
        println!("wins {wins:?} shots {shots:?} keeps {keeps:?} fouls {fouls:?} goodbreaks {br:?} time {time:.1?} most {most:.2?}");
    });
        }
    });
}
