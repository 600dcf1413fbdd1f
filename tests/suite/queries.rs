//! Rays, casts, overlaps and nearest surfaces.

use crate::harness::*;

const FAR: f32 = f32::INFINITY;

#[test]
fn a_ray_and_a_circle_meet_each_shape_where_geometry_says() {
    let shapes: [fn(&mut Sim) -> Entity; 6] = [
        |sim| sim.spawn((Ball::new(10.0), at(110.0, 0.0))),
        |sim| sim.spawn(Wall::new(vec2(100.0, 9.0), vec2(100.0, -9.0))),
        |sim| sim.spawn(Chain::open([vec2(100.0, -9.0), vec2(100.0, 9.0)])),
        |sim| sim.spawn((Wall::rectangle(vec2(20.0, 20.0)), at(110.0, 0.0))),
        |sim| {
            sim.spawn((Wall::circle(Vec2::ZERO, 10.0), at(46.0, 0.0), Velocity(vec2(4096.0, 0.0))))
        },
        |sim| sim.spawn(Arena::new(Rect::new(-900.0, -900.0, 100.0, 900.0), default())),
    ];
    for shape in shapes {
        let mut sim = Sim::pixels(0.0);
        let entity = shape(&mut sim);
        sim.ticks(1);
        let answers = sim.ask(|it| {
            assert_eq!(it.cast_ray(Vec2::ZERO, Dir2::X, 99.0, Among::ALL), None);
            assert_eq!(it.nearest(Vec2::ZERO, 99.0, Among::ALL), None);
            assert!(it.overlapping(Vec2::ZERO, 99.0, Among::ALL).is_empty());
            assert_eq!(it.overlapping(Vec2::ZERO, 101.0, Among::ALL).len(), 1);
            [
                (it.cast_ray(Vec2::ZERO, Dir2::X, FAR, Among::ALL), 100.0),
                (it.cast_circle(Vec2::ZERO, 4.0, Dir2::X, 97.0, Among::ALL), 96.0),
                (it.nearest(Vec2::ZERO, FAR, Among::ALL), 100.0),
            ]
        });
        for (found, distance) in answers {
            let found = found.unwrap();
            assert_eq!(
                (found.entity, found.distance, found.point, found.normal),
                (entity, distance, vec2(100.0, 0.0), Vec2::NEG_X)
            );
        }
    }
}

#[test]
fn searches_agree_with_trying_every_ball() {
    let (mut sim, mut rng) = (Sim::pixels(0.0), PhysicsRng::seeded(5));
    let mut discs = Vec::new();
    for _ in 0..400 {
        let (centre, radius) =
            (rng.direction().as_vec2() * rng.between(0.0, 900.0), rng.between(1.0, 5.0).powi(2));
        discs.push((sim.spawn((ball(radius, centre, Vec2::ZERO), Ghost)), centre, radius));
    }
    sim.ticks(1);
    sim.ask(move |physics| {
        let mut rng = PhysicsRng::seeded(6);
        for _ in 0..500 {
            let (from, way) =
                (rng.direction().as_vec2() * rng.between(0.0, 1200.0), rng.direction().as_vec2());
            let gaps = || {
                discs
                    .iter()
                    .map(|&(entity, centre, radius)| (entity, centre.distance(from) - radius))
            };
            let along = discs.iter().filter_map(|&(entity, centre, radius)| {
                let (ahead, aside) = (way.dot(centre - from), way.perp_dot(centre - from));
                let distance = ahead - (radius * radius - aside * aside).sqrt();
                (distance > 0.0).then_some((entity, distance))
            });
            let least = |all: &mut dyn Iterator<Item = (Entity, f32)>| {
                all.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
            };
            let ray = physics.cast_ray(from, Dir2::new(way).unwrap(), FAR, Among::ALL);
            assert_eq!(ray.map(|it| it.entity), least(&mut { along }));
            assert_eq!(
                physics.nearest(from, FAR, Among::ALL).map(|it| it.entity),
                least(&mut gaps())
            );
            assert_eq!(
                physics.overlapping(from, 70.0, Among::ALL),
                Vec::from_iter(gaps().filter(|it| it.1 <= 70.0).map(|it| it.0))
            );
        }
    });
}

