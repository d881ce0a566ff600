//! The jobs of a run, or of one shard of it.
//!
//! The files lie end to end by their sizes on disk, and each shard has an equal stretch. A file that states its number
//! of rows is divided by rows. In any other, every shard cuts the same jobs, and a job belongs to the stretch in which
//! it starts. Passing over a job of a mapped file reads only its end.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::chunks::Chunks;
use super::folder::files_of;
use super::mapping::{Mapping, RELEASE_BYTES};
use super::piece::{JobSize, Piece, Source};
use super::shard::{Portion, Shard};
use crate::error::{Cause, Error, Place, Problem, message};
use crate::read::fault::failure;
use crate::stream;

const MIN_JOB_BYTES: u64 = 64 << 10;
/// Longer jobs were no faster, and each thread holds the pages of one.
const MAX_JOB_BYTES: u64 = RELEASE_BYTES as u64;
/// A short file is still cut into this many jobs, so that every thread gets some.
const LEAST_FILE_JOBS: u64 = 48;
/// A shard is cut into at least this many jobs, so that shards are even.
const LEAST_SHARD_JOBS: u64 = 32;

/// The name that messages give an input.
pub(crate) fn name_of(path: &Path) -> String {
    if stream::is_standard(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// Tells how each file is written, for one kind of record.
pub(in crate::read) trait Opener {
    type Content;

    /// `path` is where the file is, since it may name another beside it.
    fn open(&mut self, chunks: Chunks, path: &Path) -> io::Result<Box<dyn Source<Self::Content>>>;
}

pub(in crate::read) struct Jobs<O: Opener> {
    pub opener: O,
    /// The size of job that the user gave.
    job_bytes: Option<usize>,
    files: VecDeque<File>,
    /// The first of `files`, if it was opened before its turn.
    opened: Option<OpenFile<O::Content>>,
    current: Option<OpenFile<O::Content>>,
}

struct File {
    path: PathBuf,
    /// Nothing if all of the file is wanted.
    stretch: Option<Stretch>,
}

/// The part of a file that a shard has, in bytes on disk.
struct Stretch {
    wanted: Range<u64>,
    file_bytes: u64,
    job_bytes: u64,
}

struct OpenFile<C> {
    origin: Arc<Origin>,
    source: Box<dyn Source<C>>,
    /// How many rows are wanted, if that is known.
    row_count: Option<u64>,
    /// The jobs that start in this range of weights are wanted, and the next starts `at`.
    wanted: Range<u64>,
    at: u64,
    /// The size at which every shard cuts the file.
    shared_size: Option<JobSize>,
}

struct Origin {
    name: String,
    path: PathBuf,
    mapping: Option<Arc<Mapping>>,
}

impl Origin {
    /// Gives `outcome` the file's name. A file that has changed explains whatever else went wrong, and spoils the rest.
    fn check<T>(&self, outcome: io::Result<T>) -> Result<T, Error> {
        let unchanged = self.mapping.as_ref().map_or(Ok(()), |mapping| mapping.check_unchanged());
        unchanged.and(outcome).map_err(|error| failure(&self.name, error))
    }
}

impl<O: Opener> Jobs<O> {
    /// The jobs of a portion of `paths`, which are files or folders. Each file is opened in its turn.
    pub fn of(
        paths: &[impl AsRef<Path>],
        portion: Portion,
        opener: O,
        job_bytes: Option<usize>,
    ) -> Result<Self, Error> {
        let mut files = VecDeque::new();
        for path in paths {
            files.extend(files_of(path.as_ref())?.into_iter().map(|path| File { path, stretch: None }));
        }
        if portion != Portion::Of(Shard::WHOLE) {
            let sizes = files.iter().map(|file| size_of(&file.path)).collect::<Result<Vec<_>, _>>()?;
            let (total, mut start) = (sizes.iter().sum(), 0);
            let (wanted, job_bytes) =
                (portion.range(total), total / u64::from(portion.shard().count()) / LEAST_SHARD_JOBS);
            for (file, file_bytes) in files.iter_mut().zip(sizes) {
                let [from, to] = [wanted.start, wanted.end].map(|edge| edge.saturating_sub(start).min(file_bytes));
                file.stretch = (to - from < file_bytes).then_some(Stretch { wanted: from..to, file_bytes, job_bytes });
                start += file_bytes;
            }
        }
        Ok(Self { opener, job_bytes, files, opened: None, current: None })
    }

    /// The jobs of a stream, which messages will call `name`.
    pub fn of_reader(
        name: &str,
        reader: impl Read + Send + 'static,
        opener: O,
        job_bytes: Option<usize>,
    ) -> Result<Self, Error> {
        let mut jobs = Self { opener, job_bytes, files: VecDeque::new(), opened: None, current: None };
        let origin = Origin { name: name.into(), path: name.into(), mapping: None };
        jobs.current = Some(jobs.open_chunks(origin, Chunks::stream(reader))?);
        Ok(jobs)
    }

    /// Opens the first file now, even if it is another shard's, so that the opener sees its columns.
    pub fn open_first(mut self) -> Result<Self, Error> {
        if let Some(path) = self.files.front().map(|file| file.path.clone()) {
            self.opened = Some(self.open(&path)?);
        }
        Ok(self)
    }

    /// What the weights of the open file's jobs add up to, if that is known.
    pub fn extent(&self) -> Option<u64> {
        self.opened.as_ref().or(self.current.as_ref())?.source.extent()
    }

    /// The next job, or nothing at the end. `size` is given the bytes that would suit the file.
    pub fn next(&mut self, size: impl Fn(usize) -> JobSize) -> Result<Option<Job<O::Content>>, Error> {
        self.next_or_count(size, None)
    }

    /// As [`Self::next`], but rows whose number a file states are added to `count`, and not read.
    pub fn next_uncounted(&mut self, count: &mut u64) -> Result<Option<Job<O::Content>>, Error> {
        self.next_or_count(JobSize::Bytes, Some(count))
    }

    fn next_or_count(
        &mut self,
        size: impl Fn(usize) -> JobSize,
        mut count: Option<&mut u64>,
    ) -> Result<Option<Job<O::Content>>, Error> {
        loop {
            if let Some(file) = &mut self.current {
                if let Some((count, rows)) = count.as_deref_mut().zip(file.row_count) {
                    *count += rows;
                } else if let Some(job) = file.next(size(file.suited_bytes(self.job_bytes)))? {
                    return Ok(Some(job));
                }
            }
            self.current = None;
            let (Some(File { path, stretch }), opened) = (self.files.pop_front(), self.opened.take()) else {
                return Ok(None);
            };
            if stretch.as_ref().is_none_or(|stretch| !stretch.wanted.is_empty()) {
                let mut file = opened.map_or_else(|| self.open(&path), Ok)?;
                stretch.map_or(Ok(()), |stretch| self.narrow(&mut file, &stretch))?;
                self.current = Some(file);
            }
        }
    }

    fn open(&mut self, path: &Path) -> Result<OpenFile<O::Content>, Error> {
        let name = name_of(path);
        let chunks = Chunks::open(path).map_err(Error::io(&name))?;
        self.open_chunks(Origin { name, path: path.into(), mapping: chunks.mapping() }, chunks)
    }

    fn open_chunks(&mut self, origin: Origin, chunks: Chunks) -> Result<OpenFile<O::Content>, Error> {
        let source = origin.check(chunks.decoded().and_then(|chunks| self.opener.open(chunks, &origin.path)))?;
        let (origin, row_count) = (Arc::new(origin), source.row_count());
        Ok(OpenFile { origin, source, row_count, wanted: 0..u64::MAX, at: 0, shared_size: None })
    }

    fn narrow(&mut self, file: &mut OpenFile<O::Content>, stretch: &Stretch) -> Result<(), Error> {
        let Stretch { ref wanted, file_bytes, job_bytes } = *stretch;
        let scale = |bytes: u64, whole: u64| (u128::from(bytes) * u128::from(whole)).div_ceil(file_bytes.into()) as u64;
        if let Some(all) = file.row_count {
            let rows = scale(wanted.start, all)..scale(wanted.end, all);
            file.row_count = Some(rows.end - rows.start);
            return file.origin.check(file.source.select(rows));
        }
        // The length of a compressed file is known only by unpacking it.
        let extent = file.source.extent().map_or_else(|| self.open(&file.origin.path)?.measure(), Ok)?;
        let bytes = scale(job_bytes, extent).clamp(1, file.suited_bytes(self.job_bytes) as u64);
        let end = if wanted.end == file_bytes { u64::MAX } else { scale(wanted.end, extent) };
        (file.shared_size, file.wanted) = (Some(JobSize::Bytes(bytes as usize)), scale(wanted.start, extent)..end);
        Ok(())
    }
}

/// An empty file counts as one byte, so that some shard reports it.
fn size_of(path: &Path) -> Result<u64, Error> {
    if !stream::is_stream(path) {
        path.metadata().map_err(Error::io(path.display()))?;
    }
    let unsized_input = || message! { [Shard] " needs files, but " (name_of(path)) " has no size; save it to a file" };
    stream::file_size(path).map(|size| size.max(1)).ok_or_else(|| Error::Usage(unsized_input()))
}

impl<C> OpenFile<C> {
    fn suited_bytes(&self, given: Option<usize>) -> usize {
        let suited = |extent: u64| (extent / LEAST_FILE_JOBS).clamp(MIN_JOB_BYTES, MAX_JOB_BYTES);
        given.unwrap_or(self.source.extent().map_or(MAX_JOB_BYTES / 2, suited) as usize).max(1)
    }

    fn next(&mut self, size: JobSize) -> Result<Option<Job<C>>, Error> {
        while self.at < self.wanted.end {
            let piece = self.source.next(self.shared_size.unwrap_or(size));
            let Some(piece) = self.origin.check(piece)? else { break };
            let start = self.at;
            self.at = start.saturating_add(piece.weight);
            if start >= self.wanted.start {
                return Ok(Some(Job { piece, origin: Arc::clone(&self.origin) }));
            }
        }
        Ok(None)
    }

    fn measure(mut self) -> Result<u64, Error> {
        while self.next(JobSize::Bytes(self.suited_bytes(None)))?.is_some() {}
        Ok(self.at)
    }
}

/// A piece, and the file that it is from.
pub(in crate::read) struct Job<C> {
    pub piece: Piece<C>,
    origin: Arc<Origin>,
}

impl<C> Job<C> {
    pub fn input_name(&self) -> &str {
        &self.origin.name
    }

    pub fn input_path(&self) -> &Path {
        &self.origin.path
    }

    /// The `outcome` of reading this job, unless the file has changed since it was opened.
    pub fn check<T>(&self, outcome: io::Result<T>) -> Result<T, Error> {
        self.origin.check(outcome)
    }

    /// The place of a fault's offset. In a text, finding it may read all that comes before.
    pub fn place(&self, offset: usize) -> Place {
        let name = self.origin.name.clone();
        if let Some(rows) = &self.piece.rows {
            return Place::Record { name, index: rows.start + offset as u64 };
        }
        let (line, column) = self.piece.text.line_and_column(offset);
        Place::Text { name, line, column }
    }

    pub fn problem_at(&self, offset: usize, cause: Cause) -> Problem {
        Problem { place: self.place(offset), cause }
    }
}
