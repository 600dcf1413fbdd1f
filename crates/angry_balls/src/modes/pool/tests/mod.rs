//! Plays pool in a headless app.

mod address;
mod camera;
mod coach;
mod friend;
mod games;
mod keeping;
mod screen;
mod slips;

use super::{
    furniture,
    guide::Guide,
    keeping::open,
    library::Library,
    looks::Looks,
    replay::Replay,
    requests::Request,
    session::{Phase, Session},
};
use crate::{
    game::{
        gallery, hud,
        links::{self, Destination},
    },
    modes,
    platform::saves,
    shell::{
        notice,
        sound::{Sound, Voice},
        stage::{self, Stage},
        view::View,
    },
};
use angry_balls_pool::*;
use bevy::{math::DVec2, prelude::*, state::app::StatesPlugin, time::TimeUpdateStrategy};
use bevy_physics_toy::{inspector::Gesture, prelude::*};
use std::path::Path;

/// After the break, with the 8 and a stripe at one end, and the 1 in line for the top right pocket.
fn easy_pot(kind: Kind, opponent: Player) -> Game {
    let pocket = Table::SevenFoot.pockets()[2];
    let balls = [
        (0, pocket.mouth - 0.5 * pocket.inward),
        (1, pocket.mouth - 0.2 * pocket.inward),
        (8, DVec2::new(-0.7, 0.2)),
        (9, DVec2::new(-0.7, -0.2)),
    ];
    mid_game(kind, opponent, &balls)
}

/// With every other ball in the tray.
fn mid_game(kind: Kind, opponent: Player, balls: &[(u8, DVec2)]) -> Game {
    let mut game = Game::new(kind, Table::SevenFoot, [Player::Human, opponent], 1);
    let racked = std::mem::take(&mut game.layout);
    for &(ball, centre) in balls {
        game.layout[ball] = Some(centre);
    }
    game.tray =
        racked.iter().map(|(ball, _)| ball).filter(|&ball| game.layout[ball].is_none()).collect();
    game.standing = Standing::default();
    game
}

pub struct Window(App);

impl Window {
    /// With nothing open yet.
    fn app() -> App {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            StatesPlugin,
            PhysicsToyPlugin::default(),
            (stage::plugin, gallery::plugin, notice::plugin, hud::plugin),
            modes::plugin,
        ))
        .add_message::<Gesture>()
        .init_resource::<View>()
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.world_mut().resource_mut::<PhysicsClock>().set_speed(16.0);
        app
    }

    fn showing(game: Game) -> Self {
        let mut app = Self::app();
        open(app.world_mut(), game);
        app.update();
        Self(app)
    }

    /// As the program starts, with its games in this folder.
    fn starting_in(folder: &Path) -> Self {
        let mut app = Self::app();
        app.insert_resource(Library::new(saves::stores_in(folder)));
        let mut window = Self(app);
        window.go_to(links::POOL);
        window
    }

    fn with_easy_pot(kind: Kind, opponent: Player) -> Self {
        let mut game = easy_pot(kind, opponent);
        game.tray.clear();
        Self::showing(game)
    }

    fn open(&mut self, game: Game) {
        open(self.0.world_mut(), game);
        self.run(3);
    }

    fn go_to(&mut self, name: &str) {
        Destination::named(name).unwrap().open(self.0.world_mut());
        self.run(3);
    }

    fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.0.update());
    }

    fn game(&mut self) -> Game {
        self.session().game.clone()
    }

    fn session(&mut self) -> Mut<'_, Session> {
        self.0.world_mut().resource_mut()
    }

    fn send(&mut self, message: impl Message) {
        self.0.world_mut().write_message(message);
        self.0.update();
    }

    fn drag(&mut self, from: Vec2, to: Vec2) {
        self.send(Gesture::Press { at: from, secondary: false });
        self.send(Gesture::Move { to });
        self.send(Gesture::Release { at: to });
    }

    #[track_caller]
    fn run_until(&mut self, is_done: impl Fn(&World) -> bool) {
        let updates = (0..200_000).take_while(|_| {
            self.0.update();
            !is_done(self.0.world())
        });
        assert!(updates.count() < 200_000, "it never happened");
    }

    fn wait_for_guide(&mut self) {
        self.0.insert_resource(Guide::default());
        self.run_until(|world| world.resource::<Guide>().outlook.is_some());
    }

    fn finish_shot(&mut self) {
        assert!(!matches!(self.session().phase, Phase::Aiming));
        self.run_until(|world| matches!(world.resource::<Session>().phase, Phase::Aiming));
    }

    fn shoot(&mut self) {
        self.send(Request::Shoot);
        self.finish_shot();
    }
}

