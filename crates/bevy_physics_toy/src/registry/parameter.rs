//! The numbers that a behaviour offers for editing.

use bevy::{
    ecs::{component::Mutable, query::QueryFilter},
    prelude::*,
};
use std::{ops::RangeInclusive, sync::Arc};

/// A type that a [`Parameter`] can edit.
pub trait Number: Copy + Into<f64> + 'static {
    /// Whether it has only whole values.
    const WHOLE: bool;

    /// The nearest value.
    fn from_f64(value: f64) -> Self;
}

impl Number for f32 {
    const WHOLE: bool = false;

    fn from_f64(value: f64) -> Self {
        value as f32
    }
}

impl Number for u32 {
    const WHOLE: bool = true;

    fn from_f64(value: f64) -> Self {
        value.round() as u32
    }
}

/// A labelled number in the world, which the inspector can show without knowing its type.
///
/// A finite range gets a slider. Lengths and speeds have no natural range, since the unit is the
/// game's choice: give them an infinite end.
#[derive(Clone)]
pub struct Parameter {
    label: &'static str,
    range: RangeInclusive<f64>,
    whole: bool,
    /// Writes the value if given one, and returns what it then is.
    access: Arc<dyn Fn(&mut World, Option<f64>) -> Option<f64> + Send + Sync>,
}

impl Parameter {
    /// A field of a resource.
    pub fn of_resource<R: Resource<Mutability = Mutable>, N: Number>(
        label: &'static str,
        range: RangeInclusive<N>,
        field: fn(&mut R) -> &mut N,
    ) -> Self {
        Self::new(label, range, move |world, new| {
            let mut resource = world.get_resource_mut::<R>()?;
            if let Some(new) = new {
                *field(&mut resource) = N::from_f64(new);
            }
            Some((*field(resource.bypass_change_detection())).into())
        })
    }

    /// A field of every component `C` whose entity passes the filter `F`. It shows the first one's
    /// value, and a change sets them all.
    pub fn of_components<
        C: Component<Mutability = Mutable>,
        F: QueryFilter + 'static,
        N: Number,
    >(
        label: &'static str,
        range: RangeInclusive<N>,
        field: fn(&mut C) -> Option<&mut N>,
    ) -> Self {
        Self::new(label, range, move |world, new| {
            let mut query = world.query_filtered::<&mut C, F>();
            if let Some(new) = new {
                for mut component in query.iter_mut(world) {
                    if let Some(value) = field(&mut component) {
                        *value = N::from_f64(new);
                    }
                }
            }
            let mut all = query.iter_mut(world);
            all.find_map(|mut component| {
                Some((*field(component.bypass_change_detection())?).into())
            })
        })
    }

    fn new<N: Number>(
        label: &'static str,
        range: RangeInclusive<N>,
        access: impl Fn(&mut World, Option<f64>) -> Option<f64> + Send + Sync + 'static,
    ) -> Self {
        let range = (*range.start()).into()..=(*range.end()).into();
        Self { label, range, whole: N::WHOLE, access: Arc::new(access) }
    }

    /// What the inspector calls it.
    pub fn label(&self) -> &'static str {
        self.label
    }

    /// The values that [`Self::set`] allows.
    pub fn range(&self) -> RangeInclusive<f64> {
        self.range.clone()
    }

    /// Whether it has only whole values.
    pub fn is_whole(&self) -> bool {
        self.whole
    }

    /// Its value, if anything in the world has it.
    pub fn get(&self, world: &mut World) -> Option<f64> {
        (self.access)(world, None)
    }

    /// Sets it to the nearest value in range. One that is not finite as an `f32` is ignored.
    pub fn set(&self, world: &mut World, value: f64) {
        if (value as f32).is_finite() {
            (self.access)(world, Some(value.max(*self.range.start()).min(*self.range.end())));
        }
    }
}
