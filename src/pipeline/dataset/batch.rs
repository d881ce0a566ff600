//! The mazes of one job, and the parallel step that labels and encodes them.

use std::sync::{Mutex, PoisonError};

use crate::dataset::{Labeller, Sample, Samples, Schema};
use crate::error::Error;
use crate::search::Rules;
use crate::table::{Mazes, RecordBatch, Recycler};
use crate::write::dataset::Output;
use crate::write::{Encoded, MazeFormat, OutputFormat};

/// A job has about this many cells: enough to hide its overhead, and few enough to stay in a core's cache.
pub(super) const JOB_CELLS: usize = 256 << 10;
const BYTES_PER_ARRAY_CELL: usize = 4;

/// The cells of a job, which are fewer where a layout takes much memory for each.
pub(super) fn job_cells(schema: &Schema) -> usize {
    JOB_CELLS / (1 + schema.layout_bytes / (4 * BYTES_PER_ARRAY_CELL))
}

#[derive(Default)]
pub(super) struct MazeBatch {
    pub samples: Samples,
    /// About how much memory the batch takes once it is encoded. Counting that from the start keeps small batches from
    /// piling up behind a slow one, and then all growing at once.
    pub bytes: usize,
    /// One for each split.
    parts: Vec<SplitRows>,
}

/// The mazes of a batch that are in one split.
#[derive(Default)]
pub(super) struct SplitRows {
    /// A table for each file that they go to, or one of their own if they are not to be written.
    pub tables: Vec<RecordBatch>,
    pub encoded: Vec<Encoded>,
    memory: Recycler,
}

impl MazeBatch {
    /// The splits that have mazes in this batch.
    pub fn splits(&self) -> impl Iterator<Item = (usize, &SplitRows)> {
        self.parts.iter().enumerate().filter(|(_, rows)| !rows.tables.is_empty())
    }

    pub fn write(&self, output: &mut Output) -> Result<(), Error> {
        output.check()?;
        self.splits().try_for_each(|(split, rows)| output.append(split, &rows.tables, &rows.encoded))
    }
}

pub(super) struct Encoder<'a> {
    pub schema: &'a Schema,
    format: &'a dyn MazeFormat,
    /// The format of each file of a split, unless the mazes stay in memory.
    pub files: Option<Vec<OutputFormat>>,
    rules: Rules,
    splits: usize,
    idle: Mutex<Vec<Labeller>>,
}

impl<'a> Encoder<'a> {
    pub fn new(
        schema: &'a Schema,
        format: &'a dyn MazeFormat,
        files: Option<Vec<OutputFormat>>,
        rules: Rules,
        splits: usize,
    ) -> Self {
        Self { schema, format, files, rules, splits, idle: Mutex::default() }
    }

    /// Sets [`MazeBatch::bytes`].
    pub fn weigh(&self, batch: &mut MazeBatch) {
        const BYTES_PER_SAMPLE: usize = 1024;
        let schema = self.schema;
        let cells = |sample: &Sample| schema.frame_of(sample).iter().map(|&side| side as usize).product::<usize>();
        let array_bytes = BYTES_PER_ARRAY_CELL * if schema.costs.is_some() { 2 } else { 1 };
        let bytes_per_cell = array_bytes * (1 + schema.labels.len()) + schema.layout_bytes;
        let bytes = |sample| BYTES_PER_SAMPLE + cells(sample) * bytes_per_cell;
        // Even an empty batch keeps the memory of its last use.
        batch.bytes = batch.samples.iter().map(bytes).sum::<usize>().max(JOB_CELLS);
    }

    pub fn encode(&self, MazeBatch { samples, parts, .. }: &mut MazeBatch) -> Result<(), Error> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut labeller = idle().pop().unwrap_or_else(|| Labeller::new(self.rules));
        parts.resize_with(self.splits, SplitRows::default);
        for (split, SplitRows { tables, encoded, memory }) in parts.iter_mut().enumerate() {
            tables.clear();
            encoded.iter_mut().for_each(Encoded::clear);
            memory.forget_kept();
            let samples = &Vec::from_iter(samples.iter().filter(|sample| sample.split == split));
            let mut mazes = Mazes { schema: self.schema, samples, split, labeller: &mut labeller, memory };
            match &self.files {
                _ if samples.is_empty() => {}
                None => tables.push(self.format.in_memory(&mut mazes)?),
                Some(formats) => {
                    *tables = self.format.tables(&mut mazes)?;
                    encoded.resize_with(tables.len().min(formats.len()), Encoded::default);
                    for ((table, format), out) in tables.iter().zip(formats).zip(encoded) {
                        format.encode(table, out)?;
                    }
                }
            }
        }
        idle().push(labeller);
        Ok(())
    }
}
