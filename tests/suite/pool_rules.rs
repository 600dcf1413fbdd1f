//! The rules of 8-ball and 9-ball, from records that are written out by hand.

use angry_balls_pool::{Event::*, *};
use bevy::math::DVec2;

const RADIUS: f64 = 0.028575;
const SIDES: [Group; 2] = [Group::Solids, Group::Stripes];

fn racked(kind: Kind) -> Game {
    Game::new(kind, Table::NineFoot, [Player::Human; 2], 7)
}

/// After the break, with only these object balls up.
fn with_balls(kind: Kind, balls: &[u8], groups: Option<[Group; 2]>) -> Game {
    let mut game = racked(kind);
    (1..16).filter(|ball| !balls.contains(ball)).for_each(|ball| game.layout[ball] = None);
    game.standing = Standing { groups, ..Standing::default() };
    game
}

/// The first ball that is hit moves, so that the game is no stalemate.
pub fn play_as(game: &mut Game, shot: Shot, events: &[Event]) -> Ruling {
    let mut record = Record { events: events.to_vec(), layout: game.layout, ..Record::default() };
    let first = record.hits().next();
    if let Some((_, ball)) = first.filter(|_| game.kind != Kind::ThreeCushion)
        && let Some(at) = record.layout[ball]
    {
        record.layout.place(
            ball,
            at - DVec2::Y * 0.3_f64.copysign(at.y),
            game.table,
            Hand::Anywhere,
        );
    }
    for event in events {
        if let Pot(ball, _) | Lost(ball) = *event {
            record.layout[ball] = None;
        }
    }
    game.conclude(&shot, &record)
}

pub fn play(game: &mut Game, call: Option<(u8, usize)>, events: &[Event]) -> Ruling {
    play_as(
        game,
        Shot { call: call.map(|(ball, pocket)| Call { ball, pocket }), ..Shot::default() },
        events,
    )
}

#[test]
fn racks_have_their_balls_where_the_rules_put_them() {
    for seed in 0..20 {
        for (kind, count, middle) in [(Kind::EightBall, 16, 8), (Kind::NineBall, 10, 9)] {
            let Game { layout, table, .. } =
                Game::new(kind, Table::SevenFoot, [Player::Human; 2], seed);
            let at = |rows: f64, y: f64| {
                let place = table.foot_spot() + DVec2::new(rows * 3_f64.sqrt(), y) * RADIUS;
                layout.iter().find(|(_, centre)| centre.distance(place) < 1e-3).unwrap().0
            };
            assert_eq!((layout.iter().count(), at(2.0, 0.0)), (count, middle));
            assert!(layout.iter().all(|(a, here)| {
                layout.iter().all(|(b, there)| a == b || here.distance(there) > 2.0 * RADIUS)
            }));
            assert!(if kind == Kind::NineBall {
                at(0.0, 0.0) == 1 && at(4.0, 0.0) > 1
            } else {
                Group::of(at(4.0, 4.0)) != Group::of(at(4.0, -4.0))
            });
        }
    }
}

#[test]
fn the_common_fouls_give_ball_in_hand() {
    let cases: [(&[Event], _); 9] = [
        (&[Hit(1), Pot(1, 0), Pot(0, 2)], Some(Foul::Scratch)),
        (&[Rail(0)], Some(Foul::NoHit)),
        (&[Hit(9), Hit(1), Rail(1)], Some(Foul::WrongBall(9))),
        (&[Hit(8), Rail(8)], Some(Foul::WrongBall(8))),
        (&[Rail(0), Hit(1)], Some(Foul::NoRail)),
        (&[Hit(1), Rail(1), Lost(2)], Some(Foul::OffTable(2))),
        (&[Hit(1), Rail(0)], None),
        (&[Rail(0), Hit(1), Rail(9)], None),
        (&[Hit(1), Hit(9)], Some(Foul::NoRail)),
    ];
    for kind in [Kind::EightBall, Kind::NineBall] {
        for (events, foul) in cases {
            let mut game = with_balls(kind, &[1, 2, 8, 9], Some(SIDES));
            assert_eq!(play(&mut game, Some((1, 0)), events).foul, foul, "{events:?}");
            assert_eq!(
                (game.standing.turn, game.standing.hand, game.standing.winner),
                (1, foul.map(|_| Hand::Anywhere), None)
            );
            assert!(game.layout[0].is_some());
            assert_eq!(game.tray.contains(&2), events.contains(&Lost(2)));
        }
    }
}

