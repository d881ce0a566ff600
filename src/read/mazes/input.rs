//! The public face of reading mazes: inputs, their jobs, and the records of those.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::FieldRef;

use super::detect::{Content, MazeOpener};
use super::table::{MAZES, PROMPTS, TableMazes};
use crate::error::{Cause, Error, Problem};
use crate::grid::{CostKind, CostRule, Point, Record};
use crate::read::ends;
use crate::read::fault::Fault;
use crate::read::format::Format;
use crate::read::options::ReadOptions;
use crate::read::pack::Draft;
use crate::read::source::{self, JobSize, Jobs, Portion};
use crate::read::table::{Key, RecordKind, Value};

/// A file, a folder of parts or a stream of mazes.
///
/// To read it on one thread, iterate over it:
///
/// ```
/// use mazemill::read::{Input, ReadOptions};
///
/// let mut rows = Vec::new();
/// for record in Input::from_reader("example", &b"S.T\n\nS#\n.T\n"[..], &ReadOptions::default())? {
///     rows.push(record?.maze.grid.rows());
/// }
/// assert_eq!(rows, [1, 2]);
/// # Ok::<(), mazemill::Error>(())
/// ```
///
/// To read it in parallel, and with no allocation for each maze, hand its [jobs](Self::next_job) to threads.
pub struct Input {
    jobs: Jobs<MazeOpener>,
    max_job_bytes: usize,
    options: Arc<ReadOptions>,
}

impl Input {
    /// Opens a file or a folder of parts, and tells the format from the content. `-` is standard input.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        let jobs = Jobs::of(&[path], Portion::ALL, MazeOpener::new(&MAZES, options)?, options.job_bytes)?;
        Ok(Self::new(jobs.open_first()?, options))
    }

    /// Reads a stream, which messages will call `name`.
    pub fn from_reader(name: &str, reader: impl Read + Send + 'static, options: &ReadOptions) -> Result<Self, Error> {
        Ok(Self::new(Jobs::of_reader(name, reader, MazeOpener::new(&MAZES, options)?, options.job_bytes)?, options))
    }

    /// A portion of the mazes in `paths`, which are files or folders.
    pub(crate) fn of(paths: &[impl AsRef<Path>], options: &ReadOptions, portion: Portion) -> Result<Self, Error> {
        Self::of_kind(&MAZES, paths, options, portion)
    }

    /// The mazes at `path`, whose records also have the [rules](Records::prompt_rules) of their prompts.
    pub(crate) fn of_prompts(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        Self::of_kind(&PROMPTS, &[path], options, Portion::ALL)
    }

    fn of_kind(
        kind: &'static RecordKind,
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
        portion: Portion,
    ) -> Result<Self, Error> {
        let jobs = Jobs::of(paths, portion, MazeOpener::new(kind, options)?, options.job_bytes)?;
        Ok(Self::new(if options.keep.is_empty() { jobs } else { jobs.open_first()? }, options))
    }

    fn new(jobs: Jobs<MazeOpener>, options: &ReadOptions) -> Self {
        Self { jobs, max_job_bytes: usize::MAX, options: Arc::new(options.clone()) }
    }

    /// The next run of whole records, or nothing at the end of the input.
    pub fn next_job(&mut self) -> Result<Option<Job>, Error> {
        let job = self.jobs.next(|suited| JobSize::Bytes(suited.min(self.max_job_bytes)))?;
        Ok(job.map(|job| Job { job, options: Arc::clone(&self.options) }))
    }

    /// The next job that must be read to be counted. Records whose number a file states are added to `count`.
    pub(crate) fn next_uncounted(&mut self, count: &mut u64) -> Result<Option<Job>, Error> {
        Ok(self.jobs.next_uncounted(count)?.map(|job| Job { job, options: Arc::clone(&self.options) }))
    }

    /// Whether a shard can start anywhere in the first file, without unpacking all that comes before.
    pub fn is_seekable(&self) -> bool {
        self.jobs.extent().is_some()
    }

    /// The columns that every job [keeps](Job::kept).
    pub(crate) fn kept_fields(&self) -> &[FieldRef] {
        self.jobs.opener.0.kept_fields()
    }

    /// Cuts jobs at no more than this many [`Job::input_bytes`].
    pub(crate) fn limit_jobs(&mut self, input_bytes: u64) {
        self.max_job_bytes = input_bytes.max(1) as usize;
    }

    /// Reads a file that holds one maze, which need have no ends.
    pub fn read_map(path: &Path, options: &ReadOptions) -> Result<Record, Error> {
        let mut records = Self::open(path, &ReadOptions { grids_only: true, ..options.clone() })?.into_iter();
        match (records.next().transpose()?, records.next()) {
            (Some(record), None) => Ok(record),
            (_, Some(Err(error))) => Err(error),
            (first, _) => {
                let has = if first.is_some() { "several" } else { "none" };
                Err(Error::unusable(source::name_of(path), format!("a map is one grid, but this has {has}")))
            }
        }
    }

    /// Every record, read on this thread. The first that is invalid is an error.
    pub fn read_all(self) -> Result<Vec<Record>, Error> {
        self.into_iter().collect()
    }
}

