//! The selected entity's components, live.

use super::{
    Inspector, Units,
    editor::{Editor, Row, labelled, title},
    field::figures,
    lab, layout, picking,
};
use crate::{
    behaviours::{AirDrag, Liquid, VelocityField},
    common::ranges,
    components::{
        Angle, AtRest, Block, BodyState, Bulk, Chain, CueStroke, Forces, Joint, JointLoad, Mass,
        PhysicsMaterials, Spin, Surface, Velocity, WallPaint, pose::Pose,
    },
};
use bevy::{
    ecs::{archetype::ArchetypeId, change_detection::Tick},
    prelude::*,
    reflect::{TypeInfo, TypeRegistration, TypeRegistry},
};
use bevy_egui::egui;
use std::{any::TypeId, ops::RangeInclusive};

/// That a body lists.
const MOST_JOINTS: usize = 8;
const OWN_CRATE: &str = env!("CARGO_CRATE_NAME");

/// These are working state, or have rows of their own.
const UNLISTED: [TypeId; 8] = [
    TypeId::of::<Angle>(),
    TypeId::of::<JointLoad>(),
    TypeId::of::<Velocity>(),
    TypeId::of::<Spin>(),
    TypeId::of::<BodyState>(),
    TypeId::of::<Forces>(),
    TypeId::of::<Mass>(),
    TypeId::of::<AtRest>(),
];

/// Reflection knows these by the older names under which games have saved them.
const RENAMED: [(TypeId, &str); 3] = [
    (TypeId::of::<WallPaint>(), "WallPaint"),
    (TypeId::of::<AirDrag>(), "AirDrag"),
    (TypeId::of::<CueStroke>(), "CueStroke"),
];

/// What a learner would otherwise get wrong.
const NOTES: [(TypeId, &str); 3] = [
    (
        TypeId::of::<AirDrag>(),
        "Linear and quadratic slow any mass alike. The coefficient gives a force, which slows a \
         heavier ball less.",
    ),
    (TypeId::of::<Liquid>(), "A body floats if its mass over its area is less than this density."),
    (TypeId::of::<VelocityField>(), "It sets the velocity outright. It is not a force."),
];

pub(super) fn show(ui: &mut egui::Ui, world: &mut World) {
    let &Inspector { selected, units, is_lab, .. } = world.resource();
    let Some(entity) = selected else {
        ui.label("Click or tap a body, a joint, a wall or an emitter's square. Pause if it is too quick.");
        return;
    };
    let registry = world.get_resource_or_init::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let Ok(mut entity) = world.get_entity_mut(entity) else {
        ui.label("It has gone. Choose another.");
        return;
    };
    // The lab has rows of its own for these.
    if !is_lab && heading(ui, &entity) {
        return entity.despawn();
    }
    let before = (entity.archetype().id(), entity.world_scope(World::increment_change_tick));
    ui.push_id(entity.id(), |ui| {
        if !is_lab {
            motion(ui, &mut entity, &Rows { registry: &registry, units });
        }
        material(ui, &mut entity, units);
        if !is_lab {
            joint(ui, &mut entity, units);
        }
        for (about, can_go) in in_steady_order(ui, listed(&entity, &registry)) {
            let is_own = crate_of(about) == OWN_CRATE;
            let editor = Editor { registry: &registry, units, is_own, changed: false };
            ui.push_id(about.type_id(), |ui| component(ui, &mut entity, about, can_go, editor));
        }
        if !entity.is_despawned() && entity.contains::<BodyState>() {
            ui.separator();
            add_menu(ui, &mut entity, &registry);
        }
    });
    if entity.is_despawned() || has_changed(&entity, before) {
        lab::note_edit(world);
    }
}

fn has_changed(entity: &EntityWorldMut, (archetype, since): (ArchetypeId, Tick)) -> bool {
    let now = entity.world().read_change_tick();
    let mut ticks =
        entity.archetype().iter_components().filter_map(|id| entity.get_change_ticks_by_id(id));
    entity.archetype().id() != archetype || ticks.any(|ticks| ticks.is_changed(since, now))
}

