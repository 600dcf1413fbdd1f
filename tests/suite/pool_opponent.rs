//! The computer's play.

use crate::pool_table::layout;
use angry_balls_pool::*;
use bevy::math::DVec2;

fn nine_ball(balls: &[(u8, (f64, f64))], seed: u64) -> Game {
    let balls: Vec<_> = balls.iter().map(|&(number, at)| (number, DVec2::from(at))).collect();
    let mut game = Game::new(Kind::NineBall, Table::SevenFoot, [Player::Human; 2], seed);
    (game.layout, game.standing) = (layout(&balls), Standing::default());
    game
}

/// In how many of sixteen seeds this holds after the computer has played.
fn count(
    level: Level,
    balls: &[(u8, (f64, f64))],
    holds: impl Fn(&Simulator, Game, Ruling) -> bool,
) -> usize {
    let simulator = Simulator::standard(Table::SevenFoot);
    let holds = |&seed: &u64| {
        let mut game = nine_ball(balls, seed);
        let ruling = simulator.play_turn(&mut game, level).unwrap();
        holds(&simulator, game, ruling)
    };
    (0..16).filter(holds).count()
}

#[test]
fn hard_plays_for_position() {
    // After a plain pot of the 1, the 9 would be a table's length behind the cue ball.
    let balls = [(0, (0.45, 0.0)), (1, (0.75, 0.3)), (9, (-0.75, -0.44))];
    let runs_out = |simulator: &Simulator, mut game: Game, _| {
        game.standing.turn == 0
            && simulator.play_turn(&mut game, Level::Hard).unwrap().next.winner == Some(0)
    };
    assert!(count(Level::Hard, &balls, runs_out) >= 12);
}

#[test]
fn hard_plays_safe_with_no_pot_and_kicks_when_it_is_snookered() {
    // The 1 is square on the far rail.
    let no_pot = [(0, (-0.3, 0.0)), (1, (0.955, 0.0)), (5, (0.6, 0.25)), (9, (0.6, -0.25))];
    let is_safe = |simulator: &Simulator, mut game: Game, ruling: Ruling| {
        ruling.foul.is_none()
            && (game.standing.turn == 0
                || simulator.play_turn(&mut game, Level::Medium).unwrap().next.turn == 0)
    };
    let [hard, easy] = [Level::Hard, Level::Easy].map(|level| 16 - count(level, &no_pot, is_safe));
    assert!(2 * hard <= easy, "hard gave the table away {hard} times, and easy {easy}");
    let hidden = [(0, (-0.5, 0.0)), (9, (-0.4, 0.0)), (1, (0.5, 0.0))];
    assert!(count(Level::Hard, &hidden, |_, _, ruling| ruling.foul.is_none()) >= 14);
}

#[test]
fn after_a_push_out_it_takes_an_easy_pot_and_hands_back_a_snooker() {
    let simulator = Simulator::standard(Table::SevenFoot);
    for (one, passes) in [((-0.8, 0.35), false), ((0.5, 0.0), true)] {
        let mut game = nine_ball(&[(0, (-0.5, 0.0)), (9, (-0.4, 0.0)), (1, one)], 1);
        game.standing.offer = Some(Offer::PushOut);
        for level in [Level::Hard, Level::Expert] {
            assert_eq!(
                decide(&simulator, &game, level) == Decision::Choose(Choice::HandBack),
                passes,
                "{level:?}"
            );
        }
    }
}

#[test]
fn it_does_not_miss_a_ball_in_the_jaws_right_beside_the_cue_ball() {
    for x in [-0.878, -0.875, -0.87] {
        let balls = [(0, (x, 0.46)), (1, (-0.938, 0.471)), (9, (0.5, 0.0))];
        assert_eq!(
            count(Level::Medium, &balls, |_, _, ruling| ruling.foul == Some(Foul::NoHit)),
            0
        );
    }
}

fn experts_shot(game: &Game) -> (Shot, Record) {
    let simulator = Simulator::standard(game.table);
    let Decision::Shoot { shot, .. } = decide(&simulator, game, Level::Expert) else {
        panic!("it chose not to shoot")
    };
    (shot, simulator.play(&game.layout, &shot))
}