impl IntoIterator for Input {
    type Item = Result<Record, Error>;
    type IntoIter = IntoRecords;

    fn into_iter(self) -> IntoRecords {
        IntoRecords { input: Some(self), job: None, records: Vec::new().into_iter() }
    }
}

/// The records of an [`Input`], in order. An invalid one is an [`Error::Invalid`], and the rest follow it. Any other
/// error is the last item.
pub struct IntoRecords {
    input: Option<Input>,
    job: Option<Job>,
    /// What is left of `job`.
    records: std::vec::IntoIter<Result<Record, Fault>>,
}

impl IntoRecords {
    fn read_job(&mut self, mut input: Input) -> Result<(), Error> {
        let Some(job) = input.next_job()? else { return Ok(()) };
        let mut reader = job.records();
        let records: Vec<_> = std::iter::from_fn(|| Some(reader.read()?.cloned())).collect();
        job.check_intact()?;
        *self = Self { input: Some(input), job: Some(job), records: records.into_iter() };
        Ok(())
    }
}

impl Iterator for IntoRecords {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((record, job)) = self.records.next().zip(self.job.as_ref()) {
                return Some(record.map_err(|fault| job.explain(&fault).into()));
            }
            let input = self.input.take()?;
            if let Err(error) = self.read_job(input) {
                return Some(Err(error));
            }
        }
    }
}

/// A run of whole records from an [`Input`].
pub struct Job {
    job: source::Job<Content>,
    options: Arc<ReadOptions>,
}

impl Job {
    /// The name of the file that the job is from.
    pub fn input_name(&self) -> &str {
        self.job.input_name()
    }

    /// How many bytes of the input this job stands for.
    pub fn input_bytes(&self) -> u64 {
        self.job.piece.weight
    }

    /// What the values of the mazes mean, if they are [costs](ReadOptions::costs). It is the same for all of a file.
    pub fn cost_kind(&self) -> Option<CostKind> {
        self.kind_under(self.options.costs)
    }

    fn kind_under(&self, rule: Option<CostRule>) -> Option<CostKind> {
        let is_whole = || match &self.job.piece.content {
            Content::Grids(format) => format.has_whole_costs(),
            Content::Table(table) => table.decoder.has_whole_costs,
        };
        rule.map(|rule| CostKind { rule, is_whole: is_whole() })
    }

    /// Whether the cells are 0 and 1, and nobody has said which is open.
    pub(crate) fn assumes_one_is_open(&self) -> bool {
        let is_numeric = match &self.job.piece.content {
            Content::Grids(format) => format.is_numeric(),
            Content::Table(table) => table.decoder.is_numeric,
        };
        is_numeric && !self.options.names_zero_or_one() && self.options.costs.is_none()
    }

    /// Fails if the records that have been read may not be the file's, because it is damaged or has changed since it
    /// was opened. Call this before using what was made of them.
    pub fn check_intact(&self) -> Result<(), Error> {
        self.job.check(match &self.job.piece.content {
            Content::Grids(_) => Ok(()),
            Content::Table(table) => table.rows.check_decoded(),
        })
    }

