//! The rules of snooker and three-cushion, from records that are written out by hand.

use crate::pool_rules::{play, play_as};
use angry_balls_pool::{Event::*, *};
use bevy::math::DVec2;

const YELLOW: u8 = 16;
const GREEN: u8 = 17;
const BLUE: u8 = 19;
const PINK: u8 = 20;
const BLACK: u8 = 21;

/// After the break, with only these balls left, and the reds apart from each other.
fn frame(reds: u8, first_colour: u8) -> Game {
    let mut game = Game::new(Kind::Snooker, Table::Snooker, [Player::Human; 2], 7);
    for ball in 1..first_colour {
        game.layout[ball] = (ball <= reds).then(|| DVec2::new(0.3 + 0.1 * f64::from(ball), 0.6));
    }
    game.layout[0] = Some(DVec2::new(-0.3, 0.5));
    game.standing = Standing::default();
    game
}

#[test]
fn the_snooker_table_has_its_marks_and_a_full_frame_is_worth_147() {
    for (kind, balls, points) in [(Kind::Snooker, 22, 147), (Kind::SixReds, 13, 75)] {
        let mut game = Game::new(kind, Table::SevenFoot, [Player::Human; 2], 1);
        assert_eq!(
            (game.table, game.layout.iter().count(), game.points_left()),
            (Table::Snooker, balls, points)
        );
        let from_baulk = |ball: u8| (game.layout[ball].unwrap() + DVec2::X * 1.7845) * 1000.0;
        for (ball, place) in [
            (YELLOW, (737.0, -292.0)),
            (GREEN, (737.0, 292.0)),
            (PINK, (2676.75, 0.0)),
            (BLACK, (3245.0, 0.0)),
        ] {
            assert!(from_baulk(ball).distance(place.into()) < 1e-6);
        }
        game.place(CUE_BALL, DVec2::new(-2.0, 0.8));
        assert!((game.cue_ball().distance(game.table.spot_of(18)) - 0.292).abs() < 1e-9);

        for red in 1..=balls as u8 - 7 {
            play(&mut game, None, &[Hit(red), Pot(red, 0)]);
            assert_eq!(play(&mut game, None, &[Hit(BLACK), Pot(BLACK, 0)]).spotted, [BLACK]);
        }
        for colour in YELLOW..=BLACK {
            assert_eq!((game.targets(), game.standing.winner), (vec![colour], None));
            assert_eq!(play(&mut game, None, &[Hit(colour), Pot(colour, 0)]).potted, [colour]);
        }
        assert_eq!(
            (game.standing.scores, game.standing.run, game.standing.winner),
            ([points, 0], points, Some(0))
        );
    }
}

#[test]
fn a_foul_gives_away_the_highest_of_four_the_ball_on_and_the_ball_at_fault() {
    let cases: [(Option<u8>, &[Event], _, _); 10] = [
        (None, &[], Foul::NoHit, 4),
        (None, &[Hit(GREEN)], Foul::WrongBall(GREEN), 4),
        (None, &[Hit(BLUE), Pot(BLACK, 0)], Foul::WrongPot(BLACK), 7),
        (None, &[Hit(1), Pot(1, 0), Pot(0, 0)], Foul::Scratch, 4),
        (None, &[Hit(1), Lost(PINK)], Foul::OffTable(PINK), 6),
        (None, &[Jumped, Hit(1)], Foul::Jump, 4),
        (Some(PINK), &[Hit(PINK), Pot(0, 0)], Foul::Scratch, 6),
        (Some(YELLOW), &[Hit(BLUE)], Foul::WrongBall(BLUE), 5),
        (Some(BLUE), &[Hit(BLUE), Pot(BLUE, 0), Pot(1, 0)], Foul::WrongPot(1), 5),
        (Some(YELLOW), &[], Foul::NoHit, 4),
    ];
    for (colour, events, foul, points) in cases {
        let mut game = frame(2, YELLOW);
        game.standing.is_on_colour = colour.is_some();
        assert_eq!(play(&mut game, colour.map(|ball| (ball, 0)), events).foul, Some(foul));
        assert_eq!((game.standing.scores, game.standing.turn), ([0, points], 1), "{events:?}");
        assert_eq!(game.standing.hand.is_some(), events.contains(&Pot(0, 0)));
        assert_eq!(game.layout[1].is_none(), events.contains(&Pot(1, 0)));
        assert!(
            (YELLOW..=BLACK).all(|colour| game.layout[colour].is_some())
                && !game.standing.is_on_colour
        );
    }
}

