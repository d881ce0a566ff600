//! Predictions by id, in a temporary file once they outgrow a little memory.
//!
//! The index has an item for each run of consecutive ids, so it is tiny for a file that is in order.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use arrow_array::{Array, ArrayRef, UInt64Array, new_empty_array};
use arrow_schema::FieldRef;
use arrow_select::concat::concat;
use arrow_select::take::take;
use tempfile::SpooledTempFile;

use crate::error::Error;
use crate::grid::Grid;

const MAX_MEMORY_BYTES: usize = 8 << 20;
/// A run is read whole, so it ends once it is this long.
const RUN_BYTES: u64 = 64 << 10;
const SPOOL_NAME: &str = "a temporary file";

/// Each prediction is stored as its form, the length of its content, and that content.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Directions,
    Path,
    Mask,
    Malformed,
}

impl Form {
    /// Writes the content of a mask.
    pub fn mask(mask: &Grid, content: &mut Vec<u8>) -> Self {
        content.extend(bytemuck::bytes_of(&[mask.rows(), mask.cols()]));
        content.extend(bytemuck::cast_slice::<_, u8>(mask.words()));
        Self::Mask
    }
}

/// A prediction, as its file gives it.
pub(crate) enum Entry<'a> {
    Directions(&'a [u8]),
    Path(&'a [u8]),
    Mask(&'a Grid),
    /// A value that is no path or mask, with what one would be.
    Malformed(&'static str),
}

struct Run {
    ids: Range<u64>,
    bytes: Range<u64>,
    /// The place in the file of the first prediction.
    first_row: u64,
}

pub(super) struct Writer {
    name: String,
    spool: BufWriter<SpooledTempFile>,
    runs: Vec<Run>,
    /// How many predictions there are with an id, and how many without.
    counts: [u64; 2],
    kept_fields: Vec<FieldRef>,
    /// The parts of each kept column.
    kept: Vec<Vec<ArrayRef>>,
}

impl Writer {
    pub fn new(name: &str, kept_fields: &[FieldRef]) -> Self {
        let spool = BufWriter::with_capacity(RUN_BYTES as usize, SpooledTempFile::new(MAX_MEMORY_BYTES));
        let kept = kept_fields.iter().map(|field| vec![new_empty_array(field.data_type())]).collect();
        Self { name: name.into(), spool, runs: Vec::new(), counts: [0; 2], kept_fields: kept_fields.into(), kept }
    }

    /// Adds the kept columns of the predictions that have been added since the last call.
    pub fn keep(&mut self, columns: Vec<ArrayRef>) {
        self.kept.iter_mut().zip(columns).for_each(|(parts, part)| parts.push(part));
    }

    /// Adds a prediction. Those without an id are for the mazes in turn.
    pub fn push(&mut self, id: Option<u64>, form: Form, content: &[u8]) -> Result<(), Error> {
        let (start, first_row) = (self.runs.last().map_or(0, |run| run.bytes.end), self.counts.iter().sum());
        let mut end = start;
        for part in [&[form as u8][..], &content.len().to_ne_bytes(), content] {
            self.spool.write_all(part).map_err(Error::io(SPOOL_NAME))?;
            end += part.len() as u64;
        }
        self.counts[usize::from(id.is_none())] += 1;
        let id = id.unwrap_or_else(|| self.counts[1] - 1);
        match self.runs.last_mut() {
            Some(run) if run.ids.end == id && start - run.bytes.start < RUN_BYTES => {
                (run.ids.end, run.bytes.end) = (id + 1, end);
            }
            _ => self.runs.push(Run { ids: id..id + 1, bytes: start..end, first_row }),
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Store, Error> {
        let Self { name, spool, mut runs, counts, kept_fields, kept } = self;
        if !counts.contains(&0) {
            return Err(Error::unusable(name, "only some predictions have an id; give one to each"));
        }
        runs.sort_unstable_by_key(|run| run.ids.start);
        if let Some([_, second]) = runs.array_windows().find(|[first, second]| second.ids.start < first.ids.end) {
            let id = second.ids.start;
            return Err(Error::unusable(name, format!("id {id} appears twice; give one prediction for each maze")));
        }
        let spool = spool.into_inner().map_err(|failure| Error::io(SPOOL_NAME)(failure.into_error()))?;
        let join = |parts: Vec<ArrayRef>| concat(&Vec::from_iter(parts.iter().map(|part| part as &dyn Array)));
        let kept = kept.into_iter().map(join).collect::<Result<_, _>>();
        let kept = kept.map_err(|error| Error::unusable(&name, format!("a kept column is too large: {error}")))?;
        Ok(Store { name, spool: Mutex::new(spool), runs, has_ids: counts[1] == 0, kept_fields, kept })
    }
}

pub(crate) struct Store {
    name: String,
    spool: Mutex<SpooledTempFile>,
    runs: Vec<Run>,
    has_ids: bool,
    kept_fields: Vec<FieldRef>,
    kept: Vec<ArrayRef>,
}

/// One thread's place in a [`Store`].
#[derive(Default)]
pub(crate) struct Lookup {
    run: Vec<u8>,
    /// The ids in `run` from `at` on.
    ids: Range<u64>,
    at: usize,
    mask: Grid,
}

impl Store {
    /// The prediction for maze `id`. This is quickest when ids ascend.
    pub fn get<'a>(&self, id: u64, lookup: &'a mut Lookup) -> Result<Option<Entry<'a>>, Error> {
        if !lookup.ids.contains(&id) {
            let Some(run) = self.run_of(id) else { return Ok(None) };
            self.load(run, lookup).map_err(Error::io(SPOOL_NAME))?;
        }
        let (mut form, mut content) = (0, &[][..]);
        for _ in lookup.ids.start..=id {
            let (length, rest) = lookup.run[lookup.at + 1..].split_first_chunk().expect("a run is whole");
            (form, content) = (lookup.run[lookup.at], &rest[..usize::from_ne_bytes(*length)]);
            lookup.at += 1 + length.len() + content.len();
        }
        lookup.ids.start = id + 1;
        Ok(Some(match [Form::Directions, Form::Path, Form::Mask, Form::Malformed][usize::from(form)] {
            Form::Directions => Entry::Directions(content),
            Form::Path => Entry::Path(content),
            Form::Malformed => Entry::Malformed("a path is a list of [row,col], and a mask is rows of 0 and 1"),
            Form::Mask => {
                let (size, words) = content.split_at(size_of::<[u32; 2]>());
                let [rows, cols] = bytemuck::pod_read_unaligned::<[u32; 2]>(size).map(u64::from);
                bytemuck::cast_slice_mut(lookup.mask.reshape(rows, cols).expect("it was a grid"))
                    .copy_from_slice(words);
                Entry::Mask(&lookup.mask)
            }
        }))
    }

    /// The columns that are [kept](Self::kept).
    pub fn kept_fields(&self) -> &[FieldRef] {
        &self.kept_fields
    }

    /// The kept columns for the mazes `ids`, with nulls where there is no prediction.
    pub fn kept(&self, ids: Range<u64>) -> Vec<ArrayRef> {
        if self.kept.is_empty() {
            return Vec::new();
        }
        let rows: UInt64Array = ids.map(|id| self.run_of(id).map(|run| run.first_row + id - run.ids.start)).collect();
        self.kept.iter().map(|column| take(column, &rows, None).expect("no row is taken twice, so it fits")).collect()
    }

    fn run_of(&self, id: u64) -> Option<&Run> {
        self.runs.get(self.runs.partition_point(|run| run.ids.end <= id)).filter(|run| run.ids.contains(&id))
    }

    fn load(&self, run: &Run, lookup: &mut Lookup) -> io::Result<()> {
        lookup.run.resize((run.bytes.end - run.bytes.start) as usize, 0);
        (lookup.ids, lookup.at) = (run.ids.clone(), 0);
        let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        spool.seek(SeekFrom::Start(run.bytes.start))?;
        spool.read_exact(&mut lookup.run)
    }

    /// Fails unless the predictions can be meant for this many mazes. If they are not, every verdict is in doubt.
    pub fn check_fit(&self, mazes: u64) -> Result<(), Error> {
        let end = self.runs.last().map_or(0, |run| run.ids.end);
        let cause = match self.has_ids {
            true if end > mazes => {
                format!("id {} has no maze; ids count from 0, and the mazes number {mazes}", end - 1)
            }
            false if end != mazes => format!("without ids there must be one prediction a maze, not {end} for {mazes}"),
            _ => return Ok(()),
        };
        Err(Error::unusable(&self.name, cause))
    }
}