#[test]
fn a_break_must_pot_or_send_four_different_object_balls_to_rails() {
    for (kind, hand) in [(Kind::EightBall, None), (Kind::NineBall, Some(Hand::Anywhere))] {
        let cases: [(&[Event], _, _); 3] = [
            (&[Hit(1), Rail(2), Rail(2), Rail(3), Rail(4), Rail(0)], Some(Foul::WeakBreak(3)), 1),
            (&[Hit(1), Rail(2), Rail(3), Rail(4), Rail(5)], None, 1),
            (&[Hit(1), Pot(2, 0)], None, 0),
        ];
        for (events, foul, turn) in cases {
            let mut game = racked(kind);
            assert_eq!(play(&mut game, None, events).foul, foul);
            assert_eq!(
                (game.standing.turn, game.standing.hand, game.standing.groups),
                (turn, foul.and(hand), None)
            );
        }
    }
}

#[test]
fn from_the_kitchen_the_cue_ball_must_cross_the_string_before_a_hit() {
    for (events, foul) in [
        ([Hit(3), LeftKitchen, Rail(3)], Some(Foul::InKitchen)),
        ([LeftKitchen, Hit(3), Rail(3)], None),
    ] {
        let mut game = racked(Kind::EightBall);
        play(&mut game, None, &[Hit(1), Pot(0, 0)]);
        game.place(CUE_BALL, DVec2::new(1.0, 0.3));
        assert_eq!(game.cue_ball(), DVec2::new(-0.635, 0.3));
        game.layout[3] = Some(DVec2::new(-1.0, 0.0));
        assert_eq!(play(&mut game, None, &events).foul, foul);
    }
}

#[test]
fn the_eight_on_the_break_is_spotted_and_neither_wins_nor_loses() {
    for (last, turn) in [(Rail(2), 0), (Pot(0, 1), 1)] {
        let mut game = racked(Kind::EightBall);
        assert_eq!(play(&mut game, None, &[Hit(1), Pot(8, 0), last]).spotted, [8]);
        assert_eq!(
            (game.standing.winner, game.standing.turn, game.layout[8].unwrap().y, game.tray.len()),
            (None, turn, 0.0, 0)
        );
        assert!(game.choose(Choice::Rerack));
        assert_eq!(
            (game.standing.turn, game.standing.is_break, game.layout.iter().count()),
            (turn, true, 16)
        );
    }
}

#[test]
fn the_table_is_open_until_a_called_ball_is_legally_potted() {
    let cases: [(_, &[Event], _, _); 5] = [
        (Some((9, 2)), &[Hit(1), Pot(1, 0), Pot(9, 2)], 0, Some([Group::Stripes, Group::Solids])),
        (Some((1, 2)), &[Hit(1), Pot(1, 0)], 1, None),
        (None, &[Hit(1), Pot(1, 0)], 1, None),
        (Some((1, 0)), &[Hit(1), Pot(1, 0), Pot(0, 0)], 1, None),
        (Some((1, 0)), &[Hit(8), Pot(1, 0)], 1, None),
    ];
    for (call, events, turn, groups) in cases {
        let mut game = with_balls(Kind::EightBall, &[1, 2, 8, 9, 10], None);
        play(&mut game, call, events);
        assert_eq!(
            (game.standing.turn, game.standing.groups, game.layout[1]),
            (turn, groups, None),
            "{events:?}"
        );
    }
}

#[test]
fn potting_the_other_groups_ball_is_no_foul_and_keeps_no_turn() {
    let mut game = with_balls(Kind::EightBall, &[1, 8, 9, 10], Some(SIDES));
    assert_eq!(
        (play(&mut game, Some((9, 0)), &[Hit(1), Pot(9, 0)]).foul, game.standing.turn),
        (None, 1)
    );
}

