//! Whole runs: jobs done in parallel, in bounded memory, with their results in input order.

mod batch;
pub mod dataset;
pub(crate) mod ordered;
pub mod pick;
mod queries;
mod questions;
mod shard;
mod shard_jobs;
mod solve;
mod summary;
pub mod verify;

use std::num::NonZero;

pub use batch::Batch;
pub use questions::Questions;
pub use shard::Shard;
pub use shard_jobs::count;
pub use solve::*;
pub use summary::Summary;

/// The threads to use: as many as were asked for, or else one for each core.
pub fn thread_count(asked: Option<NonZero<usize>>) -> usize {
    asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}
