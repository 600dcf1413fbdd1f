//! From each of a scene's records to its entity.

use super::{
    format::{self, Combine},
    generate,
    rules::Hex,
    spawner,
};
use crate::{
    behaviours::{
        AirDrag, Belt, Blast, Deceleration, Emitter, Formula, GravityScale, Launcher, Lifespan,
        Liquid, Mirrors, RandomWalk, Rocket, RollingResistance, Seek, SpeedCap, Strike,
        VelocityField, Wave, arena::HeldBy,
    },
    common::angles::unit_vector,
    components::{
        Angle, Arena, Ball, BodyState, Chain, Cling, CueStick, CueStroke, Cushion, Forces, Ghost,
        Hop, Layers, LockRotation, Mass, OneWay, Paint, PaintStyle, Parked, PhysicsMaterial,
        PhysicsMaterials, Polyline, Roll, Sensor, ShowSpin, SlideTo, Spin, Stiffness, Surface, Tip,
        Trail, TurnTo, Velocity, Wall, WallPaint, Wrap, pose::Pose, rest::Stillness,
    },
    pipeline::verlet::ForceHistory,
    state::PhysicsRng,
};
use bevy::{math::DVec2, prelude::*};

pub(crate) const WATER: Color = Color::srgba(0.2, 0.55, 0.95, 0.22);

/// Liquids are drawn over balls.
pub(crate) const LIQUID_Z: f32 = 0.5;

/// Inserts what the records of a wall and of a shape have alike.
macro_rules! insert_fittings {
    ($entity:ident, $saved:ident) => {
        insert_some(&mut $entity, $saved.ghost.then_some(Ghost));
        insert_some(&mut $entity, $saved.sensor.then_some(Sensor));
        insert_some(&mut $entity, $saved.parked.then_some(Parked));
        insert_some(&mut $entity, $saved.layers.map(Layers::from));
        insert_some(&mut $entity, $saved.one_way.and_then(direction).map(OneWay));
        insert_some(&mut $entity, $saved.slide_to.map(SlideTo::from));
        insert_some(&mut $entity, $saved.turn_to.as_ref().map(turn_to));
        insert_some(&mut $entity, $saved.name.clone().map(Name::new));
        insert_some(&mut $entity, $saved.rolling_resistance.map(RollingResistance));
        insert_some(&mut $entity, $saved.belt.map(Belt));
    };
}

/// Inserts what the records of a ball and of a block have alike.
macro_rules! insert_traits {
    ($entity:ident, $saved:ident, $arenas:expr) => {
        let (linear, quadratic) = ($saved.linear_drag, $saved.quadratic_drag);
        let lifespan = |seconds| Lifespan { seconds, age: $saved.age };
        insert_some(
            $entity,
            Some(AirDrag { linear, quadratic, coefficient: $saved.drag_coefficient }),
        );
        insert_some($entity, Some(Stillness::new($saved.still)));
        insert_some($entity, $saved.force_history.as_deref().map(spawner::force_history));
        insert_some($entity, $saved.layers.map(Layers::from));
        insert_some($entity, $saved.sensor.then_some(Sensor));
        insert_some($entity, $saved.deceleration.map(Deceleration));
        insert_some($entity, $saved.parked.then_some(Parked));
        insert_some($entity, $saved.gravity_scale.map(GravityScale));
        insert_some($entity, $saved.ghost.then_some(Ghost));
        insert_some($entity, $saved.lifespan.map(lifespan));
        insert_some($entity, $saved.forces.as_deref().map(|&forces| Forces::from(forces)));
        insert_some($entity, $saved.arena.map(|index| HeldBy($arenas[index])));
        insert_some($entity, $saved.rolling_resistance.map(RollingResistance));
        insert_some($entity, $saved.lock_rotation.then_some(LockRotation));
        insert_some($entity, $saved.name.clone().map(Name::new));
    };
}
pub(super) use insert_traits;

pub(super) struct Spawner<'w> {
    pub world: &'w mut World,
    pub materials: PhysicsMaterials,
    pub plain: WallPaint,
    pub rng: PhysicsRng,
    /// Those that have been spawned so far.
    pub arenas: Vec<Entity>,
}

