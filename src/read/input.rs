use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::chunks::{Chunk, Chunks};
use super::format::{self, Draft, Format};
use super::{Fault, ReadOptions, ends};
use crate::error::{Error, Problem};
use crate::grid::{Maze, Record};

/// How much of an input is looked at to tell its format.
const HEAD_BYTES: usize = 64 << 10;
const MIN_JOB_BYTES: usize = 64 << 10;
const MAX_JOB_BYTES: usize = 4 << 20;
/// A short input is still cut into this many jobs, so that every thread gets some.
const LEAST_JOBS: usize = 48;

/// A file or stream of mazes, which hands out jobs that can be read in parallel.
///
/// ```
/// use mazemill::read::{Input, ReadOptions};
///
/// let mut input = Input::from_reader("example", &b"S.T\n\nS#\n.T\n"[..], &ReadOptions::default())?;
/// let mut rows = Vec::new();
/// while let Some(job) = input.next_job()? {
///     let mut records = job.records();
///     while let Some(record) = records.read() {
///         rows.push(record.map_err(|fault| job.explain(&fault))?.maze.grid.rows());
///     }
/// }
/// assert_eq!(rows, [1, 2]);
/// # Ok::<(), mazemill::Error>(())
/// ```
pub struct Input {
    chunks: Chunks,
    job_bytes: usize,
    reader: Arc<Reader>,
}

/// What all the jobs of one input share.
struct Reader {
    name: String,
    format: Box<dyn Format>,
    options: ReadOptions,
}

/// The name that messages give an input.
pub(crate) fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() }
}

impl Input {
    /// Opens a file, and tells its format from its content. `-` is standard input.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        let name = name_of(path);
        let chunks = Chunks::open(path).map_err(Error::io(&name))?;
        Self::new(name, chunks, options)
    }

    /// Reads a stream, which messages will call `name`.
    pub fn from_reader(name: &str, reader: impl Read + Send + 'static, options: &ReadOptions) -> Result<Self, Error> {
        Self::new(name.into(), Chunks::stream(reader), options)
    }

    fn new(name: String, mut chunks: Chunks, options: &ReadOptions) -> Result<Self, Error> {
        let head = chunks.peek(HEAD_BYTES).map_err(Error::io(&name))?;
        if head.trim_ascii_start().is_empty() && head.len() < HEAD_BYTES {
            return Err(Error::unusable(name, "the input is empty"));
        }
        let format = format::detect(&head[..head.len().min(HEAD_BYTES)], options);
        let suited =
            chunks.len().map_or(MAX_JOB_BYTES / 4, |len| (len / LEAST_JOBS).clamp(MIN_JOB_BYTES, MAX_JOB_BYTES));
        let job_bytes = options.job_bytes.unwrap_or(suited).max(1);
        Ok(Self { chunks, job_bytes, reader: Arc::new(Reader { name, format, options: options.clone() }) })
    }

    /// The next run of whole records, or nothing at the end of the input.
    pub fn next_job(&mut self) -> Result<Option<Job>, Error> {
        let chunk = self.chunks.next(self.job_bytes, |bytes, from| self.reader.format.cut(bytes, from));
        let chunk = chunk.map_err(Error::io(&self.reader.name))?;
        Ok(chunk.map(|chunk| Job { chunk, reader: Arc::clone(&self.reader) }))
    }

    /// What the [`Job::input_bytes`] of all jobs add up to, if that is known.
    pub(crate) fn extent(&self) -> Option<u64> {
        self.chunks.len().map(|len| len as u64)
    }

    /// Cuts jobs at no more than this many [`Job::input_bytes`].
    pub(crate) fn limit_jobs(&mut self, input_bytes: u64) {
        self.job_bytes = input_bytes.clamp(1, self.job_bytes as u64) as usize;
    }

    /// Every record, read on this thread. The first that is invalid is an error.
    pub fn read_all(mut self) -> Result<Vec<Record>, Error> {
        let mut all = Vec::new();
        while let Some(job) = self.next_job()? {
            let mut records = job.records();
            while let Some(record) = records.read() {
                all.push(record.map_err(|fault| job.explain(&fault))?.clone());
            }
        }
        Ok(all)
    }
}

/// A run of whole records from an [`Input`].
pub struct Job {
    chunk: Chunk,
    reader: Arc<Reader>,
}

impl Job {
    /// The name of the input.
    pub fn input_name(&self) -> &str {
        &self.reader.name
    }

    /// How many bytes of the input this job stands for.
    pub fn input_bytes(&self) -> u64 {
        self.chunk.bytes().len() as u64
    }

    /// A reader of the records.
    pub fn records(&self) -> Records<'_> {
        Records { bytes: self.chunk.bytes(), reader: &self.reader, start: 0, at: 0, draft: Draft::default() }
    }

    /// Finds the line and column of a fault in one of this job's records. That may read all earlier input.
    pub fn explain(&self, fault: &Fault) -> Problem {
        self.problem_at(fault.offset, fault.cause.to_string())
    }

    pub(crate) fn problem_at(&self, offset: usize, cause: String) -> Problem {
        let (line, column) = self.chunk.line_and_column(offset);
        Problem { place: format!("{}:{line}:{column}", self.reader.name), cause }
    }
}

/// Reads the records of a [`Job`], each into the same buffers.
pub struct Records<'a> {
    bytes: &'a [u8],
    reader: &'a Reader,
    start: usize,
    at: usize,
    draft: Draft,
}

impl Records<'_> {
    /// The next record, or what is wrong with it, or nothing at the end of the job.
    #[inline(always)]
    pub fn read(&mut self) -> Option<Result<&Record, Fault>> {
        let Reader { format, options, .. } = self.reader;
        self.at = format.skip_gap(self.bytes, self.at);
        if self.at == self.bytes.len() {
            return None;
        }
        self.start = self.at;
        self.draft.clear();
        if let Err(fault) = format.read(self.bytes, &mut self.at, &mut self.draft) {
            return Some(Err(fault));
        }
        let settled = ends::settle(&mut self.draft, options);
        Some(settled.map(|()| &self.draft.record).map_err(|cause| cause.at(self.start)))
    }

    /// Where in the job the last record began.
    pub fn offset(&self) -> usize {
        self.start
    }
}

/// Reads one maze in any text format.
impl FromStr for Maze {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        const NAME: &str = "<string>";
        let input = Input::from_reader(NAME, io::Cursor::new(text.to_owned()), &ReadOptions::default())?;
        match <[Record; 1]>::try_from(input.read_all()?) {
            Ok([record]) => Ok(record.maze),
            Err(records) => Err(Error::unusable(NAME, format!("expected one maze, but found {}", records.len()))),
        }
    }
}
