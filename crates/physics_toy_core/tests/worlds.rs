//! Random worlds, changed at random: their structures against brute force, and their bits against
//! those of a world that is built afresh from their memory.

use physics_toy_core::{
    Ball, BallHandle, DVec2, Forces, Id, LaneWidth, Layers, Surface, Threads, Wall, WallMotion,
    WallShape, World,
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use std::collections::BTreeSet;

type Rng = Xoshiro256PlusPlus;

const TICK: f64 = 1.0 / 60.0;

struct Case {
    world: World,
    balls: Vec<BallHandle>,
    rng: Rng,
    /// Half the side of its box.
    reach: f64,
    surface: Surface,
    /// The pairs that its reports have said are touching.
    touching: BTreeSet<[u64; 2]>,
}

impl Case {
    fn new(seed: u64, count: u32) -> Self {
        let mut rng = Rng::seed_from_u64(seed);
        let columns = count.isqrt();
        let reach = 0.7 * f64::from(columns + 2);
        let surface =
            Surface::new([0.0, 0.3, 1.0, 0.0][seed as usize % 4], rng.random_range(0.0..0.6));
        let mut world = World::default();
        world.allow_sleep(true);
        world.set_gravity(DVec2::NEG_Y * [9.81, 30.0, 0.0][seed as usize % 3]).unwrap();
        for outward in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            let side = Wall::new(WallShape::Boundary { point: outward * reach, outward });
            world.add_wall(side).unwrap();
        }
        let mut case =
            Self { world, balls: Vec::new(), rng, reach, surface, touching: BTreeSet::new() };
        for _ in 0..seed % 5 * 10 {
            let from = case.point();
            let ends = [from, from + 0.3 * case.point()];
            case.world.add_wall(Wall::new(WallShape::Segment(ends))).unwrap();
        }
        for index in 0..count {
            let cell = DVec2::new((index % columns).into(), (index / columns).into());
            let ball = case.ball().with_position(1.3 * (cell + 1.0) - reach);
            case.balls.push(case.world.add_ball(ball).unwrap());
        }
        case
    }

    fn point(&mut self) -> DVec2 {
        DVec2::new(self.rng.random_range(-0.9..0.9), self.rng.random_range(-0.9..0.9)) * self.reach
    }

    fn ball(&mut self) -> Ball {
        Ball::new(self.point(), self.rng.random_range(0.15..0.6))
            .with_velocity(self.point() / self.reach * 5.0)
            .with_inertia(self.rng.random_range(0.4..1.0))
            .with_surface(self.surface)
    }

    /// One of the things that a game may do between steps.
    fn meddle(&mut self) {
        let index = self.rng.random_range(0..self.balls.len());
        let handle = self.balls[index];
        let old = self.world.ball(handle).unwrap();
        let new = match self.rng.random_range(0..10) {
            0 => {
                return assert_eq!(
                    self.world.remove_ball(self.balls.swap_remove(index)),
                    Some(old)
                );
            }
            1 => {
                let ball = self.ball();
                return self.balls.push(self.world.add_ball(ball).unwrap());
            }
            2 => {
                let pivot = self.point();
                let motion = WallMotion { pivot, velocity: DVec2::X, spin: 2.0 };
                let id = Id { serial: 1 << 50, owner: 0 };
                let paddle = Wall::new(WallShape::Segment([pivot, pivot + 2.0]))
                    .with_id(id)
                    .with_motion(Some(motion));
                let count = self.rng.random_range(0..2);
                return self.world.walls_mut().set(id, &[paddle][..count]).unwrap();
            }
            3 => old.with_position(self.point()),
            4 => old.with_velocity(self.point() * 30.0),
            5 => old.with_radius(self.ball().radius),
            6 => old.with_mass(old.mass * 300.0),
            7 => old.with_solid(!old.solid),
            8 => old.with_layers(Layers { member: 2, mask: self.rng.random_range(1..4) }),
            _ => old.with_forces(Forces {
                acceleration: self.point(),
                linear_drag: 0.5,
                ..old.forces
            }),
        };
        self.world.set_ball(handle, &new).unwrap();
    }

    /// Another world with the same balls, in another order, and with nothing else but the memory.
    fn rebuilt(&self) -> World {
        let mut world = World::default();
        world.allow_sleep(true);
        world.set_gravity(self.world.gravity()).unwrap();
        *world.walls_mut() = self.world.walls().clone();
        let mut balls = balls_of(&self.world);
        balls.shuffle(&mut self.rng.clone());
        balls.iter().for_each(|ball| _ = world.insert_ball(ball).unwrap());
        world.remember(self.world.memory());
        world
    }

    fn step(&mut self) {
        self.world.step(TICK);
        let report = self.world.report();
        let key = |ids: &[Id; 2]| ids.map(|id| id.serial);
        assert!(report.ended.iter().all(|ids| self.touching.remove(&key(ids))));
        assert!(report.started.iter().all(|ids| self.touching.insert(key(ids))));
        let touching = self.world.contacts().filter(|contact| contact.touches);
        assert_eq!(BTreeSet::from_iter(touching.map(|contact| key(&contact.ids))), self.touching);
    }
}

fn balls_of(world: &World) -> Vec<Ball> {
    let mut balls = Vec::from_iter(world.handles().filter_map(|handle| world.ball(handle)));
    balls.sort_by_key(|ball| ball.id.serial);
    balls
}