#[test]
fn the_expert_wins_by_a_combination_a_bank_or_a_kick_when_that_is_on() {
    let combination = [(0, (0.3, -0.1)), (1, (0.72, 0.25)), (5, (-0.9, -0.1)), (9, (0.91, 0.42))];
    assert!(count(Level::Expert, &combination, |_, game, _| game.standing.winner == Some(0)) >= 14);

    // The 9 is between the cue ball and the cushion, with no pocket to be cut to.
    let bank = [(0, (0.56, 0.0)), (9, (0.42, 0.35))];
    let banks = |seed: &u64| {
        let (_, record) = experts_shot(&nine_ball(&bank, *seed));
        record.rails(9, ..) > 0 && record.pots().any(|(ball, _)| ball == 9)
    };
    assert!((0..8).filter(banks).count() >= 5);

    let hidden = [(0, (-0.3, 0.1)), (9, (0.1, 0.21)), (1, (0.925, 0.43))];
    assert!(
        count(Level::Expert, &hidden, |_, _, ruling| ruling.foul.is_none()
            && ruling.potted.contains(&1))
            >= 11
    );
}

#[test]
fn the_expert_pushes_out_of_a_snooker_and_plays_safe_with_no_pot() {
    let mut game = nine_ball(
        &[
            (0, (-0.5, 0.0)),
            (9, (-0.42, 0.0)),
            (5, (-0.45, 0.06)),
            (6, (-0.45, -0.06)),
            (1, (0.96, 0.0)),
        ],
        1,
    );
    game.standing.may_push_out = true;
    assert!(experts_shot(&game).0.push_out);

    let no_pot = [(0, (-0.3, 0.0)), (1, (0.955, 0.0)), (5, (0.6, 0.25)), (9, (0.6, -0.25))];
    let gets_back = |simulator: &Simulator, mut game: Game, ruling: Ruling| {
        ruling.foul.is_none()
            && (game.standing.turn == 0
                || simulator.play_turn(&mut game, Level::Hard).unwrap().next.turn == 0)
    };
    let returns = count(Level::Expert, &no_pot, gets_back);
    assert!(returns >= 12, "{returns}");
}

#[test]
fn the_computer_finishes_every_game_and_each_state_of_it_can_be_stored() {
    for kind in [Kind::EightBall, Kind::NineBall, Kind::SixReds, Kind::Snooker, Kind::ThreeCushion]
    {
        let mut game = Game::new(kind, Table::SevenFoot, [Player::Human; 2], 3);
        game.options.points = 3;
        let simulator = Simulator::standard(game.table);
        while game.standing.winner.is_none() {
            let level = [Level::Hard, Level::Medium][game.standing.turn];
            simulator.play_turn(&mut game, level);
            assert_eq!(Game::from_ron(&game.to_ron().unwrap()).as_ref(), Ok(&game));
            assert!(game.shots < 300, "{game:?}");
        }
        assert_eq!(kind.has_score(), game.standing.scores != [0; 2]);
    }
}

#[test]
fn a_search_pauses_after_each_shot_that_it_tries() {
    let game = nine_ball(&[(0, (0.45, 0.0)), (1, (0.75, 0.3)), (9, (-0.75, -0.44))], 1);
    let simulator = Simulator::standard(game.table);
    let mut thinking = Thinking::of_turn(simulator.clone(), game.clone(), Level::Expert);
    let (steps, decision) = (1..).find_map(|steps| Some((steps, thinking.step()?))).unwrap();
    assert!(steps > 500 && decision == decide(&simulator, &game, Level::Expert));
}

#[test]
fn a_hurried_search_ends_on_time_with_a_pot() {
    const STEPS: u16 = 400;
    for level in [Level::Hard, Level::Expert] {
        let pots = |&seed: &u64| {
            let mut game =
                nine_ball(&[(0, (0.45, 0.0)), (1, (0.75, 0.3)), (9, (-0.75, -0.44))], seed);
            let simulator = Simulator::standard(game.table);
            let mut thinking = Thinking::of_turn(simulator.clone(), game.clone(), level);
            let decision = (0..=STEPS).find_map(|step| {
                thinking.hurry(f32::from(step) / f32::from(STEPS));
                thinking.step()
            });
            let Some(Decision::Shoot { shot, .. }) = decision else { panic!("{decision:?}") };
            let record = simulator.play(&game.layout, &shot);
            game.conclude(&shot, &record).potted == [1]
        };
        assert!((0..8).filter(pots).count() >= 7, "{level:?}");
    }
}