#[test]
fn the_guide_shows_where_every_ball_will_stop_with_any_spin() {
    let mut window =
        Window::showing(Game::new(Kind::Practice, Table::NineFoot, [Player::Human; 2], 3));
    for tip in [vec2(0.05, 0.0), vec2(0.4, -0.3), vec2(-0.45, 0.2)] {
        window.session().shot.tip = tip;
        window.wait_for_guide();
        let paths = window.0.world().resource::<Guide>().outlook.as_ref().unwrap().paths.clone();
        window.shoot();
        for (number, centre) in
            window.session().game.layout.iter().filter(|&(number, _)| number != CUE_BALL)
        {
            assert_eq!(paths[usize::from(number)].last(), Some(&centre.as_vec2().extend(0.0)));
        }
    }
}

#[test]
fn pulling_the_stick_back_shoots_and_an_obvious_shot_calls_itself() {
    let mut window = Window::with_easy_pot(Kind::EightBall, Player::Human);
    let (cue_ball, back) = (window.session().game.cue_ball().as_vec2(), -Vec2::ONE.normalize());
    window.drag(cue_ball + Vec2::Y * 0.2, cue_ball - back * 0.2);
    window.drag(cue_ball + back * 0.2, cue_ball + back * 0.195);
    assert!(window.session().awaits_human() && window.session().shot.speed == 2.0);
    window.session().shot.tip = vec2(0.0, -0.3);
    window.drag(cue_ball + back * 0.2, cue_ball + back * 0.25);
    window.finish_shot();
    let session = window.session();
    assert_eq!(session.news.0, "Player 1 potted the 1. Player 1 took the solids. ");
    assert_eq!(session.task(), "Player 1's turn: hit the 8 first.");
}

#[test]
fn a_click_on_a_pocket_changes_the_call() {
    let mut window = Window::with_easy_pot(Kind::EightBall, Player::Human);
    let hole = Table::SevenFoot.pockets()[1].hole.as_vec2();
    window.drag(hole, hole);
    window.session().shot.tip = vec2(0.0, -0.3);
    window.shoot();
    assert_eq!(window.session().news.0, "Player 1 potted the 1. The call was the 1, top middle. ");
    assert_eq!(window.session().game.standing.turn, 1);
}

#[test]
fn after_a_scratch_the_cue_ball_is_still_and_in_hand_and_no_other_is() {
    let mut window = Window::with_easy_pot(Kind::EightBall, Player::Human);
    window.session().shot.tip = vec2(0.0, 0.45);
    window.shoot();
    assert!(window.session().news.0.contains("Foul by Player 1: the cue ball was potted"));
    let (cue_ball, at) =
        (window.session().pieces.balls[0], window.session().game.cue_ball().as_vec2());
    assert_eq!(Totals::of(window.0.world(), [cue_ball]).energy(), 0.0);
    window.drag(at, vec2(-0.7, 0.21));
    window.drag(vec2(-0.7, -0.2), Vec2::ZERO);
    let layout = window.session().game.layout;
    assert!(
        layout[0].unwrap().distance(DVec2::new(-0.7, 0.2 + 2.0 * Table::SevenFoot.radius())) < 2e-4
    );
    assert_eq!(layout[9], Some(DVec2::new(-0.7, -0.2)));
}

