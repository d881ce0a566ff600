//! Picking mazes out of inputs by id.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use super::ordered::{self, Work};
use crate::context::{Context, Progress, Unit};
use crate::error::{Error, Problem};
use crate::grid::Record;
use crate::read::{Input, Job, Portion, ReadOptions};

/// The records that have the wanted ids.
#[derive(Debug, Default)]
pub struct Picked {
    /// Each record or what is wrong with it, from the first id on. There are fewer than asked if the inputs end.
    pub records: Vec<Result<Record, Problem>>,
    /// How many records were passed. If none was picked, that is all of them.
    pub passed: u64,
}

/// Finds the mazes that [`solve`](super::solve()) would give these `ids`, and reads no further than the last.
///
/// Earlier mazes are counted in parallel and not solved.
///
/// ```
/// use mazemill::{Context, pipeline};
/// use mazemill::read::ReadOptions;
///
/// let mut picked = pipeline::pick(&["data/sample.txt"], &ReadOptions::default(), 1..2, &Context::new())?;
/// assert_eq!(picked.records.remove(0)?.maze.grid.cols(), 9);
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn pick(
    inputs: &[impl AsRef<Path> + Sync],
    options: &ReadOptions,
    ids: Range<u64>,
    context: &Context,
) -> Result<Picked, Error> {
    let mut input = Input::of(inputs, options, Portion::ALL)?;
    let (mut picked, mut next_id, mut bytes) = (Picked::default(), 0, 0);
    let number = |part: &mut CountedJob| {
        part.first_id = next_id;
        next_id += part.count;
    };
    let gather = |part: &mut CountedJob| {
        bytes += part.input_bytes;
        context.report(Progress { done: bytes, total: None, unit: Unit::Bytes })?;
        picked.records.append(&mut part.records);
        picked.passed += part.count;
        Ok(if picked.passed < ids.end { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    };
    ordered::run(context, &Picking { ids: ids.clone() }, || input.next_job(), number, gather)?;
    Ok(picked)
}

struct Picking {
    ids: Range<u64>,
}

/// A job, which is kept from when its records are counted until their ids are known.
#[derive(Default)]
struct CountedJob {
    job: Option<Job>,
    input_bytes: u64,
    count: u64,
    first_id: u64,
    records: Vec<Result<Record, Problem>>,
}

impl Work for Picking {
    type Job = Job;
    type Batch = CountedJob;
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), job: Job, part: &mut CountedJob) -> Result<(), Error> {
        *part =
            CountedJob { input_bytes: job.input_bytes(), count: job.count(), job: Some(job), ..CountedJob::default() };
        Ok(())
    }

    fn encode(&self, part: &mut CountedJob) -> Result<(), Error> {
        let ids = part.first_id..self.ids.end.min(part.first_id + part.count);
        let Some(job) = part.job.take().filter(|_| self.ids.start < ids.end) else { return Ok(()) };
        let mut records = job.records();
        for id in ids {
            if let Some(record) = records.read().filter(|_| id >= self.ids.start) {
                part.records.push(record.cloned().map_err(|fault| job.explain(&fault)));
            }
        }
        job.check_intact()
    }

    fn bytes(part: &CountedJob) -> usize {
        part.job.as_ref().map_or(0, |_| part.input_bytes as usize)
    }
}
