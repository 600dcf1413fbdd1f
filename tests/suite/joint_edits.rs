//! Joints that are changed, broken, left without a body, or impossible.

use crate::harness::*;
use bevy::ecs::entity_disabling::Disabled;

/// Two balls that hang from the origin, one below the other, and their rods.
fn hanging() -> (Sim, [Entity; 2], [Entity; 2]) {
    let mut sim = Sim::pixels(10.0);
    let balls = [-1.0, -2.0].map(|y| sim.spawn((ball(0.1, vec2(0.0, y), Vec2::ZERO), Mass(1.0))));
    let rods = [Joint::rod(balls[0], Vec2::ZERO), Joint::rod(balls[1], balls[0])]
        .map(|rod| sim.spawn(rod));
    sim.seconds(2.0);
    (sim, balls, rods)
}

#[test]
fn a_joint_goes_with_either_body_and_says_nothing() {
    for (gone, left) in [(0, 0), (1, 1)] {
        let (mut sim, balls, _) = hanging();
        sim.world().despawn(balls[gone]);
        assert_eq!(warnings(|| sim.seconds(1.0)), [""; 0]);
        assert_eq!(sim.all::<Joint>().len(), left);
        assert_within(sim.position(balls[1 - gone]).y, [-7.0, -1.0][gone], 1e-6);
    }
}

#[test]
fn a_sleeping_body_falls_when_its_joint_is_taken_away_by_any_means() {
    let means: [fn(&mut Sim, Entity); 5] = [
        |sim, rod| _ = sim.world().despawn(rod),
        |sim, rod| sim.insert(rod, Broken),
        |sim, rod| sim.insert(rod, Parked),
        |sim, rod| sim.insert(rod, Disabled),
        |sim, _| sim.switch(JOINTS, false),
    ];
    for take_away in means {
        let (mut sim, balls, rods) = hanging();
        assert_eq!(sim.stats().asleep, 2);
        assert_within(sim.get::<JointLoad>(rods[0]).force.into(), 20.0, 1e-6);
        take_away(&mut sim, rods[1]);
        sim.seconds(1.0);
        assert_within(sim.position(balls[1]).y, -7.0, 1e-6);
    }
}

#[test]
fn a_joint_whose_length_is_changed_puts_its_body_there_and_throws_nothing() {
    let (mut sim, balls, rods) = hanging();
    let rod: Joint = sim.get(rods[1]);
    sim.insert(rods[1], rod.with_length(3.0));
    sim.ticks(2);
    assert_near(sim.position(balls[1]), vec2(0.0, -4.0), 1e-6);
    assert!(sim.top_speed(&balls) < 1e-6);
}

#[test]
fn joined_bodies_collide_only_if_the_joint_says_so() {
    for collides in [false, true] {
        let mut sim = Sim::new(60.0);
        let [a, b] = [0.0, 2.0].map(|x| sim.spawn(ball(0.5, vec2(x, 0.0), vec2(1.0 - x, 0.0))));
        sim.spawn(Joint::rope(a, b).with_length(9.0).with_collisions(collides));
        sim.seconds(1.0);
        assert_eq!(sim.hits().len(), usize::from(collides));
    }
}

#[test]
fn an_impossible_joint_gets_one_warning_and_does_nothing() {
    let cases: [(fn(&mut Sim, [Entity; 2]) -> Joint, &str); 8] = [
        (|_, [a, _]| Joint::rod(a, a), "itself"),
        (|_, [a, _]| Joint::rod(a, Vec2::X).with_length(-1.0), "length"),
        (|_, [a, _]| Joint::spring(a, Vec2::X, f32::NAN, 0.0), "stiffness"),
        (|_, [a, _]| Joint::hinge(a, Vec2::X).with_limits(1.0, -1.0), "limit"),
        (|_, _| Joint::rod(Vec2::X, Vec2::Y), "must be on a body"),
        (|sim, [a, _]| Joint::rod(a, sim.spawn(())), "not a ball or a block"),
        (
            |sim, [a, _]| {
                let gone = sim.spawn(());
                sim.world().despawn(gone);
                Joint::rod(a, gone)
            },
            "does not exist",
        ),
        (|_, [_, b]| Joint::rod(b, vec2(0.0, -50.0)).with_length(1.0), "contradicts"),
    ];
    for (make, cause) in cases {
        let (mut sim, balls, _) = hanging();
        let joint = make(&mut sim, balls);
        sim.spawn(joint);
        let said = warnings(|| sim.seconds(2.0));
        assert!(said.len() == 1 && said[0].contains(cause), "{cause}: {said:?}");
        assert_near(sim.position(balls[1]), vec2(0.0, -2.0), 1e-6);
    }
}

#[test]
fn a_net_too_large_to_solve_whole_hardly_stretches_and_survives_a_rod_that_cannot_hold() {
    const SIDE: usize = 56;
    let mut sim = Sim::pixels(9.81);
    let mut knots: Vec<JointEnd> = Vec::new();
    let mut rods = Vec::new();
    for (row, column) in (0..SIDE).flat_map(|row| (0..SIDE).map(move |column| (row, column))) {
        let place = vec2(column as f32, -(row as f32));
        let is_fixed = row == 0 && column % 11 == 0;
        let knot = if is_fixed {
            place.into()
        } else {
            sim.spawn((ball(0.2, place, Vec2::ZERO), rough(0.3))).into()
        };
        let before = [
            (column > 0).then(|| knots[knots.len() - 1]),
            (row > 0).then(|| knots[knots.len() - SIDE]),
        ];
        rods.extend(
            before
                .into_iter()
                .flatten()
                .map(|other| if is_fixed { [other, knot] } else { [knot, other] }),
        );
        knots.push(knot);
    }
    rods.iter().for_each(|&[a, b]| _ = sim.spawn(Joint::rod(a, b)));
    sim.seconds(3.0);
    let place = |end: JointEnd| match end.anchor {
        JointAnchor::World(point) => point.into(),
        _ => sim.position(end.body.unwrap()),
    };
    let stretch: f64 = rods.iter().map(|&[a, b]| (place(a).distance(place(b)) - 1.0).abs()).sum();
    assert!(stretch < 1e-3 * rods.len() as f64, "{stretch}");

    let tug = sim.spawn(Joint::rod(knots[1], vec2(1.0, 20.0)).with_length(1.0));
    sim.seconds(3.0);
    let balls = sim.all::<Ball>();
    assert!(sim.top_speed(&balls) < 50.0 && sim.get::<JointLoad>(tug).force < 1e7);
}