#[test]
fn no_cushion_is_needed_two_reds_count_two_and_the_colour_after_the_last_red_is_spotted() {
    let mut game = frame(2, YELLOW);
    assert_eq!(play(&mut game, None, &[Hit(1)]).foul, None);
    assert_eq!(play(&mut game, None, &[Hit(1), Pot(1, 0), Pot(2, 0)]).points, 2);
    assert_eq!(play(&mut game, None, &[Hit(YELLOW), Pot(YELLOW, 0)]).spotted, [YELLOW]);
    assert_eq!((game.standing.scores, game.targets()), ([0, 4], vec![YELLOW]));
}

#[test]
fn a_colour_whose_spot_is_taken_goes_on_the_highest_that_is_free_or_else_behind_its_own() {
    let table = Table::Snooker;
    let mut layout = frame(2, YELLOW).layout;
    layout[GREEN] = None;
    layout[1] = Some(table.spot_of(GREEN));
    layout[PINK] = Some(DVec2::new(0.0, -0.5));
    layout.spot(GREEN, table);
    assert_eq!(layout[GREEN], Some(table.spot_of(PINK)));
    layout[PINK] = None;
    layout.spot(PINK, table);
    assert!(layout[PINK].unwrap().distance(table.spot_of(PINK) + DVec2::X * 0.0526) < 1e-6);
}

#[test]
fn after_a_miss_the_balls_may_be_put_back_unless_snookers_are_needed() {
    let mut game = frame(1, YELLOW);
    game.standing.is_on_colour = true;
    let before = game.clone();
    play(&mut game, Some((BLUE, 0)), &[Hit(1), Pot(1, 0)]);
    assert_eq!(game.choices(), [Choice::PutBack, Choice::HandBack]);
    let mut handed_back = game.clone();
    assert!(handed_back.choose(Choice::HandBack) && game.choose(Choice::PutBack));
    assert_eq!((handed_back.standing.turn, handed_back.targets()), (0, vec![YELLOW]));
    assert_eq!(
        (game.layout, &game.tray, game.targets()),
        (before.layout, &before.tray, before.targets())
    );
    assert_eq!((game.standing.turn, game.standing.scores), (0, [0, 5]));

    game.standing.scores = [0, 60];
    play(&mut game, None, &[]);
    assert_eq!(game.choices(), [Choice::HandBack]);
}

#[test]
fn a_player_who_is_snookered_by_a_foul_has_a_free_ball() {
    // The blue hides one edge of the only red, or none of it.
    let fouled = |aside: f64| {
        let mut game = frame(1, YELLOW);
        game.layout[0] = Some(DVec2::new(-0.4, 0.6));
        game.layout[BLUE] = Some(DVec2::new(0.0, 0.6 + aside));
        play(&mut game, None, &[]);
        game
    };
    assert!(!fouled(0.09).standing.has_free_ball);
    let game = fouled(0.07);
    assert!(game.standing.has_free_ball && game.targets().contains(&PINK));

    let mut potted = game.clone();
    let ruling = play(&mut potted, Some((PINK, 0)), &[Hit(PINK), Pot(PINK, 0)]);
    assert_eq!(
        (ruling.points, ruling.spotted, potted.standing.is_on_colour),
        (1, vec![PINK], true)
    );
    assert_eq!(play(&mut game.clone(), Some((PINK, 0)), &[Hit(1)]).foul, Some(Foul::WrongBall(1)));

    let record = Record { events: vec![Hit(BLUE)], layout: game.layout, ..Record::default() };
    assert_eq!(game.clone().conclude(&Shot::default(), &record).foul, Some(Foul::BehindFreeBall));
    let mut handed_back = game;
    assert!(handed_back.choose(Choice::HandBack) && !handed_back.standing.has_free_ball);
}

#[test]
fn a_touching_ball_is_played_away_from_and_counts_as_hit_if_it_is_on() {
    for (touching, way, events, foul) in [
        (1, -1.0, &[][..], None),
        (1, -1.0, &[Hit(BLACK)], None),
        (1, 1.0, &[Hit(1)], Some(Foul::Push(1))),
        (BLUE, -1.0, &[Hit(BLUE), Hit(1)], None),
        (BLUE, -1.0, &[], Some(Foul::NoHit)),
    ] {
        let mut game = frame(2, YELLOW);
        game.layout[touching] = Some(game.cue_ball() + DVec2::X * 0.0525);
        assert_eq!(play_as(&mut game, Shot::default().toward(DVec2::X * way), events).foul, foul);
    }
}