#[track_caller]
fn assert_alike(one: &World, another: &World, tick: u32) {
    let lists = |world: &World| {
        let report = world.report();
        (report.impacts.clone(), report.started.clone(), report.ended.clone(), report.asleep)
    };
    assert!(balls_of(one) == balls_of(another), "the balls differ at tick {tick}");
    assert!(lists(one) == lists(another), "the reports differ at tick {tick}");
    assert!(one.memory() == another.memory(), "the memories differ at tick {tick}");
}

#[test]
fn structures_agree_with_brute_force_and_nothing_but_the_memory_changes_a_result() {
    let mut slept = 0;
    for seed in 0..24 {
        println!("with seed {seed}");
        let mut case = Case::new(seed, 60);
        for tick in 0..700 {
            // It is left alone for long enough to sleep.
            if !(100..560).contains(&tick) && case.rng.random_bool(0.15) {
                case.meddle();
            }
            let rebuilt = case.rng.random_bool(0.3).then(|| case.rebuilt());
            case.step();
            assert_eq!(case.world.validate(), Ok(()), "at tick {tick}");
            if let Some(mut rebuilt) = rebuilt {
                rebuilt.step(TICK);
                assert_alike(&case.world, &rebuilt, tick);
            }
            slept += case.world.report().asleep;
        }
    }
    assert!(slept > 10_000, "{slept}");
}

#[test]
fn threads_lanes_and_the_order_of_storage_change_no_bit() {
    for seed in 0..3 {
        let mut case = Case::new(seed, 2500);
        let mut threaded = Case::new(seed, 2500);
        threaded.world.set_threads(Threads::new(3, |help| _ = std::thread::spawn(help)));
        threaded.world.set_lane_width(LaneWidth::Scalar);
        for tick in 0..120 {
            let rebuilt = (tick % 30 == 29).then(|| case.rebuilt());
            case.step();
            threaded.step();
            if let Some(mut rebuilt) = rebuilt {
                rebuilt.step(TICK);
                assert_alike(&case.world, &rebuilt, tick);
                assert_alike(&case.world, &threaded.world, tick);
                assert_eq!(threaded.world.validate(), Ok(()));
            }
            case.meddle();
            threaded.meddle();
        }
    }
}

#[test]
fn crowds_and_fast_gases_carry_on_from_their_memory_too() {
    let changes: [fn(Ball) -> Ball; 2] = [
        |ball| ball.with_position(ball.position * 0.01),
        |ball| ball.with_velocity(ball.velocity * 60.0),
    ];
    for (change, is_crowd) in changes.into_iter().zip([true, false]) {
        let mut case = Case::new(2, 900);
        for &handle in &case.balls {
            case.world.set_ball(handle, &change(case.world.ball(handle).unwrap())).unwrap();
        }
        for tick in 0..5 {
            let mut rebuilt = case.rebuilt();
            case.step();
            rebuilt.step(TICK);
            assert_alike(&case.world, &rebuilt, tick);
            assert_eq!(
                (case.world.validate(), case.world.report().crowded > 0),
                (Ok(()), is_crowd)
            );
        }
    }
}

#[test]
fn a_handle_finds_its_own_ball_and_no_later_one() {
    let mut world = World::default();
    let first = world.add_ball(Ball::new(DVec2::X, 1.0)).unwrap();
    assert_eq!(world.remove_ball(first).map(|ball| ball.position), Some(DVec2::X));
    let second = world.add_ball(Ball::new(DVec2::Y, 1.0)).unwrap();
    assert_eq!((world.ball(first), world.ball(BallHandle::default())), (None, None));
    assert!(world.set_ball(second, &Ball::new(DVec2::NAN, 1.0)).is_err());
    assert_eq!((world.state(second).unwrap().position, world.ball_count()), (DVec2::Y, 1));
}

#[test]
fn a_ball_rolls_down_a_slope_as_its_inertia_says_and_turns_as_far_as_it_rolls() {
    for inertia in [0.4, 0.5, 1.0] {
        let mut world = World::default();
        world.set_gravity(DVec2::new(3.0, -9.0)).unwrap();
        world
            .add_wall(Wall::new(WallShape::Boundary { point: DVec2::ZERO, outward: DVec2::NEG_Y }))
            .unwrap();
        let ball = Ball::new(DVec2::Y * 0.5, 0.5)
            .with_inertia(inertia)
            .with_surface(Surface::new(0.0, 1.0));
        let ball = world.add_ball(ball).unwrap();
        (0..120).for_each(|_| world.step(TICK));
        let ball = world.ball(ball).unwrap();
        assert!((ball.velocity.x / (6.0 / (1.0 + inertia)) - 1.0).abs() < 1e-6, "{ball:?}");
        assert!((-ball.angle * 0.5 / ball.position.x - 1.0).abs() < 2e-3, "{ball:?}");
    }
}

#[test]
fn only_the_last_of_several_changes_to_a_wall_between_steps_counts() {
    let at = |y| Wall::new(WallShape::Segment([DVec2::new(-1.0, y), DVec2::new(1.0, y)]));
    let mut world = World::default();
    let [gone, moved, revived] = [1.0, 2.0, 3.0].map(|y| world.add_wall(at(y)).unwrap());
    world.walls_mut().retain(|id| id != gone);
    world.walls_mut().set(moved, &[at(4.0).with_id(moved)]).unwrap();
    let expected = [at(4.0).with_id(moved), at(3.0).with_id(revived)];
    for _ in 0..2 {
        world.step(TICK);
        assert_eq!(world.walls().all(), expected);
        world.walls_mut().retain(|id| id != revived);
        world.walls_mut().set(revived, &expected[1..]).unwrap();
    }
}
