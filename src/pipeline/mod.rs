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

pub use batch::Batch;
pub use questions::Questions;
pub use shard::Shard;
pub use shard_jobs::count;
pub use solve::*;
pub use summary::Summary;

use crate::threads::thread_count;
