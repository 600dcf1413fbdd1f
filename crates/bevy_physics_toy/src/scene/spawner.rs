//! From each of a scene's records to its entity.

use super::{
    format::{self, Combine},
    generate,
    rules::Hex,
};
use crate::{
    behaviours::{
        AirDrag, Blast, Deceleration, Emitter, Formula, GravityScale, Launcher, Lifespan, Liquid,
        Mirrors, RandomWalk, Rocket, Seek, SpeedCap, Strike, Tether, VelocityField, Wave,
        arena::HeldBy,
    },
    common::angles::unit_vector,
    components::{
        Arena, Ball, BodyState, Chain, Cling, CueStick, CueStroke, Cushion, Forces, Ghost, Layers,
        Mass, OneWay, Paint, PaintStyle, Parked, PhysicsMaterial, PhysicsMaterials, Polyline, Roll,
        Sensor, ShowSpin, SlideTo, Spin, Surface, Tip, Trail, TurnTo, Velocity, Wall, WallPaint,
        Wrap, pose::Pose, rest::Stillness,
    },
    state::PhysicsRng,
};
use bevy::{math::DVec2, prelude::*};

const WATER: Color = Color::srgba(0.2, 0.55, 0.95, 0.22);

/// Liquids are drawn over balls.
const LIQUID_Z: f32 = 0.5;

/// Inserts what the records of a wall and of a shape have alike.
macro_rules! insert_fittings {
    ($entity:ident, $it:ident) => {
        insert_some(&mut $entity, $it.ghost.then_some(Ghost));
        insert_some(&mut $entity, $it.sensor.then_some(Sensor));
        insert_some(&mut $entity, $it.parked.then_some(Parked));
        insert_some(&mut $entity, $it.layers.map(Layers::from));
        insert_some(&mut $entity, $it.one_way.and_then(direction).map(OneWay));
        insert_some(&mut $entity, $it.slide_to.map(SlideTo::from));
        insert_some(&mut $entity, $it.turn_to.as_ref().map(turn_to));
        insert_some(&mut $entity, $it.name.clone().map(Name::new));
    };
}

pub(super) struct Spawner<'w> {
    pub world: &'w mut World,
    pub materials: PhysicsMaterials,
    pub plain: WallPaint,
    pub rng: PhysicsRng,
    /// Those that have been spawned so far.
    pub arenas: Vec<Entity>,
}

