//! No physics at all: each `Transform` just moves. It shows what Bevy itself costs.

use super::{Engine, at};
use bevy::prelude::*;

#[derive(Component)]
struct Velocity(Vec2);

pub const ENGINE: Engine = Engine {
    name: "no physics",
    add_plugins: |app, _| {
        app.add_systems(FixedPostUpdate, move_balls);
    },
    set_stage: |_, _| {},
    spawn_ball: |world, scene, ball| {
        let (place, velocity) = (at(ball.position), Velocity(ball.velocity));
        if scene.may_sleep { world.spawn(place) } else { world.spawn((place, velocity)) }.id()
    },
    set_density: |_, _| {},
    spawn_rod: |_, _, _, _| {},
    sweep: |_| {},
    state: |ball| Some((ball.get::<Transform>()?.translation.truncate(), Vec2::ZERO)),
};

fn move_balls(mut balls: Query<(&mut Transform, &Velocity)>, time: Res<Time>) {
    for (mut transform, velocity) in &mut balls {
        transform.translation += velocity.0.extend(0.0) * time.delta_secs();
    }
}
