//! What a release has stored must open whole in every later one. The samples never change: a new
//! version gets a folder of its own.

use crate::harness::*;
use angry_balls_pool::{
    Call, Choice, Game, Group, Hand, Kind, Level, Link, Player, SharedShot, Standing, Table,
};
use physics_toy_files::version_index;

pub const SCENE: &str = include_str!("../data/v1/scene.ron");
pub const SAVED_SCENE: &str = include_str!("../data/v1/saved-scene.ron");
pub const SAVED_GAME: &str = include_str!("../data/v1/saved-game.ron");
pub const SCENE_LINK: &str = include_str!("../data/v1/scene-link.txt");
pub const SHOT_LINK: &str = include_str!("../data/v1/shot-link.txt");

/// What the scene that was written by hand and its saved copy have alike, as the world has it.
fn assert_has_the_samples_values(sim: &mut Sim) {
    let scene = sim.world().resource::<RunningScene>().scene().clone();
    assert_eq!((scene.title(), scene.description()), ("Sample", "Some of everything."));
    assert_eq!((scene.tick_hz(), scene.view()), (60.0, Rect::new(-1.0, -1.0, 21.0, 11.0)));
    assert_eq!((&*scene.show().hint, scene.show().pause_after), ("Watch.", Some(60.0)));

    let world = sim.world();
    assert_eq!(world.resource::<Gravity>().0, vec2(0.0, -9.81));
    assert_eq!(world.resource::<DragConfig>().fluid_density, 1.2);
    let life = world.resource::<LifespanConfig>();
    assert_eq!((life.ageing_rate, life.max_particles), (1.5, 300));
    assert!(!world.resource::<Behaviours>().is_enabled(MIRROR_BOUNCE));

    let numbers = |surface: Surface| (surface.restitution, surface.friction);
    let spawned = sim.spawned();
    let arena: Arena = sim.get(spawned.arena.unwrap());
    assert_eq!(arena.bounds, Rect::new(0.0, 0.0, 20.0, 10.0));
    let sides = [arena.left, arena.bottom, arena.top].map(|side| side.map(numbers));
    assert_eq!(sides, [Some((0.9, 0.6)), Some((0.1, 0.6)), None]);

    let walls = sim.all::<Wall>();
    let wall_from = |from| *walls.iter().find(|&&wall| sim.get::<Wall>(wall).from == from).unwrap();
    let ramp = wall_from(vec2(0.0, 4.0));
    assert_eq!((sim.get::<Wall>(ramp).radius, numbers(sim.get(ramp))), (0.05, (0.5, 0.2)));
    let paddle = wall_from(vec2(-1.0, 0.0));
    assert_eq!((sim.get::<Wall>(paddle).thickness, sim.get::<Spin>(paddle).0), (0.2, 1.0));
    let lift = wall_from(vec2(8.0, 2.0));
    assert_eq!((sim.get::<OneWay>(lift).0, sim.get::<SlideTo>(lift).speed), (Dir2::Y, 0.5));
    assert_eq!((sim.get::<Layers>(lift).member, sim.get::<Layers>(lift).mask), (2, 3));
    assert_within(sim.get::<TurnTo>(wall_from(Vec2::ZERO)).angle.to_degrees().into(), 90.0, 1e-6);

    let [triangle, bowl, _] = spawned.shapes[..] else { panic!("it has three shapes") };
    assert_eq!(sim.get::<Chain>(triangle).lines[0].points, [Vec2::ZERO, Vec2::X, vec2(0.5, 1.0)]);
    assert_eq!(sim.get::<Transform>(triangle).scale.x, 1.5);
    assert!(!sim.get::<Chain>(bowl).lines[0].closed);
    let liquid = sim.all::<Liquid>()[0];
    assert_eq!(sim.get::<Liquid>(liquid).density, 0.5);

    let balls = spawned.balls;
    assert_eq!(sim.get::<Name>(balls[0]).as_str(), "First");
    assert_eq!((sim.mass(balls[0]), numbers(sim.get(balls[0]))), (3.0, (0.85, 0.8)));
    assert_within(sim.mass(balls[1]), 4.0 * std::f64::consts::PI * 0.09, 1e-6);
    let drag: AirDrag = sim.get(balls[2]);
    assert_eq!((drag.linear, drag.quadratic, drag.coefficient), (0.1, 0.02, 0.47));
    assert_eq!(
        (sim.get::<Seek>(balls[3]).target, sim.get::<SpeedCap>(balls[3]).0),
        (Vec2::splat(9.0), 2.0)
    );
    assert_eq!(sim.get::<RandomWalk>(balls[4]).diffusion, 0.1);
    let rope: Joint = sim.get(spawned.joints[0]);
    assert_eq!((rope.a.body, rope.kind), (Some(balls[5]), JointKind::Rope { length: Some(2.5) }));
    let liquid = sim.all::<Liquid>()[0];
    assert!(!sim.get::<Liquid>(liquid).buoyant);
    assert_eq!(sim.get::<VelocityField>(balls[6]).spread, -0.1);
    assert_eq!(sim.get::<Formula>(balls[7]).until, Some(20.0));
    assert_eq!(sim.all::<Parked>(), [balls[9]]);

    let stick: CueStick = sim.get(spawned.cue.unwrap());
    assert_eq!(stick.tip.map(|tip| (tip.offset, tip.mass)), Some((vec2(0.1, -0.2), 0.5)));
    let launcher = sim.all::<Launcher>()[0];
    assert_eq!(sim.get::<Launcher>(launcher).rocket.sparks, 8);
    let emitter = sim.all::<Emitter>()[0];
    assert_eq!(sim.get::<Emitter>(emitter).rate, 20.0);
}

