//! Opens a level, and gives each of its things its part in the game.

use super::{
    hand::Hand,
    looks::Popups,
    progress::Progress,
    round::{Bomb, Round, Target, Waiting},
    wear::{Stuff, Wear},
};
use crate::{
    common::scenes,
    modes::Mode,
    shell::{
        notice, set_ups,
        stage::{Keeping, Stage},
        view::View,
    },
};
use bevy::prelude::*;
use bevy_physics_toy::{
    inspector::{Inspector, Tool},
    prelude::*,
    scene::{RunningScene, SceneFile},
};

const ROPE: Color = Color::srgb(0.33, 0.22, 0.13);

/// The level that is being played. It stays after the mode is left, for a restart to find.
#[derive(Resource, Clone, Copy, Default)]
pub struct Course {
    /// Which of the built-in ones it is, unless it came from a file.
    pub level: Option<usize>,
    /// Where the pouch rests.
    pub(super) sling: Vec2,
    /// The height of the sling's foot.
    pub(super) ground: f32,
    pub(super) is_choosing: bool,
}

/// The built-in level that the scene which is opening is.
#[derive(Resource)]
struct Opening(usize);

pub fn plugin(app: &mut App) {
    app.init_resource::<Course>().add_systems(OnEnter(Mode::Slingshot), set_up);
}

impl Course {
    /// The built-in level that is on the screen, if any is.
    pub fn level_of(world: &World) -> Option<usize> {
        world.resource::<Self>().level.filter(|_| Mode::of(world) == Mode::Slingshot)
    }
}

/// Opens a level, or with none, the first that has not been won. One that is showing carries on.
pub fn open(world: &mut World, level: Option<usize>) {
    let showing = Course::level_of(world);
    let level = level.or(showing).unwrap_or_else(|| world.resource::<Progress>().first_to_win());
    world.resource_mut::<Course>().is_choosing = false;
    if showing == Some(level) {
        return;
    }
    set_ups::put_aside(world);
    world.resource_mut::<SceneFile>().close();
    world.insert_resource(Opening(level));
    if let Err(error) = scenes::load_level(level).and_then(|scene| scene.open(world)) {
        notice::post(world, Err(error.into()));
    }
    world.remove_resource::<Opening>();
}

fn is_named(world: &World, entity: Entity, name: &str) -> bool {
    let first_word = world.get::<Name>(entity).and_then(|own| own.split_whitespace().next());
    first_word.is_some_and(|word| word.eq_ignore_ascii_case(name))
}

/// The ends of the wall that stands for the sling, with the foot first.
fn sling(world: &World) -> Option<(Entity, [Vec2; 2])> {
    let mut walls = world.try_query::<(Entity, &Wall, &Transform)>()?;
    let (entity, wall, place) =
        walls.iter(world).find(|&(wall, ..)| is_named(world, wall, "sling"))?;
    let mut ends =
        [wall.from, wall.to].map(|end| place.transform_point(end.extend(0.0)).truncate());
    ends.sort_by(|one, other| one.y.total_cmp(&other.y));
    Some((entity, ends))
}

pub fn wants_scene(world: &World) -> bool {
    let balls = &world.resource::<RunningScene>().spawned().balls;
    sling(world).is_some() && balls.iter().any(|&ball| is_named(world, ball, "target"))
}

fn set_up(world: &mut World) {
    let Some((post, [foot, pouch])) = sling(world) else { return };
    let spawned = world.resource::<RunningScene>().spawned().clone();
    let restarted =
        world.resource::<Course>().level.filter(|_| world.resource::<Stage>().has_restarted);
    let level = world.get_resource::<Opening>().map(|opening| opening.0).or(restarted);
    for hidden in spawned.arena.into_iter().chain([post]) {
        world.entity_mut(hidden).remove::<WallPaint>();
    }
    world.entity_mut(post).insert(Ghost);
    let mut shots = 0;
    for (index, &ball) in spawned.balls.iter().enumerate() {
        let [is_target, is_shot, is_bomb] =
            ["target", "shot", "bomb"].map(|name| is_named(world, ball, name));
        let mut ball = world.entity_mut(ball);
        if is_target {
            ball.insert((Target, Wear::new(Stuff::Target, index)));
        } else if is_shot || is_bomb {
            ball.insert((Waiting(shots), Parked));
            if is_bomb {
                ball.insert(Bomb);
            }
            shots += 1;
        }
    }
    for (index, &block) in spawned.blocks.iter().enumerate() {
        if let Some(stuff) = Stuff::of(world, block) {
            world.entity_mut(block).insert((Wear::new(stuff, index), Paint::solid(stuff.color())));
        }
    }
    for &joint in &spawned.joints {
        world.entity_mut(joint).insert(Paint::solid(ROPE));
    }
    world.insert_resource(Course { level, sling: pouch, ground: foot.y, is_choosing: false });
    world.insert_resource(Round::default());
    world.insert_resource(Hand::default());
    world.insert_resource(Popups::default());
    world.resource_mut::<PhysicsClock>().set_paused(false);
    if level.is_some() {
        world.resource_mut::<Stage>().keeping = Keeping::ByMode;
    }
    if !world.resource::<Stage>().has_restarted
        && let Some(mut inspector) = world.get_resource_mut::<Inspector>()
    {
        inspector.tool = Tool::Play;
        inspector.follows_clicks = false;
    }
}

/// On a tall screen, most of the spare room goes to the sky.
pub fn frame_view(mut stage: ResMut<Stage>, running: Res<RunningScene>, view: Res<View>) {
    let Rect { min, max } = running.scene().view();
    let spare =
        (max.x - min.x) * view.space.height() / view.space.width().max(1.0) - (max.y - min.y);
    let spare = spare.max(0.0);
    stage.view = Rect { min: min - 0.2 * spare * Vec2::Y, max: max + 0.7 * spare * Vec2::Y };
}
