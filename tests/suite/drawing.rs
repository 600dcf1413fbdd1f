//! What the plugin draws, rendered off screen and read back. A length is a pixel.
//!
//! With no adapter, these tests say so and pass, unless `REQUIRE_GPU` is set.

use crate::{clouds_on_gpu::rendering, harness::*};
use bevy::{
    camera::{CompositingSpace, Hdr, RenderTarget, visibility::RenderLayers},
    core_pipeline::tonemapping::Tonemapping,
    ecs::entity_disabling::Disabled,
    render::{
        gpu_readback::{Readback, ReadbackComplete},
        render_resource::{TextureFormat, TextureUsages},
        settings::{WgpuLimits, WgpuSettings, WgpuSettingsPriority},
    },
};

const SIDE: usize = 64;
const ORANGE: Color = Color::srgb(0.9, 0.5, 0.2);

/// Where things are put, and where their clones are.
const HERE: Vec2 = vec2(-16.0, 0.0);
const THERE: Vec2 = vec2(16.0, 0.0);

/// An app with a camera that draws into a small image, on black.
pub struct Studio {
    pub sim: Sim,
    camera: Entity,
    canvas: Handle<Image>,
}

#[derive(Resource, Default)]
pub struct Picture(Vec<u8>);

impl Picture {
    pub fn at(&self, point: Vec2) -> [u8; 3] {
        let pixel = (vec2(point.x, -point.y) + 0.5 * SIDE as f32).as_uvec2();
        let [red, green, blue, _] =
            self.0.as_chunks().0[pixel.y as usize * SIDE + pixel.x as usize];
        [red, green, blue]
    }

    pub fn is_lit(&self, point: Vec2) -> bool {
        self.at(point).into_iter().any(|channel| channel > 30)
    }
}

impl Studio {
    pub fn new(settings: WgpuSettings) -> Option<Self> {
        let mut sim = rendering(settings)?;
        sim.set_gravity(0.0, 0.0);
        let side = SIDE as u32;
        let mut canvas = Image::new_target_texture(side, side, TextureFormat::Rgba8UnormSrgb, None);
        canvas.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let canvas = sim.world().resource_mut::<Assets<Image>>().add(canvas);
        let mut studio = Self { sim, camera: Entity::PLACEHOLDER, canvas };
        studio.use_camera(());
        Some(studio)
    }

    fn use_camera(&mut self, settings: impl Bundle) {
        let _ = self.sim.world().try_despawn(self.camera);
        let camera = Camera { clear_color: Color::BLACK.into(), ..default() };
        let target = RenderTarget::from(self.canvas.clone());
        self.camera = self.sim.spawn((Camera2d, camera, target, Msaa::Off, settings));
    }

    /// It takes no ticks.
    pub fn picture(&mut self) -> Picture {
        self.sim.clock().set_paused(true);
        self.sim.ticks(3);
        let keep = |done: On<ReadbackComplete>, mut picture: ResMut<Picture>| {
            picture.0.clone_from(&done.data);
        };
        self.sim.world().init_resource::<Picture>();
        let reader =
            self.sim.world().spawn(Readback::texture(self.canvas.clone())).observe(keep).id();
        self.sim.wait_until(|world| !world.resource::<Picture>().0.is_empty());
        self.sim.world().despawn(reader);
        self.sim.clock().set_paused(false);
        assert_eq!(self.sim.app.should_exit(), None, "the renderer met an error");
        self.sim.world().remove_resource().unwrap()
    }

    /// Shaders load in the background, so the first pictures may lack what they draw.
    pub fn picture_with(&mut self, points: &[Vec2]) -> Picture {
        let mut dark = Vec::new();
        for _ in 0..50 {
            let picture = self.picture();
            dark = points.iter().filter(|&&point| !picture.is_lit(point)).collect();
            if dark.is_empty() {
                return picture;
            }
        }
        panic!("nothing is ever drawn at {dark:?}");
    }

    /// Whether something is seen at `HERE`, and at `THERE`.
    fn seen(&mut self) -> [bool; 2] {
        let picture = self.picture();
        [HERE, THERE].map(|point| picture.is_lit(point))
    }

