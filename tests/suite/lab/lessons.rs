//! The eight lessons, and the making of one.

use super::*;

fn lesson(name: &str) -> Bench {
    Bench::of(&std::fs::read_to_string(scenes_folder().join(format!("{name}.ron"))).unwrap())
}

fn try_them_all(bench: &mut Bench) {
    bench.press("Try them all");
    bench.wait_for("Try them all");
}

/// Holds a column to the textbook's, within this share of the largest of that.
fn assert_agrees(bench: &mut Bench, measured: usize, textbook: usize, share: f64) {
    let all = columns(&Lab::csv(bench.world()));
    let [(heading, measured), (_, textbook)] = [&all[measured], &all[textbook]];
    let largest = textbook.iter().fold(0.0, |largest, value| value.abs().max(largest));
    assert!(measured.len() >= 13 && measured.len() == textbook.len(), "{heading}");
    let worst = measured
        .iter()
        .zip(textbook)
        .map(|(one, other)| (one - other).abs() / largest)
        .fold(0.0, f64::max);
    assert!(worst <= share, "{heading} is out by {worst}");
}

#[test]
fn each_lesson_meets_its_textbook_curve_all_along_its_slider() {
    let lessons = [
        ("range", ("speed", "7"), vec![(1, 2)], 1e-4),
        ("collisions", ("restitution", "0.6"), vec![(1, 3), (2, 4)], 1e-6),
        ("slope", ("friction", "0.5"), vec![(1, 2)], 1e-3),
        ("pendulum", ("length", "1.5"), vec![(1, 2)], 1e-3),
        ("resonance", ("drag", "1.5"), vec![(1, 2)], 1e-2),
        ("terminal-speed", ("drag coefficient", "0.8"), vec![(1, 2)], 1e-4),
        ("gas-law", ("speed", "3"), vec![(1, 2)], 2e-2),
    ];
    for (name, (slider, value), pairs, share) in lessons {
        let mut bench = lesson(name);
        bench.set(slider, value);
        let set_up = bench.text();
        try_them_all(&mut bench);
        assert_eq!(bench.text(), set_up);
        // This one's first plot is against time, and has three columns.
        let first = if name == "terminal-speed" { 3 } else { 0 };
        pairs.into_iter().for_each(|(measured, textbook)| {
            assert_agrees(&mut bench, first + measured, first + textbook, share)
        });
    }
}

#[test]
fn the_lessons_against_time_follow_their_curves_and_stop_at_their_end() {
    for (name, sliders) in [
        ("free-fall", [("height", "2.5"), ("gravity", "3.7")]),
        ("terminal-speed", [("mass", "0.8"), ("drag coefficient", "0.5")]),
    ] {
        let mut bench = lesson(name);
        sliders.into_iter().for_each(|(slider, value)| bench.set(slider, value));
        bench.play_to(60.0);
        assert!(bench.sim().clock().seconds() < 3.1);
        assert_agrees(&mut bench, 1, 2, 1e-4);
    }
}

#[test]
fn a_locked_lesson_takes_only_its_sliders_until_it_is_unlocked() {
    let mut bench = lesson("free-fall");
    let before = bench.text();
    bench.drag([0.0, 4.0], [1.0, 3.0]);
    bench.command(Key::A);
    [Key::Delete, Key::D].into_iter().for_each(|key| bench.key(key));
    assert!(!bench.says("Build") && !bench.says("Behaviours"));
    assert_eq!(
        bench.text().split_once("gravity").unwrap().1,
        before.split_once("gravity").unwrap().1
    );
    bench.set("height", "9");
    assert!(bench.says("must be from 1 to 5"));
    bench.press("Share");
    bench.press("Unlock");
    assert!(bench.says("Build"));
}

#[test]
fn an_author_makes_a_lesson_with_the_pointer_alone_and_a_class_gets_it_by_link() {
    let mut bench = Bench::empty();
    bench.build_pendulum();
    bench.press("Put length on a slider");
    bench.enter(Role::TextInput, "title", "<b>Swings</b> & “things”");
    bench.enter(Role::MultilineTextInput, "instructions", "How long for 1 s?");
    bench.set("a run lasts", "7");
    bench.press("Measure");
    for control in [
        "Plot…",
        "swing",
        "Axes, fit and curves",
        "Against",
        "length of Rod 1, run by run",
        "Reading",
        "period",
    ] {
        bench.press(control);
    }
    bench.enter(Role::TextInput, "curve", "2*pi*sqrt(L/g)/agm(1, sqrt(0.9))");
    bench.press("Build");
    bench.enter(Role::TextInput, "name", "String");
    bench.press("Lesson");
    bench.press("Lock all but the sliders");

    let link = bench.copy_link();
    let mut class = Bench::with(|world| assert!(Lab::open_link(world, &link).unwrap()));
    assert!(
        class.says("<b>Swings</b> & “things”")
            && class.says("How long for 1 s?")
            && !class.says("Build")
    );
    try_them_all(&mut class);
    assert_agrees(&mut class, 1, 2, 1e-3);
}

#[test]
fn a_gas_that_is_drawn_in_a_box_presses_on_it_and_fits_in_a_link() {
    let mut bench = Bench::empty();
    bench.set("gravity", "0");
    bench.draw("Box", [-1.0, 0.5], [1.0, 2.5]);
    bench.draw("Gas", [-1.0, 0.5], [1.0, 2.5]);
    bench.set("mass", "0.5");
    bench.press("Measure");
    ["What to measure", "Box 1", "Plot…", "mean pressure"]
        .into_iter()
        .for_each(|control| bench.press(control));
    bench.play_to(10.0);
    let ideal = bench.sim().totals().kinetic_energy / 4.0;
    let pressure = *columns(&Lab::csv(bench.world()))[1].1.last().unwrap();
    assert!((1.0..1.15).contains(&(pressure / ideal)), "{pressure} {ideal}");
    assert!((1000..4000).contains(&bench.copy_link().len()));
}