#[test]
fn practice_moves_any_ball_to_and_from_the_tray_and_undoes_a_shot() {
    let mut window = Window::with_easy_pot(Kind::Practice, Player::Human);
    window.drag(vec2(-0.7, 0.2), vec2(0.0, -2.0));
    assert_eq!(window.session().game.tray, [8]);
    window.drag(furniture::tray_slot(Table::SevenFoot, 0), Vec2::ZERO);
    let before = window.session().game.clone();
    assert_eq!((before.layout[8], before.tray.len()), (Some(DVec2::ZERO), 0));
    window.shoot();
    assert_eq!(window.session().game.tray, [1]);
    window.send(Request::Undo);
    window.0.update();
    assert_eq!(window.session().game, before);
}

#[test]
fn a_replay_shows_the_shot_with_its_sounds_and_changes_nothing() {
    let mut window = Window::with_easy_pot(Kind::Practice, Player::Human);
    let before = window.0.world().resource::<Looks>().0[1];
    window.shoot();
    let game = window.session().game.clone();
    let mut cursor = window.0.world().resource::<Messages<Sound>>().get_cursor_current();
    let (mut seen, mut heard) = (Vec::new(), Vec::new());
    window.0.world_mut().resource_mut::<Replay>().toggle(4.0);
    while let Some(looks) = window.0.world().resource::<Replay>().showing() {
        seen.push(looks.0[1]);
        window.0.update();
        heard.extend(cursor.read(window.0.world().resource()).map(|sound| sound.voice));
    }
    assert!(
        seen[0] == before
            && seen
                .iter()
                .any(|it| it.rotation != before.rotation && (0.1..0.9).contains(&it.sunk))
    );
    assert!(
        heard.starts_with(&[Voice::Cue, Voice::Ball]) && heard.contains(&Voice::Pocket),
        "{heard:?}"
    );
    assert_eq!(window.session().game, game);
}

#[test]
fn the_computer_plays_in_the_window_as_it_does_without_one_and_the_winner_gets_fireworks() {
    let mut game =
        Game::new(Kind::NineBall, Table::SevenFoot, [Player::Computer(Level::Medium); 2], 5);
    (1..7).for_each(|ball| game.layout[ball] = None);
    let mut window = Window::showing(game.clone());
    window.0.insert_resource(TimeUpdateStrategy::FixedTimesteps(16));
    window.0.world_mut().resource_mut::<PhysicsClock>().set_speed(1.0);
    window.run_until(|world| world.resource::<PhysicsStats>().particles > 100);
    let simulator = Simulator::standard(game.table);
    while game.standing.winner.is_none() {
        simulator.play_turn(&mut game, Level::Medium);
    }
    assert_eq!(window.session().game, game);
}

#[test]
fn no_setting_hangs_the_game_or_loses_a_ball() {
    let changes: [fn(&mut World); 7] = [
        |world| world.resource_mut::<Behaviours>().set_enabled(WALLS, false).unwrap(),
        |world| world.resource_mut::<Behaviours>().set_enabled(CLOTH, false).unwrap(),
        |world| world.resource_mut::<Behaviours>().set_enabled(POCKETS, false).unwrap(),
        |world| world.resource_mut::<Behaviours>().set_enabled(CIRCLE_COLLISION, false).unwrap(),
        |world| world.insert_resource(Gravity(vec2(3.0, -9.81))),
        |world| _ = world.despawn(world.resource::<Session>().pieces.balls[0]),
        |world| {
            _ = world
                .entity_mut(world.resource::<Session>().pieces.balls[9])
                .insert(Velocity(Vec2::NAN))
        },
    ];
    for change in changes {
        let mut window =
            Window::showing(Game::new(Kind::NineBall, Table::SevenFoot, [Player::Human; 2], 2));
        window.send(Request::Shoot);
        change(window.0.world_mut());
        window.finish_shot();
        (0..30).for_each(|_| window.0.update());
        let Session { game, pieces, .. } = window.session().clone();
        assert_eq!(game.layout.iter().count() + game.tray.len(), 10);
        let seen = pieces.sight(window.0.world());
        assert!(game.layout.iter().all(|(ball, _)| {
            seen[usize::from(ball)].is_some_and(|it| !it.parked && game.table.holds(it.centre))
        }));
    }
}

