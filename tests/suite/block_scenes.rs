//! Blocks and joints in scene files, snapshots and forecasts.

use crate::harness::*;

const WORKSHOP: &str = r#"(
    gravity: (0, -9.81), tick_hz: 60,
    arena: (min: (-12, -6), max: (12, 12), restitution: 0.2, friction: 0.6, rolling_resistance: 0.02),
    walls: [(from: (-11, -3), to: (-7, -3), friction: 0.7, belt: 0.5)],
    liquids: [(bounds: (min: (6, -6), max: (12, -3)), density: 2)],
    balls: [
        (name: "bob", position: (1, 0), radius: 0.1, mass: 1, rolling_resistance: 0.05),
        (name: "wheel", position: (-4, -5.5), radius: 0.5, friction: 0.9, restitution: 0),
        (name: "left", position: (3, 6), radius: 0.3), (name: "right", position: (5, 6), radius: 0.2),
    ],
    blocks: [
        (name: "plank", position: (0, 3), size: (2, 0.2), angle: 30, mass: 1, restitution: 0, friction: 0.6),
        (position: (8, 3), points: [(0, 0), (2, 0), (0.5, 0.5), (0, 2)], density: 0.8, turn: 1),
        (name: "cart", position: (-3, -5.5), capsule: (from: (-0.3, 0), to: (0.6, 0), radius: 0.2), material: "wood"),
        (name: "piston", position: (-9, 5), size: (1, 1), lock_rotation: true),
        (name: "tee", position: (-9, 6), parts: [(size: (2, 0.3), angle: 10), (position: (0, 0.5), size: (0.3, 1))]),
        (position: (-10, -2.5), size: (1, 1), restitution: 0, friction: 0.5),
        (position: (2, -5.5), size: (1, 1), restitution: 0, friction: 0.5),
        (position: (2.2, -4.5), size: (1, 1), restitution: 0, friction: 0.5),
    ],
    joints: [
        (kind: "rod", a: "bob", to: (0, 0)),
        (kind: "rope", a: "bob", b: "plank", length: 3.5, breaks_at: 3),
        (kind: "spring", a: "bob", to: (0, 5), length: 4, stiffness: 5, damping: 0.1),
        (kind: "hinge", a: "plank", at: (0, 3), limits: (-45, 45), motor: (turn: 2, torque: 10)),
        (kind: "hinge", a: "wheel", b: "cart", motor: (turn: -1, torque: 1)),
        (kind: "slider", a: "piston", axis: (1, 1), limits: (-2, 1), motor: (speed: 1, force: 3)),
        (kind: "weld", a: "tee", b: "piston"),
        (kind: "pulley", a: "left", b: "right", wheels: [(3, 9), (5, 9)], ratio: 2),
    ],
)"#;

#[test]
fn a_saved_scene_carries_on_to_the_bit_from_any_moment() {
    let mut sim = Sim::from_text(WORKSHOP);
    for ticks in [0, 1, 7, 30, 90, 300] {
        sim.ticks(ticks);
        let mut copy = sim.reopened();
        sim.ticks(25);
        copy.ticks(25);
        assert_eq!(copy.checksum(), sim.checksum(), "{ticks}");
    }
    assert_eq!(sim.all::<Broken>(), [sim.spawned().joints[1]]);
}

#[test]
fn a_snapshot_and_a_forecast_carry_on_to_the_bit() {
    let mut sim = Sim::from_text(WORKSHOP);
    for ticks in [1, 20, 200] {
        sim.ticks(ticks);
        let snapshot = sim.snapshot();
        let mut forecast = Forecast::of(sim.world()).unwrap();
        (0..60).for_each(|_| forecast.step());
        sim.ticks(60);
        for block in sim.spawned().blocks {
            assert_eq!(forecast.get::<BodyState>(block).unwrap().position(), sim.position(block));
        }
        let end = sim.checksum();
        snapshot.restore(sim.world());
        sim.ticks(60);
        assert_eq!(sim.checksum(), end);
    }
}

#[test]
fn a_place_that_is_typed_over_a_saved_one_counts() {
    let mut sim =
        Sim::from_text("(blocks: [(position: (1, 2), points: [(0, 0), (3, 0), (0, 3)])])");
    let text = PhysicsScene::capture(sim.world()).to_ron().unwrap();
    let moved = Sim::from_text(&text.replace("position: (1.0, 2.0)", "position: (5, 2)"));
    assert_near(moved.position(moved.spawned().blocks[0]), vec2(6.0, 3.0), 1e-12);
}

#[test]
fn a_block_takes_its_outline_from_a_shape_file() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg"><path fill-rule="evenodd" d="M0 0H4V4H0Z M1 1H3V3H1Z"/></svg>"#;
    let reader = SceneReader::default().with_shape("frame.svg", svg);
    let sim = Sim::running(
        &reader
            .parse("", r#"(blocks: [(position: (0, 0), file: "frame.svg", scale: 2)])"#)
            .unwrap(),
    );
    assert_within(sim.mass(sim.spawned().blocks[0]), 3.0, 1e-6);
}

