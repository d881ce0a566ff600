//! How many threads a run has, and the pool that holds them.

use std::num::NonZero;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Error;

/// The threads to use: as many as were asked for, or else one for each core.
pub(crate) fn thread_count(asked: Option<NonZero<usize>>) -> usize {
    asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

/// A pool for one run. Unlike rayon's global one, it also works in a process that was forked.
pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool, Error> {
    Ok(ThreadPoolBuilder::new().num_threads(threads).build()?)
}
