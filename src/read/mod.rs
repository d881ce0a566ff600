//! From bytes to mazes: mapping an input, cutting it into jobs, and packing each job's records.

mod bytes;
mod chunks;
mod ends;
mod fault;
mod format;
mod input;
mod json;
mod legend;
mod movingai;
mod options;
mod pack;
pub mod predictions;
pub mod queries;
mod text;

#[cfg_attr(not(feature = "python"), allow(unused_imports))]
pub(crate) use bytes::pack_bytes;
pub use ends::NO_SOURCE;
pub use fault::{Cause, Fault};
pub use input::{Input, Job, Records};
pub use options::{Endpoint, ReadOptions};
