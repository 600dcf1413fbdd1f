//! The selected entity's components, live.

use super::{
    Inspector,
    editor::{Editor, labelled, title},
};
use crate::{
    Ball, BodyState, Forces, Mass, PhysicsMaterials, Spin, Surface, Velocity, behaviours::Chain,
    pose::Pose, ranges,
};
use bevy::{
    prelude::*,
    reflect::{TypeRegistration, TypeRegistry},
};
use bevy_egui::egui;
use std::any::TypeId;

const OWN_CRATE: &str = env!("CARGO_CRATE_NAME");

/// These are working state, or have rows of their own.
const UNLISTED: [TypeId; 5] = [
    TypeId::of::<Velocity>(),
    TypeId::of::<Spin>(),
    TypeId::of::<BodyState>(),
    TypeId::of::<Forces>(),
    TypeId::of::<Mass>(),
];

pub(super) fn show(ui: &mut egui::Ui, world: &mut World) {
    let Some(entity) = world.resource::<Inspector>().selected else {
        ui.label("Click a ball, a wall or an emitter's square. Pause first if it is too quick.");
        return;
    };
    let registry = world.get_resource_or_init::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let Ok(mut entity) = world.get_entity_mut(entity) else {
        ui.label("It has gone. Click another.");
        return;
    };
    let heading = ui.horizontal(|ui| {
        let delete = ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let delete = ui.button("Delete it").clicked();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let name =
                    entity.get::<Name>().map_or_else(|| "No name".to_owned(), Name::to_string);
                ui.add(egui::Label::new(egui::RichText::new(name).strong()).truncate());
            });
            delete
        });
        delete.inner
    });
    if heading.inner {
        return entity.despawn();
    }
    motion(ui, &mut entity, &registry);
    material(ui, &mut entity);
    for (about, can_go) in listed(&entity, &registry) {
        ui.push_id(about.type_id(), |ui| component(ui, &mut entity, about, can_go, &registry));
    }
    if entity.contains::<Ball>() {
        ui.separator();
        add_menu(ui, &mut entity, &registry);
    }
}

/// A row for a value that is not a component's field. Returns it if it is changed.
fn edited<T: PartialReflect>(
    ui: &mut egui::Ui,
    label: &str,
    mut value: T,
    range: std::ops::RangeInclusive<f32>,
    registry: &TypeRegistry,
) -> Option<T> {
    let mut editor = Editor { registry, changed: false };
    editor.row(ui, label, &mut value, range);
    editor.changed.then_some(value)
}

fn motion(ui: &mut egui::Ui, entity: &mut EntityWorldMut, registry: &TypeRegistry) {
    let (ball, is_wall) = (entity.get::<Ball>().copied(), entity.contains::<Pose>());
    let Some(mut transform) = entity.get_mut::<Transform>().filter(|_| is_wall || ball.is_some())
    else {
        return;
    };
    if let Some(position) =
        edited(ui, "position", transform.translation.truncate(), ranges::ANY, registry)
    {
        transform.translation = position.extend(transform.translation.z);
    }
    if is_wall {
        let degrees = transform.right().truncate().to_angle().to_degrees();
        if let Some(degrees) = edited(ui, "angle", degrees, ranges::ANY, registry) {
            transform.rotation = Quat::from_rotation_z(degrees.to_radians());
        }
        if let Some(scale) = edited(ui, "scale", transform.scale.x, ranges::POSITIVE, registry) {
            transform.scale = vec3(scale, scale, transform.scale.z);
        }
    }
    if let Some(velocity) =
        entity.get::<Velocity>().and_then(|it| edited(ui, "velocity", it.0, ranges::ANY, registry))
    {
        entity.insert(Velocity(velocity));
    }
    if let Some(spin) =
        entity.get::<Spin>().and_then(|it| edited(ui, "spin", it.0, ranges::ANY, registry))
    {
        entity.insert(Spin(spin));
    }
    if let Some(mass) = ball.and_then(|ball| {
        edited(ui, "mass", ball.mass(entity.get()) as f32, ranges::POSITIVE, registry)
    }) {
        entity.insert(Mass(mass));
    }
}

