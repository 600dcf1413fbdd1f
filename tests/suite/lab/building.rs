//! Drawing, arranging and undoing.

use super::*;

/// One of every kind of thing.
fn draw_everything(bench: &mut Bench, mut after_each: impl FnMut(&mut Bench)) {
    let drags = [
        ("Ball", [-1.5, 2.0], [-1.3, 2.0]),
        ("Ball", [-0.5, 2.0], [-0.5, 2.0]),
        ("Block", [0.2, 1.8], [1.0, 2.2]),
        ("Block", [1.2, 0.4], [2.0, 0.6]),
        ("Block", [1.8, 0.4], [2.0, 1.0]),
        ("Ball", [-1.0, 0.5], [-1.0, 0.5]),
        ("Ball", [-0.4, 0.5], [-0.4, 0.5]),
        ("Ball", [0.4, 0.8], [0.4, 0.8]),
        ("Wall", [-2.0, 1.2], [-1.4, 1.0]),
        ("Box", [-2.1, -0.2], [2.1, 3.2]),
        ("Liquid", [-2.0, 0.0], [-1.4, 0.6]),
        ("Emitter", [1.8, 3.0], [1.5, 3.0]),
        ("Rod", [-1.5, 3.0], [-1.5, 2.0]),
        ("Rope", [-1.5, 2.0], [-0.5, 2.0]),
        ("Spring", [-0.5, 2.0], [-0.5, 3.0]),
        ("Hinge", [0.3, 2.0], [0.3, 2.0]),
        ("Weld", [1.9, 0.5], [1.9, 0.5]),
        ("Slider", [0.4, 0.8], [0.9, 0.8]),
        ("Pulley", [-1.0, 0.5], [-0.4, 0.5]),
    ];
    for (tool, from, to) in drags {
        bench.draw(tool, from, to);
        after_each(bench);
    }
    for (tool, corners) in [
        ("Polygon", [[0.0, 2.6], [0.6, 2.6], [0.3, 3.0], [0.0, 2.6]]),
        ("Outline", [[1.2, 1.6], [1.5, 1.4], [1.8, 1.6], [1.8, 1.6]]),
    ] {
        bench.press(tool);
        corners.into_iter().for_each(|corner| bench.tap(corner));
        bench.key(Key::Escape);
        after_each(bench);
    }
}

#[test]
fn every_kind_of_thing_is_drawn_undone_and_redone_and_its_link_gives_the_same_bits() {
    let mut bench = Bench::empty();
    let mut states = vec![bench.text()];
    draw_everything(&mut bench, |bench| states.push(bench.text()));
    assert!(states.array_windows().all(|[before, after]| before != after));
    for name in [
        "Ball 5",
        "Block 4",
        "Wall 1",
        "Outline 1",
        "Box 1",
        "Liquid 1",
        "Emitter 1",
        "Rod 1",
        "Rope 1",
        "Spring 1",
        "Hinge 1",
        "Weld 1",
        "Slider 1",
        "Pulley 1",
    ] {
        bench.named(name);
    }
    for state in states.iter().rev().skip(1) {
        bench.command(Key::Z);
        assert_eq!(bench.text(), *state);
    }
    for state in &states[1..] {
        bench.command(Key::Y);
        assert_eq!(bench.text(), *state);
    }

    assert_link_gives_the_same_bits(&mut bench);
}

#[test]
fn so_does_the_link_to_things_that_are_turned_and_resized_together() {
    let mut bench = Bench::empty();
    bench.tap([0.0, 0.0]);
    bench.key(Key::Delete);
    draw_everything(&mut bench, |_| {});
    bench.command(Key::A);
    bench.set("angle of the first", "17");
    bench.press("Undo");
    bench.press("Redo");
    let before = bench.position("Ball 1").distance(bench.position("Ball 2"));
    let all = bench.sim().all::<Arena>()[0];
    let place = bench.sim().get::<Transform>(all);
    let corners = [vec2(2.1, -1.7), vec2(-2.1, -1.7), vec2(2.1, 1.7)]
        .map(|corner| place.transform_point(corner.extend(0.0)));
    // The handle is out of sight until the view is widened.
    (0..3).for_each(|_| bench.key(Key::Minus));
    let handle = bench.pixel(vec2(corners[0].x.max(corners[2].x), corners[0].y.min(corners[1].y)))
        + egui::vec2(13.2, 13.2);
    bench.drag_pixels(&[handle, handle + egui::vec2(40.0, 40.0)]);
    assert!(bench.position("Ball 1").distance(bench.position("Ball 2")) > 1.1 * before);
    assert_link_gives_the_same_bits(&mut bench);
}