    /// One still particle, which is drawn as a flat orange square, eight across.
    fn square_spark(&mut self, position: Vec2) -> (Effect, ParticleSprite) {
        let look = Look::default().with_colors(vec![ORANGE]).with_sizes(vec![1.0]);
        let effect = Effect::default().with_burst(1).with_radius(4.0).with_lifespan(999.0);
        let square = self.sim.world().resource_mut::<Assets<Image>>().add(Image::default());
        (effect.with_position(position).with_look(look), ParticleSprite(square))
    }
}

#[derive(Clone, Copy, Debug)]
enum Thing {
    Ball,
    Glow,
    Trail,
    Wall,
    Stick,
    Spark,
    Cloud,
}

const THINGS: [Thing; 7] =
    [Thing::Ball, Thing::Glow, Thing::Trail, Thing::Wall, Thing::Stick, Thing::Spark, Thing::Cloud];

impl Thing {
    /// Spawns it so that it is seen at `HERE`.
    fn spawn(self, studio: &mut Studio) -> Entity {
        let spark = studio.square_spark(HERE);
        let sim = &mut studio.sim;
        let paint = Paint::solid(ORANGE);
        let entity = match self {
            Self::Ball => sim.spawn((ball(4.0, HERE, Vec2::ZERO), paint)),
            Self::Glow => sim.spawn((ball(2.0, HERE, Vec2::ZERO), Paint::glow(ORANGE))),
            Self::Trail => {
                let trail = Trail::new(9.0).with_width(1.0);
                sim.spawn((ball(3.0, HERE - 5.0 * Vec2::Y, vec2(0.0, 1280.0)), paint, trail))
            }
            Self::Wall => sim.spawn((Wall::circle(HERE, 4.0), WallPaint::new(ORANGE, 1.0))),
            Self::Stick => {
                let ball = sim.spawn(ball(8.0, HERE + 40.0 * Vec2::Y, Vec2::ZERO));
                sim.spawn((CueStick::aimed(ball, Dir2::Y, 1.0, 1.0), paint))
            }
            Self::Spark => sim.spawn(spark),
            Self::Cloud => sim.spawn((spark, Cloud::new(1))),
        };
        sim.ticks(1);
        studio.picture_with(&[HERE]);
        entity
    }

    /// Has a clone of it be seen at `THERE`.
    fn move_clone(self, sim: &mut Sim, clone: Entity) {
        let shift = at(THERE.x - HERE.x, 0.0);
        match self {
            Self::Ball | Self::Glow => sim.insert(clone, at(THERE.x, THERE.y)),
            Self::Trail => sim.insert(clone, at(THERE.x, THERE.y - 5.0)),
            Self::Wall => sim.insert(clone, shift),
            Self::Stick => {
                let ball = sim.spawn(ball(8.0, THERE + 40.0 * Vec2::Y, Vec2::ZERO));
                sim.insert(clone, CueStick::aimed(ball, Dir2::Y, 1.0, 1.0));
            }
            Self::Spark | Self::Cloud => {
                sim.insert(clone, (sim.get::<Effect>(clone).with_burst(1), shift));
            }
        }
        sim.ticks(1);
    }
}

fn clear(sim: &mut Sim, entity: Entity) {
    for entity in sim.all::<Ball>().into_iter().chain([entity]) {
        let _ = sim.world().try_despawn(entity);
    }
}

