//! A scene's joints: checking, spawning and saving them.

use super::{
    PhysicsScene,
    capture::name,
    check::{Checked, each, require},
    error::Fault,
    format::{self, Scene},
    items::{Entities, Item},
    rules::Hex,
    spawner::{direction, insert_some},
};
use crate::{
    common::serial::{Kind, Serial, in_order},
    components::{
        Angle, Ball, Block, Broken, Joint, JointAnchor, JointEnd, JointKind, Motor, Paint,
        fitting::Stance,
    },
    pipeline::step::Simulation,
};
use bevy::{math::DVec2, platform::collections::HashMap, prelude::*};
use physics_toy_core as core;
use physics_toy_files::unknown_name;
use std::sync::Arc;

pub(crate) const PLAIN_JOINT: Color = Color::srgb(0.72, 0.74, 0.8);

/// Each kind, with the fields that it takes beside those that all do.
const KINDS: [(&str, &[&str]); 7] = [
    ("rod", &["length"]),
    ("rope", &["length"]),
    ("spring", &["length", "stiffness", "damping"]),
    ("hinge", &["at", "limits", "motor", "motor.turn", "motor.torque"]),
    ("slider", &["at", "axis", "limits", "motor", "motor.speed", "motor.force"]),
    ("weld", &["at"]),
    ("pulley", &["length", "wheels", "ratio"]),
];

/// The balls and blocks that have names. A name that several have leads to none.
struct Names<'a>(HashMap<&'a str, Option<Item>>);

impl<'a> Names<'a> {
    fn of(scene: &'a Scene) -> Self {
        let mut names = HashMap::new();
        let mut add = |name: &'a Option<String>, item| {
            if let Some(name) = name {
                names.entry(name.trim()).and_modify(|found| *found = None).or_insert(item);
            }
        };
        let mut index = 0;
        for ball in &scene.balls {
            add(&ball.name, ball.crowd.is_none().then_some(Item::Ball(index)));
            index += ball.count();
        }
        scene
            .blocks
            .iter()
            .zip(0..)
            .for_each(|(block, index)| add(&block.name, Some(Item::Block(index))));
        Self(names)
    }

    fn find(&self, field: &str, name: &str) -> Result<Item, Fault> {
        let problem = match self.0.get(name.trim()) {
            Some(&Some(item)) => return Ok(item),
            Some(None) => format!("more than one body has the name \"{name:.40}\""),
            None if self.0.is_empty() => format!("no ball or block has the name \"{name:.40}\""),
            None => {
                let mut known = Vec::from_iter(self.0.keys().copied());
                known.sort_unstable();
                unknown_name("ball or block", name, known)
            }
        };
        Err((field.to_owned(), problem))
    }

    fn bodies(&self, joint: &format::Joint) -> Result<(Item, Option<Item>), Fault> {
        let (a, b) = match (&joint.a, &joint.b, &joint.bodies[..]) {
            (Some(a), b, []) => {
                (self.find("a", a)?, b.as_ref().map(|b| self.find("b", b)).transpose()?)
            }
            (None, None, &[a]) => (a, None),
            (None, None, &[a, b]) => (a, Some(b)),
            _ => return Err(("a".into(), "a joint needs either a, or one or two bodies".into())),
        };
        require(Some(a) != b, "b", || core::Fault::SameBody.to_string())?;
        Ok((a, b))
    }
}

