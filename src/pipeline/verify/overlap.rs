use std::ops::ControlFlow;
use std::path::Path;

use crate::context::Context;
use crate::dataset::LayoutScratch;
use crate::error::Error;
use crate::pipeline::Shard;
use crate::pipeline::ordered::{self, Work};
use crate::pipeline::progress::InputProgress;
use crate::read::{Input, Job, ReadOptions};
use crate::score::{Fingerprints, Overlap};

/// Counts what each of two datasets repeats, and what it shares with the other.
/// An invalid record is an error, since the counts would be wrong without it.
///
/// ```
/// use mazemill::{Context, pipeline};
/// use mazemill::read::ReadOptions;
///
/// let datasets = ["data/sample.txt".as_ref(), "data/campus.txt".as_ref()];
/// let [sample, campus] = pipeline::overlap(datasets, &ReadOptions::default(), &Context::new())?;
/// assert_eq!((sample.mazes, campus.mazes, campus.shared_layouts), (3, 1, 0));
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn overlap(datasets: [&Path; 2], read: &ReadOptions, context: &Context) -> Result<[Overlap; 2], Error> {
    let read = &ReadOptions { grids_only: true, ..read.clone() };
    let (progress, mut done) = (InputProgress::of(&datasets, Shard::WHOLE), 0);
    let mut fingerprints_of = |path: &Path| {
        let (mut input, mut all) = (Input::open(path, read)?, Fingerprints::default());
        let gather = |(batch, input_bytes): &mut (Fingerprints, u64)| {
            all.append(batch);
            done += *input_bytes;
            context.report(progress.at(done))?;
            Ok(ControlFlow::Continue(()))
        };
        ordered::run(context, &Hashing, || input.next_job(), |_| {}, gather)?;
        Ok::<_, Error>(all)
    };
    Ok(fingerprints_of(datasets[0])?.compare(fingerprints_of(datasets[1])?))
}

struct Hashing;

impl Work for Hashing {
    type Job = Job;
    type Batch = (Fingerprints, u64);
    type Worker = LayoutScratch;

    fn worker(&self) -> LayoutScratch {
        LayoutScratch::default()
    }

    fn work(&self, scratch: &mut LayoutScratch, job: Job, (batch, input_bytes): &mut Self::Batch) -> Result<(), Error> {
        let mut records = job.records();
        while let Some(record) = records.read() {
            batch.push(&record.map_err(|fault| job.explain(&fault))?.maze, scratch);
        }
        *input_bytes = job.input_bytes();
        job.check_intact()
    }

    /// Every hash is kept in the end, so waiting ones cost nothing more.
    fn bytes(_: &Self::Batch) -> usize {
        0
    }
}
