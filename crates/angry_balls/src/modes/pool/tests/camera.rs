//! The view down the cue, and the top view's zoom.

use super::{Window, easy_pot, screen::Screen};
use crate::{
    modes::pool::{
        camera::{Eye, Rig},
        furniture,
        looks::Looks,
        requests::Request,
        session::{Phase, Session},
    },
    shell::{stage::Stage, view::View},
};
use angry_balls_pool::*;
use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_egui::egui::Key;
use bevy_physics_toy::{
    inspector::{Gesture, Inspector},
    prelude::*,
};

impl Window {
    /// At 64 frames a second, with the camera settled.
    fn behind_the_cue(game: Game) -> Self {
        let mut window = Self::showing(game);
        window.0.insert_resource(TimeUpdateStrategy::FixedTimesteps(8));
        window.0.world_mut().resource_mut::<PhysicsClock>().set_speed(1.0);
        window.0.world_mut().resource_mut::<Inspector>().open = false;
        window.0.world_mut().resource_mut::<Rig>().switch();
        window.run(150);
        let rig = window.0.world().resource::<Rig>();
        assert!(!rig.is_above(), "{:?}", rig.obstacle);
        window
    }

    fn view(&self) -> View {
        *self.0.world().resource()
    }

    fn eye(&self) -> Eye {
        self.0.world().resource::<Rig>().eye(self.view())
    }

    fn pixel_of(&self, point: Vec2) -> Vec2 {
        self.eye().to_pixel(point.extend(Table::SevenFoot.radius() as f32)).unwrap()
    }

    fn drag_pixels(&mut self, from: Vec2, to: Vec2) {
        self.drag(self.view().to_world(from), self.view().to_world(to));
    }
}

#[test]
fn from_above_the_eye_agrees_with_the_2d_camera_however_that_is_turned() {
    for is_turned in [false, true] {
        let view = View { is_turned, focus: vec2(0.1, -0.2), ..default() };
        let point = vec2(0.7, 0.3);
        let pixel = Rig::default().eye(view).to_pixel(point.extend(0.05)).unwrap();
        assert!(pixel.distance(view.to_pixel(point)) < 1e-3);
    }
}

#[test]
fn numbers_turn_upright_on_a_screen_of_either_shape() {
    for size in [[1280.0, 800.0], [390.0, 800.0]] {
        let mut screen = Screen::new(size, easy_pot(Kind::EightBall, Player::Human));
        screen.0.run_steps(40);
        let top = screen.world().resource::<Looks>().0[8].rotation * Vec3::Y;
        let view = *screen.world().resource::<View>();
        let on_screen = view.to_pixel(top.xy()) - view.to_pixel(Vec2::ZERO);
        assert!(on_screen.normalize().distance(Vec2::NEG_Y) < 1e-3, "{size:?}: {on_screen}");
    }
}

#[test]
fn behind_the_cue_a_click_aims_a_drag_turns_and_a_pull_shoots() {
    let mut window = Window::behind_the_cue(easy_pot(Kind::NineBall, Player::Human));
    let cue_ball = window.game().cue_ball().as_vec2();
    let ball = window.pixel_of(cue_ball);
    assert!((ball.x - 400.0).abs() < 0.5 && (330.0..480.0).contains(&ball.y), "{ball}");

    let goal = cue_ball + vec2(0.3, 0.1);
    let pixel = window.pixel_of(goal);
    window.drag_pixels(pixel, pixel);
    assert!(window.session().shot.direction.angle_to(goal - cue_ball).abs() < 1e-3);

    window.run(150);
    let before = window.session().shot.direction;
    window.drag_pixels(vec2(250.0, 400.0), vec2(300.0, 400.0));
    assert!((before.angle_to(*window.session().shot.direction).to_degrees() + 5.0).abs() < 0.01);

    window.run(150);
    window.drag_pixels(vec2(400.0, 500.0), vec2(400.0, 560.0));
    assert!(!window.session().is_aiming() && window.session().shot.speed > 3.0);
}

#[test]
fn behind_the_cue_a_ball_in_hand_goes_where_it_is_dragged() {
    let mut game = easy_pot(Kind::NineBall, Player::Human);
    game.standing.hand = Some(Hand::Anywhere);
    let from = game.cue_ball().as_vec2();
    let mut window = Window::behind_the_cue(game);
    let to = from + vec2(0.15, -0.05);
    window.drag_pixels(window.pixel_of(from), window.pixel_of(to));
    assert!(window.game().cue_ball().as_vec2().distance(to) < 2e-3);
}

#[test]
fn the_camera_follows_a_break_with_no_jump_and_keeps_the_balls_in_sight() {
    let mut window =
        Window::behind_the_cue(Game::new(Kind::EightBall, Table::SevenFoot, [Player::Human; 2], 1));
    window.send(Request::Shoot);
    let (mut last, mut last_step) = (window.pixel_of(Vec2::ZERO), Vec2::ZERO);
    let (mut frames_in_sight, mut frames) = (0, 0);
    for _ in 0..900 {
        window.run(1);
        let step = window.pixel_of(Vec2::ZERO) - last;
        assert!(step.distance(last_step) < 3.0, "{step} after {last_step}");
        (last, last_step) = (last + step, step);
        if matches!(window.session().phase, Phase::Rolling(..)) {
            let mut balls = window
                .0
                .world()
                .resource::<Looks>()
                .0
                .into_iter()
                .filter(|look| !look.is_in_tray());
            frames += 1;
            frames_in_sight += i32::from(
                balls.all(|look| window.view().space.contains(window.pixel_of(look.centre))),
            );
        }
    }
    assert!(frames > 200 && frames_in_sight > frames * 9 / 10, "{frames_in_sight} of {frames}");
}

#[test]
fn a_second_finger_takes_back_the_first_one_s_aim() {
    let mut window = Window::showing(easy_pot(Kind::NineBall, Player::Human));
    let shot = window.session().shot;
    window.send(Gesture::Press { at: vec2(0.0, 0.3), secondary: false });
    assert_ne!(window.session().shot, shot);
    window.send(Gesture::Cancel);
    window.send(Gesture::Move { to: Vec2::ZERO });
    assert_eq!(window.session().shot, shot);
}

#[test]
fn a_key_switches_the_view_and_the_inspector_brings_it_back() {
    let mut screen = Screen::desktop();
    screen.world().insert_resource(TimeUpdateStrategy::FixedTimesteps(64));
    for (key, is_above) in [(Key::B, false), (Key::I, true), (Key::I, false), (Key::B, true)] {
        screen.press(key);
        screen.0.run_steps(8);
        assert_eq!(screen.world().resource::<Rig>().is_above(), is_above, "{key:?}");
    }
}

#[test]
fn the_zoom_closes_in_on_the_ball_that_is_aimed_at_until_the_shot() {
    let mut screen = Screen::desktop();
    screen.world().insert_resource(TimeUpdateStrategy::FixedTimesteps(64));
    screen.0.state_mut().wait_for_guide();
    screen.click("Zoom");
    screen.0.run_steps(8);
    let (whole, shown) =
        (furniture::view(Table::SevenFoot), screen.world().resource::<Stage>().view);
    assert!(
        shown.width() < whole.width() / 3.0
            && shown.contains(screen.game().layout[1].unwrap().as_vec2())
    );
    screen.press(Key::Space);
    screen.0.run_steps(8);
    assert!((screen.world().resource::<Stage>().view.size() - whole.size()).length() < 1e-5);
    assert!(screen.world().resource::<Session>().game_after_shot().shots == 1);
}
