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
        game.standing.may_pass = true;
        assert_eq!(decide(&simulator, &game, Level::Hard) == Decision::Pass, passes);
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
