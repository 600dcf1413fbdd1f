//! How two surfaces combine, and what brings a ball to rest.

use crate::harness::*;

#[test]
fn rubber_slides_on_ice() {
    let mut sim = Sim::from_text(
        r#"(gravity: (0, -10), arena: (min: (-99, 0), max: (99, 9), material: "ice"),
            balls: [(position: (0, 0.5), velocity: (5, 0), radius: 0.5, material: "rubber")])"#,
    );
    sim.seconds(0.5);
    let mut sim = sim.reopened();
    sim.seconds(0.5);
    assert_within(sim.velocity(sim.spawned().balls[0]).x, 5.0 - 0.02 * 10.0, 1e-3);
}

#[test]
fn the_later_of_two_rules_makes_the_restitution() {
    use CombineRule::{Average, Max, Min, Multiply, Usual};
    let cases = [
        (Usual, Usual, 0.25),
        (Usual, Max, 0.75),
        (Average, Usual, 0.5),
        (Average, Min, 0.25),
        (Multiply, Min, 0.1875),
        (Max, Multiply, 0.75),
    ];
    for (of_ball, of_wall, restitution) in cases {
        let mut sim = Sim::pixels(0.0);
        sim.spawn(floor(Surface::new(0.75, 0.0).with_restitution_rule(of_wall)));
        let surface = Surface::new(0.25, 0.0).with_restitution_rule(of_ball);
        let ball = sim.spawn((ball(10.0, vec2(0.0, 50.0), vec2(0.0, -100.0)), surface));
        sim.seconds(1.0);
        assert_within(sim.velocity(ball).y, 100.0 * restitution, 1e-9);
    }
}

#[test]
fn a_decelerating_ball_that_a_rough_rail_has_spun_comes_to_rest() {
    let mut sim = Sim::pixels(0.0);
    sim.spawn(floor(Surface::new(0.8, 0.5)));
    let ball = sim.spawn((ball(10.0, vec2(0.0, 30.0), vec2(200.0, -200.0)), Deceleration(100.0)));
    crate::forecast::assert_foretold(&mut sim, 20);
    assert!(sim.get::<Spin>(ball).0 < -1.0);
    sim.seconds(3.0);
    assert_eq!((sim.get(ball), sim.all::<AtRest>()), (Spin(0.0), vec![ball]));
}

#[test]
fn what_games_have_saved_under_the_old_names_still_loads() {
    use bevy::reflect::serde::ReflectDeserializer;
    use serde::de::DeserializeSeed;
    fn load<C: FromReflect>(text: &str) -> C {
        let sim = Sim::new(64.0);
        let registry = sim.app.world().resource::<AppTypeRegistry>().read();
        let mut reader = ron::Deserializer::from_str(text).unwrap();
        C::from_reflect(&*ReflectDeserializer::new(&registry).deserialize(&mut reader).unwrap())
            .unwrap()
    }
    let surface = r#"{"bevy_physics_toy::body::Surface": (restitution: 0.5, friction: 0.25)}"#;
    assert_eq!(load::<Surface>(surface), Surface::new(0.5, 0.25));
    let drag = r#"{"bevy_physics_toy::behaviours::drag::Drag": (linear: 2.0, quadratic: 0.0, coefficient: 0.0)}"#;
    assert_eq!(load::<AirDrag>(drag), AirDrag::linear(2.0));
    assert_eq!(
        ron::from_str("Surface(restitution: 0.5, friction: 0.25)"),
        Ok(Surface::new(0.5, 0.25))
    );
    assert_eq!(
        ron::from_str("Drag(linear: 2.0, quadratic: 0.0, coefficient: 0.0)"),
        Ok(AirDrag::linear(2.0))
    );
    assert_eq!(WallPaint::type_path(), "bevy_physics_toy::paint::Outline");
    assert_eq!(CueStroke::type_path(), "bevy_physics_toy::behaviours::stroke::Stroke");
}