#[test]
fn a_ray_passes_what_is_filtered_gone_open_or_round_its_origin() {
    let mut sim = Sim::pixels(0.0);
    sim.spawn((Ball::new(5.0), at(1.0, 0.0)));
    let gone = sim.spawn((Ball::new(1.0), at(10.0, 0.0)));
    sim.spawn((Wall::circle(vec2(20.0, 0.0), 1.0), Sensor));
    sim.spawn((Wall::new(vec2(30.0, -9.0), vec2(30.0, 9.0)), OneWay(Dir2::X)));
    let ball = sim.spawn((Ball::new(1.0), at(40.0, 0.0)));
    let wall = sim.spawn(Wall::circle(vec2(50.0, 0.0), 1.0));
    let high = sim.spawn((Ball::new(1.0), at(60.0, 0.0), Layers::new(4, 0)));
    sim.ticks(1);
    sim.world().despawn(gone);
    let filters = [
        Among::ALL,
        Among::WALLS,
        Among::ALL.except(ball),
        Among::BALLS.except(ball),
        Among::ALL.on_layers(4),
    ];
    let found = sim.ask(move |it| {
        filters.map(|among| it.cast_ray(Vec2::ZERO, Dir2::X, FAR, among).unwrap().entity)
    });
    assert_eq!(found, [ball, wall, wall, high, high]);
}

#[test]
fn a_search_that_is_not_finite_finds_nothing() {
    let mut sim = Sim::pixels(0.0);
    assert_eq!(sim.ask(|it| it.nearest(Vec2::ZERO, FAR, Among::ALL)), None);
    sim.spawn(Ball::new(5.0));
    sim.ticks(1);
    sim.ask(|it| {
        for (point, size) in [
            (Vec2::NAN, 9.0),
            (Vec2::INFINITY, 9.0),
            (Vec2::NEG_X * 9.0, f32::NAN),
            (Vec2::NEG_X * 9.0, -1.0),
        ] {
            assert_eq!(it.cast_circle(point, size, Dir2::X, FAR, Among::ALL), None);
            assert_eq!(
                (
                    it.cast_ray(point, Dir2::X, size, Among::ALL),
                    it.nearest(point, size, Among::ALL)
                ),
                (None, None)
            );
            assert!(it.overlapping(point, size, Among::ALL).is_empty());
        }
    });
}

#[test]
fn a_behaviour_can_search_beside_its_own_queries_and_a_snapshot_restores_what_it_finds() {
    fn flee(
        physics: PhysicsQuery,
        mut balls: Query<(Entity, Steering, &mut Transform, &mut Ball)>,
    ) {
        for (entity, mut ball, ..) in &mut balls {
            if let Some(found) =
                physics.nearest(ball.position().as_vec2(), FAR, Among::ALL.except(entity))
            {
                ball.set_velocity(found.normal.as_dvec2() * 64.0);
            }
        }
    }
    let set_up =
        |app: &mut App| _ = app.add_systems(PhysicsTick, flee.in_set(PhysicsSystems::Launch));
    let [mut sim, mut other] = [(); 2].map(|()| Sim::with(64.0, set_up));
    let ball = sim.spawn((Ball::new(1.0), at(5.0, 0.0)));
    sim.spawn(Wall::circle(Vec2::ZERO, 1.0));
    sim.ticks(3);
    other.spawn(Name::new("In the way"));
    Snapshot::take(sim.world()).unwrap().restore(other.world());
    other.ticks(1);
    sim.ticks(1);
    assert_eq!((sim.position(ball).x, sim.checksum()), (9.0, other.checksum()));
    assert_eq!(other.ask(|it| it.overlapping(Vec2::ZERO, 99.0, Among::ALL).len()), 2);
}

