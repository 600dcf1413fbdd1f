//! Works the bars and the menus as a player does, by their labels and keys.

use super::{Window, easy_pot};
use crate::{
    common::scenes,
    game::hud,
    modes::pool::{furniture, library::Library, session::Session},
    shell::view::View,
};
use angry_balls_pool::*;
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, accesskit::Role};
use bevy_physics_toy::{
    inspector::{Inspector, Tab},
    prelude::*,
    scene::RunningScene,
};
use egui_kittest::{Harness, kittest::Queryable};

pub struct Screen(pub Harness<'static, Window>);

impl Screen {
    pub fn new(size: [f32; 2], game: Game) -> Self {
        let mut window = Window(Window::app());
        window.open(game);
        let frame = |ui: &mut egui::Ui, window: &mut Window| {
            hud::show(ui.ctx(), window.0.world_mut());
            window.0.update();
        };
        let mut screen = Self(Harness::builder().with_size(size).build_ui_state(frame, window));
        screen.0.run_steps(3);
        screen
    }

    pub fn desktop() -> Self {
        Self::new([1280.0, 800.0], easy_pot(Kind::EightBall, Player::Human))
    }

    pub fn world(&mut self) -> &mut World {
        self.0.state_mut().0.world_mut()
    }

    pub fn game(&mut self) -> Game {
        self.0.state_mut().game()
    }

    /// A button's label ends with its key.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let is_it = |text: String| text == label || text.starts_with(&format!("{label} "));
        let mut buttons = self
            .0
            .query_all_by(|node| node.role() == Role::Button && node.label().is_some_and(is_it));
        buttons.next().expect(label).click();
        drop(buttons);
        self.0.run_steps(4);
    }

    pub fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run_steps(4);
    }

    pub fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    fn balls(&mut self) -> usize {
        self.world().query::<&Ball>().iter(self.world()).count()
    }
}

#[test]
fn a_new_game_leaves_the_old_one_in_the_list() {
    let mut screen = Screen::desktop();
    let old = screen.game();
    screen.press(Key::O);
    screen.click("Start a new game");
    assert_ne!(screen.game(), old);
    screen.press(Key::O);
    assert!(screen.shows("8-ball with a friend: 0 shots, 12 down"));
    screen.click("Resume");
    assert_eq!(screen.game(), old);
}

#[test]
fn a_save_can_be_deleted_and_the_delete_undone() {
    let mut screen = Screen::desktop();
    screen.press(Key::O);
    for (button, saves) in [("Save", 1), ("Delete", 0), ("Undo the last delete", 1)] {
        screen.click(button);
        assert_eq!(screen.world().resource::<Library>().saved().len(), saves);
    }
}

#[test]
fn the_classic_set_up_outlasts_its_own_tab_other_tabs_and_a_reset() {
    let mut screen = Screen::desktop();
    screen.click("Classic");
    let fresh = screen.balls();
    screen.press(Key::A);
    for tabs in [&["Classic"][..], &["Pool", "Classic"], &["Gallery", "Gravity", "Classic"]] {
        tabs.iter().for_each(|tab| screen.click(tab));
        assert_eq!(screen.balls(), fresh + 1, "{tabs:?}");
    }
    screen.press(Key::R);
    screen.press(Key::R);
    screen.click("Pool");
    screen.click("Classic");
    assert_eq!(screen.balls(), fresh);
    screen.click("As I left it");
    assert_eq!(screen.balls(), fresh + 1);
}

#[test]
fn the_inspectors_own_reset_has_a_way_back_too() {
    let mut screen = Screen::desktop();
    screen.click("Classic");
    let fresh = screen.balls();
    screen.press(Key::A);
    screen.world().resource_mut::<Inspector>().tab = Tab::Scene;
    screen.0.drag_at(egui::pos2(1200.0, 300.0));
    screen.0.run_steps(2);
    screen.0.drop_at(egui::pos2(1200.0, 300.0));
    screen.0.run_steps(2);
    RunningScene::restart(screen.world());
    screen.0.run_steps(2);
    assert_eq!(screen.balls(), fresh);
    screen.click("As I left it");
    assert_eq!(screen.balls(), fresh + 1);
}