#[test]
fn a_scene_of_version_1_opens_with_its_values_whether_or_not_it_names_its_version() {
    for text in [SCENE, &SCENE.replace("version: 1,", "")] {
        let mut sim = Sim::from_text(text);
        assert_has_the_samples_values(&mut sim);
        let balls = sim.spawned().balls;
        assert_eq!(balls.len(), 16);
        assert_eq!(sim.position(balls[0]), DVec2::new(1.0, 8.0));
        assert_eq!(sim.velocity(balls[0]), DVec2::new(2.0, 0.0));
        assert_eq!(warnings(|| sim.seconds(1.0)), [""; 0]);
    }
}

#[test]
fn a_saved_scene_of_version_1_opens_with_every_value() {
    let scene: PhysicsScene = SAVED_SCENE.parse().unwrap();
    let rope = r#"(kind: "rope", bodies: [ball(5)], to: (11.0, 9.0), length: 2.5),"#;
    let upgraded = SAVED_SCENE
        .replace("version: 1,", "version: 2,")
        .replace("tether: (anchor: (11.0, 9.0), length: 2.5), ", "")
        .replace("    cue:", &format!("    joints: [\n        {rope}\n    ],\n    cue:"));
    let written = scene.to_ron().unwrap().replace(", buoyant: false", "");
    assert_eq!(Vec::from_iter(written.lines()), Vec::from_iter(upgraded.lines()));
    let mut sim = Sim::running(&scene);
    assert_has_the_samples_values(&mut sim);
    let balls = sim.spawned().balls;
    assert_eq!((balls.len(), scene.seed()), (30, 835_795_701_708_591_249));
    assert_eq!(sim.position(balls[0]), DVec2::new(10.132975932713558, 0.4999831241467383));
    assert_eq!(sim.velocity(balls[0]), DVec2::new(0.24521031764336468, 0.0));
    assert_eq!(warnings(|| sim.seconds(1.0)), [""; 0]);
}

#[test]
fn a_saved_game_of_version_1_opens_with_every_value_whether_or_not_it_names_its_version() {
    for text in [SAVED_GAME, &SAVED_GAME.replace("version: 1,", "")] {
        let game = Game::from_ron(text).unwrap();
        assert_eq!((game.kind, game.table), (Kind::EightBall, Table::SevenFoot));
        assert_eq!(game.players, [Player::Human, Player::Computer(Level::Hard)]);
        assert_eq!((game.seed, game.shots, &game.tray[..]), (12, 4, &[1, 6][..]));
        let groups = Some([Group::Stripes, Group::Solids]);
        assert_eq!(game.standing, Standing { groups, ..default() });

        let places: Vec<_> = text
            .lines()
            .filter_map(|line| {
                ron::from_str::<(u8, (f64, f64))>(&format!("({})", line.replace(':', ","))).ok()
            })
            .collect();
        assert_eq!(places.len(), 14);
        assert!(game.layout.iter().map(|(number, centre)| (number, centre.into())).eq(places));
        assert_eq!(Game::from_ron(&game.to_ron().unwrap()), Ok(game));
    }
}