#[test]
fn things_float_unless_the_scene_is_of_version_1_or_says_not() {
    let cases = [
        ("version: 2,", "", true),
        ("version: 1,", "", false),
        ("", "", false),
        ("", "buoyant: true", true),
        ("version: 2,", "buoyant: false", false),
        ("blocks: [(position: (50, 0), size: (1, 1))],", "", true),
    ];
    for (more, buoyant, floats) in cases {
        let mut sim = Sim::from_text(&format!(
            "({more} gravity: (0, -10), balls: [(position: (0, -3), radius: 0.5)],
              liquids: [(bounds: (min: (-9, -90), max: (9, 0)), density: 2, {buoyant})])"
        ))
        .reopened();
        sim.seconds(1.0);
        assert_eq!(sim.position(sim.spawned().balls[0]).y > -3.0, floats, "{more} {buoyant}");
    }
}

#[test]
fn version_1_ties_each_ball_of_a_crowd_and_keeps_its_switch() {
    let mut sim = Sim::from_text(
        r#"(off: ["tether"], balls: [(position: (0, 0), radius: 0.1, crowd: (count: 4, size: (2, 2)), tether: (anchor: (0, 5)))])"#,
    );
    assert_eq!(sim.spawned().joints.len(), 4);
    assert!(!sim.world().resource::<Behaviours>().is_enabled(JOINTS));
}

#[test]
fn a_wrong_block_or_joint_is_refused_with_its_line_and_its_cause() {
    let bodies = r#"(balls: [(name: "bob", position: (1, 0), radius: 0.1), (name: "twin", position: (3, 0), radius: 0.1), (name: "twin", position: (5, 0), radius: 0.1)],"#;
    let joint = |fields| format!("joints: [(kind: \"rod\", a: \"bob\", to: (0, 0)),\n({fields})]");
    let block = |fields| format!("blocks: [\n(position: (0, 9), {fields})]");
    let cases = [
        (joint(r#"kind: "rod", a: "bbo", to: (0, 0)"#), "bob"),
        (joint(r#"kind: "rod", a: "bob", b: "bob""#), "itself"),
        (joint(r#"kind: "rod", a: "bob", b: "twin""#), "more than one"),
        (joint(r#"kind: "rod", bodies: [block(0)], to: (0, 0)"#), "block(0)"),
        (joint(r#"kind: "rope", a: "bob", to: (0, 0), length: -1"#), "not negative"),
        (joint(r#"kind: "rod", a: "bob", to: (1, 0)"#), "above zero"),
        (joint(r#"kind: "rod", a: "bob""#), "needs b"),
        (joint(r#"kind: "hinje", a: "bob""#), "hinge"),
        (joint(r#"kind: "rod", a: "bob", to: (0, 0), stiffness: 3"#), "a rod has none"),
        (joint(r#"kind: "spring", a: "bob", to: (0, 0)"#), "stiffness"),
        (joint(r#"kind: "hinge", a: "bob", limits: (5, -5)"#), "lowest"),
        (joint(r#"kind: "hinge", a: "bob", motor: (turn: 1)"#), "torque"),
        (joint(r#"kind: "rod", a: "bob", to: (9, 0), length: 1"#), "contradicts"),
        (joint(r#"kind: "rod", a: "bob", to: (0, 0), length: 2"#), "contradicts"),
        (block("points: [(0, 0), (1, 1), (2, 2)]"), "flat"),
        (block("points: [(0, 0), (1, 1), (1, 0), (0, 1)]"), "crosses"),
        (block("size: (1, 0)"), "above zero"),
        (block("mass: 1"), "exactly one"),
        (block(r#"file: "nowhere.svg""#), "nowhere.svg"),
    ];
    for (fields, cause) in cases {
        let error = format!("{bodies}\n{fields})").parse::<PhysicsScene>().unwrap_err();
        assert!(error.line == Some(3) && error.to_string().contains(cause), "{fields}: {error}");
    }
}

#[test]
fn a_calm_pyramid_that_is_saved_carries_on_to_the_bit() {
    let mut sim = Sim::pixels(10.0);
    sim.switch(SLEEP, false);
    sim.spawn(floor(rough(0.6)));
    for (row, column) in
        (0..24_u8).flat_map(|row| (row..24).map(move |column| (f32::from(row), f32::from(column))))
    {
        sim.spawn((block(Vec2::ONE, vec2(column - 0.5 * row, 0.5 + row)), rough(0.6)));
    }
    sim.ticks(40);
    assert!(PhysicsScene::capture(sim.world()).to_ron().unwrap().contains("mooring"));
    let mut copy = sim.reopened();
    sim.ticks(20);
    copy.ticks(20);
    let places = |sim: &mut Sim| {
        let mut all = Vec::from_iter(
            sim.all::<Block>().into_iter().map(|block| sim.position(block).to_array()),
        );
        all.sort_by(|one, another| one.partial_cmp(another).unwrap());
        all
    };
    assert_eq!(places(&mut copy), places(&mut sim));
}
