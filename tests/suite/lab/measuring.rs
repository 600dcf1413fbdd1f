//! The timeline, the instruments, the free-body diagram and the plots.

use super::*;
use bevy_physics_toy::inspector::step_back;

const THROW: &str = r#"(gravity: (0, -10), tick_hz: 100, view: (min: (-1, -3), max: (7, 5)),
    balls: [(name: "Shot", position: (0, 0), velocity: (3, 8), radius: 0.2, mass: 2)])"#;

impl Bench {
    /// The first and the second number after these words in the table of forces.
    fn force(&self, label: &str) -> DVec2 {
        let row = self.0.get_all_by_label(label).last().unwrap().rect();
        let cells = self
            .0
            .query_all_by_role(Role::Label)
            .filter(|cell| (cell.rect().center().y - row.center().y).abs() < 2.0);
        let numbers = Vec::from_iter(cells.filter_map(|cell| cell.value()?.parse().ok()));
        DVec2::new(numbers[0], numbers[1])
    }
}

#[test]
fn the_timeline_reaches_any_moment_to_the_bit_backwards_and_forwards() {
    let mut bench = Bench::of(include_str!("../../../assets/scenes/rope-bridge.ron"));
    bench.sim().clock().set_paused(false);
    let sums = Vec::from_iter((0..400).map(|_| {
        bench.sim().ticks(1);
        bench.sim().checksum()
    }));
    for share in [0.3, 0.9, 0.05, 0.6] {
        let timeline = bench.0.get_by_label("Timeline").rect();
        bench.drag_pixels(&[timeline.lerp_inside([share, 0.5])]);
        bench.0.run_steps(200);
        let tick = bench.sim().clock().ticks() as usize;
        assert!((tick as f32 / 400.0 - share).abs() < 0.1, "{tick}");
        assert_eq!(bench.sim().checksum(), sums[tick - 1]);
    }
}

#[test]
fn a_folded_inspector_still_steps_back_to_the_bit_or_else_to_a_moment_that_really_was() {
    for is_nudged in [false, true] {
        let mut sim = crate::inspector::inspected(THROW, |_| {});
        sim.world().resource_mut::<Inspector>().open = false;
        let mut sums = vec![sim.checksum()];
        for tick in 0..20 {
            if is_nudged && tick == 10 {
                sim.insert(sim.spawned().balls[0], Velocity(Vec2::ZERO));
            }
            sim.ticks(1);
            sums.push(sim.checksum());
        }
        step_back(sim.world(), 3);
        let tick = if is_nudged { 0 } else { 17 };
        assert_eq!((sim.clock().ticks(), sim.checksum()), (tick as u64, sums[tick]));
    }
}

#[test]
fn a_plot_that_is_added_after_the_run_has_all_of_it_with_a_fit_and_a_curve() {
    let mut bench = Bench::of(THROW);
    bench.play_to(1.0);
    bench.press("Measure");
    bench.tap([3.0, 3.0]);
    bench.press("Plot…");
    bench.press("y");
    bench.press("Axes, fit and curves");
    bench.press("Parabola");
    bench.wait_for("fit: -5.00000 t² + 8.00000 t + 0");
    assert_eq!(bench.sim().clock().ticks(), 100);

    for (typed, complaint) in [
        ("8t", "write *"),
        ("0,5*t", "as a dot"),
        ("sine(t)", "did you mean `sin`"),
        ("(t", "has no )"),
        ("y = t", "after the ="),
    ] {
        bench.enter(Role::TextInput, "curve", typed);
        assert!(bench.says(complaint), "{typed}");
    }
    bench.enter(Role::TextInput, "curve", "−t²·g/2 + 2^3^1*t");
    let [(time, times), (height, measured), (_, expected)] = &columns(&Lab::csv(bench.world()))[..]
    else {
        panic!()
    };
    assert_eq!((time.as_str(), height.as_str(), times.len()), ("time (s)", "y of Shot (m)", 101));
    assert!(
        measured
            .iter()
            .zip(expected)
            .all(|(measured, expected)| (measured - expected).abs() < 1e-9)
    );

    bench.enter(Role::TextInput, "curve", "q*t");
    assert!(bench.says("“q”"));
}

