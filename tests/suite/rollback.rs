//! What a game has beside its balls, across a restore.

use crate::harness::*;
use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    platform::collections::{HashMap, HashSet},
};
use std::time::Duration;

#[derive(Resource, Clone, Default, Reflect)]
struct Score(u32);

/// A ball that hits a wall at x = 20, in the tenth tick.
fn shoot(sim: &mut Sim) -> Entity {
    sim.spawn(ball(10.0, vec2(0.5, 0.0), vec2(64.0, 0.0)));
    sim.spawn((Wall::new(vec2(0.0, -50.0), vec2(0.0, 50.0)), at(20.0, 0.0)))
}

#[test]
fn a_wall_comes_back_with_its_parent_even_if_that_went_too() {
    for despawn_parent in [false, true] {
        let mut sim = Sim::pixels(0.0);
        let wall = shoot(&mut sim);
        let parent = sim.spawn(at(5.0, 0.0));
        let orphaned = sim.checksum();
        sim.insert(wall, ChildOf(parent));
        let (snapshot, before) = (sim.snapshot(), sim.checksum());
        assert_ne!(before, orphaned);
        sim.insert(parent, at(50.0, 0.0));
        sim.world().despawn(if despawn_parent { parent } else { wall });
        let first = snapshot.restore(sim.world());
        let renamed = snapshot.restore(sim.world());
        assert_eq!((&first, sim.checksum()), (&renamed, before));
        assert_eq!(sim.get::<ChildOf>(renamed[&wall]).parent(), renamed[&parent]);
        sim.seconds(1.0);
        assert_eq!(sim.hits()[0].point.x, 25.0);
    }
}

#[test]
fn a_brick_that_comes_back_still_breaks_and_leaves_no_observer_behind() {
    let mut sim = Sim::pixels(0.0);
    let brick = shoot(&mut sim);
    let observers = sim.all::<Observer>().len();
    sim.world().entity_mut(brick).observe(|hit: On<Hit>, mut commands: Commands| {
        commands.entity(hit.entity).despawn();
    });
    let snapshot = sim.snapshot();
    for _ in 0..3 {
        let brick = snapshot.restore(sim.world())[&brick];
        sim.ticks(9);
        assert!(sim.exists(brick));
        sim.ticks(1);
        assert!(!sim.exists(brick));
    }
    let brick = snapshot.restore(sim.world())[&brick];
    drop(snapshot);
    sim.ticks(10);
    assert_eq!((sim.exists(brick), sim.all::<Observer>().len()), (false, observers));
}

#[test]
fn an_observer_of_several_bricks_goes_on_watching_all() {
    let mut sim = Sim::with(64.0, |app| _ = app.init_resource::<Score>());
    let bricks = [shoot(&mut sim), sim.spawn(Wall::new(vec2(-20.0, -50.0), vec2(-20.0, 50.0)))];
    let observer =
        Observer::new(|hit: On<Hit>, mut commands: Commands, mut score: ResMut<Score>| {
            commands.entity(hit.entity).despawn();
            score.0 += 1;
        });
    sim.spawn(observer.with_entities(bricks));
    let snapshot = sim.snapshot();
    for (ticks, score) in [(12, 1), (40, 3), (40, 5), (12, 6), (40, 8)] {
        snapshot.restore(sim.world());
        sim.ticks(ticks);
        assert_eq!(sim.world().resource::<Score>().0, score);
    }
}

#[test]
fn a_kept_score_counts_a_hit_once_wherever_it_is_read_and_whenever_the_snapshot_is_taken() {
    let count = |mut hits: MessageReader<Hit>, mut score: ResMut<Score>| {
        score.0 += hits.read().count() as u32
    };
    let readers: [InternedScheduleLabel; 4] =
        [FixedUpdate.intern(), FixedPostUpdate.intern(), FixedLast.intern(), Update.intern()];
    for reader in readers {
        for (taken, restored) in [(5, 9), (5, 10), (5, 11), (10, 10), (10, 11), (10, 15), (11, 15)]
        {
            let mut sim = Sim::with(64.0, |app| {
                app.init_resource::<Score>()
                    .keep_resource::<Score>()
                    .add_systems(reader, count.after(RunPhysics));
            });
            shoot(&mut sim);
            sim.ticks(taken);
            let snapshot = sim.snapshot();
            sim.ticks(restored - taken);
            snapshot.restore(sim.world());
            // A snapshot of a restored world is the same again.
            sim.snapshot().restore(sim.world());
            sim.ticks(15);
            assert_eq!(sim.world().resource::<Score>().0, 1, "{reader:?}, {taken} and {restored}");
        }
    }
}

#[test]
fn a_hit_says_whether_it_has_happened_before() {
    let mut sim = Sim::pixels(0.0);
    let wall = shoot(&mut sim);
    let snapshot = sim.snapshot();
    for wall_x in [20.0, 20.0, 20.25, 20.0] {
        snapshot.restore(sim.world());
        sim.insert(wall, at(wall_x, 0.0));
        sim.ticks(15);
    }
    assert_eq!(
        Vec::from_iter(sim.hits().iter().map(|hit| hit.is_repeat)),
        [false, true, false, true]
    );
    let contacts = sim.heard::<ContactStarted>().iter().map(|contact| contact.is_repeat);
    assert_eq!(Vec::from_iter(contacts), [false, true, false, true]);
}