#[test]
fn everything_obeys_its_render_layers_and_its_parents_and_vanishes_while_disabled() {
    let Some(mut studio) = Studio::new(default()) else { return };
    for thing in THINGS {
        let entity = thing.spawn(&mut studio);
        let camera = studio.camera;
        let mut check = |case: &str, is_seen: bool, change: &dyn Fn(&mut Sim)| {
            change(&mut studio.sim);
            assert_eq!(studio.seen(), [is_seen, false], "{thing:?}, {case}");
        };
        check("on another layer", false, &|sim| sim.insert(entity, RenderLayers::layer(2)));
        check("with the camera", true, &|sim| sim.insert(camera, RenderLayers::layer(2)));
        check("on both layers", true, &|sim| sim.insert(entity, RenderLayers::default().with(2)));
        check("back", false, &|sim| _ = sim.world().entity_mut(entity).remove::<RenderLayers>());
        check("with the camera back", true, &|sim| sim.insert(camera, RenderLayers::default()));

        let enable = |sim: &mut Sim| _ = sim.world().entity_mut(entity).remove::<Disabled>();
        check("disabled", false, &|sim| sim.insert(entity, Disabled));
        check("enabled", true, &enable);
        check("parked", true, &|sim| sim.insert(entity, Parked));

        let set_ancestor = |sim: &mut Sim, visibility: Visibility| {
            let parent = sim.get::<ChildOf>(entity).parent();
            sim.insert(sim.get::<ChildOf>(parent).parent(), visibility);
        };
        check("under a hidden grandparent", false, &|sim| {
            let grandparent = sim.spawn((Transform::default(), Visibility::Hidden));
            let parent =
                sim.spawn((Transform::default(), Visibility::Inherited, ChildOf(grandparent)));
            sim.insert(entity, ChildOf(parent));
        });
        check("under a visible one", true, &|sim| set_ancestor(sim, Visibility::Visible));
        check("disabled, under a hidden one", false, &|sim| {
            sim.insert(entity, Disabled);
            set_ancestor(sim, Visibility::Hidden);
        });
        check("enabled there", false, &enable);
        check("visible whatever its parents", true, &|sim| sim.insert(entity, Visibility::Visible));
        check("hidden", false, &|sim| sim.insert(entity, Visibility::Hidden));
        clear(&mut studio.sim, entity);
    }
}

#[test]
fn a_clone_is_drawn_by_itself_and_each_goes_when_it_is_despawned() {
    let Some(mut studio) = Studio::new(default()) else { return };
    for thing in THINGS {
        for with_children in [false, true] {
            let first = thing.spawn(&mut studio);
            let clone =
                studio.sim.world().entity_mut(first).clone_and_spawn_with_opt_out(move |cloner| {
                    cloner.linked_cloning(with_children);
                });
            thing.move_clone(&mut studio.sim, clone);
            assert_eq!(studio.seen(), [true, true], "{thing:?}");
            studio.sim.world().despawn(first);
            assert_eq!(studio.seen(), [false, true], "{thing:?}");
            clear(&mut studio.sim, clone);
            assert_eq!(studio.seen(), [false, false], "{thing:?}");
        }
    }
}

#[test]
fn an_outline_follows_what_becomes_of_its_wall() {
    let Some(mut studio) = Studio::new(default()) else { return };
    let wall = Thing::Wall.spawn(&mut studio);
    studio.sim.insert(wall, (Disabled, Wall::circle(THERE, 4.0)));
    studio.sim.ticks(3);
    studio.sim.world().entity_mut(wall).remove::<Disabled>();
    assert_eq!(studio.seen(), [false, true]);

    // A wall's radius is in world units, whatever its parent's scale.
    let parent = studio.sim.spawn((Transform::from_scale(Vec3::splat(4.0)), Visibility::Inherited));
    studio.sim.insert(wall, (Wall::circle(Vec2::ZERO, 4.0), ChildOf(parent)));
    let picture = studio.picture();
    assert!(picture.is_lit(vec2(2.0, 0.0)) && !picture.is_lit(vec2(6.0, 0.0)));

    studio.sim.world().entity_mut(wall).remove::<Wall>();
    assert!(!studio.picture().is_lit(Vec2::ZERO));
}

#[test]
fn an_effect_and_a_blended_mesh_on_one_entity_are_both_drawn() {
    let Some(mut studio) = Studio::new(default()) else { return };
    let wall = Thing::Wall.spawn(&mut studio);
    let spark = studio.square_spark(THERE);
    studio.sim.insert(wall, (spark, Cloud::new(1)));
    studio.sim.ticks(1);
    studio.picture_with(&[THERE]);
    assert_eq!(studio.seen(), [true, true]);
    studio.sim.world().entity_mut(wall).remove::<Effect>();
    assert_eq!(studio.seen(), [true, false]);
}