impl format::Joint {
    fn kind(&self) -> Result<JointKind, Fault> {
        let known = KINDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(self.kind.trim()));
        let unknown = || unknown_name("kind of joint", &self.kind, KINDS.map(|(name, _)| name));
        let &(kind, fields) = known.ok_or_else(|| ("kind".to_owned(), unknown()))?;
        let motor = self.motor.clone().unwrap_or_default();
        let given = [
            ("length", self.length.is_some()),
            ("stiffness", self.stiffness.is_some()),
            ("damping", self.damping.is_some()),
            ("at", self.at.is_some()),
            ("axis", self.axis.is_some()),
            ("limits", self.limits.is_some()),
            ("motor", self.motor.is_some()),
            ("motor.turn", motor.turn.is_some()),
            ("motor.torque", motor.torque.is_some()),
            ("motor.speed", motor.speed.is_some()),
            ("motor.force", motor.force.is_some()),
            ("wheels", !self.wheels.is_empty()),
            ("ratio", self.ratio.is_some()),
        ];
        given.into_iter().try_for_each(|(field, is_given)| {
            require(!is_given || fields.contains(&field), field, || {
                format!("a {kind} has none. It takes from, to, {}", fields.join(", "))
            })
        })?;
        require(self.limits.is_none_or(|limits| limits.x <= limits.y), "limits", || {
            "must be (lowest, highest)".to_owned()
        })?;
        let needs = |field: &str| (field.to_owned(), format!("a {kind} needs this"));
        let motor = |speed: Option<f32>, strength: Option<f32>, field| {
            let motor = strength.map(|strength| Motor { speed: speed.unwrap_or(0.0), strength });
            self.motor.as_ref().map(|_| motor.ok_or_else(|| needs(field))).transpose()
        };
        let format::Motor { turn, torque, speed, force } = self.motor.clone().unwrap_or_default();
        let length = self.length;
        Ok(match kind {
            "rod" => JointKind::Rod { length },
            "rope" => JointKind::Rope { length },
            "spring" => JointKind::Spring {
                length,
                stiffness: self.stiffness.ok_or_else(|| needs("stiffness"))?,
                damping: self.damping.unwrap_or(0.0),
            },
            "hinge" => JointKind::Hinge {
                limits: self.limits.map(|limits| limits.map(f64::to_radians).as_vec2()),
                motor: motor(turn, torque, "motor.torque")?,
            },
            "slider" => JointKind::Slider {
                axis: self.axis.and_then(direction).ok_or_else(|| needs("axis"))?,
                limits: self.limits.map(|limits| limits.as_vec2()),
                motor: motor(speed, force, "motor.force")?,
            },
            "weld" => JointKind::Weld,
            _ => JointKind::Pulley {
                wheels: self.wheels[..].try_into().map_err(|_| {
                    ("wheels".to_owned(), "a pulley needs two, as in [(-1, 5), (1, 5)]".to_owned())
                })?,
                length,
                ratio: self.ratio.unwrap_or(1.0),
            },
        })
    }

    fn to_live(&self, [a, b]: [Option<Entity>; 2]) -> Result<Joint, Fault> {
        require(self.at.is_none() || self.from.or(self.to).is_none(), "at", || {
            "cannot be given together with from or to".to_owned()
        })?;
        let kind = self.kind()?;
        require(b.is_some() || self.to.is_some() || kind.is_pinned(), "to", || {
            "a joint needs b, or else this point of the world".to_owned()
        })?;
        let end = |body, local: Option<Vec2>, point: Option<Vec2>| {
            let anchor =
                local.map(JointAnchor::Local).or(point.or(self.at).map(JointAnchor::World));
            JointEnd { body, anchor: anchor.unwrap_or(JointAnchor::Centre) }
        };
        let mut joint = Joint::new(kind, end(a, self.on_a, self.from), end(b, self.on_b, self.to));
        joint.breaks_at = self.breaks_at;
        joint.collides = self.collides.unwrap_or(joint.collides);
        joint.rest_angle = self.rest_radians;
        // An observer of the game's may despawn a body before its joint is spawned.
        joint.has_had_bodies.0 = true;
        Ok(joint)
    }
}

/// Turns each ball's `tether` into a rope, after the scene's own joints.
pub(super) fn tie_tethers(scene: &mut Scene) {
    let mut index = 0;
    for ball in &mut scene.balls {
        let members = index..(index + ball.count()).min(PhysicsScene::MAX_BALLS);
        index += ball.count();
        let Some(tether) = ball.tether.take() else { continue };
        let is_pinned = tether.length.is_none() && ball.position.as_vec2() == tether.anchor;
        scene.joints.extend(members.map(|member| format::Joint {
            kind: if is_pinned { "hinge" } else { "rope" }.to_owned(),
            bodies: vec![Item::Ball(member)],
            to: Some(tether.anchor),
            length: tether.length,
            ..default()
        }));
    }
}

