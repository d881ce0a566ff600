//! Counting records, which gives a shard the id of its first.

use std::ops::ControlFlow;
use std::path::Path;

use super::ordered::{self, Work};
use crate::context::Context;
use crate::error::Error;
use crate::read::{Input, ReadOptions, Shard, Share};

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
    let options = ReadOptions { drawings: true, ..options.clone() };
    count_mazes(Input::of(inputs, &options, Share::Of(shard), &[])?, context)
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
    count: fn(J) -> Result<u64, Error>,
) -> Result<u64, Error> {
    let (mut stated, mut counted) = (0, 0);
    let add = |count: &mut u64| {
        counted += *count;
        Ok(ControlFlow::Continue(()))
    };
    ordered::run(context, &Counting(count), || next_job(&mut stated), |_| {}, add)?;
    Ok(stated + counted)
}

struct Counting<J>(fn(J) -> Result<u64, Error>);

impl<J> Work for Counting<J> {
    type Job = J;
    type Batch = u64;
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), job: J, count: &mut u64) -> Result<(), Error> {
        *count = self.0(job)?;
        Ok(())
    }

    fn bytes(_: &u64) -> usize {
        0
    }
}
