//! Random worlds of balls, blocks and joints, changed at random. They must stay sound, and give the same
//! bits when they are built afresh from their memory.

use physics_toy_core::{
    Ball, BallHandle, BlockShape, Convex, DVec2, Freedom, Joint, JointKind, LaneWidth, Motor,
    Surface, Threads, Wall, WallShape, World,
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use std::{collections::HashMap, sync::Arc};

type Rng = Xoshiro256PlusPlus;

const TICK: f64 = 1.0 / 60.0;
const GRAVITY: f64 = 9.81;

struct Case {
    world: World,
    bodies: Vec<BallHandle>,
    rng: Rng,
    /// Half the side of its box.
    reach: f64,
    surface: Surface,
}

impl Case {
    fn new(seed: u64, count: u32) -> Self {
        let mut rng = Rng::seed_from_u64(seed);
        let columns = count.isqrt();
        let reach = f64::from(columns + 2);
        let surface = Surface::new([0.0, 0.3, 0.8][seed as usize % 3], rng.random_range(0.0..0.8));
        let mut world = World::default();
        world.allow_sleep(true);
        world.set_gravity(DVec2::NEG_Y * GRAVITY).unwrap();
        for outward in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            world
                .add_wall(Wall::new(WallShape::Boundary { point: outward * reach, outward }))
                .unwrap();
        }
        let mut case = Self { world, bodies: Vec::new(), rng, reach, surface };
        for index in 0..count {
            let cell = DVec2::new((index % columns).into(), (index / columns).into());
            case.add_body(1.7 * (cell + 1.0) - reach);
            if !seed.is_multiple_of(4) && index % columns > 0 && case.rng.random_bool(0.5) {
                case.join(index as usize, index as usize - 1);
            }
        }
        case
    }

    /// Of squares that fill most of the box's width.
    fn pyramid(seed: u64, rows: u32) -> Self {
        let mut case = Self::new(seed, 1);
        let side = 4.8 / f64::from(rows);
        let shape = Arc::new(BlockShape::rectangle(DVec2::splat(side)).unwrap());
        case.world.remove_ball(case.bodies.remove(0));
        for (row, column) in (0..rows).flat_map(|row| (row..rows).map(move |column| (row, column)))
        {
            let cell = DVec2::new(f64::from(column) - 0.5 * f64::from(row), 0.5 + f64::from(row));
            let body = Ball::of_block(side * cell - DVec2::new(2.4, case.reach), &shape)
                .with_surface(Surface::new(0.0, 0.6));
            case.bodies.push(case.world.add_block(body, shape.clone()).unwrap());
        }
        case
    }

    fn offset(&mut self) -> DVec2 {
        DVec2::new(self.rng.random_range(-1.0..1.0), self.rng.random_range(-1.0..1.0))
    }

    fn add_body(&mut self, position: DVec2) {
        let size = 0.6 + 0.45 * self.offset();
        let corners =
            [(-0.5, -0.5), (0.5, -0.5), (0.5, -0.1), (-0.1, -0.1), (-0.1, 0.5), (-0.5, 0.5)];
        let parts = match self.rng.random_range(0..5) {
            0 | 1 => vec![Convex::rectangle(size).unwrap()],
            2 => vec![Convex::capsule([DVec2::ZERO, size.with_y(0.0)], 0.2 * size.y).unwrap()],
            3 => {
                Convex::split(&[corners.map(|corner| DVec2::from(corner) * size).to_vec()]).unwrap()
            }
            _ => Vec::new(),
        };
        let shape = BlockShape::new(parts).ok().map(Arc::new);
        let plain = shape
            .as_ref()
            .map_or(Ball::new(position, 0.5 * size.x), |shape| Ball::of_block(position, shape));
        let body = plain
            .with_velocity(3.0 * self.offset())
            .with_spin(3.0 * self.offset().x)
            .with_surface(self.surface);
        let handle = self.world.add_ball(body).unwrap();
        self.world.set_shape(handle, shape).unwrap();
        self.bodies.push(handle);
    }

    /// With a joint that is whole, if neither has turned. Its motor is only ever a brake.
    fn join(&mut self, one: usize, another: usize) {
        let [a, b] = [one, another].map(|index| self.bodies[index]);
        let [from, to] = [a, b].map(|body| self.world.state(body).unwrap().position);
        let freedom = Freedom {
            limits: self.rng.random_bool(0.5).then_some([-0.4, 0.6]),
            motor: self.rng.random_bool(0.3).then_some(Motor { speed: 0.0, strength: 1.0 }),
        };
        let arms = [0.1 * self.offset(), 0.1 * self.offset()];
        let length = (from + arms[0]).distance(to + arms[1]);
        let pinned = [0.5 * (to - from), 0.5 * (from - to)];
        let (kind, anchors) = match self.rng.random_range(0..6) {
            0 => (JointKind::Rod(length), arms),
            1 => (JointKind::Rope(1.2 * length), arms),
            2 => (JointKind::Spring { length, stiffness: 30.0, damping: 0.3 }, arms),
            3 => (JointKind::Hinge { angle: 0.0, freedom }, pinned),
            4 => (JointKind::Slider { axis: DVec2::X, angle: 0.0, freedom }, pinned),
            _ => (JointKind::Weld(0.0), pinned),
        };
        let limit = if self.rng.random_bool(0.3) { 60.0 } else { f64::INFINITY };
        let joint = Joint::new(kind, a, Some(b)).with_anchors(anchors).with_breaking_force(limit);
        self.world.add_joint(joint.with_collisions(self.rng.random())).unwrap();
    }

    /// One of the things that a game may do between steps.
    fn meddle(&mut self) {
        let index = self.rng.random_range(1..self.bodies.len());
        let handle = self.bodies[index];
        let old = self.world.ball(handle).unwrap();
        let place = 0.8 * self.reach * self.offset();
        let new = match self.rng.random_range(0..7) {
            0 => return assert!(self.world.remove_ball(self.bodies.swap_remove(index)).is_some()),
            1 => return self.add_body(place),
            2 => return self.join(index, index - 1),
            3 => old.with_position(place),
            4 => old.with_velocity(20.0 * self.offset()),
            5 => old.with_mass(old.mass * 30.0),
            _ => old.with_solid(!old.solid),
        };
        self.world.set_ball(handle, &new).unwrap();
    }

    /// Another world with the same things, in another order, and with nothing else but the memory.
    fn rebuilt(&self) -> World {
        let mut world = World::default();
        world.allow_sleep(true);
        world.set_gravity(self.world.gravity()).unwrap();
        *world.walls_mut() = self.world.walls().clone();
        let mut bodies = self.bodies.clone();
        bodies.shuffle(&mut self.rng.clone());
        let mut copies = HashMap::new();
        for body in bodies {
            let copy = world.insert_ball(&self.world.ball(body).unwrap()).unwrap();
            world.set_shape(copy, self.world.shape(body).cloned()).unwrap();
            copies.insert(body, copy);
        }
        for handle in self.world.joint_handles().filter(|&joint| self.world.joint_is_whole(joint)) {
            let mut joint = *self.world.joint(handle).unwrap();
            if let [Some(&body), Some(&other)] =
                [joint.body, joint.other.unwrap()].map(|end| copies.get(&end))
            {
                (joint.body, joint.other) = (body, Some(other));
                world.insert_joint(&joint).unwrap();
            }
        }
        world.remember(self.world.memory());
        world
    }

    /// Of motion and of height above the floor.
    fn energy(&self) -> f64 {
        let of = |body: Ball| {
            let squared =
                body.velocity.length_squared() + body.inertia * (body.radius * body.spin).powi(2);
            body.mass * (0.5 * squared + GRAVITY * (body.position.y + self.reach))
        };
        bodies_of(&self.world).into_iter().map(of).sum()
    }
}

