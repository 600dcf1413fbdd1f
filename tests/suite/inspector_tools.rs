//! The inspector's tools and overlays, on a stage of 100 points to a length with y up.

use crate::{harness::*, inspector::inspected};
use bevy::math::Affine2;
use bevy_egui::egui;
use bevy_physics_toy::inspector::{Gesture, Inspector, Tab, Tool, stage_ui};
use egui_kittest::Harness;

const SCENE: &str = "(arena: (min: (0, 0), max: (8, 6)), walls: [(from: (5, 1), to: (5, 3))],
    balls: [(position: (2, 2), radius: 0.4, mass: 3)])";

const TO_PIXELS: Affine2 =
    Affine2::from_cols(vec2(100.0, 0.0), vec2(0.0, -100.0), vec2(0.0, 600.0));

struct Stage(Harness<'static, Sim>);

impl Stage {
    /// Each frame runs one tick.
    fn new(scene: &str, tool: Tool) -> Self {
        let mut sim = inspected(scene, |_| {});
        sim.world().resource_mut::<Inspector>().tool = tool;
        let frame = |ui: &mut egui::Ui, sim: &mut Sim| {
            sim.ticks(1);
            stage_ui(ui.ctx(), sim.world(), TO_PIXELS);
        };
        Self(
            Harness::builder()
                .with_size([800.0, 600.0])
                .with_step_dt(1.0 / 64.0)
                .build_ui_state(frame, sim),
        )
    }

    fn sim(&mut self) -> &mut Sim {
        self.0.state_mut()
    }

    fn inspector(&mut self) -> Mut<'_, Inspector> {
        self.sim().world().resource_mut()
    }

    /// Returns whether the game heard of it.
    fn button(&mut self, at: Vec2, pressed: bool) -> bool {
        let pos = TO_PIXELS.transform_point2(at).to_array().into();
        self.0.event(egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: default(),
        });
        self.0.step();
        self.sim()
            .world()
            .resource_mut::<Messages<Gesture>>()
            .drain()
            .any(|it| matches!(it, Gesture::Press { .. }))
    }

    /// Moves over so many frames, waits for so many, and lets go.
    fn drag(&mut self, from: Vec2, to: Vec2, frames: u8, wait: usize) -> bool {
        let heard = self.button(from, true);
        for frame in 1..=frames {
            let at = from.lerp(to, f32::from(frame) / f32::from(frames + 1));
            self.0
                .event(egui::Event::PointerMoved(TO_PIXELS.transform_point2(at).to_array().into()));
            self.0.step();
        }
        if wait > 0 {
            self.0
                .event(egui::Event::PointerMoved(TO_PIXELS.transform_point2(to).to_array().into()));
            self.0.run_steps(wait);
        }
        self.button(to, false);
        heard
    }

    fn click(&mut self, at: Vec2) -> bool {
        self.drag(at, at, 0, 0)
    }

    /// The straight lines that are painted over the scene, in the world.
    fn lines(&mut self) -> Vec<[Vec2; 2]> {
        self.0.step();
        let line = |it: &egui::epaint::ClippedShape| match it.shape {
            egui::Shape::LineSegment { points, .. } => {
                Some(points.map(|end| TO_PIXELS.inverse().transform_point2(vec2(end.x, end.y))))
            }
            _ => None,
        };
        self.0.output().shapes.iter().filter_map(line).collect()
    }
}

#[test]
fn a_click_selects_and_is_the_games_too_unless_it_is_outside_the_viewport() {
    let mut stage = Stage::new(SCENE, Tool::Play);
    let (ball, wall) = (stage.sim().spawned().balls[0], stage.sim().all::<Wall>()[0]);
    for (at, expected) in
        [(vec2(2.3, 2.0), Some(ball)), (vec2(5.04, 2.0), Some(wall)), (vec2(3.5, 4.0), None)]
    {
        assert!(stage.click(at));
        assert_eq!((stage.inspector().selected, stage.inspector().tab), (expected, Tab::Body));
    }
    stage.inspector().viewport = Some(Rect::new(400.0, 0.0, 800.0, 600.0));
    assert!(!stage.click(vec2(2.0, 2.0)) && stage.inspector().selected.is_none());
}

#[test]
fn a_ball_is_put_down_inside_the_arena_or_thrown_at_the_pointers_speed() {
    let mut stage = Stage::new(SCENE, Tool::Grab);
    let ball = stage.sim().spawned().balls[0];
    assert!(!stage.drag(vec2(2.2, 2.0), vec2(1.2, 9.0), 10, 12));
    stage.0.run_steps(5);
    assert_near(stage.sim().position(ball), vec2(1.0, 5.6), 1e-3);
    stage.drag(vec2(1.0, 5.6), vec2(3.0, 4.6), 31, 0);
    assert_near(stage.sim().get::<Velocity>(ball).0, vec2(4.0, -2.0), 0.01);
}