#[test]
fn each_quantity_of_a_body_and_a_joint_has_its_true_value() {
    let of_bob = [
        ("x", 0.0),
        ("y", -2.0),
        ("distance", 8.0_f64.sqrt()),
        ("vx", -40.0_f64.sqrt()),
        ("speed", 40.0_f64.sqrt()),
        ("ay", 20.0),
        ("force_y", 60.0),
        ("momentum_x", -3.0 * 40.0_f64.sqrt()),
        ("angular_momentum", -6.0 * 40.0_f64.sqrt()),
        ("kinetic_energy", 60.0),
        ("potential_energy", -60.0),
        ("energy", 0.0),
    ];
    let of_rod = [("swing", 0.0), ("length", 2.0), ("force", 90.0)];
    let all = of_bob
        .map(|(quantity, value)| ("Bob", quantity, value))
        .into_iter()
        .chain(of_rod.map(|(quantity, value)| ("Rod", quantity, value)));
    // It is at the bottom after a quarter of its period.
    let quarter = 0.25 * true_period(2.0 * 0.981, 90.0);
    for (of, quantity, expected) in all {
        let mut bench = Bench::of(&format!(
            r#"(gravity: (0, -10), tick_hz: {}, balls: [(name: "Bob", position: (2, 0), radius: 0.1, mass: 3)],
            joints: [(name: "Rod", kind: "rod", a: "Bob", to: (0, 0))], lab: (plots: [(y: [(of: "{of}", quantity: {quantity})])]))"#,
            200.0 / quarter
        ));
        bench.play_to(1.1 * quarter);
        let csv = Lab::csv(bench.world());
        let measured: f64 =
            csv.lines().nth(201).unwrap().split(',').nth(1).unwrap().parse().unwrap();
        assert!(
            (measured - expected).abs() < 2e-3 * expected.abs().max(1.0),
            "{quantity} is {measured}"
        );
    }
}

#[test]
fn the_forces_of_every_cause_have_their_true_sizes_and_sum_to_mass_times_acceleration() {
    let floor = "walls: [(name: \"Floor\", from: (-9, 0), to: (9, 0), friction: 0.25)]";
    let ball = |more: &str| {
        format!(
            "balls: [(name: \"It\", position: (0, 0.5), radius: 0.5, mass: 2, restitution: 0, {more})]"
        )
    };
    let block = |more: &str| {
        format!(
            "blocks: [(name: \"It\", position: (0, 0.5), size: (2, 1), mass: 2, restitution: 0, {more})]"
        )
    };
    let cases = [
        (format!("{floor}, {}", ball("")), 3.0, vec![("Weight", [0.0, -20.0]), ("Normal, Floor", [0.0, 20.0])]),
        (format!("{floor}, {}", ball("velocity: (9, 0)")), 0.3, vec![("Friction, Floor", [-5.0, 0.0])]),
        (format!("{floor}, {}", block("velocity: (-4, 0)")), 0.5, vec![("Normal, Floor", [0.0, 20.0]), ("Friction, Floor", [5.0, 0.0])]),
        (
            format!("{floor}, {}, balls: [(name: \"Load\", position: (0, 1.2), radius: 0.2, mass: 1, restitution: 0)]", block("")),
            3.0,
            vec![("Normal, Floor", [0.0, 30.0]), ("Normal, Load", [0.0, -10.0])],
        ),
        (
            format!("{floor}, {}", ball("), (name: \"Load\", position: (0, 1.2), radius: 0.2, mass: 1, restitution: 0")),
            0.3,
            vec![("Normal, Load", [0.0, -10.0])],
        ),
        (ball("linear_drag: 5"), 4.0, vec![("Drag", [0.0, 20.0])]),
        (format!("{}, liquids: [(bounds: (min: (-9, -9), max: (9, 0.5)), density: 2, buoyant: true)]", block("")), 2.0, vec![("Buoyancy", [0.0, 20.0])]),
        (
            format!("{}, joints: [(name: \"Left\", kind: \"rope\", a: \"It\", to: (-1, 1.5)), (name: \"Right\", kind: \"rod\", a: \"It\", to: (1, 1.5))]", ball("")),
            0.3,
            vec![("Left", [-10.0, 10.0]), ("Right", [10.0, 10.0])],
        ),
        (format!("{}, joints: [(kind: \"rod\", a: \"It\", to: (2, 0.5))]", ball("")), 0.6, vec![]),
        (format!("{}, joints: [(kind: \"spring\", a: \"It\", to: (1, 2), stiffness: 30, damping: 1)]", ball("")), 0.7, vec![]),
        (format!("{}, joints: [(kind: \"hinge\", a: \"It\", at: (0.9, 0.9))]", block("")), 0.5, vec![]),
        (format!("{}, joints: [(name: \"Track\", kind: \"slider\", a: \"It\", axis: (1, 1))]", block("")), 0.5, vec![("Track", [-10.0, 10.0])]),
        (format!("{}, joints: [(name: \"Stop\", kind: \"slider\", a: \"It\", axis: (1, 1), limits: (-0.1, 1))]", block("")), 0.5, vec![("Stop", [0.0, 20.0])]),
        (
            format!("{}, blocks: [(name: \"Other\", position: (3, 0), size: (1, 1), mass: 6)], joints: [(name: \"Cord\", kind: \"pulley\", a: \"Other\", b: \"It\", wheels: [(3, 9), (0, 9)])]", ball("")),
            0.5,
            vec![("Cord", [0.0, 30.0])],
        ),
        (
            "walls: [(name: \"Floor\", from: (-9, -0.03), to: (9, -0.03), friction: 0.1)], balls: [(name: \"It\", position: (0, 0.5), velocity: (9, -5), radius: 0.5, mass: 2)]".to_owned(),
            0.01,
            vec![("Impact, Floor", [0.0, 2024.0]), ("Friction, Floor", [-202.4, 0.0])],
        ),
    ];
    for (things, seconds, forces) in cases {
        let mut bench = Bench::of(&format!(
            "(gravity: (0, -10), tick_hz: 100, {things}, lab: (free_body: \"It\"))"
        ));
        bench.press("Measure");
        bench.play_to(seconds);
        for (label, expected) in forces {
            let size = DVec2::from(expected).length();
            assert!(
                bench.force(label).distance(expected.into()) < 2e-3 * size,
                "{label} is {} in {things}",
                bench.force(label)
            );
        }
        assert!(!bench.says("as they change"), "{things}");
        assert_near(
            bench.force("Sum"),
            bench.force("m·a"),
            0.05 + 1e-3 * bench.force("m·a").length(),
        );
    }
}

