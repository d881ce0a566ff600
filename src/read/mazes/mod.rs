//! Mazes, from text, pictures and tables.

mod cells;
mod counted;
mod detect;
mod grids;
mod input;
mod joined;
mod matrix;
mod packed;
mod table;
mod tiled;

pub(super) use self::cells::Cells;
pub(super) use self::grids::GridDecoder;
pub use self::input::{Input, IntoRecords, Job, Records};
