//! Packing cells into the bits of a grid, a vector at a time. Every reader of grids builds on these.

mod builder;
mod bytes;
mod dense;
mod draft;
mod lines;
mod same_shape;
mod strided;

pub(super) use self::builder::GridBuilder;
pub(super) use self::bytes::{Matrix, PREFETCH_BYTES, load};
pub(super) use self::draft::Draft;
pub(super) use self::lines::{LinePacker, MAX_ROWS};
pub(super) use self::strided::StridedPacker;
