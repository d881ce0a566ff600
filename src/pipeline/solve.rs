//! Solving files of mazes.

use std::path::Path;

use super::batch::{Batch, Tally};
use super::shard_jobs::Jobs;
use super::solving::Solving;
use super::{Shard, Summary};
use crate::context::Context;
use crate::error::Error;
use crate::read::ReadOptions;
use crate::search::Rules;
use crate::stream;
use crate::write::{Column, ResultsCsv};

/// How to solve whole inputs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The moves, and the order that settles ties.
    pub rules: Rules,
    /// How to read the inputs.
    pub read: ReadOptions,
    /// What to compute.
    pub columns: Vec<Column>,
    /// Whether to write each batch's [`Batch::csv`].
    pub csv: bool,
    /// Whether to compare answers with the distances that the inputs state.
    pub check: bool,
    /// The part of the run to do, if not all of it.
    pub shard: Option<Shard>,
    /// The id of the first row. If it is given, a shard is solved without reading the records before it.
    pub first_id: Option<u64>,
    /// The threads, the progress and the way to stop.
    pub context: Context,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            read: ReadOptions::default(),
            columns: vec![Column::Id, Column::Distance, Column::Status],
            csv: true,
            check: false,
            shard: None,
            first_id: None,
            context: Context::default(),
        }
    }
}

impl SolveOptions {
    pub(super) fn csv_writer(&self) -> Option<ResultsCsv> {
        self.csv.then(|| ResultsCsv::new(&self.columns, self.rules.moves))
    }
}

/// Solves every maze of `inputs`, and hands the results to `emit` in order, with the summary so far.
///
/// ```
/// use mazemill::pipeline::{self, SolveOptions};
///
/// let mut csv = Vec::new();
/// let summary = pipeline::solve(&["data/sample.txt"], &SolveOptions::default(), |batch, _| {
///     csv.extend(&batch.csv);
///     Ok(())
/// })?;
/// assert!(csv.starts_with(b"id,distance,status\n0,7,found\n") && summary.is_clean());
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn solve(
    inputs: &[impl AsRef<Path> + Sync],
    options: &SolveOptions,
    emit: impl FnMut(&Batch, &Summary) -> Result<(), Error> + Send,
) -> Result<Summary, Error> {
    let (context, shard) = (&context_for(inputs, &options.context), options.shard.unwrap_or(Shard::WHOLE));
    let read = ReadOptions { drawings: true, ..options.read.clone() };
    let first_id = match options.first_id {
        Some(id) => id,
        None if shard.index() == 0 => 0,
        None => Jobs::before(inputs, &read, shard)?.count(context)?,
    };
    let mut jobs = Jobs::of(inputs, &read, shard)?;
    let work = Solving::new(options);
    let mut tally = Tally::starting_at(first_id);
    tally.run(context, &work, || jobs.next(), emit)?;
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