#[test]
fn the_game_waits_while_another_scene_shows_and_survives_a_reset() {
    let mut window = Window::with_easy_pot(Kind::EightBall, Player::Human);
    window.shoot();
    let game = window.session().game.clone();
    window.0.world_mut().resource_mut::<Stage>().request(|world| stage::open_built_in(world, 2));
    window.0.update();
    assert!(!window.0.world().contains_resource::<Session>());
    super::take_up(window.0.world_mut());
    window.0.insert_resource(Gravity(Vec2::X)).world_mut().resource_mut::<Stage>().reset();
    (0..9).for_each(|_| window.0.update());
    assert_eq!(window.session().game, game);
}

#[test]
fn a_link_replays_a_break_to_the_bit() {
    let players = [Player::Human, Player::Computer(Level::Easy)];
    let mut window = Window::showing(Game::new(Kind::EightBall, Table::NineFoot, players, 4));
    assert!(window.session().link().unwrap_err().to_string().contains("Play a shot first"));
    window.session().shot.tip = vec2(0.1, -0.2);
    window.shoot();
    let played = window.session().clone();
    let address = format!("https://example.org/play/#{}", played.link().unwrap());

    let mut other = Window::with_easy_pot(Kind::Practice, Player::Human);
    Destination::of(links::read(&address).unwrap().unwrap()).unwrap().open(other.0.world_mut());
    other.send(Request::Shoot);
    other.run_until(|world| world.resource::<Session>().game.shots == 1);
    let replayed = other.session();
    assert_eq!((&replayed.game, replayed.last_hash()), (&played.game, played.last_hash()));
}

#[test]
fn a_shot_that_the_inspector_changed_gets_no_link() {
    let mut window =
        Window::showing(Game::new(Kind::Practice, Table::SevenFoot, [Player::Human; 2], 4));
    window.0.world_mut().resource_mut::<Cloth>().rolling *= 2.0;
    window.shoot();
    assert!(window.session().link().unwrap_err().to_string().contains("inspector changed"));
}

#[test]
fn the_call_follows_a_combination_as_the_guide_shows_it() {
    let pocket = Table::SevenFoot.pockets()[2];
    let in_line = |distance: f64| pocket.mouth - distance * pocket.inward;
    let balls = [
        (0, in_line(0.7)),
        (1, in_line(0.4)),
        (2, in_line(0.15)),
        (8, DVec2::NEG_X * 0.7),
        (9, DVec2::NEG_X * 0.5),
    ];
    let mut window = Window::showing(mid_game(Kind::EightBall, Player::Human, &balls));
    window.session().shot.tip = vec2(0.0, -0.2);
    window.wait_for_guide();
    let world = window.0.world();
    assert_eq!(world.resource::<Guide>().call(world.resource()), Some(Call { ball: 2, pocket: 2 }));
    window.shoot();
    assert_eq!(window.session().news.0, "Player 1 potted the 2. Player 1 took the solids. ");
    assert_eq!(window.game().standing.turn, 0);
}

#[test]
fn a_cue_ball_potted_in_practice_and_an_8_potted_on_the_break_are_told() {
    let mut window = Window::with_easy_pot(Kind::Practice, Player::Human);
    window.session().shot.tip = vec2(0.0, 0.45);
    window.shoot();
    let news = "You potted the 1. The cue ball was potted, and is back behind the line. ";
    assert_eq!(window.session().news.0, news);

    let mut game = easy_pot(Kind::EightBall, Player::Human);
    game.layout.0.swap(1, 8);
    game.standing.is_break = true;
    let mut window = Window::showing(game);
    window.session().shot.speed = 2.0;
    window.session().shot.tip = vec2(0.0, -0.3);
    window.shoot();
    let news = "Player 1 potted the 8. On the break, the 8 neither wins nor loses. Back on the spot: the 8. ";
    assert_eq!(window.session().news.0, news);
}
