//! The one function that makes a move.

use angry_balls_pool::*;
use bevy::math::{DVec2, Vec2};
use bevy_physics_toy::PhysicsRng;
use rand::{RngExt, seq::IndexedRandom};

fn after_break(kind: Kind) -> Game {
    let mut game = Game::new(kind, Table::SevenFoot, [Player::Human; 2], 1);
    game.standing = Standing::default();
    game
}

fn from(game: &Game, cue_ball: DVec2) -> Move {
    Move::Play(Decision::Shoot { cue_ball, shot: Shot { ball: game.cue(), ..Shot::default() } })
}

#[test]
fn the_cue_ball_may_be_moved_only_in_hand_and_only_to_a_free_place_in_its_area() {
    let mut game = after_break(Kind::Snooker);
    let (in_d, beside_d) = (game.cue_ball() - DVec2::X * 0.1, game.cue_ball().with_y(0.7));
    let cases = [
        (None, [false, false]),
        (Some(Hand::D), [true, false]),
        (Some(Hand::Anywhere), [true, true]),
    ];
    for (hand, allowed) in cases {
        game.standing.hand = hand;
        assert_eq!([in_d, beside_d].map(|place| game.check(from(&game, place)).is_ok()), allowed);
        for place in [game.layout[18].unwrap() - DVec2::X * 0.01, DVec2::X * 9.0, DVec2::NAN] {
            let mut tried = game.clone();
            assert_eq!(tried.play(from(&game, place)), Err(Illegal::WrongPlace));
            assert_eq!(tried, game);
        }
    }
}

#[test]
fn only_a_game_that_is_over_has_a_next_and_it_has_nothing_else() {
    let mut game = after_break(Kind::NineBall);
    assert_eq!(game.play(Move::NextGame(2)), Err(Illegal::GameNotOver));
    game.standing.winner = Some(0);
    for step in [from(&game, game.cue_ball()), Move::Overrun] {
        assert_eq!(game.play(step), Err(Illegal::GameOver));
    }
    let next = game.next(2);
    assert_eq!((game.play(Move::NextGame(2)), game), (Ok(None), next));
}

#[test]
fn an_overrun_costs_what_a_shot_that_hit_nothing_would() {
    let costs = [
        (Kind::EightBall, Some(Hand::Anywhere), 0),
        (Kind::NineBall, Some(Hand::Anywhere), 0),
        (Kind::Snooker, None, 4),
        (Kind::ThreeCushion, None, 0),
    ];
    for (kind, hand, points) in costs {
        let mut game = after_break(kind);
        let layout = game.layout;
        let ruling = game.play(Move::Overrun).unwrap().unwrap().ruling;
        assert_eq!((ruling.foul, game.layout), (Some(Foul::OutOfTime), layout));
        assert_eq!(
            (game.standing.turn, game.standing.hand, game.standing.scores),
            (1, hand, [0, points])
        );
        assert!(!game.choices().contains(&Choice::PutBack));

        game.rack(0);
        game.play(Move::Overrun).unwrap();
        assert!(
            game.standing.is_break && game.standing.turn == 1 && game.standing.scores == [0, 0]
        );
    }
}

#[test]
fn an_overrun_in_snooker_costs_four_whatever_the_cue_ball_touches_and_leaves_it_in_hand() {
    for (ball, side) in [(1, 1.0), (1, -1.0), (21, 1.0)] {
        let mut game = after_break(Kind::Snooker);
        game.layout[ball] = Some(game.cue_ball() + DVec2::X * side * 2.0 * game.table.radius());
        game.play(Move::Overrun).unwrap();
        assert_eq!(game.standing.scores, [0, 4]);
    }
    let mut game = after_break(Kind::Snooker);
    game.standing.hand = Some(Hand::D);
    game.play(Move::Overrun).unwrap();
    assert_eq!((game.standing.turn, game.standing.hand), (1, Some(Hand::D)));
}

/// A server could not go on from a game that it could not store, or that came back changed.
#[test]
fn every_game_that_wild_moves_reach_is_stored_to_the_bit() {
    let mut rng = PhysicsRng::seeded(1);
    for kind in [Kind::EightBall, Kind::NineBall, Kind::Snooker, Kind::SixReds, Kind::ThreeCushion]
    {
        let mut game = Game::new(kind, Table::NineFoot, [Player::Human; 2], 1);
        for _ in 0..400 {
            let mut placed = game.clone();
            placed.place(game.cue(), rng.direction() * rng.random_range(0.0..2.0));
            let shot = Shot {
                ball: game.cue(),
                speed: rng.random_range(0.0..13.0),
                tip: Vec2::from_angle(rng.random_range(0.0..7.0)) * rng.random_range(0.0..0.99),
                elevation: rng.random_range(-90.0_f32..90.0).max(0.0),
                push_out: rng.random(),
                ..Shot::default().toward(rng.direction())
            };
            let step = match game.choices().choose(&mut *rng) {
                _ if game.standing.winner.is_some() => Move::NextGame(rng.random()),
                _ if rng.random_ratio(1, 10) => Move::Overrun,
                Some(&choice) if rng.random() => Move::Play(Decision::Choose(choice)),
                _ => {
                    Move::Play(game.by_hand(Decision::Shoot { cue_ball: placed.cue_ball(), shot }))
                }
            };
            assert!(!matches!(step, Move::Play(decision) if game.by_hand(decision) != decision));
            game.play(step).unwrap();
            let stored = ron::to_string(&(step, &game)).unwrap();
            assert_eq!(ron::from_str(&stored), Ok((step, game.clone())));
        }
    }
}