#[test]
fn a_dragged_wall_sweeps_a_ball_before_it_and_stays_where_it_is_put() {
    let mut stage =
        Stage::new(&SCENE.replace("mass: 3", "restitution: 0, linear_drag: 20"), Tool::Grab);
    let (ball, wall) = (stage.sim().spawned().balls[0], stage.sim().all::<Wall>()[0]);
    stage.drag(vec2(5.0, 2.0), vec2(1.5, 2.0), 20, 0);
    stage.0.run_steps(30);
    assert_near(stage.sim().get::<Transform>(wall).translation.truncate(), vec2(-3.5, 0.0), 1e-4);
    assert!(stage.sim().position(ball).x < 1.11);
}

#[test]
fn a_launched_ball_bounces_off_a_drawn_wall_and_both_can_be_deleted() {
    let mut stage = Stage::new(SCENE, Tool::Wall);
    assert!(!stage.drag(vec2(4.0, 4.0), vec2(4.0, 5.8), 3, 0));
    stage.inspector().tool = Tool::Ball;
    assert!(!stage.drag(vec2(2.0, 5.0), vec2(2.5, 5.0), 3, 0));
    stage.0.run_steps(64);
    let hit = stage.sim().hits()[0];
    assert_near(hit.point, vec2(4.0, 5.0), 1e-4);
    assert_within(hit.impulse.into(), 2.0 * 3.0 * 2.0, 1e-4);

    stage.inspector().tool = Tool::Delete;
    stage.sim().clock().set_paused(true);
    let at = stage.sim().position(hit.body).as_vec2();
    stage.click(at);
    assert!(!stage.sim().exists(hit.body) && stage.sim().exists(hit.other));
    stage.drag(vec2(3.5, 4.5), vec2(4.5, 4.5), 19, 0);
    assert!(!stage.sim().exists(hit.other) && stage.sim().all::<Ball>().len() == 1);
}

#[test]
fn each_overlay_draws_what_it_names() {
    let sliding = "(gravity: (0, -10), walls: [(from: (0, 1), to: (8, 1), restitution: 0)], balls: [(position: (1, 1.5), velocity: (2, 0), radius: 0.5)])";
    let mut stage = Stage::new(sliding, Tool::Play);
    stage.0.run_steps(30);
    assert!(stage.lines().is_empty());
    let mut spans = |switch: fn(&mut Inspector) -> &mut bool| {
        *switch(&mut stage.inspector()) = true;
        stage.0.run_steps(16);
        let spans: Vec<_> = stage.lines().into_iter().map(|[from, to]| to - from).collect();
        *switch(&mut stage.inspector()) = false;
        spans.into_iter().sum::<Vec2>()
    };
    // An arrow's head takes 0.08 of its line.
    assert_near(spans(|it| &mut it.overlays.velocity), vec2(0.42, 0.0), 0.01);
    assert_near(spans(|it| &mut it.overlays.forces), vec2(0.0, -0.62), 0.01);
    assert_near(spans(|it| &mut it.overlays.contacts), vec2(0.0, -1.0), 0.01);
    assert_near(spans(|it| &mut it.overlays.trails), vec2(-0.5, 0.0), 0.04);
}

#[test]
fn clicks_go_through_a_stack_of_balls_and_reach_an_emitter_under_its_spray() {
    let mut stage = Stage::new("(balls: [(position: (2, 2), radius: 1, ghost: true), (position: (2, 2), radius: 1, ghost: true)],
        emitters: [(position: (5, 2), velocity: (0, 1), radius: 0.2, rate: 50, ghost: true)])", Tool::Grab);
    let [first, second] = *stage.sim().spawned().balls.first_chunk().unwrap();
    let emitter = stage.sim().all::<Emitter>()[0];
    for (x, expected) in [(2.0, first), (2.0, second), (2.0, first), (5.0, emitter)] {
        stage.click(vec2(x, 2.0));
        assert_eq!(stage.inspector().selected, Some(expected));
    }
}

#[test]
fn looking_at_a_moving_ball_leaves_the_run_as_it_would_have_been() {
    let moving = SCENE.replace("mass: 3", "velocity: (0.37, 0.11), linear_drag: 0.3");
    for tool in [Tool::Play, Tool::Grab] {
        let mut stage = Stage::new(&moving, tool);
        stage.0.run_steps(5);
        stage.drag(vec2(2.0, 2.0), vec2(2.03, 2.0), 2, 10);
        let ball = stage.sim().spawned().balls[0];
        assert_eq!(stage.inspector().selected, Some(ball));
        let mut unseen = inspected(&moving, |_| {});
        unseen.ticks(stage.sim().clock().ticks() as u32);
        assert_eq!(stage.sim().checksum(), unseen.checksum(), "{tool:?}");
    }
}

