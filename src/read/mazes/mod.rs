//! Mazes, from text, pictures and tables.

mod counted;
mod detect;
mod grids;
mod input;
mod job;
mod json;
mod numbers;
mod packed;
mod records;
mod strings;
mod table;
mod tiled;

pub(super) use self::grids::GridDecoder;
pub use self::input::{Input, IntoRecords};
pub use self::job::Job;
pub(super) use self::numbers::NumberGrids;
pub use self::records::Records;
