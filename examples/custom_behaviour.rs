//! Wind: a behaviour of your own, with a switch and a slider in the inspector.

use bevy::prelude::*;
use bevy_physics_toy::prelude::*;

pub(crate) const WIND: BehaviourId = BehaviourId::new("wind");

/// The push on each unit of a ball's width.
#[derive(Resource, Clone, Reflect)]
struct Wind(f32);

/// Small balls have less mass for their width, so they are blown further.
fn blow(wind: Res<Wind>, mut balls: Query<(&Ball, &mut Forces)>) {
    for (ball, mut forces) in &mut balls {
        forces.force.x += wind.0 * 2.0 * ball.radius;
    }
}

pub(crate) fn wind_plugin(app: &mut App) {
    let strength =
        Parameter::of_resource("strength", -9000.0..=9000.0, |wind: &mut Wind| &mut wind.0);
    let wind = Behaviour::new(WIND, PhysicsSystems::Forces, "Blows small balls furthest.");
    app.insert_resource(Wind(2000.0)).add_behaviour(wind.with_parameter(strength), blow);
    // Snapshots and forecasts then have the wind too.
    app.keep_resource::<Wind>();
}

fn main() {
    App::new()
        .add_plugins((
            DefaultPlugins,
            wind_plugin,
            PhysicsToyPlugin::default(),
            PhysicsInspectorPlugin,
        ))
        .insert_resource(Gravity(vec2(0.0, -500.0)))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn(Camera2d);
            for (index, radius) in [4.0, 9.0, 20.0].into_iter().enumerate() {
                let fountain =
                    Emitter::new(vec2(-350.0, -270.0), vec2(0.0, 720.0), 90.0 / radius, radius);
                let paint = Some(Paint::solid(Paint::nth_color(index)));
                commands.spawn(fountain.with_paint(paint).with_fan(2.0).with_lifespan(3.5));
            }
        })
        .run();
}