fn material(ui: &mut egui::Ui, entity: &mut EntityWorldMut) {
    let Some(&surface) = entity.get::<Surface>() else { return };
    let materials = entity.resource::<PhysicsMaterials>().clone();
    let current = materials
        .iter()
        .find(|(_, it)| [it.surface, it.wall_surface()].contains(&surface))
        .map_or("none", |(name, _)| name);
    labelled(ui, "material", |ui, label| {
        let menu =
            egui::ComboBox::from_id_salt("material").selected_text(current).show_ui(ui, |ui| {
                for (name, material) in materials.iter() {
                    if ui.selectable_label(name == current, name).clicked() {
                        material.apply_to(entity);
                    }
                }
            });
        menu.response.labelled_by(label);
    });
}

fn name_of(about: &TypeRegistration) -> String {
    title(about.type_info().type_path_table().short_path())
}

fn crate_of(about: &TypeRegistration) -> &str {
    about.type_info().type_path_table().crate_name().unwrap_or_default()
}

/// Whether the menu offers it, and so whether it can be removed without loss.
fn is_offered(about: &TypeRegistration) -> bool {
    crate_of(about) == OWN_CRATE
        && about.contains::<ReflectComponent>()
        && about.contains::<ReflectDefault>()
        && !about.contains::<ReflectResource>()
        && !UNLISTED.contains(&about.type_id())
        && about.type_id() != TypeId::of::<Chain>()
}

/// The plugin's components and the game's, but not Bevy's, each with whether it can be removed.
fn listed<'r>(
    entity: &EntityWorldMut,
    registry: &'r TypeRegistry,
) -> Vec<(&'r TypeRegistration, bool)> {
    let all: Vec<_> = entity.world().inspect_entity(entity.id()).into_iter().flatten().collect();
    let is_required = |id| {
        all.iter().any(|it| it.required_components().iter_ids().any(|required| required == id))
    };
    let known = all
        .iter()
        .filter(|it| it.mutable())
        .filter_map(|it| Some((registry.get(it.type_id()?)?, it.id())));
    let mut listed: Vec<_> = known
        .filter(|(about, _)| crate_of(about) == OWN_CRATE || !crate_of(about).starts_with("bevy_"))
        .filter(|(about, _)| {
            about.contains::<ReflectComponent>() && !UNLISTED.contains(&about.type_id())
        })
        .map(|(about, id)| (about, is_offered(about) && !is_required(id)))
        .collect();
    listed.sort_by_key(|&(about, can_go)| (can_go, name_of(about)));
    listed
}

fn component(
    ui: &mut egui::Ui,
    entity: &mut EntityWorldMut,
    about: &TypeRegistration,
    can_go: bool,
    registry: &TypeRegistry,
) {
    let Some(access) = about.data::<ReflectComponent>() else { return };
    let name = name_of(about);
    ui.separator();
    let heading = ui.horizontal(|ui| {
        ui.strong(&name);
        can_go && ui.small_button("Remove").clicked()
    });
    if heading.inner {
        access.remove(entity);
    }
    if let Some(mut value) = access.reflect_mut(&mut *entity) {
        let mut editor = Editor { registry, changed: false };
        editor.fields(
            ui,
            &name.to_lowercase(),
            value.bypass_change_detection().as_partial_reflect_mut(),
        );
        if editor.changed {
            value.set_changed();
        }
    }
}

fn add_menu(ui: &mut egui::Ui, entity: &mut EntityWorldMut, registry: &TypeRegistry) {
    ui.menu_button("Add a component", |ui| {
        let mut offered: Vec<_> = registry
            .iter()
            .filter(|it| is_offered(it) && !entity.contains_type_id(it.type_id()))
            .collect();
        offered.sort_by_key(|about| name_of(about));
        for about in offered {
            if let (true, Some(access), Some(default)) = (
                ui.button(name_of(about)).clicked(),
                about.data::<ReflectComponent>(),
                about.data::<ReflectDefault>(),
            ) {
                access.insert(entity, default.default().as_partial_reflect(), registry);
            }
        }
    });
}