/// Checks each joint by itself. `balls` counts each of a crowd.
pub(super) fn check(scene: &Scene, balls: usize) -> Checked {
    let names = Names::of(scene);
    each("joints", &scene.joints, |joint| {
        let (a, b) = names.bodies(joint)?;
        for body in [a].into_iter().chain(b) {
            let exists = matches!(body, Item::Ball(index) if index < balls)
                || matches!(body, Item::Block(index) if index < scene.blocks.len());
            require(exists, "bodies", || format!("{body} is not a ball or a block of the scene"))?;
        }
        joint.to_live([Some(a), b].map(|body| body.map(|_| Entity::PLACEHOLDER))).map(drop)
    })
}

/// Has the solver try the joints together. The scene must have passed every other check.
pub(super) fn check_together(scene: &Scene) -> Checked {
    let names = Names::of(scene);
    let firsts = scene
        .balls
        .iter()
        .scan(0, |next, ball| Some(std::mem::replace(next, *next + ball.count())));
    // Where a crowd's balls start depends on the seed.
    let lone: HashMap<_, _> =
        firsts.zip(&scene.balls).filter(|(_, ball)| ball.crowd.is_none()).collect();
    let mut world = core::World::default();
    let mut bodies = HashMap::new();
    let mut body = |world: &mut core::World, item: Item| {
        let add = || match item {
            Item::Block(index) => {
                let block = &scene.blocks[index];
                let shape = Arc::new(block.to_live().shape().ok()?);
                let stance = block.stance(shape.centre());
                let ball =
                    core::Ball::of_block(stance.position, &shape).with_angle(stance.angle.radians);
                Some((world.add_block(ball, shape).ok()?, stance))
            }
            Item::Ball(index) => {
                let ball = lone.get(&index)?;
                let angle = Angle { radians: ball.radians.unwrap_or(0.0), ..default() };
                let own =
                    core::Ball::new(ball.position, ball.radius.into()).with_angle(angle.radians);
                Some((world.add_ball(own).ok()?, Stance { position: ball.position, angle }))
            }
            _ => None,
        };
        bodies.entry(item).or_insert_with(add).clone()
    };
    let mut handles = Vec::new();
    each("joints", &scene.joints, |saved| {
        let (a, b) = names.bodies(saved)?;
        let other = b.map_or(Some(default()), |b| body(&mut world, b));
        let ends = body(&mut world, a).zip(other).filter(|_| !saved.broken && !saved.contradictory);
        let add = |((body, one), (other, another)): ((_, Stance), (_, Stance))| {
            let joint =
                saved.to_live([Some(a), b].map(|body| body.map(|_| Entity::PLACEHOLDER)))?;
            let joint =
                joint.fitted([&one, &another]).to_core([&one, &another], (body, b.map(|_| other)));
            world.add_joint(joint).map_err(|fault| ("length".to_owned(), fault.to_string()))
        };
        handles.push(ends.map(add).transpose()?);
        Ok(())
    })?;
    world.close_joints(1.0 / scene.tick_hz.unwrap_or(64.0));
    each("joints", &handles, |handle| {
        require(!handle.is_some_and(|handle| world.is_contradictory(handle)), "kind", || {
            core::Fault::Contradictory.to_string()
        })
    })
}

/// The scene must have been checked.
pub(super) fn spawn(world: &mut World, scene: &Scene, entities: &Entities) -> Vec<Entity> {
    let names = Names::of(scene);
    let one = |saved: &format::Joint| {
        let (a, b) = names.bodies(saved).ok()?;
        let joint = saved.to_live([Some(a), b].map(|body| Some(entities.get(body?)))).ok()?;
        let mut entity =
            world.spawn((joint, Paint::solid(saved.color.map_or(PLAIN_JOINT, |color| color.0))));
        insert_some(&mut entity, saved.name.clone().map(Name::new));
        insert_some(&mut entity, saved.broken.then_some(Broken));
        Some(entity.id())
    };
    scene.joints.iter().filter_map(one).collect()
}

/// The joints that a scene can hold, which are those whose bodies exist.
pub(super) fn saved(world: &World) -> Vec<EntityRef<'_>> {
    let is_body = |body| world.get::<Ball>(body).is_some() || world.get::<Block>(body).is_some();
    let is_whole = |joint: &Joint| joint.a.body.is_some() && joint.bodies().all(is_body);
    in_order::<Joint>(world)
        .into_iter()
        .filter(|entity| entity.get().is_some_and(is_whole))
        .collect()
}