fn assert_link_gives_the_same_bits(bench: &mut Bench) {
    let link = bench.copy_link();
    let mut opened = Bench::with(|world| assert!(Lab::open_link(world, &link).unwrap()));
    let [own, others] = [bench, &mut opened].map(|bench| {
        assert_eq!(warnings(|| bench.play_to(2.0)), [""; 0]);
        let bodies = bench.sim().all::<BodyState>().into_iter();
        let mut places =
            Vec::from_iter(bodies.map(|body| format!("{:?}", bench.sim().position(body))));
        places.sort();
        places
    });
    assert!(own.len() > 12);
    assert_eq!(own, others);
}

#[test]
fn a_drag_moves_on_the_grid_and_is_one_step_to_undo() {
    let mut bench = Bench::empty();
    bench.draw("Ball", [0.02, 1.03], [0.02, 1.03]);
    assert_eq!(bench.position("Ball 1"), DVec2::new(0.0, 1.0));
    bench.drag([0.05, 1.0], [0.77, 1.52]);
    assert_eq!(bench.position("Ball 1"), DVec2::new(0.7, 1.5));
    bench.set("x", "0,123");
    assert_eq!(bench.position("Ball 1"), DVec2::new(0.123, 1.5));
    bench.press("Undo");
    bench.press("Undo");
    assert_eq!(bench.position("Ball 1"), DVec2::new(0.0, 1.0));

    bench.press("Snap to grid");
    bench.drag([0.0, 1.0], [0.33, 1.0]);
    assert_near(bench.position("Ball 1"), [0.33, 1.0], 1e-5);
}

#[test]
fn escape_calls_off_a_drag() {
    let mut bench = Bench::empty();
    bench.draw("Ball", [0.0, 1.0], [0.0, 1.0]);
    let before = bench.text();
    let path = [vec2(0.0, 1.0), vec2(1.0, 2.0)].map(|point| bench.pixel(point));
    bench.hold(&path);
    assert_eq!(bench.position("Ball 1"), DVec2::new(1.0, 2.0));
    bench.key(Key::Escape);
    bench.button(path[1], false, default());
    assert_eq!(bench.text(), before);
}

#[test]
fn the_handles_give_a_velocity_resize_and_turn() {
    let mut bench = Bench::empty();
    bench.draw("Block", [-0.4, 0.8], [0.4, 1.2]);
    let block = bench.named("Block 1");
    let [centre, corner, top_left] =
        [vec2(0.0, 1.0), vec2(0.4, 0.8), vec2(-0.4, 1.2)].map(|point| bench.pixel(point));

    let handle = corner + egui::vec2(13.2, 13.2);
    bench.drag_pixels(&[handle, centre + 1.5 * (handle - centre)]);
    assert_within(bench.sim().get::<Block>(block).shape().unwrap().area(), 1.2 * 0.6, 1e-6);
    bench.press("Undo");

    let handle = top_left + egui::vec2(-11.0, -22.0);
    bench.drag_pixels(&[handle, centre + (handle - centre).rot90()]);
    assert_within(bench.sim().angle(block).to_degrees(), 90.0, 1e-9);
    bench.press("Undo");

    let tip = bench.pixel(vec2(0.5, 2.0));
    bench.drag_pixels(&[egui::pos2(corner.x + 22.0, centre.y), tip]);
    assert_eq!(bench.sim().velocity(block), DVec2::new(2.0, 4.0));
}

#[test]
fn a_bob_swings_on_its_rod_when_dragged_and_follows_a_typed_length_or_swing() {
    let mut bench = Bench::empty();
    bench.build_pendulum();
    bench.drag([0.6, 1.7], [-2.0, 2.5]);
    assert_near(bench.position("Ball 1"), [-1.0, 2.5], 1e-6);
    bench.press("Rod 1");
    bench.set("swing", "0");
    bench.set("length", "1.5");
    assert_near(bench.position("Ball 1"), [0.0, 1.0], 1e-6);
    bench.play_to(1.0);
    assert_near(bench.position("Ball 1"), [0.0, 1.0], 1e-6);
}

#[test]
fn a_box_selects_a_whole_pendulum_to_move_duplicate_and_delete() {
    let mut bench = Bench::empty();
    bench.build_pendulum();
    bench.drag([-0.5, 3.0], [1.2, 1.2]);
    assert!(bench.says("2 things"));
    bench.drag([0.6, 1.7], [-0.9, 1.7]);
    bench.key(Key::D);
    let apart = bench.position("Ball 2") - bench.position("Ball 1");
    bench.play_to(0.3);
    assert_near(bench.position("Ball 2") - bench.position("Ball 1"), apart, 1e-5);
    assert_within(bench.position("Ball 1").distance(DVec2::new(-1.5, 2.5)), 1.0, 1e-6);

    bench.key(Key::R);
    bench.tap([-0.9, 1.7]);
    bench.key(Key::Delete);
    assert_eq!([bench.sim().all::<Ball>().len(), bench.sim().all::<Joint>().len()], [1, 1]);
    bench.command(Key::Z);
    bench.play_to(0.3);
    assert_within(bench.position("Ball 1").distance(DVec2::new(-1.5, 2.5)), 1.0, 1e-6);
}

