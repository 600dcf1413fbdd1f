//! From a scene to entities.

use super::{
    PhysicsScene, SceneError, contacts,
    format::{self, Scene},
    generate,
    rules::Hex,
};
use crate::{pose::Pose, prelude::*, unknown_name};
use bevy::{math::DVec2, prelude::*};

const STICK_COLOR: Color = Color::srgb(0.45, 0.12, 0.10);
const WATER: Color = Color::srgba(0.2, 0.55, 0.95, 0.22);

/// Liquids are drawn over balls, and shapes behind them, each a little in front of the last.
const LIQUID_Z: f32 = 0.5;
const SHAPE_Z: f32 = -2.0;

/// The entities that a scene became.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpawnedScene {
    /// In the scene's order, with each crowd's in its place.
    pub balls: Vec<Entity>,
    /// The [`Chain`]s, in the scene's order.
    pub shapes: Vec<Entity>,
    /// The [`Arena`], if there is one.
    pub arena: Option<Entity>,
    /// The [`CueStick`], if there is one.
    pub cue: Option<Entity>,
}

impl PhysicsScene {
    /// Adds the scene to what is in the world, painted. It sets the tick rate, [`PhysicsRng`] and the
    /// behaviours' settings to its own, and switches off those that it lists.
    ///
    /// If it names a material or a behaviour that the world lacks, nothing changes.
    pub fn spawn(&self, world: &mut World) -> Result<SpawnedScene, SceneError> {
        let materials = self.check_names(world)?;
        Ok(self.spawn_checked(world, materials))
    }

    /// Returns the world's materials with the scene's.
    pub(super) fn check_names(&self, world: &World) -> Result<PhysicsMaterials, SceneError> {
        let scene = &self.content;
        let (Some(behaviours), Some(materials)) =
            (world.get_resource::<Behaviours>(), world.get_resource::<PhysicsMaterials>())
        else {
            return Err(self.error_at("", "the app needs PhysicsToyPlugin to run a scene"));
        };
        for (index, name) in scene.off.iter().enumerate() {
            behaviours
                .index_of(name)
                .map_err(|error| self.error_at(&format!("off[{index}]"), error.to_string()))?;
        }
        let mut materials = materials.clone();
        let own = |it: &format::Material| {
            let material = PhysicsMaterial::new(
                it.restitution.unwrap_or(1.0),
                it.friction,
                it.density.unwrap_or(1.0),
            );
            (it.name.to_lowercase(), material)
        };
        materials.of_scene = scene.materials.iter().map(own).collect();

        let check = |list: &str, names: &mut dyn Iterator<Item = &Option<String>>| {
            let mut named =
                names.enumerate().filter_map(|(index, name)| Some((index, name.as_ref()?)));
            let Some((index, name)) = named.find(|(_, name)| materials.get(name).is_none()) else {
                return Ok(());
            };
            let item = if list == "arena" { String::new() } else { format!("[{index}]") };
            let problem = unknown_name("material", name, materials.iter().map(|(name, _)| name));
            Err(self.error_at(&format!("{list}{item}.material"), problem))
        };
        check("arena", &mut scene.arena.iter().map(|it| &it.material))?;
        check("walls", &mut scene.walls.iter().map(|it| &it.material))?;
        check("shapes", &mut scene.shapes.iter().map(|it| &it.material))?;
        check("balls", &mut scene.balls.iter().map(|it| &it.material))?;
        check("emitters", &mut scene.emitters.iter().map(|it| &it.material))?;
        Ok(materials)
    }

    pub(super) fn spawn_checked(
        &self,
        world: &mut World,
        materials: PhysicsMaterials,
    ) -> SpawnedScene {
        let scene = &*self.content;
        world.get_resource_or_init::<Time<Fixed>>().set_timestep_hz(self.tick_hz());
        apply_settings(world, scene);
        let plain = Outline::plain(self.view().size());
        let mut spawner = Spawner { world, materials, plain, rng: PhysicsRng::seeded(self.seed) };

        let arena = scene.arena.as_ref().map(|it| spawner.arena(it));
        scene.walls.iter().for_each(|it| spawner.wall(it));
        let depth = |index: usize| SHAPE_Z + index as f32 / scene.shapes.len() as f32;
        let shapes = scene
            .shapes
            .iter()
            .enumerate()
            .map(|(index, it)| spawner.shape(it, depth(index)))
            .collect();
        scene.liquids.iter().for_each(|it| spawner.liquid(it));
        let balls = spawner.balls(&scene.balls);
        scene.emitters.iter().for_each(|it| spawner.emitter(it));
        let Spawner { materials, .. } = spawner;
        world.spawn_batch(scene.launchers.iter().map(launcher));
        let cue = scene
            .cue
            .as_ref()
            .map(|it| world.spawn((stick(it, balls[it.ball]), Paint::solid(STICK_COLOR))).id());

        world.insert_resource(materials);
        world.insert_resource(PhysicsRng::seeded(self.seed));
        contacts::restore(world, scene, &balls);
        if let Some(arena) = arena.and_then(|arena| world.get::<Arena>(arena)) {
            warn_of_balls_outside(arena, &scene.balls);
        }
        SpawnedScene { balls, shapes, arena, cue }
    }
}

