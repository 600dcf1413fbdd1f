//! Rows that edit any reflected value.

use crate::ranges;
use bevy::{
    math::DVec2,
    prelude::*,
    reflect::{
        ReflectMut, TypeInfo, TypeRegistry,
        attributes::CustomAttributes,
        enums::{DynamicEnum, Enum, VariantInfo},
        tuple::DynamicTuple,
    },
};
use bevy_egui::egui::{self, Response, emath::Numeric};
use std::ops::RangeInclusive;

/// The room for a row's label, in points.
const LABEL_WIDTH: f32 = 92.0;

/// Edits values, and notes whether any changed.
pub(super) struct Editor<'a> {
    pub registry: &'a TypeRegistry,
    pub changed: bool,
}

impl Editor<'_> {
    /// One row for each field. A lone unnamed field takes `label`.
    pub fn fields(&mut self, ui: &mut egui::Ui, label: &str, value: &mut dyn PartialReflect) {
        match (value.get_represented_type_info(), value.reflect_mut()) {
            (Some(TypeInfo::Struct(info)), ReflectMut::Struct(fields)) => {
                for about in info.iter() {
                    if let Some(field) = fields.field_mut(about.name()) {
                        self.row(
                            ui,
                            &about.name().replace('_', " "),
                            field,
                            range_in(about.custom_attributes()),
                        );
                    }
                }
            }
            (Some(TypeInfo::TupleStruct(info)), ReflectMut::TupleStruct(fields)) => {
                for about in info.iter() {
                    if let Some(field) = fields.field_mut(about.index()) {
                        self.row(ui, label, field, range_in(about.custom_attributes()));
                    }
                }
            }
            _ => self.row(ui, label, value, ranges::ANY),
        }
    }

    pub fn row(
        &mut self,
        ui: &mut egui::Ui,
        label: &str,
        value: &mut dyn PartialReflect,
        range: RangeInclusive<f32>,
    ) {
        ui.push_id(label, |ui| {
            let nested = labelled(ui, label, |ui, name| self.in_row(ui, name, value, &range));
            if let Some(nested) = nested {
                ui.indent("fields", |ui| self.fields(ui, label, nested));
            }
        });
    }

    /// Edits what fits beside the label, and returns what needs rows of its own.
    fn in_row<'v>(
        &mut self,
        ui: &mut egui::Ui,
        name: egui::Id,
        value: &'v mut dyn PartialReflect,
        range: &RangeInclusive<f32>,
    ) -> Option<&'v mut dyn PartialReflect> {
        if let Some(responses) = simple(ui, value, range) {
            self.changed |= responses.into_iter().any(|it| it.labelled_by(name).changed());
            return None;
        }
        match value.reflect_mut() {
            ReflectMut::Struct(it) => return Some(it),
            ReflectMut::TupleStruct(it) => return Some(it),
            ReflectMut::Enum(it) if it.reflect_type_ident() == Some("Option") => {
                self.presence(ui, name, it);
                return self.in_row(ui, name, it.field_at_mut(0)?, range);
            }
            ReflectMut::Enum(it) => self.choice(ui, name, it),
            ReflectMut::List(it) => _ = ui.weak(format!("{} in all", it.len())),
            _ => _ = ui.weak("cannot be edited"),
        }
        None
    }

    /// A tick box for an `Option`, if there is a value to give it when it is ticked.
    fn presence(&mut self, ui: &mut egui::Ui, name: egui::Id, option: &mut dyn Enum) {
        let about = option.get_represented_enum_info().and_then(|info| info.variant("Some"));
        let Some(VariantInfo::Tuple(about)) = about else { return };
        let default = about
            .field_at(0)
            .and_then(|it| self.registry.get_type_data::<ReflectDefault>(it.type_id()));
        let Some(default) = default else { return };
        let mut is_some = option.field_len() == 1;
        if ui.checkbox(&mut is_some, "").labelled_by(name).changed() {
            let mut content = default.default();
            // Zero is out of range for most optional numbers.
            let _ = content.try_apply(&1.0_f32);
            let mut tuple = DynamicTuple::default();
            tuple.insert_boxed(content);
            let variant = if is_some {
                DynamicEnum::new("Some", tuple)
            } else {
                DynamicEnum::new("None", ())
            };
            self.changed |= option.try_apply(&variant).is_ok();
        }
    }

    fn choice(&mut self, ui: &mut egui::Ui, name: egui::Id, value: &mut dyn Enum) {
        let variants = value.get_represented_enum_info().into_iter().flat_map(|info| info.iter());
        let menu = egui::ComboBox::from_id_salt("choice")
            .selected_text(value.variant_name())
            .show_ui(ui, |ui| {
                for variant in variants.filter(|it| matches!(it, VariantInfo::Unit(_))) {
                    if ui
                        .selectable_label(variant.name() == value.variant_name(), variant.name())
                        .clicked()
                    {
                        self.changed |=
                            value.try_apply(&DynamicEnum::new(variant.name(), ())).is_ok();
                    }
                }
            });
        menu.response.labelled_by(name);
    }
}

