//! From bytes to records: mazes, queries, points and predictions, in every format.
//!
//! `source` cuts inputs into jobs. A job is text with grids in it (`text`), source code (`literal`), a picture
//! (`image`), or rows of a `table`, which `mazes`, `queries`, `points` and `predictions` each decode in their own way.

#[cfg(feature = "files")]
mod array_reader;
mod blocks;
mod endpoint;
mod ends;
#[cfg(feature = "files")]
mod esri;
mod fault;
mod format;
mod gaps;
#[cfg(feature = "files")]
mod hints;
#[cfg(feature = "files")]
mod image;
#[cfg(feature = "files")]
mod json;
mod legend;
#[cfg(feature = "files")]
mod literal;
#[cfg(feature = "files")]
mod mazes;
mod options;
mod pack;
mod parse;
#[cfg(feature = "files")]
mod points;
#[cfg(feature = "files")]
pub(crate) mod predictions;
#[cfg(feature = "files")]
pub(crate) mod queries;
mod side_bits;
#[cfg(feature = "files")]
mod source;
mod symbols;
mod syntax;
#[cfg(feature = "files")]
mod table;
mod text;
mod values;

pub use crate::grid::NO_SOURCE;
#[cfg(feature = "files")]
pub use array_reader::ArrayReader;
pub use blocks::CellSize;
pub use endpoint::Endpoint;
pub use fault::Fault;
#[cfg(feature = "files")]
pub(crate) use image::image_of;
pub(crate) use legend::{Cell, typed_row};
#[cfg(feature = "files")]
pub use mazes::{Input, IntoRecords, Job, Records};
pub use options::{ReadOptions, Units};
#[cfg(feature = "files")]
pub use points::Points;
pub use side_bits::{SideBits, SideOrder};
#[cfg(feature = "files")]
pub(crate) use source::{Portion, name_of};
#[cfg(feature = "files")]
pub use source::{Shard, files_of, is_part, natural_order};
pub use symbols::Symbols;
pub use syntax::{Delimiter, InputFormat};

pub use crate::error::Cause;
