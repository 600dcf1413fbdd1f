//! Hits, and the start and end of contacts.

use crate::harness::*;

#[test]
fn a_hit_on_a_wall_has_its_point_normal_speed_and_impulse() {
    let mut sim = Sim::pixels(0.0);
    let wall =
        sim.spawn((Wall::new(vec2(100.0, -50.0), vec2(100.0, 50.0)), Surface::new(0.5, 0.0)));
    let ball = sim.spawn((ball(10.0, vec2(0.0, 7.0), vec2(300.0, 0.0)), Mass(2.0)));
    sim.seconds(1.0);
    let &[hit] = sim.hits() else { panic!("{:?}", sim.hits()) };
    assert_eq!((hit.body, hit.other), (ball, wall));
    assert_eq!(
        (hit.point, hit.normal, hit.speed, hit.impulse),
        (vec2(100.0, 7.0), Vec2::X, 300.0, 900.0)
    );
    assert_eq!((hit.before[0], hit.after[0]), (vec2(300.0, 0.0), vec2(-150.0, 0.0)));
}

#[test]
fn a_bounce_between_balls_starts_and_ends_one_contact_in_spawn_order() {
    let mut sim = Sim::pixels(0.0);
    let first = sim.spawn(ball(10.0, vec2(50.0, 0.0), Vec2::ZERO));
    let second = sim.spawn(ball(10.0, Vec2::ZERO, vec2(100.0, 0.0)));
    sim.seconds(1.0);
    let (&[hit], &[started], &[ended]) =
        (sim.hits(), sim.heard::<ContactStarted>(), sim.heard::<ContactEnded>())
    else {
        panic!("not one of each")
    };
    assert_eq!(
        [(hit.body, hit.other), (started.body, started.other), (ended.body, ended.other)],
        [(first, second); 3]
    );
    assert_eq!((hit.point, hit.normal), (vec2(40.0, 0.0), Vec2::NEG_X));
}

#[test]
fn a_touch_too_gentle_to_bounce_is_still_reported_and_resting_reports_nothing_more() {
    let mut sim = Sim::pixels(1000.0);
    sim.spawn(floor(Surface::new(0.5, 0.0)));
    sim.spawn(ball(10.0, vec2(0.0, 10.05), Vec2::ZERO));
    sim.seconds(2.0);
    assert_eq!(sim.heard::<ContactStarted>().len(), 1);
    assert!(sim.hits().is_empty() && sim.heard::<ContactEnded>().is_empty());
}

#[test]
fn despawning_both_balls_in_a_hit_handler_ends_their_contact_once() {
    fn despawn_both(mut commands: Commands, mut hits: MessageReader<Hit>) {
        for hit in hits.read() {
            commands.entity(hit.body).despawn();
            commands.entity(hit.other).despawn();
        }
    }
    let handlers: [fn(&mut App); 2] = [
        |app| _ = app.add_systems(Update, despawn_both),
        |app| _ = app.add_systems(PhysicsTick, despawn_both.after(PhysicsSystems::Report)),
    ];
    for handler in handlers {
        let mut sim = Sim::with(64.0, handler);
        let dead = Surface::new(0.0, 0.0);
        let balls = [-1.0, 1.0].map(|side| {
            sim.spawn((ball(10.0, vec2(side * 30.0, 0.0), vec2(-side * 100.0, 0.0)), dead))
        });
        sim.seconds(1.0);
        let &[ended] = sim.heard::<ContactEnded>() else { panic!("not one end") };
        assert_eq!([ended.body, ended.other], balls);
        assert_eq!((sim.stats().balls, sim.stats().resting_contacts), (0, 0));
    }
}

#[test]
fn leaving_a_state_ends_each_resting_contact_once_and_leaves_nothing_stale() {
    #[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    enum Screen {
        #[default]
        Level,
        Menu,
    }
    let mut sim = Sim::with(64.0, |app| {
        _ = app.add_plugins(bevy::state::app::StatesPlugin).init_state::<Screen>()
    });
    sim.set_gravity(0.0, -1000.0);
    let level = DespawnOnExit(Screen::Level);
    sim.spawn((floor(Surface::ELASTIC), level.clone()));
    for height in [10.0, 30.0] {
        sim.spawn((
            ball(10.0, vec2(0.0, height), Vec2::ZERO),
            Surface::new(0.0, 0.0),
            level.clone(),
        ));
    }
    sim.seconds(0.4);
    assert_eq!(sim.stats().resting_contacts, 2);

    sim.world().resource_mut::<NextState<Screen>>().set(Screen::Menu);
    sim.ticks(1);
    let newcomer = sim.spawn(ball(10.0, vec2(0.0, 10.0), Vec2::ZERO));
    sim.seconds(1.0);
    assert_eq!((sim.heard::<ContactStarted>().len(), sim.heard::<ContactEnded>().len()), (2, 2));
    assert_within(sim.velocity(newcomer).y, -1000.0, 1e-9);
}
