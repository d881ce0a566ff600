//! From bytes to mazes: mapping an input, cutting it into jobs, and packing each job's records.

mod boundary;
mod bytes;
mod chunks;
mod csv;
mod dense;
mod detect;
mod ends;
mod fault;
mod filling;
mod format;
mod image;
mod input;
mod joined;
mod json;
mod legend;
mod mapping;
mod options;
mod pack;
pub(crate) mod predictions;
pub(crate) mod queries;
mod stencil;
mod syntax;
mod table;
mod text;
mod values;

#[cfg_attr(not(feature = "python"), allow(unused_imports))]
pub(crate) use bytes::pack_bytes;
pub use ends::NO_SOURCE;
pub use fault::Fault;
pub(crate) use input::name_of;
pub use input::{Input, Job, Records};
pub use options::{Endpoint, ReadOptions, Symbols};
pub use syntax::{Delimiter, InputFormat};

pub use crate::error::Cause;