#[test]
fn a_cancelled_touch_adds_nothing_and_throws_nothing() {
    for tool in [Tool::Grab, Tool::Ball, Tool::Wall] {
        let mut stage = Stage::new(SCENE, tool);
        let pos = TO_PIXELS.transform_point2(vec2(3.0, 4.0)).to_array().into();
        stage.button(vec2(2.0, 2.0), true);
        stage.0.event(egui::Event::PointerMoved(pos));
        stage.0.step();
        let phase = egui::TouchPhase::Cancel;
        let device_id = egui::TouchDeviceId(0);
        let cancel =
            egui::Event::Touch { device_id, id: egui::TouchId(0), phase, pos, force: None };
        stage.0.input_mut().events.extend([cancel, egui::Event::PointerGone]);
        stage.0.step();
        stage.button(vec2(3.5, 4.0), false);
        let balls = stage.sim().all::<Ball>();
        assert_eq!((balls.len(), stage.sim().all::<Wall>().len()), (1, 1), "{tool:?}");
        assert_eq!(stage.sim().get::<Velocity>(balls[0]).0, Vec2::ZERO);
    }
}

#[test]
fn deleting_a_side_of_an_arena_leaves_the_others() {
    let mut stage = Stage::new(SCENE, Tool::Delete);
    stage.click(vec2(0.03, 4.0));
    let arena = stage.sim().all::<Arena>()[0];
    let Arena { left, right, bottom, top, .. } = stage.sim().get(arena);
    assert_eq!([left, right, bottom, top].map(|side| side.is_some()), [false, true, true, true]);
}

#[test]
fn an_arena_and_an_emitter_are_found_where_their_transforms_put_them() {
    let mut stage = Stage::new("()", Tool::Grab);
    stage.sim().clock().set_paused(true);
    let room = Arena::new(Rect::new(-1.0, -1.0, 1.0, 1.0), default());
    let left = stage.sim().spawn((room, Transform::from_xyz(2.0, 2.0, 0.0)));
    let right = stage.sim().spawn((room, Transform::from_xyz(6.0, 2.0, 0.0)));
    let source = Emitter::new(Vec2::Y, Vec2::ZERO, 0.0, 0.1);
    let emitter = stage.sim().spawn((source, Transform::from_xyz(4.0, 4.0, 0.0)));
    for (at, expected) in
        [(vec2(1.0, 2.0), left), (vec2(7.0, 2.0), right), (vec2(4.0, 5.0), emitter)]
    {
        stage.click(at);
        assert_eq!(stage.inspector().selected, Some(expected));
    }
    let ball = stage.sim().spawn(ball(0.25, vec2(2.0, 2.0), Vec2::ZERO));
    stage.drag(vec2(2.0, 2.0), vec2(7.5, 2.0), 10, 12);
    assert_near(stage.sim().get::<Transform>(ball).translation.truncate(), vec2(6.75, 2.0), 1e-3);
}

#[test]
fn the_drag_arrow_follows_a_velocity_that_is_set_in_a_pause() {
    let slowed = "(balls: [(position: (4, 3), velocity: (1, 0), radius: 0.5, linear_drag: 1)])";
    let mut stage = Stage::new(slowed, Tool::Play);
    stage.inspector().overlays.forces = true;
    stage.sim().clock().set_paused(true);
    let ball = stage.sim().spawned().balls[0];
    stage.sim().insert(ball, Velocity(Vec2::Y));
    let [from, to] = stage.lines()[0];
    assert_near((to - from).normalize(), Vec2::NEG_Y, 1e-4);
}

#[test]
fn grab_pulls_a_block_and_a_jointed_ball_by_a_force_that_tears_nothing() {
    let mut stage = Stage::new(
        r#"(gravity: (0, -9.81), walls: [(from: (0, 0), to: (8, 0), restitution: 0), (from: (7, 0), to: (7, 6))],
            balls: [(name: "bob", position: (2, 3), radius: 0.3, mass: 1)],
            blocks: [(position: (5, 0.5), size: (1, 1))],
            joints: [(kind: "rod", a: "bob", to: (2, 5), breaks_at: 400)])"#,
        Tool::Grab,
    );
    let SpawnedScene { balls, blocks, .. } = stage.sim().spawned();
    stage.drag(vec2(2.0, 3.0), vec2(7.5, 5.0), 10, 128);
    let sim = stage.sim();
    assert_within(sim.position(balls[0]).distance(DVec2::new(2.0, 5.0)), 2.0, 1e-6);
    assert!(sim.position(balls[0]).x > 3.9 && sim.all::<Broken>().is_empty());

    stage.drag(vec2(5.0, 0.5), vec2(5.5, 2.0), 10, 64);
    assert_near(stage.sim().position(blocks[0]), vec2(5.5, 2.0), 0.02);
    stage.drag(vec2(5.5, 2.0), vec2(7.9, 2.0), 10, 64);
    assert!(stage.sim().position(blocks[0]).x < 6.51);

    stage.sim().clock().set_paused(true);
    let bob = stage.sim().position(balls[0]).as_vec2();
    stage.drag(bob, vec2(0.5, 5.0), 10, 2);
    assert_near(
        stage.sim().get::<Transform>(balls[0]).translation.truncate(),
        vec2(0.0, 5.0),
        1e-4,
    );
}