/// Returns whether to delete it.
fn heading(ui: &mut egui::Ui, entity: &EntityWorldMut) -> bool {
    let name = entity.get::<Name>().map_or_else(|| "No name".to_owned(), Name::to_string);
    let sides = egui::Sides::new().shrink_left().truncate();
    let ((), delete) = sides.show(
        ui,
        |ui| {
            ui.strong(name);
            ui.weak(if entity.contains::<AtRest>() { "at rest" } else { "" });
        },
        |ui| ui.button("Delete it").clicked(),
    );
    delete
}

/// Rows for values that are not a component's fields.
struct Rows<'a> {
    registry: &'a TypeRegistry,
    units: Units,
}

impl Rows<'_> {
    /// Returns the value if it is changed.
    fn edit<T: PartialReflect>(
        &self,
        ui: &mut egui::Ui,
        label: &str,
        mut value: T,
        range: RangeInclusive<f32>,
        dimension: &'static str,
    ) -> Option<T> {
        let mut editor =
            Editor { registry: self.registry, units: self.units, is_own: true, changed: false };
        editor.row(ui, Row { label, range, dimension }, &mut value);
        editor.changed.then_some(value)
    }
}

fn motion(ui: &mut egui::Ui, entity: &mut EntityWorldMut, rows: &Rows) {
    let mass = entity.get_components::<Bulk>().ok().map(|bulk| bulk.mass() as f32);
    let is_wall = entity.contains::<Pose>();
    let is_block = entity.contains::<Block>();
    let Some(mut transform) = entity.get_mut::<Transform>().filter(|_| is_wall || mass.is_some())
    else {
        return;
    };
    let position = transform.translation.truncate();
    if let Some(position) = rows.edit(ui, "position", position, ranges::ANY, "L") {
        transform.translation = position.extend(transform.translation.z);
    }
    if is_wall || is_block {
        let degrees = transform.right().truncate().to_angle().to_degrees();
        if let Some(degrees) = rows.edit(ui, "angle", degrees, ranges::ANY, "°") {
            transform.rotation = Quat::from_rotation_z(degrees.to_radians());
        }
        if is_wall
            && let Some(scale) = rows.edit(ui, "scale", transform.scale.x, ranges::POSITIVE, "×")
        {
            transform.scale = vec3(scale, scale, transform.scale.z);
        }
    }
    if let Some(&Velocity(velocity)) = entity.get()
        && let Some(velocity) = rows.edit(ui, "velocity", velocity, ranges::ANY, "L/s")
    {
        entity.insert(Velocity(velocity));
    }
    if let Some(&Spin(spin)) = entity.get()
        && let Some(spin) = rows.edit(ui, "spin", spin, ranges::ANY, "rad/s")
    {
        entity.insert(Spin(spin));
    }
    if let Some(mass) = mass
        && let Some(mass) = rows.edit(ui, "mass", mass, ranges::POSITIVE, "M")
    {
        entity.insert(Mass(mass));
    }
}

/// What a joint bears. A body lists its joints, since a hinge is hard to click.
fn joint(ui: &mut egui::Ui, entity: &mut EntityWorldMut, units: Units) {
    if let Some(&JointLoad { force, torque }) = entity.get() {
        ui.label(format!("It bears a force of {} {}", figures(force.into()), units.name("M·L/s²")));
        ui.label(format!("and a torque of {} {}", figures(torque.into()), units.name("M·L/s²·L")));
    }
    let body = entity.id();
    let mut own = picking::all::<Joint>(entity.world());
    own.retain(|(_, joint)| joint.bodies().any(|end| end == body));
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for (other, joint) in own.into_iter().take(MOST_JOINTS) {
            let kind = bevy::reflect::enums::Enum::variant_name(&joint.kind).to_lowercase();
            chosen = ui.button(format!("Its {kind}")).clicked().then_some(other.id()).or(chosen);
        }
    });
    if chosen.is_some() {
        entity.resource_mut::<Inspector>().selected = chosen;
    }
}

fn material(ui: &mut egui::Ui, entity: &mut EntityWorldMut, units: Units) {
    let Some(&surface) = entity.get::<Surface>() else { return };
    let materials = entity.resource::<PhysicsMaterials>().clone();
    let current = materials
        .iter()
        .find(|(_, material)| [material.surface, material.wall_surface()].contains(&surface))
        .map_or("none", |(name, _)| name);
    labelled(ui, "material", |ui, label| {
        let menu =
            egui::ComboBox::from_id_salt("material").selected_text(current).show_ui(ui, |ui| {
                layout::size_controls(ui);
                for (name, material) in materials.iter() {
                    if ui.selectable_label(name == current, name).clicked() {
                        material.apply_to(entity);
                    }
                }
            });
        menu.response.labelled_by(label);
    });
    if let Ok(bulk) = entity.get_components::<Bulk>() {
        let line = format!(
            "Density, which is mass per area: {} {}",
            figures(bulk.mass() / bulk.area()),
            units.name("M/L²")
        );
        ui.add(egui::Label::new(egui::RichText::new(line).weak().size(11.5)).truncate());
    }
}