#[test]
fn the_eight_wins_only_when_it_is_due_called_and_clean() {
    let cases: [(&[u8], &[Event], _, _); 8] = [
        (&[8, 9], &[Hit(8), Pot(8, 2)], Some(0), None),
        (&[8, 9], &[Hit(8), Rail(8)], None, None),
        (&[8, 9], &[Hit(8), Pot(0, 1)], None, None),
        (&[8, 9], &[Hit(8), Pot(8, 3)], Some(1), Some(Loss::WrongPocket)),
        (&[8, 9], &[Hit(8), Pot(8, 2), Pot(0, 1)], Some(1), Some(Loss::EightOnFoul)),
        (&[8, 9], &[Hit(9), Pot(8, 2)], Some(1), Some(Loss::EightOnFoul)),
        (&[1, 8, 9], &[Hit(1), Pot(8, 2)], Some(1), Some(Loss::EarlyEight)),
        (&[1, 8, 9], &[Hit(1), Pot(1, 0), Pot(8, 2)], Some(1), Some(Loss::EarlyEight)),
    ];
    for (balls, events, winner, loss) in cases {
        let ruling =
            play(&mut with_balls(Kind::EightBall, balls, Some(SIDES)), Some((8, 2)), events);
        assert_eq!((ruling.next.winner, ruling.loss), (winner, loss), "{events:?}");
        assert_eq!(ruling.foul.is_some(), events.contains(&Pot(0, 1)) || events[0] == Hit(9));
    }
}

#[test]
fn any_legal_nine_wins_and_one_on_a_foul_is_spotted() {
    for game in [racked(Kind::NineBall), with_balls(Kind::NineBall, &[1, 9], None)] {
        assert_eq!(play(&mut game.clone(), None, &[Hit(1), Pot(9, 4)]).next.winner, Some(0));
        for events in [[Hit(1), Pot(9, 4), Pot(0, 0)], [Hit(9), Pot(9, 4), Rail(0)]] {
            let mut game = game.clone();
            play(&mut game, None, &events);
            assert!(
                game.standing.winner.is_none()
                    && game.layout[9].is_some()
                    && game.may_place(CUE_BALL)
            );
        }
    }
}

#[test]
fn a_push_out_is_allowed_only_straight_after_a_clean_break_and_may_be_handed_back() {
    let push_out = Shot { push_out: true, ..Shot::default() };
    let mut game = racked(Kind::NineBall);
    play(&mut game, None, &[Hit(1), Pot(2, 0)]);
    assert_eq!(play_as(&mut game.clone(), push_out, &[Pot(0, 0)]).foul, Some(Foul::Scratch));
    let ruling = play_as(&mut game, push_out, &[Hit(9), Pot(9, 0), Pot(3, 0)]);
    assert_eq!(
        (ruling.foul, ruling.spotted, game.standing.turn, &game.tray[..]),
        (None, vec![9], 1, &[2, 3][..])
    );
    assert!(game.choose(Choice::HandBack) && !game.choose(Choice::HandBack));
    assert_eq!(
        (game.standing.turn, play_as(&mut game, push_out, &[]).foul),
        (0, Some(Foul::NoHit))
    );

    let mut game = racked(Kind::NineBall);
    play(&mut game, None, &[Hit(1), Pot(0, 0)]);
    assert_eq!(play_as(&mut game, push_out, &[]).foul, Some(Foul::NoHit));
}

#[test]
fn three_fouls_in_a_row_lose_nine_ball() {
    let mut game = with_balls(Kind::NineBall, &[1, 9], None);
    for fouls in [true, true, false, true, true] {
        play(&mut game, None, if fouls { &[] } else { &[Hit(1), Rail(1)] });
        play(&mut game, None, &[Hit(1), Rail(1)]);
    }
    assert_eq!((game.standing.fouls, game.standing.winner), ([2, 0], None));
    assert_eq!(
        (play(&mut game, None, &[]).loss, game.standing.winner),
        (Some(Loss::ThreeFouls), Some(1))
    );
}

#[test]
fn a_spotted_ball_goes_behind_the_foot_spot_or_else_in_front() {
    let (table, mut layout) = (Table::SevenFoot, Layout::default());
    (1..=12).for_each(|ball| layout.spot(ball, table));
    let places: Vec<_> =
        layout.iter().map(|(_, at)| ((at - table.foot_spot()) / (2.0 * RADIUS)).round()).collect();
    assert_eq!(places, [0, 1, 2, 3, 4, 5, 6, 7, 8, -1, -2, -3].map(|it| DVec2::X * f64::from(it)));
}

