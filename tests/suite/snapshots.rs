//! Going back to a snapshot.

use crate::harness::*;

#[test]
fn a_restored_run_repeats_to_the_bit_in_place_and_under_new_entity_ids() {
    for name in ["pile", "fireworks", "shapes", "brownian", "cradle", "angry-balls"] {
        let mut sim = Sim::sketch(name);
        sim.seconds(if name == "angry-balls" { 0.01 } else { 2.9 });
        let snapshot = Snapshot::take(sim.world()).unwrap();
        sim.ticks(60);
        let expected = (sim.checksum(), sim.clock().ticks(), sim.stats().total_impacts);

        let mut other = Sim::new(sim.hz);
        other.switch(CLOUDS, false);
        other.world().spawn_batch((0..77).map(|_| Name::new("In the way")));
        for sim in [&mut sim, &mut other] {
            snapshot.restore(sim.world());
            assert_ne!(sim.checksum(), expected.0, "{name}");
            sim.ticks(60);
            assert_eq!(
                (sim.checksum(), sim.clock().ticks(), sim.stats().total_impacts),
                expected,
                "{name}"
            );
        }
    }
}

#[test]
fn a_games_own_state_is_kept_and_hashed_when_it_asks() {
    #[derive(Component, Clone, Debug, PartialEq, Reflect)]
    struct Charge(f32);

    let mut sim = Sim::with(64.0, |app| _ = app.keep_component::<Charge>());
    let ball = sim.spawn((Ball::new(1.0), Charge(1.0)));
    let (snapshot, before) = (Snapshot::take(sim.world()).unwrap(), sim.checksum());
    sim.insert(ball, Charge(2.0));
    assert_ne!(sim.checksum(), before);
    sim.world().despawn(ball);
    let ball = snapshot.restore(sim.world())[&ball];
    assert_eq!((sim.get(ball), sim.checksum()), (Charge(1.0), before));
}
