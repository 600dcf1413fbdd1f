//! Scenes as Bevy assets.

use super::{
    PhysicsScene, SceneError, SceneReader,
    read::Draft,
    shapes::{self, MAX_SHAPE_BYTES},
};
use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, io::Reader},
    platform::collections::HashMap,
    prelude::*,
    tasks::futures_lite::AsyncReadExt,
};

/// Plain `ron` is left to the game's own loaders. A typed load finds this one by any name.
const EXTENSIONS: &[&str] = &["physics.ron"];

/// [Opens](PhysicsScene::open) a scene asset once it has loaded, and again whenever it is reloaded.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_physics_toy::scene::FollowScene;
/// fn load_level(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.insert_resource(FollowScene(assets.load("levels/first.ron")));
/// }
/// ```
#[derive(Resource, Clone, Debug)]
pub struct FollowScene(pub Handle<PhysicsScene>);

/// Lets a scene be asked for as soon as this plugin has been added, if the asset server has been.
pub(super) fn plugin(app: &mut App) {
    if app.is_plugin_added::<AssetPlugin>() {
        app.init_asset::<PhysicsScene>()
            .preregister_asset_loader::<SceneLoader>(EXTENSIONS)
            .add_systems(PreUpdate, follow_scene);
    }
}

/// Loads wait for this, which comes late so that the game can first set its own [`SceneReader`].
pub(crate) fn add_loader(app: &mut App) {
    if !app.world().contains_resource::<Assets<PhysicsScene>>() {
        plugin(app);
    }
    if app.is_plugin_added::<AssetPlugin>() {
        let reader = app.world().get_resource::<SceneReader>().cloned().unwrap_or_default();
        app.register_asset_loader(SceneLoader(reader));
    }
}

fn follow_scene(
    mut commands: Commands,
    followed: Option<Res<FollowScene>>,
    scenes: Res<Assets<PhysicsScene>>,
    mut opened: Local<Option<PhysicsScene>>,
) {
    let Some(followed) = followed else { return };
    if followed.is_changed() {
        *opened = None;
    }
    let Some(scene) = scenes.get(&followed.0) else { return };
    if opened.as_ref().is_none_or(|opened| !std::sync::Arc::ptr_eq(&opened.content, &scene.content))
    {
        let scene = opened.insert(scene.clone()).clone();
        commands.queue(move |world: &mut World| {
            if let Err(error) = scene.open(world) {
                error!("{error}");
            }
        });
    }
}

#[derive(TypePath)]
struct SceneLoader(SceneReader);

impl AssetLoader for SceneLoader {
    type Asset = PhysicsScene;
    type Settings = ();
    type Error = SceneError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<PhysicsScene, SceneError> {
        let path = context.path().clone();
        let mut bytes = Vec::new();
        let read = reader.take(PhysicsScene::MAX_BYTES + 1).read_to_end(&mut bytes).await;
        read.map_err(|error| SceneError::of_file(&path, error))?;
        let draft = Draft::parse(path.to_string(), &bytes)?;

        let mut files = HashMap::new();
        for file in draft.content.files().filter_map(|file| shapes::confined(file).ok()) {
            if !files.contains_key(&file) {
                let beside = AssetPath::from(path.path().with_file_name(&file))
                    .with_source(path.source().clone_owned());
                files.insert(file, context.read_asset_bytes(beside).await.ok());
            }
        }
        self.0.finish(draft, |file| match files.get(file).cloned().flatten() {
            Some(bytes) if bytes.len() as u64 > MAX_SHAPE_BYTES => {
                Err(physics_toy_files::too_large(MAX_SHAPE_BYTES))
            }
            bytes => Ok(bytes),
        })
    }

    fn extensions(&self) -> &[&str] {
        EXTENSIONS
    }
}
