//! The address says what is on the screen, in a model of a browser's history.

use super::{Window, easy_pot};
use crate::{
    game::{
        address::{self, Change, Place},
        gallery::Gallery,
    },
    modes::pool::{
        keeping,
        library::Library,
        replay::Replay,
        session::{Phase, Session},
    },
    platform::saves,
    shell::{notice, stage::Stage},
};
use angry_balls_pool::*;
use bevy::prelude::*;
use bevy_physics_toy::{
    inspector::{Lab, Shelf},
    prelude::*,
    scene::{PhysicsScene, RunningScene},
};
use tempfile::TempDir;

struct Browser {
    window: Window,
    storage: TempDir,
    history: Vec<Place>,
    current: usize,
}

impl Browser {
    fn at(address: &str) -> Self {
        let mut browser = Self {
            window: Window(App::new()),
            storage: tempfile::tempdir().unwrap(),
            history: vec![Place { address: address.into(), seed: None }],
            current: 0,
        };
        browser.reload();
        browser
    }

    fn reload(&mut self) {
        self.window = Window(Window::app());
        self.window.0.insert_resource(Library::new(saves::stores_in(self.storage.path())));
        self.window
            .0
            .add_plugins(PhysicsInspectorPlugin)
            .insert_resource(Shelf::new(self.storage.path().join("lab")));
        self.go(0);
    }

    fn go(&mut self, steps: isize) {
        self.current = self.current.checked_add_signed(steps).unwrap();
        address::visit(self.window.0.world_mut(), &self.history[self.current]);
        self.act(|window| window.run(3));
    }

    fn add(&mut self, place: Place) {
        self.current += 1;
        self.history.truncate(self.current);
        self.history.push(place);
    }

    fn type_in(&mut self, address: &str) {
        self.add(Place { address: address.into(), seed: None });
        self.go(0);
    }

    fn act(&mut self, action: impl FnOnce(&mut Window)) {
        action(&mut self.window);
        match address::change(self.window.0.world_mut()) {
            Some(Change::Add(place)) => self.add(place),
            Some(Change::Correct(place)) => self.history[self.current] = place,
            None => {}
        }
    }

    fn address(&self) -> &str {
        &self.history[self.current].address
    }

    fn title(&self) -> &str {
        self.window.0.world().resource::<RunningScene>().scene().title()
    }
}

#[test]
fn back_and_forward_go_through_the_screens_that_were_shown() {
    let mut browser = Browser::at("");
    let game = browser.window.game();
    for name in ["gallery", "cradle", "gravity"] {
        browser.act(|window| window.go_to(name));
    }
    let addresses = Vec::from_iter(browser.history.iter().map(|place| &place.address));
    assert_eq!(
        addresses,
        ["v=1&scene=8-ball", "v=1&scene=gallery", "v=1&scene=cradle", "v=1&scene=gravity"]
    );
    browser.go(-2);
    assert!(browser.window.0.world().resource::<Gallery>().open);
    browser.go(-1);
    assert!(!browser.window.0.world().resource::<Gallery>().open);
    assert_eq!(browser.window.game(), game);
    browser.go(3);
    assert_eq!((browser.title(), browser.history.len()), ("Gravity", 4));
}

#[test]
fn a_reload_shows_what_the_address_named() {
    let mut browser = Browser::at("#scene=gravity");
    browser.type_in("#scene=practice");
    browser.reload();
    assert_eq!(
        (browser.window.game().kind, browser.address()),
        (Kind::Practice, "v=1&scene=practice")
    );
    browser.act(|window| window.go_to("gallery"));
    browser.reload();
    assert!(browser.window.0.world().resource::<Gallery>().open);
}

#[test]
fn back_returns_from_a_new_game_to_the_old_one_even_after_a_reload() {
    let mut browser = Browser::at("");
    browser.act(|window| window.open(easy_pot(Kind::EightBall, Player::Human)));
    browser.act(Window::shoot);
    let old = browser.window.game();
    browser.act(|window| window.open(old.next(7)));
    browser.reload();
    assert_eq!(browser.window.game().shots, 0);
    browser.go(-1);
    assert_eq!(browser.window.game(), old);
}

#[test]
fn an_odd_address_opens_its_scene_or_gets_a_message() {
    for (address, scene) in [("#galton", "galton"), ("#scene%3Dcradle", "cradle")] {
        assert_eq!(Browser::at(address).address(), format!("v=1&scene={scene}"));
    }
    for address in ["#scene", "#v=1&sce"] {
        let browser = Browser::at(address);
        assert!(notice::text(browser.window.0.world()).contains("names no scene"), "{address}");
    }
}

