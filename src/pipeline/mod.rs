//! Whole runs: jobs done in parallel, in bounded memory, with their results in input order.

mod ordered;
mod solve;
mod summary;

pub use solve::{Batch, SolveOptions, solve};
pub use summary::Summary;

use std::num::NonZero;

/// The threads to use: as many as were asked for, or else one for each core.
pub fn thread_count(asked: Option<NonZero<usize>>) -> usize {
    asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}
