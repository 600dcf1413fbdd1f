//! Links, which anyone may have written.

use super::*;
use physics_toy_files::link::pack;

fn refusal(address: &str) -> String {
    SceneReader::default().with_shape("a.svg", "<svg/>").read_link(address).unwrap_err().to_string()
}

#[test]
fn a_link_opens_as_it_comes_out_of_a_message() {
    let scene: PhysicsScene = include_str!("../../../assets/scenes/pendulum.ron").parse().unwrap();
    let link = scene.to_link().unwrap();
    let (head, tail) = link.split_at(80);
    for address in [
        link.clone(),
        link[1..].to_owned(),
        format!("(see https://example.org/?utm=1{link}), please"),
        format!("https://example.org/{}", link.replace('&', "&amp;")),
        format!(
            "https://example.org/{}",
            link.replace('#', "%23").replace('&', "%26").replace('=', "%3D")
        ),
        format!(" {head}\r\n{tail}\n"),
    ] {
        let opened = SceneReader::default().read_link(&address).unwrap().unwrap();
        assert_eq!(opened.to_ron(), scene.to_ron(), "{address}");
    }
    assert!(
        refusal(head).contains("damaged")
            && refusal(&link.replace("v=1", "v=2")).contains("version 2")
    );
    assert!(SceneReader::default().read_link("https://example.org/#scene=lab").unwrap().is_none());
}

#[test]
fn a_link_that_asks_for_too_much_or_names_a_file_is_refused_with_the_cause() {
    let ball = "position: (0, 0), radius: 0.001";
    let plot = |formula: String| {
        format!("(lab: (plots: [(y: [(quantity: energy)], curves: [(formula: \"{formula}\")])]))")
    };
    for (scene, cause) in [
        ("(shapes: [(file: \"a.svg\")])".to_owned(), "cannot name a file"),
        ("(blocks: [(position: (0, 0), file: \"/etc/a.obj\")])".to_owned(), "cannot name a file"),
        (format!("(balls: [({ball}, crowd: (count: 900000, size: (99, 99)))])"), "20000 balls"),
        (
            format!(
                "(balls: [({ball}, tether: (anchor: (0, 99)), crowd: (count: 9000, size: (9, 9)))])"
            ),
            "1000 joints",
        ),
        (
            "(shapes: [(terrain: (size: (90000, 1), widths: (1, 1), slope: 9))])".to_owned(),
            "20000 walls",
        ),
        ("(effects: [(radius: 1, cloud: 16000000)])".to_owned(), "particles in clouds"),
        (format!("(emitters: [({ball}, velocity: (1, 0), rate: 1e9)])"), "from emitters"),
        (format!("(title: \"{}\")", "a".repeat(9000)), "500 letters"),
        ("(tick_hz: 100000)".to_owned(), "ticks in a second"),
        (format!("(title: \"{}\")", "a".repeat(2 << 20)), "unpacks to more than"),
        (format!("(lab: (instructions: \"{}\"))", "a".repeat(5000)), "4000 letters"),
        (format!("(lab: (plots: [{}]))", "(y: [()]),".repeat(9)), "at most 8"),
        ("(lab: (plots: [()]))".to_owned(), "something to plot"),
        ("(lab: (instruments: [(kind: gate)]))".to_owned(), "needs 2"),
        ("(lab: (sliders: [(min: 1, max: 1)]))".to_owned(), "above min"),
        ("(lab: (strobes: [(of: \"a\")]))".to_owned(), "interval"),
        (plot("(".repeat(5000)), "300 letters"),
        (plot("(".repeat(299)), "missing"),
    ] {
        let refusal = refusal(&format!("#v=1&lab={}", pack(&scene)));
        assert!(
            refusal.starts_with("cannot open the link") && refusal.contains(cause),
            "{refusal}"
        );
    }
    assert!(refusal(&format!("#lab={}", "A".repeat(1 << 20))).contains("limit of 16384 bytes"));
}