#[test]
fn a_sketch_that_was_changed_starts_afresh_and_offers_the_way_back() {
    let mut screen = Screen::desktop();
    screen.click("Gravity");
    screen.click("Fireworks");
    screen.click("Gravity");
    assert!(!screen.shows("As I left it"));
    screen.click("Pause");
    screen.world().insert_resource(Gravity(Vec2::X));
    screen.click("Pool");
    screen.click("Gravity");
    assert_ne!(screen.world().resource::<Gravity>().0, Vec2::X);
    screen.click("As I left it");
    assert_eq!(screen.world().resource::<Gravity>().0, Vec2::X);
}

#[test]
fn pool_starts_with_the_inspector_folded_and_a_sketch_with_it_open() {
    let mut screen = Screen::desktop();
    assert!(!screen.world().resource::<Inspector>().open);
    assert!(screen.shows("Pull the stick back and let go to shoot"));
    screen.click("Gravity");
    assert!(screen.world().resource::<Inspector>().open);
}

#[test]
fn on_a_phone_the_table_fills_the_screen_and_every_button_fits_a_finger() {
    let upright = [[375.0, 553.0], [320.0, 454.0], [390.0, 844.0]];
    for size in upright.into_iter().flat_map(|[width, height]| [[width, height], [height, width]]) {
        let mut game = easy_pot(Kind::NineBall, Player::Human);
        game.standing.may_push_out = true;
        let mut screen = Screen::new(size, game);
        let room = screen.world().resource::<View>().space.size();
        let table = furniture::view(Table::SevenFoot).size();
        let scale = (room.max_element() / table.x).min(room.min_element() / table.y);
        let share = table.element_product() * scale * scale / (size[0] * size[1]);
        assert!(share > 0.58, "{size:?}: {share}");

        for opener in [None, Some("☰"), Some("New game, saves…")] {
            opener.inspect(|label| screen.click(label));
            for button in screen.0.get_all_by_role(Role::Button) {
                let rect = button.rect();
                let fits =
                    rect.size().min_elem() >= 39.5 && rect.left() >= 0.0 && rect.right() <= size[0];
                assert!(fits, "{size:?}: {button:?} at {rect:?}");
            }
        }
    }
}

#[test]
fn on_a_phone_the_buttons_shoot_and_the_keys_still_work() {
    let mut screen = Screen::new([320.0, 454.0], easy_pot(Kind::Practice, Player::Human));
    screen.click("Shoot");
    assert!(!screen.world().resource::<Session>().is_aiming());
    screen.press(Key::U);
    assert!(screen.world().resource::<Session>().is_aiming());
    screen.click("☰");
    screen.0.get_by_label("Gravity").scroll_to_me();
    screen.0.run_steps(8);
    screen.click("Gravity");
    assert!(!screen.world().contains_resource::<Session>());
}

#[test]
fn a_sketch_shows_its_description_and_its_hint_on_any_screen() {
    for size in [[1280.0, 800.0], [320.0, 454.0]] {
        let mut screen = Screen::new(size, easy_pot(Kind::Practice, Player::Human));
        for name in ["gravity", "cradle", "weights"] {
            screen.0.state_mut().go_to(name);
            screen.0.run_steps(2);
            let scene = scenes::load(scenes::built_in_index(name.as_ref()).unwrap()).unwrap();
            for words in [scene.description(), &scene.show().hint] {
                let rect = screen.0.get_by_label(words).rect();
                assert!(screen.0.ctx.viewport_rect().contains_rect(rect), "{name}: {rect:?}");
            }
        }
    }
}