#[test]
fn after_a_weak_break_at_8_ball_the_other_player_takes_the_table_or_has_it_racked_for_either() {
    let mut game = racked(Kind::EightBall);
    let first_rack = game.layout;
    play(&mut game, None, &[Hit(1), Rail(2)]);
    assert_eq!(game.choices(), [Choice::Rerack, Choice::RerackForOther]);
    for (choice, breaker) in [(Choice::Rerack, 1), (Choice::RerackForOther, 0)] {
        let mut game = game.clone();
        assert!(!game.choose(Choice::PutBack) && game.choose(choice));
        assert_eq!((game.standing.turn, game.standing.hand), (breaker, Some(Hand::Kitchen)));
        assert!(game.standing.is_break && game.layout != first_rack && game.choices().is_empty());
    }
    play(&mut game, Some((1, 0)), &[Hit(1), Pot(1, 0)]);
    assert_eq!((game.standing.turn, game.choices()), (1, &[][..]));
}

#[test]
fn a_called_safety_ends_the_turn_and_leaves_the_ball_down_and_the_table_open() {
    let mut game = with_balls(Kind::EightBall, &[1, 2, 8, 9], None);
    let safety = Shot { safety: true, call: Some(Call { ball: 1, pocket: 0 }), ..Shot::default() };
    assert_eq!(play_as(&mut game, safety, &[Hit(1), Pot(1, 0)]).foul, None);
    assert_eq!((game.standing.turn, game.standing.groups, &game.tray[..]), (1, None, &[1][..]));
}

#[test]
fn the_8_off_the_table_loses_except_on_the_break_and_the_9_is_spotted() {
    let mut game = with_balls(Kind::EightBall, &[1, 8, 9], Some(SIDES));
    assert_eq!(play(&mut game, None, &[Hit(1), Lost(8)]).loss, Some(Loss::EightOffTable));
    for (kind, ball) in [(Kind::EightBall, 8), (Kind::NineBall, 9)] {
        let mut game = racked(kind);
        let ruling = play(&mut game, None, &[Hit(1), Lost(ball), Lost(3)]);
        assert_eq!(
            (ruling.foul, ruling.spotted, ruling.potted),
            (Some(Foul::OffTable(ball)), vec![ball], vec![3])
        );
        assert_eq!((game.standing.winner, game.standing.turn), (None, 1));
    }
}

#[test]
fn three_turns_each_that_change_nothing_are_a_stalemate_and_the_same_player_breaks_again() {
    let mut game = racked(Kind::EightBall);
    game.rack(1);
    play(&mut game, None, &[Hit(1), Rail(2), Rail(3), Rail(4), Rail(5)]);
    for count in 1..=6 {
        let record =
            Record { events: vec![Hit(1), Rail(0)], layout: game.layout, ..Record::default() };
        assert_eq!(game.conclude(&Shot::default(), &record).is_stalemate, count == 6);
    }
    assert_eq!(
        (game.standing.is_break, game.standing.turn, game.standing.idle_shots),
        (true, 1, 0)
    );
}

#[test]
fn a_tournament_break_has_the_9_on_the_spot_and_must_drive_three_balls() {
    let mut game = racked(Kind::NineBall);
    game.options.tournament_break = true;
    game.rack(0);
    assert!(game.layout[9].unwrap().distance(game.table.foot_spot()) < 1e-4);
    for (reached_kitchen, is_dry) in [(0b1001, true), (0b11001, false)] {
        let mut game = game.clone();
        let mut record = Record {
            events: vec![Hit(1), Pot(9, 0)],
            layout: game.layout,
            reached_kitchen,
            ..Record::default()
        };
        record.layout[9] = None;
        game.conclude(&Shot::default(), &record);
        assert_eq!(game.standing.winner.is_none(), is_dry);
        if is_dry {
            assert!(
                game.layout[9].is_some()
                    && !game.standing.may_push_out
                    && game.choose(Choice::HandBack)
            );
            assert!(game.standing.turn == 0 && game.standing.may_push_out);
        }
    }
}

#[test]
fn a_race_alternates_the_break_and_keeps_its_names_until_someone_has_enough() {
    let mut game = racked(Kind::NineBall);
    game.race = Race::new(2, ["  North\n", "A name that is far too long"]);
    assert_eq!(game.race.names, ["North", "A name that is f"]);
    for (breaker, wins) in [(0, [1, 0]), (1, [1, 1]), (0, [2, 1])] {
        assert_eq!((game.standing.turn, game.race_winner()), (breaker, None));
        play(&mut game, None, &[Hit(1), Pot(9, 0)]);
        assert_eq!((game.wins(), game.race_winner().is_some()), (wins, wins[0] == 2));
        game = game.next(9);
    }
    assert_eq!((game.wins(), game.standing.turn, &game.race.names[0][..]), ([0, 0], 1, "North"));
}
