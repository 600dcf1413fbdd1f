//! A struct that may grow is `#[non_exhaustive]`, so other crates cannot write it as a literal.

/// Gives such a struct a method for each field, which sets it and returns the whole.
#[doc(hidden)]
#[macro_export]
macro_rules! setters {
    ($owner:ident { $($method:ident($field:ident: $kind:ty)),* $(,)? }) => {
        impl $owner {
            $(
                #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
                #[inline]
                #[must_use]
                pub fn $method(mut self, $field: $kind) -> Self {
                    self.$field = $field.into();
                    self
                }
            )*
        }
    };
}