#[test]
fn a_cast_from_a_resting_ball_runs_along_the_joins_of_its_floor() {
    let floors: [fn(&mut Sim, Transform); 2] = [
        |sim, place| {
            _ = sim
                .spawn((Chain::open(Vec::from_iter((-9..=12).map(|x| vec2(x as f32, 0.0)))), place))
        },
        |sim, place| {
            let brick = |x| Wall::new(vec2(x, -0.5), vec2(x + 1.0, -0.5)).with_thickness(1.0);
            (-9..12).for_each(|x| _ = sim.spawn((brick(x as f32), place)));
        },
    ];
    for (lay_floor, angle) in floors.into_iter().flat_map(|floor| [(floor, 0.0), (floor, 0.3)]) {
        let (along, place) =
            (Vec2::from_angle(angle), Transform::from_rotation(Quat::from_rotation_z(angle)));
        let mut sim = Sim::new(64.0);
        sim.set_gravity(9.81 * along.y, -9.81 * along.x);
        lay_floor(&mut sim, place);
        let post = sim.spawn((Wall::new(vec2(8.25, 0.0), vec2(8.25, 2.0)), place));
        let ball = sim
            .spawn((ball(0.5, along.rotate(vec2(0.25, 0.5)), Vec2::ZERO), Surface::new(0.0, 0.5)));
        sim.seconds(1.0);
        let centre = sim.position(ball).as_vec2();
        let cast = |way| {
            move |physics: &PhysicsQuery| {
                physics.cast_circle(centre, 0.5, Dir2::new(way).unwrap(), 99.0, Among::WALLS)
            }
        };
        let found = sim.ask(cast(along)).unwrap();
        assert_eq!(found.entity, post);
        assert_within(found.distance.into(), 7.5, 1e-4);
        assert_eq!(sim.ask(cast(along - 0.1 * along.perp())).unwrap().distance, 0.0);
    }
}

#[test]
fn queries_see_what_the_game_does_with_no_tick_between() {
    let kinds: [fn(&mut Sim) -> Entity; 4] = [
        |sim| sim.spawn(Ball::new(10.0)),
        |sim| sim.spawn(Wall::rectangle(vec2(20.0, 20.0))),
        |sim| sim.spawn(Chain::open([vec2(-10.0, -9.0), vec2(-10.0, 9.0)])),
        |sim| sim.spawn(Arena::new(Rect::new(-999.0, -9.0, -10.0, 9.0), default())),
    ];
    let ray = |physics: &PhysicsQuery| {
        Some(physics.cast_ray(vec2(-100.0, 0.0), Dir2::X, 999.0, Among::ALL)?.distance)
    };
    for (spawn, is_known) in kinds.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
        let mut sim = Sim::pixels(0.0);
        if is_known {
            assert_eq!(sim.ask(ray), None);
        }
        let entity = spawn(&mut sim);
        assert_eq!(sim.ask(ray), Some(90.0));
        sim.ticks(1);
        sim.clock().set_paused(true);
        sim.insert(entity, at(5.0, 0.0));
        assert_eq!(sim.ask(ray), Some(95.0));
        for x in [7.0, 0.0] {
            sim.world().get_mut::<Transform>(entity).unwrap().translation.x = x;
            sim.ticks(1);
            assert_eq!(sim.ask(ray), Some(90.0 + x));
        }
        sim.insert(entity, Parked);
        assert_eq!(sim.ask(ray), None);
        sim.world().entity_mut(entity).remove::<Parked>();
        assert_eq!(sim.ask(ray), Some(90.0));
        sim.insert(entity, bevy::ecs::entity_disabling::Disabled);
        assert_eq!(sim.ask(ray), None);
    }
}
