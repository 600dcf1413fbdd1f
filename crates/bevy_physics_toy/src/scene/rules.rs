//! The ranges of a scene's numbers, which are checked as they are read.

use bevy::{
    math::{DVec2, DVec3},
    prelude::*,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use std::ops::RangeInclusive;

/// One number or several.
pub(super) trait Numbers {
    fn find(&self, is_wrong: &impl Fn(f64) -> bool) -> Option<String>;
}

macro_rules! numbers {
    ($($number:ty),*; $($vector:ty),*) => {
        $(impl Numbers for $number {
            fn find(&self, is_wrong: &impl Fn(f64) -> bool) -> Option<String> {
                is_wrong((*self).into()).then(|| format!("{self:?}").trim_end_matches(".0").to_owned())
            }
        })*
        $(impl Numbers for $vector {
            fn find(&self, is_wrong: &impl Fn(f64) -> bool) -> Option<String> {
                self.to_array().iter().find_map(|number| number.find(is_wrong))
            }
        })*
    };
}
numbers!(f32, f64, u32; Vec2, DVec2, DVec3);

impl<T: Numbers> Numbers for Option<T> {
    fn find(&self, is_wrong: &impl Fn(f64) -> bool) -> Option<String> {
        self.as_ref()?.find(is_wrong)
    }
}

impl<T: Numbers> Numbers for Vec<T> {
    fn find(&self, is_wrong: &impl Fn(f64) -> bool) -> Option<String> {
        self.iter().find_map(|item| item.find(is_wrong))
    }
}

macro_rules! rules {
    ($($name:ident: $range:expr, $words:literal;)*) => {$(
        pub(super) fn $name<'de, D, T>(reader: D) -> Result<T, D::Error>
        where
            D: Deserializer<'de>,
            T: Numbers + Deserialize<'de>,
        {
            within(reader, $range, $words)
        }
    )*};
}

const LARGEST: f64 = f32::MAX as f64;

rules! {
    finite: -LARGEST..=LARGEST, "finite";
    positive: f32::MIN_POSITIVE.into()..=LARGEST, "finite and above zero";
    not_negative: 0.0..=LARGEST, "finite and not negative";
    top_speed: 0.0..=f64::INFINITY, "zero or more";
    fraction: 0.0..=1.0, "from 0 to 1";
    tick_rate: 0.1..=100_000.0, "from 0.1 to 100,000";
    slope: 0.0..=85.0, "from 0 to 85 degrees";
    elevation: 0.0..=90.0, "from 0 to 90 degrees";
    particle_count: 0.0..=1_000_000.0, "at most 1,000,000";
}

pub(super) fn direction<'de, D: Deserializer<'de>>(reader: D) -> Result<Option<Vec2>, D::Error> {
    let way: Option<Vec2> = finite(reader)?;
    if way.is_some_and(|way| Dir2::new(way).is_err()) {
        return Err(D::Error::custom("must point some way, as (0, 1) does"));
    }
    Ok(way)
}

fn within<'de, D: Deserializer<'de>, T: Numbers + Deserialize<'de>>(
    reader: D,
    range: RangeInclusive<f64>,
    words: &str,
) -> Result<T, D::Error> {
    let value = T::deserialize(reader)?;
    match value.find(&|number| !range.contains(&number)) {
        Some(wrong) => Err(D::Error::custom(format!("must be {words}, not {wrong}"))),
        None => Ok(value),
    }
}

/// A colour that is written as in CSS: `"#ff8800"`, with an optional fourth byte for opacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Hex(pub Color);

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let text = String::deserialize(reader)?;
        let complaint =
            |_| D::Error::custom(format!("\"{text:.40}\" is not a colour like \"#ff8800\""));
        Srgba::hex(text.trim()).map(|color| Self(color.into())).map_err(complaint)
    }
}

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        writer.serialize_str(&self.0.to_srgba().to_hex().to_lowercase())
    }
}