/// A row with a label. `contents` gets the label's id.
pub(super) fn labelled<R>(
    ui: &mut egui::Ui,
    label: &str,
    contents: impl FnOnce(&mut egui::Ui, egui::Id) -> R,
) -> R {
    let row = ui.horizontal(|ui| {
        let name = ui.label(label);
        ui.add_space((LABEL_WIDTH - name.rect.width()).max(0.0));
        contents(ui, name.id)
    });
    row.inner
}

fn range_in(attributes: &CustomAttributes) -> RangeInclusive<f32> {
    attributes.get().cloned().unwrap_or(ranges::ANY)
}

/// The widgets for a value, if it is of a type that fits in a row.
fn simple(
    ui: &mut egui::Ui,
    value: &mut dyn PartialReflect,
    range: &RangeInclusive<f32>,
) -> Option<Vec<Response>> {
    let range = || f64::from(*range.start())..=f64::from(*range.end());
    macro_rules! cases {
        ($($it:ident: $type:ty => [$($widget:expr),*],)*) => {$(
            if let Some($it) = value.try_downcast_mut::<$type>() {
                return Some(vec![$($widget),*]);
            }
        )*};
    }
    cases! {
        it: f32 => [number_box(ui, it, range(), false)],
        it: f64 => [number_box(ui, it, range(), false)],
        it: u32 => [number_box(ui, it, range(), true)],
        it: i32 => [number_box(ui, it, range(), true)],
        it: usize => [number_box(ui, it, range(), true)],
        it: Vec2 => [number_box(ui, &mut it.x, range(), false), number_box(ui, &mut it.y, range(), false)],
        it: DVec2 => [number_box(ui, &mut it.x, range(), false), number_box(ui, &mut it.y, range(), false)],
        it: bool => [ui.checkbox(it, "")],
        it: String => [ui.text_edit_singleline(it)],
        it: Dir2 => [heading(ui, it)],
        it: Color => [color(ui, it)],
        it: Entity => [ui.weak(it.to_string())],
    }
    None
}

/// A number to drag or type. What is typed is kept in range, and ignored unless it is finite.
pub(super) fn number_box<N: Numeric>(
    ui: &mut egui::Ui,
    value: &mut N,
    range: RangeInclusive<f64>,
    whole: bool,
) -> Response {
    // With no unit to go by, a drag changes the value in proportion to its size.
    let size = value.to_f64().abs();
    // A size may be tiny, but what has a sign must not stick near zero.
    let is_a_size = *range.start() >= 0.0 && size > 0.0;
    let per_point = (0.01 * size).max(if whole {
        0.1
    } else if is_a_size {
        1e-4
    } else {
        0.01
    });
    let access = |new: Option<f64>| {
        if let Some(new) = new.filter(|&new| (new as f32).is_finite()) {
            *value = N::from_f64(new.max(*range.start()).min(*range.end()));
        }
        value.to_f64()
    };
    let editor = egui::DragValue::from_get_set(access).speed(per_point).max_decimals(if whole {
        0
    } else {
        4
    });
    ui.add(editor).on_hover_text("Drag, or click and type")
}

fn heading(ui: &mut egui::Ui, direction: &mut Dir2) -> Response {
    let mut radians = direction.to_angle();
    let response = ui.drag_angle(&mut radians);
    if response.changed() {
        *direction = Dir2::new(Vec2::from_angle(radians)).unwrap_or(*direction);
    }
    response
}

fn color(ui: &mut egui::Ui, color: &mut Color) -> Response {
    let mut bytes = color.to_srgba().to_u8_array();
    let response = ui.color_edit_button_srgba_unmultiplied(&mut bytes);
    if response.changed() {
        *color = Srgba::from_u8_array(bytes).into();
    }
    response
}

/// `circle-collision` and `CircleCollision` become `Circle collision`.
pub(super) fn title(name: &str) -> String {
    let mut title = String::new();
    for letter in name.chars() {
        match letter {
            _ if title.is_empty() => title.extend(letter.to_uppercase()),
            '-' => title.push(' '),
            'A'..='Z' => title.extend([' ', letter.to_ascii_lowercase()]),
            _ => title.push(letter),
        }
    }
    title
}