fn apply_settings(world: &mut World, scene: &Scene) {
    let (drag, life, level) = (DragConfig::default(), LifespanConfig::default(), Tilt::default());
    world.insert_resource(Gravity(scene.gravity));
    world.insert_resource(DragConfig {
        fluid_density: scene.fluid_density.unwrap_or(drag.fluid_density),
    });
    world.insert_resource(LifespanConfig {
        ageing_rate: scene.ageing_rate.unwrap_or(life.ageing_rate),
        max_particles: scene.max_particles.unwrap_or(life.max_particles),
    });
    world.remove_resource::<Cloth>();
    if let Some(cloth) = &scene.cloth {
        let pool = Cloth::default();
        world.insert_resource(Cloth {
            sliding: cloth.sliding.unwrap_or(pool.sliding),
            rolling: cloth.rolling.unwrap_or(pool.rolling),
            spin_decay: cloth.spin_decay.unwrap_or(pool.spin_decay),
            gravity: cloth.gravity.unwrap_or(pool.gravity),
        });
    }
    world.remove_resource::<Tilt>();
    if let Some(tilt) = &scene.tilt {
        world.insert_resource(Tilt {
            degrees: tilt.degrees,
            gravity: tilt.gravity.unwrap_or(level.gravity),
        });
    }
    for name in &scene.off {
        // The names have been checked.
        let _ = world.resource_mut::<Behaviours>().set_enabled(name, false);
    }
}

fn warn_of_balls_outside(arena: &Arena, balls: &[format::Ball]) {
    let pokes_out = |ball: &format::Ball| {
        arena.sides().into_iter().any(|(surface, corner, outward)| {
            // A ball may start as deep in a side as one that is pressed there.
            surface.is_some() && outward.dot(ball.position.as_vec2() - corner) > -0.7 * ball.radius
        })
    };
    let mut outside = (0..balls.len()).filter(|&index| pokes_out(&balls[index]));
    if let Some(first) = outside.next() {
        let others = match outside.count() {
            0 => String::new(),
            more => format!(", like {more} more"),
        };
        warn!("balls[{first}] does not start inside the arena and will be moved{others}");
    }
}

struct Spawner<'w> {
    world: &'w mut World,
    materials: PhysicsMaterials,
    plain: Outline,
    rng: PhysicsRng,
}

