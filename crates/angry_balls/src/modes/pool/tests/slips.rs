//! Only a deliberate pull of the stick is a shot.

use super::{Window, mid_game};
use crate::shell::view::View;
use angry_balls_pool::*;
use bevy::{math::DVec2, prelude::*};
use bevy_physics_toy::inspector::Gesture;

/// Metres to a pixel, on a desktop and on a small phone.
const PIXELS: [f32; 2] = [0.002, 0.006];

/// The stick points along +x from the origin, and the 9 lies beside it.
const BESIDE: Vec2 = vec2(-0.3, 0.05);
const ON_STICK: Vec2 = vec2(-0.45, 0.0);

fn aiming(kind: Kind, pixel: f32) -> Window {
    let balls = [(0, DVec2::ZERO), (1, DVec2::X * 0.2), (8, DVec2::splat(0.4)), (9, BESIDE.into())];
    let mut window = Window::showing(mid_game(kind, Player::Human, &balls));
    window.0.world_mut().resource_mut::<View>().lengths_per_pixel = pixel;
    window
}

#[test]
fn a_slip_on_the_cue_ball_or_the_stick_does_nothing() {
    for (kind, pixel) in [Kind::EightBall, Kind::Practice]
        .into_iter()
        .flat_map(|kind| PIXELS.map(|pixel| (kind, pixel)))
    {
        let mut window = aiming(kind, pixel);
        let (game, shot) = (window.game(), window.session().shot);
        for from in [Vec2::ZERO, ON_STICK] {
            for way in [Vec2::NEG_X, Vec2::X, Vec2::Y] {
                window.drag(from, from + way * 4.0 * pixel);
                assert!(window.session().awaits_human());
                assert_eq!((window.game(), window.session().shot), (game.clone(), shot));
            }
        }
    }
}

#[test]
fn a_click_on_a_ball_beside_the_stick_aims_at_it_and_moves_nothing() {
    for (kind, pixel) in [Kind::EightBall, Kind::Practice]
        .into_iter()
        .flat_map(|kind| PIXELS.map(|pixel| (kind, pixel)))
    {
        let mut window = aiming(kind, pixel);
        let game = window.game();
        let near_edge = BESIDE - Vec2::Y * 0.025;
        window.drag(near_edge, near_edge);
        assert!(window.session().shot.direction.angle_to(near_edge).abs() < 1e-6);
        assert_eq!(window.game(), game);
    }
}

#[test]
fn pulling_the_stick_further_back_is_a_harder_shot_and_pushing_it_first_a_softer_one() {
    for pixel in PIXELS {
        let mut window =
            Window::showing(Game::new(Kind::EightBall, Table::SevenFoot, [Player::Human; 2], 1));
        window.0.world_mut().resource_mut::<View>().lengths_per_pixel = pixel;
        let back = -*window.session().shot.direction;
        let grip = window.game().cue_ball().as_vec2() + back * 0.4;
        window.drag(grip, grip + back * 20.0 * pixel);
        assert!(!window.session().is_aiming());
        assert!(
            (9.3..11.0).contains(&window.session().shot.speed),
            "{}",
            window.session().shot.speed
        );

        let mut window = aiming(Kind::EightBall, pixel);
        window.send(Gesture::Press { at: ON_STICK, secondary: false });
        window.send(Gesture::Move { to: ON_STICK + Vec2::X * 70.0 * pixel });
        window.send(Gesture::Release { at: ON_STICK + Vec2::X * 45.0 * pixel });
        assert!(!window.session().is_aiming());
        assert!(
            (0.2..0.5).contains(&window.session().shot.speed),
            "{}",
            window.session().shot.speed
        );
    }
}

#[test]
fn a_pull_that_is_taken_back_is_no_shot_and_leaves_the_speed() {
    let endings = [
        Gesture::Cancel,
        Gesture::Release { at: ON_STICK },
        Gesture::Release { at: ON_STICK + Vec2::X * 0.2 },
        Gesture::Press { at: ON_STICK, secondary: true },
    ];
    for ending in endings {
        let mut window = aiming(Kind::EightBall, PIXELS[0]);
        let far_back = ON_STICK - Vec2::X * 0.2;
        window.send(Gesture::Press { at: ON_STICK, secondary: false });
        window.send(Gesture::Move { to: far_back });
        assert!(window.session().shot.speed > 8.0);
        window.send(ending);
        window.send(Gesture::Release { at: far_back });
        assert!(window.session().awaits_human());
        assert_eq!(window.session().shot.speed, 2.0);
    }
}

#[test]
fn dragging_the_stick_sideways_turns_it_and_does_not_shoot() {
    let mut window = aiming(Kind::EightBall, PIXELS[0]);
    let to = ON_STICK + vec2(-0.05, -0.3);
    window.drag(ON_STICK, to);
    assert!(window.session().awaits_human());
    assert!(window.session().shot.direction.angle_to(-to).abs() < 1e-5);
}
