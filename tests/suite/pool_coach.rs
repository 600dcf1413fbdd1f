//! Hints, windows, reasons and drills.

use crate::{harness::*, pool_table::layout};
use angry_balls_pool::*;

/// The 1 is half a metre from the top right pocket, for a cut of about 30°.
fn cut() -> (Simulator, Game, Shot) {
    let mut game = Game::new(Kind::Practice, Table::SevenFoot, [Player::Human; 2], 1);
    game.clear_table();
    game.layout = layout(&[(0, DVec2::new(0.1, 0.03)), (1, DVec2::new(0.6, 0.1))]);
    let ghost = DVec2::new(0.6, 0.1) - DVec2::ONE.normalize() * 2.0 * game.table.radius();
    let shot = game.playable(
        Shot { speed: 1.8, tip: vec2(0.0, -0.1), ..default() }.toward(ghost - game.cue_ball()),
    );
    (Simulator::standard(game.table), game, shot)
}

#[test]
fn every_demonstration_meets_its_goals_and_a_plain_shot_does_not() {
    for drill in &DRILLS {
        let (simulator, game) = (Simulator::standard(drill.table), drill.game());
        let score = drill.mark(&simulator.play(&game.layout, &drill.demonstration()));
        assert!(score.as_ref().is_ok_and(|&score| score >= 90), "{}: {score:?}", drill.name);
        let tap = Shot { speed: 0.2, ..drill.demonstration() };
        assert!(drill.mark(&simulator.play(&game.layout, &tap)).is_err(), "{}", drill.name);
        assert_eq!(DRILLS.iter().filter(|other| other.name == drill.name).count(), 1);
        assert!(game.to_ron().is_ok());
    }
}

#[test]
fn a_drill_that_is_about_spin_or_a_raised_stick_needs_it() {
    for name in ["Draw", "Jump", "Massé"] {
        let drill = DRILLS.iter().find(|drill| drill.name == name).unwrap();
        let (simulator, game) = (Simulator::standard(drill.table), drill.game());
        let plain =
            game.playable(Shot { tip: Vec2::ZERO, elevation: 0.0, ..drill.demonstration() });
        assert!(drill.mark(&simulator.play(&game.layout, &plain)).is_err(), "{name}");
    }
}

/// Prints the stroke of each drill that best survives small errors.
#[test]
#[ignore = "it is a search, for when the physics or a drill has changed"]
fn find_demonstrations() {
    let find = |drill: &Drill| {
        let (simulator, game) = (Simulator::standard(drill.table), drill.game());
        let mut rng = PhysicsRng::seeded(1);
        let play = |[aim, speed, side, top, elevation]: [f32; 5]| {
            let shot =
                Shot { speed, tip: vec2(side, top), elevation, ..default() }.turned(aim.into());
            simulator.play(&game.layout, &game.playable(shot))
        };
        let has_ring = drill.goals.contains(&Goal::Ring);
        let mark = |stroke| {
            drill
                .mark(&play(stroke))
                .map_or(0.0, |score| if has_ring { f32::from(score) } else { 100.0 })
        };
        let worth = |stroke: [f32; 5]| {
            let own = mark(stroke);
            let errors =
                [[0.1, 0.0], [-0.1, 0.0], [0.25, 0.0], [-0.25, 0.0], [0.0, 0.06], [0.0, -0.06]];
            let with = |[aim, speed]: [f32; 2]| {
                mark([stroke[0] + aim, stroke[1] * (1.0 + speed), stroke[2], stroke[3], stroke[4]])
            };
            if own == 0.0 {
                0.0
            } else {
                6.0 * own + errors.map(with).iter().sum::<f32>()
                    - 20.0 * stroke[1]
                    - 60.0 * stroke[2].abs()
            }
        };
        let is_steep = drill.goals.iter().any(|goal| matches!(goal, Goal::Jump(_)));
        let has_side = is_steep
            || drill.lesson.contains("side") && !drill.lesson.contains("no side")
            || drill.lesson.contains("Side");
        let target = game.layout[if drill.table == Table::Carom { 2 } else { 1 }]
            .map_or(DVec2::X, |at| at - game.cue_ball());
        let spread = match drill.name {
            "Kick" | "Massé" => 60.0,
            _ => (0.06 / target.length()).to_degrees() as f32,
        };
        let middle = [
            target.to_angle().to_degrees() as f32,
            2.6,
            0.0,
            0.0,
            if is_steep { 50.0 } else { 0.0 },
        ];
        let ranges = [
            spread,
            2.3,
            if has_side { 0.45 } else { 0.0 },
            0.45,
            if is_steep { 25.0 } else { 0.0 },
        ];
        let mut best = (0.0, middle);
        for round in 0..16_000 {
            let (centre, scale) = if round < 9000 || best.0 == 0.0 {
                (middle, 1.0)
            } else {
                (best.1, rng.between(0.0, 0.6).powi(3))
            };
            let stroke: [f32; 5] = std::array::from_fn(|index| {
                let fineness = if index == 4 { 1.0 } else { 100.0 };
                ((centre[index] + scale * ranges[index] * rng.between(-1.0, 1.0)) * fineness)
                    .round()
                    / fineness
                    + 0.0
            });
            if stroke[2].hypot(stroke[3]) <= 0.48 && stroke[1] >= 0.3 {
                best = std::cmp::max_by(best, (worth(stroke), stroke), |a, b| a.0.total_cmp(&b.0));
            }
        }
        let stop = play(best.1).layout[0].unwrap_or_default();
        println!(
            "{}: stroke: {:?}, stops at {:.2} {:.2} worth {:.0}",
            drill.name, best.1, stop.x, stop.y, best.0
        );
    };
    let wanted = std::env::var("DRILLS").unwrap_or_default();
    let drills = Vec::from_iter(
        DRILLS.iter().filter(|drill| wanted.is_empty() || wanted.contains(drill.name)),
    );
    std::thread::scope(|scope| {
        for half in 0..2 {
            let own = drills.iter().skip(half).step_by(2);
            scope.spawn(move || own.for_each(|drill| find(drill)));
        }
    });
}