#[test]
fn rulers_protractors_gates_and_the_stopwatch_read_true() {
    let mut bench = Bench::of(THROW);
    bench.press("Measure");
    bench.draw("Ruler", [0.0, 0.0], [3.0, 4.0]);
    bench.draw("Protractor", [4.0, 0.0], [5.0, 1.0]);
    assert!(bench.says("Ruler: 5 m") && bench.says("Protractor: 45.00°"));
    bench.drag([5.0, 1.0], [4.0, 2.0]);
    assert!(bench.says("Protractor: 90.00°"));

    bench.draw("Gate", [1.0, -2.0], [1.0, 4.0]);
    bench.draw("Gate", [2.0, 4.0], [2.0, -2.0]);
    bench.draw("Gate", [3.0, -2.0], [3.0, -1.0]);
    bench.press("Stopwatch");
    bench.play_to(0.2);
    bench.press("Start");
    bench.play_to(0.95);
    bench.press("Stop");
    bench.play_to(1.5);
    assert!(bench.says("0.750 s") && bench.says("0.333333 s from the gate before"));
    assert_eq!(
        Lab::status(bench.world()),
        "My experiment. Gate 1: passed at 0.333333 s. Gate 2: passed at 0.666667 s."
    );
}

#[test]
fn the_collision_log_names_each_ball_with_its_mass_and_its_own_momentum() {
    let mut bench = Bench::of(
        "(balls: [(position: (0, 0), velocity: (3, 0), radius: 0.5, mass: 7), (position: (2, 0), radius: 0.5, mass: 14)], lab: (collisions: true))",
    );
    bench.press("Measure");
    bench.play_to(1.0);
    for words in ["Ball #1 and Ball #2", "14", "(21, 0)", "(-7, 0)", "(28, 0)", "31.5"] {
        assert!(bench.says(words), "{words}");
    }
}

#[test]
fn a_strobe_and_an_enlarged_plot_are_drawn_and_the_last_run_stays_faint() {
    let mut bench = Bench::of(THROW);
    let count = |bench: &Bench, is_it: fn(&egui::Shape) -> bool| {
        bench.0.output().shapes.iter().filter(|clipped| is_it(&clipped.shape)).count()
    };
    let rings = |shape: &egui::Shape| matches!(shape, egui::Shape::Circle(circle) if (circle.radius - 20.0 / 1.04).abs() < 0.01);
    let lines =
        |shape: &egui::Shape| matches!(shape, egui::Shape::Path(path) if path.points.len() > 90);
    bench.press("Measure");
    bench.tap([0.0, 0.0]);
    bench.press("Strobe");
    bench.press("Plot…");
    bench.press("speed");
    bench.play_to(1.0);
    assert_eq!([count(&bench, rings), count(&bench, lines)], [11, 1]);

    bench.press("Build");
    bench.set("speed", "4");
    bench.play_to(1.0);
    bench.press("Measure");
    assert_eq!(count(&bench, lines), 2);
    bench.press("Enlarge");
    assert_eq!(count(&bench, lines), 4);
    bench.press("Close");
    assert_eq!(count(&bench, lines), 2);
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    for (name, cell) in [
        ("=1+1", "\"'=1+1\""),
        ("@a;-b", "\"'@a,-b\""),
        ("1-2", "\"'1-2\""),
        ("a\\\"b\\n=c", "\"a\"\"b =c\""),
    ] {
        let mut bench = Bench::of(&format!(
            r#"(balls: [(name: "{name}", position: (0, 0), velocity: (3, 0), radius: 0.1)], lab: (instruments: [(kind: gate, points: [(1, -1), (1, 1)])],
            plots: [(y: [(of: "{name}", quantity: x)], curves: [(label: "{name}", formula: "t")])]))"#
        ));
        bench.play_to(0.5);
        let csv = Lab::csv(bench.world());
        assert!(csv.lines().nth(1).unwrap().contains(cell), "{csv:.300}");
        assert!(
            csv.lines()
                .next()
                .unwrap()
                .split("\",\"")
                .all(|cell| cell.trim_start_matches('"').starts_with(char::is_alphabetic))
        );
    }
}
