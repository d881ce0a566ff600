//! From bytes to mazes: mapping an input, cutting it into jobs, and packing each job's records.

mod array_reader;
mod boundary;
mod chunks;
mod csv;
mod detect;
mod ends;
mod fault;
mod format;
mod image;
mod input;
mod joined;
mod json;
mod legend;
mod mapping;
mod options;
mod pack;
mod parse;
pub(crate) mod predictions;
pub(crate) mod queries;
mod symbols;
mod syntax;
mod table;
mod text;
mod values;

pub use array_reader::ArrayReader;
pub use ends::NO_SOURCE;
pub use fault::Fault;
pub(crate) use input::name_of;
pub use input::{Input, Job, Records};
pub(crate) use legend::{Cell, typed_row};
pub use options::{Endpoint, ReadOptions};
pub use symbols::Symbols;
pub use syntax::{Delimiter, InputFormat};

pub use crate::error::Cause;