fn bodies_of(world: &World) -> Vec<Ball> {
    let mut bodies = Vec::from_iter(world.handles().filter_map(|handle| world.ball(handle)));
    bodies.sort_by_key(|body| body.id.serial);
    bodies
}

#[test]
fn a_heap_that_is_left_alone_stays_in_its_box_and_never_gains_energy() {
    for seed in 0..24 {
        let mut case = Case::new(seed, 25);
        let start = case.energy();
        for tick in 0..360 {
            case.world.step(TICK);
            let is_inside = |body: &Ball| body.position.abs().max_element() < case.reach;
            assert!(bodies_of(&case.world).iter().all(is_inside), "seed {seed}, tick {tick}");
            assert!(case.energy() < 1.01 * start, "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn nothing_but_the_memory_changes_a_result_whatever_a_game_does() {
    for seed in 0..24 {
        let mut case = Case::new(seed, 16);
        for round in 0..20 {
            case.meddle();
            let mut copy = case.rebuilt();
            copy.set_lane_width(LaneWidth::Scalar);
            for tick in 0..12 {
                case.world.step(TICK);
                copy.step(TICK);
                assert_eq!(case.world.validate(), Ok(()));
                let bodies = bodies_of(&case.world);
                assert!(
                    bodies.iter().all(|body| body.velocity.length() < 1e3),
                    "seed {seed}, round {round}"
                );
                assert!(bodies == bodies_of(&copy), "seed {seed}, round {round}, tick {tick}");
            }
        }
    }
}

#[test]
fn a_large_heap_has_the_same_bits_on_any_threads() {
    let [mut alone, mut shared] = [(); 2].map(|()| Case::new(12, 3200));
    shared.world.set_threads(Threads::new(3, |help| _ = std::thread::spawn(help)));
    for _ in 0..40 {
        alone.world.step(TICK);
        shared.world.step(TICK);
    }
    assert!(
        alone.world.report().resting > 100 && bodies_of(&alone.world) == bodies_of(&shared.world)
    );
}

#[test]
fn a_calm_pyramid_is_moored_and_carries_on_from_its_memory_whatever_a_game_does() {
    for seed in [0, 3, 6] {
        let mut case = Case::pyramid(seed, 24);
        case.world.allow_sleep(seed == 0);
        let mut moored_rounds = 0;
        for round in 0..16 {
            let index = case.rng.random_range(0..case.bodies.len());
            let old = case.world.ball(case.bodies[index]).unwrap();
            let changed = [
                old.with_surface(Surface::new(0.0, 0.5)),
                old.with_velocity(0.3 * DVec2::X),
                old.with_mass(2.0 * old.mass),
            ];
            match changed.get(round % 5) {
                Some(new) => case.world.set_ball(case.bodies[index], new).unwrap(),
                None => assert!(case.world.remove_ball(case.bodies.pop().unwrap()).is_some()),
            }
            let mut copy = case.rebuilt();
            copy.allow_sleep(seed == 0);
            for tick in 0..25 {
                case.world.step(TICK);
                copy.step(TICK);
                assert!(
                    bodies_of(&case.world) == bodies_of(&copy),
                    "seed {seed}, round {round}, tick {tick}"
                );
            }
            let memory = case.world.memory();
            assert!(memory == copy.memory(), "seed {seed}, round {round}");
            moored_rounds += usize::from(
                memory.manifolds.iter().filter(|it| it.mooring.is_some()).count() > 500,
            );
        }
        assert!(moored_rounds > 8, "{moored_rounds}");
    }
}

#[test]
fn a_pyramid_that_has_stopped_takes_two_substeps_until_it_is_pushed() {
    let mut case = Case::pyramid(0, 24);
    case.world.allow_sleep(false);
    case.world.set_gravity(DVec2::NEG_Y * 2.0).unwrap();
    let run = |case: &mut Case, ticks| {
        let mut copy = case.rebuilt();
        copy.allow_sleep(false);
        let mut substeps = Vec::new();
        for _ in 0..ticks {
            case.world.step(TICK);
            copy.step(TICK);
            substeps.push(case.world.report().substeps);
        }
        assert!(bodies_of(&case.world) == bodies_of(&copy));
        substeps.dedup();
        substeps
    };
    assert!(run(&mut case, 300).ends_with(&[8, 4, 2]));
    let before = bodies_of(&case.world);
    assert_eq!(run(&mut case, 1200), [2]);
    for (now, before) in bodies_of(&case.world).iter().zip(before) {
        assert!(now.velocity.length() < 1e-6 && now.position.distance(before.position) < 1e-5);
    }

    let top = *case.bodies.last().unwrap();
    let pushed = case.world.ball(top).unwrap().with_velocity(0.6 * DVec2::X);
    case.world.set_ball(top, &pushed).unwrap();
    assert_eq!(run(&mut case, 400), [4, 2]);
    // It slides v² ÷ 2μg. A calm pile's damping takes a little off that, below two sizes a second.
    let slid = case.world.ball(top).unwrap().position.x - pushed.position.x;
    assert!((0.9..1.0).contains(&(slid / 0.15)), "{slid}");
}

#[test]
fn a_large_pyramid_gives_the_same_bits_on_any_number_of_threads() {
    let [alone, shared] = [1, 3].map(|threads| {
        let mut case = Case::pyramid(0, 96);
        case.world.set_gravity(DVec2::NEG_Y * 0.5).unwrap();
        case.world.set_threads(Threads::new(threads, |help| _ = std::thread::spawn(help)));
        (0..20).for_each(|_| case.world.step(TICK));
        assert_eq!(case.world.report().substeps, 4);
        case.world.remove_ball(case.bodies[2000]);
        let ball = Ball::new(DVec2::new(-2.0, -1.5), 0.1).with_velocity(5.0 * DVec2::X);
        case.world.add_ball(ball).unwrap();
        (0..20).for_each(|_| case.world.step(TICK));
        (bodies_of(&case.world), case.world.memory())
    });
    assert!(alone == shared);
}

#[test]
fn a_large_net_gives_the_same_bits_on_any_number_of_threads() {
    const SIDE: usize = 48;
    let [alone, shared] = [1, 3].map(|threads| {
        let mut world = World::default();
        world.set_gravity(DVec2::new(3.0, -9.0)).unwrap();
        world.set_threads(Threads::new(threads, |help| _ = std::thread::spawn(help)));
        let (mut knots, mut joints) = (Vec::new(), Vec::new());
        for index in 0..SIDE * SIDE {
            let place = DVec2::new((index % SIDE) as f64, -((index / SIDE) as f64));
            knots.push(world.add_ball(Ball::new(place, 0.2)).unwrap());
            let kind = if index % 97 == 0 { JointKind::Rope(1.0) } else { JointKind::Rod(1.0) };
            let mut hanger =
                Joint::new(kind, knots[index], index.checked_sub(SIDE).map(|up| knots[up]));
            hanger.anchors[1] = if index < SIDE { place + DVec2::Y } else { DVec2::ZERO };
            let tie =
                (index % SIDE > 0).then(|| Joint::new(kind, knots[index], Some(knots[index - 1])));
            joints.extend(
                tie.into_iter().chain([hanger]).map(|joint| world.add_joint(joint).unwrap()),
            );
        }
        (0..10).for_each(|_| world.step(TICK));
        world.remove_joint(joints[500]);
        (0..10).for_each(|_| world.step(TICK));
        assert!(world.state(knots[SIDE * SIDE - 1]).unwrap().velocity.x > 0.5);
        (bodies_of(&world), world.memory())
    });
    assert!(alone == shared);
}

#[test]
fn a_great_crowd_of_overlapping_blocks_is_not_thrown() {
    let mut world = World::default();
    let shape = std::sync::Arc::new(BlockShape::rectangle(DVec2::ONE).unwrap());
    for index in 0..1500_u32 {
        let place = DVec2::from_angle(index.into()) * 1e-3 * f64::from(index);
        world.add_block(Ball::of_block(place, &shape), shape.clone()).unwrap();
    }
    (0..3).for_each(|_| world.step(TICK));
    assert!(world.report().crowded > 1000 && world.report().substeps == 2);
    assert!(bodies_of(&world).iter().all(|block| block.velocity.length() < 1.0));
}