impl Spawner<'_> {
    fn material(&self, name: &Option<String>) -> Option<PhysicsMaterial> {
        self.materials.get(name.as_ref()?)
    }

    /// Of a ball of this material.
    fn surface(&self, material: &Option<String>) -> Surface {
        self.material(material).map_or(Surface::ELASTIC, |material| material.surface)
    }

    /// Of a wall of this material.
    fn wall_surface(&self, material: &Option<String>) -> Surface {
        self.material(material).map_or(Surface::ELASTIC, |material| material.wall_surface())
    }

    fn cushion(&self, material: &Option<String>, nose: Option<f32>) -> Option<Cushion> {
        nose.map(|nose| Cushion { nose }).or_else(|| Some(self.material(material)?.cushion?.1))
    }

    fn paint(&self, color: Option<Hex>, width: Option<f32>) -> WallPaint {
        WallPaint::new(color.map_or(self.plain.color, |it| it.0), width.unwrap_or(self.plain.width))
    }

    pub fn arena(&mut self, it: &format::Arena) {
        let all_round =
            overruled(self.wall_surface(&it.material), it.restitution, it.friction, &it.combine);
        let [left, right, bottom, top] = [&it.left, &it.right, &it.bottom, &it.top].map(|side| {
            (!side.open)
                .then(|| overruled(all_round, side.restitution, side.friction, &side.combine))
        });
        let arena = Arena { bounds: Rect { min: it.min, max: it.max }, left, right, bottom, top };
        let cushion = self.cushion(&it.material, it.nose);
        let mut entity =
            self.world.spawn((arena, self.plain, Pose::exactly(it.position, it.angle).1));
        insert_some(&mut entity, it.layers.map(Layers::from));
        insert_some(&mut entity, cushion);
        self.arenas.push(entity.id());
    }

    pub fn wall(&mut self, it: &format::Wall) -> Entity {
        let wall = Wall { from: it.from, to: it.to, radius: it.radius, thickness: it.thickness };
        let cushion = self.cushion(&it.material, it.nose);
        let looks = (
            overruled(self.wall_surface(&it.material), it.restitution, it.friction, &it.combine),
            self.paint(it.color, it.width),
        );
        let motion = (Pose::exactly(it.position, it.angle), Velocity(it.velocity), Spin(it.turn));
        let mut entity = self.world.spawn((wall, looks, motion));
        insert_some(&mut entity, cushion);
        insert_fittings!(entity, it);
        entity.id()
    }

    pub fn shape(&mut self, it: &format::Shape, z: f32) -> Entity {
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
            WallPaint { fill: it.fill.map(|fill| fill.0), ..self.paint(it.stroke, it.width) };
        let surface =
            overruled(self.wall_surface(&it.material), it.restitution, it.friction, &it.combine);
        let cushion = self.cushion(&it.material, it.nose);
        let mut entity = self.world.spawn((
            (Chain { lines: lines.chain(lone).collect() }, surface, outline),
            (pose, transform, Velocity(it.velocity), Spin(it.turn)),
        ));
        insert_some(&mut entity, cushion);
        insert_fittings!(entity, it);
        entity.id()
    }

    pub fn liquid(&mut self, it: &format::Liquid) -> Entity {
        let (_, mut transform) = Pose::exactly(it.position, it.angle);
        transform.translation.z = LIQUID_Z;
        let color = it.color.map_or(WATER, |color| color.0);
        self.world
            .spawn((
                Liquid { bounds: it.bounds.into(), density: it.density },
                WallPaint::new(color, 0.5 * self.plain.width).filled(color),
                transform,
            ))
            .id()
    }

    pub fn balls(&mut self, listed: &[format::Ball]) -> Vec<Entity> {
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
        let surface =
            overruled(self.surface(&it.material), it.restitution, it.friction, &it.combine);

        let mut entity = self.world.spawn((
            (ball, surface, state, transform, velocity, Spin(spin.z as f32)),
            Stillness::new(it.still),
            AirDrag {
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
        insert_some(entity, it.layers.map(Layers::from));
        insert_some(entity, it.sensor.then_some(Sensor));
        insert_some(entity, it.show_spin.then_some(ShowSpin));
        insert_some(entity, it.deceleration.map(Deceleration));
        insert_some(entity, it.parked.then_some(Parked));
        insert_some(entity, it.gravity_scale.map(GravityScale));
        insert_some(entity, it.ghost.then_some(Ghost));
        insert_some(entity, it.mirrors.then_some(Mirrors));
        insert_some(entity, it.speed_cap.map(SpeedCap));
        insert_some(entity, it.diffusion.map(|diffusion| RandomWalk { diffusion }));
        insert_some(entity, it.lifespan.map(|seconds| Lifespan { seconds, age: it.age }));
        insert_some(entity, it.strike.map(Strike));
        insert_some(entity, it.stroke.as_deref().and_then(stroke));
        insert_some(entity, it.forces.as_deref().map(|&forces| Forces::from(forces)));
        insert_some(entity, it.arena.map(|index| HeldBy(self.arenas[index])));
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

    pub fn emitter(&mut self, it: &format::Emitter) -> Entity {
        let surface =
            overruled(self.surface(&it.material), it.restitution, it.friction, &it.combine);
        let mut entity = self.world.spawn(Emitter {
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
        insert_some(&mut entity, it.layers.map(Layers::from));
        entity.id()
    }

    pub fn launcher(&mut self, it: &format::Launcher) -> Entity {
        let mut entity = self.world.spawn(launcher(it));
        insert_some(&mut entity, it.layers.map(Layers::from));
        entity.id()
    }
}

fn direction(way: Vec2) -> Option<Dir2> {
    // A saved direction must come back to the bit.
    if way.is_normalized() { Some(Dir2::new_unchecked(way)) } else { Dir2::new(way).ok() }
}

fn turn_to(it: &format::TurnTo) -> TurnTo {
    TurnTo { angle: it.angle.to_radians() as f32, speed: it.speed }
}

/// What is given outright comes before a material's.
fn overruled(
    surface: Surface,
    restitution: Option<f32>,
    friction: Option<f32>,
    combine: &Combine,
) -> Surface {
    Surface {
        restitution: restitution.unwrap_or(surface.restitution),
        friction: friction.unwrap_or(surface.friction),
        ..combine.apply_to(surface)
    }
}

pub(super) fn insert_some(entity: &mut EntityWorldMut, component: Option<impl Component>) {
    // An observer of the game's may have despawned it.
    if let Some(component) = component.filter(|_| !entity.is_despawned()) {
        entity.insert(component);
    }
}

fn stroke(it: &format::Stroke) -> Option<CueStroke> {
    let tip = Tip { offset: it.tip, mass: it.mass.unwrap_or(Tip::default().mass) };
    Some(CueStroke { direction: direction(it.direction?)?, speed: it.speed, tip })
}

pub(super) fn blast(it: &format::Blast) -> Blast {
    let format::Blast { centre, reach, strength, ignores_mass, mask } = *it;
    Blast { centre, reach, strength, ignores_mass, mask: mask.unwrap_or(Layers::ALL) }
}

fn formula(it: &format::Formula) -> Formula {
    let (radius, hue) = (it.radius.map(Wave::from), it.hue.map(Wave::from));
    Formula { x: it.x.into(), y: it.y.into(), radius, hue, until: it.until, time: it.time }
}

pub(super) fn stick(it: &format::Cue, ball: Entity) -> CueStick {
    let direction = unit_vector(it.heading.to_radians()).as_vec2();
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