#[test]
fn the_window_holds_just_the_aims_and_speeds_that_pot_even_from_a_shot_that_misses() {
    let (simulator, game, ghost_ball) = cut();
    let pots = |shot: Shot| {
        simulator.play(&game.layout, &game.playable(shot)).pots().any(|pot| pot == (1, 2))
    };
    for shot in [ghost_ball.turned(-0.3), ghost_ball.turned(1.5)] {
        let window = simulator.pot_window(&game, &shot).unwrap();
        let [right, left] = window.turns;
        assert_eq!(
            (window.call, (right..left).contains(&0.0)),
            (Call { ball: 1, pocket: 2 }, pots(shot))
        );
        assert!((0.2..1.5).contains(&(left - right)), "{window:?}");
        for (turn, is_in) in
            [(right - 0.05, false), (right + 0.02, true), (left - 0.02, true), (left + 0.05, false)]
        {
            assert_eq!(pots(shot.turned(turn)), is_in, "{turn} in {window:?}");
        }
        let middle = shot.turned(right.midpoint(left));
        let softest = window.speeds[0];
        assert!(
            pots(Shot { speed: 1.02 * softest, ..middle })
                && !pots(Shot { speed: 0.9 * softest, ..middle })
        );
        let stop = simulator.play(&game.layout, &game.playable(middle)).layout[0].unwrap();
        assert!(window.stops.len() > 15 && window.stops.iter().any(|at| at.distance(stop) < 1e-3));
    }
    assert_eq!(simulator.pot_window(&game, &ghost_ball.turned(-70.0).toward(DVec2::NEG_Y)), None);
}

#[test]
fn a_miss_is_explained_by_its_true_cause() {
    let (simulator, mut game, ghost_ball) = cut();
    let miss =
        |game: &Game, shot: Shot| simulator.miss(game, &shot, &simulator.play(&game.layout, &shot));
    let window = simulator.pot_window(&game, &ghost_ball).unwrap();
    let good = ghost_ball.turned(window.turns[0].midpoint(window.turns[1]));
    assert_eq!(miss(&game, good), None);

    // The cut is to the left, so an aim further right is thinner. Throw always makes it thicker.
    let Some(Miss::Cut { error, throw }) = miss(&game, good.turned(-0.7)) else { panic!() };
    assert!((5.0..9.0).contains(&error) && (-4.0..-0.5).contains(&throw), "{error}, {throw}");
    let thick = miss(&game, good.turned(0.7)).unwrap().words(game.table);
    assert!(thick.contains("° too thick; throw took ") && thick.ends_with("° of that"), "{thick}");
    assert!(matches!(miss(&game, Shot { speed: 0.9, ..good }), Some(Miss::Short(0.01..0.4))));
    game.layout[5] = Some(DVec2::new(0.78, 0.31));
    assert_eq!(miss(&game, good), Some(Miss::Blocked(5)));
}

#[test]
fn a_hint_is_a_shot_that_scores_in_every_game() {
    let (_, mut nine_ball, _) = cut();
    let practice = nine_ball.clone();
    nine_ball.kind = Kind::NineBall;
    nine_ball.standing = default();
    nine_ball.layout[9] = Some(DVec2::new(-0.5, -0.2));
    let mut snooker = Game::new(Kind::SixReds, Table::Snooker, [Player::Human; 2], 1);
    snooker.standing = default();
    snooker.layout[0] = Some(DVec2::new(1.1, 0.3));
    snooker.layout[1] = Some(DVec2::new(1.5, 0.65));
    for mut game in [
        practice,
        nine_ball,
        snooker,
        Game::new(Kind::ThreeCushion, Table::Carom, [Player::Human; 2], 1),
    ] {
        let simulator = Simulator::standard(game.table);
        let Decision::Shoot { cue_ball, shot } =
            Thinking::of_hint(simulator.clone(), game.clone()).finish()
        else {
            panic!()
        };
        assert_eq!((cue_ball, shot), (game.cue_ball(), game.playable(shot)));
        let ruling = game.conclude(&shot, &simulator.play(&game.layout, &shot));
        assert!(
            ruling.foul.is_none() && (ruling.points > 0 || !ruling.potted.is_empty()),
            "{:?}",
            game.kind
        );
    }
}
