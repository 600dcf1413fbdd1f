//! Brings each effect's particles to the GPU.
//!
//! It runs while the main world waits, so a cloud is copied, stepped or read back in place.

use super::{
    DefaultSprite, ParticleSprite,
    buffers::{Buffers, Gpu},
    compute::{Bindings, Kernel},
};
use crate::{
    behaviours::Lifespan,
    components::{Parked, Velocity},
    draw::visibility::{Visibilities, VisibilityLink},
    particles::{
        Backend, CloudBackend, CloudParticles, Effect, Look,
        launch::ParticleOf,
        store::{BEATS_A_SECOND, Span, Traits},
    },
    schedule::PhysicsClock,
};
use bevy::{
    camera::visibility::RenderLayers,
    ecs::{entity::EntityHashMap, query::QueryData},
    prelude::*,
    render::{
        Extract, MainWorld,
        renderer::{RenderDevice, RenderQueue},
    },
};
use physics_toy_core::particles::Motion;

/// By the effect's entity in the main world.
#[derive(Resource, Default)]
pub(super) struct Effects {
    pub all: EntityHashMap<DrawnEffect>,
    kernel: Option<Kernel>,
}

#[derive(Default)]
pub(super) struct DrawnEffect {
    pub look: Look,
    pub radius: f32,
    pub sprite: AssetId<Image>,
    pub z: f32,
    pub is_visible: bool,
    pub layers: RenderLayers,
    /// The cloud's clock, in beats.
    pub clock: u32,
    /// How far the cloud is drawn behind its last step, in seconds.
    pub behind: f32,
    pub cloud: Option<Buffers>,
    /// The particles that are entities. Their ages count from zero.
    pub entities: Option<Buffers>,
    bindings: Option<Bindings>,
    gathered: (Vec<Motion>, Vec<Traits>),
}

#[derive(QueryData)]
struct Looks {
    entity: Entity,
    effect: &'static Effect,
    sprite: Option<&'static ParticleSprite>,
    place: Option<&'static GlobalTransform>,
    link: VisibilityLink,
    layers: Option<&'static RenderLayers>,
    is_parked: Has<Parked>,
}

pub(super) fn add_to(renderer: &mut SubApp) {
    renderer
        .init_resource::<Effects>()
        .add_systems(ExtractSchedule, (extract_looks, gather_entities, send_particles).chain());
}

fn extract_looks(
    mut effects: ResMut<Effects>,
    looks: Extract<Query<Looks>>,
    visibilities: Extract<Visibilities>,
    dot: Extract<Res<DefaultSprite>>,
    clock: Extract<Option<Res<PhysicsClock>>>,
    fixed: Extract<Option<Res<Time<Fixed>>>>,
) {
    let behind = clock
        .as_ref()
        .zip(fixed.as_ref())
        .map_or(0.0, |(clock, fixed)| (1.0 - clock.blend(fixed)) * clock.tick(fixed).as_secs_f32());
    // A disabled effect is not in the query, but keeps its buffers.
    effects.all.values_mut().for_each(|drawn| drawn.is_visible = false);
    for looks in &looks {
        let drawn = effects.all.entry(looks.entity).or_default();
        drawn.look.clone_from(&looks.effect.look);
        drawn.radius = looks.effect.radius;
        drawn.behind = if looks.is_parked { 0.0 } else { behind };
        drawn.sprite = looks.sprite.map_or(dot.0.id(), |sprite| sprite.0.id());
        drawn.z = looks.place.map_or(0.0, |place| place.translation().z);
        drawn.is_visible = visibilities.is_shown(looks.link);
        drawn.layers = looks.layers.cloned().unwrap_or_default();
    }
}

