//! Brings each effect's particles to the GPU.
//!
//! It runs while the main world waits, so a cloud is copied, stepped or read back in place.

use super::{
    DefaultSprite, ParticleSprite,
    buffers::{Buffers, Gpu},
    compute::{Bindings, Kernel},
};
use crate::{
    PhysicsClock, Velocity,
    behaviours::Lifespan,
    particles::{
        Backend, CloudBackend, CloudParticles, Effect, Look, ParticleOf,
        store::{BEATS_A_SECOND, Span, Traits},
    },
};
use bevy::{
    camera::visibility::RenderLayers,
    ecs::entity::EntityHashMap,
    prelude::*,
    render::{
        MainWorld, RenderStartup,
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

type Looks = (
    Entity,
    &'static Effect,
    Option<&'static ParticleSprite>,
    Option<&'static GlobalTransform>,
    Option<&'static InheritedVisibility>,
    Option<&'static RenderLayers>,
);

type Sparks = (&'static ParticleOf, &'static GlobalTransform, &'static Velocity, &'static Lifespan);

pub(super) fn add_to(renderer: &mut SubApp) {
    renderer
        .init_resource::<Effects>()
        // It runs again if the device is lost, with all that was in it.
        .add_systems(RenderStartup, |mut effects: ResMut<Effects>| *effects = default())
        .add_systems(ExtractSchedule, extract);
}

fn extract(
    mut world: ResMut<MainWorld>,
    mut effects: ResMut<Effects>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut queries: Local<
        Option<(QueryState<Looks>, QueryState<&'static mut CloudParticles>, QueryState<Sparks>)>,
    >,
) {
    let (looks, clouds, sparks) =
        queries.get_or_insert_with(|| (world.query(), world.query(), world.query()));
    let (Effects { all, kernel }, gpu) = (&mut *effects, Gpu { device: &device, queue: &queue });
    let (Some(backend), Some(DefaultSprite(dot)), Some(clock), Some(fixed)) = (
        world.get_resource::<CloudBackend>(),
        world.get_resource(),
        world.get_resource::<PhysicsClock>(),
        world.get_resource::<Time<Fixed>>(),
    ) else {
        return;
    };
    let (has_compute, backend) = (backend.has_compute(), backend.in_use());
    let behind = (1.0 - clock.blend(fixed)) * clock.tick(fixed).as_secs_f32();

    all.retain(|&entity, _| world.get::<Effect>(entity).is_some());
    for (entity, effect, sprite, place, visibility, layers) in looks.iter(&world) {
        let drawn = all.entry(entity).or_default();
        drawn.look.clone_from(&effect.look);
        (drawn.radius, drawn.behind) = (effect.radius, behind);
        drawn.sprite = sprite.map_or(dot.id(), |sprite| sprite.0.id());
        drawn.z = place.map_or(0.0, |place| place.translation().z);
        drawn.is_visible = visibility.is_none_or(|visibility| visibility.get());
        drawn.layers = layers.cloned().unwrap_or_default();
    }
    for (&ParticleOf { effect, tint }, place, velocity, lifespan) in sparks.iter(&world) {
        let Some(DrawnEffect { gathered: (motions, traits), .. }) = all.get_mut(&effect) else {
            continue;
        };
        let beats = |seconds: f64| (seconds * BEATS_A_SECOND) as u32;
        motions.push([place.translation().x, place.translation().y, velocity.x, velocity.y]);
        traits.push(Traits {
            born: beats(lifespan.age).wrapping_neg(),
            life: beats(lifespan.seconds.into()),
            tint,
        });
    }
    for (&entity, drawn) in all {
        drawn.send_entities(gpu);
        match clouds.get_mut(&mut world, entity) {
            Ok(mut cloud) => {
                drawn.send_cloud(gpu, kernel, cloud.bypass_change_detection(), has_compute);
                drawn.move_cloud(gpu, cloud.bypass_change_detection(), backend);
            }
            Err(_) => drawn.cloud = None,
        }
    }
}

impl DrawnEffect {
    fn send_entities(&mut self, gpu: Gpu) {
        let (motions, traits) = &mut self.gathered;
        let count = motions.len() as u32;
        self.entities.take_if(|it| count == 0 || it.used.capacity < count);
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
        let CloudParticles { store, news, .. } = cloud;
        if !std::mem::replace(&mut news.is_known, true) || self.cloud.is_none() {
            (self.cloud, self.bindings, news.born) = (None, None, Some(u32::MAX));
        }
        let buffers =
            self.cloud.get_or_insert_with(|| Buffers::new(gpu, store.used.capacity, has_compute));
        if let Some(born) = news.born.take() {
            gpu.write(&buffers.motions, &store.motions, store.used);
            gpu.write(&buffers.traits, &store.traits, store.used.youngest(born));
        }
        for step in news.steps.drain(..) {
            gpu.write(&buffers.motions, &store.motions, step.used.youngest(step.newborn));
            gpu.write(&buffers.traits, &store.traits, step.used.youngest(step.newborn));
            kernel.get_or_insert_with(|| Kernel::new(gpu)).step(
                gpu,
                buffers,
                &mut self.bindings,
                &step,
            );
        }
        (buffers.used, self.clock) = (store.used, store.clock() as u32);
    }

    fn move_cloud(&mut self, gpu: Gpu, cloud: &mut CloudParticles, to: Backend) {
        if let Some(buffers) = &self.cloud
            && cloud.news.is_on_gpu
            && to == Backend::Cpu
            && gpu.read(&buffers.motions, &mut cloud.store.motions).is_none()
        {
            cloud.store.age(f64::from(u32::MAX) / BEATS_A_SECOND);
            warn!("A cloud's particles could not be read back from the GPU, so it starts afresh");
        }
        cloud.news.is_on_gpu = to == Backend::Gpu;
    }
}