#[test]
fn a_global_observer_can_count_each_bounce_once() {
    let mut sim = Sim::with(64.0, |app| {
        app.init_resource::<Score>().add_observer(|hit: On<Hit>, mut score: ResMut<Score>| {
            score.0 += u32::from(hit.is_first);
        });
    });
    shoot(&mut sim);
    sim.spawn(ball(10.0, vec2(-30.0, 0.0), Vec2::ZERO));
    sim.seconds(1.0);
    assert_eq!((sim.world().resource::<Score>().0, sim.hits().len()), (2, 2));
}

#[derive(Resource, Clone, Default, Reflect)]
struct Tally {
    words: String,
    letter: char,
    map: HashMap<u32, f32>,
    set: HashSet<u32>,
    lists: [Vec<u8>; 2],
    wait: Duration,
    timer: Timer,
    leader: Option<Entity>,
    by_ball: HashMap<Entity, Vec<Entity>>,
}

#[test]
fn the_checksum_covers_every_kind_of_value() {
    let changes: [fn(&mut Tally); 9] = [
        |tally| tally.words.push('a'),
        |tally| tally.letter = 'a',
        |tally| _ = tally.map.insert(1, 2.0),
        |tally| _ = tally.map.insert(1, 3.0),
        |tally| _ = tally.set.insert(1),
        |tally| tally.lists = [vec![1], vec![]],
        |tally| tally.lists = [vec![], vec![1]],
        |tally| tally.wait += Duration::from_nanos(1),
        |tally| tally.timer.set_duration(Duration::from_secs(1)),
    ];
    let mut sim = Sim::with(64.0, |app| _ = app.init_resource::<Tally>().keep_resource::<Tally>());
    let mut sums = HashSet::from([sim.checksum()]);
    for (index, change) in changes.into_iter().enumerate() {
        change(&mut sim.world().resource_mut());
        assert!(sums.insert(sim.checksum()), "change {index}");
    }
}

#[test]
fn the_checksum_depends_on_no_order_of_registration_or_insertion() {
    let sum = |is_reversed: bool| {
        let mut sim = Sim::with(64.0, |app| {
            if is_reversed {
                app.keep_resource::<Score>();
            }
            app.keep_resource::<Tally>().keep_resource::<Score>().insert_resource(Score(3));
        });
        let numbers = (0..99).map(|number| if is_reversed { 98 - number } else { number });
        let mut set = HashSet::with_capacity(if is_reversed { 999 } else { 0 });
        set.extend(numbers);
        sim.world().insert_resource(Tally { set, ..default() });
        sim.checksum()
    };
    assert_eq!(sum(false), sum(true));
}

#[test]
fn entities_in_a_kept_resource_follow_what_comes_back() {
    let mut sim = Sim::with(64.0, |app| _ = app.keep_resource::<Tally>());
    let [one, another] = [0, 1].map(|_| sim.spawn(Ball::new(1.0)));
    let by_ball = HashMap::from([(one, vec![another])]);
    sim.world().insert_resource(Tally { leader: Some(one), by_ball, ..default() });
    let (snapshot, before) = (sim.snapshot(), sim.checksum());
    sim.world().resource_mut::<Tally>().leader = Some(another);
    assert_ne!(sim.checksum(), before);
    sim.world().despawn(one);
    sim.world().despawn(another);
    let renamed = snapshot.restore(sim.world());
    assert_eq!(sim.checksum(), before);
    let tally = sim.world().resource::<Tally>();
    assert_eq!(
        (tally.leader, &tally.by_ball[&renamed[&one]]),
        (Some(renamed[&one]), &vec![renamed[&another]])
    );
}

#[test]
fn switches_and_a_games_plain_entities_are_restored_and_hashed() {
    #[derive(Component, Clone, Debug, PartialEq, Reflect)]
    struct Lives(u32);

    let mut sim = Sim::with(64.0, |app| _ = app.keep_component::<Lives>());
    let [player, rival] = [3, 4].map(|lives| sim.spawn(Lives(lives)));
    let bystander = sim.spawn(Name::new("Bystander"));
    let (snapshot, before) = (sim.snapshot(), sim.checksum());
    let changes: [&dyn Fn(&mut Sim); 5] = [
        &|sim| sim.switch(GRAVITY, false),
        &|sim| sim.insert(player, Lives(2)),
        &|sim| sim.insert(bystander, Lives(1)),
        &|sim| _ = sim.spawn(Lives(9)),
        &|sim| _ = sim.world().despawn(rival),
    ];
    for change in changes {
        change(&mut sim);
        assert_ne!(sim.checksum(), before);
        let renamed = snapshot.restore(sim.world());
        assert_eq!((sim.checksum(), sim.all::<Lives>().len()), (before, 2));
        assert_eq!((sim.get(player), sim.get(renamed[&rival])), (Lives(3), Lives(4)));
        assert!(sim.exists(bystander) && sim.world().resource::<Behaviours>().is_enabled(GRAVITY));
    }
}