#[test]
fn an_observer_may_despawn_whatever_is_spawned_for_drawing() {
    let Some(mut studio) = Studio::new(default()) else { return };
    let despawner =
        studio.sim.world().add_observer(|added: On<Add, Mesh2d>, mut commands: Commands| {
            commands.entity(added.entity).despawn();
        });
    let despawner = despawner.id();
    let sim = &mut studio.sim;
    let ball = sim.spawn((
        ball(4.0, HERE, Vec2::ZERO),
        Paint::solid(ORANGE),
        RenderLayers::from_layers(&[0, 1]),
    ));
    sim.spawn((CueStick::aimed(ball, Dir2::Y, 1.0, 1.0), Paint::solid(ORANGE)));
    sim.spawn((Wall::circle(THERE, 4.0), WallPaint::new(ORANGE, 1.0)));
    assert_eq!(studio.seen(), [false, false]);
    studio.sim.world().despawn(despawner);
    studio.picture_with(&[HERE]);
}

/// Within the limits of WebGL2, so with no storage buffers and no compute shaders.
#[test]
fn balls_and_sparks_have_the_colour_of_a_wall_through_any_camera() {
    let settings = WgpuSettings {
        priority: WgpuSettingsPriority::WebGL2,
        limits: WgpuLimits::downlevel_webgl2_defaults(),
        ..default()
    };
    let Some(mut studio) = Studio::new(settings) else { return };
    let places = [HERE, THERE, vec2(0.0, 20.0), vec2(0.0, -20.0)];
    Thing::Wall.spawn(&mut studio);
    let light = studio.square_spark(places[1]);
    let mut smoke = studio.square_spark(places[2]);
    smoke.0.look.blend = Blend::Alpha;
    studio.sim.spawn((light, Cloud::new(1)));
    studio.sim.spawn(smoke);
    // A streak fades from its head, which is just above the place, to its tail, which is far below.
    let streak = Paint::new(ORANGE, PaintStyle::Streak);
    studio.sim.spawn((ball(3.0, places[3] + 2.0 * Vec2::Y, vec2(0.0, 1e5)), streak, Parked));
    studio.sim.ticks(1);

    let cameras: [(&str, fn(&mut Studio)); 6] = [
        ("plain", |studio| studio.use_camera(())),
        ("Reinhard", |studio| studio.use_camera(Tonemapping::Reinhard)),
        ("ACES and HDR", |studio| studio.use_camera((Tonemapping::AcesFitted, Hdr))),
        ("sRGB", |studio| studio.use_camera(CompositingSpace::Srgb)),
        ("sRGB and ACES", |studio| {
            studio.use_camera((CompositingSpace::Srgb, Tonemapping::AcesFitted))
        }),
        ("Oklab and HDR", |studio| studio.use_camera((CompositingSpace::Oklab, Hdr))),
    ];
    let mut wall_colors = Vec::new();
    for (name, use_camera) in cameras {
        use_camera(&mut studio);
        let picture = studio.picture_with(&places);
        let [wall, others @ ..] = places.map(|place| picture.at(place));
        for other in others {
            let is_alike = wall.iter().zip(other).all(|(wall, other)| wall.abs_diff(other) <= 2);
            assert!(is_alike, "{name}: the wall is {wall:?}, and the others are {others:?}");
        }
        wall_colors.push(wall);
    }
    assert_ne!(wall_colors[0], wall_colors[1]);
}

#[test]
fn a_block_is_drawn_with_its_hole_and_a_joint_until_it_breaks() {
    let Some(mut studio) = Studio::new(default()) else { return };
    let square = |half: f32| {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|corner| Vec2::from(corner) * half)
            .to_vec()
    };
    let frame = Block::new([BlockPart::Outline(vec![square(14.0), square(3.0)])]);
    let block = studio.sim.spawn((frame, at(HERE.x, 0.0), Paint::solid(ORANGE)));
    let end = studio.sim.spawn(ball(30.0, vec2(70.0, 20.0), Vec2::ZERO));
    let rod = studio.sim.spawn((Joint::rod(end, vec2(4.0, 20.0)), Paint::solid(Color::WHITE)));
    let [on_block, on_rod] = [HERE + 8.0, vec2(20.0, 20.0)];
    assert!(!studio.picture_with(&[on_block, on_rod]).is_lit(HERE));

    studio.sim.insert(rod, Broken);
    studio.sim.world().entity_mut(block).remove::<Paint>();
    let picture = studio.picture();
    assert!(!picture.is_lit(on_block) && !picture.is_lit(on_rod));
}