#[test]
fn every_name_in_a_game_of_version_1_keeps_its_meaning() {
    let with = |old, new| Game::from_ron(&SAVED_GAME.replace(old, new)).unwrap();
    assert_eq!(with("EightBall", "Practice").kind, Kind::Practice);
    assert_eq!(with("SevenFoot", "NineFoot").table, Table::NineFoot);
    assert_eq!(with("Hard", "Easy").players[1], Player::Computer(Level::Easy));
    assert_eq!(with("Hard", "Medium").players[1], Player::Computer(Level::Medium));
    assert_eq!(with("hand: None", "hand: Some(Kitchen)").standing.hand, Some(Hand::Kitchen));
    assert_eq!(with("hand: None", "hand: Some(Anywhere)").standing.hand, Some(Hand::Anywhere));
    assert_eq!(with("fouls: (0, 0)", "fouls: (1, 2)").standing.fouls, [1, 2]);
    assert_eq!(with("winner: None", "winner: Some(1)").standing.winner, Some(1));
    assert_eq!(with("turn: 0", "turn: 1").standing.turn, 1);
    assert!(with("is_break: false", "is_break: true").standing.is_break);
    assert_eq!(with("may_pass: false", "may_pass: true").choices(), [Choice::HandBack]);
    assert!(with("may_push_out: false", "may_push_out: true").standing.may_push_out);

    let is_high = |line: &&str| (10..16).any(|ball| line.trim().starts_with(&format!("{ball}:")));
    let nine: Vec<_> = SAVED_GAME.lines().filter(|line| !is_high(line)).collect();
    let game = Game::from_ron(&nine.join("\n").replace("EightBall", "NineBall")).unwrap();
    assert_eq!(game.kind, Kind::NineBall);
}

#[test]
fn a_ball_that_todays_table_has_no_room_for_is_moved_and_the_game_opens() {
    let sample = Game::from_ron(SAVED_GAME).unwrap();
    // In the top cushion, as if the table had been 4 cm wider when the game was saved.
    let mut game = Game::from_ron(&SAVED_GAME.replace("0.31536855396797847", "0.5")).unwrap();
    assert!(game.table.holds(game.cue_ball()));
    assert_near(game.cue_ball(), vec2(-0.5922, 0.4953 - 0.0286), 0.001);
    game.layout[0] = sample.layout[0];
    assert_eq!(game, sample);
}

#[test]
fn every_older_version_has_its_reader_and_a_newer_one_is_told_to_update() {
    let found = [None, Some(1), Some(2), Some(3)].map(|version| version_index(version, 3));
    assert_eq!(found, [Ok(0), Ok(0), Ok(1), Ok(2)]);

    let newer = |text: &str| text.replace("version: 1,", "novelty: {1: 'a'}, version: 3,");
    let refusals = [
        newer(SCENE).parse::<PhysicsScene>().unwrap_err().to_string(),
        Game::from_ron(&newer(SAVED_GAME)).unwrap_err().to_string(),
    ];
    for refusal in refusals {
        assert!(refusal.contains("version 3, so a newer release made it"), "{refusal}");
    }
    let refusal = Link::parse(&SHOT_LINK.replace("v=1", "v=4")).unwrap_err().to_string();
    assert!(refusal.contains("version 4, so a newer release made it"), "{refusal}");
}

#[test]
fn links_of_version_1_open() {
    assert_eq!(Link::parse(SCENE_LINK), Ok(Some(Link::Scene("galton".into()))));
    let Ok(Some(Link::Shot(shared))) = Link::parse(SHOT_LINK) else { panic!("it has no shot") };
    let SharedShot { game, shot, .. } = *shared;
    assert_eq!(game, Game::from_ron(SAVED_GAME).unwrap());
    assert_eq!((*shot.direction, shot.speed, shot.tip), (vec2(0.6, 0.8), 3.5, vec2(0.1, -0.25)));
    assert_eq!((shot.call, shot.push_out), (Some(Call { ball: 3, pocket: 4 }), false));
}

#[test]
fn a_saved_frame_of_version_2_and_a_link_of_version_3_open() {
    let text = include_str!("../data/v2/saved-game.ron");
    let mut game = Game::from_ron(text).unwrap();
    assert_eq!((game.kind, game.standing.scores, game.race.to), (Kind::SixReds, [0, 4], 3));
    assert_eq!(game.race.names, ["North", "South"]);
    assert_eq!(game.to_ron().unwrap().trim(), text.trim());
    assert!(game.choose(Choice::PutBack));

    let Ok(Some(Link::Shot(shared))) = Link::parse(include_str!("../data/v2/shot-link.txt")) else {
        panic!("it has no shot")
    };
    assert_eq!(
        (shared.game.kind, shared.shot.ball, shared.shot.elevation),
        (Kind::ThreeCushion, 1, 30.0)
    );
}

#[test]
fn every_type_that_games_could_save_by_reflection_keeps_its_path() {
    let sim = Sim::new(64.0);
    let registry = sim.app.world().resource::<AppTypeRegistry>().read();
    let paths = include_str!("../data/v1/type-paths.txt").lines();
    let lost: Vec<_> = paths.filter(|path| registry.get_with_type_path(path).is_none()).collect();
    // The changelog says how to make a rope of this.
    assert_eq!(lost, ["bevy_physics_toy::behaviours::tether::Tether"]);
}
