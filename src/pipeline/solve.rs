//! Solving files of mazes.

use std::path::Path;

use super::batch::{Batch, Plan, Tally};
use super::count::count_mazes;
use super::progress::InputProgress;
use super::run_type::run_type;
use super::solving::Solving;
use super::{Shard, SolveOptions, Summary};
use crate::context::Context;
use crate::error::Error;
use crate::read::{Input, Portion, ReadOptions};
use crate::stream;
use crate::table::RecordBatch;

/// Solves every maze of `inputs`, and hands the results to `emit` in order, with the summary so far.
///
/// `emit` is called at least once. To write the results to a file, use [`Questions::write`](super::Questions::write).
///
/// ```
/// use mazemill::pipeline::{self, SolveOptions};
///
/// let mut rows = 0;
/// let summary = pipeline::solve(&["data/sample.txt"], &SolveOptions::default(), |table, _so_far| {
///     rows += table.num_rows();
///     Ok(())
/// })?;
/// assert_eq!((rows, summary.found, summary.unreachable), (3, 2, 1));
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn solve(
    inputs: &[impl AsRef<Path> + Sync],
    options: &SolveOptions,
    mut emit: impl FnMut(&RecordBatch, &Summary) -> Result<(), Error> + Send,
) -> Result<Summary, Error> {
    solve_mazes(inputs, &options.read, Plan::new(options, None)?, |batch, summary| emit(batch.table(), summary))
}

pub(super) fn solve_mazes(
    inputs: &[impl AsRef<Path> + Sync],
    read: &ReadOptions,
    plan: Plan,
    emit: impl FnMut(&Batch, &Summary) -> Result<(), Error> + Send,
) -> Result<Summary, Error> {
    let options = plan.options;
    let (context, shard) = (&context_for(inputs, &options.context), options.shard.unwrap_or(Shard::WHOLE));
    // A grid with no ends asks nothing, so it is an invalid record.
    let read = ReadOptions { grids_only: false, ..read.clone() };
    let first_id = match options.first_id {
        Some(id) => id,
        None if shard.index() == 0 => 0,
        None => count_mazes(Input::of(inputs, &read, Portion::Before(shard))?, context)?,
    };
    let mut input = Input::of(inputs, &read, Portion::Of(shard))?;
    let kept = input.kept_fields().to_vec();
    let plan = plan.with_type(run_type(inputs, &read, options.rules.moves, shard == Shard::WHOLE));
    let plan = plan.in_units(read.units)?;
    let mut tally = Tally::new(first_id, InputProgress::of(inputs, shard));
    tally.run(context, &Solving(plan.keeping(&kept)?), || input.next_job(), emit)?;
    Ok(tally.summary)
}

/// Starting a thread takes longer than solving one small file.
fn context_for(inputs: &[impl AsRef<Path>], context: &Context) -> Context {
    const SMALL_FILE_BYTES: u64 = 4096;
    match inputs {
        [only] if stream::file_size(only.as_ref()).is_some_and(|bytes| bytes <= SMALL_FILE_BYTES) => {
            context.for_jobs(1)
        }
        _ => context.clone(),
    }
}
