//! Option types cannot be built with struct literals from outside the crate, since they may grow.

/// `base` with some fields set: `with!(ReadOptions::default(), open, grids_only = true)`.
#[allow(unused_macros, reason = "each suite uses its own part")]
macro_rules! with {
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
    ($base:expr, $($field:ident $(= $value:expr)?),+ $(,)?) => {{
        let mut options = $base;
        $(options.$field = with!(@value $field $($value)?);)+
        options
    }};
}
