//! The mazes of one job, and the parallel step that labels and encodes them.

use std::sync::{Mutex, PoisonError};

use crate::dataset::{Columns, Labeller, Sample, Samples, Schema};
use crate::error::Error;
use crate::search::{Rules, Solver};
use crate::write::dataset::{Encoded, Format};

/// A job has about this many cells: enough to hide its overhead, and few enough to stay in a core's cache.
pub(super) const JOB_CELLS: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Batch {
    pub samples: Samples,
    /// About how much memory the batch takes once it is encoded. Counting that from the start keeps small batches from
    /// piling up behind a slow one, and then all growing at once.
    pub bytes: usize,
    /// One for each split.
    parts: Vec<(Columns, Encoded)>,
}

impl Batch {
    /// The splits that have mazes in this batch.
    pub fn parts(&self) -> impl Iterator<Item = &(Columns, Encoded)> {
        self.parts.iter().filter(|(columns, _)| self.samples.iter().any(|sample| sample.split == columns.split()))
    }
}

pub(super) struct Encoder<'a> {
    schema: &'a Schema,
    /// Without one, only the columns are made.
    format: Option<Format>,
    rules: Rules,
    splits: usize,
    idle: Mutex<Vec<Labeller>>,
}

impl<'a> Encoder<'a> {
    pub fn new(schema: &'a Schema, format: Option<Format>, rules: Rules, splits: usize) -> Self {
        Self { schema, format, rules, splits, idle: Mutex::default() }
    }

    /// Sets [`Batch::bytes`].
    pub fn weigh(&self, batch: &mut Batch) {
        const BYTES_PER_SAMPLE: usize = 1024;
        const BYTES_PER_ARRAY_CELL: usize = 4;
        let schema = self.schema;
        let cells = |sample: &Sample| if schema.is_padded { schema.frame_area() } else { sample.maze.grid.area() };
        let bytes = |sample| BYTES_PER_SAMPLE + cells(sample) * BYTES_PER_ARRAY_CELL * (1 + schema.labels.len());
        // Even an empty batch keeps the memory of its last use.
        batch.bytes = batch.samples.iter().map(bytes).sum::<usize>().max(JOB_CELLS);
    }

    pub fn encode(&self, Batch { samples, parts, .. }: &mut Batch) -> Result<(), Error> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut labeller = idle().pop().unwrap_or_else(|| Labeller::new(Solver::new(self.rules)));
        parts.extend((parts.len()..self.splits).map(|split| (Columns::new(self.schema, split), Encoded::default())));
        for (split, (columns, encoded)) in parts.iter_mut().enumerate() {
            let own = || samples.iter().filter(move |sample| sample.split == split);
            columns.clear();
            if !self.format.is_some_and(Format::is_bare) {
                own().for_each(|sample| labeller.push(self.schema, sample, columns));
            }
            if let Some(format) = self.format.filter(|_| own().next().is_some()) {
                format.encode(self.schema, self.rules, own(), columns, encoded).map_err(Error::io("the output"))?;
            }
        }
        idle().push(labeller);
        Ok(())
    }
}
