//! Rows that edit any reflected value.

use super::{
    NumberField, Units,
    field::{self, text_field},
    layout,
    units::field_dimension,
};
use crate::common::ranges;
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
use bevy_egui::egui::{self, emath::Numeric};
use std::ops::RangeInclusive;

/// The room for a row's label, in points.
const LABEL_WIDTH: f32 = 86.0;

/// What is known of a value beside its type.
#[derive(Clone)]
pub(super) struct Row<'a> {
    pub label: &'a str,
    pub range: RangeInclusive<f32>,
    /// See [`Units::name`].
    pub dimension: &'static str,
}

/// Edits values, and notes whether any changed.
pub(super) struct Editor<'a> {
    pub registry: &'a TypeRegistry,
    pub units: Units,
    /// Whether the value is the plugin's own. The units of a game's fields are not known.
    pub is_own: bool,
    pub changed: bool,
}

impl Editor<'_> {
    /// One row for each field. A lone unnamed field takes `label`.
    pub fn fields(&mut self, ui: &mut egui::Ui, label: &str, value: &mut dyn PartialReflect) {
        let info = value.get_represented_type_info();
        let owner = info.and_then(|info| info.type_path_table().ident()).filter(|_| self.is_own);
        let unit_of = |label: &str| owner.map_or("", |owner| field_dimension(owner, label));
        match (info, value.reflect_mut()) {
            (Some(TypeInfo::Struct(info)), ReflectMut::Struct(fields)) => {
                for about in info.iter() {
                    let label = &about.name().replace('_', " ");
                    let range = range_in(about.custom_attributes());
                    if let Some(field) = fields.field_mut(about.name()) {
                        self.row(ui, Row { label, range, dimension: unit_of(label) }, field);
                    }
                }
            }
            (Some(TypeInfo::TupleStruct(info)), ReflectMut::TupleStruct(fields)) => {
                for about in info.iter() {
                    let range = range_in(about.custom_attributes());
                    let row = Row { label, range, dimension: unit_of(label) };
                    if let Some(field) = fields.field_mut(about.index()) {
                        ui.push_id(about.index(), |ui| self.row(ui, row, field));
                    }
                }
            }
            (Some(TypeInfo::Enum(info)), ReflectMut::Enum(fields))
                if fields.name_at(0).is_some() =>
            {
                let Some(VariantInfo::Struct(info)) = info.variant(fields.variant_name()) else {
                    return;
                };
                for about in info.iter() {
                    let label = &about.name().replace('_', " ");
                    let range = range_in(about.custom_attributes());
                    if let Some(field) = fields.field_mut(about.name()) {
                        self.row(ui, Row { label, range, dimension: unit_of(label) }, field);
                    }
                }
            }
            _ => self.row(ui, Row { label, range: ranges::ANY, dimension: "" }, value),
        }
    }

    pub fn row(&mut self, ui: &mut egui::Ui, row: Row, value: &mut dyn PartialReflect) {
        ui.push_id(row.label, |ui| {
            let nested = labelled(ui, row.label, |ui, name| self.in_row(ui, name, &row, value));
            if let Some(nested) = nested {
                ui.indent("fields", |ui| self.fields(ui, row.label, nested));
            }
        });
    }

    /// Edits what fits beside the label, and returns what needs rows of its own.
    fn in_row<'v>(
        &mut self,
        ui: &mut egui::Ui,
        name: egui::Id,
        row: &Row,
        value: &'v mut dyn PartialReflect,
    ) -> Option<&'v mut dyn PartialReflect> {
        if self.simple(ui, name, row, value) {
            return None;
        }
        match value.reflect_mut() {
            ReflectMut::Struct(fields) => return Some(fields),
            ReflectMut::TupleStruct(fields) => return Some(fields),
            ReflectMut::Enum(option) if option.reflect_type_ident() == Some("Option") => {
                self.presence(ui, name, option);
                return self.in_row(ui, name, row, option.field_at_mut(0)?);
            }
            ReflectMut::Enum(variant) if variant.name_at(0).is_some() => {
                ui.weak(variant.variant_name());
                return Some(variant);
            }
            ReflectMut::Enum(variants) => self.choice(ui, name, variants),
            ReflectMut::List(list) => _ = ui.weak(format!("{} in all", list.len())),
            _ => _ = ui.weak("cannot be edited"),
        }
        None
    }

    /// Edits a value of a type that fits in a row. Returns whether it is of such a type.
    fn simple(
        &mut self,
        ui: &mut egui::Ui,
        name: egui::Id,
        row: &Row,
        value: &mut dyn PartialReflect,
    ) -> bool {
        if let Some(number) = value.try_downcast_mut::<f32>() {
            self.numbers(ui, name, row, [number]);
        } else if let Some(number) = value.try_downcast_mut::<f64>() {
            self.numbers(ui, name, row, [number]);
        } else if let Some(number) = value.try_downcast_mut::<u32>() {
            self.numbers(ui, name, row, [number]);
        } else if let Some(number) = value.try_downcast_mut::<i32>() {
            self.numbers(ui, name, row, [number]);
        } else if let Some(number) = value.try_downcast_mut::<usize>() {
            self.numbers(ui, name, row, [number]);
        } else if let Some(Vec2 { x, y }) = value.try_downcast_mut() {
            self.numbers(ui, name, row, [x, y]);
        } else if let Some(DVec2 { x, y }) = value.try_downcast_mut() {
            self.numbers(ui, name, row, [x, y]);
        } else if let Some(direction) = value.try_downcast_mut::<Dir2>() {
            let mut degrees = direction.to_angle().to_degrees();
            if self.numbers(ui, name, &Row { dimension: "°", ..row.clone() }, [&mut degrees]) {
                *direction = Rot2::degrees(degrees) * Dir2::X;
            }
        } else if let Some(is_on) = value.try_downcast_mut::<bool>() {
            self.changed |= ui.checkbox(is_on, "").labelled_by(name).changed();
        } else if let Some(text) = value.try_downcast_mut::<String>() {
            let (response, typed) = text_field(ui, ui.id().with("text"), text);
            response.labelled_by(name);
            if let Some(typed) = typed {
                *text = typed;
                self.changed = true;
            }
        } else if let Some(color) = value.try_downcast_mut::<Color>() {
            let mut bytes = color.to_srgba().to_u8_array();
            if ui.color_edit_button_srgba_unmultiplied(&mut bytes).labelled_by(name).changed() {
                *color = Srgba::from_u8_array(bytes).into();
                self.changed = true;
            }
        } else if let Some(entity) = value.try_downcast_ref::<Entity>() {
            ui.weak(entity.to_string());
        } else {
            return false;
        }
        true
    }

    /// A box for each, and then their unit. Returns whether any changed.
    fn numbers<N: Numeric, const COUNT: usize>(
        &mut self,
        ui: &mut egui::Ui,
        name: egui::Id,
        row: &Row,
        numbers: [&mut N; COUNT],
    ) -> bool {
        let unit = self.units.name(row.dimension);
        let mut least = f64::from(*row.range.start());
        let mut most = f64::from(*row.range.end());
        if N::INTEGRAL {
            least = least.max(N::MIN.to_f64());
            most = most.min(N::MAX.to_f64());
        }
        let mut changed = false;
        for (index, number) in numbers.into_iter().enumerate() {
            let field = NumberField::new(row.label, number.to_f64()).range(least..=most);
            let field = field.unit(&unit).whole(N::INTEGRAL);
            let (response, new) = field.number_box(ui, ui.id().with(("number", index)));
            response.labelled_by(name);
            if let Some(new) = new {
                *number = N::from_f64(new);
                changed = true;
            }
        }
        if !unit.is_empty() {
            ui.add(egui::Label::new(egui::RichText::new(unit).weak()).truncate());
        }
        self.changed |= changed;
        changed
    }

    /// A tick box for an `Option`, if there is a value to give it when it is ticked.
    fn presence(&mut self, ui: &mut egui::Ui, name: egui::Id, option: &mut dyn Enum) {
        let about = option.get_represented_enum_info().and_then(|info| info.variant("Some"));
        let Some(VariantInfo::Tuple(about)) = about else { return };
        let default = about
            .field_at(0)
            .and_then(|info| self.registry.get_type_data::<ReflectDefault>(info.type_id()));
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
                layout::size_controls(ui);
                for variant in variants.filter(|variant| matches!(variant, VariantInfo::Unit(_))) {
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
    field::row(ui, |ui| {
        let name = ui.label(label);
        ui.add_space((LABEL_WIDTH - name.rect.width()).max(0.0));
        contents(ui, name.id)
    })
}

fn range_in(attributes: &CustomAttributes) -> RangeInclusive<f32> {
    attributes.get().cloned().unwrap_or(ranges::ANY)
}

pub(super) fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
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