fn name_of(about: &TypeRegistration) -> String {
    let renamed = RENAMED.iter().find(|(type_id, _)| *type_id == about.type_id());
    title(renamed.map_or(about.type_info().type_path_table().short_path(), |(_, name)| name))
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
        all.iter().any(|info| info.required_components().iter_ids().any(|required| required == id))
    };
    let known = all
        .iter()
        .filter(|info| info.mutable())
        .filter_map(|info| Some((registry.get(info.type_id()?)?, info.id())));
    let mut listed: Vec<_> = known
        .filter(|(about, _)| crate_of(about) == OWN_CRATE || !crate_of(about).starts_with("bevy_"))
        .filter(|(about, _)| {
            about.contains::<ReflectComponent>() && !UNLISTED.contains(&about.type_id())
        })
        .map(|(about, id)| (about, is_offered(about) && !is_required(id)))
        .collect();
    listed.sort_by_key(|&(about, can_go)| (is_marker(about), can_go, name_of(about)));
    listed
}

/// Markers come and go the most, so they are listed last.
fn is_marker(about: &TypeRegistration) -> bool {
    matches!(about.type_info(), TypeInfo::Struct(fields) if fields.field_len() == 0)
}

/// Puts a component that arrives after the body was selected below the others, so that no row jumps.
fn in_steady_order<'r>(
    ui: &egui::Ui,
    mut listed: Vec<(&'r TypeRegistration, bool)>,
) -> Vec<(&'r TypeRegistration, bool)> {
    ui.data_mut(|data| {
        let shown = data.get_temp_mut_or_default::<(Option<egui::Id>, Vec<TypeId>)>(egui::Id::NULL);
        let order = if shown.0 == Some(ui.id()) { &shown.1[..] } else { &[] };
        listed.sort_by_key(|(about, _)| {
            order.iter().position(|&type_id| type_id == about.type_id()).unwrap_or(usize::MAX)
        });
        *shown = (Some(ui.id()), listed.iter().map(|(about, _)| about.type_id()).collect());
    });
    listed
}

fn component(
    ui: &mut egui::Ui,
    entity: &mut EntityWorldMut,
    about: &TypeRegistration,
    can_go: bool,
    mut editor: Editor,
) {
    let Some(access) = about.data::<ReflectComponent>().filter(|_| !entity.is_despawned()) else {
        return;
    };
    let name = name_of(about);
    ui.separator();
    let heading = ui.horizontal(|ui| {
        ui.strong(&name);
        can_go && ui.button("Remove").clicked()
    });
    if heading.inner {
        return access.remove(entity);
    }
    if let Some(mut value) = access.reflect_mut(&mut *entity) {
        editor.fields(
            ui,
            &name.to_lowercase(),
            value.bypass_change_detection().as_partial_reflect_mut(),
        );
        if editor.changed {
            value.set_changed();
        }
    }
    if let Some((_, note)) = NOTES.iter().find(|(type_id, _)| *type_id == about.type_id()) {
        ui.label(egui::RichText::new(*note).weak().size(11.5));
    }
}

fn add_menu(ui: &mut egui::Ui, entity: &mut EntityWorldMut, registry: &TypeRegistry) {
    ui.menu_button("Add a component", |ui| {
        let mut offered: Vec<_> = registry
            .iter()
            .filter(|kind| is_offered(kind) && !entity.contains_type_id(kind.type_id()))
            .collect();
        offered.sort_by_key(|about| name_of(about));
        layout::size_controls(ui);
        egui::ScrollArea::vertical().show(ui, |ui| {
            for about in offered {
                if ui.button(name_of(about)).clicked()
                    && let Some(access) = about.data::<ReflectComponent>()
                    && let Some(default) = about.data::<ReflectDefault>()
                {
                    access.insert(entity, default.default().as_partial_reflect(), registry);
                }
            }
        });
    });
}
