//! The public face of reading mazes: an input, which is cut into jobs.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use arrow_schema::FieldRef;

use super::detect::MazeOpener;
use super::job::Job;
use super::table::{MAZES, PROMPTS};
use crate::error::Error;
use crate::grid::Record;
use crate::read::fault::Fault;
use crate::read::options::ReadOptions;
use crate::read::source::{self, JobSize, Jobs, Portion};
use crate::read::table::RecordKind;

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