impl Spawner<'_> {
    fn material(&self, name: &Option<String>) -> Option<PhysicsMaterial> {
        self.materials.get(name.as_ref()?)
    }

    /// What is given outright comes before the material.
    fn surface(
        &self,
        material: &Option<String>,
        restitution: Option<f32>,
        friction: Option<f32>,
    ) -> Surface {
        overruled(
            self.material(material).map_or(Surface::ELASTIC, |it| it.surface),
            restitution,
            friction,
        )
    }

    /// As [`Self::surface`], for a wall.
    fn wall_surface(
        &self,
        material: &Option<String>,
        restitution: Option<f32>,
        friction: Option<f32>,
    ) -> Surface {
        overruled(
            self.material(material).map_or(Surface::ELASTIC, |it| it.wall_surface()),
            restitution,
            friction,
        )
    }

    fn cushion(&self, material: &Option<String>, nose: Option<f32>) -> Option<Cushion> {
        nose.map(|nose| Cushion { nose }).or_else(|| Some(self.material(material)?.cushion?.1))
    }

    fn outline(&self, color: Option<Hex>, width: Option<f32>) -> Outline {
        Outline::new(color.map_or(self.plain.color, |it| it.0), width.unwrap_or(self.plain.width))
    }

    fn arena(&mut self, it: &format::Arena) -> Entity {
        let all_round = self.wall_surface(&it.material, it.restitution, it.friction);
        let [left, right, bottom, top] = [&it.left, &it.right, &it.bottom, &it.top].map(|side| {
            (!side.open).then(|| overruled(all_round, side.restitution, side.friction))
        });
        let arena = Arena { bounds: Rect { min: it.min, max: it.max }, left, right, bottom, top };
        let cushion = self.cushion(&it.material, it.nose);
        let mut entity = self.world.spawn((arena, self.plain));
        insert_some(&mut entity, cushion);
        entity.id()
    }

    fn wall(&mut self, it: &format::Wall) {
        let wall = Wall { from: it.from, to: it.to, radius: it.radius };
        let cushion = self.cushion(&it.material, it.nose);
        let looks = (
            self.wall_surface(&it.material, it.restitution, it.friction),
            self.outline(it.color, it.width),
        );
        let motion = (Pose::exactly(it.position, it.angle), Velocity(it.velocity), Spin(it.turn));
        let mut entity = self.world.spawn((wall, looks, motion));
        insert_some(&mut entity, cushion);
        insert_some(&mut entity, it.ghost.then_some(Ghost));
        insert_some(&mut entity, it.name.clone().map(Name::new));
    }

    fn shape(&mut self, it: &format::Shape, z: f32) -> Entity {
        let points = it
            .terrain
            .as_ref()
            .map_or(it.points.clone(), |terrain| generate::terrain(terrain, &mut self.rng));
        let lines = it
            .lines
            .iter()
            .map(|line| Polyline { points: line.points.clone(), closed: !line.open });
        let lone = (!points.is_empty()).then_some(Polyline { points, closed: !it.open });
        let (pose, mut transform) = Pose::exactly(it.position, it.angle);
        transform.translation.z = z;
        transform.scale = Vec2::splat(it.scale.unwrap_or(1.0)).extend(1.0);
        let outline =
            Outline { fill: it.fill.map(|fill| fill.0), ..self.outline(it.stroke, it.width) };
        let surface = self.wall_surface(&it.material, it.restitution, it.friction);
        let cushion = self.cushion(&it.material, it.nose);
        let mut entity = self.world.spawn((
            (Chain { lines: lines.chain(lone).collect() }, surface, outline),
            (pose, transform, Velocity(it.velocity), Spin(it.turn)),
        ));
        insert_some(&mut entity, cushion);
        insert_some(&mut entity, it.ghost.then_some(Ghost));
        insert_some(&mut entity, it.name.clone().map(Name::new));
        entity.id()
    }

    fn liquid(&mut self, it: &format::Liquid) {
        let color = it.color.map_or(WATER, |color| color.0);
        self.world.spawn((
            Liquid { bounds: it.bounds.into(), density: it.density },
            Outline::new(color, 0.5 * self.plain.width).filled(color),
            Transform::from_xyz(0.0, 0.0, LIQUID_Z),
        ));
    }

    fn balls(&mut self, listed: &[format::Ball]) -> Vec<Entity> {
        let (mut balls, mut avoided) = (Vec::new(), Vec::new());
        for it in listed {
            let Some(crowd) = &it.crowd else {
                balls.push(self.ball(it, balls.len()));
                avoided.extend((avoided.len() < generate::AVOIDED).then_some(it));
                continue;
            };
            let mut rng = PhysicsRng::seeded(rand::Rng::next_u64(&mut *self.rng));
            for member in generate::crowd(it, crowd, &avoided, &mut rng) {
                balls.push(self.ball(&member, balls.len()));
            }
        }
        balls
    }

    fn ball(&mut self, it: &format::Ball, index: usize) -> Entity {
        let ball = Ball::new(it.radius);
        let density = it.density.or(self.material(&it.material).map(|material| material.density));
        let mass = it.mass.or(density.map(|density| (ball.mass(None) * f64::from(density)) as f32));
        let formula = it.formula.as_deref().map(formula);
        let position = formula.map_or(it.position, |formula| formula.position_at(formula.time));
        let field = it.field.as_deref().map(|&field| VelocityField::from(field));
        let velocity = field
            .filter(|_| it.velocity == DVec2::ZERO)
            .map_or(it.velocity, |field| field.at(position));
        let (mut state, transform, velocity) = BodyState::exactly(position, velocity);
        let spin = it.spin.unwrap_or_default();
        state.spin = spin.z;
        // A friction that is given outright is the whole of it.
        let of_material = self
            .material(&it.material)
            .and_then(|material| material.cling)
            .filter(|_| it.friction.is_none());
        let cling = it.cling.map(Cling::from).or(of_material);
        let style = it.paint.unwrap_or(if it.rocket.is_some() {
            PaintStyle::Glow
        } else {
            PaintStyle::Solid
        });
        let surface = self.surface(&it.material, it.restitution, it.friction);

        let mut entity = self.world.spawn((
            (ball, surface, state, transform, velocity, Spin(spin.z as f32)),
            Drag {
                linear: it.linear_drag,
                quadratic: it.quadratic_drag,
                coefficient: it.drag_coefficient,
            },
            Paint::new(it.color.map_or(Paint::nth_color(index), |color| color.0), style),
        ));
        let tether = |it: &format::Tether| {
            Tether::new(it.anchor, it.length.unwrap_or(it.anchor.distance(position.as_vec2())))
        };
        let trail = |it: &format::Trail| Trail {
            seconds: it.seconds,
            width: it.width.unwrap_or(Trail::default().width),
        };
        let entity = &mut entity;
        insert_some(entity, mass.map(Mass));
        insert_some(entity, Some(Roll(spin.truncate())).filter(|roll| roll.0 != DVec2::ZERO));
        insert_some(entity, cling);
        insert_some(entity, it.parked.then_some(Parked));
        insert_some(entity, it.gravity_scale.map(GravityScale));
        insert_some(entity, it.ghost.then_some(Ghost));
        insert_some(entity, it.mirrors.then_some(Mirrors));
        insert_some(entity, it.speed_cap.map(SpeedCap));
        insert_some(entity, it.diffusion.map(|diffusion| RandomWalk { diffusion }));
        insert_some(entity, it.lifespan.map(|seconds| Lifespan { seconds, age: it.age }));
        insert_some(entity, it.strike.map(Strike));
        insert_some(entity, it.seek.map(Seek::from));
        insert_some(entity, it.wrap.map(Wrap::from));
        insert_some(entity, it.tether.as_ref().map(tether));
        insert_some(entity, field);
        insert_some(entity, formula);
        insert_some(entity, it.rocket.as_deref().map(rocket));
        insert_some(entity, it.trail.as_ref().map(trail));
        insert_some(entity, it.name.clone().map(Name::new));
        entity.id()
    }

    fn emitter(&mut self, it: &format::Emitter) {
        let surface = self.surface(&it.material, it.restitution, it.friction);
        self.world.spawn(Emitter {
            fan: it.fan,
            speed_spread: it.speed_spread,
            remaining: it.count,
            lifespan: it.lifespan,
            drag: it.linear_drag,
            ghosts: it.ghost,
            surface,
            paint: Some(Paint::new(
                it.color.map_or(Paint::nth_color(0), |color| color.0),
                it.paint,
            )),
            owed: it.owed,
            ..Emitter::new(it.position, it.velocity, it.rate, it.radius)
        });
    }
}