/// The scene must have its balls and blocks.
pub(super) fn capture(world: &World, scene: &Scene) -> Vec<format::Joint> {
    let names = Names::of(scene);
    let balls = in_order::<Ball>(world).into_iter().zip((0..).map(Item::Ball));
    let blocks = in_order::<Block>(world).into_iter().zip((0..).map(Item::Block));
    let items: HashMap<_, _> = blocks.chain(balls).map(|(body, item)| (body.id(), item)).collect();
    let memory = world.get_resource::<Simulation>().map(|solver| solver.memory().joints);
    let memory: HashMap<_, _> =
        memory.into_iter().flatten().map(|(id, kept)| (id.serial, kept)).collect();
    let one = |entity: EntityRef| {
        let joint = entity.get::<Joint>()?;
        let stances = [Stance::of(world, joint.a.body)?, Stance::of(world, joint.b.body)?];
        let mut record = record(&joint.fitted(stances.each_ref()));
        let own_name = |body| name(world.entity(body)).filter(|name| names.find("", name).is_ok());
        match joint.bodies().map(own_name).collect::<Option<Vec<_>>>() {
            Some(found) => [record.a, record.b] = [0, 1].map(|end| found.get(end).cloned()),
            None => record.bodies = joint.bodies().map(|body| items[&body]).collect(),
        }
        let id = entity.get::<Serial>()?.id(entity.id(), Kind::Joint, 0);
        let kept = memory.get(&id.serial).copied().unwrap_or_default();
        let loaded = kept.forces.iter().rposition(|&force| force != 0.0).map_or(0, |last| last + 1);
        Some(format::Joint {
            name: name(entity),
            color: entity.get::<Paint>().map(|paint| Hex(paint.color)),
            broken: entity.contains::<Broken>(),
            forces: kept.forces[..loaded].to_vec(),
            contradictory: kept.is_contradictory,
            ..record
        })
    };
    saved(world).into_iter().filter_map(one).collect()
}

/// All but its bodies. It must have been fitted.
fn record(joint: &Joint) -> format::Joint {
    let local = |end: JointEnd| match end.anchor {
        JointAnchor::Local(point) if end.body.is_some() => Some(point),
        _ => None,
    };
    let mut record = format::Joint {
        on_a: local(joint.a),
        on_b: local(joint.b),
        to: joint.b.body.is_none().then(|| joint.b.point(&default()).as_vec2()),
        length: joint.kind.length(),
        breaks_at: joint.breaks_at.filter(|force| force.is_finite()),
        collides: Some(joint.collides),
        rest_radians: joint.rest_angle,
        ..default()
    };
    // A file has no word for infinity that people would type.
    let finite = |strength: f32| Some(strength.min(f32::MAX));
    let bounded = |limits: Vec2| limits.as_dvec2().clamp(DVec2::splat(-1e30), DVec2::splat(1e30));
    let kind = match joint.kind {
        JointKind::Rod { .. } => "rod",
        JointKind::Rope { .. } => "rope",
        JointKind::Weld => "weld",
        JointKind::Spring { stiffness, damping, .. } => {
            record.stiffness = Some(stiffness);
            record.damping = Some(damping);
            "spring"
        }
        JointKind::Hinge { limits, motor } => {
            record.limits = limits.map(|limits| bounded(limits).map(f64::to_degrees));
            record.motor = motor.map(|Motor { speed, strength }| format::Motor {
                turn: Some(speed),
                torque: finite(strength),
                ..default()
            });
            "hinge"
        }
        JointKind::Slider { axis, limits, motor } => {
            record.axis = Some(*axis);
            record.limits = limits.map(bounded);
            record.motor = motor.map(|Motor { speed, strength }| format::Motor {
                speed: Some(speed),
                force: finite(strength),
                ..default()
            });
            "slider"
        }
        JointKind::Pulley { wheels, ratio, .. } => {
            record.wheels = wheels.into();
            record.ratio = Some(ratio);
            "pulley"
        }
    };
    format::Joint { kind: kind.to_owned(), ..record }
}