#[test]
fn the_first_score_or_foul_on_the_last_black_ends_the_frame_and_a_tie_respots_it() {
    let cases: [(_, &[Event], _); 5] = [
        ([30, 36], &[Hit(BLACK), Pot(BLACK, 0)], Some(0)),
        ([30, 24], &[], Some(1)),
        ([30, 36], &[Hit(BLACK)], None),
        ([30, 37], &[Hit(BLACK), Pot(BLACK, 0)], None),
        ([30, 23], &[Hit(BLACK), Pot(0, 0)], None),
    ];
    for (scores, events, winner) in cases {
        let mut game = frame(0, BLACK);
        game.standing.scores = scores;
        play(&mut game, None, events);
        assert_eq!(game.standing.winner, winner);
        if game.standing.scores[0] == game.standing.scores[1] {
            assert_eq!(
                (game.layout[BLACK], game.standing.hand),
                (Some(game.table.spot_of(BLACK)), Some(Hand::D))
            );
        }
    }
}

fn carom() -> Game {
    let mut game = Game::new(Kind::ThreeCushion, Table::Carom, [Player::Human; 2], 1);
    game.standing.is_break = false;
    game
}

#[test]
fn a_carom_needs_three_cushions_by_the_cue_ball_before_the_second_ball() {
    let cases: [(&[Event], _); 6] = [
        (&[Hit(2), Rail(0), Rail(0), Rail(0), Hit(1)], true),
        (&[Rail(0), Rail(0), Rail(0), Hit(1), Hit(2)], true),
        (&[Rail(0), Hit(1), Rail(0), Hit(1), Rail(0), Hit(2)], true),
        (&[Hit(2), Rail(0), Rail(2), Rail(0), Hit(1), Rail(0), Hit(1)], false),
        (&[Hit(2), Rail(0), Rail(0), Rail(0), Hit(2)], false),
        (&[Hit(2), Rail(0), Rail(0), Rail(0), Hit(1), Lost(2)], false),
    ];
    for (events, scores) in cases {
        let mut game = carom();
        play(&mut game, None, events);
        assert_eq!(
            (game.standing.scores, game.cue()),
            ([scores.into(), 0], u8::from(!scores)),
            "{events:?}"
        );
        assert_eq!(game.layout.iter().count(), 3);
    }
}

#[test]
fn each_player_has_a_cue_ball_the_break_is_at_the_red_and_enough_points_win() {
    let mut game = carom();
    game.options.points = 1;
    game.rack(1);
    assert_eq!(
        (game.cue(), game.cue_ball(), game.layout[0]),
        (1, DVec2::new(-0.71, -0.1825), Some(DVec2::new(-0.71, 0.0)))
    );
    let round = |first, second| [Hit(first), Rail(1), Rail(1), Rail(1), Hit(second)];
    assert_eq!(play(&mut game.clone(), None, &round(0, 2)).foul, Some(Foul::NotAtRed));
    assert_eq!(play(&mut game, None, &round(2, 0)).next.winner, Some(1));
}

#[test]
fn a_cue_ball_that_touches_another_may_have_both_spotted() {
    let mut game = carom();
    game.layout[2] = Some(game.layout[1].unwrap() + DVec2::X * 0.0615);
    play(&mut game, None, &[]);
    assert!(game.choose(Choice::Respot));
    assert_eq!([game.layout[1], game.layout[2]], [-0.71, 0.71].map(|x| Some(DVec2::X * x)));
}

#[test]
fn the_simulator_counts_each_cushion_once_and_a_corner_twice() {
    let game = carom();
    let simulator = Simulator::standard(game.table);
    let mut rng = bevy_physics_toy::PhysicsRng::seeded(1);
    let corner = game.table.half_size() - game.table.radius() - game.cue_ball();
    for line in (0..30).map(|_| rng.direction()).chain([corner]) {
        let mut hits = 0;
        let record = simulator.watch(
            &game.layout,
            &Shot { speed: 4.0, ..Shot::default() }.toward(line),
            |solver, _, _| {
                hits +=
                    solver.world.report().impacts.iter().filter(|impact| impact.with_wall).count();
                true
            },
        );
        assert_eq!((0..3).map(|ball| record.rails(ball, ..)).sum::<usize>(), hits);
    }
}
