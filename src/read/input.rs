use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::boundary::Break;
use super::chunks::Chunks;
use super::format::{Draft, Format, Piece, Source};
use super::mapping::RELEASE_BYTES;
use super::{Fault, ReadOptions, detect, ends};
use crate::error::{Cause, Error, Message, Place, Problem};
use crate::grid::Record;
use crate::stream;

const MIN_JOB_BYTES: usize = 64 << 10;
/// Longer jobs were no faster, and each thread holds the pages of one.
const MAX_JOB_BYTES: usize = RELEASE_BYTES;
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
    source: Box<dyn Source>,
    job_bytes: usize,
    reader: Arc<Reader>,
}

/// What all the jobs of one input share.
struct Reader {
    name: String,
    options: ReadOptions,
    /// For a drawing, which applies the user's endpoints itself.
    without_ends: ReadOptions,
}

/// The name that messages give an input.
pub(crate) fn name_of(path: &Path) -> String {
    if stream::is_standard(path) { "<stdin>".into() } else { path.display().to_string() }
}

impl Input {
    /// Opens a file, and tells its format from its content. `-` is standard input.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        let name = name_of(path);
        let chunks = Chunks::open(path).map_err(failure(&name))?;
        Self::new(name, chunks, options)
    }

    /// Reads a stream, which messages will call `name`.
    pub fn from_reader(name: &str, reader: impl Read + Send + 'static, options: &ReadOptions) -> Result<Self, Error> {
        Self::new(name.into(), Chunks::stream(reader).decoded().map_err(failure(name))?, options)
    }

    fn new(name: String, chunks: Chunks, options: &ReadOptions) -> Result<Self, Error> {
        let source = detect::open(chunks, options).map_err(failure(&name))?;
        let suited = source
            .extent()
            .map_or(MAX_JOB_BYTES / 2, |len| (len as usize / LEAST_JOBS).clamp(MIN_JOB_BYTES, MAX_JOB_BYTES));
        let job_bytes = options.job_bytes.unwrap_or(suited).max(1);
        let without_ends = ReadOptions { source: None, target: None, ..options.clone() };
        Ok(Self { source, job_bytes, reader: Arc::new(Reader { name, options: options.clone(), without_ends }) })
    }

    /// The next run of whole records, or nothing at the end of the input.
    pub fn next_job(&mut self) -> Result<Option<Job>, Error> {
        let piece = self.source.next(self.job_bytes).map_err(failure(&self.reader.name))?;
        Ok(piece.map(|piece| Job { piece, reader: Arc::clone(&self.reader) }))
    }

    /// What the [`Job::input_bytes`] of all jobs add up to, if that is known.
    pub(crate) fn extent(&self) -> Option<u64> {
        self.source.extent()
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
            job.check_intact()?;
        }
        Ok(all)
    }
}

/// Tells a fault in an input's content from one in reading it.
pub(super) fn failure(name: &str) -> impl FnOnce(io::Error) -> Error {
    move |error| match error.kind() {
        io::ErrorKind::InvalidData => match error.downcast() {
            Ok(Break { line, column, cause }) => {
                Error::Unusable { place: Place::Text { name: name.into(), line, column }, cause: cause.into() }
            }
            Err(error) => {
                Error::unusable(name, error.downcast().unwrap_or_else(|other| Message::from(other.to_string())))
            }
        },
        io::ErrorKind::UnexpectedEof => Error::unusable(name, super::format::cut_off().to_string()),
        _ => Error::io(name)(error),
    }
}

/// A run of whole records from an [`Input`].
pub struct Job {
    piece: Piece,
    reader: Arc<Reader>,
}

impl Job {
    /// The name of the input.
    pub fn input_name(&self) -> &str {
        &self.reader.name
    }

    /// How many bytes of the input this job stands for.
    pub fn input_bytes(&self) -> u64 {
        self.piece.weight
    }

    /// Whether the mazes are [drawings](ReadOptions::drawings).
    pub fn is_drawing(&self) -> bool {
        self.piece.format.is_drawing()
    }

    /// Whether the cells are 0 and 1, and nobody has said which is open.
    pub(crate) fn assumes_one_is_open(&self) -> bool {
        self.piece.format.is_numeric() && !self.reader.options.names_zero_or_one()
    }

    /// Fails if the file was cut short under the records that have been read.
    pub(crate) fn check_intact(&self) -> Result<(), Error> {
        self.piece.chunk.check_intact().map_err(Error::io(&self.reader.name))
    }

    /// A reader of the records.
    pub fn records(&self) -> Records<'_> {
        let options = if self.is_drawing() { &self.reader.without_ends } else { &self.reader.options };
        Records {
            bytes: self.piece.chunk.bytes(),
            format: &*self.piece.format,
            options,
            start: 0,
            at: 0,
            draft: Draft::default(),
        }
    }

    /// Finds the line and column of a fault in one of this job's records. That may read all earlier input.
    pub fn explain(&self, fault: &Fault) -> Problem {
        self.problem_at(fault.offset, fault.cause.clone())
    }

    pub(crate) fn problem_at(&self, offset: usize, cause: Cause) -> Problem {
        if let Some(first) = self.piece.first_index {
            let (mut records, mut index) = (self.records(), first);
            while records.read().is_some() && records.offset() < offset {
                index += 1;
            }
            return Problem { place: Place::Record { name: self.reader.name.clone(), index }, cause };
        }
        let (line, column) = self.piece.chunk.line_and_column(offset);
        Problem { place: Place::Text { name: self.reader.name.clone(), line, column }, cause }
    }
}

/// Reads the records of a [`Job`], each into the same buffers.
pub struct Records<'a> {
    bytes: &'a [u8],
    format: &'a dyn Format,
    options: &'a ReadOptions,
    start: usize,
    at: usize,
    draft: Draft,
}

impl Records<'_> {
    /// The next record, or what is wrong with it, or nothing at the end of the job.
    #[inline(always)]
    pub fn read(&mut self) -> Option<Result<&Record, Fault>> {
        let Self { format, options, .. } = *self;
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