#[test]
fn a_bad_address_gets_a_message_and_is_put_right() {
    let mut browser = Browser::at("#scene=galtn");
    assert!(notice::text(browser.window.0.world()).contains("did you mean `galton`"));
    assert_eq!(browser.address(), "v=1&scene=8-ball");
    browser.type_in("#scene=gravity");
    browser.type_in("#v=9&scene=pi");
    assert!(notice::text(browser.window.0.world()).contains("version 9"));
    assert_eq!((browser.title(), browser.address()), ("Gravity", "v=1&scene=gravity"));
}

#[test]
fn a_scene_from_a_file_has_a_place_in_the_history_until_a_reload() {
    let mut browser = Browser::at("#scene=gravity");
    browser.act(|window| {
        let scene: PhysicsScene = "(title: \"Mine\")".parse().unwrap();
        scene.open(window.0.world_mut()).unwrap();
    });
    browser.go(-1);
    assert_eq!(browser.window.0.world().resource::<Stage>().built_in, Some(2));
    browser.go(1);
    assert_eq!((browser.title(), browser.address()), ("Mine", "v=1&scene=my-file"));
    browser.reload();
    assert!(notice::text(browser.window.0.world()).contains("Drop the file here again"));
}

#[test]
fn a_friends_shot_says_so_and_nobody_plays_over_it_or_loses_a_game_to_it() {
    let mut browser = Browser::at("");
    browser.act(|window| window.open(easy_pot(Kind::EightBall, Player::Human)));
    let own = browser.window.game();
    let mut theirs = easy_pot(Kind::EightBall, Player::Computer(Level::Easy));
    theirs.seed = 7;
    let miss = Shot { direction: Dir2::NEG_Y, speed: 0.3, ..default() };
    let link = Link::Shot(Box::new(angry_balls_pool::SharedShot {
        game: theirs,
        shot: miss,
        stops: None,
    }))
    .to_string();

    browser.type_in(&link);
    assert_eq!(
        browser.window.session().commentary(),
        "An earlier release made this link, so the shot may end differently now. \
         This is a friend's shot, from a link."
    );
    browser.act(|window| window.run_until(|world| world.resource::<Session>().game.shots == 1));
    let after = browser.window.game();
    assert_eq!(after.player(), Player::Computer(Level::Easy));
    browser.act(|window| window.run(1500));
    let session = browser.window.session().clone();
    assert!(matches!(session.phase, Phase::Aiming) && session.game == after);
    assert_eq!(
        session.commentary(),
        "Foul by your friend: no ball was hit. \
         An earlier release made this link, so the shot may end differently now. \
         That was a friend's shot. Watch it again, or play on."
    );
    assert!(browser.window.0.world().resource::<Replay>().is_ready());
    assert_eq!(browser.address(), link);

    browser.act(|window| {
        keeping::play_on(window.0.world_mut());
        window.run_until(|world| world.resource::<Session>().game.shots == 2);
    });
    let played_on = browser.window.game();
    browser.reload();
    assert_eq!(
        (browser.window.game().shots, browser.address()),
        (played_on.shots, "v=1&scene=8-ball")
    );
    browser.go(-2);
    assert_eq!(browser.window.game(), own);
}

#[test]
fn the_lab_opens_paused_by_name_or_link_and_closes_for_any_other_screen() {
    let link = "(title: \"Sent\")".parse::<PhysicsScene>().unwrap().to_link().unwrap();
    let mut browser = Browser::at("#scene=slope");
    let stops = [
        (&*link, "Sent", true),
        ("#scene=gravity", "Gravity", false),
        ("#scene=lab", "My experiment", true),
        ("#scene=angry-balls", "Angry Balls", false),
        ("#scene=range", "Range against angle", true),
    ];
    for (address, title, is_lab) in stops {
        browser.type_in(address);
        let world = browser.window.0.world();
        assert_eq!((browser.title(), Lab::is_open(world)), (title, is_lab));
        assert_eq!(world.resource::<PhysicsClock>().is_paused(), is_lab, "{address}");
        assert!(browser.address().ends_with(&address[1..]), "{}", browser.address());
    }
    for address in ["#scene=8-ball", "#scene=drill-1", "#scene=slingshot-1"] {
        browser.type_in("#scene=range");
        browser.type_in(address);
        let world = browser.window.0.world();
        assert!(!Lab::is_open(world) && !world.resource::<PhysicsClock>().is_paused(), "{address}");
    }
    browser.go(1 - browser.current as isize);
    assert_eq!(browser.title(), "Sent");
}