#[test]
fn a_slip_makes_nothing_and_says_what_to_do() {
    let mut bench = Bench::empty();
    bench.draw("Ball", [0.0, 1.0], [0.0, 1.0]);
    let before = bench.text();
    for (tool, from, to, advice) in [
        ("Rod", [1.0, 2.0], [1.0, 3.0], "on a ball or a block"),
        ("Spring", [0.0, 1.0], [0.0, 1.0], "Drag from the body"),
        ("Hinge", [1.0, 2.0], [1.0, 2.0], "Press on a ball"),
        ("Liquid", [1.0, 2.0], [2.0, 2.0], "from corner to corner"),
    ] {
        bench.draw(tool, from, to);
        assert!(bench.says(advice), "{tool}");
    }
    bench.press("Polygon");
    [[0.0, 2.0], [1.0, 2.0], [1.0, 2.0]].into_iter().for_each(|corner| bench.tap(corner));
    assert!(bench.says("makes no polygon"));
    assert_eq!(bench.text(), before);
}

#[test]
fn the_run_leaves_the_set_up_alone_and_an_edit_in_it_goes_back_there() {
    let mut bench = Bench::empty();
    bench.draw("Ball", [0.0, 2.0], [0.0, 2.0]);
    let set_up = bench.text();
    bench.play_to(0.5);
    assert!(bench.position("Ball 1").y < 1.0 && bench.text() == set_up);
    bench.set("mass", "3");
    assert_eq!(bench.position("Ball 1"), DVec2::new(0.0, 2.0));
    assert_eq!(bench.text(), set_up.replace("mass: 1.0", "mass: 3.0"));
}

#[test]
fn a_switch_and_a_component_are_edits_too_and_looking_is_none() {
    let mut bench = Bench::empty();
    bench.draw("Ball", [0.0, 2.0], [0.0, 2.0]);
    let before = bench.text();
    bench.press("All its components");
    bench.press("Add a component");
    bench.press("Speed cap");
    bench.press("Behaviours");
    bench.press("Gravity");
    let after = bench.text();
    assert!(after.contains("speed_cap") && after.contains("\"gravity\""), "{after}");
    bench.command(Key::Z);
    bench.command(Key::Z);
    assert_eq!(bench.text(), before);
}

#[test]
fn the_wheel_two_fingers_and_the_keys_pan_and_zoom() {
    let mut bench = Bench::empty();
    let view = |bench: &mut Bench| bench.world().resource::<Lab>().view();
    let first = view(&mut bench);
    let pointer = bench.pixel(vec2(1.0, 1.0));
    bench.send(Event::PointerMoved(pointer));
    bench.send(Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: egui::vec2(0.0, 200.0),
        phase: egui::TouchPhase::Move,
        modifiers: default(),
    });
    bench.0.run_steps(10);
    assert!(view(&mut bench).width() < 0.7 * first.width());
    assert!(bench.pixel(vec2(1.0, 1.0)).distance(pointer) < 0.1);

    let before = view(&mut bench);
    for (phase, spread) in [
        (egui::TouchPhase::Start, 50.0),
        (egui::TouchPhase::Move, 50.0),
        (egui::TouchPhase::Move, 100.0),
        (egui::TouchPhase::End, 100.0),
    ] {
        for (finger, side) in [(0, -1.0), (1, 1.0)] {
            let pos = egui::pos2(400.0 + side * spread, 400.0);
            bench.0.input_mut().events.push(Event::Touch {
                device_id: egui::TouchDeviceId(0),
                id: egui::TouchId(finger),
                phase,
                pos,
                force: None,
            });
        }
        bench.0.step();
    }
    assert_within(f64::from(view(&mut bench).width()), 0.5 * before.width(), 1e-4);

    let before = view(&mut bench);
    bench.key(Key::ArrowRight);
    bench.key(Key::Minus);
    assert!(
        view(&mut bench).center().x > before.center().x
            && view(&mut bench).width() > before.width()
    );
}

#[test]
fn a_games_own_entities_keep_their_components_through_the_lab() {
    #[derive(Component)]
    struct Sprite;

    let mut own = Entity::PLACEHOLDER;
    let mut bench =
        Bench::with(|world| own = world.spawn((ball(0.5, Vec2::ZERO, Vec2::ZERO), Sprite)).id());
    bench.press("Edit in the lab");
    bench.tap([0.0, 0.0]);
    bench.set("velocity x", "2");
    bench.play_to(1.0);
    bench.press("Reset");
    bench.press("Share");
    bench.press("Leave the lab");
    assert!(!Lab::is_open(bench.world()) && bench.world().get::<Sprite>(own).is_some());
    assert!((0.1..0.5).contains(&bench.sim().position(own).x));
}