fn gather_entities(
    mut effects: ResMut<Effects>,
    sparks: Extract<Query<(&ParticleOf, &GlobalTransform, &Velocity, &Lifespan, VisibilityLink)>>,
    visibilities: Extract<Visibilities>,
) {
    let beats = |seconds: f64| (seconds * BEATS_A_SECOND) as u32;
    for (&ParticleOf { effect, tint }, place, velocity, lifespan, link) in &sparks {
        if let Some(DrawnEffect { gathered: (motions, traits), .. }) = effects.all.get_mut(&effect)
            && visibilities.is_shown(link)
        {
            motions.push([place.translation().x, place.translation().y, velocity.x, velocity.y]);
            traits.push(Traits {
                born: beats(lifespan.age).wrapping_neg(),
                life: beats(lifespan.seconds.into()),
                tint,
            });
        }
    }
}

fn send_particles(
    mut world: ResMut<MainWorld>,
    mut effects: ResMut<Effects>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    // A new device arrives a frame before `RenderStartup` runs, and before the main world knows it.
    if device.is_changed() {
        *effects = default();
        return;
    }
    let backend = world.get_resource::<CloudBackend>().cloned().unwrap_or_default();
    let Effects { all, kernel } = &mut *effects;
    let gpu = Gpu { device: &device, queue: &queue };
    all.retain(|&entity, drawn| {
        drawn.send_entities(gpu);
        let Some(mut cloud) = world.get_mut::<CloudParticles>(entity) else {
            drawn.cloud = None;
            return world.get::<Effect>(entity).is_some();
        };
        drawn.send_cloud(gpu, kernel, cloud.bypass_change_detection(), backend.has_compute());
        drawn.move_cloud(gpu, cloud.bypass_change_detection(), backend.in_use());
        true
    });
}

impl DrawnEffect {
    fn send_entities(&mut self, gpu: Gpu) {
        let (motions, traits) = &mut self.gathered;
        let count = motions.len() as u32;
        self.entities.take_if(|buffers| count == 0 || buffers.used.capacity < count);
        if count > 0 {
            let buffers =
                self.entities.get_or_insert_with(|| Buffers::new(gpu, count + count / 2, false));
            buffers.used = Span { count, ..buffers.used };
            gpu.write(&buffers.motions, motions, buffers.used);
            gpu.write(&buffers.traits, traits, buffers.used);
        }
        motions.clear();
        traits.clear();
    }

    /// Has the GPU take the cloud's steps, or copies what the CPU made of them.
    fn send_cloud(
        &mut self,
        gpu: Gpu,
        kernel: &mut Option<Kernel>,
        cloud: &mut CloudParticles,
        has_compute: bool,
    ) {
        if !cloud.news.is_known || self.cloud.is_none() {
            self.forget_cloud(cloud);
        }
        let CloudParticles { store, news, .. } = cloud;
        news.is_known = true;
        let buffers =
            self.cloud.get_or_insert_with(|| Buffers::new(gpu, store.used.capacity, has_compute));
        if let Some(born) = news.born.take() {
            gpu.write(&buffers.motions, &store.motions, store.used);
            gpu.write(&buffers.traits, &store.traits, store.used.youngest(born));
        }
        for step in news.steps.drain(..) {
            gpu.write(&buffers.motions, &store.motions, step.used.youngest(step.newborn));
            gpu.write(&buffers.traits, &store.traits, step.used.youngest(step.newborn));
            let kernel = kernel.get_or_insert_with(|| Kernel::new(gpu));
            kernel.step(gpu, buffers, &mut self.bindings, &step);
        }
        buffers.used = store.used;
        self.clock = store.clock() as u32;
    }

    fn move_cloud(&mut self, gpu: Gpu, cloud: &mut CloudParticles, to: Backend) {
        if to == Backend::Gpu {
            cloud.news.on_gpu_since.get_or_insert(cloud.store.flown);
        } else if let Some(buffers) = &self.cloud
            && cloud.news.on_gpu_since.is_some()
        {
            match gpu.read(&buffers.motions, &mut cloud.store.motions) {
                Some(()) => cloud.news.on_gpu_since = None,
                None => cloud.catch_up(),
            }
        }
    }

    /// Starts again from what the main world has of the cloud.
    fn forget_cloud(&mut self, cloud: &mut CloudParticles) {
        self.cloud = None;
        self.bindings = None;
        cloud.catch_up();
        cloud.news.born = Some(u32::MAX);
    }
}