impl Spawner<'_> {
    pub fn material(&self, name: &Option<String>) -> Option<PhysicsMaterial> {
        self.materials.get(name.as_ref()?)
    }

    /// Of a ball of this material.
    pub fn surface(&self, material: &Option<String>) -> Surface {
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
        WallPaint::new(
            color.map_or(self.plain.color, |hex| hex.0),
            width.unwrap_or(self.plain.width),
        )
    }

    pub fn arena(&mut self, saved: &format::Arena) {
        let all_round = overruled(
            self.wall_surface(&saved.material),
            saved.restitution,
            saved.friction,
            &saved.combine,
        );
        let [left, right, bottom, top] = [&saved.left, &saved.right, &saved.bottom, &saved.top]
            .map(|side| {
                (!side.open)
                    .then(|| overruled(all_round, side.restitution, side.friction, &side.combine))
            });
        let arena =
            Arena { bounds: Rect { min: saved.min, max: saved.max }, left, right, bottom, top };
        let cushion = self.cushion(&saved.material, saved.nose);
        let mut entity =
            self.world.spawn((arena, self.plain, Pose::exactly(saved.position, saved.angle).1));
        insert_some(&mut entity, saved.layers.map(Layers::from));
        insert_some(&mut entity, cushion);
        insert_some(&mut entity, saved.rolling_resistance.map(RollingResistance));
        insert_some(&mut entity, saved.belt.map(Belt));
        insert_some(&mut entity, saved.name.clone().map(Name::new));
        self.arenas.push(entity.id());
    }

    pub fn wall(&mut self, saved: &format::Wall) -> Entity {
        let wall = Wall {
            from: saved.from,
            to: saved.to,
            radius: saved.radius,
            thickness: saved.thickness,
        };
        let cushion = self.cushion(&saved.material, saved.nose);
        let looks = (
            overruled(
                self.wall_surface(&saved.material),
                saved.restitution,
                saved.friction,
                &saved.combine,
            ),
            self.paint(saved.color, saved.width),
        );
        let motion = (
            Pose::exactly(saved.position, saved.angle),
            Velocity(saved.velocity),
            Spin(saved.turn),
        );
        let mut entity = self.world.spawn((wall, looks, motion));
        insert_some(&mut entity, cushion);
        insert_fittings!(entity, saved);
        entity.id()
    }

    pub fn shape(&mut self, saved: &format::Shape, z: f32) -> Entity {
        let points = saved
            .terrain
            .as_ref()
            .map_or(saved.points.clone(), |terrain| generate::terrain(terrain, &mut self.rng));
        let lines = saved
            .lines
            .iter()
            .map(|line| Polyline { points: line.points.clone(), closed: !line.open });
        let lone = (!points.is_empty()).then_some(Polyline { points, closed: !saved.open });
        let (pose, mut transform) = Pose::exactly(saved.position, saved.angle);
        transform.translation.z = z;
        transform.scale = Vec2::splat(saved.scale.unwrap_or(1.0)).extend(1.0);
        let outline = WallPaint {
            fill: saved.fill.map(|fill| fill.0),
            ..self.paint(saved.stroke, saved.width)
        };
        let surface = overruled(
            self.wall_surface(&saved.material),
            saved.restitution,
            saved.friction,
            &saved.combine,
        );
        let cushion = self.cushion(&saved.material, saved.nose);
        let mut entity = self.world.spawn((
            (Chain { lines: lines.chain(lone).collect() }, surface, outline),
            (pose, transform, Velocity(saved.velocity), Spin(saved.turn)),
        ));
        insert_some(&mut entity, cushion);
        insert_fittings!(entity, saved);
        entity.id()
    }

    pub fn liquid(&mut self, saved: &format::Liquid) -> Entity {
        let (_, mut transform) = Pose::exactly(saved.position, saved.angle);
        transform.translation.z = LIQUID_Z;
        let color = saved.color.map_or(WATER, |color| color.0);
        let mut entity = self.world.spawn((
            Liquid {
                bounds: saved.bounds.into(),
                density: saved.density,
                buoyant: saved.buoyant.unwrap_or(true),
            },
            WallPaint::new(color, 0.5 * self.plain.width).filled(color),
            transform,
        ));
        insert_some(&mut entity, saved.name.clone().map(Name::new));
        entity.id()
    }

    pub fn balls(&mut self, listed: &[format::Ball]) -> Vec<Entity> {
        let mut balls = Vec::new();
        let mut avoided = Vec::new();
        for saved in listed {
            let Some(crowd) = &saved.crowd else {
                balls.push(self.ball(saved, balls.len()));
                avoided.extend((avoided.len() < generate::AVOIDED).then_some(saved));
                continue;
            };
            let mut rng = PhysicsRng::seeded(rand::Rng::next_u64(&mut *self.rng));
            for member in generate::crowd(saved, crowd, &avoided, &mut rng) {
                balls.push(self.ball(&member, balls.len()));
            }
        }
        balls
    }

    fn ball(&mut self, saved: &format::Ball, index: usize) -> Entity {
        let ball = Ball::new(saved.radius);
        let density =
            saved.density.or(self.material(&saved.material).map(|material| material.density));
        let mass =
            saved.mass.or(density.map(|density| (ball.mass(None) * f64::from(density)) as f32));
        let formula = saved.formula.as_deref().map(formula);
        let position = formula.map_or(saved.position, |formula| formula.position_at(formula.time));
        let field = saved.field.as_deref().map(|&field| VelocityField::from(field));
        let velocity = field
            .filter(|_| saved.velocity == DVec2::ZERO)
            .map_or(saved.velocity, |field| field.at(position));
        let (mut state, transform, velocity) = BodyState::exactly(position, velocity);
        let spin = saved.spin.unwrap_or_default();
        state.spin = spin.z;
        // A friction that is given outright is the whole of it.
        let material = self.material(&saved.material);
        let of_material =
            material.and_then(|material| material.cling).filter(|_| saved.friction.is_none());
        let cling = saved.cling.map(Cling::from).or(of_material);
        let style = saved.paint.unwrap_or(if saved.rocket.is_some() {
            PaintStyle::Glow
        } else {
            PaintStyle::Solid
        });
        let surface = overruled(
            self.surface(&saved.material),
            saved.restitution,
            saved.friction,
            &saved.combine,
        );

        let mut entity = self.world.spawn((
            (ball, surface, state, transform, velocity, Spin(spin.z as f32)),
            Paint::new(saved.color.map_or(Paint::nth_color(index), |color| color.0), style),
        ));
        let trail = |trail: &format::Trail| Trail {
            seconds: trail.seconds,
            width: trail.width.unwrap_or(Trail::default().width),
        };
        let entity = &mut entity;
        insert_some(entity, mass.map(Mass));
        insert_some(entity, Some(Roll(spin.truncate())).filter(|roll| roll.0 != DVec2::ZERO));
        let hop = Hop { height: saved.height, climb: saved.climb };
        insert_some(entity, Some(hop).filter(|&hop| hop != default()));
        insert_some(entity, cling);
        let of_material = material.and_then(|material| material.stiffness);
        insert_some(entity, saved.stiffness.map(Stiffness).or(of_material));
        insert_some(entity, saved.show_spin.then_some(ShowSpin));
        insert_some(entity, saved.mirrors.then_some(Mirrors));
        insert_some(entity, saved.speed_cap.map(SpeedCap));
        insert_some(entity, saved.diffusion.map(|diffusion| RandomWalk { diffusion }));
        insert_some(entity, saved.strike.map(Strike));
        insert_some(entity, saved.stroke.as_deref().and_then(stroke));
        insert_some(entity, saved.seek.map(Seek::from));
        insert_some(entity, saved.wrap.map(Wrap::from));
        insert_some(entity, saved.radians.map(|radians| Angle { radians, ..default() }));
        insert_some(entity, field);
        insert_some(entity, formula);
        insert_some(entity, saved.rocket.as_deref().map(rocket));
        insert_some(entity, saved.trail.as_ref().map(trail));
        insert_traits!(entity, saved, self.arenas);
        entity.id()
    }

    pub fn emitter(&mut self, saved: &format::Emitter) -> Entity {
        let surface = overruled(
            self.surface(&saved.material),
            saved.restitution,
            saved.friction,
            &saved.combine,
        );
        let mut entity = self.world.spawn(Emitter {
            fan: saved.fan,
            speed_spread: saved.speed_spread,
            remaining: saved.count,
            lifespan: saved.lifespan,
            drag: saved.linear_drag,
            ghosts: saved.ghost,
            surface,
            paint: Some(Paint::new(
                saved.color.map_or(Paint::nth_color(0), |color| color.0),
                saved.paint,
            )),
            owed: saved.owed,
            ..Emitter::new(saved.position, saved.velocity, saved.rate, saved.radius)
        });
        insert_some(&mut entity, saved.name.clone().map(Name::new));
        insert_some(&mut entity, saved.layers.map(Layers::from));
        entity.id()
    }

    pub fn launcher(&mut self, saved: &format::Launcher) -> Entity {
        let mut entity = self.world.spawn(launcher(saved));
        insert_some(&mut entity, saved.layers.map(Layers::from));
        entity.id()
    }
}

