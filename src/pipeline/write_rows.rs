//! Writing a table whose rows are worked out a range at a time, so that it need not fit in memory.

use std::ops::{ControlFlow, Range};

use super::ordered::{self, Work};
use crate::context::{Context, Progress, Unit};
use crate::error::Error;
use crate::table::RecordBatch;
use crate::write::{Encoded, OutputFormat, TableWriter};

/// Makes a table for each `per_job` of `items` on the context's threads, and writes them in order. With no items it
/// writes one table with no rows, so that the columns are known.
pub(super) fn write_rows(
    items: Range<usize>,
    (per_job, unit): (usize, Unit),
    table_of: impl Fn(Range<usize>) -> Result<RecordBatch, Error> + Sync,
    writer: &mut TableWriter,
    context: &Context,
) -> Result<(), Error> {
    let (Range { start, end }, total) = (items.clone(), Some(items.len() as u64));
    let mut jobs = (start..end.max(start + 1)).step_by(per_job).map(|first| first..end.min(first + per_job));
    let (context, work) = (&context.for_jobs(jobs.len()), Encoding(table_of, writer.format()));
    ordered::run(
        context,
        &work,
        || Ok(jobs.next()),
        |_| {},
        |batch| {
            writer.append(&batch.encoded)?;
            context.report(Progress { done: (batch.end - start) as u64, total, unit }).map(ControlFlow::Continue)
        },
    )
}

struct Encoding<F>(F, OutputFormat);

#[derive(Default)]
struct EncodedRows {
    encoded: Encoded,
    /// The item after the last.
    end: usize,
    bytes: usize,
}

impl<F: Fn(Range<usize>) -> Result<RecordBatch, Error> + Sync> Work for Encoding<F> {
    type Job = Range<usize>;
    type Batch = EncodedRows;
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), items: Range<usize>, batch: &mut EncodedRows) -> Result<(), Error> {
        let (end, table) = (items.end, self.0(items)?);
        self.1.encode(&table, &mut batch.encoded)?;
        (batch.end, batch.bytes) = (end, table.get_array_memory_size() + batch.encoded.len());
        Ok(())
    }

    fn bytes(batch: &EncodedRows) -> usize {
        batch.bytes
    }
}