fn overruled(surface: Surface, restitution: Option<f32>, friction: Option<f32>) -> Surface {
    Surface::new(restitution.unwrap_or(surface.restitution), friction.unwrap_or(surface.friction))
}

fn insert_some(entity: &mut EntityWorldMut, component: Option<impl Component>) {
    if let Some(component) = component {
        entity.insert(component);
    }
}

fn formula(it: &format::Formula) -> Formula {
    let (radius, hue) = (it.radius.map(Wave::from), it.hue.map(Wave::from));
    Formula { x: it.x.into(), y: it.y.into(), radius, hue, until: it.until, time: it.time }
}

fn stick(it: &format::Cue, ball: Entity) -> CueStick {
    let direction = crate::random::unit_vector(it.heading.to_radians()).as_vec2();
    let mut stick = CueStick::aimed(ball, Dir2::new_unchecked(direction), it.gap, it.speed);
    stick.swinging = !it.waiting;
    let tip =
        Tip { offset: it.tip.unwrap_or_default(), mass: it.mass.unwrap_or(Tip::default().mass) };
    stick.tip = (it.tip.is_some() || it.mass.is_some()).then_some(tip);
    stick
}

fn rocket(it: &format::Rocket) -> Rocket {
    let plain = Rocket::new(it.sparks, it.spark_speed);
    let spark_lifespan = it.spark_lifespan.unwrap_or(plain.spark_lifespan);
    Rocket {
        spark_lifespan,
        spark_drag: it.spark_drag,
        spark_trail: it.spark_trail,
        burst: it.burst,
        ..plain
    }
}

fn launcher(it: &format::Launcher) -> Launcher {
    Launcher {
        position: it.position,
        velocity: it.velocity,
        spread: it.spread,
        radius: it.radius,
        color: it.color.map(|color| color.0),
        rocket: rocket(&it.rocket),
        interval: it.interval.unwrap_or(1.0),
        countdown: it.delay,
    }
}