#[test]
fn a_wrong_link_that_is_pasted_leaves_the_work_as_it_was() {
    let mut bench = Bench::empty();
    bench.build_pendulum();
    let before = bench.text();
    let unknown = format!("#lab={}", pack("(off: [\"levity\"])"));
    for (pasted, complaint) in
        [("hello", "not a link"), ("#v=1&lab=eNoL", "damaged"), (&unknown, "levity")]
    {
        bench.send(Event::Paste(pasted.to_owned()));
        bench.0.step();
        assert!(bench.says(complaint), "{pasted}");
        assert_eq!(bench.text(), before);
    }
    bench.send(Event::Text(format!("#lab={}", pack("(title: \"Pasted\")"))));
    assert_eq!(Lab::status(bench.world()), "Pasted.");
}

#[test]
fn a_scene_that_is_too_large_for_a_link_says_so_and_offers_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::in_folder(folder.path());
    Lab::open(bench.world(), &include_str!("../../../assets/scenes/pile.ron").parse().unwrap())
        .unwrap();
    bench.0.run_steps(2);
    assert!((100..1000).contains(&bench.copy_link().len()));
    bench.press("Build");
    bench.set("gravity", "5");
    assert_eq!(bench.copy_link(), "");
    assert!(bench.says("too large for a link"));
    bench.press("Save the file instead");
    let mut files = std::fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().path());
    let saved = SceneReader::default().read(files.find(|file| file.is_file()).unwrap()).unwrap();
    assert_eq!(saved.to_ron().unwrap(), bench.text());
}

#[test]
fn a_sheet_of_extreme_numbers_and_lost_names_is_shown_and_run_with_no_panic() {
    for size in ["1e-30", "0.001", "3e38"] {
        let mut bench = Bench::of(&format!(
            r#"(view: (min: (-{size}, -{size}), max: (0, 0)), balls: [(name: "A", position: (0, 0), velocity: (1, {size}), radius: 1)],
            lab: (seconds: {size}, free_body: "Lost", collisions: true, stopwatch: true, strobes: [(of: "A", interval: {size}), (of: "Lost", interval: 1)],
                sliders: [(symbol: "r", of: ["A"], sets: radius, min: -{size}, max: {size}), (symbol: "q", of: ["Lost"], max: 1)],
                instruments: [(kind: gate, points: [(0, 0), (0, 0)]), (points: [(-{size}, 0), ({size}, 0)]), (kind: protractor, points: [(0, 0), (0, 0), (0, 0)])],
                plots: [
                    (y: [(of: "A", quantity: swing), (of: "Lost", quantity: x), (quantity: pressure)], fit: parabola, curves: [(formula: "1/0"), (formula: "{size}^9*t")]),
                    (x: (of: "A", quantity: vy), y: [(of: "A", quantity: ay)], fit: line, fit_range: (1, 0), curves: [(formula: "sqrt(-1)")]),
                    (y: [(of: "A", quantity: y)], each_run: (against: "gone", reading: period)),
                ]))"#
        ));
        bench.play_to(0.2);
        ["Measure", "Enlarge", "Close", "Lesson"]
            .into_iter()
            .for_each(|control| bench.press(control));
        assert!(
            bench.says("Nothing is named “Lost”") && bench.says("No slider has the symbol"),
            "{size}"
        );
    }
}

#[test]
fn a_link_stays_the_address_while_only_its_sliders_are_moved() {
    let scene: PhysicsScene = include_str!("../../../assets/scenes/slope.ron").parse().unwrap();
    let link = scene.to_link().unwrap();
    let mut bench = Bench::with(|world| assert!(Lab::open_link(world, &link).unwrap()));
    bench.set("angle", "40");
    assert_eq!(Lab::link(bench.world()), Some(&*link));
    bench.press("Measure");
    bench.press("Stopwatch");
    assert_eq!(Lab::link(bench.world()), None);
}

#[test]
fn a_stored_link_opens_with_its_lesson_and_gives_its_period() {
    let link = include_str!("../../data/v2/lab-link.txt");
    let mut bench = Bench::with(|world| assert!(Lab::open_link(world, link).unwrap()));
    assert!(
        bench.says("Up to what swing") && bench.says("exact: 2.15287 s") && !bench.says("Build")
    );
    bench.play_to(5.0);
    assert_eq!(Lab::status(bench.world()), "The pendulum. Gate 1: period 2.15287 s.");
}
