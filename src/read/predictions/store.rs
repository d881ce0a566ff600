//! Predictions by id, in a temporary file once they outgrow a little memory.
//!
//! The index has an item for each run of ids that repeat or count up, so it is tiny for a file that is in order, or in
//! order for each sample.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use arrow_array::{Array, ArrayRef, new_empty_array};
use arrow_schema::FieldRef;
use arrow_select::concat::concat;
use bytemuck::{Pod, Zeroable};
use tempfile::SpooledTempFile;

use super::entry::Form;
use crate::error::Error;

const MAX_MEMORY_BYTES: usize = 8 << 20;
/// A run is read whole, so it ends once it is this long.
const RUN_BYTES: u64 = 64 << 10;
const SPOOL_NAME: &str = "a temporary file";

/// What comes before the content of each prediction.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    id: u64,
    sample: u64,
    length: usize,
    form: u8,
}

/// A prediction that has been [loaded](Store::load).
pub(crate) struct Item {
    pub id: u64,
    pub sample: u64,
    /// Its place in the file.
    pub row: u64,
    pub(super) form: Form,
    pub(super) content: Range<usize>,
}

struct Run {
    ids: Range<u64>,
    bytes: Range<u64>,
    /// The place in the file of the first prediction.
    first_row: u64,
    /// The end of the ids in this run and in all that sort before it.
    reach: u64,
}

/// What a file of predictions turned out to hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
    /// How many predictions there are with an id, and how many without.
    counts: [u64; 2],
    has_samples: bool,
    /// Whether some maze has several predictions.
    pub has_repeats: bool,
    pub has_cells: bool,
    pub has_text: bool,
    pub has_actions: bool,
    /// Whether some row has text, and another form that counts in its place.
    pub has_unused_text: bool,
}

pub(super) struct Writer {
    name: String,
    spool: BufWriter<SpooledTempFile>,
    runs: Vec<Run>,
    pub contents: Contents,
    kept_fields: Vec<FieldRef>,
    /// The parts of each kept column.
    kept: Vec<Vec<ArrayRef>>,
}

impl Writer {
    pub fn new(name: &str, kept_fields: &[FieldRef]) -> Self {
        let spool = BufWriter::with_capacity(RUN_BYTES as usize, SpooledTempFile::new(MAX_MEMORY_BYTES));
        let kept = kept_fields.iter().map(|field| vec![new_empty_array(field.data_type())]).collect();
        let (name, contents, kept_fields) = (name.into(), Contents::default(), kept_fields.into());
        Self { name, spool, runs: Vec::new(), contents, kept_fields, kept }
    }

    /// Adds the kept columns of the predictions that have been added since the last call.
    pub fn keep(&mut self, columns: Vec<ArrayRef>) {
        self.kept.iter_mut().zip(columns).for_each(|(parts, part)| parts.push(part));
    }

