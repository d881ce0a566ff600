//! From bytes to records: mazes, queries, points and predictions, in every format.
//!
//! `source` cuts inputs into jobs. A job is text with grids in it (`text`), a picture (`image`), or rows of a `table`,
//! which `mazes`, `queries`, `points` and `predictions` each decode in their own way.

mod array_reader;
mod ends;
mod fault;
mod format;
mod image;
mod json;
mod legend;
mod mazes;
mod options;
mod pack;
mod parse;
mod points;
pub(crate) mod predictions;
pub(crate) mod queries;
mod source;
mod symbols;
mod syntax;
mod table;
mod text;
mod values;

pub use array_reader::ArrayReader;
pub use ends::NO_SOURCE;
pub use fault::Fault;
pub(crate) use legend::{Cell, typed_row};
pub use mazes::{Input, IntoRecords, Job, Records};
pub use options::{Endpoint, ReadOptions};
pub use points::Points;
pub use source::{Shard, files_of, is_part, natural_order};
pub(crate) use source::{Share, name_of};
pub use symbols::Symbols;
pub use syntax::{Delimiter, InputFormat};

pub use crate::error::Cause;
