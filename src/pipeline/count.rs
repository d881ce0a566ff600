//! Counting records, which gives a shard the id of its first.

use std::path::Path;

use super::in_order::in_order;
use crate::context::Context;
use crate::error::Error;
use crate::read::{Input, Portion, ReadOptions, Shard};

/// Counts the records of one shard of `inputs`, invalid ones included.
///
/// The counts of the shards before a shard add up to its [`first_id`](super::SolveOptions::first_id).
///
/// ```
/// use mazemill::Context;
/// use mazemill::pipeline::{self, Shard};
/// use mazemill::read::ReadOptions;
///
/// let read = ReadOptions::default();
/// let count = |index| pipeline::count(&["data/sample.txt"], &read, Shard::new(index, 2).unwrap(), &Context::new());
/// assert_eq!(count(0)? + count(1)?, 3);
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn count(
    inputs: &[impl AsRef<Path> + Sync],
    options: &ReadOptions,
    shard: Shard,
    context: &Context,
) -> Result<u64, Error> {
    count_mazes(Input::of(inputs, options, Portion::Of(shard))?, context)
}

pub(super) fn count_mazes(mut input: Input, context: &Context) -> Result<u64, Error> {
    count_jobs(
        context,
        |stated| input.next_uncounted(stated),
        |job| {
            let count = job.count();
            job.check_intact().map(|()| count)
        },
    )
}

/// Counts jobs in parallel. `next_job` adds the records whose number a file states to its argument.
pub(super) fn count_jobs<J>(
    context: &Context,
    mut next_job: impl FnMut(&mut u64) -> Result<Option<J>, Error> + Send,
    count: impl Fn(J) -> Result<u64, Error> + Sync,
) -> Result<u64, Error> {
    let (mut stated, mut counted) = (0, 0);
    let add = |count: u64| {
        counted += count;
        Ok(())
    };
    in_order(context, || next_job(&mut stated), || (), |(), job| count(job), add)?;
    Ok(stated + counted)
}
