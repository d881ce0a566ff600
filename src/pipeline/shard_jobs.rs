//! The jobs of a run, or of one shard of it.
//!
//! The inputs lie end to end by their sizes on disk, and each shard has an equal stretch. Every shard cuts the same
//! jobs, and a job belongs to the stretch in which it starts. Passing over a job of a mapped file reads only its end.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use super::Shard;
use super::ordered::{self, Work};
use crate::context::Context;
use crate::error::Error;
use crate::error::message;
use crate::read::{Input, Job, ReadOptions};
use crate::stream;

/// A shard is cut into at least this many jobs, so that shards are even.
const LEAST_JOBS: u64 = 32;

/// Counts the records of one shard of `inputs`, invalid ones included.
///
/// The counts of the shards before a shard add up to its [`first_id`](super::SolveOptions::first_id).
///
/// ```
/// use mazemill::Context;
/// use mazemill::pipeline::{self, Shard};
/// use mazemill::read::ReadOptions;
///
/// let read = ReadOptions::default();
/// let count = |index| pipeline::count(&["data/sample.txt"], &read, Shard::new(index, 2).unwrap(), &Context::new());
/// assert_eq!(count(0)? + count(1)?, 3);
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn count(
    inputs: &[impl AsRef<Path> + Sync],
    options: &ReadOptions,
    shard: Shard,
    context: &Context,
) -> Result<u64, Error> {
    Jobs::of(inputs, &ReadOptions { drawings: true, ..options.clone() }, shard)?.count(context)
}

pub(super) struct Jobs<'a, P> {
    paths: std::slice::Iter<'a, P>,
    options: ReadOptions,
    /// Nothing if the run is not split.
    split: Option<Split>,
    part: Option<Part>,
}

struct Split {
    sizes: std::vec::IntoIter<u64>,
    /// Where the next input starts.
    at: u64,
    wanted: Range<u64>,
    /// How many jobs all the inputs should make, and their size on disk.
    jobs: u64,
    total: u64,
}

/// The jobs of an input that start in `wanted`.
struct Part {
    input: Input,
    at: u64,
    wanted: Range<u64>,
}

impl<'a, P: AsRef<Path> + Sync> Jobs<'a, P> {
    /// The jobs of `shard`.
    pub fn of(paths: &'a [P], options: &ReadOptions, shard: Shard) -> Result<Self, Error> {
        Self::within(paths, options, shard, |total| shard.range(total))
    }

    /// The jobs of all the shards before `shard`.
    pub fn before(paths: &'a [P], options: &ReadOptions, shard: Shard) -> Result<Self, Error> {
        Self::within(paths, options, shard, |total| 0..shard.range(total).start)
    }

    fn within(
        paths: &'a [P],
        options: &ReadOptions,
        shard: Shard,
        wanted: impl FnOnce(u64) -> Range<u64>,
    ) -> Result<Self, Error> {
        let mut jobs = Self { paths: paths.iter(), options: options.clone(), split: None, part: None };
        if shard != Shard::WHOLE {
            let sizes = paths.iter().map(|path| size_of(path.as_ref())).collect::<Result<Vec<_>, _>>()?;
            let (total, count) = (sizes.iter().sum(), u64::from(shard.count()) * LEAST_JOBS);
            jobs.split = Some(Split { sizes: sizes.into_iter(), at: 0, wanted: wanted(total), jobs: count, total });
        }
        Ok(jobs)
    }

    pub fn next(&mut self) -> Result<Option<Job>, Error> {
        loop {
            if let Some(job) = self.part.as_mut().map(Part::next).transpose()?.flatten() {
                return Ok(Some(job));
            }
            let Some(path) = self.paths.next() else { return Ok(None) };
            self.part = match &mut self.split {
                None => Some(Part::whole(Input::open(path.as_ref(), &self.options)?)),
                Some(split) => split.open(path.as_ref(), &self.options)?,
            };
        }
    }

    pub fn count(mut self, context: &Context) -> Result<u64, Error> {
        let mut total = 0;
        let add = |count: &mut u64| {
            total += *count;
            Ok(ControlFlow::Continue(()))
        };
        ordered::run(context, &Counting, || self.next(), |_| {}, add)?;
        Ok(total)
    }
}

/// An empty file counts as one byte, so that some shard reports it.
fn size_of(path: &Path) -> Result<u64, Error> {
    if !stream::is_stream(path) {
        path.metadata().map_err(Error::io(path.display()))?;
    }
    stream::file_size(path).map(|size| size.max(1)).ok_or_else(|| {
        Error::Usage(
            message! { [Shard] " needs files, but " (path.display().to_string()) " has no size; save it to a file" },
        )
    })
}

impl Split {
    fn open(&mut self, path: &Path, options: &ReadOptions) -> Result<Option<Part>, Error> {
        let (start, size) = (self.at, self.sizes.next().expect("each input has a size"));
        self.at += size;
        let [from, to] = [self.wanted.start, self.wanted.end].map(|edge| edge.saturating_sub(start).min(size));
        if from == to {
            return Ok(None);
        }
        let mut input = Input::open(path, options)?;
        if (from, to) == (0, size) {
            return Ok(Some(Part::whole(input)));
        }
        let extent = input.extent().map_or_else(|| measure(Input::open(path, options)?), Ok)?;
        let scale = |bytes: u64| (u128::from(bytes) * u128::from(extent)).div_ceil(size.into()) as u64;
        input.limit_jobs(scale(self.total / self.jobs));
        let end = if to == size { u64::MAX } else { scale(to) };
        Ok(Some(Part { input, at: 0, wanted: scale(from)..end }))
    }
}

/// The length of a compressed input is known only by unpacking it.
fn measure(mut input: Input) -> Result<u64, Error> {
    std::iter::from_fn(|| input.next_job().transpose()).map(|job| Ok(job?.input_bytes())).sum()
}

impl Part {
    fn whole(input: Input) -> Self {
        Self { input, at: 0, wanted: 0..u64::MAX }
    }

    fn next(&mut self) -> Result<Option<Job>, Error> {
        while self.at < self.wanted.end {
            let Some(job) = self.input.next_job()? else { break };
            let start = self.at;
            self.at += job.input_bytes();
            if start >= self.wanted.start {
                return Ok(Some(job));
            }
        }
        Ok(None)
    }
}

/// The records of `job`, invalid ones included.
pub(super) fn count_records(job: &Job) -> u64 {
    let mut records = job.records();
    std::iter::from_fn(|| records.read().map(drop)).count() as u64
}

struct Counting;

impl Work for Counting {
    type Job = Job;
    type Batch = u64;
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), job: Job, count: &mut u64) -> Result<(), Error> {
        *count = count_records(&job);
        Ok(())
    }

    fn bytes(_: &u64) -> usize {
        0
    }
}