    /// Adds a prediction. Those without an id are for the mazes in turn.
    pub fn push(&mut self, id: Option<u64>, sample: Option<u64>, form: Form, content: &[u8]) -> Result<(), Error> {
        let contents = &mut self.contents;
        let (start, first_row) = (self.runs.last().map_or(0, |run| run.bytes.end), contents.counts.iter().sum());
        contents.counts[usize::from(id.is_none())] += 1;
        contents.has_samples |= sample.is_some();
        contents.has_cells |= form == Form::Path;
        contents.has_text |= form == Form::Text;
        contents.has_actions |= matches!(form, Form::Actions | Form::Policy);
        let id = id.unwrap_or(first_row);
        let header = Header { id, sample: sample.unwrap_or(0), length: content.len(), form: form as u8 };
        for part in [bytemuck::bytes_of(&header), content] {
            self.spool.write_all(part).map_err(Error::io(SPOOL_NAME))?;
        }
        let end = start + (size_of::<Header>() + content.len()) as u64;
        match self.runs.last_mut() {
            Some(run) if start - run.bytes.start < RUN_BYTES && (id == run.ids.end || id + 1 == run.ids.end) => {
                if id != run.ids.end && sample.is_none() {
                    return Err(repeated(&self.name, id));
                }
                contents.has_repeats |= id != run.ids.end;
                (run.ids.end, run.bytes.end) = (id + 1, end);
            }
            _ => self.runs.push(Run { ids: id..id + 1, bytes: start..end, first_row, reach: 0 }),
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Store, Error> {
        let Self { name, spool, mut runs, mut contents, kept_fields, kept } = self;
        if !contents.counts.contains(&0) {
            return Err(Error::unusable(name, "only some predictions have an id; give one to each"));
        }
        runs.sort_unstable_by_key(|run| run.ids.start);
        let mut reach = 0;
        for run in &mut runs {
            if run.ids.start < reach && !contents.has_samples {
                return Err(repeated(&name, run.ids.start));
            }
            contents.has_repeats |= run.ids.start < reach;
            reach = reach.max(run.ids.end);
            run.reach = reach;
        }
        let spool = spool.into_inner().map_err(|failure| Error::io(SPOOL_NAME)(failure.into_error()))?;
        let join = |parts: Vec<ArrayRef>| concat(&Vec::from_iter(parts.iter().map(|part| part as &dyn Array)));
        let kept = kept.into_iter().map(join).collect::<Result<_, _>>();
        let kept = kept.map_err(|error| Error::unusable(&name, format!("a kept column is too large: {error}")))?;
        Ok(Store { name, spool: Mutex::new(spool), runs, contents, kept_fields, kept })
    }
}

fn repeated(name: &str, id: u64) -> Error {
    Error::unusable(name, format!("id {id} appears twice; give each of its predictions its own number, as `sample`"))
}

pub(crate) struct Store {
    name: String,
    spool: Mutex<SpooledTempFile>,
    runs: Vec<Run>,
    pub contents: Contents,
    pub kept_fields: Vec<FieldRef>,
    /// With a value for each [row](Item::row).
    pub kept: Vec<ArrayRef>,
}

impl Store {
    /// Fills `items` with the predictions for some ids from `first` on, by id and sample, and returns those ids.
    pub(super) fn load(&self, first: u64, bytes: &mut Vec<u8>, items: &mut Vec<Item>) -> Result<Range<u64>, Error> {
        bytes.clear();
        items.clear();
        // Where many runs hold the same ids, twice as many are read, or else each would be read again and again.
        let (mut budget, mut end) = (RUN_BYTES as usize, u64::MAX);
        let runs = &self.runs[self.runs.partition_point(|run| run.reach <= first)..];
        for run in runs.iter().filter(|run| run.ids.end > first) {
            if run.ids.start > first && bytes.len() >= budget {
                end = run.ids.start;
                break;
            }
            self.load_run(run, bytes, items).map_err(Error::io(SPOOL_NAME))?;
            budget = if run.ids.start <= first { budget.max(2 * bytes.len()) } else { budget };
        }
        items.retain(|item| (first..end).contains(&item.id));
        items.sort_unstable_by_key(|item| (item.id, item.sample));
        match items.array_windows().find(|[one, next]| (one.id, one.sample) == (next.id, next.sample)) {
            Some([item, _]) => Err(repeated(&self.name, item.id)),
            None => Ok(first..end),
        }
    }

    fn load_run(&self, run: &Run, bytes: &mut Vec<u8>, items: &mut Vec<Item>) -> io::Result<()> {
        let (mut at, mut row) = (bytes.len(), run.first_row);
        bytes.resize(at + (run.bytes.end - run.bytes.start) as usize, 0);
        let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        spool.seek(SeekFrom::Start(run.bytes.start))?;
        spool.read_exact(&mut bytes[at..])?;
        drop(spool);
        while at < bytes.len() {
            let start = at + size_of::<Header>();
            let Header { id, sample, length, form } = bytemuck::pod_read_unaligned(&bytes[at..start]);
            items.push(Item { id, sample, row, form: Form::ALL[usize::from(form)], content: start..start + length });
            (at, row) = (start + length, row + 1);
        }
        Ok(())
    }

    /// How many predictions a maze has on average, or 1 if that is more.
    pub fn samples_per_maze(&self) -> u64 {
        self.contents.counts[0].checked_div(self.id_end()).unwrap_or(0).max(1)
    }

    fn id_end(&self) -> u64 {
        self.runs.last().map_or(0, |run| run.reach)
    }

    /// Fails unless the predictions can be meant for this many mazes. If they are not, every verdict is in doubt.
    pub fn check_fit(&self, mazes: u64) -> Result<(), Error> {
        let (end, has_ids) = (self.id_end(), self.contents.counts[1] == 0);
        let cause = match has_ids {
            true if end > mazes => {
                format!("id {} has no maze; ids count from 0, and the mazes number {mazes}", end - 1)
            }
            false if end != mazes => format!("without ids there must be one prediction a maze, not {end} for {mazes}"),
            _ => return Ok(()),
        };
        Err(Error::unusable(&self.name, cause))
    }
}