    /// A reader of the records.
    pub fn records(&self) -> Records<'_> {
        let piece = &self.job.piece;
        let reader = match &piece.content {
            Content::Grids(format) => Reader::Grids { format: &**format, bytes: piece.text.bytes(), start: 0, at: 0 },
            Content::Table(table) => Reader::Table(TableMazes::new(table.rows.reader(piece), &table.decoder).into()),
        };
        let costs = self.kind_under(self.options.costs.or(self.options.side_bits.map(|_| CostRule::Enter)));
        Records { reader, options: &self.options, costs, draft: Draft::default() }
    }

    /// The number of records, invalid ones included. Grids of text are read to be counted.
    pub(crate) fn count(&self) -> u64 {
        let piece = &self.job.piece;
        match (&piece.rows, &piece.content) {
            (Some(rows), _) => rows.end - rows.start,
            (None, Content::Table(table)) => table.rows.reader(piece).count(),
            (None, Content::Grids(_)) => {
                let mut records = self.records();
                std::iter::from_fn(|| records.read().map(drop)).count() as u64
            }
        }
    }

    /// The kept columns, with a row for each record.
    pub(crate) fn kept(&self) -> Result<Vec<ArrayRef>, Error> {
        match &self.job.piece.content {
            Content::Grids(_) => Ok(Vec::new()),
            Content::Table(table) => table.kept(&self.job),
        }
    }

    /// Finds the line and column of a fault in one of this job's records. That may read all earlier input.
    pub fn explain(&self, fault: &Fault) -> Problem {
        self.problem_at(fault.offset, fault.cause.clone())
    }

    pub(crate) fn problem_at(&self, offset: usize, cause: Cause) -> Problem {
        self.job.problem_at(offset, cause)
    }
}

/// Reads the records of a [`Job`], each into the same buffers.
pub struct Records<'a> {
    reader: Reader<'a>,
    options: &'a ReadOptions,
    costs: Option<CostKind>,
    draft: Draft,
}

enum Reader<'a> {
    Grids { format: &'a dyn Format, bytes: &'a [u8], start: usize, at: usize },
    Table(Box<TableMazes<'a>>),
}

impl Records<'_> {
    /// The next record, or what is wrong with it, or nothing at the end of the job.
    #[inline(always)]
    pub fn read(&mut self) -> Option<Result<&Record, Fault>> {
        self.draft.clear();
        if let Some(kind) = self.costs {
            self.draft.costs.start(kind);
        }
        let read = match &mut self.reader {
            Reader::Grids { format, bytes, start, at } => {
                *at = format.skip_gap(bytes, *at);
                if *at == bytes.len() {
                    return None;
                }
                *start = *at;
                format.read(bytes, at, &mut self.draft)
            }
            Reader::Table(mazes) => mazes.read(&mut self.draft)?,
        };
        if let Err(fault) = read {
            return Some(Err(fault));
        }
        let Draft { costs, record, .. } = &mut self.draft;
        if let Some(kind) = self.costs
            && let Err(cause) = match self.options.side_bits {
                None => costs.finish(self.options.instruction_set, kind, &mut record.maze.grid),
                Some(_) if record.maze.grid.lattice().is_some() => Ok(()),
                Some(bits) => costs
                    .finish(self.options.instruction_set, kind, &mut record.maze.grid)
                    .and_then(|()| bits.decode_costs(&mut record.maze.grid).map_err(|(_, cause)| cause)),
            }
        {
            return Some(Err(cause.at(self.offset())));
        }
        let settled = ends::settle(&mut self.draft, self.options);
        Some(settled.map(|()| &self.draft.record).map_err(|cause| self.fault_of_ends(cause)))
    }

    /// An end below a maze whose floor cannot be seen may lie on a blank line, or past one.
    #[cold]
    fn fault_of_ends(&self, cause: Cause) -> Fault {
        let grid = &self.draft.record.maze.grid;
        match (&cause, &self.reader) {
            (&Cause::Outside { end, point, rows, cols }, &Reader::Grids { format, bytes, start, at })
                if format.is_of_characters()
                    && point.col < cols
                    && !grid.is_open(Point::new(point.col, point.row))
                    && !bytes[start..at].iter().any(|byte| b".0".contains(byte)) =>
            {
                Cause::other(format_args!(
                    "the {end} {point} is outside the {rows}x{cols} grid; rows count from 0, and a blank line ends a \
                     maze, so fill a row of floor with spaces"
                ))
            }
            _ => cause,
        }
        .at(self.offset())
    }

    /// The last record, which must have been valid.
    #[inline]
    pub(crate) fn last(&self) -> &Record {
        &self.draft.record
    }

    /// The text in the column `rules` of the last record, if the input is [of prompts](Input::of_prompts).
    #[inline]
    pub(crate) fn prompt_rules(&self) -> &[u8] {
        let Reader::Table(mazes) = &self.reader else { return &[] };
        if let Ok(Value::Text(rules)) = mazes.rows.last_row().get(Key::Rules) { rules } else { &[] }
    }

    /// Where in the job the last record began.
    pub fn offset(&self) -> usize {
        match &self.reader {
            Reader::Grids { start, .. } => *start,
            Reader::Table(mazes) => mazes.rows.offset(),
        }
    }
}
