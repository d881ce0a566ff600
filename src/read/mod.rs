//! From bytes to mazes: mapping an input, cutting it into jobs, and packing each job's records.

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

pub use fault::{Cause, Fault};
pub use input::{Input, Job, Records};
pub use options::{Endpoint, ReadOptions};