pub(super) fn direction(way: Vec2) -> Option<Dir2> {
    // A saved direction must come back to the bit.
    if way.is_normalized() { Some(Dir2::new_unchecked(way)) } else { Dir2::new(way).ok() }
}

fn turn_to(saved: &format::TurnTo) -> TurnTo {
    TurnTo { angle: saved.angle.to_radians() as f32, speed: saved.speed }
}

/// What is given outright comes before a material's.
pub(super) fn overruled(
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

fn stroke(saved: &format::Stroke) -> Option<CueStroke> {
    let tip = Tip {
        offset: saved.tip,
        mass: saved.mass.unwrap_or(Tip::default().mass),
        elevation: saved.elevation,
    };
    Some(CueStroke { direction: direction(saved.direction?)?, speed: saved.speed, tip })
}

pub(super) fn blast(saved: &format::Blast) -> Blast {
    let format::Blast { centre, reach, strength, ignores_mass, mask } = *saved;
    Blast { centre, reach, strength, ignores_mass, mask: mask.unwrap_or(Layers::ALL) }
}

fn formula(saved: &format::Formula) -> Formula {
    let radius = saved.radius.map(Wave::from);
    let hue = saved.hue.map(Wave::from);
    Formula {
        x: saved.x.into(),
        y: saved.y.into(),
        radius,
        hue,
        until: saved.until,
        time: saved.time,
    }
}

pub(super) fn stick(saved: &format::Cue, ball: Entity) -> CueStick {
    let direction = unit_vector(saved.heading.to_radians()).as_vec2();
    let mut stick = CueStick::aimed(ball, Dir2::new_unchecked(direction), saved.gap, saved.speed);
    stick.swinging = !saved.waiting;
    let tip = Tip {
        offset: saved.tip.unwrap_or_default(),
        mass: saved.mass.unwrap_or(Tip::default().mass),
        elevation: saved.elevation,
    };
    stick.tip =
        (saved.tip.is_some() || saved.mass.is_some() || saved.elevation > 0.0).then_some(tip);
    stick
}

fn rocket(saved: &format::Rocket) -> Rocket {
    let plain = Rocket::new(saved.sparks, saved.spark_speed);
    let spark_lifespan = saved.spark_lifespan.unwrap_or(plain.spark_lifespan);
    Rocket {
        spark_lifespan,
        spark_drag: saved.spark_drag,
        spark_trail: saved.spark_trail,
        burst: saved.burst,
        ..plain
    }
}

fn launcher(saved: &format::Launcher) -> Launcher {
    Launcher {
        position: saved.position,
        velocity: saved.velocity,
        spread: saved.spread,
        radius: saved.radius,
        color: saved.color.map(|color| color.0),
        rocket: rocket(&saved.rocket),
        interval: saved.interval.unwrap_or(1.0),
        countdown: saved.delay,
    }
}

pub(super) fn force_history(saved: &format::ForceHistory) -> ForceHistory {
    ForceHistory {
        last: saved.last,
        changes: [saved.change, saved.earlier_change],
        is_smooth: saved.smooth,
    }
}
