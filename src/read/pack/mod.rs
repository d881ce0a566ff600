//! Packing cells into the bits of a grid, a vector at a time. Every reader of grids builds on these.

mod builder;
mod bytes;
mod costs;
mod dense;
mod digits;
mod draft;
mod lines;
mod same_shape;
mod strided;

pub(super) use self::builder::GridBuilder;
pub(super) use self::bytes::{Matrix, PREFETCH_BYTES, load};
#[cfg(feature = "files")]
pub(super) use self::costs::CostBuilder;
pub(super) use self::digits::DigitRows;
pub(super) use self::draft::Draft;
pub(super) use self::lines::{LinePacker, MAX_ROWS, line_ending};
pub(super) use self::strided::StridedPacker;
